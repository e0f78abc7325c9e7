"""SymPy's guesses, which the prover or the numbers then confirm. SymPy is loaded only when one is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from derive.bridge import CannotTranslate, from_sympy, to_sympy
from derive.bridge.budget import OverBudget, counted
from derive.language.calculus import Arbitrary, Binder, Derivative, Integral, Limit, Reduction
from derive.language.definitions import unfold
from derive.language.expr import Constant, Expr, Statement, Symbol
from derive.language.node import Node

CALLS = 600_000  # of Python functions for one guess: about half a second, and several times what a textbook's needs
MOST_VALUES = 2  # asked for in one claim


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


def closed_forms(claim: Statement) -> dict[Expr, Expr]:
    """SymPy's values of the claim's outermost limits, series and integrals of scalars. Nothing here verifies them."""
    parts = list(islice(_analytic(unfold(claim)), MOST_VALUES + 1))
    values = {part: _value(part) for part in parts} if len(parts) <= MOST_VALUES else {}
    return {part: value for part, value in values.items() if value is not None}


def _analytic(tree: Node) -> Iterator[Binder]:
    if isinstance(tree, Limit | Integral) or (isinstance(tree, Reduction) and tree.high == Constant("infinity")):
        is_plain = all(symbol.is_scalar and not symbol.axes for symbol in (*tree.free_symbols, tree.variable))
        yield from [tree] * (is_plain and not any(isinstance(part, Arbitrary) for part in tree.walk()))
    elif not tree.binds and not isinstance(tree, Derivative):
        yield from (part for child in tree.children for part in _analytic(child))


@lru_cache(maxsize=256)
def _value(part: Binder) -> Expr | None:
    found = _asked(lambda whole, _: whole.doit(), part, part.variable)
    return None if found is None or any(isinstance(own, Binder) for own in found.walk()) else found


def _asked(method: Callable[[Any, Any], Any], expr: Expr, variable: Symbol) -> Expr | None:
    from sympy.polys.polyerrors import BasePolynomialError

    try:
        x = to_sympy(variable)
        with counted(CALLS):
            guess = method(to_sympy(expr), x)
        found = None if guess is None else from_sympy(guess, expr.free_symbols | {variable})
    except (OverBudget, CannotTranslate, NotImplementedError, BasePolynomialError, TypeError, ValueError):
        return None
    return found if isinstance(found, Expr) else None
