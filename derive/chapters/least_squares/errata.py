"""Where the notes on least squares slip, or leave a condition unsaid."""

from derive.chapters.least_squares.results import J_one, chapter, residual
from derive.chapters.regression import J, X, alpha, h, i, j, m, point, theta, theta_hat, x, y
from derive.derivation import A, B, Erratum, Quoted, Remark
from derive.language.build import det, equal, full_column_rank, gradient, half, index, ones, positive, scalar, total
from derive.language.statements import All

cost = half * total((h(theta, x(i)) - y[i]) ** 2, i)
target = scalar("y")
error = h(theta, point) - target
one_slope = gradient(half * error**2, theta[j])

chapter.add(
    Erratum(
        A(13),
        "math",
        "A factor 2 appears in the update and then vanishes",
        printed=equal(theta[j] - 2 * one_slope, theta[j] - error * point[j]),
        correct=equal(theta[j] - alpha * one_slope, theta[j] - alpha * error * point[j]),
        matters="The 2 from the square has already cancelled the half, so nothing is left to cancel a second one. The "
        "left side takes a step twice as long as the right. Whatever stands before the derivative is the step size, "
        "and must appear on both sides.",
        changes_answer=True,
        result="one-sample-gradient",
        covers=["gd-factor-two"],
        original=r"\theta_i-2\frac{\partial}{\partial \theta_i}\frac{1}{2}(h_\theta(x)-y)^2"
        r"=\theta_i-(h_\theta(x)-y)\cdot x_i",
    )
)

chapter.add(
    Erratum(
        A(30),
        "math",
        "The errors have the wrong sign",
        printed=equal(residual[i], y[i] - h(theta, x(i))),
        correct=equal(residual[i], h(theta, x(i)) - y[i]),
        instance={X: [[1]], theta: [2], y: [1], i: 1},
        matters="The cost squares the errors and so survives. The gradient does not square them: built from the "
        "printed rows, it would send every step uphill.",
        result="least-squares-cost",
        covers=["residual-sign"],
        original=r"X\theta-y=\begin{bmatrix}y^{(1)}-h_\theta(x^{(1)})\\y^{(2)}-h_\theta(x^{(2)})"
        r"\\ \vdots \\y^{(m)}-h_\theta(x^{(m)})\end{bmatrix}",
    )
)

chapter.add(
    Erratum(
        A(30),
        "typo",
        "A bracket in the cost is never closed",
        printed=Quoted(
            r"\frac{1}{2}\sum_{i=1}^{m}(h_\theta(x^{(i)}-y^{(i)})^2",
            r"\frac{1}{2}\sum_{i=1}^{m}(h_\theta(x^{(i)})-y^{(i)})^2",
        ),
        correct=cost,
        instance={X: [[1]], theta: [2], y: [1]},
        matters="The bracket must close straight after the features. Closed after the target, it would subtract the "
        "target from the features before predicting, and that is a different cost.",
        claim=equal(half * total(h(theta, x(i) - y[i] * ones(theta.shape[0])) ** 2, i), cost),
        result="least-squares-cost",
        covers=["cost-missing-paren"],
    )
)

chapter.add(
    Erratum(
        A(33),
        "math",
        "Both sides of the normal equation are set to zero",
        printed=All((equal(X.T * X * theta, X.T * y), equal(X.T * y, 0))),
        correct=equal(X.T * X * theta - X.T * y, 0),
        assumptions=[full_column_rank(X), equal(theta, theta_hat.body)],
        matters=r"It is the difference of the two sides that vanishes. Taken as printed, the line forces $\theta = 0$ "
        "whatever the data, and contradicts the solution that follows it.",
        changes_answer=True,
        result="normal-equation",
        covers=["normal-equation-zero"],
        original=r"X^TX\theta=X^Ty=0",
    )
)

chapter.add(
    Remark(
        A(13),
        "One sample is not the whole cost",
        "Halfway along this line, the notes replace the cost by that of a single sample. This is right if there is "
        "only one. With more, the other samples pull on the parameter too.",
        result="one-sample-gradient",
        covers=["gd-one-sample-cost"],
        claim=equal(gradient(J(theta), theta[j]), gradient(J_one(i, theta), theta[j])),
        instance={X: [[1], [2]], y: [0, 0], theta: [1], i: 1, j: 1},
    )
)

k = index("k", m)
chapter.add(
    Remark(
        A(15),
        "Two rules, not one",
        "The notes join the one-sample step and the summed step with an equals sign. Read it as 'and for many "
        "samples': they are the stochastic and the batch rule, and they land in different places.",
        result="batch-gradient",
        covers=["gd-single-equals-batch"],
        claim=equal(
            theta[j] - alpha * (h(theta, x(i)) - y[i]) * x(i)[j],
            theta[j] - alpha * total((h(theta, x(k)) - y[k]) * x(k)[j], k),
        ),
        instance={X: [[1], [2]], y: [0, 0], theta: [1], alpha: 1, i: 1, j: 1},
        assumptions=[positive(alpha)],
    )
)

chapter.add(
    Remark(
        A(14),
        "Not every positive step size will do",
        "A long step overshoots the valley and lands higher on the other side. Nor is it enough that the cost falls: "
        "steps that shrink too quickly can stall short of the minimum. With a suitable fixed step, the point reached "
        "is not just a local minimum but the only one.",
        result="descent-convergence",
        covers=["gd-convergence"],
        claim=J(theta - alpha * X.T * residual) <= J(theta),
        assumptions=[positive(alpha)],
    )
)

chapter.add(
    Remark(
        A(33) + B(33),
        "Without independent features there is no inverse",
        r"Both sets of notes invert $X^\top X$ without a word. If a feature repeats another, or there are fewer "
        "samples than features, its determinant is 0. The normal equation then has many equally good solutions. The "
        "pseudo-inverse picks the shortest, and ridge regression is another way out.",
        result="normal-equation",
        covers=["ols-needs-rank", "ols-needs-rank-b"],
        claim=det(X.T * X) > 0,
        instance={X: [[1, 1]]},
    )
)

chapter.add(
    Remark(
        B(33),
        "A small $x$ stands for the design matrix",
        "Notes B write the solution with the same small $x$ that stands for one sample on that line. It has to be the "
        "matrix of all the samples: one sample cannot multiply the column of all the targets.",
        result="normal-equation",
        covers=["ols-lowercase-x"],
        claim=lambda: equal(theta, (point.T * point).inv() * point.T * y),
    )
)

chapter.add(
    Remark(
        B(33, 37),
        "The closed form does not come from descent",
        "Notes B credit the formula to gradient descent. It comes from solving 'gradient equals zero' once, with no "
        "iteration. A step of descent does not land on it, and only many steps come close.",
        result="descent-convergence",
        covers=["ols-called-gradient-descent"],
        claim=equal(theta - alpha * X.T * residual, theta_hat.body),
        assumptions=[full_column_rank(X), positive(alpha)],
    )
)

chapter.add(
    Remark(
        A(10),
        "The minimum and the minimiser",
        r"The notes write $\hat{\theta} = \min J$, where $\arg\min$ is meant. The minimum is the lowest cost, a single "
        "number. The estimate is the place at which that cost is reached.",
        result="least-squares-minimum",
        covers=["ls-argmin"],
        claim=equal(theta_hat()[j], J(theta_hat())),
        assumptions=[full_column_rank(X)],
        instance={X: [[1]], y: [2], j: 1},
    )
)
