"""Summing over indices, renaming them, and contracting deltas."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from derive.prover.budget import UNROLLED_TERMS
from derive.prover.forms.form import (
    Atom,
    Factor,
    Form,
    Head,
    Index,
    Monomial,
    Op,
    Rational,
    Tensor,
    accumulate,
    multiply,
    orient,
    whole,
)
from derive.prover.forms.naming import summed_factor
from derive.prover.forms.space import Space


def open_up(space: Space, monomial: Monomial) -> tuple[list[Atom], list[Index]]:
    """A monomial as one flat product, and the indices that it is summed over, which are all new."""
    atoms: list[Atom] = []
    summed: list[Index] = []
    for factor, exponent in monomial:
        if not factor.bound:
            atoms.append((factor.head, factor.indices, exponent))
            continue
        space.budget.spend(int(exponent))
        for _ in range(int(exponent)):
            names = {index: space.index(index.range) for index in factor.bound}
            summed.extend(names.values())
            atoms.extend((head, tuple([names.get(i, i) for i in ids]), power) for head, ids, power in factor.atoms)
    return atoms, summed


def attach(atoms: Sequence[Atom], form: Form, summed: Sequence[Index]) -> Form:
    """The sum over `summed` of the atoms times the form."""
    space = form.space
    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in form:
        more, inner = open_up(space, monomial)
        accumulate(terms, close(space, [*atoms, *more], [*summed, *inner]), coefficient)
    return Form(space, terms)


def total(form: Form, *indices: Index) -> Form:
    return _reclosed(form, indices, lambda atoms, inner: close(form.space, atoms, [*indices, *inner]))


def rename(form: Form, names: Mapping[Index, Index]) -> Form:
    names = {old: new for old, new in names.items() if old != new and old in form.free}
    if not names:
        return form
    return _reclosed(form, names, lambda atoms, inner: close_renamed(form.space, atoms, names, inner))


def _reclosed(form: Form, indices: Collection[Index], closed: Callable[[list[Atom], list[Index]], Form]) -> Form:
    """In each term, open the factors that hold one of the indices, and close them anew."""
    space = form.space
    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in form:
        inside = tuple(item for item in monomial if not item[0].free.isdisjoint(indices))
        outside = tuple(item for item in monomial if item[0].free.isdisjoint(indices))
        for part, scale in closed(*open_up(space, inside)):
            accumulate(terms, space.multiply(outside, part), coefficient * scale)
    return Form(space, terms)


def entry(tensor: Tensor, *indices: Index) -> Form:
    return rename(tensor.form, dict(zip(tensor.indices, indices, strict=True)))


def close_renamed(space: Space, atoms: Iterable[Atom], names: Mapping[Index, Index], summed: Sequence[Index]) -> Form:
    """Rename, build again the atoms that may then be simpler, and sum."""
    moved = {old for old, new in names.items() if new.value is not None or new.range not in (None, old.range)}
    kept: list[Atom] = []
    rebuilt: list[Form] = []
    for head, indices, exponent in atoms:
        atom = (head, tuple([names.get(index, index) for index in indices]), exponent)
        if head.positional and not moved.isdisjoint(indices):
            rebuilt.append(space.rules.rebuild(space, atom))
        else:
            kept.append(atom)
    return attach(kept, multiply(space, rebuilt), summed) if rebuilt else close(space, kept, summed)


def close(space: Space, loose: Iterable[Atom], summed: Sequence[Index]) -> Form:
    """The normal form of a product of atoms summed over indices."""
    exponents: dict[tuple[Head, tuple[Index, ...]], Rational] = {}
    for head, indices, exponent in loose:
        key = (head, orient(head, indices))
        exponents[key] = whole(exponents[key] + exponent) if key in exponents else exponent
    atoms = [(head, indices, exponent) for (head, indices), exponent in exponents.items() if exponent]
    space.budget.spend(len(atoms) + 1)
    for place, atom in enumerate(atoms):
        if atom[0].op is not Op.VARIABLE or atom[0].symmetries:
            simpler = space.rules.simplified(space, atom, atoms[:place] + atoms[place + 1 :], summed)
            if simpler is not None:
                return simpler
    if space.explicit:
        for index in summed:
            size = index.count.number
            if size is not None and size <= UNROLLED_TERMS:
                return _unrolled(space, atoms, summed, index, int(size))
    return _connected(space, atoms, summed)


def _unrolled(space: Space, atoms: list[Atom], summed: Sequence[Index], index: Index, size: int) -> Form:
    rest = [other for other in summed if other != index]
    terms: dict[Monomial, Rational] = {}
    for value in range(1, size + 1):
        accumulate(terms, close_renamed(space, atoms, {index: space.pin(space.number(value))}, rest))
    return Form(space, terms)


def _connected(space: Space, atoms: list[Atom], summed: Sequence[Index]) -> Form:
    if not summed:
        return space.term(tuple(sorted([(space.factor(((head, ids, 1),)), power) for head, ids, power in atoms])))
    exponents: dict[Factor, Rational] = {}
    groups: list[tuple[set[Index], list[Atom]]] = []
    unused = set(summed)
    bound = frozenset(summed)
    for atom in atoms:
        reach = set(bound.intersection(atom[1]))
        if not reach:
            exponents[space.factor(((atom[0], atom[1], 1),))] = atom[2]
            continue
        unused -= reach
        members = [atom]
        apart = []
        for group in groups:
            if reach.isdisjoint(group[0]):
                apart.append(group)
            else:
                reach |= group[0]
                members += group[1]
        groups = [*apart, (reach, members)]
    for reach, members in groups:
        factor = summed_factor(space, members, sorted(reach))
        exponents[factor] = exponents.get(factor, 0) + 1
    form = space.term(tuple(sorted(exponents.items())))
    for index in sorted(unused):
        form *= index.count
    return form
