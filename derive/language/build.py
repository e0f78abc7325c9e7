"""The words in which a derivation is written in Python."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, cast

from derive.language.calculus import (
    Arbitrary,
    At,
    Derivative,
    Expectation,
    Integral,
    Limit,
    Normal,
    Optimum,
    Reduction,
    Where,
)
from derive.language.definitions import Definition
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Constant,
    Expr,
    Filled,
    Kind,
    Mul,
    Operand,
    Relation,
    ShapeError,
    Statement,
    Symbol,
    as_expr,
    relate,
    require_scalar,
)
from derive.language.matrices import (
    Apply,
    Block,
    Column,
    Determinant,
    Diag,
    Identity,
    Indicator,
    Kronecker,
    MatrixExp,
    Norm,
    Stack,
    Trace,
    Vec,
)
from derive.language.spectra import Eigenvalue, NuclearNorm, SingularValue, shorter_side
from derive.language.statements import All, ForEach, Property, Quality, Regular, Regularity
from derive.language.stops import past_stops

pi = Constant("pi")
infinity = Constant("infinity")
half = ONE / 2
_NORM_ORDERS: dict[object, Literal["1", "2", "infinity"]] = {1: "1", 2: "2", math.inf: "infinity", infinity: "infinity"}


def _name(name: str) -> str:
    if not isinstance(name, str) or not name:
        raise TypeError(f'a name is some LaTeX, such as "x", not {name!r}')
    return name


def _size(size: Operand) -> Expr:
    value = as_expr(size)
    require_scalar("a size", value)
    if isinstance(size, int | float | Fraction) and (size < 1 or size % 1):
        raise ShapeError(f"a size is a whole number from 1, not {size}")
    return value


def _symbol(variable: Symbol) -> Symbol:
    if not isinstance(variable, Symbol):
        raise TypeError('the variable must be a symbol, such as scalar("x") or index("i", n)')
    return variable


def _statement(condition: Statement) -> Statement:
    if not isinstance(condition, Statement):
        raise TypeError("a condition is a statement such as equal(a, b) or a <= b; `a == b` compares spellings")
    return condition


def size(name: str) -> Symbol:
    return Symbol(_name(name), kind=Kind.SIZE)


def index(name: str, upto: Operand) -> Symbol:
    return Symbol(_name(name), kind=Kind.INDEX, upto=_size(upto))


def scalar(name: str) -> Symbol:
    return Symbol(_name(name))


def vector(name: str, length: Operand, *, kind: Kind = Kind.REAL, raised: bool = False) -> Symbol:
    return Symbol(_name(name), (_size(length), ONE), kind=kind, raised=raised)


def matrix(name: str, rows: Operand, columns: Operand) -> Symbol:
    return Symbol(_name(name), (_size(rows), _size(columns)))


def family(name: str, count: Operand, rows: Operand = 1, columns: Operand = 1, *, raised: bool = False) -> Symbol:
    """`count` values of one shape; `x[i]` is one of them."""
    return Symbol(_name(name), (_size(rows), _size(columns)), (_size(count),), raised=raised)


def rows_of(design: Symbol, template: str = "x^{(#1)}") -> Definition:
    """Name the rows of a design matrix as columns: `rows_of(X)(i)` is the sample x^{(i)}."""
    i = index("i", design.shape[0])
    return Definition(template, (i,), Column(design.T, i))


def identity(length: Operand) -> Expr:
    return Identity(_size(length))


def ones(rows: Operand, columns: Operand = 1) -> Expr:
    return Filled(Fraction(1), (_size(rows), _size(columns)))


def zeros(rows: Operand, columns: Operand = 1) -> Expr:
    return Filled(Fraction(0), (_size(rows), _size(columns)))


def block(rows: Sequence[Sequence[Operand]]) -> Expr:
    if not rows or not all(isinstance(row, Sequence) and row for row in rows):
        raise ShapeError("a matrix is written as a list of rows, such as [[1, 2], [3, 4]]")
    return Block(tuple(tuple(map(as_expr, row)) for row in rows))


def stack(row: Expr, i: Symbol) -> Expr:
    return Stack(row, _symbol(i), _last(i))


def _function(name: str) -> Callable[..., Expr]:
    def apply(*arguments: Operand) -> Expr:
        return Apply(name, tuple(map(as_expr, arguments)))

    return apply


def _of_one(operation: Callable[[Expr], Expr]) -> Callable[[Operand], Expr]:
    return lambda operand: operation(as_expr(operand))


exp = _function("exp")
log = _function("log")
sqrt = _function("sqrt")
absolute = _function("abs")
sign = _function("sign")
sigmoid = _function("sigmoid")
gamma = _function("gamma")
factorial = _function("factorial")
binomial = _function("binomial")
maximum = _function("max")
minimum = _function("min")
trace = _of_one(Trace)
det = _of_one(Determinant)
diag = _of_one(Diag)
kron = Kronecker
vec = _of_one(Vec)
expm = _of_one(MatrixExp)


def indicator(condition: Statement) -> Expr:
    return Indicator(_statement(condition))


def norm(operand: Operand, order: int | float | str | Expr | None = None) -> Expr:
    """Of a vector, the norm of order 1, 2 (the default) or infinity. Of a matrix, the Frobenius norm, or "fro".

    The strings "1", "2" and "infinity" are taken over all the entries, of a matrix too.
    """
    operand = as_expr(operand)
    if order is None or order == "fro":
        return Norm(operand)
    if order in ("1", "2", "infinity"):
        return Norm(operand, cast(Literal["1", "2", "infinity"], order))
    if order not in _NORM_ORDERS:
        raise ValueError(f'the order of a norm is 1, 2, infinity or "fro", not {order!r}')
    if ONE not in operand.shape:
        name = _NORM_ORDERS[order]
        raise ValueError(
            f'the {name}-norm of a matrix may be the operator norm or that of its entries; for the latter give "{name}"'
            + ", and for the former call spectral_norm" * (name == "2")
        )
    return Norm(operand, _NORM_ORDERS[order])


def eigenvalue(operand: Operand, place: Operand) -> Expr:
    """Counted from the largest, which is at 1."""
    return Eigenvalue(as_expr(operand), as_expr(place))


def largest_eigenvalue(operand: Operand) -> Expr:
    return eigenvalue(operand, 1)


def smallest_eigenvalue(operand: Operand) -> Expr:
    return eigenvalue(operand, as_expr(operand).shape[0])


def singular_value(operand: Operand, place: Operand) -> Expr:
    """Counted from the largest, which is at 1. Past the shorter side of the matrix it is 0."""
    return SingularValue(as_expr(operand), as_expr(place))


def smallest_singular_value(operand: Operand) -> Expr:
    return singular_value(operand, shorter_side(as_expr(operand)))


def spectral_norm(operand: Operand) -> Expr:
    return singular_value(operand, 1)


nuclear_norm = _of_one(NuclearNorm)


def total(term: Operand, i: Symbol, low: Operand = 1, high: Operand | None = None) -> Expr:
    """The sum over the index `i`, by default over its whole range."""
    return Reduction(as_expr(term), _symbol(i), as_expr(low), _last(i, high), "sum")


def product(factor: Operand, i: Symbol, low: Operand = 1, high: Operand | None = None) -> Expr:
    return Reduction(as_expr(factor), _symbol(i), as_expr(low), _last(i, high), "product")


def where(term: Operand, condition: Statement) -> Expr:
    return Where(as_expr(term), _statement(condition))


def _last(i: Symbol, high: Operand | None = None) -> Expr:
    if high is not None:
        return as_expr(high)
    if i.upto is None:
        raise ValueError(f"{i.name} has no range: make it with index(name, size), or give the upper limit")
    return i.upto


def gradient(function: Operand, by: Expr) -> Expr:
    """Also the plain derivative by a scalar, and the Jacobian of a vector."""
    variable = as_expr(by)
    return past_stops(as_expr(function), variable, lambda free: Derivative(free, variable))


def hessian(function: Operand, by: Expr) -> Expr:
    return gradient(gradient(function, by), by)


def at(expr: Expr, variable: Symbol, value: Operand) -> Expr:
    return At(as_expr(expr), (_symbol(variable),), (as_expr(value),))


def integral(integrand: Operand, variable: Symbol, low: Operand = -infinity, high: Operand = infinity) -> Expr:
    return Integral(as_expr(integrand), _symbol(variable), as_expr(low), as_expr(high))


def limit(expr: Expr, variable: Symbol, point: Operand, side: Literal["both", "above", "below"] = "both") -> Expr:
    if side not in ("both", "above", "below"):
        raise ValueError(f'the side of a limit is "both", "above" or "below", not {side!r}')
    return Limit(as_expr(expr), _symbol(variable), as_expr(point), side)


def expectation(expr: Expr, *variables: Symbol, law: Normal | None = None) -> Expr:
    if not variables or (law and len(variables) > 1):
        raise TypeError("say what is random, as in expectation(f, x); a normal law has one variable")
    return Expectation(as_expr(expr), tuple(map(_symbol, variables)), law)


def argmin(objective: Expr, variable: Symbol) -> Expr:
    return Optimum(as_expr(objective), _symbol(variable), "min", argument=True)


def argmax(objective: Expr, variable: Symbol) -> Expr:
    return Optimum(as_expr(objective), _symbol(variable), "max", argument=True)


def equal(left: Operand, right: Operand) -> Relation:
    return relate("=", left, right)


def unequal(left: Operand, right: Operand) -> Relation:
    return relate("!=", left, right)


def for_each(i: Symbol, statement: Statement) -> Statement:
    return ForEach(_statement(statement), _symbol(i))


def _quality(quality: Quality) -> Callable[[Expr], Property]:
    return lambda subject: Property(quality, as_expr(subject))


positive = _quality(Quality.POSITIVE)
nonnegative = _quality(Quality.NONNEGATIVE)
probability = _quality(Quality.PROBABILITY)
binary = _quality(Quality.BINARY)
plus_or_minus_one = _quality(Quality.SIGN)
sums_to_one = _quality(Quality.SUMS_TO_ONE)
one_hot = _quality(Quality.ONE_HOT)
symmetric = _quality(Quality.SYMMETRIC)
diagonal = _quality(Quality.DIAGONAL)
invertible = _quality(Quality.INVERTIBLE)
positive_definite = _quality(Quality.POSITIVE_DEFINITE)
positive_semidefinite = _quality(Quality.POSITIVE_SEMIDEFINITE)
full_column_rank = _quality(Quality.FULL_COLUMN_RANK)
orthonormal = _quality(Quality.ORTHONORMAL)


def loewner(small: Operand, large: Operand, *, strict: bool = False) -> Property:
    """small ⪯ large: their difference is positive semidefinite, or if `strict` definite. Either may be a plain 0."""
    small, large = as_expr(small), as_expr(large)
    gap = large if small == ZERO else -small if large == ZERO else Add((large, -small))
    return positive_definite(gap) if strict else positive_semidefinite(gap)


def projection(operand: Expr) -> Statement:
    """An orthogonal projection."""
    return All((symmetric(operand), equal(Mul((operand, operand)), operand)))


def descending(operand: Expr) -> Statement:
    """Diagonal, with its largest entries first."""
    return All((diagonal(operand), Property(Quality.DESCENDING, operand)))


def eigendecomposition(whole: Expr, vectors: Expr, values: Expr) -> Statement:
    """whole = vectors · values · vectorsᵀ, with orthonormal vectors and the values on a diagonal, in any order."""
    return All((equal(whole, Mul((vectors, values, vectors.T))), orthonormal(vectors), diagonal(values)))


def svd(whole: Expr, left: Expr, values: Expr, right: Expr) -> Statement:
    """whole = left · values · rightᵀ, in the thin form: `values` is square, with the largest first."""
    sides = (orthonormal(left), orthonormal(right))
    return All((equal(whole, Mul((left, values, right.T))), *sides, descending(values), nonnegative(values)))


def arbitrary(name: str) -> Callable[..., Expr]:
    """A smooth function with a scalar value and no formula. What is claimed of it is claimed of every such function."""
    name = _name(name)
    return lambda *arguments: Arbitrary(name, tuple(map(as_expr, arguments)))


def _regular(regularity: Regularity, call: Expr, constant: Operand) -> Statement:
    if not isinstance(call, Arbitrary):
        raise TypeError('this is assumed of a function with no formula, as in f = arbitrary("f"); convex(f(x))')
    return Regular(regularity, call, as_expr(constant))


def convex(call: Expr, modulus: Operand = 0) -> Statement:
    """With a modulus, strongly convex."""
    return _regular(Regularity.CONVEX, call, modulus)


def smooth(call: Expr, constant: Operand) -> Statement:
    return _regular(Regularity.SMOOTH, call, constant)


def lipschitz(call: Expr, constant: Operand) -> Statement:
    return _regular(Regularity.LIPSCHITZ, call, constant)
