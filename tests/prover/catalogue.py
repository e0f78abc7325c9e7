"""True claims that the prover must prove, each with its assumptions. The soundness tests mutate them."""

from fractions import Fraction

from derive.language.build import *  # noqa: F403
from derive.language.calculus import Arbitrary, Derivative, Normal, Optimum, Recurrence, Reduction, Root
from derive.language.expr import ONE, Constant, Kind, Symbol
from derive.language.matrices import Apply, Cases, Hadamard
from derive.language.statements import Equivalent, Expansion, FreeOf, Implies, Near, Proportional, UpToConstant

# ruff: noqa: F405

m, n, p, K = size("m"), size("n"), size("p"), size("K")
i, i2, j, j2, k, k2 = index("i", m), index("h", m), index("j", n), index("l", n), index("k", K), index("q", K)
r = Symbol("r", kind=Kind.COUNT)
a, b, c, s, t, lam, sigma, phi, eta, x = map(scalar, [*"abcst", r"\lambda", r"\sigma", r"\phi", r"\eta", "x"])
u, v, w, theta, mu, mu0, z = (vector(name, n) for name in [*"uvw", r"\theta", r"\mu", r"\nu", "z"])
y, alpha = vector("y", m), vector(r"\alpha", m)
A, B, C, S, T = (matrix(name, n, n) for name in "ABCST")
X, Y, U, W, V = matrix("X", m, n), matrix("Y", m, n), matrix("U", n, m), matrix("W", m, m), matrix("V", m, m)
xs, cs, ws, Ss = family("x", m, n), family("c", m), family("w", K, n), family("S", K, n, n)
logits, hot, counts = vector("g", K), vector("t", K), Symbol("N", axes=(K,), kind=Kind.COUNT)
label = Symbol("y", axes=(m,), kind=Kind.INDEX, upto=K)
table = Symbol("P", axes=(m, K))
I, Im, row = identity(n), identity(m), rows_of(X)
e = Constant("e")

TRUE = {}


def true(name, claim, *assumptions):
    assert name not in TRUE
    TRUE[name] = (claim, assumptions)


def same(name, left, right, *assumptions):
    true(name, equal(left, right), *assumptions)


def call(name, *arguments):
    return Apply(name, tuple(ONE * argument if isinstance(argument, int) else argument for argument in arguments))


def f(*arguments):
    return Arbitrary("f", arguments)


def quadratic(vector, middle):
    return vector.T * middle * vector


# Matrices and their derivatives
same("transpose", (X * A).T, A.T * X.T)
same("trace-cyclic", trace(A * B * C), trace(C * A * B))
same("scalar-product", w.T * z * z, z * z.T * w)
same("grad-trace", gradient(trace(A * B * A.T * C), A), C * A * B + C.T * A * B.T)
same("grad-trace-quotient", gradient(trace(A * B) / trace(A), A), B.T / trace(A) - trace(A * B) / trace(A) ** 2 * I)
same("grad-log-det", gradient(log(det(A)), A), A.inv().T)
same("grad-det", gradient(det(A * B * C), B), det(A * B * C) * B.T.inv(), invertible(B))
G = X.T * W * X
same("grad-det-gram", gradient(det(G), X), 2 * det(G) * W * X * G.inv(), symmetric(W), invertible(G))
same("grad-det-general", gradient(det(G), X), det(G) * (W * X * G.inv() + W.T * X * (X.T * W.T * X).inv()))
same("grad-det-inverse", gradient(det(A.inv()), A), -det(A.inv()) * A.inv().T)
same("grad-det-power", gradient(det(A**p), A), p * det(A**p) * A.inv().T)
same("grad-inverse", gradient(u.T * A.inv() * v, A), -A.inv().T * u * v.T * A.inv().T)
same("grad-trace-inverse", gradient(trace((A + B).inv()), A), -((A + B).inv() * (A + B).inv()).T)
same("grad-trace-power", gradient(trace(B * A**p), A), total((A**r * B * A ** (p - r - 1)).T, r, 0, p - 1))
H = (A + G).inv()
same(
    "grad-trace-ratio",
    gradient(trace(H * X.T * V * X), X),
    2 * V * X * H - 2 * W * X * H * X.T * V * X * H,
    *map(symmetric, (A, V, W)),
)
Yt = Arbitrary("Y", (t,), (n, n))
same("slope-of-inverse", gradient(Yt.inv(), t), -Yt.inv() * gradient(Yt, t) * Yt.inv())
same("jacobian-unit", gradient((u - v) / norm(u - v), u), I / norm(u - v) - (u - v) * (u - v).T / norm(u - v) ** 3)
same("symmetric-afterwards", gradient(u.T * S * v, S), u * v.T, symmetric(S))
same("hessian-quadratic", hessian(quadratic(u, A), u), A + A.T)
same("by-entry", gradient(quadratic(u, A), u[j]), ((A + A.T) * u)[j])
same("by-member", gradient(total(ws[k2].T * ws[k2], k2), ws[k]), 2 * ws[k])
same("hadamard", Hadamard(u, v), diag(u) * v)
same("diagonal", A * B, B * A, diagonal(A), diagonal(B))
same("diagonal-inverse", diag(u).inv() * v, v / u)
same("stack", stack(row(i).T * theta, i), X * theta)
same("columns", X.T * X, total(row(i) * row(i).T, i))
same("at", at(gradient(quadratic(u, A), u), u, v + w), (A + A.T) * (v + w))

