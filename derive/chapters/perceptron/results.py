"""The derivations of the perceptron chapter."""

from derive.derivation import A, B, Chapter, Derivation, named
from derive.language.build import (
    binary,
    block,
    equal,
    family,
    gradient,
    index,
    indicator,
    maximum,
    minimum,
    norm,
    orthonormal,
    plus_or_minus_one,
    positive,
    scalar,
    size,
    total,
    vector,
)
from derive.language.expr import ONE, Mul
from derive.language.matrices import Cases
from derive.language.statements import Equivalent, Implies

N, n = size("N"), size("n")
i, j = index("i", N), index("j", N)
w, x, y, b, rate = vector("w", n), vector("x", n), scalar("y"), scalar("b"), scalar(r"\lambda")
inputs, labels = family("x", N, n), family("y", N)

agreement = y * w.T * x
updated = w + rate * y * x
predict = named("f(#1)", Cases(((ONE, w.T * x >= 0),), -ONE), x)
loss = named("L(#1)", total(maximum(0, -labels[i] * w.T * inputs[i]), i), w)
errors = named("E(#1)", total(indicator(labels[i] * w.T * inputs[i] <= 0), i), w)

chapter = Chapter(
    "perceptron",
    "The perceptron and the pocket",
    "感知机与 pocket 算法",
    "The perceptron is the simplest learner there is: look at one sample, and if you got it wrong, add it to the "
    "weights or subtract it. We see what such an update achieves and what it does not, why the updates must stop when "
    "a plane can separate the classes, and what to do when none can.",
    {
        N: "the number of samples",
        n: "the number of features",
        inputs: "the input of sample $i$",
        labels: "the label of sample $i$",
        w: "the weights: a normal to the separating plane",
        x: "an input",
        y: "its label, $-1$ or $+1$",
        rate: "the step size",
        predict: "the predicted label",
        loss: "the perceptron's loss",
        errors: "the number of samples that $w$ gets wrong",
    },
    aliases=["PLA", "感知算法", "感知器"],
)


@chapter.result(
    "perceptron-sign-test",
    "One product tells right from wrong",
    "误分类的判据",
    B(55, 57, 59),
    covers=["pla-sign", "pla-sign-test", "pla-bias-absorbed"],
)
def sign_test(d: Derivation) -> None:
    r"""With the labels $\pm 1$, the prediction is right when $y w^\top x$ is positive and wrong when it is negative.
    At 0 it may be either, so the algorithm counts that as a mistake."""
    d.equal(
        w.T * x + b,
        block([[b], [w]]).T * block([[1], [x]]),
        "A plane needs an offset $b$, but a constant feature can carry it. From here on $x$ includes that feature.",
    )
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.define(predict, "Predict by the side of the plane on which $x$ lies.")
    d.equal(
        w.T * x,
        Mul((y, agreement)),
        r"As $y^2 = 1$, the score is the label times $y w^\top x$. So the sign of that product says whether they "
        r"agree.",
    )
    d.claim(Implies(agreement > 0, equal(predict(x), y)), "With the same sign, the prediction is right.")
    d.conclude()
    d.claim(Implies(agreement < 0, equal(predict(x), -y)), "With opposite signs it is wrong, whichever the label.")
    d.conclude()


@chapter.result(
    "perceptron-update",
    "The update is a gradient step",
    "感知机的更新规则",
    B(59, 61, 65, 71, 73),
    covers=["zero-one-loss", "pla-update"],
    aliases=["perceptron learning rule", "PLA"],
)
def update_rule(d: Derivation) -> None:
    """Counting mistakes gives descent nothing to follow. So we charge each mistake by how far it is on the wrong side,
    and descend on one sample at a time."""
    d.assume(plus_or_minus_one(y), "The label of the sample in hand.")
    cost = d.define(named("c(#1)", maximum(0, -agreement), w), "Its cost. The loss $L$ is the sum of all such costs.")
    with d.supposing(agreement > 0, "The sample is classified correctly."):
        d.equal(gradient(cost(w), w), 0, "It costs nothing here or nearby, so it causes no update.")
    with d.supposing(agreement < 0, "The sample is strictly on the wrong side."):
        d.equal(
            gradient(indicator(agreement < 0), w), 0, "It stays a mistake nearby, so the count of mistakes is flat."
        )
        d.equal(cost(w), -agreement, "But its cost does depend on $w$, and linearly.")
        slope = d.differentiate(-agreement, w, "The gradient of a linear function is its coefficient.")
        d.equal(w - rate * slope, updated, "Step against the gradient: add a positive sample, subtract a negative one.")
    with d.supposing(agreement <= 0, "Count a score of 0 as a mistake too. Otherwise $w = 0$ would never be updated."):
        d.update(w, updated, "The perceptron's rule, applied on mistakes only.")


