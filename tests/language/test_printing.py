from fractions import Fraction

import pytest
from math_core import LatexToMathML

from derive.language import build as b
from derive.language import calculus, definitions, expr, matrices, statements
from derive.language.build import arbitrary, convex, smooth
from derive.language.calculus import Arbitrary, Derivative, Normal, Optimum, Recurrence, Reduction, Root
from derive.language.definitions import Definition
from derive.language.expr import ONE, Constant, Filled, Mul, Number, Symbol
from derive.language.matrices import Apply, Cases, Column, Hadamard, Norm
from derive.language.mutants import mutants
from derive.language.node import Node
from derive.language.printing import latex, runs, text, to_unicode
from derive.language.statements import All, Equivalent, Expansion, FreeOf, Implies, Near, Proportional, UpToConstant

m, n = b.size("m"), b.size("n")
i, j, k = b.index("i", m), b.index("j", n), b.index("k", n)
X, A, B, S = b.matrix("X", m, n), b.matrix("A", n, n), b.matrix("B", n, n), b.matrix("S_w", n, n)
theta, w, y = b.vector(r"\theta", n), b.vector("w", n), b.vector("y", m)
a, c, z, sigma = map(b.scalar, ["a", "c", "z", r"\sigma"])
t = b.family("t", m, raised=True)
u = b.family("u", m, n)
x = b.rows_of(X)
J = Definition("J(#1)", (theta,), b.norm(X * theta - y) ** 2 / 2)
h = Definition("h_{#1}(#2)", (theta, w), theta.T * w)
twice = Definition("2#1", (z,), 2 * z)


def mean(value):
    return b.expectation(value, z)


