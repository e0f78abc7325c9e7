"""Chains of equal formulas and bounds, and those that end in a slip. NumPy says which is which."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from benchmarks.random_notes.laws import FAMILIES, Maker, Sides, tr
from benchmarks.random_notes.spectra import BOUNDS, EQUATIONS
from benchmarks.random_notes.terms import SCALAR, SIZES, NoValue, Term, draw, number, symbols, value

_SAME, _DIFFERENT = 1e-9, 1e-3
_SWAPS = {"add": "subtract", "subtract": "add", "sin": "cos", "cos": "sin", "trace": "det", "norm": "squared norm"}
_SWAPS |= {"largest eigenvalue": "least eigenvalue", "least eigenvalue": "largest eigenvalue"}
_SWAPS |= {"spectral norm": "nuclear norm", "nuclear norm": "spectral norm"}


@dataclass(frozen=True)
class Claim:
    """Every link holds, but for the last one of a claim that is not `true`."""

    family: str
    sides: tuple[Term, ...]
    true: bool
    comparison: str = "="


def random_claim(random: Random, true: bool) -> Claim:
    family = random.choice([*FAMILIES, *EQUATIONS, *BOUNDS])
    if family in BOUNDS:
        return _random_bound(random, family, true)
    while True:
        make = Maker(random)
        left, right = _in_context(make, *random.choice(family(make)))
        sides = [right, left] if random.random() < 0.2 else [left, right]
        if random.random() < 0.25 and (further := list(_changed(sides[-1], _rearrangements))):
            sides.append(random.choice(further))
        if not all(map(_is_worth_stating, sides)) or len(set(sides)) < len(sides):
            continue
        if not all((gaps := _gaps(sides[0], side)) and max(gaps) < _SAME for side in sides[1:]):
            continue
        if true:
            return Claim(family.__name__, tuple(sides), true)
        slipped = random.choice([*_changed(sides[-1], _slips), -sides[-1]])
        if _is_worth_stating(slipped) and _plainly_differ(sides[-2], slipped):
            return Claim(family.__name__, (*sides[:-1], slipped), true)


def _random_bound(random: Random, family: Callable[[Maker], list[Sides]], true: bool) -> Claim:
    """A true one is a theorem, which the numbers can only fail to contradict. A false one has a counterexample."""
    while True:
        make = Maker(random)
        small, large = random.choice(family(make))
        if random.random() < 0.3:
            other, factor = make.number(), make.positive()
            small, large = random.choice([(small + other, other + large), (factor * small, factor * large)])
        way = random.choice([1, 1, -1])
        first, last = (small, large)[::way]
        if not (excess := _gaps(small, large, signed=True)) or first == last:
            continue
        assert max(excess) < _SAME, f"a law of {family.__name__} is false"
        if not true:
            first, last = random.choice([(last, first), *((first, own) for own in _changed(last, _slips))])
            if max(_gaps(*(first, last)[::way], signed=True), default=0) < _DIFFERENT:
                continue
        if _is_worth_stating(first) and _is_worth_stating(last):
            return Claim(family.__name__, (first, last), true, "<=" if way == 1 else ">=")


def _is_worth_stating(side: Term) -> bool:
    """A lone symbol would make the link a definition."""
    return side.operation != "symbol" and len(list(side.walk())) < 45


def _in_context(make: Maker, left: Term, right: Term) -> tuple[Term, Term]:
    choice, (rows, columns) = make.random.random(), left.shape
    if len(rows + columns) > 2:  # no symbol is declared with a product for a size
        return left, right
    if choice < 0.1:
        other = make.any(left.shape)
        return left + other, other + right
    if choice < 0.2:
        factor = make.factor()
        return factor * left, factor * right
    if choice < 0.3 and rows != "1":
        matrix = make.any((make.m, rows))
        return matrix @ left, matrix @ right
    if choice < 0.35 and rows == columns != "1":
        return tr(left), tr(right)
    return left, right


def _changed(term: Term, changes: Callable[[Term], Iterator[Term]]) -> Iterator[Term]:
    """The term with one change at one place."""
    yield from changes(term)
    for at, part in enumerate(() if term.operation in ("sample", "entry") else term.parts):
        for new in _changed(part, changes):
            yield term.with_parts(*term.parts[:at], new, *term.parts[at + 1 :])


def _rearrangements(term: Term) -> Iterator[Term]:
    if term.operation in ("add", "inner"):
        yield term.with_parts(*term.parts[::-1])
    if term.operation == "subtract":
        yield -(term.parts[1] - term.parts[0])
    if term.operation == "multiply":
        left, right = term.parts
        if right.operation in ("add", "subtract"):
            yield replace(right, shape=term.shape, parts=tuple(left @ part for part in right.parts))
        if left.operation == "transpose" and term.shape == SCALAR:
            yield right.T @ left.parts[0]


def _slips(term: Term) -> Iterator[Term]:
    operation, parts = term.operation, term.parts
    if operation in _SWAPS:
        yield replace(term, operation=_SWAPS[operation])
    if (
        operation in ("add", "subtract", "negate", "transpose", "power", "divide", "root")
        and parts[0].shape == term.shape
    ):
        yield parts[0]
    if operation == "scale":
        yield parts[1]
    if operation in ("multiply", "divide", "kronecker") and parts[0].shape == parts[1].shape:
        yield term.with_parts(*parts[::-1])
    if operation == "number":
        yield number(term.label + 1)
    if operation == "power" and term.label > 0:
        yield replace(term, label=term.label + 1)
    if operation == "entry" and len(term.label) == 2:
        yield replace(term, label=term.label[::-1])
    if operation == "symbol" and term.shape[0] == term.shape[1] != "1":
        yield term.T
    if operation in ("multiply", "trace", "det", "sum", "inner", "squared norm"):
        yield from (-term, 2 * term)


def _plainly_differ(left: Term, right: Term) -> bool:
    """People lay a gradient out either way, so a slip must be wrong in both."""
    gaps, gaps_as_rows = _gaps(left, right), _gaps(left, right, rows=True)
    return bool(gaps) and max(gaps) > _DIFFERENT and (not gaps_as_rows or max(gaps_as_rows) > _DIFFERENT)


def _gaps(left: Term, right: Term, *, rows: bool = False, signed: bool = False) -> list[float]:
    """How far apart the two are at each choice of sizes, or nothing if they cannot be compared at one of them."""
    random, gaps = np.random.default_rng(0), []
    for sizes in SIZES:
        point = {"rows": rows, **sizes, **{symbol: draw(symbol, sizes, random) for symbol in symbols(left, right)}}
        try:
            with np.errstate(all="raise"):
                one, other = value(left, point), value(right, point)
        except (NoValue, FloatingPointError):
            return []
        if one.shape != other.shape:
            return []
        gaps.append(float((one - other if signed else np.abs(one - other)).max() / (1 + np.abs(one).max())))
    return gaps
