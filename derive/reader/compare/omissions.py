"""What the note has just said of a link's symbols, and an attempt at the link left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.information import looks_like_measure
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import World
from derive.reader.outline.roles import NO_UNKNOWNS, is_constant
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import letter

_COUNTERS = frozenset("ijklmn")
Omission = tuple[Origin, frozenset[str]]  # with the letters that it is about


def left_out(world: World, used: Sequence[Equation]) -> list[Omission]:
    """Much cannot be met at random, such as an equation on probabilities, on a rank, or for all x."""
    called = {part.parts[0].text for part in world.setting.parts if part.kind == "call"}
    letters = world.setting.letters - NO_UNKNOWNS - _COUNTERS - (called & PROBABILITIES)
    places = {known.origin.place for known in used if (known.letters - letters).isdisjoint(known.origin.general)}
    places |= {known.origin.place for known in world.unfolded}
    found = [*(own for own in _facts(world) if own[0].place not in places), *_of_parts(world), *_of_order(world)]
    return [(own, about & letters) for own, about in found if own.is_close(world.scope.now, 0) and about & letters]


def lacks_entries(world: World) -> bool:
    """A matrix does not meet a formula for some of its entries, nor W = (w_{ij}) what is said of the w_{ij}."""
    scope = world.scope
    wholes = (use.name.text for use in world.uses.values() if use.name.is_letter and not use.symbol.is_scalar)
    formulas = (known for stem in wholes for known in scope.definitions_of(stem) if len(known.name.indices) == 2)
    named = (own for own, (whole, _) in scope.entries.items() if world.setting.letters & {own, whole.text})
    is_unused = any(known.origin.reaches(scope.now) and known not in world.unfolded for known in formulas)
    return is_unused or any(map(scope.has_own_facts, named))


def lacks_a_density(world: World) -> bool:
    """A formula for p(x) is not put in for p(i), which may be another variable's."""
    scope = world.scope
    calls = {(own.parts[0].key, own.text) for own in world.setting.parts if is_probability(own)}
    formulas = (known for stem in PROBABILITIES for known in scope.definitions_of(stem) if known not in world.unfolded)
    return any((own.name.key, own.head.text) in calls for own in formulas if own.origin.is_close(scope.now, 0))


def _facts(world: World) -> Iterator[Omission]:
    scope = world.scope
    for said in (own for own in scope.conditions if own.comparison == "="):
        others = said.letters - world.setting.letters - PROBABILITIES - NO_UNKNOWNS - _COUNTERS
        if others.issubset(said.origin.general) and not any(tree.has("derivative") for tree in said.trees):
            yield said.origin, said.letters
    for known in (known for stem in scope.definitions for known in scope.definitions_of(stem)):
        if known.head.kind == "call" and known.body.tree and is_constant(known.body.tree):
            yield known.origin, known.head.free_letters - {known.name.text} or known.name.letters
        elif known.head.is_letter and not known.weak and any(map(looks_like_measure, world.setting.parts)):
            yield known.origin, known.head.letters
    for stem in sorted(world.setting.letters):
        if origin := scope.unread_words(letter(stem), Trait.RELATED):
            yield origin, frozenset({stem})


def _of_parts(world: World) -> Iterator[Omission]:
    """A vector does not see what is said of some of its entries, nor do they see its law."""
    names = [name for side in world.setting.trees for name in side.names]
    wholes, parts = ({name.text for name in names if bool(name.indices) is is_part} for is_part in (False, True))
    for stem in sorted(own for own in wholes if own in world.uses and not world.uses[own].symbol.is_scalar):
        entries = (known for known in world.scope.definitions_of(stem) if known.head.indices)
        yield from ((known.origin, frozenset({stem})) for known in entries if known.weak or stem in known.letters)
    for name in names:  # a constant sequence has equal members, and a constant random variable has one value
        said = world.scope.unread_words(name, Trait.CONSTANT)
        has_others = bool(name.indices) and len({own.key for own in names if own.text == name.text}) > 1
        if said and (has_others or world.scope.unread_words(name, Trait.RANDOM)):
            yield said, frozenset({name.text})
    for stem in sorted((parts - wholes) & world.scope.laws.keys()):
        if not any(name.indices for name in world.scope.laws[stem].variables):
            yield world.scope.laws[stem].origin, frozenset({stem})


def _of_order(world: World) -> Iterator[Omission]:
    """The members of a family are drawn in any order. That matters where one of them is ranked against the rest."""
    scope, parts = world.scope, world.setting.parts
    is_ranked = world.knows("inequality") or any(part.text in ("max", "min") for part in parts)
    members = [part for part in parts if part.kind == "name" and part.indices] if is_ranked else []
    for stem in sorted({name.text for name in members}):
        own = {name.key: name for name in members if name.text == stem}
        if len(own) > 1:
            said = [known.origin for known in scope.bounds if all(stem in tree.letters for tree in known.trees)]
            said += filter(None, map(scope.unread_words, own.values()))
            declared = filter(None, map(scope.declaration, own.values()))
            said += (known.origin for known in declared if known.origin.is_followed_by_words(scope.now))
            yield from ((origin, frozenset({stem})) for origin in said)