# Inverses and determinants
same("inverse-product", (A * B).inv(), B.inv() * A.inv())
same("push-through", (A + U * U.T).inv() * U, A.inv() * U * (Im + U.T * A.inv() * U).inv())
woodbury = A.inv() - A.inv() * U * (W.inv() + X * A.inv() * U).inv() * X * A.inv()
same("woodbury", (A + U * W * X).inv(), woodbury)
same("woodbury-in-trace", trace((A + U * W * X).inv()), trace(woodbury))
same("sherman-morrison", (A + u * v.T).inv(), A.inv() - A.inv() * u * v.T * A.inv() / (1 + v.T * A.inv() * u))
same("harmonic", (A.inv() + B.inv()).inv(), A * (A + B).inv() * B)
same("harmonic-both", A * (A + B).inv() * B, B * (A + B).inv() * A)
same("inverse-shift", (Im + X * U).inv(), Im - X * (I + U * X).inv() * U)
Sc = (S.inv() + T.inv()).inv()
mc = Sc * (S.inv() * mu + T.inv() * mu0)
same(
    "completed-square",
    quadratic(z - mu, S.inv()) + quadratic(z - mu0, T.inv()),
    quadratic(z - mc, Sc.inv()) - quadratic(mc, Sc.inv()) + quadratic(mu, S.inv()) + quadratic(mu0, T.inv()),
    positive_definite(S),
    positive_definite(T),
)
same("det-scaled", det(c * A), c**n * det(A))
same("det-power", det(A**p), det(A) ** p)
same("det-rank-one", det(I + u * v.T), 1 + u.T * v)
same("det-lemma", det(A + u * v.T), det(A) * (1 + v.T * A.inv() * u))
same("det-sylvester", det(Im + X * U), det(I + U * X))
same("det-diagonal", det(diag(u)), product(u[j], j))
same("det-literal", det(block([[a, b], [c, s]]).inv()), 1 / (a * s - b * c))
same("det-triangular", det(block([[A, U], [zeros(m, n), W]])), det(A) * det(W))
same("per-class", gradient(total(log(det(Ss[k2])), k2), Ss[k]), Ss[k].inv(), positive_definite(Ss))
same("orthogonal", (A * B * A.T) ** 3 * A, A * B**3, orthonormal(A))
same("orthogonal-inverse", A.inv(), A.T, orthonormal(A))
same("one-sided-inverse", B * A, I, equal(A * B, I))
same("power-step", A ** (p + 1), A * A**p)
same(
    "blocks",
    block([[u], [y]]).T * block([[A, U], [X, W]]) * block([[u], [y]]),
    u.T * A * u + u.T * U * y + y.T * X * u + y.T * W * y,
)
same("block-product", block([[A, U], [X, W]]) * block([[u], [y]]), block([[A * u + U * y], [X * u + W * y]]))
pair, M2 = block([[a], [b]]), block([[2, 1], [1, 20]])
same("literal-gradient", block([[gradient(quadratic(pair, M2), a)], [gradient(quadratic(pair, M2), b)]]), 2 * M2 * pair)
small = vector("d", 3)
same("fixed-entries", small.T * small, small[1] ** 2 + small[2] ** 2 + small[3] ** 2)

