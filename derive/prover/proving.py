"""The way in: the tactics, and then what they leave open about entropies and optima."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derive.language import build
from derive.language.calculus import Optimum
from derive.language.expr import ONE, Kind, Statement
from derive.prover import trees
from derive.prover.budget import OutOfWork
from derive.prover.computing.workspace import simplify
from derive.prover.outcome import CannotCompute, Proof, Unproved
from derive.prover.tactics import claims
from derive.prover.tactics.shannon import by_shannon


def prove(claim: Statement, assumptions: Sequence[Statement] = ()) -> Proof | Unproved:
    """Prove a claim for all sizes, wherever its expressions are defined."""
    outcome = claims.prove(claim, assumptions)
    if isinstance(outcome, Unproved):
        with suppress(OutOfWork, RecursionError):
            if proof := by_shannon(claim, assumptions):
                return proof
            # A claim about an optimum takes it to exist. For a quadratic that is a condition, which a proof must list.
            if curvatures := list(dict.fromkeys(_curvatures(claim, assumptions))):
                return claims.prove(claim, [*assumptions, *curvatures])
    return outcome


def _curvatures(claim: Statement, assumptions: Sequence[Statement]) -> Iterator[Statement]:
    """A quadratic has one least point exactly where its Hessian is positive definite."""
    for part in trees.parts(claim, bound=False):
        if isinstance(part, Optimum) and part.variable.kind is Kind.REAL and not part.variable.axes:
            if part.variable.shape[1] == ONE:
                half = build.hessian(part.body, part.variable) / 2
                with suppress(CannotCompute):
                    curvature = simplify(half if part.sense == "min" else -half, assumptions)
                    if curvature.free_symbols and part.variable not in curvature.free_symbols:
                        yield curvature > 0 if curvature.is_scalar else build.positive_definite(curvature)
