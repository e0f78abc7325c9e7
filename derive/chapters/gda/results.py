"""The derivations of the chapter on Gaussian discriminant analysis."""

from derive.derivation import B, Chapter, Derivation, named
from derive.language.build import (
    binary,
    det,
    equal,
    exp,
    family,
    gradient,
    half,
    hessian,
    index,
    log,
    matrix,
    pi,
    positive_definite,
    probability,
    product,
    scalar,
    size,
    sqrt,
    symmetric,
    total,
    trace,
    vector,
)
from derive.language.statements import Equivalent

N, n = size("N"), size("n")
i = index("i", N)
xs, ys, x, y = family("x", N, n), family("y", N), vector("x", n), scalar("y")
phi, mu, Sigma = scalar(r"\varphi"), vector(r"\mu", n), matrix(r"\Sigma", n, n)
mu1, mu2 = vector(r"\mu_1", n), vector(r"\mu_2", n)

N1, N2 = named("N_1", total(ys[i], i)), named("N_2", total(1 - ys[i], i))
size1, size2 = size("N_1"), size("N_2")  # the same counts, where the labels themselves are not needed
distance = named("D(#1, #2)", (x - mu).T * Sigma.inv() * (x - mu), x, mu)
normal = named("f(#1, #2)", exp(-half * distance(x, mu)) / sqrt((2 * pi) ** n * det(Sigma)), x, mu)
prior = named("P(#1)", phi**y * (1 - phi) ** (1 - y), y)
class_density = named(r"p(#1 \mid #2)", normal(x, mu1) ** y * normal(x, mu2) ** (1 - y), x, y)
evidence = phi * normal(x, mu1) + (1 - phi) * normal(x, mu2)
posterior = named(r"P(#1 \mid #2)", class_density(x, y) * prior(y) / evidence, y, x)
joint_log_likelihood = log(product(class_density(xs[i], ys[i]) * prior(ys[i]), i))

label_part = N1() * log(phi) + N2() * log(1 - phi)
distances = total(ys[i] * distance(xs[i], mu1) + (1 - ys[i]) * distance(xs[i], mu2), i)
log_likelihood = label_part - half * distances - N / 2 * log(det(Sigma)) - N * n / 2 * log(2 * pi)

best_prior = N1() / N
best_mean1, best_mean2 = 1 / N1() * total(ys[i] * xs[i], i), 1 / N2() * total((1 - ys[i]) * xs[i], i)
S1 = named("S_1", 1 / N1() * total(ys[i] * (xs[i] - mu1) * (xs[i] - mu1).T, i))
S2 = named("S_2", 1 / N2() * total((1 - ys[i]) * (xs[i] - mu2) * (xs[i] - mu2).T, i))
best_covariance = (N1() * S1() + N2() * S2()) / N

weights = named("w", Sigma.inv() * (mu1 - mu2))
offset = named("b", half * (mu2.T * Sigma.inv() * mu2 - mu1.T * Sigma.inv() * mu1) + log(phi / (1 - phi)))
logistic_posterior = 1 / (1 + exp(-(weights().T * x + offset())))

chapter = Chapter(
    "gda",
    "Gaussian discriminant analysis",
    "高斯判别分析",
    "Logistic regression models the label given the input. GDA tells the story the other way round: toss a coin for "
    "the label, then draw the input from that class's Gaussian. Every parameter has a closed form, and Bayes' rule "
    "turns the story into a classifier, which proves to be a logistic function again.",
    {
        N: "the number of samples",
        n: "the number of features",
        xs: "the inputs",
        ys: "their labels: 1 for class 1, and 0 for class 2",
        N1: "the number of samples in class 1",
        N2: "the number in class 2",
        phi: "the probability of class 1",
        mu1: "the mean of class 1, which the notes call $u_1$",
        mu2: "the mean of class 2",
        Sigma: "the covariance matrix that both classes share, which the notes call $S$",
        distance: "the squared distance from a mean, measured in standard deviations",
        normal: "the Gaussian density with that mean",
        S1: "the covariance matrix of class 1 alone",
        S2: "that of class 2",
    },
    aliases=["GDA", "generative model", "生成模型"],
)


def assume_parameters(d: Derivation) -> None:
    d.assume(probability(phi), "Both classes are possible.")
    d.assume(positive_definite(Sigma), "A Gaussian density needs this of its covariance matrix.")


def count_classes(d: Derivation) -> None:
    d.assume(binary(ys), "The labels act as switches: $y_i$ is on for class 1, and $1 - y_i$ for class 2.")
    d.define(N1, "The size of class 1.")
    d.define(N2, "The size of class 2.")


