"""Cancel what the two sides of a comparison share, and follow the rest down through rising and falling places."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeGuard

from derive.language.calculus import Expectation, Integral, Reduction, Where
from derive.language.definitions import Call, fresh, substitute
from derive.language.expr import ONE, ZERO, Add, Constant, Div, Expr, Mul, Neg, Pow, Relation, Statement
from derive.language.matrices import Apply
from derive.prover import trees
from derive.prover.budget import Unsupported
from derive.prover.forms.facts import LOCAL
from derive.prover.tactics.attempt import Task
from derive.prover.tactics.termwise import Part, for_each_term

BY_PLACES = "cancelling what the two sides share, and comparing the rest"
RISING = frozenset({"exp", "log", "sqrt", "sigmoid", "tanh", "sinh", "arctan", "erf"})


def plans(task: Task) -> Iterator[list[Part]]:
    """Each plan implies the claim wherever that is defined. The caller lists the conditions for that."""
    claim = task.claim
    if not isinstance(claim, Relation) or not claim.left.is_scalar or claim.comparison not in ("<=", ">="):
        return
    small, large = (claim.left, claim.right)[:: 1 if claim.comparison == "<=" else -1]
    signed = [*_signed_terms(large, 1), *_signed_terms(small, -1)]
    larger, smaller = unshared(*([term for own, term in signed if own == way] for way in (1, -1)))
    if len(larger) + len(smaller) < len(signed):
        yield _each(task, _sum(smaller) <= _sum(larger))
    elif len(larger) == len(smaller) == 1:
        yield from _inside(task, _opened(smaller[0]), _opened(larger[0]))
    yield from _at_each_outcome(task, signed)


def _opened(expr: Expr) -> Expr:
    return _opened(expr.meaning) if isinstance(expr, Call) else expr


def _signed_terms(expr: Expr, way: int) -> Iterator[tuple[int, Expr]]:
    match _opened(expr):
        case Add(terms):
            yield from (own for term in terms for own in _signed_terms(term, way))
        case Neg(operand):
            yield from _signed_terms(operand, -way)
        case term if term != ZERO:
            yield way, term


def unshared(first: Sequence[Expr], second: Sequence[Expr]) -> tuple[list[Expr], list[Expr]]:
    ours, theirs = [], list(second)
    for each in first:
        if each in theirs:
            theirs.remove(each)
        else:
            ours.append(each)
    return ours, theirs


def _sum(terms: Sequence[Expr]) -> Expr:
    return ZERO if not terms else terms[0] if len(terms) == 1 else Add(tuple(terms))


def product_of(factors: Sequence[Expr]) -> Expr:
    return ONE if not factors else factors[0] if len(factors) == 1 else Mul(tuple(factors))


def factors_of(expr: Expr) -> list[Expr]:
    match _opened(expr):
        case Mul(factors) if all(factor.is_scalar for factor in factors):
            return [own for factor in factors for own in factors_of(factor)]
        case Div(numerator, denominator) if numerator != ONE:
            return [*factors_of(numerator), Div(ONE, denominator)]
    return [expr]


def _each(task: Task, *claims: Statement) -> list[Part]:
    return [Part(replace(task, claim=claim)) for claim in claims]


def _inside(task: Task, small: Expr, large: Expr) -> Iterator[list[Part]]:
    lower, upper = unshared(factors_of(small), factors_of(large))
    if shared := unshared(factors_of(small), lower)[0]:
        yield _each(task, product_of(shared) >= 0, product_of(lower) <= product_of(upper))
        yield _each(task, product_of(shared) <= 0, product_of(lower) >= product_of(upper))
        return
    match small, large:
        case Apply(name, (x,)), Apply(other, (y,)) if name == other and name in RISING:
            yield _each(task, x <= y)
        case Pow(Constant("e"), x), Pow(Constant("e"), y):
            yield _each(task, x <= y)
        case Pow(x, power), Pow(y, other) if power == other:
            yield _each(task, power >= 0, x >= 0, x <= y)
        case Div(top, x), Div(other, y) if top == other == ONE:
            yield _each(task, y > 0, y <= x)
        case Apply("max" | "min" as name, (a, b)), Apply(other, (c, d)) if name == other:
            yield _each(task, a <= c, b <= d)
        case Reduction(), Reduction() if _are_alike(small, large) and small.operation != "sum":
            is_product = small.operation == "product"
            yield [for_each_term(task, [small, large], lambda bodies: bodies[0] <= bodies[1])] + [
                for_each_term(task, [small], lambda bodies: bodies[0] >= 0)
            ] * is_product
        case Integral(_, _, low, high), Integral() if (low, high) == (large.low, large.high):
            yield from _at_each_point(task, small, large)
    if _is_plain(small, "max"):
        yield [for_each_term(task, [small], lambda bodies: bodies[0] <= large)]
    if _is_plain(large, "min"):
        yield [for_each_term(task, [large], lambda bodies: small <= bodies[0])]


def _at_each_point(task: Task, small: Integral, large: Integral) -> Iterator[list[Part]]:
    low, high = small.low, small.high
    if not (small.variable.is_scalar and large.variable.is_scalar) or Constant("infinity") in (
        *low.walk(),
        *high.walk(),
    ):
        return
    x = fresh(small.variable, {symbol.name for symbol in task.free_symbols})
    first, second = (substitute(side.body, {side.variable: x}) for side in (small, large))
    within = ((x >= low, frozenset({LOCAL})), (x <= high, frozenset({LOCAL})))

    def close(condition: Statement) -> Statement:
        if x in condition.free_symbols:
            raise Unsupported("the bound may fail somewhere in the interval")
        return condition

    yield [*_each(task, low <= high), Part(Task(first <= second, (*within, *task.assumptions), task.premises), close)]


def _is_plain(expr: Expr, operation: str) -> TypeGuard[Reduction]:
    return isinstance(expr, Reduction) and expr.operation == operation and not isinstance(expr.body, Where)


def _are_alike(first: Reduction, second: Reduction) -> bool:
    is_same_range = (first.low, first.high) == (second.low, second.high)
    return is_same_range and _is_plain(first, second.operation) and _is_plain(second, first.operation)


def _at_each_outcome(task: Task, signed: Sequence[tuple[int, Expr]]) -> Iterator[list[Part]]:
    """A mean of what is never negative is not negative. A term that is not random is its own mean."""
    means = [factor for _, term in signed for factor in factors_of(term) if isinstance(_opened(factor), Expectation)]
    if not means:
        return
    first = _opened(means[0])
    assert isinstance(first, Expectation)
    variables = frozenset(first.variables)
    if not variables.isdisjoint(task.claim.free_symbols):
        return
    terms = []
    for way, term in signed:
        factors = factors_of(term)
        for place, factor in enumerate(map(_opened, factors)):
            if isinstance(factor, Expectation) and (factor.variables, factor.law) == (first.variables, first.law):
                factors[place] = factor.body
                break
        terms.append(product_of(factors) if way == 1 else Neg(product_of(factors)))

    def close(condition: Statement) -> Statement:
        if first.law and not variables.isdisjoint(condition.free_symbols):
            raise Unsupported("a normal variable takes every value")
        return condition

    yield [Part(_of_one_outcome(replace(task, claim=_sum(terms) >= 0), task, first), close)]


def _of_one_outcome(part: Task, whole: Task, mean: Expectation) -> Task:
    """What is assumed of variables with an arbitrary law holds at each outcome, if it is of those variables alone."""
    means = [own for tree in (whole.claim, *whole.given) for own in trees.parts(tree) if isinstance(own, Expectation)]
    others = {variable for own in means for variable in own.variables}.difference(mean.variables)

    def is_kept(statement: Statement, *, is_supposed: bool) -> bool:
        symbols = statement.free_symbols
        return symbols.isdisjoint(mean.variables) or (not mean.law and not is_supposed and symbols.isdisjoint(others))

    assumptions = tuple(item for item in part.assumptions if is_kept(item[0], is_supposed=LOCAL in item[1]))
    return Task(part.claim, assumptions, tuple(own for own in part.premises if is_kept(own, is_supposed=True)))
