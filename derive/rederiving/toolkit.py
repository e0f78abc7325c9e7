"""The functions with which a script declares symbols and checks claims. It copies those that it needs.

Students read them there, so each is short, and its lines stay within 100 characters.
"""

import sympy as sp

from derive.bridge.toolkit import matrix


def symmetric(name: str, size: int) -> sp.Matrix:
    entries = matrix(name, size, size)
    return sp.Matrix(size, size, lambda i, j: entries[min(i, j), max(i, j)])


def triangular(name: str, size: int) -> sp.Matrix:
    """Every positive definite matrix is L Lᵀ for one such L."""
    diagonal = sp.diag(*matrix(name, size, positive=True))
    return diagonal + matrix(name, size, size).lower_triangular(-1)


def probability(name: str) -> sp.Expr:
    """Any number strictly between 0 and 1."""
    return 1 / (1 + sp.Symbol(f"odds_against_{name}", positive=True))


def some_positive() -> sp.Dummy:
    return sp.Dummy("slack", positive=True)


def some_nonnegative() -> sp.Dummy:
    return sp.Dummy("slack", nonnegative=True)


def any_sign(e: sp.Expr) -> sp.Expr:
    """A fact that holds in three ways: e is negative, zero or positive."""
    return (e + some_positive()) * e * (e - some_positive())


def solution(gap: sp.Matrix, unknown: sp.Matrix) -> sp.Matrix:
    """The value of the unknown at which the gap is zero."""
    [entries] = sp.linsolve(list(gap), *unknown)
    return sp.Matrix(*unknown.shape, list(entries))


def is_zero(gap: sp.Expr | sp.Matrix) -> bool:
    """Put each entry over one denominator, and multiply out the numerator."""
    return all(sp.expand(sp.numer(sp.together(e))) == 0 for e in sp.Matrix([gap]))


def unknowns_in(e: sp.Expr) -> set[sp.Expr]:
    if e.is_Add or e.is_Mul or e.is_Rational or (e.is_Pow and e.exp.is_Integer and e.exp > 0):
        return set().union(*map(unknowns_in, e.args))
    return {e}


def polynomials(*parts: sp.Expr) -> list[sp.polys.rings.PolyElement]:
    """The numerators, multiplied out far faster than by `expand`. Known signs come last."""
    tops = [sp.numer(sp.together(part)) for part in parts]
    unknowns = set().union(*map(unknowns_in, tops))
    order = sp.ordered(unknowns, lambda x: (x.is_Dummy, bool(x.is_nonnegative)))
    return list(map(sp.ring(list(order), sp.QQ)[0], tops))


def numerators(gap: sp.Expr | sp.Matrix) -> sp.Matrix:
    return sp.Matrix([top.as_expr() for top in polynomials(*sp.Matrix([gap]))])


def log_of_factors(e: sp.Expr) -> sp.Expr:
    """log exp a is a, unless a logarithm within a could make it complex."""
    powers = [f for f in sp.Mul.make_args(e) if isinstance(f, sp.exp)]
    powers = [f for f in powers if all(inner.is_real for inner in f.atoms(sp.log))]
    rest = sp.factor(sp.expand_power_exp(e / sp.prod(powers)))
    return sum(power.exp for power in powers) + sp.expand_log(sp.log(rest))


def split_logs(e: sp.Expr) -> sp.Expr:
    """Write aᵇ as exp(b log a), and split each logarithm of positive factors."""
    e = e.replace(sp.Pow, lambda a, b: a**b if b.is_number else sp.exp(b * sp.log(a)))
    return e.replace(sp.log, log_of_factors)


def below_tangent(e: sp.Expr) -> sp.Expr:
    """Use that log u ≤ u − 1, which SymPy first confirms."""
    u = some_positive()
    assert sp.minimum(u - 1 - sp.log(u), u, sp.Interval.open(0, sp.oo)) == 0
    return e.replace(sp.log, lambda inside: inside - 1 - some_nonnegative())


def squares_in(e: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """Of a square, it is often enough to know that it is not negative."""
    squares = [p for p in e.atoms(sp.Pow) if p.exp == 2 and p.base.is_Add]
    return {square: some_nonnegative() for square in sp.ordered(squares)}


def is_nonnegative(gap: sp.Expr, strictly: bool = False) -> bool:
    """Whether SymPy sees the sign: at once, with the terms factored, or with the whole."""
    forms = (sp.S, lambda e: sp.Add(*map(sp.factor, sp.Add.make_args(e))), sp.factor)
    tries = (form(gap.xreplace(squares_in(gap))) for form in forms)
    return any(e.is_positive if strictly else e.is_nonnegative for e in tries)


def using(facts: list[sp.Expr], gap: sp.Expr | sp.Matrix) -> sp.Expr | sp.Matrix:
    """What is left of the gap after taking out multiples of the facts."""
    if gap.is_Matrix:
        return gap.applyfunc(lambda entry: using(facts, entry))
    top, *divisors = polynomials(gap, *facts)
    return top.rem(list(filter(None, divisors))).as_expr() / sp.denom(sp.together(gap))


def consequences(facts: sp.Matrix) -> list[sp.Expr]:
    """A Gröbner basis: dividing by it takes out all that follows from the facts."""
    tops = list(filter(None, polynomials(*facts)))
    return [fact.as_expr() for fact in sp.polys.groebnertools.groebner(tops, tops[0].ring)]


def follows(facts: list[sp.Expr], gap: sp.Expr, strictly: bool = False) -> bool:
    """Whether the facts give the gap its sign, with its squares kept or multiplied out."""
    for kept in (squares_in(gap), {}):
        rest = using([fact.xreplace(kept) for fact in facts], gap.xreplace(kept))
        if is_nonnegative(rest, strictly):
            return True
    return False


def solved(fact: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """One symbol in terms of the others, if that keeps what is known of its sign."""
    slopes = {x: fact.diff(x) for x in fact.free_symbols if fact.is_polynomial(x)}
    rank = {x: (not s.is_nonzero, -len(s.free_symbols)) for x, s in slopes.items() if not s.has(x)}
    for x in sp.ordered(rank, rank.get):
        value = -fact.subs(x, 0) / slopes[x]
        if value.is_positive or not (x.is_positive if value.is_nonnegative else x.is_nonnegative):
            return {x: value}
    return {}


def cases(facts: list[sp.Expr]) -> list[dict[sp.Expr, sp.Expr]]:
    """A substitution for each way of making one factor of every fact zero."""
    if not facts:
        return [{}]
    found = []
    for case in cases(facts[:-1]):
        product = sp.prod(map(sp.factor, sp.Mul.make_args(facts[-1].xreplace(case))))
        for factor in sp.Mul.make_args(sp.numer(product)):
            if not factor.is_nonzero:
                step = solved(factor.as_base_exp()[0])
                found.append({x: value.xreplace(step) for x, value in case.items()} | step)
    return found
