"""Words that are not read may take a fact back, or make a letter more than a fixed number. Neither may confirm."""

from pathlib import Path

import pytest

from tests.marking import some_or_all
from tests.reader.judging import holding, last

# These are model-written, and the last step of each is false by its own words.
FALSE = [
    note
    for name in ("taken_back.txt", "more_than_a_number.txt", "given_a_new_meaning.txt", "changed_in_words.txt")
    for note in (Path(__file__).parent / "wording" / name).read_text("utf-8").split("\n----\n")
]
PYTHAGORAS = r"$$\|u+v\|^2 = \|u\|^2 + \|v\|^2$$"


@pytest.mark.parametrize("number", some_or_all(range(len(FALSE)), range(0, len(FALSE), 25)))
def test_a_step_that_the_prose_makes_false_is_not_confirmed(number):
    assert not last(FALSE[number]).verdict.holds, FALSE[number]


@pytest.mark.parametrize(
    ("fact", "step"),
    [
        ("Assume $x > 0$.", "|x| = x"),
        ("Let $y = 2x$.", "x + y = 3x"),
        ("Let $D$ be diagonal.", "D^T = D"),
        (r"Let $X \sim N(0, 1)$.", "E[X^2] = 1"),
        ("Suppose $X$ and $Y$ are independent random variables.", "E[XY] = E[X] E[Y]"),
    ],
)
@pytest.mark.parametrize(
    ("narrates", "may_retract"),
    [
        ("We now simplify the left side.", "We now tamper with the left side."),
        ("This is standard.", "This is history."),
        ("The next step uses this assumption.", "The next step cancels this assumption."),
        ("下面化简上式。", "下面另起炉灶。"),
    ],
)
def test_a_fact_outlasts_only_narration(fact, step, narrates, may_retract):
    assert holding(f"{fact} @ Then $${step}$$", narrates, may_retract) == [True, False]


@pytest.mark.parametrize(
    ("note", "keeps", "ends"),
    [
        ("Assume $x > 0$. @ $$|x| = x$$", "By definition,", "Signless inputs satisfy"),
        ("Assume $x > 0$. Then\n$$2|x| = 2x$$\n@ So $$|x| = x$$", "The last step is easy.", "The input is signless."),
        ("Assume $x > 0$. Here $@$ is a logit. Then $$|x| = x$$", "w", "x"),
        ("Let $y = 2x$. Then $$2y = 4x$$ The overhead is $@ = 3x$. So $$x + y = 3x$$", "z", "y"),
        ("Assume $x > 0$@. Then $$|x| = x$$", ", as usual", " (today it is on the other side)"),
        (r"Let $Q$ be orthogonal: $$Q^T Q = I$$ @ $$Q^T Q v = v$$", "Hence", "Training bends it. Still"),
        ("Let $k$ be a constant. @ $$d(kt)/dt = k$$", "Hence", "The coefficient drifts. Hence"),
        ("Let $z$ be real. @ $$|z|^2 = z^2$$", "Hence", "The next roots lie off the axis. Hence"),
        ("Define $$y = x + u$$ @ $$y - x = u$$", "With this notation,", "With the shortcut cut,"),
        (r"Assume $c \ne 0$. @ Then $$c / c = 1$$", "This is routine.", "We let it die."),
        ("We get\n$$\\max(a, b) = a$$\n@ So $$|a - b| = a - b$$", "We rewrite it.", "Part two reverses it."),
    ],
)
def test_where_the_words_stand_and_what_they_name_decides(note, keeps, ends):
    assert holding(note, keeps, ends) == [True, False]


def test_the_step_names_the_line_and_a_hint_settles_it():
    note = "Assume $x > 0$.\nLengths behave so.\n@\nThen $$|x| = x$$"
    assert 'line 1, but the words "Lengths behave" are not read' in last(note.replace("@", "")).reason
    assert holding(note, "<!-- derive: $x > 0$ -->", "") == [True, False]


