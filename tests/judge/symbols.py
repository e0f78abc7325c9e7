"""Symbols that the judge's tests share."""

from derive.language.build import family, index, matrix, scalar, size, vector
from derive.language.calculus import Arbitrary
from derive.language.expr import Kind, Symbol, as_expr
from derive.language.matrices import Apply

m, n, K = size("m"), size("n"), size("K")
i, j, c, l = index("i", m), index("j", m), index("c", K), index("l", n)
k = Symbol("k", kind=Kind.COUNT)
a, b, s, x = map(scalar, "absx")
u, v, w, y = vector("u", n), vector("v", n), vector("w", n), vector("y", m)
A, B, S = (matrix(name, n, n) for name in "ABS")
X, U = matrix("X", m, n), matrix("U", n, K)
p, weights, labels, samples = family("p", K), family("g", m), family("t", m), family("z", m, n)


def f(*arguments):
    return Arbitrary("f", tuple(map(as_expr, arguments)))


def call(function, *arguments):
    return Apply(function, tuple(map(as_expr, arguments)))
