"""Rules for numbers, arithmetic and matrices."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce
from operator import add, mul, neg

import numpy as np

from numeric.budget import OverBudget
from numeric.evaluating.frame import Frame, Rule
from numeric.tree import Term
from numeric.values import arrays, dual, functions, spectra
from numeric.values.arrays import Array
from numeric.values.dual import Value, blank, dims, linear, primal, select

SQUARE_ROOT_STEPS = 14
MAX_HALVINGS = 20
SPECTRUM_PRICE = 8  # in matrix products


def _of_values(function: Callable[..., Value]) -> Rule:
    return lambda frame, term: function(*frame.values(term.args))


def _folded(function: Callable[[Value, Value], Value]) -> Rule:
    return lambda frame, term: reduce(function, frame.values(term.args))


def _cubic(function: Callable[[Value], Value]) -> Rule:
    """An operation on a square matrix, whose work is more than the size of its result."""

    def rule(frame: Frame, term: Term) -> Value:
        matrix = frame.value(term.args[0])
        _charge_product(frame, matrix, dims(matrix)[0])
        return function(matrix)

    return rule


def _charge_product(frame: Frame, result: Value, inner: int) -> None:
    entries = sum(array.size for array in dual.components(result))
    frame.run.budget.spend(entries * inner * frame.price)


def _constant(frame: Frame, term: Term) -> Array:
    if term.data == "infinity":
        return frame.cast(np.array([[math.inf]]))
    if frame.run.precise:
        return np.array([[+getattr(arrays.mp(), term.data)]], dtype=object)
    return np.array([[getattr(math, term.data)]])


def _fill(frame: Frame, term: Term) -> Value:
    value, rows, columns = frame.value(term.args[0]), *map(frame.size, term.args[1:])
    frame.reserve(rows * columns, value)
    return value * np.ones((rows, columns))


def _identity(frame: Frame, term: Term) -> Array:
    size = frame.size(term.args[0])
    frame.reserve(size * size)
    return frame.cast(np.eye(size))


def _matrix_product(frame: Frame, term: Term) -> Value:
    left, right = map(frame.value, term.args)
    rows, columns = dims(left)[0], dims(right)[1]
    frame.reserve(rows * columns, left, right)
    _charge_product(frame, left, columns)
    return left @ right


def _kronecker(frame: Frame, term: Term) -> Value:
    left, right = map(frame.value, term.args)
    rows, columns = dims(right)
    frame.reserve(math.prod(dims(left)) * rows * columns, left, right)
    stretched = linear(lambda array: array.repeat(rows, axis=-2).repeat(columns, axis=-1), left)
    return stretched * linear(lambda array: np.tile(array, dims(left)), right)


def _apply(frame: Frame, term: Term) -> Value:
    arguments = frame.values(term.args)
    if frame.run.precise or term.data in functions.SPECIAL:
        entries = arguments[0] if len(arguments) == 1 else np.broadcast_arrays(*map(primal, arguments))[0]
        _charge_product(frame, entries, _function_price(frame, term.data))
    if len(arguments) == 2:
        return frame.noted(functions.BINARY_FUNCTIONS[term.data](*arguments))
    if frame.run.precise and term.data in functions.SATURATING:
        argument = abs(primal(arguments[0]))
        frame.noted(functions.apply("exp", -functions.SATURATING[term.data](argument)))
    return frame.noted(functions.apply(term.data, arguments[0]))


def _function_price(frame: Frame, name: str) -> int:
    if name not in functions.SPECIAL:
        return 4 + int(arrays.mp().dps) // 50
    price = (
        (1 + arrays.mp().dps // 100) ** 2 * 5 * (1 + 3 * frame.level) if frame.run.precise else 100 * (1 + frame.level)
    )
    return 3 * price if name == "binomial" else price


def _matrix_power(frame: Frame, term: Term) -> Value:
    """Whole powers by repeated squaring, and half powers through the principal square root."""
    base, exponent = frame.values(term.args)
    if dims(base) == (1, 1):
        return frame.noted(functions.power(base, exponent))
    powers = arrays.floats(primal(exponent))
    halves = powers % 1 == 0.5
    if halves.any():
        base, powers = select(halves, _square_root(base), base), np.where(halves, 2 * powers, powers)
    whole = (powers % 1 == 0) & ~dual.moves(exponent)
    if (powers < 0).any():
        base = select(powers < 0, dual.inverse(base), base)
    remaining = np.where(whole, abs(powers), 0)
    if remaining.max() > 2**53:
        raise OverBudget("a number in it is too large")
    result = blank(~whole | arrays.any_entry(arrays.undefined(primal(base))), frame.cast(np.eye(dims(base)[0])))
    while remaining.any():
        _charge_product(frame, result, 2 * dims(base)[0])
        result = select(remaining % 2 == 1, result @ base, result)
        remaining = remaining // 2
        base = base @ base if remaining.any() else base
    return frame.noted(result)


def _square_root(matrix: Value) -> Value:
    """The Denman-Beavers iteration; undefined where it does not settle."""
    root, inverse_root = matrix, np.eye(dims(matrix)[0]) + primal(matrix) * 0
    for _ in range(SQUARE_ROOT_STEPS):
        root, inverse_root = (root + dual.inverse(inverse_root)) * 0.5, (inverse_root + dual.inverse(root)) * 0.5
    error = arrays.largest_entry(primal(root) @ primal(root) - primal(matrix))
    noise = arrays.rounding_noise() if arrays.is_precise(error) else 1e-12
    return blank(~(error <= arrays.largest_entry(primal(matrix)) * noise), root)


def _matrix_exponential(frame: Frame, term: Term) -> Value:
    """The series of a small share of the matrix, squared again and again."""
    matrix = frame.value(term.args[0])
    size = dims(matrix)[0]
    halvings = np.ceil(np.log2(1 + 16 * size * arrays.largest_entry(frame.plain(term.args[0]))))
    is_huge = ~(halvings <= MAX_HALVINGS)
    halvings = np.where(is_huge, 0, halvings)
    share, result = matrix * 0.5**halvings, frame.cast(np.eye(size))
    terms = arrays.mp().dps // 2 if frame.run.precise else 10
    _charge_product(frame, share, size * (terms + int(halvings.max())))
    for order in range(terms, 0, -1):
        result = dual.divide(share @ result, frame.constant(order)) + np.eye(size)
    for done in range(int(halvings.max())):
        result = select(done < halvings, result @ result, result)
    return frame.noted(blank(is_huge, result))


def _diagonal(matrix: Value) -> Value:
    return linear(lambda array: np.diagonal(array, axis1=-2, axis2=-1)[..., None], matrix)


def _diagonal_matrix(frame: Frame, term: Term) -> Value:
    column = frame.value(term.args[0])
    size = dims(column)[0]
    frame.reserve(size * size, column)
    return column * np.eye(size)


def _largest(matrix: Value) -> Value:
    entries = dual.reshape(matrix, -1, 1)
    return fold(functions.maximum, linear(lambda array: _entries_first(array, entries), entries))


def _entries_first(column: Array, whole: Value) -> Array:
    ndim = max(array.ndim for array in dual.components(whole))
    return np.moveaxis(arrays.lift(column, ndim), -2, 0)[..., None]


def fold(combine: Callable[[Value, Value], Value], items: Value) -> Value:
    """Combine along the first axis, neighbours first, which keeps the order of a matrix product."""

    def part(value: Value, where: slice | int) -> Value:
        return linear(lambda array: array[where], value)

    leftover = None
    while (count := len(primal(items))) > 1:
        if count % 2:
            leftover = part(items, -1) if leftover is None else combine(part(items, -1), leftover)
        items = combine(part(items, slice(0, count - 1, 2)), part(items, slice(1, count, 2)))
    return part(items, 0) if leftover is None else combine(part(items, 0), leftover)


def _row(frame: Frame, term: Term) -> Value:
    """The row numbered by indices and their sizes, in pairs; with none, by one index over all the rows."""
    matrix = frame.value(term.args[0])
    rows, columns = dims(matrix)
    if len(term.args) == 2 and term.args[1].op == "number" and term.args[1].data.denominator == 1:
        if 1 <= (fixed := term.args[1].data.numerator) <= rows:
            return linear(lambda array: array[..., fixed - 1 : fixed, :], matrix)
    sizes = [frame.size(size) for size in term.args[2::2]] or [rows]
    position, inside = np.zeros((1, 1)), np.ones((1, 1), bool)
    for index_term, size in zip(term.args[1::2], sizes, strict=True):
        index = frame.plain(index_term)
        frame.reserve(columns, matrix, position, index)
        inside = inside & (index >= 1) & (index <= size) & (index % 1 == 0)
        position = position * size + index - 1
    if not inside.all():
        stray = ~inside & (position % 1 == 0)
        frame.run.strays.append((stray if frame.live is None else stray & frame.live, term))
    chosen = np.where(inside, position, 0).astype(int)

    def take(array: Array) -> Array:
        if chosen.size == 1:
            return array[..., chosen.flat[0] : chosen.flat[0] + 1, :]
        ndim = max(array.ndim, chosen.ndim)
        return np.take_along_axis(arrays.lift(array, ndim), arrays.lift(chosen, ndim), axis=-2)

    return blank(~inside, linear(take, matrix))


def _reshape(frame: Frame, term: Term) -> Value:
    return dual.reshape(frame.value(term.args[0]), *map(frame.size, term.args[1:]))


def _join(frame: Frame, term: Term) -> Value:
    parts = [frame.value(arg) for arg in term.args]
    frame.reserve(sum(math.prod(dims(part)) for part in parts), *parts)
    return dual.join(parts, term.data)


def _eigenvalues(matrix: Value) -> Value:
    """Of the symmetric part, as Rayleigh quotients: a negative one shows at any precision that it is indefinite."""
    rough = np.nan_to_num(arrays.floats(primal(matrix)), posinf=0, neginf=0)
    vectors = np.linalg.eigh(rough / 2 + arrays.transposed(rough) / 2)[1]
    return _diagonal(arrays.transposed(vectors) @ matrix @ vectors)


def _spectrum(function: Callable[[Value], Value]) -> Rule:
    def rule(frame: Frame, term: Term) -> Value:
        matrix = frame.value(term.args[0])
        _charge_product(frame, matrix, SPECTRUM_PRICE * min(dims(matrix)))
        return function(matrix)

    return rule


def _place(frame: Frame, term: Term) -> Value:
    """An entry of a column. Past its end it is 0 if the term's data says so, and else undefined."""
    column, place = frame.value(term.args[0]), frame.plain(term.args[1])
    count = dims(column)[0]
    frame.reserve(count, column, place)
    is_chosen = place == np.arange(1, count + 1)[:, None]
    chosen = dual.entry_sum(select(is_chosen, column, frame.cast(np.zeros((1, 1)))))
    is_a_place = (place >= 1) & (place % 1 == 0) & (term.data | (place <= count))
    return blank(~is_a_place | arrays.any_entry(arrays.undefined(primal(column))), chosen)


