"""Putting a claim to the test. Float64 finds suspects; only high precision turns one into a counterexample."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from numeric.budget import (
    CONFIRMATION_WORK,
    MAX_INDEX_CHOICES,
    MAX_SUSPECTS,
    MIN_TRIALS,
    PLANS_WANTED,
    RECHECK_WORK,
    SHRINK_WORK,
    SLOW_PLANS_WANTED,
    SLOW_TRIALS_PER_PLAN,
    TRIAL_WORK,
    TRIALS_PER_PLAN,
    WORK_PER_TERM,
    Budget,
    NoValue,
    OverBudget,
)
from numeric.drawing.problem import Points, Problem
from numeric.drawing.sampling import OVERSAMPLING, Sampler, generator
from numeric.drawing.sizes import Sizes, missing_variety, size_plans
from numeric.evaluating import logic
from numeric.evaluating.evaluation import arithmetic, truths
from numeric.searching.confirmation import Confirmation, confirm
from numeric.searching.shrinking import Shrinker, fails_clearly
from numeric.tree import Term
from numeric.values import arrays
from numeric.values.arrays import Array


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


@dataclass
class Trials:
    problem: Problem
    seed: int
    allowance: Budget  # for the whole claim, of which this problem may be one part
    evidence: Evidence = field(default_factory=Evidence)
    plans: list[Sizes] = field(default_factory=list)
    in_range: bool = False
    undefined_at: list[Points] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.budget = self.allowance.part(TRIAL_WORK)
        self.confirmation_budget = self.allowance.part(CONFIRMATION_WORK)
        self.sampler = Sampler(self.problem, generator(self.seed), self.budget)
        self.precise = self.problem.needs_precision

    def run(self, plans_wanted: int = PLANS_WANTED) -> Evidence:
        """Try one choice of sizes after another, until the claim fails or has held at enough of them."""
        evidence = self.evidence
        with arithmetic():
            try:
                self.budget.spend(WORK_PER_TERM * len(self.problem.terms))
                plans = self.plans = size_plans(self.problem, self.budget)
            except NoValue as obstacle:
                evidence.obstacle = obstacle
                return evidence
            if self.problem.is_slow or self.sampler.projection.is_needed:
                plans_wanted = min(plans_wanted, SLOW_PLANS_WANTED)
            for turn in range(max(len(plans), 2 * plans_wanted, 4) if plans else 0):
                done = [points.sizes for points in evidence.agreeing]
                enough = len(done) >= plans_wanted and evidence.trials >= MIN_TRIALS
                if enough and not missing_variety(done, plans):
                    break
                self._try(plans[turn % len(plans)])
                if evidence.counterexample or evidence.doubts or self.budget.left <= 0 or not self.problem.variables:
                    break
            if not (evidence.trials or evidence.counterexample or evidence.doubts):
                self._retry_precisely()
        if self.in_range:
            evidence.stray = None
        return self._weighed(evidence)

    def where(self, condition: Term) -> Evidence:
        """The evidence of those trials so far that meet a further condition."""
        with arithmetic():
            budget = self.allowance.part(TRIAL_WORK)
            kept = [points[truths(points.frame(budget), condition) == 1] for points in self.evidence.agreeing]
        return self._weighed(Evidence([points for points in kept if points.count], admitted=True))

    def _weighed(self, evidence: Evidence) -> Evidence:
        if self.plans:
            evidence.missing = missing_variety([points.sizes for points in evidence.agreeing], self.plans)
        evidence.is_ample = evidence.trials >= (MIN_TRIALS if self.problem.has_continuum else 1)
        return evidence

    def _retry_precisely(self) -> None:
        """What overflows float64, as 200! does, or loses its digits there, may have a value at high precision."""
        self.precise, self.budget = True, self.allowance.part(RECHECK_WORK)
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
        count = min(count, MIN_TRIALS) if sampler.projection.is_needed else count
        # Projecting a point for every choice could spend the whole budget on the first sizes.
        most = 2 * count if problem.is_slow else MAX_INDEX_CHOICES // (4 if sampler.projection.is_needed else 1)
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
        if not self._cleared(points, holds, [*failing[clear][:MAX_SUSPECTS], *failing[~clear][: MAX_SUSPECTS // 4]]):
            return 0
        if len(rest := np.flatnonzero(holds == 0)) and not self.precise:
            # Further ties may be passed over, but no clear failure, however many were only lost digits.
            rest = rest[fails_clearly(self.problem.loosened, points[rest], self.budget)]
            if not self._cleared(points, holds, rest):
                return 0
        if (holds == 1).any():
            self.evidence.agreeing.append(points[holds == 1])
        elif not self.precise:
            self.undefined_at.append(points)
        return int((holds == 1).sum())

    def _cleared(self, points: Points, holds: Array, suspects: Iterable[int]) -> bool:
        """Settle each suspect in `holds`, unless one is a counterexample or stays in doubt."""
        for place in suspects:
            holds[place] = self.settle(points[[place]])
            if self.evidence.counterexample or self.evidence.doubts:
                return False
        return True

    def _truths(self, points: Points) -> Array:
        if self.precise:
            return confirm(self.problem, points, self.budget).truths
        frame = points.frame(self.budget, self.problem.tolerance)
        holds = self.problem.truths(frame)
        if min(points.sizes.values(), default=2) > 1 or not self.evidence.stray:
            strayed = logic.strayed(frame).reshape(-1) & arrays.undefined(holds)
            if strayed.all():
                self.evidence.stray = next(term for mask, term in frame.run.strays if mask.any())
            elif min(points.sizes.values(), default=2) > 1:
                self.in_range = True
        return holds

    def settle(self, point: Points) -> float:
        """The truth at a point that failed in float64. A counterexample is shrunk and recorded."""
        # Most of what is left is kept for confirming: a large counterexample is better than none.
        shrinking = self.allowance.part(min(SHRINK_WORK, self.allowance.left // 4))
        problem, sampler = self.problem, replace(self.sampler, rng=generator(0, 1), budget=shrinking)
        self.evidence.doubts += 1  # until it is settled, should the work run out first
        is_clear = not self.precise and fails_clearly(problem, point, self.allowance)[0]
        is_beyond_a_tie = is_clear and (
            not problem.is_piecewise or fails_clearly(problem.loosened, point, self.allowance)[0]
        )
        self.evidence.doubts -= 1
        original = None if is_beyond_a_tie and problem.accuracy else self._confirmed(point)
        if original and original.truths[0] != 0:
            return float(original.truths[0])
        if not (original or is_beyond_a_tie):
            self.evidence.doubts += self.allowance.left < 0
            return np.nan
        smaller = Shrinker(sampler, point, precise=not is_clear).shrink()
        shrunk = self._confirmed(smaller, self.allowance.part(CONFIRMATION_WORK)) if smaller is not point else None
        found = shrunk if shrunk and shrunk.truths[0] == 0 else original or self._confirmed(point)
        if found and found.truths[0] == 0:
            self.evidence.counterexample = found
            return 0.0
        self.evidence.doubts += not found
        return float(found.truths[0]) if found else np.nan

    def _confirmed(self, point: Points, budget: Budget | None = None) -> Confirmation | None:
        try:
            return confirm(self.problem, point, budget or self.confirmation_budget)
        except NoValue as obstacle:
            self.evidence.obstacle = self.evidence.obstacle or obstacle
            return None