def test_a_hypothesis_lasts_through_its_proof():
    proof = r"\begin{proof} We attack it head on. Then \[|x| = x\] \end{proof}"
    notes = (rf"\begin{{lemma}} Let $x > 0$. \end{{lemma}} {proof}", f"Let $x > 0$. {proof}")
    assert [last(note, "note.tex").verdict.holds for note in notes] == [True, False]


@pytest.mark.parametrize(
    ("plain", "telling", "step"),
    [
        ("Here $h$ is the height.", "Here $h$ grows with age.", r"\int_0^1 h \, du = h"),
        ("Let $b$ be a constant.", "The bonus $b$ is a softmax over $i$.", r"\sum_{i=1}^n b = n b"),
        ("Here $y$ depends on $t$.", "We know $y' = 3y$.", r"\frac{d}{dx}(xy) = y"),
        ("", "The cost $c$ rises with $a$.", r"\max_a (Q(a) - c) = \max_a Q(a) - c"),
        ("", "The rate $r$ anneals.", r"\lim_{n \to \infty} (r + 1/n) = r"),
        ("", "The return $G$ depends on the path.", r"E_\tau[G f(\tau)] = G E_\tau[f(\tau)]"),
        (r"Let $T \in \mathbb{R}$.", "Write $T$ for the backup.", "T(u - w) = Tu - Tw"),
        ("", "All capital letters denote random variables.", "E[K + R] = K + E[R]"),
        ("", "The reward and the return are both random.", "E[r + G] = r + E[G]"),
        ("", "Two dice are rolled. Their total has the mean", "E[M + T] = M + E[T]"),
        (r"Let $X$ be random.", r"Let $X$ be random. The centre $\mu$ drifts.", r"Var(\mu + X) = Var(X)"),
        (r"Let $W$ be a matrix and $m \in \mathbb{R}$.", "Let $W$ be a matrix.", r"W(m \odot h) = m \odot (Wh)"),
    ],
)
def test_a_letter_is_a_fixed_number_unless_the_prose_may_mean_more(plain, telling, step):
    assert holding(f"@ $${step}$$", plain, telling) == [True, False]


@pytest.mark.parametrize(
    ("words", "true", "false"),
    [
        ("Let $N$ be the number of heads.", "E[2N] = 2E[N]", "E[N^2] = E[N]^2"),
        ("Let $X$ and $Z$ be independent.", r"E[X \mid Z] = E[X]", r"E[XZ \mid Z] = E[XZ]"),
        ("Suppose the weight $W$ and the input $X$ are independent.", "E[WX] = E[W] E[X]", "E[W^2] = E[W]^2"),
        ("", "x_{(1)} + x_{(1)} = 2 x_{(1)}", "x_{(1)} + x_1 = 2 x_1"),
        ("", "W^2 W x = W^3 x", "W^2 W^1 x = W^3 x"),
    ],
)
def test_a_true_step_is_confirmed_and_its_twin_is_not(words, true, false):
    assert holding(f"{words} $$@$$", true, false) == [True, False]


def test_independence_of_each_is_not_independence_of_both():
    jointly, singly = "$Z$ is independent of $X$ and $Y$", "$X$ is independent of $Z$. Assume $Y$ is independent of $Z$"
    assert holding("Assume @. Then $$E[XYZ] = E[XY] E[Z]$$", jointly, singly) == [True, False]


def test_an_unknown_function_of_a_random_variable_may_be_its_variance():
    note = "Let $X$ be a @ and $k$ a constant. Then $$V(kX) = k^2 V(X)$$"
    assert [last(note.replace("@", kind)).verdict.is_error for kind in ("random variable", "number")] == [False, True]


def test_what_was_derived_from_a_definition_ends_with_it():
    note = "Take $R(w) = w^2$. Its derivative is\n$$R'(w) = 2w$$\n@ So\n$$R'(3) = 6$$"
    assert holding(note, "We evaluate it.", "We use the absolute value as our $R$ instead.") == [True, False]


