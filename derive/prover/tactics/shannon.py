"""Comparisons of entropies, as sums of Shannon's basic inequalities and the hypotheses, by an exact linear program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations

from derive.language.definitions import Call
from derive.language.expr import Add, Div, Expr, Mul, Neg, Number, Relation, Statement
from derive.language.independence import MOST_VARIABLES, Names
from derive.language.information import Information
from derive.prover.budget import SIMPLEX_WORK, Budget
from derive.prover.citing import Law
from derive.prover.deciding.simplex import combination
from derive.prover.lowering import assuming
from derive.prover.outcome import Proof

Linear = dict[Names, Fraction]  # of the joint entropies; the constant is under the empty set
_CONSTANT: Names = frozenset()


def by_shannon(claim: Statement, assumptions: Sequence[Statement]) -> Proof | None:
    goals = _gaps(claim, is_assumed=False)
    hypotheses = [
        (gap, whole) for whole in assumptions for part in assuming.split(whole) for gap in _gaps(part, is_assumed=True)
    ]
    variables = _CONSTANT.union(*(names for gap in (*goals, *(gap for gap, _ in hypotheses)) for names in gap))
    if not any(map(any, goals)) or len(variables) > MOST_VARIABLES:
        return None
    basic, used = list(_basic(variables)), dict[Statement, None]()
    for goal in goals:
        weights = combination(goal, basic, Budget(SIMPLEX_WORK))
        if weights is None and hypotheses:
            weights = combination(goal, [*(gap for gap, _ in hypotheses), *basic], Budget(SIMPLEX_WORK))
            used |= {whole: None for at, (_, whole) in enumerate(hypotheses) if at in (weights or ())}
        if weights is None:
            return None
    return Proof(tuple(used), Law.SHANNON, (Law.SHANNON,))


def _basic(variables: Names) -> Iterator[Linear]:
    """Every other inequality of Shannon's is a sum of these."""
    yield {_CONSTANT: Fraction(1)}
    names = sorted(variables)
    measures = [Information((name,), (name,), tuple(variables - {name})) for name in names]
    for first, second in combinations(names, 2):
        rest = [name for name in names if name not in (first, second)]
        givens = (given for size in range(len(rest) + 1) for given in combinations(rest, size))
        measures += [Information((first,), (second,), given) for given in givens]
    yield from filter(None, map(_linear, measures))


def _gaps(statement: Statement, *, is_assumed: bool) -> list[Linear]:
    """What the statement says is not negative."""
    allowed = ("=", "<=", ">=", *(("<", ">") if is_assumed else ()))
    if not isinstance(statement, Relation) or statement.comparison not in allowed:
        return []
    if (gap := _linear(Add((statement.left, Neg(statement.right))))) is None:
        return []
    ways = (1, -1) if statement.comparison == "=" else (1,) if ">" in statement.comparison else (-1,)
    return [_scaled(gap, Fraction(way)) for way in ways]


def _scaled(linear: Linear, factor: Fraction) -> Linear:
    return {names: factor * own for names, own in linear.items() if factor and own}


def _linear(expr: Expr) -> Linear | None:
    if isinstance(expr, Information):
        return {names: Fraction(sign) for names, sign in expr.entropies.items()}
    if isinstance(expr, Number):
        return {_CONSTANT: expr.value}
    if isinstance(expr, Call):
        return _linear(expr.meaning)
    if not isinstance(expr, Add | Neg | Mul | Div):
        return None
    parts = [part for child in expr.children if isinstance(child, Expr) and (part := _linear(child)) is not None]
    if len(parts) < len(expr.children):
        return None
    if isinstance(expr, Add | Neg):
        total: Linear = defaultdict(Fraction)
        for names, own in (item for part in parts for item in part.items()):
            total[names] += own
        return _scaled(total, Fraction(-1 if isinstance(expr, Neg) else 1))
    result, *numbers = parts if isinstance(expr, Div) else sorted(parts, key=any, reverse=True)
    for part in numbers:
        if any(part) or not (number := part.get(_CONSTANT)):
            return None
        result = _scaled(result, 1 / number if isinstance(expr, Div) else number)
    return result
