"""Rules for limits, infinite series and orders of vanishing. All of them run at high precision."""

from __future__ import annotations

import math

import numpy as np

from numeric.budget import DIGITS, SERIES_TERMS, NoValue
from numeric.evaluating.calculus import terms_of
from numeric.evaluating.frame import Frame, Rule
from numeric.evaluating.logic import truth
from numeric.tree import Term, walk
from numeric.values import arrays, dual, functions
from numeric.values.arrays import Array, mp
from numeric.values.dual import Value, blank, linear, primal

APPROACH = (10, 20, 40, 70)  # a limit is approached to within 10⁻¹⁰, 10⁻²⁰ and so on
LIMIT_DIGITS = 450
SUMMING_STEPS = 6  # operations on each term of a series
SETTLED = 1e-15
SIDES = {"both": (1, -1), "above": (1,), "below": (-1,)}


def _powers_of_ten(exponents: tuple[int, ...]) -> Array:
    return np.array([mp().mpf(10) ** exponent for exponent in exponents], dtype=object)


def _sequence(frame: Frame, term: Term, places: Value) -> Value:
    count = len(primal(places))
    return frame.spread_out(frame.bind({term.binds[0]: places}, axis=count).value(term.args[0]), count)


def _limit(frame: Frame, term: Term) -> Value:
    side, is_whole = term.data
    point, name = frame.value(term.args[1]), term.binds[0]
    sign = np.sign(frame.plain(term.args[1]))
    is_infinite = np.isinf(frame.plain(term.args[1])).all()
    counts_terms = any(
        name in arg.free for part in walk(term.args[0]) if part.op in ("reduce", "recurrence") for arg in part.args[1:]
    )
    with mp().workdps(max(mp().dps, LIMIT_DIGITS)), frame.approximating(arrays.rounding_noise()):
        if is_infinite and counts_terms:
            lengths = arrays.precise(np.arange(1, 17) * 6.0 + np.arange(16) % 2)
            return linear(lambda values: _extrapolated(values, lengths), _sequence(frame, term, frame.along(lengths)))
        # Odd and even, or out of step with any period, so that an oscillation does not look settled.
        far = _powers_of_ten(APPROACH) + np.arange(4) if is_whole else _powers_of_ten(APPROACH) * mp().euler
        if is_infinite:
            return linear(_settled, _sequence(frame, term, frame.along(far) * sign))
        ends = [linear(_settled, _sequence(frame, term, point + frame.along(way / far))) for way in SIDES[side]]
        return dual.jointly(_two_sided, ends) if len(ends) == 2 else ends[0]


def _settled(values: Array) -> Array:
    """The end of a sequence that has stopped moving, or an infinity if it grows as fast as a logarithm or faster."""
    first, second, third = (values[place + 1] - values[place] for place in range(3))
    scale = np.maximum(abs(values[-1]), 1)
    converges = (abs(third) <= scale * SETTLED) & (abs(second) <= scale * SETTLED**0.4)
    vanishes = abs(values[-1]) <= abs(third)
    diverges = (
        (first * second > 0) & (second * third > 0) & (abs(third) >= abs(second) * 1.499999) & (abs(third) > 1e-6)
    )
    end = np.where(vanishes, mp().zero, values[-1])
    return np.where(converges, end, np.where(diverges, np.where(third > 0, mp().inf, -mp().inf), mp().nan))


def _two_sided(above: Array, below: Array) -> Array:
    """A side on which the expression is undefined does not count. A jump has no limit."""
    agree = abs(above - below) <= np.maximum(abs(above), 1) * (10 * SETTLED)
    result = np.where(agree | (abs(above) == np.inf), above, np.where(abs(below) == np.inf, below, mp().nan))
    return np.where(arrays.undefined(below), above, np.where(arrays.undefined(above), below, result))


def _extrapolated(values: Array, lengths: Array) -> Array:
    """Neville's extrapolation in 1/n, for a limit of sums that cannot be taken out to a huge n."""
    steps = (1 / lengths).reshape(-1, *[1] * (values.ndim - 1))
    table = previous = values
    for span in range(1, len(values)):
        previous = table
        table = (table[1:] * steps[:-span] - table[:-1] * steps[span:]) / (steps[:-span] - steps[span:])
    return _first_settled((values[-1], values[-2]), (table[0], previous[-1]))


