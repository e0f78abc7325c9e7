"""Infinite sums whose terms are a polynomial times rᵏ, or times rᵏ/k!."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from derive.language.calculus import Reduction
from derive.prover import derivative, functions, heads, lowering_binders, lowering_sums, signs, special
from derive.prover.budget import Unsupported
from derive.prover.form import Form, Op, Tensor, Variable, add, multiply
from derive.prover.rewriting import rewritten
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
    term = rewritten(mask * term, assumed=False)
    return add(space, (_summed(space.term(own), counter) * coefficient for own, coefficient in term))


def _summed(term: Form, counter: Variable) -> Form:
    """The sum from 0 on of one term."""
    space = term.space
    k = space.atom(counter)
    ((monomial, _),) = term
    exponents = dict(monomial)
    degree = exponents.pop(k.factors[0], 0)
    factorial = exponents.pop(special.gamma(k + 1).factors[0], 0)
    powers = {factor: exponent for factor, exponent in exponents.items() if counter in factor.variables}
    rates = [_rate(space.term((item,)), counter) for item in powers.items()]
    rate = multiply(space, rates)
    converges = factorial or all(signs.is_positive(1 + rate * way) for way in (1, -1))
    if degree < 0 or factorial not in (0, -1) or not converges:
        raise Unsupported(NO_RULE)
    name = space.variable(counter.symbol, ())
    r = space.atom(name)
    result = functions.exp(r) if factorial else functions.reciprocal(1 - r)
    for _ in range(int(degree)):
        result = r * derivative.derivative(result, derivative.By(name))
    fixed = space.term(tuple(item for item in exponents.items() if item[0] not in powers))
    return fixed * heads.substitute(result, name, Tensor(rate))


def _rate(power: Form, counter: Variable) -> Form:
    """The r of a power rᵏ."""
    space, (factor,) = power.space, power.factors
    if factor.op not in (Op.EXP, Op.POWER):
        raise Unsupported(NO_RULE)
    *base, (exponent, _) = heads.opened(space, factor.atoms[0]).arguments
    if any(
        counter in form.variables
        for form in (exponent * functions.reciprocal(space.atom(counter)), *(b.form for b in base))
    ):
        raise Unsupported(NO_RULE)
    return heads.substitute(power, counter, Tensor(space.one))
