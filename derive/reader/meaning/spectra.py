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
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import words
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, over

# Each sign, and what it is between numbers or vectors.
ORDERS = {"⪯": "<=", "≺": "<", "⪰": ">=", "≻": ">"}

_NAMED = {r"\lambda": words("eigenvalues?|spectr(um|a)", "特征值"), r"\sigma": words("singular values?", "奇异值")}
_FALLING = words("(decreas|descend)ing|non increasing|largest", "从大到小|降序|递减")
_RISING = words("(?<!non.)(?:increas|ascend)ing|non decreasing", "从小到大|升序|递增")
_OPERATOR_NORM = words("(spectral|operator|induced) (matrix )?norms?", "谱范数|算子范数")
_FROBENIUS = words("frobenius", "弗罗贝尼乌斯")
_SYMMETRIC = SQUARE_QUALITIES - {Quality.INVERTIBLE}
_SPECTRAL_ORDERS = ("op", r"\sigma", "spec", "sp")
_NUCLEAR_ORDERS = ("*", "nuc", "tr", "trace")


def _spelt(indices: Sequence[Tree]) -> str:
    """The same for \\max, \\text{max} and the three letters."""
    leaves = (part.text for index in indices for part in index.walk() if part.kind in ("name", "number", "label"))
    return re.sub(r"\\text|[{} ]", "", "".join(leaves))


def is_extreme(name: Tree) -> bool:
    """λ_max, λ_min, σ_max and σ_min, which need no introduction."""
    return name.kind == "name" and name.text in _NAMED and not name.raised and _spelt(name.lowered) in ("max", "min")


def _is_spectral(world: World, name: Tree, argument: Tree) -> bool:
    """λ_i(A) may also be a multiplier times a bracket, so the prose must speak of eigenvalues."""
    if name.kind != "name" or name.text not in _NAMED or name.bold or name.raised or name.key in world.bindings:
        return False
    if not any(is_capital(part.text) or part.bold for part in argument.names):
        return False
    if is_extreme(name):
        return True
    if len(name.lowered) != 1 or not indices.is_index(world, name.lowered[0]):
        return False
    is_spoken_of = _NAMED[name.text].search(f"{world.context.heading} {world.context.around}")
    if not (is_spoken_of or any(known.head.kind == "call" for known in world.scope.definitions_of(name.text))):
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
    if isinstance(matrix, Symbol) and bare.kind == "name" and symbols.traits_of(world, bare).isdisjoint(_SYMMETRIC):
        world.doubts.append(f"the note does not say that {bare.key} is symmetric")
    return build.eigenvalue(matrix, _place(world, name, matrix, matrix.shape[0]))


def _place(world: World, name: Tree, matrix: Expr, count: Expr) -> Expr:
    if is_extreme(name):
        return ONE if _spelt(name.lowered) == "max" else shorter_side(matrix)
    place = indices.index(world, name.lowered[0])
    last = getattr(place, "upto", None)
    if name.text == r"\lambda" or (last is not None and world.guess.sizes.is_unknown(last)):
        place = indices.fit(world, place, count, pattern_of(name))
    ends = world.ranges.get(place) if isinstance(place, Symbol) else None
    if (ends or last is None) and not isinstance(place, Number):
        if not any(same_size(ends[1] if ends else place, side) for side in (*matrix.shape, shorter_side(matrix))):
            world.doubts.append("a count of eigenvalues or singular values may be the rank")
    around = world.context.around
    is_rising = bool(_RISING.search(around))
    is_open = name.text == r"\lambda" and not (is_rising or _FALLING.search(around))
    if is_rising or (is_open and world.instead("eigenvalues counted from the smallest")):
        return shorter_side(matrix) + 1 - place
    return place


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
    is_beside_frobenius = any(part.kind == "bars" and _spelt(part.parts[1].parts) == "F" for part in parts)
    if is_beside_frobenius or any(map(is_extreme, parts)) or _OPERATOR_NORM.search(around):
        if not spelt:
            world.doubts.append("the norm of a matrix is taken to be the spectral norm")
        return build.spectral_norm(matrix)
    if spelt:
        standing = Standing.ORDINARY if _FROBENIUS.search(around) else Standing.DOUBTFUL
        is_frobenius = world.instead("the Frobenius norm of a matrix", standing)
    else:
        is_frobenius = world.custom("the Frobenius norm of a matrix")
        world.doubts.append("the norm of a matrix is taken to be the Frobenius norm")
    return Norm(matrix) if is_frobenius else build.spectral_norm(matrix)


def ordered(world: World, sign: str, left: Expr, right: Expr) -> Statement:
    """Only symmetric matrices are put in this order, so a letter that stands on one side is one."""
    small, large = (left, right) if sign in "⪯≺" else (right, left)
    for side in (small, large):
        if isinstance(side, Symbol) and side.is_square:
            world.assume(build.symmetric(side))
    small, large = (ZERO if isinstance(side, Filled) and not side.value else side for side in (small, large))
    return build.loewner(small, large, strict=sign in "≺≻")