@chapter.result(
    "perceptron-zero-one",
    "The same rule with labels 0 and 1",
    "0/1 标签下的感知机",
    A(65, 67),
    covers=["perceptron-threshold", "perceptron-update-01"],
    symbols={r"\theta": "the weights", r"\alpha": "the step size", "y": "the label, here 0 or 1"},
)
def zero_one_labels(d: Derivation) -> None:
    """Notes A write the perceptron like logistic regression, with a hard threshold in place of the
    sigmoid. It is the same algorithm."""
    theta, alpha = vector(r"\theta", n), scalar(r"\alpha")
    d.assume(binary(y), "Here the labels are 0 and 1.")
    h = d.define(named(r"h_\theta(#1)", indicator(theta.T * x >= 0), x), "So is the prediction.")
    step = theta + alpha * (y - h(x)) * x
    d.update(theta, step, "The familiar rule: error times input.")
    d.conclude()
    with d.supposing(equal(h(x), y), "The prediction is right."):
        d.equal(step, theta, "The error is 0, and nothing moves.")
    with d.supposing(equal(h(x), 1 - y), "The prediction is the other label."):
        d.equal(
            step,
            theta + alpha * (2 * y - 1) * x,
            r"The error is $2y - 1$, which is the label written as $\pm 1$. This is the rule from before.",
            uses="perceptron-update",
        )


@chapter.result(
    "perceptron-progress",
    "What one update does",
    "一次更新的效果",
    B(77, 79),
    covers=["pla-breaks-earlier", "pla-intermediate"],
)
def progress(d: Derivation) -> None:
    """An update always moves its own sample the right way, though perhaps not far enough. It may move another sample
    the wrong way, so the weights along the route carry no guarantee."""
    own, other = labels[i] * w.T * inputs[i], labels[j] * w.T * inputs[j]
    d.assume(plus_or_minus_one(labels), "The two classes.")
    d.assume(positive(rate), "The step size.")
    new = d.define(named("v", w + rate * labels[i] * inputs[i]), "The weights after an update on sample $i$.")()
    d.equal(
        labels[j] * new.T * inputs[j],
        other + rate * labels[i] * labels[j] * inputs[i].T * inputs[j],
        "For any sample $j$, multiply out. The change is negative if the two point the same way but differ in label.",
    )
    d.equal(labels[i] * new.T * inputs[i], own + rate * norm(inputs[i]) ** 2, "For sample $i$ itself, use $y_i^2 = 1$.")
    d.conclude()
    d.at_least(own, "So this sample never loses.")
    with d.supposing(norm(inputs[i]) > 0, "The input is not zero."):
        d.claim(
            Equivalent(labels[i] * new.T * inputs[i] > 0, rate > -(own / norm(inputs[i]) ** 2)),
            "But it crosses to the right side only if the step is long enough.",
        )


