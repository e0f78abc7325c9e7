"""The certificate of a convergence proof: the goal, less a combination of the hypotheses, is a sum of squares.

The values of the function must cancel, which fixes each multiplier. What is left is a quadratic form in the vectors,
and an exact LDLᵀ with symbolic entries shows it to be semidefinite.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations_with_replacement

from derive.prover.budget import CERTIFICATE_DEPTH, GRAM_SIZE
from derive.prover.deciding import squares
from derive.prover.deciding.rewriting import rewritten
from derive.prover.forms import factoring, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Factor, Form, Op, Rational, multiply
from derive.prover.rules import raising

Gram = dict[tuple[int, int], Form]  # the upper triangle


def is_certified(goal: Form) -> bool:
    """Whether the goal was shown not to be negative."""
    facts = goal.space.facts
    bounds = [fact._replace(form=rewritten(fact.form)) for fact in facts.bounds if not fact.form.running]
    hypotheses = [*bounds, *(fact for fact in facts.equations if not fact.form.running)]
    depths = range(1, CERTIFICATE_DEPTH + 1)  # the fewest hypotheses first
    return not goal.running and any(_by_cancelling(rewritten(goal), hypotheses, depth) for depth in depths)


def _by_cancelling(goal: Form, hypotheses: Sequence[Fact], depth: int) -> bool:
    goal.space.budget.spend(len(goal))
    values = [factor for factor in goal.factors if _is_value(factor) and _slope(goal, factor) is not None]
    if not any(map(_must_go, values)) and _is_sum_of_squares(goal):
        return True
    values.sort(key=lambda factor: (not _must_go(factor), not factor.bound))
    for fact, rest in _without(values, goal, hypotheses) if depth else ():
        if _by_cancelling(rest, [other for other in hypotheses if other is not fact], depth - 1):
            goal.space.facts.used |= fact.sources
            return True
    return False


def _must_go(factor: Factor) -> bool:
    """A number that only a hypothesis can bound, such as f(x) or a mean."""
    return factor.op in (Op.CALL, Op.EXPECTATION, Op.LOOKUP, Op.OPTIMUM)


def _is_value(factor: Factor) -> bool:
    """What a multiplier may be chosen to cancel: also a plain scalar, or the inner product of two vectors."""
    return _must_go(factor) or factor.op is Op.VARIABLE or _inner_product(factor) is not None


def _slope(form: Form, factor: Factor) -> Form | None:
    """The factor's coefficient, where the form is linear in it."""
    terms = {monomial: c for monomial, c in form if any(own == factor for own, _ in monomial)}
    if not terms or not all((factor, 1) in monomial for monomial in terms):
        return None
    slope = factoring.divided(Form(form.space, terms), {factor: 1})
    return None if any(own.bound for own in slope.factors) else slope


def _without(values: list[Factor], goal: Form, hypotheses: Sequence[Fact]) -> Iterator[tuple[Fact, Form]]:
    """A positive multiple of the goal, less a multiple of a hypothesis that is not negative, with one value gone."""
    for value in values:
        wanted = _slope(goal, value)
        assert wanted is not None
        for fact in hypotheses:
            own = _slope(fact.form, value)
            if own is not None and (known := signs.sign_of(own)) in signs.STRICT:
                way = signs.UNITS[known]
                if Signs.NEGATIVE not in signs.times(signs.sign_of(wanted * way), fact.signs):
                    yield fact, (goal * own - fact.form * wanted) * way
        if _must_go(value) and signs.sign_of(wanted) in signs.STRICT:
            return  # it has to go by one of those, so the order does not matter


def _is_sum_of_squares(form: Form) -> bool:
    space = form.space
    vectors: dict[Hashable, int] = {}
    gram: Gram = {}
    rest = space.zero
    for monomial, coefficient in form:
        products = [(factor, pair) for factor, power in monomial if power == 1 and (pair := _inner_product(factor))]
        if len(products) != 1:
            rest += space.term(monomial, coefficient)
            continue
        ((factor, pair),) = products
        row, column = sorted(vectors.setdefault(vector, len(vectors)) for vector in pair)
        weight = space.term(tuple(item for item in monomial if item[0] != factor), coefficient)
        gram[row, column] = gram.get((row, column), space.zero) + weight / (1 if row == column else 2)
    if len(vectors) > GRAM_SIZE:
        return False
    gram = {place: gram.get(place, space.zero) for place in _triangle(range(len(vectors)))}
    return _is_semidefinite(gram, list(vectors.values())) and squares.completed(rest) != Signs.ANY


def _inner_product(factor: Factor) -> list[Hashable] | None:
    """The two vectors of Σᵢ uᵢvᵢ. Each is an atom, with a blank for the index."""
    if len(factor.bound) != 1 or [exponent for _, _, exponent in factor.atoms] not in ([2], [1, 1]):
        return None
    (index,) = factor.bound
    atoms = factor.atoms * (2 // len(factor.atoms))
    return [(head, index.range, tuple(None if own == index else own for own in ids)) for head, ids, _ in atoms]


def _triangle(rows: Sequence[int]) -> Iterator[tuple[int, int]]:
    return combinations_with_replacement(rows, 2)


def _is_semidefinite(gram: Gram, rows: list[int]) -> bool:
    """Each step keeps a positive multiple of the Schur complement of a pivot that is not negative."""
    for pivot in rows:
        others = [row for row in rows if row != pivot]
        column = {row: gram[min(row, pivot), max(row, pivot)] for row in others}
        corner = gram[pivot, pivot]
        if not corner and not any(column.values()):
            return _is_semidefinite(gram, others)
        if not corner or not signs.is_nonnegative(corner):
            return False
        # A part of the pivot that may be zero, as L − μ is for L ≥ μ, must divide its whole column.
        weak = {part: e for part, e in factoring.factorise(corner).parts.items() if not signs.is_nonzero(part)}
        strong, *shares = (_divided(entry, weak) for entry in (corner, *column.values()))
        if strong is None or None in shares or (known := signs.sign_of(strong)) not in signs.STRICT:
            continue
        share = {row: own for row, own in zip(others, shares, strict=True) if own is not None}
        complement = {
            (row, other): _tidied((gram[row, other] * strong - column[row] * share[other]) * signs.UNITS[known])
            for row, other in _triangle(others)
        }
        return _is_semidefinite(complement, others)
    return not rows


def _divided(form: Form, parts: dict[Form, Rational]) -> Form | None:
    """None unless the parts are factors of the form."""
    if not form or not parts:
        return form
    coefficient, own = factoring.factorise(form)
    if any(own.get(part, 0) < exponent for part, exponent in parts.items()):
        return None
    powers = (raising.part_power(part, exponent - parts.get(part, 0)) for part, exponent in own.items())
    return multiply(form.space, powers) * coefficient


def _tidied(form: Form) -> Form:
    return form if rewritten(factoring.numerator(form), assumed=False) else form.space.zero
