"""Probabilities that the note does not define.

p(A | B) is J(A, B) / J(B), where J is any positive function, and another one for each set of variables. That gives the
product rule and Bayes' rule, and no independence. Where the link sums over a variable, a J without it is the sum of
the J with it, which gives the sum rule. Stated independences make J a product of smaller factors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from derive.language import build
from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, SCALAR, Expr, Mul, Symbol
from derive.language.independence import Network
from derive.reader.meaning import definitions, events, laws, networks, normalising, paths, runs, stand_ins, variables
from derive.reader.meaning.outcomes import holds_every_value, is_whole, label_of
from derive.reader.meaning.scope import VALUES, Scope
from derive.reader.meaning.variables import name_of, split, variable_and_value
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, bound_letters, factors_of, letter, mul_of, over, running_in, running_names

EVERY_VALUE = "holding every value"
SUMS_TO_ONE = "summing to 1"
INDEPENDENT = "some variables independent of others"
_MOST_SUMMED = 3
_TWO_VALUES = ({"0", "1"}, {"-1", "1"})
# For each variable: its event and counter with the limits of their sum, or else the events of its two values.
Summed = dict[str, tuple[Tree, ...]]


def is_density(world: World, call: Tree) -> bool:
    name = call.parts[0]
    if not variables.is_probability(call) or name.text in world.scope.functions:
        return variables.is_action_chance(call) or bool(world.knows("density", name.text))
    return world.scope.role(name) != "value" or bool(call.text) or call.parts[1].kind == "relation"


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
        calls = [call for call in calls if wanted in (None, [event.key for event in split(call)[0]])]
        if drawn and not calls:
            return over("call", law, *running_names(drawn), text="," * (len(running_names(drawn)) - 1))
        law = calls[0] if calls else law
    if drawn and law.kind == "call" and law.parts[1].kind == "unread" and law.parts[1].text == "·":
        law = replace(law, parts=(law.parts[0], drawn, *law.parts[2:]))
    if law.kind != "call" or laws.is_normal(law) or laws.family_of(law):
        return None
    is_over_drawn = drawn is None or [name.key for name in running_names(drawn)] == [
        event.key for event in split(law)[0]
    ]
    return law if is_over_drawn and all(event.kind == "name" for event in split(law)[0]) else None


def named_law(world: World, density: Tree) -> Tree | None:
    """N(μ, σ²), where the note has defined the density as that or as N(z; μ, σ²)."""
    found = None if world.knows("rules of probability") else definitions.find(world.scope, density)
    body = found[0].body.tree if found and not found[1] else None
    if body and body.kind == "call" and len(body.parts) == 4 and body.parts[1].key == density.parts[1].key:
        body = replace(body, parts=(body.parts[0], *body.parts[2:]), text=",")
    if not (found and body and laws.is_normal(body)) or any(own.key == density.parts[1].key for own in body.names):
        return None
    world.rely_on(found[0])
    return body


def _binders(world: World, parts: Sequence[Tree]) -> Iterator[tuple[Tree, Tree, Tree]]:
    """Each variable that is summed out, with the limits of a sum over all its values."""
    for part in parts:
        if part.kind == "reduction" and part.text == "sum" and len(part.parts[1].parts) == 1 and part.parts[2].parts:
            yield from ((name, part.parts[1], part.parts[2]) for name in running_in(part.parts[1])[:1])
            continue
        running: Sequence[Tree] = ()
        if part.kind == "reduction" and part.text == "sum":
            running = (
                running_in(part.parts[1])
                if all(item.kind != "relation" or item.text == "∈" for item in part.parts[1].parts)
                else ()
            )
            if len(running) == 1 and part.parts[1].has("relation") and r"\mathcal" not in part.parts[1].key:
                yield (running[0], part.parts[1], part.parts[2])
                continue
        elif part.kind == "integral" and is_whole(part):
            running = part.parts[1:2]
        elif part.kind == "expectation" and (density := density_of(world, part)):
            running = split(density)[0]
            world.learn("density", density.parts[0].text)
        elif part.kind == "call" and variables.is_divergence(part.parts[0]) and part.parts[1].core.kind == "call":
            running = split(part.parts[1].core)[0]
        yield from ((name, over("list", name), over("list")) for name in running if name.kind == "name")


def _with_definitions(world: World, sides: Sequence[Tree]) -> list[Tree]:
    parts = [part for side in sides for part in side.walk()]
    stems = () if world.setting.abstract else sorted(world.scope.reached_letters(*sides) - definitions.PROBABILITIES)
    bodies = (known.body.tree for stem in stems for known in islice(world.scope.definitions_of(stem), 1))
    return parts + [part for body in bodies if body and body.has("reduction") for part in body.walk()]


def _densities(world: World, parts: Sequence[Tree]) -> tuple[list[Tree], list[Tree]]:
    """Those that are written out, and those that means are taken under."""
    below = [density for part in parts if part.kind == "expectation" and (density := density_of(world, part))]
    calls = [part for part in parts if part.kind == "call" and is_density(world, part)]
    are_open = world.setting.abstract or world.knows("rules of probability")
    return [call for call in calls if are_open or not named_law(world, call)], below


def note_sums(world: World, sides: Sequence[Tree]) -> None:
    """Learn which variables of its probabilities the link sums over."""
    if world.setting.has_tails or not any(side.has("call", "expectation") for side in sides):
        return
    parts = _with_definitions(world, sides)
    binders = list(_binders(world, parts))
    calls, densities = _densities(world, parts)
    laws_below = {id(inner) for part in parts if part.kind == "expectation" for inner in part.parts[1].walk()}
    is_open = any(id(call) not in laws_below for call in calls) or any(part.kind == "derivative" for part in parts)
    if not is_open or not (calls or densities):
        return
    world.learn("probabilities")
    world.guess.learned["densities",] = (*calls, *densities)
    world.guess.learned["dummies",] = frozenset(name.key for name, _, _ in binders)
    if len(summed := summed_in(world, parts)) <= _MOST_SUMMED:
        world.guess.learned["summed",] = summed
        counters = (total[0].parts[1] for total in summed.values() if total[0].kind == "list")
        world.learn("events summed", value=frozenset(map(label_of, counters)))


def _has_all_values(world: World, name: Tree, parts: Sequence[Tree]) -> bool:
    """Whether the sets that it runs through hold them all."""
    belows = (item for part in parts if part.kind == "reduction" for item in part.parts[1].parts)
    sets = [item.parts[1] for item in belows if item.text == "∈" and item.parts[0].key == name.key]
    totals = (part for part in parts if part.kind == "reduction" and name.text in bound_letters(part))
    if any(_stops_short(world.scope, total) for total in totals):
        return world.custom(f"the range of {name.key} {EVERY_VALUE}", contested=True)
    doubted = (own for own in sets if own.kind == "name" and not holds_every_value(world, own, name))
    return all(world.custom(f"{own.key} {EVERY_VALUE}", contested=True) for own in doubted)


def _stops_short(scope: Scope, total: Tree) -> bool:
    """Whether its limits are not those of the values that the note lists, or its end lies below another count."""
    ends = [
        *(item.parts[1].key for item in total.parts[1].parts if item.text == "="),
        *(own.key for own in total.parts[2].parts),
    ]
    below = (
        known.trees[:: -1 if ">" in known.comparison else 1]
        for known in scope.bounds
        if known.origin.reaches(scope.now)
    )
    return len(ends) == 2 and (
        scope.runs.get(VALUES, tuple(ends)) != tuple(ends)
        or any(low.key == ends[1] and high.letters for low, high in below)
    )


def summed_in(world: World, parts: Sequence[Tree]) -> Summed:
    binders, summed = list(_binders(world, parts)), Summed()
    values: dict[str, dict[str, Tree]] = {}
    for event in (event for calls in _densities(world, parts) for call in calls for event in split(call)[0]):
        if (found := variable_and_value(event)) is None:
            continue
        value = found[1].lowered[0] if found[1].kind == "name" and len(found[1].lowered) == 1 else found[1]
        for name, below, above in binders:
            is_numbered = name.key == value.key != found[1].key and name.text in "kcj"  # z_k is the k-th value of z
            is_over_it = name.key == found[1].key and _has_all_values(world, name, parts)
            if is_over_it or (is_numbered and world.custom(f"{found[1].key} running over all values")):
                summed.setdefault(label_of(found[0]), (over("list", event, name), below, above))
        values.setdefault(label_of(found[0]), {})[found[1].key] = event
    pairs = {label: tuple(seen.values()) for label, seen in values.items() if seen.keys() in _TWO_VALUES}
    return summed | {label: events for label, events in pairs.items() if label not in summed}


def probability(world: World, call: Tree) -> Expr:
    name = call.parts[0]
    if world.scope.unread_words(name, Trait.UNNORMALISED):
        raise Unreadable(f"{name.key} is not normalised, and so is no probability")
    if normalising.needs_its_formula(world, call) and not world.custom(f"{name.key} a distribution", contested=True):
        raise Unreadable(f"the formula for {name.key} is not put in")
    if world.knows("summed") and normalising.is_contested(world, call):
        if not world.custom(f"{name.key} {SUMS_TO_ONE}", contested=True):
            return build.exp(Symbol(rf"\log Z_{{{name.key}}}")) * _normalised(world, call)
    return _normalised(world, call)


def _normalised(world: World, call: Tree) -> Expr:
    asked, given = split(call)
    if not world.unfolding and world.setting.has_tails:
        return events.tail(world, call)
    if len(asked) == 1 and given and (call.parts[0].text.startswith(r"\pi") or _is_a_move(world, asked[0], given)):
        return world.weight(world.value(_policy(world, call.parts[0], asked[0], given)))
    if any(map(events.combines_events, call.parts[1:])):
        world.learn("events")
    if world.knows("events"):
        if Cue.INDEPENDENCE.within(world.context.around):
            world.doubts.append("the text relates the events in words")
        if normalising.is_something_else(world, call):
            if not world.custom(f"{call.parts[0].key} a probability", contested=True):
                raise Unreadable(f"{call.parts[0].key} may be no probability")
        return events.probability(world, asked, given)
    if world.unfolding or any(event.has("unread") for event in asked + given):
        world.doubts.append(f"{call.parts[0].key}(…) has no formula")
    name = _model_with_prior(world, call) or call.parts[0]
    settings = [index for index in name.lowered if not any(map(str.isupper, index.key[:1]))]
    family = replace(
        name,
        text=variables.law_letter(name),
        parts=(name.parts[0], over("list", *settings)),
    )
    network, fixed = networks.network_of(world, family.text), variables.parameters_of(call)
    if (len(asked) > 1 or given or network) and world.instead(INDEPENDENT, Standing.DOUBTFUL):
        return Mul((ONE, *(_marginal(world, family, [event]) / _marginal(world, family, []) for event in asked)))
    known = [event for event in given if event not in fixed]
    names = [networks.variable_of(world, event) for event in asked + known]
    if network and all(name and name_of(name) in network.parents for name in names):
        whole, part = (_by_factors(world, family, network, own, fixed) for own in (asked + known, known))
        return world.value(whole) / world.value(part)
    return _marginal(world, family, asked + given) / _marginal(world, family, given)


def _is_a_move(world: World, event: Tree, given: Sequence[Tree]) -> bool:
    """As p(s′ | s, a) is in a sum over s′, where the two are values of different variables."""
    is_summed = event.is_letter and label_of(event) in (world.knows("summed") or ())
    return is_summed and any(own.is_letter and label_of(own) == label_of(event) for own in given)


def _model_with_prior(world: World, call: Tree) -> Tree | None:
    """The p_θ of which this p(z) is a marginal, once the note has written p_θ(x, z) = p_θ(x | z) p(z)."""
    for known in (
        own for own in world.scope.densities if own.origin.is_stated(world.scope.now) and own.comparison == "="
    ):
        head, *factors = (known.trees[0], *(own.core for own in factors_of(known.trees[-1].core)))
        others = [own for own in factors if own.key != call.key]
        if len(factors) != 2 or len(others) != 1 or not all(map(variables.is_probability, (head, *others))):
            continue
        model, (asked, given) = head.parts[0], split(others[0])
        is_whole = {own.key for own in head.parts[1:]} == {own.key for own in (*asked, *given)} and "|" not in head.text
        is_prior = [own.key for own in given] == [own.key for own in call.parts[1:]] and "|" not in call.text
        if is_whole and is_prior and others[0].parts[0].key == model.key != call.parts[0].key:
            if any(part.key == model.key for part in world.setting.parts):
                world.cited.append(known)
                return model
    return None


def _policy(world: World, name: Tree, action: Tree, given: list[Tree]) -> Tree:
    """π(a | s) is one function, whatever letters its arguments have."""

    def weight(event: Tree) -> Tree:
        values = [found[1] if (found := variable_and_value(each)) else each for each in (event, *given)]
        logit = over("call", replace(name, text=rf"\log{name.text}"), *values, text="," * len(given))
        return over("function", over("list"), logit, text="exp")

    stem = found[0].text.rstrip("'").lower() if (found := variable_and_value(action)) else None
    totals = [total for label, total in (world.knows("summed") or {}).items() if label.partition("_")[0] == stem]
    return over("div", weight(action), _over_values(totals[0], weight)) if totals else weight(action)


def _by_factors(world: World, family: Tree, network: Network, listed: list[Tree], fixed: tuple[Tree, ...]) -> Tree:
    """The product of each variable's chance given its parents, summed over those that are not listed."""
    own = {name_of(name): event for event in listed if (name := networks.variable_of(world, event))}
    ancestry, factor = network.ancestry(own), replace(family, text=family.text + "^*")

    def product(events: dict[str, Tree]) -> Tree:
        if (missing := next((name for name in ancestry if name not in events), None)) is not None:
            return _over_values(_values_of(world, missing), lambda event: product({**events, missing: event}))
        return mul_of(
            [chance(name, [events[parent] for parent in network.parents[name]], events[name]) for name in ancestry]
        )

    def chance(name: str, parents: list[Tree], event: Tree) -> Tree:
        def weight(value: Tree) -> Tree:
            return over("joint", factor, value, *parents, *fixed)

        return over("div", weight(event), _over_values(_values_of(world, name), weight))

    return product(own)


