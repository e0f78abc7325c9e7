"""A name with no formula under a derivative, as the loss is in backprop: any smooth function of its variables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.language.calculus import Arbitrary
from derive.language.expr import Expr, Kind
from derive.reader.meaning import definitions, symbols
from derive.reader.meaning.scope import Definition, Scope, pattern_of
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over

_COUNTERS = (r"\imath", r"\jmath")


def dependent(world: World, name: Tree, variables: tuple[Tree, ...]) -> Expr:
    """It sees the input of a layer only through that layer's output."""
    variables = tuple(
        {_family(variable): variable for variable in (*_outputs(world, name, variables), *variables)}.values()
    )
    inner = {other.key for variable in variables for other in world.knows("depends", variable.key) or ()}
    if name.key in world.depending or name.key in inner:
        raise Unreadable(f"{name.key} and its variable are each differentiated by the other")
    for variable in variables:
        reached = world.scope.reached_letters(variable) - {variable.text}
        inner |= {other.key for other in variables if other.text in reached}
    direct = [variable for variable in variables if variable.key not in inner] or list(variables)
    if len(direct) < len(variables):
        outputs = " and ".join(variable.text if _counters(variable) else variable.key for variable in direct)
        world.customs[f"{name.key} depending on the rest only through {outputs}"] = False
    world.depending.add(name.key)
    try:
        arguments = tuple(_with_all_entries(world, variable) for variable in direct)
        return Arbitrary(name.key, arguments, symbols.shape_of(world, name, name.key))
    finally:
        world.depending.discard(name.key)


def _outputs(world: World, name: Tree, variables: tuple[Tree, ...]) -> Iterator[Tree]:
    """The later nodes that the link's own cannot stand for, since a variable also gets to them by another way.

    They are those that the note says it depends on, and those that join a node of the link with a path round it.
    """
    scope, own = world.scope, {variable.text for variable in variables}
    stated = {
        other
        for (kind, subject, other), origin in scope.relations.items()
        if kind is Trait.DEPENDENT and subject == name.key and origin.is_stated(scope.now)
    }
    ends = {stem for stem in own if not any(stem in scope.reached_letters(letter(other)) for other in own - {stem})}
    for stem, (known, *_) in ((stem, found) for stem, found in scope.definitions.items() if found and stem not in own):
        body = known.body.tree
        if (
            known.head.kind != "name"
            or known.weak
            or body is None
            or body.has("derivative")
            or not known.origin.reaches(scope.now)
        ):
            continue
        is_joined = len(own) > 1 and not ends.isdisjoint(scope.reached_letters(body))
        is_joined &= not _only_serves_the_backward_pass(world, name, known)
        if (
            (stem in stated or is_joined)
            and stem != name.text
            and _reaches(scope, body, own - ends or own, ends if own - ends else set())
        ):
            yield known.head


def _only_serves_the_backward_pass(world: World, name: Tree, known: Definition) -> bool:
    """As a Jacobian does: it is defined after a gradient of the name was, and is a mere factor in the link."""
    named = (own for found in world.scope.definitions.values() for own in found if own.origin.precedes(known.origin))
    parts = (part for own in named if own.body.tree for part in own.body.tree.walk() if part.kind == "derivative")
    is_factor = any(known.name.text in side.letters for side in world.setting.trees)
    return is_factor and any(part.parts[0].key == name.key for part in parts)


def _reaches(scope: Scope, body: Tree, goals: set[str], barred: set[str]) -> bool:
    seen, waiting = set(barred), list(body.free_letters)
    while waiting:
        if (stem := waiting.pop()) not in seen:
            seen.add(stem)
            waiting += [other for known in scope.definitions_of(stem) for other in known.letters]
    return not goals.isdisjoint(seen - barred)


def _counters(variable: Tree) -> tuple[Tree, ...]:
    is_entry = variable.kind == "name" and not variable.bold and 0 < len(variable.lowered) <= len(_COUNTERS)
    return variable.lowered if is_entry and all(index.key in ("i", "j", "k", "l") for index in variable.lowered) else ()


def _family(variable: Tree) -> str:
    return pattern_of(variable) + variable.parts[0].key if _counters(variable) else variable.key


def _with_all_entries(world: World, variable: Tree) -> Expr:
    """What depends on y_i depends on every entry of y."""
    counters = [letter(name) for name in _COUNTERS[: len(_counters(variable))]]
    if not counters:
        return world.value(variable)
    sizes = [world.unknown_size(pattern_of(variable), "cut", *[axis] * bool(axis)) for axis in range(len(counters))]
    places = [symbols.bound_variable(world, name, Kind.INDEX, size) for name, size in zip(counters, sizes, strict=True)]
    with world.binding({name.key: Binding(place) for name, place in zip(counters, places, strict=True)}):
        entry = world.value(replace(variable, parts=(variable.parts[0], over("list", *counters))))
    if not entry.is_scalar:
        world.doubts.append(f"the other members of the family of {variable.key} are left out")
        return world.value(variable)
    return definitions.stacked(entry, places)
