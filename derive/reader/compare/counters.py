"""The values that a sum or another operator lets its counter take, going by its tree alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.reader.outline.roles import INEQUALITIES
from derive.reader.syntax.dots import is_dots
from derive.reader.syntax.times import Time, time_of
from derive.reader.syntax.tree import Tree, bound_letters, links_of, over, relation, running_in


def conditions_under(total: Tree) -> Iterator[Tree]:
    for item in total.parts[1].parts:
        counter = item.parts[0] if item.kind == "relation" else item
        is_start = item.kind == "relation" and item.text == "=" and counter.is_letter
        yield from [relation(counter, ">=", item.parts[1])] if is_start else links_of(item)
        yield from (relation(counter, "<=", end) for end in total.parts[2].parts if is_start or item.is_letter)


def ends_under(total: Tree, *, are_upper: bool) -> list[Time]:
    """The least values of its counters, or the greatest, as far as it shows them."""
    sets = (item.parts[1] for item in total.parts[1].parts if item.text == "∈")
    listed = (member for own in sets if own.kind in ("set", "tuple") for member in own.parts if not is_dots(member))
    counters, found = bound_letters(total), [*map(time_of, listed)]
    for known in (own for own in conditions_under(total) if own.text in INEQUALITIES):
        lesser, greater = known.parts[:: 1 if "<" in known.text else -1]
        counter, end = (lesser, greater) if are_upper else (greater, lesser)
        if counter.key in counters:
            time = time_of(end)
            found.append(Time(time.base, time.shift + ("=" not in known.text) * (-1 if are_upper else 1)))
    return found


def as_sum(operator: Tree) -> Tree | None:
    """One over the same values as a sum, a mean, an optimum, an integral or a limit lets its letter take."""
    if operator.kind == "optimum":
        return over("reduction", *operator.parts, over("list"), text=operator.text)
    if operator.kind == "expectation":
        return over("reduction", operator.parts[0], over("list", *running_in(operator.parts[1])), over("list"))
    if operator.kind == "limit" and operator.parts[-1].kind == "relation" and operator.parts[1:]:
        counter, end = operator.parts[-1].parts
        return over("reduction", operator.parts[0], over("list", relation(counter, "=", end)), over("list", end))
    if operator.kind == "integral":
        body, counter, below, above = operator.parts
        start = [relation(counter, "=", own) for own in below.parts if above.parts] or [counter]
        return over("reduction", body, over("list", *start), above)
    return operator if operator.kind == "reduction" else None


def outermost(end: Time, sums: Sequence[Tree], *, is_upper: bool) -> list[Time]:
    """How far an end goes that is itself a counter of one of the sums, as the i of Σ_{j ≤ i} is."""
    outer = next((total for total in sums if end.base in bound_letters(total)), None)
    if outer is None:
        return [end]
    others = [total for total in sums if total is not outer]
    ends = (Time(own.base, own.shift + end.shift) for own in ends_under(outer, are_upper=is_upper))
    return [far for own in ends for far in outermost(own, others, is_upper=is_upper)]
