"""Penalties on the parameters, and the priors that they stand for."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.regression import DATA_SYMBOLS, J, X, j, m, n, sigma, theta, y
from derive.chapters.regression import gaussian_likelihood as L
from derive.derivation import B, Chapter, Derivation, Measurement, Problem, Remark, named
from derive.language.build import (
    absolute,
    equal,
    exp,
    gradient,
    half,
    identity,
    integral,
    log,
    maximum,
    norm,
    orthonormal,
    pi,
    positive,
    product,
    scalar,
    sign,
    sqrt,
    stack,
    total,
)
from derive.language.calculus import Optimum
from derive.language.statements import FreeOf
from numeric.algorithms import data, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes

lam, tau, b = scalar(r"\lambda"), scalar(r"\tau"), scalar("b")
t, z = scalar("t"), scalar("z")
R = named("R(#1)", norm(X * theta - y) ** 2 + lam * theta.T * theta, theta)
gram = X.T * X + lam * identity(n)
theta_hat = named(r"\hat{\theta}", gram.inv() * X.T * y)
F = named("F(#1)", half * (t - z) ** 2 + lam * absolute(t), t)
S = named("S(#1)", sign(z) * maximum(absolute(z) - lam, 0), z)

chapter = Chapter(
    "regularisation",
    "Ridge and LASSO",
    "岭回归与 LASSO 回归",
    "With many features and few samples, least squares fits the noise with huge weights that cancel one another. The "
    "cure is to charge for the weights. Ridge regression charges for their squares, and shrinks them all. The LASSO "
    "charges for their absolute values, and sets some of them exactly to zero. Each penalty can also be read as a "
    r"belief, held before seeing the data, that the weights are small. Notes B write $w$ for our $\theta$.",
    {
        **DATA_SYMBOLS,
        lam: "the strength of the penalty",
        R(theta): "the ridge cost",
        J(theta): "the least-squares cost: half the sum of the squared errors",
        L(theta): "the likelihood under Gaussian noise",
        norm(theta, "1"): "the sum of the absolute values of the parameters",
        sigma: "the standard deviation of the noise",
        tau: "the width of the Gaussian prior",
        b: "the width of the Laplace prior",
    },
    aliases=["regularisation", "正则化", "套索回归"],
)


@chapter.result(
    "ridge-solution",
    "The ridge solution",
    "岭回归的解",
    B(51),
    covers=["ridge-objective"],
    aliases=["ridge regression", "L2 regularisation", "weight decay", "Tikhonov", "L2 正则化"],
)
def ridge_solution(d: Derivation) -> None:
    r"""The penalty adds $\lambda$ to the diagonal of the normal equation. That ridge along the diagonal makes the
    system solvable for any data, even with fewer samples than features.
    """
    d.assume(positive(lam), "There is a real penalty. Nothing is asked of $X$.")
    d.define(R, "The squared errors, plus the squared length of the parameters.")
    d.equal(
        R(theta),
        theta.T * gram * theta - 2 * y.T * X * theta + y.T * y,
        "Multiply out, and join the two quadratic terms.",
    )
    d.equal(
        gradient(R(theta), theta),
        2 * gram * theta - 2 * X.T * y,
        "A quadratic form and a linear one.",
        uses="quadratic-form-gradient",
    )
    d.then(2 * (gram * theta - X.T * y), "Take out the common factor.")
    best = d.solve(
        equal(gradient(R(theta), theta), 0),
        theta,
        r"$X^\top X$ is never negative and $\lambda I$ is positive, so their sum has an inverse.",
        uses="gram-matrix",
    )
    d.conclude()
    d.compare(best, theta_hat.body, "This is the textbook form.")


@chapter.result("ridge-minimum", "The ridge solution is the minimum", "岭回归解的最优性", B(51))
def ridge_minimum(d: Derivation) -> None:
    """Complete the square. This time there are two squares, and the second makes the minimum unique for any data."""
    best, away = theta_hat(), theta - theta_hat()
    d.assume(positive(lam), "There is a real penalty.")
    d.define(R, "The ridge cost.")
    d.define(theta_hat, "The point at which it is level.")
    d.equal(
        R(theta),
        R(best) + 2 * away.T * (gram * best - X.T * y) + away.T * gram * away,
        r"Expand the cost round $\hat{\theta}$.",
    )
    d.then(R(best) + away.T * gram * away, "The middle term holds the gradient, which is zero.", uses="ridge-solution")
    d.then(R(best) + norm(X * away) ** 2 + lam * norm(away) ** 2, "Split the matrix into its two parts.")
    d.at_least(R(best), r"Both are squares, and the last is 0 only at $\theta = \hat{\theta}$.")


@chapter.result("ridge-shrinks", "How ridge shrinks the weights", "岭回归的收缩作用", B(51))
def ridge_shrinks(d: Derivation) -> None:
    """The effect is easiest to see when the features do not interact. Then all the weights shrink alike, and none that
    was nonzero ever reaches zero.
    """
    d.assume(positive(lam), "There is a real penalty.")
    d.assume(orthonormal(X), r"Then $X^\top X = I$, and plain least squares gives $X^\top y$.")
    d.define(theta_hat, "The ridge solution.")
    d.equal(
        theta_hat(),
        ((1 + lam) * identity(n)).inv() * X.T * y,
        "The matrix is a multiple of $I$.",
        uses="ridge-solution",
    )
    d.then(1 / (1 + lam) * X.T * y, "So every least-squares weight is scaled down by the same factor.")


@chapter.result(
    "soft-threshold",
    "The LASSO sets small weights to zero",
    "软阈值",
    B(47),
    covers=["lasso-norm-subscript"],
    problem=Problem(Optimum(J(theta) + lam * norm(theta, "1"), theta, "min")),
    symbols={"S(z)": "for orthonormal features, the LASSO weight whose least-squares value is $z$"},
    aliases=["L1 regularisation", "sparsity", "L1 正则化", "稀疏"],
)
def soft_threshold(d: Derivation) -> None:
    r"""The LASSO minimises $J(\theta) + \lambda \lVert \theta \rVert_1$. With orthonormal features this splits into
    one small problem for each weight $t$, where $z$ is that weight's least-squares value. The absolute value has a
    corner at 0, so we cannot just set a derivative to zero. We compare costs in three cases instead.
    """
    d.assume(positive(lam), "There is a real penalty.")
    d.define(F, "Stay near $z$, but pay for any distance from 0.")
    d.define(S, "The soft threshold. We show that it is the best $t$ in every case.")
    d.conclude()
    with d.supposing(z > lam, "First, a large positive weight."):
        d.equal(S(z), z - lam, r"The threshold moves it towards zero by $\lambda$.")
        d.equal(
            F(t) - F(S(z)),
            half * (t - z + lam) ** 2 + lam * (absolute(t) - t),
            "Compare the cost of any $t$ with this one, and complete the square.",
        )
        d.at_least(0, "No number exceeds its absolute value, so no $t$ does better.")
    with d.supposing(z < -lam, "Next, a large negative one."):
        d.equal(S(z), z + lam, r"It too moves towards zero by $\lambda$.")
        d.equal(F(t) - F(S(z)), half * (t - z - lam) ** 2 + lam * (absolute(t) + t), "The mirror image.")
        d.at_least(0, "Again neither term can be negative.")
    with d.supposing(absolute(z) <= lam, "Last, a small weight."):
        d.equal(S(z), 0, "The threshold removes it altogether.")
        d.equal(F(t) - F(S(z)), half * t**2 + (lam * absolute(t) - z * t), "Compare any $t$ with 0.")
        d.at_least(half * t**2 + (lam - absolute(z)) * absolute(t), "Whatever their signs, $zt$ is at most $|z||t|$.")
        d.at_least(0, "Leaving zero costs more in penalty than it gains in fit.")


@chapter.result(
    "ridge-is-map",
    "Ridge is a Gaussian prior",
    "岭回归与高斯先验",
    B(43),
    covers=["regularised-equals-bayes"],
    symbols={r"p(\theta)": "the prior"},
    aliases=["MAP", "maximum a posteriori", "Bayesian", "最大后验", "贝叶斯"],
)
def ridge_is_map(d: Derivation) -> None:
    """By Bayes' rule, the posterior density of the parameters is proportional to likelihood times prior. Its highest
    point is the maximum a posteriori (MAP) estimate. With a Gaussian prior, that point is the ridge solution.
    """
    height = 1 / (sqrt(2 * pi) * tau)
    d.assume(positive(sigma), "The size of the noise.")
    d.assume(positive(tau), "The size that we expect of a weight.")
    d.define(L, "The likelihood.")
    prior = d.define(
        named("p(#1)", product(height * exp(-(theta[j] ** 2 / (2 * tau**2))), j), theta),
        "Beforehand, each weight is normal with mean 0, independently of the others.",
    )
    c = d.define(named("c", m * log(1 / (sqrt(2 * pi) * sigma)) + n * log(height)), "The two normalising constants.")()
    d.claim(FreeOf(c, (theta,)), "They cannot move the maximum.")
    d.equal(log(prior(theta)), n * log(height) - theta.T * theta / (2 * tau**2), "The log of the prior is a penalty.")
    d.equal(
        log(L(theta) * prior(theta)),
        c - norm(X * theta - y) ** 2 / (2 * sigma**2) - theta.T * theta / (2 * tau**2),
        "Add the log-likelihood, with the cost written as half a squared length.",
        uses="mle-is-least-squares",
    )
    d.then(
        c - 1 / (2 * sigma**2) * (norm(X * theta - y) ** 2 + sigma**2 / tau**2 * theta.T * theta),
        r"The bracket is the ridge cost with $\lambda = \sigma^2 / \tau^2$. More noise, or a firmer belief, means a "
        "stronger penalty.",
    )


@chapter.result(
    "lasso-is-map",
    "The LASSO is a Laplace prior",
    "LASSO 回归与拉普拉斯先验",
    B(43, 47),
    covers=["regularised-equals-bayes"],
    symbols={r"p(\theta)": "the prior"},
    aliases=["MAP", "最大后验"],
)
def lasso_is_map(d: Derivation) -> None:
    """Change the prior to one with a sharp peak at zero, and the same steps give the LASSO."""
    d.assume(positive(sigma), "The size of the noise.")
    d.assume(positive(b), "The size that we expect of a weight.")
    d.define(L, "The likelihood.")
    d.define(J, "The least-squares cost.")
    prior = d.define(
        named("p(#1)", product(1 / (2 * b) * exp(-(absolute(theta[j]) / b)), j), theta),
        "The Laplace density falls off exponentially on both sides of 0.",
    )
    c = d.define(named("c", m * log(1 / (sqrt(2 * pi) * sigma)) - n * log(2 * b)), "The two normalising constants.")()
    d.equal(log(prior(theta)), -n * log(2 * b) - 1 / b * total(absolute(theta[j]), j), "The product becomes a sum.")
    d.then(-n * log(2 * b) - norm(theta, "1") / b, "That sum is the 1-norm.")
    d.equal(
        log(L(theta) * prior(theta)),
        c - J(theta) / sigma**2 - norm(theta, "1") / b,
        "Add the log-likelihood.",
        uses="mle-is-least-squares",
    )
    d.then(
        c - 1 / sigma**2 * (J(theta) + sigma**2 / b * norm(theta, "1")),
        r"The bracket is the LASSO cost with $\lambda = \sigma^2 / b$.",
    )


chapter.add(
    Remark(
        B(47),
        "The norm needs its subscript",
        "The printed penalty is a bare norm, which usually means the Euclidean length; only the words beside it say "
        "L1. The two differ. The Euclidean length shortens the whole vector at once, and does not pick out single "
        "weights to set to zero.",
        result="soft-threshold",
        covers=["lasso-norm-subscript"],
        claim=equal(norm(theta), norm(theta, "1")),
        instance={theta: [3, 4]},
    )
)

_posterior = exp(-(half * (t - half) ** 2) - absolute(t))
chapter.add(
    Remark(
        B(43),
        "The peak is not the posterior",
        "Notes B equate regularisation with Bayesian estimation. It gives the posterior's highest point, and nothing "
        "else about it. Take one weight with $z = 1/2$ and $\\lambda = 1$. The LASSO says exactly 0, yet the posterior "
        "leans to the right, and its mean is not 0.",
        result="lasso-is-map",
        covers=["regularised-equals-bayes"],
        claim=equal(integral(t * _posterior, t) / integral(_posterior, t), 0),
    )
)


@chapter.demo("ridge-fit", "Ridge with too few samples", result="ridge-solution")
def ridge_fit(seed: int) -> list[Measurement]:
    r"""Two samples, three features and $\lambda = 1$, so plain least squares has no single answer. The algorithm adds
    one made-up sample for each weight, which pulls that weight towards 0.
    """
    features, targets = data.noisy_plane(seed, samples=2)
    found = regression.ridge(features, targets, 1.0)
    return [Measurement("The ridge weights", found, theta_hat.body, {X: features, y: targets, lam: 1.0})]


@chapter.demo("lasso-fit", "Coordinate descent for the LASSO", result="soft-threshold")
def lasso_fit(seed: int) -> list[Measurement]:
    """Thirty samples of three features, each scaled to length 1. The algorithm improves one weight at a time
    until none moves. Each weight is then the soft threshold of the value that it would take without the penalty.
    """
    features, targets = data.noisy_plane(seed)
    features = features / np.linalg.norm(features, axis=0)
    penalty = 0.6 * float(np.abs(features.T @ targets).max())
    found = regression.lasso(features, targets, penalty)
    free = theta - X.T * (X * theta - y)
    formula = stack(S(free[j]), j)
    return [Measurement("The LASSO weights", found, formula, {X: features, y: targets, theta: found, lam: penalty})]


@chapter.figure(
    "shrinkage-paths",
    alt="Two plots of five weights against the penalty. The ridge curves approach zero smoothly; the LASSO lines hit "
    "zero one after another and stay there.",
    result="soft-threshold",
    panels=2,
)
def shrinkage_paths(seed: int, left: Axes, right: Axes) -> None:
    """The same five weights as the penalty grows. Ridge draws them smoothly towards zero. The LASSO drops them one by
    one, and so chooses among the features.
    """
    features, targets = data.noisy_plane(seed, features=5)
    penalties = np.linspace(0, 1.1 * np.abs(features.T @ targets).max(), 40)
    left.plot(penalties, [regression.ridge(features, targets, penalty) for penalty in penalties])
    right.plot(penalties, [regression.lasso(features, targets, penalty, passes=15) for penalty in penalties])
    for axes, title in ((left, "Ridge"), (right, "LASSO")):
        axes.axhline(0, color="C7", linewidth=0.7)
        axes.set(title=title, xlabel="λ", ylabel="weight")
