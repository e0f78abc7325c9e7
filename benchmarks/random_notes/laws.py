"""Laws of algebra and calculus, with random formulas in their places. Each gives two sides that should be equal."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from random import Random

from benchmarks.random_notes.terms import SCALAR, Shape, Term, gradient, number, scalar, total

Sides = tuple[Term, Term]
ONE = number(1)
tr, det, exp, log, sqrt, sin, cos, tanh, norm, squared, inner = (
    partial(scalar, name)
    for name in ("trace", "det", "exp", "log", "sqrt", "sin", "cos", "tanh", "norm", "squared norm", "inner")
)


def entry(symbol: Term, indices: str) -> Term:
    return scalar("entry", symbol, label=indices)


def eye(size: str) -> Term:
    return Term("identity", (size, size))


class Maker:
    """Random formulas of a given shape. A symbol's label only tells it from others; it gets its letter later."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.m, self.n, self.p = random.choice(["nnn", "nnn", "mnn", "mnm", "mnp"])
        self._symbols: list[Term] = []
        self._growth = random.choice([0, 1, 1, 2, 3])

    def new(self, shape: Shape, quality: str = "") -> Term:
        """A symbol that is used nowhere else, as the variable of a gradient must be."""
        return Term("symbol", shape, label=self.random.getrandbits(48), quality=quality)

    def symbol(self, shape: Shape, quality: str = "") -> Term:
        known = [symbol for symbol in self._symbols if (symbol.shape, symbol.quality) == (shape, quality)]
        if known and self.random.random() < 0.15:
            return self.random.choice(known)
        self._symbols.append(self.new(shape, quality))
        return self._symbols[-1]

    def any(self, shape: Shape) -> Term:
        if not self._growth or self.random.random() < 0.5:
            return self.symbol(shape)
        self._growth -= 1
        rows, columns = shape
        forms: list[Callable[[], Term]] = [
            lambda: self.any(shape) + self.any(shape),
            lambda: self.any(shape) - self.any(shape),
            lambda: self.factor() * self.any(shape),
        ]
        if shape == SCALAR:
            forms += [
                lambda: self.vector().T @ self.vector(),
                lambda: tr(self.square()),
                lambda: det(self.square()),
                lambda: squared(self.vector()),
                lambda: self.random.choice([exp, sin, cos, tanh])(self.number()),
                lambda: self.number() ** self.random.randint(2, 3),
                lambda: self.number() / self.positive(),
                lambda: log(self.positive()),
            ]
        else:
            forms.append(lambda: self.any((rows, self.p)) @ self.any((self.p, columns)))
        if "1" not in shape:
            forms.append(lambda: self.any((columns, rows)).T)
            forms.append(lambda: self.any((rows, "1")) @ self.any((columns, "1")).T)
        if rows == columns != "1":
            forms.append(lambda: self.symbol(shape) ** self.random.choice([-1, 2]))
            forms.append(lambda: self.symbol(shape) + self.factor() * eye(rows))
        return self.random.choice(forms)()

    def factor(self) -> Term:
        whole = number(self.random.randint(2, 5))
        return self.random.choice([whole, ONE / whole, self.symbol(SCALAR)])

    def number(self) -> Term:
        return self.any(SCALAR)

    def positive(self) -> Term:
        return self.symbol(SCALAR, "positive") if self.random.random() < 0.7 else ONE + self.number() ** 2

    def vector(self, size: str = "") -> Term:
        return self.any((size or self.n, "1"))

    def square(self) -> Term:
        return self.any((self.n, self.n))

    def special(self, quality: str) -> Term:
        return self.symbol((self.n, self.n), quality)

    def sample(self, shape: Shape = SCALAR) -> Callable[[str], Term]:
        family = self.new(shape, "sample")
        return lambda index: Term("sample", shape, (family,), index)


def scalars(make: Maker) -> list[Sides]:
    a, b, c, u, v = make.number(), make.number(), make.number(), make.positive(), make.positive()
    return [
        ((a + b) ** 2, a**2 + 2 * a * b + b**2),
        ((a - b) ** 3, a**3 - 3 * a**2 * b + 3 * a * b**2 - b**3),
        ((a + b) * (a - b), a**2 - b**2),
        (a * (b - c), a * b - a * c),
        (a / u + b / v, (a * v + b * u) / (u * v)),
        (exp(a + b), exp(a) * exp(b)),
        (exp(a) / (ONE + exp(a)), ONE / (ONE + exp(-a))),
        (log(u * v**2), log(u) + 2 * log(v)),
        (log(u / v), log(u) - log(v)),
        (log(sqrt(u)), ONE / number(2) * log(u)),
        (sqrt(u * v), sqrt(u) * sqrt(v)),
        (sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),
        (tanh(a), (exp(2 * a) - ONE) / (exp(2 * a) + ONE)),
    ]


