"""A cheap first look at the many variants of one false claim. Like a probe, it gives no verdict."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derive.language.expr import Statement
from derive.language.translate import obligations, stand_in
from numeric.budget import NoValue
from numeric.searching.sieve import failing_points, holds_there


def sieve(claim: Statement, assumptions: Sequence[Statement], seed: int) -> Callable[[Statement], bool | None] | None:
    """A test of whether a variant holds where the claim fails. None if no such points were found."""
    try:
        parts = [] if stand_in(claim, assumptions) else list(obligations(claim, assumptions))
        frame = failing_points(parts[0].problem, seed) if len(parts) == 1 else None
    except (NoValue, RecursionError):
        return None
    if frame is None:
        return None

    def passes(variant: Statement) -> bool | None:
        try:
            return holds_there(frame, parts[0].translator.term(variant))
        except (NoValue, RecursionError):
            return None

    return passes
