"""The fundamental theorem of calculus, with an antiderivative that someone else proposes and nobody trusts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from derive.language import build
from derive.language.calculus import At, Derivative, Integral, Limit
from derive.language.definitions import Call, fresh, substitute
from derive.language.expr import Add, Constant, Div, Expr, Kind, Mul, Neg, Number, Pow, Relation, Statement, Symbol
from derive.language.matrices import Apply
from derive.language.node import Node
from derive.prover.budget import ANTIDERIVATIVES, INTEGRAND_PARTS
from derive.prover.citing import Law
from derive.prover.outcome import Proof
from derive.prover.tactics.claims import prove

# An integrand and its variable to a guess, or None.
Propose = Callable[[Expr, Symbol], Expr | None]

METHOD = "an antiderivative, found by SymPy and confirmed by differentiating it"
_ARITHMETIC = (Relation, Add, Neg, Mul, Div, Pow, Apply)
# Each is continuous wherever it is defined, up to the ends of its domain.
_CONTINUOUS = frozenset(
    {"exp", "log", "sqrt", "sigmoid", "sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "erf"}
)


def by_antiderivatives(claim: Statement, assumptions: Sequence[Statement], propose: Propose) -> Proof | None:
    integrals = list(dict.fromkeys(_integrals(claim)))
    if not 0 < len(integrals) <= ANTIDERIVATIVES or not all(map(_is_plain, integrals)):
        return None
    taken = {symbol.name for statement in (claim, *assumptions) for symbol in statement.free_symbols}
    values, conditions = [], list[Statement]()
    for integral in integrals:
        x = fresh(Symbol("x"), taken)
        integrand = substitute(integral.body, {integral.variable: x})
        guess = propose(integrand, x)
        if guess is None or not _is_elementary(guess, x):
            return None
        inside, grounds = _inside(integral, x, assumptions)
        slope = prove(build.equal(Derivative(guess, x), integrand), [*assumptions, *inside])
        # A condition on x would leave out a point of the interval, where the guess may jump.
        if not isinstance(slope, Proof) or any(x in own.free_symbols for own in {*slope.conditions} - {*inside}):
            return None
        conditions += [*grounds, *(own for own in slope.conditions if own not in inside)]
        values.append(_differences(integral, guess, x, is_rising=bool(inside)))
    for choice in product(*values):
        closed = _replaced(claim, dict(zip(integrals, choice, strict=True)))
        if isinstance(proof := prove(closed, assumptions), Proof):
            return Proof(
                tuple(dict.fromkeys([*conditions, *proof.conditions])), METHOD, (Law.ANTIDERIVATIVE, *proof.laws)
            )
    return None


def _integrals(tree: Node) -> Iterator[Integral]:
    if isinstance(tree, Integral):
        yield tree
    for child in (tree.meaning,) if isinstance(tree, Call) else tree.children if isinstance(tree, _ARITHMETIC) else ():
        yield from _integrals(child)


def _replaced(tree: Any, values: Mapping[Integral, Expr]) -> Any:
    if isinstance(tree, Call):
        return _replaced(tree.meaning, values)
    return tree.map(lambda child: _replaced(child, values)) if isinstance(tree, _ARITHMETIC) else values.get(tree, tree)


def _is_plain(integral: Integral) -> bool:
    x = integral.variable
    is_short = sum(1 for _ in integral.body.walk()) <= INTEGRAND_PARTS
    is_forward = integral.low != build.infinity and integral.high != -build.infinity
    return x.is_scalar and x.kind is Kind.REAL and is_short and is_forward and _is_elementary(integral.body, x)


def _is_elementary(expr: Node, x: Symbol) -> bool:
    match expr:
        case Symbol() | Number() | Constant():
            return expr.is_scalar and expr != build.infinity
        case Pow(base, exponent) if x in base.free_symbols and exponent.free_symbols:
            return False  # 0⁰ is a jump
        case Apply(function) if function not in _CONTINUOUS:
            return False
    return isinstance(expr, _ARITHMETIC) and all(_is_elementary(child, x) for child in expr.children)


def _inside(
    integral: Integral, x: Symbol, assumptions: Sequence[Statement]
) -> tuple[list[Statement], tuple[Statement, ...]]:
    """What is known of x, and the grounds for it. Where the ends may be either way round, x may be anywhere."""
    low, high = integral.low, integral.high
    bounds: list[Statement] = [*[x > low] * (low != -build.infinity), *[x < high] * (high != build.infinity)]
    if len(bounds) < 2:
        return bounds, ()
    order = prove(low < high, assumptions)
    return (bounds, order.conditions) if isinstance(order, Proof) else ([], ())


def _differences(integral: Integral, primitive: Expr, x: Symbol, *, is_rising: bool) -> list[Expr]:
    """F(b) − F(a), with the values at the ends and then with the limits from inside."""
    ends = ((integral.high, "below"), (integral.low, "above"))
    limits = [Limit(primitive, x, end, side if is_rising else "both") for end, side in ends]  # type: ignore[arg-type]
    high, low = (
        [limit] if build.infinity in limit.point.walk() else [At(primitive, (x,), (limit.point,)), limit]
        for limit in limits
    )
    return [b - a for b, a in product(high, low)]
