"""Whole powers and reciprocals."""

from __future__ import annotations

from derive.prover.budget import LARGEST_POWER, NUMBER_BITS, OutOfWork, Unsupported
from derive.prover.forms import factoring, heads
from derive.prover.forms.form import Form, Op, Rational, Tensor, add, multiply, whole


def power(form: Form, exponent: int) -> Form:
    space = form.space
    if exponent == 1:
        return form
    if exponent == 0:
        return space.one
    if exponent < 0:
        return power(reciprocal(form), -exponent)
    if len(form) <= 1:
        return add(space, (_term_power(form, exponent) for _ in form.terms))
    if exponent > LARGEST_POWER:
        raise OutOfWork
    return multiply(space, [form] * exponent)


def _term_power(form: Form, exponent: int) -> Form:
    ((monomial, coefficient),) = form
    bits = max(coefficient.numerator.bit_length(), coefficient.denominator.bit_length()) - 1
    if bits * exponent > NUMBER_BITS or exponent.bit_length() > LARGEST_POWER:
        raise OutOfWork
    terms = form.space.settle({factor: whole(own * exponent) for factor, own in monomial})
    return Form(form.space, dict(terms)) * coefficient**exponent


def reciprocal(form: Form) -> Form:
    coefficient, parts = factoring.factorise(form)
    if not coefficient:
        raise Unsupported("it divides by zero")
    return multiply(form.space, (part_power(part, -exponent) for part, exponent in parts.items())) / coefficient


def part_power(part: Form, exponent: Rational) -> Form:
    """A power of one irreducible part."""
    lone = part.lone
    if lone is not None and lone.op is not None:
        return part.space.atom(lone.head, lone.indices, exponent)
    if exponent >= 0:
        return power(part, int(exponent))
    return heads.opaque(part.space, Op.BASE, [Tensor(part)], exponent=exponent)
