"""Rules for roots and minimisers: Newton's method from many starts, undefined unless they agree on the answer."""

from __future__ import annotations

import numpy as np

from numeric.budget import MAX_UNKNOWNS, NEWTON_STEPS, WORK_PER_STEP, OverBudget
from numeric.evaluating.calculus import jacobian
from numeric.evaluating.frame import Frame, Rule
from numeric.evaluating.quadrature import narrow
from numeric.tree import ONE, Term, let, variable
from numeric.values import arrays, dual
from numeric.values.arrays import Array
from numeric.values.dual import Value, blank, primal

STRIDES = np.array([1, 2, 4, 32, 0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5])  # tried together, as multiples of Newton's step
START_SCALES = (0.3, 1, 1, 1, 3, 3, 10, 100)
FAR_SCALES = (1e3, 1e5, 1e8)
PLACE = " place"  # the variable, as a column


def _in_column(term: Term) -> Term:
    return let(term.args[0], {term.binds[0]: Term("reshape", variable(PLACE), *term.args[1:3])})


def _gradient(objective: Term) -> Term:
    return Term("derivative", objective, variable(PLACE), ONE, data=(PLACE, True))


def _root(frame: Frame, term: Term) -> Value:
    residual = Term("flatten", _in_column(term))
    ends, settled, _ = _search(frame, term, residual, Term("entry sum", Term("multiply", residual, residual)), False)
    best = _at(ends, settled.argmax(axis=0))
    return _polished(frame, term, residual, best, settled.any(axis=0) & _all_near(ends, best, settled))


def _minimiser(frame: Frame, term: Term) -> Value:
    """With local minima of different depths there may be a deeper one still, so nothing is claimed."""
    objective = _in_column(term)
    gradient = _gradient(objective)
    ends, settled, heights = _search(frame, term, gradient, objective, True)
    lowest = np.where(settled, heights, np.inf).argmin(axis=0)
    best, height = _at(ends, lowest), _at(heights, lowest)
    slack = 1e-9 * np.maximum(abs(height), 1e-3)
    is_rival = np.where(settled, heights > height + slack, heights < height - slack)
    is_sure = settled.any(axis=0) & ~is_rival.any(axis=0) & ~_is_lower_far_out(frame, objective, best, height - slack)
    return _polished(frame, term, gradient, best, is_sure & _all_near(ends, best, settled) if term.data else is_sure)


def _is_lower_far_out(frame: Frame, objective: Term, best: Array, height: Array) -> Array:
    """x² − x³/1000 has no least value, though every start ends at 0. A flat direction only loses digits out there."""
    rough, scales = frame.rough(), np.array(FAR_SCALES)
    offsets = (_starts(best.shape[-2])[:2] * scales[:, None, None, None]).reshape(-1, *best.shape[-2:])
    heights = rough.bind({PLACE: best + rough.along(offsets)}, axis=len(offsets)).value(objective)
    return (rough.spread_out(heights, len(offsets)) < height - 1e-9 * rough.along(scales.repeat(2) ** 2)).any(axis=0)


def _at(values: Array, place: Array) -> Array:
    return np.take_along_axis(values, place[None], axis=0)[0]


def _all_near(ends: Array, best: Array, settled: Array) -> Array:
    return (~settled | (arrays.largest_entry(ends - best) < 1e-6 * (1 + arrays.largest_entry(best)))).all(axis=0)


