"""The derivative of each head."""

from __future__ import annotations

from collections.abc import Callable

from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.forms import contraction, positions
from derive.prover.forms.form import Form, Op, multiply
from derive.prover.forms.heads import Opened
from derive.prover.forms.space import Space
from derive.prover.rules import arbitrary, derivative, integrals, matrices, optima, raising, special, spectra, steps
from derive.prover.rules.derivative import By


def _log_slope(parts: Opened, by: By) -> Form:
    return derivative.derivative(parts.form, by) * raising.reciprocal(parts.form)


def _power(parts: Opened, by: By) -> Form:
    derivative.require_fixed(parts.arguments[1:], by)
    return parts.arguments[1].form * _log_slope(parts, by)


def _determinant(parts: Opened, by: By) -> Form:
    parts.form.space.cite(Law.DETERMINANT_SLOPE)
    row, column = parts.arguments[0].indices
    return contraction.total(
        matrices.inverse(parts.arguments[0], column, row) * derivative.derivative(parts.form, by), row, column
    )


def _lookup(space: Space, parts: Opened, by: By) -> Form:
    derivative.require_fixed(parts.arguments, by)
    pairs = zip(parts.arguments, by.indices, strict=True)
    return multiply(space, (steps.is_zero(place - positions.position(space, index)) for (place, _), index in pairs))


def _inverse(space: Space, parts: Opened, by: By) -> Form:
    space.cite(Law.INVERSE_SLOPE)
    matrix, (row, column) = parts.arguments[0], parts.ports
    left, right = matrix.indices
    half = contraction.total(matrices.inverse(matrix, row, left) * derivative.derivative(matrix.form, by), left)
    return -contraction.total(half * matrices.inverse(matrix, right, column), right)


def _matrix_power(space: Space, parts: Opened, by: By) -> Form:
    derivative.require_fixed(parts.arguments[1:], by)
    (matrix, (exponent, _)), (row, column) = parts.arguments, parts.ports
    if exponent.running:
        raise Unsupported("it differentiates a matrix power whose exponent is summed over")
    left, right = matrix.indices
    step = space.index(space.range(exponent))
    before = positions.position(space, step)
    sides = matrices.power(matrix, before - 1, row, left) * matrices.power(matrix, exponent - before, right, column)
    return contraction.total(sides * derivative.derivative(matrix.form, by), left, right, step)


# The derivative of the atom, divided by the atom.
LOGARITHMIC: dict[Op, Callable[[Opened, By], Form]] = {
    Op.EXP: lambda f, by: derivative.derivative(f.form, by),
    Op.ABS: _log_slope,
    Op.POWER: _power,
    Op.PRODUCT: lambda f, by: contraction.total(_log_slope(f, by), *f.arguments[0].indices),
    Op.DETERMINANT: _determinant,
}

SLOPES: dict[Op, Callable[[Space, Opened, By], Form]] = {
    Op.LOOKUP: _lookup,
    Op.IS_ZERO: lambda space, f, by: space.zero,
    Op.SIGN: lambda space, f, by: space.zero,
    Op.BASE: lambda _, f, by: derivative.derivative(f.form, by),
    Op.LOG: lambda _, f, by: _log_slope(f, by),
    Op.FUNCTION: lambda _, f, by: special.slope(f.tag, f.form) * derivative.derivative(f.form, by),
    Op.INVERSE: _inverse,
    Op.MATRIX_POWER: _matrix_power,
    Op.NUCLEAR_NORM: lambda _, f, by: spectra.nuclear_slope(f, by),
    Op.CALL: arbitrary.slope,
    Op.EXPECTATION: lambda _, f, by: integrals.expectation_slope(f, by),
    Op.INTEGRAL: lambda _, f, by: integrals.integral_slope(f, by),
    Op.ROOT: lambda _, f, by: optima.root_slope(f, by),
    Op.RECURRENCE: lambda _, f, by: optima.recurrence_slope(f, by),
}
