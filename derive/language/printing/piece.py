"""A printed fragment that knows how tightly it holds together, how tall it is, and where a line may break."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple


class Level(IntEnum):
    """A fragment needs brackets wherever a higher level than its own is asked for."""

    LOGIC = 0
    RELATION = 1
    SUM = 2
    HADAMARD = 3
    PRODUCT = 4
    FACTOR = 5  # may be multiplied, but takes no script: a fraction, log(x)
    RAISED = 6  # has a superscript already
    LOWERED = 7  # has a subscript already
    ATOM = 8


class Height(IntEnum):
    LINE = 0
    NESTED = 1  # holds brackets
    TWICE_NESTED = 2
    FRACTION = 3
    OPERATOR = 4  # a sum with limits, or a matrix of two rows
    MATRIX = 5


class Break(NamedTuple):
    """A place where a line may break. The deeper it lies, the worse it is."""

    depth: int


class Run(NamedTuple):
    """LaTeX that stays on one line, and the depth of the break before it."""

    depth: int
    latex: str


@dataclass(frozen=True)
class Piece:
    """`reaching` marks a fragment that would swallow a factor written after it, as a sum does."""

    parts: tuple[str | Break, ...]
    level: Level = Level.ATOM
    height: Height = Height.LINE
    reaching: bool = False

    @property
    def latex(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))

    def deeper(self, by: int = 1) -> Piece:
        parts = tuple(Break(part.depth + by) if isinstance(part, Break) else part for part in self.parts)
        return replace(self, parts=parts)

    def runs(self) -> list[Run]:
        found = [Run(0, "")]
        for part in self.parts:
            if isinstance(part, Break):
                found.append(Run(part.depth, ""))
            else:
                found[-1] = Run(found[-1].depth, found[-1].latex + part)
        return [Run(run.depth, run.latex.strip()) for run in found if run.latex.strip()]


def join(level: Level, *items: Piece | Break | str, height: Height = Height.LINE) -> Piece:
    """The items side by side. The whole reaches to the right if its last item does."""
    pieces = [item for item in items if isinstance(item, Piece)]
    parts = tuple(part for item in items for part in (item.parts if isinstance(item, Piece) else (item,)))
    reaching = isinstance(items[-1], Piece) and items[-1].reaching
    return Piece(parts, level, max([height, *(piece.height for piece in pieces)]), reaching)


_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]")


def name_piece(name: str) -> Piece:
    r"""A name given as LaTeX, such as `S_w`, `x^{(i)}` or `h_\theta(x)`, at the level that its outline shows."""
    outline = name
    while (shorter := _GROUP.sub(lambda group: "g" if group[0][0] == "{" else "b", outline)) != outline:
        outline = shorter
    is_call = name.endswith((")", "]"))
    if re.search(r"(?<![_^])[-+]", outline):
        level = Level.SUM
    elif re.match(r"\d+\s*[^\d\s_^]", outline):
        level = Level.PRODUCT
    elif re.search(r"\\(frac|nabla|log)", outline):
        level = Level.FACTOR
    elif is_call:
        level = Level.ATOM
    else:
        level = Level.RAISED if re.search(r"[\^']", outline) else Level.LOWERED if "_" in outline else Level.ATOM
    height = Height.FRACTION if r"\frac" in outline else Height.NESTED if is_call else Height.LINE
    return Piece((name,), level, height)
