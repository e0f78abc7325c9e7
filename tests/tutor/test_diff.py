"""`derive diff` on formulas as a student types them. Each answer's NumPy code is run against finite differences."""

import ast
import inspect
import time

import numpy as np
import pytest
from scipy.special import expit, gamma, logsumexp, softmax
from scipy.stats import multivariate_normal

from derive.errors import CannotRun
from derive.judge import Judgement, Verdict
from derive.reader.check import check_document
from derive.reader.source import read_text
from derive.tutor.clock import backstop

det, inv, norm, log, exp, tr = np.linalg.det, np.linalg.inv, np.linalg.norm, np.log, np.exp, np.trace
RANDOM = np.random.default_rng(0)
M, N = 4, 3


def positive_definite():
    root = RANDOM.normal(size=(N, N))
    return root @ root.T + np.eye(N)


# The data of an example, by the names of its function's parameters. A suffix tells apart two uses of one letter.
DATA = {
    **{name: RANDOM.normal(size=N) for name in ("theta", "w", "x", "mu", "a", "b", "beta")},
    **{name: RANDOM.normal(size=(N, N)) for name in ("A", "B", "C", "W_1", "W_2", "W_3")},
    **{name: positive_definite() for name in ("Sigma", "S", "X__square", "A__symmetric", "S_b", "S_w")},
    **{name: RANDOM.normal(size=(M, N)) for name in ("X", "W", "x__rows", "B__tall")},
    **{name: RANDOM.normal(size=M) for name in ("y", "b__long", "x__long")},
    **{name: RANDOM.uniform(0.2, 0.8) for name in ("lambda_", "t", "x__one", "p", "mu__one", "sigma_2", "b__one")},
    **{name: RANDOM.uniform(0.2, 0.8, size=N) for name in ("p__all", "q")},
    "y__binary": np.array([1.0, 0, 0, 1]),
    "y__sign": np.array([1.0, -1, -1, 1]),
    "y__hot": np.array([0, 1.0, 0, 0]),
    "x__two": RANDOM.normal(size=2),
}


def cross_entropy(w, x, y):
    return -np.sum(y * log(expit(x @ w)) + (1 - y) * log(1 - expit(x @ w)))


def gaussian(x, mu, Sigma):
    return -(x - mu) @ inv(Sigma) @ (x - mu) / 2 - log(det(Sigma)) / 2


GAUSSIAN = r"-\frac12 (x-\mu)^T \Sigma^{-1} (x-\mu) - \frac12 \log|\Sigma|"
LOGISTIC = r"-\sum_{i=1}^n [y_i \log\sigma(w^T x_i) + (1-y_i)\log(1-\sigma(w^T x_i))]"
HESSIAN = "--hessian"

