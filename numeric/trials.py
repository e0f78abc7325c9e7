"""Putting a claim to the test. Float64 finds suspects; only high precision turns one into a counterexample."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from numeric import arrays, logic
from numeric.arrays import Array
from numeric.budget import (
    CONFIRMATION_WORK,
    MAX_INDEX_CHOICES,
    MAX_SUSPECTS,
    MIN_TRIALS,
    PROBE_WORK,
    RECHECK_WORK,
    SHRINK_WORK,
    TRIAL_WORK,
    TRIALS_PER_PLAN,
    Budget,
    NoValue,
    OverBudget,
)
from numeric.confirmation import Confirmation, confirm
from numeric.evaluation import arithmetic, at_each_point, truths
from numeric.problem import Points, Problem
from numeric.sampling import OVERSAMPLING, Sampler
from numeric.shrinking import Shrinker, fails_clearly
from numeric.sizes import Sizes, missing_variety, size_plans
from numeric.tree import Term

PLANS_WANTED = 6
SLOW_TRIALS_PER_PLAN = 4  # with a quadrature or a limit in the claim


@dataclass
class Evidence:
    """What the trials found. `agreeing` has a batch for each time that the claim held."""

    agreeing: list[Points] = field(default_factory=list)
    counterexample: Confirmation | None = None
    admitted: bool = False  # some point met the assumptions
    stray: Term | None = None  # an index that was out of range at every point with sizes above 1
    missing: list[tuple[str, ...]] = field(default_factory=list)  # see `missing_variety`
    obstacle: NoValue | None = None
    is_ample: bool = False  # there were enough trials
    doubts: int = 0  # points that failed in float64, and that high precision could not settle

    @property
    def trials(self) -> int:
        return sum(points.count for points in self.agreeing)


def generator(seed: int, purpose: int = 0) -> np.random.Generator:
    return np.random.default_rng([abs(seed), purpose])


@dataclass
class Trials:
    problem: Problem
    seed: int
    budget: Budget = field(default_factory=lambda: Budget(TRIAL_WORK))
    confirmation_budget: Budget = field(default_factory=lambda: Budget(CONFIRMATION_WORK))
    evidence: Evidence = field(default_factory=Evidence)
    in_range: bool = False
    undefined_at: list[Points] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.sampler = Sampler(self.problem, generator(self.seed), self.budget)
        self.precise = self.problem.needs_precision

    def run(self, plans_wanted: int = PLANS_WANTED) -> Evidence:
        """Try one choice of sizes after another, until the claim fails or has held at enough of them."""
        evidence = self.evidence
        with arithmetic():
            try:
                plans = size_plans(self.problem, self.budget)
            except NoValue as obstacle:
                evidence.obstacle = obstacle
                return evidence
            if self.problem.is_slow:
                plans_wanted = min(plans_wanted, 4)
            for turn in range(max(len(plans), 2 * plans_wanted, 4) if plans else 0):
                done = [points.sizes for points in evidence.agreeing]
                enough = len(done) >= plans_wanted and evidence.trials >= MIN_TRIALS
                if enough and not missing_variety(done, plans) if plans_wanted else evidence.admitted:
                    break
                self._try(plans[turn % len(plans)])
                if evidence.counterexample or evidence.doubts or self.budget.work <= 0 or not self.problem.variables:
                    break
            if not (evidence.trials or evidence.counterexample or evidence.doubts):
                self._retry_precisely()
        if plans:
            evidence.missing = missing_variety([points.sizes for points in evidence.agreeing], plans)
        evidence.is_ample = evidence.trials >= MIN_TRIALS or not any(
            not v.domain.is_discrete for v in self.problem.unknowns
        )
        if self.in_range:
            evidence.stray = None
        return evidence

    def _retry_precisely(self) -> None:
        """What overflows float64, as 200! does, or loses its digits there, may have a value at high precision."""
        self.precise, self.budget = True, Budget(RECHECK_WORK)
        for points in self.undefined_at[:PLANS_WANTED]:
            try:
                self.test(points[:SLOW_TRIALS_PER_PLAN])
            except NoValue as obstacle:
                self.evidence.obstacle = self.evidence.obstacle or obstacle
            if self.evidence.counterexample or not self.evidence.trials:
                return

    def _try(self, sizes: Sizes) -> None:
        problem, sampler = self.problem, self.sampler
        count = 1 if not problem.unknowns else SLOW_TRIALS_PER_PLAN if problem.is_slow else TRIALS_PER_PLAN
        most = 2 * count if problem.is_slow else MAX_INDEX_CHOICES
        try:
            try:
                held = self._batch(sampler.draw(sizes, count, most))
            except OverBudget:
                self._batch(sampler.draw(sizes, 2))  # fewer at once may fit
                return
            if held * 3 < count and self.evidence.admitted and problem.unknowns and not self.evidence.counterexample:
                held += self._batch(sampler.draw_defined(sizes, count))
            if held * 3 < count and self.evidence.admitted and problem.unknowns and not self.evidence.counterexample:
                more = 3 if problem.is_slow or sampler.projection.is_needed else OVERSAMPLING
                self._batch(sampler.draw(sizes, count * more, most))
        except NoValue as obstacle:
            self.evidence.obstacle = self.evidence.obstacle or obstacle

    def _batch(self, points: Points) -> int:
        self.evidence.admitted |= bool(points.count)
        return self.test(points) if points.count else 0

    def test(self, points: Points) -> int:
        """Record what the claim does at these points, and count those where it holds."""
        holds = self._truths(points)
        failing = np.flatnonzero(holds == 0)
        clear = np.ones(len(failing), bool)
        if len(failing) and not self.precise:
            clear = fails_clearly(self.problem, points[failing], self.budget)
        suspects = [*failing[clear][:MAX_SUSPECTS], *failing[~clear][: MAX_SUSPECTS // 4]]
        for place in suspects:
            holds[place] = self.settle(points[[place]])
            if self.evidence.counterexample or self.evidence.doubts:
                return 0
        self.evidence.doubts += int((holds[failing[clear]] == 0).sum())
        if (holds == 1).any():
            self.evidence.agreeing.append(points[holds == 1])
        elif not self.precise:
            self.undefined_at.append(points)
        return int((holds == 1).sum())

    def _truths(self, points: Points) -> Array:
        if self.precise:
            return confirm(self.problem, points, self.budget).truths.copy()
        scope = points.scope(self.budget, self.problem.tolerance)
        holds = truths(scope, self.problem.claim).copy()
        if min(points.sizes.values(), default=2) > 1 or not self.evidence.stray:
            strayed = logic.strayed(scope).reshape(-1) & arrays.undefined(holds)
            if strayed.all():
                self.evidence.stray = next(term for mask, term in scope.run.strays if mask.any())
            elif min(points.sizes.values(), default=2) > 1:
                self.in_range = True
        if self.problem.accuracy and self.problem.claim.data == "=":
            left, right = (at_each_point(scope, side) for side in self.problem.claim.args)
            holds[(holds == 1) & _could_hide_a_term(left, right)] = np.nan
        return holds

    def settle(self, point: Points) -> float:
        """The truth at a point that failed in float64. A counterexample is shrunk and recorded."""
        problem, sampler = self.problem, replace(self.sampler, rng=generator(0, 1), budget=Budget(SHRINK_WORK))
        is_clear = not self.precise and fails_clearly(problem, point, sampler.budget)[0]
        original = None if is_clear and problem.accuracy else self._confirmed(point)
        if not (original or is_clear):
            return np.nan
        if original and original.truths[0] != 0:
            return float(original.truths[0])
        smaller = Shrinker(sampler, point, precise=not is_clear).shrink()
        shrunk = self._confirmed(smaller) if smaller is not point else None
        found = shrunk if shrunk and shrunk.truths[0] == 0 else original or self._confirmed(point)
        if found and found.truths[0] == 0:
            self.evidence.counterexample = found
            return 0.0
        self.evidence.doubts += not found
        return float(found.truths[0]) if found else np.nan

    def _confirmed(self, point: Points) -> Confirmation | None:
        try:
            return confirm(self.problem, point, self.confirmation_budget)
        except NoValue as obstacle:
            self.evidence.obstacle = self.evidence.obstacle or obstacle
            return None


def _could_hide_a_term(left: Array, right: Array) -> Array:
    """Where agreement to a quadrature's accuracy says little: both sides are tiny, or so large that the gap is not."""
    gap, size = abs(left - right).max(axis=(1, 2)), np.minimum(*(abs(side).max(axis=(1, 2)) for side in (left, right)))
    return (gap > 1e-4) | ((size > 0) & (gap > 1e-5 * size))


