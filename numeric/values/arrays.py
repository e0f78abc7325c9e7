"""Arrays of float64 or of mpmath numbers, behind one set of functions.

The last two axes of an array are a matrix; any before them are a batch. NaN means "undefined here".
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any  # NumPy's stubs cannot say "float64 or mpmath objects"

MAX_CONDITION = 1e12


@cache
def mp() -> Any:
    """mpmath's context, imported when first needed."""
    import mpmath

    return mpmath.mp


def is_precise(array: Array) -> bool:
    return bool(array.dtype == object)


def each(function: Callable[..., Any], *arrays: Array) -> Array:
    """`function` on each entry, as mpmath numbers. A pole or a complex result is undefined."""
    context = mp()

    def real(*entries: Any) -> Any:
        if any(entry != entry for entry in entries):
            return context.nan
        try:
            result = function(*map(context.convert, entries))
        except (ValueError, ZeroDivisionError):
            return context.nan
        return context.nan if isinstance(result, context.mpc) else context.convert(result)

    return np.frompyfunc(real, len(arrays), 1)(*arrays)


def precise(array: Array) -> Array:
    return each(lambda entry: entry, array)


def floats(array: Array) -> Array:
    return array.astype(float) if is_precise(array) else array


def exact(value: Fraction) -> Any:
    return mp().mpf(value.numerator) / value.denominator


def rounding_noise() -> Any:
    """At the current precision, anything smaller is what cancellation has left of a zero."""
    return mp().ldexp(1, -mp().prec * 4 // 5)


def undefined(array: Array) -> Array:
    return array != array


def finite(array: Array) -> Array:
    return abs(array) < np.inf


def any_entry(mask: Array) -> Array:
    return mask if mask.shape[-2:] == (1, 1) else mask.any(axis=(-2, -1), keepdims=True)


def largest_entry(array: Array) -> Array:
    return abs(array) if array.shape[-2:] == (1, 1) else abs(array).max(axis=(-2, -1), keepdims=True)


def transposed(array: Array) -> Array:
    return array.swapaxes(-2, -1)


def lift(array: Array, ndim: int) -> Array:
    """The same array with enough leading axes of length 1."""
    return array if array.ndim == ndim else array.reshape((1,) * (ndim - array.ndim) + array.shape)


def reciprocal(array: Array) -> Array:
    if is_precise(array):
        noise = rounding_noise()
        return each(lambda entry: 1 / entry if abs(entry) > noise else np.nan, array)
    return np.where(array == 0, np.nan, 1 / array)


def determinant(matrix: Array) -> Array:
    if is_precise(matrix):
        return _eliminate(matrix)[0]
    return np.linalg.det(matrix)[..., None, None]


def inverse(matrix: Array) -> Array:
    """Undefined where the matrix is singular as far as this precision can tell."""
    if is_precise(matrix):
        return _eliminate(matrix)[1]
    sign, size = np.linalg.slogdet(matrix)
    singular = ~((sign != 0) & finite(size))[..., None, None]
    result = np.linalg.inv(np.where(singular, np.eye(matrix.shape[-1]), matrix))
    return np.where(singular | (_condition(matrix, result) > MAX_CONDITION), np.nan, result)


def _condition(matrix: Array, inverted: Array) -> Array:
    return largest_entry(matrix) * largest_entry(inverted)


def _eliminate(matrices: Array) -> tuple[Array, Array]:
    """Determinants and inverses by Gauss-Jordan elimination. mpmath's own cannot tell noise from a pivot."""
    size = matrices.shape[-1]
    determinants = np.full((*matrices.shape[:-2], 1, 1), mp().nan, dtype=object)
    inverses = np.full(matrices.shape, mp().nan, dtype=object)
    for place in np.ndindex(matrices.shape[:-2]):
        if not finite(matrices[place]).all():
            continue
        rows = precise(np.hstack([matrices[place], np.eye(size)]))
        noise = rounding_noise() * max(1, abs(matrices[place]).max())
        product = mp().one
        for column in range(size):
            best = column + int(np.argmax(abs(rows[column:, column])))
            pivot = rows[best, column]
            if abs(pivot) <= noise:
                product = mp().zero
                break
            product *= pivot if best == column else -pivot
            unit = rows[best] / pivot
            rows[best] = rows[column]
            rows = rows - np.outer(rows[:, column], unit)
            rows[column] = unit
        else:
            inverses[place] = rows[:, size:]
        determinants[place] = product
    return determinants, inverses
