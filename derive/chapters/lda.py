"""Fisher's linear discriminant: the line on which two classes are easiest to tell apart."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.plotting import draw_classes, key
from derive.derivation import B, Chapter, Derivation, Erratum, Measurement, Remark, named
from derive.language.build import (
    equal,
    family,
    gradient,
    index,
    matrix,
    norm,
    orthonormal,
    positive,
    positive_definite,
    scalar,
    size,
    total,
    unequal,
    vector,
)
from derive.language.definitions import Definition
from derive.language.expr import Expr, Symbol
from derive.language.statements import Equivalent
from numeric.algorithms import data, gaussian

if TYPE_CHECKING:
    from matplotlib.axes import Axes

n, N1, N2 = size("n"), size("N_1"), size("N_2")
i, j = index("i", N1), index("j", N2)
w, x, scale = vector("w", n), vector("x", n), scalar(r"\lambda")
first, second = family("p", N1, n), family("q", N2, n)

# Once the samples are summed up in their means and their scatter, the rest needs nothing else of them.
m1, m2, Sw = vector("m_1", n), vector("m_2", n), matrix("S_w", n, n)
gap = m1 - m2
Sb = named("S_b", gap * gap.T)
J = named("J(#1)", w.T * Sb() * w / (w.T * Sw * w), w)
best_direction = Sw.inv() * gap

chapter = Chapter(
    "lda",
    "Linear discriminant analysis",
    "线性判别分析",
    "Project two classes onto one line, and choose the line so that their means land far apart while each class stays "
    "tight. The obvious choice, the line through the two means, is the one in the notes. It is wrong whenever the "
    "classes are stretched at a slant to it.",
    {
        n: "the number of features",
        w: "the direction onto which we project",
        N1: "the number of samples in class 1",
        N2: "the number in class 2",
        first: "the samples of class 1",
        second: "the samples of class 2",
        m1: r"the mean of class 1, which the notes call $\bar{x}_{c1}$",
        m2: "the mean of class 2",
        Sw: "the scatter within the classes: the sum of their covariance matrices",
        Sb: "the scatter between the classes",
        J: "Fisher's quotient",
    },
    aliases=["LDA", "Fisher's linear discriminant"],
)


def class_moments(samples: Symbol, each: Symbol, label: int) -> tuple[Definition, Definition]:
    """The mean and the covariance matrix of one class."""
    share = 1 / samples.axes[0]
    mean = named(f"m_{label}", share * total(samples[each], each))
    offset = samples[each] - mean()
    return mean, named(rf"\Sigma_{label}", share * total(offset * offset.T, each))


def projected_variance(samples: Symbol, each: Symbol, mean: Expr) -> Expr:
    return 1 / samples.axes[0] * total((w.T * samples[each] - w.T * mean) ** 2, each)


mean1, covariance1 = class_moments(first, i, 1)
mean2, covariance2 = class_moments(second, j, 2)


@chapter.result(
    "lda-projection",
    "Projecting onto a line",
    "向量的投影",
    B(103),
    covers=["lda-projection-deferred", "lda-projection-unit"],
    symbols={"x": "an input", "z": "the signed length of the shadow of $x$"},
)
def projection(d: Derivation) -> None:
    """The shadow of $x$ on the line through $w$ is the multiple $t w$ from which $x$ lies straight across."""
    t = scalar("t")
    d.assume(unequal(w, 0), "The zero vector has no direction.")
    found = d.solve(equal(w.T * (x - t * w), 0), t, "What is left of $x$ must be perpendicular to $w$.")
    length = d.define(named("z", found * norm(w)), "The shadow's signed length is $t$ times the length of $w$.")()
    d.equal(length, w.T * x / norm(w), r"The denominator $w^\top w$ is the squared length of $w$.")
    d.conclude()
    with d.supposing(orthonormal(w), "Often the direction is scaled to length 1."):
        d.equal(length, w.T * x, "Then the length is just the inner product, as the notes have it.")


@chapter.result(
    "lda-quotient",
    "Fisher's quotient in matrix form",
    "类间散度与类内散度",
    B(103, 105, 109),
    covers=["lda-class-moments", "lda-criterion"],
    aliases=["scatter matrix", "Fisher criterion", "Rayleigh quotient", "类内小，类间大"],
)
def quotient(d: Derivation) -> None:
    """We want the squared gap between the projected means to be large, and the two projected variances to be small.
    Pulling $w$ out of every sum leaves two matrices that are computed once."""
    d.define(mean1, "The mean of class 1.")
    d.define(covariance1, "Its covariance matrix.")
    d.define(mean2, "The mean of class 2.")
    d.define(covariance2, "Its covariance matrix.")
    d.equal(
        1 / N1 * total(w.T * first[i], i), w.T * mean1(), "The mean of the projections is the projection of the mean."
    )
    offset = first[i] - mean1()
    spread1, spread2 = projected_variance(first, i, mean1()), projected_variance(second, j, mean2())
    d.equal(
        spread1,
        1 / N1 * total(w.T * offset * offset.T * w, i),
        "For the variance of the projections, write each square as a number times its own transpose.",
    )
    d.then(w.T * covariance1() * w, "Now $w$ comes out of the sum on both sides.")
    d.equal(spread2, w.T * covariance2() * w, "Class 2 goes the same way.")
    between = d.define(named("S_b", (mean1() - mean2()) * (mean1() - mean2()).T), "The scatter between the classes.")
    within = d.define(named("S_w", covariance1() + covariance2()), "The scatter within them.")
    d.equal(
        (w.T * mean1() - w.T * mean2()) ** 2 / (w.T * covariance1() * w + w.T * covariance2() * w),
        w.T * between() * w / (w.T * within() * w),
        "The squared gap over the summed variances. The numerator takes the same trick as the variance did.",
    )


@chapter.result(
    "lda-direction",
    "The best direction",
    "最佳投影方向",
    B(109, 113),
    covers=["lda-eigen-condition", "lda-direction"],
    aliases=["Fisher's discriminant", "generalised eigenvalue problem"],
)
def direction(d: Derivation) -> None:
    """Set the gradient of Fisher's quotient to zero. The answer is the gap between the means, corrected by the inverse
    of the scatter within the classes."""
    d.assume(positive_definite(Sw), "The classes have some spread in every direction.")
    d.assume(unequal(gap, 0), "Their means differ.")
    d.assume(unequal(w, 0), "The zero vector has no direction.")
    d.define(Sb, "The scatter between the classes.")
    d.define(J, "Fisher's quotient.")
    above, below = w.T * Sb() * w, w.T * Sw * w
    tidy = 2 / below * (Sb() * w - J(w) * Sw * w)
    d.equal(
        gradient(J(w), w),
        1 / below * gradient(above, w) - above / below**2 * gradient(below, w),
        "The quotient rule.",
        uses="lda-quotient",
    )
    d.then(
        2 / below * Sb() * w - 2 * above / below**2 * Sw * w,
        "Both are quadratic forms, with symmetric matrices.",
        uses="quadratic-form-gradient",
    )
    d.then(tidy, "Take out the common factor, and recognise $J$.")
    slope = d.differentiate(J(w), w, "As a check, differentiate entry by entry.")
    d.compare(slope, tidy, "The two routes agree.")
    d.claim(
        Equivalent(equal(gradient(J(w), w), 0), equal(Sb() * w, J(w) * Sw * w)),
        "The factor in front is never zero, so the bracket must be zero.",
    )
    d.conclude()
    d.equal(Sb() * w, (gap.T * w) * gap, "Whatever $w$ is, the left side is a multiple of the gap between the means.")
    found = d.solve(
        equal(Sw * w, gap), w, "So $S_w w$ should be one too. Only the direction counts: take the multiple 1."
    )
    d.compare(found, best_direction, "The gap between the means, turned by the inverse scatter.")
    best = d.define(named(r"\hat{w}", found), "Our candidate.")()
    d.conclude()
    d.equal(J(best), gap.T * Sw.inv() * gap, "At the candidate, the numerator of $J$ is the square of its denominator.")
    d.equal(
        Sb() * best, J(best) * Sw * best, "So both sides are that number times the gap. The candidate is stationary."
    )


@chapter.result("lda-maximum", "No direction does better", "投影方向的最优性", B(109, 113))
def maximum(d: Derivation) -> None:
    """The quotient is also stationary where it is 0, at its minimum. To be sure that we have the maximum, we write the
    shortfall of any other direction as a square."""
    d.assume(positive_definite(Sw), "The classes have some spread in every direction.")
    d.assume(unequal(gap, 0), "Their means differ.")
    d.assume(unequal(w, 0), "Any rival direction.")
    d.define(Sb, "The scatter between the classes.")
    d.define(J, "Fisher's quotient.")
    best = d.define(named(r"\hat{w}", best_direction), "The stationary direction.")()
    c = d.define(
        named("c", w.T * gap / (w.T * Sw * w)), r"Of all multiples of the rival, $c w$ is nearest to $\hat{w}$."
    )()
    d.equal(
        J(best) - J(w),
        best.T * Sw * best - 2 * c * w.T * Sw * best + c**2 * w.T * Sw * w,
        r"The first term is $J(\hat{w})$. The other two are $-2 J(w)$ and $J(w)$.",
        uses="lda-direction",
    )
    d.then((best - c * w).T * Sw * (best - c * w), "They make a complete square.")
    d.at_least(0, r"$S_w$ is positive definite. The shortfall is 0 only if $w$ is parallel to $\hat{w}$.")
    d.conclude()
    with d.supposing(unequal(scale, 0), "Stretch or reverse a direction."):
        d.equal(J(scale * w), J(w), "The factor cancels, so it never mattered whether $w$ is a unit vector.")


@chapter.result(
    "lda-round-classes",
    "When the line through the means is right",
    "均值连线何时最优",
    B(113),
    symbols={r"\lambda": "an eigenvalue of $S_w$"},
)
def round_classes(d: Derivation) -> None:
    """The notes' answer is right when the gap between the means is an eigenvector of $S_w$. That always holds for round
    classes, whose scatter is a multiple of the identity."""
    d.assume(positive_definite(Sw), "The classes have some spread in every direction.")
    d.assume(positive(scale), "An eigenvalue of such a matrix is positive.")
    d.assume(equal(Sw * gap, scale * gap), "The scatter stretches the gap without turning it.")
    d.equal(
        best_direction, 1 / scale * Sw.inv() * Sw * gap, "Read the assumption from right to left.", uses="lda-direction"
    )
    d.then(1 / scale * gap, "The matrices cancel, and the best direction is parallel to the gap.")


chapter.add(
    Erratum(
        B(113),
        "math",
        "The LDA direction lacks the inverse scatter",
        printed=named(r"\hat{w}", scale * gap),
        correct=named(r"\hat{w}", scale * Sw.inv() * gap),
        matters="The line through the means ignores the shape of the classes, which is half of the criterion. If it "
        "were the maximiser, no direction would have a larger $J$. For the classes $(1, 1), (-1, -1)$ and "
        "$(1, 1), (1, -1)$, it reaches only half of what the corrected direction does.",
        result="lda-direction",
        covers=["lda-direction"],
        changes_answer=True,
        claim=J(scale * gap) >= J(best_direction),
        assumptions=[positive_definite(Sw), unequal(gap, 0), unequal(scale, 0)],
        instance={m1: [0, 0], m2: [1, 0], Sw: [[1, 1], [1, 2]], scale: 1},
        original=r"w=\lambda \ast (\overline{x_{c1}}-\overline{x_{c2}})",
    )
)
chapter.add(
    Erratum(
        B(103),
        "typo",
        "The mean of class 2 has the wrong limits",
        printed=named(r"\bar{z}_2", 1 / N2 * total(w.T * second[j], j, 2, N1)),
        correct=named(r"\bar{z}_2", 1 / N2 * total(w.T * second[j], j)),
        matters="The sum skips the first sample and stops at the size of the other class. It is wrong even when the "
        "classes are equally large.",
        result="lda-quotient",
        covers=["lda-mean2-limits"],
        instance={N1: 2, second: [[1], [3]], w: [1]},
        original=r"\overline{z_2}=\frac{1}{N_2}\sum _{i=2}^{N_1}{w}^T{x}_i",
    )
)
chapter.add(
    Erratum(
        B(103),
        "typo",
        "Both sample counts are given to class 1",
        printed="Class 1 has $N_1$ samples, and class 1 has $N_2$ samples.",
        correct="Class 1 has $N_1$ samples, and class 2 has $N_2$ samples.",
        matters="Every later formula divides by $N_2$ for class 2.",
        result="lda-quotient",
        covers=["lda-class-label"],
    )
)
chapter.add(
    Remark(
        B(103),
        "The inner product is a length only for a unit vector",
        r"Doubling $w$ doubles $w^\top x$ but leaves the shadow where it was. No harm comes of this in LDA, where the "
        "scale of $w$ cancels.",
        result="lda-projection",
        covers=["lda-projection-unit"],
        claim=equal(w.T * x, w.T * x / norm(w)),
        assumptions=[unequal(w, 0)],
        instance={w: [2, 0], x: [1, 0]},
    )
)
chapter.add(
    Remark(
        B(105),
        "Libraries weight the classes by size",
        r"Here each class adds its own variance, however few samples it has. Many books, and scikit-learn by default, "
        r"use $N_1 \Sigma_1 + N_2 \Sigma_2$ for $S_w$. Both are valid, and they give the same direction when the "
        r"classes have the same size or the same covariance.",
        result="lda-quotient",
        covers=["lda-criterion"],
    )
)


@chapter.demo("lda-search", "Trying every direction", result="lda-direction")
def lda_search(seed: int) -> list[Measurement]:
    """For two random clouds in the plane, we project onto 3600 directions in turn and measure the quotient from the
    projected points. The best of them should match the formula."""
    X, y = data.two_clouds(seed)
    one, two = X[y == 1], X[y == -1]
    angles = np.linspace(0, np.pi, 3600)
    searched = gaussian.fisher_quotient(one, two, np.array([np.cos(angles), np.sin(angles)])).max()
    values = {m1: one.mean(axis=0), m2: two.mean(axis=0), Sw: gaussian.covariance(one) + gaussian.covariance(two)}
    return [
        Measurement("The largest quotient", searched, J(best_direction), values, tolerance=1e-4),
        Measurement("The direction that LDA returns", gaussian.lda(one, two), best_direction, values),
    ]


@chapter.figure(
    "lda-directions",
    result="lda-direction",
    panels=3,
    alt="Two slanted clouds with two directions drawn through them, and a histogram for each direction. "
    "The classes overlap along the printed direction and are apart along the derived one.",
)
def lda_directions(seed: int, plane: Axes, printed: Axes, derived: Axes) -> None:
    """Two slanted classes, and their projections. Along the line through the means (dashed) they overlap. The derived
    direction (solid) gives up some of the gap for much less spread."""
    X, y = data.two_clouds(seed, sizes=(60, 60), gap=2.4)
    one, two = X[y == 1], X[y == -1]
    draw_classes(plane, X, y, ("class 1", "class 2"))
    for axes, title, along, colour, dashes in (
        (printed, "printed", one.mean(axis=0) - two.mean(axis=0), "C3", "--"),
        (derived, "derived", gaussian.lda(one, two), "C2", "-"),
    ):
        unit = along / np.linalg.norm(along)
        plane.axline(tuple(X.mean(axis=0)), tuple(X.mean(axis=0) + unit), color=colour, linestyle=dashes, label=title)
        bins = np.histogram_bin_edges(X @ unit, 16).tolist()
        axes.hist(one @ unit, bins, color="C0", alpha=0.6, histtype="stepfilled")
        axes.hist(two @ unit, bins, color="C1", histtype="step", linewidth=1.5)
        axes.set(title=title, xlabel="projection", yticks=[])
        axes.set_title(f"J = {gaussian.fisher_quotient(one, two, unit):.1f}", loc="right")
    key(plane)
