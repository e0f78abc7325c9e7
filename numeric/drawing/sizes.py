"""Choosing sizes: unequal ones, ones above 2, and 1, as far as the assumptions allow."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations

import numpy as np
from numpy.random import Generator

from numeric.budget import SIZE_PLANS, Budget
from numeric.drawing.problem import Problem
from numeric.evaluating.evaluation import frame_at, truths
from numeric.tree import Term
from numeric.values.arrays import Array

Sizes = Mapping[str, int]

MAX_COMBINATIONS = 4096
MAX_LANDMARK = 1000


def combinations_of(ranges: Sequence[Array], rng: Generator) -> Array:
    """Every way to take one number from each range, in rows, or a random share where there are too many."""
    if math.prod(map(len, ranges)) > MAX_COMBINATIONS:
        return np.stack([rng.choice(numbers, MAX_COMBINATIONS) for numbers in ranges], axis=1)
    if not ranges:
        return np.empty((1, 0))
    # Counting in mixed radix, since `meshgrid` takes no more than 32 ranges.
    places, columns = np.arange(math.prod(map(len, ranges))), []
    for numbers in reversed(ranges):
        places, digits = np.divmod(places, max(1, len(numbers)))
        columns.append(np.asarray(numbers)[digits])
    return np.stack(columns[::-1], axis=1)


def meeting(problem: Problem, names: Sequence[str], rows: Array, budget: Budget) -> Array:
    """The rows of values for these names that break no assumption about them alone."""
    assumptions = problem.assumptions_within(names)
    if not assumptions or not len(rows):
        return rows
    frame = frame_at({name: rows[:, place, None, None] for place, name in enumerate(names)}, len(rows), budget)
    return rows[truths(frame, Term("all", *assumptions)) == 1]


def allowed_sizes(problem: Problem, budget: Budget, near: Sequence[float] = ()) -> Array:
    """Small sizes that the assumptions allow, and those `near` some others, one choice in each row."""
    landmarks = [*near, *(landmark for landmark in problem.landmarks if landmark <= MAX_LANDMARK)]
    ranges = [problem.variables[name].domain.whole_numbers(landmarks) for name in problem.sizes]
    rows = combinations_of(ranges, np.random.default_rng(0))
    if len(rows) == MAX_COMBINATIONS:
        rows = np.vstack([_preferred(len(ranges)), rows])
    return meeting(problem, problem.sizes, rows, budget)


def size_plans(problem: Problem, budget: Budget) -> list[Sizes]:
    """The choices of sizes to try, the most telling first."""
    preferred = _preferred(len(problem.sizes))
    far = [landmark for landmark in problem.landmarks if 4 < landmark <= MAX_LANDMARK]
    if far and problem.sizes:
        preferred = np.insert(preferred, 4, [preferred[0] + far[-1] // 1 - 1, preferred[1] + far[-1] // 1 - 1], axis=0)
    return _nearest_allowed(problem, preferred, budget)


def large_plans(problem: Problem, large: int, budget: Budget) -> list[Sizes]:
    """Every size large, and then the first or the last alone."""
    small = _preferred(len(problem.sizes))[0]
    alone = np.eye(len(small))[[0, -1]] if len(small) > 1 else np.empty((0, len(small)))
    wishes = np.vstack([small - 2 + large, np.where(alone, large, small)])
    return _nearest_allowed(problem, wishes, budget, near=(large,))


def _nearest_allowed(problem: Problem, wishes: Array, budget: Budget, near: Sequence[float] = ()) -> list[Sizes]:
    if problem.assumptions_within(problem.sizes):
        allowed = allowed_sizes(problem, budget, near)
        if not len(allowed):
            return []
        wishes = allowed[((allowed - wishes[:, None]) ** 2).sum(axis=2).argmin(axis=1)]
    plans = dict.fromkeys(tuple(map(int, row)) for row in wishes.tolist())
    return [dict(zip(problem.sizes, plan, strict=True)) for plan in plans]


@cache
def _preferred(count: int) -> Array:
    rising = np.arange(count) % 5
    fixed = [rising + 2 + (count == 1), rising[::-1] + 2, np.roll(rising, 1) + 3 + (count == 1), rising * 0 + 1]
    fixed += [(rising * 2 + 4) % 5 + 1, rising[::-1] % 3 + (6 if count < 3 else 2), rising * 0 + 3, rising * 0 + 2]
    rng = np.random.default_rng(0)
    shuffled = [
        rng.permutation(rising) + 2 if plan % 2 else rng.integers(2 - (plan % 8 == 0), 4, count)
        for plan in range(SIZE_PLANS - len(fixed))
    ]
    return np.array(fixed + shuffled, dtype=float).reshape(SIZE_PLANS, count)


def variety(plans: Iterable[Sizes], floor: Sizes) -> set[tuple[str, ...]]:
    """Which sizes have been above 2, and which pairs unequal, in plans that are above 1 wherever `floor` is."""
    found: set[tuple[str, ...]] = set()
    for plan in plans:
        if all(size > 1 or floor[name] == 1 for name, size in plan.items()):
            found.add(())
            found.update((name,) for name, size in plan.items() if size > 2)
            found.update(pair for pair in combinations(plan, 2) if plan[pair[0]] != plan[pair[1]])
    return found


def missing_variety(done: Sequence[Sizes], plans: Sequence[Sizes]) -> list[tuple[str, ...]]:
    """What the plans could have shown and those done have not: a size above 2, or a pair of unequal sizes."""
    floor = max(plans, key=lambda plan: sum(size > 1 for size in plan.values()))
    return sorted(variety(plans, floor) - variety(done, floor), key=lambda names: (len(names), names))