@chapter.result(
    "gda-likelihood",
    "The joint log-likelihood",
    "联合对数似然",
    B(145, 149, 153),
    covers=["gda-model", "gda-product-rule"],
)
def likelihood(d: Derivation) -> None:
    r"""By the product rule, a sample has the joint density $p(x, y) = p(x \mid y) P(y)$. The logarithm separates the
    parameters, so that each can be fitted on its own."""
    assume_parameters(d)
    count_classes(d)
    d.define(prior, "The label is a coin toss.")
    d.define(distance, "The squared distance from a mean.")
    d.define(normal, "The Gaussian density.")
    d.define(class_density, "The label switches one of the two Gaussians on.")
    d.equal(
        joint_log_likelihood,
        total(log(prior(ys[i])), i) + total(log(class_density(xs[i], ys[i])), i),
        "The samples are independent, and the logarithm of a product is a sum.",
    )
    d.then(
        label_part + total(ys[i] * log(normal(xs[i], mu1)) + (1 - ys[i]) * log(normal(xs[i], mu2)), i),
        "Bring the exponents down. In the first sum they simply count the two classes.",
    )
    d.then(log_likelihood, "Write out the Gaussians. Every sample has the same constant, whichever its class.")


@chapter.result(
    "gda-prior",
    "The prior",
    "先验的估计",
    B(157),
    covers=["gda-priors"],
    symbols={"N_1": "the number of samples in class 1", "N_2": "the number in class 2"},
)
def prior_estimate(d: Derivation) -> None:
    """The best guess at the probability of a class is its share of the samples."""
    d.assume(probability(phi), "Both classes are possible.")
    part = d.define(
        named(r"\ell(#1)", size1 * log(phi) + size2 * log(1 - phi), phi),
        "Only these terms of the log-likelihood hold the prior.",
    )(phi)
    d.differentiate(part, phi, "Each class pulls its own probability up.", uses="gda-likelihood")
    found = d.solve(equal(gradient(part, phi), 0), phi, "Set this to zero, and clear the denominators.")
    d.conclude()
    d.compare(found, size1 / (size1 + size2), "The share of class 1. Class 2 has the rest.")
    d.equal(
        hessian(part, phi),
        -(size1 / phi**2) - size2 / (1 - phi) ** 2,
        "Differentiate once more, to see what kind of point this is.",
    )
    d.at_most(0, "The function is concave, so it is the maximum.")


@chapter.result("gda-means", "The two means", "均值的估计", B(157), covers=["gda-mean1", "gda-mean2"])
def mean_estimates(d: Derivation) -> None:
    """Each mean is the average of its own class, whatever the covariance is."""
    d.assume(positive_definite(Sigma), "A Gaussian density needs this of its covariance matrix.")
    count_classes(d)
    d.assume(N1() > 0, "Class 1 has a sample.")
    d.assume(N2() > 0, "So has class 2.")
    d.define(distance, "The squared distance from a mean.")
    for label, mean, switch, best in ((1, mu1, ys[i], best_mean1), (2, mu2, 1 - ys[i], best_mean2)):
        slope = d.differentiate(
            -half * total(switch * distance(xs[i], mean), i),
            mean,
            rf"Only these terms of the log-likelihood hold $\mu_{label}$. Each sample of its class pulls on it.",
            uses="gda-likelihood",
        )
        found = d.solve(
            equal(slope, 0),
            mean,
            r"The pulls must balance. Multiply by $\Sigma$, and divide by the sum of the switches.",
        )
        d.compare(found, best, f"The sum of the samples of class {label}, over their number.")
        d.define(named(rf"\hat{{\mu}}_{label}", best), f"The estimate. The switch picks out class {label} alone.")
        d.conclude()


@chapter.result("gda-scatter", "The distances as one trace", "散度矩阵", B(157), covers=["gda-covariance"])
def scatter_form(d: Derivation) -> None:
    """Before we fit the covariance, we gather all that it needs to know of the samples into two matrices."""
    d.assume(positive_definite(Sigma), "A Gaussian density needs this of its covariance matrix.")
    count_classes(d)
    d.define(distance, "The squared distance from a mean.")
    d.define(S1, "The covariance of class 1 about its mean.")
    d.define(S2, "The same for class 2.")
    d.equal(
        distance(x, mu),
        trace(Sigma.inv() * (x - mu) * (x - mu).T),
        "A number is its own trace, and inside a trace the first factor may move to the end.",
        uses=["trace-transpose", "trace-cyclic"],
    )
    d.equal(
        distances,
        trace(Sigma.inv() * (N1() * S1() + N2() * S2())),
        r"Do that for every sample. Then $\Sigma^{-1}$ and the trace come out of the sum.",
    )


