"""Matrix operations beyond arithmetic, and functions applied entry by entry."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from derive.language.expr import (
    ONE,
    SCALAR,
    Add,
    Expr,
    Mul,
    Number,
    Shape,
    ShapeError,
    Statement,
    Symbol,
    common_shape,
    describe,
    linear_terms,
    require_scalar,
    require_square,
    same_size,
)
from derive.language.node import node

# Each function and its number of arguments. `log` is natural, sign(0) is 0, and binomial(n, k) is 0 past k = n.
FUNCTIONS = {
    "exp": 1,
    "log": 1,
    "sqrt": 1,
    "abs": 1,
    "sign": 1,
    "sigmoid": 1,
    "sin": 1,
    "cos": 1,
    "tan": 1,
    "arcsin": 1,
    "arccos": 1,
    "arctan": 1,
    "sinh": 1,
    "cosh": 1,
    "tanh": 1,
    "erf": 1,
    "gamma": 1,
    "digamma": 1,
    "factorial": 1,
    "binomial": 2,
    "max": 2,
    "min": 2,
}


@node
class Apply(Expr):
    """One of FUNCTIONS, entry by entry. A scalar argument is spread over the others' shape."""

    function: str
    arguments: tuple[Expr, ...]

    def _shape(self) -> Shape:
        if FUNCTIONS[self.function] != len(self.arguments):
            raise ShapeError(f"{self.function} takes {FUNCTIONS[self.function]} argument(s)")
        shaped = [argument for argument in self.arguments if not argument.is_scalar]
        return common_shape(f"take {self.function} of", *shaped) if shaped else SCALAR


@node
class Identity(Expr):
    size: Expr

    def _shape(self) -> Shape:
        return (self.size, self.size)


@node
class Trace(Expr):
    operand: Expr

    def _shape(self) -> Shape:
        require_square("a trace", self.operand)
        return SCALAR


@node
class Determinant(Expr):
    operand: Expr

    def _shape(self) -> Shape:
        require_square("a determinant", self.operand)
        return SCALAR


@node
class MatrixExp(Expr):
    """The sum of Aᵏ/k!, where `exp` would act entry by entry."""

    operand: Expr

    def _shape(self) -> Shape:
        require_square("a matrix exponential", self.operand)
        return self.operand.shape


@node
class Norm(Expr):
    """Taken over all entries, so order 2 of a matrix is the Frobenius norm."""

    operand: Expr
    order: Literal["1", "2", "infinity"] = "2"


@node
class Hadamard(Expr):
    left: Expr
    right: Expr

    def _shape(self) -> Shape:
        return common_shape("multiply entry by entry", self.left, self.right)


@node
class Kronecker(Expr):
    """The matrix of blocks whose block i, j is entry i, j of `left` times all of `right`."""

    left: Expr
    right: Expr

    def _shape(self) -> Shape:
        rows, columns = map(size_product, self.left.shape, self.right.shape)
        return (rows, columns)


@node
class Vec(Expr):
    """The columns, one under another."""

    operand: Expr

    def _shape(self) -> Shape:
        return (size_product(*self.operand.shape[::-1]), ONE)


@node
class Diag(Expr):
    """The diagonal matrix of a column, or the diagonal of a square matrix as a column."""

    operand: Expr

    def _shape(self) -> Shape:
        rows, columns = self.operand.shape
        if columns == ONE:
            return (rows, rows)
        require_square("a diagonal", self.operand)
        return (rows, ONE)


@node
class Column(Expr):
    """One column. Sample i of a design matrix X is `Column(X.T, i)`."""

    operand: Expr
    index: Expr

    def _shape(self) -> Shape:
        require_scalar("an index", self.index)
        return (self.operand.shape[0], ONE)


@node
class Block(Expr):
    """A matrix written out, as rows of scalars or of blocks."""

    rows: tuple[tuple[Expr, ...], ...]

    def _shape(self) -> Shape:
        top = self.rows[0]
        for row in self.rows:
            if len(row) != len(top):
                raise ShapeError(f"one row of the matrix has {len(top)} entries and another has {len(row)}")
            for above, block in zip(top, row, strict=True):
                heights, widths = (block.shape[0], row[0].shape[0]), (block.shape[1], above.shape[1])
                if not same_size(*heights):
                    raise ShapeError(f"a {describe(block)} does not fit beside a {describe(row[0])}", heights)
                if not same_size(*widths):
                    raise ShapeError(f"a {describe(block)} does not fit under a {describe(above)}", widths)
        return (_total([row[0].shape[0] for row in self.rows]), _total([block.shape[1] for block in top]))


@node
class Stack(Expr):
    """The matrix whose row `variable` is `body`, a scalar or a row, for `variable` from 1 to `size`."""

    body: Expr
    variable: Symbol
    size: Expr

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return (self.variable,)

    def _shape(self) -> Shape:
        if self.body.shape[0] != ONE:
            raise ShapeError(f"only scalars and rows can be stacked, not a {describe(self.body)}")
        return (self.size, self.body.shape[1])


@node
class Indicator(Expr):
    """1 where the condition holds, else 0. The Kronecker delta is the indicator of i = j."""

    condition: Statement


@node
class Cases(Expr):
    """The first value whose condition holds, else `otherwise`; undefined if there is none."""

    branches: tuple[tuple[Expr, Statement], ...]
    otherwise: Expr | None = None

    def _shape(self) -> Shape:
        values = [value for value, _ in self.branches]
        return common_shape("choose between", *values, *([self.otherwise] if self.otherwise else []))


def _total(sizes: list[Expr]) -> Expr:
    terms = linear_terms(Add(tuple(sizes)))
    if set(terms) == {ONE}:
        return Number(Fraction(terms[ONE]))
    return sizes[0] if len(sizes) == 1 else Add(tuple(sizes))


def size_product(first: Expr, second: Expr) -> Expr:
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(first.value * second.value)
    if ONE in (first, second):
        return second if first == ONE else first
    return Mul(tuple(part for size in (first, second) for part in (size.factors if isinstance(size, Mul) else (size,))))
