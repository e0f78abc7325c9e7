"""Short notes of our own, many to a file. `⟪right|wrong⟫` marks the place where a note's false twin differs."""

import re
from pathlib import Path

import pytest

from derive.judge import Verdict
from derive.reader.check import check_document
from derive.reader.source import read_text

TWIN = re.compile(r"⟪(.*?)\|(.*?)⟫", re.DOTALL)
# A note may start with one of these lines. A false alarm or a confirmed slip fails it all the same.
NOT_CONFIRMED, NOT_CAUGHT = "<!-- not confirmed -->\n", "<!-- not caught -->\n"
NOTES = {
    f"{path.stem}-{number}": note
    for path in sorted((Path(__file__).parent / "notes").glob("*.txt"))
    for number, note in enumerate(path.read_text("utf-8").split("\n----\n"))
}


def verdicts(text, line=None):
    """Those of the whole note, or of the links on one line."""
    found = list(check_document(read_text(text)))
    on_line = [f for f in found if text.count("\n", 0, f.span.start) <= (line or 0) <= text.count("\n", 0, f.span.end)]
    whole = [finding.judgement.verdict for finding in found]
    return whole, whole if line is None else [finding.judgement.verdict for finding in on_line]


@pytest.mark.parametrize("name", NOTES)
def test_the_note_passes_and_its_twin_is_caught(name):
    note = NOTES[name]
    twin = TWIN.search(note)
    line = note.count("\n", 0, twin.start()) if twin else None

    right, right_here = verdicts(TWIN.sub(r"\1", note), line)
    assert not any(verdict.is_error for verdict in right), "a false alarm"
    is_confirmed = any(verdict.holds for verdict in right_here) and not (twin and Verdict.UNDECIDED in right_here)
    assert is_confirmed != note.startswith(NOT_CONFIRMED)
    if not twin:
        return

    wrong, wrong_here = verdicts(TWIN.sub(r"\2", note), line)
    errors = sum(verdict.is_error for verdict in wrong_here)
    assert errors == sum(verdict.is_error for verdict in wrong), "another line is blamed"
    if is_confirmed:
        assert bool(errors) != note.startswith(NOT_CAUGHT)
        assert sum(v.holds for v in wrong) < sum(v.holds for v in right), "the slip is confirmed"