def glance(problem: Problem, seed: int) -> bool | None:
    """A few points at two choices of sizes, with nothing confirmed."""
    sampler = Sampler(problem, generator(seed), Budget(PROBE_WORK))
    is_slow = problem.is_slow
    count, held = 3 if is_slow else TRIALS_PER_PLAN, 0
    with arithmetic():
        try:
            plans = size_plans(problem, sampler.budget)[:8]
        except NoValue:
            return None
        for sizes in plans * 3 if len(plans) == 1 and problem.unknowns else plans:
            try:
                holds = _rough_truths(problem, sampler.draw(sizes, count, count * 4), sampler.budget)
                if not np.isfinite(holds).any() and len(holds):
                    holds = _rough_truths(problem, sampler.draw_defined(sizes, count), sampler.budget)
            except NoValue:
                continue
            if (holds == 0).any():
                return False
            held += bool((holds == 1).any())
            if held == 2:
                break
            if len(holds) and not (holds == 1).any() and not sampler.projection.is_needed:
                count = max(count, 8 if is_slow else TRIALS_PER_PLAN * 8)
    return True if held else None


def _rough_truths(problem: Problem, points: Points, budget: Budget) -> Array:
    if not points.count:
        return np.empty(0)
    if problem.needs_precision:
        return confirm(problem, points, budget).truths
    holds = truths(points.scope(budget, problem.tolerance), problem.claim)
    if 0 < (holds == 0).sum() * 3 < (holds == 1).sum() and not problem.accuracy:
        # A claim that mostly holds may only have lost digits, so its first failures get a closer look.
        return np.append(holds[holds == 1], confirm(problem, points[np.flatnonzero(holds == 0)[:2]], budget).truths)
    return holds
