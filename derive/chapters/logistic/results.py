"""The derivations of the logistic-regression chapter."""

from derive.chapters.regression import DATA_SYMBOLS, X, alpha, i, j, n, point, theta, v, x, y
from derive.derivation import A, B, Chapter, Derivation, named
from derive.language.build import (
    binary,
    block,
    exp,
    gradient,
    half,
    hessian,
    index,
    infinity,
    limit,
    log,
    probability,
    product,
    scalar,
    sigmoid,
    total,
)
from derive.language.expr import as_expr
from derive.language.statements import Equivalent

z, label = scalar("z"), scalar("k")
g = named(r"\sigma(#1)", 1 / (1 + exp(-z)), z)
h = named("h_{#1}(#2)", sigmoid(theta.T * point), theta, point)
h_i = h(theta, x(i))
P = named(r"P(#1 \mid #2)", h(theta, point) ** label * (1 - h(theta, point)) ** (1 - label), label, point)
L = named("L(#1)", product(h_i ** y[i] * (1 - h_i) ** (1 - y[i]), i), theta)
l = named(r"\ell(#1)", total(y[i] * log(h_i) + (1 - y[i]) * log(1 - h_i), i), theta)
slope_of_l = X.T * (y - sigmoid(X * theta))
curvature_of_l = -total(h_i * (1 - h_i) * x(i) * x(i).T, i)

chapter = Chapter(
    "logistic",
    "Logistic regression and cross-entropy",
    "逻辑回归与交叉熵",
    "Now the target is a label, 0 or 1. We keep the linear score, squeeze it into a probability with the sigmoid, "
    "and choose the parameters by maximum likelihood. There is no closed form this time, so we climb. The gradient "
    "turns out to have the same shape as for least squares, error times features, and the hill has no false summits. "
    r"Notes A write $g$ for the sigmoid; notes B write $w$ for $\theta$ and $p_1$ for $h$.",
    {
        **DATA_SYMBOLS,
        y[i]: "the label of sample $i$: 0 or 1",
        z: r"a score, such as $\theta^\top x$",
        sigmoid(z): "the sigmoid, or logistic function; of a column, it is taken entry by entry",
        h(theta, point): "the model's probability that the label of $x$ is 1",
        L(theta): "the likelihood",
        l(theta): "the log-likelihood",
        alpha: "the step size",
    },
    aliases=["逻辑斯蒂回归", "对数几率回归"],
)


@chapter.result(
    "line-as-classifier",
    "Why not fit a line to the labels?",
    "线性回归用于分类的缺陷",
    A(53),
    covers=["regression-as-classifier"],
    symbols={"g(x)": "the line fitted to the inputs 0, 1, 2, 3, 20 with the labels 0, 0, 1, 1, 1"},
)
def line_as_classifier(d: Derivation) -> None:
    """Take the inputs 0, 1, 2, 3 with labels 0, 0, 1, 1. Fit a line by least squares, and answer 1 wherever it is above
    one half. Then add one more sample, at 20 with label 1, which the rule already gets right.
    """
    t = scalar("x")
    before = d.define(
        named("f(#1)", block([[1, t]]) * block([[4, 6], [6, 14]]).inv() * block([[2], [5]]), t),
        r"The line through four samples. The matrix is $X^\top X$: the count, the sum and the sum of squares of the "
        r"inputs. The column is $X^\top y$.",
    )
    d.equal(before(t), (4 * t - 1) / 10, "Work it out.", uses="normal-equation")
    d.claim(before(2) > half, "The input 2 gets label 1, which is right.")
    after = d.define(
        named("g(#1)", block([[1, t]]) * block([[5, 26], [26, 414]]).inv() * block([[3], [25]]), t),
        "The same sums with the new sample.",
    )
    d.equal(after(t), (47 * t + 592) / 1394, "The line flattens, so as not to overshoot the label at 20.")
    d.claim(after(2) < half, "Now the input 2 is misclassified. Squared error punishes being too right.")


