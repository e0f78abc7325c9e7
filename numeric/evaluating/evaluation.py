"""Evaluating terms at a batch of points, in float64 or at a number of digits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

import numpy as np

from numeric.budget import Budget
from numeric.evaluating import algebra, calculus, limits, logic, quadrature, solving
from numeric.evaluating.frame import Frame, Run
from numeric.tree import Term
from numeric.values import arrays
from numeric.values.arrays import Array
from numeric.values.dual import Value, linear

RULES = algebra.RULES | logic.RULES | calculus.RULES | quadrature.RULES | limits.RULES | solving.RULES

FLOAT_TOLERANCE = 1e-9
# The operations that approximate, and the tolerance that each needs. They return NaN rather than miss it.
ACCURACY = {"integral": 1e-7, "kinked minimiser": 1e-7, "series": 1e-13, "limit": 1e-13}
NEEDS_PRECISION = frozenset({"series", "limit", "vanishes"})


@contextmanager
def arithmetic(digits: int | None = None) -> Iterator[None]:
    """Undefined values are expected, so NumPy's warnings about them are off."""
    with np.errstate(all="ignore"), ExitStack() as stack:
        if digits:
            stack.enter_context(arrays.mp().workdps(digits))
        yield


def frame_at(
    points: Mapping[str, Value], count: int, budget: Budget, tolerance: Array = FLOAT_TOLERANCE, precise: bool = False
) -> Frame:
    """A frame whose one batch axis holds `count` points."""
    return Frame(Run(RULES, budget, precise, tolerance), points, depth=1, cells=count)


def at_each_point(frame: Frame, term: Term) -> Value:
    """The value, with one matrix for each of the frame's points."""

    def spread(array: Array) -> Array:
        shape = (frame.cells, *array.shape[-2:])
        return array if array.shape == shape else np.broadcast_to(array, shape)

    return linear(spread, frame.value(term))


def truths(frame: Frame, statement: Term) -> Array:
    return at_each_point(frame, statement)[:, 0, 0]
