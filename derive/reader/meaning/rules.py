"""The meaning of each kind of tree."""

from __future__ import annotations

from derive.language.expr import Expr
from derive.reader.meaning import algebra, calculus, functions, moments, names, shorthand, sums
from derive.reader.meaning.world import Rule, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree


def _refuse(cause: str) -> Rule:
    def rule(world: World, tree: Tree) -> Expr:
        raise Unreadable(cause)

    return rule


RULES: dict[str, Rule] = {
    "number": algebra.number,
    "name": names.name,
    "group": algebra.group,
    "add": algebra.add,
    "neg": algebra.negative,
    "mul": algebra.multiply,
    "div": algebra.divide,
    "pow": algebra.power,
    "transpose": algebra.transpose,
    "factorial": algebra.factorial,
    "bars": algebra.bars,
    "entry": algebra.entry,
    "grid": algebra.grid,
    "tuple": algebra.listed,
    "stack": algebra.stack,
    "cases": algebra.cases,
    "at": algebra.evaluated,
    "function": functions.function,
    "call": functions.call,
    "reduction": sums.reduction,
    "derivative": calculus.derivative,
    "differential": shorthand.differential,
    "between": calculus.between,
    "integral": calculus.integral,
    "limit": calculus.limit,
    "optimum": calculus.optimum,
    "expectation": moments.expectation,
    "set": _refuse("a set stands where a value is expected"),
    "relation": _refuse("a relation stands where a value is expected"),
    "dots": _refuse("the pattern that the dots stand for is not clear"),
    "label": _refuse("a subscript or a limit is not read"),
    "list": _refuse("a list stands where a value is expected"),
}
