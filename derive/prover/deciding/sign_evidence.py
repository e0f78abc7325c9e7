"""Everything that tells the sign of a form or of a factor, from cheap to dear."""

from __future__ import annotations

from collections.abc import Iterator

from derive.prover.budget import CONSTANT_SHIFT
from derive.prover.deciding import bounds, constants, squares
from derive.prover.forms import factoring, heads, matching, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Atom, Factor, Form, Op, Tensor, Variable, size_of
from derive.prover.forms.signs import STRICT
from derive.prover.forms.space import Space
from derive.prover.rules import functions, spectra, steps


def of_form(form: Form) -> Iterator[Signs]:
    form.space.budget.spend(len(form) + 5)
    known = signs.by_terms(form)
    yield known
    yield _recorded(form)
    if len(form) > 1:
        yield constants.sign_of(form)
        common, rest = factoring.content(form)
        if common and all(signs.of_monomial(form.space, (item,)) in STRICT for item in common.items()):
            yield signs.times(signs.of_monomial(form.space, tuple(common.items())), signs.sign_of(rest))
    if Signs.NEGATIVE in known or Signs.ZERO in known:
        yield bounds.from_below(form) if Signs.POSITIVE in known else Signs.ANY
    if Signs.NEGATIVE in known:
        yield signs.times(Signs.NEGATIVE, bounds.from_below(-form))
    if len(form) > 1:
        yield _by_factors(form)
        yield _by_monotony(form)


def of_factor(space: Space, factor: Factor) -> Iterator[Signs]:
    form = space.term(((factor, 1),))
    if factor.bound:
        term = matching.flat(space, ((factor, 1),))
        yield signs.of_sum(space, term.atoms, term.summed)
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
        yield signs.times(Signs.NEGATIVE, bounds.from_below(-form))


def _of_atom(space: Space, atom: Atom) -> Signs:
    head, indices, _ = atom
    if isinstance(head, Variable):
        native = tuple(index.range for index in indices) == head.axes
        return _of_kind(head) if native else _of_entries(space, head)
    match head.op:
        case Op.POSITION | Op.EXP:
            return Signs.POSITIVE
        case Op.DELTA | Op.IS_ZERO | Op.STEP | Op.PAIR | Op.NUCLEAR_NORM:
            return Signs.NONNEGATIVE
        case Op.LOOKUP:
            return _of_entries(space, head.tag)
        case Op.CALL | Op.INVERSE | Op.MATRIX_POWER | Op.MATRIX_ROOT | Op.ROOT | Op.RECURRENCE | Op.OPTIMUM:
            return Signs.ANY
    return _of_function(space, head.op, heads.opened(space, atom))


def _of_kind(variable: Variable) -> Signs:
    return Signs.ANY if variable.lowest is None else Signs.POSITIVE if variable.lowest else Signs.NONNEGATIVE


def _of_entries(space: Space, variable: Variable) -> Signs:
    """An entry past the end, which only a masked term can name, is taken to be like the others."""
    indices = tuple(space.reserved("entry", place, axis) for place, axis in enumerate(variable.axes))
    return signs.by_terms(space.atom(variable, indices))


def _of_function(space: Space, op: Op, parts: heads.Opened) -> Signs:
    if op is Op.DETERMINANT:
        return squares.definiteness(parts.arguments[0])
    if op is Op.EIGENVALUE:
        return spectra.eigenvalue_signs(parts.arguments[0], *parts.ports)
    if op is Op.SINGULAR_VALUE:
        return Signs.NONNEGATIVE
    inner = signs.sign_of(parts.form)
    match op, parts.tag:
        case (Op.SIGN | Op.BASE, _) | (Op.FUNCTION, "arctan" | "arcsin" | "erf"):
            return inner
        case Op.ABS, _:
            return signs.raised(inner, 2)
        case Op.LOG, _ if Signs.NEGATIVE not in inner:
            return signs.sign_of(parts.form - 1)
        case Op.POWER | Op.PRODUCT, _:
            return inner | Signs.POSITIVE
        case Op.MAXIMUM, _:
            return inner
        case Op.EXPECTATION, _:
            return signs.plus(inner, inner)
        case Op.FUNCTION, "gamma":
            return Signs.POSITIVE if steps.sign_with_steps(parts.form) == Signs.POSITIVE else Signs.NONZERO
    return Signs.ANY


def _recorded(form: Form) -> Signs:
    space, facts = form.space, form.space.facts
    if not facts.known or not form.variables <= facts.mentioned:
        return Signs.ANY
    scale, part = factoring.primitive(form)
    shape = heads.template_of(space, [Tensor(part)])
    orders = [shape.indices, *(tuple(shape.indices[place] for place in order) for order in shape.symmetries)]
    found = Signs.ANY
    for known in facts.known.get(shape.key, ()):
        if found & known.signs != found and any(
            all(own == other or positions.within(space, own, other.range) for own, other in pairs)
            for pairs in (zip(order, known.indices, strict=True) for order in orders)
        ):
            found &= known.signs
            facts.used |= known.sources
    return signs.times(signs.of_number(scale), found)


def _by_factors(form: Form) -> Signs:
    coefficient, parts = factoring.factorise(form)
    known = signs.of_number(coefficient)
    for part, exponent in parts.items():
        if len(parts) == 1 and exponent == 1 and part * coefficient == form:
            return Signs.ANY
        known = signs.times(known, signs.raised(signs.sign_of(part), exponent))
    return known


def _by_monotony(form: Form) -> Signs:
    simpler = through_exp_or_log(form)
    return Signs.ANY if simpler is None else signs.sign_of(simpler)


def through_exp_or_log(form: Form) -> Form | None:
    """A form with the same sign, for a difference of two exponentials or roots, or a sum of logarithms."""
    ops = {factor.op for factor in form.factors}
    if len(form) == 2 and Op.LOG not in ops and not ops.isdisjoint((Op.EXP, Op.ABS)):
        low, high = (form.space.term(*term) for term in sorted(form, key=lambda term: term[1]))
        if signs.by_terms(high) == signs.by_terms(-low) == Signs.POSITIVE:
            return functions.log(high) - functions.log(low)
    if ops == {Op.LOG} and not form.constant and all(len(m) == 1 and m[0][1] == 1 for m in form.terms):
        scale = size_of(factoring.primitive(form)[0])
        if sum(map(size_of, form.terms.values())) <= scale * CONSTANT_SHIFT * 2:
            return functions.exp(form / scale) - 1
    return None
