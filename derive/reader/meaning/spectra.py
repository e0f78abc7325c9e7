"""λ_max(A), σ_i(A), the norms of a matrix, and the order ⪯."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derive.language import build
from derive.language.expr import ONE, ZERO, Expr, Filled, Number, Statement, Symbol, same_size
from derive.language.matrices import Norm
from derive.language.spectra import shorter_side
from derive.language.statements import SQUARE_QUALITIES, Quality
from derive.reader.meaning import indices, symbols
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Scope, pattern_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue, words
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, bound_letters, over

# Each sign, and what it is between numbers or vectors.
ORDERS = {"⪯": "<=", "≺": "<", "⪰": ">=", "≻": ">"}

FALLING, RISING = "≥", "≤"

_NAMED = {r"\lambda": Cue.EIGENVALUES, r"\sigma": Cue.SINGULAR_VALUES}
CUES = (*_NAMED.values(), Cue.FALLING_ORDER, Cue.RISING_ORDER)  # once said, they hold for the rest of the note
_OPERATOR_NORM = words("(spectral|operator|induced) (matrix )?norms?", "谱范数|算子范数")
_FROBENIUS = words("frobenius", "弗罗贝尼乌斯")
SYMMETRIC = SQUARE_QUALITIES - {Quality.INVERTIBLE}
_SPECTRAL_ORDERS = ("op", r"\sigma", "spec", "sp")
_NUCLEAR_ORDERS = ("*", "nuc", "tr", "trace")


def _spelt(indices: Sequence[Tree]) -> str:
    """The same for \\max, \\text{max} and the three letters."""
    leaves = (part.text for index in indices for part in index.walk() if part.kind in ("name", "number", "label"))
    return re.sub(r"\\text|[{} ]", "", "".join(leaves))


def is_extreme(name: Tree) -> bool:
    """λ_max, λ_min, σ_max and σ_min, which need no introduction."""
    return name.kind == "name" and name.text in _NAMED and not name.raised and _spelt(name.lowered) in ("max", "min")


def is_known(scope: Scope, name: Tree) -> bool:
    """Whether, applied to a matrix, the name has a meaning that no formula need give it."""
    is_counted = name.kind == "name" and name.text in _NAMED and not name.raised and len(name.lowered) == 1
    return is_extreme(name) or (is_counted and _NAMED[name.text].name in scope.conventions)


def _is_spectral(world: World, name: Tree, argument: Tree) -> bool:
    """λ_i(A) may also be a multiplier times a bracket, so the prose must speak of eigenvalues."""
    if name.kind != "name" or name.text not in _NAMED or name.bold or name.raised or name.key in world.bindings:
        return False
    if not any(is_capital(part.text) or part.bold for part in argument.names):
        return False
    if is_extreme(name):
        return True
    if not (is_known(world.scope, name) and indices.is_index(world, name.lowered[0])):
        return False
    return ONE not in world.value(argument).shape and not world.instead(f"{name.key} being a factor")


def with_calls(world: World, product: Tree) -> Tree | None:
    """The parser takes λ_max(A + B) and σ_max²(A) for products. None if the product has no such pair."""
    for at, (first, second) in enumerate(zip(product.parts, product.parts[1:], strict=False)):
        name, bracket = (part.parts[0] if part.kind == "pow" else part for part in (first, second))
        if product.text[at] == " " and bracket.kind == "group" and _is_spectral(world, name, bracket):
            call = over("call", name, bracket.parts[0])
            for power in (part for part in (first, second) if part.kind == "pow"):
                call = over("pow", call, power.parts[1])
            parts = (*product.parts[:at], call, *product.parts[at + 2 :])
            return replace(product, parts=parts, text=product.text[:at] + product.text[at + 1 :]) if parts[1:] else call
    return None


def is_call(world: World, call: Tree) -> bool:
    return call.kind == "call" and len(call.parts) == 2 and _is_spectral(world, *call.parts)


def call(world: World, tree: Tree) -> Expr:
    name, argument = tree.parts
    for part in argument.names:
        if is_capital(part.text) and part.text not in "ILN" and not world.knows("rank", pattern_of(part)):
            world.learn("rank", pattern_of(part), value=2)
    matrix = world.value(argument)
    if name.text == r"\sigma":
        return build.singular_value(matrix, _place(world, name, matrix, matrix.shape[1]))
    bare = argument.core
    if isinstance(matrix, Symbol) and bare.kind == "name" and symbols.traits_of(world, bare).isdisjoint(SYMMETRIC):
        world.doubts.append(f"the note does not say that {bare.key} is symmetric")
    return build.eigenvalue(matrix, _place(world, name, matrix, matrix.shape[0]))


def _place(world: World, name: Tree, matrix: Expr, count: Expr) -> Expr:
    if is_extreme(name):
        return ONE if _spelt(name.lowered) == "max" else shorter_side(matrix)
    place = indices.index(world, name.lowered[0])
    last = getattr(place, "upto", None)
    if name.text == r"\lambda" or (last is not None and world.guess.sizes.is_unknown(last)):
        place = indices.fit(world, place, count, pattern_of(name))
    is_summed = name.lowered[0].key in world.bindings
    if (is_summed or last is None) and not isinstance(place, Number) and not world.outdated:
        end = world.ranges[place][1] if isinstance(place, Symbol) and place in world.ranges else last or place
        if not any(same_size(end, side) for side in (*matrix.shape, shorter_side(matrix))):
            raise Unreadable("the count of eigenvalues or singular values may be the rank, which is not modelled")
    is_falling, is_rising = (cue.name in world.scope.conventions for cue in (Cue.FALLING_ORDER, Cue.RISING_ORDER))
    is_open = is_falling == is_rising and (is_rising or name.text == r"\lambda")
    if world.instead(f"{name.text} counted from the smallest") if is_open else is_rising:
        return shorter_side(matrix) + 1 - place
    return place


def member(matrix: Tree, place: Tree, count: Tree, order: str, *, is_singular: bool) -> Tree:
    """One of the `count` eigenvalues or singular values that the note has listed in this `order`, or in none."""
    return over("spectrum", matrix, place, count, text=("σ" if is_singular else "λ") + order)


def listed(world: World, tree: Tree) -> Expr:
    (name, place, count), kind, order = tree.parts, tree.text[0], tree.text[1:]
    head = world.unfolding[-1].name
    if kind == "λ" and symbols.traits_of(world, name).isdisjoint(SYMMETRIC):
        raise Unreadable(f"the note does not say that {name.key} is symmetric, so its eigenvalues may not be real")
    if not order and (world.unfolding[:-1] or not all(_ignores_order(own, head, count) for own in world.setting.trees)):
        raise Unreadable(f"the note does not say in which order the {head.key} are listed")
    matrix, length = world.value(name), indices.count(world, count)
    sides = [own for own in matrix.shape if same_size(own, length)]
    if not sides:
        world.unite(matrix.shape[1], length)
    if not (sides or world.outdated) or (order == RISING and not matrix.is_square):
        raise Unreadable("the count of eigenvalues or singular values may be the rank, which is not modelled")
    at = indices.fit(world, indices.index(world, place), length, pattern_of(head))
    if world.knows("start", pattern_of(head), 0):
        raise Unreadable(f"the {head.key} are listed from 1")
    at = length + 1 - at if order == RISING else at
    return build.eigenvalue(matrix, at) if kind == "λ" else build.singular_value(matrix, at)


def _ignores_order(tree: Tree, head: Tree, count: Tree, counters: frozenset[str] = frozenset()) -> bool:
    """Whether the family stands only in sums and the like over all of it, whose counters pick nothing else."""
    if tree.kind == "name":
        return tree.text != head.text or all(index.key in counters for index in tree.indices)
    if tree.kind == "reduction" and len(below := tree.parts[1].parts) == 1:
        counter, *start = below[0].parts if below[0].text == "=" else below
        others = tree.parts[0].rewrite(
            lambda part: over("dots") if (part.kind, part.text) == ("name", head.text) else None
        )
        is_whole = [own.key for own in start] in ([], ["1"]) and all(
            end.key == count.key for end in tree.parts[2].parts
        )
        if counter.is_letter and is_whole and counter.text not in others.letters:
            return _ignores_order(tree.parts[0], head, count, counters | {counter.key})
    return all(_ignores_order(part, head, count, counters - bound_letters(tree)) for part in tree.parts)


def matrix_norm(world: World, matrix: Expr, order: Sequence[Tree]) -> Expr:
    """‖A‖₂ is the spectral norm in mathematics, and Frobenius's in many notes. A bare ‖A‖ is mostly the latter."""
    spelt, around = _spelt(order), world.context.around
    if spelt in ("F", "Fro", "fro"):
        return Norm(matrix)
    if spelt == "11" and len(order) == 2:
        return Norm(matrix, "1")
    if spelt in _NUCLEAR_ORDERS:
        return build.nuclear_norm(matrix)
    if spelt in _SPECTRAL_ORDERS:
        return build.spectral_norm(matrix)
    if order and [index.key for index in order] != ["2"]:
        raise Unreadable(f"the norm with subscript {','.join(index.key for index in order)} is not read here")
    parts = world.setting.parts
    others = {_spelt(part.parts[1].parts) for part in parts if part.kind == "bars"}
    if not others.isdisjoint(("F", *_NUCLEAR_ORDERS)) or any(map(is_extreme, parts)) or _OPERATOR_NORM.search(around):
        if not spelt:
            world.doubts.append("the norm of a matrix is taken to be the spectral norm")
        return build.spectral_norm(matrix)
    is_contested = bool(spelt) and not _FROBENIUS.search(around)
    if is_contested and world.instead("the spectral norm"):
        return build.spectral_norm(matrix)
    if not world.custom("the Frobenius norm of a matrix", contested=is_contested):
        return build.spectral_norm(matrix)
    world.doubts.append("the norm of a matrix is taken to be the Frobenius norm")
    return Norm(matrix)


def has_symmetric_matrix(world: World) -> bool:
    """Beside one, authors also write ≤ for ⪯."""
    said = (use.declaration for use in world.uses.values() if use.declaration)
    return any(not SYMMETRIC.isdisjoint((*own.traits, *own.guesses)) for own in said)


def ordered(world: World, sign: str, left: Expr, right: Expr) -> Statement:
    """Only symmetric matrices are put in this order, so a letter that stands on one side is one."""
    small, large = (left, right) if sign in "⪯≺" else (right, left)
    for side in (small, large):
        if isinstance(side, Symbol) and side.is_square:
            world.assume(build.symmetric(side))
    small, large = (ZERO if isinstance(side, Filled) and not side.value else side for side in (small, large))
    return build.loewner(small, large, strict=sign in "≺≻")
