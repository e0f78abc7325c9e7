"""Counting outcomes of more than two kinds, and predicting them with the softmax."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.plotting import frame
from derive.derivation import A, Chapter, Derivation, Measurement, Remark, named
from derive.language.build import (
    binomial,
    diag,
    equal,
    exp,
    factorial,
    family,
    gradient,
    index,
    log,
    matrix,
    one_hot,
    ones,
    positive,
    product,
    scalar,
    size,
    sums_to_one,
    total,
    vector,
)
from derive.language.expr import Kind, Symbol
from numeric.algorithms import Array, data, logistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NUDGE = 1e-5  # the step of a finite difference

k, m, features = size("k"), size("m"), size("d")
i, j, sample = index("i", k), index("j", k), index("i", m)
N, counts = Symbol("N", kind=Kind.COUNT), Symbol("n", axes=(k,), kind=Kind.COUNT)
p, eta, y, W = vector("p", k), vector(r"\eta", k), vector("y", k), matrix("W", features, k)
inputs, labels = family("x", m, features, raised=True), family("y", m, k, raised=True)

coefficient = factorial(N) / product(factorial(counts[i]), i)
partition = total(exp(eta[j]), j)
softmax = named("s(#1)", exp(eta) / partition, eta)
log_partition = named("a(#1)", log(partition), eta)
scores = W.T * inputs[sample]
log_likelihood = named(r"\ell(#1)", total(labels[sample].T * log(softmax(scores)), sample), W)
softmax_gradient = total(inputs[sample] * (labels[sample] - softmax(scores)).T, sample)

chapter = Chapter(
    "multinomial",
    "The multinomial and softmax",
    "Multinomial 分布与 Softmax",
    "A coin has two sides and a die has $k$. We count the ways in which $N$ independent throws can give certain "
    "totals, and estimate the die from those totals. Then we let the die depend on an input, which turns logistic "
    "regression into a classifier for $k$ classes.",
    {
        k: "the number of outcomes, or classes",
        N: "the number of trials, which the notes call $n$",
        counts: "how often each outcome occurs",
        p: "the probabilities of the outcomes",
        eta: "the natural parameters: one score for each class",
        softmax: "the softmax, which turns scores into probabilities",
        m: "the number of samples",
        features: "the number of features",
        inputs: "the features of sample $i$",
        labels: "a sample's label: 1 in the place of its class, and 0 elsewhere",
        W: "the weights, with a column for each class",
    },
    aliases=["softmax regression", "多项分布"],
)


@chapter.result(
    "multinomial-coefficient",
    "The multinomial coefficient",
    "多项式系数",
    A(104, 106, 107),
    covers=["multinomial-setup", "multinomial-coefficient"],
)
def multinomial_coefficient(d: Derivation) -> None:
    r"""How many sequences of $N$ trials have outcome $i$ exactly $n_i$ times, for every $i$? Each such sequence has the
    probability $\prod_i p_i^{n_i}$, so this count is all that the multinomial distribution needs."""
    before, after = N - total(counts[j], j, 1, i - 1), N - total(counts[j], j, 1, i)
    d.assume(equal(total(counts[i], i), N), "Every trial has exactly one outcome.")
    d.equal(
        product(binomial(before, counts[i]), i),
        product(factorial(before) / (factorial(counts[i]) * factorial(after)), i),
        "Choose the places of outcome 1, then those of outcome 2 among the places left, and so on. "
        "Write each choice with factorials.",
    )
    d.then(
        factorial(N) / (factorial(N - total(counts[j], j)) * product(factorial(counts[i]), i)),
        "The places left after one choice are those open to the next, so each of these factorials cancels the next "
        "numerator. Only the first and the last remain.",
    )
    d.then(coefficient, "No place is left at the end, and $0! = 1$.")


@chapter.result(
    "multinomial-theorem",
    "Why the probabilities sum to 1",
    "多项式定理",
    A(108),
    covers=["multinomial-theorem"],
    symbols={"p": "the probability of outcome 1", "q": "that of outcome 2", "r": "that of outcome 3"},
)
def multinomial_theorem(d: Derivation) -> None:
    """The multinomial probabilities are the terms of $(p_1 + \\dots + p_k)^N$. We show it for three outcomes with the
    probabilities $p$, $q$ and $r$. Each further outcome takes one more use of the binomial theorem."""
    first, second, third = scalar("p"), scalar("q"), scalar("r")
    a, b = Symbol("a", kind=Kind.COUNT), Symbol("b", kind=Kind.COUNT)
    powers = first**a * second**b * third ** (N - a - b)
    d.equal(
        (first + second + third) ** N,
        total(binomial(N, a) * first**a * (second + third) ** (N - a), a, 0, N),
        "Split off the first outcome, which occurs $a$ times.",
    )
    d.then(
        total(total(binomial(N, a) * binomial(N - a, b) * powers, b, 0, N - a), a, 0, N),
        "Share the other trials between the second outcome and the third.",
    )
    d.then(
        total(
            total(factorial(N) / (factorial(a) * factorial(b) * factorial(N - a - b)) * powers, b, 0, N - a), a, 0, N
        ),
        "Each term is now the probability of one set of counts. As $p + q + r = 1$, they sum to $1^N = 1$.",
        uses="multinomial-coefficient",
    )


@chapter.result(
    "multinomial-estimate",
    "The best estimate is the observed share",
    "Multinomial 分布的最大似然估计",
    symbols={"n": "how often each outcome occurs"},
    aliases=["MLE", "categorical distribution"],
)
def multinomial_estimate(d: Derivation) -> None:
    r"""No probabilities make the counts likelier than $n_i / N$ do. We compare any rival $p$ with them directly, which
    shows a maximum and not merely a stationary point."""
    seen = family("n", k)
    d.assume(positive(seen), "Every outcome has been seen.")
    d.assume(positive(p), "A rival that rules one of them out has likelihood 0.")
    d.assume(sums_to_one(p), "The rival is a distribution.")
    trials = d.define(named("N", total(seen[j], j)), "The number of trials.")()
    d.equal(
        total(seen[i] * log(p[i]), i) - total(seen[i] * log(seen[i] / trials), i),
        total(seen[i] * log(trials * p[i] / seen[i]), i),
        "Subtract the two log-likelihoods. The multinomial coefficient is the same in both, and cancels.",
    )
    d.at_most(
        total(seen[i] * (trials * p[i] / seen[i] - 1), i),
        r"A logarithm lies below its tangent at 1: $\log t \le t - 1$.",
    )
    d.then(trials * total(p[i], i) - total(seen[i], i), "Multiply out.")
    d.then(0, "Both terms are $N$.")


@chapter.result(
    "softmax-response",
    "Where the softmax comes from",
    "Softmax 函数的来历",
    A(104),
    symbols={"y": "a sample's label: 1 in the place of its class, and 0 elsewhere"},
    aliases=["log-sum-exp"],
)
def softmax_response(d: Derivation) -> None:
    """One throw of a die is an exponential family, and the softmax is its response function, just as the logistic
    function is the coin's."""
    shift = scalar("c")
    d.assume(one_hot(y), "The outcome is a vector with a 1 in the place of the face that came up.")
    d.define(log_partition, r"Give outcome $j$ the weight $e^{\eta_j}$. This is the logarithm of the total weight.")
    d.define(softmax, "Dividing by the total makes the weights into probabilities.")
    d.equal(
        product(softmax(eta)[i] ** y[i], i),
        exp(total(y[i] * (eta[i] - log_partition(eta)), i)),
        "The product picks out the probability of the face that came up. Move it into the exponent.",
    )
    d.then(
        exp(eta.T * y - log_partition(eta)), "The entries of $y$ sum to 1. This is the family's form, with $T(y) = y$."
    )
    slope = d.differentiate(
        log_partition(eta), eta, "The mean of $y$ is the gradient of $a$.", uses="log-partition-moments"
    )
    d.compare(slope, softmax(eta), "That is the softmax.")
    d.conclude()
    d.equal(
        softmax(eta + shift * ones(k)),
        softmax(eta),
        "Adding one number to every score changes nothing. So one score may be fixed at 0.",
    )
    score = scalar("z")
    d.equal(
        exp(score) / (exp(score) + exp(0)),
        1 / (1 + exp(-score)),
        "With two classes and the scores $z$ and 0, the softmax is the logistic function.",
    )


