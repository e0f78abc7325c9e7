"""The generalised linear models that are built on the exponential family."""

from derive.chapters.exponential_family.results import chapter, eta, i, m, n, response, theta, x, y
from derive.derivation import A, Derivation, named
from derive.language.build import exp, family, gradient, log, total
from derive.language.calculus import Arbitrary
from derive.language.expr import Kind, Symbol


@chapter.result(
    "glm-bernoulli",
    "Logistic regression as a GLM",
    "伯努利广义线性模型",
    A(99, 101, 102, 103),
    covers=["glm-assumptions", "glm-bernoulli", "canonical-response"],
    aliases=["link function", "link 函数", "联系函数"],
)
def glm_bernoulli(d: Derivation) -> None:
    r"""A generalised linear model makes three choices: $y$ comes from an exponential family, the prediction is the
    mean of $T(y)$, and the natural parameter is $\theta^\top x$. For a coin, these leave nothing else to choose."""
    outcome = Symbol("c", kind=Kind.COUNT)
    d.define(response, "The response function, which gives the probability of a 1.")
    coin = d.define(
        named("P(#1)", exp(theta.T * x * y - log(1 + exp(theta.T * x))), y),
        r"The Bernoulli family, with $\eta = \theta^\top x$.",
    )
    h = d.define(
        named(r"h_\theta(#1)", total(outcome * coin(outcome), outcome, 0, 1), x),
        "The prediction is the mean of $y$, over its two values.",
    )
    d.equal(h(x), exp(theta.T * x) / (1 + exp(theta.T * x)), "Only the outcome 1 adds to the mean.")
    d.then(response(theta.T * x), "This is the hypothesis of logistic regression.", uses="bernoulli-response")
    d.conclude()
    slope = d.differentiate(log(1 + exp(eta)), eta, "The slope of $a$ is a second way to the mean. It is the sigmoid.")
    d.compare(slope, response(eta), "It agrees.", uses="log-partition-moments")
    d.equal(
        log(response(eta) / (1 - response(eta))), eta, "The inverse of $g$ is called the link. Here it is the log-odds."
    )


inputs, targets = family("x", m, n, raised=True), family("y", m, raised=True)


@chapter.result(
    "glm-gradient",
    "One gradient for every GLM",
    "广义线性模型的梯度",
    A(99),
    symbols={
        "y": "the target of sample $i$",
        "x": "the features of sample $i$",
        "m": "the number of samples",
        "a": "the log-partition function",
    },
)
def glm_gradient(d: Derivation) -> None:
    r"""Whatever the family, the gradient of the log-likelihood is a sum of errors times inputs. This is why least
    squares and logistic regression share an update rule. We take $T(y) = y$ and a single natural parameter."""
    a, score = Arbitrary("a", (eta,)), theta.T * inputs[i]
    likelihood = d.define(
        named(r"\ell(#1)", total(targets[i] * score - Arbitrary("a", (score,)), i), theta),
        r"The log-likelihood for any smooth $a$. The terms $\log b(y)$ are free of $\theta$, so we leave them out.",
    )
    g = d.define(named("g(#1)", gradient(a, eta), eta), "The response function: the slope of $a$ is the mean of $y$.")
    d.equal(
        gradient(likelihood(theta), theta),
        total(targets[i] * inputs[i] - g(score) * inputs[i], i),
        r"The chain rule: the gradient of $\theta^\top x$ is $x$.",
    )
    d.then(
        total((targets[i] - g(score)) * inputs[i], i),
        "Each input is weighted by its target minus its prediction.",
        uses="log-partition-moments",
    )
    d.conclude()
    d.equal(gradient(eta**2 / 2, eta), eta, r"A Gaussian of variance 1 has $a = \eta^2 / 2$: that gives least squares.")
