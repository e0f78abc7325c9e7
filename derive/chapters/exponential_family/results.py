"""The exponential family, and five distributions that belong to it."""

from derive.derivation import A, Chapter, Derivation, named
from derive.language.build import (
    block,
    det,
    equal,
    exp,
    family,
    gamma,
    half,
    hessian,
    index,
    log,
    matrix,
    pi,
    positive,
    positive_definite,
    probability,
    product,
    scalar,
    size,
    sqrt,
    total,
    trace,
    vector,
)
from derive.language.definitions import Definition
from derive.language.expr import Expr
from derive.prover import ExponentialFamily

m, n, k = size("m"), size("n"), size("k")
i, j = index("i", m), index("j", k)
y, Phi, mu, sigma, eta = scalar("y"), scalar(r"\Phi"), scalar(r"\mu"), scalar(r"\sigma"), scalar(r"\eta")
theta, x = vector(r"\theta", n), vector("x", n)

# A family with k outcomes, of which outcome j has the base weight b_j and the statistic t_j.
etas, weight, statistic = vector(r"\eta", n), family("b", k), family("t", k, n)
unnormalised = weight[j] * exp(etas.T * statistic[j])
log_partition = named("a(#1)", log(total(unnormalised, j)), etas)
chance = named("P_{#1}", weight[j] * exp(etas.T * statistic[j] - log_partition(etas)), j)
mean_statistic = named(r"\bar{t}", total(chance(j) * statistic[j], j))

bernoulli = named("P(#1)", Phi**y * (1 - Phi) ** (1 - y), y)
log_odds = log(Phi / (1 - Phi))
response = named("g(#1)", 1 / (1 + exp(-eta)), eta)
gaussian = named("p(#1)", 1 / (sqrt(2 * pi) * sigma) * exp(-((y - mu) ** 2 / (2 * sigma**2))), y)

alpha, beta = scalar(r"\alpha"), scalar(r"\beta")
beta_constant = named("B", gamma(alpha) * gamma(beta) / gamma(alpha + beta))
beta_density = named("p(#1)", y ** (alpha - 1) * (1 - y) ** (beta - 1) / beta_constant(), y)

shares, alphas = vector("y", k), vector(r"\alpha", k)
dirichlet_constant = named("B", product(gamma(alphas[j]), j) / gamma(total(alphas[j], j)))
dirichlet_density = named("p(#1)", 1 / dirichlet_constant() * product(shares[j] ** (alphas[j] - 1), j), shares)

Y, V, nu = matrix("Y", k, k), matrix("V", k, k), scalar(r"\nu")
wishart_constant = named(
    "B", 2 ** (nu * k / 2) * det(V) ** (nu / 2) * pi ** (k * (k - 1) / 4) * product(gamma((nu + 1 - j) / 2), j)
)
wishart_density = named(
    "p(#1)", 1 / wishart_constant() * det(Y) ** ((nu - k - 1) / 2) * exp(-half * trace(V.inv() * Y)), Y
)

chapter = Chapter(
    "exponential-family",
    "The exponential family and GLMs",
    "指数族分布与广义线性模型",
    r"Linear and logistic regression have the same update rule, and that is no accident. Both of their distributions "
    r"can be written as $b(y) \exp(\eta^\top T(y) - a(\eta))$, in which the parameter $\eta$ meets the data only "
    r"through one product. This chapter puts five distributions into that form, and then builds a regression model "
    r"from any of them.",
    {
        y: "an outcome",
        k: "the number of outcomes",
        n: "the number of natural parameters, or of features",
        etas: "the natural parameters; some families have only one",
        statistic[j]: "the sufficient statistic $T(y)$ at outcome $j$",
        weight[j]: "the base weight $b(y)$ at that outcome",
        log_partition: "the log-partition function",
        Phi: "the probability that a Bernoulli outcome is 1",
        mu: "a Gaussian's mean",
        sigma: r"a Gaussian's standard deviation, the notes' $\delta$; but $\sigma(z)$ is the logistic function",
        response: "the response function, from the natural parameter to the mean",
        theta: "the weights of a generalised linear model",
        x: "an input",
    },
    aliases=["GLM", "generalised linear model", "指数分布族"],
)


def gaussian_log_partition(first: Expr, second: Expr) -> Expr:
    return -(first**2 / (4 * second)) - half * log(-2 * second)


