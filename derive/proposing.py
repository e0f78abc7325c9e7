"""SymPy's guesses, which the prover then confirms or drops. SymPy is loaded only when one is asked for."""

from __future__ import annotations

from functools import lru_cache

from derive.bridge import CannotTranslate, from_sympy, to_sympy
from derive.bridge.budget import OverBudget, counted
from derive.language.expr import Expr, Symbol

CALLS = 600_000  # of Python functions for one guess: about half a second, and several times what a textbook's needs


@lru_cache(maxsize=256)
def antiderivative(integrand: Expr, variable: Symbol) -> Expr | None:
    from sympy import Piecewise, PolynomialError, piecewise_fold
    from sympy.integrals.manualintegrate import manualintegrate

    try:
        function, x = to_sympy(integrand), to_sympy(variable)
        with counted(CALLS):
            guess = piecewise_fold(manualintegrate(function, x))
        usual = guess.args[0].expr if isinstance(guess, Piecewise) else guess
        found = from_sympy(usual, integrand.free_symbols | {variable})
    except (OverBudget, CannotTranslate, NotImplementedError, PolynomialError, TypeError, ValueError):
        return None
    return found if isinstance(found, Expr) else None
