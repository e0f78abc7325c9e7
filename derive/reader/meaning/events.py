"""Probabilities of events: unions, intersections and complements of capital letters, and comparisons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.language import build
from derive.language.expr import Add, Expr
from derive.reader.meaning.variables import is_probability, split
from derive.reader.meaning.world import World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, mul_of, number, over

MOST_EVENTS = 4
_OF_MANY = {"union": "max", "intersection": "min"}
_BAR = r"\bar{"


def _is_complement(tree: Tree) -> bool:
    return tree.kind == "pow" and tree.parts[1].key in ("c", "C")


def combines_events(argument: Tree) -> bool:
    is_barred = argument.is_letter and argument.text.startswith(_BAR) and argument.text[-2] in "ABCDEH"
    return is_barred or _is_complement(argument) or (argument.kind == "mul" and bool(set(argument.text) & set("∩∪")))


def probability(world: World, asked: Sequence[Tree], given: Sequence[Tree]) -> Expr:
    """The events cut the space into atoms, each numbered by which of them it lies in, and each with a chance."""
    known = [_atoms(world, event) for event in (*asked, *given)]
    count = 2 ** len(world.knows("event letters"))
    chances = build.vector(r"P(\text{atom})", count)
    world.weights.add(chances.name)
    world.assume(build.positive(chances))
    world.assume(build.sums_to_one(chances))

    def total(events: list[set[int]]) -> Expr:
        atoms = sorted(set(range(count)).intersection(*events))
        return Add((0 * chances[1], *(chances[atom + 1] for atom in atoms)))

    return total(known) / total(known[len(asked) :]) if given else total(known)


def _atoms(world: World, event: Tree) -> set[int]:
    event, everything = event.core, set(range(2**MOST_EVENTS))
    if _is_complement(event):
        return everything - _atoms(world, event.parts[0])
    if event.kind == "mul" and "∪" in event.text:
        at = event.text.index("∪")
        halves = (
            mul_of([*event.parts[: at + 1]], event.text[:at]),
            mul_of([*event.parts[at + 1 :]], event.text[at + 1 :]),
        )
        return _atoms(world, halves[0]) | _atoms(world, halves[1])
    if event.kind == "mul":
        return everything.intersection(*(_atoms(world, part) for part in event.parts))
    if event.kind != "name" or event.letters & world.bindings.keys():
        raise Unreadable("this event is not read")
    name = event.key.replace(_BAR, "", 1).replace("}", "", 1) if event.text.startswith(_BAR) else event.key
    letters = tuple(dict.fromkeys((*(world.knows("event letters") or ()), name)))
    if len(letters) > MOST_EVENTS:
        raise Unreadable(f"more than {MOST_EVENTS} events are not read")
    world.learn("event letters", value=letters)
    return {atom for atom in everything if bool(atom >> letters.index(name) & 1) == (name == event.key)}


def _is_comparison(event: Tree) -> bool:
    """Whether the event is more than a variable having a value."""
    event = event.core
    if event.kind == "reduction" and event.text in _OF_MANY:
        return True
    if event.kind == "mul" and set(event.text) & set("∩∪"):
        return any(map(_is_comparison, event.parts))
    return event.kind == "relation" and event.text in ("<", "<=", ">", ">=", "!=")


def _is_tail(tree: Tree) -> bool:
    return (
        is_probability(tree) and tree.parts[0].text in ("P", r"\mathbb{P}") and any(map(_is_comparison, tree.parts[1:]))
    )


def are_means(parts: Sequence[Tree]) -> bool:
    """Whether these probabilities are means of indicators. Those of values need a joint table instead."""
    calls = [part for part in parts if is_probability(part)]
    events = [event.core for call in calls for event in call.parts[1:]]
    has_union = any(event.kind == "reduction" for event in events)
    return any(map(_is_tail, calls)) and all(
        _is_comparison(event) or (has_union and event.kind == "name") or _is_equation(event) for event in events
    )


def _is_equation(event: Tree) -> bool:
    return event.kind == "relation" and event.text == "=" and event.parts[0].kind != "name"


def as_mean(part: Tree) -> Tree | None:
    if not is_probability(part):
        return None
    asked, given = split(part)

    def chance(events: list[Tree]) -> Tree:
        return over("expectation", mul_of([*map(_indicator, events)]), part.parts[0].parts[1], over("list"))

    return over("div", chance(asked + given), chance(given)) if given else chance(asked)


def tail(world: World, call: Tree) -> Expr:
    """It is never a sum over stand-in outcomes, where a false bound could pass for want of a rare one."""
    mean = as_mean(call)
    if mean is None or world.setting.abstract or world.knows("weighted means") or world.drawn:
        raise Unreadable("the chance of a comparison is not read beside these means")
    tests = [part.parts[0] for part in world.setting.parts if part.kind == "group" and part.parts[0].kind == "relation"]
    signs = {test.text for test in tests}
    if {"<", "<="} <= signs or {">", ">="} <= signs or {"<", ">"} <= signs or {"<=", ">="} <= signs:
        world.doubts.append("a variable may be continuous, and never equal the bound")
    world.sealed += 1
    try:
        return world.value(mean)
    finally:
        world.sealed -= 1


def _indicator(event: Tree) -> Tree:
    """An event with a name is some variable being positive."""
    event = event.core
    if event.kind == "reduction" and event.text in _OF_MANY:
        return replace(event, text=_OF_MANY[event.text], parts=(_indicator(event.parts[0]), *event.parts[1:]))
    if _is_complement(event):
        return over("add", number(1), over("neg", _indicator(event.parts[0])))
    if event.kind == "mul" and set(event.text) in ({"∩"}, {"∪"}):
        return over("function", over("list"), *map(_indicator, event.parts), text="min" if "∩" in event.text else "max")
    if event.kind == "name" and not event.text.startswith(_BAR):
        event = over("relation", event, number(0), text=">")
    return over("group", event, text="[]") if event.kind == "relation" else over("label")
