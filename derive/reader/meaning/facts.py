"""What the note has said about the symbols of a link, as assumptions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from derive.language import build
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, ZERO, Expr, Kind, ShapeError, Statement, Symbol
from derive.language.statements import SQUARE_QUALITIES, ForEach, Property, Quality, Regular
from derive.reader.meaning import algebra, indices, symbols
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.randomness import is_moment, random_letters
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Equation, pattern_of
from derive.reader.meaning.steadiness import looks_constant
from derive.reader.meaning.world import Binding, Clash, Retry, Use, World
from derive.reader.prose.lexicon import REGULARITIES, Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over

ENTRYWISE = frozenset({Quality.POSITIVE, Quality.NONNEGATIVE, Quality.PROBABILITY, Quality.BINARY, Quality.SIGN})


def assume_declared(world: World) -> None:
    """The qualities of the link's symbols, and the ranges stated for them."""
    scope = world.scope
    letters = {use.name.text for use in world.uses.values()}
    for bound in scope.bounds:
        if bound.origin.is_stated(scope.now) and (
            bound.letters <= letters or (bound.letters & letters and len(bound.letters - {"i"}) <= 3)
        ):
            with _if_it_fits(world):
                world.assume(statement_of(world, bound))
    for quality, tree, origin in scope.properties:
        if origin.is_stated(scope.now) and tree.free_letters - {"I"} <= world.setting.letters:
            with _if_it_fits(world):
                world.assume(Property(quality, world.value(tree)))
    for use in list(world.uses.values()):
        if use.symbol.is_scalar and not use.symbol.axes and Trait.NEGATIVE in symbols.traits_of(world, use.name):
            world.assume(use.symbol < 0)
        law = scope.laws.get(use.name.key) if world.knows("centre", use.symbol.name) else None
        for bound in (bound for bound in (law.bounds if law else ()) if bound.origin.is_stated(scope.now)):
            with _if_it_fits(world):
                world.assume(statement_of(world, bound))
        for quality in qualities_of(world, use):
            for statement in as_properties(quality, use.symbol):
                world.assume(statement)
        for statement in _equations_in_words(world, use):
            world.assume(statement)


def _equations_in_words(world: World, use: Use) -> Iterator[Statement]:
    matrix, traits = use.symbol, symbols.traits_of(world, use.name)
    if is_capital(use.name.text) and matrix.is_square and not (matrix.is_scalar or matrix.axes):
        yield from [build.equal(matrix.T, -matrix)] * (Trait.SKEW in traits)
        yield from [build.equal(matrix * matrix, matrix)] * (Trait.IDEMPOTENT in traits)


def assume_regular(world: World, name: Tree, call: Arbitrary) -> None:
    """That the function is convex, smooth or Lipschitz. Only an inequality can use it."""
    if not (world.knows("inequality") and call.is_scalar and len(call.arguments) == 1) or name.indices:
        return
    for known in (own for own in world.assumptions if isinstance(own, Regular) and own.function.name == call.name):
        for sizes in zip(known.function.arguments[0].shape, call.arguments[0].shape, strict=True):
            if ONE not in sizes:  # all its points lie in one space
                world.unite(*sizes)
    anywhere = Arbitrary(call.name, (Symbol(r"\cdot", call.arguments[0].shape),), call.shape)
    for (stem, trait), (constant, origin) in world.scope.regularities.items():
        if stem == name.text and origin.is_stated(world.scope.now) and not _is_local(world, origin):
            world.assume(Regular(REGULARITIES[trait], anywhere, world.value(constant) if constant else ZERO))
            world.learn("regular", call.name)


def _is_local(world: World, origin: Origin) -> bool:
    """What is "convex for x > 0" is not convex everywhere."""
    points = {part.parts[1].key for part in world.setting.parts if part.kind == "call" and len(part.parts) == 2}
    return any(own.is_case and own.letter in points and own.comparison != "∈" for own in origin.restrictions)


@contextmanager
def _if_it_fits(world: World) -> Iterator[None]:
    """A statement that cannot be read here was about other things with the same letters."""
    try:
        yield
    except ShapeError as error:
        if isinstance(problem := world.blame(error, None), Retry):
            raise problem from error
    except (Clash, Unreadable):
        return


