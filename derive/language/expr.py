"""Symbols and the arithmetic that Python's operators build from them.

Every value is a real matrix. A vector is a column, and a 1×1 matrix is a scalar. Indices count from 1.
A node checks its shapes when it is built, and raises `ShapeError` where they clash.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from math import isfinite, prod
from typing import Any, Literal, Self, TypeAlias

from derive.caching import cached
from derive.language.node import Node, node

Shape: TypeAlias = tuple["Expr", "Expr"]
Operand: TypeAlias = "Expr | int | float | Fraction"
Comparison: TypeAlias = Literal["=", "!=", "<", "<=", ">", ">="]


class ShapeError(ValueError):
    """Shapes that do not fit the operation. The message names them; `sizes` are the pairs that would have to agree."""

    def __init__(self, message: str, *sizes: tuple[Expr, Expr]) -> None:
        super().__init__(message)
        self.sizes = sizes


@node
class Expr(Node):
    def __post_init__(self) -> None:
        _ = self.shape

    @cached
    def shape(self) -> Shape:
        return self._shape()

    def _shape(self) -> Shape:
        return SCALAR

    @property
    def is_scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def is_square(self) -> bool:
        return same_size(*self.shape)

    @property
    def T(self) -> Expr:
        return Transpose(self)

    def inv(self) -> Expr:
        return Inverse(self)

    def __getitem__(self, key: Operand | tuple[Operand, ...]) -> Expr:
        """A member of a family, or an entry of a vector or matrix."""
        indices = tuple(map(as_expr, key if isinstance(key, tuple) else (key,)))
        return Member(self, indices) if isinstance(self, Symbol) and self.axes else Entry(self, indices)

    __iter__ = None  # or Python would iterate for ever through __getitem__

    def __add__(self, other: Operand) -> Expr:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), as_expr(other)))

    def __radd__(self, other: Operand) -> Expr:
        return as_expr(other) + self

    def __sub__(self, other: Operand) -> Expr:
        return self + Neg(as_expr(other))

    def __rsub__(self, other: Operand) -> Expr:
        return as_expr(other) - self

    def __neg__(self) -> Expr:
        return Neg(self)

    def __mul__(self, other: Operand) -> Expr:
        right = as_expr(other)
        if isinstance(self, Neg):
            return Neg(self.operand * right)
        factors = self.factors if isinstance(self, Mul) else (self,)
        only_scalars = all(factor.is_scalar for factor in factors)
        if self.is_scalar and not only_scalars:
            factors = (self,)  # (wᵀx) x reads wrongly without its brackets
        return Mul((*factors, *(right.factors if only_scalars and isinstance(right, Mul) else (right,))))

    def __rmul__(self, other: Operand) -> Expr:
        return as_expr(other) * self

    def __truediv__(self, other: Operand) -> Expr:
        return Div(self, as_expr(other))

    def __rtruediv__(self, other: Operand) -> Expr:
        return Div(as_expr(other), self)

    def __pow__(self, other: Operand) -> Expr:
        return Pow(self, as_expr(other))

    def __rpow__(self, other: Operand) -> Expr:
        return Pow(as_expr(other), self)

    def __lt__(self, other: Operand) -> Relation:
        return relate("<", self, other)

    def __le__(self, other: Operand) -> Relation:
        return relate("<=", self, other)

    def __gt__(self, other: Operand) -> Relation:
        return relate(">", self, other)

    def __ge__(self, other: Operand) -> Relation:
        return relate(">=", self, other)


@node
class Number(Expr):
    """An exact number. Negative ones are usually written `Neg(Number(...))`, as on paper."""

    value: Fraction

    @cached
    def _hash(self) -> int:
        return hash((self.value.numerator, self.value.denominator))  # a Fraction's own takes a modular inverse

    def __post_init__(self) -> None:
        """A number has no shapes to check, and ONE must exist before SCALAR does."""


ZERO = Number(Fraction(0))
ONE = Number(Fraction(1))
SCALAR: Shape = (ONE, ONE)


@node
class Constant(Expr):
    """Infinity is allowed only as a limit of a sum, an integral or a limit."""

    name: Literal["pi", "e", "infinity"]


class Kind(Enum):
    REAL = "real"
    INTEGER = "integer"
    COUNT = "integer from 0"
    SIZE = "integer from 1"
    INDEX = "integer from 1 to a size"


@node
class Symbol(Expr):
    """A named value, or with `axes` a family of them, such as one vector for each sample.

    `name` is LaTeX. An index ranges over 1..`upto`; left free in a claim, it stands for each of those values.
    A family appears only in a `Member`, or as the subject of a `Property`, which then holds for every member.
    `raised` prints y^{(i)} in place of y_i.
    """

    name: str
    dims: Shape = SCALAR
    axes: tuple[Expr, ...] = ()
    kind: Kind = Kind.REAL
    upto: Expr | None = None
    raised: bool = False

    def _shape(self) -> Shape:
        return self.dims

    @cached
    def children(self) -> tuple[Node, ...]:
        return ()

    @cached
    def free_symbols(self) -> frozenset[Symbol]:
        sizes = (*self.dims, *self.axes, self.upto or ONE)
        return frozenset({self}).union(*[size.free_symbols for size in sizes if size is not ONE])

    def map(self, change: Callable[[Any], Any]) -> Self:
        return self


@node
class Member(Expr):
    family: Symbol
    indices: tuple[Expr, ...]

    def _shape(self) -> Shape:
        if len(self.indices) != len(self.family.axes):
            raise ShapeError(f"{self.family.name} takes {len(self.family.axes)} indices, not {len(self.indices)}")
        require_scalar("an index", *self.indices)
        return self.family.dims


@node
class Entry(Expr):
    """One index picks an entry of a column or a row; two pick an entry of a matrix."""

    operand: Expr
    indices: tuple[Expr, ...]

    def _shape(self) -> Shape:
        require_scalar("an index", *self.indices)
        if len(self.indices) != 2 and not (len(self.indices) == 1 and ONE in self.operand.shape):
            raise ShapeError(f"an entry of a {describe(self.operand)} cannot have {len(self.indices)} indices")
        return SCALAR


@node
class Filled(Expr):
    """A matrix with the same number in every entry: the zero matrix, or the vector of ones."""

    value: Fraction
    dims: Shape

    def _shape(self) -> Shape:
        return self.dims


@node
class Add(Expr):
    terms: tuple[Expr, ...]

    def _shape(self) -> Shape:
        return common_shape("add", *self.terms)


@node
class Neg(Expr):
    operand: Expr

    def _shape(self) -> Shape:
        return self.operand.shape


@node
class Mul(Expr):
    """Multiplied from the left. A scalar on either side scales; anything else is a matrix product."""

    factors: tuple[Expr, ...]

    def _shape(self) -> Shape:
        shape = SCALAR
        for factor in self.factors:
            if shape == SCALAR:
                shape = factor.shape
            elif not factor.is_scalar:
                if not same_size(shape[1], factor.shape[0]):
                    message = f"cannot multiply a {describe_shape(shape)} by a {describe(factor)}"
                    raise ShapeError(message, (shape[1], factor.shape[0]))
                shape = (shape[0], factor.shape[1])
        return shape


@node
class Div(Expr):
    """Division by a scalar, or entry by entry."""

    numerator: Expr
    denominator: Expr

    def _shape(self) -> Shape:
        if self.denominator.is_scalar:
            return self.numerator.shape
        return common_shape("divide", self.numerator, self.denominator)


@node
class Pow(Expr):
    """The matrix power of a square base; entry by entry for any other. 0⁰ is 1."""

    base: Expr
    exponent: Expr

    def _shape(self) -> Shape:
        require_scalar("an exponent", self.exponent)
        return self.base.shape


@node
class Transpose(Expr):
    operand: Expr

    def _shape(self) -> Shape:
        return self.operand.shape[::-1]


@node
class Inverse(Expr):
    operand: Expr

    def _shape(self) -> Shape:
        require_square("an inverse", self.operand)
        return self.operand.shape


@node
class Statement(Node):
    """Something true or false: a claim, an assumption, or a proof's condition."""

    def __bool__(self) -> bool:
        raise TypeError("a statement has no truth value until it is judged")


