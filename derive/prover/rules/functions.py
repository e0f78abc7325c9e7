"""Powers, roots, exp, log and products. Each rule holds wherever the function is defined, and assumes no more."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import floor

from derive.prover.budget import LARGEST_POWER, Unsupported
from derive.prover.forms import contraction, factoring, heads, positions, signs
from derive.prover.forms.form import Form, Index, Op, Rational, Tensor, add, multiply, size_of, whole
from derive.prover.rules import lookups, raising, steps


def magnitude(form: Form, exponent: Rational = 1) -> Form:
    """|form| to a rational power, other than 0."""
    return form if exponent == 1 and signs.is_nonnegative(form) else absolute_by_parts(form, exponent)


def absolute_by_parts(form: Form, exponent: Rational = 1) -> Form:
    space = form.space
    coefficient, parts = factoring.factorise(form)
    if not coefficient:
        return raising.power(space.zero, 1 if exponent > 0 else -1)
    primes = {space.number(prime): times for prime, times in factoring.prime_powers(size_of(coefficient)).items()}
    return multiply(space, (absolute_power(part, whole(own * exponent)) for part, own in (primes | parts).items()))


def absolute_power(part: Form, exponent: Rational) -> Form:
    lone = part.lone
    if lone is not None and lone.op in (Op.EXP, Op.ABS, Op.DELTA, Op.IS_ZERO):
        return raising.part_power(part, exponent)
    if lone is not None and lone.op is Op.SIGN:
        return part * part
    times = floor(exponent)
    result = raising.power(part, times)
    if times % 2 and not signs.is_nonnegative(part):
        result = -result if signs.is_nonnegative(-part) else result * steps.sign(part)
    if exponent != times:
        result *= heads.opaque(part.space, Op.ABS, [Tensor(part)], exponent=exponent - times)
    return result


def exp(form: Form) -> Form:
    space = form.space
    factors = []
    for monomial, coefficient in form:
        term = space.term(monomial)
        lone = term.lone
        if lone is not None and lone.op is Op.LOG:
            factors.append(magnitude(heads.argument(space, lone.atoms[0]), coefficient))
        else:
            factors.append(heads.opaque(space, Op.EXP, [Tensor(term)], exponent=coefficient))
    return multiply(space, factors)


def log(form: Form) -> Form:
    """The logarithm of |form|."""
    space = form.space
    coefficient, parts = factoring.factorise(form)
    if not coefficient:
        raise Unsupported("it takes the logarithm of zero")
    primes = {space.number(prime): times for prime, times in factoring.prime_powers(size_of(coefficient)).items()}
    return add(space, (_log_part(part) * exponent for part, exponent in (primes | parts).items()))


def _log_part(part: Form) -> Form:
    space, lone = part.space, part.lone
    if lone is None or lone.op not in (Op.EXP, Op.ABS, Op.SIGN, Op.POWER, Op.PRODUCT):
        return heads.opaque(space, Op.LOG, [Tensor(part)])
    inner = heads.opened(space, lone.atoms[0])
    match lone.op:
        case Op.EXP:
            return inner.form
        case Op.ABS:
            return log(inner.form)
        case Op.POWER:
            return inner.arguments[1].form * log(inner.form)
        case Op.PRODUCT:
            return contraction.total(log(inner.form), *inner.arguments[0].indices)
    return space.zero


def sigmoid(form: Form) -> Form:
    return raising.reciprocal(1 + exp(-form))


def splits_freely(exponent: Form) -> bool:
    """Whether a power with this whole exponent is a product of powers that are all defined at a zero base."""
    return all(signs.is_nonnegative(exponent.space.term(*term)) for term in exponent)


def whole_power(base: Form, exponent: Form) -> Form:
    """A power with a whole exponent. The base must not be zero, unless the exponent `splits_freely`."""
    space = base.space
    if exponent.number is not None:
        return raising.power(base, int(exponent.number))
    coefficient, parts = factoring.factorise(base)
    if not coefficient:
        if signs.is_positive(exponent):
            return space.zero
        raise Unsupported("it raises zero to a symbolic power")
    logarithm = log(space.number(coefficient))
    factors = [_unsigned_power(-space.one, exponent)] if coefficient < 0 else []
    for part, times in parts.items():
        if signs.is_positive(part) or signs.is_positive(-part):
            logarithm += log(part) * times
            if times % 2 and not signs.is_positive(part):
                factors.append(_unsigned_power(-space.one, exponent))
        elif times.denominator == 1:
            factors.append(_unsigned_power(part, exponent * times))
        else:
            root = raising.part_power(part, Fraction(1, times.denominator))
            factors.append(_unsigned_power(root, exponent * times.numerator))
    return multiply(space, [exp(logarithm * exponent), *factors])


def _unsigned_power(base: Form, exponent: Form) -> Form:
    space = base.space
    if not positions.is_integer(exponent):  # whole, as the count of a range is, but not term by term
        return heads.opaque(space, Op.POWER, [Tensor(base), Tensor(exponent)])
    factors = [
        heads.opaque(space, Op.POWER, [Tensor(base), Tensor(space.term(monomial))], exponent=times)
        if monomial
        else raising.power(base, int(times))
        for monomial, times in exponent
    ]
    return multiply(space, factors)


def product(form: Form, index: Index) -> Form:
    """The product of the form over the index."""
    space = form.space
    size = index.count.number
    if size is not None and (space.explicit or size <= 1) and size <= LARGEST_POWER:
        return multiply(space, (lookups.place(form, index, space.number(at + 1)) for at in range(int(size))))
    coefficient, parts = factoring.factorise(form)
    factors = [whole_power(space.number(coefficient), index.count)]
    for part, exponent in parts.items():
        if signs.is_positive(part):
            factors.append(exp(contraction.total(log(part), index) * exponent))
        elif index not in part.free and (splits_freely(index.count) or signs.is_nonzero(part)):
            factors.append(whole_power(raising.part_power(part, exponent), index.count))
        else:
            unit = raising.part_power(part, Fraction(1, exponent.denominator)) if exponent.denominator > 1 else part
            factors.append(heads.opaque(space, Op.PRODUCT, [Tensor(unit, (index,))], exponent=exponent.numerator))
    return multiply(space, factors)


def largest(tensor: Tensor) -> Form:
    """The largest entry of a tensor that has some."""
    form, indices = tensor
    space = form.space
    varying = Form(space, {m: c for m, c in form if any(not factor.free.isdisjoint(indices) for factor, _ in m)})
    if not varying:
        return form
    scale, rest = positive_content(varying, lambda part: part.free.isdisjoint(indices))
    return form - varying + scale * heads.opaque(space, Op.MAXIMUM, [Tensor(rest, indices)])


def positive_content(form: Form, is_constant: Callable[[Form], bool]) -> tuple[Form, Form]:
    """A positive constant and the rest, whose product is the form."""
    space = form.space
    scale, rest = space.one, space.one
    coefficient, parts = factoring.factorise(form)
    for part, exponent in parts.items():
        if is_constant(part) and signs.is_positive(part):
            scale *= raising.part_power(part, exponent)
        else:
            rest *= raising.part_power(part, exponent)
    return scale * size_of(coefficient), rest if coefficient > 0 else -rest


def maximum(first: Form, second: Form) -> Form:
    return (first + second + magnitude(first - second)) / 2


def minimum(first: Form, second: Form) -> Form:
    return -maximum(-first, -second)
