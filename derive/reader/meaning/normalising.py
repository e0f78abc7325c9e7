"""By custom, p and q sum to 1. Words about one, or a formula for it, may make it something else."""

from __future__ import annotations

from derive.reader.meaning import laws, variables
from derive.reader.meaning.outcomes import label_of
from derive.reader.meaning.world import World
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import Tree


def is_contested(world: World, call: Tree) -> bool:
    """Of a probability in a link that sums over variables."""
    return _is_given_a_formula(world, call) or _is_described(world, call.parts[0])


def _is_given_a_formula(world: World, call: Tree) -> bool:
    """And the link sums all of it, so that the formula must settle its total."""
    events = variables.split(call)[0]
    asked = [found[0] if (found := variables.variable_and_value(event)) else event for event in events]
    return all(label_of(variable) in world.knows("summed") for variable in asked) and any(
        not (known.right.tree and _is_a_law(known.right.tree.core, call.parts[0]))
        for known in world.scope.densities
        if (known.trees[0].parts[0].key, known.trees[0].text) == (call.parts[0].key, call.text)
        if known.origin.reaches(world.scope.now) and known.origin.span != world.scope.now.span
    )


def _is_a_law(formula: Tree, name: Tree) -> bool:
    if formula.kind == "call":
        return variables.is_probability(formula) or laws.is_named_density(formula)
    return _is_a_rule(formula, name)


def _is_a_rule(formula: Tree, name: Tree) -> bool:
    """Whether it only multiplies, divides and sums out probabilities under the same letter, as Bayes' rule does."""
    if formula.kind in ("mul", "div"):
        return all(_is_a_rule(part.core, name) for part in formula.parts)
    if formula.kind in ("reduction", "integral"):
        return _is_a_rule(formula.parts[0].core, name)
    return formula.kind == "call" and formula.parts[0].text == name.text


def _is_described(world: World, name: Tree) -> bool:
    """And not, last of all, plainly as a law. With a bar it looks like one, so the words must say what else it is."""
    scope, parts = world.scope, world.setting.parts
    has_bar = any(part.kind == "call" and part.parts[0].key == name.key and "|" in part.text for part in parts)
    loosely = () if has_bar else (scope.unread_words(name), scope.revised.get(name.text))
    said = [own for own in (scope.unread_words(name, Trait.IDENTIFIED), *loosely) if own and own.is_close(scope.now)]
    drawings = (part.parts[1] for part in parts if part.kind == "relation" and part.text == "~")
    is_drawn_from = any(own.key == name.key for drawing in drawings for own in drawing.names[:1])
    law = scope.unread_words(name, Trait.LAW)
    return not is_drawn_from and any(not law or law.is_guess or law.precedes(own) for own in said)
