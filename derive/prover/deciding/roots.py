"""Taking square roots and absolute values out of an inequality, one at a time."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from derive.prover.forms import factoring, signs
from derive.prover.forms.form import Factor, Form, Op, Rational

HALF = Fraction(1, 2)


def is_nonnegative(form: Form, decide: Callable[[Form], bool], depth: int) -> bool:
    """`decide` says whether a form with fewer of them was shown not to be negative."""

    def holds(simpler: Form) -> bool:
        return decide(simpler) or is_nonnegative(simpler, decide, depth - 1)

    if not depth:
        return False
    for factor in form.factors:
        if factor.op is Op.SIGN and (line := _line(form, factor, 1)):
            rest, slope = line  # a straight line in a sign is least at −1 or at 1
            return holds(rest + slope) and holds(rest - slope)
    lines = [(factor, line) for factor in form.factors if factor.op is Op.ABS and (line := _line(form, factor, HALF))]
    for subtracted in (True, False):
        for factor, (rest, slope) in lines:
            if signs.is_nonnegative(-slope if subtracted else slope):
                term = slope * form.space.term(((factor, HALF),))
                excess = term * term - rest * rest
                return holds(rest) and holds(-excess) if subtracted else holds(excess)
    return False


def _line(form: Form, factor: Factor, exponent: Rational) -> tuple[Form, Form] | None:
    """a and b, where the form is a + b times that power of the factor."""
    terms = {monomial: c for monomial, c in form if any(own == factor for own, _ in monomial)}
    if not all((factor, exponent) in monomial for monomial in terms):
        return None
    part = Form(form.space, terms)
    return form - part, factoring.divided(part, {factor: exponent})
