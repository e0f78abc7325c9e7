"""Functions applied entry by entry: a row each for the float64 value, the precise value and the slope."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from numeric.budget import MAX_MAGNITUDE
from numeric.values import arrays
from numeric.values.arrays import Array, mp
from numeric.values.dual import Dual, Value, blank, moves, primal, reciprocal, select, split, top_level


class Function(NamedTuple):
    fast: Callable[[Array], Array]
    precise: Callable[[Any], Any]
    slope: Callable[[Value, Value], Value]  # of the argument and the result


def apply(name: str, argument: Value) -> Value:
    return _apply(FUNCTIONS[name], argument)


def _apply(function: Function, argument: Value) -> Value:
    if isinstance(argument, Dual):
        result = _apply(function, argument.value)
        return Dual(result, function.slope(argument.value, result) * argument.slope, argument.level)
    return arrays.each(function.precise, argument) if arrays.is_precise(argument) else function.fast(argument)


def _moderate(number: Any) -> Any:
    if MAX_MAGNITUDE < abs(number) < math.inf:
        raise ValueError("too large even for mpmath")
    return number


def _mpmath(name: str) -> Callable[[Any], Any]:
    return lambda number: getattr(mp(), name)(_moderate(number))


def _denoised(number: Any) -> Any:
    return number if abs(number) > arrays.rounding_noise() else mp().zero


def _by_entry(function: Callable[[float], float]) -> Callable[[Array], Array]:
    """For what NumPy lacks. SciPy has these, but takes longer to import than a note takes to check."""

    def total(number: float) -> float:
        try:
            return float(function(number))
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(total, otypes=[float])


def _polygamma(order: int) -> Function:
    def value(number: Any) -> Any:
        return mp().psi(order, number) if -1e3 < number < math.inf and not mp().isnpint(number) else math.nan

    def fast(numbers: Array) -> Array:
        from scipy.special import polygamma

        is_defined = (numbers > -1e3) & (numbers < np.inf) & ~((numbers <= 0) & (numbers % 1 == 0))
        return np.where(is_defined, polygamma(order, np.where(is_defined, numbers, 1)), np.nan)

    return Function(fast, value, lambda x, _: _apply(_polygamma(order + 1), x))


def _constant_like(value: Value, number: Callable[[Any], Any]) -> Any:
    """An irrational constant, at the precision of `value`."""
    precise = arrays.is_precise(primal(value))
    return np.array([[number(mp() if precise else math)]], dtype=object if precise else float)


def _sign_away_from_zero(x: Value) -> Array:
    sign = apply("sign", primal(x))
    return blank(sign == 0, sign)


FUNCTIONS: dict[str, Function] = {
    "exp": Function(np.exp, _mpmath("exp"), lambda _, y: y),
    "log": Function(
        lambda x: np.log(np.where(x > 0, x, np.nan)),
        lambda x: mp().log(x) if _denoised(x) > 0 else math.nan,
        lambda x, _: reciprocal(x),
    ),
    "sqrt": Function(np.sqrt, lambda x: mp().sqrt(_denoised(x)), lambda _, y: reciprocal(y * 2)),
    "abs": Function(np.abs, abs, lambda x, _: _sign_away_from_zero(x)),
    "sign": Function(np.sign, lambda x: mp().sign(_denoised(x)), lambda x, _: _sign_away_from_zero(x) * 0),
    "sigmoid": Function(
        lambda x: 1 / (1 + np.exp(-x)), lambda x: 1 / (1 + mp().exp(-_moderate(x))), lambda _, y: y * (1 - y)
    ),
    "sin": Function(np.sin, _mpmath("sin"), lambda x, _: apply("cos", x)),
    "cos": Function(np.cos, _mpmath("cos"), lambda x, _: -apply("sin", x)),
    "tan": Function(np.tan, lambda x: mp().sin(_moderate(x)) / _denoised(mp().cos(x)), lambda _, y: 1 + y * y),
    "arcsin": Function(np.arcsin, _mpmath("asin"), lambda x, _: reciprocal(apply("sqrt", 1 - x * x))),
    "arccos": Function(np.arccos, _mpmath("acos"), lambda x, _: -reciprocal(apply("sqrt", 1 - x * x))),
    "arctan": Function(np.arctan, _mpmath("atan"), lambda x, _: reciprocal(1 + x * x)),
    "sinh": Function(np.sinh, _mpmath("sinh"), lambda x, _: apply("cosh", x)),
    "cosh": Function(np.cosh, _mpmath("cosh"), lambda x, _: apply("sinh", x)),
    "tanh": Function(np.tanh, _mpmath("tanh"), lambda _, y: 1 - y * y),
    "erf": Function(
        _by_entry(math.erf),
        _mpmath("erf"),
        lambda x, _: apply("exp", -(x * x)) * _constant_like(x, lambda source: 2 / source.sqrt(source.pi)),
    ),
    "gamma": Function(_by_entry(math.gamma), _mpmath("gamma"), lambda x, y: y * apply("digamma", x)),
    "digamma": _polygamma(0),
    "factorial": Function(
        _by_entry(lambda x: math.gamma(x + 1)), _mpmath("factorial"), lambda x, y: y * apply("digamma", x + 1)
    ),
}


SPECIAL = frozenset({"erf", "gamma", "digamma", "factorial", "binomial"})  # much slower than the rest
# These come within exp(−row(|x|)) of their limits, which takes that many more digits to see.
SATURATING: dict[str, Callable[[Array], Array]] = {"sigmoid": abs, "tanh": lambda x: 2 * x, "erf": lambda x: x * x}


def power(base: Value, exponent: Value) -> Value:
    """0⁰ is 1. A negative base needs a whole exponent."""
    level = top_level(base, exponent)
    if not level:
        return _plain_power(base, exponent)
    (x, x_slope), (p, p_slope) = split(base, level), split(exponent, level)
    result = power(x, p)
    slopes = []
    if x_slope is not None:
        lowered = p - 1 if isinstance(p, Dual) else np.where(p == 0, p, p - 1)  # 0 · x⁻¹ must be 0 at x = 0
        slopes.append(p * power(x, lowered) * x_slope)
    if p_slope is not None:
        slopes.append(result * apply("log", x) * p_slope)
    return Dual(result, sum(slopes[1:], slopes[0]), level)


def _plain_power(base: Array, exponent: Array) -> Array:
    if arrays.is_precise(base) or arrays.is_precise(exponent):
        return arrays.each(_precise_power, base, exponent)
    result = base**exponent
    return blank(arrays.undefined(base + exponent) | ((base == 0) & (exponent < 0)), result)


def _precise_power(base: Any, exponent: Any) -> Any:
    _moderate(exponent * (1 + abs(mp().mag(base))) if base and mp().isfinite(base) else exponent)
    if exponent < 0 and not _denoised(base):
        return math.nan
    whole = mp().nint(exponent)
    return base ** (exponent if _denoised(exponent - whole) else whole)


def binomial(top: Value, bottom: Value) -> Value:
    if top_level(top, bottom):
        return apply("factorial", top) * reciprocal(apply("factorial", bottom) * apply("factorial", top - bottom))
    if arrays.is_precise(top) or arrays.is_precise(bottom):
        return arrays.each(_precise_binomial, top, bottom)
    return np.vectorize(_fast_binomial, otypes=[float])(top, bottom)


def _precise_binomial(top: Any, bottom: Any) -> Any:
    return math.nan if top < 0 and mp().isint(top) else mp().binomial(_moderate(top), _moderate(bottom))


def _fast_binomial(top: float, bottom: float) -> float:
    if top % 1 == 0 and top < 0:
        return math.nan  # conventions differ
    if any(part < 0 and part % 1 == 0 for part in (bottom, top - bottom)):
        return 0.0
    try:
        return math.gamma(top + 1) / math.gamma(bottom + 1) / math.gamma(top - bottom + 1)
    except (ValueError, OverflowError, ZeroDivisionError):
        return math.nan


def maximum(first: Value, second: Value) -> Value:
    """At a tie between different slopes there is a kink, and no derivative."""
    left, right = primal(first), primal(second)
    result = select(left >= right, first, second)
    result = blank(arrays.undefined(left) | arrays.undefined(right), result)
    if isinstance(result, Dual):
        kink = (apply("sign", left - right) == 0) & moves(first - second)
        result = Dual(result.value, blank(kink, result.slope), result.level)
    return result


def minimum(first: Value, second: Value) -> Value:
    return -maximum(-first, -second)


BINARY_FUNCTIONS: dict[str, Callable[[Value, Value], Value]] = {"binomial": binomial, "max": maximum, "min": minimum}
