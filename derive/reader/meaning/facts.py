"""What the note has said about the symbols of a link, as assumptions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from derive.language import build
from derive.language.expr import ONE, Expr, Kind, Statement, Symbol
from derive.language.statements import SQUARE_QUALITIES, ForEach, Property, Quality
from derive.reader.meaning import algebra, indices, symbols
from derive.reader.meaning.scope import Condition, pattern_of
from derive.reader.meaning.world import Binding, Clash, Use, World
from derive.reader.prose.cues import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over

ENTRYWISE = frozenset({Quality.POSITIVE, Quality.NONNEGATIVE, Quality.PROBABILITY, Quality.BINARY, Quality.SIGN})


def assume_declared(world: World) -> None:
    """The qualities of the link's symbols, and the ranges stated for them."""
    scope = world.scope
    letters = {use.name.text for use in world.uses.values()}
    for bound in scope.bounds:
        is_current = bound.moment.section in (scope.now.section, -1)
        if is_current and (bound.letters <= letters or (bound.letters & letters and len(bound.letters) <= 3)):
            with _if_it_fits(world):
                world.assume(statement_of(world, bound))
    for quality, tree, moment in scope.properties:
        if moment.is_fresh(scope.now) and tree.free_letters - {"I"} <= world.setting.letters:
            with _if_it_fits(world):
                world.assume(Property(quality, world.value(tree)))
    for use in list(world.uses.values()):
        is_current = use.declaration is not None and use.declaration.moment.section == scope.now.section
        if is_current and use.symbol.kind is Kind.REAL and Trait.SPECIAL in symbols.traits_of(world, use.name):
            world.doubts.append(f"the text gives {use.name.key} a property that is not read")
        for quality in qualities_of(world, use):
            for statement in as_properties(quality, use.symbol):
                world.assume(statement)


@contextmanager
def _if_it_fits(world: World) -> Iterator[None]:
    """A statement that cannot be read here was about other things with the same letters."""
    with suppress(Clash, Unreadable), world.shapes_of(None):
        yield


def qualities_of(world: World, use: Use) -> list[Quality]:
    """What holds of each entry of y holds of y_i, and the other way round."""
    traits = symbols.traits_of(world, use.name)
    stem = use.name.text
    if use.declaration and use.declaration.moment.is_remote(world.scope.now):
        traits -= {Quality.PROBABILITY, Quality.BINARY, Quality.SIGN}  # these belong to one example or model
    is_own = use.declaration is not None and bool(use.declaration.traits)
    counted = not use.name.indices or all(indices.is_index(world, index) for index in use.name.indices)
    if not is_own and (counted or stem == r"\sigma"):
        for relative in (letter(stem), letter(stem, letter("i"))):
            declared = world.scope.declaration(relative)
            is_remote = declared is not None and declared.moment.is_remote(world.scope.now)
            inherited = set() if is_remote else symbols.traits_of(world, relative)
            shared = {Quality.ONE_HOT, Quality.SUMS_TO_ONE} if len(use.symbol.axes) == 1 else set()
            traits |= inherited & (ENTRYWISE | shared)
    return [quality for quality in Quality if quality in traits]


def as_properties(quality: Quality, symbol: Symbol) -> list[Statement]:
    """None where the quality makes no sense for the shape: the word was then about something else."""
    is_matrix = ONE not in symbol.shape
    if symbol.kind is not Kind.REAL:
        return [Property(quality, symbol)] if quality is Quality.POSITIVE and symbol.kind is not Kind.SIZE else []
    if quality in SQUARE_QUALITIES:
        return [Property(quality, symbol)] if is_matrix and symbol.is_square else []
    if quality in ENTRYWISE:
        return [] if is_matrix and quality in (Quality.POSITIVE, Quality.PROBABILITY) else [Property(quality, symbol)]
    if quality is Quality.ONE_HOT and symbol.is_scalar:
        return [build.binary(symbol), *([build.sums_to_one(symbol)] if len(symbol.axes) == 1 else [])]
    if quality is Quality.SUMS_TO_ONE:
        return [] if is_matrix or (symbol.is_scalar and len(symbol.axes) != 1) else [Property(quality, symbol)]
    return [] if symbol.is_scalar else [Property(quality, symbol)]


def statement_of(world: World, condition: Condition) -> Statement:
    """An index that is free in a condition, but not in the link, means "for each"."""
    trees = [side.read(world.reading) for side in (condition.left, condition.right)]
    in_link = frozenset().union(*(side.free_letters for side in world.setting.trees))
    each = sorted(_running_letters(world, trees) - in_link)
    variables = [
        symbols.bound_variable(world, letter(name), Kind.INDEX, world.unknown_size("range", name)) for name in each
    ]
    if condition.case:
        for name in {tree.text for tree in trees if tree.is_letter and tree.text in "ijkl"}:
            world.learn("compared", name)
    with world.binding({name: Binding(variable) for name, variable in zip(each, variables, strict=True)}):
        statement = algebra.condition(world, over("relation", *trees, text=condition.comparison))
    for variable in variables:
        statement = ForEach(statement, variable)
    return statement


def _running_letters(world: World, trees: Iterable[Tree]) -> set[str]:
    return {
        index.text
        for tree in trees
        for name in tree.names
        for index in name.indices
        if index.is_letter and index.text in tree.free_letters and index.text in "ijkn"
        if world.knows("indexed", pattern_of(name))
    }


def real_symbols(value: Expr) -> frozenset[Symbol]:
    return frozenset(symbol for symbol in value.free_symbols if symbol.kind is Kind.REAL)
