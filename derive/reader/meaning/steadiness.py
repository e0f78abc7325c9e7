"""Whether a letter that stands outside a mean looks like a constant.

That it stands outside shows nothing, since a dropped 𝔼 leaves a random letter there too.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from derive.reader.meaning.dependence import remark_on
from derive.reader.meaning.ranks import COEFFICIENTS, SCALAR_CAPITALS, is_capital
from derive.reader.meaning.scope import without_hat
from derive.reader.meaning.world import World
from derive.reader.prose import narration
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import INLINE, Trait, words_in
from derive.reader.syntax.spellings import GREEK
from derive.reader.syntax.tree import Tree

_CONSTANTS = frozenset([*"abcdkmntCKLMN", r"\alpha", r"\beta", r"\gamma", r"\lambda", r"\theta", r"\phi"])
_WEIGHTS = COEFFICIENTS | {*"wABDHPQW", r"\Lambda", r"\Phi"}  # as terms of a sum, these are as often noise
_BY_CHANCE = frozenset([*"XYZ", r"\epsilon", r"\varepsilon", r"\xi"])
_ACCENTED = re.compile(r"\\(?:hat|bar|tilde)\{(.*)\}")


def looks_constant(world: World, name: Tree, random: frozenset[str], *, is_said: bool) -> bool:
    """`is_said` tells that the note has named what is random, and this letter is not among that."""
    parts, stem = world.setting.parts, name.text
    orders = {part.parts[1].key for part in parts if part.kind == "pow" and part.parts[0].letters & random}
    drawn = [other for other in random - orders if not any(world.scope.definitions_of(other))] or sorted(random)
    is_index = any(stem in index.letters for part in parts if part.kind == "name" for index in part.indices)
    is_estimated = any(other != stem and without_hat(other) == stem for other in random)
    if is_index or is_estimated or "*" in name.key:
        return True
    if _ACCENTED.fullmatch(stem) and not world.scope.declaration(name):  # as an estimate or a sample mean is
        return False
    if any(_are_alike(stem, other) for other in drawn):
        return False
    is_term = any(term.text == stem for term in _terms(world))
    if stem in _BY_CHANCE:
        is_design_matrix = stem == "X" and not is_term
        return is_said and (is_design_matrix or world.scope.declaration(name) is not None)
    heads = {part.parts[0].text for part in parts if part.kind == "call"}
    if all(other in heads and other == without_hat(other) for other in random) and stem not in heads:
        return stem in _CONSTANTS  # the chance in a plain function lies in its argument
    if is_said or stem in _CONSTANTS:
        return True
    is_in_call = any(piece.text == stem for part in parts if part.kind == "call" for piece in part.parts)
    is_exponent = any(stem in part.parts[1].letters for part in parts if part.kind == "pow")
    is_small_beside_capitals = name.is_letter and stem != "e" and not is_capital(stem) and all(map(is_capital, drawn))
    return is_small_beside_capitals or (not is_term and (stem in _WEIGHTS or is_in_call or is_exponent))


def is_in_doubt(world: World, name: Tree, random: frozenset[str]) -> bool:
    """Whether words that are not read may make it random. The less usual the letter, the less they need to say."""
    prose, remark = f"{world.context.since} {world.context.lead}", remark_on(world, name)
    unread = [own for own in re.split("[.。]", prose) if narration.has_unread_rest(own)]
    if world.scope.was_narrowed(name, Cue.STEADY) or (
        remark and (remark.acts or remark.has_density or remark.letters & random)
    ):
        return True
    if any(Trait.RANDOM in word.traits for own in unread if INLINE not in own for word in words_in(own)):
        return True
    is_term = any(term.text == name.text for term in _terms(world))
    is_usual = name.text in _CONSTANTS - SCALAR_CAPITALS or (name.text in _WEIGHTS and not is_term)
    is_shaped = (declared := world.scope.declaration(name)) is not None and bool(declared.rank)
    parts = world.setting.parts
    is_usual |= any(name.text in part.parts[1].letters for part in parts if part.kind == "pow")
    is_usual |= any(name.text == part.parts[0].text for part in parts if part.kind == "call")
    is_usual |= name.text in (r"\mu", r"\sigma") or all(name.text not in side.letters for side in world.setting.trees)
    return not (is_usual or is_shaped) and bool(unread or world.scope.now.stretch.number)


def may_be_drawn(world: World, name: Tree) -> bool:
    """A mean or a spread is a constant, unless the prose may give it a prior or draw its index."""
    remark = remark_on(world, name)
    has_chance = any(Trait.RANDOM in word.traits for word in words_in(world.context.since))
    is_picked = has_chance and any(index.is_letter and world.scope.unread_words(index) for index in name.indices)
    return is_picked or (remark is not None and remark.acts)


def _terms(world: World) -> list[Tree]:
    return [term for part in world.setting.parts if part.kind == "add" for term in _bare_terms(part)]


def _are_alike(one: str, other: str) -> bool:
    """Authors name things of one sort by neighbouring letters. The w beside x is of another sort."""
    if _unmarked(one) == _unmarked(other):
        return True
    first, second = GREEK.get(one, one), GREEK.get(other, other)
    is_near = len(first) == len(second) == 1 and abs(ord(first) - ord(second)) <= 2
    return is_near and (one in _CONSTANTS | _WEIGHTS) == (other in _CONSTANTS | _WEIGHTS)


def _unmarked(stem: str) -> str:
    return _ACCENTED.sub(r"\1", stem).rstrip("'")


def _bare_terms(tree: Tree) -> Iterator[Tree]:
    if tree.kind == "name":
        yield tree
    elif tree.kind in ("add", "neg", "group") or (
        tree.kind == "mul" and [own.kind for own in tree.parts[:-1]] == ["number"]
    ):
        for part in tree.parts:
            yield from _bare_terms(part)
