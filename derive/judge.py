"""The only place that makes a verdict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache
from typing import Any

from derive import proposing, reasons
from derive.language.calculus import Reduction
from derive.language.definitions import rewritten, unfold
from derive.language.expr import Expr, Kind, Relation, Statement, Symbol
from derive.language.jumps import has_limit_of_unknowns, is_strict, jumps
from derive.language.node import Node
from derive.language.printing import text, to_unicode
from derive.language.statements import All
from derive.language.translate import (
    Obligation,
    StandIn,
    evaluate,
    groups,
    obligations,
    plain_matrix,
    scientific,
    stand_in,
    values_at,
)
from derive.prover import Proof, Unproved, by_antiderivatives, by_telescoping, prove
from numeric.budget import CLAIM_WORK, PROBE_WORK, TRIAL_WORK, Budget, NoValue, OverBudget
from numeric.searching.confirmation import Confirmation
from numeric.searching.divergence import diverges_somewhere
from numeric.searching.glance import glance, seems_impossible
from numeric.searching.scrutiny import scrutinise
from numeric.searching.trials import Evidence, Trials

__all__ = [
    "Counterexample",
    "Judgement",
    "Verdict",
    "annotated",
    "cross_examine",
    "evaluate",
    "given",
    "ill_formed",
    "judge",
    "probe",
    "undecided",
]

TOO_DEEP = "It is nested too deeply to be evaluated."
CONVERGENCE = " Values at which an integral or a series diverges are left out."
WELL_BEHAVED = (
    "No proof was found. It held for the functions tried, but those are all small and vanish or fall far out."
)
FEW_OUTCOMES = "No proof was found. It held where it was tried, but only a rare outcome could show it false."
TIES = "No proof was found. It held where it was tried, but trials cannot show that its sides are never equal."
LIMIT_MAY_JUMP = "No proof was found. It held where it was tried, but a limit can jump at values that no trial meets."
EXISTENCE = " Values at which an optimum or a root does not exist, or is not the only one, are left out."


class Verdict(StrEnum):
    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    UNDECIDED = "undecided"
    GIVEN = "given"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.CHECKED)

    @property
    def is_error(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)


@dataclass(frozen=True)
class Counterexample:
    """Plain data that JSON can hold: a number, a list for a vector, a list of rows for a matrix.

    `values` is keyed by each symbol's LaTeX name, sizes first. An arbitrary function or law is a line of text.
    """

    values: Mapping[str, Any]
    left: Any
    right: Any


@dataclass(frozen=True)
class Judgement:
    """`reason` is a sentence for a student. `conditions` are the assumptions used and the proof's side conditions."""

    verdict: Verdict
    reason: str
    conditions: tuple[Statement, ...] = ()
    counterexample: Counterexample | None = None
    trials: int = 0
    laws: tuple[str, ...] = ()  # the named rules that a proof applied
    diverges: bool = False  # an integral, series or limit in it was seen to, at values that the assumptions allow


def judge(
    claim: Statement,
    assumptions: Sequence[Statement] = (),
    *,
    seed: int = 0,
    instance: Mapping[Symbol, Any] | None = None,
    theorem: str | None = None,
) -> Judgement:
    """Judge a claim for all sizes.

    `instance` is a suspected counterexample, tried first. A claim that leans on a named `theorem` is at best checked.
    """
    work = Budget(CLAIM_WORK)
    try:
        if not instance and (general := stand_in(claim, assumptions)):
            return _at_large_sizes(claim, assumptions, general, seed, theorem, work)
        return _judge(claim, assumptions, seed, instance, theorem, work)
    except RecursionError:
        return undecided(TOO_DEEP)


def probe(claim: Statement, assumptions: Sequence[Statement] = (), *, seed: int = 0) -> bool | None:
    """A quick look at a few random points, for searches: True, False, or None where nothing could be evaluated.

    It is no verdict. Whatever a search finds goes to `judge`.
    """
    try:
        if general := stand_in(claim, assumptions):
            claim, assumptions = general.claim, general.assumptions
        answers, work = [], Budget(PROBE_WORK)
        for obligation in obligations(claim, assumptions):
            answers.append(glance(obligation.problem, seed, work))
            if answers[-1] is False:
                return False
    except (NoValue, RecursionError):
        return None
    return None if None in answers else True


