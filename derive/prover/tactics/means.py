"""Lemmas about means: the union bound, and what holds of a convex or smooth function at every outcome."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.language.calculus import Expectation, Reduction
from derive.language.expr import Expr, Relation
from derive.language.matrices import Indicator
from derive.language.node import Node
from derive.language.statements import Regular
from derive.prover.citing import Law
from derive.prover.tactics.lemma import Lemma, evaluated, is_finite_range
from derive.prover.tactics.regularity import at_the_points


def in_the_mean(parts: list[Node]) -> Iterator[Lemma]:
    """A bound that holds at every point holds between the means of its sides."""
    if not any(isinstance(part, Regular) for part in parts):
        return
    insides: dict[tuple[Expectation, ...], list[Node]] = {}
    for means, part in _within_means(parts, ()):
        insides.setdefault(tuple(replace(mean, body=mean.variables[0]) for mean in means), []).append(part)
    for means, inside in insides.items():
        random = {variable for mean in means for variable in mean.variables}
        outer = [part for key, own in insides.items() if key != means and key == means[: len(key)] for part in own]
        for law, bound, premises in at_the_points([*parts, *outer, *inside]):
            is_free = all(random.isdisjoint(premise.free_symbols) for premise in premises)
            if isinstance(bound, Relation) and is_free and not bound.free_symbols.isdisjoint(means[-1].variables):
                sides = [bound.left, bound.right]
                for mean in reversed(means):
                    sides = [replace(mean, body=side) for side in sides]
                yield Lemma(law, Relation(bound.comparison, *sides), premises)


def _within_means(parts: list[Node], outer: tuple[Expectation, ...]) -> Iterator[tuple[tuple[Expectation, ...], Node]]:
    for mean in parts:
        if isinstance(mean, Expectation) and not mean.variables[0].axes:
            inside = list(evaluated(mean.body))
            yield from (((*outer, mean), part) for part in inside)
            yield from _within_means(inside, (*outer, mean))


def union_bound(parts: list[Node]) -> Iterator[Lemma]:
    """The chance of any of some events is at most the sum of theirs."""
    for mean in parts:
        if isinstance(mean, Expectation) and (found := _any_of(mean.body)):
            events, event = found
            if (events.low + events.high).free_symbols.isdisjoint(mean.variables):
                yield Lemma(Law.UNION, mean <= replace(events, body=replace(mean, body=event), operation="sum"))


def _any_of(body: Expr) -> tuple[Reduction, Indicator] | None:
    """The range and the event, where the body is 1 just if the event happens somewhere in the range."""
    if is_finite_range(body, "max") and isinstance(body.body, Indicator):
        return body, body.body
    if isinstance(body, Indicator) and isinstance(test := body.condition, Relation) and "=" != test.comparison != "!=":
        way = ">" in test.comparison
        if is_finite_range(test.left, "max" if way else "min") and test.left.variable not in test.right.free_symbols:
            return test.left, Indicator(replace(test, left=test.left.body))
    return None
