"""Where the notes on the hard margin slip, or leave a condition unsaid."""

from derive.chapters.hard_margin.results import (
    N,
    b,
    balanced,
    best_offset,
    best_weights,
    chapter,
    clearance,
    i,
    j,
    k,
    lagrangian,
    lam,
    pair,
    w,
    x,
    y,
)
from derive.derivation import B, Erratum, Quoted, Remark, named
from derive.language.build import (
    equal,
    half,
    nonnegative,
    plus_or_minus_one,
    scalar,
    sign,
    total,
    vector,
)
from derive.language.calculus import Optimum

# The smallest problem there is: the samples +1 and −1 on a line, labelled by their signs. Its optimum is w = 1, b = 0.
slope, prices = scalar("w"), vector("t", 2)
two_point_lagrangian = half * slope**2 + prices[1] ** 2 * (1 - slope - b) + prices[2] ** 2 * (1 - slope + b)
two_points = {x: [[1], [-1]], y: [1, -1], lam: [0.5, 0.5]}
valid_multipliers = [plus_or_minus_one(y), nonnegative(lam), balanced]
L = lagrangian(w, b, lam)

chapter.add(
    Erratum(
        B(197),
        "math",
        "The constraints were not rescaled with the objective",
        printed=clearance(i) > 0,
        correct=clearance(i) >= 1,
        matters=r"With only the signs constrained, $w$ can shrink towards 0 and the problem has no solution. Take the "
        r"samples $\pm 1$ on a line, with those labels. The widest margin has $w = 1$ and the objective $\frac{1}{2}$, "
        r"so nothing allowed should score less. The printed constraints, $w + b > 0$ and $-w + b < 0$, allow weights "
        r"that do.",
        result="svm-margin",
        covers=["svm-primal-constraints"],
        changes_answer=True,
        claim=half * slope**2 >= half,
        assumptions=[slope + b > 0, -slope + b < 0],
        instance={slope: 0.5, b: 0},
        original=r"w^T{x}_i+b>0,y_i=+1; {w}^T{x}_i+b<0,y_i=-1",
    )
)
chapter.add(
    Erratum(
        B(205),
        "math",
        "Duality swaps the order of the players, not their aims",
        printed=Optimum(Optimum(Optimum(L, lam, "min"), b, "max"), w, "max"),
        correct=Optimum(Optimum(Optimum(L, b, "min"), w, "min"), lam, "max"),
        matters=r"The weights must still minimise, and the multipliers $\lambda \ge 0$ maximise. For the samples "
        r"$\pm 1$ on a line the optimum is $\frac{1}{2}$, so if the printed problem had the same value, its inner "
        r"minimum could never exceed $\frac{1}{2}$. It does, and grows without limit. Here $\lambda_i = t_i^2$ keeps "
        r"the multipliers from being negative.",
        result="svm-dual",
        covers=["svm-dual-order"],
        changes_answer=True,
        claim=Optimum(two_point_lagrangian, prices, "min") <= half,
        instance={slope: -2, b: 0},
        original=r"ma{x}_{w,b}mi{n}_{\lambda }L(w,b,\lambda )",
    )
)
chapter.add(
    Erratum(
        B(209),
        "typo",
        "Two sums have dropped their upper limit",
        printed=Quoted(r"\frac{1}{2}\sum _{i=1}N\sum _{j=1}^N", r"\frac{1}{2}\sum _{i=1}^N\sum _{j=1}^N"),
        correct=half * total(total(pair, j), i),
        matters="Without its caret, $N$ falls from the top of the sum and becomes a factor, here and in the "
        "constraint. In the objective, that would divide the optimal weights by $N$.",
        result="svm-dual",
        covers=["svm-dual-sum-limit"],
        claim=equal(half * total(N * total(pair, j), i), half * total(total(pair, j), i)),
        assumptions=valid_multipliers,
        instance=two_points,
    )
)
chapter.add(
    Erratum(
        B(209),
        "typo",
        "The dual's constraint has the wrong index",
        printed=equal(total(lam[i] * y[j], i), 0),
        correct=balanced,
        matters="Nothing sums over $j$. For any one $j$, the printed constraint forces every multiplier to 0, and with "
        "them the weights.",
        result="svm-dual",
        covers=["svm-dual-constraint-index"],
        changes_answer=True,
        claim=equal(total(lam[i] * y[j], i), 0),
        assumptions=valid_multipliers,
        instance={y: [1, -1], lam: [0.5, 0.5], j: 1},
        original=r"\sum _{i=1}N{\lambda }_i{y}_j=0",
    )
)
chapter.add(
    Erratum(
        B(213),
        "typo",
        "The sums for the solution start at 0",
        printed=named(r"\hat{w}", total(lam[i] * y[i] * x[i], i, 0)),
        correct=named(r"\hat{w}", total(lam[i] * y[i] * x[i], i)),
        matters="The samples are numbered from 1, so there is no term 0. The sum for the offset has the same slip.",
        result="svm-dual",
        covers=["svm-sum-from-zero"],
        original=r"w^{\ast }=\sum _{i=0}^N{\lambda }_i{y}_i{x}_i",
    )
)
chapter.add(
    Remark(
        B(205),
        "That the gap closes is a theorem",
        "The derivation shows that the gap is never negative, and what follows if it is 0. That some pair does make it "
        "0 is strong duality, which holds for a convex objective with linear constraints that can be met. We cite it "
        "and do not prove it; the run on random data shows it at work.",
        result="svm-optimality",
    )
)
chapter.add(
    Remark(
        B(213),
        "The offset needs a support vector",
        "The notes do not say which sample $k$ is. One that merely keeps its constraint gives the wrong offset. In "
        "this solved problem, the support vector $j$ fixes $b$, and sample $k$ lies beyond the band.",
        result="svm-offset",
        covers=["svm-bias-support-vector"],
        claim=equal(b, best_offset),
        assumptions=[*valid_multipliers, equal(clearance(j, best_weights()), 1), clearance(k, best_weights()) >= 1],
        instance={x: [[1], [2], [-1]], y: [1, 1, -1], lam: [0.5, 0, 0.5], b: 0, j: 1, k: 2},
    )
)
chapter.add(
    Remark(
        B(213),
        "The classifier needs a transpose",
        "The notes write $w x$ for the inner product. That is common shorthand, but two columns cannot be multiplied: "
        r"the prediction is the sign of $w^\top x + b$.",
        result="svm-offset",
        covers=["svm-missing-transpose"],
        claim=lambda: equal(sign(w * x[k] + b), sign(w.T * x[k] + b)),
    )
)