def name_parts(d: Derivation, parts: ExponentialFamily) -> tuple[Definition, Definition, Definition, Definition]:
    """Give the engine's four answers their usual names. The first two go on the formula sheet."""
    natural = d.define(named(r"\eta", parts.natural), "The natural parameter is whatever multiplies a function of $y$.")
    d.conclude()
    sufficient = d.define(named("T(#1)", parts.statistic, y), "That function of $y$ is the sufficient statistic.")
    d.conclude()
    return (
        natural,
        sufficient,
        d.define(named("a", parts.log_partition), "The rest of the exponent, negated, is the log-partition function."),
        d.define(named("b(#1)", parts.base, y), "What is free of the parameters is the base weight."),
    )


@chapter.result(
    "log-partition",
    "What the log-partition function is for",
    "对数配分函数",
    A(83, 84),
    covers=["expfam-form", "expfam-any-triple"],
    aliases=["normaliser", "sufficient statistic", "充分统计量"],
)
def normalisation(d: Derivation) -> None:
    """Choose the weights $b$ and the statistic $T$, and $a$ is forced on you: it is what makes the probabilities sum
    to 1. We take $k$ outcomes; for a continuous $y$, read the sums as integrals, which must be finite."""
    d.assume(positive(weight), "An outcome of weight 0 never happens, so we leave those out.")
    d.define(chance, "The probability of outcome $j$, in exponential-family form.")
    d.define(log_partition, "The logarithm of the total that the outcomes would have without it.")
    d.equal(
        total(chance(j), j),
        exp(-log_partition(etas)) * total(unnormalised, j),
        "Split the exponential. The factor with $a$ is the same for every outcome, so it leaves the sum.",
    )
    d.then(exp(-log_partition(etas)) * exp(log_partition(etas)), "By the definition of $a$, the sum is $e^a$.")
    d.then(1, "The factors cancel. No other value of $a$ would do this.")


@chapter.result("log-partition-moments", "Moments from the log-partition function", "对数配分函数的导数", A(102))
def moments(d: Derivation) -> None:
    """Differentiating $a$ gives the moments of the statistic with no further sum or integral to do. The second
    derivative is a variance, so $a$ is convex."""
    v = vector("v", n)
    d.assume(positive(weight), "Every outcome can happen.")
    d.define(log_partition, "The log-partition function.")
    d.define(chance, "The probability of outcome $j$.")
    d.define(mean_statistic, "The expected value of the statistic.")
    slope = d.differentiate(log_partition(etas), etas, "The chain rule, through the logarithm and each exponential.")
    d.compare(slope, mean_statistic(), "Each term divided by the total is the probability of its outcome.")
    d.conclude()
    d.equal(
        v.T * hessian(log_partition(etas), etas) * v,
        total(chance(j) * (v.T * statistic[j]) ** 2, j) - (v.T * mean_statistic()) ** 2,
        "Differentiate again, and look along any direction $v$: a mean square minus a squared mean.",
    )
    d.then(
        total(chance(j) * (v.T * (statistic[j] - mean_statistic())) ** 2, j),
        "That is a variance, because the probabilities sum to 1.",
        uses="log-partition",
    )
    d.at_least(0, "Squares with positive weights. So $a$ curves upwards in every direction.")


@chapter.result(
    "bernoulli-natural-parameters",
    "The Bernoulli distribution",
    "伯努利分布的自然参数",
    A(86, 87),
    covers=["bernoulli-chain", "bernoulli-parameters"],
)
def bernoulli_parameters(d: Derivation) -> None:
    """The method is always the same: move everything into the exponent, then sort the terms by how they depend on
    $y$. For a coin, the natural parameter turns out to be the log-odds."""
    d.assume(probability(Phi), "Both outcomes must be possible, or a logarithm below is undefined.")
    d.define(bernoulli, r"One formula for both outcomes: it gives $\Phi$ at $y = 1$ and $1 - \Phi$ at $y = 0$.")
    d.equal(bernoulli(y), exp(log(bernoulli.body)), "A positive number is the exponential of its logarithm.")
    d.then(
        exp(y * log(Phi) + (1 - y) * log(1 - Phi)), "The logarithm turns products into sums and powers into factors."
    )
    d.then(exp(y * log_odds + log(1 - Phi)), "Collect the terms that hold $y$.")
    d.conclude()
    parts = d.exponential_family(bernoulli(y), y, r"Match the density with $b(y) \exp(\eta T(y) - a)$.")
    natural, sufficient, partition, base = name_parts(d, parts)
    d.compare(natural.body, log_odds, "The natural parameter is the log-odds.")
    d.compare(sufficient.body, y, "The statistic is the outcome itself.")
    d.compare(partition.body, -log(1 - Phi), "This is the term without $y$ that we found by hand.")
    d.compare(base.body, 1, "Nothing is left outside the exponential.")


