"""Expectations and definite integrals: linear in the integrand, and closed where the integrand is a known kernel.

An infinite end of an interval is `None`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.forms import contraction, heads, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Op, Tensor, Variable, add
from derive.prover.forms.heads import Opened
from derive.prover.rules import derivative, functions, matrices, raising, special


def _linear(form: Form, variables: Sequence[Variable], rule: Callable[[Form], Form]) -> Form:
    """Apply a linear rule, which gets one product of atoms that all depend on the variables, with nothing summed."""
    space = form.space
    result = space.zero
    for monomial, coefficient in form:
        atoms, summed = contraction.open_up(space, monomial)
        for atom in atoms:
            for variable in variables:
                heads.require_continuous(atom, variable)
        moving = [atom for atom in atoms if not atom[0].variables.isdisjoint(variables)]
        fixed = [atom for atom in atoms if atom[0].variables.isdisjoint(variables)]
        inner = add(space, (rule(space.term(own)) * c for own, c in contraction.close(space, moving, ())))
        result += contraction.attach(fixed, inner, summed) * coefficient
    return result


def expectation(form: Form, variables: Sequence[Variable], name: Hashable, law: Sequence[Tensor]) -> Form:
    """`law` is a normal law's mean and covariance. With none, `name` tells one arbitrary law from another."""

    def mean_of(term: Form) -> Form:
        known = term if term.number is not None else _normal(term, variables[0], *law) if law else None
        if known is not None:
            return known
        return heads.opaque(form.space, Op.EXPECTATION, [Tensor(term), *law], tag=name, binds=variables)

    return _linear(form, variables, mean_of)


def _exponent_and_polynomial(term: Form, variable: Variable) -> tuple[Form, Form] | None:
    ((monomial, _),) = term
    if not all(factor.op is Op.EXP or (factor.head == variable and exponent > 0) for factor, exponent in monomial):
        return None
    space = term.space
    exponent = functions.log(space.term(tuple(item for item in monomial if item[0].op is Op.EXP)))
    if not is_polynomial(exponent, variable):
        return None
    return exponent, space.term(tuple(item for item in monomial if item[0].op is not Op.EXP))


def is_polynomial(form: Form, variable: Variable) -> bool:
    return all(
        variable not in head.variables or (head == variable and exponent * times > 0)
        for monomial in form.terms
        for factor, times in monomial
        for head, _, exponent in factor.atoms
    )


def _normal(term: Form, variable: Variable, mean: Tensor, covariance: Tensor) -> Form | None:
    parts = _exponent_and_polynomial(term, variable)
    if parts is None:
        return None
    exponent, polynomial = parts
    slope = derivative.gradient(exponent, variable)
    if variable in slope.form.variables:
        return None
    term.space.cite(Law.NORMAL_MOMENTS)
    shift = applied(covariance, slope)
    spread = contraction.total(shift.form * contraction.entry(slope, *shift.indices), *shift.indices)
    moved = Tensor(contraction.entry(mean, *shift.indices) + shift.form, shift.indices)
    scale = functions.exp(heads.substitute(exponent, variable, mean) + spread / 2)
    return scale * _moments(polynomial, variable, moved, covariance)


def applied(matrix: Tensor, vector: Tensor) -> Tensor:
    """A matrix times a vector, or a scalar times a scalar."""
    space = matrix.form.space
    outer, inner = (tuple(space.index(index.range) for index in vector.indices) for _ in range(2))
    form = contraction.entry(matrix, *outer, *inner) * contraction.entry(vector, *inner)
    return Tensor(contraction.total(form, *inner), outer)


def _moments(polynomial: Form, variable: Variable, mean: Tensor, covariance: Tensor) -> Form:
    """E p(x) = Σₖ (½ Σᵢⱼ Σᵢⱼ ∂ᵢ∂ⱼ)ᵏ p(μ) / k!"""
    result, order = polynomial.space.zero, 0
    while polynomial:
        result += heads.substitute(polynomial, variable, mean)
        second = hessian(polynomial, variable)
        order += 1
        polynomial = contraction.total(second.form * contraction.entry(covariance, *second.indices), *second.indices)
        polynomial /= 2 * order
    return result


def hessian(form: Form, variable: Variable) -> Tensor:
    first = derivative.gradient(form, variable)
    second = derivative.gradient(first.form, variable)
    return Tensor(second.form, (*first.indices, *second.indices))


