"""The derivations of the hard-margin chapter."""

from derive.derivation import B, Chapter, Derivation, Problem, named
from derive.language.build import (
    absolute,
    equal,
    family,
    for_each,
    half,
    index,
    nonnegative,
    norm,
    plus_or_minus_one,
    positive,
    scalar,
    size,
    total,
    unequal,
    vector,
)
from derive.language.calculus import Optimum, Reduction
from derive.language.expr import ONE, Expr
from derive.language.statements import Equivalent

N, n = size("N"), size("n")
i, j, k = index("i", N), index("j", N), index("k", N)
x, y, lam = family("x", N, n), family("y", N), vector(r"\lambda", N)
w, b = vector("w", n), scalar("b")


def clearance(each: Expr, weights: Expr = w, offset: Expr = b) -> Expr:
    """Label times score: positive on the right side of the plane, and 1 on the edge of the band."""
    return y[each] * (weights.T * x[each] + offset)


objective = half * w.T * w
margin = named("M(#1, #2)", Reduction(clearance(i), i, ONE, N, "min") / norm(w), w, b)
lagrangian = named("L(#1, #2, #3)", objective + total(lam[i] * (1 - clearance(i)), i), w, b, lam)
best_weights = named(r"\hat{w}", total(lam[i] * y[i] * x[i], i))
pair = lam[i] * lam[j] * y[i] * y[j] * x[i].T * x[j]
dual = named("D(#1)", total(lam[i], i) - half * total(total(pair, j), i), lam)
balanced = equal(total(lam[i] * y[i], i), 0)
feasible = for_each(i, clearance(i) >= 1)
best_dual = Optimum(dual(lam), lam, "max")
best_offset = y[k] - total(lam[i] * y[i] * x[i].T * x[k], i)

chapter = Chapter(
    "hard-margin",
    "The hard-margin SVM",
    "硬间隔支持向量机",
    "When one plane separates the classes, many do, and the perceptron stops at whichever it meets first. The support "
    "vector machine takes the plane that stays farthest from every sample. We turn that wish into a quadratic "
    "programme, pass to its dual, and find that only the nearest samples matter.",
    {
        N: "the number of samples",
        n: "the number of features",
        x: "the inputs",
        y: "their labels, $-1$ or $+1$",
        w: "the normal of the plane",
        b: "its offset",
        margin: "the margin: the distance from the plane to the nearest sample",
        lam: "the Lagrange multipliers, one for each sample",
        lagrangian: "the Lagrangian",
        dual: "the dual objective",
        best_weights: "the weights that the multipliers give",
    },
    aliases=["SVM", "support vector machine"],
)


@chapter.result(
    "svm-many-planes",
    "Many planes will do",
    "分离超平面不唯一",
    B(187, 189),
    covers=["svm-many-separators"],
    symbols={"t": "a shift of the offset", "r": "the room that every sample has"},
)
def many_planes(d: Derivation) -> None:
    """If a plane separates the samples, it can be shifted a little and still separate them. The samples alone do not
    choose a plane, so we need a rule that does."""
    room, shift = scalar("r"), scalar("t")
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.assume(for_each(i, clearance(i) >= room), "Label times score is at least $r$, for every sample.")
    d.assume(absolute(shift) < room, "Shift the offset by less than that.")
    d.equal(clearance(k, w, b + shift), clearance(k) + y[k] * shift, "Take any sample $k$, and multiply out.")
    d.at_least(room - absolute(shift), "At worst the shift goes against this sample.")
    d.conclude()
    d.claim(room - absolute(shift) > 0, "That is positive, so the sample is still on its own side.")


@chapter.result(
    "svm-distance",
    "The distance from a point to a plane",
    "点到超平面的距离",
    B(193, 197),
    symbols={"p": "any point", "q": "the point of the plane that is nearest to $p$"},
)
def distance(d: Derivation) -> None:
    r"""The score $w^\top p + b$ of a point $p$ is its signed distance from the plane, times the length of $w$."""
    p, z = vector("p", n), vector("z", n)
    score = w.T * p + b
    d.assume(unequal(w, 0), "A plane needs a normal.")
    foot = d.define(
        named("q", p - score / (w.T * w) * w), "Walk from $p$ along the normal, far enough to undo its score."
    )()
    d.equal(w.T * foot + b, 0, "That does end on the plane.")
    d.equal(norm(p - foot) ** 2, score**2 / norm(w) ** 2, "This is the squared length of the walk.")
    d.conclude()
    with d.supposing(equal(w.T * z + b, 0), "Take any other point $z$ of the plane."):
        d.equal(
            norm(p - z) ** 2, norm(p - foot) ** 2 + norm(foot - z) ** 2, "The walk meets the plane at a right angle."
        )
        d.at_least(norm(p - foot) ** 2, "So no point of the plane is nearer than $q$.")