@chapter.result(
    "bernoulli-response",
    "Where the logistic function comes from",
    "logistic 函数的来历",
    A(88, 89),
    covers=["bernoulli-inverse", "bernoulli-log-partition"],
    symbols={r"\eta": "the natural parameter"},
    aliases=["canonical response function", "正则响应函数"],
)
def bernoulli_inverse(d: Derivation) -> None:
    """Turn the log-odds back into a probability, and the logistic function appears without being invited. It also
    lets us write $a$ in terms of the natural parameter."""
    d.assume(probability(Phi), "The log-odds need this.")
    found = d.solve(equal(eta, log_odds), Phi, r"Solve for $\Phi$. The solution is the sigmoid.")
    d.conclude()
    d.equal(
        found,
        exp(eta) / (1 + exp(eta)),
        r"To see why, exponentiate, multiply by $1 - \Phi$, and collect $\Phi$: the odds over one plus the odds.",
    )
    d.then(response.body, r"Divide above and below by $e^\eta$, for the usual form of the logistic function.")
    a = d.define(named("a(#1)", -log(1 - response.body), eta), r"Put this into $a = -\log(1 - \Phi)$.")
    d.equal(
        a(eta),
        log((1 + exp(-eta)) / exp(-eta)),
        "Put both terms over one denominator. The minus sign turns the fraction over.",
        uses="bernoulli-natural-parameters",
    )
    d.then(log(1 + exp(eta)), r"Multiply above and below by $e^\eta$.")
    d.conclude()


@chapter.result(
    "gaussian-natural-parameters",
    "The Gaussian distribution",
    "高斯分布的自然参数",
    A(91, 92, 93, 95, 96),
    covers=["gaussian-form-todo", "gaussian-chain", "gaussian-parts", "gaussian-parameters", "gaussian-log-partition"],
    aliases=["normal distribution", "正态分布"],
)
def gaussian_parameters(d: Derivation) -> None:
    r"""A Gaussian has two parameters, so it needs two statistics, $y$ and $y^2$. The notes stop before writing $a$ as
    a function of $\eta$; the last four lines do that."""
    base = 1 / sqrt(2 * pi)
    textbook_partition = mu**2 / (2 * sigma**2) - log(1 / sigma)
    d.assume(positive(sigma), "It is a standard deviation.")
    d.define(gaussian, "The normal density.")
    d.equal(
        gaussian(y),
        base * exp(log(1 / sigma) - (y**2 - 2 * y * mu + mu**2) / (2 * sigma**2)),
        r"Move $1 / \sigma$ into the exponent, since it holds a parameter, and multiply out the square.",
    )
    d.then(
        base * exp((2 * y * mu - y**2) / (2 * sigma**2) - textbook_partition),
        "Separate the terms with $y$ from those without.",
    )
    parts = d.exponential_family(gaussian(y), y, "Write the terms with $y$ as an inner product.")
    natural, sufficient, partition, weight_of = name_parts(d, parts)
    d.equal(natural(), 1 / sigma**2 * block([[mu], [-half]]), "Take out the common factor, as the notes do.")
    d.compare(sufficient.body, block([[y], [y**2]]), "The outcome and its square.")
    d.compare(weight_of.body, base, "The constant in front.")
    first, second = natural()[1], natural()[2]
    d.equal(sigma**2, -(1 / (2 * second)), "Now go backwards. The second entry, always negative, gives the variance.")
    d.equal(mu, -(first / (2 * second)), "The first entry times the variance is the mean.")
    d.equal(partition(), textbook_partition, "This is the term without $y$ that we found by hand.")
    d.then(gaussian_log_partition(first, second), r"Put both in, using $\log \sigma = \frac{1}{2} \log \sigma^2$.")
    d.conclude()


