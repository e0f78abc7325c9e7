"""Links whose truth depends on what kind of thing an undeclared symbol is, or on what the equation is for."""

import pytest

from derive.judge import Verdict
from tests.reader.judging import last


@pytest.mark.parametrize(
    ("words", "true", "only_for_scalars"),
    [
        ("For square matrices,", "(A+B)^2 = A^2 + AB + BA + B^2", "(A+B)^2 = A^2 + 2AB + B^2"),
        ("# Matrix algebra\n\nWe expand:", "A(B+C) = AB + AC", "A(B+C) = BA + AC"),
        ("矩阵的平方差：", "(A+B)(A-B) = A^2 - AB + BA - B^2", "(A+B)(A-B) = A^2 - B^2"),
        ("Capitals denote matrices.\n\n# Products\n\n", "A(BA) = (AB)A", "ABA = A^2 B"),
        (r"Let $A, B$ be $n \times n$.", "A(BA) = (AB)A", "ABA = A^2 B"),
        (r"Let $A, B \in GL(n)$.", "A(BA) = (AB)A", "ABA = A^2 B"),
        ("For the determinant,", "|AB| = |A| |B|", "|2A| = 2|A|"),
        ("For any two matrices,", "M(NM) = (MN)M", "M(NM) = (MM)N"),
        ("For square matrices,", "e^{A+B} = e^{B+A}", "e^{A+B} = e^A e^B"),
        ("For square matrices,", r"\frac{d}{dt} A(t)^2 = A'(t) A(t) + A(t) A'(t)", r"\frac{d}{dt} A(t)^2 = 2A(t)A'(t)"),
        (r"We know $\operatorname{tr}(AB) = \operatorname{tr}(BA)$. Also", "A(BC) = (AB)C", "ABC = CAB"),
        ("For vectors,", r"(a \cdot b)^2 = (a \cdot b)(b \cdot a)", r"(a \cdot b)^2 = (a \cdot a)(b \cdot b)"),
        ("", r"(2A) \otimes B = A \otimes (2B)", r"A \otimes B = B \otimes A"),
    ],
)
def test_a_link_that_needs_scalars_is_not_confirmed_where_the_note_points_to_other_shapes(
    words, true, only_for_scalars
):
    assert last(f"{words} $${true}$$").verdict.holds
    assert not last(f"{words} $${only_for_scalars}$$").verdict.holds


def test_capitals_are_not_taken_to_commute():
    assert "A and B are scalars" in last("$$(A+B)^2 = A^2 + 2AB + B^2$$").reason
    assert last("$$(A+B)^2 = A^2 + AB + BA + B^2$$").verdict is Verdict.PROVED


@pytest.mark.parametrize(
    "text",
    [
        r"From the confusion matrix, $$\frac{2PR}{P+R} = \frac{2}{1/P + 1/R}.$$",
        "The matrix has this many entries: $$N(M+1) = MN + N.$$",
        r"The matrix has entries $A, B \in \mathbb{R}$. $$(A+B)^2 = A^2 + 2AB + B^2$$",
    ],
)
def test_capitals_may_still_be_scalars_beside_the_word_matrix(text):
    assert last(text).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("modelled", "unmodelled"),
    [
        (r"Let $z \in \mathbb{R}$. $$|z|^2 = z^2$$", r"Let $z \in \mathbb{C}$. $$|z|^2 = z^2$$"),
        (r"Let $z \in ℝ^n$. $$z^T z = \|z\|^2$$", r"Let $z \in ℂ^n$. $$z^T z = \|z\|^2$$"),
        (r"Let $z$ be a real number. $$z^2 \ge 0$$", r"Let $z$ be a complex number. $$z^2 \ge 0$$"),
        ("设 $z > 0$ 为重复数目。$$|z|^2 = z^2$$", "设 $z$ 为复数。$$|z|^2 = z^2$$"),
        ("In a complex model, $$|z|^2 = z^2$$", "For complex numbers, $$|z|^2 = z^2$$"),
        (r"$$|e^{-\lambda i}| = e^{-\lambda i}$$", r"$$|e^{-i \omega}| = e^{-i \omega}$$"),
        (r"For numbers, $$a \times b = b \times a$$", r"For the cross product, $$a \times b = b \times a$$"),
        (
            r"Let $a, b \in \mathbb{R}^3$. $$a \odot b = b \odot a$$",
            r"Let $a, b \in \mathbb{R}^3$. $$a \times b = b \times a$$",
        ),
        ("Multiplying, $$(f * g) h = f * (g h)$$", "For a convolution, $$(f * g) h = f * (g h)$$"),
        (r"With exact division, $$\frac{a}{b} b = a$$", r"With integer division, $$\frac{a}{b} b = a$$"),
        (
            r"Let $W \in \mathbb{R}^{d \times d \times d}$. $$W_{ijk} x_i = x_i W_{ijk}$$",
            r"Let $W \in \mathbb{R}^{d \times d \times d}$. $$W x = x W$$",
        ),
        (r"Let $f, g \in \mathbb{R}^n$. $$f \circ g = g \circ f$$", r"$$f \circ g = g \circ f$$"),
    ],
)
def test_what_only_looks_like_real_algebra_is_undecided(modelled, unmodelled):
    assert last(modelled).verdict is Verdict.PROVED
    assert last(unmodelled).verdict in (Verdict.UNDECIDED, Verdict.GIVEN)