def definiteness(matrix: Tensor) -> Signs:
    known = matrix.form.space.rules.definiteness(matrix)
    if known == Signs.NONNEGATIVE and matrix.indices and signs.is_nonzero(matrices.determinant(matrix)):
        return Signs.POSITIVE
    return known


def inverted(matrix: Tensor) -> Tensor:
    return matrices.inverted(matrix) if matrix.indices else Tensor(raising.reciprocal(matrix.form))


def origin(form: Form, variable: Variable) -> Form:
    return heads.substitute(form, variable, Tensor(form.space.zero, heads.whole_of(form.space, variable).indices))


def integral(form: Form, variable: Variable, low: Form | None, high: Form | None) -> Form:
    def integral_of(term: Form) -> Form:
        for law, rule in KERNELS.items():
            known = rule(term, variable, low, high)
            if known is not None:
                form.space.cite(law)
                return known
        ends = [Tensor(end) for end in (low, high) if end is not None]
        tag = (low is not None, high is not None)
        return heads.opaque(form.space, Op.INTEGRAL, [Tensor(term), *ends], tag=tag, binds=[variable])

    return _linear(form, [variable], integral_of)


def bounds_of(parts: Opened) -> tuple[Form | None, Form | None]:
    has_low, has_high = parts.tag
    return parts.arguments[1].form if has_low else None, parts.arguments[-1].form if has_high else None


def _gaussian(term: Form, variable: Variable, low: Form | None, high: Form | None) -> Form | None:
    space = term.space
    parts = _exponent_and_polynomial(term, variable)
    if parts is None or low is not None or high is not None or len(variable.axes) > 1:
        return None
    exponent, polynomial = parts
    precision = hessian(-exponent, variable)
    if variable in precision.form.variables or definiteness(precision) != Signs.POSITIVE:
        return None
    covariance, slope = inverted(precision), derivative.gradient(exponent, variable)
    slope = Tensor(origin(slope.form, variable), slope.indices)
    mean = applied(covariance, slope)
    peak = contraction.total(mean.form * contraction.entry(slope, *mean.indices), *mean.indices) / 2
    size = variable.axes[0].count if variable.axes else space.one
    volume = matrices.determinant(precision) if variable.axes else precision.form
    scale = functions.exp(origin(exponent, variable) + peak + functions.log(2 * special.pi(term)) * size / 2)
    return scale * functions.magnitude(volume, -special.HALF) * _moments(polynomial, variable, mean, covariance)


def _coefficients(form: Form, variable: Variable, *bases: Form) -> list[Form] | None:
    """The constants by which the form is a combination of the bases, each of which is one power."""
    space = form.space
    found = {next(iter(base.terms)): space.zero for base in bases}
    for monomial, coefficient in form:
        moving = tuple(item for item in monomial if variable in item[0].variables)
        if moving not in found:
            return None
        found[moving] += space.term(tuple(item for item in monomial if item not in moving), coefficient)
    return list(found.values())


def _euler(term: Form, variable: Variable, low: Form | None, high: Form | None) -> Form | None:
    """xˢ exp(−bxᵏ) from 0 on, and xˢ (1 − x)ᵗ from 0 to 1, times powers of log x and log(1 − x)."""
    space = term.space
    if variable.axes or low != space.zero or high not in (None, space.one):
        return None
    x = space.atom(variable)
    ((monomial, _),) = term
    exponent = functions.log(space.term(tuple(item for item in monomial if item[0].op is Op.EXP)))
    degree = max((int(e) for own in exponent.terms for factor, e in own if factor == x.lone), default=1)
    bases = (functions.log(x), raising.power(x, degree) if high is None else functions.log(1 - x))
    kernel = tuple(item for item in monomial if item[0].op is not Op.LOG)
    logs = {space.term(((factor, 1),)): exponent for factor, exponent in monomial if factor.op is Op.LOG}
    if any(factor.op not in (Op.VARIABLE, Op.EXP, Op.ABS, Op.BASE) for factor, _ in kernel):
        return None
    found = _coefficients(functions.log(space.term(kernel)), variable, *bases)
    if found is None or degree < 1 or any(base not in bases or exponent < 0 for base, exponent in logs.items()):
        return None
    if not (signs.is_positive(found[0] + 1) and signs.is_positive(-found[1] if high is None else found[1] + 1)):
        return None
    names = [space.variable(variable.symbol, ()) for _ in bases]
    s, t = (space.atom(name) for name in names)
    if high is None:
        result = special.gamma((s + 1) / degree) * functions.exp(-(s + 1) / degree * functions.log(t)) / degree
    else:
        result = special.gamma(s + 1) * special.gamma(t + 1) * raising.reciprocal(special.gamma(s + t + 2))
    for base, name in zip(bases, names, strict=True):
        for _ in range(int(logs.get(base, 0))):
            result = derivative.derivative(result, derivative.By(name))
    for name, value in zip(names, found, strict=True):
        result = heads.substitute(result, name, Tensor(value))
    return result