# Regression
J = norm(X * theta - y) ** 2 / 2
same("least-squares-gradient", gradient(J, theta), X.T * (X * theta - y))
same("least-squares-sum", J, total((theta.T * row(i) - y[i]) ** 2, i) / 2)
true(
    "normal-equation",
    Equivalent(equal(gradient(J, theta), 0), equal(theta, (X.T * X).inv() * X.T * y)),
    full_column_rank(X),
)
ridge = (X.T * X + lam * I).inv() * X.T * y
same("ridge", at(gradient(2 * J + lam * theta.T * theta, theta), theta, ridge), 0, positive(lam))
D = diag(alpha)
same("weighted", at(gradient(quadratic(X * theta - y, D), theta), theta, (X.T * D * X).inv() * X.T * D * y), 0)
density = exp(-((y[i] - theta.T * row(i)) ** 2) / (2 * sigma**2)) / (sqrt(2 * pi) * sigma)
same("likelihood", log(product(density, i)), m * log(1 / (sqrt(2 * pi) * sigma)) - J / sigma**2, positive(sigma))
true("up-to-constant", UpToConstant(log(product(density, i)), -J / sigma**2, (theta,)), positive(sigma))
true("free-of", FreeOf(log(product(density, i)) + J / sigma**2, (theta,)), positive(sigma))
same("argmax", argmax(product(density, i), theta), argmin(J, theta), positive(sigma))
same("argmin-solved", argmin(J, theta), (X.T * X).inv() * X.T * y)
same("argmin-mean", argmin(total((cs[i] - a) ** 2, i), a), total(cs[i], i) / m)
same("minimum", Optimum(a * x**2 - 2 * b * x, x, "min"), -(b**2) / a, a > 0)
h = sigmoid(theta.T * row(i))
loglik = total(y[i] * log(h) + (1 - y[i]) * log(1 - h), i)
same("logistic-likelihood", log(product(h ** y[i] * (1 - h) ** (1 - y[i]), i)), loglik)
same("logistic-gradient", gradient(loglik, theta), X.T * (y - sigmoid(X * theta)))
same("logistic-hessian", hessian(loglik, theta), -total(h * (1 - h) * row(i) * row(i).T, i))
true("logistic-concave", positive_semidefinite(-hessian(loglik, theta)))
soft = lambda q: exp(logits[q]) / total(exp(logits[index("s", K)]), index("s", K))  # noqa: E731
same("softmax-jacobian", gradient(soft(k), logits[k2]), soft(k) * (indicator(equal(k, k2)) - soft(k2)))
same("softmax-other", gradient(soft(k), logits[k2]), -soft(k) * soft(k2), unequal(k, k2))
same("softmax-same", gradient(soft(k), logits[k2]), soft(k) * (1 - soft(k)), equal(k, k2))
same("softmax-loss", gradient(-total(hot[k2] * log(soft(k2)), k2), logits[k]), soft(k) - hot[k], one_hot(hot))
scores = lambda q: ws[q].T * xs[i]  # noqa: E731
Z = total(exp(scores(k2)), k2)
same(
    "softmax-regression",
    gradient(total(log(exp(scores(label[i])) / Z), i), ws[k]),
    total((indicator(equal(label[i], k)) - exp(scores(k)) / Z) * xs[i], i),
)
margin = scores(k) - scores(label[i]) + c
same(
    "multiclass-hinge",
    gradient(total(where(maximum(0, margin), unequal(k, label[i])), k), ws[label[i]]),
    -total(where(indicator(margin > 0), unequal(k, label[i])), k) * xs[i],
    c > 0,
)


