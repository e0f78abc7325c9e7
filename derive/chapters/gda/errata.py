"""Where the notes on Gaussian discriminant analysis slip, or leave a condition unsaid."""

from derive.chapters.gda.results import (
    N1,
    N2,
    Sigma,
    best_mean2,
    chapter,
    evidence,
    i,
    joint_log_likelihood,
    mu1,
    mu2,
    phi,
    posterior,
    x,
    xs,
    ys,
)
from derive.derivation import B, Erratum, Remark, named
from derive.language.build import (
    binary,
    equal,
    log,
    plus_or_minus_one,
    positive_definite,
    probability,
    product,
    total,
)

valid_model = [binary(ys), probability(phi), positive_definite(Sigma)]
chapter.add(
    Erratum(
        B(157),
        "math",
        "The mean of class 2 sums the samples of class 1",
        printed=named(r"\mu_2", 1 / N2() * total(ys[i] * xs[i], i)),
        correct=named(r"\mu_2", best_mean2),
        matters="The factor $y_i$ switches class 2 off. As printed, the second mean is a multiple of the first and "
        "knows nothing of its own samples. With classes of one size the two means coincide, and the classifier is "
        "blind.",
        result="gda-means",
        covers=["gda-mean2"],
        changes_answer=True,
        assumptions=[binary(ys), N1() > 0, N2() > 0],
        instance={xs: [[1], [5]], ys: [1, 0]},
        original=r"{u}_2=\frac{{\sum }_{i=1}^N{y}_i{x}_i}{N_2}",
    )
)
chapter.add(
    Erratum(
        B(153),
        "math",
        "The conditional likelihood is equated with the joint one",
        printed=equal(log(product(posterior(ys[i], xs[i]), i)), joint_log_likelihood),
        correct=equal(
            log(product(posterior(ys[i], xs[i]), i)),
            joint_log_likelihood - total(log(named("p(#1)", evidence, x)(xs[i])), i),
        ),
        matters="Bayes' rule has a denominator $p(x)$. It may be dropped when we compare classes, but not when we fit, "
        "because it depends on the parameters. The estimates in the notes maximise the joint likelihood only.",
        result="gda-likelihood",
        covers=["gda-conditional-equals-joint"],
        assumptions=valid_model,
        instance={xs: [[0]], ys: [1], phi: 0.5, mu1: [0], mu2: [0], Sigma: [[1]]},
        original=r"log\prod _{i=1}^{N}P(y_i|x_i)=log\prod _{i=1}^{N}P(x_i|y_i)\ast P(y_i)",
    )
)
chapter.add(
    Remark(
        B(147),
        "GDA is a generative model",
        r"The notes liken it to logistic regression, as a model of $P(y \mid x)$. It arrives at a posterior of the "
        r"same shape, but it fits $p(x, y)$, so the two methods find different weights. GDA needs fewer samples when "
        r"the classes really are Gaussian, and logistic regression is safer when they are not.",
        result="gda-posterior",
        covers=["gda-models-conditional"],
    )
)
chapter.add(
    Remark(
        B(157),
        "The labels must be 0 and 1",
        r"With the labels $\pm 1$ of the neighbouring chapters, $y_i$ is no longer a switch. The sum then subtracts "
        r"class 2 where it should ignore it.",
        result="gda-means",
        covers=["gda-mean1"],
        claim=equal(total(ys[i] * xs[i], i), total((1 + ys[i]) / 2 * xs[i], i)),
        assumptions=[plus_or_minus_one(ys)],
        instance={xs: [[1], [5]], ys: [1, -1]},
    )
)
