"""Where the notes on logistic regression slip."""

from derive.chapters.logistic.results import P, chapter, l
from derive.chapters.regression import X, i, theta, x, y
from derive.derivation import A, B, Erratum, Quoted, Remark
from derive.language.build import binary, equal, product

unclosed = r"l(\theta)=\sum_{i=1}^{m}y^{(i)} \log h_\theta(x^{(i)})+(1-y^{(i)})\cdot \log (1-h_\theta(x^{(i)})"

chapter.add(
    Erratum(
        A(61),
        "typo",
        "The log-likelihood lacks its final bracket",
        printed=Quoted(unclosed, unclosed + ")"),
        correct=l,
        matters="One closing bracket is missing at the very end. The sum is also meant to cover both terms, which is "
        "common shorthand; brackets make it plain.",
        result="logistic-likelihood",
        covers=["logistic-loglik-paren"],
    )
)

chapter.add(
    Erratum(
        B(125),
        "typo",
        "A subscript has become a sum",
        printed=Quoted(r"\prod _{i=1}^{N}p(y+i|x_i)", r"\prod _{i=1}^{N}p(y_i|x_i)"),
        correct=product(P(y[i], x(i)), i),
        claim=equal(product(P(y[i] + i, x(i)), i), product(P(y[i], x(i)), i)),
        assumptions=[binary(y)],
        instance={X: [[1]], y: [1], theta: [1]},
        matters="The notes have $y + i$ for $y_i$. Taken at its word, this asks for the probability of labels such as "
        "2, and the formula can then give a 'probability' above 1.",
        result="logistic-likelihood",
        covers=["logistic-y-plus-i"],
    )
)

chapter.add(
    Remark(
        A(62),
        "Ascent needs overlapping classes",
        "The notes say that gradient ascent reaches the maximum. There is one only if no hyperplane separates the "
        "labels. If one does, then however large the parameters are, doubling them does better still.",
        result="separable-labels",
        covers=["logistic-maximum-exists"],
        claim=l(2 * theta) <= l(theta),
        assumptions=[binary(y)],
        instance={X: [[-1], [1]], y: [0, 1], theta: [1]},
    )
)
