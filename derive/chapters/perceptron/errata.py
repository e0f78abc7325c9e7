"""Where the notes on the perceptron slip, or leave a condition unsaid."""

from derive.chapters.perceptron.results import (
    agreement,
    chapter,
    errors,
    i,
    inputs,
    labels,
    loss,
    predict,
    rate,
    updated,
    w,
    x,
    y,
)
from derive.derivation import B, Erratum, Remark, named
from derive.language.build import (
    equal,
    plus_or_minus_one,
    positive,
    scalar,
    total,
)
from derive.language.expr import Expr
from derive.language.matrices import Cases


def only_if_it_helps(weights: Expr) -> Expr:
    """The notes' pocket rule, on a set of one sample."""
    tried = weights + rate * y * x
    return Cases(((tried, y * tried.T * x > 0),), weights)


one_mistake = [plus_or_minus_one(y), positive(rate), agreement < 0]
far_on_the_wrong_side = {w: [-2], x: [1], y: 1, rate: 1}
chapter.add(
    Erratum(
        B(59),
        "math",
        "The perceptron's loss rewards samples that are already right",
        printed=named("L(#1)", total(-labels[i] * w.T * inputs[i], i), w),
        correct=loss,
        matters="Only mistakes should count. As printed, a sample far on its right side earns a credit that can pay "
        "for a mistake, and the loss has no minimum. With the positive samples $(10, 1)$ and $(-1, 1)$, it prefers "
        "$w = (1, 0)$, which gets one wrong, to $w = (0, 1)$, which gets both right.",
        result="perceptron-update",
        covers=["pla-loss-all-samples"],
        changes_answer=True,
        assumptions=[plus_or_minus_one(labels)],
        instance={inputs: [[10, 1], [-1, 1]], labels: [1, 1], w: [1, 0]},
        original=r"Loss(w)=\sum _{i=1}^N-y_i{w}^T{x}_i",
    )
)
chapter.add(
    Erratum(
        B(77),
        "prose",
        "One update need not put its sample right",
        printed="After an update on a misclassified sample, that sample is classified correctly.",
        correct=r"The update raises $y w^\top x$ by $\lambda \|x\|^2$, which may leave it negative.",
        matters="A program that visits each sample once, trusting this, can finish with mistakes on separable data.",
        result="perceptron-progress",
        covers=["pla-one-update-fixes"],
        claim=y * updated.T * x > 0,
        assumptions=one_mistake,
        instance=far_on_the_wrong_side,
    )
)
chapter.add(
    Erratum(
        B(87),
        "prose",
        "The pocket algorithm does not refuse updates",
        printed="An update is made only if it leaves all the samples seen so far correct. Otherwise it is skipped.",
        correct="Every update is made. A separate copy keeps whichever weights have had the fewest mistakes.",
        matters="The printed rule can be stuck from the start. With one sample that needs several updates, it refuses "
        "the first and so never moves, while the real algorithm goes on to classify the sample correctly.",
        result="pocket",
        covers=["pocket-description"],
        changes_answer=True,
        claim=equal(only_if_it_helps(w), updated),
        assumptions=one_mistake,
        instance=far_on_the_wrong_side,
    )
)
first_update = w + labels[1] * inputs[1]
chapter.add(
    Remark(
        B(89),
        "The best so far needs the whole set",
        "The real pocket holds the best weights so far. The rule as the notes describe it does not: an update that "
        "puts the first sample right is accepted, even if it spoils two later ones. The same example shows that the "
        "perceptron's own count of mistakes can rise.",
        result="pocket",
        covers=["pocket-best-so-far", "pla-intermediate"],
        claim=errors(first_update) <= errors(w),
        assumptions=[
            plus_or_minus_one(labels),
            labels[1] * w.T * inputs[1] < 0,
            labels[1] * first_update.T * inputs[1] > 0,
        ],
        instance={inputs: [[2], [1], [1]], labels: [1, -1, -1], w: [-1]},
    )
)
chapter.add(
    Remark(
        B(59),
        "A score of zero must count as a mistake",
        r"Passing the test $y w^\top x < 0$ without alarm does not make a sample right. At $w = 0$ every score is 0, "
        r"so nothing would ever be updated. Test $y w^\top x \le 0$.",
        result="perceptron-sign-test",
        covers=["pla-zero-score"],
        claim=equal(predict(x), y),
        assumptions=[plus_or_minus_one(y), agreement >= 0],
        instance={w: [0], x: [1], y: -1},
    )
)
slope = scalar("w")
chapter.add(
    Remark(
        B(55),
        "Without a constant feature, the plane goes through the origin",
        "A threshold separates $x = 1$, labelled $-1$, from $x = 2$, labelled $+1$. But a weight $w$ with no offset "
        "that gets the second right always gets the first wrong.",
        result="perceptron-sign-test",
        covers=["pla-bias-absorbed"],
        claim=slope * 1 < 0,
        assumptions=[slope * 2 > 0],
    )
)