def test_a_function_is_not_made_a_factor_to_prove_a_link():
    assert last(r"Let $P \in \mathbb{R}$. $$P(a + b) = P(a) + P(b)$$").verdict is Verdict.PROVED
    assert not last("$$P(A + B) = P(A) + P(B)$$").verdict.holds


@pytest.mark.parametrize(
    "words",
    [
        "Here $y$ depends on $x$.",
        "Both $y$ and $z$ are functions of $x$.",
        "Let $y = y(x)$.",
        "设 $y$ 是 $x$ 的函数，则",
    ],
)
def test_a_stated_dependence_counts_in_a_derivative(words):
    assert last(words + r" $$\frac{d}{dx}(xy) = y + x \frac{dy}{dx}$$").verdict is Verdict.PROVED
    assert not last(words + r" $$\frac{d}{dx}(xy) = y$$").verdict.holds


@pytest.mark.parametrize(
    "words", ["Here $y$ does not depend on $x$.", "Here $y$ depends on $t$.", "设 $y$ 不依赖于 $x$，则"]
)
def test_any_other_letter_stays_fixed_in_a_derivative(words):
    assert last(words + r" $$\frac{d}{dx}(xy) = y$$").verdict is Verdict.PROVED


def test_a_true_cross_product_is_no_error():
    assert last(r"Let $a, b \in \mathbb{R}^3$. $$a \times b = -b \times a$$").verdict is Verdict.UNDECIDED


@pytest.mark.parametrize("words", ["Find $x$:", "The two curves meet:", "The decision boundary is", "两条曲线的交点："])
def test_an_equation_to_solve_is_no_slip(words):
    equation = "$$x^2 + 2x + 1 = (x-1)^2$$"
    assert last(f"{words} {equation}").verdict is Verdict.UNDECIDED
    assert last(rf"Let $x \in \mathbb{{R}}$. Then {equation}").verdict is Verdict.REFUTED


def test_a_mean_inside_a_definition_is_still_a_mean():
    assert last("Let $M(X) = E[X]$. Then $$M(X + Y) = M(X) + M(Y)$$").verdict is Verdict.PROVED
    assert not last("Let $M(X) = E[X]$. Then $$M(XY) = M(X) M(Y)$$").verdict.holds
    assert last(r"Let $\mu = E[X]$. Then $$E[(X-\mu)^2] = E[X^2] - \mu^2$$").verdict is Verdict.PROVED
    assert last(r"Let $\mu = E[X]$. Then $$E[(X-\mu)^2] = E[X^2] + \mu^2$$").verdict is Verdict.REFUTED


