"""Subscripts, labels and fonts that change what a letter or a digit stands for."""

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.reader.judging import holding, last


@pytest.mark.parametrize("one", [r"\mathbf{1}", r"\mathbb{1}", "1"])
@pytest.mark.parametrize("event", ["B", "S", "A_1", r"S \cap T"])
def test_the_indicator_of_a_set_has_no_shape(one, event):
    note = rf"Let $B$, $S$, $T$ and $A_1$ be events. Then $${one}_{{{event}}} {one}_{{{event}}} = {one}_{{{event}}}$$"
    assert not last(note).verdict.is_error
    assert not last(rf"Let $B$, $S$, $T$ and $A_1$ be events. Then $$E[{one}_{{{event}}}] + c = 1 + c$$").verdict.holds


@pytest.mark.parametrize(
    ("note", "true", "false"),
    [
        (r"Let $x \in \mathbb{R}^B$. Then $$\mathbf{1}_B^T x = @ \sum_{i=1}^B x_i$$", "", "2"),
        (r"Take $y$. Then $$1_N^T 1_N + y = @ N + y$$", "", "2"),
        (r"Let $1_d$ be the identity matrix and $M \in \mathbb{R}^{d \times d}$. Then $$1_d M + M = @ M$$", "2", "3"),
        (r"Take $y$. Then $$(W^{\text{old}} x)^T = @$$", r"x^T (W^{\text{old}})^T", r"x^T W^{\text{old}}"),
        (r"Let $P^+ = (I - KH) P^-$ and $S = H^T H$. Then $$P^+ + K H P^- = @ P^-$$", "", "2"),
        (r"Let $X \in \mathbb{R}^{n \times p}$, $A = X'X$. Then $$v'Av = @ \|Xv\|^2$$", "", "2"),
        (r"Let $A = B^T B$. Then $$\sigma^2 A + \sigma^2 B = \sigma^2 (A @ B)$$", "+", "-"),
        (r"Let $X$ be a random variable. Then $$\mathbf{E} X^2 @ (\mathbf{E} X)^2$$", r"\ge", r"\le"),
        (r"Let $@(t)$ be a path. Then $$v(2t) + v(3t) = v(5t)$$", "u", "v"),
        (r"Take $y$. Then $$v@ + y = w@ + y$$", r" \cdot 0", "(0)"),
        (r"Let $w[k] = k^2$. Then $$w[3] + c = @ w[1] + c$$", "9", "3"),
        (r"Let $c = a \times b$. Then $$\langle c, d \rangle + y = \langle @, d \rangle + y$$", "c", r"b \times a"),
        (r"@ Let $S$ be a symmetric matrix. Then $$(S + S') v = 2 S v$$", "A prime denotes the transpose.", ""),
        (r"Let $W = (w_{ij})$ be @. Then $$\sum_{i,j} w_{ij} f_i = \sum_{i,j} w_{ij} f_j$$", "symmetric", "square"),
        (r"A prime denotes the transpose. Let $@$ be new and let $S$ be symmetric. Then $$S' + S = 2S$$", "T", "S'"),
        (r"Let $@$ be convex. Then $$(a + b)(x + y) = (a + b) x + (a + b) y$$", "f", "a"),
    ],
)
def test_a_mark_is_read(note, true, false):
    assert holding(note, true, false) == [True, False]


@pytest.mark.parametrize(
    "opening",
    [
        r"Let $a, b \in R$, where $@$ is a ring.",
        r"Let $@ = M_2(\mathbb{R})$ and $a, b \in R$.",
        r"Let $(@, +, \cdot)$ be a ring and $a, b \in R$.",
        r"Write $@$ for the matrix algebra. Let $a, b \in R$.",
    ],
)
def test_a_plain_r_is_the_reals_unless_the_note_speaks_of_it(opening):
    assert holding(f"{opening} Then $$(ab)^2 = a^2 b^2$$", "K", "R") == [True, False]


def test_a_marked_r_may_have_a_formula():
    assert holding(r"Let $@ = \{-1, 0, 1\}$ and $r \in R_+$. Then $$|r| + c = r + c$$", "V", "R_+") == [True, False]


@pytest.mark.parametrize("code", ["`@ += 1j`", "`complex @`", "`def f(@: complex)`", "`@` is a phasor"])
def test_any_code_may_say_what_a_letter_is(code):
    assert holding(f"Take $y$. Here {code}. Then $$|z|^2 + y = z^2 + y$$", "w", "z") == [True, False]


@pytest.mark.parametrize("code", ["`let u = 2*@`", "`u.add_(@)`", "`u` is a function of `@`"])
def test_any_code_may_tie_a_letter(code):
    assert holding(rf"Take $y$. Here {code}. Then $$\frac{{d}}{{dx}}(ux) = u$$", "t", "x") == [True, False]


def test_an_order_is_no_slip_where_a_capital_may_be_a_number():
    note = r"Let $H \in \mathbb{R}^{n \times n}$@ and $x \in \mathbb{R}^n$. Then $$H (R x + R x) = 2 R H x$$"
    sequels = (r", $R \in \mathbb{R}^{n \times n}$", "")
    assert [last(note.replace("@", own)).verdict.is_error for own in sequels] == [True, False]


def test_facts_about_both_a_matrix_and_its_entries_ground_no_error():
    note = r"Let $W = (w_{ij})$ be @ and $w_{ij} \ge 0$. Then $$\sum_{i,j} w_{ij} f_i = \sum_{i,j} w_{ij} f_j$$"
    assert not last(note.replace("@", "symmetric")).verdict.is_error
    assert not last(note.replace("@", "square")).verdict.holds


def test_a_jacobian_is_no_node_of_the_network():
    note = (
        r"Let $x \in \mathbb{R}^d$, $r = \|x\|$, $u = x / r$ and $g = \nabla_u \ell$. "
        r"Let $J = \frac{1}{r}(I - u u^T)$. Then $$\nabla_x \ell = @ J^T g$$"
    )
    assert holding(note, "", "-") == [True, False]


def test_a_bound_by_one_member_is_no_wrong_index():
    note = (
        r"Take $v$. Then $$|\sum_{j \ne k} a_{kj} v_j| \le \sum_{j \ne k} |a_{kj}| |v_j|"
        r" \le |v_k| \sum_{j \ne k} |a_{kj}|$$"
    )
    found = [own.judgement.verdict for own in check_document(read_text(note))]
    assert [(own.holds, own.is_error) for own in found] == [(True, False), (False, False)]


def test_a_constraint_in_a_sentence_is_no_near_identity():
    notes = ("Take $X = U S V^T$, where $U^T U = I$.", r"Take $U \in \mathbb{R}^{n \times n}$. Then $$U^T U = I$$")
    found = ({own.severity for own in check_document(read_text(text))} for text in notes)
    assert [bool(own & {"warning", "error"}) for own in found] == [False, True]
