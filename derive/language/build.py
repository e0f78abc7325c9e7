"""The words in which a derivation is written in Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal

from derive.language.calculus import At, Derivative, Expectation, Integral, Limit, Normal, Optimum, Reduction, Where
from derive.language.definitions import Definition
from derive.language.expr import (
    ONE,
    Constant,
    Expr,
    Filled,
    Kind,
    Operand,
    Relation,
    Statement,
    Symbol,
    as_expr,
    relate,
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
from derive.language.statements import ForEach, Property, Quality

pi = Constant("pi")
infinity = Constant("infinity")
half = ONE / 2


def size(name: str) -> Symbol:
    return Symbol(name, kind=Kind.SIZE)


def index(name: str, upto: Operand) -> Symbol:
    return Symbol(name, kind=Kind.INDEX, upto=as_expr(upto))


def scalar(name: str) -> Symbol:
    return Symbol(name)


def vector(name: str, length: Operand, *, kind: Kind = Kind.REAL, raised: bool = False) -> Symbol:
    return Symbol(name, (as_expr(length), ONE), kind=kind, raised=raised)


def matrix(name: str, rows: Operand, columns: Operand) -> Symbol:
    return Symbol(name, (as_expr(rows), as_expr(columns)))


def family(name: str, count: Operand, rows: Operand = 1, columns: Operand = 1, *, raised: bool = False) -> Symbol:
    """`count` values of one shape; `x[i]` is one of them."""
    return Symbol(name, (as_expr(rows), as_expr(columns)), (as_expr(count),), raised=raised)


def rows_of(design: Symbol, template: str = "x^{(#1)}") -> Definition:
    """Name the rows of a design matrix as columns: `rows_of(X)(i)` is the sample x^{(i)}."""
    i = index("i", design.shape[0])
    return Definition(template, (i,), Column(design.T, i))


def identity(length: Operand) -> Expr:
    return Identity(as_expr(length))


def ones(rows: Operand, columns: Operand = 1) -> Expr:
    return Filled(Fraction(1), (as_expr(rows), as_expr(columns)))


def zeros(rows: Operand, columns: Operand = 1) -> Expr:
    return Filled(Fraction(0), (as_expr(rows), as_expr(columns)))


def block(rows: Sequence[Sequence[Operand]]) -> Expr:
    return Block(tuple(tuple(map(as_expr, row)) for row in rows))


def stack(row: Expr, i: Symbol) -> Expr:
    return Stack(row, i, _last(i))


def _function(name: str) -> Callable[..., Expr]:
    def apply(*arguments: Operand) -> Expr:
        return Apply(name, tuple(map(as_expr, arguments)))

    return apply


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
trace = Trace
det = Determinant
norm = Norm
diag = Diag
kron = Kronecker
vec = Vec
expm = MatrixExp
indicator = Indicator


def total(term: Operand, i: Symbol, low: Operand = 1, high: Operand | None = None) -> Expr:
    """The sum over the index `i`, by default over its whole range."""
    return Reduction(as_expr(term), i, as_expr(low), _last(i, high), "sum")


def product(factor: Operand, i: Symbol, low: Operand = 1, high: Operand | None = None) -> Expr:
    return Reduction(as_expr(factor), i, as_expr(low), _last(i, high), "product")


def where(term: Operand, condition: Statement) -> Expr:
    return Where(as_expr(term), condition)


def _last(i: Symbol, high: Operand | None = None) -> Expr:
    if high is not None:
        return as_expr(high)
    if i.upto is None:
        raise ValueError(f"{i.name} has no range: make it with index(name, size), or give the upper limit")
    return i.upto


def gradient(function: Expr, by: Expr) -> Expr:
    """Also the plain derivative by a scalar, and the Jacobian of a vector."""
    return Derivative(function, by)


def hessian(function: Expr, by: Expr) -> Expr:
    return Derivative(Derivative(function, by), by)


def at(expr: Expr, variable: Symbol, value: Operand) -> Expr:
    return At(expr, (variable,), (as_expr(value),))


def integral(integrand: Operand, variable: Symbol, low: Operand = -infinity, high: Operand = infinity) -> Expr:
    return Integral(as_expr(integrand), variable, as_expr(low), as_expr(high))


def limit(expr: Expr, variable: Symbol, point: Operand, side: Literal["both", "above", "below"] = "both") -> Expr:
    return Limit(expr, variable, as_expr(point), side)


def expectation(expr: Expr, *variables: Symbol, law: Normal | None = None) -> Expr:
    return Expectation(expr, variables, law)


def argmin(objective: Expr, variable: Symbol) -> Expr:
    return Optimum(objective, variable, "min", argument=True)


def argmax(objective: Expr, variable: Symbol) -> Expr:
    return Optimum(objective, variable, "max", argument=True)


def equal(left: Operand, right: Operand) -> Relation:
    return relate("=", left, right)


def unequal(left: Operand, right: Operand) -> Relation:
    return relate("!=", left, right)


def for_each(i: Symbol, statement: Statement) -> Statement:
    return ForEach(statement, i)


def _quality(quality: Quality) -> Callable[[Expr], Property]:
    return lambda subject: Property(quality, subject)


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
