"""Rules for statements. A truth value is a float64 scalar: 1, 0, or NaN where the statement is undefined."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from numeric import arrays, dual
from numeric.arrays import Array, any_entry, largest_entry
from numeric.dual import Dual, Value, blank, primal, select
from numeric.scope import Rule, Scope
from numeric.tree import Term

# Whether each entry meets the comparison, from left − right and the width of a tie.
COMPARISONS: dict[str, Callable[[Array, Array], Array]] = {
    "=": lambda gap, tie: abs(gap) <= tie,
    "<": lambda gap, tie: gap < -tie,
    "<=": lambda gap, tie: gap <= tie,
    ">": lambda gap, tie: gap > tie,
    ">=": lambda gap, tie: gap >= -tie,
}


def truth(holds: Array, unknown: Array) -> Array:
    return np.where(unknown, np.nan, holds)


def _compare(scope: Scope, term: Term) -> Array:
    first, second = scope.values(term.args)
    left, right = primal(first), primal(second)
    gap = left - right
    scale = np.maximum(largest_entry(left), largest_entry(right))
    tie = np.where(arrays.finite(scale) & (scale > 1), scale, 1) * scope.run.tolerance
    # In float64 an infinity is an overflow. At high precision it is a limit that diverges.
    unknown = arrays.undefined(gap) if scope.run.precise else ~arrays.finite(gap)
    if isinstance(first, Dual) or isinstance(second, Dual):
        unknown = unknown | ((abs(gap) <= tie) & dual.moves(first - second))  # a jump has no derivative
    if term.data == "!=":
        return truth(any_entry(abs(gap) > tie), any_entry(unknown))
    return truth(~any_entry(~COMPARISONS[term.data](gap, tie)), any_entry(unknown))


def both(first: Array, second: Array) -> Array:
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _implies(scope: Scope, term: Term) -> Array:
    premise = scope.value(term.args[0])
    return np.where(premise == 0, 1.0, premise * scope.only(premise == 1).value(term.args[1]))


def _for_each(scope: Scope, term: Term) -> Array:
    """Values of the index that put another index out of range are left out."""
    body, size = term.args[0], scope.size(term.args[1])
    inner = scope.bind({term.binds[0]: scope.cast(scope.along(np.arange(1.0, size + 1)))}, axis=size)
    before = len(scope.run.strays)
    holds = inner.value(body)
    holds = np.where(arrays.undefined(holds) & strayed(inner, before), 1.0, holds)
    del scope.run.strays[before:]
    holds = arrays.lift(holds, scope.depth + 3)
    return np.where((holds == 0).any(axis=0), 0.0, holds.prod(axis=0))


def strayed(scope: Scope, since: int = 0) -> Array:
    """The cells of this scope in which some index was out of range."""
    found = np.zeros((1, 1), bool)
    for mask, _ in scope.run.strays[since:]:
        found = found | mask.any(axis=tuple(range(max(0, mask.ndim - scope.depth - 2))))
    return found


def _whole(scope: Scope, term: Term) -> Array:
    value = scope.plain(term.args[0])
    return truth(~any_entry(value != np.round(value)), any_entry(arrays.undefined(value)))


def _full_rank(scope: Scope, term: Term) -> Array:
    matrix = primal(scope.value(term.args[0]))
    gram = arrays.transposed(matrix) @ matrix
    scope.charge(gram)
    independent = ~any_entry(arrays.undefined(arrays.inverse(gram)))
    if not scope.run.precise:
        independent &= largest_entry(matrix) > scope.run.tolerance
    return truth(independent, any_entry(~arrays.finite(gram)))


def _parallel(scope: Scope, term: Term) -> Array:
    """A side that vanishes has no direction, so the statement is undefined there."""
    left, right = (primal(dual.reshape(side, -1, 1)) for side in scope.values(term.args))
    vanishes = ~((largest_entry(left) > scope.run.tolerance) & (largest_entry(right) > scope.run.tolerance))
    left, right = (side * arrays.reciprocal(largest_entry(side)) for side in (left, right))
    gap = np.minimum(largest_entry(left - right), largest_entry(left + right))
    return truth(gap <= scope.run.tolerance, vanishes | any_entry(~arrays.finite(left + right)))


def _cases(scope: Scope, term: Term) -> Value:
    """The arguments are a condition, the value where it holds and, optionally, the value elsewhere."""
    holds = scope.value(term.args[0])
    chosen = scope.only(holds == 1).value(term.args[1])
    if len(term.args) == 2:
        return blank(holds != 1, chosen)
    otherwise = scope.only(holds == 0).value(term.args[2])
    scope.reserve(int(np.prod(dual.dims(chosen))), holds, chosen, otherwise)
    return blank(arrays.undefined(holds), select(holds == 1, chosen, otherwise))


RULES: dict[str, Rule] = {
    "compare": _compare,
    "all": lambda scope, term: reduce(both, scope.values(term.args), np.ones((1, 1))),
    "implies": _implies,
    "for each": _for_each,
    "whole": _whole,
    "full rank": _full_rank,
    "parallel": _parallel,
    "indicator": lambda scope, term: scope.cast(scope.value(term.args[0])),
    "cases": _cases,
}
