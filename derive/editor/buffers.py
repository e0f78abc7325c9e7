"""An open file, and the marks on it, which follow its text as it is edited."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from derive.checking.fixing import common_start
from derive.checking.results import CheckedStep
from derive.reader.source.document import Markup


class Mark(NamedTuple):
    """Offsets are into the buffer's text. `formula` is where a comment about it would go, if one can."""

    start: int
    end: int
    formula: int | None
    step: CheckedStep
    is_first_look: bool


@dataclass
class Buffer:
    """`path` is a mere name if the file has never been saved. `edited` is the line of the last change."""

    path: str
    text: str
    version: int
    is_on_disk: bool = True
    is_saved: bool = True
    edited: int | None = None
    markup: Markup = Markup.MARKDOWN
    failure: str | None = None
    marks: list[Mark] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._starts = _line_starts(self.text)

    def change(self, text: str, version: int) -> None:
        """Marks that the change touches go, and those after it move."""
        start = common_start(self.text, text)
        tail = common_start(self.text[start:][::-1], text[start:][::-1])
        end, shift = len(self.text) - tail, len(text) - len(self.text)
        if text != self.text:
            kept = [mark for mark in self.marks if mark.end < start or mark.start > end]
            self.marks = [mark if mark.end < start else _moved(mark, start, end, shift) for mark in kept]
            self.text, self._starts, self.is_saved = text, _line_starts(text), False
            self.edited = self.line_of(start) + 1
        self.version = version

    def mark(self, steps: Iterable[CheckedStep], is_first_look: bool = False) -> None:
        """The steps of a whole check replace every mark. Those of a first look only fill the gaps."""
        new = []
        for step in steps:
            start, end = self._offset(step.line, step.column), self._offset(step.end_line, step.end_column)
            new.append(Mark(start, end, self._offset(*step.formula) if step.formula else None, step, is_first_look))
        if is_first_look:
            # A link that is untouched may still have changed, by the row before it.
            known = {(mark.start, mark.end, mark.step.verdict, mark.step.severity): mark for mark in self.marks}
            new = [known.get((mark.start, mark.end, mark.step.verdict, mark.step.severity), mark) for mark in new]
            formulas = {mark.formula for mark in new}
            new += [mark for mark in self.marks if mark.formula not in formulas]
        self.marks = sorted(new, key=lambda mark: mark.start)

    def line_of(self, offset: int) -> int:
        """Counted from 0."""
        return bisect_right(self._starts, offset) - 1

    def line_start(self, line: int) -> int:
        return self._starts[line] if line < len(self._starts) else len(self.text)

    def _offset(self, line: int, column: int) -> int:
        return self.line_start(line - 1) + column - 1 + (line == 1 and self.text.startswith("\ufeff"))


def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]


def _moved(mark: Mark, start: int, end: int, shift: int) -> Mark:
    formula = mark.formula if mark.formula is None or mark.formula < start else max(mark.formula, end) + shift
    return mark._replace(start=mark.start + shift, end=mark.end + shift, formula=formula)
