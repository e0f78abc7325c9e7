"""Lowering what acts entry by entry. A condition is recorded where it is needed, so it outlives any cancelling."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from derive.language.expr import ONE, Constant, Div, Expr, Filled, Mul, Number, Pow, Relation, Statement
from derive.language.matrices import Apply, Cases, Hadamard, Norm
from derive.language.statements import All, Implies
from derive.prover import functions, lowering, positions, signs, special, steps
from derive.prover.budget import Unsupported
from derive.prover.facts import Signs
from derive.prover.form import Form, multiply
from derive.prover.rewriting import rewritten
from derive.prover.scope import Need, Scope

if TYPE_CHECKING:
    from derive.prover.lowering import Place


def quotient(expr: Div, at: Place, scope: Scope) -> Form:
    return lowering.entry(expr.numerator, at, scope) * reciprocal(expr.denominator, at, scope)


def reciprocal(expr: Expr, at: Place, scope: Scope) -> Form:
    """Taken factor by factor, which saves finding the factors again and gives plainer conditions."""
    match expr:
        case Mul(factors) if all(factor.is_scalar for factor in factors):
            return multiply(scope.space, (reciprocal(factor, at, scope) for factor in factors))
        case Pow(base, Number(value)) if base.is_scalar and value.denominator == 1 and value > 0:
            if not isinstance(base, Norm):
                return functions.power(reciprocal(base, at, scope), int(value))
    form = lowering.spread(expr, at, scope)
    scope.require(form, Signs.NONZERO, expr)
    return functions.reciprocal(form)


def power(expr: Pow, at: Place, scope: Scope) -> Form:
    exponent = lowering.scalar(expr.exponent, scope)
    number = exponent.number
    if expr.base == Constant("e"):
        return functions.exp(exponent)
    if isinstance(expr.base, Norm) and expr.base.order == "2" and number and number > 0 and number % 2 == 0:
        return functions.power(lowering.squared_norm(expr.base.operand, scope), int(number) // 2)
    if number is not None and number.denominator == 1 and number < 0:
        return functions.power(reciprocal(expr.base, at, scope), -int(number))
    base = lowering.entry(expr.base, at, scope)
    if number is None:
        return _symbolic_power(expr, base, exponent, scope)
    if number.denominator != 1:
        scope.require(base, Signs.NONNEGATIVE if number > 0 else Signs.POSITIVE, expr.base)
        scope.require_smooth(base, expr.base)
        return functions.magnitude(base, number)
    result = functions.power(base, int(number))
    if number % 2 == 0 and len(result) > 1:
        scope.require(result, Signs.NONNEGATIVE, expr, Need.LEMMA)
    return result


def _symbolic_power(expr: Pow, base: Form, exponent: Form, scope: Scope) -> Form:
    if signs.is_positive(base):
        return functions.exp(exponent * functions.log(base))
    if not positions.is_integer(exponent):
        scope.require(base, Signs.NONNEGATIVE, expr.base)
        scope.require(base, Signs.POSITIVE, expr.base, Need.GENERIC)
        return functions.exp(exponent * functions.log(base))
    if scope.space.facts.two_valued and not rewritten(exponent * exponent - exponent):
        return 1 + (base - 1) * exponent
    if scope.moves(base) or not functions.splits_freely(exponent):
        scope.require(base, Signs.NONZERO, expr.base, Need.OWN if signs.is_positive(-exponent) else Need.GENERIC)
    return functions.whole_power(base, exponent)


def function(expr: Apply, at: Place, scope: Scope) -> Form:
    forms = [lowering.spread(argument, at, scope) for argument in expr.arguments]
    if expr.function in DOMAINS:
        DOMAINS[expr.function](scope, *forms, *expr.arguments)
    return special.apply(expr.function, *forms)


def _root(scope: Scope, form: Form, expr: Expr) -> None:
    scope.require(form, Signs.NONNEGATIVE, expr)
    scope.require_smooth(form, expr)


def _arc(scope: Scope, form: Form, expr: Expr) -> None:
    _root(scope, 1 - form * form, 1 - expr**2 if expr.is_scalar else _filled(ONE, expr) - Hadamard(expr, expr))


def _meeting(scope: Scope, first: Form, second: Form, left: Expr, right: Expr) -> None:
    if scope.moves(first - second):
        if left.shape != right.shape:
            left, right = (_filled(own, other) for own, other in ((left, right), (right, left)))
        scope.require_smooth(first - second, right if not first else left if not second else left - right)


def _filled(expr: Expr, like: Expr) -> Expr:
    return expr * Filled(Fraction(1), like.shape) if expr.is_scalar else expr


def _binomial(scope: Scope, top: Form, bottom: Form, *_: Expr) -> None:
    if scope.moves(top) or scope.moves(bottom):
        raise Unsupported("it differentiates a binomial coefficient")


DOMAINS: dict[str, Callable[..., None]] = {
    "log": lambda scope, form, expr: scope.require(form, Signs.POSITIVE, expr),
    "sqrt": _root,
    "abs": Scope.require_smooth,
    "sign": Scope.require_smooth,
    "tan": lambda scope, form, expr: scope.require(special.apply("cos", form), Signs.NONZERO, Apply("cos", (expr,))),
    "arcsin": _arc,
    "arccos": _arc,
    "gamma": lambda scope, form, expr: scope.require(form, Signs.POSITIVE, expr, Need.GENERIC),
    "digamma": lambda scope, form, expr: scope.require(form, Signs.POSITIVE, expr, Need.GENERIC),
    "factorial": lambda scope, form, expr: scope.require(form, Signs.NONNEGATIVE, expr),
    "binomial": _binomial,
    "max": _meeting,
    "min": _meeting,
}


def indicator(condition: Statement, scope: Scope) -> Form:
    match condition:
        case Relation(comparison, left, right) if left.is_scalar:
            first, second = lowering.scalar(left, scope), lowering.scalar(right, scope)
            _meeting(scope, first, second, left, right)
            return steps.holds(comparison, first - second)
        case All(parts):
            return multiply(scope.space, (indicator(part, scope) for part in parts))
        case Implies(premise, conclusion):
            return 1 - indicator(premise, scope) * (1 - indicator(conclusion, scope))
    raise Unsupported("only a comparison of scalars can be turned into an indicator")


def cases(expr: Cases, at: Place, scope: Scope) -> Form:
    space = scope.space
    result, left_over = space.zero, space.one
    for value, condition in (*expr.branches, (expr.otherwise, None)):
        if not left_over:
            break
        if value is None:
            scope.demand(-left_over, Signs.NONNEGATIVE, lambda: All(()), Need.EVIDENT)
            break
        holds = space.one if condition is None else indicator(condition, scope.under_mask(left_over != space.one))
        mask = rewritten(left_over * holds, assumed=False)
        if mask:
            result += mask * lowering.entry(value, at, scope.under_mask(mask != space.one))
        left_over -= mask
    return result