@pytest.mark.parametrize(
    ("words", "true", "false"),
    [
        (r"Let $f$ be convex, $0 < t < 1$ and $z = tx + (1-t)y$. Then $f(z) = f(y + t(x-y))$, so",
         r"f(z) \le t f(x) + (1-t) f(y)", r"f(z) \ge t f(x) + (1-t) f(y)"),
        ("Let $f(a) = 0$. Then", "2 f(a) + f(b) = f(b)", "f(a) + 2 f(b) = f(b)"),
        (r"Let $f$ be $L$-smooth. Then", r"f(y) \le f(x) + f'(x) (y-x) + \frac{L}{2} (y-x)^2",
         r"f(y) \le f(x) + f'(x) (y-x) + \frac{L}{4} (y-x)^2"),
        ("", r"\sum_{k=0}^\infty \gamma^k r_{t+k} = r_t + \gamma \sum_{k=0}^\infty \gamma^k r_{t+k+1}",
         r"\sum_{k=0}^\infty \gamma^k r_{t+k} = r_t + \sum_{k=0}^\infty \gamma^k r_{t+k+1}"),
        ("", r"(\mbX \mbbeta)^\T = \mbbeta^\T \mbX^\T", r"(\mbX \mbZ)^\T = \mbX^\T \mbZ^\T"),
        ("", r"\bbE[2 \cL + 1] = 2 \bbE[\cL] + 1", r"\bbE[2 \cL + 1] = 2 \bbE[\cL] + 2"),
        ("", r"(\bX \bbeta)^\T \by = \bbeta^\T \bX^\T \by", r"(\bX \bZ)^\T = \bX^\T \bZ^\T"),
        (r"Let $x \in \mathbb{R}^n$.", r"\sum_{i=1}^n x(i)^2 = \|x + 0_n\|^2", r"\sum_{i=1}^n x(i) = \|x + 0_n\|^2"),
        ("", r"I(X, Y; Z) = I(X; Z) + I(Y; Z \mid X)", "I(X, Y; Z) = I(X; Z) + I(Y; Z)"),
        ("", "H(X) - H(X|Y) = H(Y) - H(Y|X)", "H(X|Y) = H(Y|X)"),
        ("Let $y = wx$ and $z = vx$. The loss $L$ depends on $y$ and $z$. Then",
         r"\frac{dL}{dx} = w \frac{\partial L}{\partial y} + v \frac{\partial L}{\partial z}",
         r"\frac{dL}{dx} = w \frac{\partial L}{\partial y}"),
        ("Let $h = wx$ and $y = h + x$. Then",
         r"\frac{dL}{dx} = (w + 1) \frac{\partial L}{\partial h}", r"\frac{dL}{dx} = w \frac{\partial L}{\partial h}"),
        (r"Let $u \sim \mathcal{N}(0, 1)$, and observe $y \in \mathbb{R}$. Then", "E[2u] = 0", "E[uy] = 0"),
        (r"Let $u \sim \mathcal{N}(0, 1)$ and $y > 0$ depend on $u$. Then", "E[2u] = 0", "E[uy] = 0"),
        ("If $y = 2x$ then $y^2 = 4x^2$. In general,", "y + y = 2y", "y + x = 3x"),
        ("", r"w + (a + b) \nabla_u g(u, v) = w + (b + a) \nabla_u g(u, v)",
         r"w + a \nabla_u g(w, v) = w + (a - b) \nabla_u g(w, v)"),
        ("", r"\sum_{i \in V} 2 u_i = 2 \sum_{j \in V} u_j", r"\sum_{i \in V} 2 u_i = 2 \sum_{j \in W} u_j"),
        ("Then", r"p(Y = k | x) \propto p(x | Y = k) p(Y = k)", r"p(Y = k | x) \propto p(x | Y = k)"),
        ("", r"\int_{t=0}^1 b t \, dt = b/2", r"\int_{t=0}^1 b t \, dt = b"),
        (r"Let $s > 0$.", r"D_{KL}(\mathcal{N}(m, s) \| \mathcal{N}(0, 1)) = (s + m^2 - 1 - \log s) / 2",
         r"D_{KL}(\mathcal{N}(0, 1) \| \mathcal{N}(m, s)) = (s + m^2 - 1 - \log s) / 2"),
    ],
)  # fmt: skip
def test_a_true_link_is_confirmed_and_its_twin_is_not(words, true, false):
    assert last(f"{words} $${true}$$").verdict.holds
    assert not last(f"{words} $${false}$$").verdict.holds


@pytest.mark.parametrize(
    "words",
    [
        "Let $f$ be a function.",
        "Here $f$ is not convex.",
        "Let $g$ be convex.",
        "Let $f(x^2)$ be convex.",
        "Let $f$ be $m$-strongly concave.",
    ],
)
def test_convexity_is_used_only_where_it_is_stated(words):
    assert not last(words + r" Then $$f(y) \ge f(x) + f'(x) (y - x)$$").verdict.holds
    assert last(r"Let $f$ be convex. Then $$f(y) \ge f(x) + f'(x) (y - x)$$").verdict.holds


