"""What the rules, one for each kind of node, have in common. Brackets are the fewest that leave one reading:

- a sum, product, limit or optimum reaches over the factors that follow it, and stops at + or −;
- a derivative operator, and a function such as log or tr, takes one factor;
- a function written with brackets takes what is in them and no more.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch

from derive.language import matrices
from derive.language.definitions import Call
from derive.language.expr import Div, Expr, Member, Symbol
from derive.language.node import Node
from derive.language.printing import patterns
from derive.language.printing.piece import Break, Height, Level, Piece, join
from derive.language.printing.spellings import BRACKET_SIZES, UNAMBIGUOUS


@singledispatch
def rule(tree: Node, printer: Printer) -> Piece:
    raise TypeError(f"{type(tree).__name__} has no printed form")


class Printer:
    """`breakable` gives brackets a fixed size in place of \\left and \\right, so that a line can break inside them."""

    def __init__(self, tree: Node, *, breakable: bool = False) -> None:
        self.names = {part.name for part in tree.walk() if isinstance(part, Symbol)}
        self.breakable = breakable

    def print(self, tree: Node) -> Piece:
        return rule(tree, self)

    def spell(self, usual: str) -> str:
        """The usual name of a constant or function, unless a symbol in this formula has taken it."""
        return UNAMBIGUOUS.get(usual, usual) if usual in self.names else usual

    def fence(self, inside: Piece, left: str = "(", right: str = ")") -> Piece:
        height = max(inside.height, Height(min(inside.height + 1, Height.TWICE_NESTED)))
        if self.breakable and inside.height in BRACKET_SIZES:
            size = BRACKET_SIZES[inside.height]
            opening, closing = f"{size}l{left} ", f" {size}r{right}"
        elif inside.height < Height.FRACTION:
            opening, closing = left + " " * left[-1].isalpha(), " " * right[-1].isalpha() + right
        else:
            return Piece((rf"\left{left} {inside.latex} \right{right}",), Level.ATOM, height)
        return join(Level.ATOM, opening, inside.deeper(2), closing, height=height)

    def at_least(self, level: Level, tree: Node) -> Piece:
        piece = self.print(tree)
        return piece if piece.level >= level else self.fence(piece)

    def listed(self, trees: Iterable[Node], separator: str = ", ") -> Piece:
        items = [item for tree in trees for item in (separator, self.print(tree))]
        return join(Level.LOGIC, *items[1:])

    def subscript(self, indices: Sequence[Expr]) -> str:
        printed = [self.print(index).latex for index in indices]
        return ("" if all(len(index) == 1 for index in printed) else ",").join(printed)

    def raised(self, base: Expr, script: str) -> Piece:
        piece = self.at_least(Level.LOWERED, base)
        return join(Level.RAISED, piece, f"^{{{script}}}")

    def sample(self, symbol: Symbol, indices: Sequence[Expr]) -> Piece:
        return self.raised(symbol, f"({self.listed(indices, ',').latex})")

    def lowered(self, base: Expr, script: str) -> Piece:
        piece = self.print(base)
        is_sample = isinstance(base, Member | Call) and re.fullmatch(r"[^_]*\^\{\([^_]*\)\}", piece.latex)
        if is_sample:
            return join(Level.RAISED, piece, f"_{{{script}}}")
        return join(Level.LOWERED, piece if piece.level == Level.ATOM else self.fence(piece), f"_{{{script}}}")

    def call(self, name: str, *arguments: Expr) -> Piece:
        return join(Level.FACTOR, name, self.fence(self.listed(arguments)))

    def prefix(self, name: str, argument: Expr) -> Piece:
        """A function that needs no brackets round a short argument: log x, tr A."""
        if isinstance(argument, matrices.Identity):  # nothing else would tell its size
            return join(Level.FACTOR, name, f"(I_{{{self.print(argument.size).latex}}})")
        piece = self.print(argument)
        if patterns.is_name(argument) or (isinstance(argument, Div) and piece.level == Level.FACTOR):
            return replace(join(Level.FACTOR, name, " ", piece), reaching=True)
        return join(Level.FACTOR, name, self.fence(piece))

    def operator(self, sign: str, body: Node, height: Height, level: Level = Level.PRODUCT) -> Piece:
        piece = self.at_least(level, body).deeper()
        return replace(join(Level.FACTOR, sign, " ", piece, height=height), reaching=True)

    def fraction(self, numerator: str, denominator: str) -> Piece:
        tall = any(sign in numerator + denominator for sign in (r"\frac", r"\sum", r"\prod", r"\begin"))
        return Piece((rf"\frac{{{numerator}}}{{{denominator}}}",), Level.FACTOR, Height(Height.FRACTION + tall))

    def flat(self, tree: Node) -> str:
        """For a place where no line can break."""
        breakable, self.breakable = self.breakable, False
        printed = self.print(tree).latex
        self.breakable = breakable
        return printed

    def environment(self, name: str, rows: Iterable[Iterable[str]]) -> Piece:
        lines = [" & ".join(row) for row in rows]
        body = r" \\ ".join("{}" + line if line.startswith("[") else line for line in lines)
        # The largest fixed bracket is tall enough for two rows, and lets a line break between such matrices.
        height = Height.OPERATOR if len(lines) <= 2 else Height.MATRIX
        return Piece((rf"\begin{{{name}}} {body} \end{{{name}}}",), Level.ATOM, height)

    def infix(self, level: Level, left: Piece, sign: str, right: Piece) -> Piece:
        return join(level, left.deeper(), " ", Break(0), f"{sign} ", right.deeper())
