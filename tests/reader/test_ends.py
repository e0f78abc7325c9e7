"""A strict comparison or a jump can fail at one value alone, such as a probability of 0 or a singular matrix."""

import pytest

from tests.reader.judging import holding, last


@pytest.mark.parametrize(
    "note",
    [
        r"Let $A$ be an event. Then $$P(A) @ 0$$",
        r"For events $A$ and $B$, $$P(A) + P(B) @ P(A \cup B)$$",
        r"We have $$\sum_y p(x, y) @ 0$$",
        r"For a policy, $$\pi(a|s) @ 0$$",
        r"We have $$\int_D e^{f(x)} dx @ 0$$",
        r"Let $\sigma^2$ be the variance. Then $$2\sigma^2 @ \sigma^2$$",
        r"Let $\Sigma$ be a covariance matrix. Then $$\operatorname{tr} \Sigma @ 0$$",
        r"Let $\Sigma$ be a covariance matrix and $x \neq 0$. Then $$x^T \Sigma x @ 0$$",
        r"Let $x > 0$. Then $$x \log x @ -1/e$$",
    ],
)
def test_a_bound_that_is_reached_is_not_strict(note):
    assert holding(note, r"\geq", ">") == [True, False]


@pytest.mark.parametrize(
    ("note", "open_end", "closed_end"),
    [
        (r"Let $p \in @$. Then $$\operatorname{sign}(p) = 1$$", "(0, 1)", "[0, 1]"),
        (r"Let $p \in @$. Then $$p(1 - p) \neq 0$$", "(0, 1)", "[0, 1]"),
        (r"Let $v$ be a @ variance. Then $$2v > v$$", "positive", ""),
        (r"Let $\sigma^2 @$ be the variance. Then $$2\sigma^2 > \sigma^2$$", "> 0", ""),
        (r"Let $\Sigma$ be a @ covariance matrix. Then $$\det \Sigma > 0$$", "positive definite", ""),
        (r"Let $\Sigma$ be a @ covariance matrix. Then $$\det \Sigma > 0$$", "nonsingular", "positive"),
        (r"Let $\Sigma$ be a covariance matrix. Then $$\Sigma @ \succ 0$$", "+ I", ""),
        (r"Let $\Sigma$ be a covariance matrix and $x \neq 0$. Then $$x^T \Sigma@ x > 0$$", "^{-1}", ""),
        (r"Let $n \geq @$ be an integer. Then $$\sum_{i=1}^n 2^i \geq 2$$", "1", "0"),
        (r"We have $$\operatorname{sign}(@ - \sin x) = 1$$", "2", "1"),
        (r"We have $$\mathbb{1}[\sin x \geq @] = 0$$", "2", "1"),
        (r"Let $p \in @$. Then $$\sum_{k=1}^\infty p (1 - p)^k = 1 - p$$", "(0, 1]", "[0, 1]"),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$ be positive @. Then "
            r"$$\lim_{\lambda \to 0^+} \operatorname{tr}(A (A + \lambda I)^{-1}) = n$$",
            "definite",
            "semidefinite",
        ),
        (r"For $x @ 0$, $$\log(1 + x) < x$$", ">", r"\geq"),
    ],
)
def test_a_step_holds_at_every_end_that_the_note_allows(note, open_end, closed_end):
    assert holding(note, open_end, closed_end) == [True, False]


def test_a_jump_at_a_probability_of_zero_is_not_passed_over():
    assert holding(r"We have $$\mathbb{1}[@ > 0] = 1$$", "e^x", "p(x)") == [True, False]


def test_a_strict_bound_on_probabilities_is_no_error():
    assert not last(r"We have $$p(x|y) > 0$$").verdict.is_error


def test_an_empty_sum_meets_its_closed_form():
    assert holding(r"Let $n \geq 0$ be an integer. Then $$\sum_{i=1}^n 2^i = 2^{n+1} - @$$", "2", "1") == [True, False]


@pytest.mark.parametrize(
    ("note", "denial"),
    [
        (r"Let $A$ be positive definite@. Then $$\operatorname{tr}(A) > \log \det(A) + n$$", " and not the identity"),
        (r"Let $A \in \mathbb{R}^{n \times n}$ be @ invertible. Then $$\det(2A) = \det(A)$$", "not"),
    ],
)
def test_what_the_note_rules_out_is_no_counterexample(note, denial):
    assert not last(note.replace("@", denial)).verdict.is_error
    assert not last(note.replace("@", "")).verdict.holds