def test_bayes_rule_for_a_numbered_class_is_no_error():
    assert not last(r"For $k = 1, \dots, K$, $$p(Y = k | x) \propto p(x | Y = k) p(Y = k)$$").verdict.is_error


@pytest.mark.parametrize(
    ("words", "true", "dropped"),
    [
        ("", "𝔼[X + b] = 𝔼[X] + b", "𝔼[X + Y] = 𝔼[X] + Y"),
        ("", "𝔼[aX + bY] = a𝔼[X] + b𝔼[Y]", "𝔼[aX + bY] = a𝔼[X] + bY"),
        ("", "𝔼[XY | X] = X𝔼[Y | X]", "𝔼[XY] = X𝔼[Y]"),
        ("", "𝔼[AX] = A𝔼[X]", "𝔼[A + B] = A + 𝔼[B]"),
        ("", "𝔼[WX] = W𝔼[X]", "𝔼[X + W] = 𝔼[X] + W"),
        ("", "𝔼[w^T x] = w^T 𝔼[x]", "𝔼[y^T x] = y^T 𝔼[x]"),
        ("", "𝔼[α + x] = α + 𝔼[x]", "𝔼[α + β] = α + 𝔼[β]"),
        ("", "𝔼[R + γV] = 𝔼[R] + γ𝔼[V]", "𝔼[R + γV] = R + γ𝔼[V]"),
        ("", "𝔼[X_1 + X_2] = 𝔼[X_1] + 𝔼[X_2]", "𝔼[X_1 + X_2] = X_1 + 𝔼[X_2]"),
        ("", "𝔼[f(x) + ϵ] = f(x) + 𝔼[ϵ]", "𝔼[X(t) + Y(t)] = X(t) + 𝔼[Y(t)]"),
        ("", r"𝔼[\hat θ - θ] = 𝔼[\hat θ] - θ", r"𝔼[\hat θ + \hat α] = \hat θ + 𝔼[\hat α]"),
        ("", "𝔼[e^{X + a}] = e^a 𝔼[e^X]", "𝔼[ax + e] = a𝔼[x] + e"),
        ("", "𝔼[X + e_t] = 𝔼[X] + 𝔼[e_t]", "𝔼[X + e_t] = 𝔼[X] + e_t"),
        ("", "𝔼[xx^T + I] = 𝔼[xx^T] + I", "𝔼[I_A + X] = I_A + 𝔼[X]"),
        ("", "𝔼[X - s] = 𝔼[X] - s", "𝔼[x - s] = 𝔼[x] - s"),
        ("", "𝔼_t[aX + b] = a𝔼_t[X] + b", "𝔼_t[XY] = 𝔼_t[X] 𝔼_t[Y]"),
        ("", "𝔼_x[x + c] = 𝔼_x[x] + c", "𝔼_x[fg] = 𝔼_x[f] 𝔼_x[g]"),
        ("", "𝔼[p(x) - q(z)] = 𝔼[p(x)] - 𝔼[q(z)]", "𝔼[p(x) - u(z)] = p(x) - 𝔼[u(z)]"),
        ("", "Var(aY) = a^2 Var(Y)", "Var(XY) = X^2 Var(Y)"),
        ("Let $X$ be a constant.", "𝔼[X + Y] = X + 𝔼[Y]", "𝔼[Z + Y] = Z + 𝔼[Y]"),
        ("Let $X$ be a random variable.", "𝔼[X + T] = 𝔼[X] + T", "𝔼[X + ϵ] = 𝔼[X] + ϵ"),
        ("Let $X$ be a random variable.", "𝔼[X + c] = 𝔼[X] + c", "𝔼[X + X'] = 𝔼[X] + X'"),
        ("Let $ϵ$ be a random variable.", "𝔼[Xβ + ϵ] = Xβ + 𝔼[ϵ]", "𝔼[X + ϵ] = X + 𝔼[ϵ]"),
        ("Let $S = X + Y$ and $c = a + b$.", "𝔼[c + Z] = c + 𝔼[Z]", "𝔼[S + Z] = S + 𝔼[Z]"),
        ("Let $x_{t+1} = x_t - η g_t$.", "𝔼[x_{t+1}] = x_t - η𝔼[g_t]", "𝔼[x_{t+1} + g_t] = 𝔼[x_{t+1}] + g_t"),
    ],
)
def test_a_letter_is_no_constant_just_because_its_mean_was_dropped(words, true, dropped):
    def holds(link):
        return last(f"{words} $${link}$$".replace("𝔼", r"\mathbb{E}").replace("Var", r"\mathrm{Var}")).verdict.holds

    assert holds(true)
    assert not holds(dropped)


