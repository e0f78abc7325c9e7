"""Arbitrary laws and functions, written out with coefficients that are sampled like any other symbol.

So an assumption such as E[x] = 0 or f(0) = 0 is met like any other equation, and a counterexample shrinks them too.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from operator import mul

from derive.language.calculus import Arbitrary, Expectation
from derive.language.expr import Add, Expr, Kind, Member, Number, Symbol, linear_terms
from derive.language.matrices import size_product
from derive.language.translate.members import member
from derive.language.translate.tails import Tail, Trend
from derive.language.translate.translator import Translator
from numeric import tree
from numeric.budget import NoValue
from numeric.drawing.domains import Domain, Structure
from numeric.tree import Term, number

# All random variables live on one finite sample space, so a marginal law agrees with a joint one.
OUTCOMES = Symbol("outcomes", kind=Kind.SIZE)
OUTCOME = Symbol("outcome", kind=Kind.INDEX, upto=OUTCOMES)
CHANCES = Symbol("chances", axes=(OUTCOMES,))

# f(z) = A (1, z, h₁², sin h₂, cos h₃, sin h₄), where h = W (z, 1).
WAVES = ("sin", "cos", "sin")
FEATURES = 1 + len(WAVES)


def at_outcome(t: Translator, body: Term, variables: tuple[Symbol, ...]) -> Term:
    """The body, with each random variable at its value for OUTCOME."""
    values = {}
    for variable in variables:
        table = t.outcomes.setdefault(variable, replace(variable, axes=(OUTCOMES, *variable.axes)))
        if variable.axes:
            members = reduce(mul, variable.axes)
            by_outcome = Term("reshape", t.variable(table), t.size(OUTCOMES), t.size(members * _entries(variable)))
            row = Term("row", by_outcome, t.term(OUTCOME))
            values[t.name(variable)] = Term("reshape", row, t.size(members), t.size(_entries(variable)))
        else:
            values[t.name(variable)] = t.term(Member(table, (OUTCOME,)))
    return tree.let(body, values)


def law_mean(t: Translator, node: Expectation) -> Term:
    weighted = Term("multiply", t.term(CHANCES[OUTCOME]), at_outcome(t, t.term(node.body), node.variables))
    return Term("reduce", weighted, tree.ONE, t.size(OUTCOMES), data="sum", binds=(t.name(OUTCOME),))


def _entries(value: Expr) -> Expr:
    return size_product(*value.shape)


def arbitrary_call(t: Translator, node: Arbitrary) -> Term:
    if node.name in t.regular:
        if node.name not in t.members:
            t.members[node.name] = member(t.regular[node.name])
        formula = t.members[node.name]
        if not node.is_scalar or [own.shape for own in node.arguments] != [formula.parameters[0].shape]:
            raise NoValue(f"{node.name} is used with arguments of two shapes")
        return tree.let(t.term(formula.body), {t.name(formula.parameters[0]): t.term(node.arguments[0])})
    inputs = Add((Number(Fraction(0)), *map(_entries, node.arguments)))
    signature = f"{node.name} {linear_terms(inputs)} {node.dims}"
    if signature not in t.functions:
        label = f"{node.name} {len(t.functions)}"
        outer = Symbol(f"outer {label}", (_entries(node), inputs + (1 + FEATURES)))
        inner = Symbol(f"inner {label}", (Number(Fraction(FEATURES)), inputs + 1))
        t.functions[signature] = node, outer, inner
    _, outer, inner = t.functions[signature]
    arguments = [Term("flatten", t.term(argument)) for argument in node.arguments]
    hidden = Term("matrix product", t.term(inner), Term("join", *arguments, tree.ONE, data=-2))
    square, *angles = (Term("row", hidden, number(row + 1)) for row in range(FEATURES))
    waves = [Term("apply", angle, data=wave) for wave, angle in zip(WAVES, angles, strict=True)]
    features = Term("join", tree.ONE, *arguments, Term("multiply", square, square), *waves, data=-2)
    value = Term("reshape", Term("matrix product", t.term(outer), features), *map(t.size, node.dims))
    if tail := tail_of(t, node):
        running = Term("join", *(arguments[place] for place in sorted(tail.places)), data=-2)
        value = TRENDS[tail.trend](value, Term("entry sum", Term("multiply", running, running)))
    return range_map(t.ranges.get(node.name, Domain()))[0](value, t.size(node.dims[0]))


def tail_of(t: Translator, call: Arbitrary) -> Tail | None:
    """A positive function is the exponential of another, which has to fall for it to fade."""
    tail, domain = t.tails.get(call.name), t.ranges.get(call.name, Domain())
    if tail is None or not call.is_scalar or max(tail.places) >= len(call.arguments):
        return None
    places = tail.places if all(own.is_scalar for own in call.arguments) else frozenset(range(len(call.arguments)))
    is_mapped = range_map(domain)[1] != "{}"
    return Tail(Trend.FALLING if is_mapped and tail.trend is Trend.FADING else tail.trend, places)


TRENDS: dict[Trend, Callable[[Term, Term], Term]] = {
    Trend.FADING: lambda value, square: Term("multiply", value, Term("apply", Term("negate", square), data="exp")),
    Trend.FALLING: lambda value, square: tree.minus(value, Term("multiply", number(2), square)),
    Trend.RISING: lambda value, square: Term("add", value, Term("multiply", number(2), square)),
}
GENTLE = Domain(-1, 1)  # coefficients that leave the trend in charge


def _gram(value: Term) -> Term:
    return Term("matrix product", value, Term("transpose", value))


def _softmax(value: Term, _: Term) -> Term:
    positive = Term("apply", value, data="exp")
    return Term("divide", positive, Term("entry sum", positive))


RangeMap = tuple[Callable[[Term, Term], Term], str]

# How a function is made to have a quality everywhere, and how that is written round its formula.
STRUCTURE_MAPS: dict[Structure, RangeMap] = {
    Structure.SYMMETRIC: (lambda value, _: Term("add", value, Term("transpose", value)), "M + Mᵀ with M = {}"),
    Structure.SEMIDEFINITE: (lambda value, _: _gram(value), "MMᵀ with M = {}"),
    Structure.DEFINITE: (lambda value, size: Term("add", _gram(value), Term("identity", size)), "MMᵀ + I with M = {}"),
    Structure.DIAGONAL: (lambda value, _: Term("diagonal matrix", Term("diagonal", value)), "the diagonal of {}"),
    Structure.SUMS_TO_ONE: (_softmax, "softmax({})"),
}


def range_map(domain: Domain) -> RangeMap:
    if domain.structure in STRUCTURE_MAPS:
        return STRUCTURE_MAPS[domain.structure]
    if (domain.low, domain.high) == (0, 1):
        return lambda value, _: Term("apply", value, data="sigmoid"), "sigmoid({})"
    if domain.low == 0 and domain.open_low:
        return lambda value, _: Term("apply", value, data="exp"), "exp({})"
    return lambda value, _: value, "{}"
