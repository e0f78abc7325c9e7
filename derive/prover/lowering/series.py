"""Infinite sums whose terms are a polynomial times rᵏ, or times rᵏ/k!."""

from __future__ import annotations

from dataclasses import replace

from derive.language.calculus import Reduction
from derive.language.expr import Constant
from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.deciding.rewriting import rewritten
from derive.prover.forms import heads, signs
from derive.prover.forms.form import Form, Op, Tensor, Variable, add, multiply
from derive.prover.lowering import binders, lower, reductions
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Site
from derive.prover.rules import derivative, functions, raising, special

NO_RULE = "no rule sums this series"


def finite_or_infinite(expr: Reduction, at: Place, site: Site) -> Form:
    if expr.high != Constant("infinity"):
        return reductions.reduction(expr, at, site)
    space, low = site.space, lower.scalar(expr.low, site)
    space.cite(Law.SERIES)
    if expr.operation != "sum":
        raise Unsupported(NO_RULE)
    site.take_on_so_far()
    counter = space.variable(expr.variable, ())
    counter.integer, counter.lowest = True, 0
    inner = replace(site.bind({expr.variable: Tensor(low + space.atom(counter))}), demands=[], of_claim=False)
    mask, term = reductions.masked_term(expr, space.one, at, inner)
    binders.pass_out(inner, site, [counter], strict=True)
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
    result = functions.exp(r) if factorial else raising.reciprocal(1 - r)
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
        for form in (exponent * raising.reciprocal(space.atom(counter)), *(b.form for b in base))
    ):
        raise Unsupported(NO_RULE)
    return heads.substitute(power, counter, Tensor(space.one))
