"""Smaller claims that together imply a comparison: one for each term, or for each summand of a sum."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from derive.language import build
from derive.language.calculus import Reduction, Where
from derive.language.definitions import Call, fresh, substitute
from derive.language.expr import ONE, ZERO, Add, Div, Expr, Kind, Mul, Neg, Relation, Statement, Symbol
from derive.language.matrices import Apply
from derive.prover import trees
from derive.prover.forms.facts import LOCAL
from derive.prover.lowering.reductions import for_each
from derive.prover.tactics.attempt import Task

TERM_BY_TERM = "comparing the two sides term by term"


class Part(NamedTuple):
    """`close` turns a condition of the part into one of the whole."""

    task: Task
    close: Callable[[Statement], Statement] = lambda statement: statement


def plans(task: Task) -> Iterator[list[Part]]:
    claim = task.claim
    if not isinstance(claim, Relation) or not claim.left.is_scalar or claim.comparison not in ("=", "<=", ">="):
        return
    large, small = (claim.right, claim.left) if claim.comparison == "<=" else (claim.left, claim.right)
    ours, theirs = list(_terms(large)), list(_terms(Neg(small)))
    terms = [*ours, *theirs]
    by_range: dict[tuple[Expr, Expr] | None, list[Expr]] = {}
    for term in terms:
        by_range.setdefault((term.low, term.high) if _is_sum(term) else None, []).append(term)
    if claim.comparison == "=":
        if None not in by_range and len(terms) > len(by_range):
            yield [_part(task, group, "=") for group in by_range.values()]
        return
    groupings = [list(by_range.values())] if set(by_range) - {None} else []
    if len(ours) == len(theirs) > 1:
        groupings.append([list(pair) for pair in zip(ours, theirs, strict=True)])
    if len(terms) > 1 and not theirs:
        groupings.append([[term] for term in terms])
    for groups in groupings:
        yield [_part(task, group, ">=") for group in groups]
    lower = [_tangent(term, upright=True) for term in terms]
    gaps = [[term, _inside(own, Neg)] for term, own in zip(terms, lower, strict=True) if _has_log(term)]
    if gaps and not any(map(_has_log, lower)):
        yield [Part(replace(task, claim=Add(tuple(lower)) >= ZERO)), *(_part(task, gap, ">=") for gap in gaps)]


def _has_log(term: Expr) -> bool:
    return any(isinstance(part, Apply) and part.function == "log" for part in trees.parts(term))


def _is_sum(term: Expr) -> TypeGuard[Reduction]:
    return isinstance(term, Reduction) and term.operation == "sum" and not isinstance(term.body, Where)


def _terms(expr: Expr) -> Iterator[Expr]:
    """The terms of a scalar, with every constant factor of a sum moved inside it."""
    match expr:
        case Call():
            yield from _terms(expr.meaning)
        case Add(terms):
            yield from (own for term in terms for own in _terms(term))
        case Neg(operand):
            yield from (_inside(term, Neg) for term in _terms(operand))
        case Div(numerator, denominator):
            yield from (_inside(term, lambda body: Div(body, denominator), denominator) for term in _terms(numerator))
        case Mul((*first, last)) if first and all(own.is_scalar for own in expr.factors) and _is_sum(last):
            yield _inside(last, lambda body: Mul((*first, body)), *first)
        case _ if expr != ZERO:
            yield expr


def _inside(term: Expr, change: Callable[[Expr], Expr], *others: Expr) -> Expr:
    if _is_sum(term) and not any(term.variable in own.free_symbols for own in others):
        return replace(term, body=change(term.body))
    return change(term)


def _part(task: Task, terms: Sequence[Expr], comparison: str) -> Part:
    compare = build.equal if comparison == "=" else Expr.__ge__
    sums = [term for term in terms if _is_sum(term)]
    if len(sums) < len(terms) or len({(own.low, own.high) for own in sums}) > 1:
        return Part(replace(task, claim=compare(Add(tuple(terms)), ZERO)))
    return for_each_term(task, sums, lambda bodies: compare(Add(tuple(bodies)), ZERO))


def for_each_term(task: Task, sums: Sequence[Reduction], claim: Callable[[list[Expr]], Statement]) -> Part:
    """A claim about the terms that reductions over one range have at the same index."""
    low, high = sums[0].low, sums[0].high
    whole = low == ONE and isinstance(high, Symbol) and high.kind is Kind.SIZE
    index = Symbol(sums[0].variable.name, kind=Kind.INDEX if whole else Kind.INTEGER, upto=high if whole else None)
    if index.name in (taken := {symbol.name for symbol in task.free_symbols}):
        index = fresh(index, taken)
    bodies = [substitute(own.body, {own.variable: index}) for own in sums]
    within = () if whole else ((index >= low, frozenset({LOCAL})), (index <= high, frozenset({LOCAL})))
    return Part(Task(claim(bodies), (*within, *task.assumptions), task.premises), for_each(index, low, high))


def _tangent(term: Expr, upright: bool) -> Expr:
    """The term with log x replaced by 1 − 1/x, which is below it, or if it is subtracted by x − 1, which is above."""
    match term:
        case Apply("log", (argument,)) if argument.is_scalar:
            return 1 - 1 / argument if upright else argument - 1
        case Neg(operand):
            return Neg(_tangent(operand, not upright))
        case Call():
            return _tangent(term.meaning, upright)
        case Mul() | Div() | Add() | Reduction() if _has_log(term):
            return term.map(lambda part: _tangent(part, upright))
    return term
