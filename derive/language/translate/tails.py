"""How an arbitrary function must behave far out, for the integrals and optima that hold it to exist.

Nearly no random function has an integral over the whole line, or a largest value. Those that are chosen here are still
real functions, so a counterexample among them is one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from derive.language.calculus import Arbitrary, Integral, Optimum
from derive.language.definitions import Call
from derive.language.expr import Constant, Div, Neg, Pow, Symbol
from derive.language.matrices import Apply
from derive.language.node import Node


class Trend(Enum):
    """Each value is the formula, from the function's usual one and the squared length of the arguments that run."""

    FADING = "({}) exp(−{})"
    FALLING = "{} − 2{}"
    RISING = "{} + 2{}"


class Tail(NamedTuple):
    trend: Trend
    places: frozenset[int]  # of the arguments that run


def tails(roots: Iterable[Node]) -> dict[str, Tail]:
    """By the function's name. Its first use decides the trend, unless that of a later one is the log of a density."""
    found: dict[str, Tail] = {}
    seen: set[tuple[Node, frozenset[Symbol], Trend]] = set()
    for root in roots:
        for name, (trend, places) in _uses(root, frozenset(), Trend.FADING, seen):
            first = found.get(name, Tail(trend, places))
            found[name] = Tail(trend if first.trend is Trend.FADING else first.trend, first.places | places)
    return found


def _uses(
    node: Node, running: frozenset[Symbol], trend: Trend, seen: set[tuple[Node, frozenset[Symbol], Trend]]
) -> Iterator[tuple[str, Tail]]:
    if (node, running, trend) in seen or not (node.children or isinstance(node, Call)):
        return
    seen.add((node, running, trend))
    children = [(child, trend) for child in node.children]
    match node:
        case Call():
            children = [(node.meaning, trend)]
        case Arbitrary(name, arguments) if node.is_scalar:
            if places := {place for place, own in enumerate(arguments) if not running.isdisjoint(own.free_symbols)}:
                yield name, Tail(trend, frozenset(places))
        case Integral(body, variable, low, high) if Constant("infinity") in (*low.walk(), *high.walk()):
            running, children = running | {variable}, [(body, Trend.FADING)]
        case Optimum(body, variable, sense):
            running, children = running | {variable}, [(body, Trend.RISING if sense == "min" else Trend.FALLING)]
        case Apply("exp", (exponent,)) | Pow(Constant("e"), exponent) if trend is Trend.FADING:
            children = [(exponent, Trend.FALLING)]
        case Neg(operand):
            children = [(operand, _OPPOSITE[trend])]
        case Div(numerator, denominator):
            children = [(numerator, trend), (denominator, _OPPOSITE[trend])]
    for child, own in children:
        yield from _uses(child, running, own, seen)


_OPPOSITE = {Trend.FADING: Trend.FADING, Trend.FALLING: Trend.RISING, Trend.RISING: Trend.FALLING}
