"""Whether a vector is a sum of others with weights that are not negative: the simplex method, in exact fractions."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar

from derive.prover.budget import Budget

Axis = TypeVar("Axis", bound=Hashable)
_GOAL = -1  # the column of the right-hand side


def combination(
    goal: Mapping[Axis, Fraction], vectors: Sequence[Mapping[Axis, Fraction]], budget: Budget
) -> dict[int, Fraction] | None:
    """The weights above zero, by the place of their vector. They are checked, so a fault here only loses a proof."""
    axes = list(dict.fromkeys(axis for vector in (goal, *vectors) for axis in vector))
    rows = []
    for axis in axes:
        way = -1 if goal.get(axis, 0) < 0 else 1
        rows.append({at: way * own for at, vector in enumerate((goal, *vectors), _GOAL) if (own := vector.get(axis))})
    shortfall: dict[int, Fraction] = {}
    for row in rows:
        _add(shortfall, row, Fraction(1))
    basis = [at - len(rows) - 1 for at in range(len(rows))]  # artificial variables, which are the first to leave
    while shortfall.get(_GOAL):
        # Bland's rule, the lowest column and then the lowest variable, cannot cycle.
        column = min((at for at, gain in shortfall.items() if at != _GOAL and gain > 0), default=None)
        if column is None:
            return None
        ratios = [
            (row.get(_GOAL, 0) / row[column], basis[at], at) for at, row in enumerate(rows) if row.get(column, 0) > 0
        ]
        place = min(ratios)[2]
        pivot = rows[place] = {at: own / rows[place][column] for at, own in rows[place].items()}
        basis[place] = column
        for row in (*rows, shortfall):
            if row is not pivot and column in row:
                budget.spend(len(pivot))
                _add(row, pivot, -row[column])
    weights = {at: row[_GOAL] for at, row in zip(basis, rows, strict=True) if at >= 0 and row.get(_GOAL, 0) > 0}
    is_met = all(
        sum(own * vectors[at].get(axis, 0) for at, own in weights.items()) == goal.get(axis, 0) for axis in axes
    )
    return weights if is_met else None


def _add(row: dict[int, Fraction], other: Mapping[int, Fraction], times: Fraction) -> None:
    for at, own in other.items():
        if total := row.get(at, 0) + times * own:
            row[at] = total
        else:
            del row[at]
