"""Whether a member is among those that a condition selects, as i ≠ j, i ∉ S and y_i = 1 do. No custom says so."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from derive.reader.compare.changes import FLIPPED
from derive.reader.compare.counters import conditions_under
from derive.reader.meaning.origins import PART, WHERE, Restriction
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, bound_letters, letter, number, relation


def condition_of(restriction: Restriction) -> Tree | None:
    if restriction.limit is None or restriction.comparison in (PART, WHERE):
        return restriction.limit
    return relation(letter(restriction.letter), restriction.comparison, restriction.limit)


def picks_of(use: Tree, member: Tree) -> dict[str, Tree] | None:
    """What stands in the use for each index of the member. None if they cannot be matched."""
    pairs = list(zip(member.indices, use.indices, strict=False))
    if len(pairs) < len(member.indices) or any(own.key != pick.key and not own.is_letter for own, pick in pairs):
        return None
    return {own.key: pick for own, pick in pairs if own.is_letter}


def is_met(condition: Tree, picks: Mapping[str, Tree], sums: Sequence[Tree], said: Sequence[Restriction]) -> bool:
    """At indices inside `sums`, in a sentence with the restrictions `said`. A free index keeps its meaning."""
    wanted = condition.rewrite(lambda part: picks.get(part.key) if part.is_letter else None)
    running = frozenset[str]().union(*map(bound_letters, sums))
    known = [own for own in (condition, *map(condition_of, said)) if own and own.letters.isdisjoint(running)]
    known += (own for total in sums for own in conditions_under(total))
    return any(_implies(own, wanted) for own in (relation(number(0), "<=", number(0)), *known))


def _implies(known: Tree, wanted: Tree) -> bool:
    if known.key == wanted.key or wanted.kind != "relation" or known.kind != "relation":
        return known.key == wanted.key
    left, right = wanted.parts
    if wanted.text == "!=":
        orders = (relation(left, sign, right) for sign in "<>")
        return known.key == relation(right, "!=", left).key or any(_implies(known, own) for own in orders)
    if wanted.text not in INEQUALITIES:
        return False
    lesser, greater, room = _gap(wanted)
    if lesser == greater:
        return room >= 0
    return known.text in INEQUALITIES and (gap := _gap(known))[:2] == (lesser, greater) and gap[2] <= room


def _gap(order: Tree) -> tuple[str, str, int]:
    """The a, b and c of a ≤ b + c, between whole numbers."""
    if ">" in order.text:
        return _gap(relation(order.parts[1], FLIPPED[order.text], order.parts[0]))
    lesser, greater = map(time_of, order.parts)
    return lesser.base, greater.base, greater.shift - lesser.shift - (order.text == "<")
