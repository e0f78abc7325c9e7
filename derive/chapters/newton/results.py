"""The derivations of the chapter on Newton's method."""

from derive.chapters.logistic.results import l as log_likelihood
from derive.chapters.regression import J, X, m, n, theta, theta_hat, y
from derive.derivation import A, Chapter, Derivation, named
from derive.language.build import (
    equal,
    full_column_rank,
    gradient,
    half,
    hessian,
    index,
    invertible,
    matrix,
    positive_definite,
    scalar,
    symmetric,
    total,
    unequal,
    vector,
)
from derive.language.calculus import Arbitrary
from derive.language.definitions import Definition
from derive.language.expr import Expr, as_expr
from derive.language.statements import Equivalent

t, s, r = scalar(r"\theta"), scalar("s"), scalar("r")
move, g, H, c = vector("s", n), vector("g", n), matrix("H", n, n), scalar("c")
Q = named("Q(#1)", c + g.T * move + half * move.T * H * move, move)


def derivative(template: str, of: Expr) -> Definition:
    return named(template, gradient(of, t), t)


chapter = Chapter(
    "newton",
    "Newton's method",
    "牛顿法",
    "Gradient ascent knows which way is up, but not how far to go. Newton's method also uses the curvature: it "
    "replaces the function by a simple local model, solves that model exactly, and repeats. There is no step size to "
    "choose, and near the answer the number of correct digits doubles each time. The price is a linear system in "
    "every step.",
    {
        t: "the present guess: a number at first, later a column of $n$ parameters",
        n: "the number of parameters",
        Arbitrary("f", (t,)): "a smooth function whose root we seek",
        log_likelihood(theta): "a smooth function whose maximum we seek, such as the log-likelihood",
        s: "a step away from the present guess",
        r: "the root",
        Arbitrary("N", (t,)): "the next guess",
        g: "the gradient at the present guess",
        H: "the Hessian at the present guess",
    },
    aliases=["Newton-Raphson"],
)


@chapter.result(
    "newton-tangent",
    "Follow the tangent to zero",
    "牛顿法的切线解释",
    A(71, 72, 73, 74),
    covers=["newton-tangent", "newton-why"],
)
def newton_tangent(d: Derivation) -> None:
    r"""We cannot solve $f(\theta) = 0$, but we can solve any linear equation. So we replace $f$ by its tangent, the
    best linear model near our guess, and move to the root of that.
    """
    f = Arbitrary("f", (t,))
    slope = d.define(derivative("f'(#1)", f), "The slope at the present guess.")(t)
    d.assume(unequal(slope, 0), "A level tangent would never meet the axis.")
    tangent = d.define(named("T(#1)", f + slope * s, s), "The tangent's height, a step $s$ further on.")
    d.claim(
        Equivalent(equal(tangent(s), 0), equal(s, -(f / slope))),
        "Solve for the step at which the tangent meets the axis.",
    )
    N = d.define(named("N(#1)", t - f / slope, t), "The next guess.")
    with d.supposing(unequal(t - N(t), 0), "Unless we are at the root already, the two guesses differ."):
        d.equal(f / (t - N(t)), slope, "This is how the notes find the rule: the tangent's slope is rise over run.")
    d.update(t, t - f / slope, "Repeat from there.")
    d.conclude()


@chapter.result(
    "newton-scalar",
    "From a root to a maximum",
    "一维牛顿法求极值",
    A(74, 76, 77),
    covers=["newton-scalar", "newton-why"],
    symbols={r"\ell": "a smooth function whose maximum we seek"},
)
def newton_scalar(d: Derivation) -> None:
    r"""A maximum of $\ell$ is a root of its slope, so we apply the tangent rule to the slope. This has a meaning of its
    own: fit a parabola at the present guess, and jump to its vertex.
    """
    l = Arbitrary(r"\ell", (t,))
    first = d.define(derivative(r"\ell'(#1)", l), "The slope.")(t)
    second = d.define(derivative(r"\ell''(#1)", first), "The curvature.")(t)
    d.assume(unequal(second, 0), "A straight line has no vertex.")
    parabola = d.define(
        named("Q(#1)", l + first * s + half * second * s**2, s),
        "The parabola with the same height, slope and curvature, a step $s$ further on.",
    )
    d.equal(
        gradient(parabola(s), s), first + second * s, r"Its slope is the tangent to $\ell'$.", uses="newton-tangent"
    )
    d.claim(Equivalent(equal(first + second * s, 0), equal(s, -(first / second))), "The vertex is where this vanishes.")
    d.update(t, t - first / second, "Near a maximum the curvature is negative, so the minus sign takes us uphill.")
    d.conclude()