@chapter.result(
    "gda-covariance",
    "The shared covariance",
    "协方差矩阵的估计",
    B(157),
    covers=["gda-covariance"],
    symbols={
        "N_1": "the number of samples in class 1",
        "N_2": "the number in class 2",
        "S_1": "the covariance matrix of class 1 alone",
        "S_2": "that of class 2",
    },
    aliases=["pooled covariance"],
)
def covariance_estimate(d: Derivation) -> None:
    """The notes leave this one undone. It is the average of the two classes' covariance matrices, each weighted by the
    size of its class."""
    first, second = matrix("S_1", n, n), matrix("S_2", n, n)
    scatter = size1 * first + size2 * second
    d.assume(positive_definite(Sigma), "A Gaussian density needs this of its covariance matrix.")
    d.assume(symmetric(first), "The covariance matrix of class 1.")
    d.assume(symmetric(second), "And that of class 2.")
    part = d.define(
        named(r"\ell(#1)", -(N / 2) * log(det(Sigma)) - half * trace(Sigma.inv() * scatter), Sigma),
        "The terms of the log-likelihood that hold the covariance.",
    )
    slope = d.differentiate(
        part(Sigma),
        Sigma,
        "The log-determinant gives an inverse, and the trace gets one on each side. All these matrices are symmetric.",
        uses=["log-determinant-gradient", "inverse-gradient", "gda-scatter"],
    )
    balance = half * Sigma.inv() * (scatter - N * Sigma) * Sigma.inv()
    d.compare(slope, balance, "Take an inverse out on each side.")
    found = d.solve(
        equal(gradient(part(Sigma), Sigma), 0), Sigma, r"Multiply by $\Sigma$ on both sides. The bracket must vanish."
    )
    d.conclude()
    d.compare(found, 1 / N * scatter, "The weighted average of the two covariances.")


@chapter.result(
    "gda-maximum",
    "These estimates are the maximum",
    "估计的最优性",
    B(153, 157),
    symbols={"S": "the estimated covariance"},
)
def maximum(d: Derivation) -> None:
    r"""We compare each estimate with any rival. The averages win whatever $\Sigma$ is, so we may fix the means first,
    and then compare covariances."""
    S = matrix("S", n, n)
    d.assume(positive_definite(Sigma), "Any rival covariance.")
    d.define(distance, "The squared distance from a mean.")
    with d.supposing(binary(ys), "First the mean of class 1. Class 2 goes the same way."):
        d.define(N1, "The size of the class.")
        best = d.define(named("m", best_mean1), "Its average.")()
        d.equal(
            total(ys[i] * distance(xs[i], mu1), i) - total(ys[i] * distance(xs[i], best), i),
            N1() * distance(best, mu1),
            "Expand about the average. The cross terms vanish, because the offsets from an average sum to zero.",
            uses="gda-means",
        )
        d.at_least(0, "Any other mean only adds to the distances, and so lowers the likelihood.")
    d.assume(positive_definite(S), "Let $S$ be the estimated covariance. If it is singular, there is no maximum.")
    cost = d.define(
        named("k(#1)", log(det(Sigma)) + trace(Sigma.inv() * S), Sigma),
        "The terms with the covariance are $-N / 2$ times this, so we want it small.",
    )
    d.equal(
        cost(Sigma) - cost(S),
        trace(Sigma.inv() * S) - log(det(Sigma.inv() * S)) - n,
        "The trace of the identity is $n$, and the determinants combine.",
        uses="gda-covariance",
    )
    d.at_least(
        0,
        r"This sums $t - \log t - 1$ over the eigenvalues $t$ of $\Sigma^{-1} S$. They are positive, and $\log t \le t "
        r"- 1$.",
    )


@chapter.result(
    "gda-posterior",
    "The posterior is a logistic function",
    "后验概率",
    B(147, 149, 157),
    covers=["gda-bayes-rule"],
    symbols={"x": "an input"},
    aliases=["Bayes' rule", "decision boundary", "贝叶斯定理"],
)
def logistic_form(d: Derivation) -> None:
    """To classify, compare prior times density for the two classes. Because they share one covariance, the quadratic
    terms cancel and the border between them is a plane."""
    assume_parameters(d)
    d.define(distance, "The squared distance from a mean.")
    d.define(normal, "The Gaussian density.")
    one = d.define(named("q_1", phi * normal(x, mu1)), "Prior times density, for class 1.")()
    two = d.define(named("q_2", (1 - phi) * normal(x, mu2)), "And for class 2.")()
    d.claim(
        Equivalent(one / (one + two) > two / (one + two), one > two),
        "Bayes' rule divides both by their sum. That cannot change which is larger, so a classifier may skip it.",
    )
    d.define(weights, "The weights that are about to appear. They have the form of the LDA direction.")
    d.define(offset, "And the offset.")
    d.equal(
        log(one / two),
        half * (distance(x, mu2) - distance(x, mu1)) + log(phi / (1 - phi)),
        "In the log-odds, the two Gaussians' constants cancel.",
    )
    d.then(weights().T * x + offset(), r"Multiply out. Both distances hold $x^\top \Sigma^{-1} x$, which cancels too.")
    d.equal(one / (one + two), 1 / (1 + two / one), "For the probability of class 1, divide through by $q_1$.")
    d.then(1 / (1 + exp(-log(one / two))), "Write the ratio through the log-odds.")
    d.then(logistic_posterior, "This is the model of logistic regression.")