@chapter.result(
    "svm-margin",
    "The widest margin has the shortest weights",
    "最大间隔的化简",
    B(193, 197),
    covers=["svm-max-margin", "svm-margin-deferred"],
    problem=Problem(Optimum(Optimum(objective, b, "min"), w, "min"), [feasible]),
    symbols={"v": "the normal of a rival plane"},
    aliases=["maximum margin", "primal problem", "geometric margin", "原问题"],
)
def widest_margin(d: Derivation) -> None:
    r"""Scaling $w$ and $b$ together does not move the plane. We spend that freedom on making the nearest sample score
    exactly 1. The problem becomes: minimise $\frac{1}{2} w^\top w$, subject to $y_i (w^\top x_i + b) \ge 1$ for every
    $i$. It is safe to write $\ge$: if every sample had room to spare, $w$ could shrink further."""
    c, v = scalar("c"), vector("v", n)
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.assume(unequal(w, 0), "A plane needs a normal.")
    d.define(
        margin, "The distance to the nearest sample. The label makes it negative if a sample is on the wrong side."
    )
    with d.supposing(positive(c), "Scale the weights and the offset by one factor."):
        d.equal(
            clearance(i, c * w, c * b) / norm(c * w),
            clearance(i) / norm(w),
            "It cancels from every sample's distance. So we may choose it to suit us.",
            uses="svm-distance",
        )
    nearest = Reduction(clearance(i), i, ONE, N, "min")
    with d.supposing(equal(nearest, 1), "Choose it so that the smallest label times score is 1."):
        d.equal(margin(w, b), 1 / norm(w), "The data have left the objective, and gone into that constraint.")
        d.conclude()
    with d.supposing(unequal(v, 0), "Let $v$ be the normal of a rival plane, scaled in the same way."):
        d.claim(
            Equivalent(1 / norm(w) >= 1 / norm(v), objective <= half * v.T * v),
            "The wider margin has the shorter normal. Squaring and halving keep the order, and make the gradient "
            "simple.",
        )
        d.conclude()


@chapter.result(
    "svm-lagrangian",
    "The multipliers enforce the constraints",
    "拉格朗日函数",
    B(203),
    covers=["svm-lagrangian"],
    aliases=["Lagrangian", "Lagrange multipliers", "拉格朗日乘子"],
)
def enforcement(d: Derivation) -> None:
    r"""Let an opponent choose $\lambda \ge 0$ to make $L$ large. If we keep every constraint, the best that they can do
    is leave our objective as it is. If we break one, they can raise $L$ without limit. So
    $\min_{w, b} \max_{\lambda \ge 0} L$ is the constrained problem."""
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.assume(nonnegative(lam), "A multiplier is a price on breaking a constraint, and is never negative.")
    d.define(lagrangian, "The objective, plus each sample's shortfall times its price.")
    d.differentiate(
        lagrangian(w, b, lam),
        lam[k],
        "$L$ is a straight line in each multiplier. If a constraint is broken, it slopes up and has no maximum.",
    )
    with d.supposing(feasible, "Every constraint is kept."):
        d.equal(
            lagrangian(w, b, lam),
            objective - total(lam[i] * (clearance(i) - 1), i),
            "Turn each shortfall into the room that its sample has to spare.",
        )
        d.at_most(objective, r"No term of the sum is negative. The opponent reaches this bound with $\lambda = 0$.")


