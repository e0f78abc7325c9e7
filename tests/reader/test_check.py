"""What is said of a link, and where: blame, repairs, hints and the limits of a definition."""

import tracemalloc

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text

SQUARE = r"Let $A, B \in \mathbb{R}^{n \times n}$. "


def findings(text, given=""):
    found = check_document(read_text(text), [read_text(given)] if given else [])
    return [finding for finding in found if finding.judgement.verdict != "given"]


def verdicts(text, given=""):
    return [finding.judgement.verdict for finding in findings(text, given)]


def blamed(text):
    errors = [finding for finding in findings(text) if finding.judgement.verdict.is_error]
    return [(text[error.span.start : error.span.end], error.fix) for error in errors]


def test_a_wrong_row_is_blamed_once_and_the_next_is_judged_against_the_last_good_one():
    text = "$$(a+b)^2 = (a+b)(a+b) \\\\\n= a^2 - 2ab + b^2 \\\\\n= b^2 + 2ab + a^2$$"
    assert verdicts(text) == ["proved", "refuted", "proved"]
    assert blamed(text) == [("a^2 - 2ab + b^2", "a^2 + 2ab + b^2")]


def test_a_slip_carried_down_is_blamed_where_it_began():
    text = "$$(a+b)^2 = (a+b)(a+b) \\\\\n= a^2 - 2ab + b^2 \\\\\n= (a-b)^2$$"
    assert blamed(text) == [("a^2 - 2ab + b^2", None)]
    assert "follows from the row before" in findings(text)[-1].judgement.reason


@pytest.mark.parametrize(
    ("wrong", "fix"),
    [
        ("(AB)^T = A^T B^T", "B^T A^T"),
        (r"\nabla_A \mathrm{tr}(AB) = B", "B^T"),
        (r"\det(A^{-1} B) = \det(A) \det(B)", r"\det(A^{-1}) \det(B)"),
        (r"\mathrm{tr}(A + A^T) = 3\mathrm{tr}(A)", r"2\mathrm{tr}(A)"),
        (r"\|A + B\|_F \geq \|A\|_F + \|B\|_F", r"\leq \|A\|_F + \|B\|_F"),
    ],
)
def test_a_repair_is_in_the_authors_notation(wrong, fix):
    assert [offered for _, offered in blamed(f"{SQUARE}$${wrong}$$")] == [fix]


def test_a_repair_never_copies_the_other_side():
    assert blamed(SQUARE + "$$AB = BA$$") == [("BA", None)]


@pytest.mark.parametrize(
    ("before", "verdict"),
    [
        ("", "undecided"),
        ("<!-- derive: $A$ symmetric -->", "proved"),
        ("Here $A$ is a covariance matrix.", "proved"),
        ("设 $A$ 为对称矩阵。", "proved"),
        (SQUARE, "refuted"),
        ("Let $A$ be a matrix, not necessarily symmetric.", "refuted"),
    ],
)
def test_an_unstated_assumption_is_used_only_on_a_hint(before, verdict):
    assert verdicts(before + "\n\n" + r"$$\nabla_x x^T A x = 2Ax$$") == [verdict]


def test_the_hint_that_is_offered_settles_the_link():
    text = r"$$\nabla_x x^T A x = 2Ax$$"
    assert verdicts(f"<!-- derive: {findings(text)[0].hint} -->\n{text}") == ["proved"]


def test_a_given_file_declares_for_the_whole_note():
    text = "# Far below\n" + r"$$\nabla_x x^T A x = 2Ax$$"
    assert verdicts(text, given="Let $A$ be symmetric.") == ["proved"]
    assert verdicts(text, given=SQUARE) == ["refuted"]


def test_unknown_notation_costs_one_formula():
    found = findings(r"$$\mystery{x} = x$$ $$x + x = 2x$$")
    assert [finding.judgement.verdict for finding in found] == ["undecided", "proved"]
    assert r"\mystery" in found[0].judgement.reason