def cross_examine(claim: Statement, assumptions: Sequence[Statement] = (), *, seed: int = 0) -> Judgement:
    """As `judge`, but the prover is heard on a refuted claim too, so that a false proof shows as a disagreement."""
    judgement = judge(claim, assumptions, seed=seed)
    if judgement.verdict.is_error and isinstance(proof := prove(claim, assumptions), Proof):
        under_conditions = _under_conditions(claim, tuple(assumptions), proof, seed, Budget(CLAIM_WORK))
        if any(trials.evidence.counterexample for _, trials in under_conditions):
            return undecided(DISAGREEMENT)
    return judgement


def annotated(judgement: Judgement, note: str) -> Judgement:
    """The same verdict, with one more sentence after its reason."""
    return replace(judgement, reason=f"{judgement.reason} {note}")


def given(reason: str) -> Judgement:
    return Judgement(Verdict.GIVEN, reason)


def undecided(reason: str) -> Judgement:
    return Judgement(Verdict.UNDECIDED, reason)


def ill_formed(reason: str) -> Judgement:
    return Judgement(Verdict.ILL_FORMED, reason)


Hearing = tuple[Obligation, Trials]

DISAGREEMENT = (
    "The prover accepts this, but the numbers give a counterexample. That is a bug in derive, not a finding about the "
    "claim; please report it."
)


def _at_large_sizes(
    claim: Statement, assumptions: Sequence[Statement], general: StandIn, seed: int, theorem: str | None, work: Budget
) -> Judgement:
    """What holds for all sizes holds for the written ones, but a counterexample must have those."""
    overall = _judge(general.claim, general.assumptions, seed, None, theorem, work)
    smaller = f"with smaller sizes in place of {', '.join(map(text, general.sizes))}"
    conditions = None
    if overall.verdict is Verdict.CHECKED:
        conditions = tuple(each for each in assumptions if general.general(each) in overall.conditions)
    elif overall.verdict is Verdict.PROVED and isinstance(proof := prove(claim, assumptions), Proof):
        are_met = all(general.general(each) in overall.conditions for each in proof.conditions)
        conditions = proof.conditions if are_met else None
    if conditions is not None:
        return annotated(replace(overall, conditions=conditions), f"It was tried {smaller}.")
    exact = _judge(claim, assumptions, seed, None, theorem, work)
    is_suspect = exact.verdict is Verdict.UNDECIDED and overall.verdict.is_error
    return annotated(exact, f"It is false {smaller}.") if is_suspect else exact


def _judge(
    claim: Statement,
    assumptions: Sequence[Statement],
    seed: int,
    instance: Mapping[Symbol, Any] | None,
    theorem: str | None,
    work: Budget,
) -> Judgement:
    try:
        return _by_trials(claim, tuple(assumptions), seed, instance, theorem, work)
    except NoValue as obstacle:
        return _unevaluated(claim, assumptions, obstacle, theorem)


def _by_trials(
    claim: Statement,
    assumptions: tuple[Statement, ...],
    seed: int,
    instance: Mapping[Symbol, Any] | None,
    theorem: str | None,
    work: Budget,
) -> Judgement:
    parts = list(obligations(claim, assumptions))
    for group in dict.fromkeys(group for part in parts for group in groups(part.unrelated)):
        if _is_impossible(group, work):
            return undecided(reasons.impossible(group))
    for part in parts:
        if instance and (found := Trials(part.at(instance), seed, work).run(plans_wanted=1).counterexample):
            return _refuted(part, found)
    hearings = []
    for part in parts:
        work.spend(0)
        hearings.append((part, trials := Trials(part.problem, seed, work)))
        if found := trials.run().counterexample:
            return _refuted(part, found) if instance else _left_over(_refuted(part, found), part)
    for _, trials in hearings:
        if stray := trials.evidence.stray:
            return ill_formed(f"An index is out of range in {text(stray.data)}.")
    return _unrefuted(claim, assumptions, hearings, seed, theorem, work)


