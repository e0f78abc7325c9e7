"""The derivations of the least-squares chapter."""

from derive.chapters.regression import DATA_SYMBOLS, J, X, alpha, h, i, j, m, n, point, theta, theta_hat, v, x, y
from derive.derivation import A, B, Chapter, Derivation, named
from derive.language.build import (
    absolute,
    block,
    equal,
    full_column_rank,
    gradient,
    half,
    identity,
    limit,
    matrix,
    norm,
    positive,
    scalar,
    total,
    trace,
    unequal,
    vector,
)
from derive.language.expr import ZERO, Relation
from derive.language.statements import All, Equivalent

residual = X * theta - y
slope_of_cost = X.T * X * theta - X.T * y
J_one = named("J_{#1}(#2)", half * (h(theta, x(i)) - y[i]) ** 2, i, theta)

chapter = Chapter(
    "least-squares",
    "Least squares and gradient descent",
    "最小二乘法与梯度下降",
    "We predict a number, such as the price of a house, as a weighted sum of its features, and choose the weights "
    "that make the squared errors smallest. There are two ways to find them. Gradient descent walks downhill in small "
    "steps, and carries over to nearly every other model. The normal equation jumps straight to the bottom, which is "
    "possible because this cost is a quadratic bowl. The two routes share nothing but the gradient, so each is a check "
    r"on the other. Notes B write $w$ for $\theta$, $Y$ for $y$ and $N$ for $m$.",
    {
        **DATA_SYMBOLS,
        h(theta, point): "the prediction for the features $x$",
        J(theta): "the cost: half the sum of the squared errors",
        J_one(i, theta): "the share of the cost that comes from sample $i$",
        alpha: "the step size, or learning rate",
        theta_hat(): "the best parameters",
    },
    aliases=["linear regression", "最小二乘", "线性回归"],
)


@chapter.result(
    "intercept",
    "The intercept is one more weight",
    "截距并入权重",
    B(21),
    covers=["line-model"],
    symbols={"w": "the weights", "x": "an input", "b": "the intercept"},
    aliases=["bias term", "偏置"],
)
def intercept(d: Derivation) -> None:
    r"""A line $wx + b$ has an intercept, and the model $\theta^\top x$ seems to have lost it. It is still there."""
    w, b = vector("w", n), scalar("b")
    d.equal(
        w.T * point + b,
        block([[b], [w]]).T * block([[1], [point]]),
        "Give every sample an extra feature that is always 1. Its weight is the intercept, so from here on we need "
        "no separate symbol for it.",
    )


@chapter.result(
    "least-squares-cost",
    "The cost in matrix form",
    "代价函数的矩阵形式",
    A(10, 11, 29, 30, 31),
    covers=["ls-cost", "design-matrix", "cost-inner-product", "ls-special-case-of-gls"],
    aliases=["loss function", "mean squared error", "MSE", "design matrix", "损失函数", "均方误差"],
)
def least_squares_cost(d: Derivation) -> None:
    """Stack the samples as the rows of $X$, and the sum over samples becomes one inner product."""
    d.define(h, "The prediction is a weighted sum of the features.")
    d.define(J, "The half is there only to cancel the 2 that differentiating will bring down.")
    d.equal((X * theta)[i], x(i).T * theta, "Row $i$ of $X$ is sample $i$, laid on its side.")
    d.then(h(theta, x(i)), r"So $X\theta$ lists all the predictions.")
    d.equal(J(theta), half * total(residual[i] ** 2, i), r"The errors are therefore the entries of $X\theta - y$.")
    d.then(half * residual.T * residual, "A sum of squared entries is the vector times itself.")
    d.conclude()
    d.at_least(0, "No square is negative, so the cost has a floor.")
    W = matrix("W", m, m)
    with d.supposing(equal(W, identity(m)), "Generalised least squares puts a weight matrix $W$ between the errors."):
        d.equal(half * residual.T * W * residual, J(theta), "Our cost is the case where all samples count alike.")


