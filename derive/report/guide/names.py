"""The names that formulas use, so that whatever shows a formula can show what they mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypeAlias

from derive.derivation import Formula, Problem, Update, named
from derive.judge import Counterexample
from derive.language import printing
from derive.language.build import exp, scalar
from derive.language.calculus import Optimum
from derive.language.definitions import Call, Definition, unfold
from derive.language.expr import Expr, Statement, Symbol
from derive.language.matrices import Apply
from derive.language.node import Node

Shown: TypeAlias = Formula | Expr | Problem

# The language has the sigmoid built in, but a reader needs its definition like any other.
SIGMOID = named(r"\sigma(#1)", 1 / (1 + exp(-scalar("z"))), scalar("z"))


def trees(shown: Shown) -> tuple[Node, ...]:
    match shown:
        case Definition():
            return (shown.body,)
        case Update():
            return shown.target, shown.value
        case Problem():
            return shown.goal, *shown.constraints
    return (shown,)


def nodes(formulas: Iterable[Shown]) -> Iterator[Node]:
    return (node for formula in formulas for tree in trees(formula) for node in tree.walk())


def definition_of(node: Node) -> Definition | None:
    if isinstance(node, Call):
        return node.definition
    return SIGMOID if isinstance(node, Apply) and node.function == "sigmoid" else None


def definitions(formulas: Iterable[Shown]) -> list[Definition]:
    """Every name in the formulas, each followed by those that its own definition needs."""
    found: dict[Definition, None] = {}

    def visit(formula: Shown) -> None:
        for definition in map(definition_of, nodes([formula])):
            if definition and definition not in found:
                found[definition] = None
                visit(definition)

    for formula in formulas:
        visit(formula)
    return list(found)


def symbols(formula: Shown) -> list[Symbol]:
    """Those that can be seen in it and that it does not bind. The unknowns of an optimum count as unbound."""
    free = {symbol for tree in trees(formula) for symbol in tree.free_symbols}
    free |= {node.variable for node in nodes([formula]) if isinstance(node, Optimum)}
    free -= set(formula.parameters if isinstance(formula, Definition) else ())
    return list(dict.fromkeys(node for node in nodes([formula]) if isinstance(node, Symbol) and node in free))


def by_member(example: Counterexample, claims: Iterable[Statement]) -> Counterexample:
    """With each family of vectors taken apart, since a matrix would not say whether they are its rows or columns."""
    families = {
        node.name: node
        for node in nodes(map(unfold, claims))
        if isinstance(node, Symbol) and len(node.axes) == 1 and not node.is_scalar
    }
    values: dict[str, object] = {}
    for name, value in example.values.items():
        if name in families and isinstance(value, list):
            values |= {printing.latex(families[name][place]): member for place, member in enumerate(value, 1)}
        else:
            values[name] = value
    return replace(example, values=values)