@chapter.result(
    "gaussian-moments",
    "The Gaussian's moments, by differentiating",
    "高斯分布的矩",
    A(96),
    symbols={r"\eta_1": "the first natural parameter", r"\eta_2": "the second natural parameter"},
)
def gaussian_moments(d: Derivation) -> None:
    r"""A test of the formula just found: its slopes should be the means of $y$ and of $y^2$."""
    first, second = scalar(r"\eta_1"), scalar(r"\eta_2")
    d.assume(positive(sigma), "It is a standard deviation.")
    d.assume(equal(first, mu / sigma**2), "The first natural parameter.")
    d.assume(equal(second, -(1 / (2 * sigma**2))), "The second.")
    a = d.define(
        named("a(#1, #2)", gaussian_log_partition(first, second), first, second),
        "The log-partition function, in the natural parameters.",
    )
    slope = d.differentiate(a(first, second), first, "Only the fraction varies.", uses="gaussian-natural-parameters")
    d.compare(slope, mu, "The mean of $y$, as promised.", uses="log-partition-moments")
    d.conclude()
    slope = d.differentiate(a(first, second), second, "Now both terms vary. Put their slopes over one denominator.")
    d.compare(slope, mu**2 + sigma**2, "The mean of $y^2$: the squared mean plus the variance.")
    d.conclude()


@chapter.result(
    "beta-family",
    "The Beta distribution",
    "贝塔分布",
    A(97),
    covers=["beta-dirichlet-wishart"],
    symbols={r"\alpha": "a shape parameter", r"\beta": "a shape parameter"},
)
def beta_family(d: Derivation) -> None:
    """A distribution over probabilities. Powers of $y$ become logarithms in the exponent, and those are the
    statistics."""
    d.assume(probability(y), "The outcome is itself a probability.")
    d.assume(positive(alpha), "Otherwise the density has no finite integral near 0.")
    d.assume(positive(beta), "Likewise near 1.")
    d.define(beta_constant, "The constant that makes the density integrate to 1.")
    d.define(beta_density, "The Beta density.")
    d.equal(
        beta_density(y),
        exp((alpha - 1) * log(y) + (beta - 1) * log(1 - y) - log(beta_constant())),
        "Move all three factors into the exponent.",
    )
    d.then(
        exp(block([[alpha - 1], [beta - 1]]).T * block([[log(y)], [log(1 - y)]]) - log(beta_constant())),
        r"The first vector is $\eta$ and the second is $T(y)$, with $a = \log B$ and $b = 1$.",
    )


@chapter.result(
    "dirichlet-family",
    "The Dirichlet distribution",
    "Dirichlet 分布",
    A(97),
    covers=["beta-dirichlet-wishart"],
    symbols={"y": "the $k$ shares of a whole", r"\alpha": "one parameter for each share"},
    aliases=["狄利克雷分布"],
)
def dirichlet_family(d: Derivation) -> None:
    """The Beta distribution for $k$ shares of a whole. Each share brings one statistic, its logarithm."""
    d.assume(positive(shares), "The shares also sum to 1, though the algebra does not need that.")
    d.assume(positive(alphas), "One parameter for each share.")
    d.define(dirichlet_constant, "The constant that makes the density integrate to 1.")
    d.define(dirichlet_density, "The Dirichlet density.")
    exponent = total((alphas[j] - 1) * log(shares[j]), j)
    d.equal(
        dirichlet_density(shares),
        1 / dirichlet_constant() * exp(exponent),
        "A product of powers is the exponential of a sum of logarithms.",
    )
    d.then(
        exp(exponent - log(dirichlet_constant())),
        r"So $\eta_j = \alpha_j - 1$ and $T_j(y) = \log y_j$, with $a = \log B$ and $b = 1$.",
    )


@chapter.result(
    "wishart-family",
    "The Wishart distribution",
    "Wishart 分布",
    A(97),
    covers=["beta-dirichlet-wishart"],
    symbols={
        "Y": "an outcome",
        "V": "the scale parameter",
        r"\nu": "the degrees of freedom",
        "k": "the size of the matrices",
    },
    aliases=["威沙特分布"],
)
def wishart_family(d: Derivation) -> None:
    """A distribution over covariance matrices. A trace of a product is an inner product of two matrices, so the form
    still fits."""
    d.assume(positive_definite(Y), r"The outcome is a $k \times k$ covariance matrix.")
    d.assume(positive_definite(V), "So is the scale parameter.")
    d.assume(nu > k - 1, "With fewer degrees of freedom there is no density.")
    d.define(wishart_constant, "The constant that makes the density integrate to 1.")
    d.define(wishart_density, "The Wishart density.")
    power = (nu - k - 1) / 2 * log(det(Y))
    d.equal(
        wishart_density(Y),
        1 / wishart_constant() * exp(power - half * trace(V.inv() * Y)),
        "Move the power of the determinant into the exponent.",
    )
    d.then(
        exp(trace((-half * V.inv()) * Y) + power - log(wishart_constant())),
        r"The statistics are $Y$ and $\log \det Y$. Their coefficients make up $\eta$, and $a = \log B$.",
    )
