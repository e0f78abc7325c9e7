"""What stands above the line: powers, roots, inverses and transposes."""

from __future__ import annotations

import re
from dataclasses import replace
from fractions import Fraction

from derive.language.expr import (
    ONE,
    Constant,
    Expr,
    Inverse,
    Kind,
    Number,
    ShapeError,
    require_square,
)
from derive.language.matrices import (
    Apply,
    Diag,
)
from derive.language.statements import Quality
from derive.reader.meaning import definitions, indices, moments, processes, symbols
from derive.reader.meaning.algebra import entrywise, is_column, is_product
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.world import World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax import grids
from derive.reader.syntax.tree import Tree, letter, mul_of, over


def _regrouped(tree: Tree) -> Tree:
    """In λ(x)², the mark belongs to the brackets alone."""
    factor, bracket = tree.parts[0].parts
    return mul_of([factor, replace(tree, parts=(over("group", bracket), *tree.parts[1:]))])


def power(world: World, tree: Tree) -> Expr:
    if is_product(world, tree.parts[0]):
        return world.value(_regrouped(tree))
    if (defined := definitions.unfold(world, tree)) is not None:
        return defined
    if world.knows("decisions") and (decided := processes.indexed(world, tree)) is not None:
        return decided
    if tree.key.startswith(r"pow(\sigma") and tree.parts[1].key == "2":
        if (variance := moments.customary(world, tree.parts[0])) is not None:
            return variance
    base = world.value(tree.parts[0])
    if base == Constant("e"):
        return world.value(over("function", over("list"), tree.parts[1], text="exp"))
    if base.is_scalar or ONE in base.shape:
        exponent = world.value(tree.parts[1])
        if is_column(base) and exponent == Number(Fraction(2)) and world.instead("the square of a vector being xᵀx"):
            return base.T * base
        return base**exponent if ONE not in exponent.shape or exponent.is_scalar else _each_power(base, exponent)
    if tree.parts[1].key == "-1":
        _note_squareness(world, tree)
        return Inverse(base)
    if tree.parts[1].has("div") or "." in tree.parts[1].key:
        return _root(world, tree, base)
    if not base.is_square:
        raise ShapeError("a power needs a square matrix", base.shape)
    return base ** indices.size(world, tree.parts[1])


def _each_power(base: Expr, exponents: Expr) -> Expr:
    return Apply("exp", (entrywise(Apply("log", (base,)), exponents),))


def _note_squareness(world: World, inverse: Tree) -> None:
    """(XᵀX)⁻¹ asks nothing of the shape of X, so an X⁻¹ beside it takes for granted that X is square."""
    name, declared = (
        inverse.parts[0],
        world.scope.declaration(inverse.parts[0]) if inverse.parts[0].kind == "name" else None,
    )
    is_gram = any(part.kind == "transpose" and part.parts[0].key == name.key for part in world.setting.parts)
    if is_gram and declared and not declared.firm and declared.traits.keys().isdisjoint((*Quality, Trait.SQUARE)):
        if not world.custom(f"{name.key} square", name):
            raise Unreadable(f"{name.key} has no inverse")


def _root(world: World, tree: Tree, base: Expr) -> Expr:
    """A power of a diagonal matrix, or one of the principal square root. That of a letter is symmetric."""
    name, exponent = tree.parts[0].core, tree.parts[1].key
    traits = symbols.traits_of(world, name) if name.kind == "name" else set()
    if isinstance(base, Diag) or Quality.DIAGONAL in traits:
        return Diag(Diag(base) ** world.value(tree.parts[1]))
    is_half = exponent.replace("-", "") in ("div(1,2)", "0.5")
    if not re.fullmatch(r"div\(\d*[13579],2\)|\d+\.5", exponent.replace("-", "")):
        raise Unreadable("this power of a matrix is not read")
    require_square("a root", base)
    if not (is_half and name.kind == "name" and definitions.find(world.scope, name) is None):
        return base ** world.value(tree.parts[1])
    world.learn("square", name.key)
    root = symbols.root_of(world, name)
    return Inverse(root) if "-" in exponent else root


def _is_derivative(world: World, tree: Tree, operand: Expr) -> bool:
    """Nobody transposes scalars. Nor is (fg)′ a transpose just because g could be a vector or a matrix."""
    declared = (world.scope.declaration(name) for name in tree.names)
    is_shaped = any(said and said.rank for said in declared) or any(
        name.bold or is_capital(name.text) for name in tree.names
    )
    is_side = any(side.key == tree.key for side in world.setting.trees)
    scalars = [symbol for symbol in operand.free_symbols if symbol.is_scalar]
    if tree.parts[0].core.kind in ("mul", "div") and not any(name.text.endswith("'") for name in tree.names):
        if not is_shaped or any(symbol.kind is Kind.REAL for symbol in scalars):
            return True
    return len(scalars) == len(operand.free_symbols) or (is_side and not is_shaped)


def transpose(world: World, tree: Tree) -> Expr:
    inner = tree.parts[0]
    if is_product(world, inner):
        return world.value(_regrouped(tree))
    operand = world.value(grids.matrix([inner.parts]) if inner.kind == "tuple" and ";" not in inner.text else inner)
    if tree.text == "'" and _is_derivative(world, tree, operand):
        raise Unreadable("this prime may be a derivative, by a variable that is not named")
    if not operand.is_scalar:
        return operand.T
    t_is_count = any("T" in source.letters for source in world.setting.trees)
    if tree.text == "T" and t_is_count != world.instead(
        "^T being a power" if not t_is_count else "^T being a transpose"
    ):
        return operand ** world.value(letter("T"))
    return operand