@chapter.result(
    "sigmoid",
    "The sigmoid",
    "Sigmoid 函数",
    A(54, 55),
    covers=["sigmoid"],
    aliases=["logistic function", "logistic 函数"],
)
def sigmoid_range(d: Derivation) -> None:
    """The sigmoid turns any score into a probability. It comes as near to 0 and 1 as you like, but reaches neither."""
    d.define(g, "An S-shaped curve through one half at $z = 0$.")
    d.conclude()
    d.claim(g(z) > 0, "The numerator and the denominator are both positive.")
    d.claim(g(z) < 1, "The denominator is more than 1.")
    d.equal(limit(g(z), z, infinity), 1, "For a large score the exponential vanishes.")
    d.equal(limit(g(z), z, -infinity), 0, "For a very negative score it grows without bound.")


@chapter.result(
    "sigmoid-symmetry", "The probability of the other label", "Sigmoid 函数的对称性", B(121), covers=["logistic-p0"]
)
def sigmoid_symmetry(d: Derivation) -> None:
    """The model does not favour either label: the probability of 0 is a sigmoid too."""
    d.define(g, "The probability of label 1.")
    d.equal(1 - g(z), exp(-z) / (1 + exp(-z)), "Put both terms over one denominator.")
    d.then(1 / (exp(z) + 1), "Multiply above and below by $e^z$.")
    d.then(g(-z), "So exchanging the labels only changes the sign of the score.")


@chapter.result(
    "sigmoid-slope", "The slope of the sigmoid", "Sigmoid 函数的导数", A(62), aliases=["sigmoid derivative"]
)
def sigmoid_slope(d: Derivation) -> None:
    """The slope can be written in terms of the value. This is what makes the gradient below so tidy."""
    d.define(g, "The sigmoid.")
    d.equal(gradient(g(z), z), exp(-z) / (1 + exp(-z)) ** 2, "The chain rule for a reciprocal; two minus signs cancel.")
    d.then(1 / (1 + exp(-z)) * (exp(-z) / (1 + exp(-z))), "Split the fraction in two.")
    d.then(g(z) * (1 - g(z)), "These are the probabilities of the two labels.", uses="sigmoid-symmetry")
    d.conclude()
    d.then(as_expr(1) / 4 - (g(z) - half) ** 2, "Complete the square.")
    d.at_most(as_expr(1) / 4, "The curve is steepest where the model is least sure.")


@chapter.result(
    "log-odds",
    "Why the sigmoid: the score is the log-odds",
    "对数几率",
    A(81) + B(119),
    covers=["why-logistic", "logistic-discriminative"],
    aliases=["logit", "decision boundary", "决策边界"],
)
def log_odds(d: Derivation) -> None:
    """A probability $p$ is confined between 0 and 1, so a linear function cannot model it. Its log-odds can be any
    number. Make the log-odds linear, and the sigmoid is forced on us. The chapter on the exponential family shows that
    the log-odds is the natural parameter of a coin toss, so this choice is not arbitrary either.
    """
    p = scalar("p")
    d.define(g, "The sigmoid.")
    d.equal(
        g(z) / (1 - g(z)),
        exp(z),
        "In the odds of label 1 against label 0, the denominators cancel.",
        uses="sigmoid-symmetry",
    )
    d.equal(log(g(z) / (1 - g(z))), z, "So the score is the logarithm of the odds.")
    d.conclude()
    with d.supposing(probability(p), "Conversely, start from any probability."):
        d.equal(g(log(p / (1 - p))), 1 / (1 + (1 - p) / p), "Put its log-odds into the sigmoid.")
        d.then(p, "We get it back: the sigmoid is the inverse of the log-odds.")
    d.claim(
        Equivalent(g(z) > half, z > 0),
        r"We predict the likelier label: 1 where the score is positive. So the boundary $\theta^\top x = 0$ is flat.",
    )


