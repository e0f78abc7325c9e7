"""A fact serves only as far as it was given: for some values, some members, one law, or one part of a thing."""

from pathlib import Path

import pytest

from tests.marking import some_or_all
from tests.reader.judging import holding, last


def notes(*names):
    return [
        note
        for name in names
        for note in (Path(__file__).parent / "wording" / name).read_text("utf-8").split("\n----\n")
    ]


# These are model-written. The true ones hold by something that the note says, and that is not modelled.
FALSE = notes("beyond_its_range.txt", "said_of_a_part.txt", "own_formula.txt", "less_than_it_seems.txt")
TRUE = notes("true_by_more.txt")


@pytest.mark.parametrize("number", some_or_all(range(len(FALSE)), range(0, len(FALSE), 30)))
def test_a_step_that_stretches_a_fact_is_not_confirmed(number):
    assert not last(FALSE[number]).verdict.holds, FALSE[number]


@pytest.mark.parametrize("number", some_or_all(range(len(TRUE)), range(0, len(TRUE), 12)))
def test_a_fact_that_is_left_out_keeps_a_true_step_from_being_an_error(number):
    assert not last(TRUE[number]).verdict.is_error, TRUE[number]


@pytest.mark.parametrize(
    ("note", "within", "beyond"),
    [
        (r"Let $f(x) = x$ for $x > 0$. Then $$f'(@) = 1$$", "2", "-2"),
        (r"Let $f(x) = x^2$ for $|x| \le 1$. Then $$f'(@) = 2 \cdot @$$", "0.5", "3"),
        (r"Let $p(x) = 1$ on $[0, 1]$. Then $$\int_0^@ p(x) \, dx = @$$", "1", "2"),
        (r"@ $g(w) = w$. Then $$g'(w) = 1$$", "Define", "Suppose"),
        (r"Let $\delta_@ = a_@ - y$. Then $$\delta_1 = a_1 - y$$", "l", "L"),
        (r"Let $z \sim N(0, 1)$ and $x \sim N(\mu_@, 1)$. Then $$Var(x) = 1$$", "x", "z"),
        (r"Let $x_{t+1} = x_t / 2$ for $t < @$. Then $$x_5 = x_4 / 2$$", "9", "3"),
        (r"Let $\epsilon_t \sim N(0, 1)$ for $t > 1$. Then $$E[\epsilon_@^2] = 1$$", "2", "1"),
        (r"Let $f(x) = |x|$. For $x > 0$, $$f(x) = x$$ For $x @ 0$, $$2 f(x) = 2x$$", ">", "<"),
        (r"Let $\gamma = @$. Then $$\sum_{t=0}^\infty \gamma^t = \frac{1}{1 - \gamma}$$", "0.9", "2"),
        (r"Let $\gamma \in [0, 1@$. Then $$\lim_{t \to \infty} \gamma^t = 0$$", ")", "]"),
        (r"Let $x \in @0, 2]$. Then $$x^2 > 0$$", "(", "["),
        (r"Assume $x > 0$. Substituting $x = @$ gives $$|x| = x$$", "2", "-2"),
        (r"Assume $E_p[X] = 0$. Then $$E_@[2X + 1] = 1$$", "p", "q"),
        (r"Let $X_1, \dots, X_n$ be independent. Then for @, $$Cov(X_i, X_j) = 0$$", r"$i \ne j$", "all $i, j$"),
        (r"Let $X$ and $Y$ be independent and $Z = X + Y$. Then $$Cov(X, Y @) = 0$$", "", r"\mid Z"),
        (r"Let $X \sim N(0, \sigma^2)$, where $\sigma$ is @. Then $$E[X^4] = 3 E[X^2]^2$$", "positive", "random"),
        (r"Let $X \sim N(\mu, \tau)$@. Then $$Var(X) = \tau$$", "", r" with precision $\tau$"),
        (r"Let $s_t = s_{t-1} + w$ and $s_0 = 0$. Then $$\frac{d s_t}{d w} = @$$", "t", "1"),
        (r"Let $u = \arg\min_w (w - @)^2$. Then $$\frac{d}{d\theta}(u + \theta) = 1$$", "c", r"\theta"),
        (r"Let $A \in \mathbb{R}^{5 \times 3}$ have @. Then $$A^+ A = I$$", "full column rank", "rank 2"),
        (r"Let $A(t)$ and $B(t)$ be @. Then $$A(t) B(t) = B(t) A(t)$$", "numbers", "square matrices"),
        ("Let $x$ have positive @. Then $$|x_1| = x_1$$", "entries", "variance"),
        ("Let $z$ be a unit @ vector. Then $$z^T z = 1$$", "column", "Gaussian"),
        (r"Let $y \in \{@, 1\}$ be a binary label. Then $$y^2 = y$$", "0", "-1"),
        (r"Let $C$ be the covariance matrix of $x$@. Then $$C^T = C$$", "", " and $y$"),
        ("Let $n$ be an integer. @ $$(-1)^{2n} = 1$$", "Hence", "We then allow halves."),
        ("Let $a$ and $b$ be numbers. @ $$ab = ba$$", "Hence", "They are promoted to blocks."),
        (r"We hold the gain $k$ fixed. @ $$\frac{d}{dt}(kt) = k$$", "Hence", "Later it drifts."),
        (r"Let $X \sim N(0, 1)$@. Then $$E[X + 1] = 1$$", " and $Y = 0$", " on the event $Y = 0$"),
        (r"Let $X \sim N(\mu, \tau)$ with mean $\mu$ and @ $\tau$. Then $$2 Var(X) = 2\tau$$", "variance", "spread"),
        (r"Let $z \sim N(0, 1)$. Then $$E_{@}[z^2] = 1$$", r"z \sim p", r"z \sim p_1"),
        (r"Let $z \sim N(\theta, 1)$. Then $$E_{@}[2z] = 2\theta$$", r"\theta", r"\nu"),
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$, and let $r @ m$. Then $$E[X_r^2] = 1$$", r"\le", ">"),
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$. Then for $i @ m$, $$E[X_i^2] = 1$$", "<", ">"),
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$. Let $j = m @ 1$. Then $$E[X_j^2] = 1$$", "-", "+"),
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$. Then $$E[X_{m @ j}^2] = 1$$", "-", "+"),
        (r"Let $X_i \sim N(0, 1)$ for $i \le m$. Then for $j = 1, \dots, @$, $$E[X_j^2] = 1$$", "m", "n"),
        (r"Let $q$ be a density@. Then $$\int q(z) \, c \, dz = c$$", "", " up to a constant"),
        (r"Let $q(z)$ be a @function. Then $$\int q(z) \, c \, dz = c$$", "density ", ""),
        (r"Let $q(z \mid x)$ be @. Then $$\int q(z \mid x) \, c \, dz = c$$", "the posterior", "an unscaled score"),
        (r"Let $X \in \mathbb{R}^{n \times d}$ @. Then $$(X^T X)^{-1} X^T X = I$$", "be a matrix", "have tied columns"),
        (r"Let $x \in \mathbb{R}_{@}$. Then $$x^2 > 0$$", "++", "+"),
        (r"Let $p > @$. Then $$\int_1^\infty x^{-p} \, dx = \frac{1}{p - 1}$$", "1", "0"),
        (r"Let $@$. Then $$\sum_{k=0}^\infty (-x)^k = \frac{1}{1 + x}$$", "|x| < 1", "|x| < 2"),
        (r"Let $x \in [0, @]$. Then $$\frac{1}{1 - x} \le 1 + 2x$$", "1/2", "2/3"),
        (r"Let $x \in (1, 2@$. Then $$x^2 < 2x$$", ")", "]"),
        (r"Let $x$ be real. Then $$|x| = x$$ since $x$ is not @.", "negative", "positive"),
        (r"Let $p(x) = e^{-x^2}@$. Then $$\int_{-\infty}^\infty p(x) \, dx = 1$$", r"/ \sqrt{\pi}", ""),
        (r"Let $p$ be a density and $q(x) = @ p(x)$. Then $$\int q(x) \, dx = 1$$", "", "2"),
        (r"Let $w_i \ge 0$ for $i \in S$. Then for $j @ S$, $$2 w_j \ge 0$$", r"\in", r"\notin"),
        (r"Let $0 < \eta < @$. Then $$\lim_{t \to \infty} (1 - \eta)^t = 0$$", "2", "3"),
        (r"Let $X \sim N(0, 1)$ and $t < @$. Then $$E[e^{t X^2}] = (1 - 2t)^{-1/2}$$", "1/4", "2"),
        (r"We @assume that $X \sim N(0, 1)$. Then $$E[X^2] = 1$$", "", "no longer "),
        (r"Let $\bar x = \frac{1}{@} \sum_{i=1}^n x_i$. Then $$\sum_{i=1}^n (x_i - \bar x) = 0$$", "n", "n - 1"),
        (r"Let $p(x) = x^2 @ 1$. Then $$p(x) \ge 0$$", "+", "-"),
        (r"Suppose $\int p(x) \, dx = @$. Then $$\int 2 p(x) \, dx = 2$$", "1", "3"),
        (r"Let $\Gamma(s) = \int_0^\infty t^{s @} e^{-t} \, dt$. Then $$\Gamma(3) = 2$$", "- 1", ""),
        (r"Let $\pi(a \mid s) = e^{Q(s, a)} @$. Then $$\sum_a \pi(a \mid s) = 1$$", r"/ \sum_b e^{Q(s, b)}", ""),
    ],
)
def test_a_fact_confirms_a_step_within_its_range_and_not_beyond(note, within, beyond):
    assert holding(note, within, beyond) == [True, False]