# Discriminants, components and margins
def gauss(point, mean):
    return exp(-quadratic(point - mean, S.inv()) / 2) / ((2 * pi) ** (n / 2) * sqrt(det(S)))


joint = total(log((gauss(xs[i], mu) * phi) ** y[i] * (gauss(xs[i], mu0) * (1 - phi)) ** (1 - y[i])), i)
gda = (binary(y), probability(phi), positive_definite(S))
true("gda-prior", Equivalent(equal(gradient(joint, phi), 0), equal(phi, total(y[i], i) / m)), *gda)
true("gda-mean", Equivalent(equal(gradient(joint, mu), 0), equal(mu, total(y[i] * xs[i], i) / total(y[i], i))), *gda)
centred = xs[i] - y[i] * mu - (1 - y[i]) * mu0
true("gda-covariance", Equivalent(equal(gradient(joint, S), 0), equal(S, total(centred * centred.T, i) / m)), *gda)
odds = (mu - mu0).T * S.inv() * z - (quadratic(mu, S.inv()) - quadratic(mu0, S.inv())) / 2 + log(phi / (1 - phi))
same("gda-posterior", gauss(z, mu) * phi / (gauss(z, mu) * phi + gauss(z, mu0) * (1 - phi)), sigmoid(odds), *gda)
mean = total(xs[i2], i2) / m
scatter = total((xs[i] - mean) * (xs[i] - mean).T, i) / m
same("pca-variance", total(((xs[i] - mean).T * u) ** 2, i) / m, quadratic(u, scatter))
lagrangian = quadratic(u, S) + lam * (1 - u.T * u)
true("pca-eigenvector", Equivalent(equal(gradient(lagrangian, u), 0), equal(S * u, lam * u)), symmetric(S))
same("pca-reconstruction", norm(z - u * u.T * z) ** 2, z.T * z - (u.T * z) ** 2, orthonormal(u))
same("pca-eigenvalue", quadratic(u, S), lam, equal(S * u, lam * u), equal(norm(u), 1))
between = (mu - mu0) * (mu - mu0).T
for name, within, facts in [
    ("symbol", S, [positive_definite(S)]),
    ("sum", S + T, [symmetric(S), symmetric(T), positive_definite(S + T)]),
    ("data", scatter + T, [positive_definite(T)]),
]:
    fisher = quadratic(w, between) / quadratic(w, within)
    true(f"fisher-{name}", Equivalent(equal(gradient(fisher, w), 0), equal(between * w, fisher * within * w)), *facts)
    same(f"fisher-direction-{name}", at(between * w - fisher * within * w, w, within.inv() * (mu - mu0)), 0, *facts)
true("parallel", Proportional(S.inv() * between * w, S.inv() * (mu - mu0)), unequal((mu - mu0).T * w, 0))
primal = w.T * w / 2 + total(alpha[i] * (1 - y[i] * (w.T * xs[i] + b)), i)
same(
    "svm-dual",
    at(primal, w, total(alpha[i] * y[i] * xs[i], i)),
    total(alpha[i], i) - total(total(alpha[i] * alpha[i2] * y[i] * y[i2] * xs[i].T * xs[i2], i2), i) / 2,
    equal(total(alpha[i] * y[i], i), 0),
)
true("weak-duality", primal <= w.T * w / 2, nonnegative(alpha), for_each(i, y[i] * (w.T * xs[i] + b) >= 1))
true("support-vector", Implies(equal(y[i] * (w.T * xs[i] + b), 1), equal(b, y[i] - w.T * xs[i])), plus_or_minus_one(y))
same("signed-loss", (s - x) ** 2, (1 - s * x) ** 2, plus_or_minus_one(s))
same("label-cases", log(s * a + (1 - s) * b), s * log(a) + (1 - s) * log(b), binary(s), a > 0, b > 0)
same("signed-sigmoid", sigmoid(s * x), (1 + s) / 2 * sigmoid(x) + (1 - s) / 2 * sigmoid(-x), plus_or_minus_one(s))

