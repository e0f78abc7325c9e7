"""What convexity, smoothness and a Lipschitz bound say at the points that a claim mentions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from derive.language.calculus import Arbitrary, At, Derivative
from derive.language.definitions import fresh
from derive.language.expr import ZERO, Expr, Shape, Statement, Symbol, same_shape
from derive.language.matrices import Norm
from derive.language.node import Node
from derive.language.statements import Regular, Regularity
from derive.prover.citing import Law
from derive.prover.tactics.lemma import Lemma, inner


def at_the_points(parts: list[Node]) -> Iterator[Lemma]:
    facts = [part for part in parts if isinstance(part, Regular)]
    for call in dict.fromkeys(fact.function for fact in facts):
        own = {fact.regularity: fact for fact in facts if _signature(fact.function) == _signature(call)}
        yield from _Function(call, own, parts).lemmas()


def _signature(call: Arbitrary) -> tuple[str, Shape]:
    return call.name, call.arguments[0].shape


class _Function:
    def __init__(self, call: Arbitrary, facts: dict[Regularity, Regular], parts: list[Node]) -> None:
        self.call, self.facts = call, facts
        self.valued = [point for part in parts if (point := self._argument(part))]
        self.sloped = [point for part in parts if (point := self._point_of_gradient(part))]

    def _argument(self, part: Node) -> Expr | None:
        if isinstance(part, Arbitrary) and (part.name, part.is_scalar, len(part.arguments)) == (
            self.call.name,
            True,
            1,
        ):
            return part.arguments[0] if same_shape(part.arguments[0].shape, self.call.arguments[0].shape) else None
        return None

    def _point_of_gradient(self, part: Node) -> Expr | None:
        match part:
            case Derivative(operand, Symbol() as by) if self._argument(operand) == by:
                return by
            case At(body, (variable,), (point,)) if self._point_of_gradient(body) == variable:
                return point
        return None

    def value(self, point: Expr) -> Expr:
        return Arbitrary(self.call.name, (point,))

    def gradient(self, point: Expr) -> Expr:
        u = fresh(Symbol("u", point.shape), {symbol.name for symbol in point.free_symbols})
        return At(Derivative(self.value(u), u), (u,), (point,))

    def lemmas(self) -> Iterator[Lemma]:
        valued, sloped = (list(dict.fromkeys(points)) for points in (self.valued, self.sloped))
        for x in sloped:
            for y in (point for point in valued if point != x):
                yield from self._round_the_tangent(x, y)
        for x, y in combinations(sloped, 2):
            yield from self._between_gradients(x, y)
        if (steep := self.facts.get(Regularity.LIPSCHITZ)) is not None:
            bounds: list[Statement] = [Norm(self.gradient(x)) ** 2 <= steep.constant**2 for x in sloped]
            bounds += [Norm(self.gradient(x)) <= steep.constant for x in sloped]
            bounds += [
                self.value(x) - self.value(y) <= steep.constant * Norm(x - y) for x, y in permutations(valued, 2)
            ]
            yield from (Lemma(Law.LIPSCHITZ, bound, (steep,)) for bound in bounds)

    def _round_the_tangent(self, x: Expr, y: Expr) -> Iterator[Lemma]:
        convex, smooth = map(self.facts.get, (Regularity.CONVEX, Regularity.SMOOTH))
        rise = self.value(y) - self.value(x) - inner(self.gradient(x), y - x)
        if convex is not None:
            yield Lemma(Law.CONVEXITY, rise >= convex.constant * Norm(y - x) ** 2 / 2, (convex,))
        if smooth is not None:
            most = smooth.constant * Norm(y - x) ** 2 / 2
            yield Lemma(Law.SMOOTHNESS, rise <= most, (smooth,))
            if convex is None:
                yield Lemma(Law.SMOOTHNESS, rise >= -most, (smooth,))
            elif y in self.sloped:
                change = Norm(self.gradient(y) - self.gradient(x)) ** 2
                yield Lemma(Law.COCOERCIVITY, 2 * smooth.constant * rise >= change, (convex, smooth))

    def _between_gradients(self, x: Expr, y: Expr) -> Iterator[Lemma]:
        convex, smooth = map(self.facts.get, (Regularity.CONVEX, Regularity.SMOOTH))
        step, change = x - y, self.gradient(x) - self.gradient(y)
        if convex is not None:
            yield Lemma(Law.CONVEXITY, inner(change, step) >= convex.constant * Norm(step) ** 2, (convex,))
        if smooth is not None:
            yield Lemma(Law.SMOOTHNESS, Norm(change) ** 2 <= smooth.constant**2 * Norm(step) ** 2, (smooth,))
            yield Lemma(Law.SMOOTHNESS, Norm(change) <= smooth.constant * Norm(step), (smooth,))
        if convex is not None and smooth is not None:
            mu, L = convex.constant, smooth.constant
            least = Norm(change) ** 2 if mu == ZERO else Norm(change) ** 2 + mu * L * Norm(step) ** 2
            yield Lemma(Law.COCOERCIVITY, (mu + L) * inner(change, step) >= least, (convex, smooth))