@pytest.mark.parametrize(
    ("keeps", "ends"),
    [
        ("This is called the delta rule. Then", "That half gets dropped in code. Then"),
        ("We differentiate the objective. Then", "We double the objective. Then"),
        ("The loss has the slope", "The ridge version has the slope"),
        ("The slope is", "The ridge slope is"),
        ("We use the chain rule. Then", "We use the difference. Then"),
        ("Squaring both sides gives", "Squaring the loss gives"),
        ("Simplifying the loss gives", "We simplify the loss. Then"),
        ("Substituting this gives", "Inserting $c$ in the loss gives"),
        ("The derivative is $w-t$, so", "The loss is $|w-t|$, so"),
        ("Here $L$ is the loss, so", "Now $L$ is the residual, so"),
        ("Write $M$ for $w^4$. Then", "Write $L$ for $w^4$. Then"),
        ("Let $c$ be a constant. Then", "Let $c$ be a factor in the loss. Then"),
        ("The threshold is $c = 2$. Then", "The loss has a weight $c = 2$. Then"),
        ("We simplify the right side, so", "Our code omits the half, so"),
        ("## The gradient\n\n", "## The ridge version\n\n"),
        ("{#eq:slope} &emsp;", "下面去掉系数。"),
        ("对损失求导得", "对损失求和得"),
        ("由链式法则，", "将结果记为 $L$，则"),
    ],
)
@pytest.mark.parametrize("between", ["", "$$2a = a + a$$\n\n"], ids=["near", "far"])
def test_a_definition_lasts_only_through_clauses_that_parse_whole(keeps, ends, between):
    note = f"Define $L(w) = (w-t)^2 / 2$, so that\n\n$$L'(w) = w-t$$\n\n{between}@ $$L'(w) = w-t$$"
    assert holding(note, keeps, ends) == [True, False]


def test_words_that_trail_a_step_count_as_its_lead_in_does():
    note = "Let $L = w^2$. Then\n\n$$dL/dw = 2w@"
    assert holding(note, ".$$\n\nFitting is an art.", ",$$\n\nwith the loss now halved.") == [True, False]


def test_only_a_description_may_trail_a_definition():
    note = "Define\n\n$$z = w x$$\n\n@ Then $$dz/dx = w$$"
    assert holding(note, "where $w$ is the gain.", "which we then halve.") == [True, False]


@pytest.mark.parametrize(
    ("note", "keeps", "ends"),
    [
        ("Let $y = 2x$. We have $$y = @$$ So $$x + y = 3x$$", "x + x", "x^2"),
        ("Let $L = w^2$. Then $$@ = L$$ So $$dL/dw = 2w$$", "w w", "w^2 + w"),
        ("Let $L(w) = w^2$. The loss is $$L(u) = @$$ So $$L(3) = 9$$", "u u", "u^2 + u"),
        (r"Let $L = w^2$. Then $$@ \leftarrow 2L$$ So $$dL/dw = 2w$$", "M", "L"),
        ("Let $L = w^2$. Then $$@ = L + w$$ So $$dL/dw = 2w$$", "M", "L"),
        ("Let $L = w^2$ and $@ += w$. Then $$dL/dw = 2w$$", "M", "L"),
        (r"Let $L = w^2$. $@ \mapsto @ + w$. Then $$dL/dw = 2w$$", "M", "L"),
        (r"Let $x > 0$. Then $$@ \leftarrow x - 5$$ So $$|x| = x$$", "y", "x"),
    ],
)
def test_an_update_or_a_formula_that_does_not_follow_may_give_a_name_a_new_value(note, keeps, ends):
    assert holding(note, keeps, ends) == [True, False]


def test_a_definition_that_is_given_again_counts_again():
    note = "Let $L = w^2$. Fitting is an art. @ $$dL/dw = 2w$$"
    assert holding(note, "With $L = w^2$,", "Then") == [True, False]


def test_no_custom_stands_in_for_a_definition_that_has_ended():
    note = r"Let $\epsilon \sim N(0, 1)$ and $$z = \mu + \sigma \epsilon$$ @ Then $$Var(z) = \sigma^2$$"
    assert holding(note, "", "We leave out the noise.") == [True, False]


def test_a_described_factor_may_leave_a_vector_as_it_is():
    note = r"""Let $P$ be @. Then
$$P(v + c u) = Pv + cPu$$
and so
$$P(v + c u) = Pv + c u$$"""
    assert [last(note.replace("@", kind)).verdict.is_error for kind in ("a matrix fixing $u$", "a matrix")] == [
        False,
        True,
    ]