# Scalars
same("bernoulli", phi**s * (1 - phi) ** (1 - s), exp(s * log(phi / (1 - phi)) + log(1 - phi)), probability(phi))
true("link", Equivalent(equal(eta, log(phi / (1 - phi))), equal(phi, sigmoid(eta))), probability(phi))
same("log-partition", -log(1 - sigmoid(eta)), log(1 + e**eta))
same("sigmoid-slope", gradient(sigmoid(x), x), sigmoid(x) * (1 - sigmoid(x)))
same("tanh-slope", gradient(call("tanh", x), x), 1 - call("tanh", x) ** 2)
same(
    "gaussian-partition",
    at(-(a**2) / (4 * b) - log(-2 * b) / 2, b, -1 / (2 * sigma**2)),
    a**2 * sigma**2 / 2 + log(sigma),
    sigma > 0,
)
same("root", 1 / sqrt(2 * pi * sigma**2), 1 / (sigma * sqrt(2 * pi)), sigma > 0)
same("root-of-square", sqrt(x**2), absolute(x))
same("square-of-root", sqrt(a * b) ** 2, a * b)
same("log-of-product", log(a * b), log(a) + log(b))
same("factored", (a**2 - b**2) / (a - b), a + b)
same("double-angle", call("sin", 2 * x), 2 * call("sin", x) * call("cos", x))
same("pythagoras", gradient(call("tan", x), x), 1 / call("cos", x) ** 2)
same("power-rule", gradient(x**p, x), p * x ** (p - 1))
same("real-power", gradient(x**a, x), a * x ** (a - 1), x > 0)
same("max-and-min", maximum(a, b) + minimum(a, b), a + b)
same("hinge", maximum(0, x), Cases(((x, x > 0),), 0 * x))
same("nested-max", maximum(a, maximum(b, c)), maximum(maximum(a, b), c))
same("abs-slope", gradient(norm(u, "1"), u), sign(u))
same("guarded", Cases(((x / x, unequal(x, 0)),), ONE), 1)
same("gamma", gamma(a + 1), a * gamma(a), a > 0)
same("pascal", binomial(m + p, p), binomial(m + p - 1, p) + binomial(m + p - 1, p - 1))
true("rounded", Near(sigmoid(1), ONE * 0.73, Fraction(1, 200)))
true("rows", Implies(equal(a / x - (c - a) / (1 - x), 0), equal(x, a / c)))
true("cancel-matrix", Implies(equal(A * u, A * v), equal(u, v)), invertible(A))
true("proportional", Proportional(6 * x**a * (1 - x) ** b * x / c, x ** (a + 1) * (1 - x) ** b, (x,)), probability(x))