def _elementary(term: Form, variable: Variable, low: Form | None, high: Form | None) -> Form | None:
    """A power of x times eᶜˣ, or any power of x on the positive side."""
    space = term.space
    if variable.axes:
        return None
    x, by = space.atom(variable), derivative.By(variable)
    parts = _exponent_and_polynomial(term, variable)
    if parts is not None and parts[0]:
        rate = derivative.derivative(parts[0], by)
        if variable in rate.variables or not signs.is_nonzero(rate):
            return None
        primitive, polynomial = space.zero, parts[1]
        while polynomial:
            polynomial *= raising.reciprocal(rate)
            primitive, polynomial = primitive + polynomial, -derivative.derivative(polynomial, by)
        return _between(primitive * functions.exp(parts[0]), variable, low, high, signs.sign_of(rate))
    if any(factor.op not in (Op.VARIABLE, Op.EXP, Op.ABS) for factor in term.factors):
        return None
    found = _coefficients(functions.log(term), variable, functions.log(x))
    positive = low is not None and signs.is_positive(low) and (high is None or signs.is_positive(high))
    if found is None or not (parts is not None or positive) or low is None:
        return None
    if found[0].number == -1:
        return _between(functions.log(x), variable, low, high, Signs.ANY)
    if not signs.is_nonzero(found[0] + 1):
        return None
    return _between(term * x * raising.reciprocal(found[0] + 1), variable, low, high, signs.sign_of(found[0] + 1))


def _between(primitive: Form, variable: Variable, low: Form | None, high: Form | None, growth: Signs) -> Form | None:
    """`growth` is negative where the primitive dies out at +∞, and positive where it does at −∞."""
    if (high is None and growth != Signs.NEGATIVE) or (low is None and growth != Signs.POSITIVE):
        return None
    ends = (
        heads.substitute(primitive, variable, Tensor(e)) * way for e, way in ((high, 1), (low, -1)) if e is not None
    )
    return add(primitive.space, ends)


KERNELS = {Law.GAUSSIAN_INTEGRAL: _gaussian, Law.EULER_INTEGRAL: _euler, Law.ANTIDERIVATIVE: _elementary}


def _smooth_slope(parts: Opened, by: derivative.By) -> Form:
    """The slope of an integrand. A jump that moves would add to the integral's slope, so it is refused."""
    for head in parts.form.heads():
        moving = by.variable in head.variables and not head.variables.isdisjoint(parts.binds)
        if moving and head.op in (Op.SIGN, Op.IS_ZERO, Op.ABS):
            raise Unsupported("it differentiates an integral whose integrand has a moving kink")
    parts.form.space.cite(Law.UNDER_THE_INTEGRAL)
    return derivative.derivative(parts.form, by)


def expectation_slope(parts: Opened, by: derivative.By) -> Form:
    law = parts.arguments[1:]
    if any(by.variable in form.variables for form, _ in law):
        raise Unsupported("it differentiates an expectation by a parameter of its law")
    return expectation(_smooth_slope(parts, by), parts.binds, parts.tag, law)


def integral_slope(parts: Opened, by: derivative.By) -> Form:
    (variable,), (low, high) = parts.binds, bounds_of(parts)
    result = integral(_smooth_slope(parts, by), variable, low, high)
    for end, way in ((high, 1), (low, -1)):
        if end is not None and by.variable in end.variables:
            if variable.axes or any(head.op in (Op.SIGN, Op.IS_ZERO) for head in parts.form.heads()):
                raise Unsupported("it differentiates such an integral by one of its limits")
            result += heads.substitute(parts.form, variable, Tensor(end)) * derivative.derivative(end, by) * way
    return result