def qualities_of(world: World, use: Use) -> list[Quality]:
    """What holds of each entry of y holds of y_i, and the other way round."""
    traits = symbols.traits_of(world, use.name)
    stem = use.name.text
    if Trait.SQUARE in traits and ONE in use.symbol.shape:
        traits -= {Quality.ORTHONORMAL}  # orthogonal vectors may have any length
    if not traits.isdisjoint((Quality.SIGN, Trait.CENTRED)):
        traits -= {Quality.BINARY}  # it has two values, but they are not 0 and 1
    is_own = not traits.isdisjoint(Quality)
    counted = not use.name.indices or all(indices.is_index(world, index) for index in use.name.indices)
    if not is_own and (counted or stem == r"\sigma"):
        for relative in (letter(stem), letter(stem, letter("i"))):
            shared = {Quality.ONE_HOT, Quality.SUMS_TO_ONE} if len(use.symbol.axes) == 1 else set()
            traits |= symbols.traits_of(world, relative) & (ENTRYWISE | shared)
    if not _is_summed_as_listed(world, stem):
        traits -= {Quality.SUMS_TO_ONE, *[Quality.ONE_HOT] * use.symbol.is_scalar}
    return [quality for quality in Quality if quality in traits]


def _is_summed_as_listed(world: World, stem: str) -> bool:
    """A total is that of all of p_0, …, p_K, and the family of a link has only the members that its sums reach."""
    first, last = world.scope.runs.get(stem, ("1", ""))
    sums = (part for part in world.setting.parts if part.kind == "reduction" and stem in part.parts[0].letters)
    return first == "1" and (not last or all(end.key == last for total in sums for end in total.parts[2].parts))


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


def statement_of(world: World, condition: Equation) -> Statement:
    """An index that is free in a condition, but not in the link, means "for each"."""
    trees = [side.read(world.reading) for side in (condition.left, condition.right)]
    if any(_is_left_unaveraged(world, part) for tree in trees for part in tree.walk() if is_moment(part)):
        raise Unreadable("a condition on a mean says nothing of one outcome")
    in_link = frozenset().union(*(side.free_letters for side in world.setting.trees))
    summed = {name: ends for name, ends in _summed_steps(world, trees).items() if name not in in_link}
    each = sorted(_running_letters(world, trees) - in_link | summed.keys())
    variables, values = [], {}
    for name in each:
        first, count = summed.get(name) or (1, world.unknown_size("range", name))
        variables.append(variable := symbols.bound_variable(world, letter(name), Kind.INDEX, count))
        values[name] = Binding(indices.shifted(variable, first - 1))
        if name in summed:
            world.ranges.setdefault(variable, (ONE, count))
    if all(tree.is_letter and tree.text in "ijkl" for tree in trees):
        for tree in trees:
            world.learn("compared", tree.text)
    with world.binding(values):
        statement = algebra.condition(world, over("relation", *trees, text=condition.comparison))
    for variable in variables:
        statement = ForEach(statement, variable)
    return statement


def _is_left_unaveraged(world: World, mean: Tree) -> bool:
    """Whether the link has a letter of this mean of a condition outside all its own, and so takes it as constant."""
    random, scope = random_letters(world), world.scope
    averaged = scope.reached_letters(*(part for part in world.setting.parts if is_moment(part)))
    operands = mean.rewrite(lambda part: over("dots") if part.kind in ("call", "derivative") else None).names
    bare = (own for own in operands if own.text in world.setting.letters - averaged - random)
    return scope.reached_letters(mean).isdisjoint(random) or not all(
        scope.unread_words(own, Trait.CONSTANT) or looks_constant(world, own, random, is_said=False) for own in bare
    )


def _summed_steps(world: World, trees: Sequence[Tree]) -> dict[str, tuple[int, Expr]]:
    """The counters of the link's sums that are times in the trees, as in a_{t+1}: where each starts, and how many."""
    times = {name for tree in trees for part in tree.names for index in part.indices for name in index.letters}
    times &= frozenset().union(*(tree.free_letters for tree in trees)) - set("ijkn")
    found = {}
    for total in (part for part in world.setting.parts if part.kind == "reduction" and len(part.parts[2].parts) == 1):
        for start in (item for item in total.parts[1].parts if item.kind == "relation" and item.text == "="):
            counter, low, high = *start.parts, total.parts[2].parts[0]
            is_plain = counter.key in times and low.key.isdigit() and r"\infty" not in high.letters
            if is_plain and world.custom(f"the condition holding for every {counter.key}", counter):
                found[counter.key] = int(low.key), indices.shifted(indices.size(world, high), 1 - int(low.key))
    return found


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
