"""Both ways across the bridge, held against the numeric witness."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from derive.bridge import CannotTranslate, from_sympy, to_sympy
from derive.derivation import named
from derive.judge import evaluate, probe
from derive.language import build as b
from derive.language.calculus import Arbitrary, Normal, Reduction
from derive.language.expr import ONE, Kind, ShapeError, Symbol
from derive.language.matrices import FUNCTIONS, Apply, Cases, Column, Hadamard

m, n = b.size("m"), b.size("n")
i, j, k = b.index("i", m), b.index("j", n), b.index("k", n)
s, t = b.scalar("s"), b.scalar(r"\tau")
w, v, y = b.vector("w", n), b.vector("v", n), b.vector("y", m)
X, A, B, C = b.matrix("X", m, n), b.matrix("A", n, n), b.matrix("B", n, n), b.matrix("C", n, n)
x, c = b.family("x", m, n), b.family("c", m)
SIZES = {m: 3, n: 2}
VALUES = {
    s: 0.25,
    t: 1.5,
    w: [1, -2],
    v: [3, 0.5],
    y: [2, -1, 4],
    X: [[1, 2], [-3, 1], [0.5, 5]],
    A: [[2, 1], [-1, 3]],
    B: [[1, 4], [2, -1]],
    C: [[5, -2], [1, 1]],
    x: [[1, 2], [3, -1], [-2, 5]],
    c: [2, 7, -3],
}
cost = named("J(#1)", b.total((w.T * x[i] - y[i]) ** 2, i), w)

EXPRESSIONS = [
    *(Apply(name, (s,) if count == 1 else (t + 2, s * 8)) for name, count in FUNCTIONS.items()),
    1 / m + m / n + n**-m + s,
    -(s**2) - -t - (s - t) + (-s) ** 2 + s / (t * s) + (s**t) ** 2,
    s * w.T * A * v * w,
    (w.T * v) * (X * w) / t,
    w * v.T * w,
    (X * A).T - A.inv() * X.T,
    A**2 + A**-1 + b.identity(n) + b.ones(n, n),
    w**2 + w / v + Hadamard(w, v),
    b.maximum(w, 0) + b.sigmoid(v),
    b.trace(A * B) * b.det(C),
    b.norm(X) + b.norm(w) ** 2 + b.norm(X, "1") + b.norm(w, "infinity"),
    b.kron(A, X),
    b.vec(X),
    b.diag(w) * b.diag(A),
    b.expm(b.diag(w)),
    Column(X, ONE + 1) + X * Column(X.T, ONE),
    b.block([[A, w], [v.T, s]]),
    b.block([[s], [w]]),
    b.stack(i * x[i].T, i),
    b.total(c[i] * X[i, 1] * i, i),
    b.total(x[i] * x[i].T, i, 2),
    b.total(b.total(b.where(A[j, k], b.unequal(j, k)), k), j),
    b.total(b.where(y[i], c[i] > 0), i),
    b.total(b.total(1, k, 1, j - 1), j) / 2,
    b.product(b.where(c[i], y[i] > 0), i),
    b.product(A + j * B, j),
    Reduction(y[i] * c[i], i, ONE, m, "min"),
    b.indicator(w.T * v > 0) + Cases(((s, s > t), (t, s < t))),
    b.gradient(cost(w), w),
    b.at(b.hessian(cost(w) ** 2, w), w, v),
    b.gradient(b.exp(A * w), w),
    b.gradient(s**3 * w, s),
    b.gradient(cost(w), x[2]),
    b.integral(s**2 * t, s, 0, t),
    b.integral(b.exp(-(s**2)), s),
    b.limit((b.exp(t * s) - 1) / s, s, 0),
    b.expectation(s**2, s, law=Normal(t, t**2)),
    # Where SymPy's own matrix calculus gives 0, or drops a term.
    b.gradient(b.trace(A * B) + b.trace(A * C), A),
    b.gradient(b.log(b.det(A)), A),
    b.gradient(w.T * w, w),
    b.gradient(b.trace(A * B) / b.trace(A), A),
]


@pytest.mark.parametrize("expr", EXPRESSIONS, ids=range(len(EXPRESSIONS)))
def test_at_explicit_sizes_sympy_gets_the_value_that_the_numbers_do_and_so_does_the_way_back(expr):
    expected = np.squeeze(evaluate(expr, VALUES))
    theirs = sp.Matrix([to_sympy(expr, SIZES)])
    assert not theirs.atoms(sp.Float)
    point = {}
    for symbol, value in VALUES.items():
        whole = b.stack(symbol[i].T, i) if symbol.axes else symbol
        point |= zip(sp.Matrix([to_sympy(whole, SIZES)]), map(sp.Rational, np.ravel(value).tolist()), strict=True)
    assert np.squeeze(np.array(theirs.xreplace(point), dtype=float)) == pytest.approx(expected)
    assert np.squeeze(evaluate(from_sympy(theirs, VALUES), VALUES)) == pytest.approx(expected)


SYMBOLIC = [
    b.sigmoid(s) / b.sqrt(t) - 3 * s / 4,
    b.trace(A * B.T) + b.det(A),
    (X.T * X).inv() * X.T * y - s * w,
    b.norm(X * w - y) ** 2,
    b.total(X[i, j] * y[i] * c[i], i),
    b.total(b.total(A[j, k] * w.T[k], k, 2, j), j),
    b.product(c[i], i),
    b.sigmoid(X * w) + b.exp(y) + Column(X, j),
    b.kron(A, B),
    b.block([[A, B], [C, b.identity(n)]]),
    Hadamard(w, v) + b.diag(w) * v + b.diag(A),
    b.gradient(Arbitrary("f", (s * t,)), s),
    Apply("digamma", (s**2 + 1,)),
]


@pytest.mark.parametrize("expr", SYMBOLIC, ids=range(len(SYMBOLIC)))
def test_a_round_trip_at_symbolic_sizes_keeps_the_value(expr):
    back = from_sympy(to_sympy(expr), expr.free_symbols)
    assert probe(b.equal(back, expr)) is True
    assert probe(b.equal(back, 2 * expr)) is False


def test_symbols_come_back_as_themselves():
    assert [from_sympy(to_sympy(each)) for each in (t, n, X, X.T * y)] == [t, n, X, X.T * y]
    assert len(from_sympy(sp.Dummy("s") + sp.Dummy("s") * to_sympy(s)).free_symbols) == 3
    assert from_sympy(to_sympy(s < t)) == (s < t)


def test_a_summed_index_is_never_captured():
    assert to_sympy(b.gradient(b.total(w[j] ** 2, j), w[j]), {n: 3, j: 2}) == 2 * to_sympy(w[2], {n: 3})
    mixed = w[j] * b.total(v[j], j) + b.total(w[j], j)
    assert probe(b.equal(from_sympy(to_sympy(mixed), [w, v, j]), mixed)) is True
    twin = b.index("j", m)
    nested = b.total(b.total(X[twin, j] * j, twin), j)
    assert to_sympy(nested).subs({to_sympy(m): 3, to_sympy(n): 2}).doit().count(sp.MatrixSymbol) == 6
    assert to_sympy(b.trace(A * B) - b.trace(B * A), SIZES).expand() == 0


def test_a_reversed_range_is_empty_for_us_and_not_for_sympy():
    assert to_sympy(b.total(y[i], i, 3, 1), SIZES) == 0
    assert to_sympy(b.total(i, i, 4, m)).subs(to_sympy(m), 1).doit() == 0
    r, top = sp.symbols("r top", integer=True)
    for kind in (sp.Sum, sp.Product):
        for value in (0, 2, 5):
            ours = evaluate(from_sympy(kind(r + 1, (r, 3, top))), {Symbol("top", kind=Kind.INTEGER): value})
            assert ours == pytest.approx(float(kind(r + 1, (r, 3, value)).doit()))


def test_a_singular_matrix_gets_no_inverse_at_explicit_sizes():
    assert to_sympy((w * w.T).inv() * (w * w.T), SIZES).has(sp.nan, sp.zoo)


def test_shapes_that_sympy_lets_pass_are_refused():
    tall = to_sympy(X)
    with pytest.raises(ShapeError):
        from_sympy(tall * tall)


@pytest.mark.parametrize(
    ("quality", "good", "bad"),
    [
        (b.positive_definite, [[2, 1], [1, 2]], [[1, 1], [1, 1]]),
        (b.positive_semidefinite, [[1, 1], [1, 1]], [[0, 0], [0, -1]]),
        (b.symmetric, [[1, 2], [2, 1]], [[1, 2], [3, 1]]),
        (b.diagonal, [[1, 0], [0, 2]], [[1, 2], [2, 1]]),
        (b.invertible, [[0, 1], [1, 0]], [[1, 2], [2, 4]]),
        (b.full_column_rank, [[1], [0]], [[0], [0]]),
        (b.orthonormal, [[0, 1], [-1, 0]], [[1, 1], [0, 1]]),
        (b.one_hot, [[0], [1]], [[2], [-1]]),
        (b.plus_or_minus_one, [[1], [-1]], [[1], [0]]),
        (b.probability, [[0.5]], [[1]]),
    ],
)
def test_a_property_holds_of_what_has_it(quality, good, bad):
    assert to_sympy(quality(b.block(good))) is sp.true
    assert to_sympy(quality(b.block(bad))) is sp.false


@pytest.mark.parametrize(
    ("tree", "sizes", "words"),
    [
        (b.gradient(b.log(b.det(A)), A), {}, "explicit sizes"),
        (b.gradient(b.det(s * A), s), {}, "explicit sizes"),
        (b.argmin(s**2, s), {}, "Optimum"),
        (b.expectation(s, s), {}, "arbitrary law"),
        (x[i], SIZES, "explicit index"),
        (w[3], SIZES, "out of range"),
        (w[0], SIZES, "out of range"),
        (w[j - 1], {n: 2, j: 1}, "out of range"),
        (w, {n: 0}, "integer from 1"),
        (w, {"n": 2}, "keys"),
        (b.scalar("w") * w, SIZES, "both named w"),
    ],
)
def test_what_sympy_cannot_be_trusted_with_is_refused_by_name(tree, sizes, words):
    with pytest.raises(CannotTranslate, match=words):
        to_sympy(tree, sizes)


def test_what_we_cannot_say_is_refused_by_name():
    z = sp.Symbol("z")
    for theirs, words in [
        (sp.besselj(1, z), "besselj"),
        (sp.I * z, "ImaginaryUnit"),
        (sp.Integral(z, z), "limits"),
        (z + sp.Symbol("z", positive=True), "both named z"),
    ]:
        with pytest.raises(CannotTranslate, match=words):
            from_sympy(theirs)
    with pytest.raises(TypeError, match="str"):
        from_sympy("z + 1")
    assert from_sympy(sp.Float("0.1")).value == Fraction(1, 10)


@pytest.mark.parametrize("name", ["print('run')", "sp", "lambda", "a\nb", "_", "中", "sum"])
def test_a_name_stays_a_name(name, capsys):
    assert to_sympy(b.total(b.scalar(name), i), SIZES) == 3 * sp.Symbol(name, real=True)
    assert capsys.readouterr().out == ""


def test_sympy_is_loaded_only_to_cross():
    program = "import sys, derive.bridge, derive.rederiving; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
