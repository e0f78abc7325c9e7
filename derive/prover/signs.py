"""The signs that a form can have at any values of its indices. Not knowing is `Signs.ANY`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product
from typing import TYPE_CHECKING

from derive.prover import bounds, constants, factoring, functions, heads, matching, positions, squares, steps
from derive.prover.budget import CONSTANT_SHIFT
from derive.prover.facts import Signs
from derive.prover.form import Atom, Factor, Form, Index, Monomial, Op, Rational, Tensor, Variable, orient, size_of

if TYPE_CHECKING:
    from derive.prover.space import Space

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


def is_surely_nonnegative(form: Form) -> bool:
    return Signs.NEGATIVE not in sign_with_steps(form)


def sign_with_steps(form: Form) -> Signs:
    """Also see that a mask, such as that of a partial sum, is not negative."""
    known = sign_of(form)
    if known not in STRICT and any(head.op is Op.SIGN for head, _, _ in form.atoms()):
        known &= sign_of(steps.with_steps(form, 1)) & sign_of(steps.with_steps(form, -1))
    return known


def sign_of(form: Form) -> Signs:
    if form.number is not None:
        return of_number(form.number)
    facts = form.space.facts
    return facts.remembered(("sign", form, facts.searching), lambda: _narrowed(_evidence(form)), Signs.ANY)


def _narrowed(evidence: Iterator[Signs]) -> Signs:
    known = Signs.ANY
    for signs in evidence:
        known &= signs
        if known in STRICT:
            break
    return known or Signs.ANY  # contradictory facts decide nothing


def _evidence(form: Form) -> Iterator[Signs]:
    form.space.budget.spend(len(form) + 5)
    known = by_terms(form)
    yield known
    yield _recorded(form)
    if len(form) > 1:
        yield constants.sign_of(form)
        common, rest = factoring.content(form)
        if common and all(of_monomial(form.space, (item,)) in STRICT for item in common.items()):
            yield times(of_monomial(form.space, tuple(common.items())), sign_of(rest))
    if Signs.NEGATIVE in known or Signs.ZERO in known:
        yield bounds.from_below(form) if Signs.POSITIVE in known else Signs.ANY
    if Signs.NEGATIVE in known:
        yield times(Signs.NEGATIVE, bounds.from_below(-form))
    if len(form) > 1:
        yield _by_factors(form)
        yield _by_monotony(form)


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
        ("factor", factor, space.facts.searching > 0), lambda: _narrowed(_factor_evidence(space, factor)), Signs.ANY
    )


def _factor_evidence(space: Space, factor: Factor) -> Iterator[Signs]:
    form = space.term(((factor, 1),))
    if factor.bound:
        term = matching.flat(space, ((factor, 1),))
        yield of_sum(space, term.atoms, term.summed)
        yield _recorded(form)
        yield squares.of_term(space, ((factor, 1),))
    else:
        if factor.op in (Op.BASE, Op.ABS):
            yield _of_atom(space, factor.atoms[0])
            return
        yield Signs.ANY if factor.op is Op.EXP else _recorded(form)
        yield _of_atom(space, factor.atoms[0])
    if not space.facts.searching and not factor.variables.isdisjoint(space.facts.mentioned):
        yield bounds.from_below(form)
        yield times(Signs.NEGATIVE, bounds.from_below(-form))


def _of_atom(space: Space, atom: Atom) -> Signs:
    head, indices, _ = atom
    if isinstance(head, Variable):
        native = tuple(index.range for index in indices) == head.axes
        return _of_kind(head) if native else _of_entries(space, head)
    match head.op:
        case Op.POSITION | Op.EXP:
            return Signs.POSITIVE
        case Op.DELTA | Op.IS_ZERO | Op.STEP:
            return Signs.NONNEGATIVE
        case Op.LOOKUP:
            return _of_entries(space, head.tag)
        case Op.CALL | Op.INVERSE | Op.MATRIX_POWER | Op.ROOT | Op.RECURRENCE | Op.OPTIMUM:
            return Signs.ANY
    return _of_function(space, head.op, heads.opened(space, atom))


def _of_kind(variable: Variable) -> Signs:
    return Signs.ANY if variable.lowest is None else Signs.POSITIVE if variable.lowest else Signs.NONNEGATIVE


def _of_entries(space: Space, variable: Variable) -> Signs:
    """An entry past the end, which only a masked term can name, is taken to be like the others."""
    indices = tuple(space.reserved("entry", place, axis) for place, axis in enumerate(variable.axes))
    return by_terms(space.atom(variable, indices))


def _of_function(space: Space, op: Op, parts: heads.Opened) -> Signs:
    if op is Op.DETERMINANT:
        return squares.definiteness(parts.arguments[0])
    inner = sign_of(parts.form)
    match op, parts.tag:
        case (Op.SIGN | Op.BASE, _) | (Op.FUNCTION, "arctan" | "arcsin" | "erf"):
            return inner
        case Op.ABS, _:
            return raised(inner, 2)
        case Op.LOG, _ if Signs.NEGATIVE not in inner:
            return sign_of(parts.form - 1)
        case Op.POWER | Op.PRODUCT, _:
            return inner | Signs.POSITIVE
        case Op.MAXIMUM, _:
            return inner
        case Op.EXPECTATION, _:
            return plus(inner, inner)
        case Op.FUNCTION, "gamma":
            return Signs.POSITIVE if sign_with_steps(parts.form) == Signs.POSITIVE else Signs.NONZERO
    return Signs.ANY


def _recorded(form: Form) -> Signs:
    space, facts = form.space, form.space.facts
    if not facts.known or not form.variables <= facts.mentioned:
        return Signs.ANY
    scale, part = factoring.primitive(form)
    shape = heads.shape_of(space, [Tensor(part)])
    orders = [shape.indices, *(tuple(shape.indices[place] for place in order) for order in shape.symmetries)]
    found = Signs.ANY
    for known in facts.known.get(shape.key, ()):
        if found & known.signs != found and any(
            all(own == other or positions.within(space, own, other.range) for own, other in pairs)
            for pairs in (zip(order, known.indices, strict=True) for order in orders)
        ):
            found &= known.signs
            facts.used |= known.sources
    return times(of_number(scale), found)


def _by_factors(form: Form) -> Signs:
    coefficient, parts = factoring.factorise(form)
    known = of_number(coefficient)
    for part, exponent in parts.items():
        if len(parts) == 1 and exponent == 1 and part * coefficient == form:
            return Signs.ANY
        known = times(known, raised(sign_of(part), exponent))
    return known


def _by_monotony(form: Form) -> Signs:
    simpler = through_exp_or_log(form)
    return Signs.ANY if simpler is None else sign_of(simpler)


def through_exp_or_log(form: Form) -> Form | None:
    """A form with the same sign, for a difference of two exponentials or roots, or a sum of logarithms."""
    ops = {factor.op for factor in form.factors}
    if len(form) == 2 and Op.LOG not in ops and not ops.isdisjoint((Op.EXP, Op.ABS)):
        low, high = (form.space.term(*term) for term in sorted(form, key=lambda term: term[1]))
        if by_terms(high) == by_terms(-low) == Signs.POSITIVE:
            return functions.log(high) - functions.log(low)
    if ops == {Op.LOG} and not form.constant and all(len(m) == 1 and m[0][1] == 1 for m in form.terms):
        scale = size_of(factoring.primitive(form)[0])
        if sum(map(size_of, form.terms.values())) <= scale * CONSTANT_SHIFT * 2:
            return functions.exp(form / scale) - 1
    return None
