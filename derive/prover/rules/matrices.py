"""Inverses, determinants and symbolic powers of square matrices, each a `Tensor` with two indices."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.prover.budget import EXPLICIT_SIZE, LARGEST_POWER, OutOfWork, Unsupported
from derive.prover.forms import contraction, factoring, heads, positions, signs
from derive.prover.forms.form import Form, Index, Op, Tensor, add, multiply
from derive.prover.rules import functions, raising, steps


def transposed(matrix: Tensor) -> Tensor:
    return Tensor(matrix.form, matrix.indices[::-1])


def times(first: Tensor, second: Tensor) -> Tensor:
    space = first.form.space
    row, inner, column = (space.index(index.range) for index in (*first.indices, second.indices[1]))
    form = contraction.entry(first, row, inner) * contraction.entry(second, inner, column)
    return Tensor(contraction.total(form, inner), (row, column))


def inverted(matrix: Tensor) -> Tensor:
    row, column = (matrix.form.space.index(index.range) for index in matrix.indices)
    return Tensor(inverse(matrix, row, column), (row, column))


def inverse(matrix: Tensor, row: Index, column: Index) -> Form:
    """One entry of the inverse of an invertible matrix."""
    space = matrix.form.space
    entries = _written_out(matrix)
    if entries is not None:
        return _by_cofactors(entries, row, column)
    scale, core = scale_and_core(matrix)
    diagonal = diagonal_of(core)
    if diagonal is not None:
        entry = contraction.entry(diagonal, row)
        return steps.delta(space, row, column) * raising.reciprocal(entry) * raising.reciprocal(scale)
    if not any(set(core.indices) <= part.free for part in factoring.factorise(core.form).parts):
        raise Unsupported("it inverts a matrix of rank one")
    inner = inside(core, Op.INVERSE)
    if inner is not None:
        return contraction.entry(inner[0], row, column) * raising.reciprocal(scale)
    return up_to_transposition(Op.INVERSE, core, (), (row, column)) * raising.reciprocal(scale)


def determinant(matrix: Tensor) -> Form:
    entries = _written_out(matrix)
    if entries is not None:
        return _expanded(entries)
    if not matrix.form:
        return matrix.form
    scale, core = scale_and_core(matrix)
    size = matrix.indices[0].count
    if not functions.splits_freely(size) and not signs.is_nonzero(scale):
        return up_to_transposition(Op.DETERMINANT, matrix, (), ())
    return functions.whole_power(scale, size) * _core_determinant(core)


def _core_determinant(core: Tensor) -> Form:
    diagonal = diagonal_of(core)
    if diagonal is not None:
        return functions.product(diagonal.form, *diagonal.indices)
    if inner := inside(core, Op.INVERSE):
        return raising.reciprocal(determinant(inner[0]))
    if (inner := inside(core, Op.MATRIX_POWER)) and functions.splits_freely(inner[1].form):
        return functions.whole_power(determinant(inner[0]), inner[1].form)
    if inner := inside(core, Op.MATRIX_ROOT):
        return functions.magnitude(determinant(inner[0]), Fraction(1, 2))
    updated = _rank_one_update(core)
    return up_to_transposition(Op.DETERMINANT, core, (), ()) if updated is None else updated


def _rank_one_update(matrix: Tensor) -> Form | None:
    """det(A + uvᵀ) = det(A) (1 + vᵀA⁻¹u), where A is known to be invertible."""
    form, (row, column) = matrix
    outer = Form(form.space, {m: c for m, c in form if not any({row, column} <= factor.free for factor, _ in m)})
    if not outer or outer == form or any({row, column} <= part.free for part in factoring.factorise(outer).parts):
        return None
    rest = Tensor(form - outer, matrix.indices)
    known = determinant(rest)
    if not signs.is_nonzero(known):
        return None
    return known * (1 + contraction.total(inverse(rest, column, row) * outer, row, column))


def power(matrix: Tensor, exponent: Form, row: Index, column: Index) -> Form:
    """One entry of a power whose exponent is whole and not negative."""
    space = exponent.space
    if exponent.number is not None:
        if exponent.number > LARGEST_POWER:
            raise OutOfWork
        if exponent.number <= 0:
            return steps.delta(space, row, column)
        result = matrix
        for _ in range(int(exponent.number) - 1):
            result = times(result, matrix)
        return contraction.entry(result, row, column)
    diagonal = diagonal_of(matrix)
    if diagonal is not None and functions.splits_freely(exponent):
        return steps.delta(space, row, column) * functions.whole_power(contraction.entry(diagonal, row), exponent)
    return up_to_transposition(Op.MATRIX_POWER, matrix, (Tensor(exponent),), (row, column))


def up_to_transposition(op: Op, matrix: Tensor, more: tuple[Tensor, ...], ports: tuple[Index, ...]) -> Form:
    space = matrix.form.space
    own, other = (heads.template_of(space, [side, *more]) for side in (matrix, transposed(matrix)))
    symmetric = bool(ports) and contraction.entry(matrix, *matrix.indices[::-1]) == matrix.form
    if (other.key, other.indices) < (own.key, own.indices):
        matrix, ports = transposed(matrix), ports[::-1]
    return heads.opaque(space, op, [matrix, *more], ports=ports, port_symmetries=[(1, 0)] if symmetric else [])


def scale_and_core(matrix: Tensor) -> tuple[Form, Tensor]:
    form, indices = matrix
    space = form.space
    if not signs.is_positive(indices[0].count):
        raise Unsupported("a matrix may have no rows")
    coefficient, parts = factoring.factorise(form)
    if not coefficient:
        raise Unsupported("it inverts a zero matrix")
    scalars = [raising.part_power(part, e) for part, e in parts.items() if part.free.isdisjoint(indices)]
    others = [raising.part_power(part, e) for part, e in parts.items() if not part.free.isdisjoint(indices)]
    return multiply(space, scalars) * coefficient, Tensor(multiply(space, others), indices)


def diagonal_of(matrix: Tensor) -> Tensor | None:
    form, (row, column) = matrix
    on_diagonal = contraction.rename(form, {column: row})
    return Tensor(on_diagonal, (row,)) if on_diagonal * steps.delta(form.space, row, column) == form else None


def inside(matrix: Tensor, op: Op) -> list[Tensor] | None:
    """The arguments of the function that the matrix is, transposed where the matrix is."""
    lone = matrix.form.lone
    if lone is None or lone.op is not op or not set(matrix.indices).isdisjoint(lone.indices[:-2]):
        return None
    inner = heads.opened(matrix.form.space, lone.atoms[0])
    if inner.ports == matrix.indices:
        return inner.arguments
    return [transposed(inner.arguments[0]), *inner.arguments[1:]] if inner.ports == matrix.indices[::-1] else None


def is_written_out(matrix: Tensor) -> bool:
    size = matrix.indices[0].count.number
    return size is not None and 1 <= size <= (EXPLICIT_SIZE if matrix.form.space.explicit else 1)


def _written_out(matrix: Tensor) -> list[list[Form]] | None:
    if not is_written_out(matrix):
        return None
    space = matrix.form.space
    places = [space.pin(space.number(place + 1)) for place in range(int(matrix.indices[0].count.constant))]
    return [[contraction.entry(matrix, row, column) for column in places] for row in places]


def _expanded(entries: list[list[Form]]) -> Form:
    space = entries[0][0].space
    return add(space, (entry * _cofactor(entries, 0, column) for column, entry in enumerate(entries[0]) if entry))


def _cofactor(entries: list[list[Form]], row: int, column: int) -> Form:
    minor = [line[:column] + line[column + 1 :] for place, line in enumerate(entries) if place != row]
    return (_expanded(minor) if minor else entries[0][0].space.one) * (-1 if (row + column) % 2 else 1)


def _by_cofactors(entries: list[list[Form]], row: Index, column: Index) -> Form:
    space = entries[0][0].space
    at_row, at_column = (positions.position(space, index) for index in (row, column))
    places = range(len(entries))
    adjugate = add(
        space,
        (
            _cofactor(entries, j, i) * steps.is_zero(at_row - i - 1) * steps.is_zero(at_column - j - 1)
            for i in places
            for j in places
        ),
    )
    return adjugate * raising.reciprocal(_expanded(entries))


def power_identities(matrix: Tensor, exponent: Form) -> Iterator[Form]:
    """M Mᵏ = Mᵏ M = Mᵏ⁺¹, and the same one step down."""
    space = exponent.space
    row, column = (space.index(index.range) for index in matrix.indices)
    for lower in (exponent, exponent - 1):
        if signs.is_nonnegative(lower):
            below = Tensor(power(matrix, lower, row, column), (row, column))
            for side in (times(matrix, below), times(below, matrix)):
                yield side.form - power(matrix, lower + 1, *side.indices)


def sylvester(matrix: Tensor) -> Iterator[Form]:
    """sᵏ det(sI + LR) = sⁿ det(sI + RL), for an n×k matrix L."""
    form, (row, column) = matrix
    space = form.space
    products = [(m, c) for m, c in form if all(factor.op is not Op.DELTA for factor, _ in m)]
    if len(products) != 1:
        return
    identity = form - space.term(*products[0])
    scale = contraction.rename(identity, {column: row})
    if row in scale.free or scale * steps.delta(space, row, column) != identity or not scale:
        return
    atoms, summed = contraction.open_up(space, products[0][0])
    for cut in summed:
        body = contraction.close(space, atoms, [index for index in summed if index != cut])
        if len(body) != 1 or any({row, column} <= factor.free for factor in body.factors):
            continue
        ((monomial, coefficient),) = body
        left = space.term(tuple(item for item in monomial if row in item[0].free), coefficient * products[0][1])
        right = space.term(tuple(item for item in monomial if row not in item[0].free))
        other = space.index(cut.range)
        turned = contraction.total(right * contraction.rename(left, {row: column, cut: other}), column)
        if all(functions.splits_freely(index.count) and signs.is_positive(index.count) for index in (row, cut)):
            swapped = determinant(Tensor(scale * steps.delta(space, cut, other) + turned, (cut, other)))
            yield determinant(matrix) * functions.whole_power(scale, cut.count) - swapped * functions.whole_power(
                scale, row.count
            )
