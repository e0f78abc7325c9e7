"""Named functions of scalars: one row each for how it is built, and for the slope of those that stay opaque."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import factorial

from derive.prover.budget import CONSTANT_SHIFT, LARGEST_POWER, UNROLLED_TERMS, Unsupported
from derive.prover.citing import Law
from derive.prover.forms import factoring, heads, positions, signs
from derive.prover.forms.form import Form, Op, Tensor, multiply
from derive.prover.rules import functions, raising, steps

HALF = Fraction(1, 2)
LARGEST_FACTORIAL = LARGEST_POWER * 16


def apply(name: str, *arguments: Form) -> Form:
    if name.startswith("digamma"):
        return digamma(arguments[0], name)
    return BUILD[name](*arguments)


def slope(name: str, argument: Form) -> Form:
    if name.startswith("digamma"):
        return digamma(argument, name + "'")
    if name not in SLOPES:
        raise Unsupported(f"no rule differentiates {name}")
    return SLOPES[name](argument)


def _opaque(name: str, *arguments: Form) -> Form:
    return heads.opaque(arguments[0].space, Op.FUNCTION, [Tensor(argument) for argument in arguments], tag=name)


def pi(like: Form) -> Form:
    return like.space.atom(like.space.pi)


def _odd(name: str, x: Form) -> Form:
    if not x:
        return x
    return _opaque(name, x) if factoring.primitive(x)[0] > 0 else -_opaque(name, -x)


def _sine_and_cosine(x: Form) -> tuple[Form, Form]:
    """By the addition formulas, down to single terms."""
    space = x.space
    if not x:
        return space.zero, space.one
    monomial, coefficient = x.key[0]
    if coefficient < 0:
        sine, cosine = _sine_and_cosine(-x)
        return -sine, cosine
    unit = space.term(monomial)
    if unit == pi(x) and coefficient >= HALF:
        turns = coefficient // HALF
        first, (s, c) = unit * (turns * HALF), [(0, 1), (1, 0), (0, -1), (-1, 0)][turns % 4]
        sine, cosine = space.number(s), space.number(c)
    else:
        first = unit if monomial and 1 < coefficient <= CONSTANT_SHIFT else unit * coefficient
        sine, cosine = _opaque("sin", first), _opaque("cos", first)
    if x != first:
        space.cite(Law.ADDITION_THEOREMS)
    rest_sine, rest_cosine = _sine_and_cosine(x - first)
    return sine * rest_cosine + cosine * rest_sine, cosine * rest_cosine - sine * rest_sine


def gamma(x: Form) -> Form:
    number = x.number
    if number is not None and number.denominator == 1 and number <= LARGEST_FACTORIAL:
        if number < 1:
            raise Unsupported("it takes Γ at a pole")
        return x.space.number(factorial(int(number) - 1))
    if number == HALF:
        return functions.magnitude(pi(x), HALF)
    if _steps_down(x):
        return (x - 1) * gamma(x - 1)
    return _opaque("gamma", x)


def digamma(x: Form, name: str = "digamma") -> Form:
    """With a prime on the name for each derivative."""
    order = name.count("'")
    if _steps_down(x):
        return digamma(x - 1, name) + raising.power(x - 1, -order - 1) * (factorial(order) * (-1 if order % 2 else 1))
    return _opaque(name, x)


def _steps_down(x: Form) -> bool:
    return signs.is_positive(x - 1) and not signs.is_positive(x - 1 - CONSTANT_SHIFT)


def binomial(n: Form, k: Form) -> Form:
    chosen = k.number
    few = chosen is not None and chosen.denominator == 1 and 0 <= chosen <= UNROLLED_TERMS
    if chosen is not None and few and signs.is_nonnegative(n if positions.is_integer(n) else n - k):
        return multiply(n.space, (n - taken for taken in range(int(chosen)))) / factorial(int(chosen))
    if signs.is_nonnegative(k) and steps.is_surely_nonnegative(n - k):
        return gamma(n + 1) * raising.reciprocal(gamma(k + 1)) * raising.reciprocal(gamma(n - k + 1))
    return _opaque("binomial", n, k)


BUILD: dict[str, Callable[..., Form]] = {
    "exp": lambda x: functions.exp(x),
    "log": lambda x: functions.log(x),
    "sqrt": lambda x: functions.magnitude(x, HALF),
    "abs": lambda x: functions.magnitude(x),
    "sign": lambda x: steps.sign(x),
    "sigmoid": lambda x: functions.sigmoid(x),
    "sin": lambda x: _sine_and_cosine(x)[0],
    "cos": lambda x: _sine_and_cosine(x)[1],
    "tan": lambda x: apply("sin", x) * raising.reciprocal(apply("cos", x)),
    "arcsin": lambda x: _odd("arcsin", x),
    "arccos": lambda x: pi(x) / 2 - _odd("arcsin", x),
    "arctan": lambda x: pi(x) / 4 * x if x.number in (1, -1) else _odd("arctan", x),
    "sinh": lambda x: (functions.exp(x) - functions.exp(-x)) / 2,
    "cosh": lambda x: (functions.exp(x) + functions.exp(-x)) / 2,
    "tanh": lambda x: 2 * functions.sigmoid(2 * x) - 1,
    "erf": lambda x: _odd("erf", x),
    "gamma": gamma,
    "factorial": lambda x: gamma(x + 1),
    "binomial": binomial,
    "max": lambda x, y: functions.maximum(x, y),
    "min": lambda x, y: functions.minimum(x, y),
}

SLOPES: dict[str, Callable[[Form], Form]] = {
    "sin": lambda x: apply("cos", x),
    "cos": lambda x: -apply("sin", x),
    "arcsin": lambda x: functions.magnitude(1 - x * x, -HALF),
    "arctan": lambda x: raising.reciprocal(1 + x * x),
    "erf": lambda x: 2 * functions.exp(-x * x) * functions.magnitude(pi(x), -HALF),
    "gamma": lambda x: gamma(x) * digamma(x),
}
