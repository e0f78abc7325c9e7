"""The signs that a form can have at any values of its indices. Not knowing is `Signs.ANY`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product

from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Atom, Factor, Form, Index, Monomial, Rational, orient
from derive.prover.forms.space import Space

STRICT = (Signs.POSITIVE, Signs.NEGATIVE)
UNITS = {Signs.NEGATIVE: -1, Signs.ZERO: 0, Signs.POSITIVE: 1}


def of_number(number: Rational) -> Signs:
    return Signs.POSITIVE if number > 0 else Signs.NEGATIVE if number < 0 else Signs.ZERO


def _union(numbers: Iterable[int]) -> Signs:
    return reduce(Signs.__or__, map(of_number, numbers), Signs(0))


@cache
def times(first: Signs, second: Signs) -> Signs:
    return _union(UNITS[a] * UNITS[b] for a, b in product(first, second))


@cache
def plus(first: Signs, second: Signs) -> Signs:
    return _union(UNITS[a] * s + UNITS[b] * t for a, b, s, t in product(first, second, (1, 2), (1, 2)))


def raised(signs: Signs, exponent: Rational) -> Signs:
    if exponent < 0:
        signs &= Signs.NONZERO
    return signs if exponent % 2 == 1 else _union(abs(UNITS[one]) for one in signs)


def is_positive(form: Form) -> bool:
    return sign_of(form) == Signs.POSITIVE


def is_nonnegative(form: Form) -> bool:
    return Signs.NEGATIVE not in sign_of(form)


def is_nonzero(form: Form) -> bool:
    return Signs.ZERO not in sign_of(form)


def sign_of(form: Form) -> Signs:
    if form.number is not None:
        return of_number(form.number)
    facts = form.space.facts
    return facts.remembered(
        ("sign", form, facts.searching), lambda: _narrowed(form.space.rules.signs_of_form(form)), Signs.ANY
    )


def _narrowed(evidence: Iterator[Signs]) -> Signs:
    known = Signs.ANY
    for signs in evidence:
        known &= signs
        if known in STRICT:
            break
    return known or Signs.ANY  # contradictory facts decide nothing


def by_terms(form: Form) -> Signs:
    known = Signs.ZERO
    for monomial, coefficient in form:
        known = plus(known, times(of_number(coefficient), of_monomial(form.space, monomial)))
        if known == Signs.ANY:
            break
    return known


def of_monomial(space: Space, monomial: Monomial) -> Signs:
    known = Signs.POSITIVE
    for factor, exponent in monomial:
        known = times(known, raised(_of_factor(space, factor), exponent))
    return known


def of_sum(space: Space, atoms: Iterable[Atom], summed: Iterable[Index]) -> Signs:
    known = Signs.POSITIVE
    for head, indices, exponent in atoms:
        atom = (head, orient(head, space.like(indices)), 1)
        known = times(known, raised(_of_factor(space, space.factor((atom,))), exponent))
    for index in summed:
        known = plus(known, known) if is_positive(index.count) else plus(known, known) | Signs.ZERO
    return known


def _of_factor(space: Space, factor: Factor) -> Signs:
    return space.facts.remembered(
        ("factor", factor, space.facts.searching > 0),
        lambda: _narrowed(space.rules.signs_of_factor(space, factor)),
        Signs.ANY,
    )
