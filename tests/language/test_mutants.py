import os
import subprocess
import sys

import pytest

from derive.language import build as b
from derive.language.definitions import Definition
from derive.language.mutants import Slip, mutants
from derive.language.printing import text

m, n = b.size("m"), b.size("n")
i, j, k = b.index("i", m), b.index("j", n), b.index("k", n)
X, A, B = b.matrix("X", m, n), b.matrix("A", n, n), b.matrix("B", n, n)
w, y, a = b.vector("w", n), b.vector("y", m), b.scalar("a")


@pytest.mark.parametrize(
    ("kind", "tree", "expected"),
    [
        (Slip.SIGN, X * w - y, {"−Xw − y", "Xw + y"}),
        (Slip.FACTOR, a * w, {"w", "2aw"}),
        (Slip.TRANSPOSE, A.T * w, {"Aw", "(Aᵀ)ᵀw"}),
        (Slip.TRANSPOSE, X.T * y, set()),
        (Slip.ORDER, A * B * w, {"BAw"}),
        (Slip.ORDER, X * w, set()),
        (Slip.INDEX, A[j, k], {"Aⱼⱼ", "Aₖₖ"}),
        (Slip.INDEX, X[i, j], {"X₁ⱼ", "Xᵢ₁"}),
        (Slip.BOUND, b.total(y[i], i), {"Σᵢ₌₂ᵐ yᵢ", "Σᵢ₌₁ᵐ⁻¹ yᵢ"}),
        (Slip.EXPONENT, a**2 * A.inv(), {"aA⁻¹", "a³A⁻¹", "a²A"}),
        (Slip.DROPPED_TERM, X * w - y, {"Xw", "−y"}),
    ],
)
def test_each_kind(kind, tree, expected):
    assert {text(mutant.tree) for mutant in mutants(tree) if mutant.kind is kind} == expected


def test_mutants_are_distinct_and_keep_the_shape():
    tree = (X.T * X + a * b.identity(n)).inv() * X.T * y - w * (w.T * w)
    trees = [mutant.tree for mutant in mutants(tree)]
    assert len(set(trees)) == len(trees) > 10
    assert tree not in trees
    assert {each.shape for each in trees} == {tree.shape}


def test_both_sides_of_a_claim_change_but_no_definition_or_variable_does():
    J = Definition("J(#1)", (w,), b.norm(X * w) ** 2)
    claim = b.equal(b.gradient(J(w), w), 2 * X.T * X * w)
    changed = [mutant.tree for mutant in mutants(claim)]
    assert any(each.left != claim.left for each in changed)
    assert any(each.right != claim.right for each in changed)
    assert all("∇_w J(w)" in text(each) for each in changed)


def test_the_order_does_not_depend_on_hashing():
    program = """
from derive.language import build as b
from derive.language.mutants import mutants
from derive.language.printing import latex
n = b.size("n")
i, j, k, l = (b.index(name, n) for name in "ijkl")
A = b.matrix("A", n, n)
print([latex(each.tree) for each in mutants(A[i, j] * A[k, l])])
"""
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1
