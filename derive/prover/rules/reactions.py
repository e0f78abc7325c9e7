"""How the atoms of one product change each other: a delta contracts, sign³ is sign, √x √x is x."""

from __future__ import annotations

from collections.abc import Sequence

from derive.prover.budget import Unsupported
from derive.prover.forms import contraction, heads, positions
from derive.prover.forms.form import Atom, Factor, Form, Head, Index, Monomial, Op, Rational, Variable
from derive.prover.forms.space import REACTIVE, Space
from derive.prover.rules import functions, lookups, raising, steps


def regular_power(space: Space, atom: Atom) -> Form:
    """An atom under an exponent that its head does not keep."""
    head, indices, exponent = atom
    match head.op:
        case Op.BASE:
            return raising.power(heads.argument(space, atom), int(exponent))
        case Op.ABS:
            return functions.absolute_power(heads.argument(space, atom), exponent)
        case Op.SIGN if exponent % 2 == 0:
            return 1 - steps.is_zero(heads.argument(space, atom))
        case Op.POWER if exponent % 2 == 0:
            return space.one
        case Op.DELTA | Op.IS_ZERO | Op.STEP if exponent < 0:
            raise Unsupported("it divides by an indicator")
    return space.atom(head, indices)


def reacted(space: Space, monomial: Monomial) -> Form | None:
    if any(_reacts(factor, exponent, monomial) for factor, exponent in monomial if factor.op in REACTIVE):
        return contraction.close(space, *contraction.open_up(space, monomial))
    return None


def _reacts(factor: Factor, exponent: Rational, monomial: Monomial) -> bool:
    """Whether `close` could change a product that holds this atom."""
    if _irregular(factor.head, exponent):
        return True
    if factor.op is Op.DELTA:
        names = _representative(*factor.indices)
        return any(other != factor and not other.free.isdisjoint(names) for other, _ in monomial)
    return False


def _irregular(head: Head, exponent: Rational) -> bool:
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


def simplified(space: Space, atom: Atom, others: list[Atom], summed: Sequence[Index]) -> Form | None:
    head, indices, exponent = atom
    if isinstance(head, Variable):
        if head.diagonal and indices[-1] != indices[-2]:
            on_diagonal = (head, (*indices[:-1], indices[-2]), exponent)
            return contraction.attach([*others, on_diagonal], steps.delta(space, *indices[-2:]), summed)
        return None
    if head.slots > 1 and len(set(indices[: head.slots])) < head.slots:
        return contraction.attach(others, heads.rebuild(space, atom), summed)
    if _irregular(head, exponent):
        return contraction.attach(others, regular_power(space, atom), summed)
    if head.op is Op.DELTA:
        return _contracted(space, atom, others, summed)
    if head.op is Op.IS_ZERO:
        return _solved(space, atom, others, summed)
    return None


def _contracted(space: Space, delta: Atom, others: list[Atom], summed: Sequence[Index]) -> Form | None:
    first, second = delta[1]
    if first == second:
        return contraction.close(space, others, summed)
    for gone, kept in ((first, second), (second, first)):
        if gone in summed and positions.within(space, kept, gone.range):
            return contraction.close_renamed(space, others, {gone: kept}, [index for index in summed if index != gone])
    names = _representative(first, second)
    for gone, kept in names.items():
        if any(gone in indices for _, indices, _ in others) and positions.within(space, kept, gone.range):
            return contraction.attach([delta], contraction.close_renamed(space, others, names, ()), summed)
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
            if value is not None and positions.lies_in(value, index.range) and lookups.movable(others, index, value):
                placed = lookups.place(contraction.close(space, others, ()), index, value)
                return contraction.total(placed, *(other for other in summed if other != index))
    return None