@chapter.result(
    "logistic-likelihood",
    "The likelihood of the labels",
    "逻辑回归的似然函数",
    A(57, 59, 61) + B(121, 125),
    covers=["bernoulli-compact", "logistic-pmf-b", "logistic-likelihood"],
)
def logistic_likelihood(d: Derivation) -> None:
    """The label serves as a switch in the exponents, so that one formula covers both cases."""
    d.assume(binary(y), "Every label is 0 or 1.")
    d.define(h, "The probability of label 1.")
    d.define(P, "The probability of either label $k$.")
    d.equal(P(1, point), h(theta, point), "For label 1, the second factor is a zeroth power, which is 1.")
    d.equal(P(0, point), 1 - h(theta, point), "For label 0, it is the first factor that is 1.")
    d.define(L, "The samples are independent, so their probabilities multiply.")
    d.equal(log(L(theta)), total(log(P(y[i], x(i))), i), "The logarithm turns the product into a sum.")
    d.then(l.body, r"It also brings the exponents down. This is the log-likelihood $\ell(\theta)$.")


@chapter.result(
    "cross-entropy",
    "Maximum likelihood is minimum cross-entropy",
    "最大似然等价于最小交叉熵",
    B(135, 137),
    covers=["mle-equals-cross-entropy"],
    aliases=["log loss", "BCE", "negative log-likelihood", "NLL"],
)
def cross_entropy(d: Derivation) -> None:
    """The cross-entropy measures how surprised we are, on average, when we believe $q$ and the truth is $p$. Added up
    over the samples, it is the log-likelihood with its sign changed.
    """
    p, q = scalar("p"), scalar("q")
    d.assume(binary(y), "A label is a probability too: that of an event which is now certain either way.")
    H = d.define(
        named("H(#1, #2)", -p * log(q) - (1 - p) * log(1 - q), p, q),
        "The surprise at an outcome is minus the logarithm of the probability that we gave it.",
    )
    d.define(h, "What the model believes.")
    d.define(L, "The likelihood.")
    d.equal(total(H(y[i], h_i), i), -l.body, "Write out each term, and take the minus sign outside.")
    d.then(-log(L(theta)), "So making one small is making the other large.", uses="logistic-likelihood")


@chapter.result(
    "logistic-gradient",
    "The gradient of the log-likelihood",
    "对数似然的梯度",
    A(62, 63) + B(129),
    covers=["logistic-gradient", "logistic-gradient-b", "logistic-ascent"],
    aliases=["logistic regression gradient", "gradient ascent", "梯度上升", "逻辑回归梯度"],
)
def logistic_gradient(d: Derivation) -> None:
    """Both sets of notes leave this gradient to the reader. The denominators from the logarithms cancel against the
    slope of the sigmoid, and only error times features is left.
    """
    d.define(h, "The probability of label 1.")
    d.define(l, "The log-likelihood.")
    d.equal(
        gradient(l(theta), theta),
        total((y[i] / h_i - (1 - y[i]) / (1 - h_i)) * gradient(h_i, theta), i),
        "The chain rule, through each logarithm.",
    )
    d.then(
        total((y[i] / h_i - (1 - y[i]) / (1 - h_i)) * h_i * (1 - h_i) * x(i), i),
        "And on through the sigmoid. The gradient of the score is the sample itself.",
        uses="sigmoid-slope",
    )
    d.then(total((y[i] * (1 - h_i) - (1 - y[i]) * h_i) * x(i), i), "Multiply in. Both denominators cancel.")
    d.then(total((y[i] - h_i) * x(i), i), "The two products of label and probability cancel as well.")
    d.conclude()
    slope = d.differentiate(l(theta), theta, "The same gradient, computed directly in matrix form.")
    d.compare(slope, slope_of_l, r"The samples are the columns of $X^\top$, each weighted by its error.")
    d.update(theta, theta + alpha * slope_of_l, "Gradient ascent. The sign is a plus because we seek a maximum.")
    d.equal(
        gradient(-l(theta), theta),
        total((h_i - y[i]) * x(i), i),
        "Descending the cross-entropy, as notes B do, changes two signs and so takes the very same step.",
    )


