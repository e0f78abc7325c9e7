"""A function that starts level at or above zero, and never bends down, stays there: the tangent-plane inequality."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from derive.language import build
from derive.language.calculus import At, Derivative
from derive.language.definitions import fresh
from derive.language.expr import ZERO, Expr, Kind, Relation, Statement, Symbol, same_shape
from derive.language.matrices import Apply
from derive.prover import trees
from derive.prover.budget import CURVES, Unsupported
from derive.prover.forms.facts import LOCAL
from derive.prover.tactics.attempt import Task
from derive.prover.tactics.termwise import Part

BY_CURVATURE = "the sign of the second derivative along a line"


def plans(task: Task) -> Iterator[list[Part]]:
    claim = task.claim
    if not isinstance(claim, Relation) or not claim.left.is_scalar or claim.comparison in ("=", "!="):
        return
    if not any(isinstance(part, Apply) for part in trees.parts(claim)):
        return
    gap = claim.right - claim.left if "<" in claim.comparison else claim.left - claim.right
    t = fresh(
        Symbol("t"),
        {part.name for own in (claim, *task.given) for part in trees.parts(own) if isinstance(part, Symbol)},
    )

    def close(condition: Statement) -> Statement:
        if t in condition.free_symbols:
            raise Unsupported("the function may not be smooth along the whole line")
        return condition

    between = ((t >= 0, frozenset({LOCAL})), (t <= 1, frozenset({LOCAL})))
    for moving, start in islice(_lines(claim), CURVES):
        along = At(gap, (moving,), (start + t * (moving - start),))
        slope = Derivative(along, t)
        level = [At(gap, (moving,), (start,)) >= 0, At(slope, (t,), (ZERO,)) >= 0]
        bend = Derivative(slope, t)
        bent = Task(bend >= 0 if "=" in claim.comparison else bend > 0, (*between, *task.assumptions), task.premises)
        yield [*(Part(replace(task, claim=own)) for own in level), Part(bent, close)]


def _lines(claim: Relation) -> Iterator[tuple[Symbol, Expr]]:
    """A symbol to move, and where it starts: at a point where a gradient is taken, or else at zero."""
    fixed = {part.symbol for part in trees.parts(claim) if isinstance(part, Derivative)}
    reals = [own for own in trees.in_order(claim.free_symbols) if own.kind is Kind.REAL and not own.axes]
    for moving in (own for own in reals if own not in fixed):
        points = [own for own in reals if own in fixed and same_shape(own.shape, moving.shape)]
        if points or len(reals) == 1:
            zero = ZERO if moving.is_scalar else build.zeros(*moving.shape)
            yield from ((moving, start) for start in (zero, *points))
