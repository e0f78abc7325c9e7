"""Lowering eigenvalues, singular values and matrix roots. What leaves a spectrum unchanged is taken off first."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language import build
from derive.language.definitions import Call
from derive.language.expr import ONE, Div, Expr, Inverse, Mul, Neg, Pow, Symbol, Transpose
from derive.language.matrices import Determinant, Norm, Trace
from derive.language.spectra import Eigenvalue, NuclearNorm, SingularValue
from derive.language.statements import Quality
from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.deciding import learning, squares
from derive.prover.deciding.rewriting import rewritten
from derive.prover.forms import contraction, positions, signs
from derive.prover.forms.facts import Metric, Signs
from derive.prover.forms.form import Form, Index, Op, Tensor, multiply
from derive.prover.lowering import lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Need, Site
from derive.prover.rules import functions, matrices, raising, spectra, steps


def eigenvalue(expr: Eigenvalue, _: Place, site: Site) -> Form:
    place = _place(expr.index, site)
    size = expr.operand.shape[0]
    last = site.context.axis(size, site).count
    site.demand(last - positions.position(site.space, place), Signs.NONNEGATIVE, lambda: expr.index <= size)
    return _eigenvalue(expr.operand, place, site)


def singular_value(expr: SingularValue, _: Place, site: Site) -> Form:
    return _singular_value(expr.operand, _place(expr.index, site), site)


def nuclear_norm(expr: NuclearNorm, _: Place, site: Site) -> Form:
    scale, core = _without_rotations(expr.operand, site)
    size = functions.magnitude(scale, 1)
    if (length := _of_rank_one(core, site)) is not None:
        return size * length
    matrix = lower.tensor(core, site)
    if site.moves(scale):
        raise Unsupported("it differentiates the scale of a nuclear norm")
    if site.moves(matrix.form):
        return size * _smooth_nuclear_norm(core, matrix, site)
    if _definiteness(matrix) != Signs.ANY:
        return size * lower.scalar(Trace(core), site)
    if (diagonal := _diagonal(matrix)) is not None:
        return size * contraction.total(functions.magnitude(diagonal.form, 1), *diagonal.indices)
    return size * spectra.nuclear_norm(matrix)


def _smooth_nuclear_norm(expr: Expr, matrix: Tensor, site: Site) -> Form:
    """It has a kink where the rank is not full. Unless the matrix is known to be wide, it is taken to be tall."""
    rows, columns = (index.count for index in matrix.indices)
    if rows != columns and signs.is_nonnegative(columns - rows):
        expr, matrix = expr.T, matrices.transposed(matrix)
    volume = matrices.determinant(spectra.gram(matrix))
    site.demand(volume, Signs.POSITIVE, lambda: build.full_column_rank(expr), Need.SMOOTH)
    return spectra.smooth_nuclear_norm(matrix)


def half_power(expr: Pow, halves: int, at: Place, site: Site) -> Form:
    """An odd number of halves, through the principal square root."""
    site.space.cite(Law.MATRIX_ROOTS)
    match _chain(expr.base, site):
        case [first, *inner, last] if inner and _is_rotation(first, last, site):
            return lower.entry(Mul((first, Pow(Mul(tuple(inner)), expr.exponent), last)), at, site)
    matrix = lower.tensor(expr.base, site)
    if site.moves(matrix.form):
        raise Unsupported("it differentiates the square root of a matrix")
    known = _definiteness(matrix)
    if (diagonal := _diagonal(matrix)) is not None:
        site.require(diagonal.form, Signs.POSITIVE if halves < 0 else Signs.NONNEGATIVE, build.diag(expr.base))
    elif known == Signs.ANY and site.masked:
        raise Unsupported("a matrix may have no square root where its term is left out")
    elif halves < 0 or known == Signs.ANY:
        # A matrix with a principal root has no negative determinant, and only a semidefinite one may have 0.
        need = Need.OWN if halves < 0 else Need.GENERIC
        site.demand(matrices.determinant(matrix), Signs.POSITIVE, lambda: Determinant(expr.base) > 0, need)
    root = spectra.whole_root(matrix)
    if known != Signs.ANY and diagonal is None and set(root.form.running) == set(root.indices):
        _note_definite(root, strict=known == Signs.POSITIVE)
    count = site.space.number(abs(halves))
    return matrices.power(root if halves > 0 else matrices.inverted(root), count, *lower.present(at))


def _note_definite(matrix: Tensor, *, strict: bool) -> None:
    facts, axes = matrix.form.space.facts, matrix.indices
    for known, _, _ in facts.metrics:
        if known.indices[0].range == axes[0].range and contraction.entry(known, *axes) == matrix.form:
            return
    learning.learn_metric(Metric(matrix, strict, frozenset(facts.used)))


def _place(index: Expr, site: Site) -> Index:
    site.space.cite(Law.SPECTRA)
    value = lower.scalar(index, site)
    if (place := positions.index_at(value)) is None:
        raise Unsupported("an eigenvalue or a singular value is taken at a computed index")
    site.demand(value - 1, Signs.NONNEGATIVE, lambda: index >= 1)
    return place


def _eigenvalue(expr: Expr, place: Index, site: Site) -> Form:
    """The place is one that the matrix has."""
    if expr.is_scalar:
        return lower.scalar(expr, site)
    matrix = lower.tensor(expr, site)
    if site.moves(matrix.form):
        raise Unsupported("it differentiates an eigenvalue")
    if rewritten(matrix.form - contraction.entry(matrix, *matrix.indices[::-1])):
        raise Unsupported("the prover knows the eigenvalues only of a symmetric matrix")
    if (rest := _shift(matrix)) is not None:
        return rest
    scale, chain = _scale_and_chain(expr, site)
    if scale != site.space.one and (own := _place_under(scale, place, matrix)) is not None:
        return scale * _eigenvalue(Mul(tuple(chain)) if len(chain) > 1 else chain[0], own, site)
    if scale == site.space.one and (found := _of_a_chain(chain, place, matrix, site)) is not None:
        return found
    return _of_a_form(matrix, place, site)


def _of_a_chain(chain: list[Expr], place: Index, matrix: Tensor, site: Site) -> Form | None:
    match chain:
        case [first, *inner, last] if inner and _is_rotation(first, last, site):
            return _eigenvalue(Mul(tuple(inner)), place, site)
        case [Inverse(base)] if _definiteness(lower.tensor(base, site)) == Signs.POSITIVE:
            own = _place_under(-site.space.one, place, matrix)
            return None if own is None else raising.reciprocal(_eigenvalue(base, own, site))
        case [Pow(base, exponent)] if _definiteness(lower.tensor(base, site)) != Signs.ANY:
            power = lower.scalar(exponent, site).number
            return functions.magnitude(_eigenvalue(base, place, site), power) if power and power > 0 else None
    if (half := _half_of_a_gram(chain, site)) is not None:
        return raising.power(_singular_value(half, place, site), 2)
    return None


def _shift(matrix: Tensor) -> Form | None:
    """The c of a matrix cI."""
    diagonal = matrices.diagonal_of(matrix)
    return diagonal.form if diagonal is not None and diagonal.indices[0] not in diagonal.form.free else None


def _of_a_form(matrix: Tensor, place: Index, site: Site) -> Form:
    space, (form, axes) = site.space, matrix
    shifts = {m: c for m, c in form if _shift(Tensor(space.term(m), axes)) is not None}
    shift = contraction.rename(Form(space, shifts), {axes[1]: axes[0]})
    rest = Tensor(form - Form(space, shifts), axes)
    scale, core = matrices.scale_and_core(rest)
    own = _place_under(scale, place, matrix)
    if own is None:
        scale, core, own = space.one, rest, place
    if (diagonal := matrices.diagonal_of(core)) is not None and (found := _among(diagonal, own, site)) is not None:
        return shift + scale * found
    if (half := _half_of_a_term(core)) is not None:
        return shift + scale * raising.power(spectra.singular_value(half, own), 2)
    return shift + scale * spectra.eigenvalue(core, own)


def _among(diagonal: Tensor, place: Index, site: Site) -> Form | None:
    """The entry that is at the place once they are sorted."""
    for symbol, qualities in site.context.declared.items():
        if Quality.DESCENDING in qualities and not symbol.axes and not symbol.is_scalar:
            known = matrices.diagonal_of(site.context.tensor(symbol, site.context.site))
            if known is not None and known.indices[0].range == diagonal.indices[0].range:
                if contraction.entry(known, *diagonal.indices) == diagonal.form:
                    site.space.facts.used |= qualities[Quality.DESCENDING]
                    return contraction.entry(diagonal, place)
    for end, way in ((site.space.one, 1), (diagonal.indices[0].count, -1)):
        if place.value == end:
            return functions.largest(Tensor(diagonal.form * way, diagonal.indices)) * way
    return None


def _place_under(scale: Form, place: Index, matrix: Tensor) -> Index | None:
    """A negative scale turns the order round."""
    if signs.is_nonnegative(scale):
        return place
    if place.value is not None and signs.is_nonnegative(-scale):
        return scale.space.pin(matrix.indices[0].count + 1 - place.value)
    return None


def _singular_value(expr: Expr, place: Index, site: Site) -> Form:
    space = site.space
    scale, core = _without_rotations(expr, site)
    size = functions.magnitude(scale, 1)
    if site.moves(scale):
        raise Unsupported("it differentiates a singular value")
    if (length := _of_rank_one(core, site)) is not None:
        return size * length * steps.is_zero(positions.position(space, place) - 1)
    matrix = lower.tensor(core, site)
    if _definiteness(matrix) != Signs.ANY and positions.within(space, place, matrix.indices[0].range):
        return size * _eigenvalue(core, place, site)
    if place.value == space.one and not site.moves(matrix.form):
        if (diagonal := _diagonal(matrix)) is not None:
            return size * functions.largest(Tensor(functions.magnitude(diagonal.form, 1), diagonal.indices))
        if _has_orthonormal_columns(core, site) or _has_orthonormal_columns(core.T, site):
            return size
        if isinstance(core, Inverse):
            last = space.pin(matrix.indices[0].count)
            least = _singular_value(core.operand, last, site)
            site.demand(least, Signs.POSITIVE, lambda: build.invertible(core.operand))
            return size * raising.reciprocal(least)
    return size * spectra.singular_value(matrix, place)


def _of_rank_one(expr: Expr, site: Site) -> Form | None:
    """The one singular value of a vector, or of a column times a row."""
    match expr:
        case Mul((column, row)) if column.shape[1] == ONE == row.shape[0]:
            return lower.scalar(Norm(column) * Norm(row), site)
    return lower.scalar(Norm(expr), site) if ONE in expr.shape else None


def _without_rotations(expr: Expr, site: Site) -> tuple[Form, Expr]:
    """A scale and a matrix with the same singular values: UAVᵀ has those of A, where U and V are orthonormal."""
    lower.tensor(expr, site)  # for the conditions of the factors that go
    scale, chain = _scale_and_chain(expr, site)
    while len(chain) > 1 and _has_orthonormal_columns(chain[0], site):
        chain = chain[1:]
    while len(chain) > 1 and _has_orthonormal_columns(chain[-1].T, site):
        chain = chain[:-1]
    return scale, Mul(tuple(chain)) if len(chain) > 1 else chain[0]


def _scale_and_chain(expr: Expr, site: Site) -> tuple[Form, list[Expr]]:
    factors = _chain(expr, site)
    if expr.is_scalar:
        return site.space.one, [expr]
    scale = multiply(site.space, (lower.scalar(factor, site) for factor in factors if factor.is_scalar))
    return scale, [factor for factor in factors if not factor.is_scalar]


def _chain(expr: Expr, site: Site) -> list[Expr]:
    return list(_factors(expr, site))


def _factors(expr: Expr, site: Site) -> Iterator[Expr]:
    """Scalars, and matrices whose product in this order is well shaped. Names are opened."""
    match expr:
        case _ if expr.is_scalar:
            yield expr
        case Call():
            yield from _factors(expr.meaning, site)
        case Symbol() if (value := _value(expr, site)) is not None:
            yield from _factors(value, site)
        case Neg(operand):
            yield from (-ONE, *_factors(operand, site))
        case Div(numerator, denominator) if denominator.is_scalar:
            yield from (ONE / denominator, *_factors(numerator, site))
        case Transpose(operand):
            for factor in reversed(_chain(operand, site)):
                yield factor if factor.is_scalar else factor.operand if isinstance(factor, Transpose) else factor.T
        case Mul(factors) if not _has_inner_product(factors):
            for factor in factors:
                yield from _factors(factor, site)
        case _:
            yield expr


def _has_inner_product(factors: tuple[Expr, ...]) -> bool:
    """As xᵀyA has, whose matrices do not fit one another."""
    return any(not factor.is_scalar and Mul(factors[: end + 1]).is_scalar for end, factor in enumerate(factors))


def _value(symbol: Symbol, site: Site) -> Expr | None:
    """What an assumption defines the symbol as, unless a symbol of that means something else here."""
    context = site.context
    if symbol not in context.defined:
        return None
    value = context.defined[symbol][0]
    if not {symbol, *value.free_symbols}.isdisjoint({*site.values, *context.stand_ins}):
        return None
    context.value(symbol, site)  # which counts the assumption as used
    return value


def _has_orthonormal_columns(expr: Expr, site: Site) -> bool:
    if ONE in expr.shape or not site.space.facts.equations:
        return False
    form, axes = spectra.gram(lower.tensor(expr, site))
    return not rewritten(form - steps.delta(site.space, *axes))


def _is_rotation(first: Expr, last: Expr, site: Site) -> bool:
    """Whether they are Q and Qᵀ, for an orthogonal Q."""
    return first.is_square and _are_mirrored(first, last, site) and _has_orthonormal_columns(first, site)


def _are_mirrored(first: Expr, last: Expr, site: Site) -> bool:
    if first.shape != last.shape[::-1]:
        return False
    at = lower.anywhere(first, site)
    return lower.entry(first, at, site) == lower.entry(last.T, at, site)


def _half_of_a_gram(chain: list[Expr], site: Site) -> Expr | None:
    """The B of a product BBᵀ."""
    middle = len(chain) // 2
    if len(chain) % 2 or not all(_are_mirrored(chain[at], chain[-1 - at], site) for at in range(middle)):
        return None
    return Mul(tuple(chain[:middle]))


def _half_of_a_term(matrix: Tensor) -> Tensor | None:
    """The B of a matrix that is the one term BBᵀ, for a variable B."""
    lone = matrix.form.lone
    if lone is None or len(lone.bound) != 1 or len(lone.atoms) != 2 or lone.head.op is not Op.VARIABLE:
        return None
    space, row = matrix.form.space, matrix.indices[0]
    atoms, (cut,) = contraction.open_up(space, ((lone, 1),))
    half = Tensor(contraction.close(space, [atom for atom in atoms if row in atom[1]], ()), (row, cut))
    if matrix.indices[1] in half.form.free or not signs.is_positive(cut.count):
        return None
    return half if contraction.entry(spectra.gram(matrices.transposed(half)), *matrix.indices) == matrix.form else None


def _is_square(matrix: Tensor) -> bool:
    return matrix.indices[0].range == matrix.indices[1].range


def _diagonal(matrix: Tensor) -> Tensor | None:
    return matrices.diagonal_of(matrix) if _is_square(matrix) else None


def _definiteness(matrix: Tensor) -> Signs:
    return squares.definiteness(matrix) if _is_square(matrix) else Signs.ANY
