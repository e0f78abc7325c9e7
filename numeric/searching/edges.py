"""Where a claim that held on ordinary data may still fail: at large sizes, far out, at ties and at sparse values.

Each tactic only proposes points, with a problem that assumes at least what the claim does.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from numeric.drawing.domains import Style
from numeric.drawing.gaps import EQUATION, LOOSE, STRICT, gaps
from numeric.drawing.problem import PIECEWISE_FUNCTIONS, Points, Problem
from numeric.drawing.sampling import MIXED, Sampler
from numeric.drawing.sizes import Sizes, large_plans
from numeric.searching.trends import Gaps
from numeric.tree import ZERO, Term, compare, walk
from numeric.values.arrays import Array

Proposals = Iterator[tuple[Problem, Points]]

LARGE = (12, 24, 64, 200, 2_000, 20_000)  # sizes and whole numbers, for as long as the budget lasts
LARGE_STYLES = (Style.NORMAL, Style.UNIT, Style.ABOVE_ONE, Style.SIMPLE)
MANY = 128
BORDER_POINTS = 4
MAX_BORDERS = 4
FINEST_STRIDE = 1e-9


def at_large_sizes(sampler: Sampler, trend: Gaps) -> Proposals:
    problem, rng = sampler.problem, sampler.rng
    wholes = [variable for variable in problem.unknowns if variable.is_scalar and variable.domain.whole]
    if not problem.sizes and not wholes:
        return
    count = 2 * len(LARGE_STYLES) if problem.unknowns else 1
    for large in LARGE[: 1 if sampler.projection.is_needed else None]:
        for sizes in large_plans(problem, large, sampler.budget):
            frame, indices = Points(sizes, {}, 1).frame(sampler.budget), {}
            for variable in wholes:
                high = frame.size(variable.upto) if variable.upto else large
                low = int(max(-high, min(variable.domain.low, high)))
                indices[variable.name] = rng.permutation([low, high, *rng.integers(low, high + 1, count - 2)]) + 0.0
            points = sampler.unchecked(sizes, count, LARGE_STYLES, indices)
            points = _admitted(sampler, _partly_plain(sampler, points, np.arange(count) >= count // 2))
            yield problem.loosened, points
            trend.record(large, points, sampler.budget)


def _partly_plain(sampler: Sampler, points: Points, chosen: Array) -> Points:
    """Bounds in terms of a size are tight at all ones, or at the identity."""
    values = {}
    for variable in sampler.problem.movable:
        value = points.values[variable.name]
        is_eye, is_kept = sampler.rng.random((2, points.count, 1, 1)) < np.array([0.5, 0.3])[:, None, None, None]
        plain = np.where(is_eye & (min(value.shape[1:]) > 1), np.eye(*value.shape[1:]), 1.0)
        values[variable.name] = np.where(chosen[:, None, None] & ~is_kept, plain, value)
    return points.with_values(values)


def far_out(sampler: Sampler, sizes: Sizes) -> Proposals:
    """√((x + 50)²) is x + 50 near the origin, and an assumed equation may have solutions a long way off."""
    problem, is_dear = sampler.problem, sampler.projection.is_needed
    if problem.has_continuum and (problem.has_branches or is_dear):
        for style in (Style.LARGE,) if is_dear else (Style.LARGE, Style.FAR, Style.EXTREME):
            points = sampler.unchecked(sizes, BORDER_POINTS * 2 if is_dear else MANY, (style,), {})
            yield problem.loosened, _admitted(sampler, points)


def at_sparse_values(sampler: Sampler, sizes: Sizes) -> Proposals:
    """Steps towards an equation find its plainest solution: A = 0 for AA = 0. Guessing finds the others."""
    problem = sampler.problem
    if sampler.projection.is_needed:
        points = sampler.unchecked(sizes, 4 * MANY, (Style.SIMPLE,), {})
        density = sampler.rng.uniform(0.1, 1, (points.count, 1, 1))
        values = {v.name: points.values[v.name] for v in problem.movable}
        sparse = {name: np.where(sampler.rng.random(own.shape) < density, own, 0) for name, own in values.items()}
        points = sampler.projection.define(points.with_values(sparse))
        yield problem, points[problem.admits(points, sampler.budget)]


def at_borders(sampler: Sampler, sizes: Sizes) -> Proposals:
    """No random point makes two compared values equal, or falls in a thin region beside that."""
    problem = sampler.problem
    for border in _borders(problem)[:MAX_BORDERS] if problem.has_continuum else ():
        tied = replace(sampler, problem=problem.assuming(border))
        points = _admitted(tied, tied.unchecked(sizes, BORDER_POINTS, (Style.NORMAL, Style.UNIT, MIXED), {}))
        if points.count:
            yield tied.problem, points
            if not sampler.projection.is_needed:
                copies = points[np.arange(MANY) % points.count]
                yield problem.loosened, _admitted(sampler, sampler.nudged(copies, FINEST_STRIDE))


def _borders(problem: Problem) -> list[Term]:
    """The equations at which the claim, or a part of it, changes from one case to another."""
    claim, movable = problem.claim, {variable.name for variable in problem.movable}
    found = [claim.args] if claim.op == "compare" and claim.data in ("!=", *STRICT, *LOOSE) else []
    for term in walk(*claim.args):
        if term.op == "compare" or (term.op == "apply" and term.data in PIECEWISE_FUNCTIONS):
            found.append((*term.args, ZERO)[:2])
    # A scalar side stands for every entry, so `x = 0` may not be taken as the definition of a vector x.
    differences = filter(None, (gaps(compare(left, "=", right), EQUATION) for left, right in dict.fromkeys(found)))
    borders = [compare(difference, "=", ZERO) for difference in differences]
    return [border for border in borders if border.free <= problem.variables.keys() and border.free & movable]


def _admitted(sampler: Sampler, points: Points) -> Points:
    points = sampler.settle(points)
    return points[sampler.problem.admits(points, sampler.budget)]
