"""Statements other than plain relations. Each can be claimed; the first four can also be assumed.

A claim is made for all sizes and all values that meet the assumptions, wherever its expressions are defined.
"""

from __future__ import annotations

from enum import Enum
from fractions import Fraction

from derive.language.calculus import Arbitrary
from derive.language.expr import Expr, ShapeError, Statement, Symbol, common_shape, require_scalar, require_square
from derive.language.node import node


class Quality(Enum):
    """Each value completes the sentence "X ...". The first five hold entry by entry."""

    POSITIVE = "is positive"
    NONNEGATIVE = "is not negative"
    PROBABILITY = "lies strictly between 0 and 1"
    BINARY = "is 0 or 1"
    SIGN = "is −1 or +1"
    SUMS_TO_ONE = "sums to 1"  # over its entries; a family of scalars, over its members
    ONE_HOT = "is one-hot"
    SYMMETRIC = "is symmetric"
    DIAGONAL = "is diagonal"
    DESCENDING = "is diagonal, with its largest entries first"
    INVERTIBLE = "is invertible"
    POSITIVE_DEFINITE = "is symmetric positive definite"
    POSITIVE_SEMIDEFINITE = "is symmetric positive semidefinite"
    FULL_COLUMN_RANK = "has full column rank"
    ORTHONORMAL = "has orthonormal columns"  # a unit vector, or when square an orthogonal matrix


SQUARE_QUALITIES = frozenset(
    {
        Quality.SYMMETRIC,
        Quality.DIAGONAL,
        Quality.DESCENDING,
        Quality.INVERTIBLE,
        Quality.POSITIVE_DEFINITE,
        Quality.POSITIVE_SEMIDEFINITE,
    }
)


@node
class Property(Statement):
    quality: Quality
    subject: Expr

    def __post_init__(self) -> None:
        if self.quality in SQUARE_QUALITIES:
            require_square(f"'{self.quality.value}'", self.subject)


@node
class ForEach(Statement):
    """`body` for every value of the index. A free index in an assumption is the claim's own, not "for each"."""

    body: Statement
    variable: Symbol

    @property
    def binds(self) -> tuple[Symbol, ...]:
        return (self.variable,)


@node
class All(Statement):
    statements: tuple[Statement, ...]


@node
class Implies(Statement):
    premise: Statement
    conclusion: Statement


@node
class Equivalent(Statement):
    left: Statement
    right: Statement


@node
class Comparable(Statement):
    """Two sides of one shape that agree in some weaker sense than equality."""

    left: Expr
    right: Expr

    def __post_init__(self) -> None:
        common_shape("compare", self.left, self.right)


@node
class Proportional(Comparable):
    """left = c · right for a nonzero scalar c that is free of `varying`. With none, the sides are parallel."""

    varying: tuple[Symbol, ...] = ()


@node
class UpToConstant(Comparable):
    """left − right is free of `varying`."""

    varying: tuple[Symbol, ...]


@node
class Expansion(Comparable):
    """left − right is O(tᵒʳᵈᵉʳ) when every `small` symbol is scaled by t and t falls to 0."""

    small: tuple[Symbol, ...]
    order: int


@node
class Near(Comparable):
    """The sides differ by `tolerance` at most, as a rounded number does from the exact one."""

    tolerance: Fraction


@node
class FreeOf(Statement):
    subject: Expr
    varying: tuple[Symbol, ...]


class Regularity(Enum):
    CONVEX = "strongly convex"  # its curvature is at least the constant, which may be 0
    SMOOTH = "smooth"  # its gradient is Lipschitz
    LIPSCHITZ = "Lipschitz"


@node
class Regular(Statement):
    """An assumption about an arbitrary function at all points, whatever the argument in `function`.

    It also says that the constant is not negative, and that a convex function's is at most its smooth one.
    """

    regularity: Regularity
    function: Arbitrary
    constant: Expr

    def __post_init__(self) -> None:
        require_scalar("a function's constant", self.constant)
        if not self.function.is_scalar or len(self.function.arguments) != 1:
            raise ShapeError(f"only a scalar function of one argument can be {self.regularity.value}")