def _values_of(world: World, name: str) -> tuple[Tree, ...]:
    """All those of a variable, as the link's own sum runs through them if it has one."""
    events = [event for call in world.knows("densities") for half in split(call) for event in half]
    spelt = (own for event in events if (own := networks.variable_of(world, event)) and name_of(own) == name)
    variable = next(spelt, None) or letter(name)
    total = (world.knows("summed") or {}).get(label_of(variable))
    if total and (own := networks.variable_of(world, total[0].parts[0] if total[0].kind == "list" else total[0])):
        if name_of(own) == name:
            return tuple(total)
    dummy = replace(variable, text=variable.text.lower())
    event = dummy if dummy.key == variable.key else over("relation", variable, dummy, text="=")
    return over("list", event, dummy), over("list", dummy), over("list")


def _over_values(values: tuple[Tree, ...], term: Callable[[Tree], Tree]) -> Tree:
    if values[0].kind != "list":
        return over("add", *map(term, values))
    return over("reduction", term(values[0].parts[0]), *values[1:], text="sum")


def _marginal(world: World, family: Tree, listed: list[Tree]) -> Expr:
    present = {label_of(found[0]) for event in listed if (found := variable_and_value(event))}
    missing = [total for label, total in (world.knows("summed") or {}).items() if label not in present]
    return world.value(_summed_out(family, listed, missing)) if listed or missing else ONE


