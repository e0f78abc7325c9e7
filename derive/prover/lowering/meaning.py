"""What a statement says, as facts about forms. The same reading serves a claim and an assumption."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from derive.language.calculus import Integral, Limit, Optimum
from derive.language.expr import ONE, Expr, Relation, Statement, Symbol
from derive.language.matrices import Determinant
from derive.language.statements import All, ForEach, Implies, Near, Property, Quality
from derive.prover import trees
from derive.prover.budget import Unsupported
from derive.prover.forms import contraction, positions
from derive.prover.forms.facts import Fact, Metric, Signs
from derive.prover.forms.form import Form, Index, Tensor
from derive.prover.lowering import entrywise, lower, reductions
from derive.prover.lowering.site import Site
from derive.prover.rules import matrices, steps

Saying: TypeAlias = Fact | Metric

COMPARISONS = {
    "=": Signs.ZERO,
    "!=": Signs.NONZERO,
    "<": Signs.NEGATIVE,
    "<=": Signs.NONPOSITIVE,
    ">": Signs.POSITIVE,
    ">=": Signs.NONNEGATIVE,
}


def sides(left: Expr, right: Expr, site: Site) -> tuple[Form, Form, tuple[Index, ...]]:
    """The simpler side goes first, so that its conditions are known to the rules for the other."""
    at = lower.anywhere(left, site)
    if right.children and not isinstance(left, Symbol) and _needs_signs(left):
        second = lower.entry(right, at, site)
        return lower.entry(left, at, site), second, lower.present(at)
    return lower.entry(left, at, site), lower.entry(right, at, site), lower.present(at)


def _needs_signs(expr: Expr) -> bool:
    return any(isinstance(part, Integral | Limit | Optimum) for part in trees.parts(expr))


def sayings(statement: Statement, site: Site) -> Iterator[Saying]:
    match statement:
        case Relation(comparison, left, right):
            first, second, indices = sides(left, right, site)
            if comparison == "!=" and indices:
                yield Fact(contraction.total((first - second) * (first - second), *indices), Signs.POSITIVE)
            else:
                yield Fact(first - second, COMPARISONS[comparison])
        case Near(left, right, tolerance):
            first, second, _ = sides(left, right, site)
            yield from (Fact(gap + tolerance, Signs.NONNEGATIVE) for gap in (first - second, second - first))
        case Property(quality, subject):
            yield from QUALITIES[quality](Subject(subject, site))
        case All(statements):
            for part in statements:
                yield from sayings(part, site)
        case ForEach(body, variable):
            yield from sayings(body, each(variable, site))
        case Implies(premise, conclusion):
            mask = entrywise.indicator(premise, site)
            if mask:
                inner = sayings(conclusion, site.under_mask(mask != site.space.one))
                yield from inner if mask == site.space.one else (_masked(saying, mask) for saying in inner)
        case _:
            raise Unsupported("the prover has no rule for such a statement here")


def each(variable: Symbol, site: Site) -> Site:
    if variable.upto is None:
        raise Unsupported("an index has no range")
    index = site.space.index(site.context.axis(variable.upto, site))
    value = Tensor(positions.position(site.space, index))
    return site.bind({variable: value}, reductions.for_each(variable, ONE, variable.upto))


def _masked(saying: Saying, mask: Form) -> Fact:
    if isinstance(saying, Metric):
        raise Unsupported("the prover has no rule for a matrix that is definite in some cases")
    filler = 0 if Signs.ZERO in saying.signs else 1 if Signs.POSITIVE in saying.signs else -1
    return Fact(mask * saying.form + (1 - mask) * filler, saying.signs)


class Subject:
    """One entry of what a property speaks of. For a family it is an entry of any member."""

    def __init__(self, expr: Expr, site: Site) -> None:
        self.space, self.expr, self.site = site.space, expr, site
        members = len(expr.axes) if isinstance(expr, Symbol) else 0
        form, indices = site.context.tensor(expr, site) if isinstance(expr, Symbol) else lower.tensor(expr, site)
        self.form, self.members, self.indices = form, indices[:members], indices[members:]

    @property
    def matrix(self) -> Tensor:
        return Tensor(self.form, self.indices)

    @property
    def mirrored(self) -> Form:
        return contraction.entry(self.matrix, *self.indices[::-1])

    def gram(self) -> Tensor:
        """The inner products of the columns."""
        rows = self.indices[:1] if self.expr.shape[0] != ONE else ()
        columns = self.indices[len(rows) :]
        others = tuple(self.space.index(index.range) for index in columns)
        return Tensor(
            contraction.total(self.form * contraction.entry(self.matrix, *rows, *others), *rows), columns + others
        )

    def identity(self, indices: tuple[Index, ...]) -> Form:
        return steps.delta(self.space, *indices) if indices else self.space.one


def definite(matrix: Tensor, *, strict: bool) -> Saying:
    if matrix.indices:
        return Metric(matrix, strict)
    return Fact(matrix.form, Signs.POSITIVE if strict else Signs.NONNEGATIVE)


def _sums_to_one(x: Subject) -> list[Saying]:
    return [Fact(contraction.total(x.form, *(x.indices or x.members)) - 1, Signs.ZERO)]


def _one_hot(x: Subject) -> list[Saying]:
    if len(x.indices or x.members) != 1:
        raise Unsupported("only a vector can be one-hot")
    return [Fact(x.form * x.form - x.form, Signs.ZERO), *_sums_to_one(x)]


def _invertible(x: Subject) -> list[Saying]:
    if x.members:
        return [Fact(matrices.determinant(x.matrix) if x.indices else x.form, Signs.NONZERO)]
    return [Fact(lower.scalar(Determinant(x.expr), x.site), Signs.NONZERO)]


def _orthonormal(x: Subject) -> list[Saying]:
    form, indices = x.gram()
    return [Fact(form - x.identity(indices), Signs.ZERO)]


def _descending(x: Subject) -> list[Saying]:
    if not x.indices:
        return []
    first, second = (contraction.entry(x.matrix, index, index) for index in x.indices)
    row, column = (positions.position(x.space, index) for index in x.indices)
    return [*QUALITIES[Quality.DIAGONAL](x), Fact(steps.holds("<", row - column) * (first - second), Signs.NONNEGATIVE)]


QUALITIES: dict[Quality, Callable[[Subject], list[Saying]]] = {
    Quality.POSITIVE: lambda x: [Fact(x.form, Signs.POSITIVE)],
    Quality.NONNEGATIVE: lambda x: [Fact(x.form, Signs.NONNEGATIVE)],
    Quality.PROBABILITY: lambda x: [Fact(x.form, Signs.POSITIVE), Fact(1 - x.form, Signs.POSITIVE)],
    Quality.BINARY: lambda x: [Fact(x.form * x.form - x.form, Signs.ZERO)],
    Quality.SIGN: lambda x: [Fact(x.form * x.form - 1, Signs.ZERO)],
    Quality.SUMS_TO_ONE: _sums_to_one,
    Quality.ONE_HOT: _one_hot,
    Quality.SYMMETRIC: lambda x: [Fact(x.form - x.mirrored, Signs.ZERO)],
    Quality.DIAGONAL: lambda x: [Fact(x.form - x.form * x.identity(x.indices), Signs.ZERO)],
    Quality.DESCENDING: _descending,
    Quality.INVERTIBLE: _invertible,
    Quality.POSITIVE_DEFINITE: lambda x: [Fact(x.form - x.mirrored, Signs.ZERO), definite(x.matrix, strict=True)],
    Quality.POSITIVE_SEMIDEFINITE: lambda x: [Fact(x.form - x.mirrored, Signs.ZERO), definite(x.matrix, strict=False)],
    Quality.FULL_COLUMN_RANK: lambda x: [definite(x.gram(), strict=True)],
    Quality.ORTHONORMAL: _orthonormal,
}
