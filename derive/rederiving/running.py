"""Running a script within a budget that counts work, so that the outcome does not depend on the machine's speed."""

from __future__ import annotations

import inspect
import io
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from types import FrameType
from typing import TypeVar

Answer = TypeVar("Answer")

BUDGET = 30_000_000  # calls of Python functions; the dearest script of the guide makes about a tenth of that
MOST_CALLS_A_SECOND = 15_000_000  # five times what SymPy was measured to make


class OverBudget(BaseException):
    """Not an `Exception`, which SymPy would catch in places."""


def passes(source: str, budget: int) -> bool:
    """Whether the script ends with status 0. In a process of its own, it would spend longer importing than working."""
    code = compile(source, "<script>", "exec", dont_inherit=True, optimize=0)
    try:
        with redirect_stdout(io.StringIO()):
            within(budget, lambda: exec(code, {"__name__": "__main__"}))
    except Exception:
        return False
    return True


def within(budget: int, work: Callable[[], Answer]) -> Answer:
    """Raises `OverBudget` if the work takes more calls than that.

    Counting doubles the cost. So work that ends too soon to have spent the budget goes uncounted, and any other is
    started again and counted. The clock never decides the outcome.
    """
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        _start_afresh()
        seconds, start = budget / MOST_CALLS_A_SECOND, time.process_time()
        with suppress(OverBudget), _timed(seconds):
            answer = work()
            if time.process_time() - start <= seconds:  # the timer may be a tick late
                return answer
    _start_afresh()
    with _counted(budget):
        return work()


def _start_afresh() -> None:
    """What SymPy did before must not change its work now."""
    import sympy.core.cache
    import sympy.core.random

    sympy.core.cache.clear_cache()
    sympy.core.random.seed(0)


def _can_be_stopped(frame: FrameType | None) -> bool:
    """A generator may be running only to be discarded, and Python then swallows what it raises."""
    return frame is not None and not frame.f_code.co_flags & inspect.CO_GENERATOR


@contextmanager
def _timed(seconds: float) -> Iterator[None]:
    def stop(_: int, frame: FrameType | None) -> None:
        if _can_be_stopped(frame):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise OverBudget

    handler = signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.01)
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)


@contextmanager
def _counted(budget: int) -> Iterator[None]:
    def count(frame: FrameType, *_: object) -> None:
        nonlocal budget
        budget -= 1
        if budget < 0 and _can_be_stopped(frame):
            raise OverBudget

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(tracer)
