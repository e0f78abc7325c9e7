"""What a claim with no proof must still pass: a hunt for a violation, the edges, and trials at high precision."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from numeric.budget import (
    CLIMB_STEPS,
    CONFIRMATION_WORK,
    EDGE_WORK,
    MIN_INEQUALITY_TRIALS,
    RECHECK_WORK,
    SEARCH_WORK,
    Budget,
    NoValue,
    OverBudget,
)
from numeric.drawing.gaps import LOOSE, STRICT, gaps
from numeric.drawing.problem import Points, Problem
from numeric.drawing.sampling import MIXED, Sampler, generator
from numeric.drawing.sizes import Sizes
from numeric.evaluating.evaluation import ACCURACY, arithmetic, at_each_point, truths
from numeric.searching import edges
from numeric.searching.confirmation import Confirmation, confirm
from numeric.searching.shrinking import fails_clearly
from numeric.searching.trends import Gaps, closes_far_out
from numeric.searching.trials import Trials
from numeric.tree import Term
from numeric.values import arrays
from numeric.values.arrays import Array

HUNTED_PLANS = 3
CLIMBERS = 32
RECHECKED_POINTS = 2
USUAL_ERROR = 1e-12  # of an integral along a line; most are right to 10⁻¹⁵


def scrutinise(trials: Trials) -> None:
    """Adds to the evidence. Raises NoValue where the claim could not be looked at closely enough."""
    with arithmetic():
        if trials.problem.is_piecewise and trials.problem.unknowns:
            _hunt(trials)
        if not trials.evidence.counterexample and not trials.problem.is_slow:
            _try_edges(trials)
        if not trials.evidence.counterexample:
            _recheck(trials)
    if not trials.evidence.counterexample:
        trials.allowance.spend(0)  # a search that was cut short by the work done before it has shown nothing


def _smallest_plans(trials: Trials) -> list[Sizes]:
    plans = {tuple(points.sizes.values()): points.sizes for points in trials.evidence.agreeing}
    return sorted(plans.values(), key=lambda sizes: sum(sizes.values()))


def _hunt(trials: Trials) -> None:
    problem, evidence = trials.problem, trials.evidence
    plans = _smallest_plans(trials)[:HUNTED_PLANS]
    for sizes in plans:
        budget = trials.allowance.part(SEARCH_WORK // len(plans))
        with suppress(OverBudget):
            _everywhere(trials, Sampler(problem, generator(trials.seed, 2), budget), sizes)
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


def _try_edges(trials: Trials) -> None:
    """Float64 is expected to go wrong at these points, so only a counterexample is worth keeping."""
    smallest, *others = _smallest_plans(trials)
    tactics: list[Callable[[Sampler], edges.Proposals]] = [
        partial(tactic, sizes=sizes)
        for sizes in [smallest, *[sizes for sizes in others if 1 not in sizes.values()][:1]]
        for tactic in (edges.at_borders, edges.at_sparse_values, edges.far_out)
    ]
    confirming, trend = trials.allowance.part(RECHECK_WORK), Gaps(trials.problem)
    tactics.append(partial(edges.at_large_sizes, trend=trend))
    for tactic in tactics:
        sampler = replace(trials.sampler, rng=generator(trials.seed, 3), budget=trials.allowance.part(EDGE_WORK))
        with suppress(NoValue):
            for problem, points in tactic(sampler):
                for place in _suspects(problem, points, sampler.budget) if points.count else ():
                    if found := _counterexample(problem, points[[place]], trials.seed, confirming):
                        trials.evidence.counterexample = found
                        return
    starts = trials.evidence.agreeing[0]
    if trend.are_closing or closes_far_out(trials.problem, starts, trials.allowance.part(EDGE_WORK)):
        raise NoValue("its sides are still closing in at the most extreme values that were tried")


def _suspects(problem: Problem, points: Points, budget: Budget) -> list[int]:
    """A few that fail clearly, narrowly, and by less than the tolerance; the most moderate of each."""
    frame = points.frame(budget)
    failing = truths(frame, problem.claim) == 0
    kinds = [failing & fails_clearly(problem, points, budget), failing] if failing.any() else []
    if margins := gaps(problem.claim, STRICT + LOOSE):
        kinds.append(at_each_point(frame, margins).min(axis=(1, 2)) < 0)
    elif problem.is_piecewise and problem.claim.op == "compare":
        left, right = (at_each_point(frame, side) for side in problem.claim.args)
        kinds.append(((abs(left - right) > abs(left + right) / 4) & (left * right != 0)).any(axis=(1, 2)))
    flat = [value.reshape(points.count, -1) for value in points.values.values()]
    magnitudes = abs(np.concatenate([np.ones((points.count, 1)), *flat], axis=1))
    order = np.argsort(abs(np.log(np.where(magnitudes > 0, magnitudes, 1))).max(axis=1), kind="stable")
    return list(dict.fromkeys(place for kind in kinds for place in order[kind[order]][:RECHECKED_POINTS]))


def _counterexample(problem: Problem, point: Points, seed: int, budget: Budget) -> Confirmation | None:
    """Out here even 100 digits can be lost, so a failure must outlast three times as many."""
    with suppress(NoValue):
        if confirm(problem, point, budget).truths[0] != 0:
            return None
        if confirm(problem, point, budget.part(CONFIRMATION_WORK), care=3).truths[0] == 0:
            side = Trials(problem, seed, budget.whole or budget)
            side.settle(point)
            return side.evidence.counterexample
    return None


def _descended(sampler: Sampler, points: Points) -> Points | None:
    """Start from the points where the inequality is tightest, and go downhill."""
    problem, budget = sampler.problem, sampler.budget
    margins = gaps(problem.claim, STRICT + LOOSE)
    if margins is None:
        return None

    def tightness(points: Points, term: Term = margins) -> Array:
        margin = at_each_point(points.frame(budget), term).min(axis=(1, 2))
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
        _require_close(trials)
    if problem.accuracy or trials.precise:
        return
    budget, rechecked, obstacle = trials.allowance.part(RECHECK_WORK), 0, None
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


def _require_close(trials: Trials) -> None:
    """The trials allow a quadrature far more error than it usually has. Sides that use it all up may well differ."""
    problem, claim = trials.problem, trials.problem.claim
    methods = {term.op for term in problem.terms} & ACCURACY.keys()
    if (claim.op, claim.data) != ("compare", "=") or methods != {"integral"} or problem.integrates_vectors:
        return
    budget, errors = trials.allowance.part(RECHECK_WORK), []
    with suppress(OverBudget):
        for points in trials.evidence.agreeing[:RECHECKED_POINTS]:
            frame = points.frame(budget)
            left, right = (at_each_point(frame, side) for side in claim.args)
            errors += [*(arrays.largest_entry(left - right) / np.maximum(arrays.largest_entry(left), 1)).flat]
    if errors and (error := np.median(errors)) > USUAL_ERROR:
        raise NoValue(f"its sides agree to only {int(-np.log10(error))} digits, where a numerical integral gives more")
