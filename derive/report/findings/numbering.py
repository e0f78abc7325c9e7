"""The numbers of a note's sections, theorems and equations, counted as LaTeX's standard classes count them."""

from __future__ import annotations

from collections import Counter
from string import ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from derive.report.findings.rows import Display

SECTIONS = ("chapter", "section", "subsection", "subsubsection")


class Target(NamedTuple):
    """What a label names, such as a "Theorem" with the number "2.1"."""

    kind: str
    number: str


class Numbering:
    """`within` says which counter resets each, and stands before it in its number."""

    def __init__(self, has_chapters: bool = False) -> None:
        self.labels: dict[str, Target] = {}
        self.equations: dict[int, list[str | None]] = {}
        self.current = Target("", "")
        self.within = {"subsection": "section", "subsubsection": "subsection"}
        self.within |= dict.fromkeys(["section", "equation", "figure", "table"] if has_chapters else [], "chapter")
        self._top = "chapter" if has_chapters else "section"
        self._counts: Counter[str] = Counter()
        self._in_appendix = False
        self._subequation: int | None = None

    def step(self, counter: str, kind: str) -> str:
        self._counts[counter] += 1
        for other in self.within:
            if counter in self._lineage(other)[1:]:
                self._counts[other] = 0
        self.current = Target(kind, self._number(counter))
        return self.current.number

    def set(self, counter: str, count: int) -> None:
        self._counts[counter] = count

    def begin_appendix(self) -> None:
        self._in_appendix, self._counts[self._top] = True, 0

    def subequations(self, begin: bool) -> None:
        self._subequation = 0 if begin else None
        if begin:
            self.step("equation", "Equation")

    def number_rows(self, formula: int, display: Display, only_labelled: bool = False) -> None:
        """A web page numbers only what is referred to."""
        around = self.current
        numbers = []
        for row in display.rows:
            is_numbered = bool(row.labels) if only_labelled else row.is_numbered
            numbers.append(row.tag or (self._next_equation() if is_numbered else None))
            self.labels |= dict.fromkeys(row.labels, Target("Equation", numbers[-1])) if numbers[-1] else {}
        self.equations[formula], self.current = numbers, around

    def _next_equation(self) -> str:
        if self._subequation is None:
            return self.step("equation", "Equation")
        self._subequation += 1
        return self._number("equation") + ascii_lowercase[(self._subequation - 1) % 26]

    def _lineage(self, counter: str) -> list[str]:
        lineage = [counter]
        while lineage[-1] in self.within and self.within[lineage[-1]] not in lineage:
            lineage.append(self.within[lineage[-1]])
        return lineage

    def _number(self, counter: str) -> str:
        return ".".join(
            ascii_uppercase[(self._counts[each] - 1) % 26]
            if self._in_appendix and each == self._top
            else str(self._counts[each])
            for each in reversed(self._lineage(counter))
        )