@chapter.result(
    "perceptron-convergence",
    "On separable data the updates stop",
    "感知机收敛定理",
    B(55, 81),
    covers=["pla-needs-separable"],
    symbols={
        "t": "the number of updates",
        "R": "the length of the longest input",
        r"\gamma": "the margin of a separating plane",
        "u": "the normal of that plane",
    },
    aliases=["perceptron convergence theorem", "Novikoff", "mistake bound", "线性可分"],
)
def convergence(d: Derivation) -> None:
    r"""Start at $w = 0$, where the step size only scales $w$ and may as well be 1. Every update takes $w$ a fixed
    distance along a separating direction $u$, yet its length grows only like a square root. That cannot go on for
    ever."""
    u, margin, radius, t = vector("u", n), scalar(r"\gamma"), scalar("R"), size("t")
    d.assume(orthonormal(u), "A unit normal of some plane that separates the classes.")
    d.assume(positive(margin), "The room that this plane leaves on either side.")
    with (
        d.supposing(plus_or_minus_one(y), "Take any one update, on a sample with this label."),
        d.supposing(y * u.T * x >= margin, "Like every sample, it is at least that far on its own side."),
        d.supposing(norm(x) ** 2 <= radius**2, "No input is longer than $R$."),
        d.supposing(agreement <= 0, "It is a mistake, or there would be no update."),
    ):
        d.equal(u.T * (w + y * x), u.T * w + y * u.T * x, "Measure the new weights along $u$.")
        d.at_least(u.T * w + margin, r"They have gained $\gamma$ or more.")
        d.equal(norm(w + y * x) ** 2, norm(w) ** 2 + 2 * agreement + norm(x) ** 2, "Now measure their squared length.")
        d.at_most(norm(w) ** 2 + radius**2, "The middle term is not positive, so it has gained $R^2$ at most.")
    with (
        d.supposing(u.T * w >= t * margin, "Add up the first gain over $t$ updates."),
        d.supposing(norm(w) ** 2 <= t * radius**2, "And the second."),
    ):
        unit = t * margin**2
        d.equal(t, (t * margin) ** 2 / unit, "Write the number of updates so that the first bound applies.")
        d.at_most((u.T * w) ** 2 / unit, "Both of its sides are positive, so it may be squared.")
        d.then(
            (norm(w) ** 2 - norm(w - (u.T * w) * u) ** 2) / unit,
            "Pythagoras: split $w$ into its parts along and across $u$.",
        )
        d.at_most(t * radius**2 / unit, "Drop the part across, and use the second bound.")
        d.then(radius**2 / margin**2, "This does not grow with $t$, so the updates must stop.")


@chapter.result(
    "perceptron-xor",
    "Four points that no line separates",
    "异或问题与升维",
    B(81, 97),
    covers=["pla-needs-separable", "kernel-lifts"],
    symbols={"w": "the weights", "b": "the offset"},
    aliases=["XOR", "kernel trick", "核方法"],
)
def exclusive_or(d: Derivation) -> None:
    """Label a corner of the unit square $+1$ when its two coordinates differ. Any line gets a corner wrong, so the
    perceptron never stops. One more feature cures it, which is the idea behind kernel methods."""
    p, q, weights = scalar("p"), scalar("q"), vector("w", 2)
    score = d.define(named("s(#1, #2)", weights[1] * p + weights[2] * q + b, p, q), "Any linear score of a corner.")
    d.equal(
        score(0, 1) + score(1, 0) - score(0, 0) - score(1, 1),
        0,
        "Add up label times score over the four corners. Everything cancels, so the four cannot all be positive.",
    )
    d.conclude()
    with d.supposing(binary(p), "A corner's first coordinate."), d.supposing(binary(q), "And its second."):
        d.equal(
            2 * (p - q) ** 2 - 1,
            2 * p + 2 * q - 4 * p * q - 1,
            "The left side is the label. With $pq$ as a third feature, the right side is a linear score that equals "
            "it.",
        )


@chapter.result(
    "pocket",
    "The pocket never gets worse",
    "pocket 算法",
    B(85, 87, 89),
    covers=["pocket-best-so-far"],
    symbols={"p": "the weights in the pocket"},
    aliases=["口袋算法"],
)
def pocket(d: Derivation) -> None:
    """When no plane separates the classes, the perceptron wanders for ever. Let it, but keep a copy $p$ of the best
    weights seen so far. The copy never feeds back into the updates."""
    held = vector("p", n)
    d.define(errors, "Count the mistakes over the whole set.")
    kept = d.define(
        named("q", Cases(((w, errors(w) < errors(held)),), held)),
        "After each update, the pocket takes the perceptron's weights $w$ only if they beat what it holds.",
    )
    d.equal(errors(kept()), minimum(errors(w), errors(held)), "Either way it now holds the better of the two.")
    d.at_most(errors(held), "So its count never rises, and it is the lowest that the perceptron has met.")
