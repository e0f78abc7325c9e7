"""Sums in closed form, from an F with F(k + 1) − F(k) = term k that someone else proposes and nobody trusts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from derive.language import build
from derive.language.calculus import Limit, Reduction
from derive.language.definitions import Call, fresh, substitute, unfold
from derive.language.expr import (
    ZERO,
    Add,
    Constant,
    Div,
    Expr,
    Kind,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Statement,
    Symbol,
)
from derive.language.matrices import Apply
from derive.language.node import Node
from derive.prover.budget import ANTIDERIVATIVES, INTEGRAND_PARTS
from derive.prover.citing import Law
from derive.prover.computing.antiderivatives import Propose
from derive.prover.outcome import Proof
from derive.prover.tactics.claims import prove

METHOD = "a formula for the partial sums, found by SymPy and confirmed term by term"
_ARITHMETIC = (Relation, Add, Neg, Mul, Div, Pow, Apply)


def by_telescoping(claim: Statement, assumptions: Sequence[Statement], propose: Propose) -> Proof | None:
    """For series and limits of sums. Induction does the finite sums, without waiting for SymPy."""
    closer = _Closer(claim, assumptions, propose)
    closed = closer.closed(claim)
    if not closer.count or not isinstance(proof := prove(closed, assumptions), Proof):
        return None
    return Proof(tuple(dict.fromkeys([*closer.conditions, *proof.conditions])), METHOD, (Law.TELESCOPING, *proof.laws))


class _Closer:
    def __init__(self, claim: Statement, assumptions: Sequence[Statement], propose: Propose) -> None:
        self.claim, self.assumptions, self.propose = claim, assumptions, propose
        self.conditions: list[Statement] = []
        self.count = self.asked = 0

    def _fresh(self, kind: Kind) -> Symbol:
        parts = (part for own in (self.claim, *self.assumptions) for part in (*unfold(own).walk(), *own.free_symbols))
        return fresh(Symbol(kind.name[0], kind=kind), {part.name for part in parts if isinstance(part, Symbol)})

    def closed(self, tree: Any, growing: Symbol | None = None) -> Any:
        """`growing` is the variable of the limit that the tree stands under."""
        if isinstance(tree, Call):
            return self.closed(tree.meaning, growing)
        if isinstance(tree, Reduction) and (growing or tree.high == build.infinity):
            return self._sum(tree, growing) or tree
        if isinstance(tree, Limit) and not growing and tree.point == build.infinity and tree.variable.kind != Kind.REAL:
            n = self._fresh(Kind.SIZE)
            return replace(tree, body=self.closed(substitute(tree.body, {tree.variable: n}), n), variable=n)
        return tree.map(lambda child: self.closed(child, growing)) if isinstance(tree, _ARITHMETIC) else tree

    def _sum(self, total: Reduction, growing: Symbol | None) -> Expr | None:
        is_short = sum(1 for _ in total.body.walk()) <= INTEGRAND_PARTS
        if total.operation != "sum" or not is_short or self.asked >= ANTIDERIVATIVES:
            return None
        is_series = total.high == build.infinity
        if not (_is_plain(total.body) and _is_whole(total.low) and (is_series or _is_whole(total.high))):
            return None
        self.asked += 1
        k = self._fresh(Kind.COUNT)
        term = substitute(total.body, {total.variable: total.low + k})
        guess = self.propose(term, k)
        if guess is None or not _is_plain(guess):
            return None
        count = total.high - total.low + 1
        step = build.equal(substitute(guess, {k: k + 1}) - guess, term)
        proofs = [prove(own, self.assumptions) for own in (step, *([] if is_series else [count >= 0]))]
        needed = [condition for own in proofs if isinstance(own, Proof) for condition in own.conditions]
        # A condition on k would leave out a term, at which the guess may jump.
        if not all(isinstance(own, Proof) for own in proofs) or any({k, growing} & own.free_symbols for own in needed):
            return None
        self.count += 1
        self.conditions += needed
        end = Limit(guess, k, build.infinity, "both") if is_series else substitute(guess, {k: count})
        return end - substitute(guess, {k: ZERO})


def _is_plain(expr: Node) -> bool:
    if isinstance(expr, Symbol | Number | Constant):
        return expr.is_scalar and expr != build.infinity
    return isinstance(expr, _ARITHMETIC) and all(map(_is_plain, expr.children))


def _is_whole(expr: Node) -> bool:
    if isinstance(expr, Symbol | Number):
        return expr.kind is not Kind.REAL if isinstance(expr, Symbol) else expr.value.denominator == 1
    return isinstance(expr, Add | Neg | Mul) and all(map(_is_whole, expr.children))