@pytest.mark.parametrize(("x", "y"), [("X", "Y"), ("U", "Z"), ("a", "x"), ("w", "ϵ")])
def test_two_normal_variables_are_not_taken_to_be_independent(x, y):
    laws = rf"Let ${x} \sim \mathcal{{N}}(0, 1)$ and ${y} \sim \mathcal{{N}}(0, 1)$."
    assert last(f"{laws} Assume ${x}$ and ${y}$ are independent. $$E[{x}{y}] = 0$$").verdict.holds
    assert not last(f"{laws} $$E[{x}{y}] = 0$$").verdict.holds


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\frac{d}{dt} (t x_t) = x_t + t \frac{d x_t}{dt}", r"\frac{d}{dt} (t x_t) = x_t"),
        (r"\frac{d}{dt} ((1-t) x_0 + t x_1) = x_1 - x_0", r"\frac{d}{ds} (s x_s) = x_s"),
        (r"\frac{\partial}{\partial h} (W_h h) = W_h", r"\nabla_\theta (\theta L_\theta) = L_\theta"),
        (r"\int_0^T (a_t + b_t) dt = \int_0^T a_t dt + \int_0^T b_t dt", r"\int_0^T a_u du = T a_u"),
        (r"\int (a + b) dt = a t + b t", r"\int (a_t + b_t) dt = a_t t + b_t t"),
        (r"\lim_{n \to \infty} (a + 1/n) = a", r"\lim_{n \to \infty} (a_n + 1/n) = a_n"),
        (r"\lim_{n \to \infty} a / n = 0", r"\lim_{n \to \infty} a_n / n = 0"),
        (r"\sum_{i=1}^n W_{h,j} = n W_{h,j}", r"\sum_{i=1}^n W_{h,i} = n W_{h,i}"),
        (r"\sum_{i=1}^n x_{\text{max}} = n x_{\text{max}}", r"\sum_{i=1}^n x_{i,\text{max}} = n x_{i,\text{max}}"),
        (r"\sum_{t=1}^n 2 x_{t|t-1} = 2 \sum_{t=1}^n x_{t|t-1}", r"\sum_{t=1}^n x_{t|t-1} = n x_{t|t-1}"),
        (r"\sum_{i=1}^n f_{j+1}(x) = n f_{j+1}(x)", r"\sum_{i=1}^n f_{i+1}(x) = n f_{i+1}(x)"),
        (r"\sum_{K=1}^n f_L(x) = n f_L(x)", r"\sum_{K=1}^n f_K(x) = n f_K(x)"),
        (r"\frac{d}{dt} (t f_{k+1}(x)) = f_{k+1}(x)", r"\frac{d}{dt} (t f_{t+1}(x)) = f_{t+1}(x)"),
        (r"f_{i,1}(x) - f_{i,1}(x) + x = x", r"f_{i,1}(x) - f_{i,2}(x) + x = x"),
        (r"\frac{d}{dt} (t \hat x) = \hat x", r"\frac{d}{dt} (t \dot x) = \dot x"),
        (r"E_i[x_i + y_i] = E_i[x_i] + E_i[y_i]", r"E_i[x_i y_i] = E_i[x_i] E_i[y_i]"),
        (r"\sum_{t=1}^n \log q_{k+1}(x) = n \log q_{k+1}(x)", r"\sum_{t=1}^n \log q_{t+1}(x) = n \log q_{t+1}(x)"),
        (r"\sum_{k=1}^n E[X | Y] = n E[X | Y]", r"\sum_{k=1}^n E[X | Y_k] = n E[X | Y_k]"),
        (r"\sum_{k=1}^n \widehat{x y} = n \widehat{x y}", r"\sum_{k=1}^n \widehat{x_k y_k} = n \widehat{x_k y_k}"),
        (r"\sum_{k=1}^n 2 I_k = 2 \sum_{k=1}^n I_k", r"\sum_{k=1}^n I_k = n I_k"),
        (r"\frac{d}{d\beta} (\beta Z) = Z", r"\frac{d}{d\beta} (\beta Z_\beta) = Z_\beta"),
        (r"\nabla_a (a E_q[f(z)]) = E_q[f(z)]", r"\nabla_\phi (\phi E_{q_\phi}[f(z)]) = E_{q_\phi}[f(z)]"),
        (r"\int_0^T b \, ds = T b", r"\int_0^T b_s \, ds = T b_s"),
        (r"\frac{d}{dr} (A r) = A", r"\frac{d}{dr} (A_r r) = A_r"),
        (r"\frac{\partial}{\partial q} (q \dot q) = \dot q", r"\frac{d}{d\tau} (\tau \dot q) = \dot q"),
        (r"E_a[2 Q_a] = 2 E_a[Q_a]", r"E_a[Q_a^2] = E_a[Q_a]^2"),
        (r"\max_t (c - t^2) = c", r"\max_t (c_t - t^2) = c_t"),
    ],
)
def test_a_subscript_moves_with_its_variable(true, false):
    assert last(f"$${true}$$").verdict.holds
    assert not last(f"$${false}$$").verdict.holds


