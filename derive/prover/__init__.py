"""Proofs for all sizes, and the computations that rest on the same normal form."""

from __future__ import annotations

from collections.abc import Sequence

from derive.language.expr import Expr, Relation, Statement, Symbol
from derive.prover.claims import prove
from derive.prover.outcome import CannotCompute, ExponentialFamily, Proof, Unproved

__all__ = [
    "CannotCompute",
    "ExponentialFamily",
    "Proof",
    "Unproved",
    "differentiate",
    "exponential_family",
    "prove",
    "simplify",
    "solve",
]


def differentiate(expr: Expr, by: Expr, assumptions: Sequence[Statement] = ()) -> Expr:
    raise CannotCompute("no rule applies")


def simplify(expr: Expr, assumptions: Sequence[Statement] = ()) -> Expr:
    raise CannotCompute("no rule applies")


def solve(equation: Relation, unknown: Symbol, assumptions: Sequence[Statement] = ()) -> Expr:
    raise CannotCompute("no rule applies")


def exponential_family(density: Expr, y: Symbol, assumptions: Sequence[Statement] = ()) -> ExponentialFamily:
    raise CannotCompute("no rule applies")
