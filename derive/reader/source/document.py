"""A note as a sequence of prose, headings, formulas and hints. Every offset points into `Document.text`."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Markup(StrEnum):
    MARKDOWN = "markdown"
    TEX = "tex"
    PLAIN = "plain"


class Span(NamedTuple):
    start: int
    end: int


class Token(NamedTuple):
    r"""One TeX token: a control sequence such as `\frac` or `\\`, one character, or " " for any run of white space.

    A token from a macro's body has the span of the whole call, and is not `verbatim`. One from its arguments keeps
    its own span.
    """

    text: str
    start: int
    end: int
    verbatim: bool = True


@dataclass(frozen=True)
class Prose:
    """The text between formulas, with code and comments blanked. A blank line in it ends a paragraph."""

    text: str
    span: Span


@dataclass(frozen=True)
class Heading:
    """`text` is the whole title. If it holds a formula, `span` stops there and the rest follows as other blocks."""

    text: str
    level: int
    span: Span


@dataclass(frozen=True)
class Formula:
    r"""Mathematics with its macros expanded.

    `tokens` leave out the delimiters, but keep a bare `\begin{align}` and its `\end`. `span` includes the delimiters.
    `problem` says why the formula cannot be read, such as a limit that it passes; `tokens` is then empty.
    """

    tokens: tuple[Token, ...]
    span: Span
    display: bool
    problem: str | None = None


@dataclass(frozen=True)
class Hint:
    """A `derive:` comment. `derive: ignore` makes none: it drops the next formula."""

    blocks: tuple[Prose | Formula, ...]
    span: Span


Block = Prose | Heading | Formula | Hint


@dataclass(frozen=True)
class Macro:
    r"""In `body`, a number stands for that argument. The first argument is optional if it has a `default`.

    A `final` body is not expanded again: `\let` copied a meaning that a later definition must not change.
    A `sized` macro is a paired delimiter, which may be followed by `*` or by a size such as `[\big]`.
    """

    body: tuple[str | int, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None
    final: bool = False
    sized: bool = False


class Cell(NamedTuple):
    """A Markdown cell of a notebook. `number` counts cells of every type, from 1."""

    number: int
    span: Span


class Excerpt(NamedTuple):
    """The text from `start`, which opens a line, to the next excerpt comes from this place in a project's file."""

    start: int
    file: str
    line: int
    column: int


class Skip(NamedTuple):
    """Something that was not read. `reason` is a sentence for the author."""

    span: Span
    reason: str
    is_warning: bool = True


class Place(NamedTuple):
    """Counted from 1: lines within the cell if there is one, columns in characters."""

    cell: int | None
    line: int
    column: int


@dataclass(frozen=True)
class Document:
    """`text` has LF line ends. For a notebook it is the Markdown cells, one after another. For a project it is
    the main file with the others spliced in, and `excerpts` lead back to them.

    `macros` are those in force at the end. `ignored` are the formulas that `derive: ignore` dropped, and `unseen` is
    what a renderer would not show: comments, front matter, a preamble and the definitions of macros. `snippets` are the
    spans of code in running text.
    """

    name: str
    text: str
    blocks: tuple[Block, ...]
    markup: Markup = Markup.MARKDOWN
    cells: tuple[Cell, ...] = ()
    macros: Mapping[str, Macro] = field(default_factory=dict)
    ignored: tuple[Formula, ...] = ()
    unseen: tuple[Span, ...] = ()
    skipped: tuple[Skip, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    snippets: tuple[Span, ...] = ()

    def excerpt(self, offset: int) -> Excerpt:
        index = bisect_right(self.excerpts, offset, key=lambda excerpt: excerpt.start)
        return self.excerpts[index - 1] if index else Excerpt(0, self.name, 1, 1)

    def place(self, offset: int) -> Place:
        row = self._row(offset)
        column = offset - self._line_starts[row] + 1
        if not self.cells:
            excerpt = self.excerpt(offset)
            rows = row - self._row(excerpt.start)
            return Place(None, excerpt.line + rows, column if rows else column + excerpt.column - 1)
        cell = self.cells[bisect_right(self.cells, offset, key=lambda cell: cell.span.start) - 1]
        return Place(cell.number, row - self._row(cell.span.start) + 1, column)

    def _row(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset) - 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.text)


def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]
