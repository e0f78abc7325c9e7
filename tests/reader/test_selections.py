"""A fact serves only the members that its condition selects, however the condition is typed."""

import pytest

from tests.reader.judging import holding, last

FIRST = r"|u_1| + c = u_1 + c"
ALL = r"\sum_{i=1}^n |u_i| = \sum_{i=1}^n u_i"


@pytest.mark.parametrize("step", [FIRST, ALL])
@pytest.mark.parametrize(
    "typed",
    [
        r"i \in [@..n]",
        r"i \in [@:n]",
        r"i \in \{@..n\}",
        r"i \in @:n",
        r"i = @:n",
        r"i = \overline{@,n}",
        r"i \in \llbracket @, n \rrbracket",
        r"i \in [\![@, n]\!]",
        r"i \in [@, n]",
        r"i \in \mathbb{N}_{\ge @}",
        r"j, i \ge @",
        r"@ \le j, i \le n",
    ],
)
def test_a_range_has_its_ends(typed, step):
    assert holding(f"Let $u_i > 0$ for all ${typed}$. Then $${step}$$", "1", "2") == [True, False]


@pytest.mark.parametrize("step", [FIRST, ALL])
@pytest.mark.parametrize(
    "typed",
    [
        r"i \in [n] \setminus \{1\}",
        r"i \in (1, n]",
        r"i = 0, 2, 4, \ldots, n",
        r"i = 2:2:n",
        r"i = k, \ldots, n",
        r"i \in S",
        r"i \in \mathcal{I}",
        r"i \notin S",
        r"i \in 2\mathbb{N}",
        r"i \in \{j : j > 1\}",
        r"i \equiv 0 \pmod 2",
        r"2 \mid i",
        r"i = 2k",
        r"i \ne j",
        r"y_i = 1",
    ],
)
def test_any_other_condition_leaves_members_out(typed, step):
    assert holding(f"Let $u_i > 0$ for $@$. Then $${step}$$", r"i \in [n]", typed) == [True, False]