@chapter.result(
    "softmax-gradient",
    "The gradient of softmax regression",
    "Softmax 回归的梯度",
    aliases=["softmax cross-entropy gradient", "multiclass logistic regression", "多分类"],
)
def gradient_of_softmax_regression(d: Derivation) -> None:
    r"""Let the scores be $W^\top x$. The gradient is once more a sum of inputs times errors."""
    d.assume(one_hot(labels), "Each sample has exactly one class.")
    d.define(softmax, "The predicted probabilities.")
    d.define(log_partition, "The logarithm of the softmax's denominator.")
    d.define(log_likelihood, "Each label picks out the log-probability of its own class.")
    simpler = total(labels[sample].T * W.T * inputs[sample] - log_partition(scores), sample)
    d.equal(log_likelihood(W), simpler, "The logarithm of a softmax is the score minus $a$.", uses="softmax-response")
    d.equal(
        gradient(log_likelihood(W), W),
        total(inputs[sample] * labels[sample].T - inputs[sample] * softmax(scores).T, sample),
        "The first term is linear in $W$. The gradient of $a$ is the softmax.",
    )
    d.then(softmax_gradient, "Column $j$ sums the inputs, each weighted by its error on class $j$.")


@chapter.result(
    "softmax-concave",
    "Softmax regression has no false summit",
    "Softmax 对数似然的凹性",
    symbols={"v": "any direction"},
    aliases=["softmax Jacobian", "softmax derivative", "雅可比矩阵"],
)
def softmax_concave(d: Derivation) -> None:
    """The log-likelihood is a linear term minus values of $a$, at scores that are linear in $W$. We show that $a$ is
    convex. So the log-likelihood is concave, and any point where its gradient vanishes is a global maximum."""
    v, s = vector("v", k), softmax(eta)
    d.define(softmax, "The gradient of $a$.")
    jacobian = d.differentiate(s, eta, "The quotient rule gives the Hessian of $a$.", uses="softmax-response")
    d.compare(jacobian, diag(s) - s * s.T, "The diagonal comes from the numerator, the rest from the denominator.")
    d.equal(v.T * (diag(s) - s * s.T) * v, total(s[i] * v[i] ** 2, i) - (s.T * v) ** 2, "Look along any direction $v$.")
    d.then(total(s[i] * (v[i] - s.T * v) ** 2, i), "A mean square minus a squared mean is a variance.")
    d.at_least(0, "Squares with positive weights.")


