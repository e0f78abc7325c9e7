"""Beside a probability, a mean or an entropy is a sum under that same law."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from derive.reader.meaning import definitions, information, probability, variables
from derive.reader.meaning.outcomes import label_of
from derive.reader.meaning.probability import Summed
from derive.reader.meaning.randomness import random_letters
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import Tree, letter, mul_of, over


def written_out(world: World, sides: tuple[Tree, Tree]) -> tuple[Tree, Tree]:
    if any(side.letters & definitions.PROBABILITIES for side in sides):
        sides = sides[0].rewrite(partial(_at_values, world)), sides[1].rewrite(partial(_at_values, world))
        sides = sides[0].rewrite(partial(_of_bare_laws, world)), sides[1].rewrite(partial(_of_bare_laws, world))
    parts = [part for side in sides for part in side.walk()]
    calls = [part for part in parts if variables.is_probability(part) and probability.is_density(world, part)]
    has_sums = any(information.looks_like_measure(part) or _is_plain_mean(part) for part in parts)
    if world.setting.has_tails or not (has_sums and len({call.parts[0].key.lower() for call in calls}) == 1):
        return sides
    asked = [variables.variable_and_value(event) for call in calls for event in variables.split(call)[0]]
    if None in asked or any(definitions.find(world.scope, call) for call in calls) or world.knows("decisions"):
        return sides
    logarithm = next((part for part in parts if part.kind == "function" and part.text in ("log", "ln")), None)
    writer = _Writer(world, calls[0].parts[0], probability.summed_in(world, parts), logarithm)
    writer.labels = {label_of(found[0]) for found in asked if found}
    return sides[0].rewrite(writer.changed), sides[1].rewrite(writer.changed)


def _at_values(world: World, mean: Tree) -> Tree | None:
    """Beside a q(x), the X of E_q[f(X)] is the variable whose value x is."""
    density = probability.density_of(world, mean) if mean.kind == "expectation" else None
    if density is None or len(density.parts) != 2 or not (value := density.parts[1]).is_letter:
        return None
    variable, body = letter(value.text.upper()), mean.parts[0]
    places = [own for own in world.setting.parts if own.kind == "name" and own.text == variable.text]
    averaged = {id(own) for part in world.setting.parts if part.kind == "expectation" for own in part.parts[0].names}
    is_drawn = all(own.is_letter and id(own) in averaged for own in places) and not world.scope.definitions.get(
        variable.text
    )
    if (
        not is_drawn
        or variable.text not in body.letters
        or value.text in world.scope.reached_letters(*_values_in(world, body))
    ):
        return None
    is_said = bool(world.scope.unread_words(variable, Trait.RANDOM))
    if not world.custom(
        f"{variable.key} drawn from {density.parts[0].key}",
        contested=not is_said and bool(world.scope.declaration(variable)),
    ):
        return None
    return replace(mean, parts=(body.rewrite(lambda own: value if own.key == variable.key else None), *mean.parts[1:]))


def _values_in(world: World, body: Tree) -> list[Tree]:
    """Not the functions, whose formulas have letters of their own."""
    return [name for name in body.names if world.scope.role(name) != "function"]


def _of_bare_laws(world: World, call: Tree) -> Tree | None:
    """KL(p ‖ q), H(p) and H(p, q), with the variable that the link gives p and q, or else with x."""
    if call.kind != "call" or not all(_is_bare_law(world, own) for own in call.parts[1:]):
        return None
    head, *names = call.parts
    laws = {own.key for own in names}
    written = {own.parts[1].key: own for own in world.setting.parts if own.kind == "call" and own.parts[0].key in laws}
    if len(written) > 1 or any(own.text or not own.parts[1].is_letter for own in written.values()):
        return None
    point = next((own.parts[1] for own in written.values()), letter("x"))
    densities = [over("call", own, point) for own in names]
    if definitions.find(world.scope, call):
        return None
    if variables.is_divergence(head) and len(names) == 2:
        return replace(call, parts=(head, *densities))
    is_spoken_of = Cue.ENTROPY.name in world.scope.conventions or any(
        own.kind == "call" and variables.is_divergence(own.parts[0]) for own in world.setting.parts
    )
    if head.key != "H" or call.text not in ("", ",") or not is_spoken_of or world.scope.role(head):
        return None
    information.take_as_discrete(world)
    world.customs["H(p) as the entropy, and H(p, q) as the cross-entropy"] = False
    world.signs.add("entropy")
    surprise = over("function", over("list"), densities[-1], text="log")
    return over("group", over("neg", probability.summed_over(densities[0], surprise)))


def _is_bare_law(world: World, name: Tree) -> bool:
    """Not a number such as a coin's bias, and not one with a formula."""
    is_usual = name.is_letter and name.text in definitions.PROBABILITIES and world.scope.role(name) is None
    return (
        is_usual and bool(world.scope.unread_words(name, Trait.LAW)) and not any(world.scope.definitions_of(name.text))
    )


