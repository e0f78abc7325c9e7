"""Limits and Taylor coefficients of forms that are smooth, but for a denominator, at the point in question."""

from __future__ import annotations

from contextlib import suppress

from derive.prover.budget import TAYLOR_ORDER, Unsupported
from derive.prover.deciding import equality, learning
from derive.prover.forms import contraction, factoring, heads, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Op, Tensor, Variable, multiply
from derive.prover.rules import derivative, functions, matrices, raising, special

SMOOTH = frozenset({Op.VARIABLE, Op.LOOKUP, Op.EXP, Op.CALL, Op.DETERMINANT, Op.INVERSE, Op.MATRIX_POWER})
SMOOTH_OFF_ZERO = frozenset({Op.LOG, Op.BASE, Op.ABS, Op.SIGN, Op.IS_ZERO, Op.POWER})
SMOOTH_FUNCTIONS = ("sin", "cos", "arctan", "erf")
NO_RULE = "no rule finds this limit"


def at_zero(form: Form, variable: Variable) -> Form:
    return heads.substitute(form, variable, Tensor(form.space.zero))


def is_smooth(form: Form, variable: Variable) -> bool:
    """Whether the form has derivatives of every order where the scalar variable is 0."""
    space = form.space
    for monomial in form.terms:
        for atom in contraction.open_up(space, monomial)[0]:
            head, indices, exponent = atom
            heads.require_continuous(atom, variable)
            if variable not in head.variables:
                continue
            parts = heads.opened(space, atom)
            if not all(is_smooth(inner, variable) for inner, _ in parts.arguments):
                return False
            if head.op in (Op.INVERSE, Op.DETERMINANT):
                matrix = Tensor(at_zero(parts.form, variable), parts.arguments[0].indices)
                if not signs.is_nonzero(matrices.determinant(matrix)):
                    return False
            elif head.op in SMOOTH_OFF_ZERO:
                if not signs.is_nonzero(at_zero(parts.form, variable)):
                    return False
                continue
            elif head.op not in SMOOTH and not (head.op is Op.FUNCTION and head.tag in SMOOTH_FUNCTIONS):
                return False
            if exponent < 0 and not signs.is_nonzero(at_zero(space.atom(head, indices), variable)):
                return False
    return True


def approach(t: Form, point: Form | None, side: int) -> Form:
    """A path that nears the point as t nears 0: from above if `side` is 1, from below if −1, from both sides if 0.

    With no point, it goes to `side` · ∞.
    """
    learning.learn(t, Signs.POSITIVE if side else Signs.NONZERO)
    return raising.reciprocal(t) * side if point is None else point + t * (side or 1)


def holds_near_zero(form: Form, allowed: Signs, variable: Variable) -> bool:
    """Judged by the first Taylor coefficient that is not zero."""
    if variable not in form.variables:
        return False
    t, known = form.space.atom(variable), Signs.POSITIVE
    for _ in range(TAYLOR_ORDER):
        if not is_smooth(form, variable):
            form, known = form * t, signs.times(known, signs.sign_of(t))
        elif not at_zero(form, variable):
            form, known = derivative.derivative(form, derivative.By(variable)), signs.times(known, signs.sign_of(t))
        else:
            leading = signs.sign_of(at_zero(form, variable))
            return Signs.ZERO not in leading and signs.times(known, leading) in allowed
    return False


def limit(form: Form, variable: Variable) -> Form:
    """The limit as the variable of `approach` goes to 0."""
    space = form.space
    one_sided = signs.is_positive(space.atom(variable))
    common, rest = factoring.content(form)
    poles = {f: -e for f, e in common.items() if e < 0 and variable in f.variables and f.op is not Op.EXP}
    bottom = multiply(space, (raising.part_power(space.term(((f, 1),)), e) for f, e in poles.items()))
    top = rest * space.term(tuple(sorted(item for item in common.items() if item[0] not in poles)))
    if is_smooth(top, variable) and is_smooth(bottom, variable):
        return _by_derivatives(top, bottom, variable)
    if one_sided and (plainer := _leading_parts(form, variable)) != form:
        return limit(plainer, variable)
    if len(form) > 1:
        return sum((limit(space.term(*term), variable) for term in form), space.zero)
    ((monomial, coefficient),) = form
    if (bounded := _with_bounded_factor(form, variable)) is not None:
        return bounded
    growing = space.term(tuple(item for item in monomial if item[0].op is Op.EXP and variable in item[0].variables))
    others = space.term(monomial, coefficient) * raising.reciprocal(growing)
    if growing == space.one:
        if one_sided and _is_log_against_power(others, variable):
            return space.zero
        raise Unsupported(NO_RULE)
    exponent = functions.log(growing)
    if one_sided and _outruns_powers(exponent, others, variable):
        return space.zero
    return functions.exp(limit(exponent, variable)) * limit(others, variable)


