"""Evaluating a claim at high precision, which alone can confirm that it fails."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from numeric.budget import DIGITS, MAX_DIGITS, TIE_DIGITS, WORK_PER_PRECISE_ENTRY, Budget, OverBudget
from numeric.drawing.problem import Points, Problem
from numeric.drawing.projection import COMMON_DENOMINATOR, Projection
from numeric.evaluating.evaluation import arithmetic, at_each_point, truths
from numeric.evaluating.frame import Frame
from numeric.tree import ZERO, Term
from numeric.values import arrays
from numeric.values.arrays import Array, mp

EQUAL_DIGITS = 0.4  # the share of the working digits to which two numbers must agree; the rest absorb cancellation
HARMLESS_DIGITS = 20  # numbers within this many powers of ten of one another need no more precision


@dataclass(frozen=True)
class Confirmation:
    """`truths` is undefined at a point that breaks an assumption."""

    points: Points
    truths: Array
    sides: tuple[Array, ...] = ()  # where the claim fails
    gap: Array = None  # the largest difference between them


def confirm(problem: Problem, points: Points, budget: Budget, care: int = 1) -> Confirmation:
    """The precision grows with the largest and smallest numbers met, so that no term hides beside them.

    `care` multiplies the digits.
    """
    budget.spend(6 * WORK_PER_PRECISE_ENTRY * sum(value.size for value in points.values.values()))
    result, (least, greatest) = _at_precision(problem, points, budget, DIGITS * care)
    spread_digits = (greatest - least) * 3 // 10
    may_be_a_near_tie = problem.is_piecewise and not problem.is_slow and (result.truths == 0).any()
    if spread_digits <= HARMLESS_DIGITS and not may_be_a_near_tie:
        return result
    digits = (TIE_DIGITS if may_be_a_near_tie else DIGITS) + int(min(spread_digits, MAX_DIGITS) / EQUAL_DIGITS)
    if digits > MAX_DIGITS:
        raise OverBudget("its numbers differ too much in size to be compared")
    return _at_precision(problem, points, budget, digits * care)[0]


def _at_precision(
    problem: Problem, points: Points, budget: Budget, digits: int
) -> tuple[Confirmation, tuple[int, int]]:
    with arithmetic(digits):
        pinned = {name: value * COMMON_DENOMINATOR % 1 == 0 for name, value in points.values.items()}
        exact = Projection(problem, budget).refine(points.map(_as_meant), pinned)
        tolerance = problem.accuracy or mp().mpf(10) ** -int(digits * EQUAL_DIGITS)
        frame = exact.frame(budget, np.array([[tolerance]], dtype=object), precise=True)
        holds = problem.truths(frame)
        for value in exact.values.values():
            frame.noted(_shown(value, 0))
        for side in problem.claim.args if problem.claim.op == "compare" and not problem.accuracy else ():
            frame.noted(_shown(frame.value(side), 0))
        # An assumption must hold more exactly than the claim: (x − y)² = 10⁻⁵⁰ is no reason for x = y.
        with frame.comparing(problem.accuracy or arrays.rounding_noise() * 1e5):
            holds = np.where(truths(frame, problem.premise) == 1, holds, np.nan)
        if not (holds == 0).any():
            return Confirmation(exact, holds), frame.run.spread
        left, right = (
            _shown(at_each_point(frame, side), problem.accuracy)
            for side in problem.sides or _sides(frame, problem.claim)
        )
        return Confirmation(exact, holds, (left, right), arrays.largest_entry(left - right)), frame.run.spread


def _sides(frame: Frame, claim: Term) -> tuple[Term, ...]:
    """What is compared by the part of the claim that fails."""
    if claim.op == "all":
        return _sides(frame, next(part for part in claim.args if (truths(frame, part) == 0).any()))
    if claim.op == "full rank":
        return Term("determinant", Term("matrix product", Term("transpose", *claim.args), *claim.args)), ZERO
    return claim.args


def _as_meant(values: Array) -> Array:
    """The float nearest to a third stands for a third."""

    def meant(value: float) -> object:
        if not np.isfinite(value):
            return mp().nan
        fraction = Fraction(value).limit_denominator(10**5)
        return arrays.exact(fraction) if float(fraction) == value else mp().mpf(value)

    return np.frompyfunc(meant, 1, 1)(values)


def _shown(values: Array, accuracy: float) -> Array:
    """Without the digits that mean nothing."""
    values = arrays.precise(np.where(abs(values) < arrays.rounding_noise(), 0, values))
    if not accuracy:
        return values
    return arrays.each(lambda entry: mp().mpf(mp().nstr(entry, 2 - round(np.log10(accuracy)))), values)
