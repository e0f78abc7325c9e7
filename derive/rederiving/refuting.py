"""After a script has failed: whether SymPy finds exact values that meet a goal's assumptions and break its claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from derive.bridge import CannotTranslate, to_sympy
from derive.bridge.budget import OverBudget
from derive.language.calculus import Derivative
from derive.language.expr import ONE, Symbol
from derive.language.statements import Equivalent
from derive.rederiving.goals import Goal, elementary
from derive.rederiving.running import within

VALUES = tuple(map(sp.Rational, ("-2", "-1", "-1/2", "0", "1/3", "1/2", "1", "2", "3")))
POINTS = 10  # for each goal and each value of its indices
REDRAWS = 60  # for each point

Point = dict[Any, Any]


def is_refuted(goals: Sequence[Goal], sizes: Mapping[Symbol, int], budget: int) -> bool:
    parts = [part for goal in goals for part in elementary(goal)]
    try:
        return within(budget, lambda: any(_has_counterexample(part, sizes) for part in parts))
    except OverBudget:
        return False


def _has_counterexample(goal: Goal, sizes: Mapping[Symbol, int]) -> bool:
    random = Random(0)
    indices = goal.free_indices
    # Random values seldom meet either side of an equivalence, so each is assumed in its turn.
    sides = goal.claim.children if isinstance(goal.claim, Equivalent) else ()
    is_smooth = any(isinstance(part, Derivative) for part in goal.parts)
    try:
        for values in product(*(range(1, to_sympy(index.upto or ONE, sizes) + 1) for index in indices)):
            known = {**sizes, **dict(zip(indices, values, strict=True))}
            claim, *assumed = (_concrete(to_sympy(each, known)) for each in (goal.claim, *goal.assumptions))
            for extra in [[_concrete(to_sympy(side, known))] for side in sides] or [[]]:  # type: ignore[arg-type]
                conditions = [part for each in (*assumed, *extra) for part in sp.ordered(sp.And.make_args(each))]
                if any(_value(claim, point, is_smooth) is sp.false for point in _points(claim, conditions, random)):
                    return True
    except CannotTranslate:
        pass
    return False


def _concrete(statement: Any) -> Any:
    """What holds for every function holds for a cubic."""

    def cubic(call: Any) -> Any:
        return (len(call.name) + ord(call.name[-1]) % 7 + sum(call.args)) ** 3

    if not statement.has(AppliedUndef):
        return statement
    return statement.replace(lambda part: isinstance(part, AppliedUndef), cubic).doit()


def _points(claim: Any, conditions: list[Any], random: Random) -> Iterator[Point]:
    symbols = list(sp.ordered(sp.Tuple(claim, *conditions).free_symbols))
    for _ in range(POINTS):
        point = {symbol: _draw(symbol, random) for symbol in symbols}
        for _ in range(REDRAWS):
            unmet = next((each for each in conditions if _value(each, point) is not sp.true), None)
            if unmet is None:
                yield point
                break
            point = point | _mended(unmet, conditions, point, random)


def _draw(symbol: Any, random: Random) -> Any:
    return random.choice([value for value in VALUES if sp.check_assumptions(value, against=symbol)])


def _mended(unmet: Any, conditions: list[Any], point: Point, random: Random) -> Point:
    """New values for the condition's symbols: one that solves it and upsets few others, or else all at random."""
    symbols = list(sp.ordered(unmet.free_symbols))
    if isinstance(unmet, sp.Eq):
        shuffled = random.sample(symbols, len(symbols))
        for symbol in sorted(shuffled, key=lambda each: sum(each in other.free_symbols for other in conditions)):
            rest = (unmet.lhs - unmet.rhs).xreplace({each: point[each] for each in symbols if each != symbol})
            is_linear = rest.is_polynomial(symbol) and sp.degree(rest, symbol) == 1
            for root in sp.solve(rest, symbol) if is_linear else ():
                if _is_small(root):
                    return {symbol: root}
    return {symbol: _draw(symbol, random) for symbol in symbols}


def _is_small(number: Any) -> bool:
    """Solutions that feed on one another grow without bound, and a count of calls does not see the size of a number."""
    return bool(number.is_Rational and abs(number) <= 1000 and number.q <= 10**9)


def _value(statement: Any, point: Point, is_smooth: bool = False) -> Any:
    """None where some part is not a real number, or where a derivative is taken at a corner."""
    try:
        if not all(part.xreplace(point).is_real for part in statement.atoms(sp.Pow, sp.Function)):
            return None
        corners = [part.args[0] for part in statement.atoms(sp.Heaviside, sp.sign)]
        corners += [test.lhs - test.rhs for part in statement.atoms(sp.Piecewise) for test in part.atoms(sp.Rel)]
        if is_smooth and any(corner.xreplace(point).is_zero for corner in corners):
            return None
        return statement.xreplace(point)
    except (TypeError, ValueError):  # SymPy will not compare what is not real
        return None
