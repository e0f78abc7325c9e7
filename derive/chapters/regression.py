"""The notation that the chapters on regression share."""

from derive.derivation import named
from derive.language.build import exp, half, index, matrix, pi, product, rows_of, scalar, size, sqrt, total, vector
from derive.language.definitions import Definition
from derive.language.expr import Expr

m, n = size("m"), size("n")
i, j = index("i", m), index("j", n)
X = matrix("X", m, n)
y = vector("y", m, raised=True)
theta, v = vector(r"\theta", n), vector("v", n)
point = vector("x", n)
alpha, sigma = scalar(r"\alpha"), scalar(r"\sigma")

x = rows_of(X)
h = named("h_{#1}(#2)", theta.T * point, theta, point)
J = named("J(#1)", half * total((theta.T * x(i) - y[i]) ** 2, i), theta)
theta_hat = named(r"\hat{\theta}", (X.T * X).inv() * X.T * y)

gaussian_likelihood = named(
    "L(#1)", product(1 / (sqrt(2 * pi) * sigma) * exp(-((y[i] - theta.T * x(i)) ** 2 / (2 * sigma**2))), i), theta
)

DATA_SYMBOLS: dict[Expr | Definition, str] = {
    m: "the number of samples",
    n: "the number of features",
    x(i): "the features of sample $i$",
    y[i]: "the target of sample $i$",
    X: "the design matrix, with one sample in each row",
    y: "all $m$ targets, as a column",
    theta: "the parameters, one for each feature",
}