@chapter.result(
    "svm-dual",
    "The dual problem",
    "对偶问题",
    B(205, 207, 209, 213),
    covers=["svm-dual-objective", "svm-kkt-solution"],
    problem=Problem(best_dual, [for_each(i, lam[i] >= 0), balanced]),
    aliases=["Lagrange duality", "强对偶"],
)
def dual_problem(d: Derivation) -> None:
    r"""Now let the opponent move first, and minimise over $w$ and $b$ for their $\lambda$. What remains is to maximise
    $D(\lambda)$ with $\lambda \ge 0$ and $\sum_i \lambda_i y_i = 0$. The notes minimise $-D$, which is the same."""
    L = d.define(lagrangian, "The Lagrangian.")(w, b, lam)
    slope = d.differentiate(L, w, "$L$ is a bowl in $w$.", uses="svm-lagrangian")
    found = d.solve(equal(slope, 0), w, "At its bottom, the weights are a combination of the samples.")
    d.compare(found, best_weights.body, "Each sample counts with its multiplier and its label.")
    best = d.define(best_weights, "Give them a name.")()
    d.conclude()
    d.differentiate(L, b, "$L$ is a straight line in $b$.")
    d.assume(balanced, "A sloping line has no minimum, so the opponent must make this slope 0.")
    d.equal(
        lagrangian(best, b, lam),
        half * best.T * best + total(lam[i], i) - best.T * total(lam[i] * y[i] * x[i], i) - b * total(lam[i] * y[i], i),
        "Put the weights in, and split the sum into three.",
    )
    d.then(total(lam[i], i) - half * best.T * best, r"The last term is 0, and the sum before it is $\hat{w}$ again.")
    d.then(dual.body, r"Write $\hat{w}$ out. This is $D(\lambda)$. The inputs appear only in inner products.")
    d.conclude()


@chapter.result(
    "svm-optimality",
    "The gap between the two problems",
    "对偶间隙与 KKT 条件",
    B(205, 213),
    aliases=[
        "KKT conditions",
        "Karush-Kuhn-Tucker",
        "complementary slackness",
        "duality gap",
        "松弛互补条件",
        "互补松弛",
    ],
)
def optimality(d: Derivation) -> None:
    """The gap between any allowed plane and any allowed multipliers is a sum of terms that cannot be negative. So a
    pair that closes the gap solves both problems, and closing it means that every term is 0: these are the KKT
    conditions."""
    d.define(lagrangian, "The Lagrangian.")
    d.define(dual, "The dual objective.")
    best = d.define(best_weights, "The weights that the multipliers give.")()
    spare = total(lam[i] * (clearance(i) - 1), i)
    gap = half * norm(w - best) ** 2 + spare
    with d.supposing(balanced, "The multipliers balance between the classes."):
        d.equal(objective - dual(lam), lagrangian(w, b, lam) - dual(lam) + spare, "Write the objective through $L$.")
        d.then(gap, r"Complete the square in $w$. Its bottom is $D(\lambda)$.", uses="svm-dual")
        d.conclude()
    d.assume(nonnegative(lam), "The multipliers keep their other constraint too.")
    d.assume(feasible, "And the plane keeps all of its own.")
    d.claim(gap >= 0, r"It is 0 only if $w = \hat{w}$, and every sample with room to spare has $\lambda_i = 0$.")


@chapter.result(
    "svm-offset",
    "Support vectors fix the offset",
    "支持向量与偏置",
    B(213, 227),
    covers=["svm-kkt-solution", "svm-bias-support-vector", "svm-margin-planes"],
    aliases=["bias", "intercept"],
)
def offset(d: Derivation) -> None:
    r"""The dual gives $w$ but has lost $b$. A sample with a positive multiplier, called a support vector, lies exactly
    on the edge of the band, and that gives $b$ back."""
    d.assume(plus_or_minus_one(y), "The two classes.")
    d.assume(equal(lam[k] * (clearance(k) - 1), 0), "At the optimum, each term of the gap is 0.")
    d.assume(lam[k] > 0, "Sample $k$ is a support vector.")
    d.equal(clearance(k), 1, "Its multiplier is not 0, so the other factor must be 0.", uses="svm-optimality")
    d.equal(w.T * x[k] + b, y[k], r"Multiply by $y_k$, whose square is 1. It lies on a plane of score $\pm 1$.")
    d.equal(b, y[k] - w.T * x[k], "Solve for the offset.")
    d.conclude()
    best = d.define(best_weights, "At the optimum, $w$ is this.")()
    d.equal(y[k] - best.T * x[k], best_offset, "So the offset too needs only inner products of inputs.")
