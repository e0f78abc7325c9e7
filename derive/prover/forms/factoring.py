"""Writing a form as a product of powers of irreducible forms, with each factor of a monomial as a variable."""

from __future__ import annotations

from fractions import Fraction
from math import gcd, lcm
from typing import Any, NamedTuple

from derive.prover.budget import FACTORED_DEGREE, FACTORED_TERMS, FACTORED_VARIABLES, LARGEST_TRIAL_DIVISOR
from derive.prover.forms import heads
from derive.prover.forms.form import Factor, Form, Monomial, Op, Rational, Tensor, accumulate, ratio, whole

Polynomial = tuple[tuple[tuple[int, ...], Rational], ...]


class Factored(NamedTuple):
    """Only an exp or a root has an exponent that is not whole. A part with a negative exponent is never zero."""

    coefficient: Rational
    parts: dict[Form, Rational]


def factorise(form: Form) -> Factored:
    return form.space.facts.remembered(("factors", form), lambda: _factorise(form))


def _factorise(form: Form) -> Factored:
    space = form.space
    if not form:
        return Factored(0, {})
    common, rest = content(form)
    if common:
        coefficient, inner = factorise(rest)
        parts = dict(inner)
        for factor, exponent in common.items():
            scale, pieces = 1, {space.term(((factor, 1),)): 1}
            if factor.op is Op.BASE:
                scale, pieces = factorise(heads.argument(space, factor.atoms[0]))  # type: ignore[assignment]
            coefficient = whole(coefficient * Fraction(scale) ** int(exponent))
            for piece, times in pieces.items():
                parts[piece] = whole(parts.get(piece, 0) + times * exponent)
        return Factored(coefficient, {part: e for part, e in parts.items() if e and coefficient})
    if form.number is not None:
        return Factored(form.number, {})
    coefficient, pieces_found = _split(form)
    found: dict[Form, Rational] = {}
    for piece, times in pieces_found:
        scale_found, part = primitive(piece)
        coefficient = whole(coefficient * scale_found**times)
        found[part] = found.get(part, 0) + times
    return Factored(coefficient, found)


def content(form: Form) -> tuple[dict[Factor, Rational], Form]:
    """The lowest power of each factor over all the terms, and what is left: denominators are cleared."""
    rows = [dict(monomial) for monomial in form.terms]
    lowest = {factor: min(row.get(factor, 0) for row in rows) for factor in form.factors}
    common = {factor: exponent for factor, exponent in lowest.items() if exponent}
    return (common, divided(form, common)) if common else (common, form)


def divided(form: Form, common: dict[Factor, Rational]) -> Form:
    terms: dict[Monomial, Rational] = {}
    for monomial, coefficient in form:
        exponents = dict(monomial)
        for factor, exponent in common.items():
            exponents[factor] = whole(exponents.get(factor, 0) - exponent)
        accumulate(terms, form.space.settle(exponents), coefficient)
    return Form(form.space, terms)


def numerator(form: Form) -> Form:
    """A form that is zero exactly where this one is, with no denominator outside a sum."""
    lowest: dict[Factor, Rational] = {}
    for monomial in form.terms:
        for factor, exponent in monomial:
            if exponent < lowest.get(factor, 0):
                lowest[factor] = exponent
    return divided(form, lowest) if lowest else form


def primitive(form: Form) -> tuple[Rational, Form]:
    """A number and a form with coprime whole coefficients, which is the same for all multiples of this one."""
    coefficients = form.terms.values()
    scale = ratio(gcd(*(c.numerator for c in coefficients)), lcm(*(c.denominator for c in coefficients)))
    if _is_reversed(form):
        scale = -scale
    return scale, form / scale


def _is_reversed(form: Form) -> bool:
    identity = sum(c for monomial, c in form if any(factor.op is Op.DELTA for factor, _ in monomial))
    leaning = form.constant or identity or sum(form.terms.values())
    if leaning:
        return leaning < 0
    own, opposite = (heads.template_of(form.space, [Tensor(side)]).key for side in (form, -form))
    return own < opposite if own != opposite else form.key[0][1] < 0


def _split(form: Form) -> tuple[Rational, list[tuple[Form, int]]]:
    rows = [dict(monomial) for monomial in form.terms]
    units = {f: ratio(1, lcm(*(row[f].denominator for row in rows if f in row))) for f in form.factors}
    degrees = [tuple(int(row.get(factor, 0) / unit) for factor, unit in units.items()) for row in rows]
    too_large = (
        len(rows) > FACTORED_TERMS or len(units) > FACTORED_VARIABLES or max(map(sum, degrees)) > FACTORED_DEGREE
    )
    if too_large or _is_plainly_irreducible(degrees):
        return 1, [(form, 1)]
    polynomial = tuple(zip(degrees, form.terms.values(), strict=True))
    if polynomial not in form.space.memo:
        form.space.budget.spend(len(rows) * len(units) * 20)
        form.space.memo[polynomial] = _difference_of_squares(polynomial) or _by_sympy(polynomial)
    scale, pieces = form.space.memo[polynomial]
    found = []
    for piece, times in pieces:
        terms: dict[Monomial, Rational] = {}
        for powers, c in piece:
            exponents = {f: whole(power * unit) for (f, unit), power in zip(units.items(), powers, strict=True)}
            accumulate(terms, form.space.settle(exponents), c)
        found.append((Form(form.space, terms), times))
    return scale, found


def _difference_of_squares(polynomial: Polynomial) -> tuple[Rational, list[tuple[Polynomial, int]]] | None:
    """x² ± 1 and x² ± y² are so common that they are worth not loading SymPy for."""
    if len(polynomial) != 2 or any(max(powers) != sum(powers) or sum(powers) not in (0, 2) for powers, _ in polynomial):
        return None
    (first, a), (second, b) = polynomial
    if a * b > 0:
        return 1, [(polynomial, 1)]
    roots = [tuple(power // 2 for power in powers) for powers in (first, second)]
    return (a, [(((roots[0], 1), (roots[1], way)), 1) for way in (1, -1)]) if a == -b else None


def _by_sympy(polynomial: Polynomial) -> tuple[Rational, list[tuple[Polynomial, int]]]:
    import sympy

    def plain(number: Any) -> Rational:
        return ratio(int(number.numerator), int(number.denominator))

    ring = sympy.ring([f"x{place}" for place in range(len(polynomial[0][0]))], sympy.QQ)[0]
    scale, pieces = ring({powers: sympy.QQ(c.numerator, c.denominator) for powers, c in polynomial}).factor_list()
    return plain(scale), [(tuple((powers, plain(c)) for powers, c in own.terms()), times) for own, times in pieces]


def _is_plainly_irreducible(degrees: list[tuple[int, ...]]) -> bool:
    """Linear in some variable, with a single term as its slope or as the rest."""
    return any(max(column) == 1 and sum(column) in (1, len(column) - 1) for column in zip(*degrees, strict=True))


def prime_powers(number: Rational) -> dict[int, int]:
    """The prime factors of a positive number; a large cofactor is kept whole."""
    found: dict[int, int] = {}
    for rest, step in ((number.numerator, 1), (number.denominator, -1)):
        for divisor in range(2, LARGEST_TRIAL_DIVISOR):
            if rest == 1:
                break
            while rest % divisor == 0:
                rest //= divisor
                found[divisor] = found.get(divisor, 0) + step
        if rest > 1:
            found[rest] = step
    return found
