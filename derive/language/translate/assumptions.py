"""Sorting assumptions into those that bear on a claim and those that do not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from derive.language.calculus import Arbitrary, Expectation, Reduction
from derive.language.definitions import Call
from derive.language.expr import (
    ONE,
    Entry,
    Expr,
    Kind,
    Member,
    Mul,
    Number,
    Pow,
    Relation,
    Statement,
    Symbol,
    Transpose,
)
from derive.language.matrices import Identity, Norm
from derive.language.node import Node
from derive.language.statements import (
    All,
    ForEach,
    Property,
    Quality,
)

TALL_QUALITIES = (Quality.FULL_COLUMN_RANK, Quality.ORTHONORMAL)


def connected(
    claim: Statement, assumptions: Sequence[Statement]
) -> tuple[tuple[Statement, ...], tuple[Statement, ...]]:
    """The assumptions that bear on the claim's symbols, directly or through one another, and the rest."""
    parts = list(dict.fromkeys(part for assumption in assumptions for part in pieces(assumption)))
    reached = {*subjects(claim), *claim.free_symbols}
    related: set[Statement] = set()
    while found := [p for p in parts if p not in related and not reached.isdisjoint(subjects(p))]:
        related.update(found)
        reached.update(*(subjects(part) | part.free_symbols for part in found))
    return tuple(p for p in parts if p in related), tuple(p for p in parts if p not in related)


@lru_cache(maxsize=4096)
def pieces(assumption: Statement) -> tuple[Statement, ...]:
    """The assumption in pieces, with what it implies about sizes as a piece of its own."""
    match assumption:
        case All(parts):
            return tuple(piece for part in parts for piece in pieces(part))
        case ForEach(body, index):
            return tuple(ForEach(piece, index) if index in piece.free_symbols else piece for piece in pieces(body))
        case Relation("=", left, right):
            for spelled in (_spelled_quality(left, right), _spelled_quality(right, left)):
                if spelled is not None:
                    return pieces(spelled)
        case Property(quality, subject) if quality in TALL_QUALITIES and not subject.is_square:
            return assumption, subject.shape[0] >= subject.shape[1]
    return (assumption,)


def _spelled_quality(left: Expr, right: Expr) -> Property | None:
    """The quality that an equation such as UᵀU = I spells out. A symbol that has it can be drawn directly."""
    is_one = right == ONE or isinstance(right, Identity)
    match left:
        case Transpose(Symbol() as subject) if subject == right:
            return Property(Quality.SYMMETRIC, subject)
        case Mul((Transpose(Symbol() as subject), other)) if is_one and other == subject:
            return Property(Quality.ORTHONORMAL, subject)
        case Norm(Symbol() as subject, "2") | Pow(Norm(Symbol() as subject, "2"), Number()) if is_one:
            return Property(Quality.ORTHONORMAL, subject) if subject.shape[1] == ONE else None
        case Reduction(Member(subject, (index,)), variable, low, high, "sum") if is_one and index == variable:
            is_whole = subject.is_scalar and (low, high) == (ONE, *subject.axes)
            return Property(Quality.SUMS_TO_ONE, subject) if is_whole and subject.kind is Kind.REAL else None
        case Reduction(Entry(Symbol() as subject, (index,)), variable, low, high, "sum") if (
            is_one and index == variable
        ):
            is_whole = (high, low) == subject.shape and subject.kind is Kind.REAL
            return Property(Quality.SUMS_TO_ONE, subject) if is_whole else None
    return None


@lru_cache(maxsize=4096)
def subjects(statement: Statement) -> frozenset[Symbol | str]:
    """What a statement constrains. It does not constrain a size just by mentioning a matrix of that size."""
    found: set[Symbol | str] = set()
    for node in _nodes(statement):
        if isinstance(node, Arbitrary):
            found.add(node.name)
        elif isinstance(node, Expectation) and not node.law:
            found.update(node.variables)
    symbols = statement.free_symbols
    shaping = {size for symbol in symbols for size in symbol.free_symbols if size != symbol}
    return frozenset(found | (symbols - shaping))


def _nodes(root: Node) -> Iterator[Node]:
    """Each distinct node once, inside definitions too."""
    seen, pending = {root}, [root]
    while pending:
        node = pending.pop()
        yield node
        for child in (node.meaning,) if isinstance(node, Call) else node.children:
            if child not in seen:
                seen.add(child)
                pending.append(child)


def groups(assumptions: Sequence[Statement]) -> Iterator[tuple[Statement, ...]]:
    """Sets of assumptions that share no symbol with one another."""
    while assumptions:
        first = assumptions[0]
        related, assumptions = connected(first, assumptions[1:])
        assumptions = [assumption for assumption in assumptions if assumption != first]
        yield tuple(dict.fromkeys((first, *related)))