def vectors(make: Maker) -> list[Sides]:
    x, y, z, a = make.vector(), make.vector(), make.vector(make.m), make.number()
    A, S, Q = make.any((make.m, make.n)), make.special("symmetric"), make.special("orthogonal")
    return [
        (x.T @ y, y.T @ x),
        (z.T @ A @ x, x.T @ A.T @ z),
        (A @ (x - y), A @ x - A @ y),
        (x @ y.T @ x, (y.T @ x) * x),
        (inner(A @ x, z), inner(x, A.T @ z)),
        (inner(a * x + y, y), a * inner(x, y) + inner(y, y)),
        ((x - y).T @ S @ (x - y), x.T @ S @ x - 2 * (x.T @ S @ y) + y.T @ S @ y),
        ((Q @ x).T @ (Q @ y), x.T @ y),
    ]


def matrices(make: Maker) -> list[Sides]:
    A, B, C = make.any((make.m, make.n)), make.any((make.n, make.p)), make.any((make.n, make.p))
    P, R, a = make.square(), make.square(), make.number()
    return [
        ((A @ B).T, B.T @ A.T),
        ((A @ P @ B).T, B.T @ P.T @ A.T),
        ((a * B - C).T, a * B.T - C.T),
        (A @ (B + C), A @ B + A @ C),
        ((P + R) ** 2, P**2 + P @ R + R @ P + R**2),
        ((P - R) @ (P + R), P**2 + P @ R - R @ P - R**2),
        ((eye(make.n) - P) @ (eye(make.n) + P), eye(make.n) - P**2),
        (Term("entrywise", B.shape, (B, C)).T, Term("entrywise", B.T.shape, (B.T, C.T))),
    ]


def traces(make: Maker) -> list[Sides]:
    A, B, C = make.any((make.m, make.n)), make.any((make.n, make.p)), make.any((make.p, make.m))
    P, R, x, a = make.square(), make.square(), make.vector(), make.number()
    return [
        (tr(A @ B @ C), tr(C @ A @ B)),
        (tr(A @ B @ C), tr(B.T @ A.T @ C.T)),
        (tr(a * P + R), a * tr(P) + tr(R)),
        (x.T @ P @ x, tr(P @ x @ x.T)),
        (tr(R**-1 @ P @ R), tr(P)),
        (tr((P + R) ** 2), tr(P**2) + 2 * tr(P @ R) + tr(R**2)),
    ]


def determinants(make: Maker) -> list[Sides]:
    P, R, x, y = make.square(), make.square(), make.vector(), make.vector()
    A, B, S = make.any((make.m, make.n)), make.any((make.n, make.m)), make.special("definite")
    return [
        (det(P @ R), det(P) * det(R)),
        (det(P.T @ P), det(P) ** 2),
        (det(P**-1), ONE / det(P)),
        (det(R @ P @ R**-1), det(P)),
        (det(eye(make.n) + x @ y.T), ONE + y.T @ x),
        (det(eye(make.m) + A @ B), det(eye(make.n) + B @ A)),
        (log(det(S**-1)), -log(det(S))),
    ]


def inverses(make: Maker) -> list[Sides]:
    P, R, x, y, u = make.square(), make.square(), make.vector(), make.vector(), make.positive()
    A, Q = make.any((make.m, make.n)), make.special("orthogonal")
    return [
        ((P @ R) ** -1, R**-1 @ P**-1),
        (P.T**-1, (P**-1).T),
        ((u * P) ** -1, ONE / u * P**-1),
        (P**-1 - R**-1, P**-1 @ (R - P) @ R**-1),
        ((Q @ P @ Q.T) ** -1, Q @ P**-1 @ Q.T),
        ((A.T @ A + u * eye(make.n)) ** -1 @ A.T, A.T @ (A @ A.T + u * eye(make.m)) ** -1),
        ((P + x @ y.T) ** -1, P**-1 - P**-1 @ x @ y.T @ P**-1 / (ONE + y.T @ P**-1 @ x)),
    ]


