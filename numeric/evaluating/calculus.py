"""Rules for finite sums and products, derivatives and recurrences."""

from __future__ import annotations

from operator import matmul, mul

import numpy as np

from numeric.budget import MAX_DERIVATIVE_ORDER, MAX_RECURRENCE_STEPS, WORK_PER_CALL, OverBudget
from numeric.evaluating.algebra import fold
from numeric.evaluating.frame import Frame, Rule
from numeric.tree import Term
from numeric.values import arrays, dual, functions
from numeric.values.arrays import Array
from numeric.values.dual import Dual, Value, blank, dims, linear, primal, select

# How two terms combine, and the term that changes nothing.
REDUCTIONS = {
    "product": (mul, 1.0),
    "matrix product": (matmul, 1.0),
    "max": (functions.maximum, -np.inf),
    "min": (functions.minimum, np.inf),
}


def _let(frame: Frame, term: Term) -> Value:
    return frame.within(dict(zip(term.binds, map(frame.value, term.args[1:]), strict=True))).value(term.args[0])


def terms_of(frame: Frame, term: Term, numbers: Array, counted: Array) -> tuple[Value, Array]:
    """The body at each of the numbers along a new axis, and which of them count after any "where"."""
    length = len(numbers)
    inner = frame.within({term.binds[0]: frame.cast(numbers)}, axis=length)
    body, unknown = term.args[0], np.zeros((1, 1), bool)
    inner = inner if counted.all() else inner.only(counted)
    while body.op == "where":
        holds = inner.value(body.args[1])
        unknown, counted = unknown | (counted & arrays.undefined(holds)), counted & (holds != 0)
        body, inner = body.args[0], inner.only(counted)
    values = inner.value(body)
    inner.reserve(int(np.prod(dims(values))), values, counted)
    return frame.spread_out(blank(unknown, values), length), counted


def _reduce(frame: Frame, term: Term) -> Value:
    """Limits may differ across the batch, so the longest range is evaluated and the excess is masked."""
    low, high = map(frame.plain, term.args[1:])
    whole = (low % 1 == 0) & (high % 1 == 0)
    count = np.where(whole, high - low + 1, 0)
    length = max(1, int(count.max()))
    frame.reserve(length, low)
    offsets = frame.along(np.arange(float(length)))
    values, counted = terms_of(frame, term, low + offsets, offsets < count)
    return blank(~whole, combine(frame, term.data, values, counted))


def combine(frame: Frame, operation: str, values: Value, counted: Array) -> Value:
    if operation == "sum":
        kept = values if counted.all() else linear(lambda array: np.where(counted, array, 0), values)
        return linear(lambda array: array.sum(axis=0), kept)
    function, neutral = REDUCTIONS[operation]
    filler = np.eye(dims(values)[0]) if operation == "matrix product" else np.full(dims(values), neutral)
    result = fold(function, frame.spread_out(select(counted, values, frame.cast(filler)), len(primal(values))))
    if operation in ("max", "min"):
        return blank(~arrays.lift(counted, frame.depth + 3).any(axis=0), result)
    return frame.noted(result)


def _stack(frame: Frame, term: Term) -> Value:
    size = frame.size(term.args[1])
    rows, _ = terms_of(frame, term, frame.along(np.arange(1.0, size + 1)), np.ones((1, 1), bool))
    return linear(lambda array: np.moveaxis(array[..., 0, :], 0, -2), rows)


def jacobian(frame: Frame, body: Term, name: str, directions: Array) -> tuple[Value, Value]:
    """The body, and the slopes of its entries (one row each) as the variable moves in each direction."""
    inner = frame.within({name: Dual(frame.names[name], directions, frame.level + 1)}, axis=len(directions), level=1)
    result = inner.value(body)
    slopes = frame.spread_out(dual.reshape(dual.slope_of(result, inner.level), -1, 1), len(directions))
    plain = linear(lambda array: arrays.lift(array, frame.depth + 3)[0], dual.split(result, inner.level)[0])
    return plain, linear(lambda array: np.moveaxis(array[..., 0], 0, -1), slopes)


def _derivative(frame: Frame, term: Term) -> Value:
    """`by` picks entries of the variable, so evaluating it on their serial numbers tells which ones move."""
    body, by, order = term.args
    name, is_gradient = term.data
    rows, columns = dims(frame.names[name])
    serials = np.arange(float(rows * columns)).reshape(rows, columns)
    picked = serials if by.op == "variable" else frame.bind({name: frame.cast(serials)}).plain(by)
    by_dims = dims(picked)
    count = by_dims[0] * by_dims[1]
    frame.reserve(count * rows * columns, picked, frame.names[name])
    picked = arrays.lift(picked, frame.depth + 2)
    entries = np.moveaxis(picked.reshape(*picked.shape[:-2], count), -1, 0)[..., None, None]
    directions = frame.cast((entries == serials).astype(float))
    if count == 1:
        result = _repeated(frame, body, name, directions[0], frame.plain(order))
    else:
        result = jacobian(frame, body, name, directions)[1]
        result = dual.reshape(result, *by_dims) if is_gradient else result
    return blank(arrays.any_entry(arrays.undefined(picked)), result)


def _repeated(frame: Frame, body: Term, name: str, direction: Array, orders: Array) -> Value:
    """Derivatives in one direction, of an order that may differ across the batch."""
    valid = (orders >= 0) & (orders % 1 == 0)
    highest = int(np.where(valid, orders, 0).max())
    point = frame.names[name]
    for level in range(1, min(highest, MAX_DERIVATIVE_ORDER) + 1):
        point = Dual(point, direction, frame.level + level)
    nested = frame.within({name: point}, level=highest).value(body)
    result = None
    for order in np.unique(np.where(valid, orders, 0)):
        derivative = nested
        for level in range(highest, 0, -1):
            take = dual.slope_of if level <= order else lambda value, level: dual.split(value, level)[0]
            derivative = take(derivative, frame.level + level)
        result = derivative if result is None else select(orders == order, derivative, result)
    return blank(~valid, result)


def _recurrence(frame: Frame, term: Term) -> Value:
    body, start, steps_term = term.args
    steps = frame.plain(steps_term)
    valid = (steps >= 0) & (steps % 1 == 0)
    longest = int(np.where(valid, steps, 0).max())
    if longest > MAX_RECURRENCE_STEPS:
        raise OverBudget(f"a recurrence in it has more than {MAX_RECURRENCE_STEPS} steps")
    current = frame.value(start)
    for step in range(1, longest + 1):
        names = dict(zip(term.binds, (current, frame.constant(step)), strict=True))
        frame.run.budget.spend(3 * WORK_PER_CALL)
        inner, is_due = frame.within(names), steps >= step
        current = inner.value(body) if is_due.all() else select(is_due, inner.only(is_due).value(body), current)
    return frame.noted(blank(~valid, current))


RULES: dict[str, Rule] = {
    "let": _let,
    "reduce": _reduce,
    "stack": _stack,
    "derivative": _derivative,
    "recurrence": _recurrence,
}
