"""Overfitting, and regression that is fitted afresh round each query."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.regression import DATA_SYMBOLS, X, i, j, m, point, sigma, theta, x, y
from derive.derivation import A, Chapter, Derivation, Erratum, Measurement, Remark, named
from derive.language.build import (
    diag,
    equal,
    exp,
    expectation,
    full_column_rank,
    gradient,
    infinity,
    limit,
    norm,
    positive,
    product,
    scalar,
    total,
    vector,
)
from derive.language.calculus import Normal
from derive.language.expr import ZERO, Expr
from derive.language.statements import Equivalent
from numeric.algorithms import data, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes

tau = scalar(r"\tau")
omega = vector(r"\omega", m, raised=True)
W = named("W", diag(omega))
J = named("J(#1)", total(omega[i] * (theta.T * x(i) - y[i]) ** 2, i), theta)
theta_hat = named(r"\hat{\theta}", (X.T * W() * X).inv() * X.T * W() * y)
weight = named(r"\omega^{(#1)}", exp(-(norm(x(i) - point) ** 2 / (2 * tau**2))), i)

chapter = Chapter(
    "locally-weighted",
    "Locally weighted regression",
    "局部加权回归",
    "A straight line is too stiff for curved data, and a very flexible curve chases the noise. This chapter first "
    "makes that trade exact. It then takes a middle way: to predict at a point, fit a line to the samples near that "
    "point, and throw the line away afterwards. One number, the bandwidth, says how near is near.",
    {
        **DATA_SYMBOLS,
        point: "the query: the features at which a prediction is wanted",
        omega[i]: "the weight of sample $i$ for this query",
        W(): "the diagonal matrix of the weights",
        tau: "the bandwidth",
        sigma: "the standard deviation of the noise",
    },
    aliases=["LWR", "LWLR", "LOESS", "LOWESS"],
)


@chapter.result(
    "bias-variance",
    "Bias, variance and noise",
    "偏差与方差分解",
    A(39),
    covers=["overfitting-why"],
    symbols={"f": r"the true value; $p$ is the prediction, and $\epsilon$ the noise"},
    aliases=["bias-variance trade-off", "overfitting", "underfitting", "过拟合", "欠拟合"],
)
def bias_variance(d: Derivation) -> None:
    r"""Why is overfitting bad? Fix a query whose true value is $f$. Our prediction $p$ is random, because the training
    set is. The new target is $f + \epsilon$, with fresh noise. The expected squared error has three parts. An
    overfitted model has little bias, but its prediction swings from one training set to the next, and we pay for
    the swing in full.
    """
    f, p, noise = scalar("f"), scalar("p"), scalar(r"\epsilon")

    def over_noise(value: Expr) -> Expr:
        return expectation(value, noise, law=Normal(ZERO, sigma**2))

    d.assume(positive(sigma), r"The noise has mean 0 and variance $\sigma^2$, and is independent of the training set.")
    mean = d.define(named(r"\mu", expectation(p, p)), "The average prediction, over all training sets.")()
    d.equal(
        expectation(over_noise((f + noise - p) ** 2), p),
        expectation(over_noise((f - p) ** 2 + 2 * (f - p) * noise + noise**2), p),
        "Expand the square, keeping the noise apart.",
    )
    d.then(expectation((f - p) ** 2, p) + sigma**2, "Average over the noise. The cross term has mean 0.")
    d.then(
        expectation((f - mean) ** 2 - 2 * (f - mean) * (p - mean) + (p - mean) ** 2, p) + sigma**2,
        r"Write $f - p$ as $(f - \mu) - (p - \mu)$, and expand again.",
    )
    d.then(
        (f - mean) ** 2 + expectation((p - mean) ** 2, p) + sigma**2,
        r"On average $p - \mu$ is 0. That leaves the squared bias, the variance, and noise that no model can remove.",
    )


@chapter.result(
    "local-weights",
    "The weights",
    "局部权重",
    A(43, 44),
    covers=["lwr-scalar-input"],
    aliases=["bandwidth", "Gaussian kernel", "带宽参数"],
)
def local_weights(d: Derivation) -> None:
    """A sample at the query has weight 1, and the weight fades with distance. The curve is the bell of the normal
    density, but nothing here is random and the weights need not add up to 1.
    """
    d.assume(positive(tau), "The bandwidth is a distance.")
    d.define(weight, "With several features, the squared difference of the notes becomes a squared length.")
    d.conclude()
    d.equal(
        weight(i),
        product(exp(-((x(i)[j] - point[j]) ** 2 / (2 * tau**2))), j),
        "This is the one-feature weight, multiplied over the features: a sample must be near in all of them.",
    )
    d.claim(weight(i) > 0, "An exponential is positive, so no sample is ever quite ignored.")
    d.claim(weight(i) <= 1, "The exponent is never above 0.")
    d.equal(limit(weight(i), tau, infinity), 1, "A very wide bandwidth weights all alike: ordinary least squares.")


@chapter.result(
    "weighted-normal-equation",
    "The weighted normal equation",
    "加权正规方程",
    A(41, 42, 43),
    covers=["lwr-objective"],
    aliases=["weighted least squares", "WLS", "加权最小二乘"],
)
def weighted_normal_equation(d: Derivation) -> None:
    """For one query the weights are just positive numbers, and the derivation is that of least squares with a $W$
    in the middle. A new query has new weights, and needs a new solution.
    """
    residual = X * theta - y
    d.define(J, "Each squared error counts as much as its weight.")
    d.define(W, "Put the weights on a diagonal.")
    d.equal(J(theta), residual.T * W() * residual, "A diagonal matrix scales entry $i$ by weight $i$.")
    d.then(
        theta.T * X.T * W() * X * theta - 2 * y.T * W() * X * theta + y.T * W() * y,
        "Multiply out. $W$ is symmetric, so the cross terms are equal.",
    )
    d.equal(
        gradient(J(theta), theta),
        2 * X.T * W() * X * theta - 2 * X.T * W() * y,
        "A quadratic form and a linear one.",
        uses="quadratic-form-gradient",
    )
    d.then(2 * X.T * W() * residual, "Take out the common factors.")
    d.assume(positive(omega), "Every weight is positive.")
    d.assume(full_column_rank(X), r"With linearly independent features too, $X^\top W X$ has an inverse.")
    best = d.solve(
        equal(X.T * W() * X * theta, X.T * W() * y),
        theta,
        "Set the gradient to zero, and solve. Inside the inverse, $W$ is written out.",
    )
    d.compare(best, theta_hat.body, "Write the weights as the matrix again.")
    d.claim(
        Equivalent(equal(gradient(J(theta), theta), 0), equal(theta, theta_hat.body)),
        r"This is the only level point. The prediction is this $\theta$ times the query.",
    )


@chapter.result("weighted-minimum", "The weighted solution is the minimum", "加权解的最优性", A(43))
def weighted_minimum(d: Derivation) -> None:
    """As for ordinary least squares, any other cost is this one plus squares."""
    best, away = theta_hat(), theta - theta_hat()
    d.assume(positive(omega), "Every weight is positive.")
    d.assume(full_column_rank(X), "The features are linearly independent.")
    d.define(J, "The weighted cost.")
    d.define(W, "The weights, on a diagonal.")
    d.define(theta_hat, "The point at which the cost is level.")
    d.equal(X.T * W() * (X * best - y), 0, "This is what being level means.", uses="weighted-normal-equation")
    d.equal(
        J(theta),
        J(best) + 2 * away.T * X.T * W() * (X * best - y) + away.T * X.T * W() * X * away,
        r"Expand the cost round $\hat{\theta}$.",
    )
    d.then(J(best) + total(omega[i] * (x(i).T * away) ** 2, i), "The middle term is zero. Write the last as a sum.")
    d.at_least(J(best), "Each term is a positive weight times a square.")


chapter.add(
    Erratum(
        A(40),
        "typo",
        "The method's name is misspelt",
        printed="Locally weighted regression is given the name 'loss'.",
        correct="Its name is LOESS, also written LOWESS.",
        matters="A loss is something else, and a search for that word will not find the method.",
        result="weighted-normal-equation",
        covers=["loess-spelling"],
    )
)

chapter.add(
    Remark(
        A(40),
        "Parametric and non-parametric",
        "The notes call a method parametric when its parameters are known. What is known beforehand is their number; "
        "their values are learned. Least squares keeps $n$ numbers however many samples it has seen, and may then "
        "discard the data. A non-parametric method keeps more as the sample grows: this one needs all of $X$ and $y$ "
        "for every prediction.",
        result="weighted-normal-equation",
        covers=["parametric-definition", "nonparametric-definition"],
    )
)

chapter.add(
    Remark(
        A(43),
        "The printed weight is for one feature",
        "With several features, squaring the difference entry by entry gives a column of weights for each sample, "
        "where one number is needed.",
        result="local-weights",
        covers=["lwr-scalar-input"],
        claim=lambda: equal(weight(i), exp(-((x(i) - point) ** 2 / (2 * tau**2)))),
    )
)


@chapter.demo("local-fit", "One local fit", result="weighted-normal-equation")
def local_fit(seed: int) -> list[Measurement]:
    """Sixty noisy samples of a sine wave, a query at 2 and a bandwidth of 0.5. The algorithm scales each row by the
    root of its weight and solves an ordinary least-squares problem.
    """
    inputs, targets = data.noisy_wave(seed)
    features, query = data.with_constant(inputs), np.array([1.0, 2.0])
    given = {X: features, y: targets, omega: regression.local_weights(features, query, 0.5)}
    found = regression.locally_weighted(features, targets, query, 0.5)
    return [Measurement("The local intercept and slope", found, theta_hat.body, given)]


@chapter.figure(
    "bias-and-variance",
    alt="Two plots of a sine wave with twelve fitted curves each. The straight lines agree and miss the wave; the "
    "polynomials follow it and scatter widely.",
    result="bias-variance",
    panels=2,
)
def bias_and_variance(seed: int, left: Axes, right: Axes) -> None:
    """Each thin curve is fitted to its own 15 noisy samples of the dashed wave. The lines agree with each other and
    are all wrong in the same way. The polynomials are right on average, but no single one can be trusted.
    """
    grid = np.linspace(0, 2 * np.pi, 80)
    for axes, degree, title in ((left, 1, "A line: high bias"), (right, 8, "Degree 8: high variance")):
        for repeat in range(12):
            fit = np.polynomial.Polynomial.fit(*data.noisy_wave(12 * seed + repeat, samples=15), degree)
            axes.plot(grid, np.clip(fit(grid), -3, 3), color="C0", linewidth=0.7, alpha=0.7)
        axes.plot(grid, np.sin(grid), "--", color="C1", linewidth=2)
        axes.set(title=title, xlabel="x", ylabel="y", ylim=(-2, 2))


@chapter.figure(
    "bandwidths",
    alt="Noisy samples of a wave with three fitted curves: a jagged one, a smooth one that follows the wave, and a "
    "nearly straight one.",
    result="weighted-normal-equation",
)
def bandwidths(seed: int, axes: Axes) -> None:
    """Every point of each curve comes from its own weighted fit. A narrow bandwidth follows the noise, and a wide one
    tends to the least-squares line.
    """
    inputs, targets = data.noisy_wave(seed)
    features, grid = data.with_constant(inputs), np.linspace(inputs[0], inputs[-1], 100)
    axes.plot(inputs, targets, ".", color="C7")
    for bandwidth, style in ((0.1, ":"), (0.5, "-"), (3.0, "--")):
        fits = [q @ regression.locally_weighted(features, targets, q, bandwidth) for q in data.with_constant(grid)]
        axes.plot(grid, fits, style, label=f"τ = {bandwidth}")
    axes.set(xlabel="x", ylabel="y", ylim=(-1.8, 1.8))
    axes.legend()
