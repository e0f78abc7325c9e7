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
    """Whether, at a point that meets the assumptions, a tail weighs more the further out it is, or a limit runs off."""
    problem, agreeing = trials.problem, trials.evidence.agreeing
    budget = trials.allowance.part(RECHECK_WORK)
    with suppress(NoValue), arithmetic(DIGITS):
        # A claim that a limit is infinite says that it runs off.
        is_of_infinity = any(_is_infinite(side) for side in problem.claim.args)
        if agreeing and not is_of_infinity and _has_endless_part(problem.claim):
            points = Sampler(problem, generator(trials.seed, 4), budget).draw(agreeing[0].sizes, POINTS)
            frame = points.map(arrays.precise).frame(budget, precise=True)
            return bool(points.count) and _diverges(frame, problem.claim, set())
    return False


def _is_infinite(term: Term) -> bool:
    return _is_infinite(term.args[0]) if term.op == "negate" else (term.op, term.data) == ("constant", "infinity")


def _has_endless_part(term: Term) -> bool:
    return any(part.op in ("integral", "series", "limit") and part.free for part in walk(term))


def _diverges(frame: Frame, term: Term, seen: set[Term]) -> bool:
    """A part that uses the variable of an outer sum or integral is passed over."""
    if term in seen:
        return False
    seen.add(term)
    with suppress(NoValue):
        if term.op == "let" and term.free <= frame.names.keys():
            inner = frame.bind(dict(zip(term.binds, map(frame.value, term.args[1:]), strict=True)))
            return _diverges(inner, term.args[0], set()) or any(_diverges(frame, arg, seen) for arg in term.args[1:])
        if (
            term.free
            and term.free <= frame.names.keys()
            and any(_grows(frame, term, *end) for end in _ends(frame, term))
        ):
            return True
    return any(_diverges(frame, arg, seen) for arg in term.args)


def _ends(frame: Frame, term: Term) -> Iterator[tuple[list[Array], int]]:
    """Places that approach each end, with the power of their distance by which a value there is weighed."""
    ten = arrays.precise(np.array([[10.0]]))
    if term.op == "limit" and (frame.plain(term.args[1]) == np.inf).all():
        yield [ten**depth for depth in DEPTHS], 0
    is_sum = (term.op, term.data) == ("series", "sum")
    if is_sum or (term.op == "integral" and all(frame.size(size) == 1 for size in term.args[3:])):
        for limit, way in zip(term.args[1:3], (-1, 1), strict=True):
            if np.isinf(frame.plain(limit)).all():
                yield [way * ten**depth for depth in DEPTHS], 1
            elif not is_sum:
                yield [at_each_point(frame, limit) - way * ten**-depth for depth in DEPTHS], -1


def _grows(frame: Frame, term: Term, places: list[Array], power: int) -> bool:
    near, middle, far = (
        arrays.largest_entry(at_each_point(frame.bind({term.binds[0]: place}), term.args[0]))
        * arrays.mp().mpf(10) ** (power * depth)
        for place, depth in zip(places, DEPTHS, strict=True)
    )
    return bool(((middle > GROWTH * near) & (far > GROWTH * middle)).any())