def _drops(column: Value) -> Value:
    """By how much each entry is above the next; 0 for the last."""
    return linear(lambda array: array - np.concatenate([array[..., 1:, :], array[..., -1:, :]], axis=-2), column)


RULES: dict[str, Rule] = {
    "number": lambda frame, term: frame.constant(term.data),
    "constant": _constant,
    "variable": lambda frame, term: frame.names[term.data],
    "fill": _fill,
    "identity": _identity,
    "add": _folded(add),
    "negate": _of_values(neg),
    "multiply": _folded(mul),
    "divide": _of_values(dual.divide),
    "matrix product": _matrix_product,
    "kronecker": _kronecker,
    "power": lambda frame, term: frame.noted(functions.power(*frame.values(term.args))),
    "matrix power": _matrix_power,
    "matrix exponential": _matrix_exponential,
    "apply": _apply,
    "transpose": _of_values(dual.transpose),
    "inverse": _cubic(dual.inverse),
    "determinant": lambda frame, term: frame.noted(_cubic(dual.determinant)(frame, term)),
    "eigenvalues": _cubic(_eigenvalues),
    "spectrum": _spectrum(spectra.eigenvalues),
    "singular values": _spectrum(spectra.singular_values),
    "place": _place,
    "drops": _of_values(_drops),
    "diagonal": _of_values(_diagonal),
    "diagonal matrix": _diagonal_matrix,
    "entry sum": _of_values(dual.entry_sum),
    "largest entry": _of_values(_largest),
    "flatten": _of_values(lambda matrix: dual.reshape(matrix, -1, 1)),
    "reshape": _reshape,
    "row": _row,
    "join": _join,
}
