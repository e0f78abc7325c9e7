"""Principal component analysis, as most variance kept and as least error made."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.plotting import frame, key
from derive.derivation import B, Chapter, Derivation, Measurement, Problem, Remark, named
from derive.language.build import (
    diag,
    equal,
    family,
    for_each,
    gradient,
    index,
    matrix,
    norm,
    orthonormal,
    scalar,
    size,
    symmetric,
    total,
    trace,
    vector,
)
from derive.language.calculus import Optimum
from derive.language.statements import Equivalent
from numeric.algorithms import data, gaussian

if TYPE_CHECKING:
    from matplotlib.axes import Axes

N, n = size("N"), size("n")
i, j, k = index("i", N), index("j", N), index("k", n)
x, u, multiplier = family("x", N, n), vector("u", n), scalar(r"\lambda")
Q, eigenvalues = matrix("Q", n, n), vector("s", n)

mean = named(r"\bar{x}", 1 / N * total(x[j], j))
centred = named("c_{#1}", x[i] - mean(), i)
c = centred(i)
S = named("S", 1 / N * total(c * c.T, i))
variance = named("J(#1)", 1 / N * total((c.T * u) ** 2, i), u)
error = named("E(#1)", 1 / N * total(norm(c - (u.T * c) * u) ** 2, i), u)
any_S = matrix("S", n, n)  # where only its symmetry matters

chapter = Chapter(
    "pca",
    "Principal component analysis",
    "主成分分析",
    "If you may keep only one number from each sample, which should it be? PCA keeps the position along the direction "
    "in which the data vary most. That is also the direction from which the samples can be rebuilt with the least "
    "error, and it is an eigenvector of the covariance matrix.",
    {
        N: "the number of samples",
        n: "the number of features",
        x: "the samples",
        mean: "their mean",
        centred: "a sample with the mean taken away",
        S: "the covariance matrix, which divides by $N$",
        u: "a unit vector: the direction that we keep",
        variance: "the variance along $u$",
        error: "the mean squared error of keeping only $u$",
        multiplier: "a Lagrange multiplier, which turns out to be an eigenvalue",
        Q: "the eigenvectors of $S$, as columns",
        eigenvalues: "their eigenvalues",
    },
    aliases=["PCA", "dimensionality reduction", "降维"],
)


def centre(d: Derivation) -> None:
    d.define(mean, "The mean sample.")
    d.define(centred, "Move the origin there.")
    d.define(S, "The covariance matrix. It is symmetric, since each of its terms is.")


@chapter.result(
    "pca-eigenvector",
    "The direction of most variance",
    "最大投影方差",
    B(173, 177, 181),
    covers=["pca-projection", "pca-variance", "pca-elided-steps", "pca-lagrangian"],
    aliases=["maximum variance", "特征向量"],
    problem=Problem(Optimum(variance(u), u, "max"), [equal(u.T * u, 1)]),
)
def eigenvector(d: Derivation) -> None:
    r"""The variance along $u$ is $u^\top S u$. Among unit vectors, it is stationary exactly at the eigenvectors of
    $S$."""
    centre(d)
    d.equal(1 / N * total(c.T * u, i), 0, "The centred samples sum to zero, and so do their projections onto any $u$.")
    d.define(variance, "So the variance of the projections is their mean square.")
    d.equal(variance(u), 1 / N * total(u.T * c * c.T * u, i), "Write each square as a number times its own transpose.")
    d.then(u.T * S() * u, "Take $u$ out of the sum on both sides. What stays inside is $S$.")
    d.conclude()
    lagrangian = d.define(
        named("L(#1, #2)", u.T * S() * u + multiplier * (1 - u.T * u), u, multiplier),
        "A longer $u$ would always score more, so a multiplier holds it to length 1.",
    )(u, multiplier)
    slope = d.differentiate(lagrangian, u, "Both terms are quadratic forms in $u$.")
    d.compare(slope, 2 * (S() * u - multiplier * u), "Take out the common factor.")
    d.claim(
        Equivalent(equal(gradient(lagrangian, u), 0), equal(S() * u, multiplier * u)),
        "The gradient vanishes exactly where $S$ stretches $u$ without turning it.",
    )
    d.conclude()


@chapter.result(
    "pca-largest",
    "Take the largest eigenvalue",
    "最大特征值",
    B(181),
    covers=["pca-top-eigenvector"],
    symbols={"S": "the covariance matrix", "M": "the largest eigenvalue"},
)
def largest(d: Derivation) -> None:
    """Every eigenvector is stationary, including the worst. The variance along one is its eigenvalue, and no unit
    vector at all does better than the largest of those."""
    top, parts = scalar("M"), Q.T * u
    d.assume(orthonormal(u), "Only its direction matters.")
    d.assume(symmetric(any_S), "All that we need of the covariance matrix.")
    with d.supposing(equal(any_S * u, multiplier * u), "First let $u$ be an eigenvector."):
        d.equal(u.T * any_S * u, multiplier * u.T * u, "Replace $S u$.", uses="pca-eigenvector")
        d.then(multiplier, "The variance is the eigenvalue.")
    d.assume(orthonormal(Q), "Now let $u$ be any unit vector, and take perpendicular unit eigenvectors as axes.")
    d.assume(
        equal(any_S, Q * diag(eigenvalues) * Q.T), "Every symmetric matrix has such axes. Its eigenvalues are $s_k$."
    )
    d.assume(for_each(k, eigenvalues[k] <= top), "No eigenvalue is above the largest, $M$.")
    d.equal(
        u.T * any_S * u,
        total(eigenvalues[k] * parts[k] ** 2, k),
        "On these axes the variance is a weighted sum of the eigenvalues.",
    )
    d.at_most(
        top * total(parts[k] ** 2, k), "The weights are squares, so raising every eigenvalue to $M$ can only add."
    )
    d.then(top, "The weights sum to the squared length of $u$, which is 1. The top eigenvector reaches this bound.")


@chapter.result(
    "pca-reconstruction",
    "The direction of least error",
    "最小重构距离",
    B(167, 169, 171),
    covers=["pca-two-views", "pca-reconstruction-deferred"],
    aliases=["reconstruction error"],
)
def reconstruction(d: Derivation) -> None:
    """Rebuild each sample from its projection alone. The error and the variance kept add up to a constant, so making
    one small is the same as making the other large."""
    d.assume(orthonormal(u), "Only its direction matters.")
    centre(d)
    d.define(error, "The mean squared distance from each sample to its shadow on the line.")
    d.equal(
        error(u),
        1 / N * total(c.T * c - 2 * (u.T * c) ** 2 + (u.T * c) ** 2 * u.T * u, i),
        "Multiply out the squared length.",
    )
    d.then(
        1 / N * total(c.T * c, i) - 1 / N * total((u.T * c) ** 2, i),
        r"Use $u^\top u = 1$. This is Pythagoras' theorem.",
    )
    d.then(
        trace(S()) - u.T * S() * u,
        "The first sum is the total variance, which is free of $u$. The second is the variance along $u$.",
        uses="pca-eigenvector",
    )


@chapter.result(
    "pca-uncorrelated",
    "The principal components do not correlate",
    "主成分互不相关",
    B(163),
    covers=["pca-decorrelates"],
    aliases=["decorrelation"],
)
def uncorrelated(d: Derivation) -> None:
    """Use all the eigenvectors as new axes, and the covariance matrix becomes diagonal. Uncorrelated is weaker than
    independent: points on a circle are uncorrelated, yet one coordinate nearly fixes the other."""
    centre(d)
    d.assume(orthonormal(Q), "Perpendicular unit vectors, one in each column.")
    d.assume(equal(S() * Q, Q * diag(eigenvalues)), "Each column is an eigenvector.")
    z = d.define(named("z_{#1}", Q.T * c, i), "A sample's new features. Their mean is still zero.")(i)
    d.equal(
        1 / N * total(z * z.T, i), Q.T * S() * Q, "In their covariance matrix, $Q$ comes out of the sum on both sides."
    )
    d.then(Q.T * Q * diag(eigenvalues), "$S$ only stretches each column.")
    d.then(diag(eigenvalues), r"$Q^\top Q$ is the identity. Every covariance between two different features is 0.")


rival = vector("v", n)
chapter.add(
    Remark(
        B(181),
        "Not just any eigenvector",
        r"The notes stop at $S u = \lambda u$. The eigenvector of the smallest eigenvalue satisfies that too, and it "
        r"is the worst direction there is. Here another unit vector $v$ beats an eigenvector $u$.",
        result="pca-largest",
        covers=["pca-top-eigenvector"],
        claim=u.T * any_S * u >= rival.T * any_S * rival,
        assumptions=[symmetric(any_S), orthonormal(u), orthonormal(rival), equal(any_S * u, multiplier * u)],
        instance={any_S: [[2, 0], [0, 1]], u: [0, 1], rival: [1, 0], multiplier: 1},
    )
)


@chapter.demo("pca-run", "Running PCA", result="pca-reconstruction")
def pca_run(seed: int) -> list[Measurement]:
    """The algorithm finds the principal directions of 60 random points from a singular value decomposition, without
    ever forming $S$. Its first direction should be an eigenvector, and dropping the second should cost its variance."""
    X = data.tilted_cloud(seed)
    variances, directions = gaussian.pca(X)
    values = {x: X, u: directions[:, 0]}
    return [
        Measurement("The first direction times its variance", variances[0] * directions[:, 0], S() * u, values),
        Measurement("The variance kept", variances[0], u.T * S() * u, values),
        Measurement("The variance lost", variances[1], error(u), values),
    ]


@chapter.figure(
    "pca-two-views",
    result="pca-reconstruction",
    panels=2,
    alt="A slanted cloud with a line along it and a short stroke from each point to the line. Then two "
    "waves that mirror each other: one peaks where the other dips.",
)
def pca_two_views(seed: int, plane: Axes, curves: Axes) -> None:
    """The first principal direction, and each sample's error. As the direction turns, the variance kept and the error
    made always have the same sum, so one peaks exactly where the other is least."""
    X = data.tilted_cloud(seed, samples=35, spreads=(1.5, 0.6))
    X -= X.mean(axis=0)
    best = gaussian.pca(X)[1][:, 0]
    strokes = np.stack([X, np.outer(X @ best, best), np.full_like(X, np.nan)], axis=1)
    plane.plot(*strokes.reshape(-1, 2).T, color="C1", linewidth=0.8, label="errors")
    plane.plot(*X.T, "o", color="C0", markersize=4, label="samples")
    plane.axline((0, 0), tuple(best), color="C2", label="principal direction")
    frame(plane, X)
    key(plane)
    degrees = np.linspace(0, 180, 91)
    cosines, sines = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    curves.plot(degrees, np.var(X @ [cosines, sines], axis=0), color="C0", label="variance kept")
    curves.plot(degrees, np.var(X @ [-sines, cosines], axis=0), color="C1", linestyle="--", label="error made")
    curves.axvline(np.degrees(np.arctan2(best[1], best[0])) % 180, ymax=0.8, color="C2", linewidth=1)
    curves.set(xlabel="angle of u, in degrees", xticks=range(0, 181, 45), ylim=(0, 1.35 * X.var(axis=0).sum()))
    curves.legend(ncols=2, loc="upper center")
