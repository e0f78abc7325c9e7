"""A link is tried with all that the note says, but is confirmed only by what its sentences plainly affirm."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.compare.bench import Bench
from derive.reader.compare.ledger import Ledger
from derive.reader.compare.provisos import Proviso
from derive.reader.compare.trial import Attempt, Trial, try_link
from derive.reader.effort import FOR_READINGS, Effort
from derive.reader.meaning.scope import SPECIAL, Origin
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.lexicon import Trait


def without_doubts(trial: Trial, ledger: Ledger) -> Trial:
    """Of a link that holds. If it cannot do without a doubted fact, the trial has a proviso that names its line."""
    while trial.held and (doubted := _doubted(trial.held, ledger)):
        bench, model = trial.bench, trial.held.model
        trial = _without(doubted, bench, ledger)
        if not trial.held:
            needed = (own for own in doubted[:-1] if not _without([own], bench, ledger).held)
            return Trial(bench, proviso=Proviso("by an earlier line", model, line=next(needed, doubted[-1])))
    return trial


def _without(origins: Sequence[Origin], bench: Bench, ledger: Ledger) -> Trial:
    scope = bench.scope.setting_aside({origin.place for origin in origins})
    return try_link(replace(bench, scope=scope, effort=Effort(FOR_READINGS)), ledger)


def may_be_mistaken(attempt: Attempt) -> bool:
    """Of a failed attempt: whether it left out what the prose may state, or took what the prose only allows."""
    world = attempt.model.world
    scope, letters = world.scope, world.setting.letters
    guesses = [known.origin for known in (*scope.bounds, *scope.conditions) if known.letters <= letters]
    guesses += [
        origin
        for (kind, *names), origin in scope.relations.items()
        if kind is Trait.INDEPENDENT and letters >= {*names}
    ]
    is_left_out = any(origin.is_guess and origin.is_close(scope.now, 0) for origin in guesses)
    return is_left_out or any(known.origin.doubt > Doubt.UNREAD for known in world.unfolded)


def _doubted(attempt: Attempt, ledger: Ledger) -> list[Origin]:
    now = attempt.model.world.scope.now
    found = {origin.place: origin for origin in _leaned_on(attempt) if not origin.is_affirmed(now)}
    return [own for own in found.values() if own.span not in ledger.confirmed and own.place not in now.set_aside]


def _leaned_on(attempt: Attempt) -> Iterator[Origin]:
    """Where each fact that may have served it was said."""
    world = attempt.model.world
    scope, names = world.scope, [use.name for use in world.uses.values()]
    letters = world.setting.letters | {name.text for name in names}
    yield from (known.origin for known in attempt.way.equations)
    yield from (known.origin for known in world.unfolded)
    stems = {key: key.partition("_")[0].partition("^")[0] for key in (*scope.declarations, *scope.laws)}
    laws = [law for key, law in scope.laws.items() if key in letters or stems[key] in letters]
    said = [
        *(
            origin
            for key, declared in scope.declarations.items()
            if key in letters or stems[key] in letters
            for trait, origin in declared.traits.items()
            if trait in SPECIAL
        ),
        *(law.origin for law in laws),
        *(bound.origin for law in laws for bound in law.bounds),
        *(bound.origin for bound in scope.bounds if bound.letters & letters),
        *(origin for _, tree, origin in scope.properties if tree.letters & letters),
        *(origin for _, origin in scope.regularities.values() if world.knows("inequality")),
        *(
            origin
            for (kind, name, _), origin in scope.relations.items()
            if kind is Trait.INDEPENDENT and name.partition("_")[0] in letters
        ),
        *(tie.origin for tie in scope.ties),
    ]
    yield from (origin for origin in said if origin.is_stated(scope.now))
