"""Where the notes on Newton's method slip."""

from derive.chapters.logistic.results import l
from derive.chapters.newton.results import chapter
from derive.chapters.regression import X, theta, y
from derive.derivation import A, Erratum, Update, named
from derive.language.build import binary, full_column_rank, gradient, hessian

H = named("H", hessian(l(theta), theta))

chapter.add(
    Erratum(
        A(78),
        "math",
        "The Newton step has the wrong sign",
        printed=Update(theta, theta + H().inv() * gradient(l(theta), theta)),
        correct=Update(theta, theta - H().inv() * gradient(l(theta), theta)),
        assumptions=[binary(y), full_column_rank(X)],
        instance={X: [[1], [1], [1]], y: [1, 1, 0], theta: [0]},
        matters="The Hessian of the log-likelihood is negative, so the printed step goes downhill, and every further "
        "step makes it worse. With one parameter it also contradicts the line before it, which has the minus sign.",
        changes_answer=True,
        result="newton-step",
        covers=["newton-vector-sign"],
        original=r"\theta^{(t+1)}=\theta^{(t)}+H^{-1}\nabla_\theta l",
    )
)
