"""A note as a sequence of prose, headings, formulas and hints. Every offset points into `Document.text`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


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
class Document:
    """`text` has LF line ends. For a notebook it is the Markdown cells, one after another."""

    name: str
    text: str
    blocks: tuple[Block, ...]
