"""Showing that a form has a sign."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.prover.budget import EVIDENCE_WORK, INEQUALITY_WORK, SQUARINGS
from derive.prover.citing import Law
from derive.prover.deciding import bounds, certificates, equality, roots, squares
from derive.prover.deciding.rewriting import rewritten, rewritten_deeply
from derive.prover.forms import contraction, factoring, heads, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Form, Index, Op
from derive.prover.rules import functions, steps

SIGNS = "known signs and sums of squares"
SUM_DEPTH = 2


def has_sign(form: Form, allowed: Signs, work: int = INEQUALITY_WORK) -> bool:
    if signs.sign_of(form) in allowed:
        return True
    with form.space.budget.at_most(work):
        return any(_is_bounded(form, one) for one in (signs.STRICT if allowed == Signs.NONZERO else [allowed]))
    return False


def _is_bounded(form: Form, allowed: Signs) -> bool:
    if Signs.POSITIVE not in allowed:
        form, allowed = -form, signs.times(allowed, Signs.NEGATIVE)
    known = Signs.ANY
    for variant in _variants(form):
        for evidence in _evidence(variant, SUM_DEPTH):
            known &= evidence
            if known and known in allowed:
                return True
    return False


def _variants(form: Form) -> Iterator[Form]:
    if equality.inverse_count(form):  # an M⁻¹M left in the form only multiplies the ways to complete a square
        form = min(form, rewritten(form, assumed=False), key=len)
    seen = {form}
    yield form
    deep = rewritten_deeply(form)
    labelled = [equality.by_labels(deep)] if form.space.facts.two_valued else []
    for variant in (heads.refreshed(form), deep, *labelled):
        if variant not in seen:
            seen.add(variant)
            yield variant
    if any(head.op is Op.SIGN for head, _, _ in deep.atoms()):
        yield from (rewritten(steps.with_steps(deep, direction)) for direction in (1, -1))


def _evidence(form: Form, depth: int, opened: tuple[Index, ...] = ()) -> Iterator[Signs]:
    yield signs.sign_of(form)
    yield _citing(Law.SQUARES, form, squares.completed(form))
    coefficient, parts = factoring.factorise(form)
    if len(parts) > 1:
        known = signs.of_number(coefficient)
        for part, exponent in parts.items():
            known = signs.times(known, signs.raised(_either_way(part), exponent))
        yield known
    if any(head.op in (Op.EXP, Op.LOG) for head, _, _ in form.atoms()):
        yield _citing(Law.TANGENTS, form, _by_tangents(form))
    for index in equality.summed_indices(form) if depth else ():
        summand = equality.summand(form, index)
        for other in opened:
            if other.range == index.range:  # a double sum is the same with its indices swapped
                summand = (summand + contraction.rename(summand, {index: other, other: index})) / 2
        yield from (signs.plus(known, known) for known in _evidence(summand, depth - 1, (*opened, index)))


def _citing(law: Law, form: Form, known: Signs) -> Signs:
    if signs.sign_of(form) & ~known:
        form.space.cite(law)
    return known


def _either_way(form: Form) -> Signs:
    known = signs.sign_of(form)
    if known in signs.STRICT:
        return known
    return known & squares.completed(form) & signs.times(Signs.NEGATIVE, squares.completed(-form))


def _by_tangents(form: Form) -> Signs:
    """exp x ≥ 1 + x; so a multiple c of the logarithms L in the form is at most c (exp L − 1)."""
    space = form.space
    known = bounds.from_below(form, tangents=True)
    logs = Form(space, {m: c for m, c in form if sum(e for f, e in m if f.op is Op.LOG) == 1})
    if known != Signs.ANY or not logs:
        return known
    weight, inner = functions.positive_content(-logs, lambda part: not any(f.op is Op.LOG for f in part.factors))
    if not all(len(monomial) == 1 and monomial[0][0].op is Op.LOG for monomial in inner.terms):
        return known
    return signs.plus(signs.sign_of(form - logs - weight * (functions.exp(inner) - 1)), Signs.NONNEGATIVE)


def holds(fact: Fact) -> str | None:
    """How the fact was shown, if it was."""
    if not fact.signs & Signs.NONZERO:
        return equality.vanishes(fact.form)
    upright = fact.form if Signs.POSITIVE in fact.signs else -fact.form
    is_loose = Signs.ZERO in fact.signs
    # Only the hypotheses can bound the values of an arbitrary function, and the general search gets lost among them.
    has_values = any(factor.op is Op.CALL for factor in upright.factors)
    if is_loose and has_values and (method := _by(Law.CERTIFICATE, upright)):
        return method
    if has_sign(fact.form, fact.signs):
        return SIGNS
    if not is_loose:
        return None
    method = equality.vanishes(fact.form) or (None if has_values else _by(Law.CERTIFICATE, upright))
    return method or _by(Law.SQUARING, upright)


def _by_squaring(form: Form) -> bool:
    return roots.is_nonnegative(form, lambda simpler: has_sign(simpler, Signs.NONNEGATIVE, EVIDENCE_WORK), SQUARINGS)


# Ways to show that a form is not negative which are too dear for a side condition.
_WAYS: dict[Law, Callable[[Form], bool]] = {Law.CERTIFICATE: certificates.is_certified, Law.SQUARING: _by_squaring}


def _by(law: Law, form: Form) -> str | None:
    with form.space.budget.at_most(INEQUALITY_WORK):
        if _WAYS[law](heads.refreshed(form)):
            form.space.cite(law)
            return law.value
    return None
