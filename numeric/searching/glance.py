"""Quick looks, which give no verdict: whether a claim seems to hold, and whether assumptions can be met."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from numeric.budget import SLOW_TRIALS_PER_PLAN, TRIALS_PER_PLAN, WORK_PER_TERM, Budget, NoValue, OverBudget
from numeric.drawing.problem import Points, Problem
from numeric.drawing.sampling import ORDINARY, Sampler, generator
from numeric.drawing.sizes import Sizes, size_plans
from numeric.evaluating.evaluation import arithmetic, truths
from numeric.searching.confirmation import confirm
from numeric.searching.shrinking import fails_clearly
from numeric.values.arrays import Array

PLANS_TRIED = 8
PLANS_WANTED = 2
BARREN_PLANS = 4  # in a row without a point; the search for one is the dearest part of a glance


def glance(problem: Problem, seed: int, budget: Budget) -> bool | None:
    """A few points at two choices of sizes. None where nothing could be evaluated."""
    sampler = Sampler(problem, generator(seed), budget, from_stock=True)
    budget.spend(WORK_PER_TERM * len(problem.terms))
    held = barren = 0
    with arithmetic():
        plans = size_plans(problem, sampler.budget)[:PLANS_TRIED]
        if problem.integrates_vectors:  # a third dimension takes seven times the nodes, and a fourth is refused
            plans.sort(key=lambda sizes: (max(2, 2, *sizes.values()), -sum(sizes.values())))
        for sizes in plans * PLANS_WANTED if len(plans) == 1 and problem.unknowns else plans:
            holds = _at_sizes(sampler, sizes)
            barren = 0 if len(holds) else barren + 1
            if (holds == 0).any():
                return False
            held += bool((holds == 1).any())
            if held == PLANS_WANTED or barren == BARREN_PLANS:
                break
    return True if held else None


def _at_sizes(sampler: Sampler, sizes: Sizes) -> Array:
    problem = sampler.problem
    count = SLOW_TRIALS_PER_PLAN if problem.is_slow or sampler.projection.is_needed else TRIALS_PER_PLAN
    try:
        holds = _truths(problem, sampler.draw(sizes, count if problem.unknowns else 1, 4 * count), sampler.budget)
        if len(holds) and np.isnan(holds).all() and problem.unknowns:
            points = sampler.draw_defined(sizes, count)
            return _truths(problem, points if points.count else sampler.draw(sizes, 4 * count), sampler.budget)
    except NoValue:
        return np.empty(0)
    return holds


def _truths(problem: Problem, points: Points, budget: Budget) -> Array:
    if not points.count:
        return np.empty(0)
    if problem.needs_precision:
        return confirm(problem, points, budget).truths
    holds = truths(points.frame(budget, problem.tolerance), problem.claim)
    failing = np.flatnonzero(holds == 0)
    if not len(failing) or problem.accuracy:
        return holds
    is_mostly_wrong = len(failing) * 3 >= (holds == 1).sum()
    if is_mostly_wrong and (not problem.is_piecewise or fails_clearly(problem.loosened, points[failing], budget).any()):
        return holds
    # A rare failure or a tie may only be lost digits, so the first few get a closer look.
    with suppress(OverBudget):
        return np.append(holds[holds == 1], confirm(problem, points[failing[:2]], budget).truths)
    return holds[holds == 1]


def seems_impossible(problem: Problem, budget: Budget) -> bool:
    """Whether the assumptions were false wherever they had a value, and no search could meet them."""
    sampler = Sampler(problem, generator(0), budget)
    budget.spend(WORK_PER_TERM * len(problem.terms))
    with arithmetic():
        plans = size_plans(problem, sampler.budget)
        if any(sampler.draw(sizes, SLOW_TRIALS_PER_PLAN * (1 + turn)).count for turn in range(2) for sizes in plans):
            return False
        samples = (sampler.unchecked(sizes, TRIALS_PER_PLAN, ORDINARY, {}) for sizes in plans)
        return not plans or any(
            (truths(points.frame(sampler.budget), problem.premise) == 0).any() for points in samples
        )
