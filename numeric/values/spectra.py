"""Eigenvalues and singular values as columns, largest first, with their first slopes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from numeric.budget import NoValue
from numeric.values import arrays
from numeric.values.arrays import Array, mp, transposed
from numeric.values.dual import Dual, Value, blank

FLOAT_NOISE = 1e-13
# Eigenvectors that are nearer to dependent than this leave their eigenvalues with too few digits.
WORST_CONDITION = 1e4
TIE = 1e-7  # values so close, as a share of the largest, may be changing places, and then have a kink


class Decomposition(NamedTuple):
    """Value k moves by leftₖᵀ dA rightₖ, with the columns of `left` and `right`."""

    values: Array
    left: Array
    right: Array


def eigenvalues(matrix: Value) -> Value:
    """Undefined unless they are all real."""
    return _with_slopes(_eigen, matrix, has_kink_at_zero=False)


def singular_values(matrix: Value) -> Value:
    return _with_slopes(_singular, matrix, has_kink_at_zero=True)


def _with_slopes(decompose: Callable[[Array], Decomposition], matrix: Value, *, has_kink_at_zero: bool) -> Value:
    plain = matrix.value if isinstance(matrix, Dual) else matrix
    if isinstance(plain, Dual):
        raise NoValue("it takes a second derivative of an eigenvalue or a singular value")
    is_undefined = arrays.any_entry(~arrays.finite(arrays.floats(plain)))
    values, left, right = decompose(np.where(is_undefined, 0, plain))
    if not isinstance(matrix, Dual):
        return blank(is_undefined, values)
    rough = arrays.floats(values)
    near = TIE * arrays.largest_entry(rough)
    is_kinked = (abs(rough - transposed(rough)) <= near).sum(axis=-1, keepdims=True) > 1
    is_kinked |= has_kink_at_zero & (rough <= near)
    slope = _diagonal_of(left, matrix.slope, right)
    return blank(is_undefined, Dual(values, blank(is_kinked, slope), matrix.level))


def _diagonal_of(left: Array, middle: Value, right: Array) -> Value:
    if isinstance(middle, Dual):
        raise NoValue("it takes a second derivative of an eigenvalue or a singular value")
    return (left * (middle @ right)).sum(axis=-2)[..., None]


def _singular(matrices: Array) -> Decomposition:
    if arrays.is_precise(matrices):
        return _one_by_one(_precise_singular, matrices)
    left, values, right = np.linalg.svd(matrices, full_matrices=False)
    return Decomposition(_denoised(values[..., None], FLOAT_NOISE), left, transposed(right))


def _eigen(matrices: Array) -> Decomposition:
    if arrays.is_precise(matrices):
        return _one_by_one(_precise_eigen, matrices)
    values, vectors = np.linalg.eigh(matrices)
    found = Decomposition(values[..., ::-1, None], vectors[..., ::-1], vectors[..., ::-1])
    if not (is_symmetric := _is_symmetric(matrices, FLOAT_NOISE)).all():
        found = Decomposition(*(np.where(is_symmetric, *pair) for pair in zip(found, _general(matrices), strict=True)))
    return found._replace(values=_denoised(found.values, FLOAT_NOISE))


def _general(matrices: Array) -> Decomposition:
    values, vectors = np.linalg.eig(matrices)
    order = np.argsort(-values.real, axis=-1)
    right = np.take_along_axis(vectors.real, order[..., None, :], axis=-1)
    left = transposed(arrays.inverse(right))
    is_sound = ~arrays.any_entry(values.imag[..., None] != 0) & (arrays.largest_entry(left) < WORST_CONDITION)
    return Decomposition(blank(~is_sound, np.take_along_axis(values.real, order, axis=-1)[..., None]), left, right)


def _is_symmetric(matrices: Array, noise: Any) -> Array:
    return arrays.largest_entry(matrices - transposed(matrices)) <= noise * arrays.largest_entry(matrices)


def _denoised(values: Array, noise: Any) -> Array:
    """The zeros of a singular matrix, which must not come out below zero under a root."""
    return np.where(abs(values) <= noise * arrays.largest_entry(values), values * 0, values)


def _one_by_one(decompose: Callable[[Array], Decomposition], matrices: Array) -> Decomposition:
    batch, matrices = matrices.shape[:-2], arrays.precise(matrices)
    found = [decompose(matrices[place]) for place in np.ndindex(batch)]
    values, left, right = (np.stack(parts).reshape(*batch, *parts[0].shape) for parts in zip(*found, strict=True))
    return Decomposition(_denoised(values, arrays.rounding_noise()), left, right)


def _array(matrix: Any) -> Array:
    return np.array(matrix.tolist(), dtype=object)


def _precise_singular(matrix: Array) -> Decomposition:
    if matrix.shape[0] < matrix.shape[1]:
        values, left, right = _precise_singular(matrix.T)
        return Decomposition(values, right, left)
    left, values, right = map(_array, mp().svd_r(mp().matrix(matrix.tolist())))
    return Decomposition(values, left, right.T)


def _precise_eigen(matrix: Array) -> Decomposition:
    if _is_symmetric(matrix, arrays.rounding_noise()).all():
        values, vectors = map(_array, mp().eigsy(mp().matrix(matrix.tolist())))
        return Decomposition(values[::-1], vectors[:, ::-1], vectors[:, ::-1])
    rough = _general(arrays.floats(matrix))
    if arrays.undefined(rough.values).any():
        return Decomposition(*map(arrays.precise, rough))
    # Newton's method for the eigenvectors doubles the digits at each step.
    right, size = arrays.precise(rough.right), len(matrix)
    for _ in range(mp().dps.bit_length() - 1):
        left = arrays.inverse(right)
        nearly_diagonal = left @ matrix @ right
        values = np.diagonal(nearly_diagonal)[:, None]
        right = right + right @ np.where(np.eye(size), 0, nearly_diagonal * arrays.reciprocal(values.T - values))
    return Decomposition(values, left.T, right)
