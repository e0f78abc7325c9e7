"""Showing that a form is zero, in stages from cheap to dear."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from derive.prover.budget import CLEARED_INVERSES, MERGED_FUNCTIONS, SEARCH_WORK, UNROLLED_TERMS, Unsupported
from derive.prover.deciding import search
from derive.prover.deciding.rewriting import rewritten, rewritten_deeply
from derive.prover.forms import contraction, factoring, heads, matching, positions, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Atom, Factor, Form, Index, Monomial, Op, Tensor, Variable, add, multiply
from derive.prover.forms.space import Space
from derive.prover.rules import functions, lookups, matrices, raising

EXPANDING = "expanding both sides, entry by entry"
CANCELLING = "expanding both sides and cancelling"
CLEARING = "multiplying through by the denominators and inverses"
COMBINING = "combining the known identities"
LABELS = "taking each value of the labels in turn"


def vanishes(goal: Form) -> str | None:
    """How the goal was shown to be zero, if it was."""
    if not goal:
        return EXPANDING
    reduced = rewritten(goal)
    reduced = reduced and rewritten_deeply(goal)
    if not reduced:
        return CANCELLING
    pieces = _pieces(reduced)
    if pieces is not None:
        return EXPANDING if all(map(vanishes, pieces)) else None
    variants = [reduced]
    with goal.space.budget.at_most(SEARCH_WORK * 2):
        for variant in cleared(reduced):
            if not variant:
                return CLEARING
            variants.append(variant)
    if goal.space.facts.two_valued and (split := by_labels(reduced)) != reduced:
        if _plainly_zero(split):
            return LABELS
        variants.append(split)
    with goal.space.budget.at_most(SEARCH_WORK // 2):
        if (merged := _merged_functions(reduced)) != reduced and _plainly_zero(merged):
            return CLEARING
        if any(_plainly_zero(summand(reduced, index)) for index in summed_indices(reduced) if _divides(reduced)):
            return CLEARING
    known = hypotheses(goal.space)
    with goal.space.budget.at_most(SEARCH_WORK):
        return COMBINING if search.follows(list(dict.fromkeys([*variants, goal])), known) else None
    return None


def _divides(form: Form) -> bool:
    return any(exponent < 0 for _, _, exponent in form.atoms())


def _plainly_zero(form: Form) -> bool:
    form = rewritten(form)
    return not form or not rewritten(factoring.numerator(form))


def cleared(form: Form, *, assumed: bool = True) -> Iterator[Form]:
    """Forms that are zero exactly where this one is: without denominators, then without outer inverses."""
    top = factoring.numerator(form)
    level = [form]
    if top != form:
        yield top
        level.append(rewritten(top, assumed=assumed))
        yield level[-1]
    for _ in range(CLEARED_INVERSES):
        following = []
        for current in level:
            for index, matrix in _outer_inverses(current):
                product = rewritten(_multiplied(matrix, current, index), assumed=assumed)
                following.append(rewritten(factoring.numerator(product), assumed=assumed))
                yield following[-1]
        level = sorted(dict.fromkeys(following), key=lambda own: (inverse_count(own), len(own)))[:2]


def inverse_count(form: Form) -> int:
    return sum(head.op is Op.INVERSE for head, _, _ in form.atoms())


def _outer_inverses(form: Form) -> Iterator[tuple[Index, Tensor]]:
    seen = set()
    for factor in form.factors:
        for atom in factor.atoms:
            head, indices, _ = atom
            if head.op is not Op.INVERSE or not factor.free.issuperset(indices[:-2]):
                continue
            for side, index in enumerate(indices[-2:]):
                key = (head, indices[:-2], index, side if not head.symmetries else 0)
                if index in factor.free and index not in indices[:-2] and key not in seen:
                    seen.add(key)
                    matrix = heads.opened(form.space, atom).arguments[0]
                    if index.range == matrix.indices[0].range:
                        yield index, matrices.transposed(matrix) if side else matrix


def _multiplied(matrix: Tensor, form: Form, index: Index) -> Form:
    inner = form.space.index(index.range)
    return contraction.total(contraction.entry(matrix, index, inner) * contraction.rename(form, {index: inner}), inner)


def hypotheses(space: Space) -> list[Fact]:
    """The assumed equations, and what follows from each by dividing, clearing and taking exp or log."""

    def compute() -> list[Fact]:
        found = {fact.form: fact for fact in space.facts.equations}
        for fact in space.facts.equations:
            forms: list[Form] = []
            with space.facts.apart() as used, space.budget.at_most(SEARCH_WORK):
                forms.extend(filter(None, _consequences(fact.form)))
            for form in forms:
                found.setdefault(form, Fact(form, Signs.ZERO, fact.sources | used))
        return list(found.values())

    key = ("hypotheses", tuple(space.facts.equations), len(space.facts.known))
    if key not in space.memo:
        space.memo[key] = compute()
    known: list[Fact] = space.memo[key]
    return known


def _consequences(equation: Form) -> Iterator[Form]:
    space = equation.space
    form = heads.deeply(equation, lambda inner: rewritten(inner, assumed=False))
    for variant in (form, *cleared(form, assumed=False)):
        yield variant
        yield without_nonzero_factors(variant)
    for matrix, sources in space.facts.invertible:
        for index in form.running:
            if index.range == matrix.indices[0].range and matrix.form.variables <= form.variables:
                space.facts.used |= sources
                for side in (matrix, matrices.transposed(matrix)):
                    yield rewritten(_multiplied(matrices.inverted(side), form, index), assumed=False)
    if any(factor.op is Op.LOG for factor in form.factors):
        yield factoring.numerator(functions.exp(form) - 1)
    if len(form) == 2 and any(factor.op is Op.EXP for factor in form.factors):
        first, second = (space.term(*term) for term in form)
        if signs.is_nonzero(first) and signs.is_nonzero(second):
            yield functions.log(first) - functions.log(second)


def without_nonzero_factors(form: Form) -> Form:
    coefficient, parts = factoring.factorise(form)
    kept = (part for part, exponent in parts.items() if exponent > 0 and not signs.is_nonzero(part))
    return multiply(form.space, (raising.part_power(part, 1) for part in kept)) if coefficient else form.space.zero


def blocks_along(space: Space, index: Index) -> list[tuple[Form, tuple[Index, ...]]]:
    """The stretches of an axis: its blocks, or each of its few places."""
    assert index.range is not None
    size = index.count.number
    sizes = space.partitions.get(index.range, [index.count])
    if space.explicit and size is not None and size <= UNROLLED_TERMS:
        sizes = [space.one] * int(size)
    return [positions.stretch(add(space, sizes[:place]), own) for place, own in enumerate(sizes)]


def _pieces(form: Form) -> list[Form] | None:
    for index in form.running:
        blocks = blocks_along(form.space, index)
        if len(blocks) > 1 or index.count == form.space.one:
            return [lookups.place(form, index, value) for value, _ in blocks]
    return None


def by_labels(form: Form) -> Form:
    """Write each f(y), for a label y with two values, as a straight line through its values at both."""
    space = form.space

    def replacement(atom: Atom) -> Form | None:
        return _on_both_values(space, atom) if atom[0].arguments else None

    def has_label(factor: Factor) -> bool:
        return not factor.variables.isdisjoint(space.facts.two_valued)

    return heads.deeply(form, lambda inner: rewritten(heads.replace_atoms(inner, replacement, has_label)))


def _on_both_values(space: Space, atom: Atom) -> Form | None:
    head, _, exponent = atom
    parts = heads.opened(space, atom)
    labels = [
        factor
        for form, axes in parts.arguments
        for factor in form.factors
        if factor.op is Op.VARIABLE and factor.head in space.facts.two_valued and factor.free.isdisjoint(axes)
    ]
    if not labels or head.op not in (Op.EXP, Op.LOG, Op.BASE, Op.ABS, Op.SIGN, Op.IS_ZERO, Op.POWER, Op.CALL):
        return None
    label, variable = labels[0], labels[0].head
    assert isinstance(variable, Variable)
    low, high, sources = space.facts.two_valued[variable]

    def fixed(form: Form, value: int) -> Form:
        return heads.replace_atoms(form, lambda own: heads.raised(space.number(value), own[2]), label.__eq__)

    try:
        partial_function = head.op is Op.LOG or (exponent < 0 and head.op is not Op.EXP)
        if partial_function and (
            head.op is Op.CALL or not all(signs.is_nonzero(fixed(parts.form, v)) for v in (low, high))
        ):
            return None
        at_low, at_high = (heads.rebuild(space, atom, partial(fixed, value=value)) for value in (low, high))
    except Unsupported:
        return None
    space.facts.used |= sources
    return at_low + (at_high - at_low) * (space.term(((label, 1),)) - low) / (high - low)


def _merged_functions(form: Form) -> Form:
    """Give one name to exponentials, and to other functions, whose arguments are equal but written differently."""
    exponentials = list(dict.fromkeys(map(_exponential, form.terms)))
    for first, second in combinations(exponentials[:MERGED_FUNCTIONS], 2):
        form = _with_exponential(form, first, second)
    calls = [factor for factor in form.factors if factor.op in (Op.CALL, Op.FUNCTION)]
    for kept, gone in combinations(calls[:MERGED_FUNCTIONS], 2):
        form = _with_call(form, kept, gone)
    return form


def _exponential(monomial: Monomial) -> Monomial:
    return tuple(item for item in monomial if item[0].op is Op.EXP)


def _with_exponential(form: Form, kept: Monomial, gone: Monomial) -> Form:
    space = form.space
    change = space.term(kept) * raising.reciprocal(space.term(gone))
    if not _plainly_zero(functions.log(change)):
        return form
    return add(space, (space.term(own, c) * (change if _exponential(own) == gone else 1) for own, c in form))


def _with_call(form: Form, kept: Factor, gone: Factor) -> Form:
    space = form.space
    ours, theirs = (heads.opened(space, factor.atoms[0]) for factor in (kept, gone))
    same = (ours.tag, ours.ports) == (theirs.tag, theirs.ports) and all(
        [axis.range for axis in a.indices] == [axis.range for axis in b.indices]
        and _plainly_zero(a.form - contraction.entry(b, *a.indices))
        for a, b in zip(ours.arguments, theirs.arguments, strict=True)
    )
    return (
        heads.replace_atoms(form, lambda own: space.atom(kept.head, kept.indices, own[2]), gone.__eq__)
        if same
        else form
    )


def summed_indices(form: Form) -> Iterator[Index]:
    """A new index for each range that is summed over, and is not empty."""
    ranges = dict.fromkeys(index.range for factor in form.factors for index in factor.bound)
    for over in ranges:
        assert over is not None
        if signs.is_positive(over.count):
            yield form.space.index(over)


def summand(form: Form, index: Index) -> Form:
    """A form whose sum over the index is this one."""
    space, over = form.space, index.range
    result = space.zero
    for monomial, coefficient in form:
        term = matching.flat(space, monomial)
        choices = [own for own in term.summed if own.range == over]
        inside = [
            own for own in choices if any(head.arguments and own in ids[: head.slots] for head, ids, _ in term.atoms)
        ]
        choices = inside or choices
        for chosen in choices:
            others = [own for own in term.summed if own != chosen]
            result += contraction.close_renamed(space, term.atoms, {chosen: index}, others) * coefficient / len(choices)
        if not choices:
            result += space.term(monomial, coefficient) * raising.reciprocal(index.count)
    return result
