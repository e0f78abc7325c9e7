"""SymPy's guesses, which the prover then confirms or drops. SymPy is loaded only when one is asked for."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import FrameType

from derive.bridge import CannotTranslate, from_sympy, to_sympy
from derive.language.expr import Expr, Symbol

CALLS = 600_000  # of Python functions for one guess: about half a second, and several times what a textbook's needs


class _Spent(BaseException):
    """Not an `Exception`, of which SymPy swallows many."""


@lru_cache(maxsize=256)
def antiderivative(integrand: Expr, variable: Symbol) -> Expr | None:
    from sympy import Piecewise, PolynomialError, piecewise_fold
    from sympy.core.cache import clear_cache
    from sympy.integrals.manualintegrate import manualintegrate

    try:
        function, x = to_sympy(integrand), to_sympy(variable)
        clear_cache()  # so that the count does not depend on what was asked before
        with _counted():
            guess = piecewise_fold(manualintegrate(function, x))
        usual = guess.args[0].expr if isinstance(guess, Piecewise) else guess
        found = from_sympy(usual, integrand.free_symbols | {variable})
    except (_Spent, CannotTranslate, NotImplementedError, PolynomialError, TypeError, ValueError):
        return None
    return found if isinstance(found, Expr) else None


@contextmanager
def _counted() -> Iterator[None]:
    left = CALLS

    def count(frame: FrameType, *_: object) -> None:
        nonlocal left
        left -= 1
        if left < 0 and not frame.f_code.co_flags & inspect.CO_GENERATOR:  # a generator's error may be discarded
            raise _Spent

    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(tracer)