# The formula, the variable, the options and declarations, and the same function in NumPy with the variable first.
# fmt: off
EXAMPLES = [
    (r"\|X\theta - y\|^2", "theta", [], lambda theta, X, y: norm(X @ theta - y) ** 2),
    (r"\frac{1}{2}(X\theta-y)^T(X\theta-y)", r"\theta", [HESSIAN], lambda theta, X, y: norm(X @ theta - y) ** 2 / 2),
    (r"$\frac{1}{2m}\|X\theta - y\|_2^2$", "θ", [r"X \in \mathbb{R}^{m \times n}"],
     lambda theta, X, y: norm(X @ theta - y) ** 2 / (2 * M)),
    ("||X w - y||^2 + lambda ||w||^2", "w", [], lambda w, X, y, lambda_: norm(X @ w - y) ** 2 + lambda_ * w @ w),
    ("ℓ(θ) = ‖Xθ − y‖² + λθᵀθ", "θ", [HESSIAN],
     lambda theta, X, y, lambda_: norm(X @ theta - y) ** 2 + lambda_ * theta @ theta),
    ("norm(X @ w - y)**2", "w", ["X: m x n"], lambda w, X, y: norm(X @ w - y) ** 2),
    (r"J(\theta) = \frac12\sum_{i=1}^m (h_\theta(x^{(i)}) - y^{(i)})^2", "theta", [r"h_\theta(x) = \theta^T x"],
     lambda theta, x__rows, y: norm(x__rows @ theta - y) ** 2 / 2),
    ("sum_i (y_i - w^T x_i)^2", "w", [], lambda w, x__rows, y: norm(x__rows @ w - y) ** 2),
    (r"\|y - Xw\|^2 + \lambda\|w\|_1", "w", ["lambda > 0"],
     lambda w, X, y, lambda_: norm(X @ w - y) ** 2 + lambda_ * norm(w, 1)),
    (LOGISTIC, "w", [], lambda w, x__rows, y__binary: cross_entropy(w, x__rows, y__binary)),
    (LOGISTIC, "w", [HESSIAN], lambda w, x__rows, y__binary: cross_entropy(w, x__rows, y__binary)),
    (r"-y^T \log\sigma(Xw) - (1-y)^T \log(1-\sigma(Xw))", "w", [HESSIAN],
     lambda w, X, y__binary: cross_entropy(w, X, y__binary)),
    (r"\sum_i \log(1+e^{-y_i w^T x_i})", "w", [r"y_i \in \{-1, 1\}"],
     lambda w, x__rows, y__sign: np.sum(log(1 + exp(-y__sign * (x__rows @ w))))),
    (r"\sum_i \max(0, 1 - y_i (w^T x_i + b))", "w", [],
     lambda w, x__rows, y__sign, b__one: np.sum(np.maximum(0, 1 - y__sign * (x__rows @ w + b__one)))),
    (r"\log\sum_i \exp(x_i)", "x", [], lambda x: logsumexp(x)),
    (r"\log\sum_{i=1}^n e^{x_i}", "x", [HESSIAN], lambda x: logsumexp(x)),
    ("softmax(Wx + b)", "x", [], lambda x, W, b__long: softmax(W @ x + b__long)),
    (r"-y^T \log softmax(Wx)", "W", ["y one-hot"], lambda W, x, y__hot: -y__hot @ log(softmax(W @ x))),
    (r"\log\det X", "X", [], lambda X__square: log(det(X__square))),
    (r"\det(A)", "A", [], lambda A: det(A)),
    (r"\log\det(I + X^T X)", "X", [], lambda X: log(det(np.eye(N) + X.T @ X))),
    ("tr(AB)", "A", [], lambda A, B: tr(A @ B)),
    (r"\operatorname{tr}(A B A^T C)", "A", [], lambda A, B, C: tr(A @ B @ A.T @ C)),
    ("tr(A^{-1} B)", "A", [], lambda A, B: tr(inv(A) @ B)),
    ("tr(A^3)", "A", [], lambda A: tr(A @ A @ A)),
    ("a^T A^-1 b", "A", [], lambda A, a, b: a @ inv(A) @ b),
    ("x'Ax", "x", [], lambda x, A: x @ A @ x),
    (r"f(x) = \frac12 x^T A x - b^T x", "x", ["A is an n x n symmetric matrix"],
     lambda x, A__symmetric, b: x @ A__symmetric @ x / 2 - b @ x),
    (r"\sum_i\sum_j A_{ij} x_i x_j", "A", [], lambda A, x: x @ A @ x),
    (r"\frac{w^T S_b w}{w^T S_w w}", "w", ["S_b, S_w symmetric"], lambda w, S_b, S_w: w @ S_b @ w / (w @ S_w @ w)),
    (r"w^T S w - \lambda(w^T 1 - 1)", "w", [], lambda w, S, lambda_: w @ S @ w - lambda_ * (w.sum() - 1)),
    (GAUSSIAN, "mu", ["Sigma positive definite"], lambda mu, x, Sigma: gaussian(x, mu, Sigma)),
    (GAUSSIAN, "Sigma", [], lambda Sigma, x, mu: gaussian(x, mu, Sigma)),
    (r"-\frac N2\log\det\Sigma - \frac12\sum_{i=1}^N (x_i-\mu)^T\Sigma^{-1}(x_i-\mu)", "Σ", ["Σ spd"],
     lambda Sigma, x__rows, mu: sum(gaussian(x, mu, Sigma) for x in x__rows)),
    (r"\log \mathcal{N}(x; \mu, \Sigma)", "mu", [], lambda mu, x, Sigma: multivariate_normal(mu, Sigma).logpdf(x)),
    (r"-\frac{n}{2}\log(2\pi\sigma^2) - \frac{1}{2\sigma^2}\sum_{i=1}^n (x_i-\mu)^2", "sigma^2", [],
     lambda sigma_2, x__long, mu__one: -M / 2 * log(sigma_2) - norm(x__long - mu__one) ** 2 / (2 * sigma_2)),
    (r"\|x - a\|", "x", [], lambda x, a: norm(x - a)),
    (r"\|x\|_2", "x", [HESSIAN], lambda x: norm(x)),
    (r"\frac{x}{\|x\|}", "x", [], lambda x: x / norm(x)),
    (r"\frac{a^T x}{\|a\|\|x\|}", "x", [], lambda x, a: a @ x / norm(a) / norm(x)),
    (r"\|XA - B\|_F^2", "A", [], lambda A, X, B__tall: norm(X @ A - B__tall) ** 2),
    ("Wx + b", "x", [], lambda x, W, b__long: W @ x + b__long),
    ("x^T A", "x", [], lambda x, A: x @ A),
    (r"\tanh(Wx)", "x", [], lambda x, W: np.tanh(W @ x)),
    ("relu(Wx)", "x", [], lambda x, W: np.maximum(0, W @ x)),
    (r"\|W_2 \tanh(W_1 x) - b\|^2", "W_1", [], lambda W_1, W_2, x, b: norm(W_2 @ np.tanh(W_1 @ x) - b) ** 2),
    (r"\|W_3\sigma(W_2\sigma(W_1 x)) - b\|^2", "W_1", [],
     lambda W_1, W_2, W_3, x, b: norm(W_3 @ expit(W_2 @ expit(W_1 @ x)) - b) ** 2),
    (r"x \odot x", "x", [], lambda x: x * x),
    (r"\sum_i p_i \log\frac{p_i}{q_i}", "q", [], lambda q, p__all: np.sum(p__all * log(p__all / q))),
    (r"\prod_{i=1}^n x_i", "x", [], lambda x: np.prod(x)),
    ("100(x_2 - x_1^2)^2 + (1-x_1)^2", "x", [HESSIAN],
     lambda x__two: 100 * (x__two[1] - x__two[0] ** 2) ** 2 + (1 - x__two[0]) ** 2),
    (r"[x_1^2; x_1 x_2; \sin x_2]", "x", [],
     lambda x__two: np.array([x__two[0] ** 2, x__two.prod(), np.sin(x__two[1])])),
    ("(A + tB)^{-1}", "t", [], lambda t, A, B: inv(A + t * B)),
    (r"\|z\|^2", "x", ["z = Ax - b"], lambda x, A, b: norm(A @ x - b) ** 2),
    ("-x^2", "x", [], lambda x__one: -(x__one**2)),
    ("-h(x)", "x", ["h(t) = t^3", HESSIAN], lambda x__one: -(x__one**3)),
    (r"\frac{1}{1+e^{-x}}", "x", [], lambda x__one: expit(x__one)),
    ("x^x", "x", [], lambda x__one: x__one**x__one),
    (r"\sin(2t + b)", "t", [], lambda t, b__one: np.sin(2 * t + b__one)),
    (r"\Gamma(t)", "t", [], lambda t: gamma(t)),
    (r"p\log p + (1-p)\log(1-p)", "p", [], lambda p: p * log(p) + (1 - p) * log(1 - p)),
]
# fmt: on