def _unrefuted(
    claim: Statement,
    assumptions: tuple[Statement, ...],
    hearings: list[Hearing],
    seed: int,
    theorem: str | None,
    work: Budget,
) -> Judgement:
    for part, trials in hearings:
        if shortfall := reasons.shortfall(part, trials.evidence):
            if trials.evidence.obstacle and not (trials.evidence.trials or trials.evidence.doubts):
                raise trials.evidence.obstacle
            return undecided(shortfall)
    proof = Unproved("") if theorem else prove(claim, assumptions)
    if isinstance(proof, Unproved) and not theorem:
        closed = by_antiderivatives(claim, assumptions, proposing.antiderivative)
        proof = closed or by_telescoping(claim, assumptions, proposing.antidifference) or proof
    if isinstance(proof, Proof) and (judgement := _proved(claim, assumptions, proof, hearings, seed, work)):
        return judgement
    for part, trials in hearings:
        try:
            scrutinise(trials)
        except NoValue as obstacle:
            return undecided(f"No proof was found, and {obstacle}.")
        if found := trials.evidence.counterexample:
            return _refuted(part, found)
    if any(part.may_turn_on_tails for part, _ in hearings):
        return undecided(WELL_BEHAVED)
    if any(part.may_turn_on_rare_outcomes for part, _ in hearings):
        return undecided(FEW_OUTCOMES)
    if any(_may_turn_on_a_tie(part, seed, work) for part, _ in hearings):
        return undecided(TIES)
    count = sum(trials.evidence.trials for _, trials in hearings)
    theorem = theorem or _by_sympy(claim, assumptions)
    if not theorem and has_limit_of_unknowns(claim):
        return undecided(LIMIT_MAY_JUMP)
    basis = f"It rests on {theorem}" if theorem else "No proof was found"
    used = tuple(dict.fromkeys(each for each in assumptions if any(part.uses(each) for part, _ in hearings)))
    proviso = CONVERGENCE * any(part.problem.may_diverge for part, _ in hearings)
    proviso += EXISTENCE * any(part.problem.may_lack_a_solution for part, _ in hearings)
    reason = f"{basis}; {_agreement(hearings, count)}.{proviso}"
    diverges = any(diverges_somewhere(trials) for _, trials in hearings)
    return Judgement(Verdict.CHECKED, reason, used, trials=count, diverges=diverges)


def _may_turn_on_a_tie(part: Obligation, seed: int, work: Budget) -> bool:
    """Whether the claim could fail where two values merely touch, as at the least of x log x. No trial lands there."""
    if not part.problem.has_continuum:
        return False
    real = (gap for gap in jumps(part.claim) if any(symbol.kind is Kind.REAL for symbol in gap.free_symbols))
    # Where a gap changes sign, the trials have been to its zeros.
    return is_strict(part.claim) or any(
        probe(weak, part.assumptions, seed=seed)
        and isinstance(prove(strict, part.assumptions), Unproved)
        and not _judge(weak, part.assumptions, seed, None, None, work).verdict.is_error
        for gap in dict.fromkeys(real)
        if gap.is_scalar
        for strict, weak in ((gap > 0, gap >= 0), (gap < 0, gap <= 0))
    )


def _by_sympy(claim: Statement, assumptions: Sequence[Statement]) -> str | None:
    """What SymPy says of a limit, a series or an integral, if the claim follows from that."""
    values: dict[Node, Expr] = dict(proposing.closed_forms(claim).items())
    if not values:
        return None
    proof = prove(rewritten(unfold(claim), lambda part: values.get(part, part)), assumptions)
    # SymPy gives a limit's usual value, and where that has none the limit may have another.
    if isinstance(proof, Unproved) or (has_limit_of_unknowns(claim) and not {*proof.conditions} <= {*assumptions}):
        return None
    return "SymPy, which finds " + " and ".join(f"{text(part)} = {text(value)}" for part, value in values.items())


def _unevaluated(
    claim: Statement, assumptions: Sequence[Statement], obstacle: NoValue, theorem: str | None
) -> Judgement:
    """Where the witness has no method, a proof stands alone, unless it has conditions that would need a witness."""
    if not isinstance(obstacle, OverBudget) and not theorem:
        proof = prove(claim, assumptions)
        if isinstance(proof, Proof) and not proof.conditions:
            return Judgement(
                Verdict.PROVED,
                f"Proved for all sizes ({proof.method}). {reasons.not_evaluated(obstacle)}",
                laws=proof.laws,
            )
    return undecided(reasons.not_evaluated(obstacle))


