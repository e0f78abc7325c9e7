"""The functions that the bridge's source calls besides SymPy's. A script copies those that it needs, as they stand."""

import sympy as sp


def matrix(name: str, rows: int, columns: int = 1, **facts: bool) -> sp.Matrix:
    """A matrix with a real symbol of its own in every entry."""
    places = [f"{i},{j}" if columns > 1 else i for i in range(rows) for j in range(columns)]
    return sp.Matrix(rows, columns, [sp.Symbol(f"{name}[{p}]", real=True, **facts) for p in places])


def place(index: int) -> int:
    """Python counts from 0, and would take −1 for the last entry."""
    if index < 1:
        raise IndexError(index)
    return index - 1


def sigmoid(z: sp.Expr) -> sp.Expr:
    return 1 / (1 + sp.exp(-z))


def squared_norm(v: sp.Matrix) -> sp.Expr:
    return sum(entry**2 for entry in v)


def inverse(A: sp.Matrix) -> sp.Matrix:
    return A.adjugate() / A.det()


def gradient(f: sp.Expr, by: sp.Matrix) -> sp.Matrix:
    return by.applyfunc(f.diff)


def indicator(condition: sp.Basic) -> sp.Expr:
    return sp.Piecewise((1, condition), (0, True))


def normal_mean(f: sp.Expr, x: sp.Symbol, mean: sp.Expr, variance: sp.Expr) -> sp.Expr:
    """The mean of f when x is normal."""
    z = sp.Dummy(real=True)
    density = sp.exp(-(z**2) / 2) / sp.sqrt(2 * sp.pi)
    terms = sp.collect(sp.expand(f.subs(x, mean + sp.sqrt(variance) * z)), z, evaluate=False)
    return sum(sp.integrate(c * t * density, (z, -sp.oo, sp.oo)) for t, c in terms.items())


def any_mean(f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """The mean of f when x takes any three values, with any probabilities."""
    values, odds = matrix(f"{x}_value", 3), matrix(f"{x}_odds", 3, positive=True)
    return odds.dot([f.subs(x, value) for value in values]) / sum(odds)