@chapter.result(
    "newton-step",
    "The Newton step for many parameters",
    "多维牛顿法的迭代公式",
    A(78, 79),
    symbols={r"\theta": "the present guess"},
    aliases=["Newton-Raphson update", "IRLS", "Hessian"],
)
def newton_step(d: Derivation) -> None:
    r"""The parabola becomes a quadratic surface, built from the height $c$, the gradient $g$ and the Hessian $H$
    of $\ell$ at the present guess. Dividing by the curvature becomes multiplying by $H^{-1}$; the minus sign stays.
    """
    d.assume(symmetric(H), "The order of two derivatives does not matter.")
    d.assume(invertible(H), "The surface is curved in every direction.")
    d.define(Q, "The second-order Taylor model, a step $s$ away.")
    slope = d.differentiate(Q(move), move, "A linear form and a quadratic one.", uses="quadratic-form-gradient")
    d.compare(slope, H * move + g, "The half cancels the 2.")
    step = d.solve(equal(slope, 0), move, "Go to the point at which the model is level.")
    d.compare(step, -H.inv() * g, "Minus the inverse Hessian, times the gradient.")
    d.update(theta, theta - H.inv() * g, "The same rule serves for a minimum and for a maximum.")
    d.conclude()


@chapter.result(
    "newton-uphill",
    "The minus sign goes uphill",
    "牛顿方向是上升方向",
    A(78),
    symbols={
        "s": "a step away from the present guess",
        "K": "minus the Hessian",
        "c": "the height at the present guess",
    },
)
def newton_uphill(d: Derivation) -> None:
    """Gradient ascent adds, so it is tempting to add here too. But near a maximum the Hessian is negative, and already
    holds one minus sign. Write $H = -K$ to bring it into view.
    """
    K = matrix("K", n, n)
    d.assume(positive_definite(K), "The surface bends downwards in every direction.")
    model = d.define(named("Q(#1)", c + g.T * move - half * move.T * K * move, move), "The quadratic model.")
    step = d.define(named(r"\hat{s}", K.inv() * g), "The Newton step $-H^{-1} g$.")()
    d.equal(
        model(move),
        model(step) - half * (move - step).T * K * (move - step),
        "Complete the square.",
        uses="newton-step",
    )
    d.at_most(model(step), "So the Newton step reaches the very top of the model.")
    d.conclude()
    d.equal(model(step) - c, half * g.T * K.inv() * g, "This is the gain that it promises.")
    d.at_least(0, "The inverse of a positive definite matrix is positive definite too.")
    d.equal(
        model(-step) - c,
        -(as_expr(3) / 2) * g.T * K.inv() * g,
        "With the other sign we would lose three times as much.",
    )


@chapter.result(
    "newton-quadratic",
    "Why the error is squared in each step",
    "牛顿法的二次收敛",
    A(75),
    covers=["newton-quadratic"],
    symbols={"q": "a smooth function"},
    aliases=["quadratic convergence"],
)
def newton_quadratic(d: Derivation) -> None:
    r"""A smooth function with a root at $r$ can be written as $(\theta - r)$ times another smooth function $q$. That
    gives the error after a step exactly: it is the square of the old error, times a factor that stays bounded near the
    root. An error of $10^{-3}$ becomes about $10^{-6}$, and then $10^{-12}$.
    """
    q = Arbitrary("q", (t,))
    f = d.define(named("f(#1)", (t - r) * q, t), "Factor out the root.")
    dq = d.define(derivative("q'(#1)", q), "The slope of the other factor.")
    df = d.define(derivative("f'(#1)", f(t)), "The slope of $f$.")
    ddf = d.define(derivative("f''(#1)", df(t)), "Its curvature.")
    N = d.define(named("N(#1)", t - f(t) / df(t), t), "The next guess.")
    d.equal(df(t), q + (t - r) * dq(t), "The product rule.")
    d.equal(N(t) - r, (t - r) * (df(t) - q) / df(t), "Take the old error out as a factor.", uses="newton-tangent")
    d.then(dq(t) / df(t) * (t - r) ** 2, "By the product rule, the bracket holds the old error a second time.")
    d.conclude()
    d.assume(unequal(Arbitrary("q", (r,)), 0), "The root is simple: the curve crosses the axis at a slant.")
    d.equal(df(r), Arbitrary("q", (r,)), "Then the denominator stays away from zero near the root.")
    d.equal(dq(r) / df(r), ddf(r) / (2 * df(r)), "And the factor settles at half the curvature over the slope.")


