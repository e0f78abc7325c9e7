"""Where a claim may hold at values as near as one likes, and yet fail."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.calculus import Where
from derive.language.definitions import unfold
from derive.language.expr import Expr, Relation, Statement
from derive.language.matrices import Apply, Cases, Indicator
from derive.language.statements import Property, Quality

_STRICT_QUALITIES = frozenset(
    {Quality.POSITIVE, Quality.PROBABILITY, Quality.INVERTIBLE, Quality.POSITIVE_DEFINITE, Quality.FULL_COLUMN_RANK}
)


def is_strict(claim: Statement) -> bool:
    if isinstance(claim, Property):
        return claim.quality in _STRICT_QUALITIES
    return isinstance(claim, Relation) and claim.comparison in ("<", ">", "!=")


def jumps(claim: Statement) -> Iterator[Expr]:
    """The quantities at whose zeros a sign, an indicator or a choice between cases changes its value."""
    for part in unfold(claim).walk():
        conditions: list[Statement] = []
        if isinstance(part, Apply) and part.function == "sign":
            yield part.arguments[0]
        elif isinstance(part, Indicator | Where):
            conditions = [part.condition]
        elif isinstance(part, Cases):
            conditions = [condition for _, condition in part.branches]
        tests = (test for condition in conditions for test in condition.walk() if isinstance(test, Relation))
        yield from (test.left - test.right for test in tests if test.left.shape == test.right.shape)