def test_plain_bars_are_euclidean_unless_another_norm_is_spoken_of():
    note = r"We measure in the @ norm. So $$\|u\|^2 = u^T u$$"
    assert holding(note, "Euclidean", "taxicab", "Mahalanobis") == [True, False, False]


@pytest.mark.parametrize(
    ("euclidean", "other"),
    [
        (r"Here $\|\cdot\|$ is the $\ell_2$ norm.", r"Here $\|\cdot\|$ is the $\ell_1$ norm."),
        (r"Let $\|u\| = \sqrt{u^T u}$.", r"Let $\|u\| = \max_i |u_i|$."),
        (r"Define $\|u\| = \sqrt{\sum_{i=1}^n u_i^2}$.", r"Define $\|u\| = \sqrt{u^T A u}$."),
        ("The norm is Euclidean.", "The norm is not Euclidean."),
        ("Compute the squared distance.", "Lengths are measured with the Manhattan metric."),
        (r"Write $\|u\|$ for $\|u\|_2$.", r"Write $\|u\|$ for $\|u\|_1$."),
        ("Expanding the norm gives:", "The bars denote the sum of the absolute entries."),
        ("利用欧氏范数。", "利用无穷范数。"),
        ("Take the standard norm.", "We adopt the taxicab geometry."),
        (r"Recall $\|p - q\|$.", r"We call total variation $\|p - q\|$ for short."),
        (r"Let $\langle a, b \rangle = a^T b$.", r"Let $\langle a, b \rangle = a^T M b$."),
    ],
)
def test_what_is_said_of_the_norm_lasts_past_the_next_step(euclidean, other):
    assert holding("@\n\n$$2a = a + a$$\n\n$$\\|u\\|^2 = u^T u$$", euclidean, other) == [True, False]


@pytest.mark.parametrize(
    "step", [r"\langle u, v \rangle = u^T v", r"u \cdot v = v \cdot u", r"\nabla_u \langle u, v \rangle = v"]
)
def test_an_inner_product_is_the_plain_one_unless_another_is_spoken_of(step):
    assert holding(f"Use the @ inner product. Then $${step}$$", "usual", "Lorentzian") == [True, False]


def test_another_norm_reaches_into_definitions_but_leaves_a_subscript_alone():
    note = r"We adopt the taxicab geometry. Let $R = \|w\|@^2$. Then $$\nabla_w R = 2w$$"
    assert holding(note, "_2", "") == [True, False]


@pytest.mark.parametrize(
    ("excusing", "plain", "steps"),
    [
        ("Take orthonormal vectors $u$ and $v$.", "Take unit vectors $u$ and $v$.", PYTHAGORAS),
        ("Let $u$ and $v$ be vectors. They are perpendicular.", "Let $u$ and $v$ be vectors.", PYTHAGORAS),
        ("设 $u$ 和 $v$ 是向量。$u$ 和 $v$ 的内积为零。", "设 $u$ 和 $v$ 是向量。", PYTHAGORAS),
        ("Let $u$ and $v$ be orthogonal vectors.", "Let $u$ and $v$ be vectors.", PYTHAGORAS),
        ("Let $u$ and $v$ be vectors. The two filters never overlap.", "Let $u$ and $v$ be vectors.", PYTHAGORAS),
        (
            "Suppose $X$ takes values in $[0, 1]$.",
            "Let $X$ be a random variable.",
            "$$E[2X] = 2E[X]$$\n\n$$Var(X) \\le E[X]$$",
        ),
    ],
)
def test_a_fact_that_is_not_modelled_keeps_a_step_from_being_an_error(excusing, plain, steps):
    assert [last(f"{words}\n\n{steps}").verdict.is_error for words in (excusing, plain)] == [False, True]


def test_a_heading_ends_a_supposition_unless_it_only_names_a_calculation():
    note = "Assume $x > 0$.\n\n## @\n\n$$|x| = x$$"
    assert holding(note, "Backward pass", "The gradient", "Outliers") == [True, True, False]
