"""A formula that is given "for x > 0" says nothing of its function elsewhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from derive.language.calculus import Arbitrary
from derive.language.expr import Comparison, Expr, ShapeError, Statement, relate
from derive.language.matrices import Cases
from derive.language.statements import All, Quality
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import ANY_ARGUMENT, WHERE, Origin
from derive.reader.meaning.scope import Definition, Scope
from derive.reader.meaning.world import Binding, Clash, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, mul_of, number, over

ANYTHING_ELSEWHERE = Alternative("any values outside the range of a definition", Standing.WAIVER)
_SIGNS: dict[Trait | Quality, str] = {Quality.POSITIVE: ">", Quality.NONNEGATIVE: ">=", Trait.NEGATIVE: "<"}
_ORDERS = ("<", "<=", ">", ">=")


def limits_on(names: Iterable[str], origin: Origin, scope: Scope) -> Iterator[Tree]:
    """The comparisons that one sentence makes of these letters, in symbols or in words."""
    for name in sorted(names):
        traits = declared.traits if (declared := scope.declaration(letter(name))) else {}
        for trait, order in _SIGNS.items():
            if trait in traits and traits[trait].sentence is origin.sentence:
                yield over("relation", letter(name), number(0), text=order)
        for own in origin.restrictions:
            if own.letter in (name, ANY_ARGUMENT) and own.limit:
                yield from _limits(letter(name), own.comparison, own.limit)


def _limits(name: Tree, comparison: str, limit: Tree) -> Iterator[Tree]:
    if comparison == WHERE:
        yield limit
    elif comparison in _ORDERS:
        yield over("relation", name, limit, text=comparison)
    elif comparison == "∈" and limit.kind == "tuple" and len(limit.parts) == 2:
        for order, end, bracket in zip((">", "<"), limit.parts, limit.text[:2], strict=True):
            if r"\infty" not in end.letters:
                yield over("relation", name, end, text=order + "=" * (bracket in "[]"))
    elif comparison == "∈" and limit.kind == "set" and limit.parts and not limit.letters:
        misses = [over("group", over("add", name, over("neg", member))) for member in limit.parts]
        yield over("relation", mul_of(misses), number(0), text="=")


def arguments_of(call: Tree) -> set[str]:
    return {part.text for part in call.parts[1:] if part.is_letter} if call.kind == "call" else set()


def confined(
    world: World, definition: Definition, bindings: Mapping[str, Binding], value: Expr, *, is_running: bool
) -> Expr:
    """The value of a call. An argument that stands still is assumed to be in range, but one that runs may leave it."""
    head, origin = definition.head, definition.origin
    cases = {own.letter for own in origin.restrictions if own.is_case} & definition.letters - INDEX_LETTERS
    names = arguments_of(head) if head.kind == "call" else cases
    limits = list(limits_on(names, origin, world.scope))
    if not limits or not (is_running or bindings):
        return value
    with world.binding(bindings):
        conditions = [found for limit in limits if (found := _condition(world, limit)) is not None]
        arguments = tuple(world.value(letter(name)) for name in sorted(names))
    if not is_running:
        for condition in conditions:
            world.assume(condition)
    elif conditions and world.instead(ANYTHING_ELSEWHERE.words, ANYTHING_ELSEWHERE.standing):
        return Cases(((value, All(tuple(conditions))),), Arbitrary(definition.name.key, arguments, value.shape))
    return value


def _condition(world: World, limit: Tree) -> Statement | None:
    """None if it is no comparison of numbers."""
    try:
        left, right = map(world.value, limit.parts)
    except (Clash, ShapeError, Unreadable):
        return None
    return relate(cast(Comparison, limit.text), left, right) if left.is_scalar and right.is_scalar else None
