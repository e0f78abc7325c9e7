"""A note's text with a slot in place of each formula. Slots are characters for private use, which the note loses."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping

from derive.reader.source.document import Span

SLOT = re.compile("\ue000(\\d*)\ue001")  # one with no number ends a paragraph
PARAGRAPH_END = "\ue000\ue001"
SAFE_LINK = re.compile("https?://|mailto:", re.IGNORECASE)
_RESERVED = re.compile("[\ue000-\ue006]")


def slot(number: int) -> str:
    return f"\ue000{number}\ue001"


class Slotted:
    """`changes` gives the new text of some spans. Of two that overlap, the first and longest is taken."""

    def __init__(self, text: str, changes: Mapping[Span, str]) -> None:
        self._text = _RESERVED.sub("\ufffd", text)
        self._changes = changes
        self._spans = sorted(changes, key=lambda span: (span.start, -span.end))
        self._starts = [span.start for span in self._spans]

    def text(self, part: Span) -> str:
        pieces, done = [], part.start
        for span in self._spans[bisect_left(self._starts, part.start) : bisect_left(self._starts, part.end)]:
            if span.start >= done:
                pieces += [
                    self._text[done : span.start],
                    self._changes[span],
                    "\n" * (self._text[span.end - 1] == "\n"),
                ]
                done = span.end
        return "".join([*pieces, self._text[done : part.end]])
