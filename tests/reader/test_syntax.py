"""Spellings that mean the same give one tree, and their near neighbours give another."""

import pytest

from derive.reader.meaning.scope import Scope
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.source import read_text
from derive.reader.syntax.phrase import Phrase


def sides(source):
    found, scope = chains_of(read_text(f"$${source}$$").blocks[0], Scope())
    roles = roles_for(scope, found)
    return [[Phrase.of(side, roles).tree.key for side in chain.sides] for chain in found]


# Spellings of one thing, and last a false friend.
SPELLINGS = {
    "transpose": ["A^T", r"A^\top", r"A^{\mathrm{T}}", r"A^\intercal", r"A^{\mathsf{T}}", "Aᵀ", "A^{-1}"],
    "inverse transpose": ["A^{-T}", r"A^{-\top}", "(A^{-1})^T", "A^T"],
    "trace": ["tr(AB)", "tr AB", r"\mathrm{Tr}[AB]", r"\operatorname{trace}\left(AB\right)", r"\tr(AB)", "tr(A)B"],
    "determinant": [r"\det A", r"\det(A)", r"\mathrm{det}\{A\}", "det(A)", r"\det A^2"],
    "norm": [r"\|x\|", "||x||", r"\lVert x \rVert", r"\left\Vert x \right\Vert", r"\norm{x}", "|x|"],
    "derivative": [
        r"\frac{\partial f}{\partial x}",
        r"\frac{\partial}{\partial x} f",
        r"\frac{\mathrm{d}f}{\mathrm{d}x}",
        r"\partial f/\partial x",
        r"\partial_x f",
        r"\nabla_x f",
        r"\frac{\partial x}{\partial f}",
    ],
    "hessian": [r"\nabla^2 f(x)", r"\nabla\nabla f(x)", r"\nabla f(x)"],
    "bold": [r"\mathbf{x}_i", r"\boldsymbol x_i", r"\bm{x_i}", r"\vec{x}_{i}", "𝐱ᵢ", r"\hat{x}_i"],
    "sample": ["x^{(i)}_j", "x_j^{(i)}", r"x_{j}^{\left(i\right)}", "x_j^i"],
    "entry": ["A_{ij}", "A_{i,j}", "A_{i j}", "A_{ji}"],
    "sum": [r"\sum_{i=1}^n x_i", r"\sum\limits^{n}_{i=1}x_{i}", r"\Sigma_{i=1}^n x_i", r"\prod_{i=1}^n x_i"],
    "dots": [r"x_1 + \cdots + x_n", "x_1 + x_2 + ... + x_n", r"\sum_{k=1}^n x_k", r"x_0 + \dots + x_n"],
    "fraction": [r"\frac12", r"\dfrac{1}{2}", r"{1 \over 2}", "1/2", "½", "2/1"],
    "product": ["ab", r"a \cdot b", "a*b", r"a \times b", r"a\,b", "a/b"],
    "full width": ["(a+b)-c", "（a＋b）−c", r"\big(a+b\big)-c", "(a-b)-c"],
    "bare function": [r"\exp(x)", "exp(x)", r"\mathrm{exp}\,x", "e x p(x)", "ex"],
    "scraped braces": ["(y-x)^2", "(y-x{)}^2", "y-x^2"],
    "variance": [r"\mathrm{Var}(X)", r"\mathbb{V}[X]", r"\operatorname{var}[X]", r"\mathbb{E}[X]"],
    "limits of a bracket": [r"[x^2]_a^b", r"x^2 \Big|_a^b", r"\left. x^2 \right|^b_a", r"[x^2]_b^a"],
    "nested call": ["f(2f(x))", r"f\left(2 f(x)\right)", r"f \cdot (2f(x))"],
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_agree_and_the_false_friend_does_not(name):
    first, *others, false_friend = map(sides, SPELLINGS[name])
    assert others == [first] * len(others)
    assert false_friend != first


@pytest.mark.parametrize(
    ("display", "chains"),
    [
        (r"a &= b \\ &= c", [["a", "b", "c"]]),
        (r"a &= b \\ c &= d", [["a", "b"], ["c", "d"]]),
        (r"a = b, \quad c = d.", [["a", "b"], ["c", "d"]]),
        (r"a &= b \\ &\quad + c \\ &= d", [["a", "(b+c)", "d"]]),
        (r"a &= b && \text{by symmetry} \\ &= c", [["a", "b", "c"]]),
        (r"a = b = \\ = c", [["a", "b", "c"]]),
        (r"a = b \Rightarrow c = d", [["a", "b"], ["c", "d"]]),
        (r"a = \cdots = b", [["a", "b"]]),
        ("令 a=b，则 c=d", [["a", "b"], ["c", "d"]]),
    ],
)
def test_a_display_is_cut_into_chains(display, chains):
    assert sides(display) == chains
