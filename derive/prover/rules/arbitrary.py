"""Functions about which nothing is known, and their derivatives."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Sequence
from itertools import permutations, product
from typing import NamedTuple

from derive.prover.budget import Unsupported
from derive.prover.forms import contraction, heads
from derive.prover.forms.form import Form, Index, Monomial, Op, Tensor, Variable, add
from derive.prover.forms.heads import Opened
from derive.prover.forms.space import Space
from derive.prover.rules import derivative
from derive.prover.rules.derivative import By


def slope(space: Space, parts: Opened, by: By) -> Form:
    callee: Callee = parts.tag
    count = len(parts.arguments) // 2
    derivative.require_fixed(parts.arguments[count:], by)
    result = space.zero
    for place, (form, axes) in enumerate(parts.arguments[:count]):
        inner = derivative.derivative(form, by)
        if not inner:
            continue
        if not axes:
            result += inner * raised_order(space, parts, place, space.one)
            continue
        at = bisect(callee.slopes, place)
        port = callee.outputs + sum(len(parts.arguments[earlier].indices) for earlier in callee.slopes[:at])
        deeper = callee._replace(slopes=(*callee.slopes[:at], place, *callee.slopes[at:]))
        outer = call(space, deeper, parts.arguments, (*parts.ports[:port], *axes, *parts.ports[port:]))
        result += contraction.total(outer * inner, *axes)
    return result


def raised_order(space: Space, called: Opened, place: int, order: Form) -> Form:
    """An arbitrary function differentiated `order` more times by its scalar argument at `place`."""
    arguments = list(called.arguments)
    at = len(arguments) // 2 + place
    arguments[at] = Tensor(arguments[at].form + order)
    return call(space, called.tag, arguments, called.ports)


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
