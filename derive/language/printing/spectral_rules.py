"""How eigenvalues, singular values and their norms are printed."""

from __future__ import annotations

from derive.language.expr import ONE, Expr
from derive.language.printing.piece import Level, Piece, join
from derive.language.printing.printer import Printer, rule
from derive.language.spectra import Eigenvalue, NuclearNorm, SingularValue, shorter_side


def _norm(operand: Expr, script: str, printer: Printer) -> Piece:
    return join(Level.LOWERED, printer.fence(printer.print(operand), r"\lVert", r"\rVert"), f"_{{{script}}}")


def _at_a_place(letter: str, tree: Eigenvalue | SingularValue, printer: Printer) -> Piece:
    ends = {shorter_side(tree.operand): r"\min", ONE: r"\max"}
    return printer.call(f"{letter}_{{{ends.get(tree.index) or printer.flat(tree.index)}}}", tree.operand)


@rule.register
def _eigenvalue(tree: Eigenvalue, printer: Printer) -> Piece:
    return _at_a_place(r"\lambda", tree, printer)


@rule.register
def _singular_value(tree: SingularValue, printer: Printer) -> Piece:
    return _norm(tree.operand, "2", printer) if tree.index == ONE else _at_a_place(r"\sigma", tree, printer)


@rule.register
def _nuclear_norm(tree: NuclearNorm, printer: Printer) -> Piece:
    return _norm(tree.operand, "*", printer)
