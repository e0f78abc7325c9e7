"""Probabilities that the note does not define.

Usually each p(·|·) is just some positive function. Under the rules of probability, all those with one letter come
from one joint table: a marginal is a sum over it and a conditional is a ratio of two sums.
"""

from __future__ import annotations

from dataclasses import dataclass

from derive.language import build
from derive.language.calculus import Arbitrary, Reduction
from derive.language.expr import ONE, Expr, Kind, Member, Mul, Number, Symbol, as_expr
from derive.language.statements import Quality
from derive.reader.meaning import events, indices
from derive.reader.meaning.definitions import TABLES
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, mul_of, over

INDEPENDENT = "all variables independent"
MOST_VARIABLES = 5


@dataclass(frozen=True)
class _Event:
    variable: str
    value: Tree


def offer_tables(world: World) -> None:
    if world.instead(TABLES):
        world.learn("tables")


def _event(argument: Tree) -> _Event:
    argument = argument.core
    if argument.kind == "pow" and argument.parts[0].kind == "name":
        argument = argument.parts[0]  # σ² names the same parameter as σ
    named, value = argument.parts if argument.kind == "relation" and argument.text == "=" else (argument, argument)
    if named.kind != "name":
        raise Unreadable("the argument of a probability is not a variable or a value of one")
    fixed = [index.key for index in named.indices if index.kind != "name" or index.text not in "ijkn"]
    return _Event(named.text.rstrip("'") + (f"_{{{','.join(fixed)}}}" if fixed else ""), value)


def _split(call: Tree) -> tuple[list[Tree], list[Tree]]:
    """What is asked, and what is given. A parameter after a semicolon is given."""
    arguments = list(call.parts[1:])
    cut = next((at + 1 for at, sign in enumerate(call.text) if sign in "|;"), len(arguments))
    return arguments[:cut], arguments[cut:]


def _letter_of(call: Tree) -> str:
    name = call.parts[0]
    return ("q" if name.text in "qQ" else "p") + name.key[len(name.text) :]


def probability(world: World, call: Tree) -> Expr:
    if any(map(dots.is_dots, call.parts)):
        raise Unreadable("a probability of a list with dots is not read")
    asked, given = _split(call)
    if any(map(events.combines_events, call.parts[1:])):
        world.learn("events")
    if world.knows("events"):
        if Cue.RELATES_EVENTS.within(world.context.around):
            world.doubts.append("the text relates the events in words")
        return events.probability(world, asked, given)
    if world.knows("tables"):
        return _from_table(world, _letter_of(call), [*map(_event, asked)], [*map(_event, given)])
    world.doubts.append(f"{call.parts[0].key}(…) has no formula")
    parts = [
        sorted((_loosely(argument) for argument in group), key=lambda event: event.variable) for group in (asked, given)
    ]
    label = _letter_of(call) + "(" + "|".join(",".join(e.variable for e in group) for group in parts).rstrip("|") + ")"
    settings = [world.value(index) for index in call.parts[0].indices if index.kind == "name" and index.text[0] == "\\"]
    values = [world.value(event.value) for group in parts for event in group]
    return build.exp(Arbitrary(r"\log " + label, (*settings, *values)))


def _loosely(argument: Tree) -> _Event:
    return _event(argument) if argument.core.kind in ("name", "relation") else _Event("·", argument)


def _from_table(world: World, table: str, asked: list[_Event], given: list[_Event]) -> Expr:
    named = asked + given
    if len({event.variable for event in named}) < len(named):
        raise Unreadable("a probability names one variable twice")
    variables = tuple(dict.fromkeys((*(world.knows("variables", table) or ()), *(event.variable for event in named))))
    if len(variables) > MOST_VARIABLES:
        raise Unreadable(f"a joint table of more than {MOST_VARIABLES} variables is too large")
    world.learn("variables", table, value=variables)
    values = {event.variable: _outcome(world, event) for event in named}
    if world.instead(INDEPENDENT, Standing.DOUBTFUL):
        factors = [
            _marginal(world, f"{table}({e.variable})", (e.variable,), {e.variable: values[e.variable]}) for e in asked
        ]
        return Mul(tuple(factors)) if len(factors) > 1 else factors[0]
    label = f"{table}({','.join(variables)})"
    joint = _marginal(world, label, variables, values)
    return (
        joint / _marginal(world, label, variables, {e.variable: values[e.variable] for e in given}) if given else joint
    )


def _outcome(world: World, event: _Event) -> Expr:
    value, axis = event.value, world.unknown_size("outcomes", event.variable)
    if value.kind == "name":
        world.learn("outcome", value.text.rstrip("'"))
        if len(value.lowered) == 1 and value.lowered[0].text in "kcj" and value.lowered[0].key in world.bindings:
            value = value.lowered[0]  # z_k is the k-th value of z
    declared = world.scope.declarations.get(event.variable)
    if value.key in ("0", "-1") or (declared and not declared.traits.isdisjoint((Quality.BINARY, Quality.SIGN))):
        world.learn("two outcomes", event.variable)
    if world.knows("two outcomes", event.variable):
        world.unite(axis, as_expr(2))
        if value.key in ("0", "-1", "1"):
            return as_expr(2 if value.key == "1" else 1)
    outcome = indices.index(world, value)
    if isinstance(outcome, Number):
        world.doubts.append(f"the note does not list the values of {event.variable}")
    return indices.fit(world, outcome, axis, event.variable)


def _marginal(world: World, label: str, variables: tuple[str, ...], values: dict[str, Expr]) -> Expr:
    axes = tuple(world.unknown_size("outcomes", variable) for variable in variables)
    table = Symbol(label, axes=axes)
    world.assume(build.positive(table))
    world.assume(build.sums_to_one(table))
    summed = {
        variable: Symbol(rf"\tilde{{{variable}}}", kind=Kind.INDEX, upto=axis)
        for variable, axis in zip(variables, axes, strict=True)
        if variable not in values
    }
    total: Expr = Member(table, tuple(values.get(variable) or summed[variable] for variable in variables))
    for index in summed.values():
        total = Reduction(total, index, ONE, index.upto or ONE)
    return total


def summed_over(density: Tree, term: Tree) -> Tree:
    """Σ density · term, over the variables that the density is of."""
    asked = [_event(argument).value for argument in _split(density)[0]]
    return over("reduction", mul_of([density, over("group", term)]), over("list", *asked), over("list"), text="sum")


def divergence(world: World, call: Tree) -> Expr:
    """KL(q ‖ p), where the note gives no formula for it."""
    densities = [part.core for part in call.parts[1:]]
    if len(densities) != 2 or any(part.kind != "call" for part in densities):
        raise Unreadable("the divergence does not name two densities with their variables")
    ratio = over("function", over("list"), over("div", *densities), text="log")
    return world.value(summed_over(densities[0], ratio))
