"""True claims about spectra, each with a false twin. A row is the claim, its twin, and what both assume."""

from derive.language.build import (
    absolute,
    det,
    diagonal,
    eigendecomposition,
    eigenvalue,
    equal,
    full_column_rank,
    gradient,
    half,
    identity,
    index,
    kron,
    largest_eigenvalue,
    loewner,
    log,
    matrix,
    norm,
    nuclear_norm,
    orthonormal,
    positive_definite,
    positive_semidefinite,
    product,
    projection,
    scalar,
    singular_value,
    size,
    smallest_eigenvalue,
    smallest_singular_value,
    spectral_norm,
    sqrt,
    svd,
    symmetric,
    total,
    trace,
    vec,
    vector,
)

m, n, p, r = map(size, "mnpr")
i, j = index("i", n), index("j", r)
x, y, z = vector("x", n), vector("y", n), vector("z", m)
c, L = scalar("c"), scalar("L")
A, B, C, Q, D, P = (matrix(name, n, n) for name in "ABCQDP")
X, Y, Z, M = matrix("X", m, n), matrix("Y", m, n), matrix("Z", n, p), matrix("M", m, m)
U, S, V = matrix("U", m, r), matrix("S", r, r), matrix("V", n, r)
most, least, two, nuclear = largest_eigenvalue, smallest_eigenvalue, spectral_norm, nuclear_norm
one = identity(n)
SYM, PSD, PD = symmetric(A), positive_semidefinite(A), positive_definite(A)
EIGEN, SVD = eigendecomposition(A, Q, D), svd(X, U, S, V)


def sides(left, right, wrong, *assumed):
    return equal(left, right), equal(left, wrong), *assumed


def below(small, large, *assumed):
    return small <= large, small >= large, *assumed


