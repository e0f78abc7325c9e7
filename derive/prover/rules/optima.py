"""Values defined by a problem: minima, roots and recurrences."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from derive.prover.budget import CONSTANT_SHIFT, UNROLLED_TERMS, Unsupported
from derive.prover.citing import Law
from derive.prover.forms import contraction, heads, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Index, Op, Tensor, Variable
from derive.prover.forms.heads import Opened
from derive.prover.forms.space import Space
from derive.prover.rules import derivative, functions, integrals, lookups


class Sought(NamedTuple):
    """`domain` gives the signs of the head's further arguments, at the points where the objective is defined."""

    argument: bool
    domain: tuple[Signs, ...] = ()


def optimum(
    objective: Form, variable: Variable, sought: Sought, ports: tuple[Index, ...], domain: Sequence[Tensor]
) -> Form:
    """The least value of the objective, or an entry of the point that attains it."""
    space = objective.space
    varying = Form(space, {m: c for m, c in objective if any(variable in factor.variables for factor, _ in m)})
    if not varying:
        raise Unsupported("the objective does not depend on its variable")
    scale, core = functions.positive_content(varying, lambda part: variable not in part.variables)
    if sought.argument:
        plainer = _order_preserving(core, variable)
        if plainer is not None:
            return optimum(plainer, variable, sought, ports, domain)
    best = None if domain else _stationary_point(core, variable)
    if best is not None:
        space.cite(Law.QUADRATIC_OPTIMUM)
        return contraction.entry(best, *ports) if sought.argument else heads.substitute(objective, variable, best)
    atom = heads.opaque(space, Op.OPTIMUM, [Tensor(core), *domain], tag=sought, ports=ports, binds=[variable])
    return atom if sought.argument else objective - varying + scale * atom


def _order_preserving(objective: Form, variable: Variable) -> Form | None:
    """An objective that rises and falls with this one, with an exp or a root taken off."""
    if len(objective) != 1:
        return None
    ((monomial, coefficient),) = objective
    (factor, _), *others = monomial or [(None, 0)]
    if factor is not None and not others and factor.op is Op.ABS:
        inner = heads.argument(objective.space, factor.atoms[0])
        return inner * coefficient if signs.is_nonnegative(inner) else None
    if any(factor.op is Op.EXP for factor, _ in monomial) and signs.is_positive(objective * coefficient):
        return functions.log(objective) * coefficient
    return None


def _stationary_point(objective: Form, variable: Variable) -> Tensor | None:
    if len(variable.axes) > 1 or not integrals.is_polynomial(objective, variable):
        return None
    curvature = integrals.hessian(objective, variable)
    if variable in curvature.form.variables or integrals.definiteness(curvature) != Signs.POSITIVE:
        return None
    slope = derivative.gradient(objective, variable)
    return integrals.applied(
        integrals.inverted(curvature), Tensor(-integrals.origin(slope.form, variable), slope.indices)
    )


def root(parts: Opened) -> Form:
    """The tag is the author's expression, with the symbols by which it has been differentiated."""
    if parts.binds[0] not in parts.form.variables:
        raise Unsupported("an equation does not depend on its unknown")
    return heads.opaque(parts.form.space, Op.ROOT, parts.arguments, tag=parts.tag, ports=parts.ports, binds=parts.binds)


def _root(space: Space, parts: Opened) -> Tensor:
    ports = tuple(map(space.index, parts.binds[0].axes))
    return Tensor(root(parts._replace(ports=ports)), ports)


def residual(space: Space, parts: Opened) -> Form:
    return heads.substitute(parts.form, parts.binds[0], _root(space, parts))


def _linearised(form: Form, variable: Variable, value: Tensor, by: derivative.By) -> tuple[Form, Variable]:
    """The slope of the form along `by` where the variable has the value, and a new variable for that one's slope."""
    space = form.space
    slope = space.variable(variable.symbol, variable.axes)
    inner = derivative.gradient(form, variable)
    through = contraction.total(inner.form * space.atom(slope, inner.indices), *inner.indices)
    return heads.substitute(through + derivative.derivative(form, by), variable, value), slope


def root_slope(parts: Opened, by: derivative.By) -> Form:
    """The slope of a root solves the differentiated equation."""
    parts.form.space.cite(Law.IMPLICIT_SLOPE)
    equation, slope = _linearised(parts.form, parts.binds[0], _root(parts.form.space, parts), by)
    arguments = [Tensor(equation, parts.arguments[0].indices)]
    return root(parts._replace(tag=(parts.tag, by.variable.symbol), arguments=arguments, binds=(slope,)))


def recurrence(parts: Opened) -> Form:
    """The arguments are the new term, whose first index is its number; the first term; and the number of steps."""
    space = parts.form.space
    (body, (time, *axes)), start, (steps, _) = parts.arguments
    if not steps:
        return contraction.entry(start, *parts.ports)
    few = steps.number <= UNROLLED_TERMS if steps.number is not None else not signs.is_positive(steps - CONSTANT_SHIFT)
    if few and positions.lies_in(steps, time.range):
        new = contraction.entry(Tensor(lookups.place(body, time, steps), tuple(axes)), *parts.ports)
        return heads.substitute(new, parts.binds[0], _term(parts, steps - 1))
    return heads.opaque(space, Op.RECURRENCE, parts.arguments, ports=parts.ports, binds=parts.binds)


def _term(parts: Opened, steps: Form) -> Tensor:
    ports = tuple(map(steps.space.index, parts.binds[0].axes))
    return Tensor(recurrence(parts._replace(arguments=[*parts.arguments[:2], Tensor(steps)], ports=ports)), ports)


def recurrence_slope(parts: Opened, by: derivative.By) -> Form:
    """The slopes of the terms follow a recurrence of their own."""
    space = parts.form.space
    body, start, steps = parts.arguments
    derivative.require_fixed([steps], by)
    indices = tuple(space.index(index.range) for index in body.indices)
    before = _term(parts, positions.position(space, indices[0]) - 1)
    step, slope = _linearised(contraction.entry(body, *indices), parts.binds[0], before, by)
    arguments = [Tensor(step, indices), Tensor(derivative.derivative(start.form, by), start.indices), steps]
    return recurrence(parts._replace(arguments=arguments, binds=(slope,)))
