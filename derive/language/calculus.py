"""Sums, derivatives, integrals, limits, expectations and optima."""

from __future__ import annotations

from typing import Literal

from derive.language.expr import (
    ONE,
    SCALAR,
    Entry,
    Expr,
    Member,
    Shape,
    ShapeError,
    Statement,
    Symbol,
    common_shape,
    describe,
    require_scalar,
    same_shape,
)
from derive.language.matrices import Column
from derive.language.node import Node, node


@node
class Binder(Expr):
    """An expression that binds one variable in its body."""

    body: Expr
    variable: Symbol

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        return self.body.shape


@node
class Reduction(Binder):
    """`body` combined over the integers `low`..`high`, which may be infinite.

    A reversed range is empty. `body` may be a `Where`, which leaves terms out. Matrices multiply from the left.
    """

    low: Expr
    high: Expr
    operation: Literal["sum", "product", "max", "min"] = "sum"

    def _shape(self) -> Shape:
        require_scalar("a limit", self.low, self.high)
        return self.body.shape


@node
class Where(Expr):
    """Only as the body of a `Reduction`: a term that counts only where the condition holds, as in Σ over j ≠ i."""

    term: Expr
    condition: Statement

    def _shape(self) -> Shape:
        return self.term.shape


@node
class Derivative(Expr):
    """The derivative by a symbol, or by a member, column or entry of one.

    A scalar's derivative has the shape of `by`; a derivative by a scalar has the shape of `operand`; a column by a
    column is the Jacobian, one row per output. Every entry of `by` moves on its own: assumptions restrict the point
    at which a derivative is taken, never its directions. `order` may be a symbol where `by` is a scalar.
    """

    operand: Expr
    by: Expr
    order: Expr = ONE

    @property
    def symbol(self) -> Symbol:
        """The symbol that `by` is, or is a part of."""
        part = self.by
        while isinstance(part, Entry | Column):
            part = part.operand
        part = part.family if isinstance(part, Member) else part
        if not isinstance(part, Symbol):
            raise ShapeError("a derivative is taken by a symbol, or by a part of one")
        return part

    def _shape(self) -> Shape:
        _ = self.symbol
        if self.by.is_scalar:
            return self.operand.shape
        if self.order != ONE:
            raise ShapeError("a derivative of higher order by a vector is written as a derivative of a derivative")
        if self.operand.is_scalar:
            return self.by.shape
        if self.operand.shape[1] == ONE and self.by.shape[1] == ONE:
            return (self.operand.shape[0], self.by.shape[0])
        raise ShapeError(f"the derivative of a {describe(self.operand)} by a {describe(self.by)} is not a matrix")


@node
class At(Expr):
    """`body`, derivatives and all, evaluated where the variables take the values."""

    body: Expr
    variables: tuple[Symbol, ...]
    values: tuple[Expr, ...]

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return self.variables

    def _shape(self) -> Shape:
        for variable, value in zip(self.variables, self.values, strict=True):
            common_shape("exchange", variable, value)
        return self.body.shape


@node
class Integral(Binder):
    """A definite integral. Over a vector, each entry runs from `low` to `high`."""

    low: Expr
    high: Expr

    def _shape(self) -> Shape:
        require_scalar("a limit", self.low, self.high)
        return self.body.shape


@node
class Limit(Binder):
    point: Expr
    side: Literal["both", "above", "below"] = "both"


@node
class Optimum(Binder):
    """The global optimum over a real variable, or with `argument` the one point that attains it."""

    sense: Literal["min", "max"]
    argument: bool = False

    def _shape(self) -> Shape:
        require_scalar("an objective", self.body)
        return self.variable.shape if self.argument else SCALAR


@node
class Root(Binder):
    """The value of the variable at which `body` is zero: a function that is defined implicitly."""

    def _shape(self) -> Shape:
        return common_shape("solve with", self.variable, self.body)


@node
class Recurrence(Expr):
    """Term `steps` of a sequence whose term 0 is `start`.

    `variables` are the previous term and the number t of the new one, from 1; `body` gives the new term.
    """

    body: Expr
    variables: tuple[Symbol, Symbol]
    start: Expr
    steps: Expr

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return self.variables

    def _shape(self) -> Shape:
        return common_shape("continue a sequence with", self.start, self.body, self.variables[0])


@node
class Normal(Node):
    mean: Expr
    covariance: Expr

    def __post_init__(self) -> None:
        rows, columns = self.mean.shape
        if columns != ONE or not same_shape(self.covariance.shape, (rows, rows)):
            message = f"a {describe(self.covariance)} is not the covariance of a {describe(self.mean)}"
            raise ShapeError(message, (columns, ONE), *((rows, size) for size in self.covariance.shape))


@node
class Expectation(Expr):
    """The mean of `body` over the joint law of `variables`.

    With no `law`, that law is arbitrary, and the same wherever the same variables are bound. A normal law has one
    variable. Independent variables are bound by nested expectations.
    """

    body: Expr
    variables: tuple[Symbol, ...]
    law: Normal | None = None

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return self.variables

    def _shape(self) -> Shape:
        if self.law:
            (variable,) = self.variables
            common_shape("match", variable, self.law.mean)
        return self.body.shape


@node
class Arbitrary(Expr):
    """A call of a smooth function about which nothing else is known. Calls with one name share the function."""

    name: str
    arguments: tuple[Expr, ...]
    dims: Shape = SCALAR

    def _shape(self) -> Shape:
        return self.dims
