"""Whether an index stays inside the range that a fact was given for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derive.reader.compare import counters
from derive.reader.compare.changes import FLIPPED
from derive.reader.meaning.origins import Origin, Restriction
from derive.reader.meaning.scope import Scope
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.times import Time, time_of
from derive.reader.syntax.tree import Tree, letter, terms_of

COUNTERS = frozenset("ijklst")
_STEP_INSIDE = {"<": -1, ">": 1}


def is_past(own: Time, restriction: Restriction) -> bool:
    assert restriction.limit
    limit = time_of(restriction.limit)
    room = (own.shift - limit.shift) * (1 if ">" in restriction.comparison else -1)
    return restriction.comparison != "∈" and own.base == limit.base and room < ("=" not in restriction.comparison)


def is_a_part(members: Tree, scope: Scope) -> bool:
    """Whether the set has only a name, and so may lack any index. The ends of one that is listed are known."""
    is_named = members.kind == "name" and not members.text.startswith((r"\mathbb", r"\bar"))
    formula = next((known.body.tree for known in scope.definitions_of(members.text)), None)
    return is_named and not (formula and (formula.kind in ("set", "tuple", "group")))


def misses_an_entry(whole: Tree, restriction: Restriction, scope: Scope) -> bool:
    """Whether the range may leave out a part of a vector or a matrix. With no stated size, it is taken to show that."""
    assert restriction.limit
    limit, said = time_of(restriction.limit), scope.declaration(whole)
    if restriction.comparison == "∈":
        return is_a_part(restriction.limit, scope) and len(restriction.limit.text) == 1
    if ">" in restriction.comparison:
        return bool(limit.base) or is_past(Time("", 1), restriction)
    if sizes := [time_of(own) for own in (said.sizes if said else ()) if own]:
        return all(own.base != limit.base or is_past(own, restriction) for own in sizes)
    is_bounded = any("<" in sign and own.letters for sign, own in _known_of(limit.base, None, scope))
    return is_bounded or (bool(limit.base) and is_past(Time(limit.base, 0), restriction))


def may_be_outside(pick: Tree, shift: int, restriction: Restriction, said: Origin, scope: Scope) -> bool:
    """Of the index `pick` plus `shift`. A counter that the note is silent on is taken to stay inside."""
    assert restriction.limit
    own, end = time_of(pick), time_of(restriction.limit).base
    if restriction.comparison == "∈" and pick.is_letter:
        return _is_placed_again(pick, restriction, said, scope)
    if restriction.comparison == "∈" and not own.base:
        return is_a_part(restriction.limit, scope)
    if not own.base and end and ">" in restriction.comparison:  # x_1 may come before x_m
        return True
    if not own.base or own.base == end or restriction.comparison not in INEQUALITIES:
        return is_past(Time(own.base, own.shift + shift), restriction)
    is_upper = "<" in restriction.comparison
    added = [term for term in terms_of(pick) if term.letters and term.kind != "neg"]
    if len(pick.letters) > 1 or not all(term.is_letter for term in added):  # T − k is inside, and m + j or 2m is not
        return is_upper and [term.key for term in added] not in ([end], [restriction.letter])
    is_held = False
    for comparison, limit in _known_of(own.base, said if own.base == restriction.letter else None, scope):
        known = time_of(limit)
        extreme = Time(known.base, known.shift + _STEP_INSIDE.get(comparison, 0) + own.shift + shift)
        is_inward = comparison == "=" or ("<" in comparison) is is_upper
        is_comparable = known.base == end or not known.base or (is_inward and known.base in COUNTERS)
        if (
            is_past(extreme, restriction)
            or (is_upper and not is_comparable)
            or (not is_inward and known.base == end != "")
        ):
            return True
        is_held |= is_inward
    return is_upper and not (is_held or own.base.rstrip("'") in (*COUNTERS, restriction.letter, end.lower()))


def runs_past(total: Tree, sums: Sequence[Tree], restriction: Restriction, shift: int, scope: Scope) -> bool:
    """Of one of some nested `sums`. A partial sum, which stops at a free counter, is taken to stay inside."""
    limit, below = restriction.limit, total.parts[1].parts
    assert limit
    sets = [item.parts[1].key for item in below if item.kind == "relation" and item.text == "∈"]
    if restriction.comparison == "∈":  # a bare Σ_i may run over 𝒱, but a set with a plain name is seldom all
        is_plain = len(limit.text) == 1
        is_inside = limit.key in sets or (all(item.kind == "name" for item in below) and not is_plain)
        return (is_a_part(limit, scope) or bool(sets and is_plain)) and not is_inside
    is_upper, base = "<" in restriction.comparison, time_of(limit).base
    starts, stops = (counters.ends_under(total, are_upper=own) for own in (False, True))
    if is_upper:
        is_endless = any(">" in item.text for item in below) and not any(own.base for own in starts)
        ends = stops or [Time(r"\infty", 0)] * is_endless
    else:
        ends = starts or [Time("", 1)] * (not any(any(scope.definitions_of(own)) for own in sets))
    ends = [far for end in ends for far in counters.outermost(end, sums, is_upper=is_upper)]
    ends = [end for end in ends if not is_upper or {restriction.letter, *"ijt"}.isdisjoint(re.split("[+-]", end.base))]
    if (base or is_upper) and any(end.base != base for end in ends):  # a sum to n passes any number
        return True
    reached = (*ends, *(starts if is_upper else stops))
    return any(is_past(Time(own.base, own.shift + shift), restriction) for own in reached)


def _is_placed_again(pick: Tree, restriction: Restriction, said: Origin, scope: Scope) -> bool:
    """Whether the note puts the index in a set, or out of one, and this sentence does not name the same set."""
    assert restriction.limit
    sets = [
        own.limit.key
        for own in scope.now.restrictions
        if (own.letter, own.comparison) == (pick.text, "∈") and own.limit
    ]
    placed = filter(None, (scope.unread_words(pick, trait) for trait in (Trait.RELATED, Trait.DESCRIBED)))
    is_other = pick.text != restriction.letter
    return restriction.limit.key not in sets and any(is_other or said.precedes(own) for own in placed)


def _known_of(name: str, after: Origin | None, scope: Scope) -> Iterator[tuple[str, Tree]]:
    """How the letter compares with other things."""
    now = scope.now
    found = [(now, own.comparison, own.limit) for own in now.restrictions if own.letter == name]
    for known in (*scope.bounds, *scope.conditions):
        if len(known.trees) == 2 and known.comparison in INEQUALITIES:
            left, right = known.trees
            found += [(known.origin, known.comparison, right)] * (left.key == name)
            found += [(known.origin, FLIPPED[known.comparison], left)] * (right.key == name)
    found += ((known.origin, "=", known.body.tree) for known in scope.definitions_of(name) if known.head.is_letter)
    if declared := scope.declaration(letter(name)):
        found.append((declared.origin, "<=", declared.upto))
    for origin, comparison, limit in found:
        if (
            limit
            and comparison in (*INEQUALITIES, "=")
            and origin.reaches(now)
            and (not after or after.precedes(origin))
        ):
            yield comparison, limit