@pytest.mark.parametrize(
    ("condition", "inside", "outside"),
    [
        (r"i \in S", r"i \in S", r"i \in T"),
        (r"i \in S", r"i \in S", r"i \notin S"),
        (r"i \ne j", r"i \ne j", r"i \ne k"),
        (r"i \ne j", r"i < j", r"i \le j"),
        (r"i < j", r"i < j", r"i > j"),
        (r"y_i = 1", r"i : y_i = 1", r"i : y_i = 0"),
    ],
)
def test_a_sum_must_have_the_same_condition(condition, inside, outside):
    note = rf"Let $u_i > 0$ for ${condition}$. Then $$\sum_{{@}} |u_i| = \sum_{{@}} u_i$$"
    assert holding(note, inside, outside) == [True, False]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $A_{ij} > 0$ for $i > j$. Then $$|A_{@}| + c = A_{@} + c$$", "21", "12"),
        (r"Let $A_{ij} > 0$ for $i > j$. Then $$|A_{@}| + c = A_{@} + c$$", "ij", "ji"),
        (r"Let $A_{ij} > 0$ for $(i, j) \in E$. Then $$|A_{@}| + c = A_{@} + c$$", "ij", "12"),
        (r"Let $u_i > 0$ for $i \ne j$. Then for $k \ne @$, $$|u_k| + c = u_k + c$$", "j", "l"),
        (r"Let $x_i^T x_j = 0$ for $i \ne j$. Then $$x_1^T x_@ + x_1^T x_2 + c = c$$", "3", "1"),
        (r"Let $x_i^T x_j = 0$ for $i \ne j$. Then $$x_@ + c = c$$", "i^T x_j", "k^T x_l"),
        (r"Let $S = \{@, \ldots, n\}$ and $u_i > 0$ for $i \in S$. Then $$" + ALL + "$$", "1", "2"),
        (r"Let $a, b \in \mathbb{R}^n$ and $a_i = b_i$ for $i \le @$. Then $$a^T b = b^T b$$", "n", "k"),
        (r"Let $f(x) = x$ for $x \ne @$. Then $$f(1) + c = 1 + c$$", "0", "1"),
        (r"Let $f(x) = x$ for $x \in @$. Then $$f(-1) + c = c - 1$$", "[-1, 3]", r"[0, 1] \cup [2, 3]"),
        (r"Let $f(x) = x$ for $x \in \mathbb{Z}$. Then $$f(@) + c = @ + c$$", "2", "1/2"),
        (r"Let $E[g_i] = @$. Then $$E[g_1] + c = @ + c$$", r"\mu", "i"),
    ],
)
def test_one_member_must_meet_the_condition(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    ("said", "left", "true", "false"),
    [
        ("be diagonal with", r"v^T D v", r"\sum_{i=1}^n h_i v_i^2", r"\sum_{i=1}^n h_i v_i"),
        ("with", r"\operatorname{tr}(D)", r"\sum_{i=1}^n h_i", r"\det(D)"),
        ("with", r"\mathbf{1}^T D \mathbf{1}", r"\mathbf{1}^T D^T \mathbf{1}", r"n \sum_{i=1}^n h_i"),
        ("with", r"\mathbf{1}^T D \mathbf{1}", r"\mathbf{1}^T D^T \mathbf{1}", r"\sum_{i=1}^n h_i"),
    ],
)
def test_a_formula_for_the_diagonal_is_for_no_other_entry(said, left, true, false):
    note = rf"Let $D \in \mathbb{{R}}^{{n \times n}}$ {said} $D_{{ii}} = h_i$. Then $${left} = @$$"
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $w(k) = 2^k$ for $k = 1, \dots, 5$. Then $$\sum_{k=@}^5 w(k) = \sum_{k=@}^5 2^k$$", "1", "0"),
        (r"Let $k = 1, \dots, 5$. Then $$\sum_{k=1}^@ \min(k, 5) = \sum_{k=1}^@ k$$", "5", "9"),
        (r"Let $k \in \mathbb{N}$. Then $$\sum_{k=@}^5 |k| = \sum_{k=@}^5 k$$", "1", "-3"),
        (r"Take $y$. Then $$\sum_{k=@}^n \max(1, \sum_{j=1}^k 1) = \sum_{k=@}^n k$$", "1", "0"),
    ],
)
def test_a_counter_has_the_range_of_its_own_sum(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $x^2 + y^2 = 1$. Then $$\int_0^1 (x^2 + y^2) @ \, d@ = \int_0^1 @ \, d@$$", "t", "x"),
        (r"Let $x^2 = 4$. Then $$\frac{d}{d@} (@ x^2 + @) = \frac{d}{d@} (5@)$$", "t", "x"),
        (r"Suppose $e^x = 2$. Then $$\frac{d}{d@} (@ e^x) = \frac{d}{d@} (2@)$$", "t", "x"),
        (r"Let $u > 2$. Then $$\min_{@ \in [0, 5]} (@ + |u - 2|) = \min_{@ \in [0, 5]} (@ + u - 2)$$", "t", "u"),
        (r"Let $\|w\| = 1$. Then $$\max_{\|@\| \le 2} @^T w \|w\|^2 = \max_{\|@\| \le 2} @^T w \|w\|$$", "v", "w"),
        (r"Let $t \in [0, \pi]$. Then $$\int_0^{@} |\sin t| \, dt = \int_0^{@} \sin t \, dt$$", r"\pi", r"2\pi"),
        (r"Take $y$. Then $$\sum_{z=1}^3 @ + y = 14 + y$$", "z^2", r"E_{z \sim N(0, 1)}[z^2]"),
        (
            r"Suppose $x^2 = x$. Then $$\mathrm{Var}_{@ \sim N(0, 1)}(@ x^2) = \mathrm{Var}_{@ \sim N(0, 1)}(@ x)$$",
            "z",
            "x",
        ),
        (r"Suppose $e^t = 2$. Then $$(@ e^t)|_{@=0}^{@=1} = (2@)|_{@=0}^{@=1}$$", "s", "t"),
        (r"Let $f(a) = g(a)$. Then $$f(@) + c = g(@) + c$$", "a", "b"),
        (
            r"Let $m(a) = E_{z \sim N(0, 1)}[(z - a)^2]$. Then $$m(@) + c = E_{z \sim N(0, 1)}[(z - @)^2] + c$$",
            "b",
            "z",
        ),
        (r"Let $a_n \ge 0$ for $n \ge 3$. Then $$\sup_{n \ge @} |a_n| = \sup_{n \ge @} a_n$$", "3", "1"),
        (r"Let $a_n \ge 0$ for $n \ge 3$. Then $$\sum_{@ \le n \le 9} |a_n| = \sum_{@ \le n \le 9} a_n$$", "3", "2"),
        (r"Let $a_n \ge 0$ for $n @ 9$. Then $$\lim_{n \to \infty} |a_n| = \lim_{n \to \infty} a_n$$", r"\ge", r"\le"),
        (r"Take $y$. Then $$\arg\max_k (r@ + f(k)) = \arg\max_k f(k)$$", "", "_k"),
        (r"Take $y$. Then $$\arg\max_{t \in [0, 5]} |@| = \arg\max_{t \in [0, 5]} (@)$$", "e^t", "1 - t"),
        (r"Let $a_i > 0$ for $i \le k$. Then $$\sum_{i @ k} |a_i| = \sum_{i @ k} a_i$$", "<", ">"),
        (
            r"Let $a_i > 0$ for $i \le 3$. Then $$\sum_{i \in \{1, @, 2\}} |a_i| = \sum_{i \in \{1, @, 2\}} a_i$$",
            "3",
            "7",
        ),
        (r"Let $a_i > 0$ for $i \ge @$. Then $$E_{i \sim U}[|a_i|] = E_{i \sim U}[a_i]$$", "1", "2"),
        (
            r"Let $a_i > 0$ for $i \le @$. Then $$\sum_{i=1}^n \sum_{j=1}^i |a_j| = \sum_{i=1}^n \sum_{j=1}^i a_j$$",
            "n",
            "k",
        ),
        (r"Let $D(a) = \frac{d}{dx}(ax)$. Then $$\int_0^1 D(@) \, d@ = \int_0^1 \frac{d}{dx}(@ x) \, d@$$", "t", "x"),
    ],
)
def test_what_is_said_of_a_letter_ends_where_it_runs(note, true, false):
    assert holding(note, true, false) == [True, False]


def test_a_limit_with_no_point_is_left_open():
    note = r"Let $a_i > 0$ for $i > 2$. Then $$\lim@ |a_i| = \lim@ |a_i + 0|$$"
    assert last(note.replace("@", r"_{i \to \infty}")).verdict.holds
    assert not last(note.replace("@", "").replace("+ 0", "+ 1")).verdict.holds


def test_a_bound_on_each_entry_may_explain_one_on_the_whole():
    note = r"Let $u, v \in \mathbb{R}^3$@. Then $$\|u\|_2 \le \|v\|_2$$"
    sequels = (r" and $\|u\|_2 \ge 2 \|v\|_2$", r" and $|u_i| \le |v_i|$ for all $i$")
    assert [last(note.replace("@", own)).verdict.is_error for own in sequels] == [True, False]


def test_a_step_that_needs_a_formula_for_some_entries_is_no_error():
    note = r"Let $A, B \in \mathbb{R}^{n \times n}$@. Then $$A B = A B^T$$"
    sequels = ("", r" and $B_{i,i+1} = 0$")
    assert [last(note.replace("@", own)).verdict.is_error for own in sequels] == [True, False]