# Sums and products
t_ = index("t", m)
before = total(counts[k2], k2, 1, k - 1)
same(
    "multinomial",
    product(binomial(r - before, counts[k]), k),
    factorial(r) / product(factorial(counts[k]), k),
    equal(total(counts[k], k), r),
)
same(
    "multinomial-prefix",
    product(binomial(r - before, counts[k]), k),
    factorial(r) / (product(factorial(counts[k]), k) * factorial(r - total(counts[k], k))),
    total(counts[k], k) <= r,
)
same("gauss-sum", total(i, i), m * (m + 1) / 2)
same("geometric", total(x**r, r, 0, m - 1), (1 - x**m) / (1 - x))
same("telescope", total(cs[i + 1] - cs[i], i, 1, m - 1), cs[m] - cs[1])
same("first-apart", total(cs[i], i), cs[1] + total(cs[i], i, 2, m))
same("split-sum", total(cs[i], i), total(cs[i], i, 1, t_) + total(cs[i], i, t_ + 1, m))
same("all-but-one", total(where(cs[i], unequal(i, t_)), i), total(cs[i], i) - cs[t_])
same("pairs", 2 * total(total(cs[i] * cs[i2], i2, i + 1, m), i), total(cs[i], i) ** 2 - total(cs[i] ** 2, i))
same("swap-triangle", total(total(W[i, i2], i2, 1, i), i), total(total(W[i, i2], i, i2, m), i2))
same("product-of-exp", product(exp(cs[i]), i), exp(total(cs[i], i)))
same("product-of-products", product(c * cs[i] * y[i], i), c**m * product(cs[i], i) * product(y[i], i))
same("largest", Reduction(2 * cs[i] + c, i, ONE, m, "max"), 2 * Reduction(cs[i], i, ONE, m, "max") + c)
py, px = total(table[i2, k], i2), total(table[i, k2], k2)
likely = lambda q: table[i, q] / total(table[i2, q], i2) * total(table[i2, q], i2)  # noqa: E731
same("bayes", table[i, k] / px, likely(k) / total(likely(k2), k2), positive(table), sums_to_one(table))
same("total-probability", total(py, k), 1, positive(table), sums_to_one(table))
taylor = lambda last, more: total(at(Derivative(f(s), s, r + more), s, a) * (x - a) ** r / factorial(r), r, 0, last)  # noqa: E731
same("taylor-slope", gradient(taylor(p, 0), x), taylor(p - 1, 1))

# Inequalities
true("squares", a**2 + b**2 >= 2 * a * b)
true("norm", J >= 0)
best = (X.T * X).inv() * X.T * y
true("least-squares-optimal", at(J, theta, best) <= J, full_column_rank(X))
true("gram", positive_semidefinite(X.T * X))
true("ridge-definite", positive_definite(X.T * X + lam * I), lam > 0)
true("ridge-invertible", invertible(X.T * X + lam * I), lam > 0)
true("inverse-definite", positive_definite(S.inv()), positive_definite(S))
true("covariance", positive_semidefinite(scatter))
true("sigmoid-range", probability(sigmoid(x)))
true("sigmoid-slope-bound", sigmoid(x) * (1 - sigmoid(x)) <= 0.25)
true("tangent", log(x) <= x - 1)
true("exp-tangent", exp(x) >= 1 + x)
true("gibbs", s * log(phi / s) + (1 - s) * log((1 - phi) / (1 - s)) <= 0, probability(s), probability(phi))
true("divergence", total(u[j] * log(u[j] / v[j]), j) >= 0, positive(u), positive(v), sums_to_one(u), sums_to_one(v))
true(
    "hinge-sum",
    total(alpha[i], i) >= total(maximum(0, 1 - cs[i]), i),
    nonnegative(alpha),
    for_each(i, cs[i] >= 1 - alpha[i]),
)
cost = Definition("E(#1)", (w,), total(indicator(y[i] * w.T * xs[i] <= 0), i))
true("closed-names", minimum(cost(u), cost(v)) <= cost(v))
true("chain", a < c, a < b, b <= c)
true("triangle", absolute(a + b) <= absolute(a) + absolute(b))
true("hinge-bound", maximum(0, 1 - x) >= indicator(x <= 0))
true("descent", Implies(unequal(u, 0), quadratic(u, S) > 0), positive_definite(S))
true("cauchy-schwarz", (u.T * v) ** 2 <= (u.T * u) * (v.T * v))

