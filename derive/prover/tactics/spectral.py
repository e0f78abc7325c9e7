"""What the spectral theorem gives, stated for the matrices and vectors that a claim and its hypotheses mention.

As with the classical inequalities, a lemma must be true and defined wherever its premises hold.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from derive.language import build as B
from derive.language.calculus import Reduction
from derive.language.definitions import Call
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Expr,
    Inverse,
    Member,
    Mul,
    Neg,
    Pow,
    Relation,
    Statement,
    Symbol,
    Transpose,
    same_shape,
    same_size,
)
from derive.language.matrices import Column, Determinant, Norm, Trace
from derive.language.node import Node
from derive.language.spectra import Eigenvalue, NuclearNorm, SingularValue, shorter_side
from derive.language.statements import Property, Quality
from derive.prover import trees
from derive.prover.budget import SPECTRAL_VECTORS
from derive.prover.citing import Law
from derive.prover.tactics.lemma import Lemma

SPECTRAL = (Eigenvalue, SingularValue, NuclearNorm)
MEASURES = (*SPECTRAL, Norm, Trace, Determinant)
DEFINITE = (Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE)
PLACE = "k of a lemma"  # a name that no author's symbol has


def lemmas(claim: Statement, given: Sequence[Statement]) -> list[Lemma]:
    """Those that bring in the fewest quantities of their own come first."""
    scene = _Scene(claim, given)
    is_equation = isinstance(claim, Relation) and claim.comparison == "="
    found = [*scene.equations(), *(() if is_equation else scene.bounds())]
    mentioned = set[Node]().union(*map(_measures, (claim, *given))) if found else set()
    strangers = {lemma: len(_measures(lemma.statement) - mentioned) for lemma in found}
    return sorted((lemma for lemma in strangers if strangers[lemma] <= 1), key=strangers.__getitem__)


def _opened(expr: Expr) -> Expr:
    return _opened(expr.meaning) if isinstance(expr, Call) else expr


def _measures(tree: Node) -> set[Node]:
    """The norms, traces and spectra in it. Places other than the two ends are not told apart."""
    found = set[Node]()
    for part in trees.parts(tree):
        if isinstance(part, Eigenvalue | SingularValue) and part.index not in (ONE, *part.operand.shape):
            part = replace(part, index=ONE + ONE)
        if isinstance(part, MEASURES):
            found.add(replace(part, operand=_opened(part.operand)))
    return found


def _defined(*exprs: Expr) -> tuple[Statement, ...]:
    """A part may stand in a branch that is never taken. This premise is proved only where it has a value."""
    return tuple(B.equal(expr, expr) for expr in exprs if not isinstance(expr, Symbol))


def _halves(expr: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The ways to see a product as one matrix times another."""
    if isinstance(expr := _opened(expr), Mul) and not any(factor.is_scalar for factor in expr.factors):
        for cut in range(1, len(expr.factors)):
            first, second = (own[0] if len(own) == 1 else Mul(own) for own in (expr.factors[:cut], expr.factors[cut:]))
            if not first.is_scalar and not second.is_scalar:
                yield first, second


