"""SymPy's guesses, which the prover then confirms or drops. SymPy is loaded only when one is asked for."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from derive.bridge import CannotTranslate, from_sympy, to_sympy
from derive.bridge.budget import OverBudget, counted
from derive.language.expr import Expr, Symbol

CALLS = 600_000  # of Python functions for one guess: about half a second, and several times what a textbook's needs


@lru_cache(maxsize=256)
def antiderivative(integrand: Expr, variable: Symbol) -> Expr | None:
    from sympy import Piecewise, piecewise_fold
    from sympy.integrals.manualintegrate import manualintegrate

    def integrated(function: Any, x: Any) -> Any:
        guess = piecewise_fold(manualintegrate(function, x))
        return guess.args[0].expr if isinstance(guess, Piecewise) else guess

    return _asked(integrated, integrand, variable)


@lru_cache(maxsize=256)
def antidifference(term: Expr, variable: Symbol) -> Expr | None:
    """An F with F(k + 1) − F(k) = term, by Gosper's algorithm."""
    from sympy import factor
    from sympy.concrete.gosper import gosper_term

    def summed(function: Any, k: Any) -> Any:
        ratio = gosper_term(function, k)
        return None if ratio is None else factor(ratio * function)

    return _asked(summed, term, variable)


def _asked(method: Callable[[Any, Any], Any], expr: Expr, variable: Symbol) -> Expr | None:
    from sympy.polys.polyerrors import BasePolynomialError

    try:
        function, x = to_sympy(expr), to_sympy(variable)
        with counted(CALLS):
            guess = method(function, x)
        found = None if guess is None else from_sympy(guess, expr.free_symbols | {variable})
    except (OverBudget, CannotTranslate, NotImplementedError, BasePolynomialError, TypeError, ValueError):
        return None
    return found if isinstance(found, Expr) else None