FORMS = [
    (X.T * X * theta, r"X^{\top} X \theta", "XᵀXθ"),
    (J, r"J(\theta) = \frac{1}{2} \lVert X \theta - y \rVert^{2}", "J(θ) = ½‖Xθ − y‖²"),
    (h(theta, x(i)), r"h_{\theta}(x^{(i)})", "h_θ(x⁽ⁱ⁾)"),
    (Number(Fraction(1, 10)) + Number(Fraction(2, 3)), r"0.1 + \frac{2}{3}", "0.1 + 2/3"),
    (2 * b.pi * 3, r"2 \pi \cdot 3", "2π·3"),
    (Mul((Number(Fraction(2)), b.half)), r"2 \cdot \frac{1}{2}", "2·½"),
    (t[i], "t^{(i)}", "t⁽ⁱ⁾"),
    (b.vector("y", m, raised=True)[i], "y^{(i)}", "y⁽ⁱ⁾"),
    (u[i][j], "(u_{i})_{j}", "(uᵢ)ⱼ"),
    (x(i)[j] ** 2, "(x^{(i)}_{j})^{2}", "(x⁽ⁱ⁾ⱼ)²"),
    (A[j, k], "A_{jk}", "Aⱼₖ"),
    (A[j + 1, k], "A_{j + 1,k}", "A_{j+1,k}"),
    (S[j, k], "(S_w)_{jk}", "(S_w)ⱼₖ"),
    (S * w, "S_w w", "S_w w"),
    (Column(X, j), "X_{:,j}", "X_{:,j}"),
    (b.ones(n).T * w, r"\mathbf{1}^{\top} w", "𝟏ᵀw"),
    (Filled(Fraction(1), (m, n)), r"\mathbf{1}_{m \times n}", "𝟏_{m×n}"),
    ((A + b.identity(n)).inv(), "(A + I)^{-1}", "(A + I)⁻¹"),
    (b.trace(b.identity(n)), r"\operatorname{tr}(I_{n})", "tr(Iₙ)"),
    (b.det(A) ** -b.half, r"(\det A)^{-1/2}", "(det A)^(−1/2)"),
    (b.norm(A) + Norm(w, "1"), r"\lVert A \rVert_{F} + \lVert w \rVert_{1}", "‖A‖_F + ‖w‖₁"),
    (b.kron(A.T, A) * b.vec(A), r"(A^{\top} \otimes A) \operatorname{vec}(A)", "(Aᵀ ⊗ A) vec(A)"),
    (b.expm(A), r"\operatorname{expm}(A)", "expm(A)"),
    (Hadamard(A * w, w), r"(A w) \odot w", "(Aw) ⊙ w"),
    (b.diag(w), r"\operatorname{diag}(w)", "diag(w)"),
    (b.sqrt(2 * z) * b.absolute(z), r"\sqrt{2 z} \lvert z \rvert", "√(2z) |z|"),
    (b.factorial(n - 1) / b.binomial(n, k), r"\frac{(n - 1)!}{\binom{n}{k}}", "(n − 1)!/C(n, k)"),
    (b.maximum(0, z), r"\max(0, z)", "max(0, z)"),
    (b.block([[1, z], [a, -1]]), r"\begin{bmatrix} 1 & z \\ a & -1 \end{bmatrix}", "[1, z; a, −1]"),
    (b.stack(t[i], i), r"\begin{bmatrix} t^{(1)} \\ \vdots \\ t^{(m)} \end{bmatrix}", "[t⁽¹⁾; …; t⁽ᵐ⁾]"),
    (b.indicator(b.equal(j, k)), r"\delta_{jk}", "δⱼₖ"),
    (b.indicator(z > 0), r"\mathbf{1}\{z > 0\}", "𝟏{z > 0}"),
    (
        Cases(((z, z > 0),), -z),
        r"\begin{cases} z & \text{if } z > 0 \\ -z & \text{otherwise} \end{cases}",
        "{z, if z > 0; −z, otherwise}",
    ),
    (b.total(y[i], i) / m, r"\frac{1}{m} \sum_{i=1}^{m} y_{i}", "(1/m) Σᵢ₌₁ᵐ yᵢ"),
    (b.product(b.where(w[j], b.unequal(j, k)), j), r"\prod_{j=1,\, j \neq k}^{n} w_{j}", "Π_{j=1,j≠k}ⁿ wⱼ"),
    (Reduction(w[j], j, ONE, n, "max"), r"\max_{j=1}^{n} w_{j}", "maxⱼ₌₁ⁿ wⱼ"),
    (b.gradient(J(theta), theta), r"\nabla_{\theta} J(\theta)", "∇_θ J(θ)"),
    (b.hessian(J(theta), theta), r"\nabla_{\theta}^{2} J(\theta)", "∇_θ² J(θ)"),
    (b.gradient(J(theta), theta[j]), r"\frac{\partial J(\theta)}{\partial \theta_{j}}", "∂J(θ)/∂θⱼ"),
    (b.gradient(A * w, w), r"\frac{\partial}{\partial w} (A w)", "(∂/∂w)(Aw)"),
    (b.gradient(z**3, z), r"\frac{\mathrm{d}}{\mathrm{d} z} z^{3}", "(d/dz)z³"),
    (Derivative(a * z, z, n), r"\frac{\partial^{n}}{\partial z^{n}} (a z)", "(∂ⁿ/∂zⁿ)(az)"),
    (b.gradient(b.gradient(a * z, z), a), r"\frac{\partial^{2}}{\partial a\, \partial z} (a z)", "(∂²/(∂a∂z))(az)"),
    (b.at(z**2, z, 0), r"\left. z^{2} \right|_{z=0}", "z²|_{z=0}"),
    (b.integral(z, z, 0), r"\int_{0}^{\infty} z \, \mathrm{d}z", "∫₀^∞ z dz"),
    (b.limit(z**2, z, 0, "above"), r"\lim_{z \to 0^{+}} z^{2}", "lim_{z→0⁺} z²"),
    (b.argmin(J(theta), theta), r"\arg\min_{\theta} J(\theta)", "arg min_θ J(θ)"),
    (Optimum(-(z**2), z, "max"), r"\max_{z} (-z^{2})", "max_z(−z²)"),
    (Root(z - a, z), r"\operatorname{root}_{z}(z - a)", "root_z(z − a)"),
    (
        Recurrence(a * z, (z, j), c, n),
        r"\operatorname{iterate}_{j=1}^{n}(z \mapsto a z;\, c)",
        "iterateⱼ₌₁ⁿ(z ↦ az; c)",
    ),
    (b.expectation(mean(a * z), a), r"\mathbb{E}_{a;\, z}[a z]", "E_{a;z}[az]"),
    (b.expectation(z, z, law=Normal(a, c)), r"\mathbb{E}_{z \sim \mathcal{N}(a, c)}[z]", "E_{z∼N(a,c)}[z]"),
    (mean((z - mean(z)) ** 2), r"\operatorname{Var}_{z}[z]", "Var_z[z]"),
    (mean((z - a) ** 2), r"\mathbb{E}_{z}[(z - a)^{2}]", "E_z[(z − a)²]"),
    (mean((z - mean(z)) * (z**2 - mean(z**2))), r"\operatorname{Cov}_{z}[z, z^{2}]", "Cov_z[z, z²]"),
    (Arbitrary("f", (z, w)), "f(z, w)", "f(z, w)"),
    (b.full_column_rank(X), r"X \text{ has full column rank}", "X has full column rank"),
    (b.for_each(i, b.binary(y[i])), r"y_{i} \in \{0, 1\} \text{ for each } i", "yᵢ ∈ {0, 1} for each i"),
    (b.plus_or_minus_one(t), r"t \in \{-1, +1\}^{m}", "t ∈ {−1, +1}ᵐ"),
    (b.orthonormal(w), r"w \text{ is a unit vector}", "w is a unit vector"),
    (b.positive(A), r"A \text{ is positive, entry by entry}", "A is positive, entry by entry"),
    (Column(A.T, j).T, "A_{j,:}", "A_{j,:}"),
    (Hadamard(Hadamard(w, theta), w), r"w \odot \theta \odot w", "w ⊙ θ ⊙ w"),
    (w - 100 * b.ones(n), r"w - 100 \mathbf{1}", "w − 100𝟏"),
    (b.positive(a), "a > 0", "a > 0"),
    (b.probability(a), "0 < a < 1", "0 < a < 1"),
    (All((z < a, a <= c)), r"z < a \le c", "z < a ≤ c"),
    ((a / c) * (z / c), r"\frac{a}{c} \cdot \frac{z}{c}", "(a/c)·(z/c)"),
    (Optimum(Optimum(a * c, c, "min"), a, "min"), r"\min_{a, c} a c", "min_{a,c} ac"),
    (Optimum(Optimum(a * c, c, "max"), a, "min"), r"\min_{a} \max_{c} a c", "min_a max_c ac"),
    (a ** ((n - 1) / 2), "a^{(n - 1)/2}", "a^((n − 1)/2)"),
    (All((z > 0, z <= a)), r"z > 0 \text{ and } z \le a", "z > 0 and z ≤ a"),
    (Implies(z >= 1, b.unequal(z, 0)), r"z \ge 1 \implies z \neq 0", "z ≥ 1 ⟹ z ≠ 0"),
    (Equivalent(b.equal(A * w, 0), b.equal(w, 0)), r"A w = 0 \iff w = 0", "Aw = 0 ⟺ w = 0"),
    (Proportional(w, theta), r"w \propto \theta", "w ∝ θ"),
    (UpToConstant(z + a, z, (z,)), r"z + a = z + \text{const}", "z + a = z + const"),
    (Expansion(b.exp(z), 1 + z, (z,), 2), r"\exp(z) = 1 + z + O(z^{2})", "exp(z) = 1 + z + O(z²)"),
    (Near(b.pi, Number(Fraction("3.14")), Fraction(1, 100)), r"\pi \approx 3.14", "π ≈ 3.14"),
    (convex(arbitrary("f")(z)), r"f\text{ is convex}", "f is convex"),
    (smooth(arbitrary("f")(z), a), r"f\text{ is smooth with constant }a", "f is smooth with constant a"),
    (FreeOf(a, (z, w)), r"a \text{ does not depend on } z, w", "a does not depend on z, w"),
]

