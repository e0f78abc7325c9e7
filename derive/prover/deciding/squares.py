"""Sums of squares: seeing a term as Σ w hᵀGh with G semidefinite, and completing such squares."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from derive.language.expr import Symbol
from derive.prover.budget import SQUARE_CUTS, SQUARE_STEPS, SQUARES
from derive.prover.deciding import rewriting
from derive.prover.forms import contraction, heads, matching, signs
from derive.prover.forms.facts import Metric, Signs
from derive.prover.forms.form import Atom, Form, Head, Index, Monomial, Op, Tensor, Variable, ratio, whole
from derive.prover.forms.space import Space


class Square(NamedTuple):
    """The sum over `cuts` of `weight` times the square of `half`, which with a metric is a vector in its row index."""

    weight: Form
    half: Form
    cuts: tuple[Index, ...]
    metric: Metric | None

    def of(self, half: Form) -> Form:
        if self.metric is None:
            return contraction.total(self.weight * half * half, *self.cuts)
        form, (row, column) = self.metric.matrix
        other = contraction.rename(half, {row: column})
        return contraction.total(self.weight * half * form * other, *self.cuts, row, column)

    def sign(self, half: Form) -> Signs:
        space = half.space
        if self.metric is not None:
            space.facts.used |= self.metric.sources
            if not self.metric.strict:
                return Signs.NONNEGATIVE
        over = (*self.cuts, *(self.metric.matrix.indices[:1] if self.metric else ()))
        lone = half.lone
        probe = lone is not None and lone.op is Op.VARIABLE and lone.indices == over and _is_probe(lone.head)
        strict = signs.is_positive(self.weight) and (probe or signs.is_positive(contraction.total(half * half, *over)))
        return Signs.POSITIVE if strict else Signs.NONNEGATIVE


def _is_probe(head: Head) -> bool:
    return isinstance(head, Variable) and head.nonzero


def of_term(space: Space, monomial: Monomial) -> Signs:
    known = Signs.ANY
    for square in _squares(space, monomial):
        whole_square = square.of(square.half)
        if list(whole_square.terms) == [monomial]:
            known &= signs.times(square.sign(square.half), signs.of_number(whole_square.terms[monomial]))
            if known in signs.STRICT:
                break
    return known


def probed(matrix: Tensor) -> Form:
    """vᵀMv for a vector v about which all that is known is that it is not zero."""
    form, (row, column) = matrix
    space = form.space
    depth = sum(map(_is_probe, form.variables))
    key = ("probe", row.range, depth)
    if key not in space.memo:
        assert row.range is not None
        space.memo[key] = space.variable(Symbol("v"), (row.range,))
        space.memo[key].nonzero = True
    probe = (
        space.memo[key] if space.memo[key] not in form.variables else space.variable(Symbol("v"), space.memo[key].axes)
    )
    return contraction.total(space.atom(probe, (row,)) * form * space.atom(probe, (column,)), row, column)


def definiteness(matrix: Tensor) -> Signs:
    """POSITIVE for a symmetric positive definite matrix, NONNEGATIVE for a semidefinite one, else ANY."""
    if not matrix.indices:
        return completed(matrix.form)
    if contraction.entry(matrix, *matrix.indices[::-1]) != matrix.form:
        return Signs.ANY
    return completed(probed(matrix))


def completed(form: Form) -> Signs:
    """POSITIVE, NONNEGATIVE or ANY, by taking out one square after another."""
    steps = iter(range(SQUARE_STEPS))

    def lower(rest: Form, depth: int) -> Signs:
        known = signs.by_terms(rest) if depth < SQUARES else signs.sign_of(rest)
        best = Signs.ANY if Signs.NEGATIVE in known else known | Signs.POSITIVE
        if best != Signs.ANY and (best == Signs.POSITIVE or depth < SQUARES or not rest.space.facts.metrics):
            return best
        for (square, half, taken), _ in zip(
            islice(_completions(rest), SQUARE_STEPS if depth else 0), steps, strict=False
        ):
            left = lower(rest - taken, depth - 1)
            if left != Signs.ANY:
                best &= signs.plus(left, square.sign(half))
                if best == Signs.POSITIVE or not rest.space.facts.metrics:
                    break
        return best

    return form.space.facts.remembered(("completed", form), lambda: lower(form, SQUARES), Signs.ANY)


def _completions(form: Form) -> Iterator[tuple[Square, Form, Form]]:
    for monomial, coefficient in form:
        for square in _squares(form.space, monomial):
            own = square.of(square.half).terms.get(monomial, 0)
            if own * coefficient <= 0:
                continue
            scale = ratio(coefficient, own)
            rest = form - square.of(square.half) * scale
            if through := _partner_through_inverse(rest, square):
                half = square.half + through / (2 * scale)
                yield square, half, rewriting.rewritten(square.of(half) * scale, assumed=False)
            for half in dict.fromkeys([square.half + _partner(rest, square) / (2 * scale), square.half]):
                taken = square.of(half) * scale
                if len(taken) > 1:
                    yield square, half, taken


def _partner_through_inverse(form: Form, square: Square) -> Form | None:
    """Where the metric is M⁻¹, a cross term hᵀg that lacks it is hᵀM⁻¹(Mg)."""
    if square.metric is None or (lone := square.metric.matrix.form.lone) is None or lone.op is not Op.INVERSE:
        return None
    row, column = square.metric.matrix.indices
    plain = _partner(form, square._replace(cuts=(*square.cuts, row), metric=None))
    matrix = contraction.entry(heads.opened(form.space, lone.atoms[0]).arguments[0], row, column)
    return contraction.total(matrix * contraction.rename(plain, {row: column}), column)


def _partner(form: Form, square: Square) -> Form:
    """The g of the cross terms Σ w hᵀGg in the form."""
    space = form.space
    side, open_indices = square.weight * square.half, square.cuts
    if square.metric is not None:
        matrix, (row, column) = square.metric.matrix
        side, open_indices = contraction.total(side * matrix, row), (*square.cuts, column)
    own = [space.index(index.range) for index in open_indices]
    side = contraction.rename(side, dict(zip(open_indices, own, strict=True)))
    homes = (*square.cuts, *(square.metric.matrix.indices[:1] if square.metric else ()))
    partner = space.zero
    for pattern, scale in side.key[:1]:
        for monomial, coefficient in form:
            for match in matching.matches(space, pattern, own, monomial):
                targets = [match.names[index] for index in own]
                if len(set(targets)) == len(targets) and set(targets) <= set(match.summed):
                    rest = contraction.close(space, match.context, [i for i in match.summed if i not in targets])
                    if all(target.range == home.range for target, home in zip(targets, homes, strict=True)):
                        partner += contraction.rename(rest, dict(zip(targets, homes, strict=True))) * ratio(
                            coefficient, scale
                        )
                        break
    return partner


def _squares(space: Space, monomial: Monomial) -> Iterator[Square]:
    for metric, atoms, summed in _metrics(space, monomial):
        if not _may_pair(space, atoms):
            continue
        axes = metric.matrix.indices if metric else ()
        fixed = [index for index in summed if metric and index in metric.matrix.form.free and index not in axes]
        optional = [index for index in summed if index not in axes and index not in fixed]
        choices = (cut for size in range(3) for cut in combinations(optional, size))
        for cut in islice(choices, SQUARE_CUTS):
            halves = _halves(contraction.close(space, atoms, [i for i in optional if i not in cut]), axes)
            if halves is not None:
                yield Square(*halves, (*fixed, *cut), metric)


def _may_pair(space: Space, atoms: list[Atom]) -> bool:
    unsigned: Counter[Head] = Counter()
    for atom in atoms:
        if Signs.NEGATIVE in signs.of_sum(space, [atom], ()):
            unsigned[atom[0]] += 1
    return not any(count % 2 for count in unsigned.values())


def _metrics(space: Space, monomial: Monomial) -> Iterator[tuple[Metric | None, list[Atom], list[Index]]]:
    term = matching.flat(space, monomial)
    yield None, term.atoms, term.summed
    for metric in space.facts.metrics:
        form, axes = metric.matrix
        running = list(dict.fromkeys([*form.running, *axes]))
        for pattern in form.terms:
            for match in matching.matches(space, pattern, running, monomial):
                ends = tuple(match.names[axis] for axis in axes)
                others = {match.names[index] for index in running if index not in axes}
                if _are_axes(ends, axes, match.summed) and others.isdisjoint(ends):
                    matrix = Tensor(contraction.rename(form, match.names), ends)
                    yield metric._replace(matrix=matrix), match.context, match.summed
    for place, (head, indices, exponent) in enumerate(term.atoms):
        if head.op is Op.INVERSE and exponent == 1 and set(indices[:-2]).isdisjoint(indices[-2:]):
            axes = head.arguments[0].indices
            if _are_axes(indices[-2:], axes, term.summed) and _inverts_definite(space, head, indices[:-2]):
                inverse = Metric(Tensor(space.atom(head, indices), indices[-2:]), strict=True)
                yield inverse, term.atoms[:place] + term.atoms[place + 1 :], term.summed


def _inverts_definite(space: Space, head: Head, indices: tuple[Index, ...]) -> bool:
    atom = (head, space.like(indices), 1)

    def compute() -> bool:
        return definiteness(heads.opened(space, atom).arguments[0]) != Signs.ANY

    return space.facts.remembered(("definite", atom), compute, False)


def _are_axes(ends: tuple[Index, ...], axes: tuple[Index, ...], summed: list[Index]) -> bool:
    return ends[0] != ends[1] and all(end in summed and end.range == axes[0].range for end in ends)


def _halves(form: Form, axes: tuple[Index, ...]) -> tuple[Form, Form] | None:
    """The weight and the half of a term that is w h², or w h(row) h(column)."""
    space = form.space
    if len(form) != 1:
        return None
    ((monomial, _),) = form
    sides = [space.term(tuple(item for item in monomial if axis in item[0].free)) for axis in axes]
    if axes and (axes[1] in sides[0].free or contraction.rename(sides[0], {axes[0]: axes[1]}) != sides[1]):
        return None
    shared = [(factor, exponent) for factor, exponent in monomial if factor.free.isdisjoint(axes)]
    paired = {factor: exponent // 2 for factor, exponent in shared if exponent >= 2}
    weight = tuple((f, whole(e - 2 * paired.get(f, 0))) for f, e in shared if e != 2 * paired.get(f, 0))
    if not (paired or axes) or Signs.NEGATIVE in signs.of_monomial(space, weight):
        return None
    half = space.term(tuple(paired.items()))
    return space.term(weight), half * sides[0] if axes else half