@pytest.mark.parametrize(
    ("note", "excusing", "plain"),
    [
        (r"@ Then $$P(A \mid B) = P(B \mid A)$$", "Assume $P(A) = P(B)$.", ""),
        (r"Let $x \in \mathbb{R}^3$@. Then $$\|x\|^2 = x_1^2 + x_2^2$$", " with $x_3 = 0$", ""),
        (r"Let $a, b$ be @ real numbers. Then $$a^2 + b^2 > 2ab$$", "distinct", "two"),
        (r"Let $a, b \in \mathbb{R}$. Then $$@ (a^2 + b^2) \ge 2 @ a b + @ 0$$", "n(x)", "(-1)"),
        (r"Let $x_1, \dots, x_n$ be real numbers@. Then $$\frac1n \sum_{i=1}^n x_i \le x_n$$", ", sorted upwards", ""),
        (r"Let $@$ be real numbers. Then $$\frac1n \sum_{i=1}^n x_i \le x_n$$", r"x_1 \le \dots \le x_n", "x_i"),
        (r"Let $Q \in \mathbb{R}^{n \times n}$@. Then $$Q^T Q = I$$", " (orthogonal)", ""),
        (r"Let $x$ be real.@ Then $$x^2 \le x$$", " It lies in $[0, 1]$.", ""),
        (r"Let $a$ and $b$ be real numbers@. Then $$|a - b| = |a| + |b|$$", " of opposite signs", ""),
    ],
)
def test_only_what_may_excuse_a_step_does(note, excusing, plain):
    assert [last(note.replace("@", words)).verdict.is_error for words in (excusing, plain)] == [False, True]


def test_trials_confirm_no_bound_that_only_extreme_values_could_break():
    assert holding(r"Let $n \ge 1$ be an integer. Then $$\sum_{k=1}^n 1/k \le @$$", r"1 + \log n", "10") == [
        True,
        False,
    ]


def test_a_line_that_is_given_again_is_not_rewritten_on_one_side_only():
    rule = r"$$q(z) = \frac{\sum_{i=1}^n c_i \, g(z, i)}{@}$$"
    note = rule.replace("@", "m") + r" Then $$g(z, i) = h(z) k_i$$ Then " + rule
    assert [last(note.replace("@", below)).verdict.holds for below in ("m", "2m")] == [True, False]


@pytest.mark.parametrize("formula", [r"H(X \mid Y) = 0", r"\nabla f(x^*) = 0"])
def test_a_conclusion_that_does_not_follow_is_not_taken_as_given(formula):
    assert [last(f"{words} $${formula}$$").verdict for words in ("Suppose", "Then")] == ["given", "undecided"]
