"""Laws of spectra, roots, Kronecker products and series, and inequalities, whose first side is the smaller."""

from __future__ import annotations

from functools import partial

from benchmarks.random_notes.laws import ONE, Maker, Sides, det, exp, eye, inner, log, norm, sqrt, squared, tr
from benchmarks.random_notes.terms import Term, number, scalar

most, least, spectral, nuclear, size = (
    partial(scalar, name) for name in ("largest eigenvalue", "least eigenvalue", "spectral norm", "nuclear norm", "abs")
)


def root(matrix: Term) -> Term:
    return Term("root", matrix.shape, (matrix,))


def kron(left: Term, right: Term) -> Term:
    rows, columns = ((a + b).replace("1", "") or "1" for a, b in zip(left.shape, right.shape, strict=True))
    return Term("kronecker", (rows, columns), (left, right))


def vec(matrix: Term) -> Term:
    return Term("vec", ("".join(matrix.shape[::-1]), "1"), (matrix,))


def spectra(make: Maker) -> list[Sides]:
    A, x, z, u = make.any((make.m, make.n)), make.vector(), make.vector(make.m), make.positive()
    S, D, Q, one = make.special("symmetric"), make.special("definite"), make.special("orthogonal"), eye(make.n)
    return [
        (most(S + u * one), most(S) + u),
        (most(one - u * S), ONE - u * least(S)),
        (least(Q @ S @ Q.T), least(S)),
        (most(D**-1), ONE / least(D)),
        (least(D**2), least(D) ** 2),
        (most(A.T @ A), spectral(A) ** 2),
        (spectral(A), sqrt(most(A @ A.T))),
        (spectral(u * (A @ Q)), u * spectral(A.T)),
        (nuclear(A @ Q), nuclear(A)),
        (nuclear(z @ x.T), norm(z) * norm(x)),
        (nuclear(D), tr(D)),
        (squared(root(D) @ x), x.T @ D @ x),
        (det(root(D)), sqrt(det(D))),
        (root(D) @ D**-1 @ root(D) @ x, Q @ Q.T @ x),
    ]


def kronecker(make: Maker) -> list[Sides]:
    A, P, R, M = make.any((make.m, make.n)), make.square(), make.square(), make.any((make.m, make.m))
    return [
        (kron(P, M) @ kron(R, A), kron(P @ R, M @ A)),
        (kron(P, A).T, kron(P.T, A.T)),
        (kron(P, M) ** -1, kron(P**-1, M**-1)),
        (kron(P + R, A), kron(P, A) + kron(R, A)),
        (tr(kron(P, M)), tr(P) * tr(M)),
        (vec(M @ A @ P), kron(P.T, M) @ vec(A)),
        (vec(P).T @ vec(R), tr(P.T @ R)),
    ]


def series(make: Maker) -> list[Sides]:
    k, a, base = scalar("counter"), make.number(), number(make.random.randint(2, 5))
    power, over_k = scalar("raised", base, k), partial(scalar, "series")
    return [
        (over_k(a / power), a / (base - ONE)),
        (over_k(a * k / power), a * base / (base - ONE) ** 2),
        (over_k((base * (k + ONE) - k) / (k * (k + ONE) * power)), ONE),
    ]


def inequalities(make: Maker) -> list[Sides]:
    x, y, a, b, u, v = make.vector(), make.vector(), make.number(), make.number(), make.positive(), make.positive()
    A, two = make.any((make.m, make.n)), number(2)
    return [
        (inner(x, y), norm(x) * norm(y)),
        (size(x.T @ y), norm(x) * norm(y)),
        (norm(x + y), norm(x) + norm(y)),
        (squared(x + y), 2 * squared(x) + 2 * squared(y)),
        (2 * (x.T @ y), u * squared(x) + squared(y) / u),
        (norm(A @ x), norm(A) * norm(x)),
        (a * b, (a**2 + b**2) / two),
        (sqrt(u * v), (u + v) / two),
        (ONE + a, exp(a)),
        (log(u), u - ONE),
        ((log(u) + log(v)) / two, log((u + v) / two)),
    ]


def spectral_inequalities(make: Maker) -> list[Sides]:
    A, B, P, x = make.any((make.m, make.n)), make.any((make.m, make.n)), make.square(), make.vector()
    S, T, D = make.special("symmetric"), make.special("symmetric"), make.special("definite")
    return [
        (x.T @ S @ x, most(S) * squared(x)),
        (least(S) * squared(x), x.T @ S @ x),
        (most(S + T), most(S) + most(T)),
        (tr(S @ D), most(S) * tr(D)),
        (norm(A @ x), spectral(A) * norm(x)),
        (spectral(A @ P), spectral(A) * spectral(P)),
        (norm(A @ P), spectral(A) * norm(P)),
        (nuclear(A + B), nuclear(A) + nuclear(B)),
        (spectral(A), norm(A)),
        (norm(A), nuclear(A)),
        (tr(A.T @ B), spectral(A) * nuclear(B)),
    ]


EQUATIONS = [spectra, kronecker, series]
BOUNDS = [inequalities, spectral_inequalities]
