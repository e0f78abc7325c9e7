"""Probabilities of events: unions, intersections and complements of capital letters."""

from __future__ import annotations

from collections.abc import Sequence

from derive.language import build
from derive.language.expr import Add, Expr
from derive.reader.meaning.world import World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, mul_of

MOST_EVENTS = 3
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