@chapter.result(
    "one-sample-gradient",
    "The gradient for one sample",
    "单样本梯度",
    A(13, 21),
    covers=["gd-one-sample-cost", "sgd-update"],
    aliases=["LMS", "Widrow-Hoff", "delta rule", "SGD"],
)
def one_sample_gradient(d: Derivation) -> None:
    """Start with a single sample and a single parameter. The answer is worth remembering: error times feature."""
    error = h(theta, x(i)) - y[i]
    d.define(h, "The linear model.")
    d.define(J_one, "The cost of sample $i$ alone. It is the whole cost only when $m = 1$.")
    d.equal(
        gradient(J_one(i, theta), theta[j]),
        error * gradient(error, theta[j]),
        "The chain rule. The 2 from the square cancels the half.",
    )
    d.then(error * x(i)[j], r"The prediction is a sum in which $\theta_j$ multiplies feature $j$, and nothing else.")
    d.conclude()
    d.update(
        theta[j],
        theta[j] - alpha * error * x(i)[j],
        "Stochastic gradient descent makes this move for every $j$, and then takes the next sample.",
    )
    d.conclude()


@chapter.result(
    "batch-gradient",
    "Batch and stochastic descent",
    "批量梯度下降与随机梯度下降",
    A(15, 21, 23),
    covers=["gd-batch-update", "gd-vector-form", "gd-single-equals-batch"],
    aliases=["SGD", "stochastic gradient descent", "batch gradient descent", "BGD"],
)
def batch_gradient(d: Derivation) -> None:
    """The full gradient adds up the samples' gradients. Batch descent uses all of them in every step. Stochastic
    descent uses one, which is $m$ times cheaper and points the right way on average.
    """
    error = h(theta, x(i)) - y[i]
    d.define(h, "The linear model.")
    d.define(J, "The cost of all the samples.")
    d.define(J_one, "The cost of one.")
    d.equal(gradient(J(theta), theta[j]), total(gradient(J_one(i, theta), theta[j]), i), "Differentiate term by term.")
    d.then(total(error * x(i)[j], i), "Each term is error times feature.", uses="one-sample-gradient")
    d.equal(gradient(J(theta), theta), total(error * x(i), i), "Stack these partial derivatives into a column.")
    d.then(X.T * residual, r"The samples are the columns of $X^\top$, and a matrix product adds up weighted columns.")
    d.conclude()
    d.update(theta, theta - alpha * X.T * residual, "Batch gradient descent moves all the parameters at once.")
    d.conclude()
    d.equal(
        1 / m * total(gradient(J_one(i, theta), theta), i),
        1 / m * gradient(J(theta), theta),
        "The gradient of a sample drawn at random is, on average, the full gradient scaled down.",
    )


@chapter.result(
    "cost-after-a-step",
    "The cost after a step, and finite differences",
    "代价的增量与有限差分",
    A(17),
    covers=["gd-finite-difference"],
    symbols={"t": "the length of the step", "v": "any direction"},
    aliases=["gradient check", "梯度检验"],
)
def cost_after_a_step(d: Derivation) -> None:
    """Move by $t$ in a direction $v$. For a quadratic cost we can say exactly what happens: a slope term and a
    curvature term. This also shows why a small finite step is a fair way to test a gradient.
    """
    t, slope = scalar("t"), gradient(J(theta), theta)
    moved = residual + t * X * v
    d.define(J, "The least-squares cost.")
    d.equal(J(theta + t * v), half * moved.T * moved, "The move adds $tXv$ to the errors.", uses="least-squares-cost")
    d.then(
        J(theta) + t * v.T * X.T * residual + t**2 / 2 * norm(X * v) ** 2, "Multiply out; the cross terms are equal."
    )
    d.then(J(theta) + t * v.T * slope + t**2 / 2 * norm(X * v) ** 2, "Recognise the gradient.", uses="batch-gradient")
    d.conclude()
    with d.supposing(unequal(t, 0), "Now use a small step to measure the slope."):
        d.equal(
            (J(theta + t * v) - J(theta)) / t,
            v.T * slope + t / 2 * norm(X * v) ** 2,
            "The measurement is off by an amount that shrinks in proportion to $t$.",
        )


