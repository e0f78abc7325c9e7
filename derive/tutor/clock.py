"""A backstop on the work for one typed formula. The judge's budgets count work, and end nearly all long before it."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from derive.errors import CannotRun

SECONDS = 8  # of processor time; someone is waiting at the prompt


@contextmanager
def backstop(seconds: float = SECONDS) -> Iterator[None]:
    """Raises `CannotRun` in the block when the time is up. Windows has no such timer, and relies on the budgets."""

    def stop(*_: object) -> NoReturn:
        raise CannotRun(f"stopped at the limit of {seconds:g} seconds for one formula")

    if sys.platform != "win32":
        earlier = signal.signal(signal.SIGPROF, stop)
        signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    except RecursionError:
        raise CannotRun("the formula's operations are nested too deeply") from None
    finally:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.signal(signal.SIGPROF, earlier)
