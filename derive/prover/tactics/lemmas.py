"""The classical inequalities, stated for the very expressions that a claim and its hypotheses mention.

A lemma is a plain statement, so the numeric witness can test each row. It must be true, and defined, wherever its
premises hold and the expressions that it was made from are defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import NamedTuple

from derive.language import build as B
from derive.language.calculus import Expectation, Integral
from derive.language.definitions import Call, substitute
from derive.language.expr import (
    ONE,
    Add,
    Constant,
    Div,
    Expr,
    Inverse,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Statement,
    Transpose,
    linear_terms,
    same_shape,
)
from derive.language.matrices import Apply, Determinant, Indicator, Norm, Trace
from derive.language.node import Node
from derive.prover.citing import Law
from derive.prover.lowering.reductions import for_each
from derive.prover.tactics.lemma import Lemma, evaluated, inner, is_finite_range
from derive.prover.tactics.means import in_the_mean, union_bound
from derive.prover.tactics.places import factors_of, product_of, unshared
from derive.prover.tactics.regularity import at_the_points

TRIANGLE_NORMS = 6  # among which the three sides of a triangle are looked for
TWO = Number(ONE.value * 2)


def lemmas(statements: Sequence[Statement]) -> Iterator[Lemma]:
    """The most specific first."""
    parts = list(dict.fromkeys(part for statement in statements for part in evaluated(statement)))
    for rule in RULES:
        yield from rule(parts)


def _opened(expr: Expr) -> Expr:
    return _opened(expr.meaning) if isinstance(expr, Call) else expr


def _within(law: Law, value: Expr, bound: Expr) -> Iterator[Lemma]:
    yield from (Lemma(law, own <= bound) for own in (value, -value))


def _cauchy_schwarz(parts: list[Node]) -> Iterator[Lemma]:
    for first, second in combinations([part for part in parts if isinstance(part, Norm)], 2):
        orders = {first.order, second.order}
        if orders in ({"2"}, {"1", "infinity"}) and same_shape(first.operand.shape, second.operand.shape):
            law = Law.CAUCHY_SCHWARZ if orders == {"2"} else Law.HOLDER
            yield from _within(law, inner(first.operand, second.operand), first * second)


def _of_means(parts: list[Node]) -> Iterator[Lemma]:
    """E[uᵀv]² ≤ E‖u‖² E‖v‖²."""
    means = [(part, root) for part in parts if isinstance(part, Expectation) and (root := _squared(part.body))]
    for (first, u), (second, v) in combinations(means, 2):
        if (first.variables, first.law) == (second.variables, second.law) and same_shape(u.shape, v.shape):
            yield Lemma(Law.CAUCHY_SCHWARZ, replace(first, body=inner(u, v)) ** 2 <= first * second)


def _squared(expr: Expr) -> Expr | None:
    """The scalar or the vector of which this is the squared length."""
    match _opened(expr):
        case Pow(Norm(operand, "2"), exponent) if exponent == TWO:
            return operand
        case Pow(base, exponent) if exponent == TWO and base.is_scalar:
            return base
        case Mul((first, second)) if expr.is_scalar and first in (second, Transpose(second)):
            return second
    return None


def _of_norms(parts: list[Node]) -> Iterator[Lemma]:
    norms = [part for part in parts if isinstance(part, Norm)]
    for norm in norms:
        match _opened(norm.operand):
            case Add(terms) if norm.order != "2":
                yield Lemma(Law.TRIANGLE, norm <= Add(tuple(replace(norm, operand=term) for term in terms)))
            case Mul(factors) if norm.order == "2" and sum(not factor.is_scalar for factor in factors) > 1:
                yield Lemma(Law.SUBMULTIPLICATIVE, norm <= Mul(tuple(map(Norm, factors))))
                yield Lemma(Law.SUBMULTIPLICATIVE, norm**2 <= Mul(tuple(Norm(factor) ** 2 for factor in factors)))
    for side, first, second in permutations(norms[:TRIANGLE_NORMS], 3):
        if side.order == first.order == second.order and norms.index(first) < norms.index(second):
            u, v, w = (_opened(norm.operand) for norm in (side, first, second))
            if same_shape(u.shape, v.shape) and same_shape(v.shape, w.shape):
                if any(not linear_terms(Add((u, a, b))) for a in (v, -v) for b in (w, -w)):
                    yield Lemma(Law.TRIANGLE, side <= first + second)
    for first, second in combinations(norms, 2):
        if first.operand == second.operand:
            large, small = sorted((first, second), key=lambda norm: norm.order)
            count = Mul(first.operand.shape)
            ratio = count if (large.order, small.order) == ("1", "infinity") else B.sqrt(count)
            yield from (Lemma(Law.NORMS, small <= large), Lemma(Law.NORMS, large <= ratio * small))


def _squared_bounds(parts: list[Node]) -> Iterator[Lemma]:
    """‖g‖ ≤ G is used as ‖g‖² ≤ G²."""
    for part in parts:
        if isinstance(part, Relation) and part.comparison not in ("=", "!="):
            small, large = (part.left, part.right)[:: 1 if "<" in part.comparison else -1]
            if part is not parts[0] and isinstance(_opened(small), Norm):
                yield Lemma(Law.SQUARING, small**2 <= large**2, (small <= large,))


class _Curved(NamedTuple):
    """φ(`argument`), with φ convex if `way` is 1 and concave if it is −1. A `seminorm` scales with its argument."""

    function: Callable[[Expr], Expr]
    argument: Expr
    way: int
    seminorm: bool = False


def _curved(expr: Expr) -> Iterator[_Curved]:
    match _opened(expr):
        case Apply("log", (z,)) if z.is_scalar:
            yield from (_Curved(B.log, z, -1), _Curved(lambda mean: -B.log(mean), 1 / z, 1))
        case Apply("sqrt", (z,)) if z.is_scalar:
            yield _Curved(B.sqrt, z, -1)
        case Apply("exp", (z,)) | Pow(Constant("e"), z) if z.is_scalar:
            yield _Curved(B.exp, z, 1)
        case Apply("abs", (z,)) if z.is_scalar:
            yield _Curved(B.absolute, z, 1, seminorm=True)
        case Norm(z, order):
            yield _Curved(lambda mean: Norm(mean, order), z, 1, seminorm=True)
        case Pow(Norm() as length, exponent) if exponent == TWO:
            yield _Curved(lambda mean: mean**2, length, 1)
    if root := _squared(expr):
        yield _Curved(lambda mean: Norm(mean) ** 2, root, 1)


def _weighted(term: Expr) -> Iterator[tuple[Expr, _Curved]]:
    """Each way to see the term as a weight times a curved function."""
    yield from ((ONE, curved) for curved in _curved(term))
    match _opened(term):
        case Mul(factors) if all(factor.is_scalar for factor in factors):
            for place, factor in enumerate(factors):
                for weight, curved in _weighted(factor):
                    yield Mul((*factors[:place], weight, *factors[place + 1 :])), curved
        case Div(numerator, denominator):
            yield from ((weight / denominator, curved) for weight, curved in _weighted(numerator))
        case Neg(operand):
            yield from _weighted(operand)


def _jensen_for(
    curved: _Curved, values: Expr, arguments: Expr, weights: Expr, premises: tuple[Statement, ...]
) -> Iterator[Lemma]:
    """From the weighted sums of the values of φ, of its arguments, and of 1."""

    def lemma(law: Law, bound: Expr, *more: Statement) -> Lemma:
        return Lemma(law, values >= bound if curved.way == 1 else values <= bound, (*premises, *more))

    if curved.seminorm:
        yield lemma(Law.TRIANGLE, curved.function(arguments))
    elif weights == ONE:
        yield lemma(Law.JENSEN, curved.function(arguments))
    else:
        yield lemma(Law.JENSEN, curved.function(arguments), B.equal(weights, 1))
        yield lemma(Law.JENSEN, weights * curved.function(arguments / weights), weights > 0)


def _jensen(parts: list[Node]) -> Iterator[Lemma]:
    for part in parts:
        if isinstance(part, Expectation) and part.is_scalar:
            for curved in (own for _, own in _weighted(part.body)):
                value, argument = (
                    replace(part, body=own) for own in (curved.function(curved.argument), curved.argument)
                )
                yield from _jensen_for(curved, value, argument, ONE, ())
        elif is_finite_range(part, "sum"):
            for weight, curved in _weighted(part.body):
                bodies = (weight * curved.function(curved.argument), Mul((weight, curved.argument)), weight)
                values, arguments, weights = (replace(part, body=body) for body in bodies)
                each = for_each(part.variable, part.low, part.high)
                yield from _jensen_for(curved, values, arguments, weights, (each(weight >= 0),))
        elif isinstance(part, Integral) and part.is_scalar:
            yield from _under_an_integral(part)
        elif isinstance(part, Add) and part.is_scalar and len(part.terms) == 2:
            yield from _two_points(*part.terms)


def _under_an_integral(integral: Integral) -> Iterator[Lemma]:
    x, low, high = integral.variable, integral.low, integral.high
    anywhere = replace(x, name=f"any {x.name}")  # no assumption can be about it
    order = () if low == -B.infinity or high == B.infinity else (low <= high,)
    for weight, curved in _weighted(integral.body):
        if x in weight.free_symbols or order or curved.seminorm:
            bodies = (weight * curved.function(curved.argument), Mul((weight, curved.argument)), weight)
            values, arguments, weights = (replace(integral, body=body) for body in bodies)
            premises = (*order, substitute(weight, {x: anywhere}) >= 0)
            yield from _jensen_for(curved, values, arguments, weights, premises)


def _two_points(first: Expr, second: Expr) -> Iterator[Lemma]:
    for (s, one), (t, other) in zip(_weighted(first), _weighted(second), strict=False):
        x, y, function = one.argument, other.argument, one.function
        if not one.seminorm and same_shape(x.shape, y.shape) and function(y) == other.function(y):
            values, arguments = s * function(x) + t * function(y), Mul((s, x)) + Mul((t, y))
            yield from _jensen_for(one, values, arguments, s + t, (s >= 0, t >= 0))


def _exponentials(parts: list[Node]) -> Iterator[Lemma]:
    """b ≤ exp(b − 1), for each factor of a power or a product."""
    if not any(part == Constant("e") or (isinstance(part, Apply) and part.function == "exp") for part in parts):
        return
    for part in parts:
        if isinstance(part, Pow) and part.is_scalar and part.exponent.free_symbols and part.base.free_symbols:
            base, times = part.base, part.exponent
            yield Lemma(Law.TANGENTS, part <= B.exp(times * (base - 1)), (base >= 0, times >= 0))
        elif is_finite_range(part, "product"):
            bound = B.exp(replace(part, body=part.body - 1, operation="sum"))
            yield Lemma(Law.TANGENTS, part <= bound, (for_each(part.variable, part.low, part.high)(part.body >= 0),))


def _extremes(parts: list[Node]) -> Iterator[Lemma]:
    for part in parts:
        if is_finite_range(part, "max") or is_finite_range(part, "min"):
            count, total = part.high - part.low + 1, replace(part, operation="sum")
            is_max, each = part.operation == "max", for_each(part.variable, part.low, part.high)
            yield Lemma(Law.EXTREMES, each(part.body <= part if is_max else part.body >= part))
            yield Lemma(Law.EXTREMES, total <= count * part if is_max else total >= count * part)
            if is_max:
                soft = B.log(replace(total, body=B.exp(part.body)))
                yield from (Lemma(Law.EXTREMES, part <= soft), Lemma(Law.EXTREMES, soft <= part + B.log(count)))


def _tails(parts: list[Node]) -> Iterator[Lemma]:
    """Markov's and Chebyshev's inequalities are the means of these."""
    for part in parts:
        if isinstance(part, Indicator) and isinstance(event := part.condition, Relation) and event.left.is_scalar:
            if event.comparison not in ("=", "!="):
                t, z = (event.left, event.right)[:: 1 if "<" in event.comparison else -1]
                yield Lemma(Law.MARKOV, part <= z / t, (t > 0, z >= 0))
                yield Lemma(Law.MARKOV, part <= z**2 / t**2, (t > 0,))
                for power in (own for own in parts if isinstance(own, Pow) and own.base == z and own.exponent != TWO):
                    yield Lemma(Law.MARKOV, part <= power / t**power.exponent, (t > 0, z >= 0, power.exponent > 0))
                for rising in _exponentials_of(z, parts):
                    yield Lemma(Law.CHERNOFF, part <= B.exp(rising * z) * B.exp(-rising * t), (rising >= 0,))


def _exponentials_of(value: Expr, parts: list[Node]) -> Iterator[Expr]:
    """Each λ of an exp(λ · value)."""
    for part in parts:
        if isinstance(part, Apply) and part.function == "exp" and part.is_scalar:
            factors = factors_of(part.arguments[0])
            if value in factors:
                yield product_of(unshared(factors, [value])[0])


def _log_determinant(parts: list[Node]) -> Iterator[Lemma]:
    """log λ ≤ λ − 1 for each eigenvalue. Those of a product of two positive definite matrices are positive."""
    for part in parts:
        if isinstance(part, Determinant) and not part.operand.is_scalar:
            matrix = _opened(part.operand)
            factors = matrix.factors if isinstance(matrix, Mul) and len(matrix.factors) == 2 else (matrix,)
            if all(factor.is_square for factor in factors):
                plain = (factor.operand if isinstance(factor, Inverse) else factor for factor in factors)
                bound = Trace(matrix) - matrix.shape[0]
                yield Lemma(Law.LOG_DETERMINANT, B.log(part) <= bound, tuple(map(B.positive_definite, plain)))


RULES: tuple[Callable[[list[Node]], Iterator[Lemma]], ...] = (
    at_the_points,
    in_the_mean,
    union_bound,
    _jensen,
    _of_norms,
    _squared_bounds,
    _log_determinant,
    _exponentials,
    _extremes,
    _tails,
    _of_means,
    _cauchy_schwarz,
)
