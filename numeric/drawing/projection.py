"""Moving points until they meet equations and inequalities, by Gauss-Newton steps of least length."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numeric.budget import MAX_PROJECTED_ENTRIES, PROJECTION_STEPS, WORK_PER_STEP, Budget, OverBudget
from numeric.drawing.gaps import EQUATION, LOOSE, STRICT, cancelled, gaps
from numeric.drawing.problem import Points, Problem
from numeric.evaluating.evaluation import at_each_point
from numeric.tree import Term
from numeric.values import arrays, dual
from numeric.values.arrays import Array
from numeric.values.dual import Dual

COMMON_DENOMINATOR = 5040
PATIENCE = 8  # steps, after which a point must be seen to converge
RUNAWAY = 1e3  # a point that has grown this much is heading for a solution at infinity


def snapped(values: Array) -> Array:
    """Numbers within rounding error of a simple fraction become that fraction."""
    nearest = np.round(values * COMMON_DENOMINATOR) / COMMON_DENOMINATOR
    return np.where(abs(values - nearest) < 1e-11, nearest + 0.0, values)


@dataclass(frozen=True)
class Projection:
    problem: Problem
    budget: Budget

    @cached_property
    def residuals(self) -> dict[tuple[str, ...], Term]:
        assumptions = self.problem.assumptions
        premise = Term("all", *(cancelled(assumption, assumptions) for assumption in assumptions))
        found = {kind: gaps(premise, kind) for kind in (EQUATION, STRICT, LOOSE)}
        return {kind: self.problem.with_definitions(term) for kind, term in found.items() if term}

    @cached_property
    def names(self) -> list[str]:
        involved = frozenset().union(*(term.free for term in self.residuals.values()))
        return [variable.name for variable in self.problem.movable if variable.name in involved]

    @cached_property
    def is_needed(self) -> bool:
        """Whether some equation will hold at no random point."""
        problem = self.problem
        return any(
            gaps(assumption, EQUATION) and not problem.with_definitions(assumption).free.isdisjoint(self.names)
            for assumption in problem.assumptions
            if assumption not in problem.drawn_true and not any(map(self._defines, assumption.args))
        )

    def _defines(self, term: Term) -> bool:
        return any(term is value for value in self.problem.definitions.values())

    def define(self, points: Points, precise: bool = False) -> Points:
        """Give each variable that an assumption defines its value."""
        for name, term in self.problem.definitions.items():
            value = at_each_point(points.frame(self.budget, precise=precise), term)
            points = points.with_values({name: value if precise else snapped(value)})
        return points

    def project(self, points: Points, pinned: Mapping[str, Array] | None = None) -> Points:
        """The nearest points that meet the assumptions, moving no pinned entry; undefined where none was found."""
        if not self.names:
            return self.define(points)
        position = self._pack(points.values)
        free = ~self._pack(pinned) if pinned else np.ones(position.shape, bool)
        reach = max(self.problem.landmarks, default=0)
        limit = RUNAWAY * (1 + abs(position).max(axis=1) + reach)
        room = 0.1 + (position.sum(axis=1, keepdims=True) * 997) % 1  # so that the points do not all end at one margin
        settled = np.zeros(points.count, bool)
        pending, step = np.arange(points.count), np.zeros(position.shape)
        pressed, holes = None, None
        for iteration in range(PROJECTION_STEPS):
            residual, slopes, kinds = self._linearise(self._unpack(points[pending], position[pending]))
            if pressed is None or holes is None:
                pressed, holes = np.zeros(residual.shape, bool), arrays.undefined(residual).sum(axis=1)
            active, residual = _active(residual, kinds, pressed[pending], room[pending], iteration)
            pressed[pending] = active
            move = _least_step(slopes * active[..., None] * free[pending, None], np.where(active, residual, 0))
            length, size = abs(move).max(axis=1), 1 + abs(position[pending]).max(axis=1)
            move *= np.minimum(1, (size / 2 + reach) / np.maximum(length, 1e-300))[:, None]
            overshot = arrays.undefined(residual).sum(axis=1) > holes[pending]  # it has left the domain
            step[pending] = np.where(overshot[:, None], step[pending] / 2, move)
            position[pending] += np.where(overshot[:, None], -step[pending], move)
            done = ~overshot & (length < 1e-13 * size)
            settled[pending[done]] = True
            is_converging = (size < limit[pending]) & (length < size * 0.6 ** (iteration - PATIENCE))
            pending = pending[~done & (is_converging | (iteration < PATIENCE))]
            if not len(pending) or (iteration >= PATIENCE and settled.mean() >= 1 / 3):
                break
        return self.define(self._unpack(points, np.where(settled[:, None], snapped(position), np.nan)))

    def refine(self, points: Points, pinned: Mapping[str, Array]) -> Points:
        """Polish precise points until their equations hold to the working precision. The slopes can stay rough."""
        if EQUATION in self.residuals and self.names:
            position, slopes, previous = self._pack(points.values), None, 1e-4
            noise = arrays.rounding_noise() * 1e-10
            for _ in range(arrays.mp().dps // 4):
                frame = points.frame(self.budget, noise, precise=True)
                residual = at_each_point(frame, self.residuals[EQUATION])[..., 0]
                residual = np.where(arrays.undefined(residual), 0, residual)
                size = abs(residual).max(axis=1, keepdims=True)
                if not ((size > noise) & (size * 100 < previous)).any():
                    break
                previous = size
                if slopes is None:
                    _, slopes, kinds = self._linearise(points.map(arrays.floats))
                    slopes = slopes[:, kinds == 0] * ~self._pack(pinned)[:, None]
                move = _least_step(slopes, arrays.floats(residual / np.where(size > 0, size, 1)))
                if not move.any():
                    break
                position = position + move * size
                points = self._unpack(points, position)
        return self.define(points, precise=True)

    def violation(self, points: Points) -> Array:
        """How far each point is from meeting the assumptions."""
        frame, total = points.frame(self.budget), np.zeros(points.count)
        for kind, term in self.residuals.items():
            gap = np.nan_to_num(at_each_point(frame, term)[..., 0], nan=-1.0)
            total += (abs(gap) if kind == EQUATION else np.maximum(0, (kind == STRICT) * 1e-3 - gap)).sum(axis=1)
        return total

    def _pack(self, values: Mapping[str, Array]) -> Array:
        return np.concatenate([values[name].reshape(len(values[name]), -1) for name in self.names], axis=1)

    def _unpack(self, points: Points, position: Array) -> Points:
        shapes = [points.values[name].shape[1:] for name in self.names]
        parts = np.split(position, np.cumsum([rows * columns for rows, columns in shapes])[:-1], axis=1)
        return points.with_values(
            {name: part.reshape(-1, *shape) for name, part, shape in zip(self.names, parts, shapes, strict=True)}
        )

    def _linearise(self, points: Points) -> tuple[Array, Array, Array]:
        """All the residuals, their slopes in each entry, and their kinds as positions in (EQUATION, STRICT, LOOSE)."""
        count = self._pack(points.values).shape[1]
        if count > MAX_PROJECTED_ENTRIES:
            raise OverBudget("its assumptions tie too many numbers together")
        frame = points.frame(self.budget, self.problem.tolerance)
        directions = self._unpack(points, np.eye(count)).values
        duals = {name: Dual(points.values[name], directions[name][:, None], 1) for name in self.names}
        inner = frame.bind(duals, axis=count, level=1)
        parts = [inner.value(term) for term in self.residuals.values()]
        kinds = np.repeat(
            [(EQUATION, STRICT, LOOSE).index(kind) for kind in self.residuals], [dual.dims(p)[0] for p in parts]
        )
        joined = dual.join(parts, -2)
        shape = (count, points.count, len(kinds), 1)
        self.budget.spend(WORK_PER_STEP + count * points.count * len(kinds) * (8 + min(count, len(kinds)) // 8))
        slopes = np.moveaxis(np.broadcast_to(dual.slope_of(joined, 1), shape)[..., 0], 0, -1)
        residual = np.broadcast_to(dual.primal(joined), shape)[0, ..., 0]
        return residual, np.nan_to_num(slopes, posinf=0, neginf=0), kinds


def _active(residual: Array, kinds: Array, pressed: Array, room: Array, iteration: int) -> tuple[Array, Array]:
    """Which rows the next step must mend, and by how much.

    A broken inequality is pushed some way inside. The margin shrinks as the steps go by, in case there is no room.
    """
    margin = room * 0.4**iteration
    target = np.choose(kinds, [0.0, np.maximum(margin, 1e-5), margin * (iteration < PATIENCE // 2)])
    broken = residual < np.choose(kinds, [np.inf, 1e-6, -1e-13])
    return arrays.finite(residual) & (broken | (pressed & (residual <= target / 2 + 1e-13))), residual - target


def _least_step(slopes: Array, residual: Array) -> Array:
    """The shortest step that cancels the residual to first order. A trace of damping copes with repeated rows."""
    scale = abs(slopes).max(axis=(1, 2), keepdims=True)
    scale = np.where(scale > 1e-150, scale, 1)
    slopes, residual = slopes / scale, residual[..., None] / scale
    across = arrays.transposed(slopes)
    if slopes.shape[1] <= slopes.shape[2]:
        step = across @ np.linalg.solve(slopes @ across + 1e-12 * np.eye(slopes.shape[1]), residual)
    else:
        step = np.linalg.solve(across @ slopes + 1e-12 * np.eye(slopes.shape[2]), across @ residual)
    return -np.nan_to_num(step[..., 0], posinf=0, neginf=0)
