"""Entries at computed places, such as x_{i+1} and w_{y_i}."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derive.prover.budget import Unsupported
from derive.prover.forms import contraction, heads, positions
from derive.prover.forms.form import Atom, Form, Index, Op, Tensor, Variable
from derive.prover.forms.space import Space
from derive.prover.rules import steps


def lookup(space: Space, variable: Variable, places: Sequence[Form]) -> Form:
    indices = tuple(index for value in places if (index := positions.index_at(value)) is not None)
    if len(indices) == len(places):
        return space.atom(variable, indices)
    return heads.opaque(space, Op.LOOKUP, [Tensor(value) for value in places], tag=variable)


def movable(atoms: Iterable[Atom], index: Index, value: Form) -> bool:
    """Whether `place` can put the value for the index: an entry of an inverse has no computed places."""
    return positions.index_at(value) is not None or all(
        not head.arguments or index not in indices[head.slots :] for head, indices, _ in atoms
    )


def place(form: Form, index: Index, value: Form) -> Form:
    """The form where the index has the given value, which must lie in its range and not mention it."""
    space = form.space
    plain = positions.index_at(value)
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
        places = [value if other == index else positions.position(space, other) for other in indices]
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
