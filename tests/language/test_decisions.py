"""Means over a decision process, against values that NumPy finds by iterating a small random one."""

import numpy as np
import pytest
from scipy.special import softmax

from derive import DecisionProcess, NoMean, equal, evaluate, index, infinity, scalar, total
from derive.judge import Verdict, judge
from derive.language.definitions import unfold
from derive.language.expr import Kind, Symbol

M, gamma = DecisionProcess(), scalar(r"\gamma")
t, k = Symbol("t", kind=Kind.COUNT), Symbol("k", kind=Kind.COUNT)
s, after, a = index("s", M.states), index("z", M.states), index("a", M.actions)
RETURN = total(gamma**k * M.reward(t + k + 1), k, 0, infinity)
DISCOUNT = [gamma > 0, gamma < 1]


def value(state, action=None):
    return M.mean(RETURN, t, state, action)


@pytest.mark.parametrize("seed", range(4))
def test_the_values_are_those_of_iteration(seed):
    draw = np.random.default_rng(seed)
    logits = {r"\log \pi": (3, 2), r"\log p": (3, 2, 3), r"\log \rho": (3, 2, 3, 4), "r": (4,)}
    tables = {name: draw.normal(size=shape) for name, shape in logits.items()}
    policy, moves, chances = (softmax(tables[name], axis=-1) for name in list(logits)[:3])
    reward, worth = np.einsum("saz,sazj,j->sa", moves, chances, tables["r"]), np.zeros((3, 2))
    for _ in range(200):
        worth = reward + 0.7 * moves @ (policy * worth).sum(1)
    second = np.einsum("sa,saz,zb,zb->s", policy, moves, policy, reward)

    def at_the_tables(tree):
        known = tables | {r"\gamma": 0.7, "s": 2, "a": 1}
        return evaluate(tree, {own: known[own.name] for own in unfold(tree).free_symbols if own.name in known})

    assert at_the_tables(value(s)) == pytest.approx(policy[1] @ worth[1])
    assert at_the_tables(value(s, a)) == pytest.approx(worth[1, 0])
    assert at_the_tables(M.mean(M.reward(t + 2), t, s)) == pytest.approx(second[1])


@pytest.mark.parametrize(("factor", "holds"), [(gamma, True), (1, False), (gamma**2, False)])
def test_the_bellman_equation_holds_with_the_discount_alone(factor, holds):
    ahead = total(M.transition(after, s, a) * value(after), after)
    verdict = judge(equal(value(s, a), M.mean(M.reward(t + 1), t, s, a) + factor * ahead), DISCOUNT).verdict
    assert verdict.holds if holds else verdict is Verdict.REFUTED


def test_two_policies_have_two_values():
    other = DecisionProcess(r"\mu").mean(RETURN, t, s)
    assert judge(equal(value(s), other), DISCOUNT).verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (M.state(t - 1), "came before"),
        (M.reward(t + 9), "steps ahead"),
        (M.reward(2 * t), "fixed number of steps"),
        (total(M.reward(t + k + 1) / (k + 1), k, 0, infinity), "discount"),
    ],
)
def test_a_mean_that_cannot_be_written_out_is_refused_with_the_cause(body, cause):
    with pytest.raises(NoMean, match=cause):
        M.mean(body, t, s)