class _Scene:
    def __init__(self, claim: Statement, given: Sequence[Statement]) -> None:
        self.claim, self.given = claim, given
        everything = [part for own in (claim, *given) for part in trees.parts(own)]
        self.free = dict.fromkeys(part for own in (claim, *given) for part in trees.parts(own, bound=False))
        spectral = [part for part in everything if isinstance(part, SPECTRAL) and part.operand in self.free]
        spectral = [part for part in spectral if ONE not in part.operand.shape]
        self.symmetric = list(dict.fromkeys(part.operand for part in spectral if isinstance(part, Eigenvalue)))
        self.general = list(dict.fromkeys(part.operand for part in spectral if not isinstance(part, Eigenvalue)))
        self.has_sums = any(isinstance(part, Reduction) for part in everything)

    def vectors(self, size: Expr) -> list[Expr]:
        """The longest first: x − y before x and y."""
        parts = trees.parts(self.claim, bound=False)
        columns = (own for own in parts if isinstance(own, Symbol | Member | Add | Column) and not own.is_scalar)
        fitting = (own for own in columns if same_shape(own.shape, (size, ONE)) and not getattr(own, "axes", ()))
        return list[Expr](fitting)[:SPECTRAL_VECTORS]

    def equations(self) -> Iterator[Lemma]:
        for matrix in self.symmetric if self.has_sums else ():
            yield from _sums_of_eigenvalues(matrix)
        for matrix in self.general:
            yield from _sums_of_singular_values(matrix) if self.has_sums else ()
            for side in (matrix, matrix.T) if self._has_root else ():
                root = Trace(Pow(Mul((side.T, side)), B.half))
                yield Lemma(Law.SPECTRAL_SUMS, B.equal(NuclearNorm(matrix), root), _defined(matrix))

    @property
    def _has_root(self) -> bool:
        return any(isinstance(part, Pow) and not part.is_scalar for part in self.free)

    def bounds(self) -> Iterator[Lemma]:
        for matrix in self.symmetric:
            least, most = B.smallest_eigenvalue(matrix), B.largest_eigenvalue(matrix)
            yield from self._between(Law.RAYLEIGH, least, matrix, most, (B.symmetric(matrix),))
            yield from _of_eigenvalues(matrix)
        for matrix in self.general:
            yield from _of_singular_values(matrix)
            yield from self._stretching(matrix)
        for part in self.free if self.general or self.symmetric else ():
            yield from _of_products(part)
        for fact in self.given:
            yield from self._from(fact)

    def _between(
        self, law: Law, least: Expr, matrix: Expr, most: Expr, premises: tuple[Statement, ...]
    ) -> Iterator[Lemma]:
        """least · I ⪯ matrix ⪯ most · I, as that or at each vector."""
        if isinstance(self.claim, Property):
            one = B.identity(matrix.shape[0])
            yield from (
                Lemma(law, own, premises) for own in (B.loewner(least * one, matrix), B.loewner(matrix, most * one))
            )
        for x in self.vectors(matrix.shape[0]):
            form, square = Mul((x.T, matrix, x)), Norm(x) ** 2
            yield from (
                Lemma(law, own, premises + _defined(x)) for own in (form <= most * square, form >= least * square)
            )

    def _stretching(self, matrix: Expr) -> Iterator[Lemma]:
        most, least = B.spectral_norm(matrix), SingularValue(matrix, matrix.shape[1])
        if isinstance(self.claim, Property):
            yield from self._between(Law.OPERATOR_NORM, least**2, matrix.T * matrix, most**2, _defined(matrix))
        for x in self.vectors(matrix.shape[1]):
            image, premises = Norm(Mul((matrix, x))), _defined(matrix, x)
            for bound in (image >= least * Norm(x), image**2 >= least**2 * Norm(x) ** 2):
                yield Lemma(Law.OPERATOR_NORM, bound, premises)
            for y in self.vectors(matrix.shape[0]):
                form = Mul((y.T, matrix, x))
                for own in (form, -form):
                    yield Lemma(Law.OPERATOR_NORM, own <= most * Norm(x) * Norm(y), premises + _defined(y))

    def _from(self, fact: Statement) -> Iterator[Lemma]:
        match fact:
            case Property(quality, subject) if quality in DEFINITE and not getattr(subject, "axes", ()):
                yield from self._of_an_order(fact, _opened(subject)) if not subject.is_scalar else ()
            case Property(Quality.ORTHONORMAL, basis) if not basis.is_square and not getattr(basis, "axes", ()):
                if ONE not in basis.shape:
                    yield from self._between(Law.PROJECTION, ZERO, Mul((basis, basis.T)), ONE, (fact,))
            case Relation("=", square, matrix) if matrix.is_square and not matrix.is_scalar:
                if square in (Mul((matrix, matrix)), matrix**2):
                    yield from self._between(Law.PROJECTION, ZERO, matrix, ONE, (fact, B.symmetric(matrix)))

    def _of_an_order(self, fact: Property, gap: Expr) -> Iterator[Lemma]:
        match gap:
            case Add((large, Neg(small))):
                yield from _monotone(fact, small, large)
                for x in self.vectors(gap.shape[0]):
                    yield Lemma(Law.LOEWNER, Mul((x.T, small, x)) <= Mul((x.T, large, x)), (fact, *_defined(x)))
        for part in self.free:
            if isinstance(part, Trace):
                for first, second in _halves(part.operand):
                    if _opened(first) == gap:
                        yield Lemma(Law.LOEWNER, part >= 0, (fact, B.positive_semidefinite(second)))


def _sums_of_eigenvalues(matrix: Expr) -> Iterator[Lemma]:
    k, symmetric, definite = B.index(PLACE, matrix.shape[0]), B.symmetric(matrix), B.positive_definite(matrix)
    value = Eigenvalue(matrix, k)
    for whole, plain, premise in (
        (B.total(value, k), Trace(matrix), symmetric),
        (B.total(value**2, k), Trace(matrix**2), symmetric),
        (B.product(value, k), Determinant(matrix), symmetric),
        (B.total(B.log(value), k), B.log(Determinant(matrix)), definite),
        (B.total(1 / value, k), Trace(Inverse(matrix)), definite),
    ):
        yield Lemma(Law.SPECTRAL_SUMS, B.equal(whole, plain), (premise,))


def _sums_of_singular_values(matrix: Expr) -> Iterator[Lemma]:
    for count in dict.fromkeys((*matrix.shape, shorter_side(matrix))):
        value = SingularValue(matrix, k := B.index(PLACE, count))
        for whole, plain in ((B.total(value, k), NuclearNorm(matrix)), (B.total(value**2, k), Norm(matrix) ** 2)):
            yield Lemma(Law.SPECTRAL_SUMS, B.equal(whole, plain), _defined(matrix))
        if matrix.is_square:
            yield Lemma(
                Law.SPECTRAL_SUMS, B.equal(B.product(value, k), B.absolute(Determinant(matrix))), _defined(matrix)
            )