def _with_bounded_factor(term: Form, variable: Variable) -> Form | None:
    """arctan and erf level off far out, and a bounded function times what vanishes vanishes."""
    space = term.space
    ((monomial, coefficient),) = term
    for factor, exponent in monomial:
        if factor.op is Op.FUNCTION and factor.head.tag in SMOOTH_FUNCTIONS and exponent > 0:
            if is_smooth(space.term(((factor, 1),)), variable):
                continue
            rest = limit(space.term(tuple(item for item in monomial if item[0] != factor), coefficient), variable)
            if not rest:
                return rest
            argument = heads.argument(space, factor.atoms[0])
            known = signs.sign_of(argument)
            if factor.head.tag in ("sin", "cos") or known not in signs.STRICT:
                raise Unsupported(NO_RULE)
            if limit(raising.reciprocal(argument), variable):
                raise Unsupported(NO_RULE)
            level = special.pi(term) / 2 if factor.head.tag == "arctan" else space.one
            return rest * raising.power(level * signs.UNITS[known], int(exponent))
    return None


def _leading_parts(form: Form, variable: Variable) -> Form:
    """Replace a sum by its leading term under a logarithm that stands alone, or in the denominator of a single term."""
    space = form.space
    result = space.zero
    for monomial, coefficient in form:
        moving = [item for item in monomial if variable in item[0].variables]
        term = space.term(tuple(item for item in monomial if item not in moving), coefficient)
        for factor, exponent in moving:
            alone = factor.op is Op.LOG and moving == [(factor, 1)]
            own = space.term(((factor, exponent),))
            if (alone or (factor.op is Op.BASE and len(form) == 1)) and not is_smooth(own, variable):
                leading = _leading(heads.argument(space, factor.atoms[0]), variable)
                own = own if leading is None else functions.log(leading) if alone else heads.raised(leading, exponent)
            term *= own
        result += term
    return result


def _leading(form: Form, variable: Variable) -> Form | None:
    """A single term whose ratio to the form goes to 1."""
    for monomial in form.terms if len(form) > 1 else ():
        term = form.space.term(tuple(item for item in monomial if variable in item[0].variables))
        with suppress(Unsupported):
            if signs.is_nonzero(term) and signs.is_nonzero(share := limit(form * raising.reciprocal(term), variable)):
                return term * share
    return None


def _by_derivatives(top: Form, bottom: Form, variable: Variable) -> Form:
    by = derivative.By(variable)
    for _ in range(TAYLOR_ORDER):
        below = at_zero(bottom, variable)
        if signs.is_nonzero(below):
            return at_zero(top, variable) * raising.reciprocal(below)
        if below or not equality.vanishes(at_zero(top, variable)):
            break
        top, bottom = derivative.derivative(top, by), derivative.derivative(bottom, by)
    raise Unsupported(NO_RULE)


def _power_and_rest(term: Form, variable: Variable) -> tuple[Form, Form]:
    """The exponent of the variable in a term, and what is left without it and its logarithms."""
    space = term.space
    t = space.atom(variable)
    own = {t.lone: 1, functions.log(t).lone: 0, functions.magnitude(t, special.HALF).factors[0]: 1}
    ((monomial, _),) = term
    exponent = sum(own[factor] * times for factor, times in monomial if factor in own)
    return space.number(exponent), space.term(tuple(item for item in monomial if item[0] not in own))


def _is_log_against_power(term: Form, variable: Variable) -> bool:
    """tᵃ (log t)ᵏ goes to 0 for a > 0."""
    exponent, rest = _power_and_rest(term, variable)
    return signs.is_positive(exponent) and is_smooth(rest, variable)


def _outruns_powers(exponent: Form, others: Form, variable: Variable) -> bool:
    """exp(−c/tᵏ), for c > 0, goes to 0 faster than any power of t grows."""
    if not is_smooth(_power_and_rest(others, variable)[1], variable):
        return False
    for _ in range(TAYLOR_ORDER):
        if is_smooth(exponent, variable):
            return False
        exponent *= exponent.space.atom(variable)
        if is_smooth(exponent, variable):
            return signs.is_positive(-at_zero(exponent, variable))
    return False
