"""Trials leave out the points at which an integral or a series has no value. Some are only hard, and some diverge."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from numeric.budget import DIGITS, EDGE_WORK, RECHECK_WORK, NoValue
from numeric.drawing.problem import Points
from numeric.drawing.sampling import Sampler, generator
from numeric.drawing.sizes import Sizes
from numeric.evaluating.evaluation import RULES, arithmetic
from numeric.evaluating.frame import Frame
from numeric.searching.trials import Trials
from numeric.tree import Term, walk
from numeric.values import arrays
from numeric.values.arrays import Array
from numeric.values.dual import Value, primal

POINTS = 32
INSIDE = 1e-4  # how far from the end of a range its nearest point is
REACH = 100.0  # how far from a point the end of its range is looked for
DEPTHS = (8, 16, 32, 64)  # powers of ten: so far out, or so close to an end. Each is twice the last
GROWTH = 30  # from each to the next, which the fourth power of a logarithm does not reach
FIT = 1e-3  # how closely two estimates of a power must agree
LEAST_POWER = 1e-6
_ENDLESS = ("integral", "series", "limit")


class _Diverges(Exception):
    pass


def diverges_somewhere(trials: Trials) -> bool:
    """Whether, at a point that meets the assumptions, a tail weighs more the further out it is, or a limit runs off."""
    problem, agreeing = trials.problem, trials.evidence.agreeing
    sides = [side for side in problem.claim.args if any(part.op in _ENDLESS and part.free for part in walk(side))]
    # A claim that a limit is infinite says that it runs off.
    if not (agreeing and sides) or any(map(_is_infinite, problem.claim.args)):
        return False
    budget = trials.allowance.part(RECHECK_WORK)
    try:
        with suppress(NoValue), arithmetic(DIGITS):
            points = _points(Sampler(problem, generator(trials.seed, 4), budget), agreeing[0].sizes)
            frame = points.map(arrays.precise).frame(budget, precise=True)
            frame.run.rules = {**RULES, **dict.fromkeys(_ENDLESS, _watched)}
            for side in sides if points.count else ():
                frame.value(side)
    except _Diverges:
        return True
    return False


def _is_infinite(term: Term) -> bool:
    return _is_infinite(term.args[0]) if term.op == "negate" else (term.op, term.data) == ("constant", "infinity")


def _points(sampler: Sampler, sizes: Sizes) -> Points:
    """A range that is only a little too wide shows at its ends."""
    points = sampler.draw(sizes, POINTS)
    starts = points[:2]
    for variable in sampler.problem.movable:
        for end, way in ((variable.domain.low, 1), (variable.domain.high, -1)):
            if math.isfinite(end):
                points += starts.with_values({variable.name: 0 * starts.values[variable.name] + end + way * INSIDE})
            if starts.count:
                points += _last_admitted(sampler, starts[:1], variable.name, -way)
    return points[sampler.problem.admits(points, sampler.budget)] if points.count else points


def _last_admitted(sampler: Sampler, start: Points, name: str, way: int) -> Points:
    """The point, if any, just short of where a bound such as 50p > 49 fails as one value moves."""

    def moved(distance: float) -> Points:
        return start.with_values({name: start.values[name] + way * distance})

    near, far = 0.0, REACH
    if sampler.problem.admits(moved(far), sampler.budget).all():
        return start[:0]
    while far - near > INSIDE:
        middle = (near + far) / 2
        near, far = (middle, far) if sampler.problem.admits(moved(middle), sampler.budget).all() else (near, middle)
    return moved(near - INSIDE) if near > INSIDE else start[:0]


def _watched(frame: Frame, term: Term) -> Value:
    """As a rule, it sees whatever is bound round the term. The body at one place stands in for the value."""
    if not frame.run.precise or any(frame.size(size) > 1 for size in term.args[3:]):
        return RULES[term.op](frame, term)
    names = {name: primal(value) for name, value in frame.names.items()}
    is_dear = any(part.op in _ENDLESS for part in walk(term.args[0]))  # it must not use up the budget of the rest
    budget = frame.run.budget.part(EDGE_WORK) if is_dear else frame.run.budget
    plain = Frame(replace(frame.run, rules=RULES, budget=budget), names, frame.depth, frame.cells, live=frame.live)
    stand_in = frame.bind({term.binds[0]: _inner_place(plain, term)}).value(term.args[0])
    with suppress(NoValue):
        if term.free and any(_grows(plain, term, *end) for end in _ends(plain, term)):
            raise _Diverges
    return stand_in


def _inner_place(frame: Frame, term: Term) -> Array:
    limits = [frame.value(limit) for limit in term.args[1:3] if np.isfinite(frame.plain(limit)).all()]
    if len(limits) == 2:
        return (limits[0] + 2 * limits[1]) / 3
    is_below = term.op != "limit" and np.isinf(frame.plain(term.args[1])).all()
    return sum(limits, frame.constant(-1 if is_below else 1))


def _ends(frame: Frame, term: Term) -> Iterator[tuple[list[Array], int]]:
    """Places that approach each end, with the power of their distance by which a value there is weighed."""
    ten = arrays.precise(np.array([[10.0]]))
    if term.op == "limit" and (frame.plain(term.args[1]) == np.inf).all():
        yield [ten**depth for depth in DEPTHS], 0
    is_sum = (term.op, term.data) == ("series", "sum")
    for limit, way in zip(term.args[1:3], (-1, 1), strict=True) if is_sum or term.op == "integral" else ():
        if np.isinf(frame.plain(limit)).all():
            yield [way * ten**depth for depth in DEPTHS], 1
        elif not is_sum:
            yield [frame.value(limit) - way * ten**-depth for depth in DEPTHS], -1


def _grows(frame: Frame, term: Term, places: list[Array], power: int) -> bool:
    """Fast, or as a steady power. Each doubling adds the same for any factor logᵏ, so differences leave it out."""
    sizes = np.broadcast_arrays(
        *(arrays.largest_entry(frame.bind({term.binds[0]: place}).value(term.args[0])) for place in places)
    )
    logs = arrays.floats(arrays.each(arrays.mp().log10, np.stack(sizes)))
    gains = np.diff([own + power * depth for own, depth in zip(logs, DEPTHS, strict=True)], axis=0)
    near, far = ((gains[at + 1] - gains[at]) / DEPTHS[at] for at in (0, 1))
    grows = (gains[1:] > math.log10(GROWTH)).all(axis=0) | ((far > LEAST_POWER) & (abs(near - far) < FIT * far))
    return bool((grows if frame.live is None else grows & frame.live).any())