@chapter.result(
    "descent-direction",
    "Why a step against the gradient goes down",
    "负梯度是下降方向",
    A(12, 18, 19),
    covers=["gd-definition-todo", "gd-direction"],
)
def descent_direction(d: Derivation) -> None:
    """Gradient descent lowers each parameter whose partial derivative is positive, and raises each whose derivative is
    negative. If the step is small enough, the cost cannot rise.
    """
    d.define(J, "The least-squares cost.")
    g = d.define(named("g", gradient(J(theta), theta)), "The gradient at the present point.")()
    d.update(theta, theta - alpha * g, "This is all that gradient descent is.")
    d.assume(positive(alpha), "The step size is positive.")
    d.assume(alpha * norm(X * g) ** 2 <= 2 * norm(g) ** 2, r"And it is small: this holds for any $\alpha$ near 0.")
    d.equal(
        J(theta - alpha * g),
        J(theta) - alpha * norm(g) ** 2 + alpha**2 / 2 * norm(X * g) ** 2,
        r"Take the direction $-g$. The gain grows like $\alpha$, and the loss to curvature only like $\alpha^2$.",
        uses="cost-after-a-step",
    )
    d.then(J(theta) - alpha / 2 * (2 * norm(g) ** 2 - alpha * norm(X * g) ** 2), "Take out the common factor.")
    d.at_most(J(theta), "The bracket is not negative, because the step is small.")


@chapter.result(
    "surface-step",
    "Steps flatten out near the minimum",
    "极小值附近的步长",
    A(18),
    covers=["gd-surface-step"],
    symbols={"c": "the curvature of a parabola", "t": "its one parameter"},
)
def surface_step(d: Derivation) -> None:
    """Picture one parameter $t$ and a parabola. Each step is a chord of the curve. Near the bottom the curve is almost
    level, so the chord is hardly longer than the change in the parameter.
    """
    t, c = scalar("t"), scalar("c")
    cost = d.define(named("J(#1)", c / 2 * t**2, t), "A parabola of curvature $c$, with its minimum at 0.")
    d.assume(positive(c), "It opens upwards.")
    d.assume(positive(alpha), "The step size is positive.")
    run = d.define(named("s", -alpha * c * t), "One step of gradient descent changes $t$ by this much.")()
    rise = cost(t + run) - cost(t)
    d.equal(rise / run, c * t * (1 - alpha * c / 2), "The slope of the chord: its rise over its run.")
    ratio = (run**2 + rise**2) / run**2
    d.equal(ratio, 1 + (c * t * (1 - alpha * c / 2)) ** 2, "By Pythagoras, the squared chord over the squared step.")
    d.equal(limit(ratio, t, 0), 1, "The second term vanishes as $t$ nears the minimum.")


@chapter.result(
    "normal-equation",
    "The normal equation",
    "正规方程",
    A(32, 33) + B(9, 33),
    covers=["ls-gradient-chain", "ols-needs-rank", "ols-needs-rank-b", "ols-derivation-deferred", "derivations-in-pdf"],
    aliases=[
        "OLS",
        "least-squares solution",
        "ordinary least squares",
        "closed form",
        "pseudo-inverse",
        "解析解",
        "闭式解",
        "正则方程",
    ],
)
def normal_equation(d: Derivation) -> None:
    """Instead of walking downhill, ask where the ground is level. We find the gradient by the trace rules, as notes A
    do, and solve for the point at which it vanishes. Notes B leave this, like their other derivations, to a separate
    file; this guide works them all out.
    """
    expanded = theta.T * X.T * X * theta - theta.T * X.T * y - y.T * X * theta + y.T * y
    quadratic, linear = gradient(trace(theta * theta.T * X.T * X), theta), gradient(trace(y.T * X * theta), theta)
    d.define(J, "The least-squares cost.")
    d.equal(
        gradient(J(theta), theta),
        gradient(half * residual.T * residual, theta),
        "Use the matrix form of the cost.",
        uses="least-squares-cost",
    )
    d.then(half * gradient(trace(expanded), theta), "Multiply out. A number is its own trace.", uses="trace-transpose")
    d.then(
        half * (quadratic - linear - linear),
        r"Rotate the first term and transpose the second. The last has no $\theta$ in it, and drops out.",
        uses=["trace-cyclic", "trace-transpose"],
    )
    d.then(half * quadratic - linear, "Collect the two equal terms.")
    d.then(
        half * (X.T * X * theta + X.T * X * theta) - X.T * y,
        r"The quadratic rule with $A = \theta$, $B = 1$ and $C = X^\top X$; then the linear rule.",
        uses=["trace-gradient-quadratic", "trace-gradient-linear"],
    )
    d.then(slope_of_cost, "Two halves make a whole.")
    slope = d.differentiate(J(theta), theta, "Differentiating the sum directly, entry by entry, gives the same.")
    d.compare(slope, slope_of_cost, "The two routes agree.")
    d.assume(full_column_rank(X), r"No feature is a combination of the others. Exactly then $X^\top X$ has an inverse.")
    best = d.solve(
        equal(X.T * X * theta, X.T * y), theta, "A zero gradient is this linear system, the normal equation."
    )
    d.compare(best, theta_hat.body, "This is the textbook form.")
    d.claim(
        Equivalent(equal(gradient(J(theta), theta), 0), equal(theta, theta_hat.body)),
        "So the cost is level at this point, and nowhere else.",
    )


