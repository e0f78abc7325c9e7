import pytest

from derive.checking.results import CheckedNote, CheckedStep
from derive.reader.source import read_text
from derive.reader.source.document import Span

SEVERITIES = {"refuted": "error", "ill-formed": "error", "undecided": "note"}


@pytest.fixture
def note():
    """Makes a checked note from its text and, for each step, the source of its span, its verdict and other fields."""

    def make(text, *steps, name="notes.md"):
        document = read_text(text, name)
        made = []
        for source, verdict, fields in steps:
            start = document.text.index(source)
            span = Span(start, start + len(source))
            place = (*document.place(span.start), *document.place(span.end)[1:])
            usual = {"message": "why", "severity": SEVERITIES.get(verdict)}
            made.append(CheckedStep(name, *place, verdict, **usual | fields, span=span))
        return CheckedNote(name, tuple(made), document=document)

    return make