def _summed_out(family: Tree, listed: list[Tree], missing: list[tuple[Tree, ...]]) -> Tree:
    if not missing:
        return over("joint", family, *listed)
    return _over_values(missing[0], lambda event: _summed_out(family, [*listed, event], missing[1:]))


def joint(world: World, tree: Tree) -> Expr:
    family, arguments = tree.parts[0], {}
    stretches, others = runs.parted(world, tree.parts[1:])
    for event in others:
        found = variable_and_value(event)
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
    others_below = [index for index in family.indices if index not in settings]
    stem = paths.label(family, settings) + "_·" * len(settings)
    values = (*map(world.value, settings), *paths.settings(world, others_below))

    def unknown(more: str = "", *places: Expr) -> Arbitrary:
        name = rf"\log {stem}({','.join(filter(None, (*(label for label, _ in ordered), more)))})"
        return Arbitrary(name, (*values, *(arguments[key] for key in ordered), *places))

    if not stretches:
        return world.weight(build.exp(unknown()))
    given = [found[0] if (found := variable_and_value(event)) else event for event in others]
    chance = runs.log_chance(world, family.text, stretches, given, unknown)
    return world.weight(build.exp(unknown() + chance if others else chance))


def summed_over(density: Tree, term: Tree) -> Tree:
    """Σ density · term, over the variables that the density is of."""
    asked = split(density)[0]
    if any(event.kind != "name" for event in asked):
        raise Unreadable("the density is not of a variable")
    return over("reduction", mul_of([density, over("group", term)]), over("list", *asked), over("list"), text="sum")


