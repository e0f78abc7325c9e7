"""A known inequality, stated for particular expressions."""

from __future__ import annotations

from typing import NamedTuple

from derive.language.expr import Expr, Mul, Statement
from derive.language.matrices import Trace
from derive.prover.citing import Law


class Lemma(NamedTuple):
    law: Law
    statement: Statement
    premises: tuple[Statement, ...] = ()


def inner(first: Expr, second: Expr) -> Expr:
    product = Mul((first.T, second))
    return product if product.is_scalar else Trace(product)
