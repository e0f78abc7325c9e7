"""The functions with which a script declares symbols and checks claims. It copies those that it needs."""

import sympy as sp

from derive.bridge.toolkit import matrix


def symmetric(name: str, size: int) -> sp.Matrix:
    entries = matrix(name, size, size)
    return sp.Matrix(size, size, lambda i, j: entries[min(i, j), max(i, j)])


def triangular(name: str, size: int) -> sp.Matrix:
    """Every positive definite matrix is L Lᵀ for one such L."""
    return matrix(name, size, size).lower_triangular(-1) + sp.diag(*matrix(name, size, positive=True))


def probability(name: str) -> sp.Expr:
    """Any number strictly between 0 and 1."""
    return 1 / (1 + sp.Symbol(f"odds against {name}", positive=True))


def some_positive() -> sp.Dummy:
    return sp.Dummy("slack", positive=True)


def some_nonnegative() -> sp.Dummy:
    return sp.Dummy("slack", nonnegative=True)


def any_sign(e: sp.Expr) -> sp.Expr:
    """A fact that holds in three ways: e is negative, zero or positive."""
    return (e + some_positive()) * e * (e - some_positive())


def unknowns_in(e: sp.Expr) -> set[sp.Expr]:
    if e.is_Add or e.is_Mul or e.is_Rational or (e.is_Pow and e.exp.is_Integer and e.exp > 0):
        return set().union(*map(unknowns_in, e.args))
    return {e}


def polynomials(*expressions: sp.Expr) -> list[sp.polys.rings.PolyElement]:
    """In one ring, where multiplying out is far faster than `expand`. Symbols of known sign come last."""
    unknowns = sp.ordered(set().union(*map(unknowns_in, expressions)), lambda x: (x.is_Dummy, bool(x.is_nonnegative)))
    return list(map(sp.ring(list(unknowns), sp.QQ)[0], expressions))


def numerators(gap: sp.Expr | sp.Matrix) -> sp.Matrix:
    """The first part of `is_zero`, done in a way that large fractions need."""
    tops = polynomials(*(sp.numer(sp.together(entry)) for entry in sp.Matrix([gap])))
    return sp.Matrix([top.as_expr() for top in tops])


def is_zero(gap: sp.Expr | sp.Matrix) -> bool:
    """Put each entry over one denominator, and multiply out the numerator."""
    return all(sp.expand(sp.numer(sp.together(entry))) == 0 for entry in sp.Matrix([gap]))


def log_of_factors(e: sp.Expr) -> sp.Expr:
    powers = [factor for factor in sp.Mul.make_args(e) if isinstance(factor, sp.exp)]
    rest = sp.factor(sp.expand_power_exp(e / sp.prod(powers)))
    return sum(power.exp for power in powers) + sp.expand_log(sp.log(rest))


def split_logs(e: sp.Expr) -> sp.Expr:
    """Write aᵇ as exp(b log a), and take apart each logarithm of a product of positive factors."""
    e = e.replace(lambda p: p.is_Pow and not p.exp.is_number, lambda p: sp.exp(p.exp * sp.log(p.base)))
    return e.replace(sp.log, log_of_factors)


def below_tangent(e: sp.Expr) -> sp.Expr:
    """Use that log u ≤ u − 1, which SymPy first confirms."""
    u = some_positive()
    assert sp.minimum(u - 1 - sp.log(u), u, sp.Interval.open(0, sp.oo)) == 0
    return e.replace(sp.log, lambda inside: inside - 1 - some_nonnegative())


def squares_in(e: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """Of a square, it is enough to know that it is not negative."""
    return {p: some_nonnegative() for p in sp.ordered(e.atoms(sp.Pow)) if p.exp == 2 and p.base.is_Add}


def is_nonnegative(gap: sp.Expr, strictly: bool = False) -> bool:
    """Whether SymPy sees the sign, as it stands or once the terms or the whole are factored."""
    forms = (lambda e: e, lambda e: sp.Add(*map(sp.factor, sp.Add.make_args(e))), sp.factor)
    tries = (form(e) for e in (gap.xreplace(squares_in(gap)), gap) for form in forms)
    return any(e.is_positive if strictly else e.is_nonnegative for e in tries)


def using(facts: list[sp.Expr], gap: sp.Expr | sp.Matrix) -> sp.Expr | sp.Matrix:
    """What is left of the gap after taking out multiples of the facts, each of which is zero."""
    if gap.is_Matrix:
        return gap.applyfunc(lambda entry: using(facts, entry))
    top, bottom = sp.fraction(sp.together(gap))
    top, *divisors = polynomials(top, *(sp.numer(sp.together(fact)) for fact in facts if fact != 0))
    return top.rem(divisors).as_expr() / bottom


def consequences(facts: sp.Matrix) -> list[sp.Expr]:
    """A Gröbner basis: dividing by it takes out all that follows from the facts."""
    facts = polynomials(*(fact for fact in facts if fact != 0))
    return [fact.as_expr() for fact in sp.polys.groebnertools.groebner(facts, facts[0].ring)]


def follows(facts: list[sp.Expr], gap: sp.Expr, strictly: bool = False) -> bool:
    """Whether the facts keep the gap from being negative, with its squares left whole or multiplied out."""
    rests = (using([fact.xreplace(kept) for fact in facts], gap.xreplace(kept)) for kept in (squares_in(gap), {}))
    return any(is_nonnegative(rest, strictly) for rest in rests)


def cases(facts: list[sp.Expr], known: dict[sp.Expr, sp.Expr] | None = None) -> list[dict[sp.Expr, sp.Expr]]:
    """Substitutions for all the ways in which the facts can be zero: one for each choice of factors."""
    known = known or {}
    if not facts:
        return [known]
    factors = sp.Mul.make_args(sp.numer(sp.prod(map(sp.factor, sp.Mul.make_args(facts[0].xreplace(known))))))
    steps = [solved(factor.as_base_exp()[0]) for factor in factors if not factor.is_nonzero]
    knowns = [{x: value.xreplace(step) for x, value in known.items()} | step for step in steps]
    return [case for known in knowns for case in cases(facts[1:], known)]


def solved(fact: sp.Expr) -> dict[sp.Expr, sp.Expr]:
    """One symbol in terms of the others, if that keeps what is known of its sign."""
    for x in sp.ordered(fact.free_symbols, lambda x: (not fact.diff(x).is_nonzero, -len(fact.diff(x).free_symbols))):
        if fact.is_polynomial(x) and not fact.diff(x).has(x):
            value = -fact.subs(x, 0) / fact.diff(x)
            if (value.is_positive or not x.is_positive) and (value.is_nonnegative or not x.is_nonnegative):
                return {x: value}
    return {}