@pytest.mark.parametrize(
    ("note", "words"),
    [
        (r"Let $x \in \mathbb{R}^n$@. Then $$\|x\|_1 = \|x\|_2$$", " have at most one nonzero entry"),
        (r"Let $k$ be an integer@. Then $$\int_0^{2\pi} \cos(kx) \, dx = 0$$", " that does not vanish"),
        (
            r"Let $A \in \mathbb{R}^{n \times n}$ be positive definite@. Then "
            r"$$\operatorname{tr}(A) + \operatorname{tr}(A^{-1}) > 2n$$",
            ", other than $I$",
        ),
    ],
)
def test_unread_words_at_the_end_of_a_declaration_may_rule_a_counterexample_out(note, words):
    assert [last(note.replace("@", own)).verdict.is_error for own in (words, "")] == [False, True]


@pytest.mark.parametrize("words", [", excluding $I$", " but not $I$", " (except $I$)", ", with $I$ excluded"])
def test_any_unread_afterthought_may_rule_a_counterexample_out(words):
    note = r"Let $A \in \mathbb{R}^{n \times n}$ be positive definite@. Then $$\operatorname{tr}(A + A^{-1}) > 2n$$"
    assert [last(note.replace("@", own)).verdict.is_error for own in (words, "")] == [False, True]


@pytest.mark.parametrize(("name", "is_error"), [("rank", False), ("cond", False), ("tr", True)])
def test_a_function_with_a_name_and_no_formula_is_not_just_any(name, is_error):
    note = r"Let $X \in \mathbb{R}^{n \times n}$. Then $$\operatorname{@}(2X) = \operatorname{@}(X)$$"
    assert last(note.replace("@", name)).verdict.is_error is is_error


def test_an_edit_is_not_offered_for_a_fault_that_its_trial_would_miss():
    assert "holds with" not in last(r"Let $x \in \mathbb{R}^n$ be nonzero. Then $$x^T x \neq 0$$").reason


def test_a_hint_for_a_step_that_fails_at_one_value_is_true():
    assert "symmetric" not in last(r"Let $A$ be positive semidefinite. Then $$\det(A) > 0$$").reason
    assert "a > 0" in last(r"Let $a \ge 0$. Then $$\lim_{t \to \infty} e^{-at} = 0$$").reason


def test_a_value_of_a_function_may_rule_a_counterexample_out():
    note = r"Let $f: \mathbb{R} \to \mathbb{R}$ be convex@, $x \in \mathbb{R}$ and $0 \le t \le 1$. "
    note += r"Then $$f(tx) \le t f(x)$$"
    assert [last(note.replace("@", own)).verdict.is_error for own in (" with $f(0) = 0$", "")] == [False, True]


def test_a_limit_does_not_say_that_a_function_is_smooth():
    note = r"Let $f$ be @. Then $$\lim_{h \to 0^+} \frac{f(x + h) - 2f(x) + f(x - h)}{h} = 0$$"
    assert holding(note, "differentiable", "convex") == [True, False]


def test_nested_series_are_not_swapped_as_finite_sums_are():
    note = r"Then $$\sum_{i=1}^\infty \sum_{j=1}^@ a_{ij} = \sum_{j=1}^@ \sum_{i=1}^\infty a_{ij}$$"
    assert holding(note, "n", r"\infty") == [True, False]


def test_trials_at_small_sizes_confirm_no_constant_that_a_size_could_outgrow():
    note = r"Let $A \in \mathbb{R}^{m \times n}$. Then $$@$$"
    assert holding(note, r"\|A\|_2 \le \|A\|_F", r"\|A\|_F \le 3 \|A\|_2") == [True, False]


def test_trials_confirm_no_limit_of_the_tail_of_any_law():
    assert not last(r"Let $X$ be random. Then $$\lim_{t \to \infty} \min(1, t^2 P(|X| > t)) = 0$$").verdict.holds


def test_a_range_for_the_entries_may_rule_a_counterexample_out():
    note = r"Let $A \in \mathbb{R}^{n \times n}$@. Then $$|\det A| \le n^{n/2}$$"
    assert [last(note.replace("@", own)).verdict.is_error for own in (" have entries in $[-1, 1]$", "")] == [
        False,
        True,
    ]