@node
class Relation(Statement):
    """Holds for every entry, except that `!=` holds when any entry differs."""

    comparison: Comparison
    left: Expr
    right: Expr

    def __post_init__(self) -> None:
        common_shape("compare", self.left, self.right)


def as_expr(value: Operand) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, float) and not isfinite(value):
        raise ValueError(f"{value} is not a number; as a limit, write `infinity`")
    if not isinstance(value, int | float | Fraction) or isinstance(value, bool):
        raise TypeError(f"expected an expression or a number, not {type(value).__name__}")
    number = Fraction(str(value))  # 0.1 means a tenth, not the float nearest to it
    return Neg(Number(-number)) if number < 0 else Number(number)


def relate(comparison: Comparison, left: Operand, right: Operand) -> Relation:
    """A relation in which a plain 0 stands for the zero of the other side's shape."""
    first, second = as_expr(left), as_expr(right)
    if second == ZERO and not first.is_scalar:
        second = Filled(Fraction(0), first.shape)
    if first == ZERO and not second.is_scalar:
        first = Filled(Fraction(0), second.shape)
    return Relation(comparison, first, second)


def linear_terms(size: Expr) -> dict[Expr, Fraction]:
    """The coefficients of a size or an index such as mn + n − 1; the constant is under ONE."""
    match size:
        case Number(value):
            return {ONE: value} if value else {}
        case Neg(operand):
            return {part: -count for part, count in linear_terms(operand).items()}
        case Mul(factors) if all(factor.is_scalar for factor in factors):
            scale = prod(factor.value for factor in factors if isinstance(factor, Number))
            rest = [factor for factor in factors if not isinstance(factor, Number)] or [ONE]
            counts = linear_terms(rest[0]) if len(rest) == 1 else {Mul(tuple(sorted(rest, key=repr))): Fraction(1)}
            return {part: scale * count for part, count in counts.items() if scale}
        case Add(terms):
            total: Counter[Expr] = Counter()
            for term in terms:
                total.update(linear_terms(term))
            return {part: Fraction(count) for part, count in total.items() if count}
    return {size: Fraction(1)}