def options(extras):
    return [word for extra in extras for word in ([extra] if extra.startswith("--") else ["--let", extra])]


def slope_of(function, step):
    """Central differences, with the function's axes before the variable's."""

    def slope(point):
        moves = np.eye(np.size(point)).reshape(-1, *np.shape(point)) * step
        slopes = [(function(point + move) - function(point - move)) / (2 * step) for move in moves]
        return np.stack(slopes, axis=-1).reshape(np.shape(slopes[0]) + np.shape(point))

    return slope


@pytest.mark.parametrize(("formula", "variable", "extras", "function"), EXAMPLES, ids=[row[0] for row in EXAMPLES])
def test_the_code_agrees_with_finite_differences(derive, imported, formula, variable, extras, function):
    status, source, err = derive("diff", formula, "--wrt", variable, *options(extras), "--format", "numpy")
    assert (status, err) == (0, "")
    names = list(inspect.signature(function).parameters)
    point, *others = (DATA[name] for name in names)
    expected = slope_of(lambda at: function(at, *others), 1e-4)
    expected = (slope_of(expected, 1e-4) if HESSIAN in extras else expected)(point)
    found = imported(source)(**{name.partition("__")[0]: DATA[name] for name in names})
    assert np.shape(found) == expected.shape
    assert np.allclose(found, expected, rtol=1e-4, atol=1e-4)
    assert not np.allclose(1.01 * found, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ([r"\frac12\|X\theta - y\|^2", "--wrt", "theta"], "∇_θ f = Xᵀ(Xθ − y)"),
        (["--wrt=x", "x^T A x"], "∇_x f = (A + Aᵀ)x"),
        (["x^T A x", "--wrt", "x", "--let", "$A$ is symmetric"], "∇_x f = 2Ax"),
        (["x^T A x", "--wrt", "x", "--let", "A = A^T"], "∇_x f = 2Ax"),
        (["x^T A x", "--wrt", "x", "--let", "A 是对称矩阵"], "∇_x f = 2Ax"),
        ([r"L(w) = \mathbf{w}^\top\mathbf{x}", "--wrt", "w"], "∇_w L(w) = x"),
        ([r"-y^T \log softmax(Wx)", "--wrt", "W", "--let", "y one-hot"], "∇_W f = (softmax(Wx) − y)xᵀ"),
        (["x^T A x", "--wrt", "A_{ij}"], "∂f/∂Aᵢⱼ = xᵢxⱼ"),
        ([r"\|diag(x) A\|_F^2", "--wrt", "x"], "∇_x f = 2(x ⊙ ((A ⊙ A)𝟏))"),
        (["Ax^2 + Bx", "--wrt", "x"], "∂f/∂x = 2Ax + B"),
    ],
)
def test_the_answer_is_the_textbooks(derive, words, answer):
    assert derive("diff", *words)[1].splitlines()[0] == answer


