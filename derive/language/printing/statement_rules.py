"""How statements are printed."""

from __future__ import annotations

from derive.language import statements
from derive.language.expr import ONE, Relation, Statement
from derive.language.printing import patterns
from derive.language.printing.piece import Break, Level, Piece, join
from derive.language.printing.printer import Printer, rule
from derive.language.printing.spellings import BOUNDS, COMPARISONS, MEMBERSHIPS


@rule.register
def _relation(tree: Relation, printer: Printer) -> Piece:
    return printer.infix(
        Level.RELATION, printer.print(tree.left), COMPARISONS[tree.comparison], printer.print(tree.right)
    )


@rule.register
def _property(tree: statements.Property, printer: Printer) -> Piece:
    subject = printer.print(tree.subject).deeper()
    if tree.quality in BOUNDS and not patterns.sizes(tree.subject):
        before, after = BOUNDS[tree.quality]
        return join(Level.RELATION, before, subject, " ", Break(0), after)
    return join(Level.RELATION, subject, " ", Break(0), _predicate(printer, tree))


def _predicate(printer: Printer, tree: statements.Property) -> str:
    sizes = patterns.sizes(tree.subject)
    if tree.quality in MEMBERSHIPS:
        return MEMBERSHIPS[tree.quality] + ("^{" + printer.listed(sizes, r" \times ").latex + "}" if sizes else "")
    if tree.quality is statements.Quality.ORTHONORMAL and tree.subject.shape[1] == ONE:
        return r"\text{ is a unit vector}"
    return rf"\text{{ {tree.quality.value}{', entry by entry' if tree.quality in BOUNDS else ''}}}"


@rule.register
def _for_each(tree: statements.ForEach, printer: Printer) -> Piece:
    body = printer.print(tree.body) if isinstance(tree.body, statements.ForEach) else _clause(printer, tree.body)
    return join(Level.LOGIC, body.deeper(), " ", Break(0), rf"\text{{ for each }} {tree.variable.name}")


def _clause(printer: Printer, tree: Statement) -> Piece:
    return printer.at_least(Level.RELATION, tree)


@rule.register
def _all(tree: statements.All, printer: Printer) -> Piece:
    match tree.statements:
        case (Relation() as first, Relation() as second) if first.right == second.left:
            last = printer.print(second.right).deeper()
            return join(Level.RELATION, printer.print(first), " ", Break(0), f"{COMPARISONS[second.comparison]} ", last)
    separator = (" ", Break(0), r"\text{ and } ")
    items = [item for part in tree.statements for item in (*separator, _clause(printer, part).deeper())]
    return join(Level.LOGIC, *items[len(separator) :] or [r"\text{true}"])


@rule.register
def _implies(tree: statements.Implies, printer: Printer) -> Piece:
    return printer.infix(Level.LOGIC, _clause(printer, tree.premise), r"\implies", _clause(printer, tree.conclusion))


@rule.register
def _equivalent(tree: statements.Equivalent, printer: Printer) -> Piece:
    return printer.infix(Level.LOGIC, _clause(printer, tree.left), r"\iff", _clause(printer, tree.right))


@rule.register
def _proportional(tree: statements.Proportional, printer: Printer) -> Piece:
    return printer.infix(Level.RELATION, printer.print(tree.left), r"\propto", printer.print(tree.right))


@rule.register
def _near(tree: statements.Near, printer: Printer) -> Piece:
    return printer.infix(Level.RELATION, printer.print(tree.left), r"\approx", printer.print(tree.right))


def _with_remainder(printer: Printer, tree: statements.Comparable, remainder: str) -> Piece:
    right = join(Level.SUM, printer.print(tree.right), " ", Break(0), f"+ {remainder}")
    return printer.infix(Level.RELATION, printer.print(tree.left), "=", right)


@rule.register
def _up_to_constant(tree: statements.UpToConstant, printer: Printer) -> Piece:
    return _with_remainder(printer, tree, r"\text{const}")


@rule.register
def _expansion(tree: statements.Expansion, printer: Printer) -> Piece:
    return _with_remainder(printer, tree, f"O({printer.flat(patterns.remainder(tree))})")


@rule.register
def _free_of(tree: statements.FreeOf, printer: Printer) -> Piece:
    words = rf"\text{{ does not depend on }} {printer.listed(tree.varying).latex}"
    return join(Level.RELATION, printer.print(tree.subject).deeper(), " ", Break(0), words)
