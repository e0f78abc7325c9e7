"""Heads for the spectrum of a matrix, and for its principal square root.

An eigenvalue is only ever made of a symmetric matrix. Like a singular value, it is 0 at a place that the matrix lacks.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.forms import contraction, heads, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Index, Op, Tensor
from derive.prover.rules import derivative, functions, matrices, steps
from derive.prover.rules.derivative import By

HALF = Fraction(1, 2)
SMOOTH = "of full column rank"


def eigenvalue(matrix: Tensor, place: Index) -> Form:
    return heads.opaque(matrix.form.space, Op.EIGENVALUE, [matrix], ports=(place,)) if matrix.form else matrix.form


def eigenvalue_signs(matrix: Tensor, place: Index) -> Signs:
    known = matrix.form.space.rules.definiteness(matrix)
    return known if positions.within(matrix.form.space, place, matrix.indices[0].range) else known | Signs.ZERO


def singular_value(matrix: Tensor, place: Index) -> Form:
    return _homogeneous(Op.SINGULAR_VALUE, matrix, (place,))


def nuclear_norm(matrix: Tensor) -> Form:
    return _homogeneous(Op.NUCLEAR_NORM, matrix, ())


def _homogeneous(op: Op, matrix: Tensor, ports: tuple[Index, ...]) -> Form:
    """A function with f(cA) = |c| f(A) and f(Aᵀ) = f(A)."""
    if not matrix.form:
        return matrix.form
    space, (scale, core) = matrix.form.space, matrices.scale_and_core(matrix)
    sides = (core, matrices.transposed(core))
    side = min(sides, key=lambda own: (shape := heads.template_of(space, [own])).key + shape.indices)
    return functions.magnitude(scale, 1) * heads.opaque(space, op, [side], ports=ports)


def gram(matrix: Tensor) -> Tensor:
    return matrices.times(matrices.transposed(matrix), matrix)


def smooth_nuclear_norm(matrix: Tensor) -> Form:
    """Of a matrix whose full column rank the caller has demanded. Only this head has a slope."""
    return heads.opaque(matrix.form.space, Op.NUCLEAR_NORM, [matrix], tag=SMOOTH)


def nuclear_slope(parts: heads.Opened, by: By) -> Form:
    """d‖A‖ = ⟨A (AᵀA)^(−1/2), dA⟩."""
    if parts.tag != SMOOTH:
        raise Unsupported("it differentiates a nuclear norm where the matrix may lack full rank")
    parts.form.space.cite(Law.NUCLEAR_SLOPE)
    (matrix,) = parts.arguments
    polar = contraction.entry(matrices.times(matrix, matrices.inverted(whole_root(gram(matrix)))), *matrix.indices)
    return contraction.total(polar * derivative.derivative(matrix.form, by), *matrix.indices)


def root(matrix: Tensor, row: Index, column: Index) -> Form:
    """One entry of the principal square root, which the caller knows to exist."""
    if not matrix.form:
        return matrix.form
    if (diagonal := matrices.diagonal_of(matrix)) is not None:
        return steps.delta(matrix.form.space, row, column) * functions.magnitude(contraction.entry(diagonal, row), HALF)
    scale, core = matrices.scale_and_core(matrix)
    if not signs.is_positive(scale):
        scale, core = matrix.form.space.one, matrix
    if inner := matrices.inside(core, Op.INVERSE):
        return functions.magnitude(scale, HALF) * matrices.inverse(whole_root(inner[0]), row, column)
    return functions.magnitude(scale, HALF) * matrices.up_to_transposition(Op.MATRIX_ROOT, core, (), (row, column))


def whole_root(matrix: Tensor) -> Tensor:
    row, column = (matrix.form.space.index(index.range) for index in matrix.indices)
    return Tensor(root(matrix, row, column), (row, column))


def root_identities(matrix: Tensor) -> Iterator[Form]:
    """R R = M, and R commutes with M and its inverse."""
    own = whole_root(matrix)
    pairs = [(matrices.times(own, own), matrix), (matrices.times(own, matrix), matrices.times(matrix, own))]
    if signs.is_nonzero(matrices.determinant(matrix)):
        back, inverse = matrices.inverted(own), matrices.inverted(matrix)
        pairs.append((matrices.times(back, back), inverse))
        for first, second, product in ((back, matrix, own), (own, inverse, back)):
            pairs += [(matrices.times(first, second), product), (matrices.times(second, first), product)]
    for left, right in pairs:
        yield left.form - contraction.entry(right, *left.indices)
