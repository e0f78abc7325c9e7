"""Dual numbers: a value that carries its slope through every operation.

Derivatives come out to rounding error, with no step size to choose. A derivative of a derivative nests one dual in
another, and `level` keeps their directions apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import matmul, mul, neg
from typing import Any, TypeAlias

import numpy as np

from numeric.values import arrays
from numeric.values.arrays import Array

Value: TypeAlias = Any  # an Array or a Dual


class Dual:
    __slots__ = ("level", "slope", "value")
    __array_ufunc__ = None  # so that `array * dual` reaches __rmul__

    def __init__(self, value: Value, slope: Value, level: int) -> None:
        self.value = value
        self.slope = slope
        self.level = level

    def __add__(self, other: Value) -> Value:
        level = top_level(self, other)
        (first, first_slope), (second, second_slope) = split(self, level), split(other, level)
        total = first + second
        if first_slope is not None and second_slope is not None:
            return Dual(total, first_slope + second_slope, level)
        slope: Value = second_slope if first_slope is None else first_slope
        if dims(slope) != dims(total):
            slope = slope * np.ones(dims(total))
        return Dual(total, slope, level)

    __radd__ = __add__

    def __neg__(self) -> Value:
        return linear(neg, self)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        return _product_rule(mul, self, other)

    __rmul__ = __mul__

    def __matmul__(self, other: Value) -> Value:
        return _product_rule(matmul, self, other)

    def __rmatmul__(self, other: Value) -> Value:
        return _product_rule(matmul, other, self)


def _product_rule(times: Callable[[Value, Value], Value], left: Value, right: Value) -> Dual:
    level = top_level(left, right)
    (first, first_slope), (second, second_slope) = split(left, level), split(right, level)
    if first_slope is None:
        slope = times(first, second_slope)
    elif second_slope is None:
        slope = times(first_slope, second)
    else:
        slope = times(first_slope, second) + times(first, second_slope)
    return Dual(times(first, second), slope, level)


def top_level(*values: Value) -> int:
    level = 0
    for value in values:
        if type(value) is Dual and value.level > level:
            level = value.level
    return level


def split(value: Value, level: int) -> tuple[Value, Value | None]:
    """The value and its slope at this level, which is None for a constant."""
    if isinstance(value, Dual) and value.level == level:
        return value.value, value.slope
    return value, None


def slope_of(value: Value, level: int) -> Value:
    """The slope at this level, undefined wherever the value is."""
    plain, slope = split(value, level)
    slope = np.zeros(dims(plain), primal(plain).dtype) if slope is None else slope
    return blank(arrays.undefined(primal(plain)), slope)


def primal(value: Value) -> Array:
    while isinstance(value, Dual):
        value = value.value
    return value


def dims(value: Value) -> tuple[int, int]:
    while type(value) is Dual:
        value = value.value
    shape = value.shape
    return shape[-2], shape[-1]


def components(value: Value) -> list[Array]:
    return [*components(value.value), *components(value.slope)] if type(value) is Dual else [value]


def linear(function: Callable[[Array], Array], value: Value) -> Value:
    """Apply a linear map, which acts on slopes as it does on values."""
    if isinstance(value, Dual):
        return Dual(linear(function, value.value), linear(function, value.slope), value.level)
    return function(value)


def jointly(function: Callable[..., Array], values: Sequence[Value]) -> Value:
    """Apply a map that is linear in all its arguments together, such as joining them."""
    level = top_level(*values)
    if not level:
        return function(*values)
    pairs = [split(value, level) for value in values]
    slopes = [np.zeros(dims(value), primal(value).dtype) if slope is None else slope for value, slope in pairs]
    return Dual(jointly(function, [value for value, _ in pairs]), jointly(function, slopes), level)


def select(mask: Array, chosen: Value, otherwise: Value) -> Value:
    return jointly(lambda first, second: np.where(mask, first, second), (chosen, otherwise))


def blank(mask: Array, value: Value) -> Value:
    """Make the value undefined where the mask is set."""
    return linear(lambda array: np.where(mask, np.nan, array), value) if mask.any() else value


def moves(value: Value) -> Array:
    """Where some slope is not zero."""
    moving = np.zeros((1, 1), bool)
    for slope in components(value)[1:]:
        moving = moving | (slope != 0)
    return moving


def transpose(value: Value) -> Value:
    return linear(arrays.transposed, value)


def reshape(value: Value, rows: int, columns: int) -> Value:
    """The same entries, read row by row. One of the sizes may be −1."""
    return linear(lambda array: array.reshape(*array.shape[:-2], rows, columns), value)


def entry_sum(value: Value) -> Value:
    return linear(lambda array: array.sum(axis=(-2, -1), keepdims=True), value)


def join(values: Sequence[Value], axis: int) -> Value:
    """Matrices side by side (axis −1) or one above another (axis −2)."""

    def concatenate(*parts: Array) -> Array:
        batches = {part.shape[:-2] for part in parts}
        if len(batches) == 1:
            return np.concatenate(parts, axis)
        shape = [*np.broadcast_shapes(*batches), *parts[0].shape[-2:]]
        shape[axis] = sum([part.shape[axis] for part in parts])
        joined, end = np.empty(shape, np.result_type(*{part.dtype for part in parts})), 0
        for part in parts:  # assigning broadcasts several times faster than `broadcast_to`
            own = slice(end, end := end + part.shape[axis])
            joined[(..., own) if axis == -1 else (..., own, slice(None))] = part
        return joined

    return values[0] if len(values) == 1 else jointly(concatenate, values)


def reciprocal(value: Value) -> Value:
    if not isinstance(value, Dual):
        return arrays.reciprocal(value)
    result = reciprocal(value.value)
    return Dual(result, -(result * result) * value.slope, value.level)


def divide(numerator: Value, denominator: Value) -> Value:
    """A plain quotient is rounded once, so that one that should be a whole number is."""
    if top_level(numerator, denominator) or arrays.is_precise(numerator) or arrays.is_precise(denominator):
        return numerator * reciprocal(denominator)
    return np.where(denominator == 0, np.nan, numerator / denominator)


def inverse(matrix: Value) -> Value:
    if not isinstance(matrix, Dual):
        return arrays.inverse(matrix)
    result = inverse(matrix.value)
    return Dual(result, -(result @ matrix.slope @ result), matrix.level)


def determinant(matrix: Value) -> Value:
    if not isinstance(matrix, Dual):
        return arrays.determinant(matrix)
    result = determinant(matrix.value)
    return Dual(result, result * entry_sum(transpose(inverse(matrix.value)) * matrix.slope), matrix.level)
