"""Differentiation by the product and chain rules. The caller has listed the kinks, where these rules fail."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from derive.prover import (
    builders,
    contraction,
    functions,
    heads,
    integrals,
    matrices,
    optima,
    positions,
    special,
    steps,
)
from derive.prover.budget import Unsupported
from derive.prover.form import (
    Atom,
    Factor,
    Form,
    Index,
    Monomial,
    Op,
    Rational,
    Tensor,
    Variable,
    accumulate,
    add,
    multiply,
)

if TYPE_CHECKING:
    from derive.prover.heads import Opened
    from derive.prover.space import Space


class By(NamedTuple):
    """One entry of a variable about which nothing is assumed."""

    variable: Variable
    indices: tuple[Index, ...] = ()


def derivative(form: Form, by: By) -> Form:
    space = form.space
    terms: dict[Monomial, Rational] = {}
    once = heads.once_per_head(space, lambda atom: _atom_slope(space, atom, by))

    def slope_of(atom: Atom) -> Form:
        return once(atom) if atom[0].arguments else _atom_slope(space, atom, by)

    slopes = {f: _sum_slope(space, f, slope_of) for f in form.factors if f.bound and by.variable in f.variables}
    for monomial, coefficient in form:
        for place, (factor, exponent) in enumerate(monomial):
            if by.variable not in factor.variables:
                continue
            rest = space.term(monomial[:place] + monomial[place + 1 :])
            if factor.bound:
                slope = slopes[factor] * functions.power(space.term(((factor, 1),)), int(exponent) - 1) * exponent
            else:
                slope = slope_of((factor.head, factor.indices, exponent))
            accumulate(terms, rest * slope, coefficient)
    return Form(space, terms)


def gradient(form: Form, variable: Variable) -> Tensor:
    indices = tuple(map(form.space.index, variable.axes))
    return Tensor(derivative(form, By(variable, indices)), indices)


def _sum_slope(space: Space, factor: Factor, slope_of: Callable[[Atom], Form]) -> Form:
    atoms, summed = contraction.open_up(space, ((factor, 1),))
    slopes = enumerate(map(slope_of, atoms))
    return add(space, (contraction.attach(atoms[:at] + atoms[at + 1 :], slope, summed) for at, slope in slopes))


def _atom_slope(space: Space, atom: Atom, by: By) -> Form:
    head, indices, exponent = atom
    heads.require_continuous(atom, by.variable)
    if by.variable not in head.variables:
        return space.zero
    if head == by.variable:
        inner = multiply(space, (steps.delta(space, *pair) for pair in zip(indices, by.indices, strict=True)))
        return space.atom(head, indices, exponent - 1) * inner * exponent
    parts = heads.opened(space, atom)
    if head.op in LOGARITHMIC:
        return space.atom(*atom) * LOGARITHMIC[head.op](parts, by) * exponent
    if head.op not in SLOPES:
        raise Unsupported(f"no rule differentiates this {head.op.name.lower()}")
    inner = SLOPES[head.op](space, parts, by)
    return space.atom(head, indices, exponent - 1) * inner * exponent if inner else inner


def _log_slope(parts: Opened, by: By) -> Form:
    return derivative(parts.form, by) * functions.reciprocal(parts.form)


def _power(parts: Opened, by: By) -> Form:
    require_fixed(parts.arguments[1:], by)
    return parts.arguments[1].form * _log_slope(parts, by)


def _determinant(parts: Opened, by: By) -> Form:
    row, column = parts.arguments[0].indices
    return contraction.total(
        matrices.inverse(parts.arguments[0], column, row) * derivative(parts.form, by), row, column
    )


def require_fixed(arguments: list[Tensor], by: By) -> None:
    if any(by.variable in form.variables for form, _ in arguments):
        raise Unsupported("it differentiates by a whole number")


def _lookup(space: Space, parts: Opened, by: By) -> Form:
    require_fixed(parts.arguments, by)
    pairs = zip(parts.arguments, by.indices, strict=True)
    return multiply(space, (steps.is_zero(place - positions.position(space, index)) for (place, _), index in pairs))


def _inverse(space: Space, parts: Opened, by: By) -> Form:
    matrix, (row, column) = parts.arguments[0], parts.ports
    left, right = matrix.indices
    half = contraction.total(matrices.inverse(matrix, row, left) * derivative(matrix.form, by), left)
    return -contraction.total(half * matrices.inverse(matrix, right, column), right)


def _matrix_power(space: Space, parts: Opened, by: By) -> Form:
    require_fixed(parts.arguments[1:], by)
    (matrix, (exponent, _)), (row, column) = parts.arguments, parts.ports
    if exponent.running:
        raise Unsupported("it differentiates a matrix power whose exponent is summed over")
    left, right = matrix.indices
    step = space.index(space.range(exponent))
    before = positions.position(space, step)
    sides = matrices.power(matrix, before - 1, row, left) * matrices.power(matrix, exponent - before, right, column)
    return contraction.total(sides * derivative(matrix.form, by), left, right, step)


def _call(space: Space, parts: Opened, by: By) -> Form:
    callee: builders.Callee = parts.tag
    count = len(parts.arguments) // 2
    require_fixed(parts.arguments[count:], by)
    result = space.zero
    for place, (form, axes) in enumerate(parts.arguments[:count]):
        inner = derivative(form, by)
        if not inner:
            continue
        if not axes:
            result += inner * raised_order(space, parts, place, space.one)
            continue
        at = bisect(callee.slopes, place)
        port = callee.outputs + sum(len(parts.arguments[earlier].indices) for earlier in callee.slopes[:at])
        deeper = callee._replace(slopes=(*callee.slopes[:at], place, *callee.slopes[at:]))
        outer = builders.call(space, deeper, parts.arguments, (*parts.ports[:port], *axes, *parts.ports[port:]))
        result += contraction.total(outer * inner, *axes)
    return result


def raised_order(space: Space, call: Opened, place: int, order: Form) -> Form:
    """An arbitrary function differentiated `order` more times by its scalar argument at `place`."""
    arguments = list(call.arguments)
    at = len(arguments) // 2 + place
    arguments[at] = Tensor(arguments[at].form + order)
    return builders.call(space, call.tag, arguments, call.ports)


def repeated(form: Form, variable: Variable, order: Form) -> Form:
    """A derivative of symbolic order, of a linear combination of arbitrary functions of the variable itself."""
    space = form.space
    own = space.atom(variable)

    def differentiated(monomial: Monomial) -> Form:
        moving = space.term(tuple(item for item in monomial if variable in item[0].variables)).lone
        if moving is not None and moving.op is Op.CALL:
            call = heads.opened(space, moving.atoms[0])
            places = [place for place, (inner, _) in enumerate(call.arguments) if variable in inner.variables]
            if len(places) == 1 and call.arguments[places[0]] == Tensor(own) and 2 * places[0] < len(call.arguments):
                rest = space.term(tuple(item for item in monomial if item[0] != moving))
                return rest * raised_order(space, call, places[0], order)
        raise Unsupported("it takes a derivative of symbolic order")

    return add(space, (differentiated(monomial) * coefficient for monomial, coefficient in form))


# The derivative of the atom, divided by the atom.
LOGARITHMIC: dict[Op, Callable[[Opened, By], Form]] = {
    Op.EXP: lambda f, by: derivative(f.form, by),
    Op.ABS: _log_slope,
    Op.POWER: _power,
    Op.PRODUCT: lambda f, by: contraction.total(_log_slope(f, by), *f.arguments[0].indices),
    Op.DETERMINANT: _determinant,
}

SLOPES: dict[Op, Callable[[Space, Opened, By], Form]] = {
    Op.LOOKUP: _lookup,
    Op.IS_ZERO: lambda space, f, by: space.zero,
    Op.SIGN: lambda space, f, by: space.zero,
    Op.BASE: lambda _, f, by: derivative(f.form, by),
    Op.LOG: lambda _, f, by: _log_slope(f, by),
    Op.FUNCTION: lambda _, f, by: special.slope(f.tag, f.form) * derivative(f.form, by),
    Op.INVERSE: _inverse,
    Op.MATRIX_POWER: _matrix_power,
    Op.CALL: _call,
    Op.EXPECTATION: lambda _, f, by: integrals.expectation_slope(f, by),
    Op.INTEGRAL: lambda _, f, by: integrals.integral_slope(f, by),
    Op.ROOT: lambda _, f, by: optima.root_slope(f, by),
    Op.RECURRENCE: lambda _, f, by: optima.recurrence_slope(f, by),
}
