"""A link is tried with all that the note says, but is confirmed only by what its sentences plainly affirm."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from derive.language.statements import Quality
from derive.reader.compare.bench import Bench
from derive.reader.compare.ledger import Ledger
from derive.reader.compare.omissions import lacks_a_density, lacks_entries
from derive.reader.compare.provisos import Proviso
from derive.reader.compare.trial import Attempt, Trial, try_link
from derive.reader.effort import FOR_READINGS, Effort
from derive.reader.meaning.definitions import FIRST_FORMS, FORGET
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import EVERYWHERE, Origin
from derive.reader.meaning.randomness import found_random
from derive.reader.meaning.scope import SPECIAL, Equation, Law, Scope, value_of
from derive.reader.outline.roles import INEQUALITIES, branching
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, bound_letters, letter

_SIGNS = frozenset({Quality.POSITIVE, Quality.NONNEGATIVE, Trait.NEGATIVE})


def without_doubts(trial: Trial, ledger: Ledger) -> Trial:
    """Of a link that holds. If it cannot do without a doubted fact, the trial has a proviso that names its line."""
    laws = trial.bench.scope.laws
    while trial.held and (doubted := _doubted(trial.held, laws, ledger) or _overruled(trial.held, trial.bench)):
        bench, model, readings = trial.bench, trial.held.model, trial.held.way.taken
        before, trial = trial, _without(doubted, bench, ledger)
        lapsed = [own for own in doubted if own.may_be_over(bench.scope.now)]
        if lapsed and trial.held and _side_conditions(trial) > _side_conditions(before):  # it has come back as one
            return Trial(bench, proviso=Proviso("by an earlier line", model, line=lapsed[0]))
        # A custom must not stand in for what the note had said.
        if trial.held and {other.words for other in trial.held.way.taken - readings} - {FORGET, FIRST_FORMS}:
            return Trial(bench, proviso=Proviso("by an earlier line", model, line=doubted[-1]))
        if not trial.held:
            needed = (own for own in doubted[:-1] if not _without([own], bench, ledger).held)
            return Trial(bench, proviso=Proviso("by an earlier line", model, line=next(needed, doubted[-1])))
    return trial


def _side_conditions(trial: Trial) -> int:
    assert trial.held and trial.judgement
    unstated = [condition for condition in trial.judgement.conditions if condition not in trial.held.model.assumptions]
    return len(unstated) + trial.judgement.diverges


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
    is_left_out |= any(law.origin.doubt > Doubt.UNREAD for key, law in scope.laws.items() if key in letters)
    recent = (known for known in scope.conditions if known.origin.is_close(scope.now, 0))
    is_left_out |= any(_is_of_other_members(known, world.setting.parts) for known in recent)
    is_left_out |= lacks_entries(world) or (not attempt.way.abstract and lacks_a_density(world))
    return is_left_out or any(known.origin.doubt > Doubt.UNREAD for known in world.unfolded)


def _is_of_other_members(known: Equation, parts: Sequence[Tree]) -> bool:
    """A condition on b_k for all k is imposed on b_k alone, and not on b_3 or all of b, unless a sum runs over k."""
    names = [name for tree in known.trees for name in tree.names if name.indices]
    unsummed = set(known.origin.general).difference(*map(bound_letters, parts))
    stems = {name.text for name in names if name.letters & unsummed}
    used = {part.key for part in parts if part.kind == "name" and part.text in stems}
    return not used <= {name.key for name in names}


def turns_on_a_functions_sign(scope: Scope, sides: Sequence[Tree]) -> bool:
    """One with no formula is drawn from all functions, even where the note bounds all its values."""
    called = _called(branching(*sides)) - scope.definitions.keys()
    bounds = [
        known
        for known in scope.conditions
        if known.comparison in INEQUALITIES and known.origin.reaches(scope.now) and known.origin.general
    ]
    declared = filter(None, (scope.declaration(letter(name)) for name in called))
    is_signed = any(not _SIGNS.isdisjoint(own.traits) for own in declared)
    return is_signed or any(called & _called(known.trees) for known in bounds)


def _called(trees: Sequence[Tree]) -> set[str]:
    return {part.parts[0].text for tree in trees for part in tree.walk() if part.kind == "call"}


def _doubted(attempt: Attempt, laws: Mapping[str, Law], ledger: Ledger) -> list[Origin]:
    scope = attempt.model.world.scope
    now = scope.now
    found = {
        origin.place: origin
        for origin, about in _leaned_on(attempt)
        if not origin.is_affirmed(now) or origin.may_be_over(now) or _is_freed(origin, about, scope)
    }
    doubted = {place: own for place, own in found.items() if own.span not in ledger.unconditional}
    doubted |= {own.origin.place: own.origin for own in attempt.model.world.unfolded if not ledger.stands(own)}
    # A line that narrows its symbols, or speaks of their law, is no surer than the supposition that it came from.
    premises = [known.origin for known in attempt.way.assumed if ledger.narrows(known)]
    lawless = {key for key, law in laws.items() if law.origin.may_be_over(now)}
    premises += [known.origin for known in attempt.way.equations if known.letters & lawless]
    doubted |= {own.place: loose for own in premises if (loose := replace(own, is_stipulated=False)).may_be_over(now)}
    return [own for own in doubted.values() if own.place not in now.set_aside]


def _overruled(attempt: Attempt, bench: Bench) -> list[Origin]:
    """Suppositions that a later value or condition may contradict, as x = −1 does x > 0, where the link ignored it."""
    scope, world = bench.scope, attempt.model.world
    used = {known.origin.place for known in attempt.way.equations} | {known.origin.place for known in world.unfolded}
    values = (known for name in sorted(world.setting.letters) for known in scope.definitions_of(name))
    stated = [Equation(Phrase.fixed(own.head), "=", own.body, own.origin) for own in values if own.head.is_letter]
    stated += (known for known in scope.conditions if known.origin.reaches(scope.now))
    pairs = [
        (origin, known)
        for origin, about in _leaned_on(attempt)
        for known in stated
        if used.isdisjoint((origin.place, known.origin.place)) and origin.place not in scope.now.set_aside
        if origin.precedes(known.origin) and not (known.letters - _called(known.trees)).isdisjoint(about)
    ]
    later = tuple(dict.fromkeys(known for _, known in pairs))
    # An equation cannot be imposed on a variable that a mean runs over, so there it cannot be tried.
    if later and not any(known.letters & found_random(world) for known in later):
        model = bench.model(replace(attempt.way, assumed=attempt.way.assumed + later))
        if isinstance(model, Model) and bench.look(model.claim, model.assumptions):
            return []
    return [origin for origin, _ in pairs]


def _is_freed(origin: Origin, about: Iterable[str], scope: Scope) -> bool:
    """Whether a later sentence introduces, describes or updates one of the letters again. A hint outlasts that."""
    own = origin.sentence
    if own is None or origin.passage is EVERYWHERE:
        return False
    about = list(about)
    if origin.span and any(origin.span < scope.updated.get(name.rstrip("'"), origin.span) for name in about):
        return True
    unread = {} if origin.outlasts_words(scope.now) else scope.revised if origin.is_stipulated else scope.described
    laters = (later for name in about for later in (scope.freed.get(name), unread.get(name.rstrip("'"))))
    return any(later and not own.is_past(later.sentence) for later in laters)


def _narrowed_by(known: Equation) -> frozenset[str]:
    """Not the letters that it was said for all values of, nor its indices and arguments."""
    parts = [part for tree in known.trees for part in tree.walk()]
    is_stationary = known.comparison == "=" and parts[0].kind == "derivative" and known.trees[-1].key == "0"
    running = [own for part in parts if part.kind == "call" and not is_stationary for own in part.parts[1:]]
    running += [index for part in parts if part.kind == "name" for index in part.indices]
    letters = known.letters.difference(known.origin.general, *(own.letters for own in running))
    return letters.union(map(value_of, known.trees[:1] if known.comparison == "=" else ()))


def _leaned_on(attempt: Attempt) -> Iterator[tuple[Origin, Iterable[str]]]:
    """Where each fact that may have served it was said, and of which letters."""
    world = attempt.model.world
    scope, names = world.scope, [use.name for use in world.uses.values()]
    letters = world.setting.letters | {name.text for name in names}
    yield from ((known.origin, _narrowed_by(known)) for known in attempt.way.equations)
    yield from ((known.origin, known.trees[0].letters) for known in world.cited)
    for known in world.unfolded:
        yield known.origin, [known.name.text] * (not known.name.indices) + [value_of(known.head)] * known.weak
        if (body := known.body.tree) and body.kind == "spectrum":  # they are those of one matrix, and no formula in it
            yield known.origin, [known.name.text, body.parts[0].text]
    stems = {key: key.partition("_")[0].partition("^")[0] for key in (*scope.declarations, *scope.laws)}
    laws = {key: law for key, law in scope.laws.items() if key in letters or stems[key] in letters}
    customary = [
        (use.name.text, own.origin) for use in world.uses.values() if (own := use.declaration) and own.is_number
    ]
    customary += ((name, origin) for (name, _), origin in scope.narrowed.items() if name in letters)
    said: list[tuple[Origin, Iterable[str]]] = [
        *(
            (origin, [stems[key]])
            for key, declared in scope.declarations.items()
            if key in letters or stems[key] in letters
            for trait, origin in declared.traits.items()
            if trait in SPECIAL
        ),
        *(
            (origin, [name])
            for name, origin in customary
            if origin.is_followed_by_words(scope.now) or any(scope.definitions_of(name))
        ),
        *((law.origin, [key]) for key, law in laws.items()),
        *((bound.origin, [key]) for key, law in laws.items() for bound in law.bounds),
        *((bound.origin, _narrowed_by(bound)) for bound in scope.bounds if bound.letters & letters),
        *((origin, tree.letters) for _, tree, origin in scope.properties if tree.letters & letters),
        *((origin, [name]) for (name, _), (_, origin) in scope.regularities.items() if world.knows("inequality")),
        *(
            (origin, [name, other])
            for (kind, name, other), origin in scope.relations.items()
            if kind is Trait.INDEPENDENT and name.partition("_")[0] in letters
        ),
        *((tie.origin, [name for own in tie.independences for name in own.first | own.second]) for tie in scope.ties),
    ]
    yield from ((origin, about) for origin, about in said if origin.is_stated(scope.now))
