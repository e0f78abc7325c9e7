"""By custom, p and q sum to 1. Words about one, or a formula for it, may make it something else."""

from __future__ import annotations

from collections.abc import Container

from derive.language.statements import Quality
from derive.reader.meaning import laws, variables
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.outcomes import holds_every_value, label_of
from derive.reader.meaning.scope import Equation
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait, words_in
from derive.reader.source.document import Span
from derive.reader.syntax.tree import Tree, factors_of

_CHANCES = frozenset({Trait.LAW, Quality.PROBABILITY})


def is_weight(tree: Tree) -> bool:
    """A probability, or a policy."""
    return variables.is_action_chance(tree) or variables.is_probability(tree)


def is_contested(world: World, call: Tree) -> bool:
    """Of a probability in a link that sums over variables."""
    name, now = call.parts[0], world.scope.now
    near = (known for known in world.scope.densities if known.origin.is_close(now) and known.origin.span != now.span)
    return _is_described(world, name) or any(_may_deny_a_total(known, name) for known in near)


def is_something_else(world: World, call: Tree) -> bool:
    """Whether the note has just said what the letter is, in words that do not speak of chance."""
    said = world.scope.unread_words(call.parts[0], Trait.IDENTIFIED)
    is_of_chance = any(not _CHANCES.isdisjoint(word.traits) for word in words_in(world.context.since))
    return said is not None and said.is_close(world.scope.now, 0) and not is_of_chance


def may_vanish(world: World, name: Tree) -> bool:
    """Whether the note has just spoken of the support of a law, or has given it a zero."""
    scope = world.scope
    said = [scope.unread_words(name, Trait.CONSTANT)]
    said += [scope.unread_words(name)] * bool(Cue.SUPPORT.within(f"{world.context.since} {world.context.lead}"))
    zeros = (own for own in scope.densities if own.comparison == "=" and own.trees[-1].key == "0")
    said += (own.origin for own in zeros if name.text in own.letters)
    return any(own.is_close(scope.now, 0) for own in filter(None, said))


def needs_its_formula(world: World, call: Tree) -> bool:
    """Whether the note's formula must settle the link: it sums all of the call, or has no other to relate it to."""
    name, now, summed = call.parts[0], world.scope.now, world.knows("summed") or ()
    calls = [*(part for part in world.setting.parts if part.kind == "call"), *(world.knows("densities") or ())]
    is_alone = all(other.text == call.text for other in calls if other.parts[0].text == name.text)
    return (is_alone or _asked(call).issubset(summed)) and any(
        not (known.right.tree and _is_a_law(world, known.right.tree.core, head))
        for known in world.scope.densities
        if known.comparison == "=" and (head := known.trees[0]).kind == "call"
        if (head.parts[0].key, head.text) == (name.key, call.text)
        and (_asked(head) == _asked(call) or _is_one_value(head))
        if known.origin.reaches(now) and known.origin.span != now.span
    )


def breach(world: World, failed: Container[Span | None]) -> Origin | None:
    """Where the note defined one of the link's probabilities by others, against the rules that the link goes by."""
    names = {part.parts[0].key for part in world.setting.parts if is_weight(part)}
    defined = (own for own in world.scope.densities if own.origin.is_stipulated and own.origin.reaches(world.scope.now))
    broken = (own for own in defined if own.origin.span in failed and is_weight(own.trees[0]))
    broken = (own for own in broken if not _is_a_factorisation(own.trees[-1].core, own.trees[0]))
    return next((own.origin for own in broken if own.trees[0].parts[0].key in names), None)


def _is_one_value(call: Tree) -> bool:
    """As p(0), π(a_1 | s) and π(· | s) are: they do not say of which variable."""
    events = variables.split(call)[0]
    return any(
        own.kind not in ("name", "relation", "list") or (own.kind == "name" and own.has("number")) for own in events
    )


def _asked(call: Tree) -> frozenset[str]:
    events = variables.split(call)[0]
    return frozenset(label_of(found[0] if (found := variables.variable_and_value(own)) else own) for own in events)


def _may_deny_a_total(known: Equation, name: Tree) -> bool:
    """Any condition may, but a sign, a total of 1 and a formula, which `needs_its_formula` weighs."""
    if not any(part.kind == "call" and part.parts[0].key == name.key for tree in known.trees for part in tree.walk()):
        return False
    left, right = known.trees[0].core, known.trees[-1].core
    if known.comparison in ("=", "~"):
        return not (left.kind == "call" or (left.kind in ("reduction", "integral") and right.key == "1"))
    return not (left.kind == "call" and (known.comparison[0], right.key) in ((">", "0"), ("!", "0"), ("<", "1")))


def _is_a_law(world: World, formula: Tree, head: Tree) -> bool:
    is_built = _is_a_factorisation(formula, head) or (formula.kind != "call" and _is_a_rule(formula, head.parts[0]))
    return is_built or laws.is_named_density(formula) or _is_a_share(world, formula, head)


def _is_a_factorisation(formula: Tree, head: Tree) -> bool:
    """Whether it has one factor for each variable, under whatever laws."""
    factors = [own.core for own in factors_of(formula)]
    labels = [label for own in factors if is_weight(own) for label in _asked(own)]
    return all(map(is_weight, factors)) and sorted(labels) == sorted(_asked(head))


def _is_a_share(world: World, formula: Tree, head: Tree) -> bool:
    """Whether it is an exponential over the sum of all such, as a softmax is, and the link does not integrate it."""
    asked, total = variables.split(head)[0], formula.parts[-1].core if formula.kind == "div" else formula
    if formula.kind != "div" or (total.kind, total.text) != ("reduction", "sum") or len(asked) != 1:
        return False
    below, term = total.parts[1].parts, total.parts[0].core
    if len(below) != 1 or total.parts[2].parts or world.mentions("integral"):
        return False
    counter, *spaces = below[0].parts if below[0].text == "∈" else below
    is_whole = counter.kind == "name" and all(holds_every_value(world, own, asked[0]) for own in spaces)
    is_positive = term.text == "exp" or (term.kind == "pow" and term.parts[0].key == "e")
    own = term.rewrite(lambda part: asked[0] if part.key == counter.key else None)
    is_shared = counter.key == asked[0].key or all(name.key != asked[0].key for name in term.names)
    return is_whole and is_positive and is_shared and own.key == formula.parts[0].core.key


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
    remark = scope.remarks.get(name.text)
    loosely = () if has_bar else (scope.unread_words(name), scope.revised.get(name.text), remark and remark.origin)
    said = [own for own in (scope.unread_words(name, Trait.IDENTIFIED), *loosely) if own and own.is_close(scope.now)]
    drawings = (part.parts[1] for part in parts if part.kind == "relation" and part.text == "~")
    is_drawn_from = any(own.key == name.key for drawing in drawings for own in drawing.names[:1])
    law = scope.unread_words(name, Trait.LAW)
    return not is_drawn_from and any(not law or law.is_guess or law.precedes(own) for own in said)