def test_a_false_claim_about_a_square_does_not_define_it():
    assert "proved" not in verdicts("$$x^2 = x \\cdot x + 1$$\n# Next\n" + r"Let $x \in \mathbb{R}$. $$x^2 \ge x$$")


def test_a_new_declaration_ends_the_definition_of_a_square():
    defined = r"Let $s^2 = u^2 + 1$. "
    assert verdicts(defined + r"$$s^2 \ge 1$$") == ["proved"]
    assert "proved" not in verdicts(defined + r"Let $s \in \mathbb{R}$. $$s^2 \ge 1$$")


def test_a_power_after_a_bracket_leaves_a_declared_factor_alone():
    declared = r"Let $\lambda, x \in \mathbb{R}$. "
    assert verdicts(declared + r"$$\lambda (x)^2 = \lambda x x$$") == ["proved"]
    assert verdicts(declared + r"$$\lambda (x)^2 = \lambda^2 x^2$$") == ["refuted"]


@pytest.mark.parametrize(
    "note",
    [
        r"The roots are $x = 2$ and $x = 3$, since $x^2 - 5x + 6 = (x SIGN 2)(x - 3)$.",
        r"Decide whether $(a+b)^2 = a^2 + b^2$. Recall that $(a-b)^2 = a^2 SIGN 2ab + b^2$.",
        r"Decay with $w = (1 - \eta) w = w SIGN \eta w$.",
        r"$$\mathbb{V}_X[x] = \mathbb{E}_X[x^2] SIGN \mathbb{E}_X[x]^2$$",
    ],
)
def test_a_slip_is_not_confirmed_by_what_would_confirm_anything(note):
    assert verdicts(note.replace("SIGN", "-"))[-1] == "proved"
    assert not verdicts(note.replace("SIGN", "+"))[-1].holds


def test_a_bound_concluded_from_declarations_alone_is_judged():
    note = "Let $a > 0$ and $b > 0$. Then $$(a + b) / 2 \\ge \\sqrt{%s}$$"
    assert verdicts(note % "ab") == ["proved"]
    assert verdicts(note % "b") == ["refuted"]


def test_variables_with_other_labels_have_other_laws():
    note = "Let $0 < a < 1$ and $P[x_A = 0] = (1 - a)/2$. Then $P[x_%s = 0] = (1 + a)/2$."
    assert "refuted" not in verdicts(note % "B")
    assert verdicts(note % "A") == ["refuted"]


def test_macros_of_mathtools_are_followed():
    macros = r"""$\DeclarePairedDelimiterX{\inner}[2]{\langle}{\rangle}{#1, #2} \newcommand{\is}{\vcentcolon=}$
    Let $x, y \in \mathbb{R}^n$ and $s \is \inner{x}{y}$. Then $$s + s = %s x^T y$$"""
    assert verdicts(macros % 2) == ["proved"]
    assert verdicts(macros % 3) == ["refuted"]


def test_integrals_nested_too_deeply_stay_within_memory():
    note = r"$$g(s) = \int_0^s \int_0^y g''(x) dx dy \le \int_0^s \int_0^y c \, dx dy$$"
    tracemalloc.start()
    assert "proved" not in verdicts(note)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300e6


def test_a_size_stated_in_terms_of_itself_costs_one_link():
    note = r"Let $a \in \mathbb{R}^{\prod_i a_i}$. $$a^T a = \|a\|^2$$ $$x + x = 2x$$"
    assert verdicts(note) == ["undecided", "proved"]


def test_a_product_that_goes_on_in_the_next_row_is_no_error():
    note = SQUARE + r"$$\begin{aligned} (AB)^T &= B^T \\ & %s \\ &= B^T A^T \end{aligned}$$"
    assert "refuted" not in verdicts(note % "A^T")
    assert "refuted" in verdicts(note % "= B^T")


def test_a_reversed_bound_on_new_symbols_is_turned_and_not_loosened():
    note = r"Let $X$ and $Y$ be discrete random variables, and $H$ the entropy. Then $$H(X|Y) \ge H(X)$$"
    assert [finding.fix for finding in findings(note)] == [r"\le H(X)"]
