"""Where a claim may hold at values as near as one likes, and yet fail."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.calculus import Expectation, Limit, Where
from derive.language.definitions import unfold
from derive.language.expr import Constant, Expr, Kind, Relation, Statement
from derive.language.matrices import Apply, Cases, Indicator
from derive.language.statements import Property, Quality

_STRICT_QUALITIES = frozenset(
    {Quality.POSITIVE, Quality.PROBABILITY, Quality.INVERTIBLE, Quality.POSITIVE_DEFINITE, Quality.FULL_COLUMN_RANK}
)


def is_strict(claim: Statement) -> bool:
    if isinstance(claim, Property):
        return claim.quality in _STRICT_QUALITIES
    return isinstance(claim, Relation) and claim.comparison in ("<", ">", "!=")


def passes_to_a_limit(claim: Statement) -> bool:
    """As a series and an integral to infinity do too. The limit of continuous terms need not be continuous."""
    return any(isinstance(part, Limit) or part == Constant("infinity") for part in unfold(claim).walk())


def has_limit_of_unknowns(claim: Statement) -> bool:
    """Real numbers, or a law, whose tails no trial has."""
    limits = [part for part in unfold(claim).walk() if isinstance(part, Limit)]
    has_law = any(isinstance(part, Expectation) and not part.law for limit in limits for part in limit.walk())
    return has_law or any(symbol.kind is Kind.REAL for limit in limits for symbol in limit.free_symbols)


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
