"""Probabilities under the independences that the note states: sums over a product of one factor for each variable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from derive.language.independence import MOST_VARIABLES, Independence, Network, network, of_chain, of_mutual
from derive.reader.meaning import variables
from derive.reader.meaning.scope import Tie
from derive.reader.meaning.variables import name_of
from derive.reader.meaning.world import World
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree


def ties_of(world: World, law: str) -> list[Tie]:
    return [tie for tie in world.scope.ties if tie.law in ("", law) and tie.origin.is_stated(world.scope.now)]


def stated(world: World, law: str, names: Sequence[Tree]) -> frozenset[Independence]:
    """Those that bear on these variables. Each becomes something that the link relies on."""
    own, found = {name_of(name) for name in names}, set[Independence]()
    for tie in ties_of(world, law):
        said = [*tie.independences, *_of_family(tie, names)]
        mentioned = frozenset().union(*(each.variables for each in (*said, *found)))
        is_relevant = len(own & frozenset().union(*(each.variables for each in said))) > 1
        if is_relevant and len(mentioned | own) <= MOST_VARIABLES:
            world.customs[tie.words] = False
            found.update(said)
    return frozenset(found)


def is_about(tie: Tie, stems: Iterable[str], stem: str) -> bool:
    """A chain that names no family is the link's own, if that has only one."""
    return tie.family == stem or (tie.family == "" and set(stems) == {stem})


def _of_family(tie: Tie, names: Sequence[Tree]) -> Iterator[Independence]:
    stems = {name.text.lower() for name in names}
    members = {
        name_of(name): time_of(name.indices[0])
        for name in names
        if len(name.indices) == 1 and is_about(tie, stems, name.text.lower()) and not name.has("span", "label")
    }
    if any(one.precedes(other) is None for one in members.values() for other in members.values()):
        return  # x_i may be x_j
    groups = [frozenset({name}) for name in sorted(members, key=members.__getitem__)]
    yield from of_chain(groups) if tie.is_chain else of_mutual(groups, tie.given)


def variable_of(world: World, event: Tree) -> Tree | None:
    """The y′ of a sum is one more value of y."""
    if (found := variables.variable_and_value(event)) is None or found[0].has("span"):
        return None
    name = found[0]
    is_dummy = name.key in world.bindings or name.key in (world.knows("dummies") or ())
    return Tree("name", name.text.rstrip("'") if is_dummy else name.text, name.parts, 0, 0)


def network_of(world: World, law: str) -> Network | None:
    """Over the variables of all the link's probabilities with this letter. None if nothing is said of them."""
    if not ties_of(world, law):
        return None
    calls = [call for call in world.knows("densities") or () if variables.law_letter(call.parts[0]) == law]
    lists = [
        [variable_of(world, event) for half in variables.split(call) for event in half if event not in settings]
        for call in calls
        for settings in [variables.parameters_of(call)]
    ]
    names = [name for listed in lists for name in listed if name]
    if len(names) < sum(map(len, lists)) or any(len({*map(name_of, filter(None, own))}) < len(own) for own in lists):
        return None
    if not (said := stated(world, law, names)):
        return None
    found = network(frozenset(map(name_of, names)).union(*(each.variables for each in said)), said)
    world.doubts += ["only some of the stated independences are modelled"] * (not found.is_exact)
    return found
