"""Is a goal a linear combination of instances of the relations? Instances are made breadth first, and tested by exact
Gaussian elimination."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

from derive.prover.budget import SEARCH_INSTANCES, Unsupported
from derive.prover.deciding import rewriting
from derive.prover.forms import contraction, matching, positions, signs
from derive.prover.forms.facts import Fact, Signs, Sources
from derive.prover.forms.form import Form, Index, Monomial, Op, Rational, accumulate, ratio
from derive.prover.forms.space import Space
from derive.prover.rules import lookups

Row = tuple[dict[Monomial, Rational], Sources]


def follows(goals: Sequence[Form], hypotheses: Sequence[Fact]) -> bool:
    """Whether any one of the goals is zero."""
    space = goals[0].space
    pivots: dict[Monomial, Row] = {}
    rests: list[Row] = [(dict(goal.terms), frozenset()) for goal in goals]
    for count, instance in enumerate(_instances(goals, hypotheses)):
        if count == SEARCH_INSTANCES:
            break
        row, sources = _reduced(space, (dict(instance.form.terms), instance.sources), pivots)
        if not row:
            continue
        pivots[max(row)] = row, sources
        rests = [_reduced(space, rest, pivots) for rest in rests]
        for terms, used in rests:
            if not terms:
                space.facts.used |= used
                return True
    return False


def _reduced(space: Space, row: Row, pivots: dict[Monomial, Row]) -> Row:
    terms, sources = row
    while terms and (lead := max(terms)) in pivots:
        pivot, more = pivots[lead]
        space.budget.spend(len(pivot))
        accumulate(terms, pivot.items(), -ratio(terms[lead], pivot[lead]))
        sources |= more
    return terms, sources


def _instances(goals: Sequence[Form], hypotheses: Sequence[Fact]) -> Iterator[Fact]:
    space = goals[0].space
    first = list(dict.fromkeys(monomial for goal in goals for monomial in goal.terms))
    own = [relation for monomial in first for relation in rewriting.relations_of(space, monomial)]
    relations = list(dict.fromkeys([*hypotheses, *own]))
    cuts = _cuts(goals, hypotheses)
    waiting, met = deque((monomial, 0) for monomial in first), set(first)
    made: set[Form] = set()
    inserted = False
    found: Iterator[Fact]
    while waiting or not inserted:
        if not inserted and (not waiting or waiting[0][1] == 2):
            inserted, depth = True, 0
            found = (fact for monomial in first for fact in _insertions(space, monomial, relations))
        else:
            monomial, depth = waiting.popleft()
            found = _touching(space, monomial, relations, cuts)
        for fact in found:
            if fact.form not in made:
                made.add(fact.form)
                yield fact
                waiting.extend((new, depth + 1) for new in fact.form.terms if new not in met)
                met.update(fact.form.terms)


def _touching(space: Space, monomial: Monomial, relations: list[Fact], cuts: list[Form] | None) -> Iterator[Fact]:
    for relation in dict.fromkeys([*relations, *rewriting.relations_of(space, monomial)]):
        for pattern in relation.form.terms:
            if pattern or not monomial:
                for match in matching.matches(space, pattern, relation.form.running, monomial):
                    yield Fact(match.times(relation.form), Signs.ZERO, relation.sources)
    if cuts is not None:
        yield from (Fact(form, Signs.ZERO) for form in _resummed(space, monomial, cuts))


def _insertions(space: Space, monomial: Monomial, relations: list[Fact]) -> Iterator[Fact]:
    """Put M M⁻¹, or another product that equals the identity, at each index of a term."""
    term = matching.flat(space, monomial)
    for relation in relations:
        ends = relation.form.running
        if len(ends) != 2 or (((space.factor(((space.delta, ends, 1),)), 1),)) not in relation.form.terms:
            continue
        for place, (head, indices, exponent) in enumerate(term.atoms):
            for slot, index in enumerate(indices):
                if index.range == ends[0].range == ends[1].range and exponent == 1 and slot >= head.slots:
                    new = space.index(index.range)
                    atoms = [*term.atoms[:place], (head, (*indices[:slot], new, *indices[slot + 1 :]), 1)]
                    form = contraction.rename(relation.form, {ends[0]: index, ends[1]: new})
                    instance = contraction.attach([*atoms, *term.atoms[place + 1 :]], form, [*term.summed, new])
                    yield Fact(instance, Signs.ZERO, relation.sources)


def _cuts(goals: Sequence[Form], hypotheses: Sequence[Fact]) -> list[Form] | None:
    """The lengths at which it may help to part a sum; `None` where no index is used as a number."""
    forms = [*goals, *(fact.form for fact in hypotheses)]
    counts = [index.count for form in forms for factor in form.factors for index in factor.bound]
    pins = [index.value for goal in goals for index in sorted(goal.free) if index.value is not None]
    related = any(a != b and not a.variables.isdisjoint(b.variables) for a in counts for b in (*counts, *pins))
    counted = any(head.op is Op.POSITION for goal in goals for head in goal.heads())
    if not (related or counted or any(size.number is not None for size in pins)):
        return None
    return list(dict.fromkeys([goals[0].space.one, *counts, *(pins if counted else ())]))


def _resummed(space: Space, monomial: Monomial, cuts: list[Form]) -> Iterator[Form]:
    """A sum is its first terms plus the rest, and the same backwards."""
    term = matching.flat(space, monomial)
    for index in term.summed:
        body = contraction.close(space, term.atoms, [other for other in term.summed if other != index])
        size = index.count
        try:
            for cut in dict.fromkeys([*cuts, *(size - cut for cut in cuts)]):
                if cut and cut != size and signs.is_nonnegative(size - cut) and signs.is_nonnegative(cut):
                    parts = _partial(body, index, space.zero, cut) + _partial(body, index, cut, size - cut)
                    yield space.term(monomial) - parts
            if any(head.op is Op.POSITION for head in body.heads()):
                back = space.index(index.range)
                turned = lookups.place(body, index, size + 1 - positions.position(space, back))
                yield space.term(monomial) - contraction.total(turned, back)
        except Unsupported:
            continue


def _partial(body: Form, index: Index, skipped: Form, count: Form) -> Form:
    value, over = positions.stretch(skipped, count)
    return contraction.total(lookups.place(body, index, value), *over)
