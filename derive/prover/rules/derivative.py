"""Differentiation by the product and chain rules. The caller has listed the kinks, where these rules fail."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from derive.prover.budget import Unsupported
from derive.prover.forms import contraction, heads
from derive.prover.forms.form import (
    Atom,
    Factor,
    Form,
    Index,
    Monomial,
    Rational,
    Tensor,
    Variable,
    accumulate,
    add,
    multiply,
)
from derive.prover.forms.space import Space
from derive.prover.rules import raising, steps


class By(NamedTuple):
    """One entry of a variable about which nothing is assumed."""

    variable: Variable
    indices: tuple[Index, ...] = ()


def derivative(form: Form, by: By) -> Form:
    space = form.space
    terms: dict[Monomial, Rational] = {}
    once = heads.once_per_head(space, lambda atom: _atom_slope(space, atom, by))

    def slope_of(atom: Atom) -> Form:
        return once(atom) if atom[0].arguments else _atom_slope(space, atom, by)

    slopes = {f: _sum_slope(space, f, slope_of) for f in form.factors if f.bound and by.variable in f.variables}
    for monomial, coefficient in form:
        for place, (factor, exponent) in enumerate(monomial):
            if by.variable not in factor.variables:
                continue
            rest = space.term(monomial[:place] + monomial[place + 1 :])
            if factor.bound:
                slope = slopes[factor] * raising.power(space.term(((factor, 1),)), int(exponent) - 1) * exponent
            else:
                slope = slope_of((factor.head, factor.indices, exponent))
            accumulate(terms, rest * slope, coefficient)
    return Form(space, terms)


def gradient(form: Form, variable: Variable) -> Tensor:
    indices = tuple(map(form.space.index, variable.axes))
    return Tensor(derivative(form, By(variable, indices)), indices)


def _sum_slope(space: Space, factor: Factor, slope_of: Callable[[Atom], Form]) -> Form:
    atoms, summed = contraction.open_up(space, ((factor, 1),))
    slopes = enumerate(map(slope_of, atoms))
    return add(space, (contraction.attach(atoms[:at] + atoms[at + 1 :], slope, summed) for at, slope in slopes))


def _atom_slope(space: Space, atom: Atom, by: By) -> Form:
    head, indices, exponent = atom
    heads.require_continuous(atom, by.variable)
    if by.variable not in head.variables:
        return space.zero
    if head == by.variable:
        inner = multiply(space, (steps.delta(space, *pair) for pair in zip(indices, by.indices, strict=True)))
        return space.atom(head, indices, exponent - 1) * inner * exponent
    parts = heads.opened(space, atom)
    if head.op in space.rules.logarithmic_slopes:
        return space.atom(*atom) * space.rules.logarithmic_slopes[head.op](parts, by) * exponent
    if head.op not in space.rules.slopes:
        raise Unsupported(f"no rule differentiates this {head.op.name.lower().replace('_', ' ')}")
    inner = space.rules.slopes[head.op](space, parts, by)
    return space.atom(head, indices, exponent - 1) * inner * exponent if inner else inner


def require_fixed(arguments: list[Tensor], by: By) -> None:
    if any(by.variable in form.variables for form, _ in arguments):
        raise Unsupported("it differentiates by a whole number")
