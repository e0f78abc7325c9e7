"""The degree of a formula in some of its symbols."""

from __future__ import annotations

from derive.language.calculus import Expectation, Reduction
from derive.language.expr import Add, Div, Entry, Expr, Member, Mul, Neg, Pow, Symbol, Transpose, as_expr
from derive.language.matrices import Block, Norm, Trace


def degree(value: Expr, small: tuple[Symbol, ...], *, is_exact: bool = False) -> int | None:
    """That of a polynomial in the symbols. None for anything else, or if `is_exact` and its terms differ in it."""
    if value.free_symbols.isdisjoint(small):
        return 0
    if isinstance(value, Symbol | Member):
        return 1
    if isinstance(value, Entry):
        return degree(value.operand, small, is_exact=is_exact)
    if (
        isinstance(value, Pow)
        and isinstance(value.base, Norm)
        and value.base.order == "2"
        and value.exponent == as_expr(2)
    ):
        return degree(value.base.operand.T * value.base.operand, small, is_exact=is_exact)
    parts = [degree(child, small, is_exact=is_exact) for child in value.children if isinstance(child, Expr)]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if isinstance(value, Mul):
        return sum(known)
    if isinstance(value, Pow):
        power = getattr(value.exponent, "value", None)
        return known[0] * int(power) if power is not None and power.denominator == 1 and power >= 0 else None
    if isinstance(value, Div):
        return None if known[1] else known[0]
    is_linear = isinstance(value, Add | Neg | Transpose | Block | Trace | Expectation)
    is_linear |= isinstance(value, Reduction) and value.operation == "sum"
    is_mixed = is_exact and isinstance(value, Add | Block) and min(known) < max(known)
    return max(known) if is_linear and not is_mixed else None


def meet(body: Expr, one: Symbol, other: Symbol) -> bool:
    """Whether both stand in one term. Only then does the mean of the body turn on their joint law."""
    holders = [part for part in body.children if not part.free_symbols.isdisjoint((one, other))]
    is_scaled = len(holders) == 1 and (
        isinstance(body, Mul) or (isinstance(body, Div) and holders[0] == body.numerator)
    )
    if isinstance(body, Add | Neg) or is_scaled:
        return any(isinstance(part, Expr) and meet(part, one, other) for part in holders)
    return {one, other} <= body.free_symbols
