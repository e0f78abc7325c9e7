"""A budget for the searches of one link. It counts work, so the same note gets the same verdicts on any machine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from derive.judge import probe
from derive.language.calculus import Derivative, Expectation, Integral, Limit, Optimum, Root
from derive.language.expr import Relation, Statement

# In parts of a formula given a meaning or evaluated once.
FOR_READINGS = 14_000
FOR_EVIDENCE = 14_000
FOR_A_REPAIR = 80_000

_SOLVED_BY_ITERATION = 12
_INTEGRATED = 36
_WEIGHTS = {
    Derivative: 2,
    Expectation: 2,
    Integral: _INTEGRATED,
    **dict.fromkeys((Limit, Optimum, Root), _SOLVED_BY_ITERATION),
}


@dataclass
class Effort:
    left: int

    @property
    def is_spent(self) -> bool:
        return self.left <= 0

    def probe(self, claim: Statement, assumptions: Sequence[Statement], seed: int) -> bool | None:
        parts = [part for statement in (claim, *assumptions) for part in statement.walk()]
        weight = max(_WEIGHTS.get(type(part), 1) for part in parts)
        has_equation = any(
            isinstance(part, Relation) and part.comparison == "=" for a in assumptions for part in a.walk()
        )
        self.left -= len(parts) * max(weight, _SOLVED_BY_ITERATION * has_equation) // 2
        return probe(claim, assumptions, seed=seed)
