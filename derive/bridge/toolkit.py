"""The functions that the bridge's source calls besides SymPy's. A script copies those that it needs, as they stand."""

import sympy as sp


def matrix(name: str, rows: int, columns: int = 1, **facts: bool) -> sp.Matrix:
    """A matrix with a real symbol of its own in every entry."""
    label = "{}[{}]" if columns == 1 else "{}[{},{}]"
    return sp.Matrix(rows, columns, lambda i, j: sp.Symbol(label.format(name, i, j), real=True, **facts))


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
    return sum(sp.integrate(c * power * density, (z, -sp.oo, sp.oo)) for power, c in terms.items())


def any_mean(f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """The mean of f when x takes any three values, with any probabilities."""
    values, odds = matrix(f"{x} value", 3), matrix(f"{x} odds", 3, positive=True)
    return odds.dot([f.subs(x, value) for value in values]) / sum(odds)
