"""Rules for statements. A truth value is a float64 scalar: 1, 0, or NaN where the statement is undefined."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from numeric.evaluating.frame import Frame, Rule
from numeric.tree import Term
from numeric.values import arrays, dual
from numeric.values.arrays import Array, any_entry, largest_entry
from numeric.values.dual import Dual, Value, blank, primal, select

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


def _compare(frame: Frame, term: Term) -> Array:
    first, second = frame.values(term.args)
    left, right = primal(first), primal(second)
    gap = left - right
    scale = np.maximum(largest_entry(left), largest_entry(right))
    tie = np.where(arrays.finite(scale) & (scale > 1), scale, 1) * frame.run.tolerance
    # In float64 an infinity is an overflow. At high precision it is a limit that diverges.
    unknown = arrays.undefined(gap) if frame.run.precise else ~arrays.finite(gap)
    if isinstance(first, Dual) or isinstance(second, Dual):
        unknown = unknown | ((abs(gap) <= tie) & dual.moves(first - second))  # a jump has no derivative
    if term.data == "!=":
        return truth(any_entry(abs(gap) > tie), any_entry(unknown))
    return truth(~any_entry(~COMPARISONS[term.data](gap, tie)), any_entry(unknown))


def both(first: Array, second: Array) -> Array:
    return np.where((first == 0) | (second == 0), 0.0, first * second)


def _implies(frame: Frame, term: Term) -> Array:
    premise = frame.value(term.args[0])
    return np.where(premise == 0, 1.0, premise * frame.only(premise == 1).value(term.args[1]))


def _for_each(frame: Frame, term: Term) -> Array:
    """Values of the index that put another index out of range are left out."""
    body, size = term.args[0], frame.size(term.args[1])
    inner = frame.bind({term.binds[0]: frame.cast(frame.along(np.arange(1.0, size + 1)))}, axis=size)
    before = len(frame.run.strays)
    holds = inner.value(body)
    holds = np.where(arrays.undefined(holds) & strayed(inner, before), 1.0, holds)
    del frame.run.strays[before:]
    holds = arrays.lift(holds, frame.depth + 3)
    return np.where((holds == 0).any(axis=0), 0.0, holds.prod(axis=0))


def strayed(frame: Frame, since: int = 0) -> Array:
    """The cells of this frame in which some index was out of range."""
    found = np.zeros((1, 1), bool)
    for mask, _ in frame.run.strays[since:]:
        found = found | mask.any(axis=tuple(range(max(0, mask.ndim - frame.depth - 2))))
    return found


def _whole(frame: Frame, term: Term) -> Array:
    value = frame.plain(term.args[0])
    return truth(~any_entry(value != np.round(value)), any_entry(arrays.undefined(value)))


def _full_rank(frame: Frame, term: Term) -> Array:
    matrix = primal(frame.value(term.args[0]))
    gram = arrays.transposed(matrix) @ matrix
    frame.charge(gram)
    independent = ~any_entry(arrays.undefined(arrays.inverse(gram)))
    if not frame.run.precise:
        independent &= largest_entry(matrix) > frame.run.tolerance
    return truth(independent, any_entry(~arrays.finite(gram)))


def _parallel(frame: Frame, term: Term) -> Array:
    """A side that vanishes has no direction, so the statement is undefined there."""
    left, right = (primal(dual.reshape(side, -1, 1)) for side in frame.values(term.args))
    vanishes = ~((largest_entry(left) > frame.run.tolerance) & (largest_entry(right) > frame.run.tolerance))
    left, right = (side * arrays.reciprocal(largest_entry(side)) for side in (left, right))
    gap = np.minimum(largest_entry(left - right), largest_entry(left + right))
    return truth(gap <= frame.run.tolerance, vanishes | any_entry(~arrays.finite(left + right)))


def _cases(frame: Frame, term: Term) -> Value:
    """The arguments are a condition, the value where it holds and, optionally, the value elsewhere."""
    holds = frame.value(term.args[0])
    chosen = frame.only(holds == 1).value(term.args[1])
    if len(term.args) == 2:
        return blank(holds != 1, chosen)
    otherwise = frame.only(holds == 0).value(term.args[2])
    frame.reserve(int(np.prod(dual.dims(chosen))), holds, chosen, otherwise)
    return blank(arrays.undefined(holds), select(holds == 1, chosen, otherwise))


RULES: dict[str, Rule] = {
    "compare": _compare,
    "all": lambda frame, term: reduce(both, frame.values(term.args), np.ones((1, 1))),
    "implies": _implies,
    "for each": _for_each,
    "whole": _whole,
    "full rank": _full_rank,
    "parallel": _parallel,
    "indicator": lambda frame, term: frame.cast(frame.value(term.args[0])),
    "cases": _cases,
}
