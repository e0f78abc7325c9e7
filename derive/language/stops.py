"""The stop-gradient: it has the value of its operand, and a derivative does not see through it."""

from __future__ import annotations

from collections.abc import Callable

from derive.language.calculus import At, Derivative
from derive.language.definitions import Call, Definition, fresh, substitute
from derive.language.expr import ZERO, Expr, Operand, ShapeError, Symbol, as_expr
from derive.language.node import Node

_TEMPLATE = r"\operatorname{sg}(#1)"


def stop_gradient(operand: Operand) -> Expr:
    value = as_expr(operand)
    slot = Symbol("u", value.shape)
    return Definition(_TEMPLATE, (slot,), slot)(value)


def past_stops(operand: Expr, by: Expr, differentiate: Callable[[Expr], Expr]) -> Expr:
    """Inside each stop the variable gives way to a twin, which takes its value only after the derivative."""
    variable = Derivative(ZERO, by).symbol
    if not _has_stop(operand):
        return differentiate(operand)
    if variable.axes:
        raise ShapeError("a stop-gradient is read for a whole vector or matrix, not for the members of a family")
    twin = fresh(variable, {part.name for part in operand.walk() if isinstance(part, Symbol)})

    def held(part: Node) -> Node:
        if isinstance(part, Call) and part.definition.template == _TEMPLATE:
            return substitute(part, {variable: twin})
        if isinstance(part, Call):
            return held(part.meaning)
        if isinstance(part, At) and _has_stop(part.body) and any(variable in own.free_symbols for own in part.values):
            if not all(isinstance(own, Call) and own.definition.template == _TEMPLATE for own in part.values):
                raise ShapeError("a derivative of a stop-gradient that was itself taken at a point is not read")
        return part if variable in part.binds else part.map(held)

    free = held(operand)
    assert isinstance(free, Expr)
    return At(differentiate(free), (twin,), (stop_gradient(variable),))


def _has_stop(tree: Node) -> bool:
    calls = [part for part in tree.walk() if isinstance(part, Call)]
    return any(call.definition.template == _TEMPLATE or _has_stop(call.meaning) for call in calls)