def _is_plain_mean(tree: Tree) -> bool:
    return tree.kind == "expectation" and not tree.parts[1].parts


class _Writer:
    def __init__(self, world: World, law: Tree, summed: Summed, logarithm: Tree | None) -> None:
        self.world, self.law, self.summed, self.labels = world, law, summed, set[str]()
        self.logarithm = logarithm or over("function", over("list"), text="log")

    def changed(self, part: Tree) -> Tree | None:
        if information.looks_like_measure(part) and any(label_of(name) in self.labels for name in part.parts[1:]):
            return self._measure(part) if self.world.custom(information.AS_MEASURES) else None
        return self._mean(part) if _is_plain_mean(part) else None

    def _density(self, asked: Sequence[Tree], given: Sequence[Tree] = ()) -> Tree:
        signs = "," * (len(asked) - 1) + ("|" + "," * (len(given) - 1) if given else "")
        return over("call", self.law, *asked, *given, text=signs)

    def _event(self, variable: Tree) -> Tree:
        """The variable at the value that a sum over it runs through."""
        total = self.summed.get(label_of(variable))
        return total[0].parts[0] if total and total[0].kind == "list" else replace(variable, text=variable.text.lower())

    def _total(self, names: Sequence[Tree], term: Tree) -> Tree:
        for name in reversed(names):
            total = self.summed.get(label_of(name))
            limits = total[1:] if total and total[0].kind == "list" else (over("list", self._event(name)), over("list"))
            term = over("reduction", term, *limits, text="sum")
        return over("group", term)

    def _measure(self, call: Tree) -> Tree:
        groups = information.groups_of(call)
        first, second, given = ([*map(self._event, group)] for group in groups)
        surprise = self._density(first, given)
        is_entropy = groups[0] is groups[1]
        ratio = surprise if is_entropy else over("div", surprise, self._density(first, [*second, *given]))
        logarithm = replace(self.logarithm, parts=(self.logarithm.parts[0], ratio))
        term = mul_of([self._density([*map(self._event, call.parts[1:])]), logarithm])
        return over("group", over("neg", self._total(call.parts[1:], term)))

    def _mean(self, mean: Tree) -> Tree | None:
        body, _, conditions = mean.parts
        given = [variables.variable_and_value(event.core) for event in conditions.parts]
        fixed, letters = {label_of(found[0]) for found in given if found}, random_letters(self.world)
        heads = {part.parts[0].key for part in body.walk() if part.kind == "call"}
        names = [name for name in {name.key: name for name in body.names}.values() if name.key not in heads]
        random = [name for name in names if label_of(name) in self.labels or name.text in letters]
        is_simple = not (None in given or body.has("expectation", "reduction", "integral", "derivative"))
        is_simple &= not any(name.indices or any(self.world.scope.definitions_of(name.text)) for name in random)
        is_simple &= heads.isdisjoint(letters)
        if not (is_simple and random) or len({*map(label_of, random)}) < len(random):
            return None
        free = [name for name in random if label_of(name) not in fixed]
        values = {found[0].key: found[1] for found in given if found}
        values |= {name.key: found[1] for name in free if (found := variables.variable_and_value(self._event(name)))}
        term = over("group", body.rewrite(lambda part: values.get(part.key) if part.kind == "name" else None))
        weight = [self._density([*map(self._event, free)], conditions.parts)] if free else []
        return self._total(free, mul_of([*weight, term]))
