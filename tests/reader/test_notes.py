"""Short notes of our own, many to a file. `⟪right|wrong⟫` marks the place where a note's false twin differs."""

import re
from pathlib import Path

import pytest

from derive.judge import Verdict
from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.marking import some_or_all

TWIN = re.compile(r"⟪(.*?)\|(.*?)⟫", re.DOTALL)
# A note may start with one of these lines. A false alarm or a confirmed slip fails it all the same.
NOT_CONFIRMED, NOT_CAUGHT, WARNED = "<!-- not confirmed -->\n", "<!-- not caught -->\n", "<!-- only a warning -->\n"
NOTES = {
    f"{path.stem}-{number}": note
    for path in sorted((Path(__file__).parent / "notes").glob("*.txt"))
    for number, note in enumerate(path.read_text("utf-8").split("\n----\n"))
}


def findings(text, line=None):
    """Those of the whole note, and those of the links on one line."""
    found = list(check_document(read_text(text)))
    on_line = [f for f in found if text.count("\n", 0, f.span.start) <= (line or 0) <= text.count("\n", 0, f.span.end)]
    return found, found if line is None else on_line


def count(found, severity):
    return sum(finding.severity == severity for finding in found)


def confirmed(found):
    return sum(finding.judgement.verdict.holds for finding in found)


def mark_deserved(note):
    twin = TWIN.search(note)
    line = note.count("\n", 0, twin.start()) if twin else None
    right, right_here = findings(TWIN.sub(r"\1", note), line)
    assert not count(right, "error"), "a false alarm"
    is_open = any(finding.judgement.verdict is Verdict.UNDECIDED for finding in right_here)
    mark = "" if confirmed(right_here) and not (twin and is_open) else NOT_CONFIRMED
    if not twin:
        return mark
    wrong, wrong_here = findings(TWIN.sub(r"\2", note), line)
    assert count(wrong_here, "error") == count(wrong, "error"), "another line is blamed"
    assert mark or confirmed(wrong) < confirmed(right), "the slip is confirmed"
    return mark or ("" if count(wrong, "error") else WARNED if count(wrong_here, "warning") else NOT_CAUGHT)


# Every twenty-ninth note is enough to show that a change broke something.
@pytest.mark.parametrize("name", some_or_all(NOTES, list(NOTES)[::29]))
def test_the_note_passes_and_its_twin_is_caught(name):
    marks = [mark for mark in (NOT_CONFIRMED, NOT_CAUGHT, WARNED) if NOTES[name].startswith(mark)]
    assert mark_deserved(NOTES[name]) == "".join(marks)