def _starts(size: int) -> Array:
    rng = np.random.default_rng(0)
    normal = rng.standard_normal((len(START_SCALES) // 2, size, 1))
    signed = np.stack([normal, -normal], axis=1).reshape(-1, size, 1) * np.array(START_SCALES)[:, None, None]
    return np.concatenate([signed, rng.uniform(0.05, 0.95, (2, size, 1)) / size, 1 + abs(normal[:1])])


def _slopes(frame: Frame, residual: Term, place: Array) -> tuple[Array, Array]:
    size = place.shape[-2]
    inner = frame.bind({PLACE: place})
    return jacobian(inner, residual, PLACE, inner.along(np.eye(size)[..., None]))


def _search(frame: Frame, term: Term, residual: Term, merit: Term, descends: bool) -> tuple[Array, Array, Array]:
    """Where each start ends, whether it has settled at a regular solution, and its merit there."""
    size = frame.size(term.args[1]) * frame.size(term.args[2])
    if size > MAX_UNKNOWNS:
        raise OverBudget(f"it solves for more than {MAX_UNKNOWNS} unknowns")
    rough = frame.rough()
    place = rough.along(_starts(size))
    rough = rough.bind({}, axis=len(place))
    strides = rough.along(STRIDES)
    for iteration in range(NEWTON_STEPS):
        rough.run.budget.spend(WORK_PER_STEP + 20 * rough.cells * size**2)
        step, is_regular = _newton_step(*_slopes(rough, residual, place), descends)
        settled = is_regular & (arrays.largest_entry(step) < 1e-9 * (1 + arrays.largest_entry(place)))
        tries = place + strides * step
        merits = rough.spread_out(rough.bind({PLACE: tries}, axis=len(STRIDES)).value(merit), len(STRIDES))
        merits = np.where(arrays.undefined(merits), np.inf, merits)
        is_whole_step_best = merits[0] <= merits.min(axis=0) + 1e-12 * abs(merits[0])
        choice = np.where(is_whole_step_best | settled, 0, merits.argmin(axis=0))
        place, heights = _at(tries, choice), _at(merits, choice)
        is_over = settled | (heights == np.inf) | (arrays.largest_entry(place) > 1e8)
        if is_over.all() or (iteration >= NEWTON_STEPS // 3 and (settled.any(axis=0) | is_over.all(axis=0)).all()):
            break
    return place, settled & (arrays.largest_entry(place) < 1e8), heights


def _newton_step(residual: Array, slopes: Array, descends: bool) -> tuple[Array, Array]:
    """For a minimum, negative curvature is flipped, so that the step goes downhill."""
    is_finite = ~arrays.any_entry(~arrays.finite(slopes)) & ~arrays.any_entry(~arrays.finite(residual))
    slopes, residual = np.where(is_finite, slopes, 0), np.where(is_finite, residual, 0)
    if not descends:
        step = -arrays.inverse(slopes) @ residual
        return np.nan_to_num(step, posinf=0, neginf=0), ~arrays.any_entry(~arrays.finite(step))
    curvatures, directions = np.linalg.eigh(slopes)
    curvatures = curvatures[..., None]
    floor = np.maximum(1e-9 * arrays.largest_entry(curvatures), 1e-200)
    step = -directions @ (arrays.transposed(directions) @ residual / np.maximum(abs(curvatures), floor))
    return step / np.maximum(1, arrays.largest_entry(step) / 1e4), curvatures[..., :1, :] > floor


def _polished(frame: Frame, term: Term, residual: Term, rough: Array, is_sure: Array) -> Value:
    """More steps in the frame's own arithmetic bring the solution to its precision, and give it its slopes."""
    inverse = arrays.inverse(_slopes(frame.rough(), residual, rough)[1])
    place = frame.cast(rough)
    for _ in range(2 + frame.level + (arrays.mp().dps // 10 if frame.run.precise else 0)):
        step = inverse @ frame.bind({PLACE: place}).value(residual)
        place = place - step
    noise = arrays.rounding_noise() if frame.run.precise else 1e-11
    is_exact = arrays.largest_entry(primal(step)) <= (1 + arrays.largest_entry(rough)) * np.array([[noise]])
    return dual.reshape(blank(~(is_sure & is_exact), place), *map(frame.size, term.args[1:3]))


def _kinked_minimiser(frame: Frame, term: Term) -> Value:
    """A scalar minimum at which there may be a kink: where the slope turns from negative to positive, just once."""
    rough, gradient = frame.rough(), _gradient(_in_column(term))

    def slopes(places: Array) -> Array:
        return rough.spread_out(rough.bind({PLACE: places}, axis=len(places)).value(gradient), len(places))

    grid = rough.along(np.sinh(np.linspace(-12, 12.01, 600)))
    with rough.approximating(0.0):
        rises = slopes(grid) > 0
        turns = rises[1:] != rises[:-1]
        best = narrow(lambda places: slopes(places) > 0, grid, turns.argmax(axis=0))
        before, after = slopes(best + rough.along(np.array([-1e-8, 1e-8])))
    is_sure = (turns.sum(axis=0) == 1) & rises[-1] & (after > 0) & ((before < 0) | (not term.data))
    has_slopes = any(isinstance(frame.names[name], dual.Dual) for name in term.free)
    return frame.cast(blank(~is_sure | has_slopes, np.where(abs(best) < 1e-12, 0, best)))


RULES: dict[str, Rule] = {"root": _root, "minimiser": _minimiser, "kinked minimiser": _kinked_minimiser}
