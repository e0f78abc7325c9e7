"""A point of the numeric witness, as plain data in the claim's own symbols."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from derive.language.expr import ONE, Symbol
from derive.language.printing import text
from derive.language.translate.problems import Obligation
from derive.language.translate.unknowns import CHANCES, OUTCOMES, WAVES, range_map, tail_of
from numeric.budget import TRIAL_WORK, Budget
from numeric.drawing.domains import Domain
from numeric.drawing.problem import Points
from numeric.values.arrays import Array, mp

LARGEST_EXACT = 10**30


def scientific(entry: Any, digits: int) -> str:
    return str(mp().nstr(entry, digits))


def plain(entry: Any) -> int | float | str:
    """A whole number stays exact. What JSON cannot hold becomes text."""
    if entry != entry or abs(entry) == math.inf:
        return "undefined" if entry != entry else "∞" if entry > 0 else "−∞"
    rough = float(entry)
    if entry and not 1e-300 < abs(rough) < 1e300:
        return scientific(entry, 15)
    if abs(rough) < LARGEST_EXACT and (abs(rough) > 0.5 or not entry):
        whole = int(entry) if abs(entry - int(entry)) < 0.5 else int(entry) + (1 if rough > 0 else -1)
        if abs(entry - whole) < 1e-25 or entry == whole:
            return whole
    return float(f"{rough:.15g}")


def plain_matrix(matrix: Array) -> Any:
    """A number, a list for a column, or a list of rows."""
    rows = [[plain(entry) for entry in row] for row in matrix]
    return rows[0][0] if matrix.size == 1 else [row[0] for row in rows] if matrix.shape[1] == 1 else rows


def values_at(obligation: Obligation, point: Points) -> dict[str, Any]:
    """Sizes first, then symbols, then any arbitrary law and functions."""
    t = obligation.translator
    hidden = {OUTCOMES, CHANCES, *t.outcomes.values(), *(s for _, *both in t.functions.values() for s in both)}
    shown: dict[str, Any] = {}
    for name in (*point.sizes, *point.values):
        symbol = t.symbols[name]
        if symbol not in hidden:
            label = symbol.name.rstrip("\N{ZERO WIDTH SPACE}")
            while label in shown:
                label += "{}"  # prints the same
            shown[label] = point.sizes[name] if name in point.sizes else _value(obligation, symbol, point)
    if t.name(CHANCES) in point.values:
        tables = [table for table in t.outcomes.values() if t.name(table) in point.values]
        shown[", ".join(table.name for table in tables)] = _law(obligation, tables, point)
    for call, outer, inner in t.functions.values():
        if t.name(outer) not in point.values:
            continue
        formula = _formula(point.values[t.name(outer)][0], point.values[t.name(inner)][0])
        if tail := tail_of(t, call):
            inputs = _inputs(point.values[t.name(inner)].shape[-1] - 1)
            is_whole = len(tail.places) == len(call.arguments)
            squares = [f"{name}²" for place, name in enumerate(inputs) if is_whole or place in tail.places]
            formula = tail.trend.value.format(formula, squares[0] if len(squares) == 1 else f"({' + '.join(squares)})")
        shown[call.name] = _heading(point.values[t.name(inner)].shape[-1] - 1) + range_map(
            t.ranges.get(call.name, Domain())
        )[1].format(formula)
    return shown | {name: f"z ↦ {text(formula.body)}" for name, formula in t.members.items()}


def _value(obligation: Obligation, symbol: Symbol, point: Points) -> Any:
    name = obligation.translator.name(symbol)
    variable, frame = obligation.problem.variables[name], Points(point.sizes, {}, 1).frame(Budget(TRIAL_WORK))
    sizes = [frame.size(size) for size in (*variable.axes, variable.rows, variable.columns)]
    if symbol.dims[1] == ONE:
        sizes = sizes[: -2 if symbol.is_scalar else -1]
    entries = np.array([plain(entry) for entry in point.values[name].flat], dtype=object)
    return entries.reshape(sizes).tolist()


def _law(obligation: Obligation, tables: Sequence[Symbol], point: Points) -> str:
    columns = [_value(obligation, table, point) for table in tables]
    outcomes = []
    for place, chance in enumerate(_value(obligation, CHANCES, point)):
        values = ", ".join(_short(column[place]) for column in columns)
        outcomes.append(f"{values if len(columns) == 1 else f'({values})'} with probability {_short(chance)}")
    return "; ".join(outcomes)


def _short(value: Any) -> str:
    return f"[{', '.join(map(_short, value))}]" if isinstance(value, list) else f"{float(value):.6g}"


def _inputs(count: int) -> list[str]:
    return ["z"] if count == 1 else [f"z{place + 1}" for place in range(count)]


def _heading(count: int) -> str:
    return f"({', '.join(_inputs(count))}) ↦ " if count != 1 else "z ↦ "


def _formula(outer: Array, inner: Array) -> str:
    inputs = _inputs(inner.shape[1] - 1)
    square, *angles = (_combination(row, [*inputs, ""]) for row in inner)
    waves = [f"{wave}({angle})" for wave, angle in zip(WAVES, angles, strict=True)]
    features = ["", *inputs, f"{square}²" if square in inputs else f"({square})²", *waves]
    outputs = [_combination(row, features) for row in outer]
    return outputs[0] if len(outputs) == 1 else f"[{', '.join(outputs)}]"


def _combination(coefficients: Array, names: Sequence[str]) -> str:
    def terms() -> Iterator[str]:
        for coefficient, name in zip(coefficients, names, strict=True):
            if coefficient:
                size = "" if abs(coefficient) == 1 and name else _short(abs(coefficient))
                yield f"{'−' if coefficient < 0 else '+'} {f'{size} {name}'.strip()}"

    text = " ".join(terms())
    return (text[2:] if text.startswith("+") else text.replace(" ", "", 1)) or "0"
