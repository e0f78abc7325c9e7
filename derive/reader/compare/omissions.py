"""What the note has just said of a link's symbols, and an attempt at the link left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation
from derive.reader.meaning.world import World
from derive.reader.outline.roles import NO_UNKNOWNS
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import letter

_COUNTERS = frozenset("ijklmn")


def left_out(world: World, used: Sequence[Equation]) -> Iterator[tuple[Origin, frozenset[str]]]:
    """Equations on probabilities or entries, or for all x, cannot be met at random. Each comes with its letters."""
    scope = world.scope
    letters = world.setting.letters - NO_UNKNOWNS - _COUNTERS - PROBABILITIES
    whole = (known for known in used if not (known.letters - letters).intersection(known.origin.general))
    places = {known.origin.place for known in whole} | {known.origin.place for known in world.unfolded}
    facts = [(known.origin, known.letters) for known in scope.conditions if known.comparison == "="]
    for stem in sorted(world.setting.letters):
        parts = (known for known in scope.definitions_of(stem) if known.head.kind == "call" or known.head.indices)
        facts += ((known.origin, known.head.free_letters) for known in parts if known.weak or stem in known.letters)
        if origin := scope.unread_words(letter(stem), Trait.RELATED):
            facts.append((origin, frozenset({stem})))
    for origin, about in facts:
        if origin.place not in places and origin.is_close(scope.now, 0) and about & letters:
            yield origin, about & letters