def _law_named_by(world: World, tree: Tree) -> Tree:
    """P, where P = N(μ, Σ)."""
    found = definitions.find(world.scope, tree) if tree.kind == "name" else None
    body = found[0].body.tree if found and not found[1] else None
    if not (found and body and laws.is_normal(body)):
        return tree
    world.rely_on(found[0])
    return body


def divergence(world: World, call: Tree) -> Expr:
    """KL(q ‖ p), where the note gives no formula for it."""
    densities = [_law_named_by(world, part.core) for part in call.parts[1:]]
    if len(densities) == 2 and all(laws.is_normal(part) and len(part.parts) == 3 for part in densities):
        return laws.divergence_of_normals(world, *densities)
    densities = [
        density_of(world, over("expectation", part, over("list", part), over("list"))) or part for part in densities
    ]
    if (
        len(densities) == 2
        and [part.kind for part in densities] == ["call", "name"]
        and world.scope.role(densities[1]) == "function"
    ):
        densities[1] = replace(densities[0], parts=(densities[1], *densities[0].parts[1:]))
    if len(densities) != 2 or any(part.kind != "call" or laws.is_normal(part) for part in densities):
        raise Unreadable("the divergence does not name two densities with their variables")
    ratio = over("function", over("list"), over("div", *densities), text="log")
    is_named = named_law(world, densities[0]) is not None
    return world.value(
        over("expectation", ratio, over("list", densities[0]), over("list"))
        if is_named
        else summed_over(densities[0], ratio)
    )
