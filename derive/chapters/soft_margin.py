"""The support vector machine for classes that overlap."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.hard_margin.results import (
    N,
    b,
    balanced,
    best_dual,
    best_offset,
    best_weights,
    clearance,
    dual,
    i,
    j,
    k,
    lam,
    n,
    objective,
    w,
    x,
    y,
)
from derive.chapters.plotting import draw_band, draw_classes, key, ring
from derive.derivation import B, Chapter, Derivation, Erratum, Measurement, Problem, Remark, named
from derive.language.build import (
    equal,
    for_each,
    half,
    maximum,
    nonnegative,
    norm,
    plus_or_minus_one,
    positive,
    scalar,
    total,
    vector,
)
from derive.language.calculus import Optimum
from derive.language.expr import ZERO, Relation
from derive.language.statements import All, Equivalent
from numeric.algorithms import Array, data, svm

if TYPE_CHECKING:
    from matplotlib.axes import Axes

C, xi, mu = scalar("C"), vector(r"\xi", N), vector(r"\mu", N)
primal = named("P", objective + C * total(xi[i], i))
hinge = maximum(0, 1 - clearance(i))
hinge_objective = objective + C * total(hinge, i)
lagrangian = named("L", primal() + total(lam[i] * (1 - xi[i] - clearance(i)), i) - total(mu[i] * xi[i], i))
within_slack = for_each(i, clearance(i) >= 1 - xi[i])

chapter = Chapter(
    "soft-margin",
    "The soft-margin SVM",
    "软间隔支持向量机",
    "Real classes overlap, and then no plane keeps every constraint. So we let a sample enter the band, or even cross "
    "it, at a price $C$ for each unit that it falls short. The dual problem changes in just one way: no multiplier may "
    "exceed $C$.",
    {
        N: "the number of samples",
        n: "the number of features",
        x: "the inputs",
        y: "their labels, $-1$ or $+1$",
        w: "the normal of the plane",
        b: "its offset",
        xi: "the slacks: how far each sample may fall short",
        C: "the price of a unit of slack",
        primal: "the objective",
        lam: "the multipliers of the samples' constraints",
        mu: "the multipliers that keep the slacks from being negative",
        dual: "the dual objective",
    },
    aliases=["SVM", "support vector machine"],
)


def assume_slacks(d: Derivation) -> None:
    d.assume(within_slack, "Each sample may fall short of the band's edge by its slack.")
    d.assume(nonnegative(xi), "A sample beyond the edge earns no credit.")


@chapter.result(
    "soft-margin-hinge",
    "Slack is the hinge loss",
    "松弛变量与合页损失",
    B(229, 231),
    covers=["slack-planes", "soft-primal"],
    problem=Problem(
        Optimum(Optimum(Optimum(primal.body, xi, "min"), b, "min"), w, "min"), [within_slack, for_each(i, xi[i] >= 0)]
    ),
    aliases=["slack variables", "primal problem"],
)
def hinge_loss(d: Derivation) -> None:
    """For a given plane, the cheapest slack is the shortfall if there is one, and otherwise 0. So the SVM minimises a
    loss plus a penalty on the weights, like ridge regression."""
    d.assume(positive(C), "Slack has a price.")
    d.define(primal, r"We minimise this over $w$, $b$ and $\xi$: a wide band, and little slack.")
    assume_slacks(d)
    d.claim(xi[i] >= hinge, "The two constraints are two lower bounds on the slack, and the larger one counts.")
    d.claim(
        primal() >= hinge_objective,
        "Sum over the samples. Taking each slack at its bound is allowed, and reaches this.",
    )
    d.conclude()
    with d.supposing(clearance(k) <= 1, "Sample $k$ is inside the band, or across it."):
        d.equal(
            clearance(k),
            1 - maximum(0, 1 - clearance(k)),
            r"With the cheapest slack it lies on the plane $y (w^\top x + b) = 1 - \xi$. Only such samples do.",
        )


@chapter.result(
    "soft-margin-dual",
    "The dual gains a ceiling",
    "软间隔的对偶问题",
    B(235),
    covers=["soft-dual-same-as-hard"],
    problem=Problem(best_dual, [for_each(i, All((Relation("<=", ZERO, lam[i]), lam[i] <= C))), balanced]),
    aliases=["box constraint"],
)
def dual_problem(d: Derivation) -> None:
    r"""The slacks drop out, and the objective is that of the hard margin. All that is left of them is the constraint
    $0 \le \lambda_i \le C$: no sample can push on the plane harder than $C$."""
    d.define(primal, "The objective.")
    L = d.define(
        lagrangian, r"There are two kinds of constraint now, with the multipliers $\lambda \ge 0$ and $\mu \ge 0$."
    )()
    slope = d.differentiate(L, w, "The slacks do not touch $w$.")
    found = d.solve(equal(slope, 0), w, "So the weights are as before.", uses="svm-dual")
    d.compare(found, best_weights.body, "A combination of the samples.")
    d.differentiate(L, b, "Nor do they touch $b$.")
    d.differentiate(L, xi[k], "$L$ is a straight line in each slack too.")
    d.assume(balanced, "For $L$ to have a minimum, the slope in $b$ must be 0.")
    d.assume(for_each(i, equal(mu[i], C - lam[i])), "So must the slope in each slack.")
    d.claim(Equivalent(mu[k] >= 0, lam[k] <= C), r"This is where the ceiling comes from. We can now forget $\mu$.")
    d.conclude()
    hard = objective + total(lam[i] * (1 - clearance(i)), i)
    d.equal(L, hard + total((C - lam[i] - mu[i]) * xi[i], i), "Collect the terms with a slack.")
    d.then(hard, "They all vanish, and leave the Lagrangian of the hard margin.")
    best = d.define(best_weights, "The weights at its minimum.")()
    d.define(dual, "The dual objective of the hard margin.")
    d.conclude()
    d.equal(
        half * best.T * best + total(lam[i] * (1 - clearance(i, best)), i),
        dual(lam),
        "So the minimum of $L$ is the same as before.",
        uses="svm-dual",
    )


@chapter.result(
    "soft-margin-optimality",
    "The gap, with slack",
    "软间隔的 KKT 条件",
    B(235, 239),
    aliases=["KKT conditions", "complementary slackness"],
)
def optimality(d: Derivation) -> None:
    """As for the hard margin, the gap is a sum of terms that cannot be negative, and a pair that closes it is optimal.
    Strong duality, which we cite, says that such a pair exists."""
    d.define(primal, "The objective.")
    d.define(dual, "The dual objective.")
    best = d.define(best_weights, "The weights that the multipliers give.")()
    square = half * norm(w - best) ** 2
    gap = square + total(lam[i] * (clearance(i) - 1 + xi[i]), i) + total((C - lam[i]) * xi[i], i)
    with d.supposing(balanced, "The multipliers balance between the classes."):
        d.equal(
            primal() - dual(lam),
            square + total(lam[i] * (clearance(i) - 1), i) + C * total(xi[i], i),
            "The gap of the hard margin, plus the price of the slack.",
            uses="svm-optimality",
        )
        d.then(gap, r"Move $\lambda_i \xi_i$ from the last sum into the one before.")
        d.conclude()
    d.assume(nonnegative(lam), "The multipliers are not negative.")
    d.assume(for_each(i, lam[i] <= C), "They stay under the ceiling.")
    assume_slacks(d)
    d.claim(gap >= 0, "Every factor is one that a constraint keeps from being negative.")


@chapter.result(
    "soft-margin-offset", "Three kinds of sample", "三类样本与偏置", B(239), covers=["soft-solution-same-as-hard"]
)
def offset(d: Derivation) -> None:
    """A sample's multiplier tells where it lies: outside the band, inside it, or exactly on its edge. Only the last
    kind gives the offset."""
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.assume(equal(lam[k] * (clearance(k) - 1 + xi[k]), 0), "At the optimum, each term of the gap's first sum is 0.")
    d.assume(equal((C - lam[k]) * xi[k], 0), "So is each term of the second.")
    with d.supposing(lam[k] < C, "The multiplier of sample $k$ is below the ceiling."):
        d.equal(
            xi[k], 0, "Then it uses no slack: it is on the edge of the band, or beyond.", uses="soft-margin-optimality"
        )
    with d.supposing(lam[k] > 0, "The multiplier is positive."):
        d.equal(
            clearance(k), 1 - xi[k], "Then the sample has no room to spare: it is on the edge, or falls short of it."
        )
        with d.supposing(lam[k] < C, "Both at once."):
            d.equal(clearance(k), 1, "It is exactly on the edge.")
            d.equal(b, y[k] - w.T * x[k], "So it gives the offset, as for the hard margin.", uses="svm-offset")


chapter.add(
    Erratum(
        B(231),
        "math",
        "The slack is set equal to the shortfall for every sample",
        printed=named(r"\xi_{#1}", 1 - clearance(i), i),
        correct=named(r"\xi_{#1}", hinge, i),
        matters=r"A sample beyond the band gets a negative slack, which the same model forbids. So the printed problem "
        r"must stretch the band over every sample. For the inputs $-1$, 1 and 3, labelled by their signs, and $C = 1$, "
        r"the SVM has $w = 1$ and $b = 0$. The printed slack of the third sample rules that out.",
        result="soft-margin-hinge",
        covers=["slack-equality"],
        changes_answer=True,
        assumptions=[plus_or_minus_one(y)],
        instance={x: [[-1], [1], [3]], y: [-1, 1, 1], w: [1], b: 0, i: 3},
        original=r"{\xi }_i=1-y_i(w^T{x}_i+b)",
    )
)
chapter.add(
    Remark(
        B(235),
        "The dual is not quite that of the hard margin",
        r"The method and the objective are the same, but the ceiling is new. Without it, $D$ is no longer a lower "
        r"bound on the objective. Here the hard margin's multipliers for the samples $\pm 1$ overshoot at $C = 0.1$.",
        result="soft-margin-dual",
        covers=["soft-dual-same-as-hard"],
        claim=dual(lam) <= hinge_objective,
        assumptions=[plus_or_minus_one(y), positive(C), nonnegative(lam), balanced],
        instance={x: [[1], [-1]], y: [1, -1], lam: [0.5, 0.5], C: 0.1, w: [0.2], b: 0},
    )
)
chapter.add(
    Remark(
        B(239),
        "Not every support vector gives the offset",
        "The weights have the same formula as for the hard margin, but the offset needs a multiplier strictly between "
        "0 and $C$. In this problem, solved at $C = 1$, sample $j$ is on the edge and fixes $b$. Sample $k$ is at the "
        "ceiling and inside the band. If no multiplier lies strictly between, a range of offsets may be equally good.",
        result="soft-margin-offset",
        covers=["soft-solution-same-as-hard"],
        claim=equal(b, best_offset),
        assumptions=[plus_or_minus_one(y), balanced, equal(clearance(j, best_weights()), 1), lam[k] > 0],
        instance={x: [[-2], [2], [0], [0]], y: [-1, 1, 1, -1], lam: [0.125, 0.125, 1, 1], b: 0, j: 1, k: 3},
    )
)


def overlapping(seed: int) -> tuple[Array, Array]:
    return data.two_clouds(seed, sizes=(16, 16), gap=1.7, spreads=(1.1, 0.8))


@chapter.demo("soft-margin-run", "Solving both problems", result="soft-margin-optimality")
def soft_margin_run(seed: int) -> list[Measurement]:
    """For 32 random samples and $C = 1$, SciPy solves the problem with slacks directly, and then solves the dual. The
    dual's multipliers should give the same weights and the same value."""
    X, labels = overlapping(seed)
    weights, intercept, slacks = svm.primal(X, labels, cost=1)
    value = weights @ weights / 2 + slacks.sum()
    samples = {x: X, y: labels, lam: svm.soft_margin(X, labels, cost=1).multipliers}
    return [
        Measurement("The weights", weights, best_weights.body, samples, 1e-3),
        Measurement("The least objective, beside the dual's", value, dual(lam), samples, 1e-4),
        Measurement(
            "And beside the hinge form", value, hinge_objective, {x: X, y: labels, w: weights, b: intercept, C: 1}, 1e-4
        ),
    ]


