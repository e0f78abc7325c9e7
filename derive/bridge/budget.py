"""A budget for SymPy's work, in calls of Python functions, so that no outcome depends on the machine's speed."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class OverBudget(BaseException):
    """Not an `Exception`, which SymPy would catch in places."""


@contextmanager
def counted(budget: int) -> Iterator[None]:
    """Raises `OverBudget` in a block that makes more calls than that."""

    def count(*_: object) -> None:
        nonlocal budget
        budget -= 1
        if budget < 0:
            raise OverBudget

    start_afresh()
    tracer = sys.gettrace()
    with insisting(lambda: sys.settrace(count)):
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


@contextmanager
def insisting(arm: Callable[[], object]) -> Iterator[None]:
    """Python swallows what a finaliser, a collector's callback or a discarded generator raises. This stops again."""

    def notice(lost: sys.UnraisableHookArgs) -> None:
        if lost.exc_type is OverBudget:
            arm()
        else:
            hook(lost)

    hook, sys.unraisablehook = sys.unraisablehook, notice
    try:
        yield
    finally:
        sys.unraisablehook = hook
