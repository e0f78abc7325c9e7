"""Formulas as small trees, and their values by plain NumPy. Every value is a matrix: a scalar is 1×1."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Shape = tuple[str, str]
SCALAR = ("1", "1")
# No order of the sizes is favoured, and none are equal.
SIZES = [dict(zip("1mnpN", (1, *sizes), strict=True)) for sizes in [(2, 3, 4, 5), (4, 2, 5, 3), (5, 4, 3, 2)] * 2]
_STEP = 1e-30  # of the complex-step derivative, which loses no digits to cancellation
_WORST_CONDITION = 1e4
_TERMS = 50  # of a series, whose terms at least halve


@dataclass(frozen=True)
class Term:
    """`label` is a symbol's name, a number, an exponent, a function's name, or the letters of indices."""

    operation: str
    shape: Shape
    parts: tuple[Term, ...] = ()
    label: Any = None
    quality: str = ""  # of a symbol: positive, symmetric, definite, orthogonal, or sample

    def walk(self) -> Iterator[Term]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def with_parts(self, *parts: Term) -> Term:
        return replace(self, parts=parts)

    def __add__(self, other: Term) -> Term:
        return Term("add", self.shape, (self, other))

    def __sub__(self, other: Term) -> Term:
        return Term("subtract", self.shape, (self, other))

    def __neg__(self) -> Term:
        return Term("negate", self.shape, (self,))

    def __mul__(self, other: Term) -> Term:
        """A scalar times anything."""
        return Term("scale", other.shape, (self, other))

    def __rmul__(self, factor: int) -> Term:
        return number(factor) * self

    def __truediv__(self, other: Term) -> Term:
        return Term("divide", self.shape, (self, other))

    def __matmul__(self, other: Term) -> Term:
        return Term("multiply", (self.shape[0], other.shape[1]), (self, other))

    def __pow__(self, exponent: int) -> Term:
        return Term("power", self.shape, (self,), exponent)

    @property
    def T(self) -> Term:
        return Term("transpose", (self.shape[1], self.shape[0]), (self,))


def number(value: int) -> Term:
    return Term("number", SCALAR, label=value)


def scalar(operation: str, *parts: Term, label: Any = None) -> Term:
    return Term(operation, SCALAR, parts, label)


def total(index: str, size: str, body: Term, operation: str = "sum") -> Term:
    return Term(operation, body.shape, (body,), (index, size))


def gradient(variable: Term, body: Term) -> Term:
    """Of a scalar by anything, or of anything by a scalar."""
    return Term("gradient", variable.shape if body.shape == SCALAR else body.shape, (body,), variable)


def symbols(*terms: Term) -> list[Term]:
    parts = [part.label if part.operation == "gradient" else part for term in terms for part in term.walk()]
    return list(dict.fromkeys(part for part in parts if part.operation == "symbol"))


class NoValue(Exception):
    """Shapes clash, or the point is outside the formula's domain or too near its edge."""


def draw(symbol: Term, sizes: Mapping[str, int], random: np.random.Generator) -> np.ndarray:
    shape = [sizes[size] for size in symbol.shape]
    entries = random.normal(size=[sizes["N"], *shape] if symbol.quality == "sample" else shape)
    match symbol.quality:
        case "positive":
            return np.exp(entries / 2)
        case "symmetric":
            return entries + entries.T
        case "definite":
            return entries @ entries.T + np.eye(shape[0])
        case "orthogonal":
            return np.linalg.qr(entries)[0]
    return entries


def value(term: Term, point: Mapping[Any, Any]) -> np.ndarray:
    """`point` holds the sizes and indices by their letters, the symbols' values, and whether gradients are `rows`."""
    match term.operation:
        case "symbol":
            return point[term]
        case "number":
            return np.array([[float(term.label)]])
        case "identity":
            return np.eye(point[term.shape[0]])
        case "sample":
            return point[term.parts[0]][point[term.label]]
        case "entry":
            row, column = (*(point[index] for index in term.label), 0)[:2]
            return value(term.parts[0], point)[row : row + 1, column : column + 1]
        case "sum" | "product":
            index, size = term.label
            values = [value(term.parts[0], {**point, index: at}) for at in range(point[size])]
            return np.sum(values, axis=0) if term.operation == "sum" else np.prod(values, axis=0)
        case "power":
            base = value(term.parts[0], point)
            return np.linalg.matrix_power(_invertible(base) if term.label < 0 else base, term.label)
        case "series":
            return np.sum([value(term.parts[0], {**point, "k": k}) for k in range(1, _TERMS)], axis=0)
        case "counter":
            return np.array([[float(point["k"])]])
        case "gradient":
            return _gradient(term, point)
    return np.atleast_2d(_OPERATIONS[term.operation](*(value(part, point) for part in term.parts)))


def _gradient(term: Term, point: Mapping[Any, Any]) -> np.ndarray:
    at = point[term.label]
    steps = np.eye(at.size).reshape(at.size, *at.shape) * _STEP * 1j
    slopes = [value(term.parts[0], {**point, term.label: at + step}).imag / _STEP for step in steps]
    if at.size == 1:
        return slopes[0]
    return np.reshape(slopes, at.shape).T if point["rows"] else np.reshape(slopes, at.shape)


def _invertible(matrix: np.ndarray) -> np.ndarray:
    singular = np.linalg.svd(matrix, compute_uv=False)
    if not singular[-1] > max(singular[0], 1) / _WORST_CONDITION:
        raise NoValue
    return matrix


def _positive(argument: np.ndarray) -> np.ndarray:
    if not argument.real.min() > 1e-9:
        raise NoValue
    return argument


def _alike(operation: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable[..., np.ndarray]:
    def without_broadcasting(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if left.shape != right.shape:
            raise NoValue
        return operation(left, right)

    return without_broadcasting


def _multiply(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if left.shape[1] != right.shape[0]:
        raise NoValue
    return left @ right


def _eigenvalues(matrix: np.ndarray) -> np.ndarray:
    if matrix.shape != matrix.T.shape or not np.allclose(matrix, matrix.T):
        raise NoValue
    return np.linalg.eigvalsh(matrix)


def _root(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.sqrt(_positive(_eigenvalues(matrix))), np.linalg.eigh(matrix)[1]
    return vectors * values @ vectors.T


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": _alike(np.add),
    "subtract": _alike(np.subtract),
    "entrywise": _alike(np.multiply),
    "inner": _alike(lambda left, right: np.sum(left * right)),
    "negate": np.negative,
    "scale": np.multiply,
    "divide": lambda top, bottom: top / _invertible(bottom),
    "multiply": _multiply,
    "transpose": np.transpose,
    "trace": np.trace,
    "det": np.linalg.det,
    "squared norm": lambda entries: np.sum(entries * entries),
    "norm": lambda entries: np.sqrt(_positive(np.sum(entries * entries))),
    "largest eigenvalue": lambda matrix: _eigenvalues(matrix)[-1],
    "least eigenvalue": lambda matrix: _eigenvalues(matrix)[0],
    "spectral norm": lambda matrix: np.linalg.norm(matrix, 2),
    "nuclear norm": lambda matrix: np.linalg.norm(matrix, "nuc"),
    "root": _root,
    "kronecker": np.kron,
    "vec": lambda matrix: matrix.T.reshape(-1, 1),
    "raised": np.power,
    "abs": np.abs,
    "exp": np.exp,
    "log": lambda argument: np.log(_positive(argument)),
    "sqrt": lambda argument: np.sqrt(_positive(argument)),
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
}
