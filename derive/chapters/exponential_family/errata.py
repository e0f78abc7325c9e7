"""Where the notes on the exponential family slip, or leave a condition unsaid."""

from derive.chapters.exponential_family.results import chapter, eta, mu
from derive.derivation import A, Erratum, Remark, named
from derive.language.build import equal, exp, positive, scalar

delta = scalar(r"\delta")
chapter.add(
    Erratum(
        A(94),
        "typo",
        r"A Latin $u$ stands for the mean $\mu$",
        printed=named(r"\eta_1", scalar("u") / delta**2),
        correct=named(r"\eta_1", mu / delta**2),
        matters="No $u$ has been introduced, and a natural parameter without the mean could not describe a Gaussian.",
        result="gaussian-natural-parameters",
        covers=["gaussian-eta-u"],
        assumptions=[positive(delta)],
        original=r"\eta=\begin{bmatrix}\frac{u}{\delta^2}\\-\frac{1}{2\delta^2}\end{bmatrix}",
    )
)
chapter.add(
    Remark(
        A(84),
        "Not every choice of $a$, $b$ and $T$ is a distribution",
        r"Only $b$ and $T$ are free. Take the outcomes 0 and 1 with $b = 1$ and $T(y) = y$, and try $a = 0$: the two "
        r"probabilities do not sum to 1.",
        result="log-partition",
        covers=["expfam-any-triple"],
        claim=equal(exp(eta * 0) + exp(eta * 1), 1),
    )
)
