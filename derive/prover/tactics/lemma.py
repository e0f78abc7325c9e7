"""A known inequality, stated for particular expressions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

from derive.language.calculus import Arbitrary, Reduction, Where
from derive.language.definitions import Call
from derive.language.expr import Add, Constant, Div, Expr, Mul, Neg, Pow, Relation, Statement, Transpose
from derive.language.matrices import Apply, Norm, Trace
from derive.language.node import Node
from derive.prover.citing import Law

# Where these are defined, so are all their operands, and they bind no variable.
_STRICT = (Relation, Add, Neg, Mul, Div, Pow, Transpose, Apply, Norm, Trace, Arbitrary)


class Lemma(NamedTuple):
    law: Law
    statement: Statement
    premises: tuple[Statement, ...] = ()


def inner(first: Expr, second: Expr) -> Expr:
    product = Mul((first.T, second))
    return product if product.is_scalar else Trace(product)


def evaluated(tree: Node) -> Iterator[Node]:
    if isinstance(tree, Call):
        yield from evaluated(tree.meaning)
        return
    yield tree
    for child in tree.children if isinstance(tree, _STRICT) else ():
        yield from evaluated(child)


def is_finite_range(part: Node, operation: str) -> TypeGuard[Reduction]:
    if not isinstance(part, Reduction) or part.operation != operation or not part.is_scalar:
        return False
    return not isinstance(part.body, Where) and Constant("infinity") not in (*part.low.walk(), *part.high.walk())