def norms(make: Maker) -> list[Sides]:
    x, y, z, A = make.vector(), make.vector(), make.vector(make.m), make.any((make.m, make.n))
    u, Q = make.positive(), make.special("orthogonal")
    return [
        (squared(x - y), squared(x) - 2 * (x.T @ y) + squared(y)),
        (squared(A @ x - z), x.T @ A.T @ A @ x - 2 * (z.T @ A @ x) + z.T @ z),
        (squared(x + y) + squared(x - y), 2 * squared(x) + 2 * squared(y)),
        (squared(A), tr(A.T @ A)),
        (squared(x @ z.T), squared(x) * squared(z)),
        (norm(u * x), u * norm(x)),
        (norm(Q @ x), sqrt(x.T @ x)),
    ]


def sums(make: Maker) -> list[Sides]:
    n, column = make.n, (make.n, "1")
    a, b, x = make.sample(), make.sample(), make.sample(column)
    c, w, P = make.number(), make.vector(), make.square()
    u, v, A, B = make.symbol(column), make.symbol(column), make.symbol((n, n)), make.symbol((n, n))
    over_i, over_j = partial(total, "i", "N"), partial(total, "j", "N")
    return [
        (over_i(c * a("i") - b("i")), c * over_i(a("i")) - over_i(b("i"))),
        (over_i((a("i") - b("i")) ** 2), over_i(a("i") ** 2) - 2 * over_i(a("i") * b("i")) + over_i(b("i") ** 2)),
        (over_i(a("i")) * over_j(b("j")), over_i(over_j(a("i") * b("j")))),
        (over_i((w.T @ x("i")) ** 2), w.T @ over_i(x("i") @ x("i").T) @ w),
        (over_i(x("i").T @ P @ x("i")), tr(P @ over_i(x("i") @ x("i").T))),
        (squared(over_i(a("i") * x("i"))), over_i(over_j(a("i") * a("j") * (x("i").T @ x("j"))))),
        (log(total("i", "N", exp(c * a("i")), "product")), c * over_i(a("i"))),
        (u.T @ v, total("i", n, entry(u, "i") * entry(v, "i"))),
        (u.T @ A @ v, total("i", n, total("j", n, entry(u, "i") * entry(A, "ij") * entry(v, "j")))),
        (tr(A @ B), total("i", n, total("j", n, entry(A, "ij") * entry(B, "ji")))),
    ]


def gradients(make: Maker) -> list[Sides]:
    m, n, column = make.m, make.n, (make.n, "1")
    t, w, W, V = make.new(SCALAR), make.new(column), make.new((m, n)), make.new((n, n))
    a, v, z, A, P = make.number(), make.vector(), make.vector(m), make.any((m, n)), make.square()
    S, x, y = make.special("symmetric"), make.sample(column)("i"), make.sample()("i")
    variable, body, slope = make.random.choice(
        [
            (t, a * t**3, 3 * a * t**2),
            (t, t * exp(a * t), (ONE + a * t) * exp(a * t)),
            (t, log(ONE + exp(t)), ONE / (ONE + exp(-t))),
            (w, v.T @ w, v),
            (w, w.T @ P @ w, (P + P.T) @ w),
            (w, (w - v).T @ S @ (w - v), 2 * (S @ (w - v))),
            (w, squared(A @ w - z), 2 * (A.T @ (A @ w - z))),
            (w, norm(w), w / norm(w)),
            (w, total("i", "N", (w.T @ x - y) ** 2), 2 * total("i", "N", (w.T @ x - y) * x)),
            (W, tr(A.T @ W), A),
            (W, z.T @ W @ v, z @ v.T),
            (W, tr(W @ P @ W.T), W @ (P + P.T)),
            (W, squared(W - A), 2 * (W - A)),
            (V, det(V), det(V) * (V**-1).T),
            (V, tr(P @ V**-1), -(V**-1 @ P @ V**-1).T),
        ]
    )
    by, factor = partial(gradient, variable), make.factor()
    return [
        *[(by(body), slope)] * 3,
        (by(factor * body + make.number()), factor * slope),
        (by(sin(body)), cos(body) * slope),
        (by(body**2), 2 * body * slope),
    ]


FAMILIES = [scalars, vectors, matrices, traces, determinants, inverses, norms, sums, gradients, gradients]