@chapter.figure(
    "margins-and-cost",
    result="soft-margin-dual",
    panels=3,
    alt="The same two overlapping classes three times. As the price rises, the band between them narrows, "
    "and fewer points are ringed.",
)
def margins_and_cost(seed: int, *panels: Axes) -> None:
    """The same samples at three prices. Cheap slack buys a wide band that rests on many support vectors (ringed). Dear
    slack gives a narrow band that a few samples decide."""
    X, labels = overlapping(seed)
    for axes, cost in zip(panels, (0.05, 0.4, 30), strict=True):
        machine = svm.soft_margin(X, labels, cost)
        draw_band(axes, machine.w, machine.b)
        ring(axes, X[machine.supports])
        draw_classes(axes, X, labels)
        axes.set_title(f"C = {cost}")
        key(axes)


@chapter.figure(
    "printed-slack",
    result="soft-margin-hinge",
    panels=2,
    alt="The same two classes twice: first inside a band so wide that it holds every point, "
    "then with a narrow band between them.",
)
def printed_slack(seed: int, printed: Axes, derived: Axes) -> None:
    """Both problems solved at $C = 1$. As printed, no sample may lie beyond the band, so the farthest samples decide
    the plane. That is the opposite of what an SVM is for."""
    X, labels = overlapping(seed)
    signed = labels[:, None] * data.with_constant(X)
    # With ξ = 1 − signed @ (b, w), the objective is ½wᵀw − Σ signed @ (b, w), and ξ ≥ 0 is the only constraint.
    found = svm.quadratic_programme(np.diag([0.0, 1, 1]), -signed.sum(axis=0), at_least=(-signed, -np.ones(len(X))))
    machine = svm.soft_margin(X, labels, cost=1)
    draw_band(printed, found[1:], found[0], colour="C3")
    draw_band(derived, machine.w, machine.b)
    for axes, title in ((printed, "printed"), (derived, "derived")):
        draw_classes(axes, X, labels)
        axes.set_title(title)
        key(axes)
