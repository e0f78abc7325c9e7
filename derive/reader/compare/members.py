"""Whether an index stays inside the range that a fact was given for."""

from __future__ import annotations

from collections.abc import Iterator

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


def may_be_outside(pick: Tree, shift: int, restriction: Restriction, said: Origin, scope: Scope) -> bool:
    """Of the index `pick` plus `shift`. A counter that the note is silent on is taken to stay inside."""
    assert restriction.limit
    own, end = time_of(pick), time_of(restriction.limit).base
    if restriction.comparison == "∈" and pick.is_letter:
        return _is_placed_again(pick, restriction, said, scope)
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