# Functions, chance and analysis
same("chain-rule", gradient(f(A * u), u), A.T * at(gradient(f(v), v), v, A * u))
true("mixed-partials", symmetric(hessian(f(u), u)))
same("laplacian", trace(hessian(f(u), u)), total(Derivative(f(u), u[j], ONE + 1), j))
E_ = lambda body: expectation(body, z)  # noqa: E731
same("affine-mean", E_(A * z + u), A * E_(z) + u)
same("variance", E_((z - E_(z)) * (z - E_(z)).T), E_(z * z.T) - E_(z) * E_(z).T)
same("independent", expectation(expectation(a * b, a), b), expectation(a, a) * expectation(b, b))
same(
    "normal-quadratic",
    expectation(quadratic(z, A), z, law=Normal(mu, S)),
    trace(A * S) + quadratic(mu, A),
    positive_definite(S),
)
same("normal-fourth", expectation(x**4, x, law=Normal(0 * ONE, sigma**2)), 3 * sigma**4)
same(
    "normal-generating",
    expectation(exp(u.T * z), z, law=Normal(mu, S)),
    exp(u.T * mu + quadratic(u, S) / 2),
    positive_definite(S),
)
same("gaussian-integral", integral(exp(-(x**2) / 2), x), sqrt(2 * pi))
same(
    "gaussian-generating",
    integral(gauss(z, mu) * exp(u.T * z), z),
    exp(u.T * mu + quadratic(u, S) / 2),
    positive_definite(S),
)
same(
    "gaussian-variance",
    integral((x - a) ** 2 * exp(-((x - a) ** 2) / (2 * sigma**2)), x),
    sqrt(2 * pi) * sigma**3,
    sigma > 0,
)
same(
    "gamma-integral",
    integral(x * log(x) * b**a / gamma(a) * x ** (a - 1) * exp(-b * x), x, 0),
    a / b * (call("digamma", a + 1) - log(b)),
    a > 0,
    b > 0,
)
same(
    "beta-integral",
    integral(x ** (a - 1) * (1 - x) ** (b - 1), x, 0, 1),
    gamma(a) * gamma(b) / gamma(a + b),
    a > 0,
    b > 0,
)
same("polynomial-integral", integral(x**2, x, a, b), (b**3 - a**3) / 3)
same("second-difference", limit((f(x + t) + f(x - t) - 2 * f(x)) / t**2, t, 0), Derivative(f(x), x, ONE + 1))
same("compound", limit((1 + a / x) ** x, x, infinity), exp(a))
same("saturation", limit(sigmoid(x), x, infinity), 1)
same("vanishing", limit(sigmoid(x), x, -infinity), 0)
same("entropy-at-zero", limit(x * log(x), x, 0, "above"), 0)
same("geometric-series", total(r * x**r, r, 0, infinity), x / (1 - x) ** 2, probability(x))
same("poisson-mean", total(r * lam**r / factorial(r), r, 0, infinity), lam * exp(lam), lam > 0)
same("saturated-loss", limit(log(1 - sigmoid(-x)) + log(sigmoid(x)), x, infinity), 0)
same("polar", integral(2 * pi * x * exp(-(x**2 / 2)), x, 0), 2 * pi)
true("free-of-size", FreeOf(n * log(t), (theta,)))
true("weight-bound", exp(-(norm(u - v) ** 2) / (2 * t**2)) <= 1)
true("decision", Equivalent(sigmoid(x) > half, x > 0))
true("subgradient", lam * absolute(t) - x * t >= 0, absolute(x) <= lam)
true("log-expansion", Expansion(log(1 + t), t - t**2 / 2, (t,), 3))
true("det-expansion", Expansion(det(I + t * A), 1 + t * trace(A) + t**2 * (trace(A) ** 2 - trace(A * A)) / 2, (t,), 3))
implicit = Root(x**3 + x - t, x)
same("implicit", gradient(implicit, t), 1 / (3 * implicit**2 + 1))
state = lambda steps: Recurrence(a * s + b * cs[i2], (s, i2), 0 * ONE, steps)  # noqa: E731
same("recurrence", state(t_), total(a ** (t_ - i) * b * cs[i], i, 1, t_), a > 0)
same("recurrence-slope", gradient(state(t_), a), total(a ** (t_ - i) * state(i - 1), i, 1, t_))
