"""Trials leave out the points at which an integral or a series has no value. Some are only hard, and some diverge."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from numeric.budget import DIGITS, RECHECK_WORK, NoValue
from numeric.drawing.sampling import Sampler, generator
from numeric.evaluating.evaluation import arithmetic, at_each_point
from numeric.evaluating.frame import Frame
from numeric.searching.trials import Trials
from numeric.tree import Term, walk
from numeric.values import arrays
from numeric.values.arrays import Array

POINTS = 32
DEPTHS = (12, 24, 36)  # powers of ten: so far out, or so close to an end
GROWTH = 3  # from each to the next, which x⁻ᵖ has far out for p < 0.96


def diverges_somewhere(trials: Trials) -> bool:
    """Whether, at a point that meets the assumptions, a tail weighs more the further out it is."""
    problem, agreeing = trials.problem, trials.evidence.agreeing
    terms = [term for term in walk(problem.claim) if term.op == "integral" or (term.op, term.data) == ("series", "sum")]
    terms = [term for term in terms if term.free and term.free <= problem.variables.keys()]
    budget = trials.allowance.part(RECHECK_WORK)
    with suppress(NoValue), arithmetic(DIGITS):
        if terms and agreeing:
            points = Sampler(problem, generator(trials.seed, 4), budget).draw(agreeing[0].sizes, POINTS)
            frame = points.map(arrays.precise).frame(budget, precise=True)
            return bool(points.count) and any(_grows(frame, term, *end) for term in terms for end in _ends(frame, term))
    return False


def _ends(frame: Frame, term: Term) -> Iterator[tuple[list[Array], int]]:
    """Places that approach each end of the range, with 1 if they do so outwards and −1 if inwards."""
    if any(size.data != 1 for size in term.args[3:]):
        return
    for limit, way in zip(term.args[1:3], (-1, 1), strict=True):
        end, ten = at_each_point(frame, limit), arrays.precise(np.array([[10.0]]))
        if np.isinf(arrays.floats(end)).all():
            yield [way * ten**depth for depth in DEPTHS], 1
        elif term.op == "integral":
            yield [end - way * ten**-depth for depth in DEPTHS], -1


def _grows(frame: Frame, term: Term, places: list[Array], direction: int) -> bool:
    with suppress(NoValue):
        near, middle, far = (
            arrays.largest_entry(at_each_point(frame.bind({term.binds[0]: place}), term.args[0]))
            * arrays.mp().mpf(10) ** (direction * depth)
            for place, depth in zip(places, DEPTHS, strict=True)
        )
        return bool(((middle > GROWTH * near) & (far > GROWTH * middle)).any())
    return False
