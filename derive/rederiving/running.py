"""Running a script within a budget of work, at little more than the cost of running it freely."""

from __future__ import annotations

import io
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache
from itertools import repeat
from typing import TypeVar

from derive.bridge.budget import OverBudget, counted, insisting, start_afresh

Answer = TypeVar("Answer")

BUDGET = 60_000_000  # calls of Python functions; the dearest script of the guide makes about a twentieth of that


def passes(source: str, budget: int) -> bool:
    """Whether the script ends with status 0. In a process of its own, it would spend longer importing than working."""
    code = compile(source, "<script>", "exec", dont_inherit=True, optimize=0)

    def run() -> bool:
        try:
            with redirect_stdout(io.StringIO()):
                exec(code, {"__name__": "__main__"})
        except Exception:
            return False
        return True

    return within(budget, run)


def within(budget: int, work: Callable[[], Answer]) -> Answer:
    """Raises `OverBudget` if the work takes more calls than that.

    Counting doubles the cost. So work that ends sooner than this machine could make that many empty calls goes
    uncounted, and any other is started again and counted. The clock decides only whether to count.
    """
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        start_afresh()
        seconds, start = budget * _seconds_of_an_empty_call(), time.process_time()
        with suppress(OverBudget), _timed(seconds):
            answer = work()
            if time.process_time() - start <= seconds:  # the timer may be a tick late
                return answer
    with counted(budget):
        return work()


@cache
def _seconds_of_an_empty_call() -> float:
    """Resuming a generator is the cheapest thing that counts as a call. SymPy's calls take ten times as long."""
    calls, start = 200_000, time.process_time()
    deque((None for _ in repeat(None, calls)), maxlen=0)
    return (time.process_time() - start) / calls


@contextmanager
def _timed(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise OverBudget

    handler = signal.signal(signal.SIGVTALRM, stop)
    try:
        with insisting(lambda: signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)):
            signal.setitimer(signal.ITIMER_VIRTUAL, max(seconds, 0.001))  # 0 would switch it off
            yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
