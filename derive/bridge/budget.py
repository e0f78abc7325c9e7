"""A budget for SymPy's work, in calls of Python functions, so that no outcome depends on the machine's speed."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


class OverBudget(BaseException):
    """Not an `Exception`, which SymPy would catch in places."""


@contextmanager
def counted(budget: int) -> Iterator[None]:
    """Raises `OverBudget` in a block that makes more calls than that."""

    def count(frame: FrameType, *_: object) -> None:
        nonlocal budget
        budget -= 1
        if budget < 0 and can_be_stopped(frame):
            raise OverBudget

    start_afresh()
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(tracer)


def start_afresh() -> None:
    """What SymPy did before must not change its work now."""
    import sympy.core.cache
    import sympy.core.random

    sympy.core.cache.clear_cache()
    sympy.core.random.seed(0)


def can_be_stopped(frame: FrameType | None) -> bool:
    """A generator may be running only to be discarded, and Python then swallows what it raises."""
    return frame is not None and not frame.f_code.co_flags & inspect.CO_GENERATOR
