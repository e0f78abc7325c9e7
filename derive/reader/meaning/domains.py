"""A formula that is given "for x > 0" says nothing of its function elsewhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import cast

from derive.language.calculus import Arbitrary
from derive.language.expr import Comparison, Expr, ShapeError, Statement, relate
from derive.language.matrices import Cases
from derive.language.statements import All, Quality
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import ANY_ARGUMENT, PART, WHERE, Origin, Restriction
from derive.reader.meaning.scope import Definition, Scope
from derive.reader.meaning.world import Binding, Clash, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Alternative, Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, mul_of, number, over

ANYTHING_ELSEWHERE = Alternative("any values outside the range of a definition", Standing.WAIVER)
_SIGNS: dict[Trait | Quality, str] = {Quality.POSITIVE: ">", Quality.NONNEGATIVE: ">=", Trait.NEGATIVE: "<"}
_WHOLE = (r"\mathbb{N}", r"\mathbb{Z}")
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
    elif comparison in (*_ORDERS, "!="):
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
    is_running |= bool(
        world.scope.running & {name for own in bindings.values() if own.tree for name in own.tree.letters}.union(names)
    )
    is_moved = is_running or bool(bindings)
    has_gaps = any(_may_miss(own, bindings) for own in origin.restrictions if own.letter in arguments_of(head))
    if (has_gaps or (definition.is_pointwise and not limits)) and is_moved and _is_waived(world):
        return Arbitrary(definition.name.key, _values(world, head.parts[1:], bindings), value.shape)
    if not limits or not is_moved:
        return value
    with world.binding(bindings):
        conditions = [found for limit in limits if (found := _condition(world, limit)) is not None]
    # "Let x > 0 and f(x) = |x|" may or may not limit f, so it is no reason to assume anything of another argument.
    if not is_running and any(own.is_case and own.letter in names for own in origin.restrictions):
        for condition in conditions:
            world.assume(condition)
    elif conditions and _is_waived(world):
        return Cases(
            ((value, All(tuple(conditions))),),
            Arbitrary(definition.name.key, _values(world, map(letter, sorted(names)), bindings), value.shape),
        )
    return value


def _may_miss(restriction: Restriction, bindings: Mapping[str, Binding]) -> bool:
    """Whether the argument may lie in a gap of the domain, as ½ does among the whole numbers."""
    argument, limit = bindings.get(restriction.letter), restriction.limit
    if restriction.comparison == "∈" and limit and limit.text in _WHOLE and argument and argument.tree:
        return any(own.kind in ("div", "function") or "." in own.text for own in argument.tree.walk())
    return restriction.comparison in (PART, "other")


def _is_waived(world: World) -> bool:
    return world.instead(ANYTHING_ELSEWHERE.words, ANYTHING_ELSEWHERE.standing)


def _values(world: World, arguments: Iterable[Tree], bindings: Mapping[str, Binding]) -> tuple[Expr, ...]:
    with world.binding(bindings):
        return tuple(world.value(part) for part in arguments if part.kind == "name")


def _condition(world: World, limit: Tree) -> Statement | None:
    """None if it is no comparison of numbers."""
    try:
        left, right = map(world.value, limit.parts)
    except (Clash, ShapeError, Unreadable):
        return None
    return relate(cast(Comparison, limit.text), left, right) if left.is_scalar and right.is_scalar else None
