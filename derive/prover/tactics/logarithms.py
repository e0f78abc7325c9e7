"""A bound on a logarithm is a bound on its argument, since exp keeps order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.language import build
from derive.language.definitions import unfold
from derive.language.expr import Expr, Relation
from derive.language.matrices import Apply
from derive.prover.tactics.attempt import Task
from derive.prover.tactics.termwise import Part

BY_EXPONENTIALS = "taking exp of both sides"


def plans(task: Task) -> Iterator[list[Part]]:
    claim = task.claim
    if isinstance(claim, Relation) and claim.left.is_scalar and claim.comparison != "=":
        sides = (unfold(claim.left), unfold(claim.right))
        if any(map(_argument_of_log, sides)):
            left, right = (_argument_of_log(side) or build.exp(side) for side in sides)
            yield [Part(replace(task, claim=replace(claim, left=left, right=right)))]


def _argument_of_log(side: Expr) -> Expr | None:
    return side.arguments[0] if isinstance(side, Apply) and side.function == "log" else None