# Each pair would print alike if a bracket were left out.
TWINS = [
    (a - (c + z), "a - (c + z)", a - c + z, "a - c + z"),
    (a * (c + z), "a (c + z)", a * c + z, "a c + z"),
    ((-a) ** 2, "(-a)^{2}", -(a**2), "-a^{2}"),
    (a * -c, "a (-c)", a - c, "a - c"),
    (Number(Fraction(-2)) ** 2, "(-2)^{2}", -(Number(Fraction(2)) ** 2), "-2^{2}"),
    ((A * B).T, r"(A B)^{\top}", A * B.T, r"A B^{\top}"),
    (A.T.inv(), r"(A^{\top})^{-1}", A.inv().T, r"(A^{-1})^{\top}"),
    ((A * w)[j], "(A w)_{j}", A * w[j], "A w_{j}"),
    (A.T[j, k], r"(A^{\top})_{jk}", A[j, k].T, r"A_{jk}^{\top}"),
    (A * (w.T * w), r"A (w^{\top} w)", (w.T * w) * A, r"(w^{\top} w) A"),
    (b.log(a) * c, r"\log(a) c", b.log(a * c), r"\log(a c)"),
    (b.log(a) ** 2, r"(\log a)^{2}", b.log(a**2), r"\log(a^{2})"),
    (b.log(a) + c, r"\log a + c", b.log(a + c), r"\log(a + c)"),
    (b.trace(A) * B, r"\operatorname{tr}(A) B", b.trace(A * B), r"\operatorname{tr}(A B)"),
    (b.factorial(2 * n), "(2 n)!", 2 * b.factorial(n), "2 n!"),
    (b.total(y[i], i) * a, r"\left( \sum_{i=1}^{m} y_{i} \right) a", b.total(y[i] * a, i), r"\sum_{i=1}^{m} y_{i} a"),
    (b.total(y[i] + a, i), r"\sum_{i=1}^{m} (y_{i} + a)", b.total(y[i], i) + a, r"\sum_{i=1}^{m} y_{i} + a"),
    (
        b.gradient(J(w), w) * a,
        r"(\nabla_{w} J(w)) a",
        b.gradient(J(w) * a, w),
        r"\nabla_{w} (J(w) a)",
    ),
    (Hadamard(w, theta) * a, r"(w \odot \theta) a", Hadamard(w, theta * a), r"w \odot (\theta a)"),
    (b.sigmoid(z) * a, r"\sigma(z) a", b.sigmoid(z) * sigma, r"\operatorname{sigmoid}(z) \sigma"),
    (Constant("e") * a, "e a", Constant("e") * Symbol("e"), r"\mathrm{e} e"),
    (h(theta, w + theta), r"h_{\theta}(w + \theta)", twice(a + c), "2 (a + c)"),
    (twice(a) ** 2, "(2 a)^{2}", 2 * a**2, "2 a^{2}"),
]
TREES = [form for form, _, _ in FORMS if isinstance(form, Node)] + [tree for pair in TWINS for tree in pair[::2]]