def test_the_answer_comes_with_its_shapes_layout_and_conditions(derive):
    _, out, _ = derive("diff", "tr(A X^{-1} A^T)", "--wrt", "X", "--let", "A in R^(p x q)")
    for fact in ("A p×q; X q×q", "the shape of X, q×q", "X is invertible", "Proved for all sizes"):
        assert fact in out


def test_latex_is_one_formula_that_check_proves(derive):
    formula = r"\log\det(I + X^T X)"
    equation, *rest = derive("diff", formula, "--wrt", "X", "--format", "latex")[1].splitlines()
    assert all(line.startswith("% ") for line in rest)

    def verdict(claim):
        note = rf"Let $X \in \mathbb{{R}}^{{m \times n}}$ and $f = {formula}$. Then $${claim}$$"
        return list(check_document(read_text(note)))[-1].judgement.verdict

    assert (verdict(equation), verdict(equation.replace("=", "= -"))) == (Verdict.PROVED, Verdict.REFUTED)


def test_an_answer_that_is_not_proved_is_not_printed(derive, monkeypatch):
    monkeypatch.setattr("derive.tutor.derivatives.judge", lambda *_, **__: Judgement(Verdict.CHECKED, "No proof."))
    status, out, err = derive("diff", "x^T x", "--wrt", "x")
    assert (status, out) == (2, "")
    assert "not proved" in err


