"""How each head is applied to new arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations, product
from typing import TYPE_CHECKING, NamedTuple

from derive.prover import functions, heads, integrals, matrices, optima, positions, special, steps
from derive.prover.form import Form, Head, Index, Op, Rational, Tensor

if TYPE_CHECKING:
    from derive.prover.heads import Opened
    from derive.prover.space import Space


class Callee(NamedTuple):
    """An arbitrary function, and the arguments with axes by which it has been differentiated, in rising order.

    The head's arguments are the function's, then for each one the order of the derivative by it if it is a scalar.
    Its ports are the `outputs` of the result, then the axes of each argument in `slopes`.
    """

    name: str
    layout: tuple[tuple[bool, bool], ...]
    outputs: int
    slopes: tuple[int, ...] = ()


def call(space: Space, callee: Callee, arguments: Sequence[Tensor], ports: tuple[Index, ...]) -> Form:
    """Mixed partial derivatives commute."""
    blocks: dict[int, list[range]] = {}
    start = callee.outputs
    for place in callee.slopes:
        blocks.setdefault(place, []).append(range(start, start := start + len(arguments[place].indices)))
    orders = []
    for choice in product(*map(permutations, blocks.values())):
        space.budget.spend(10)
        orders.append((*range(callee.outputs), *(port for group in choice for block in group for port in block)))
    return heads.opaque(space, Op.CALL, arguments, tag=callee, ports=ports, port_symmetries=orders[1:])


def build(space: Space, head: Head, parts: Opened, exponent: Rational) -> Form:
    if head.op is Op.EXP:
        return functions.exp(parts.form * exponent)
    if head.op is Op.ABS:
        return functions.magnitude(parts.form, exponent)
    return heads.raised(RULES[head.op](space, parts), exponent)


def _forms(parts: Opened) -> list[Form]:
    return [form for form, _ in parts.arguments]


RULES: dict[Op, Callable[[Space, Opened], Form]] = {
    Op.LOOKUP: lambda space, f: positions.lookup(space, f.tag, _forms(f)),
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
    Op.CALL: lambda space, f: call(space, f.tag, f.arguments, f.ports),
    Op.EXPECTATION: lambda _, f: integrals.expectation(f.form, f.binds, f.tag, f.arguments[1:]),
    Op.INTEGRAL: lambda _, f: integrals.integral(f.form, f.binds[0], *integrals.bounds_of(f)),
    Op.OPTIMUM: lambda _, f: optima.optimum(f.form, f.binds[0], f.tag, f.ports, f.arguments[1:]),
    Op.ROOT: lambda _, f: optima.root(f),
    Op.RECURRENCE: lambda _, f: optima.recurrence(f),
}