def _first_settled(*estimates: tuple[Array, Array]) -> Array:
    result = mp().nan
    for best, other in reversed(estimates):
        result = np.where(abs(best - other) <= np.maximum(abs(best), 1) * (10 * SETTLED), best, result)
    return result


def _series(frame: Frame, term: Term) -> Value:
    """A series that does not converge is undefined, as Σ rᵏ is for most r."""
    low, high = map(frame.plain, term.args[1:])
    compared = [
        arg
        for part in walk(term.args[0])
        if part.op == "compare" or (part.op == "add" and any(arg.data == term.binds[0] for arg in part.args))
        for arg in part.args
    ]
    if term.data not in ("sum", "product") or any(
        part.op == "number" and part.data > SERIES_TERMS // 2 for part in walk(*compared)
    ):
        raise NoValue("it has an infinite range that cannot be told from its first terms")
    steps = frame.along(np.arange(float(SERIES_TERMS)))
    runs = (
        [low + steps] if np.isfinite(low).all() else [high - steps] if np.isfinite(high).all() else [steps, -1 - steps]
    )
    total = frame.constant(0)
    with frame.approximating(arrays.rounding_noise()):
        for numbers in runs:
            values, counted = terms_of(frame, term, numbers, np.ones((1, 1), bool))
            values = functions.apply("log", values) if term.data == "product" else values
            kept = frame.spread_out(dual.select(counted, values, frame.constant(0)), SERIES_TERMS)
            frame.run.budget.spend(SUMMING_STEPS * frame.price * sum(array.size for array in dual.components(kept)))
            total = total + blank(numbers[0] % 1 != 0, linear(_summed, kept))
    return functions.apply("exp", total) if term.data == "product" else total


def _summed(terms: Array) -> Array:
    terms = arrays.precise(terms)
    sums = np.cumsum(terms, axis=0)
    is_over = abs(terms[-8:]).sum(axis=0) <= abs(sums[-1]) * 1e-20
    if (is_over | arrays.undefined(sums[-1])).all():
        return sums[-1]
    last, middle = abs(terms[-1]), abs(terms[SERIES_TERMS // 2 - 1])
    shrinks = last < middle * np.where(terms[-1] * terms[-2] < 0, 0.8, 0.45)
    accelerated = _first_settled((_levin(terms, sums, 50), _levin(terms, sums, 40)))
    return np.where(is_over, sums[-1], np.where(shrinks, accelerated, mp().nan))


def _levin(terms: Array, sums: Array, order: int) -> Array:
    """Levin's u-transform of the last terms."""
    start = len(terms) - order - 1
    factors = [(-1) ** j * math.comb(order, j) * (start + j + 1) ** (order - 2) for j in range(order + 1)]
    inverses = arrays.each(lambda entry: 1 / entry, terms[start:])
    weights = inverses * np.array(factors, dtype=object).reshape(-1, *[1] * (terms.ndim - 1))
    return arrays.each(lambda top, bottom: top / bottom, (weights * sums[start:]).sum(axis=0), weights.sum(axis=0))


def _vanishes(frame: Frame, term: Term) -> Array:
    """Whether the body over tᵒʳᵈᵉʳ stays bounded as t falls to 0."""
    order = term.data
    if abs(order) > 12:
        raise NoValue("it is an expansion to too high an order")
    with mp().workdps(max(mp().dps, 60 * (abs(order) + 2))), frame.approximating(arrays.rounding_noise()):
        scales = frame.along(_powers_of_ten((-12, -24, -36) if order < 2 else (-6, -12, -18)))
        gaps = arrays.largest_entry(primal(_sequence(frame, term, scales)))
        gaps = np.where(gaps < arrays.rounding_noise(), 0, gaps)
        first, second, third = gaps * scales**-order
        is_bounded = third <= second * 1.001
        grows = (third > second * 1.3) & (second > first * 1.3)
    return truth(is_bounded, ~(is_bounded | grows))


def _precisely(rule: Rule) -> Rule:
    """In a float64 frame too, such as that of a search for a root or for data, which gets float64 back."""

    def in_any_frame(frame: Frame, term: Term) -> Value:
        if frame.run.precise:
            return rule(frame, term)
        with mp().workdps(DIGITS):
            return linear(arrays.floats, rule(frame.exact(), term))

    return in_any_frame


RULES: dict[str, Rule] = {"limit": _precisely(_limit), "series": _precisely(_series), "vanishes": _precisely(_vanishes)}
