"""What a claim with no proof must still pass: a hunt for a violation, and trials at high precision."""

from __future__ import annotations

import numpy as np

from numeric import arrays
from numeric.arrays import Array
from numeric.budget import MIN_INEQUALITY_TRIALS, RECHECK_WORK, SEARCH_WORK, Budget, NoValue, OverBudget
from numeric.confirmation import confirm
from numeric.evaluation import arithmetic, at_each_point
from numeric.problem import Points
from numeric.projection import LOOSE, STRICT, gaps
from numeric.sampling import MIXED, Sampler
from numeric.sizes import Sizes
from numeric.tree import Term, compare
from numeric.trials import Trials, generator

HUNTED_PLANS = 4
CLIMBERS = 32
RECHECKED_POINTS = 4


def scrutinise(trials: Trials) -> None:
    """Adds to the evidence. Raises NoValue where the claim could not be looked at closely enough."""
    with arithmetic():
        if trials.problem.is_piecewise and trials.problem.unknowns:
            _hunt(trials)
        if not trials.evidence.counterexample:
            _recheck(trials)


def _hunt(trials: Trials) -> None:
    problem, evidence = trials.problem, trials.evidence
    plans = list({tuple(points.sizes.values()): points.sizes for points in evidence.agreeing}.values())
    is_slow = problem.accuracy or problem.needs_precision
    for sizes in sorted(plans, key=lambda sizes: sum(sizes.values()))[:HUNTED_PLANS]:
        sampler = Sampler(problem, generator(trials.seed, 2), Budget(SEARCH_WORK // min(len(plans), HUNTED_PLANS)))
        many = CLIMBERS if is_slow or sampler.projection.is_needed else 16 * CLIMBERS
        try:
            points = sampler.draw(sizes, many, styles=(MIXED,))
            _test(trials, points)
            if not is_slow and not evidence.counterexample:
                _test(trials, _on_the_boundary(sampler, sizes))
            if not is_slow and not evidence.counterexample and points.count:
                _test(trials, _descended(sampler, points))
        except OverBudget:
            continue
        if evidence.counterexample:
            return
    has_continuum = any(not variable.domain.is_discrete for variable in problem.unknowns)
    if has_continuum and not is_slow and evidence.trials < MIN_INEQUALITY_TRIALS:
        raise NoValue("too few points could be tried for a claim that may fail in only a small region")


def _test(trials: Trials, points: Points | None) -> None:
    if points and points.count:
        trials.test(points)


def _on_the_boundary(sampler: Sampler, sizes: Sizes) -> Points | None:
    """A strict inequality or a ≠ may fail only where its sides are equal, which no random point hits."""
    claim = sampler.problem.claim
    if claim.op != "compare" or claim.data not in ("!=", *STRICT):
        return None
    boundary = sampler.problem.assuming(compare(claim.args[0], "=", claim.args[1]))
    seeker = Sampler(boundary, sampler.rng, sampler.budget)
    points = seeker.settle(seeker.unchecked(sizes, 8, (0, MIXED), {}))
    return points[boundary.admits(points, sampler.budget)]


def _descended(sampler: Sampler, points: Points) -> Points | None:
    """Start from the points where the inequality is tightest, and go downhill."""
    problem, budget = sampler.problem, sampler.budget
    margins = gaps(problem.claim, STRICT + LOOSE)
    if margins is None:
        return None

    def tightness(points: Points, term: Term = margins) -> Array:
        margin = at_each_point(points.scope(budget), term).min(axis=(1, 2))
        return np.where(problem.admits(points, budget) & arrays.finite(margin), margin, np.inf)

    order = np.argsort(tightness(points), kind="stable")
    starts = points[np.concatenate([order[: CLIMBERS // 2], np.arange(min(points.count, CLIMBERS // 2))])]
    ends = sampler.settle(sampler.climb(starts, lambda points: tightness(sampler.settle(points)), goal=-1e-3))
    return ends[problem.admits(ends, budget)]


def _recheck(trials: Trials) -> None:
    """A term too small for float64, or hidden beside a huge one, shows at high precision."""
    problem, evidence = trials.problem, trials.evidence
    if problem.accuracy:
        numbers = [abs(term.data) for term in problem.terms if term.op == "number" and term.data]
        if any(not problem.accuracy * 100 < number < 0.01 / problem.accuracy for number in numbers):
            raise NoValue("its numbers differ in size by more than the accuracy of a numerical integral or limit")
    if problem.accuracy or problem.needs_precision:
        return
    budget, rechecked, obstacle = Budget(RECHECK_WORK), False, None
    batches = sorted(evidence.agreeing, key=lambda points: abs(min(points.sizes.values(), default=2) - 2.4))
    for points in batches[:HUNTED_PLANS]:
        for place in range(min(points.count, RECHECKED_POINTS)):
            try:
                holds = confirm(problem, points[[place]], budget).truths[0]
            except OverBudget as error:
                obstacle = obstacle or error
                continue
            if holds == 0:
                trials.settle(points[[place]])
                return
            rechecked |= holds == 1
    if not rechecked:
        raise obstacle or NoValue("it is undefined wherever it was tried at high precision")
