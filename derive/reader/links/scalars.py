"""Links such as AB = BA, which hold only because their undeclared symbols were read as scalars."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from derive.reader.meaning import models
from derive.reader.meaning.claims import Link
from derive.reader.meaning.models import Model
from derive.reader.meaning.ranks import COEFFICIENTS, SCALAR_CAPITALS, is_capital, is_entry
from derive.reader.meaning.world import Clash, World
from derive.reader.prose.cues import Cue
from derive.reader.reading import Reading, Unreadable


def owning_up(model: Model, link: Link, seed: int, suspected: Collection[str]) -> Model:
    """A model that holds, made doubtful if it fails with the shapes that the note points to.

    Where nothing points to them, it only states its reading. `suspected` are the suspects of an earlier reading.
    """
    world = model.world
    guessed = _guessed_scalars(world)
    if again := [name for name in guessed.values() if name in suspected]:
        return replace(model, suspect_scalars=tuple(again))
    small = [name for pattern, name in guessed.items() if pattern == name and not is_capital(name)]
    small = [name for name in small if name not in COEFFICIENTS]
    if small and Cue.VECTORS.within(world.context.lead) and _fails_at_rank(model, link, small, 1, seed):
        return replace(model, suspect_scalars=tuple(small))
    capitals = {pattern: name for pattern, name in guessed.items() if is_capital(name)}
    if not capitals or not _fails_at_rank(model, link, capitals, 2, seed):
        return model
    names = list(dict.fromkeys(capitals.values()))
    if suspects := [name for name in names if _is_likely_matrix(name, world)]:
        return replace(model, suspect_scalars=tuple(suspects))
    world.conventions.append(f"{' and '.join(names)} as {'scalars' if len(names) > 1 else 'a scalar'}")
    return model


def _guessed_scalars(world: World) -> dict[str, str]:
    """The letter of each pattern that is a scalar only for want of a declaration."""
    guessed = {
        use.pattern: use.name.text
        for use in world.uses.values()
        if world.open_ranks.get(use.pattern) == 0 and not is_entry(use.name)
        if use.declaration is None or use.declaration.rank is None
    }
    results = [pattern for pattern, rank in world.open_ranks.items() if pattern.endswith("()") and not rank]
    return guessed | {pattern: pattern.removesuffix("()") for pattern in results}


def _fails_at_rank(model: Model, link: Link, patterns: Iterable[str], rank: int, seed: int) -> bool:
    setting = model.world.setting
    shaped = replace(setting, evidence=dict(setting.evidence) | dict.fromkeys(patterns, rank))
    try:
        other = models.model(link, shaped, Reading(model.reading.taken), rankings=1)
    except (Clash, Unreadable):
        return False
    return setting.effort.probe(other.claim, other.assumptions, seed) is False


def _is_likely_matrix(name: str, world: World) -> bool:
    uses = world.uses.values()
    is_third = name == "C" and {"A", "B"} <= {use.name.text for use in uses}
    if name in SCALAR_CAPITALS and not is_third:
        return bool(Cue.MATRICES.within(world.context.lead))
    return world.scope.has_matrices or (is_third and any(not use.symbol.is_scalar for use in uses))
