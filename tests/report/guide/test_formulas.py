import pytest

from derive.derivation import A, B
from derive.language import build as b
from derive.report.guide import formulas
from derive.report.values import excerpt, rounded, told_apart, value_latex

n = b.size("n")
S, w, c = b.matrix("S", n, n), b.vector("w", n), b.scalar("c")


def marks(formula, other):
    return [part.latex for part in formulas.marked(formula, other) if part.marked]


def leaves(group):
    return [leaf for item in group.items for leaf in (leaves(item) if isinstance(item, formulas.Group) else [item])]


def test_only_the_difference_is_marked():
    assert marks(w + S * w, w - S * w) == ["+"]
    assert marks(c * S.inv() * w, c * w) == ["S^{-1}"]
    assert marks(b.maximum(0, 1 - c), 1 - c) == [r"\max ( 0 ,", ")"]
    assert marks(c * w, c * S.inv() * w) == marks(c * w, c * w) == []


def test_grouping_loses_nothing_and_keeps_a_short_formula_whole():
    term = c * (S.T * S * w - S.inv() * w)
    parts = formulas.parts(b.equal(term + term, 2 * term + term - term))
    pieces = leaves(formulas.grouped(parts))
    assert 1 < len(pieces) < len(parts)
    assert " ".join(piece.latex for piece in pieces) == " ".join(part.latex for part in parts)
    assert len(leaves(formulas.grouped(formulas.parts(S * w + w)))) == 1


def test_quotation_marks_curl_in_prose_but_not_in_mathematics():
    assert formulas.segments("Read 'it' as $f'$'s") == [("Read ‘it’ as ", False), ("f'", True), ("’s", False)]


def test_sources_are_cited_by_notes():
    assert formulas.cited(B(7) + A(32, 30)) == "notes A, lines 30, 32; notes B, line 7"


def test_rounding_hides_noise_but_never_a_difference():
    assert rounded([1.0, 1e-17, 2 / 3]) == [1, 0, 0.6667]
    assert told_apart(1.0000001, 1.0) == (1.0000001, 1)
    assert excerpt([[1e-9, 2.0], [3.0, 4.0], [5.0, 6.0]], 1e-6) == r"(0,\, 2,\, 3,\, 4,\, \dots)"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (2.5e-7, r"2.5 \times 10^{-7}"),
        (float("-inf"), r"-\infty"),
        ([1, 2], r"\begin{bmatrix} 1 \\ 2 \end{bmatrix}"),
        ([[1, 2]], r"\begin{bmatrix} 1 & 2 \end{bmatrix}"),
    ],
)
def test_values_as_latex(value, expected):
    assert value_latex(value) == expected
