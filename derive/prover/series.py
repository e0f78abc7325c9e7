"""Infinite sums whose terms are a polynomial times rᵏ, or times rᵏ/k!."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.language.calculus import Reduction
from derive.prover import derivative, functions, heads, lowering_binders, lowering_sums, signs, special
from derive.prover.budget import CONSTANT_SHIFT, Unsupported
from derive.prover.form import Form, Op, Tensor, Variable, add, multiply
from derive.prover.scope import Scope

if TYPE_CHECKING:
    from derive.prover.lowering import Place

NO_RULE = "no rule sums this series"


def infinite_sum(expr: Reduction, low: Form, at: Place, scope: Scope) -> Form:
    space = scope.space
    if expr.operation != "sum":
        raise Unsupported(NO_RULE)
    scope.take_on_so_far()
    counter = space.variable(expr.variable, ())
    counter.integer, counter.lowest = True, 0
    inner = replace(scope.bind({expr.variable: Tensor(low + space.atom(counter))}), demands=[], of_claim=False)
    mask, term = lowering_sums.masked_term(expr, space.one, at, inner)
    lowering_binders.pass_out(inner, scope, [counter], strict=True)
    term *= mask
    if counter not in term.variables:
        raise Unsupported(NO_RULE)
    for shift in range(CONSTANT_SHIFT):
        # A factorial such as (k + 1)! is k! once the series starts a term earlier.
        moved = heads.substitute(term, counter, Tensor(space.atom(counter) - shift)) if shift else term
        sums = [_summed(space.term(own), counter) for own in moved.terms]
        if all(known is not None for known in sums):
            early = (heads.substitute(moved, counter, Tensor(space.number(step))) for step in range(shift))
            return add(space, (known * c for known, c in zip(sums, moved.terms.values(), strict=True))) - add(
                space, early
            )
    raise Unsupported(NO_RULE)


def _summed(term: Form, counter: Variable) -> Form | None:
    """The sum from 0 on of one term."""
    space = term.space
    k = space.atom(counter)
    ((monomial, _),) = term
    exponents = dict(monomial)
    degree = exponents.pop(k.factors[0], 0)
    factorial = exponents.pop(special.gamma(k + 1).factors[0], 0)
    powers = {factor: exponent for factor, exponent in exponents.items() if counter in factor.variables}
    rates = [_rate(space.term((item,)), counter) for item in powers.items()]
    if degree < 0 or factorial not in (0, -1) or None in rates:
        return None
    rate = multiply(space, filter(None, rates))
    if (
        not factorial
        and not signs.is_positive(1 - rate * rate)
        and not all(signs.is_positive(1 + rate * s) for s in (1, -1))
    ):
        return None
    name = space.variable(counter.symbol, ())
    r = space.atom(name)
    result = functions.exp(r) if factorial else functions.reciprocal(1 - r)
    for _ in range(int(degree)):
        result = r * derivative.derivative(result, derivative.By(name))
    fixed = space.term(tuple(item for item in exponents.items() if item[0] not in powers))
    return fixed * heads.substitute(result, name, Tensor(rate))


def _rate(power: Form, counter: Variable) -> Form | None:
    """The r of a power rᵏ."""
    space, (factor,) = power.space, power.factors
    if factor.op not in (Op.EXP, Op.POWER):
        return None
    *base, (exponent, _) = heads.opened(space, factor.atoms[0]).arguments
    if any(
        counter in form.variables
        for form in (exponent * functions.reciprocal(space.atom(counter)), *(b.form for b in base))
    ):
        return None
    return heads.substitute(power, counter, Tensor(space.one))
