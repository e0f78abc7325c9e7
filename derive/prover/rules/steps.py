"""Everything piecewise, in terms of two functions: the sign, and the indicator of zero."""

from __future__ import annotations

from derive.language.expr import Comparison
from derive.prover.budget import CONSTANT_SHIFT
from derive.prover.forms import factoring, heads, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Atom, Form, Index, Op, Tensor, multiply
from derive.prover.forms.signs import STRICT
from derive.prover.forms.space import Space
from derive.prover.rules import raising


def delta(space: Space, first: Index, second: Index) -> Form:
    if first == second:
        return space.one
    if first.range is None or first.range != second.range:
        known = signs.sign_of(positions.position(space, first) - positions.position(space, second))
        if Signs.ZERO not in known or known == Signs.ZERO:
            return space.number(int(known == Signs.ZERO))
    return space.atom(space.delta, (first, second))


def is_zero(form: Form) -> Form:
    space = form.space
    coefficient, parts = factoring.factorise(form)
    if not coefficient:
        return space.one
    return 1 - multiply(space, (1 - _part_is_zero(part) for part, exponent in parts.items() if exponent > 0))


def _part_is_zero(part: Form) -> Form:
    space, lone = part.space, part.lone
    if lone is not None and lone.op in (Op.ABS, Op.SIGN):
        return is_zero(heads.argument(space, lone.atoms[0]))
    known = signs.sign_of(part)
    if Signs.ZERO not in known or known == Signs.ZERO:
        return space.number(int(known == Signs.ZERO))
    for index in part.running:
        value = positions.solved_for(part, index)
        other = None if value is None else positions.index_at(value)
        if other is not None:
            return delta(space, index, other)
    if not part.running and positions.is_integer(part):
        ahead = Form(space, {monomial: c for monomial, c in part if c > 0})
        return delta(space, space.pin(ahead), space.pin(ahead - part))
    return heads.opaque(space, Op.IS_ZERO, [Tensor(part)])


def sign(form: Form) -> Form:
    space = form.space
    known = signs.sign_of(form)
    if known in (Signs.POSITIVE, Signs.NEGATIVE):
        return space.number(1 if known == Signs.POSITIVE else -1)
    coefficient, parts = factoring.factorise(form)
    factors = (raising.power(_part_sign(part), 1 if exponent % 2 else 2) for part, exponent in parts.items())
    return multiply(space, factors) * ((coefficient > 0) - (coefficient < 0))


def _part_sign(part: Form) -> Form:
    space, lone = part.space, part.lone
    known = signs.sign_of(part)
    if Signs.NEGATIVE not in known:
        return 1 - _part_is_zero(part)
    if Signs.POSITIVE not in known:
        return _part_is_zero(part) - 1
    if lone is not None and lone.op is Op.SIGN:
        return part
    counted = any(factor.op is Op.POSITION for factor in part.factors)
    if counted and 0 < part.constant <= CONSTANT_SHIFT and positions.is_integer(part):
        return sign(part - 1) + is_zero(part) + is_zero(part - 1)
    return heads.opaque(space, Op.SIGN, [Tensor(part)])


def holds(comparison: Comparison, difference: Form) -> Form:
    """The indicator that the difference compares so with zero."""
    if comparison in ("<", "<="):
        return holds(">" if comparison == "<" else ">=", -difference)
    if comparison == ">=" and signs.is_nonnegative(difference):
        return difference.space.one
    if comparison == ">" and signs.is_nonnegative(-difference):
        return difference.space.zero
    zero = is_zero(difference)
    if comparison in ("=", "!="):
        return zero if comparison == "=" else 1 - zero
    return (1 + sign(difference) + (zero if comparison == ">=" else -zero)) / 2


def step(form: Form) -> Form:
    return heads.opaque(form.space, Op.STEP, [Tensor(form)])


def with_steps(form: Form, direction: int) -> Form:
    """The form with each sign(x) written by the indicator of `direction` · x > 0."""
    space = form.space

    def replacement(atom: Atom) -> Form | None:
        if atom[0].op is not Op.SIGN:
            return None
        inner = heads.argument(space, atom)
        return (2 * step(inner * direction) - 1 + is_zero(inner)) * direction

    return heads.replace_atoms(form, replacement, lambda factor: any(a[0].op is Op.SIGN for a in factor.atoms))


def is_surely_nonnegative(form: Form) -> bool:
    return Signs.NEGATIVE not in sign_with_steps(form)


def sign_with_steps(form: Form) -> Signs:
    """Also see that a mask, such as that of a partial sum, is not negative."""
    known = signs.sign_of(form)
    if known not in STRICT and any(head.op is Op.SIGN for head, _, _ in form.atoms()):
        known &= signs.sign_of(with_steps(form, 1)) & signs.sign_of(with_steps(form, -1))
    return known
