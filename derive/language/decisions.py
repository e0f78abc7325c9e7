"""A Markov decision process under a policy. A mean over its trajectories is written as sums over its tables."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from derive.language import build
from derive.language.calculus import Arbitrary, Reduction
from derive.language.definitions import Call, Definition, rewritten, substitute, unfold
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Div,
    Expr,
    Member,
    Mul,
    Neg,
    Operand,
    Pow,
    Symbol,
    as_expr,
    linear_terms,
)

MOST_STEPS = 3  # that one term of a mean looks ahead; each is three nested sums
STATES, ACTIONS, REWARDS = (build.size(rf"|\mathcal{{{letter}}}|") for letter in "SAR")


class NoMean(ValueError):
    """The mean is not one that can be written out. The message says why."""


class TooEarly(NoMean):
    """It looks back to before the state that is given."""


@dataclass(frozen=True)
class DecisionProcess:
    """Any one with finitely many states, actions and rewards, which are numbered from 1. It never ends.

    `policy` names the policy, which is any smooth function of `parameters`. All processes share one environment.
    The reward for the action at time t comes at t + `delay`. A mean inside another needs its own `episode`.
    """

    name: str = r"\pi"
    parameters: tuple[Expr, ...] = ()
    delay: int = 1
    episode: int = 0

    states, actions, rewards = STATES, ACTIONS, REWARDS

    def state(self, time: Operand) -> Expr:
        return self._unknown("S", time)

    def action(self, time: Operand) -> Expr:
        return self._unknown("A", time)

    def reward(self, time: Operand) -> Expr:
        return self._unknown("R", as_expr(time) - self.delay)

    def policy(self, action: Expr, state: Expr) -> Expr:
        if not self.parameters:
            return _share(self.name, r"(#2 \mid #1)", (STATES, ACTIONS), (state, action))
        other = _counter("a", ACTIONS, state)
        own, each = (build.exp(Arbitrary(rf"\log {self.name}", (*self.parameters, state, a))) for a in (action, other))
        return own / build.total(each, other)

    def transition(self, following: Expr, state: Expr, action: Expr) -> Expr:
        return _share("p", r"(#3 \mid #1, #2)", (STATES, ACTIONS, STATES), (state, action, following))

    def chance_of(self, payoff: Expr, state: Expr, action: Expr, following: Expr) -> Expr:
        """That the reward on this transition is number `payoff`."""
        return _share(
            r"\rho", r"(#4 \mid #1, #2, #3)", (STATES, ACTIONS, STATES, REWARDS), (state, action, following, payoff)
        )

    def payoff(self, number: Expr) -> Expr:
        return Member(Symbol("r", axes=(REWARDS,)), (number,))

    def mean(self, body: Expr, time: Operand, state: Expr, action: Expr | None = None) -> Expr:
        """Given the state, and perhaps the action, at this time. A series in it must be discounted geometrically."""
        return self._mean(self._opened(body), as_expr(time), state, action)

    def _opened(self, tree: Expr) -> Expr:
        """Without the names that hide a part of the trajectory. The others stay, since they read better."""
        if isinstance(tree, Call) and any(self.unknowns(unfold(tree.definition.body))):
            return self._opened(tree.meaning)
        return tree.map(self._opened)

    def _unknown(self, letter: str, time: Operand) -> Expr:
        return Arbitrary(f"{letter}_{{⟨{self.episode}⟩}}", (as_expr(time),))

    def unknowns(self, body: Expr) -> Iterator[Arbitrary]:
        ending = f"⟨{self.episode}⟩}}"
        return (part for part in body.walk() if isinstance(part, Arbitrary) and part.name.endswith(ending))

    def _mean(self, body: Expr, time: Expr, state: Expr, action: Expr | None) -> Expr:
        def inner(part: Expr) -> Expr:
            return self._mean(part, time, state, action)

        if not any(self.unknowns(body)):
            return body
        if isinstance(body, Add | Neg):
            return body.map(inner)
        if isinstance(body, Div) and not any(self.unknowns(body.denominator)):
            return replace(body, numerator=inner(body.numerator))
        if isinstance(body, Mul) and sum(any(self.unknowns(factor)) for factor in body.factors) == 1:
            return body.map(inner)
        if isinstance(body, Reduction) and body.operation == "sum" and body.high == build.infinity:
            return self._series(body, time, state, action)
        return self._along(body, time, state, action)

    def _along(self, body: Expr, time: Expr, state: Expr, action: Expr | None) -> Expr:
        """Sum over the next step, and go on from where it leads."""
        steps = {part: _steps(part.arguments[0], time) for part in self.unknowns(body)}
        if min(steps.values(), default=0) < 0:
            raise TooEarly("a mean of what came before the given state is not read")
        if max(steps.values(), default=0) > MOST_STEPS:
            raise NoMean(f"a mean is read only up to {MOST_STEPS} steps ahead, or over all of them")
        if not steps:
            return body

        def put(tree: Expr, letter: str, value: Expr) -> Expr:
            now = {part for part, ahead in steps.items() if not ahead and part.name[0] == letter}
            return rewritten(tree, lambda part: value if part in now else part)

        body = put(body, "S", state)
        if not any(self.unknowns(body)):
            return body
        if action is None:
            action = _counter("a", ACTIONS, body, state)
            return build.total(self.policy(action, state) * self._along(body, time, state, action), action)
        body = put(body, "A", action)
        if not any(self.unknowns(body)):
            return body
        following, number = _counter("s", STATES, body, state, action), _counter("j", REWARDS, body, state, action)
        later = self._along(put(body, "R", self.payoff(number)), time + 1, following, None)
        if number in later.free_symbols:
            later = build.total(self.chance_of(number, state, action, following) * later, number)
        return build.total(self.transition(following, state, action) * later, following)

    def _series(self, series: Reduction, time: Expr, state: Expr, action: Expr | None) -> Expr:
        """From each state on, it is worth w = m + γPw, where m is the mean of its first term."""
        discount, first = self._discount(series), substitute(series.body, {series.variable: series.low})
        start = min(_steps(part.arguments[0], time) for part in self.unknowns(first))
        if start == 0 and action is not None:
            rest = self._series(replace(series, low=series.low + 1), time, state, action)
            return self._mean(first, time, state, action) + rest
        here = _counter("u", STATES, first)
        there, chosen = _counter("v", STATES, here), _counter("a", ACTIONS, here)
        move = build.total(self.policy(chosen, here) * self.transition(there, here, chosen), chosen)
        moves = Definition(f"P_{{{self.name}}}", (), build.stack(build.stack(move, there).T, here))()
        means = build.stack(self._mean(first, time + start, here, None), here)
        worth = Mul(((build.identity(STATES) - discount * moves).inv(), means))
        return self._along(worth[self.state(time + start)], time, state, action)

    def _discount(self, series: Reduction) -> Expr:
        counter = series.variable
        factors = series.body.factors if isinstance(series.body, Mul) else (series.body,)
        powers = [own for own in factors if isinstance(own, Pow) and counter in own.exponent.free_symbols]
        times = {part: part.arguments[0] for part in self.unknowns(series.body)}
        others = (rewritten(own, lambda part: ZERO if part in times else part) for own in factors if own not in powers)
        if (
            len(powers) != 1
            or not series.is_scalar
            or any(self.unknowns(powers[0]))
            or any(counter in own.free_symbols for own in (powers[0].base, *others))
            or any(linear_terms(own).get(counter) != 1 for own in (powers[0].exponent, *times.values()))
        ):
            raise NoMean("a series of rewards is read only with a discount that is a power of one number")
        return powers[0].base


def _steps(later: Expr, time: Expr) -> int:
    gap = linear_terms(Add((later, Neg(time))))
    if gap.keys() - {ONE} or gap.get(ONE, Fraction(0)).denominator != 1:
        raise NoMean("a mean is read only a fixed number of steps ahead, or over all of them")
    return int(gap.get(ONE, 0))


def _counter(letter: str, upto: Expr, *near: Expr) -> Symbol:
    """One that neither captures a symbol of the others nor is captured inside them."""
    taken = {part.name for tree in near for part in tree.walk() if isinstance(part, Symbol)}
    name = rf"\tilde{{{letter}}}"
    while name in taken:
        name += "'"
    return build.index(name, upto)


def _share(name: str, template: str, axes: tuple[Expr, ...], at: tuple[Expr, ...]) -> Expr:
    """A table of any chances that add up to 1 along its last axis."""
    table, other = Symbol(rf"\log {name}", axes=axes), build.index(r"\tilde{k}", axes[-1])
    places = tuple(build.index(f"k_{number}", axis) for number, axis in enumerate(axes))
    chance = build.exp(table[places]) / build.total(build.exp(table[(*places[:-1], other)]), other)
    return Definition(name + template, places, chance)(*at)
