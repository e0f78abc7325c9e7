"""Sums, integrals, means and maxima over a range that is not known, as finite ones over any outcomes.

An equation that holds for every finite set of outcomes, with any weights, holds for the integral too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, cast

from derive.language import build
from derive.language.calculus import Reduction
from derive.language.expr import ONE, SCALAR, Expr, Kind, Member, Symbol
from derive.reader.meaning import definitions, indices, paths, stand_ins, symbols
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over, running_in

Body = Callable[[], Expr]


def label_of(variable: Tree) -> str:
    """The same for z_i and z_j, and for y and the dummy y′, but not for z_t and z_{t−1}."""
    counters = variable.rewrite(
        lambda part: (
            letter("·") if part is not variable and part.is_letter and part.text in indices.INDEX_LETTERS else None
        )
    )
    return variable.text.rstrip("'").lower() + counters.key[len(variable.text) :]


def is_whole(integral: Tree) -> bool:
    """Whether it is over all the values of its variable."""
    below, above = integral.parts[2].parts, integral.parts[3].parts
    if above:
        return bool(below) and (below[0].key, above[0].key) == (r"-\infty", r"\infty")
    if not below:
        return True
    space = below[0].parts[1] if below[0].text == "∈" else below[0]
    space = space.parts[0] if space.kind == "pow" else space
    return space.key in (r"\mathbb{R}", integral.parts[1].key) or (
        space.is_letter and is_named_after(space, integral.parts[1])
    )


def is_named_after(space: Tree, variable: Tree) -> bool:
    """Θ holds every θ, and 𝒳 every x."""
    own = variable.text.rstrip("'").lower()
    return space.text.lower() in (own, rf"\mathcal{{{own}}}")


def holds_every_value(world: World, space: Tree, variable: Tree) -> bool:
    """A vocabulary 𝒱 does too. S, ℬ and 𝒳_1 are as likely to be parts, and so is any set that lies in another."""
    is_usual = space.kind == "name" and (is_named_after(space, variable) or space.key == r"\mathcal{V}")
    if not is_usual or space.has("number") or world.scope.unread_words(space, Trait.SUBSET):
        return False
    return not (world.scope.unread_words(space) and Cue.PART.within(world.context.since))


def has_unknown_function(world: World, body: Tree) -> bool:
    calls = (part for part in body.walk() if part.kind == "call" and part.parts[0].text not in (r"\mathcal{N}", "N"))
    return any(definitions.find(world.scope, call) is None for call in calls)


def variables_of(world: World, total: Tree) -> tuple[Tree, ...]:
    """The variables of a sum that runs over all their values, as Σ_x and Σ_{x ∈ 𝒳} do, and not over a count."""
    below, variables = total.parts[1], running_in(total.parts[1])
    if total.parts[2].parts or not variables or total.text != "sum":
        return ()
    ranges = [item.parts[1] for item in below.parts if item.kind == "relation" and item.text == "∈"]
    is_plain = all(item.kind in ("name", "tuple") or item.text == "∈" for item in below.parts)
    are_events = all(label_of(name) in (world.knows("events summed") or ()) for name in variables)
    memberships = (part for part in world.setting.parts if part.kind == "relation" and part.text == "∈")
    sets = {part.parts[1].key for part in memberships if part.parts[0].key in [name.key for name in variables]}
    are_spaces = len(sets) <= len(ranges) and all(part.key.startswith(r"\mathcal") for part in ranges)
    if not is_plain or (ranges and not (are_events and are_spaces)):
        return ()
    return (
        variables
        if are_events or any(name.indices or name.text.rstrip("'") not in indices.INDEX_LETTERS for name in variables)
        else ()
    )


@contextmanager
def _drawing(world: World, variables: Sequence[Tree], key: str) -> Iterator[Symbol]:
    count, outer = world.unknown_size("outcomes", key), world.drawn
    world.places += 1
    place = Symbol(rf"\omega_{{{world.places}}}", kind=Kind.INDEX, upto=count)
    world.ranges[place] = (ONE, count)
    # An inner mean under the same law draws the same variables afresh.
    replaced = {(variable.key, count) for variable in variables}
    kept = [(name, at) for name, at in outer if (name.key, getattr(at, "upto", None)) not in replaced]
    world.drawn = (*kept, *((name, place) for name in variables))
    try:
        yield place
    finally:
        world.drawn = outer


def over_outcomes(
    world: World, operation: str, variables: Sequence[Tree], body: Body, limits: Tree | None = None
) -> Expr:
    """With `limits`, over some of the outcomes only, each with a weight that may depend on whatever the limits name."""
    if not variables:
        return body()
    variable, label = variables[0], label_of(variables[0])
    with _drawing(world, [variable], label + (limits.key if limits else "")) as place:
        assert place.upto
        value: Expr = place
        subscripts = (index for part in world.setting.parts if part.kind == "name" for index in part.indices)
        if not any(name.key == variable.key for index in subscripts for name in index.names):
            shape = symbols.shape_of(world, variable, pattern_of(variable, variable.text.rstrip("'")))
            value = Member(
                Symbol(
                    rf"{label}[{world.arities.setdefault(label + (limits.key if limits else ''), len(world.arities))}]",
                    shape,
                    (place.upto,),
                ),
                (place,),
            )
        letters = frozenset().union(*(index.letters for index in variable.indices))
        with world.binding({variable.key: Binding(value, letters)}):
            term = over_outcomes(world, operation, variables[1:], body, limits)
            if limits and operation == "sum" and len(variables) == 1:
                term = world.weight(build.exp(stand_ins.stand_in(world, limits, SCALAR, at=(place,)))) * term
            elif world.knows("inequality") and world.knows("continuous", label):  # Σ a² ≤ (Σ a)² is false of integrals
                term = build.exp(Member(Symbol(rf"\log \mathrm{{d}}{label}", axes=(place.upto,)), (place,))) * term
    if limits and operation != "sum" and (stand_ins.moving(world, limits) or world.knows("weak claim")):
        raise Unreadable("a range that varies is not read")
    return Reduction(term, place, ONE, place.upto, cast(Literal["sum", "product", "max", "min"], operation))


def mean(world: World, law: Tree, random: Sequence[str], body: Body) -> Expr:
    tuned = paths.settings(world, [law])
    given = stand_ins.moving(world, law) or tuned
    with _drawing(world, [*map(letter, random)], law.key) as place:
        term = body()
    assert place.upto
    if world.unfolding and place not in term.free_symbols:
        raise Unreadable("the note does not say what the mean in a definition is taken over")
    if given or world.knows("weak claim"):
        weight = build.exp(stand_ins.stand_in(world, law, SCALAR, at=(place, *tuned)))
        return Reduction(weight * term, place, ONE, place.upto) / Reduction(weight, place, ONE, place.upto)
    chances = Symbol(r"\text{chance}" + "'" * world.arities.setdefault(law.key, len(world.arities)), axes=(place.upto,))
    world.assume(build.positive(chances))
    world.assume(build.sums_to_one(chances))
    return Reduction(Member(chances, (place,)) * term, place, ONE, place.upto)


def reduction(world: World, tree: Tree) -> Expr:
    if not (variables := running_in(tree.parts[1])) or tree.text in ("union", "intersection"):
        raise Unreadable("the sum does not say which index runs")
    return over_outcomes(world, tree.text, variables, lambda: world.value(tree.parts[0]), over("list", *tree.parts[1:]))


def integral(world: World, tree: Tree) -> Expr:
    body, variable = tree.parts[:2]
    outside = (
        side.rewrite(lambda part: over("list") if part.kind in ("integral", "expectation") else None)
        for side in world.setting.trees
    )
    if (
        not tree.parts[2].parts
        and not world.knows("probabilities")
        and any(variable.text in side.letters for side in outside)
    ):
        raise Unreadable("the integral has no limits")
    world.learn("continuous", label_of(variable))
    limits = None if is_whole(tree) else over("list", *tree.parts[1:])
    if (
        limits
        and world.knows("inequality")
        and tree.parts[3].parts
        and tree.parts[2].letters | tree.parts[3].letters - {r"\infty"}
    ):
        raise Unreadable("the limits of the integral may be in either order")
    return over_outcomes(world, "sum", [variable], lambda: world.value(body), limits)


def optimum(world: World, tree: Tree) -> Expr:
    if "arg" in tree.text or not (variables := running_in(tree.parts[1])):
        raise Unreadable(f"{tree.text} is read only over one variable with no constraint")
    return over_outcomes(world, tree.text, variables, lambda: world.value(tree.parts[0]), tree.parts[1])
