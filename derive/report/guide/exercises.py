"""Exercises to find the slip: a few lines of a derivation, one changed in a way that the judge has refuted."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from derive.derivation import Role, Step, WorkedResult
from derive.judge import Counterexample, Verdict, judge, probe
from derive.language.definitions import Definition
from derive.language.expr import Mul, Relation, Statement
from derive.language.mutants import Mutant, Slip, mutants
from derive.language.node import Node
from derive.language.printing import latex, text
from derive.language.statements import Equivalent, Implies
from derive.report.guide import names

PER_CHAPTER = 2
FEWEST_LINES, MOST_LINES = 3, 5
MOST_LOST = 6  # characters that a slip may take from its line
ATTEMPTS = 6  # mutants tried for one result


@dataclass(frozen=True)
class Exercise:
    """`lines[place]` is the refuted mutant of `original`. `givens` are the assumptions and the names used."""

    result: str
    givens: tuple[Step, ...]
    lines: tuple[Step, ...]
    place: int
    original: Step
    kind: Slip

    @property
    def definitions(self) -> list[Definition]:
        """The names that the derivation takes from its chapter, and so are not among the givens."""
        given = [step.formula for step in self.givens]
        return [
            each for each in names.definitions([*given, *(line.formula for line in self.lines)]) if each not in given
        ]

    @property
    def counterexample(self) -> Counterexample:
        slip = self.lines[self.place]
        assert slip.judgement.counterexample and isinstance(slip.formula, Statement)
        return names.by_member(slip.judgement.counterexample, [slip.formula, *self.lines[-1].assumptions])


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
            return Exercise(worked.result.id, _givens(worked, claims), lines, place, original, mutant.kind)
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


def _givens(worked: WorkedResult, claims: Sequence[Step]) -> tuple[Step, ...]:
    assumptions = claims[-1].assumptions
    wanted = {*assumptions, *names.definitions([*assumptions, *(claim.formula for claim in claims)])}
    before = worked.steps[: worked.steps.index(claims[-1])]
    return tuple(step for step in before if step.role is not Role.CLAIM and step.formula in wanted)


def _candidates(claims: Sequence[Step], chance: random.Random) -> Iterator[tuple[int, Mutant[Statement]]]:
    """A kind is drawn before a mutant, or signs and factors would crowd out the rest."""
    for place in chance.sample(range(len(claims)), len(claims)):
        claim = claims[place].formula
        assert isinstance(claim, Statement)
        if any(_shows(other, _end(claim)) for other in claims if other is not claims[place]):
            continue  # another option would be the slip's own correction
        found = [mutant for mutant in mutants(claim) if _start(mutant.tree) == _start(claim)]
        chance.shuffle(found)
        kinds = chance.sample(list(Slip), len(Slip))
        found.sort(key=lambda mutant: kinds.index(mutant.kind))
        for mutant in islice((each for each in found if _is_plausible(each.tree, claim)), 2):
            yield place, mutant


def _start(claim: Statement) -> Node | None:
    """What a line starts from. A slip is in what it arrives at."""
    return (
        claim.left
        if isinstance(claim, Relation | Equivalent)
        else claim.premise
        if isinstance(claim, Implies)
        else None
    )


def _end(claim: Statement) -> Node:
    """What a line arrives at."""
    if isinstance(claim, Relation | Equivalent):
        return claim.right
    return claim.conclusion if isinstance(claim, Implies) else claim


def _shows(line: Step, tree: Node) -> bool:
    """Whether the line prints the tree, as a whole side or, unless it is a mere name, as a part of one."""
    assert isinstance(line.formula, Statement)
    start = None if line.continues else _start(line.formula)
    sides = [side for side in (start, _end(line.formula)) if side is not None]
    parts = [part for side in sides for part in side.walk()] if tree.children else sides
    return latex(tree) in map(latex, parts)


def _is_plausible(mutant: Statement, claim: Statement) -> bool:
    """A slip that people make: something small is forgotten, two things change places, or a sign turns over.

    Anything new, such as a stray 2 or a bracket round nothing, would give the line away without any thought.
    """
    changed, original = _signs(mutant), _signs(claim)
    lost = (original - changed).total()
    is_small = lost <= MOST_LOST and 3 * lost <= original.total() - _signs(_start(claim)).total()
    shows = latex(mutant) != latex(claim)
    return shows and is_small and changed <= original and _nested_products(mutant) <= _nested_products(claim)


def _signs(tree: Node | None) -> Counter[str]:
    """What is printed, counting + and − as one sign."""
    return Counter(text(tree).replace("−", "+").replace(" ", "") if tree is not None else "")


def _nested_products(claim: Statement) -> int:
    return sum(isinstance(factor, Mul) for part in claim.walk() if isinstance(part, Mul) for factor in part.factors)