def same_size(first: Expr, second: Expr) -> bool:
    if isinstance(first, Symbol | Number) and isinstance(second, Symbol | Number):
        return first == second
    return first == second or linear_terms(first) == linear_terms(second)


def same_shape(first: Shape, second: Shape) -> bool:
    return same_size(first[0], second[0]) and same_size(first[1], second[1])


def common_shape(action: str, first: Expr, *others: Expr) -> Shape:
    for other in others:
        if not same_shape(first.shape, other.shape):
            sizes = zip(first.shape, other.shape, strict=True)
            raise ShapeError(f"cannot {action} a {describe(first)} and a {describe(other)}", *sizes)
    return first.shape


def require_scalar(role: str, *operands: Expr) -> None:
    for operand in operands:
        if not operand.is_scalar:
            raise ShapeError(f"{role} must be a scalar, not a {describe(operand)}")


def require_square(role: str, operand: Expr) -> None:
    if not operand.is_square:
        raise ShapeError(f"{role} needs a square matrix, not a {describe(operand)}", operand.shape)


def describe(expr: Expr) -> str:
    return describe_shape(expr.shape)


def describe_shape(shape: Shape) -> str:
    if shape == SCALAR:
        return "scalar"
    noun = "column" if shape[1] == ONE else "row" if shape[0] == ONE else "matrix"
    return f"{noun} ({_size_text(shape[0])}×{_size_text(shape[1])})"


def _size_text(size: Expr) -> str:
    def name(part: Expr) -> str:
        return "".join(map(name, part.factors)) if isinstance(part, Mul) else getattr(part, "name", "?").lstrip("\\")

    counts = linear_terms(size).items()
    terms = [str(count) if part == ONE else ("" if count == 1 else str(count)) + name(part) for part, count in counts]
    return terms[0] if len(terms) == 1 else "(" + "+".join(terms).replace("+-", "-") + ")"
