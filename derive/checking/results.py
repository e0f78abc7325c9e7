"""What a check found, as plain data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from derive.reader.source.document import Document, Span

# The judge's verdicts, spelt out because importing the judge loads NumPy. A test holds the two lists together.
VERDICTS = ("proved", "checked", "refuted", "ill-formed", "undecided", "given")
HOLDING = ("proved", "checked")
ERRORS = ("refuted", "ill-formed")


@dataclass(frozen=True)
class Fact:
    """`standing` is "stated", "customary" or "guessed". A stated fact has the place where it is said."""

    text: str
    standing: str
    file: str | None = None
    cell: int | None = None
    line: int | None = None


@dataclass(frozen=True)
class Explanation:
    """Of a failure. A positive weight speaks for a slip, a negative one for innocence."""

    text: str
    weight: int


@dataclass(frozen=True)
class CheckedStep:
    """One link of a note. The fields down to `weighed` are those of `derive check --format json`.

    `span` points into the note's `text`. `fingerprint` stays the same when the link moves within its file.
    `formula` is the line and column where its formula opens.
    """

    file: str
    cell: int | None
    line: int
    column: int
    end_line: int
    end_column: int
    verdict: str
    message: str
    conditions: tuple[str, ...] = ()
    counterexample: Mapping[str, Any] | None = None
    sides: tuple[Any, Any] | None = None
    fix: str | None = None
    hint: str | None = None
    trials: int = 0
    severity: str | None = None
    relies_on: tuple[str, ...] = ()
    read_as: str = ""
    facts: tuple[Fact, ...] = ()
    weighed: tuple[Explanation, ...] = ()
    span: Span = field(default=Span(0, 0), repr=False)
    fingerprint: str = field(default="", repr=False)
    formula: tuple[int, int] | None = field(default=None, repr=False)

    @property
    def is_error(self) -> bool:
        return self.verdict in ERRORS

    @property
    def is_warning(self) -> bool:
        return self.severity == "warning"

    @property
    def is_flagged(self) -> bool:
        return self.is_error or self.is_warning

    @property
    def holds(self) -> bool:
        return self.verdict in HOLDING


@dataclass(frozen=True)
class CheckedNote:
    """`failure` says why the note could not be checked, or not to its end. `stops` name the formulas given up on.

    `document` has blocks only if they were asked for, as they are large. The `hidden` files of a project were
    read, but are not reported on. `known` counts the findings that a baseline left out.
    """

    file: str
    steps: tuple[CheckedStep, ...] = ()
    failure: str | None = None
    stops: tuple[str, ...] = ()
    document: Document = field(default=Document("", "", ()), repr=False)
    hidden: tuple[str, ...] = field(default=(), repr=False)
    known: int = 0

    @property
    def files(self) -> tuple[str, ...]:
        """Those that the steps are reported for: more than one in a LaTeX project."""
        files = dict.fromkeys(excerpt.file for excerpt in self.document.excerpts) or [self.file]
        return tuple(file for file in files if file not in self.hidden)

    @property
    def errors(self) -> tuple[CheckedStep, ...]:
        return tuple(step for step in self.steps if step.is_error)

    @property
    def warnings(self) -> tuple[CheckedStep, ...]:
        return tuple(step for step in self.steps if step.is_warning)

    @property
    def counts(self) -> dict[str, int]:
        return count_verdicts([self])


def count_verdicts(notes: Iterable[CheckedNote]) -> dict[str, int]:
    counts = Counter(step.verdict for note in notes for step in note.steps)
    return {verdict: counts[verdict] for verdict in VERDICTS}


def count_judged(notes: Iterable[CheckedNote]) -> int:
    return sum(step.holds or step.is_error for note in notes for step in note.steps)


def location(file: str, cell: int | None, line: int, column: int) -> str:
    return f"{file}:cell {cell}:{line}:{column}" if cell else f"{file}:{line}:{column}"
