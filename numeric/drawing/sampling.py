"""Seeded random points that meet a problem's assumptions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from numeric.budget import CLIMB_STEPS, MAX_SAMPLED_ENTRIES, Budget, NoValue, OverBudget
from numeric.drawing import domains
from numeric.drawing.domains import Domain, Style
from numeric.drawing.problem import Points, Problem
from numeric.drawing.projection import Projection
from numeric.drawing.sizes import MAX_LANDMARK, Sizes, combinations_of, meeting
from numeric.values.arrays import Array

OVERSAMPLING = 16
LARGEST_STOCKED = 4_000  # entries

# The style of each point in turn. In a MIXED point each variable has a style of its own.
MIXED = -1
ORDINARY = (0, Style.UNIT, MIXED, 0, Style.SIMPLE, MIXED, Style.ABOVE_ONE, MIXED, 0, Style.SMALL, MIXED, MIXED)
SIMPLE = (Style.SIMPLE,)


def generator(seed: int, purpose: int = 0) -> Generator:
    return np.random.default_rng([abs(seed), purpose])


@dataclass(frozen=True)
class Sampler:
    problem: Problem
    rng: Generator
    budget: Budget
    from_stock: bool = False  # a search asks about many like claims, which can share their random numbers

    @cached_property
    def projection(self) -> Projection:
        return Projection(self.problem, self.budget)

    def draw(self, sizes: Sizes, count: int, most: int = 0, styles: Sequence[int] = ORDINARY) -> Points:
        """About `count` points that meet the assumptions; up to `most`, to give every free index every value."""
        indices = self._indices(sizes, max(count, most))
        count = max(count, *map(len, indices.values()), 0) if indices else count
        if any(not len(values) for values in indices.values()):
            return Points(sizes, {}, 0)
        points = self.settle(self.unchecked(sizes, count, styles, indices))
        if not self.problem.assumptions:
            return points
        admitted = self.problem.admits(points, self.budget)
        for remedy in (self._redrawn, self._projected, self._climbed):
            if admitted.sum() * (1 if remedy == self._redrawn and not self.projection.is_needed else 4) >= count:
                break
            points = points.where(admitted, remedy(points, styles, indices))
            admitted = self.problem.admits(points, self.budget)
        return points[admitted]

    def draw_defined(self, sizes: Sizes, count: int) -> Points:
        """Points that are steered to where the claim's logarithms and roots exist; none if it has none."""
        if self.problem.where_defined is self.problem:
            return Points(sizes, {}, 0)
        try:
            return replace(self, problem=self.problem.where_defined).draw(sizes, count)
        except NoValue:
            return Points(sizes, {}, 0)

    def settle(self, points: Points) -> Points:
        return self.projection.project(points) if self.projection.is_needed else self.projection.define(points)

    def _settle_some(self, points: Points) -> Points:
        """Left free, a weight often escapes an equation by falling to zero. So move only a few symbols at a time."""
        names = self.projection.names
        lots = self.rng.random((len(names), points.count))
        held = (lots > lots.min(axis=0)) & (lots > 0.2)
        pinned = {
            name: np.broadcast_to(row[:, None, None], points.values[name].shape)
            for name, row in zip(names, held, strict=True)
        }
        return self.projection.project(points, pinned)

    def _redrawn(self, points: Points, styles: Sequence[int], indices: dict[str, Array]) -> Points:
        """For each point, the first of several more that is admitted."""
        times = 2 if self.projection.is_needed or self.problem.accuracy else OVERSAMPLING
        tiled = {name: np.tile(np.resize(values, points.count), times) for name, values in indices.items()}
        many = self.unchecked(points.sizes, points.count * times, styles, tiled)
        many = self._settle_some(many) if self.projection.is_needed else self.projection.define(many)
        first = self.problem.admits(many, self.budget).reshape(times, -1).argmax(axis=0)
        return many[first * points.count + np.arange(points.count)]

    def _projected(self, points: Points, styles: Sequence[int], indices: dict[str, Array]) -> Points:
        return points if self.projection.is_needed else self.projection.project(points)

    def _climbed(self, points: Points, styles: Sequence[int], indices: dict[str, Array]) -> Points:
        """Whole numbers cannot be projected, so they are changed at random for as long as that helps."""
        if not self.projection.residuals or all(v.is_scalar or not v.domain.is_discrete for v in self.problem.unknowns):
            return points
        start = self.unchecked(points.sizes, points.count, styles, indices)
        return self.projection.project(self.climb(start, self.projection.violation, goal=0))

    def climb(self, points: Points, score: Callable[[Points], Array], goal: float, steps: int = CLIMB_STEPS) -> Points:
        """Lower each point's score by random changes that keep it in its domains, until half are at the goal."""
        best = score(points)
        for _ in range(steps):
            if (best <= goal).mean() >= 0.5:
                break
            changed = self.nudged(points)
            scores = score(changed)
            points, best = changed.where(scores <= best, points), np.fmin(scores, best)
        return points

    def nudged(self, points: Points, finest: float = 1e-3) -> Points:
        """Each point moved towards a new one or away from it, by a share of the way from `finest` to all of it."""
        fresh, shape = self.unchecked(points.sizes, points.count, (MIXED,), {}), (points.count, 1, 1)
        stride = finest ** (1 - self.rng.random(shape)) * self.rng.choice([1, 1, -1], shape)
        values = {}
        for variable in self.problem.unknowns:
            old, new = points.values[variable.name], fresh.values[variable.name]
            is_free = variable.domain.structure is domains.Structure.NONE
            if variable.domain.is_discrete:
                chosen = self.rng.random(old.shape if is_free else stride.shape) < min(0.3, 1.5 / old[0].size)
                values[variable.name] = np.where(chosen, new, old)
            else:
                values[variable.name] = old + stride * (new - old)
        return points.with_values(values)

    def _indices(self, sizes: Sizes, most: int) -> dict[str, Array]:
        """Values for the whole-number scalars: all that the assumptions allow, or `most` of them."""
        problem = self.problem
        chosen = [v for v in problem.unknowns if v.is_scalar and v.domain.whole and v.name not in problem.definitions]
        if not chosen:
            return {}
        frame = Points(sizes, {}, 1).frame(self.budget)
        ranges = [np.array([float(size)]) for size in sizes.values()]
        for variable in chosen:
            if variable.upto:
                ranges.append(np.arange(1.0, frame.size(variable.upto) + 1))
            else:
                ranges.append(variable.domain.whole_numbers(self._whole_landmarks))
        names = [*sizes, *(variable.name for variable in chosen)]
        rows = self.rng.permutation(meeting(problem, names, combinations_of(ranges, self.rng), self.budget))[:most]
        return {name: rows[:, place] for place, name in enumerate(names) if name not in sizes}

    @cached_property
    def _whole_landmarks(self) -> list[float]:
        return [landmark for landmark in self.problem.landmarks if 2 < landmark <= MAX_LANDMARK]

    def unchecked(self, sizes: Sizes, count: int, styles: Sequence[int], indices: dict[str, Array]) -> Points:
        """Points from the domains alone."""
        frame = Points(sizes, {}, count).frame(self.budget)
        shapes = {variable.name: variable.shape(frame) for variable in self.problem.unknowns}
        entries = sum(map(math.prod, shapes.values()))
        if entries > MAX_SAMPLED_ENTRIES or entries * count > self.budget.entries:
            raise OverBudget("its matrices are larger than the work budget allows")
        self.budget.spend(20 * entries * count + 10_000 * len(shapes))
        mixed = Style.EXTREME if self.problem.is_piecewise or self.problem.landmarks else Style.SIMPLE + 1
        ticket = int(self.rng.integers(2**62)) if self.from_stock else 0
        values = {}
        for place, variable in enumerate(self.problem.unknowns):
            members, rows, columns = shape = shapes[variable.name]
            if variable.name in indices:
                value = np.resize(indices[variable.name], count)
            else:
                domain = variable.domain
                if variable.upto:
                    domain = replace(domain, high=min(domain.high, frame.size(variable.upto)))
                landmarks = tuple(self._whole_landmarks) if domain.whole else self.problem.landmarks
                order = _Order(domain, shape, count, tuple(styles), mixed, variable.in_exponent, landmarks)
                is_stocked = self.from_stock and entries * count <= LARGEST_STOCKED
                value = _stocked(order, ticket, place) if is_stocked else order.drawn(self.rng)
            stored = (members, rows * columns) if variable.axes else (rows, columns)
            values[variable.name] = value.reshape(count, *stored)
        return Points(sizes, values, count)


class _Order(NamedTuple):
    """All that one variable's values depend on but chance. A MIXED point takes one of the first `mixed` styles."""

    domain: Domain
    shape: tuple[int, int, int]
    points: int
    styles: tuple[int, ...]
    mixed: int
    in_exponent: bool
    landmarks: tuple[float, ...]

    def drawn(self, rng: Generator) -> Array:
        shared = np.array(self.styles)[np.arange(self.points) % len(self.styles)]
        styles = np.where(shared == MIXED, rng.integers(0, self.mixed, self.points), shared)
        if self.in_exponent and (shared != Style.SIMPLE).any():
            # A real power is meant for a positive base, which a whole exponent would let be negative.
            styles = np.where(styles == Style.SIMPLE, Style.UNIT, styles)
        return domains.draw(self.domain, self.shape, styles, rng, self.landmarks)


@lru_cache(maxsize=2048)
def _stocked(order: _Order, ticket: int, place: int) -> Array:
    """The arguments are the seed, so the values are the same whether or not they were kept."""
    values = order.drawn(generator(ticket, place))
    values.flags.writeable = False
    return values
