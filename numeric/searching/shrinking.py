"""Making a counterexample small enough to redo on paper: the smallest sizes first, then the simplest numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from numeric.budget import SHRINK_SIZE_PLANS, SHRINK_STEPS, WORK_PER_CALL, Budget, NoValue
from numeric.drawing.domains import Structure
from numeric.drawing.problem import Points, Problem
from numeric.drawing.sampling import SIMPLE, Sampler
from numeric.drawing.sizes import Sizes, allowed_sizes
from numeric.evaluating.evaluation import truths
from numeric.searching.confirmation import confirm
from numeric.values.arrays import Array

CLEAR_GAP = 1e-6  # a difference that rounding in float64 hardly ever makes
NUMBERS_TO_TRY = (0, 1, -1, 2, -2, 0.5, 3, 0.25, 0.75, 0.6)
DENOMINATORS = (100, 20, 16, 12, 10, 9, 8, 7, 6, 5, 4, 3, 2)
AWKWARD = 1000.0
SYMMETRIC = (Structure.SYMMETRIC, Structure.SEMIDEFINITE, Structure.DEFINITE)


def awkwardness(values: Array) -> Array:
    """The order of simplicity: 0, 1, −1, 2, −2, 3, then larger integers among fractions, then anything else."""
    if (values % 1 == 0).all():
        return _rank(values)
    cost = np.full(values.shape, AWKWARD)
    for denominator in DENOMINATORS:
        numerator = values * denominator
        cost = np.where(abs(numerator - np.round(numerator)) < 1e-9, 2 * denominator + _rank(numerator) + 0.5, cost)
    return np.where(values % 1 == 0, _rank(values), cost)


def _rank(integers: Array) -> Array:
    size = abs(integers)
    return np.where(size <= 100, 2 * size, 200 + np.log(np.maximum(size, 1))) - (integers > 0)


def fails_clearly(problem: Problem, points: Points, budget: Budget) -> Array:
    """Where the claim fails both strictly and loosely: a near tie may be a tie, or it may not."""
    loosely, strictly = (points.frame(budget, tie) for tie in (max(CLEAR_GAP, problem.accuracy * 10), problem.accuracy))
    fails = truths(loosely, problem.claim) == 0
    return fails & (truths(strictly, problem.claim) == 0) if problem.is_piecewise and fails.any() else fails


@dataclass
class Shrinker:
    """`best` is always one failing point. With `precise`, only high precision can see that it fails."""

    sampler: Sampler
    best: Points
    precise: bool

    @property
    def problem(self) -> Problem:
        return self.sampler.problem

    @cached_property
    def batch(self) -> int:
        entries = sum(value.size for value in self.best.values.values())
        return min(12 if self.precise or self.problem.is_slow else 128, 2 + 20_000 // (1 + entries))

    @cached_property
    def _numbers(self) -> list[float]:
        near = [
            sign * (mark // 1 + step)
            for mark in self.problem.where_defined.landmarks
            for step in (0, 1)
            for sign in (1, -1)
        ]
        return [*NUMBERS_TO_TRY, *near]

    def shrink(self) -> Points:
        try:
            self._shrink_sizes()
            for _ in range(SHRINK_STEPS):
                if not any(self._take_simplest(moves) for moves in self._moves()):
                    break
        except NoValue:
            pass  # out of budget: the best so far is still a counterexample
        return self.best

    def _shrink_sizes(self) -> None:
        allowed = allowed_sizes(self.problem, self.sampler.budget)
        allowed = allowed[np.argsort(allowed.sum(axis=1), kind="stable")]
        for _ in range(SHRINK_SIZE_PLANS):
            current = np.array(list(self.best.sizes.values()))
            allowed = allowed[(allowed <= current).all(axis=1) & (allowed.sum(axis=1) < current.sum())]
            if not len(allowed):
                break
            # The very smallest, then a size at a time: a claim that needs a 2×2 matrix holds at most choices.
            changes = (allowed != current).sum(axis=1)
            smallest = (allowed == 1).all(axis=1)[0]
            place = 0 if smallest else int(changes.argmin())
            self._try_sizes(dict(zip(self.problem.sizes, map(int, allowed[place]), strict=True)))
            allowed = np.delete(allowed, place, axis=0)
        self._try_sizes(self.best.sizes)

    def _try_sizes(self, sizes: Sizes) -> None:
        sampler = self.sampler
        try:
            simple = sampler.projection.define(sampler.unchecked(sizes, self.batch, SIMPLE, {}))
            if not self._take_simplest(simple) and sizes != self.best.sizes:
                count = min(self.batch, 24)
                _ = self._take_simplest(sampler.draw(sizes, count)) or self._take_simplest(
                    sampler.draw_defined(sizes, count)
                )
        except NoValue:
            sampler.budget.spend(0)  # these sizes cannot be evaluated; go on, unless the budget is spent

    def _take_simplest(self, points: Points) -> bool:
        """Keep the simplest of the points that is a counterexample, if it beats the best so far."""
        if points.count and points.sizes == self.best.sizes:
            points = points[self._cost(points) < self._cost(self.best)[0]]
        if points.count:
            points = points[self.problem.admits(points, self.sampler.budget)]
        if not points.count:
            return False
        points = points[np.argsort(self._cost(points), kind="stable")]
        if self.precise:
            singly = (points[[place]] for place in range(points.count))
            found = next(
                (one for one in singly if confirm(self.problem, one, self.sampler.budget).truths[0] == 0), None
            )
        else:
            failing = np.flatnonzero(fails_clearly(self.problem, points, self.sampler.budget))
            found = points[failing[:1]] if len(failing) else None
        self.best = found or self.best
        return found is not None

    def _cost(self, points: Points) -> Array:
        """Among equally simple points, the one with its nonzero entries first wins, whatever the seed."""
        flat = [value.reshape(points.count, -1) for value in points.values.values()]
        costs = awkwardness(np.concatenate([np.zeros((points.count, 1)), *flat], axis=1))
        self.sampler.budget.spend(20 * (WORK_PER_CALL + costs.size))
        return costs @ (1 + 1e-4 * np.sqrt(np.arange(costs.shape[1])))

    def _moves(self) -> Iterator[Points]:
        """Batches of points that differ from the best in one entry, and in whatever the assumptions tie to it."""
        changes = self._changes()
        while batch := list(islice(changes, self.batch)):
            points = self.best[np.zeros(len(batch), int)]
            for place, (name, entries, number) in enumerate(batch):
                points.values[name][place][entries] = number
            projection = self.sampler.projection
            points = projection.define(points)
            yield points
            if projection.names:
                pinned = {name: awkwardness(value) < AWKWARD for name, value in points.values.items()}
                if not all(pinned[name].all() for name in projection.names):
                    yield projection.project(points, pinned)

    def _changes(self) -> Iterator[tuple[str, Array, Array]]:
        """A variable, a mask of its entries, and the simpler numbers to put there."""
        variables = [variable for variable in self.problem.unknowns if variable.name not in self.problem.definitions]
        for variable in variables:
            value = self.best.values[variable.name][0]
            plain = (value * 0, np.eye(*value.shape), np.sign(value), np.round(value), value * 0 + 1 / value.size)
            for simpler in (*plain, np.round(value, 1)):
                if awkwardness(simpler).sum() < awkwardness(value).sum():
                    yield variable.name, np.ones(value.shape, bool), simpler.ravel() + 0.0
            for column in np.flatnonzero(value.any(axis=0))[::-1] if value.size > 9 else ():
                yield variable.name, np.broadcast_to(np.arange(value.shape[1]) == column, value.shape), 0.0
        for variable in variables:
            value = self.best.values[variable.name][0]
            costs = awkwardness(value)
            for place in zip(*np.nonzero(costs), strict=True):
                mask = np.zeros(value.shape, bool)
                mask[place] = True
                if variable.domain.structure in SYMMETRIC:
                    size = int(np.sqrt(value.shape[1] if variable.axes else value.size))
                    members = mask.reshape(-1, size, size)
                    mask = (members | members.swapaxes(1, 2)).reshape(value.shape)
                old = value[place]
                numbers = np.array([*self._numbers, round(old), round(old / 2), round(old, 1), round(old, 2)], float)
                self.sampler.budget.spend(20 * WORK_PER_CALL)
                for number in np.unique(numbers[awkwardness(numbers) < costs[place]]):
                    yield variable.name, mask, number + 0.0
