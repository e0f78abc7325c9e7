"""What a claim with no proof must still pass: a hunt for a violation, and trials at high precision."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from numeric import arrays
from numeric.arrays import Array
from numeric.budget import CLIMB_STEPS, MIN_INEQUALITY_TRIALS, RECHECK_WORK, SEARCH_WORK, Budget, NoValue, OverBudget
from numeric.confirmation import confirm
from numeric.domains import Style
from numeric.evaluation import arithmetic, at_each_point
from numeric.gaps import LOOSE, STRICT, gaps
from numeric.problem import Points, Problem
from numeric.sampling import MIXED, Sampler, generator
from numeric.sizes import Sizes
from numeric.tree import Term, compare
from numeric.trials import Trials

HUNTED_PLANS = 3
CLIMBERS = 32
RECHECKED_POINTS = 2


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
    for sizes in sorted(plans, key=lambda sizes: sum(sizes.values()))[:HUNTED_PLANS]:
        sampler = Sampler(problem, generator(trials.seed, 2), Budget(SEARCH_WORK // min(len(plans), HUNTED_PLANS)))
        for tactic in (_everywhere,) if problem.is_slow else (_everywhere, _on_the_boundary, _at_extremes):
            with suppress(OverBudget):
                tactic(trials, sampler, sizes)
            if evidence.counterexample:
                return
    if evidence.doubts:
        raise NoValue("it seems to fail at some points, which could not be confirmed at high precision")
    is_dear = problem.is_slow or trials.sampler.projection.is_needed
    if problem.has_continuum and evidence.trials < MIN_INEQUALITY_TRIALS // (4 if is_dear else 1):
        raise NoValue("too few points could be tried for a claim that may fail in only a small region")


def _test(trials: Trials, points: Points | None) -> None:
    if points and points.count and not trials.evidence.counterexample:
        trials.test(points)


def _everywhere(trials: Trials, sampler: Sampler, sizes: Sizes) -> None:
    problem = trials.problem
    many = CLIMBERS if problem.is_slow or sampler.projection.is_needed else 16 * CLIMBERS
    points = sampler.draw(sizes, many, styles=(MIXED,))
    _test(trials, points)
    if points.count and not problem.is_slow and not trials.evidence.counterexample:
        _test(trials, _descended(sampler, points))


def _on_the_boundary(trials: Trials, sampler: Sampler, sizes: Sizes) -> None:
    """A strict inequality or a ≠ may fail only where its sides are equal, which no random point hits."""
    claim = trials.problem.claim
    if claim.op == "compare" and claim.data in ("!=", *STRICT):
        _aside(trials, trials.problem.assuming(compare(claim.args[0], "=", claim.args[1])), sizes, (0, MIXED), 4)


def _at_extremes(trials: Trials, sampler: Sampler, sizes: Sizes) -> None:
    if not sampler.projection.is_needed and gaps(trials.problem.claim, STRICT + LOOSE):
        _aside(trials, trials.problem.loosened, sizes, (Style.EXTREME,), 2 * CLIMBERS)


def _aside(trials: Trials, problem: Problem, sizes: Sizes, styles: tuple[int, ...], count: int) -> None:
    """Trials in which float64 is expected to go wrong, so that only a counterexample is worth keeping."""
    side = Trials(problem, trials.seed, Budget(SEARCH_WORK // 8), confirmation_budget=Budget(SEARCH_WORK // 8))
    _test(side, side.sampler.draw(sizes, count, styles=styles))
    trials.evidence.counterexample = side.evidence.counterexample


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
    starts = points[np.concatenate([order[:CLIMBERS], np.arange(min(points.count - len(order[:CLIMBERS]), CLIMBERS))])]
    steps = CLIMB_STEPS // (8 if sampler.projection.is_needed else 1)
    ends = sampler.settle(sampler.climb(starts, lambda points: tightness(sampler.settle(points)), -1e-3, steps))
    return ends[problem.admits(ends, budget)]


def _recheck(trials: Trials) -> None:
    """A term too small for float64, or hidden beside a huge one, shows at high precision."""
    problem, evidence = trials.problem, trials.evidence
    if problem.accuracy:
        numbers = [abs(term.data) for term in problem.terms if term.op == "number" and term.data]
        if any(not problem.accuracy * 100 < number < 0.01 / problem.accuracy for number in numbers):
            raise NoValue("its numbers differ in size by more than the accuracy of a numerical integral or limit")
    if problem.accuracy or trials.precise:
        return
    budget, rechecked, obstacle = Budget(RECHECK_WORK), 0, None
    batches = sorted(evidence.agreeing, key=lambda points: (1 in points.sizes.values(), sum(points.sizes.values())))
    for points in batches[: 2 * HUNTED_PLANS]:
        for place in range(min(points.count, RECHECKED_POINTS)):
            try:
                holds = confirm(problem, points[[place]], budget).truths[0]
            except OverBudget as error:
                obstacle = obstacle or error
                continue
            if holds == 0:
                trials.settle(points[[place]])
                return
            rechecked += holds == 1
        if rechecked >= RECHECKED_POINTS * (1 if budget.work < RECHECK_WORK * 0.9 else 3):
            return  # fewer will do where each is dear
    if not rechecked:
        raise NoValue(f"it could not be checked at high precision: {obstacle or 'it is undefined at the points tried'}")
