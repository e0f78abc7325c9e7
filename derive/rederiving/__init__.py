"""SymPy as a third witness: a script for each result, and what came of running it. The prover takes no part."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from derive.bridge import CannotTranslate
from derive.bridge.budget import OverBudget
from derive.language.definitions import Definition
from derive.rederiving.goals import Goal
from derive.rederiving.running import BUDGET, passes
from derive.rederiving.script import Script, write_script

__all__ = ["Goal", "Reason", "Rederivation", "rederive"]


class Reason(StrEnum):
    """Why SymPy does not agree, as a page says it."""

    DISAGREES = "The script fails, and SymPy found values at which the result is false."
    NO_METHOD = "The result needs a kind of argument that cannot be put to SymPy as a calculation."
    OVER_BUDGET = "SymPy did not finish within its budget of work."
    UNSETTLED = "SymPy could not complete the check, and found no values at which the result is false."


@dataclass(frozen=True)
class Rederivation:
    """`script` is the source that was run, kept if it decided the matter. `sizes` reads like "n = 2, m = 3".

    There is a `reason` unless SymPy agrees.
    """

    script: str | None
    sizes: str = ""
    reason: Reason | None = None

    @property
    def agrees(self) -> bool | None:
        return True if self.reason is None else False if self.reason is Reason.DISAGREES else None


def rederive(title: str, goals: Sequence[Goal], named: Sequence[Definition] = (), budget: int = BUDGET) -> Rederivation:
    """Write the script and run it. Where a goal holds the body of a `named` definition, the script uses the name."""
    try:
        script = write_script(title, goals, named)
    except CannotTranslate:
        return Rederivation(None, reason=Reason.NO_METHOD)
    reason = _reason(script, goals, budget)
    is_decided = reason in (None, Reason.DISAGREES)
    return Rederivation(script.source, script.sizes_in_words, reason) if is_decided else Rederivation(None, "", reason)


def _reason(script: Script, goals: Sequence[Goal], budget: int) -> Reason | None:
    try:
        if passes(script.source, budget):
            return None
        shortfall = Reason.UNSETTLED
    except OverBudget:
        shortfall = Reason.OVER_BUDGET
    # A check also fails where SymPy's simplification falls short, and that must not be called a disagreement.
    from derive.rederiving.refuting import is_refuted

    return Reason.DISAGREES if is_refuted(goals, script.sizes, budget) else shortfall
