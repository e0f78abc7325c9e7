"""Indices as numbers: ranges that hold them, and entries at computed places."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from derive.prover import contraction, heads, signs, steps
from derive.prover.budget import Unsupported
from derive.prover.form import Atom, Form, Head, Index, Op, Range, Tensor, Variable

if TYPE_CHECKING:
    from derive.prover.space import Space


def position(space: Space, index: Index) -> Form:
    return index.value if index.value is not None else space.atom(space.position, (index,))


def index_at(value: Form) -> Index | None:
    """The index that has this value, unless it has to be computed from running indices."""
    if not value.running:
        return value.space.pin(value)
    lone = value.lone
    return lone.indices[0] if lone is not None and lone.op is Op.POSITION else None


def within(space: Space, index: Index, over: Range | None) -> bool:
    """Whether every value of the index is known to lie in the range."""
    if over is None:
        return False
    if index.range is not None:
        return index.range == over or signs.is_nonnegative(over.count - index.count)
    return index.value is not None and lies_in(index.value, over)


def lies_in(value: Form, over: Range | None) -> bool:
    return over is not None and signs.is_nonnegative(value - 1) and signs.is_nonnegative(over.count - value)


def is_integer(form: Form) -> bool:
    return all(
        coefficient.denominator == 1 and all(exponent > 0 for _, exponent in monomial) for monomial, coefficient in form
    ) and all(exponent > 0 and _is_integer(form.space, head) for head, _, exponent in form.atoms())


def _is_integer(space: Space, head: Head) -> bool:
    variable = head.tag if head.op is Op.LOOKUP else head
    if isinstance(variable, Variable):
        if variable.integer:
            space.facts.rely_on(("integer", variable))
        return variable.integer
    return head.op in (Op.POSITION, Op.DELTA, Op.IS_ZERO, Op.SIGN, Op.STEP)


def solved_for(difference: Form, index: Index) -> Form | None:
    """The whole number that the index equals where the difference is zero."""
    own = position(difference.space, index)
    slope = difference.terms.get(next(iter(own.terms)))
    if slope not in (1, -1):
        return None
    value = own - difference * slope
    return value if index not in value.free and is_integer(value) else None


def lookup(space: Space, variable: Variable, places: Sequence[Form]) -> Form:
    indices = tuple(index for value in places if (index := index_at(value)) is not None)
    if len(indices) == len(places):
        return space.atom(variable, indices)
    return heads.opaque(space, Op.LOOKUP, [Tensor(value) for value in places], tag=variable)


def movable(atoms: Iterable[Atom], index: Index, value: Form) -> bool:
    """Whether `place` can put the value for the index: an entry of an inverse has no computed places."""
    return index_at(value) is not None or all(
        not head.arguments or index not in indices[head.slots :] for head, indices, _ in atoms
    )


def place(form: Form, index: Index, value: Form) -> Form:
    """The form where the index has the given value, which must lie in its range and not mention it."""
    space = form.space
    plain = index_at(value)
    if plain is not None:
        return contraction.rename(form, {index: plain})

    def moved(atom: Atom) -> Form | None:
        head, indices, exponent = atom
        if index not in indices:
            return None
        if head.arguments:
            if index in indices[head.slots :]:
                raise Unsupported("an entry of a computed matrix is taken at a computed index")
            return heads.rebuild(space, atom, lambda argument: place(argument, index, value))
        places = [value if other == index else position(space, other) for other in indices]
        if isinstance(head, Variable):
            return heads.raised(lookup(space, head, places), exponent)
        return heads.raised(value if head.op is Op.POSITION else steps.is_zero(places[0] - places[1]), exponent)

    return heads.replace_atoms(form, moved, lambda factor: index in factor.free)


def entry_at(tensor: Tensor, places: Sequence[Form]) -> Form:
    space = tensor.form.space
    apart = [space.index(index.range) for index in tensor.indices]
    form = contraction.entry(tensor, *apart)
    for index, value in zip(apart, places, strict=True):
        form = place(form, index, value)
    return form


def stretch(skipped: Form, count: Form) -> tuple[Form, tuple[Index, ...]]:
    """The `count` places after the first `skipped`, and the index that runs over them unless there is just one."""
    space = count.space
    if count == space.one:
        return skipped + 1, ()
    index = space.index(space.range(count))
    return skipped + position(space, index), (index,)