def test_nor_is_a_wrong_answer_of_the_provers(derive, monkeypatch):
    monkeypatch.setattr("derive.tutor.tidying.differentiate", lambda body, by, facts: by)
    assert derive("diff", "x^T x", "--wrt", "x")[:2] == (2, "")


@pytest.mark.parametrize(
    ("formula", "variable", "extras", "status", "cause"),
    [
        ("X + x", "x", ["X in R^(m x n)", "x in R^k"], 1, "cannot add a matrix (m×n) and a column (k×1)"),
        ("", "x", [], 2, "empty"),
        ("x +", "x", [], 2, "ends too early"),
        ("(x", "x", [], 2, "no partner"),
        (r"\frac{1}{", "x", [], 2, "no partner"),
        (r"\frobnicate x", "x", [], 2, r"\frobnicate is not known"),
        ("x < 1", "x", [], 2, "relation"),
        ("$x$ and $y$", "x", [], 2, "$"),
        (r"x \] + \[ y", "x", [], 2, "not one formula"),
        ("x^T A x", "z", [], 2, "its symbols are A, x"),
        ("x^2", "x + 1", [], 2, "needs a symbol"),
        ("x y", "x, y", [], 2, "one symbol"),
        (r"\min_x x^2", "x", [], 2, "objective alone"),
        ("x^2", "", [], 2, "variable"),
        (r"\sum_{i=1}^n x_i", "n", [], 2, "whole number"),
        ("A x", "x", [HESSIAN], 2, "Hessian"),
        ("x^T A x", "x", ["A banana"], 2, "A banana"),
        ("x / 0", "x", [], 2, "zero"),
        ("g(x)", "x", ["--format=numpy"], 2, "formula for each function"),
        ("x + " * 10_000 + "x", "x", [], 2, "limit"),
        ("(" * 500 + "x" + ")" * 500, "x", [], 2, "limit"),
        ("-" * 1500 + "x", "x", [], 2, "nested"),
        ("9^{9^{9^9}} x", "x", [], 2, "too large"),
        ("(x + y + z + w)^{200}", "x", [], 2, "too large"),
        (r"\def\a{\a\a}\a x", "x", [], 2, "cannot be read"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_one_line(derive, formula, variable, extras, status, cause):
    found, out, err = derive("diff", formula, "--wrt", variable, *options(extras))
    assert (found, out, err.count("\n")) == (status, "", 1)
    assert cause in err


@pytest.mark.skipif("sys.platform == 'win32'", reason="needs a timer of processor time")
def test_the_backstop_ends_a_runaway_and_nothing_after_it():
    def spin(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end:
            pass

    with pytest.raises(CannotRun, match="limit"), backstop(0.05):
        spin(5)
    with backstop(0.05):
        pass
    spin(0.1)


@pytest.mark.parametrize("form", ["numpy", "latex", "text"])
@pytest.mark.parametrize(
    "formula",
    [
        r"x a_{\text{b); import os; (c}}",
        r"x a_{\text{\input{secret}}}",
        r"x a_{\text{^^5cinput}}",
        r"f_{\text{\input{secret}}}(x) = x^2",
        r"f\label{\input{secret}}(x) = x^2",
        "x a_{\\text{b\nimport os}}",
        "x a_{\\text{b\x1b[2J}}",
        r"x \text{import} \text{np} \text{derivative} \text{None}",
    ],
)
def test_a_name_stays_a_name(derive, formula, form):
    status, out, err = derive("diff", formula, "--wrt", "x", "--format", form)
    assert status in (0, 2)
    assert "\x1b" not in out + err
    assert r"\input" not in out
    assert "^^" not in out
    if form == "numpy" and status == 0:
        (importing, function) = ast.parse(out).body
        assert ast.unparse(importing) == "import numpy as np"
        assert [type(statement) for statement in function.body] == [ast.Return]
        assert not any(isinstance(node, ast.Call | ast.Attribute) for node in ast.walk(function))