def _proved(
    claim: Statement, assumptions: tuple[Statement, ...], proof: Proof, hearings: list[Hearing], seed: int, work: Budget
) -> Judgement | None:
    """None where the proof's own conditions could not be met: it may then be about nothing at all."""
    side_conditions = [condition for condition in proof.conditions if condition not in assumptions]
    count = _trials_meeting(side_conditions, hearings)
    if not count:
        hearings = list(_under_conditions(claim, assumptions, proof, seed, work))
        if any(trials.evidence.counterexample for _, trials in hearings):
            return undecided(DISAGREEMENT)
        if not any(_is_impossible(group, work) for part, _ in hearings for group in groups(part.unrelated)):
            count = _trials_meeting([], hearings)
    reason = f"Proved for all sizes ({proof.method}); {_agreement(hearings, count)}."
    return Judgement(Verdict.PROVED, reason, proof.conditions, trials=count, laws=proof.laws) if count else None


def _trials_meeting(conditions: list[Statement], hearings: list[Hearing]) -> int:
    """How many of the agreeing trials meet the conditions, or 0 if they are too few or too alike to be a witness."""
    count = 0
    for part, trials in hearings:
        evidence = trials.evidence
        if conditions:
            try:
                condition = part.condition(conditions)
                evidence = trials.where(condition) if condition else Evidence()
            except NoValue:
                return 0
        if reasons.shortfall(part, evidence):
            return 0
        count += evidence.trials
    return count


def _under_conditions(
    claim: Statement, assumptions: tuple[Statement, ...], proof: Proof, seed: int, work: Budget
) -> Iterator[Hearing]:
    for part in obligations(claim, (*assumptions, *proof.conditions)):
        trials = Trials(part.problem, seed, work)
        trials.run(plans_wanted=2)
        yield part, trials


def _is_impossible(assumptions: tuple[Statement, ...], work: Budget) -> bool:
    """Whether no data was found that meets assumptions which have nothing to do with the claim.

    A remembered answer is charged for too, so that no verdict depends on what was judged before.
    """
    answer, cost = _search_for_data(assumptions)
    work.spend(cost)
    return answer


@lru_cache(maxsize=1024)
def _search_for_data(assumptions: tuple[Statement, ...]) -> tuple[bool, int]:
    work = Budget(TRIAL_WORK)
    try:
        answer = seems_impossible(Obligation(All(()), assumptions).problem, work)
    except NoValue:
        answer = False
    return answer, TRIAL_WORK - max(work.left, 0)


def _agreement(hearings: list[Hearing], count: int) -> str:
    if not any(part.problem.variables for part, _ in hearings):
        return "its value was computed, and agrees"
    sizes = " at several sizes" if any(part.problem.sizes for part, _ in hearings) else ""
    return f"{count} random trials{sizes} agree"


def _refuted(part: Obligation, found: Confirmation) -> Judgement:
    left, right = (plain_matrix(side[0]) for side in found.sides)
    counterexample = Counterexample(values_at(part, found.points), left, right)
    reason = reasons.failure(part.claim, bool(counterexample.values))
    if left == right and isinstance(part.claim, Relation) and part.claim.comparison in ("=", "<=", ">="):
        reason += f" They are {scientific(found.gap.item(), 3)} apart, too little to show."
    return Judgement(Verdict.REFUTED, reason, counterexample=counterexample)


def _left_over(refutation: Judgement, part: Obligation) -> Judgement:
    """A false equation is ill-formed if an index has strayed out of its sum, or into another, on one side alone."""
    claim = part.claim
    if not isinstance(claim, Relation):
        return refutation
    one_sided = claim.left.free_symbols ^ claim.right.free_symbols
    one_sided -= {symbol for assumption in part.assumptions for symbol in assumption.free_symbols}
    sums = [node for node in claim.walk() if isinstance(node, Reduction)]
    for index in sorted(
        (symbol for symbol in one_sided if symbol.kind is Kind.INDEX and not symbol.axes),
        key=lambda symbol: symbol.name,
    ):
        if any(index == total.variable or index in total.body.free_symbols for total in sums):
            reason = f"The index {to_unicode(index.name)} is left over on one side: nothing there sums over it."
            return replace(refutation, verdict=Verdict.ILL_FORMED, reason=reason)
    return refutation
