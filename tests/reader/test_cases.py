"""Every pair of notes in `cases`: the right one passes, and the wrong one is caught on the line that differs."""

from pathlib import Path

import pytest

from derive.judge import Verdict
from derive.reader.check import check_document
from derive.reader.source import read_text

FOLDER = Path(__file__).parent / "cases"
CASES = sorted(path.relative_to(FOLDER).as_posix().removesuffix(".right.md") for path in FOLDER.glob("*/*.right.md"))

# Slips that the reader misses. It need not call them errors, but must not confirm them.
NOT_CAUGHT = {
    "traps/sum-scope",  # true if both sums reach over the plus sign
}


class Note:
    def __init__(self, text):
        self.document = read_text(text)
        self.findings = list(check_document(self.document))
        self.errors = [finding for finding in self.findings if finding.judgement.verdict.is_error]
        self.confirmed = sum(finding.judgement.verdict.holds for finding in self.findings)

    def on_line(self, line):
        place = self.document.place
        return [found for found in self.findings if place(found.span.start).line <= line <= place(found.span.end).line]

    def verdicts_on(self, line):
        return {finding.judgement.verdict for finding in self.on_line(line)} - {Verdict.GIVEN}

    def mended(self, error):
        text = self.document.text
        return Note(text[: error.span.start] + error.fix + text[error.span.end :])


def pair(case):
    """The right text, the wrong text, and the line on which they differ."""
    right, wrong = ((FOLDER / f"{case}.{side}.md").read_text("utf-8") for side in ("right", "wrong"))
    rows = zip(right.split("\n"), wrong.split("\n"), strict=True)
    (line,) = (number for number, (one, other) in enumerate(rows, 1) if one != other)
    return right, wrong, line


def test_the_misses_name_cases():
    assert set(CASES) > NOT_CAUGHT


@pytest.mark.parametrize("case", CASES)
def test_the_right_note_passes_and_the_wrong_one_is_caught_on_its_line(case):
    right_text, wrong_text, line = pair(case)
    right, wrong = Note(right_text), Note(wrong_text)
    assert not right.errors
    assert {verdict.holds for verdict in right.verdicts_on(line)} == {True}

    assert wrong.errors or case in NOT_CAUGHT
    assert wrong.confirmed < right.confirmed, "the wrong link is confirmed"
    assert all(error in wrong.on_line(line) for error in wrong.errors), "another line is blamed"
    for error in wrong.errors:
        if error.fix is not None:
            mended = wrong.mended(error)
            assert (mended.errors, mended.confirmed) == ([], right.confirmed), f"{error.fix} does not mend it"
