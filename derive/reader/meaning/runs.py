"""The joint density of a run of a sequence, as in p(x_1, …, x_t), as a function of where the run starts and ends."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from derive.language.calculus import Arbitrary, Reduction
from derive.language.expr import Add, Expr, Kind, Symbol
from derive.language.matrices import Indicator
from derive.reader.meaning import indices, networks, variables
from derive.reader.meaning.variables import name_of
from derive.reader.meaning.world import World
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree

# Any function of these whole numbers and of the other events, and another one for each name.
Unknown = Callable[..., Arbitrary]


@dataclass(frozen=True, order=True)
class Run:
    stem: str
    first: Tree
    last: Tree


def parted(world: World, events: Sequence[Tree]) -> tuple[list[Run], list[Tree]]:
    """The runs, each as long as it can be made, and the other events.

    A run says nothing of the values, so it serves only where those stay as they are.
    """
    listed = [event for call in world.knows("densities") or () for half in variables.split(call) for event in half]
    stems = {
        run[0].text.lower() for event in listed if variables.is_long_run(event) and (run := variables.run_of(event))
    }
    moving = {key.lower().partition("_")[0].partition("^")[0] for key in world.knows("dummies") or ()}
    if not stems or stems & moving or world.unfolding or world.knows("weak claim") or world.mentions("derivative"):
        return [], list(events)
    ends = {id(end) for event in events if event.kind == "list" and variables.run_of(event) for end in event.parts}
    runs, others = list[Run](), list[Tree]()
    for event in events:
        if (run := variables.run_of(event)) and run[0].text.lower() in stems:
            runs += [Run(run[0].text.lower(), *run[1:])] * (id(event) not in ends)
        else:
            others.append(event)
    while pair := next(((a, b) for a in runs for b in runs if a is not b and _meet(a, b)), None):
        runs = [*(run for run in runs if run not in pair), replace(pair[0], last=pair[1].last)]
    return sorted(runs, key=lambda run: (run.stem, time_of(run.first))), others


def _meet(one: Run, other: Run) -> bool:
    end = time_of(one.last)
    return one.stem == other.stem and end._replace(shift=end.shift + 1) == time_of(other.first)


def log_chance(world: World, law: str, runs: list[Run], given: Sequence[Tree], unknown: Unknown) -> Expr:
    """Of the runs, where `given` are the variables of the other events."""
    ends = [(indices.index(world, run.first), indices.index(world, run.last)) for run in runs]
    name = ",".join(run.stem for run in runs)
    for run, (first, last) in zip(runs, ends, strict=True):
        if first != last and (run.first.letters | run.last.letters).isdisjoint(world.bindings):
            world.assume(first <= last)
    stems = {run.stem for run in runs} | {other.text.lower() for other in given}
    for tie in networks.ties_of(world, law) if len(runs) == 1 else ():
        if networks.is_about(tie, stems, name) and {*map(name_of, given)} == tie.given:
            world.customs[tie.words] = False
            return _member_by_member(ends[0], name, unknown, is_chain=tie.is_chain)
    if len(runs) > 1:
        return unknown(name, *(end for pair in ends for end in pair))
    ((first, last),) = ends
    return unknown(name, first, last) - unknown(name, first, first - 1)  # an empty run is certain


def _member_by_member(ends: tuple[Expr, Expr], name: str, unknown: Unknown, *, is_chain: bool) -> Expr:
    first, last = ends
    if first == last:
        return unknown(f"{name} alone", first)
    place = Symbol(r"\iota'", kind=Kind.INTEGER)
    if not is_chain:
        return Reduction(unknown(f"{name} alone", place), place, first, last)
    start = unknown(f"{name} alone", first) * Indicator(first <= last)
    return Add((start, Reduction(unknown(f"{name} after", place), place, indices.shifted(first, 1), last)))
