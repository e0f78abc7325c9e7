"""Lowering what acts entry by entry. A condition is recorded where it is needed, so it outlives any cancelling."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from derive.language.expr import ONE, Constant, Div, Expr, Filled, Mul, Number, Pow, Relation, Statement
from derive.language.matrices import Apply, Cases, Hadamard, Norm
from derive.language.statements import All, Implies
from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.deciding.rewriting import rewritten
from derive.prover.forms import positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, multiply
from derive.prover.lowering import lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Need, Site
from derive.prover.rules import functions, raising, special, steps


def quotient(expr: Div, at: Place, site: Site) -> Form:
    return lower.entry(expr.numerator, at, site) * reciprocal(expr.denominator, at, site)


def reciprocal(expr: Expr, at: Place, site: Site) -> Form:
    """Taken factor by factor, which saves finding the factors again and gives plainer conditions."""
    match expr:
        case Mul(factors) if all(factor.is_scalar for factor in factors):
            return multiply(site.space, (reciprocal(factor, at, site) for factor in factors))
        case Pow(base, Number(value)) if base.is_scalar and value.denominator == 1 and value > 0:
            if not isinstance(base, Norm):
                return raising.power(reciprocal(base, at, site), int(value))
    form = lower.spread(expr, at, site)
    site.require(form, Signs.NONZERO, expr)
    return raising.reciprocal(form)


def power(expr: Pow, at: Place, site: Site) -> Form:
    exponent = lower.scalar(expr.exponent, site)
    number = exponent.number
    if expr.base == Constant("e"):
        return functions.exp(exponent)
    if isinstance(expr.base, Norm) and expr.base.order == "2" and number and number > 0 and number % 2 == 0:
        return raising.power(lower.squared_norm(expr.base.operand, site), int(number) // 2)
    if number is not None and number.denominator == 1 and number < 0:
        return raising.power(reciprocal(expr.base, at, site), -int(number))
    base = lower.entry(expr.base, at, site)
    if number is None:
        return _symbolic_power(expr, base, exponent, site)
    if number.denominator != 1:
        site.require(base, Signs.NONNEGATIVE if number > 0 else Signs.POSITIVE, expr.base)
        site.require_smooth(base, expr.base)
        return functions.magnitude(base, number)
    result = raising.power(base, int(number))
    if number % 2 == 0 and len(result) > 1:
        site.require(result, Signs.NONNEGATIVE, expr, Need.LEMMA)
    return result


def _symbolic_power(expr: Pow, base: Form, exponent: Form, site: Site) -> Form:
    if signs.is_positive(base):
        return functions.exp(exponent * functions.log(base))
    if not positions.is_integer(exponent):
        site.require(base, Signs.NONNEGATIVE, expr.base)
        site.require(base, Signs.POSITIVE, expr.base, Need.GENERIC)
        return functions.exp(exponent * functions.log(base))
    if site.space.facts.two_valued and not rewritten(exponent * exponent - exponent):
        return 1 + (base - 1) * exponent
    if site.moves(base) or not functions.splits_freely(exponent):
        site.require(base, Signs.NONZERO, expr.base, Need.OWN if signs.is_positive(-exponent) else Need.GENERIC)
    return functions.whole_power(base, exponent)


def function(expr: Apply, at: Place, site: Site) -> Form:
    forms = [lower.spread(argument, at, site) for argument in expr.arguments]
    if expr.function in ("exp", "log") and not site.moves(forms[0]) and forms[0].lone is None:
        site.space.cite(Law.LOGARITHMS)
    if expr.function in DOMAINS:
        DOMAINS[expr.function](site, *forms, *expr.arguments)
    return special.apply(expr.function, *forms)


def _root(site: Site, form: Form, expr: Expr) -> None:
    site.require(form, Signs.NONNEGATIVE, expr)
    site.require_smooth(form, expr)


def _arc(site: Site, form: Form, expr: Expr) -> None:
    _root(site, 1 - form * form, 1 - expr**2 if expr.is_scalar else _filled(ONE, expr) - Hadamard(expr, expr))


def _meeting(site: Site, first: Form, second: Form, left: Expr, right: Expr) -> None:
    if site.moves(first - second):
        if left.shape != right.shape:
            left, right = (_filled(own, other) for own, other in ((left, right), (right, left)))
        site.require_smooth(first - second, right if not first else left if not second else left - right)


def _filled(expr: Expr, like: Expr) -> Expr:
    return expr * Filled(Fraction(1), like.shape) if expr.is_scalar else expr


def _binomial(site: Site, top: Form, bottom: Form, *_: Expr) -> None:
    if site.moves(top) or site.moves(bottom):
        raise Unsupported("it differentiates a binomial coefficient")


DOMAINS: dict[str, Callable[..., None]] = {
    "log": lambda site, form, expr: site.require(form, Signs.POSITIVE, expr),
    "sqrt": _root,
    "abs": Site.require_smooth,
    "sign": Site.require_smooth,
    "tan": lambda site, form, expr: site.require(special.apply("cos", form), Signs.NONZERO, Apply("cos", (expr,))),
    "arcsin": _arc,
    "arccos": _arc,
    "gamma": lambda site, form, expr: site.require(form, Signs.POSITIVE, expr, Need.GENERIC),
    "digamma": lambda site, form, expr: site.require(form, Signs.POSITIVE, expr, Need.GENERIC),
    "factorial": lambda site, form, expr: site.require(form, Signs.NONNEGATIVE, expr),
    "binomial": _binomial,
    "max": _meeting,
    "min": _meeting,
}


def indicator(condition: Statement, site: Site) -> Form:
    match condition:
        case Relation(comparison, left, right) if left.is_scalar:
            first, second = lower.scalar(left, site), lower.scalar(right, site)
            _meeting(site, first, second, left, right)
            return steps.holds(comparison, first - second)
        case All(parts):
            return multiply(site.space, (indicator(part, site) for part in parts))
        case Implies(premise, conclusion):
            return 1 - indicator(premise, site) * (1 - indicator(conclusion, site))
    raise Unsupported("only a comparison of scalars can be turned into an indicator")


def cases(expr: Cases, at: Place, site: Site) -> Form:
    space = site.space
    result, left_over = space.zero, space.one
    for value, condition in (*expr.branches, (expr.otherwise, None)):
        if not left_over:
            break
        if value is None:
            site.demand(-left_over, Signs.NONNEGATIVE, lambda: All(()), Need.EVIDENT)
            break
        holds = space.one if condition is None else indicator(condition, site.under_mask(left_over != space.one))
        mask = rewritten(left_over * holds, assumed=False)
        if mask:
            result += mask * lower.entry(value, at, site.under_mask(mask != space.one))
        left_over -= mask
    return result
