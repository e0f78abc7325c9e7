"""Evaluating an expression on the caller's own arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from derive.language.expr import ONE, Expr, ShapeError, Symbol, describe, linear_terms
from derive.language.translate import statements, terms
from derive.language.translate.translator import Translator
from numeric import tree
from numeric.budget import DATA_WORK, DIGITS, MAX_DATA_ENTRIES, Budget, NoValue
from numeric.evaluating.evaluation import NEEDS_PRECISION, arithmetic, at_each_point, frame_at
from numeric.values import arrays


def evaluate(expr: Expr, values: Mapping[Symbol, ArrayLike]) -> NDArray[np.float64]:
    """The value of `expr`, with its sizes read from the arrays. It is NaN where it is undefined.

    A scalar has no axis, a column or a row has one, and a matrix has two; a family's own axes come first. Indices count
    from 1. Raises ValueError where a symbol has no value or the expression cannot be evaluated.
    """
    given = {symbol: np.asarray(value, dtype=float) for symbol, value in values.items()}
    known = {symbol: stored(symbol, value) for symbol, value in given.items()} | _inferred_sizes(given)
    t = Translator(terms.RULES | statements.RULES)
    try:
        term = t.term(expr)
        names = {t.name(symbol): value for symbol, value in known.items()}
        if missing := sorted(term.free - names.keys()):
            raise ValueError(f"no value was given for {', '.join(missing)}")
        precise = any(part.op in NEEDS_PRECISION for part in tree.walk(term))
        with arithmetic(DIGITS if precise else None):
            names = {name: arrays.precise(value) if precise else value for name, value in names.items()}
            frame = frame_at(names, 1, Budget(DATA_WORK, MAX_DATA_ENTRIES), 0.0, precise)
            result = np.array(at_each_point(frame, term)[0], dtype=float)
    except NoValue as obstacle:
        raise ValueError(f"the expression cannot be evaluated: {obstacle}") from None
    return result.reshape([length for size, length in zip(expr.shape, result.shape, strict=True) if size != ONE])


def lengths(symbol: Symbol, value: NDArray[Any]) -> list[tuple[Expr, int]]:
    """Each of the symbol's sizes, with the length that the array gives it. Axes of length 1 may be left out."""
    sizes = (*symbol.axes, *symbol.dims)
    written = [size for size in sizes if size != ONE]
    if value.ndim == len(sizes):
        return list(zip(sizes, value.shape, strict=True))
    if value.ndim == len(written) or value.size == 1:
        shape = iter(value.shape if value.ndim == len(written) else [1] * len(written))
        return [(size, 1 if size == ONE else next(shape)) for size in sizes]
    raise ShapeError(f"an array of shape {value.shape} is no value for {symbol.name}, a {describe(symbol)}")


def stored(symbol: Symbol, value: NDArray[Any]) -> NDArray[Any]:
    """The array as the witness holds it: a matrix, which for a family has a member in each row."""
    *axes, rows, columns = (length for _, length in lengths(symbol, value))
    return value.reshape((math.prod(axes), rows * columns) if axes else (rows, columns))


def _inferred_sizes(given: Mapping[Symbol, NDArray[np.float64]]) -> dict[Symbol, NDArray[np.float64]]:
    found: dict[Expr, float] = {ONE: 1.0}
    found.update({symbol: value.item() for symbol, value in given.items() if symbol.is_scalar and not symbol.axes})
    pending = [(symbol, size, length) for symbol, value in given.items() for size, length in lengths(symbol, value)]
    for _ in range(len(pending)):
        for symbol, size, length in pending:
            parts = linear_terms(size)
            unknown = [part for part in parts if part not in found]
            rest = length - sum(float(count) * found[part] for part, count in parts.items() if part in found)
            if len(unknown) == 1:
                found[unknown[0]] = rest / float(parts[unknown[0]])
            elif not unknown and rest:
                raise ShapeError(f"an axis of {symbol.name} has length {length} where {length - rest:g} is needed")
    return {size: np.array([[value]]) for size, value in found.items() if isinstance(size, Symbol)}