chapter.add(
    Remark(
        A(106),
        "The formula is about all the counts at once",
        "It is the chance that every outcome has its stated count. One count on its own is binomial. In two throws of "
        "a fair three-sided die, the counts $(1, 1, 0)$ have probability $2/9$, but face 1 comes up exactly once with "
        "probability $4/9$.",
        result="multinomial-coefficient",
        covers=["multinomial-joint-reading"],
    )
)


@chapter.demo("count-sequences", "Counting the sequences one by one", result="multinomial-coefficient")
def count_sequences(seed: int) -> list[Measurement]:
    """We throw a three-sided die seven times, list all 2187 sequences of seven throws, and count those that have the
    same totals as ours."""
    totals = np.random.default_rng(seed).multinomial(7, [1 / 3] * 3)
    sequences = np.indices([3] * 7).reshape(7, -1)
    alike = np.all([np.sum(sequences == face, axis=0) == count for face, count in enumerate(totals)], axis=0)
    return [Measurement("Sequences with these totals", alike.sum(), coefficient, {N: 7, counts: totals})]


@chapter.demo("softmax-fit", "Fitting softmax regression", result="softmax-gradient")
def softmax_fit(seed: int) -> list[Measurement]:
    """Gradient ascent runs on 90 random samples of three classes. We measure the slopes of the log-likelihood by
    nudging each weight in turn: after one step, and at the end, where they should have vanished."""
    X, Y = data.softmax_labels(seed)
    path = logistic.softmax_ascent(X, Y, steps=400)

    def height(weights: Array) -> float:
        return float(np.sum(Y * np.log(logistic.softmax(X @ weights))))

    def measured(label: str, weights: Array) -> Measurement:
        nudges = NUDGE * np.eye(weights.size).reshape(-1, *weights.shape)
        slopes = [(height(weights + nudge) - height(weights - nudge)) / (2 * NUDGE) for nudge in nudges]
        return Measurement(
            label, np.reshape(slopes, weights.shape), softmax_gradient, {inputs: X, labels: Y, W: weights}
        )

    return [measured("The slopes after one step", path[1]), measured("The slopes at the end", path[-1])]


@chapter.figure(
    "softmax-regions",
    result="softmax-gradient",
    alt="Points of three classes in the plane, and three straight borders that meet at one point.",
)
def softmax_regions(seed: int, axes: Axes) -> None:
    """Softmax regression fitted to three random clouds. Each region is where one class has the highest score. The
    scores are linear, so the borders are straight."""
    classes = np.repeat(np.arange(3), 25)
    centres = np.array([[-1.5, -0.8], [1.5, -0.8], [0, 1.2]])
    X = centres[classes] + 0.8 * np.random.default_rng(seed).normal(size=(len(classes), 2))
    weights = logistic.softmax_ascent(data.with_constant(X), np.eye(3)[classes], steps=200)[-1]
    frame(axes, X)
    across, up = np.meshgrid(np.linspace(*axes.get_xlim(), 60), np.linspace(*axes.get_ylim(), 60))
    heights = np.stack([np.ones_like(across), across, up], axis=-1) @ weights
    for c, marker in enumerate("os^"):
        lead = heights[..., c] - np.delete(heights, c, axis=-1).max(axis=-1)
        axes.contourf(across, up, lead, levels=[0, lead.max()], colors=f"C{c}", alpha=0.15)
        axes.plot(*X[classes == c].T, marker, color=f"C{c}", markersize=4, label=f"class {c + 1}")
    axes.legend()
