"""Eigenvalues, singular values and the norms made of them. Places count from the largest, which is at 1."""

from __future__ import annotations

from derive.language.expr import SCALAR, Expr, Number, Shape, require_scalar, require_square, same_size
from derive.language.matrices import Apply
from derive.language.node import node


@node
class Eigenvalue(Expr):
    """Defined where all the eigenvalues are real, as those of a symmetric matrix are. Repeated ones count again."""

    operand: Expr
    index: Expr

    def _shape(self) -> Shape:
        require_square("an eigenvalue", self.operand)
        require_scalar("an index", self.index)
        return SCALAR


@node
class SingularValue(Expr):
    """The first is the spectral norm. Past the shorter side of the matrix they are 0."""

    operand: Expr
    index: Expr

    def _shape(self) -> Shape:
        require_scalar("an index", self.index)
        return SCALAR


@node
class NuclearNorm(Expr):
    """The sum of the singular values."""

    operand: Expr


def shorter_side(matrix: Expr) -> Expr:
    rows, columns = matrix.shape
    if isinstance(rows, Number) and isinstance(columns, Number):
        return Number(min(rows.value, columns.value))
    return rows if same_size(rows, columns) else Apply("min", (rows, columns))
