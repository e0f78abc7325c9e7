"""The sign of a constant such as e³ − 20, by interval arithmetic."""

from __future__ import annotations

from typing import Any

from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Atom, Form, Op, Rational

BITS = 128
LARGEST_EXPONENT = 10**6
OPS = frozenset({Op.VARIABLE, Op.BASE, Op.ABS, Op.EXP, Op.LOG, Op.FUNCTION})


class _NotConstant(Exception):
    pass


def sign_of(form: Form) -> Signs:
    if not form.variables <= {form.space.pi} or form.free or any(head.op not in OPS for head in form.heads()):
        return Signs.ANY
    from mpmath import MPIntervalContext

    context = MPIntervalContext()
    context.prec = BITS
    try:
        value = _value(context, form)
    except _NotConstant:
        return Signs.ANY
    return Signs.POSITIVE if value.a > 0 else Signs.NEGATIVE if value.b < 0 else Signs.ANY


def _number(context: Any, number: Rational) -> Any:
    return context.mpf(number.numerator) / number.denominator


def _value(context: Any, form: Form) -> Any:
    total = context.mpf(0)
    for monomial, coefficient in form:
        term = _number(context, coefficient)
        for factor, exponent in monomial:
            term *= _atom(context, (factor.head, factor.indices, exponent))
        total += term
    return total


def _atom(context: Any, atom: Atom) -> Any:
    head, _, exponent = atom
    if head.op is Op.VARIABLE:
        return context.pi ** int(exponent)
    inner = _value(context, head.arguments[0].form)
    if not abs(inner * _number(context, exponent)).b < LARGEST_EXPONENT and head.op in (Op.EXP, Op.FUNCTION):
        raise _NotConstant
    match head.op, head.tag:
        case Op.EXP, _:
            return context.exp(inner * _number(context, exponent))
        case Op.ABS, _ if 0 not in inner:
            return context.exp(context.log(abs(inner)) * _number(context, exponent))
        case Op.LOG, _ if 0 not in inner:
            return context.log(abs(inner)) ** int(exponent)
        case Op.BASE, _:
            return inner ** int(exponent)
        case Op.FUNCTION, "sin" | "cos":
            return getattr(context, head.tag)(inner) ** int(exponent)
    raise _NotConstant
