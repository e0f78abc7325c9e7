"""A bound can hold wherever it is tried, and still run out further on: the harmonic sum passes 18 at n = 37 million."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from numeric.budget import Budget, NoValue
from numeric.drawing.gaps import LOOSE, STRICT
from numeric.drawing.problem import Points, Problem
from numeric.evaluating.evaluation import at_each_point
from numeric.values.arrays import Array

SCALES = 10.0 ** (2 ** np.arange(1, 8))
STARTS = 4
MOST_SCALED_ALONE = 4
STEADY = 0.85  # of one slope, which the next must keep up. 1 / log n keeps about 0.7, and log log n all of it
NOISE = 1e-6


@dataclass
class Gaps:
    """Between the sides of one bound, at each magnitude: their least difference, and the least log of their ratio."""

    problem: Problem
    least: dict[float, Array] = field(default_factory=dict)

    def record(self, magnitude: float, points: Points, budget: Budget) -> None:
        """Not for a bound on each entry: the least of more entries is less by chance alone."""
        if _is_bound(self.problem) and points.count and _is_between_numbers(self.problem, points, budget):
            found = _gaps(self.problem, points, budget).min(axis=0)
            self.least[magnitude] = np.minimum(found, self.least.get(magnitude, found))

    @property
    def are_closing(self) -> bool:
        return _is_closing(list(self.least), np.array(list(self.least.values())))


def closes_far_out(problem: Problem, points: Points, budget: Budget) -> bool:
    """As these points are scaled up or down, in all their variables and in each alone, or near an end of a range."""
    if _is_bound(problem):
        with suppress(NoValue):
            for scaled in _scaled(problem, points[:STARTS]):
                found = np.where(problem.admits(scaled, budget)[:, None], _gaps(problem, scaled, budget), np.nan)
                if any(_is_closing(list(SCALES), ray) for ray in found.reshape(-1, len(SCALES), 2)):
                    return True
    return False


def _is_bound(problem: Problem) -> bool:
    return problem.claim.op == "compare" and problem.claim.data in STRICT + LOOSE


def _is_between_numbers(problem: Problem, points: Points, budget: Budget) -> bool:
    frame = points[:1].frame(budget)
    return all(at_each_point(frame, side).size == 1 for side in problem.claim.args)


def _scaled(problem: Problem, starts: Points) -> Iterator[Points]:
    names = [variable.name for variable in problem.unknowns if not variable.upto]
    rays = starts[np.repeat(np.arange(starts.count), len(SCALES))]
    factors = np.tile(SCALES, starts.count)[:, None, None]
    for group in dict.fromkeys((*((name,) for name in names[:MOST_SCALED_ALONE]), tuple(names))):
        movable = [name for name in group if not problem.variables[name].domain.is_discrete]
        for factor in (factors, 1 / factors) if movable else ():
            yield rays.with_values({name: rays.values[name] * factor for name in movable})
    for variable in problem.movable[:MOST_SCALED_ALONE]:
        for end in (own for own in (variable.domain.low, variable.domain.high) if own and np.isfinite(own)):
            yield rays.with_values({variable.name: end + (rays.values[variable.name] - end) / factors})


def _gaps(problem: Problem, points: Points, budget: Budget) -> Array:
    """A row for each point. A difference that is lost in rounding is 0."""
    frame, claim = points.frame(budget), problem.claim
    high, low = (at_each_point(frame, side) for side in claim.args[:: -1 if "<" in claim.data else 1])
    difference = np.where(abs(high - low) < NOISE * abs(high), 0, high - low)
    ratio = np.where(high * low > 0, abs(np.log(abs(high)) - np.log(abs(low))), np.inf)
    return np.stack([difference.min(axis=(1, 2)), ratio.min(axis=(1, 2))], axis=1)


def _is_closing(magnitudes: Sequence[float], gaps: Array) -> bool:
    """The difference falls without settling, or it grows while the ratio does so, as in n ≤ 200 √n."""
    kept = np.flatnonzero(np.isfinite(gaps[:, 0]) & (gaps[:, 0] > 0))[-4:] if len(gaps) else ()
    if len(kept) < 3:
        return False
    steps = np.diff(np.log(np.log(np.array(magnitudes)[kept])))
    difference, ratio = gaps[kept].T

    def keeps_rising(values: Array) -> bool:
        slopes = np.diff(values) / steps
        return bool(np.all(slopes > NOISE * abs(values[1:])) and slopes[-1] >= STEADY * slopes[-2])

    return keeps_rising(-difference) or (keeps_rising(difference) and keeps_rising(-ratio))
