"""Probabilities that the note does not define.

p(A | B) is J(A, B) / J(B), where J is any positive function, and another one for each set of variables. That gives the
product rule and Bayes' rule, and no independence. Where the link sums over a variable, a J without it is the sum of
the J with it, which gives the sum rule.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.language import build
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, SCALAR, Expr, Mul
from derive.reader.meaning import definitions, events, laws, stand_ins
from derive.reader.meaning.outcomes import is_whole, label_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, mul_of, over, running_in, running_names

INDEPENDENT = "some variables independent of others"
_MOST_SUMMED = 3
_TWO_VALUES = ({"0", "1"}, {"-1", "1"})


def is_density(world: World, call: Tree) -> bool:
    name = call.parts[0]
    if name.text not in definitions.PROBABILITIES or name.text in world.scope.functions:
        return bool(world.knows("density", name.text))
    return world.scope.role(name) != "value" or bool(call.text) or call.parts[1].kind == "relation"


def _split(call: Tree) -> tuple[list[Tree], list[Tree]]:
    """What is asked, and what is given. A parameter after a semicolon is given."""
    arguments = [part.core for part in call.parts[1:]]
    for at, argument in enumerate(arguments):
        if dots.is_dots(argument):  # they stand for what lies between their neighbours
            arguments[at] = over("list", *arguments[max(0, at - 1) : at + 2])
    cut = next((at + 1 for at, sign in enumerate(call.text) if sign in "|;"), len(arguments))
    return arguments[:cut], arguments[cut:]


def _variable_and_value(event: Tree) -> tuple[Tree, Tree] | None:
    if event.kind == "pow" and event.parts[0].kind == "name" and event.parts[1].key == "2":
        event = event.parts[0]  # σ² names the same parameter as σ
    named, value = event.parts if event.kind == "relation" and event.text == "=" else (event, event)
    return (named, value) if named.kind == "name" else None


def density_of(world: World, mean: Tree) -> Tree | None:
    """The q(z | x) of E_{q(z | x)}, of E_{z ∼ q}, and of E_q beside a q(z | x)."""
    below = mean.parts[1].parts
    if len(below) != 1 or mean.parts[2].parts:
        return None
    drawn, law = below[0].parts if below[0].kind == "relation" and below[0].text == "~" else (None, below[0])
    if law.kind == "name" and (drawn or law.text in definitions.PROBABILITIES):
        known = [definition.head for definition in world.scope.definitions_of(law.text)]
        calls = [
            part for part in (*world.setting.parts, *known) if part.kind == "call" and part.parts[0].key == law.key
        ]
        wanted = [name.key for name in running_names(drawn)] if drawn else None
        calls = [call for call in calls if wanted in (None, [event.key for event in _split(call)[0]])]
        if drawn and not calls:
            return over("call", law, *running_names(drawn), text="," * (len(running_names(drawn)) - 1))
        law = calls[0] if calls else law
    if law.kind != "call" or laws.is_normal(law) or laws.family_of(law):
        return None
    is_over_drawn = drawn is None or [name.key for name in running_names(drawn)] == [
        event.key for event in _split(law)[0]
    ]
    return law if is_over_drawn and all(event.kind == "name" for event in _split(law)[0]) else None


def named_law(world: World, density: Tree) -> Tree | None:
    """N(μ, σ²), where the note has defined the density as N(z; μ, σ²)."""
    found = None if world.knows("rules of probability") else definitions.find(world.scope, density)
    body = found[0].body.tree if found and not found[1] else None
    if body and body.kind == "call" and len(body.parts) == 4 and body.parts[1].key == density.parts[1].key:
        law = replace(body, parts=(body.parts[0], *body.parts[2:]), text=",")
        return law if laws.is_normal(law) else None
    return None


def _binders(world: World, parts: Sequence[Tree]) -> Iterator[tuple[Tree, Tree, Tree]]:
    """Each variable that is summed out, with the limits of a sum over all its values."""
    for part in parts:
        if part.kind == "reduction" and part.text == "sum" and len(part.parts[1].parts) == 1 and part.parts[2].parts:
            yield from ((name, part.parts[1], part.parts[2]) for name in running_in(part.parts[1])[:1])
            continue
        variables: Sequence[Tree] = ()
        if part.kind == "reduction" and part.text == "sum":
            variables = (
                running_in(part.parts[1])
                if all(item.kind != "relation" or item.text == "∈" for item in part.parts[1].parts)
                else ()
            )
            if len(variables) == 1 and part.parts[1].has("relation") and r"\mathcal" not in part.parts[1].key:
                yield (variables[0], part.parts[1], part.parts[2])
                continue
        elif part.kind == "integral" and is_whole(part):
            variables = part.parts[1:2]
        elif part.kind == "expectation" and (density := density_of(world, part)):
            variables = _split(density)[0]
            world.learn("density", density.parts[0].text)
        elif part.kind == "call" and "KL" in part.parts[0].key.replace(",", "") and part.parts[1].core.kind == "call":
            variables = _split(part.parts[1].core)[0]
        yield from ((name, over("list", name), over("list")) for name in variables if name.kind == "name")


def note_sums(world: World, sides: Sequence[Tree]) -> None:
    """Learn which variables of its probabilities the link sums over."""
    parts = [part for side in sides for part in side.walk()]
    if not any(part.kind in ("call", "expectation") for part in parts):
        return
    binders = list(_binders(world, parts))
    laws_below = {id(inner) for part in parts if part.kind == "expectation" for inner in part.parts[1].walk()}
    calls = [part for part in parts if part.kind == "call" and is_density(world, part)]
    calls = [
        call
        for call in calls
        if world.setting.abstract or world.knows("rules of probability") or not named_law(world, call)
    ]
    is_open = any(id(call) not in laws_below for call in calls) or any(part.kind == "derivative" for part in parts)
    densities = [density for part in parts if part.kind == "expectation" and (density := density_of(world, part))]
    if not is_open or not (calls or densities):
        return
    world.learn("probabilities")
    summed: dict[str, tuple[Tree, Tree, Tree] | tuple[Tree, ...]] = {}
    values: dict[str, dict[str, Tree]] = {}
    for call in (*calls, *densities):
        for event in _split(call)[0]:
            if (found := _variable_and_value(event)) is None:
                continue
            value = found[1].lowered[0] if found[1].kind == "name" and len(found[1].lowered) == 1 else found[1]
            for name, below, above in binders:
                is_numbered = name.key == value.key != found[1].key and name.text in "kcj"  # z_k is the k-th value of z
                if name.key == found[1].key or (
                    is_numbered and world.custom(f"{found[1].key} running over all values")
                ):
                    summed.setdefault(label_of(found[0]), (over("list", event, name), below, above))
            values.setdefault(label_of(found[0]), {})[found[1].key] = event
    summed |= {
        label: tuple(seen.values())
        for label, seen in values.items()
        if seen.keys() in _TWO_VALUES and label not in summed
    }
    if len(summed) <= _MOST_SUMMED:
        world.guess.learned["summed",] = summed
        world.learn(
            "events summed",
            value=frozenset(label_of(total[0].parts[1]) for total in summed.values() if total[0].kind == "list"),
        )


def probability(world: World, call: Tree) -> Expr:
    asked, given = _split(call)
    if any(map(events.combines_events, call.parts[1:])):
        world.learn("events")
    if world.knows("events"):
        if Cue.INDEPENDENCE.within(world.context.around):
            world.doubts.append("the text relates the events in words")
        return events.probability(world, asked, given)
    if world.unfolding or world.knows("inequality") or any(event.has("unread") for event in asked + given):
        world.doubts.append(f"{call.parts[0].key}(…) has no formula")
    name = call.parts[0]
    settings = [index for index in name.lowered if not any(map(str.isupper, index.key[:1]))]
    family = replace(
        name,
        text={"P": "p", r"\mathbb{P}": "p", "Q": "q"}.get(name.text, name.text),
        parts=(name.parts[0], over("list", *settings)),
    )
    if (len(asked) > 1 or given) and world.instead(INDEPENDENT, Standing.DOUBTFUL):
        return Mul((ONE, *(_marginal(world, family, [event]) / _marginal(world, family, []) for event in asked)))
    return _marginal(world, family, asked + given) / _marginal(world, family, given)


def _marginal(world: World, family: Tree, listed: list[Tree]) -> Expr:
    present = {label_of(found[0]) for event in listed if (found := _variable_and_value(event))}
    missing = [total for label, total in (world.knows("summed") or {}).items() if label not in present]
    return world.value(_summed_out(family, listed, missing)) if listed or missing else ONE


def _summed_out(family: Tree, listed: list[Tree], missing: list[tuple[Tree, ...]]) -> Tree:
    if not missing:
        return over("joint", family, *listed)
    if missing[0][0].kind != "list":
        return over("add", *(_summed_out(family, [*listed, event], missing[1:]) for event in missing[0]))
    (event, _), below, above = missing[0][0].parts, *missing[0][1:]
    return over("reduction", _summed_out(family, [*listed, event], missing[1:]), below, above, text="sum")


def joint(world: World, tree: Tree) -> Expr:
    family, arguments = tree.parts[0], {}
    for event in tree.parts[1:]:
        found = _variable_and_value(event)
        label = (
            event.key
            if found is None
            else label_of(found[0]) + "'" * (found[0].key not in world.bindings) * found[0].text.count("'")
        )
        if (
            found is None
            or found[1].has("dots", "label", "set", "tuple", "relation")
            or (
                found[1] is found[0]
                and found[1].key not in world.bindings
                and any(world.scope.definitions_of(found[1].text))
            )
        ):
            world.unread += [] if found else ["the argument of a probability is not a variable or a value of one"]
            arguments[label, event.key] = stand_ins.stand_in(world, event, SCALAR)
        else:
            arguments[label, event.key] = world.value(found[1])
    settings = [
        index
        for index in family.indices
        if index.kind == "name" and (index.text[0] == "\\" or index.key in world.bindings)
    ]
    ordered = sorted(arguments)
    stem = (family.text if settings else family.key) + "_·" * len(settings)
    name = rf"\log {stem}({','.join(label for label, _ in ordered)})"
    return build.exp(Arbitrary(name, (*map(world.value, settings), *(arguments[key] for key in ordered))))


def summed_over(density: Tree, term: Tree) -> Tree:
    """Σ density · term, over the variables that the density is of."""
    asked = _split(density)[0]
    if any(event.kind != "name" for event in asked):
        raise Unreadable("the density is not of a variable")
    return over("reduction", mul_of([density, over("group", term)]), over("list", *asked), over("list"), text="sum")


def _law_named_by(world: World, tree: Tree) -> Tree:
    """P, where P = N(μ, Σ)."""
    found = definitions.find(world.scope, tree) if tree.kind == "name" else None
    body = found[0].body.tree if found and not found[1] else None
    return body if body and laws.is_normal(body) else tree


def divergence(world: World, call: Tree) -> Expr:
    """KL(q ‖ p), where the note gives no formula for it."""
    densities = [_law_named_by(world, part.core) for part in call.parts[1:]]
    if len(densities) == 2 and all(laws.is_normal(part) and len(part.parts) == 3 for part in densities):
        return laws.divergence_of_normals(world, *densities)
    densities = [
        density_of(world, over("expectation", part, over("list", part), over("list"))) or part for part in densities
    ]
    if len(densities) != 2 or any(part.kind != "call" or laws.is_normal(part) for part in densities):
        raise Unreadable("the divergence does not name two densities with their variables")
    ratio = over("function", over("list"), over("div", *densities), text="log")
    is_named = named_law(world, densities[0]) is not None
    return world.value(
        over("expectation", ratio, over("list", densities[0]), over("list"))
        if is_named
        else summed_over(densities[0], ratio)
    )