@chapter.result(
    "least-squares-minimum",
    "The normal equation gives the minimum",
    "最小二乘解的最优性",
    A(10, 31),
    covers=["ls-argmin"],
)
def least_squares_minimum(d: Derivation) -> None:
    """Level ground could be a summit or a pass. To rule that out, we write any other cost as this one plus a square."""
    best, away = theta_hat(), X * (theta - theta_hat())
    d.assume(full_column_rank(X), "The features are linearly independent.")
    d.define(J, "The least-squares cost.")
    d.define(theta_hat, "The solution of the normal equation.")
    d.equal(X.T * (X * best - y), 0, "Its errors are at right angles to every feature.", uses="normal-equation")
    d.equal(J(theta), half * norm((X * best - y) + away) ** 2, r"Split the errors of any $\theta$ into two parts.")
    d.then(J(best) + (theta - best).T * X.T * (X * best - y) + half * norm(away) ** 2, "Expand the square.")
    d.then(J(best) + half * norm(away) ** 2, "The cross term is zero, by the right angle above.")
    d.at_least(J(best), r"What is left is a square, and it is 0 only at $\theta = \hat{\theta}$.", uses="gram-matrix")


@chapter.result(
    "descent-convergence",
    "When gradient descent converges",
    "梯度下降的收敛条件",
    A(14, 16, 17, 34) + B(37),
    covers=["gd-convergence", "numeric-equals-analytic"],
    symbols={r"\lambda": r"an eigenvalue of $X^\top X$"},
    aliases=["learning rate", "step size", "学习率", "步长"],
)
def descent_convergence(d: Derivation) -> None:
    r"""Follow the distance from the closed-form answer. Each step multiplies it by one matrix. The eigenvectors of
    $X^\top X$ span all directions, so descent reaches that answer from any start if it shrinks every one of them: that
    is, if $0 < \alpha < 2 / \lambda$ for the largest eigenvalue $\lambda$.
    """
    lam, best = scalar(r"\lambda"), theta_hat()
    shrink = identity(n) - alpha * X.T * X
    d.assume(full_column_rank(X), "The features are linearly independent.")
    d.define(theta_hat, "The closed-form answer.")
    d.equal(
        theta - alpha * X.T * residual - best,
        theta - best - alpha * (X.T * X * theta - X.T * X * best),
        r"Take one step and subtract the answer. By the normal equation, $X^\top y$ is $X^\top X \hat{\theta}$.",
        uses=["batch-gradient", "normal-equation"],
    )
    d.then(shrink * (theta - best), "The new distance is a matrix times the old one.")
    d.conclude()
    with d.supposing(equal(X.T * X * v, lam * v), r"Let $v$ be an eigenvector, with eigenvalue $\lambda$."):
        d.equal(shrink * v, (1 - alpha * lam) * v, "Along $v$, a step only multiplies the distance by a number.")
    d.claim(
        Equivalent(absolute(1 - alpha * lam) < 1, All((Relation("<", ZERO, alpha * lam), alpha * lam < 2))),
        "The powers of that number die away exactly when it lies between −1 and 1. The step must not be too long.",
    )
    d.conclude()