@chapter.result(
    "logistic-hessian",
    "The Hessian of the log-likelihood",
    "对数似然的 Hessian 矩阵",
    A(79),
    covers=["hessian-definition"],
    aliases=["海森矩阵"],
)
def logistic_hessian(d: Derivation) -> None:
    """The Hessian holds all the second derivatives, and describes how the slope bends. The labels drop out of it."""
    k = index("k", n)
    d.define(h, "The probability of label 1.")
    d.define(l, "The log-likelihood.")
    H = d.define(named("H", hessian(l(theta), theta)), "The Hessian.")()
    d.equal(H[j, k], gradient(gradient(l(theta), theta[j]), theta[k]), "Each entry differentiates by two parameters.")
    d.then(
        gradient(total((y[i] - h_i) * x(i)[j], i), theta[k]), "We know the first derivative.", uses="logistic-gradient"
    )
    d.then(-total(h_i * (1 - h_i) * x(i)[j] * x(i)[k], i), "Only the probability varies.", uses="sigmoid-slope")
    d.equal(
        hessian(l(theta), theta),
        curvature_of_l,
        "Each sample adds its outer product, weighted by how unsure the model is of it.",
    )


@chapter.result(
    "logistic-concave",
    "The log-likelihood has no false summit",
    "对数似然的凹性",
    A(62, 69, 70),
    covers=["gradient-seeks-stationary"],
    symbols={"v": "any direction"},
    aliases=["convexity", "concavity", "凸性"],
)
def logistic_concave(d: Derivation) -> None:
    """Gradient ascent stops wherever the gradient is zero, and in general that is only a local optimum. Here the
    surface bends downwards in every direction $v$, so any level point is the highest of all.
    """
    d.define(h, "The probability of label 1.")
    d.define(l, "The log-likelihood.")
    H = d.define(named("H", hessian(l(theta), theta)), "Its Hessian.")()
    d.equal(
        v.T * H * v,
        -total(h_i * (1 - h_i) * (v.T * x(i)) ** 2, i),
        "The curvature along $v$. Each outer product becomes a square.",
        uses="logistic-hessian",
    )
    d.at_most(0, "Both probabilities are positive, and so the function is concave.", uses="sigmoid")
    d.conclude()
    d.claim(
        l(theta + v) <= l(theta) + v.T * gradient(l(theta), theta),
        "Where the gradient is zero the last term drops out, and no move $v$ can improve on that point.",
    )


@chapter.result(
    "separable-labels",
    "Separable classes have no best fit",
    "线性可分时最大值不存在",
    A(62),
    covers=["logistic-maximum-exists"],
    symbols={"t": "the one weight, for the input −1 with label 0 and the input 1 with label 1"},
)
def separable_labels(d: Derivation) -> None:
    """A hill with no false summit may have no summit at all. If some parameters classify every sample correctly, then
    larger ones in the same direction are always better, and ascent never settles. A ridge penalty cures this.
    """
    t = scalar("t")
    two = d.define(
        named(r"\ell(#1)", log(1 - sigmoid(-t)) + log(sigmoid(t)), t),
        "One weight $t$ and two samples: the input −1 with label 0, and the input 1 with label 1.",
    )
    d.equal(
        two(t), -2 * log(1 + exp(-t)), "By the sigmoid's symmetry the two terms are equal.", uses="sigmoid-symmetry"
    )
    slope = d.differentiate(
        two(t), t, "Look for a level point. Written as a sigmoid, the slope is twice the probability of a mistake."
    )
    d.compare(slope, 2 * sigmoid(-t), "This is the textbook form.")
    d.claim(gradient(two(t), t) > 0, "There is none, as a sigmoid is never 0. The log-likelihood rises for ever.")
    d.conclude()
    d.equal(limit(two(t), t, infinity), 0, "It approaches 0, a perfect fit, but no finite weight gets there.")
