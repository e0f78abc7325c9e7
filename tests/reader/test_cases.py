"""Every pair of notes in `cases`: the right one passes, and the wrong one is caught on the line that differs."""

from functools import cache
from pathlib import Path

import pytest

from derive.judge import Verdict
from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.marking import some_or_all

FOLDER = Path(__file__).parent / "cases"
CASES = {
    path.relative_to(FOLDER).as_posix().partition(".wrong.")[0]: path for path in sorted(FOLDER.glob("*/*.wrong.*"))
}
TWO_FALSE_LINES = {"wording/quiz"}  # the wrong twin has no true answer left to excuse the other one
# The least that each set must reach: errors, errors or warnings, and right twins confirmed.
FLOORS = {
    "errata-algebra": (19, 19, 8),
    "errata-modern": (17, 19, 14),
    "errata-wider": (13, 18, 6),
    "homework": (18, 18, 18),
    "identities": (47, 47, 47),
    "traps": (22, 30, 21),
    "wording": (46, 141, 113),
}


class Note:
    def __init__(self, text, name):
        self.name, self.document = name, read_text(text, name)
        self.findings = list(check_document(self.document))
        self.errors = [finding for finding in self.findings if finding.severity == "error"]

    def on_line(self, line):
        place = self.document.place
        return [found for found in self.findings if place(found.span.start).line <= line <= place(found.span.end).line]

    def is_confirmed_on(self, line):
        verdicts = {finding.judgement.verdict for finding in self.on_line(line)} - {Verdict.GIVEN}
        return {verdict.holds for verdict in verdicts} == {True}

    def mended(self, error):
        text = self.document.text
        return Note(text[: error.span.start] + error.fix + text[error.span.end :], self.name)


@cache
def read(path):
    return Note(path.read_text("utf-8"), path.name)


def pair(case):
    """The right note, the wrong one, and the line on which they differ."""
    path = CASES[case]
    right, wrong = read(path.with_name(f"{path.name.partition('.')[0]}.right{path.suffix}")), read(path)
    rows = zip(right.document.text.split("\n"), wrong.document.text.split("\n"), strict=True)
    (line,) = (number for number, (one, other) in enumerate(rows, 1) if one != other)
    return right, wrong, line


# Every twenty-ninth case is enough to show that a change broke something.
@pytest.mark.parametrize("case", some_or_all(CASES, list(CASES)[::29]))
def test_the_right_note_has_no_error_and_the_wrong_line_is_never_confirmed(case):
    right, wrong, line = pair(case)
    assert not right.errors
    assert not wrong.is_confirmed_on(line)
    assert all(error in wrong.on_line(line) for error in wrong.errors) or case in TWO_FALSE_LINES, (
        "another line is blamed"
    )
    for error in wrong.errors if case not in TWO_FALSE_LINES else ():
        assert error.fix is None or not wrong.mended(error).errors, f"{error.fix} does not mend it"


@pytest.mark.exhaustive
@pytest.mark.parametrize("folder", sorted({case.partition("/")[0] for case in CASES}))
def test_enough_slips_are_caught_and_enough_right_lines_confirmed(folder):
    pairs = [pair(case) for case in CASES if case.startswith(f"{folder}/")]
    severities = [{finding.severity for finding in wrong.on_line(line)} for _, wrong, line in pairs]
    reached = (
        sum("error" in found for found in severities),
        sum(not found.isdisjoint(("error", "warning")) for found in severities),
        sum(right.is_confirmed_on(line) for right, _, line in pairs),
    )
    assert all(count >= least for count, least in zip(reached, FLOORS[folder], strict=True)), reached
