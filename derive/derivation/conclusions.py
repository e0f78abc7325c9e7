"""Which of a derivation's claims SymPy is asked to re-derive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.derivation.steps import Role, Step, whole_chain
from derive.language.calculus import Derivative, Integral, Limit
from derive.language.definitions import unfold
from derive.language.expr import ONE, Relation, Statement
from derive.language.statements import Equivalent
from derive.rederiving import Goal
from derive.rederiving.goals import is_equation


def goals_of(steps: Sequence[Step], headlines: Sequence[Step]) -> list[Goal]:
    """The headlines, and the derivatives, integrals, limits and solutions on the way to them.

    A headline that is a definition or an update rule claims nothing, so then every claim of the derivation is a goal.
    """
    wants_all = any(headline.role is not Role.CLAIM for headline in headlines)
    concluded = {(headline.formula, headline.assumptions) for headline in headlines}
    answers = {_answer(headline) for headline in headlines} - {None}
    goals: list[Goal] = []
    for chain in _chains(steps):
        wholes = [whole_chain(chain[:end]) for end in range(1, len(chain) + 1)]
        ends = [end for end, whole in enumerate(wholes, 1) if (whole.formula, whole.assumptions) in concluded]
        for end in [*ends, len(chain)] if wants_all else ends:
            goals += _links(chain[:end])
        if not ends and not wants_all and _is_calculation(chain) and _answer(chain[0]) not in answers:
            goals.append(next(_links(chain)))
    return list(dict.fromkeys(goals))


def _answer(step: Step) -> Statement | None:
    """What the step solves an equation for. SymPy need not find one solution twice."""
    return unfold(step.formula.right) if isinstance(step.formula, Equivalent) else None


def _is_calculation(chain: Sequence[Step]) -> bool:
    claim = chain[0].formula
    assert isinstance(claim, Statement)
    has_calculus = any(isinstance(part, Derivative | Integral | Limit) for part in unfold(claim).walk())
    return chain[0].computed or (has_calculus and is_equation(claim))


def _chains(steps: Sequence[Step]) -> list[list[Step]]:
    chains: list[list[Step]] = []
    for step in steps:
        if step.continues:
            chains[-1].append(step)
        elif step.role is Role.CLAIM:
            chains.append([step])
    return chains


def _links(chain: Sequence[Step]) -> Iterator[Goal]:
    """A run of equations is one goal, so SymPy finds its own way between the ends. An inequality is a goal alone."""
    run: list[Goal] = []
    for step in chain:
        assert isinstance(step.formula, Statement)
        goal = Goal(step.formula, step.assumptions)
        if run and is_equation(run[-1].claim) and is_equation(goal.claim) and not _is_entangled(goal):
            first = run.pop()
            assert isinstance(first.claim, Relation) and isinstance(goal.claim, Relation)
            assumptions = tuple(dict.fromkeys(first.assumptions + goal.assumptions))
            goal = Goal(Relation("=", first.claim.left, goal.claim.right), assumptions)
        run.append(goal)
    yield from run


def _is_entangled(goal: Goal) -> bool:
    """Under an assumed equation between matrices, the way between the ends is too dear to find."""
    return any(
        isinstance(each, Relation) and is_equation(each) and ONE not in each.left.shape for each in goal.assumptions
    )
