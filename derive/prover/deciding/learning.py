"""Adding a fact, with what plainly follows from it."""

from __future__ import annotations

from derive.prover.budget import Contradiction
from derive.prover.deciding import rewriting, sign_evidence
from derive.prover.forms import factoring, heads, positions, signs
from derive.prover.forms.facts import Fact, Known, Metric, Signs, Sources
from derive.prover.forms.form import Form, Op, Tensor
from derive.prover.rules import functions, lookups, matrices, raising

IMPOSSIBLE = "its conditions cannot all hold"


def learn(form: Form, allowed: Signs, sources: Sources = frozenset()) -> None:
    """No running index of the form may have an empty range."""
    facts = form.space.facts
    known = signs.by_terms(form) if allowed == Signs.ZERO and form.running else signs.sign_of(form)
    reduced = rewriting.rewritten(form) if facts.equations else form
    if not known & allowed or (reduced.number is not None and signs.of_number(reduced.number) not in allowed):
        raise Contradiction(IMPOSSIBLE)
    if known in allowed:
        return
    allowed &= known
    sources |= facts.used if known != Signs.ANY else frozenset()
    note(Fact(form, allowed, sources))
    sources |= facts.used
    if not allowed & Signs.NONZERO:
        _learn_square(form, sources)
        return
    _learn_parts(form, allowed, sources)
    if Signs.NONZERO not in allowed:
        _learn_ends(form, allowed, sources)
        _learn_factor_signs(form)
        _learn_without_abs(form if Signs.POSITIVE in allowed else -form, Signs.ZERO in allowed, sources)
    if (simpler := sign_evidence.through_exp_or_log(form)) is not None:
        learn(simpler, allowed, sources | facts.used)


def _learn_square(form: Form, sources: Sources) -> None:
    """√x = c gives x = c²."""
    roots = Form(form.space, {m: c for m, c in form if any(factor.op is Op.ABS for factor, _ in m)})
    if len(roots) == 1:
        note(Fact(roots * roots - (form - roots) * (form - roots), Signs.ZERO, sources))


def _learn_factor_signs(form: Form) -> None:
    """x > 1 gives x > 0, which a search for a bound takes as known and would not look for."""
    space = form.space
    for factor in form.factors if len(form) > 1 else ():
        own = space.term(((factor, 1),))
        if factor.op is Op.VARIABLE and (known := signs.sign_of(own)) != Signs.ANY:
            note(Fact(own, known, frozenset(space.facts.used)))


def _learn_without_abs(form: Form, may_be_zero: bool, sources: Sources) -> None:
    """a − |b| ≥ 0 gives a − b ≥ 0 and a + b ≥ 0."""
    for factor in form.factors:
        if factor.op is Op.SIGN:
            inside = Form(form.space, {m: c for m, c in form if (factor, 1) in m})
            slope = factoring.divided(inside, {factor: 1})
            inner = heads.argument(form.space, factor.atoms[0])
            if factoring.factorise(slope).parts.get(inner) == 1 and signs.is_nonnegative(-slope * inner):
                allowed = Signs.NONNEGATIVE if may_be_zero else Signs.POSITIVE
                for way in (1, -1):
                    learn(form - inside + slope * way, allowed, sources | form.space.facts.used)
                return


def note(fact: Fact) -> None:
    """Add a fact as it is."""
    form, allowed, sources = fact
    space, facts = form.space, form.space.facts
    if form.number is not None or (allowed == Signs.ZERO and any(form == known.form for known in facts.equations)):
        return
    facts.mentioned |= form.variables
    if not allowed & Signs.NONZERO:
        facts.equations.append(fact)
    else:
        scale, part = factoring.primitive(form)
        shape = heads.template_of(space, [Tensor(part)])
        oriented = signs.times(allowed, signs.of_number(scale))
        facts.known.setdefault(shape.key, []).append(Known(shape.indices, oriented, sources))
        if Signs.NONZERO not in allowed:
            _note_bound(part, oriented, sources)
    facts.forget()


def _note_bound(form: Form, allowed: Signs, sources: Sources) -> None:
    facts = form.space.facts
    if allowed in signs.STRICT and positions.is_integer(form):
        facts.bounds.append(Fact(form - signs.UNITS[allowed], allowed | Signs.ZERO, sources | facts.used))
    elif form.lone is None or form.lone.bound:
        facts.bounds.append(Fact(form, allowed, sources))


def _learn_parts(form: Form, allowed: Signs, sources: Sources) -> None:
    space = form.space
    coefficient, parts = factoring.factorise(form)
    lone = form.lone
    if lone is not None and lone.op in (Op.SIGN, Op.PRODUCT) and Signs.ZERO not in allowed:
        inner = heads.opened(space, lone.atoms[0]).arguments[0]
        if all(signs.is_positive(index.count) for index in inner.indices):
            learn(inner.form, allowed if lone.op is Op.SIGN else Signs.NONZERO, sources)
    if list(parts.values()) == [1] and next(iter(parts)) * coefficient == form:
        if coefficient != 1 and len(form) == 1:
            _learn_parts(form / coefficient, signs.times(allowed, signs.of_number(coefficient)), sources)
        return
    if Signs.ZERO not in allowed:
        for part in parts:
            is_root = part.lone is not None and part.lone.op is Op.ABS
            learn(raising.part_power(part, 1) if is_root else part, Signs.NONZERO, sources)
    if Signs.NONZERO in allowed:
        return
    known = {part: signs.raised(signs.sign_of(part), exponent) for part, exponent in parts.items()}
    unsettled = [part for part in parts if known[part] not in signs.STRICT]
    rest = signs.times(allowed, signs.of_number(coefficient))  # the sign of the product of the unsettled parts
    for part in parts.keys() - unsettled:
        rest = signs.times(rest, known[part])
    if len(unsettled) == 1 and parts[unsettled[0]] % 2 == 1:
        learn(unsettled[0], rest, sources | space.facts.used)
    elif sum(Signs.NONZERO in own for own in known.values()) > 1:
        upright = form if Signs.POSITIVE in allowed else -form
        odd = [part for part in unsettled if parts[part] % 2 == 1]
        if len(odd) == len(unsettled) == 2 and Signs.ZERO not in allowed:
            first, second = odd[0], odd[1] * signs.UNITS[rest]
            if (both := signs.sign_of(first + second)) in signs.STRICT:  # they share a sign, their sum's
                for part in (first, second):
                    learn(part, both, sources | space.facts.used)
                return
        note(Fact(functions.absolute_by_parts(upright) - upright, Signs.ZERO, sources | space.facts.used))


def _learn_ends(form: Form, allowed: Signs, sources: Sources) -> None:
    """What holds for each i holds for the first and the last: n − i ≥ 0 up to i = k says that k ≤ n."""
    counted = [factor.indices[0] for factor in form.factors if factor.op is Op.POSITION]
    if counted and all(not head.arguments for head in form.heads()):
        for end in (form.space.one, counted[0].count):
            learn(lookups.place(form, counted[0], end), allowed, sources)


def learn_metric(metric: Metric) -> None:
    facts = metric.matrix.form.space.facts
    facts.metrics.append(metric)
    facts.forget()
    if metric.strict:
        learn(matrices.determinant(metric.matrix), Signs.POSITIVE, metric.sources)
