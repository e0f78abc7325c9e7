"""Hypotheses, inverses and denominators as one mechanism: relations, which are forms that equal zero.

The one trusted step multiplies a relation by any context, sums over some indices and subtracts.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from derive.prover.budget import REWRITES
from derive.prover.forms import contraction, heads, matching, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Atom, Form, Head, Monomial, Op, Rational, accumulate, ratio, size_of
from derive.prover.forms.space import Space
from derive.prover.rules import functions, matrices, optima, pairs, raising, special, spectra, steps

EVEN = (Op.IS_ZERO, Op.ABS, Op.LOG)
ODD = (Op.SIGN, Op.BASE)
HAVE_RELATIONS = frozenset(
    {*EVEN, *ODD, Op.STEP, Op.FUNCTION, Op.INVERSE, Op.DETERMINANT, Op.MATRIX_POWER, Op.MATRIX_ROOT, Op.PAIR, Op.ROOT}
)


def rewritten(form: Form, *, assumed: bool = True) -> Form:
    """Rewrite the heaviest monomial of each relation into the rest. Without `assumed`, use no hypothesis."""
    space = form.space
    done: dict[Monomial, Rational] = {}
    waiting = dict(form.terms)
    for _ in range(REWRITES):
        if not waiting:
            break
        following: dict[Monomial, Rational] = {}
        for monomial, coefficient in waiting.items():
            step = _step(space, monomial, assumed)
            if step is None:
                accumulate(done, [(monomial, coefficient)])
            else:
                space.budget.spend(len(step))
                accumulate(following, step, coefficient)
        waiting = following
    return Form(space, done) + Form(space, waiting)


def rewritten_deeply(form: Form) -> Form:
    return heads.deeply(form, rewritten)


def _step(space: Space, monomial: Monomial, assumed: bool) -> Form | None:
    return space.facts.remembered(("step", monomial, assumed), lambda: _lighter(space, monomial, assumed))


def _lighter(space: Space, monomial: Monomial, assumed: bool) -> Form | None:
    for relation in (*relations_of(space, monomial), *(space.facts.equations if assumed else ())):
        for pattern in _heaviest(relation.form):
            for match in matching.matches(space, pattern, relation.form.running, monomial):
                instance = match.times(relation.form)
                if instance and max(instance.terms, key=lambda own: (weight(own), own)) == monomial:
                    space.facts.used |= relation.sources
                    return space.term(monomial) - instance * ratio(1, instance.terms[monomial])
    return None


def weight(monomial: Monomial) -> tuple[Any, ...]:
    """An order that a common factor does not change: by size, then by heads."""
    size: Rational = 0
    counts: dict[Head, Rational] = {}
    for factor, times in monomial:
        for head, indices, exponent in factor.atoms:
            size += size_of(times * exponent) * (1 + len(indices) if head.op is not Op.DELTA else 1)
            counts[head] = counts.get(head, 0) + size_of(times * exponent)
    return size, sorted(counts.items(), reverse=True)


def _heaviest(form: Form) -> list[Monomial]:
    def compute() -> list[Monomial]:
        top = max(map(weight, form.terms))
        return [monomial for monomial in form.terms if monomial and weight(monomial) == top]

    return form.space.facts.remembered(("heaviest", form), compute)


def relations_of(space: Space, monomial: Monomial) -> list[Fact]:
    """What the atoms of a monomial satisfy, at all values of indices like the ones that they have there."""
    found: dict[Fact, None] = {}
    for factor, times in monomial:
        for head, indices, exponent in factor.atoms:
            if head.op in HAVE_RELATIONS:
                own = space.like(indices[: head.slots])
                found |= dict.fromkeys(_relations(space, (head, own, exponent * times if head.op is Op.ABS else 1)))
    return list(found)


def _relations(space: Space, atom: Atom) -> list[Fact]:
    def compute() -> list[Fact]:
        return [Fact(form, Signs.ZERO) for form in _identities(space, atom) if form]

    return space.facts.remembered(("relations", atom), compute, [])


def _identities(space: Space, atom: Atom) -> Iterator[Form]:
    head, indices, exponent = atom
    parts = heads.opened(space, atom)
    match head.op:
        case Op.BASE:
            yield from _reciprocal(parts.form, space.atom(head, indices, -1))
        case Op.IS_ZERO:
            yield parts.form * space.atom(*atom)
            yield steps.sign(parts.form) * space.atom(*atom)
            if len(parts.form) == 1 or not parts.form.running:
                yield functions.magnitude(parts.form, special.HALF) * space.atom(*atom)
        case Op.STEP:
            yield steps.is_zero(parts.form) * space.atom(*atom)
        case Op.FUNCTION if head.tag == "sin":
            yield space.atom(head, indices, 2) + raising.power(special.apply("cos", parts.form), 2) - 1
        case Op.INVERSE:
            matrix, inverse = parts.arguments[0], matrices.inverted(parts.arguments[0])
            for form, ends in (matrices.times(matrix, inverse), matrices.times(inverse, matrix)):
                yield form - steps.delta(space, *ends)
            if square := matrices.inside(matrix, Op.MATRIX_ROOT):
                yield from spectra.root_identities(square[0])
        case Op.MATRIX_ROOT:
            yield from spectra.root_identities(parts.arguments[0])
        case Op.PAIR:
            yield from pairs.identities(parts.form, parts.arguments[1].form)
        case Op.MATRIX_POWER:
            yield from matrices.power_identities(parts.arguments[0], parts.arguments[1].form)
        case Op.DETERMINANT:
            yield from matrices.sylvester(parts.arguments[0])
        case Op.ROOT:
            yield optima.residual(space, parts)
    swappable = head.slots == 2 and not head.symmetries and head.op in (*EVEN, *ODD)
    if swappable and contraction.rename(parts.form, dict(zip(indices, indices[::-1], strict=True))) == -parts.form:
        power, parity = -1 if head.op is Op.BASE else exponent, -1 if head.op in ODD else 1
        yield space.atom(head, indices, power) - space.atom(head, indices[::-1], power) * parity


def _reciprocal(form: Form, reciprocal: Form) -> Iterator[Form]:
    """P/P = 1; and for P = 1 + x the same divided by x, which splits 1/(x (1 + x)) into partial fractions."""
    yield form * reciprocal - 1
    if len(form) == 2 and form.constant:
        other = form - form.constant
        if all(not factor.bound for factor in other.factors) and signs.is_nonzero(other):
            yield (form * reciprocal - 1) * raising.reciprocal(other)
