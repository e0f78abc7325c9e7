"""Whether a link may be about numbers that are not real. Only real ones are modelled."""

from __future__ import annotations

from derive.language.statements import Quality
from derive.reader.meaning import symbols
from derive.reader.meaning.world import Use, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import UNREAD_TRAITS, Trait, words_in
from derive.reader.syntax.tree import Tree, factors_of, letter

_REAL_SPECTRA = frozenset({Quality.SYMMETRIC, Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE})
_BRANCHED = frozenset({"abs", "sign", "sqrt", "log", "ln", "lg", "arcsin", "arccos", "arctan"})
_UNITS = frozenset("ij")  # engineers write j


def is_for_reals(part: Tree) -> bool:
    """An identity between the other operations carries over to complex numbers, as they are analytic."""
    return part.kind == "bars" or (part.kind == "function" and part.text in _BRANCHED)


def is_complex(world: World) -> bool:
    parts, uses = world.setting.parts, world.uses.values()
    names = (*(use.name for use in uses), *(known.name for known in world.unfolded if known.head.is_letter))
    names += tuple(part.parts[0] for part in parts if part.kind == "call" and part.parts[0].kind == "name")
    if any(Trait.COMPLEX in symbols.traits_of(world, name) for name in names):
        return True
    is_open = any(not use.declaration or use.declaration.origin.may_be_over(world.scope.now) for use in uses)
    if is_open and Cue.COMPLEX.within(f"{world.context.since} {world.context.lead}"):
        return True
    if any(_may_leave_the_reals(world, use) for use in uses) or _rests_on_a_unit(world):
        return True
    if "i" not in world.uses or world.uses["i"].declaration is not None:
        return False
    is_index = any(index.key == "i" for part in parts if part.kind == "name" for index in part.indices)
    unfolded = (part for body in world.unfolded_bodies() for part in body.walk())
    return not is_index and any(map(_is_phase, (*parts, *unfolded)))


def _may_leave_the_reals(world: World, use: Use) -> bool:
    """A root or an eigenvalue of real data may be complex."""
    said, words = use.declaration, f"{world.context.since} {world.context.lead}"
    if not (said and world.scope.unread_words(use.name)) or said.traits.keys() - UNREAD_TRAITS or said.rank is not None:
        return False
    is_symmetric = any(not _REAL_SPECTRA.isdisjoint(word.traits) for word in words_in(words))
    return _needs_reals(world) and bool(Cue.ROOTS.within(words)) and not is_symmetric


def _needs_reals(world: World) -> bool:
    """Only an order, a modulus or a root tells a complex number from a real one."""
    has_root = any((part.kind, part.text) == ("function", "sqrt") for part in world.setting.parts)
    return bool(world.knows("inequality")) or world.mentions("bars") or has_root


def _rests_on_a_unit(world: World) -> bool:
    """A formula for a letter may hold the imaginary unit anywhere. In the link it must stand as in a + ib."""
    scope, sides = world.scope, world.setting.trees
    if not (_needs_reals(world) or any(map(is_for_reals, world.setting.parts))):
        return False
    known = (own for stem in sorted(scope.reached_letters(*sides)) for own in scope.definitions_of(stem))
    formulas = ((own.body.tree, own.head) for own in known)
    if any(body and _units_in(world, body) - head.letters for body, head in formulas):
        return True
    return _needs_reals(world) and any(_units_in(world, side) & _later_factors(side) for side in sides)


def _units_in(world: World, tree: Tree) -> frozenset[str]:
    """The i or the j that nothing makes a counter. Where both stand, they count."""
    names = (part for part in (*world.setting.parts, *tree.names) if part.kind == "name")
    indices = {own for name in names for index in name.indices for own in index.letters}
    bare = {name.text for name in tree.names if name.is_letter} & tree.free_letters & _UNITS
    return frozenset(own for own in bare - indices if len(bare) == 1 and not world.scope.declaration(letter(own)))


def _later_factors(tree: Tree) -> set[str]:
    terms = (term for part in tree.walk() if part.kind == "add" for term in part.parts[1:])
    return {factor.key for term in terms for factor in factors_of(term.parts[0] if term.kind == "neg" else term)}


def _is_phase(tree: Tree) -> bool:
    """e^{ix} and exp(−2πik/N), but not e^{−λi} or e^{−i/τ}, where i counts steps."""
    is_power = (tree.kind == "pow" and tree.parts[0].key == "e") or (tree.kind == "function" and tree.text == "exp")
    exponent = tree.parts[-1].core if is_power else None
    while exponent and exponent.kind in ("neg", "div"):
        exponent = exponent.parts[0].core
    factors = [factor.key for factor in factors_of(exponent) if factor.kind != "number"] if exponent else []
    return len(factors) > 1 and (factors[0] == "i" or factors[:2] == [r"\pi", "i"])
