"""Summing over indices, renaming them, and contracting deltas."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from derive.prover import functions, heads, positions, steps
from derive.prover.budget import UNROLLED_TERMS
from derive.prover.form import (
    Atom,
    Factor,
    Form,
    Index,
    Monomial,
    Op,
    Rational,
    Tensor,
    Variable,
    accumulate,
    multiply,
    orient,
    whole,
)
from derive.prover.naming import summed_factor

if TYPE_CHECKING:
    from derive.prover.space import Space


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
            rebuilt.append(heads.rebuild(space, atom))
        else:
            kept.append(atom)
    return attach(kept, multiply(space, rebuilt), summed) if rebuilt else close(space, kept, summed)


def close(space: Space, loose: Iterable[Atom], summed: Sequence[Index]) -> Form:
    """The normal form of a product of atoms summed over indices."""
    exponents: dict[tuple[heads.Head, tuple[Index, ...]], Rational] = {}
    for head, indices, exponent in loose:
        key = (head, orient(head, indices))
        exponents[key] = whole(exponents[key] + exponent) if key in exponents else exponent
    atoms = [(head, indices, exponent) for (head, indices), exponent in exponents.items() if exponent]
    space.budget.spend(len(atoms) + 1)
    for place, atom in enumerate(atoms):
        if atom[0].op is not Op.VARIABLE or atom[0].symmetries:
            simpler = _simplified(space, atom, atoms[:place] + atoms[place + 1 :], summed)
            if simpler is not None:
                return simpler
    if space.explicit:
        for index in summed:
            size = index.count.number
            if size is not None and size <= UNROLLED_TERMS:
                return _unrolled(space, atoms, summed, index, int(size))
    return _connected(space, atoms, summed)


def reacts(factor: Factor, exponent: Rational, monomial: Monomial) -> bool:
    """Whether `close` could change a product that holds this atom."""
    if _irregular(factor.head, exponent):
        return True
    if factor.op is Op.DELTA:
        names = _representative(*factor.indices)
        return any(other != factor and not other.free.isdisjoint(names) for other, _ in monomial)
    return False


def _irregular(head: heads.Head, exponent: Rational) -> bool:
    match head.op:
        case Op.DELTA | Op.IS_ZERO | Op.SIGN | Op.STEP:
            return exponent != 1
        case Op.BASE:
            return exponent > 0
        case Op.ABS:
            return not 0 < exponent < 1
        case Op.POWER:
            return exponent != 1 and head.arguments[0].form.number == -1
    return False


def _simplified(space: Space, atom: Atom, others: list[Atom], summed: Sequence[Index]) -> Form | None:
    head, indices, exponent = atom
    if isinstance(head, Variable):
        if head.diagonal and indices[-1] != indices[-2]:
            on_diagonal = (head, (*indices[:-1], indices[-2]), exponent)
            return attach([*others, on_diagonal], steps.delta(space, *indices[-2:]), summed)
        return None
    if head.slots > 1 and len(set(indices[: head.slots])) < head.slots:
        return attach(others, heads.rebuild(space, atom), summed)
    if _irregular(head, exponent):
        return attach(others, functions.regular_power(space, atom), summed)
    if head.op is Op.DELTA:
        return _contracted(space, atom, others, summed)
    if head.op is Op.IS_ZERO:
        return _solved(space, atom, others, summed)
    return None


def _contracted(space: Space, delta: Atom, others: list[Atom], summed: Sequence[Index]) -> Form | None:
    first, second = delta[1]
    if first == second:
        return close(space, others, summed)
    for gone, kept in ((first, second), (second, first)):
        if gone in summed and positions.within(space, kept, gone.range):
            return close_renamed(space, others, {gone: kept}, [index for index in summed if index != gone])
    names = _representative(first, second)
    for gone, kept in names.items():
        if any(gone in indices for _, indices, _ in others) and positions.within(space, kept, gone.range):
            return attach([delta], close_renamed(space, others, names, ()), summed)
    return None


def _representative(first: Index, second: Index) -> dict[Index, Index]:
    """Beside δ(i, j), one of the two indices stands for both."""
    if first.range is not None and first.range == second.range:
        return {max(first, second): min(first, second)}
    for running, pinned in ((first, second), (second, first)):
        if running.range is not None and pinned.value is not None:
            return {running: pinned}
    return {}


def _solved(space: Space, atom: Atom, others: list[Atom], summed: Sequence[Index]) -> Form | None:
    """Σⱼ [j = e] f(j) is f(e), where e is a whole number in the range of j."""
    for index in atom[1]:
        if index in summed:
            value = positions.solved_for(heads.argument(space, atom), index)
            if value is not None and positions.lies_in(value, index.range) and positions.movable(others, index, value):
                placed = positions.place(close(space, others, ()), index, value)
                return total(placed, *(other for other in summed if other != index))
    return None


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
