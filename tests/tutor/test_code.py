"""The NumPy code of each kind of node has the value that the numeric witness gives it."""

import ast

import numpy as np
import pytest

from derive.judge import evaluate
from derive.language import build as b
from derive.language.expr import Kind, Symbol
from derive.language.matrices import Apply, Cases, Column, Hadamard, Kronecker, MatrixExp, Norm, Vec
from derive.language.printing import text
from derive.language.printing.code import NoCode, numpy_module

m, n = b.size("m"), b.size("n")
i, j, k = b.index("i", m), b.index("j", m), b.index("k", n)
X, A, x, y, t = b.matrix("X", m, n), b.matrix("A", n, n), b.vector("x", n), b.vector("y", m), b.scalar("t")
z, c = b.family("z", m, n), Symbol("c", kind=Kind.COUNT)
RANDOM = np.random.default_rng(0)
DATA = {X: RANDOM.normal(size=(4, 3)), A: RANDOM.normal(size=(3, 3)), z: RANDOM.normal(size=(4, 3))}
DATA |= {x: RANDOM.normal(size=3), y: RANDOM.normal(size=4), t: 0.7, k: 2}

EXPRESSIONS = [
    x * y.T * X + t * A,
    (x.T * x) * x - (A * x - x),
    y.T * X * (x * x.T),
    x.T * (x / t) / (t * t) * -t,
    (-t) ** 2 - t**-2 + t ** (t + 1) - 2 ** (t**2),
    A**3 * A.inv().T + b.identity(n) * b.det(A) / b.trace(A),
    Hadamard(X * x, y + b.ones(m)) / y**2,
    b.diag(x) * b.diag(A) + b.zeros(n),
    Norm(X) + Norm(X, "1") + Norm(x, "infinity"),
    b.block([[A, x], [x.T, t]]),
    b.block([[x], [t], [y]]),
    b.block([[x.T, 1]]),
    Kronecker(x, X),
    Kronecker(x, y.T),
    Kronecker(x.T, y.T),
    Vec(X),
    MatrixExp(t * A),
    Column(X, k) + X[1, k] * Column(X * A, b.as_expr(1)),
    b.total(Column(X.T, i) * z[i].T * i, i),
    b.total(b.total(b.where(y[i] * y[j], b.unequal(i, j)), j, 2, i), i),
    b.total(y[i + 1] * y[i], i, 1, m - 1),
    b.total(t**c / b.factorial(c) * b.binomial(m, c), c, 0, m),
    b.product(y[i], i) * k,
    b.stack(z[i].T * b.indicator(y[i] > 0), i),
    Cases(((x, t > 1), (-x, t > 0)), 2 * x) * t,
    b.sigmoid(x) + b.maximum(0, x) + b.exp(x) / (b.ones(n).T * b.exp(x)),
    b.gamma(t) * Apply("erf", (t,)) * b.pi,
]


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=text)
def test_the_code_has_the_value_of_the_expression(expr, imported):
    function = imported(numpy_module("value", expr, [*DATA, m, n]))
    found = function(*(value - 1 if symbol == k else value for symbol, value in DATA.items()))
    expected = evaluate(expr, DATA)
    assert np.shape(found) == expected.shape
    assert np.allclose(found, expected)
    assert not np.allclose(found, evaluate(-expr, DATA))


def test_names_become_distinct_identifiers_and_remarks_stay_comments():
    symbols = list(map(b.scalar, [r"\lambda", "np", r"\hat{y}", "x'", "x_1", "x_{1}", "1); import os #", "值", "f"]))
    source = numpy_module("f", sum(symbols[1:], symbols[0]), symbols, ["coding: utf-7", "a\nimport os\rimport os\\"])
    importing, function = ast.parse(source.encode()).body
    assert isinstance(importing, ast.Import)
    names = [argument.arg for argument in function.args.args]
    assert names == ["lambda_", "np_", "y_hat", "x_prime", "x_1", "x_1_", "x1_import_os", "x", "f_"]
    assert ast.unparse(function.body) == "return " + " + ".join(names)


@pytest.mark.parametrize("expr", [b.integral(t, t, 0, 1), b.total(t**c, c, 0, b.infinity)], ids=text)
def test_what_numpy_cannot_compute_is_refused(expr):
    with pytest.raises(NoCode):
        numpy_module("f", expr, [t])