@pytest.mark.parametrize(("tree", "as_latex", "as_text"), FORMS, ids=[form[2] for form in FORMS])
def test_form(tree, as_latex, as_text):
    assert (latex(tree), text(tree)) == (as_latex, as_text)


@pytest.mark.parametrize(("first", "first_latex", "second", "second_latex"), TWINS, ids=[pair[1] for pair in TWINS])
def test_brackets_tell_twins_apart(first, first_latex, second, second_latex):
    assert (latex(first), latex(second)) == (first_latex, second_latex)
    assert text(first) != text(second)


def test_every_kind_of_node_has_a_tested_form():
    modules = (calculus, definitions, expr, matrices, statements)
    kinds = {kind for module in modules for kind in vars(module).values() if isinstance(kind, type)}
    concrete = {kind for kind in kinds if issubclass(kind, Node) and not kind.__subclasses__()}
    assert concrete - {type(part) for tree in TREES for part in tree.walk()} == set()


def test_every_function_and_quality_prints_as_its_own_valid_latex():
    trees = [Apply(name, (z, a)[:count]) for name, count in matrices.FUNCTIONS.items()]
    trees += [statements.Property(quality, A) for quality in statements.Quality]
    printed = {LatexToMathML().convert_with_local_state(latex(tree), displaystyle=True) for tree in trees}
    assert len(printed) == len(trees)
    assert all(latex(tree).isascii() for tree in trees)


def test_each_run_is_latex_that_stands_alone():
    long = b.log(b.total(b.exp(h(theta, x(i))) + a / c, i)) * b.norm(w - theta) ** 2
    for tree in [*TREES, long]:
        for run in runs(tree):
            assert LatexToMathML().convert_with_local_state(run.latex, displaystyle=True).startswith("<math")
        assert to_unicode(" ".join(run.latex for run in runs(tree))) == text(tree)


def test_a_break_inside_brackets_is_deeper_than_one_outside():
    depths = {run.latex: run.depth for run in runs(b.equal(z, a * (c + z) - sigma))}
    assert depths["= a"] < depths[r"- \sigma"] < depths["(c"] < depths["+ z)"]


def test_the_third_bracket_from_the_inside_is_larger_in_a_display():
    twice_nested = a * (1 - c * (z + a))
    assert "big" not in " ".join(run.latex for run in runs(twice_nested))
    assert " ".join(run.latex for run in runs(z * (c + twice_nested))).count(r"\big") == 2


def test_a_mutant_never_prints_like_its_original():
    assert [
        (latex(tree), each.kind) for tree in TREES for each in mutants(tree) if latex(each.tree) == latex(tree)
    ] == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\hat{\theta}", "θ̂"),
        (r"\boldsymbol{\mu}_1", "μ₁"),
        (r"\Sigma^{-1}", "Σ⁻¹"),
        (r"x_{\text{new}}", "x_new"),
        (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
        (r"\frac{a}{b} c", "(a/b)c"),
        (r"e^{-x}y", "e^(−x)y"),
        (r"\unknown{x}", "unknown x"),
        (r"\pm 1 \varsigma", "±1ς"),
        ("}{x^", "x"),
        ("", ""),
    ],
)
def test_any_latex_becomes_readable(source, expected):
    assert to_unicode(source) == expected
