"""An attempt at a claim with the lemmas whose premises hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from derive.language.expr import Relation, Statement
from derive.language.statements import Regular
from derive.prover.budget import GLANCE_WORK, LEMMAS, TACTIC_WORK, Budget
from derive.prover.citing import Law
from derive.prover.forms.facts import FIRST_LEMMA, LOCAL, Sources
from derive.prover.lowering.assuming import Numbered
from derive.prover.tactics import spectral
from derive.prover.tactics.attempt import Attempt, Found, Task
from derive.prover.tactics.lemma import Lemma
from derive.prover.tactics.lemmas import lemmas


def with_lemmas(task: Task, settled: Sequence[Statement], budget: Budget) -> Found | None:
    """`settled` are the conditions without which the claim is not defined. The lemmas take them for granted."""
    task = replace(task, assumptions=(*((own, frozenset({LOCAL})) for own in settled), *task.assumptions))
    stated = [*task.premises, *(own for own, sources in task.assumptions if LOCAL not in sources)]
    relations = [own for own in stated if isinstance(own, Relation | Regular)]
    of_spectra = spectral.lemmas(task.claim, stated)
    if of_spectra and (found := _with(of_spectra, task, settled, budget)):
        return found
    if not isinstance(task.claim, Relation) or task.claim.comparison in ("=", "!="):
        return None
    classical = list(islice(lemmas([task.claim, *relations]), 4 * LEMMAS))
    return _with([*of_spectra[: LEMMAS // 4], *classical], task, settled, budget) if classical else None


def _with(offered: Sequence[Lemma], task: Task, settled: Sequence[Statement], budget: Budget) -> Found | None:
    known: list[Numbered] = []
    used: list[Lemma] = []
    for lemma in islice(dict.fromkeys(offered), 2 * LEMMAS):
        if len(known) < LEMMAS and (sources := _grounds(lemma, task, budget)) is not None:
            known.append((lemma.statement, sources - {LOCAL} | {FIRST_LEMMA - len(used)}))
            used.append(lemma)
    # Cauchy–Schwarz comes for every pair of norms, and so many bounds make each question about a sign dear.
    few = [item for item, lemma in zip(known, used, strict=True) if lemma.law is not Law.CAUCHY_SCHWARZ]
    found = None
    for chosen in dict.fromkeys(map(tuple, filter(None, (few, known)))):
        with budget.at_most(TACTIC_WORK):
            found = found or Attempt(replace(task, assumptions=(*task.assumptions, *chosen)), budget).run()
    if found is None:
        return None
    laws = [lemma.law for place, lemma in enumerate(used) if FIRST_LEMMA - place in found.used]
    return Found(
        frozenset(place for place in found.used if place >= LOCAL),
        tuple(dict.fromkeys((*settled, *found.conditions))),
        " and ".join(dict.fromkeys(laws)) or found.method,
        tuple(dict.fromkeys((*found.laws, *laws))),
    )


def _grounds(lemma: Lemma, task: Task, budget: Budget) -> Sources | None:
    """The assumptions from which the premises follow with no further condition, if they do."""
    sources: Sources = frozenset()
    for premise in lemma.premises:
        if premise in task.given:
            sources = sources.union(*(own for statement, own in task.assumptions if statement == premise))
            continue
        found = None
        with budget.at_most(GLANCE_WORK):
            found = Attempt(replace(task, claim=premise), budget).run()
        if found is None or found.conditions:
            return None
        sources |= found.used
    return sources