@chapter.result(
    "newton-failures",
    "When Newton's method is slow, or lost",
    "牛顿法失效的情形",
    A(75),
    covers=["newton-quadratic"],
    symbols={r"D(\theta)": "the next guess, at a double root"},
)
def newton_failures(d: Derivation) -> None:
    """Fast convergence needs a simple root and a start near it. Here is what can happen without each."""
    double = d.define(named("D(#1)", t - (t - r) ** 2 / (2 * (t - r)), t), r"The next guess for $f = (\theta - r)^2$.")
    d.equal(double(t) - r, (t - r) / 2, "At a double root the slope vanishes too, and the error is merely halved.")
    d.conclude()
    cubic = d.define(
        named("C(#1)", t - (t**3 - 2 * t + 2) / (3 * t**2 - 2), t),
        r"The next guess for $f = \theta^3 - 2\theta + 2$, whose only real root is near −1.77.",
    )
    d.equal(cubic(0), 1, "From 0, the tangent points away from the root.")
    d.equal(cubic(1), 0, "From 1 it points back to 0, and the method goes round for ever.")


@chapter.result(
    "newton-least-squares",
    "Least squares takes one Newton step",
    "牛顿法一步求解最小二乘",
    A(69),
    symbols={
        r"\theta": "the present guess",
        "X": "the design matrix, with one sample in each row",
        "y": "all $m$ targets, as a column",
        "m": "the number of samples",
    },
)
def newton_least_squares(d: Derivation) -> None:
    """If the function is itself quadratic, the model is exact, and one step from anywhere lands on the answer."""
    d.assume(full_column_rank(X), "The features are linearly independent.")
    d.define(J, "The least-squares cost.")
    curvature = d.differentiate(gradient(J(theta), theta), theta, "The Hessian is the same everywhere.")
    d.compare(curvature, X.T * X, "It is the Gram matrix.")
    d.equal(
        theta - hessian(J(theta), theta).inv() * gradient(J(theta), theta),
        theta - (X.T * X).inv() * (X.T * X * theta - X.T * y),
        "Put the gradient and the Hessian into the Newton step.",
        uses=["newton-step", "normal-equation"],
    )
    d.then(theta_hat.body, "The starting point cancels, and the normal equation's solution is left.")


@chapter.result(
    "newton-cost",
    "Is Newton's method faster?",
    "牛顿法的计算量",
    A(69, 80),
    covers=["newton-efficiency", "newton-cost"],
    symbols={"m": "the number of samples", "G": "the cost of a gradient", "E": "the cost of solving the linear system"},
)
def newton_cost(d: Derivation) -> None:
    """It takes fewer steps, but dearer ones. Count the leading multiplications in a step of logistic regression, with
    $m$ samples and $n$ features. With a handful of features, five Newton steps beat a hundred gradient steps. With
    thousands, one Newton step costs more than the whole ascent.
    """
    k = index("k", n)
    G = d.define(named("G", 2 * m * n), "The gradient: one product for the scores, and one for the weighted sum.")()
    E = d.define(
        named("E", total((k - 1) ** 2, k)),
        "Solving by elimination: each pivot updates the square block that is left below it. No inverse is formed.",
    )()
    d.equal(E, (n - 1) * n * (2 * n - 1) / 6, "A sum of squares, which grows like $n^3 / 3$.")
    d.equal(
        (G + m * n**2 + E) / G,
        1 + n / 2 + (n - 1) * (2 * n - 1) / (12 * m),
        "Forming the Hessian takes $mn^2$ more. So one Newton step costs this many gradient steps.",
        uses=["product-cost", "logistic-hessian"],
    )
