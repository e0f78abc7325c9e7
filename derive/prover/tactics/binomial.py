"""The binomial theorem, and equations between products that share factors."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.language import build
from derive.language.calculus import Reduction, Where
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Expr,
    Kind,
    Pow,
    Relation,
    Symbol,
    linear_terms,
    same_size,
)
from derive.language.matrices import Apply
from derive.prover.tactics.attempt import Task
from derive.prover.tactics.places import factors_of, product_of, unshared
from derive.prover.tactics.termwise import Part, for_each_term

BY_BINOMIAL = "the binomial theorem"
BY_FACTORS = "cancelling the factors that the two sides share"


def plans(task: Task) -> Iterator[tuple[list[Part], str]]:
    claim = task.claim
    if not isinstance(claim, Relation) or not claim.left.is_scalar or claim.comparison != "=":
        return
    left, right = claim.left, claim.right
    for total, other in ((left, right), (right, left)):
        if isinstance(total, Reduction) and (closed := _closed(total)) is not None:
            yield [Part(replace(task, claim=own)) for own in (total.high >= 0, build.equal(closed, other))], BY_BINOMIAL
    if not any(isinstance(part, Apply) and part.function == "binomial" for part in claim.walk()):
        return
    if isinstance(left, Reduction) and isinstance(right, Reduction):
        if (left.low, left.high, left.operation) == (right.low, right.high, right.operation):
            if not any(isinstance(own.body, Where) for own in (left, right)):
                yield [for_each_term(task, [left, right], lambda bodies: build.equal(*bodies))], BY_FACTORS
    ours, theirs = unshared(factors_of(left), factors_of(right))
    if len(ours) < len(factors_of(left)):
        yield [Part(replace(task, claim=build.equal(product_of(ours), product_of(theirs))))], BY_FACTORS


def _closed(total: Reduction) -> Expr | None:
    """c (x + y)ⁿ for Σₖ c C(n, k) xᵏ yⁿ⁻ᵏ, where n is whole. It must also not be negative."""
    k, n = total.variable, total.high
    is_whole = all(
        count.denominator == 1 and (part == ONE or (isinstance(part, Symbol) and part.kind is not Kind.REAL))
        for part, count in linear_terms(n).items()
    )
    if total.operation != "sum" or total.low != ZERO or not is_whole or k in n.free_symbols:
        return None
    fixed: list[Expr] = []
    bases: tuple[list[Expr], list[Expr]] = ([], [])
    chosen = 0
    for factor in factors_of(total.body):
        match factor:
            case _ if k not in factor.free_symbols:
                fixed.append(factor)
            case Apply("binomial", (top, bottom)) if same_size(top, n) and bottom == k:
                chosen += 1
            case Pow(base, power) if k not in base.free_symbols and (power == k or same_size(power + k, n)):
                bases[power != k].append(base)
            case _:
                return None
    x, y = map(product_of, bases)
    return product_of([*fixed, Pow(Add((x, y)), n)]) if chosen == 1 else None
