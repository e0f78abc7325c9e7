"""How what is assumed of a function is printed."""

from __future__ import annotations

from derive.language.expr import ZERO
from derive.language.printing.piece import Level, Piece, join
from derive.language.printing.printer import Printer, rule
from derive.language.statements import Regular, Regularity


@rule.register
def _regular(tree: Regular, printer: Printer) -> Piece:
    if tree.regularity is Regularity.CONVEX and tree.constant == ZERO:
        return join(Level.RELATION, tree.function.name, r"\text{ is convex}")
    words = rf"\text{{ is {tree.regularity.value} with constant }}"
    return join(Level.RELATION, tree.function.name, words, printer.print(tree.constant))
