"""Gaussian noise, and why it leads to least squares."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.regression import DATA_SYMBOLS, J, X, i, m, point, sigma, theta, theta_hat, x, y
from derive.chapters.regression import gaussian_likelihood as L
from derive.derivation import A, B, Chapter, Derivation, Erratum, Measurement, Quoted, Remark, named
from derive.language.build import (
    at,
    equal,
    exp,
    full_column_rank,
    gradient,
    half,
    infinity,
    integral,
    log,
    norm,
    pi,
    positive,
    scalar,
    sqrt,
    total,
    vector,
)
from derive.language.expr import Expr
from derive.language.statements import FreeOf
from numeric.algorithms import data, descent, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes

z, t, noise, target = scalar("z"), scalar("t"), scalar(r"\epsilon"), scalar("y")
peak = 1 / (sqrt(2 * pi) * sigma)


def bell(error: Expr) -> Expr:
    return peak * exp(-(error**2 / (2 * sigma**2)))


phi = named(r"\varphi(#1)", 1 / sqrt(2 * pi) * exp(-(z**2 / 2)), z)
p = named("p(#1)", bell(noise), noise)
l = named(r"\ell(#1)", log(L(theta)), theta)
c = named("c", m * log(peak))
error = y[i] - theta.T * x(i)

chapter = Chapter(
    "maximum-likelihood",
    "Maximum likelihood",
    "最大似然估计",
    "Why square the errors, and not take their absolute values or fourth powers? Suppose that each target is the "
    "linear prediction plus Gaussian noise, and ask which parameters make the data we saw most probable. The answer "
    "is least squares. The same recipe (write down the probability of the data, take its logarithm, set the gradient "
    r"to zero) drives most of the later chapters. Notes A write $\delta$ for our $\sigma$.",
    {
        **DATA_SYMBOLS,
        noise: "the noise added to a prediction",
        sigma: "the standard deviation of the noise",
        phi(z): "the standard normal density",
        p(noise): "the density of the noise",
        L(theta): "the likelihood: the density of the observed targets, as a function of the parameters",
        l(theta): "the log-likelihood",
        J(theta): "the least-squares cost",
    },
    aliases=["MLE", "极大似然估计"],
)


@chapter.result(
    "gaussian-integral",
    "The area under the bell curve",
    "高斯积分",
    A(46),
    covers=["normal-density-todo"],
    aliases=["normalising constant", "正态分布密度函数"],
)
def gaussian_integral(d: Derivation) -> None:
    r"""Where does the $\sqrt{2\pi}$ in the normal density come from? The bell has no elementary antiderivative. The
    trick is to square its area, which gives a volume over the plane, and to measure that volume in rings.
    """
    r = scalar("r")
    area = d.define(named("I", integral(exp(-(z**2 / 2)), z)), "The area that we want.")()
    d.equal(
        area**2,
        integral(integral(exp(-((z**2 + t**2) / 2)), z), t),
        "Multiply two copies, each with its own variable. The height depends only on the distance from the origin.",
    )
    d.then(
        integral(2 * pi * r * exp(-(r**2 / 2)), r, 0, infinity),
        r"Go over to polar coordinates: the ring at distance $r$ has length $2\pi r$.",
    )
    d.then(2 * pi, "The extra factor $r$ gives us the antiderivative $-e^{-r^2/2}$, which rises from −1 to 0.")
    d.equal(
        integral(exp(-(z**2 / 2)), z),
        sqrt(2 * pi),
        "Take the positive root. Dividing the bell by this makes it a density.",
    )


@chapter.result(
    "normal-moments",
    "The normal generating function",
    "正态分布的母函数",
    A(46),
    covers=["normal-density-todo"],
    symbols={"t": "any number"},
    aliases=["moment generating function", "MGF", "矩母函数"],
)
def normal_moments(d: Derivation) -> None:
    """The generating function packs all the moments into one expression. Its derivatives at 0 are the mean, the mean
    square, and so on.
    """
    d.define(phi, "The standard normal density.")
    M = d.define(named("M(#1)", integral(exp(t * z) * phi(z), z), t), "The generating function: the mean of $e^{tz}$.")
    d.equal(
        M(t),
        exp(t**2 / 2) * integral(phi(z - t), z),
        "Complete the square in the exponent: $tz - z^2/2 = t^2/2 - (z - t)^2/2$.",
    )
    d.then(exp(t**2 / 2), "Sliding a density sideways leaves its area at 1.", uses="gaussian-integral")
    d.conclude()
    first, second = gradient(exp(t**2 / 2), t), gradient(gradient(exp(t**2 / 2), t), t)
    d.equal(integral(z * phi(z), z), at(first, t, 0), "Each derivative brings down one factor $z$.")
    d.then(0, "So the mean is 0.")
    d.equal(integral(z**2 * phi(z), z), at(second, t, 0), "Two derivatives give the mean square.")
    d.then(1, "So the variance is 1.")


@chapter.result(
    "gaussian-targets",
    "The target takes on the shape of the noise",
    "高斯噪声下观测的分布",
    A(47, 48) + B(23, 27),
    covers=["gauss-markov-proof-deferred", "noise-implies-gaussian", "gaussian-noise-model"],
    symbols={"y": "a target", "x": "an input", "f(y)": "the density of the target"},
)
def gaussian_targets(d: Derivation) -> None:
    r"""The model is $y = \theta^\top x + \epsilon$. Once $x$ is given, the first term is fixed, so the target has
    the distribution of the noise, slid along by the prediction.
    """
    d.assume(positive(sigma), "There is some noise.")
    d.define(p, r"The noise is normal with mean 0: the standard bell, stretched by $\sigma$.")
    d.equal(
        integral(noise**2 * p(noise), noise),
        sigma**2,
        "Stretching multiplies the variance by the square.",
        uses="normal-moments",
    )
    mean = d.define(named(r"\mu", theta.T * point), "The prediction.")()
    F = d.define(
        named("F(#1)", integral(p(noise), noise, -infinity, target - mean), target),
        r"The chance of a target below $y$ is the chance of noise below $y - \mu$.",
    )
    density = d.define(
        named("f(#1)", gradient(F(target), target), target), "The target's density is the slope of that chance."
    )
    d.equal(density(target), p(target - mean), "An integral's slope by its upper limit is the integrand there.")
    d.then(
        bell(target - theta.T * point), r"This is the normal density with mean $\theta^\top x$ and variance $\sigma^2$."
    )


@chapter.result(
    "mle-is-least-squares",
    "Maximum likelihood is least squares",
    "最大似然等价于最小二乘",
    A(49, 50, 51) + B(29, 39, 41),
    covers=["likelihood-factorises", "gaussian-loglik-chain", "mle-objective", "ls-equals-gaussian-mle"],
    aliases=["MLE", "probabilistic interpretation", "极大似然", "概率解释"],
)
def mle_is_least_squares(d: Derivation) -> None:
    """The logarithm turns the product of bells into a sum of squares. Up to a constant and a negative factor, the
    log-likelihood is the least-squares cost.
    """
    d.assume(positive(sigma), "All samples have noise of the same size.")
    d.define(L, "The noise in different samples is independent, so their normal densities multiply.")
    d.define(l, "The logarithm keeps the order of values, and is easier to differentiate.")
    d.define(J, "The least-squares cost.")
    d.define(c, "A name for the constant that is about to appear.")
    d.equal(l(theta), total(log(bell(error)), i), "The logarithm of a product is the sum of the logarithms.")
    d.then(
        total(log(peak) - error**2 / (2 * sigma**2), i), "Split each term again; the logarithm undoes the exponential."
    )
    d.then(m * log(peak) - 1 / (2 * sigma**2) * total(error**2, i), "The first part is the same for all $m$ samples.")
    d.then(c() - J(theta) / sigma**2, "A square ignores the sign of the error, so the sum is twice the cost.")
    d.conclude()
    d.claim(FreeOf(c(), (theta,)), "So the parameters act on the likelihood only through the cost.")
    slope = d.differentiate(l(theta), theta, "Differentiate the log-likelihood as it was defined.")
    d.compare(slope, -(1 / sigma**2 * gradient(J(theta), theta)), "Uphill for the likelihood is downhill for the cost.")


@chapter.result(
    "likelihood-maximum",
    "The least-squares solution is the likeliest",
    "最小二乘解使似然最大",
    A(51),
    covers=["min-cost-max-likelihood"],
)
def likelihood_maximum(d: Derivation) -> None:
    """The best parameters are the same whatever the size of the noise, so we need not know it."""
    best = theta_hat()
    excess = norm(X * (theta - best)) ** 2 / (2 * sigma**2)
    d.assume(positive(sigma), "There is some noise.")
    d.assume(full_column_rank(X), "The features are linearly independent.")
    d.define(L, "The likelihood.")
    d.define(l, "Its logarithm.")
    d.define(J, "The least-squares cost.")
    d.define(theta_hat, "The least-squares solution.")
    d.equal(l(theta), l(best) - (J(theta) - J(best)) / sigma**2, "The constant cancels.", uses="mle-is-least-squares")
    d.then(l(best) - excess, "Any other cost is the least one plus a square.", uses="least-squares-minimum")
    d.at_most(l(best), "Taking away a square cannot help.")
    d.conclude()
    d.equal(
        L(theta), L(best) * exp(-excess), r"Undo the logarithm. The likelihood itself is a bell round $\hat{\theta}$."
    )


@chapter.result(
    "noise-variance",
    "The likeliest noise variance",
    "噪声方差的最大似然估计",
    symbols={"s": "the variance of the noise", "R": "the sum of the squared errors"},
)
def noise_variance(d: Derivation) -> None:
    r"""The likelihood can estimate the noise too. Write $s$ for the variance $\sigma^2$, and $R$ for the sum of the
    squared errors. The best variance is the mean squared error.
    """
    s, R = scalar("s"), scalar("R")
    d.assume(positive(s), "A variance is positive.")
    d.assume(positive(R), "The fit is not perfect.")
    level = d.define(
        named(r"\ell(#1)", -(m / 2) * log(2 * pi * s) - R / (2 * s), s),
        "The log-likelihood, as a function of the variance.",
    )
    d.equal(
        gradient(level(s), s),
        -(m / (2 * s)) + R / (2 * s**2),
        "Differentiate each term. A wider bell is lower, but forgives the errors more.",
    )
    d.then((R - m * s) / (2 * s**2), "Put both terms over one denominator.")
    best = d.solve(equal(gradient(level(s), s), 0), s, "The two effects balance where the numerator vanishes.")
    d.conclude()
    d.compare(best, R / m, "The mean squared error.")
    u = d.define(named("u", R / (m * s)), "To see that this is the maximum, compare it with any other variance.")()
    d.equal(level(R / m) - level(s), m / 2 * (u - 1 - log(u)), "Subtract, and join the logarithms.")
    d.at_least(0, "The logarithm lies below its tangent at 1, which is $u - 1$.")


def _design_matrix_slip(line: int, place: str, printed: str, correct: Expr, row: str) -> Erratum:
    return Erratum(
        A(line),
        "typo",
        f"The design matrix stands for one sample in the {place}",
        printed=Quoted(printed, printed.replace("X", "x^{(i)}")),
        correct=correct,
        matters=r"Term $i$ needs the prediction for sample $i$, a number. The parameters have length $n$ and $X$ has "
        r"$m$ rows, so $\theta^\top X$ cannot even be formed.",
        claim=lambda: equal(y[i] - theta.T * X, error),
        result="mle-is-least-squares",
        covers=[row],
    )


_PRINTED_BELL = r"\exp\left(-\frac{(y^{(i)}-\theta^TX)^2}{2\delta^2}\right)"
_bell = exp(-(error**2 / (2 * sigma**2)))
chapter.add(_design_matrix_slip(49, "likelihood", _PRINTED_BELL, _bell, "likelihood-design-matrix"))
chapter.add(_design_matrix_slip(50, "log-likelihood, three times", _PRINTED_BELL, _bell, "loglik-design-matrix"))
chapter.add(
    _design_matrix_slip(
        51, "cost", r"\frac{1}{2}\sum_{i=1}^{m}(y^{(i)}-\theta^TX)^2", half * total(error**2, i), "cost-design-matrix"
    )
)

chapter.add(
    Erratum(
        B(23),
        "typo",
        "The standard deviation is called the variance",
        printed=r"The variance of the noise is $\sigma$.",
        correct=r"The variance of the noise is $\sigma^2$.",
        claim=equal(integral(noise**2 * p(noise), noise), sigma),
        assumptions=[positive(sigma)],
        instance={sigma: 2},
        matters=r"The text gives the variance as $\sigma$, but the density four lines later has variance $\sigma^2$. "
        "Mixing the two up makes simulated noise the wrong size.",
        result="gaussian-targets",
        covers=["noise-variance-sigma"],
    )
)

chapter.add(
    Erratum(
        B(27),
        "typo",
        "The density's bracket closes after the equals sign",
        printed=Quoted(
            r"p(y|x;w=\frac{1}{\sqrt{2\ast \pi }\ast \sigma }\ast exp-\frac{(y-w^{T}x{)}^2}{2{\sigma }^2})",
            r"p(y|x;w)=\frac{1}{\sqrt{2\ast \pi }\ast \sigma }\ast exp(-\frac{(y-w^{T}x{)}^2}{2{\sigma }^2})",
        ),
        correct=named(r"p(y \mid x; w)", bell(target - vector("w", point.shape[0]).T * point)),
        matters="As printed, the whole formula is an argument of $p$, and the exponential has no brackets, so that its "
        "minus sign looks like a subtraction.",
        result="gaussian-targets",
        covers=["density-misplaced-paren"],
    )
)

chapter.add(
    Remark(
        B(23),
        "The model generates the targets",
        "Notes B say that the model generates the samples $x$. It takes $x$ as given and generates $y$, as the rest of "
        "their sentence says. Nothing is assumed about where the features come from.",
        result="gaussian-targets",
        covers=["generated-variable"],
    )
)

_widths = vector(r"\sigma", m)
chapter.add(
    Remark(
        B(39),
        "The noise must be equally large everywhere",
        "A mean of zero is not enough. If each sample has its own variance, the likelihood trusts the quiet samples "
        "more, and leads to weighted least squares. Its gradient does not vanish at the ordinary solution.",
        result="likelihood-maximum",
        covers=["ls-equals-gaussian-mle"],
        claim=equal(total((y[i] - theta_hat().T * x(i)) / _widths[i] ** 2 * x(i), i), 0),
        assumptions=[full_column_rank(X), positive(_widths)],
        instance={X: [[1], [1]], y: [0, 4], _widths: [1, 2]},
    )
)


@chapter.demo("likelihood-ascent", "Climbing the likelihood", result="likelihood-maximum")
def likelihood_ascent(seed: int) -> list[Measurement]:
    r"""Thirty random samples with three features, and $\sigma = 0.5$. We climb the log-likelihood, and then add up the
    logarithms of the thirty densities at the top.
    """
    features, targets = data.noisy_plane(seed)
    rate = 0.25 / float(np.linalg.norm(features, 2)) ** 2
    top = descent.ascend(lambda now: features.T @ (targets - features @ now) / 0.25, np.zeros(3), rate, 300)[-1]
    height = np.log(_density(targets - features @ top, 0.5)).sum()
    given = {X: features, y: targets}
    return [
        Measurement("The likeliest parameters", top, theta_hat.body, given),
        Measurement("Their log-likelihood", height, c.body - J(theta) / sigma**2, {**given, theta: top, sigma: 0.5}),
    ]


def _density(errors: np.ndarray, width: float) -> np.ndarray:
    return np.asarray(np.exp(-(errors**2) / (2 * width**2)) / (np.sqrt(2 * np.pi) * width))


@chapter.figure(
    "cost-and-likelihood",
    alt="A parabola, and then two bell curves of different widths that peak at the parabola's lowest point.",
    result="likelihood-maximum",
    panels=2,
)
def cost_and_likelihood(seed: int, left: Axes, right: Axes) -> None:
    """One feature and thirty samples. The likelihood peaks exactly where the cost is lowest. Assuming more noise
    widens the peak, but does not move it.
    """
    features, targets = data.noisy_plane(seed, features=1)
    (best,) = regression.least_squares(features, targets)
    grid = best + np.linspace(-0.7, 0.7, 101)
    errors = targets - np.outer(grid, features)
    left.plot(grid, np.sum(errors**2, axis=1) / 2)
    for width, style in ((0.5, "-"), (1.0, "--")):
        likelihood = _density(errors, width).prod(axis=1)
        right.plot(grid, likelihood / likelihood.max(), style, label=f"σ = {width}")
    for axes, title in ((left, "Cost"), (right, "Likelihood, relative to its peak")):
        axes.axvline(best, color="C7", linewidth=0.7)
        axes.set(title=title, xlabel="θ")
    right.legend()
