"""Exercises to find the slip: a few lines of a derivation, one changed in a way that the judge has refuted."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from derive.derivation import Role, Step, WorkedResult
from derive.judge import Verdict, judge, probe
from derive.language.expr import Relation, Statement
from derive.language.mutants import Mutant, Slip, mutants
from derive.language.printing import latex
from derive.language.statements import Equivalent, Implies

PER_CHAPTER = 2
FEWEST_LINES, MOST_LINES = 3, 5
ATTEMPTS = 6  # mutants tried for one result


@dataclass(frozen=True)
class Exercise:
    """`lines[place]` is the refuted mutant of `original`. `givens` are the definitions and assumptions in force."""

    result: str
    givens: tuple[Step, ...]
    lines: tuple[Step, ...]
    place: int
    original: Step
    kind: Slip


def exercises(results: Sequence[WorkedResult], seed: int) -> tuple[Exercise, ...]:
    """From the longest derivations, in the chapter's order."""
    holding = [worked for worked in results if worked.verdict.holds]
    longest_first = sorted(holding, key=lambda worked: -len(_claims(worked)))
    made = list(islice(filter(None, (exercise(worked, seed) for worked in longest_first)), PER_CHAPTER))
    order = [worked.result.id for worked in results]
    return tuple(sorted(made, key=lambda each: order.index(each.result)))


def exercise(worked: WorkedResult, seed: int) -> Exercise | None:
    claims = _claims(worked)[:MOST_LINES]
    if len(claims) < FEWEST_LINES:
        return None
    assumptions = claims[-1].assumptions  # all that the student is given, and so all that a counterexample must meet
    chance = random.Random(f"{seed} {worked.result.id}")
    for place, mutant in islice(_candidates(claims, chance), ATTEMPTS):
        original = claims[place]
        if probe(mutant.tree, assumptions, seed=seed) is not False:
            continue
        judgement = judge(mutant.tree, assumptions, seed=seed)
        if judgement.verdict is Verdict.REFUTED:
            lines = (*claims[:place], replace(original, formula=mutant.tree, judgement=judgement), *claims[place + 1 :])
            return Exercise(worked.result.id, _givens(worked, claims[-1]), lines, place, original, mutant.kind)
    return None


def _claims(worked: WorkedResult) -> list[Step]:
    """The longest run of claims that can share one list of givens: no case ends among them."""
    runs: list[list[Step]] = [[]]
    for step in worked.steps:
        if step.role is Role.CLAIM:
            if runs[-1] and not set(runs[-1][-1].assumptions) <= set(step.assumptions):
                runs.append([])
            if runs[-1] or not step.continues:
                runs[-1].append(step)
    return max(runs, key=len)


def _givens(worked: WorkedResult, last: Step) -> tuple[Step, ...]:
    before = worked.steps[: worked.steps.index(last)]
    return tuple(
        step
        for step in before
        if step.role is Role.DEFINITION or (step.role is not Role.CLAIM and step.formula in last.assumptions)
    )


def _candidates(claims: Sequence[Step], chance: random.Random) -> Iterator[tuple[int, Mutant[Statement]]]:
    """A kind is drawn before a mutant, or signs and factors would crowd out the rest."""
    for place in chance.sample(range(len(claims)), len(claims)):
        claim = claims[place].formula
        assert isinstance(claim, Statement)
        found = [mutant for mutant in mutants(claim) if _start(mutant.tree) == _start(claim)]
        chance.shuffle(found)
        kinds = chance.sample(list(Slip), len(Slip))
        found.sort(key=lambda mutant: kinds.index(mutant.kind))
        for mutant in islice((each for each in found if _is_plausible(each.tree, claim)), 2):
            yield place, mutant


def _start(claim: Statement) -> object:
    """What a line starts from. A slip is in what it arrives at."""
    return (
        claim.left
        if isinstance(claim, Relation | Equivalent)
        else claim.premise
        if isinstance(claim, Implies)
        else None
    )


def _is_plausible(mutant: Statement, claim: Statement) -> bool:
    """It shows, but it neither loses much of the line nor gives itself away by an extra bracket or a 2/2."""
    changed, original = latex(mutant), latex(claim)
    adds_nothing = all(changed.count(sign) <= original.count(sign) for sign in ("(", r"\cdot", r"\frac{2}{2}"))
    return changed != original and adds_nothing and len(changed) > 0.7 * len(original)
