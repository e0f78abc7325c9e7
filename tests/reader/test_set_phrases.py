"""Listed eigenvalues, minimisers, and results that a note draws from a definition or a named theorem."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (
            r"Let $A$ be symmetric with eigenvalues $\lambda_1, \dots, \lambda_n$. "
            r"Then $$tr(A^2) = \sum_{i=1}^n \lambda_i^@$$",
            "2",
            "3",
        ),
        (
            r"Let $A$ be symmetric with eigenvalues $\lambda_1 @ \dots @ \lambda_n$. "
            r"Then $$x^T A x \le \lambda_1 x^T x$$",
            r"\ge",
            r"\le",
        ),
        (
            r"Let $A$ be symmetric with eigenvalues $\mu_1 \le \dots \le \mu_d$. Then $$x^T A x \le \mu_@ x^T x$$",
            "d",
            "1",
        ),
        (
            r"Let $S \succ 0$. Let $c_1, \dots, c_d$ be the eigenvalues of $S$. Then $$\log \det S = \sum_i @ c_i$$",
            r"\log",
            "",
        ),
        (
            r"Let $A \in \mathbb{R}^{m \times n}$ have singular values $s_1 \ge \dots \ge s_n$. "
            r"Then $$\|Ax\| \le s_@ \|x\|$$",
            "1",
            "n",
        ),
        (
            r"设 $A$ 是对称矩阵，$A$ 的特征值为 $\lambda_1, \dots, \lambda_n$。则 $$\det A = \@_{i=1}^n \lambda_i$$",
            "prod",
            "sum",
        ),
    ],
)
def test_listed_eigenvalues_are_those_of_the_matrix(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (
            r"Let $f$ be $\mu$-strongly convex with minimiser $x^*$. Then $$f(x) - f(x^*) \ge @ \|x - x^*\|^2$$",
            r"\mu/2",
            r"\mu",
        ),
        (
            r"Let $f$ be convex and $L$-smooth with minimizer $u$. Then $$\|\nabla f(x)\|^2 \le @L (f(x) - f(u))$$",
            "2",
            "",
        ),
        (
            r"Let $f$ be convex. Let $x^*$ be the minimiser of $f$@. Then $$\nabla f(x^*) = 0$$",
            "",
            r", where $x \in C$",
        ),
        (r"Let $f$ be convex and $x^* = \arg\min_{x \in @} f(x)$. Then $$f(x^*) \le f(y)$$", r"\mathbb{R}^n", "C"),
        (r"Let $f: @ \to \mathbb{R}$ be convex with minimiser $x^*$. Then $$f(x^*) \le f(y)$$", r"\mathbb{R}^n", "C"),
        (r"设 $f$ 是凸函数，$x^*$ 是 $f$ 的最@值点。则 $$f(x^*) \le f(y)$$", "小", "大"),
        (r"Let $f$ be $\mu$-strongly convex. Then $$f(x) - f(y) \le \frac{1}{@\mu} \|\nabla f(x)\|^2$$", "2", "4"),
        (r"Let $f$ be convex on $@$. Then $$f((x + y)/2) \le (f(x) + f(y))/2$$", r"\mathbb{R}^n", r"\mathbb{R}_+"),
        (r"设 $f$ 是 $@$ 上的凸函数。则 $$f((x + y)/2) \le (f(x) + f(y))/2$$", r"\mathbb{R}^n", "[0, 1]"),
    ],
)
def test_a_function_of_a_class_meets_its_bounds(note, true, false):
    assert holding(note, true, false) == [True, False]


def test_what_only_a_global_minimum_gives_is_no_error():
    step = r"\|\nabla f(x)\|^2 \le 2L (f(x) - f(x^*))"
    facts = ("Let $x^*$ be the minimiser of $f$.", r"Let $x, x^* \in \mathbb{R}^n$.")
    notes = (f"Let $f$ be $L$-smooth. {fact} Then $${step}$$" for fact in facts)
    assert [last(note).verdict.is_error for note in notes] == [False, True]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        ("Let $a > 0$ and $x = a z + b$. Then $$z = (x @ b) / a$$", "-", "+"),
        (r"Let $0 < a_t < 1$ and $x_t = \sqrt{a_t} x_0 + u$. Then $$x_0 = (x_t - u) / @$$", r"\sqrt{a_t}", "a_t"),
        (r"Let $v^T v = 1$ and $Cv = \lambda v$. Then $$@ v^T C v = \lambda$$", "", "2"),
        (r"Let $a, b > 0$. By AM-GM, $$a + b \ge @ \sqrt{ab}$$", "2", "3"),
        (
            r"Let $X \ge 0$ be a random variable with finite mean. Let $a > 0$. Then $$P(X \ge a) \le E[X] / a@$$",
            "",
            "^2",
        ),
    ],
)
def test_a_result_is_judged_and_not_taken_as_given(note, true, false):
    found = [last(note.replace("@", words)).verdict for words in (true, false)]
    assert found[0].holds
    assert not found[1].holds and found[1] != "given"


@pytest.mark.parametrize(
    ("concludes", "lays_down"),
    [("By Young's inequality,", "By assumption,"), ("We get the inequality", "We get the constraint")],
)
def test_a_theorem_leads_to_a_claim_and_an_assumption_does_not(concludes, lays_down):
    note = r"Let $a, b \in \mathbb{R}$ and $c > 0$. @ $$a b \le c a^2 / 2 + b^2 / (4 c)$$"
    assert [last(note.replace("@", words)).verdict for words in (concludes, lays_down)] == ["refuted", "given"]
