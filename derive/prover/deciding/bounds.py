"""Showing that a form is not negative by subtracting known inequalities until no term can be."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from derive.prover.budget import BOUND_DEPTH, BOUND_STEPS
from derive.prover.forms import contraction, heads, matching, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Atom, Form, Monomial, Op, Variable, ratio, size_of
from derive.prover.forms.space import Space


def from_below(form: Form, *, tangents: bool = False) -> Signs:
    """POSITIVE, NONNEGATIVE or ANY. With `tangents`, exp and log are bounded by their tangent lines too."""
    facts = form.space.facts
    if facts.searching > 1:
        return Signs.ANY
    facts.searching += 1
    try:
        return _Search(form.space, tangents).lower(form, BOUND_DEPTH)
    finally:
        facts.searching -= 1


class _Search:
    def __init__(self, space: Space, tangents: bool) -> None:
        self.space = space
        self.tangents = tangents
        self.steps = BOUND_STEPS
        self.seen: set[Form] = set()

    def lower(self, form: Form, depth: int) -> Signs:
        known = signs.by_terms(form) | Signs.POSITIVE
        if known == Signs.POSITIVE:
            return known
        best: Signs = Signs.ANY if Signs.NEGATIVE in known else known
        if not depth or form in self.seen:
            return best
        self.seen.add(form)
        for monomial in self._to_cancel(form):
            for fact in self._instances(monomial):
                own = fact.form.terms.get(monomial)
                if not own or self.steps <= 0:
                    continue
                scale = ratio(form.terms[monomial], own)
                taken = signs.times(fact.signs, signs.of_number(scale))
                if Signs.NEGATIVE in taken:
                    continue
                self.steps -= 1
                found = signs.plus(taken, self.lower(form - fact.form * scale, depth - 1))
                if Signs.NEGATIVE not in found and found & best != best:
                    self.space.facts.used |= fact.sources
                    best &= found | Signs.POSITIVE
                    if Signs.ZERO not in best:
                        return best
        return best

    def _to_cancel(self, form: Form) -> list[Monomial]:
        """A term that may be negative has to go. Where there is none, any term may make up for the constant."""
        monomials = [monomial for monomial in form.terms if monomial]
        monomials.sort(
            key=lambda own: all(factor.op is not Op.POSITION for factor, _ in own)
        )  # its end takes others along
        for monomial in monomials:
            if Signs.NEGATIVE in signs.by_terms(self.space.term(monomial, form.terms[monomial])):
                return monomials if self.tangents else [monomial]
        return monomials

    def _instances(self, monomial: Monomial) -> Iterator[Fact]:
        space = self.space
        term = matching.flat(space, monomial)
        for place, (head, indices, exponent) in enumerate(term.atoms):
            for limit in self._limits((head, indices, exponent)):
                lowered = [] if exponent == 1 or head.op is Op.EXP else [(head, indices, exponent - 1)]
                context = [*term.atoms[:place], *lowered, *term.atoms[place + 1 :]]
                known = signs.times(signs.of_sum(space, context, term.summed), Signs.NONNEGATIVE)
                if known != Signs.ANY:
                    yield Fact(contraction.attach(context, limit, term.summed), known)
        ramps = (space.atom(*atom) * heads.argument(space, atom) for atom in term.atoms if atom[0].op is Op.STEP)
        general = [(fact, fact.form.running) for fact in (*space.facts.bounds, *space.facts.equations)]
        for fact, running in (*general, *((Fact(ramp, Signs.NONNEGATIVE), ()) for ramp in ramps)):
            for pattern in _patterns(fact):
                for match in matching.matches(space, pattern, running, monomial):
                    known = signs.times(signs.of_sum(space, match.context, match.summed), fact.signs)
                    if Signs.NONZERO not in known:
                        yield Fact(match.times(fact.form), known, fact.sources)

    def _limits(self, atom: Atom) -> Iterator[Form]:
        """Forms that hold the atom, or its first power, and are not negative."""
        space = self.space
        head, indices, exponent = atom
        if head.op is Op.EXP and self.tangents:
            yield space.atom(*atom) - 1 - heads.argument(space, atom) * exponent
        if head.op is Op.EXP:
            rate = signs.times(signs.by_terms(heads.argument(space, atom)), signs.of_number(exponent))
            if Signs.NONZERO not in rate:
                yield (space.atom(*atom) - 1) * (1 if Signs.POSITIVE in rate else -1)
        if exponent < 1 or head.op is Op.EXP:
            return
        variable = head.tag if head.op is Op.LOOKUP else head
        if isinstance(variable, Variable):
            if variable.lowest:
                yield space.atom(head, indices) - variable.lowest
            if variable.highest is not None:
                yield variable.highest - space.atom(head, indices)
        elif head.op is Op.POSITION and indices[0].range is not None:
            yield space.atom(head, indices) - 1
            yield indices[0].count - space.atom(head, indices)
        elif head.op in (Op.DELTA, Op.IS_ZERO, Op.STEP):
            yield 1 - space.atom(head, indices)
        elif head.op is Op.SIGN or (head.op is Op.FUNCTION and head.tag in ("sin", "cos", "erf")):
            yield 1 - space.atom(head, indices)
            yield 1 + space.atom(head, indices)


def _patterns(fact: Fact) -> list[Monomial]:
    key = ("patterns", fact.form, fact.signs)
    memo: dict[Hashable, list[Monomial]] = fact.form.space.memo
    if key not in memo:
        memo[key] = _heavy_terms(fact)
    return memo[key]


def _heavy_terms(fact: Fact) -> list[Monomial]:
    """By y² = y a term in y² may become one in y. The other way has no end."""
    monomials = [monomial for monomial in fact.form.terms if monomial]
    if fact.signs != Signs.ZERO:
        return monomials
    flats = {monomial: matching.flat(fact.form.space, monomial, "pattern") for monomial in monomials}
    sizes = {monomial: sum(size_of(exponent) for _, _, exponent in flat.atoms) for monomial, flat in flats.items()}
    return [
        m for m in monomials if not any(flats[m].heads <= flats[o].heads and sizes[m] < sizes[o] for o in monomials)
    ]
