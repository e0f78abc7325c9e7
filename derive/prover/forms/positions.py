"""Indices as numbers: ranges that hold them, and entries at computed places."""

from __future__ import annotations

from derive.prover.forms import signs
from derive.prover.forms.form import Form, Head, Index, Op, Range, Variable
from derive.prover.forms.space import Space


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


def stretch(skipped: Form, count: Form) -> tuple[Form, tuple[Index, ...]]:
    """The `count` places after the first `skipped`, and the index that runs over them unless there is just one."""
    space = count.space
    if count == space.one:
        return skipped + 1, ()
    index = space.index(space.range(count))
    return skipped + position(space, index), (index,)