CLAIMS = {
    "the trace": sides(total(eigenvalue(A, i), i), trace(A), det(A), SYM),
    "the determinant": sides(product(eigenvalue(A, i), i), det(A), trace(A), SYM),
    "the log determinant": sides(total(log(eigenvalue(A, i)), i), log(det(A)), log(trace(A)), PD),
    "squared eigenvalues": sides(total(eigenvalue(A, i) ** 2, i), norm(A) ** 2, trace(A) ** 2, SYM),
    "a shift": sides(eigenvalue(A + c * one, i), eigenvalue(A, i) + c, eigenvalue(A, i) + n * c, SYM),
    "a step of descent": sides(most(one - c * A), 1 - c * least(A), 1 - c * most(A), SYM, c > 0),
    "a ridge": sides(most(X.T * X + c * one), two(X) ** 2 + c, two(X) + c),
    "of an inverse": sides(most(A.inv()), 1 / least(A), 1 / most(A), PD),
    "of a square": sides(eigenvalue(A**2, i), eigenvalue(A, i) ** 2, eigenvalue(A, i), PSD),
    "of a root": sides(most(A**half), sqrt(most(A)), most(A) / 2, PD),
    "rotated": sides(most(Q * A * Q.T), most(A), least(A), SYM, orthonormal(Q)),
    "from the Gram matrix": sides(singular_value(X, i), sqrt(eigenvalue(X.T * X, i)), eigenvalue(X.T * X, i)),
    "either Gram matrix": sides(most(X * X.T), most(X.T * X), least(X.T * X)),
    "the norm of a Gram matrix": sides(two(X.T * X), two(X) ** 2, two(X)),
    "the norm of a transpose": sides(two(c * X.T), absolute(c) * two(X), c * two(X)),
    "the norm of a definite matrix": sides(two(A), most(A), trace(A), PSD),
    "the norm of an inverse": sides(two(A.inv()), 1 / smallest_singular_value(A), 1 / two(A)),
    "the norm of a rotation": sides(two(X * Q), two(X), norm(X), orthonormal(Q)),
    "of rank one": sides(nuclear(z * x.T), norm(z) * norm(x), norm(z) ** 2 * norm(x)),
    "Frobenius": sides(total(singular_value(X, i) ** 2, i), norm(X) ** 2, norm(X)),
    "nuclear": sides(total(singular_value(X, i), i), nuclear(X), norm(X)),
    "nuclear, by a root": sides(nuclear(X), trace((X.T * X) ** half), sqrt(trace(X.T * X))),
    "nuclear, if definite": sides(nuclear(A), trace(A), most(A), PSD),
    "the slope of the nuclear norm": sides(
        gradient(nuclear(X), X), X * (X.T * X) ** -half, X * (X.T * X).inv(), full_column_rank(X)
    ),
    "Rayleigh": below(x.T * A * x, most(A) * norm(x) ** 2, SYM),
    "Rayleigh, from below": below(least(A) * (x - y).T * (x - y), (x - y).T * A * (x - y), SYM),
    "Rayleigh's quotient": below(x.T * A * x / (x.T * x), most(A), SYM),
    "in order": below(eigenvalue(A, i), most(A), SYM),
    "Weyl": below(most(A + B), most(A) + most(B), SYM, symmetric(B)),
    "the mean eigenvalue": below(trace(A), n * most(A), SYM),
    "a weighted trace": below(trace(A * B), most(A) * trace(B), SYM, positive_semidefinite(B)),
    "the operator norm": below(norm(X * x), two(X) * norm(x)),
    "its square": below(norm(X * (x - y)) ** 2, two(X) ** 2 * norm(x - y) ** 2),
    "a bounded operator": below(norm(X * x), L * norm(x), two(X) <= L),
    "the least stretch": below(smallest_singular_value(A) * norm(x), norm(A * x)),
    "a bilinear form": below(z.T * X * x, two(X) * norm(z) * norm(x)),
    "of a product": below(two(X * Z), two(X) * two(Z)),
    "mixed with Frobenius": below(norm(X * Z), two(X) * norm(Z)),
    "triangle": below(two(X - Y), two(X) + two(Y)),
    "nuclear triangle": below(nuclear(X + Y), nuclear(X) + nuclear(Y)),
    "below Frobenius": below(two(X), norm(X)),
    "below nuclear": below(norm(X), nuclear(X)),
    "not far below": below(norm(X), sqrt(n) * two(X)),
    "dual norms": below(trace(X.T * Y), two(X) * nuclear(Y)),
    "decomposed: the inverse": sides(A.inv(), Q * D.inv() * Q.T, Q.T * D.inv() * Q, EIGEN),
    "decomposed: the trace": sides(trace(A * A), trace(D * D), trace(D) ** 2, EIGEN),
    "decomposed: the vectors": sides(A * Q, Q * D, D * Q, EIGEN),
    "decomposed: the root": sides(A**half, Q * D**half * Q.T, Q * D * Q.T / 2, EIGEN, positive_definite(D)),
    "decomposed: the values": sides(most(A), most(D), D[1, 1], EIGEN),
    "SVD: the Gram matrix": sides(X.T * X, V * S**2 * V.T, V * S * V.T, SVD),
    "SVD: the spectral norm": sides(two(X), S[1, 1], S[r, r], SVD),
    "SVD: the values": sides(singular_value(X, j), S[j, j], S[j, j] ** 2, SVD),
    "SVD: the nuclear norm": sides(nuclear(X), trace(S), trace(S**2), SVD),
    "SVD: the variance": sides(most(X.T * X / m), S[1, 1] ** 2 / m, S[1, 1] / m, SVD),
    "Pythagoras": sides(norm(x) ** 2, norm(P * x) ** 2 + norm(x - P * x) ** 2, norm(P * x) ** 2, projection(P)),
    "a projection shortens": below(norm(P * x) ** 2, norm(x) ** 2, projection(P)),
    "Bessel": below(norm(V.T * x) ** 2, norm(x) ** 2, orthonormal(V)),
    "a root squared": sides(A**half * A**half, A, A**2, PSD),
    "whitening": sides(A**-half * A * A**-half, one, A, PD),
    "Mahalanobis": sides(norm(A**-half * x) ** 2, x.T * A.inv() * x, x.T * A * x, PD),
    "the determinant of a root": sides(det(A**half), sqrt(det(A)), det(A) / 2, PD),
    "a root undone": sides(A**half * B * A**-half * A**half, A**half * B, B * A**half),
    "a diagonal root": sides(D**half * D**half * x, D * x, x, diagonal(D)),
    "a root is definite": (x.T * A**half * x >= 0, x.T * A**half * y >= 0, PSD),
    "Loewner: forms": below(x.T * A * x, x.T * B * x, loewner(A, B)),
    "Loewner: traces": below(trace(A), trace(B), loewner(A, B)),
    "Loewner: eigenvalues": below(most(A), L, SYM, loewner(A, L * one)),
    "Loewner: determinants": below(det(A), det(B), PD, symmetric(B), loewner(A, B)),
    "Loewner: inverses": (
        loewner(B.inv(), A.inv()),
        loewner(A.inv(), B.inv()),
        PD,
        positive_definite(B),
        loewner(A, B),
    ),
    "Loewner: congruence": (
        loewner(X * A * X.T, X * B * X.T),
        loewner(X * B * X.T, X * A * X.T),
        SYM,
        symmetric(B),
        loewner(A, B),
    ),
    "Loewner: transitive": (
        loewner(A, C),
        loewner(C, A),
        SYM,
        symmetric(B),
        symmetric(C),
        loewner(A, B),
        loewner(B, C),
    ),
    "Loewner: by the spectrum": (loewner(A, most(A) * one), loewner(A, least(A) * one), SYM),
    "the trace of two definite matrices": (trace(A * B) >= 0, trace(A * B) >= trace(A), PSD, positive_semidefinite(B)),
    "mixed products": sides(kron(A, M) * kron(B, M), kron(A * B, M * M), kron(B * A, M * M)),
    "vec of a product": sides(vec(M * X * A), kron(A.T, M) * vec(X), kron(A, M) * vec(X)),
    "the transpose of a Kronecker product": sides(kron(A, M).T, kron(A.T, M.T), kron(M.T, A.T)),
    "its inverse": sides(kron(A, M).inv(), kron(A.inv(), M.inv()), kron(M.inv(), A.inv())),
    "its trace": sides(trace(kron(A, M)), trace(A) * trace(M), trace(A) + trace(M)),
    "its determinant": sides(det(kron(A, M)), det(A) ** m * det(M) ** n, det(A) ** n * det(M) ** m),
    "it is associative": sides(kron(kron(x, z), y), kron(x, kron(z, y)), kron(x, kron(y, z))),
    "vec of an outer product": sides(vec(z * x.T), kron(x, z), kron(z, x)),
    "vec keeps inner products": sides(vec(A).T * vec(B), trace(A.T * B), trace(A * B)),
}
