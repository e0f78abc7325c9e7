"""How each head is applied to new arguments."""

from __future__ import annotations

from collections.abc import Callable

from derive.prover.forms import heads, positions
from derive.prover.forms.form import Form, Head, Op, Rational
from derive.prover.forms.heads import Opened
from derive.prover.forms.space import Space
from derive.prover.rules import (
    arbitrary,
    functions,
    integrals,
    lookups,
    matrices,
    optima,
    pairs,
    special,
    spectra,
    steps,
)


def build(space: Space, head: Head, parts: Opened, exponent: Rational) -> Form:
    if head.op is Op.EXP:
        return functions.exp(parts.form * exponent)
    if head.op is Op.ABS:
        return functions.magnitude(parts.form, exponent)
    return heads.raised(RULES[head.op](space, parts), exponent)


def _forms(parts: Opened) -> list[Form]:
    return [form for form, _ in parts.arguments]


RULES: dict[Op, Callable[[Space, Opened], Form]] = {
    Op.LOOKUP: lambda space, f: lookups.lookup(space, f.tag, _forms(f)),
    Op.POSITION: lambda space, f: positions.position(space, *f.ports),
    Op.DELTA: lambda space, f: steps.delta(space, *f.ports),
    Op.IS_ZERO: lambda _, f: steps.is_zero(f.form),
    Op.SIGN: lambda _, f: steps.sign(f.form),
    Op.STEP: lambda _, f: steps.step(f.form),
    Op.BASE: lambda _, f: f.form,
    Op.LOG: lambda _, f: functions.log(f.form),
    Op.POWER: lambda _, f: functions.whole_power(*_forms(f)),
    Op.PRODUCT: lambda _, f: functions.product(f.form, *f.arguments[0].indices),
    Op.MAXIMUM: lambda _, f: functions.largest(f.arguments[0]),
    Op.FUNCTION: lambda _, f: special.apply(f.tag, *_forms(f)),
    Op.INVERSE: lambda _, f: matrices.inverse(f.arguments[0], *f.ports),
    Op.DETERMINANT: lambda _, f: matrices.determinant(f.arguments[0]),
    Op.MATRIX_POWER: lambda _, f: matrices.power(f.arguments[0], f.arguments[1].form, *f.ports),
    Op.MATRIX_ROOT: lambda _, f: spectra.root(f.arguments[0], *f.ports),
    Op.EIGENVALUE: lambda _, f: spectra.eigenvalue(f.arguments[0], *f.ports),
    Op.SINGULAR_VALUE: lambda _, f: spectra.singular_value(f.arguments[0], *f.ports),
    Op.NUCLEAR_NORM: lambda _, f: spectra.nuclear_norm(f.arguments[0]),
    Op.PAIR: lambda _, f: pairs.pair(f.form, f.arguments[1].form, *f.ports),
    Op.CALL: lambda space, f: arbitrary.call(space, f.tag, f.arguments, f.ports),
    Op.EXPECTATION: lambda _, f: integrals.expectation(f.form, f.binds, f.tag, f.arguments[1:]),
    Op.INTEGRAL: lambda _, f: integrals.integral(f.form, f.binds[0], *integrals.bounds_of(f)),
    Op.OPTIMUM: lambda _, f: optima.optimum(f.form, f.binds[0], f.tag, f.ports, f.arguments[1:]),
    Op.ROOT: lambda _, f: optima.root(f),
    Op.RECURRENCE: lambda _, f: optima.recurrence(f),
}