def _of_eigenvalues(matrix: Expr) -> Iterator[Lemma]:
    size, symmetric = matrix.shape[0], (B.symmetric(matrix),)
    least, most, k = B.smallest_eigenvalue(matrix), B.largest_eigenvalue(matrix), B.index(PLACE, size)
    value, norm = Eigenvalue(matrix, k), B.spectral_norm(matrix)
    for bound in (
        *(B.for_each(k, own) for own in (value <= most, value >= least, value <= norm, -value <= norm)),
        *(least <= most, most <= norm, -least <= norm, Trace(matrix) <= size * most, Trace(matrix) >= size * least),
    ):
        yield Lemma(Law.SPECTRAL_BOUNDS, bound, symmetric)
    yield Lemma(Law.SPECTRAL_BOUNDS, most <= Trace(matrix), (B.positive_semidefinite(matrix),))
    if isinstance(whole := _opened(matrix), Add):
        terms, each = whole.terms, tuple(map(B.symmetric, whole.terms))
        yield Lemma(Law.WEYL, most <= Add(tuple(map(B.largest_eigenvalue, terms))), each)
        yield Lemma(Law.WEYL, least >= Add(tuple(map(B.smallest_eigenvalue, terms))), each)


def _of_singular_values(matrix: Expr) -> Iterator[Lemma]:
    most, frobenius, nuclear, defined = B.spectral_norm(matrix), Norm(matrix), NuclearNorm(matrix), _defined(matrix)
    bounds: list[Statement] = [most <= frobenius, most**2 <= frobenius**2, frobenius <= nuclear, most <= nuclear]
    for count in dict.fromkeys(matrix.shape):
        k = B.index(PLACE, count)
        bounds += [B.for_each(k, SingularValue(matrix, k) <= most), nuclear <= count * most]
        bounds += [frobenius**2 <= count * most**2, frobenius <= B.sqrt(count) * most]
        bounds.append(nuclear <= B.sqrt(count) * frobenius)
    yield from (Lemma(Law.NORMS, bound, defined) for bound in bounds)
    if isinstance(whole := _opened(matrix), Add):
        for norm in (B.spectral_norm, NuclearNorm):
            yield Lemma(Law.TRIANGLE, norm(matrix) <= Add(tuple(map(norm, whole.terms))), defined)


def _of_products(part: Node) -> Iterator[Lemma]:
    spectral = B.spectral_norm
    if not isinstance(part, MEASURES) or isinstance(part, Eigenvalue | Determinant):
        return
    for first, second in _halves(part.operand):
        defined = _defined(first, second)
        if isinstance(part, Trace):
            yield from _of_a_trace(part, first, second)
        elif getattr(part, "index", ONE) == ONE and getattr(part, "order", "2") == "2":
            for operator, other in permutations((first, second)):
                bound = spectral(operator) * replace(part, operand=other)
                yield Lemma(Law.OPERATOR_NORM, part <= bound, defined)
                if isinstance(part, Norm):
                    square = spectral(operator) ** 2 * replace(part, operand=other) ** 2
                    yield Lemma(Law.OPERATOR_NORM, part**2 <= square, defined)


def _of_a_trace(value: Trace, first: Expr, second: Expr) -> Iterator[Lemma]:
    plain = (own.operand if isinstance(own, Transpose) else own for own in (first, second))
    for one, other in permutations(plain):
        for signed in (value, -value):
            yield Lemma(Law.HOLDER, signed <= B.spectral_norm(one) * NuclearNorm(other), _defined(first, second))
    for one, other in permutations((first, second)) if same_size(*first.shape) else ():
        premises = (B.symmetric(one), B.positive_semidefinite(other))
        yield Lemma(Law.RAYLEIGH, value <= B.largest_eigenvalue(one) * Trace(other), premises)
        yield Lemma(Law.RAYLEIGH, value >= B.smallest_eigenvalue(one) * Trace(other), premises)


def _monotone(fact: Property, small: Expr, large: Expr) -> Iterator[Lemma]:
    """What rises or falls with the Loewner order."""
    k = B.index(PLACE, small.shape[0])
    symmetric, semidefinite, definite = (
        (fact, quality(small), quality(large))
        for quality in (B.symmetric, B.positive_semidefinite, B.positive_definite)
    )
    yield Lemma(Law.LOEWNER, Trace(small) <= Trace(large), (fact,))
    for end in (ONE, small.shape[0]):
        yield Lemma(Law.WEYL, Eigenvalue(small, end) <= Eigenvalue(large, end), symmetric)
    yield Lemma(Law.WEYL, B.for_each(k, Eigenvalue(small, k) <= Eigenvalue(large, k)), symmetric)
    yield Lemma(Law.LOEWNER, Determinant(small) <= Determinant(large), semidefinite[:2])
    yield Lemma(Law.LOEWNER, B.loewner(Inverse(large), Inverse(small)), definite[:2])
