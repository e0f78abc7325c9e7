"""The small slips that a person makes: each mutant differs from its tree in one place.

A mutant is well shaped, but it need not be false: the transpose of a symmetric matrix changes nothing. Ask the judge.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import pairwise
from typing import Any, Generic, TypeVar

from derive.language.calculus import Integral, Reduction, Where
from derive.language.definitions import Call
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Constant,
    Div,
    Expr,
    Filled,
    Inverse,
    Kind,
    Member,
    Mul,
    Neg,
    Number,
    Pow,
    ShapeError,
    Statement,
    Symbol,
    Transpose,
    as_expr,
    same_shape,
)
from derive.language.matrices import Apply
from derive.language.node import Node
from derive.language.statements import Property

AnyNode = TypeVar("AnyNode", bound=Node)
Indices = frozenset[Symbol]


class Slip(StrEnum):
    SIGN = "sign"
    FACTOR = "factor"
    TRANSPOSE = "transpose"
    ORDER = "order"
    INDEX = "index"
    BOUND = "bound"
    EXPONENT = "exponent"
    DROPPED_TERM = "dropped term"


@dataclass(frozen=True)
class Mutant(Generic[AnyNode]):
    kind: Slip
    tree: AnyNode


def mutants(tree: AnyNode) -> Iterator[Mutant[AnyNode]]:
    """Each distinct mutant once, in an order that depends on the tree alone. Definitions are left as they are."""
    seen: set[Node] = {tree}
    indices = frozenset(symbol for symbol in tree.free_symbols if symbol.kind is Kind.INDEX)
    for kind, changed in _mutants(tree, indices, is_whole=True):
        if changed not in seen and (not isinstance(tree, Expr) or same_shape(changed.shape, tree.shape)):
            seen.add(changed)
            yield Mutant(kind, changed)


def _sign(tree: Expr, indices: Indices) -> Iterator[Expr]:
    match tree:
        case Neg(operand):
            yield operand
        case Add(terms):
            for place, term in enumerate(terms):
                if not isinstance(term, Neg):
                    yield Add(_with(terms, place, Neg(term)))


def _factor(tree: Expr, indices: Indices) -> Iterator[Expr]:
    match tree:
        case Mul(factors):
            for place, factor in enumerate(factors):
                if factor.is_scalar and len(factors) > 1:
                    yield from _if_well_shaped(_collected, Mul, _with(factors, place))
        case Div(numerator, denominator) if denominator.is_scalar and numerator != ONE:
            yield numerator
        case Number(value) if value:
            yield Number(value * 2)


def _transpose(tree: Expr, indices: Indices) -> Iterator[Expr]:
    match tree:
        case Transpose(operand):
            yield operand
        case Symbol() | Member() | Call() if tree.is_square and not tree.is_scalar:
            yield Transpose(tree)
        case Mul(factors) if sum(not factor.is_scalar for factor in factors) > 1:
            flipped = [factor.operand if isinstance(factor, Transpose) else factor.T for factor in factors]
            pairs = zip(factors, flipped, strict=True)
            yield from _if_well_shaped(Mul, tuple(old if old.is_scalar else new for old, new in pairs))


def _order(tree: Expr, indices: Indices) -> Iterator[Expr]:
    match tree:
        case Mul(factors):
            for place, (left, right) in enumerate(pairwise(factors)):
                if not left.is_scalar and not right.is_scalar:
                    yield from _if_well_shaped(Mul, (*factors[:place], right, left, *factors[place + 2 :]))
        case Add((first, Neg(second))) if not isinstance(first, Neg):
            yield Add((second, Neg(first)))
        case Div(numerator, denominator) if numerator.is_scalar and numerator != ONE:
            yield Div(denominator, numerator)


def _index(tree: Expr, indices: Indices) -> Iterator[Expr]:
    if isinstance(tree, Symbol) and tree.kind is Kind.INDEX:
        others = [other for other in indices if other.upto == tree.upto and other != tree]
        yield from sorted(others, key=lambda other: other.name)
        if not others:
            yield ONE


def _bound(tree: Expr, indices: Indices) -> Iterator[Expr]:
    """Ranges only shrink, so that no index leaves its own."""
    if isinstance(tree, Reduction | Integral):
        if Constant("infinity") not in tree.low.walk():
            yield replace(tree, low=_shifted(tree.low, 1))
        elif isinstance(tree, Integral):
            yield replace(tree, low=ZERO)
        if Constant("infinity") not in tree.high.walk():
            yield replace(tree, high=_shifted(tree.high, -1))


def _exponent(tree: Expr, indices: Indices) -> Iterator[Expr]:
    match tree:
        case Pow(base, exponent):
            yield base
            yield Pow(base, _shifted(exponent, 1))
            yield from (Pow(base, changed) for changed in _sign(exponent, indices))
        case Inverse(operand) | Apply("sqrt", (operand,)):
            yield operand


def _dropped_term(tree: Expr, indices: Indices) -> Iterator[Expr]:
    if isinstance(tree, Add) and len(tree.terms) > 1:
        for place in range(len(tree.terms)):
            yield _collected(Add, _with(tree.terms, place))


RULES: dict[Slip, Callable[[Expr, Indices], Iterator[Expr]]] = {
    Slip.SIGN: _sign,
    Slip.FACTOR: _factor,
    Slip.TRANSPOSE: _transpose,
    Slip.ORDER: _order,
    Slip.INDEX: _index,
    Slip.BOUND: _bound,
    Slip.EXPONENT: _exponent,
    Slip.DROPPED_TERM: _dropped_term,
}

# The fields that hold values. The others hold sizes, limits and bound variables, which only their owner's rule changes.
VALUE_FIELDS = frozenset(
    {"operand", "terms", "factors", "numerator", "denominator", "base", "arguments", "left", "right", "rows", "body"}
    | {"term", "branches", "otherwise", "values", "start", "subject", "statements", "premise", "conclusion"}
)
INDEX_FIELDS = frozenset({"indices", "index", "condition"})


def _mutants(tree: Node, indices: Indices, *, is_whole: bool, only_index: bool = False) -> Iterator[tuple[Slip, Any]]:
    """`is_whole` marks a formula or a side of one, which may gain a sign or a factor."""
    if isinstance(tree, Expr) and not isinstance(tree, Where):
        for kind in [Slip.INDEX] if only_index else RULES:
            yield from ((kind, changed) for changed in RULES[kind](tree, indices))
        if is_whole and not only_index and tree != ZERO and not (isinstance(tree, Filled) and tree.value == 0):
            if not isinstance(tree, Neg | Add):
                yield Slip.SIGN, Neg(tree)
            yield Slip.FACTOR, 2 * tree
    if isinstance(tree, Symbol):
        return
    inside = indices | {symbol for symbol in tree.binds if symbol.kind is Kind.INDEX}
    for name, part in zip(tree.field_names(), tree.parts, strict=True):
        if name in VALUE_FIELDS | INDEX_FIELDS:
            for child, put in _places(part):
                is_index = only_index or name in INDEX_FIELDS
                is_side = isinstance(tree, Statement) and not isinstance(tree, Property)
                scope = inside if name == "body" else indices
                for kind, changed in _mutants(child, scope, is_whole=is_side, only_index=is_index):
                    parts = _with(tree.parts, tree.field_names().index(name), put(changed))
                    yield from ((kind, rebuilt) for rebuilt in _if_well_shaped(type(tree), *parts))


def _places(part: Any) -> Iterator[tuple[Node, Callable[[Any], Any]]]:
    """Each node in a field's value, with a function that gives the value with that node exchanged."""
    if isinstance(part, Node):
        yield part, lambda new: new
    elif isinstance(part, tuple):
        for place, item in enumerate(part):
            for child, put in _places(item):
                yield child, partial(_put_at, part, place, put)


def _put_at(items: tuple[Any, ...], place: int, put: Callable[[Any], Any], new: Node) -> tuple[Any, ...]:
    return _with(items, place, put(new))


def _with(items: tuple[Any, ...], place: int, *new: Any) -> tuple[Any, ...]:
    return (*items[:place], *new, *items[place + 1 :])


def _if_well_shaped(build: Callable[..., AnyNode], *parts: Any) -> list[AnyNode]:
    try:
        return [build(*parts)]
    except ShapeError:
        return []


def _collected(build: type[Add | Mul], items: tuple[Expr, ...]) -> Expr:
    return items[0] if len(items) == 1 else build(items)


def _shifted(value: Expr, by: int) -> Expr:
    return as_expr(value.value + by) if isinstance(value, Number) else value + by
