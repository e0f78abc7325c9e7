"""The law that a mean is taken under, and the means that no stated law settles."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from derive.reader.meaning import definitions, laws, symbols
from derive.reader.meaning.randomness import is_drawn, is_moment, random_letters
from derive.reader.meaning.scope import Law
from derive.reader.meaning.world import Use, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter


def laws_below(below: Sequence[Tree], averaged: Collection[str]) -> list[Tree]:
    """Those that the subscript of a mean names. A letter that is `averaged` names a variable instead."""
    named = (item.parts[1] if item.kind == "relation" else item for item in below)
    heads = (
        item.parts[0] if item.kind == "call" and not (item.text or laws.is_normal(item)) else item for item in named
    )
    return [item for item in heads if item.text not in averaged and item.text.lower() not in averaged]


def measure_of(below: Sequence[Tree], averaged: Collection[str]) -> str:
    return ",".join(item.key for item in laws_below(below, averaged))


def keep_to_one_law(world: World, use: Use, law: Law | None, below: Sequence[Tree]) -> None:
    """What is known of a variable under one law says nothing of it under another."""
    is_known = law is not None and (law.mean or law.covariance or law.named)
    own = [item for item in below if item.kind == "name" or use.name.text in subscript_variables(item)]
    named = laws_below(own, {other.name.text for other in world.uses.values()} & random_letters(world))
    measure = ",".join(item.key for item in named)
    if measure and (is_known or Trait.CENTRED in symbols.traits_of(world, use.name)):
        if not _is_own(world, law, measure, named):
            if not world.custom(f"{measure} the law of {use.name.key}", contested=True):
                raise Unreadable(f"the note does not give the law of {use.name.key} under {measure}")
        first = (law and law.measure) or world.knows("measure", use.name.text) or measure
        world.guess.learned["measure", use.name.text] = first
        if measure != first:
            raise Unreadable(f"the note does not give the law of {use.name.key} under {measure}")


def _is_own(world: World, law: Law | None, measure: str, named: Sequence[Tree]) -> bool:
    """Whether the subscript spells the stated law or its parameters, or is a plain p of which nothing else is said."""
    if law and (measure in (law.measure, law.under) or (law.named and law.named.key == measure)):
        return True
    parameters = law.named.letters if law and law.named else frozenset()
    heads = [item.parts[0] if item.kind == "call" else item for item in named]
    return all(
        (head.is_letter and head.text in parameters)
        or (
            head.key in ("p", "P", r"\mathbb{P}")
            and not world.scope.unread_words(head, Trait.DESCRIBED, Trait.NAMED, Trait.LAW)
            and not any(world.scope.definitions_of(head.text))
        )
        for head in heads
    )


def refuse_random_parameters(world: World, law: Law | None, fixed: Collection[str]) -> None:
    parameters = law.named.parts[1:] if law and law.named and laws.is_modelled(law.named) else ()
    own = [name.text for name in law.variables] if law else []  # the x of μ_x is only a label
    for name in sorted(frozenset[str]().union(*(part.letters for part in parameters)).difference(fixed, own)):
        if is_drawn(world, name):
            raise Unreadable(f"a distribution whose parameter {name} is random is not read")


def refuse_random_counts(world: World, stated: Collection[str] | None, fixed: Collection[str]) -> None:
    """The limit of a sum and an index are never averaged over."""
    parts = (part for mean in world.setting.parts if is_moment(mean) for part in mean.walk())
    counts = {
        name
        for part in parts
        for index in (part.indices if part.kind == "name" else part.parts[2:] * (part.kind == "reduction"))
        for name in index.letters
    }
    for name in sorted(counts.intersection(counts if stated is None else stated).difference(fixed)):
        sources = world.scope.reached_letters(letter(name)) | {
            own for known in world.scope.definitions_of(name) for own in known.letters
        }
        if any(is_drawn(world, source) for source in sources):
            raise Unreadable(f"a mean over a random count or index, such as {name}, is not read")


def subscript_variables(item: Tree) -> frozenset[str]:
    if item.kind == "relation":
        return item.parts[0].letters
    if item.kind == "call":
        return item.parts[1].letters
    return item.letters - definitions.PROBABILITIES - {r"\theta", r"\phi"}
