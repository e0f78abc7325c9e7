"""The numbers of a counterexample or a demonstration: a number, a list, a list of rows, or a line of text."""

from __future__ import annotations

import math
import re
from typing import Any

DIGITS = 4
NEGLIGIBLE = 1e-10  # beside the largest entry: rounding noise, which differs between machines


def rounded(value: Any, digits: int = DIGITS) -> Any:
    sizes = [abs(entry) for entry in _entries(value) if isinstance(entry, float) and math.isfinite(entry)]
    floor = NEGLIGIBLE * max(sizes, default=0)

    def each(item: Any) -> Any:
        if isinstance(item, list | tuple):
            return [each(entry) for entry in item]
        if not isinstance(item, float):
            return item
        short = float(f"{item:.{digits}g}") if not abs(item) <= floor else 0.0
        return int(short) if short.is_integer() and abs(short) < 10**digits else short

    return each(value)


def told_apart(left: Any, right: Any) -> tuple[Any, Any]:
    """Two values, with as few digits as show that they differ."""
    digits = next((count for count in range(DIGITS, 17) if rounded(left, count) != rounded(right, count)), DIGITS)
    return rounded(left, digits), rounded(right, digits)


def value_latex(value: Any) -> str:
    """A list is a column. A list of anything deeper than rows is a family, and its members stand side by side."""
    if isinstance(value, list) and len(_entries(value)) == 1:
        return value_latex(*_entries(value))
    if not isinstance(value, list):
        return re.sub(r"e\+?(-?)0*(\d+)$", r" \\times 10^{\1\2}", str(value)).replace("inf", r"\infty")
    if _depth(value) > 2:
        return r",\, ".join(map(value_latex, value))
    rows = [" & ".join(map(value_latex, row if isinstance(row, list) else [row])) for row in value]
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


def excerpt(value: Any, noise: float) -> str:
    """The first few entries on one line, as LaTeX. An entry smaller than `noise` is 0."""
    entries = [value_latex(rounded(entry)) if not abs(entry) < noise else "0" for entry in _entries(value)]
    if len(entries) == 1:
        return entries[0]
    return "(" + r",\, ".join(entries if len(entries) <= 5 else [*entries[:4], r"\dots"]) + ")"


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _entries(value: Any) -> list[Any]:
    return [entry for item in value for entry in _entries(item)] if isinstance(value, list | tuple) else [value]