@pytest.mark.parametrize(
    ("transposed", "differentiated"),
    [
        ("(AB)' = B'A'", "(fg)' = g'f'"),
        ("(x'Ax)' = x'A'x", "(fg)' = fg'"),
        ("2(AB)' = 2B'A'", "2(pq)' = 2pq'"),
        ("(X'X)' = X'X", "(fG)' = fG'"),
        ("(x-m)'(x-m) = x'x - 2m'x + m'm", "(f/g)' + 1 = f'/g' + 1"),
    ],
)
def test_a_prime_on_a_bracket_is_a_transpose_only_beside_vectors(transposed, differentiated):
    assert last(f"$${transposed}$$").verdict.holds
    assert not last(f"$${differentiated}$$").verdict.holds


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (r"\int_A f(x) dx - \int_A f(x) dx + c = c", r"\int_A f(x) dx - \int_B f(x) dx + c = c"),
        (r"\int_{\mathcal{X}} p(x) dx + c = 1 + c", r"\int_{\mathcal{R}_1} p(x) dx + c = 1 + c"),
        (r"\int_{\mathbb{R}} e^{-x^2} dx = \sqrt{\pi}", r"\int_{\mathbb{R}_+} e^{-x^2} dx = \sqrt{\pi}"),
        (r"\int_{\mathbb{R}} p(x) dx + c = 1 + c", r"\int_R p(x) dx + c = 1 + c"),
        (r"\sum_{y_i \in \mathcal{Y}_i} p(y_i) + c = 1 + c", r"\sum_{y \in \mathcal{C}_1} p(y) + c = 1 + c"),
        (r"\sum_{w \in \mathcal{V}} p(w) + c = 1 + c", r"\sum_{w \in S} p(w) + c = 1 + c"),
        (r"\int_{\mathbb{R}^d} p(x) dx + c = 1 + c", r"\int_{x > 0} p(x) dx + c = 1 + c"),
        (
            r"\sum_{x \in \mathcal{X}} p(x) + c = 1 + c",
            r"\sum_{x \in \mathcal{A}} p(x) - \sum_{x \in \mathcal{B}} p(x) + c = c",
        ),
    ],
)
def test_a_region_is_not_the_whole_space(true, false):
    assert last(f"$${true}$$").verdict.holds
    assert not last(f"$${false}$$").verdict.holds


def test_a_bar_is_the_mean_of_all_the_members():
    spread = r"$$\sum_{i=1}^@ (x_i - \bar x)^2 = \sum_{i=1}^@ x_i^2 - @ \bar x^2$$"
    assert last(spread.replace("@", "n")).verdict.holds
    assert not last(spread.replace("@", "k")).verdict.holds
    assert last(r"$$\sum_{i=1}^n w_i (x_i - \bar x) + c = c$$").verdict is Verdict.UNDECIDED
    assert last("The data are $x_1, \\dots, x_m$." + spread.replace("@", "m")).verdict.holds
    assert not last("The data are $x_1, \\dots, x_N$." + spread.replace("@", "n")).verdict.holds
