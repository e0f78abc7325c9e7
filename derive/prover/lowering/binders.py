"""Lowering what binds a real variable. The variable is always new, so no assumption about its symbol reaches it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.language.calculus import Derivative, Expectation, Integral, Limit, Optimum, Recurrence, Root
from derive.language.expr import Constant, Expr, Kind, Neg, Symbol
from derive.prover.budget import LARGEST_POWER, Unsupported
from derive.prover.citing import Law
from derive.prover.deciding import learning, limits
from derive.prover.forms import factoring, heads, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Op, Tensor, Variable
from derive.prover.lowering import context, lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Demand, Need, Site
from derive.prover.rules import arbitrary, derivative, integrals, lookups, matrices, optima

INFINITY = Constant("infinity")


def slope(expr: Derivative, at: Place, site: Site) -> Form:
    """Differentiate by a new variable, and then put the symbol's value for it."""
    if expr.symbol.kind is not Kind.REAL:
        raise Unsupported("it differentiates by a whole number")
    site.space.cite(Law.DIFFERENTIATION)
    value = site.context.tensor(expr.symbol, site)
    variable = site.context.variable(expr.symbol, site)
    _inherit_open_bounds(variable, value)
    inner = replace(site.bind({expr.symbol: variable}), demands=[], of_claim=False, moving=site.moving | {variable})
    own, theirs = _split(expr, at)
    form = lower.entry(expr.operand, own, inner)
    order = lower.scalar(expr.order, site)
    if order.number is None or not 0 <= order.number <= LARGEST_POWER or order.number.denominator != 1:
        if variable.axes or not signs.is_nonnegative(order):
            raise Unsupported("it takes a derivative of symbolic order")
        form = arbitrary.repeated(form, variable, order)
    else:
        by = lower.entry(expr.by, theirs, inner)
        for _ in range(int(order.number)):
            form = _by_entry(form, variable, by)
    site.demands.extend(d._replace(form=heads.substitute(d.form, variable, value)) for d in inner.demands)
    return heads.substitute(form, variable, value)


def _split(expr: Derivative, at: Place) -> tuple[Place, Place]:
    """The entry of the operand, and the entry of what it is differentiated by."""
    if expr.by.is_scalar:
        return at, lower.NOWHERE
    return (lower.NOWHERE, at) if expr.operand.is_scalar else ((at[0], None), (at[1], None))


def _inherit_open_bounds(variable: Variable, value: Tensor) -> None:
    """A strict inequality that holds at the point holds near it, unlike any other assumption."""
    own, indices = heads.whole_of(value.form.space, variable)
    square = len(indices) == 2 and indices[0].range == indices[1].range and not variable.symbol.axes
    if square and own.space.facts.metrics and signs.is_positive(matrices.determinant(value)):
        learning.learn(matrices.determinant(Tensor(own, indices)), Signs.POSITIVE)
    if signs.is_positive(value.form):
        learning.learn(own, Signs.POSITIVE)
        if signs.is_positive(1 - value.form):
            learning.learn(1 - own, Signs.POSITIVE)


def _by_entry(form: Form, variable: Variable, by: Form) -> Form:
    space, lone = form.space, by.lone
    if lone is None or lone.op not in (Op.VARIABLE, Op.LOOKUP):
        raise Unsupported("it differentiates by something other than an entry")
    heads.require_continuous(lone.atoms[0], variable)
    if lone.op is Op.VARIABLE:
        return derivative.derivative(form, derivative.By(variable, lone.indices))
    places = heads.opened(space, lone.atoms[0]).arguments
    derivative.require_fixed(places, derivative.By(variable))
    return lookups.entry_at(derivative.gradient(form, variable), [place for place, _ in places])


def _inside(symbols: Sequence[Symbol], site: Site) -> tuple[list[Variable], Site]:
    """The claim's other conditions are taken on first: a rule may need them to know a sign."""
    if any(symbol.kind is not Kind.REAL for symbol in symbols):
        raise Unsupported("the prover has no rule for a whole-number variable here")
    site.take_on_so_far()
    variables = [site.context.variable(symbol, site) for symbol in symbols]
    return variables, replace(site.bind(dict(zip(symbols, variables, strict=True))), demands=[], of_claim=False)


def pass_out(inner: Site, outer: Site, variables: Sequence[Variable], *, strict: bool) -> list[Demand]:
    """Hand on the conditions that do not concern the variables. Return the others that are not evident.

    Those say where the body is defined. If `strict`, they are refused unless they are about an arbitrary function.
    """
    left = []
    for demand in inner.demands:
        if demand.form.variables.isdisjoint(variables):
            outer.demands.append(demand)
        elif demand.need is not Need.LEMMA and not context.is_evident(demand):
            arbitrary = any(head.op is Op.CALL for head in demand.form.heads())
            if demand.need is not Need.OWN or (strict and not arbitrary):
                raise Unsupported("the expression inside may be undefined at some values of its variable")
            left.append(demand)
    return left


def _end(expr: Expr, infinite: Expr, site: Site) -> Form | None:
    return None if expr == infinite else lower.scalar(expr, site)


def integral(expr: Integral, at: Place, site: Site) -> Form:
    low, high = _end(expr.low, Neg(INFINITY), site), _end(expr.high, INFINITY, site)
    (variable,), inner = _inside([expr.variable], site)
    x = heads.whole_of(site.space, variable).form
    if low is None or high is None or signs.is_positive(high - low):
        for gap in (None if low is None else x - low, None if high is None else high - x):
            if gap is not None and all(index.range in variable.axes and index in x.free for index in gap.running):
                learning.learn(gap, Signs.POSITIVE, frozenset(site.space.facts.used))
    form = lower.entry(expr.body, at, inner)
    pass_out(inner, site, [variable], strict=True)
    return integrals.integral(form, variable, low, high)


def expectation(expr: Expectation, at: Place, site: Site) -> Form:
    law = [lower.tensor(part, site) for part in (expr.law.mean, expr.law.covariance)] if expr.law else []
    symbols = [replace(symbol, kind=Kind.REAL) for symbol in expr.variables]  # what holds for every law holds for these
    variables, inner = _inside(symbols, site)
    inner = inner.bind(dict(zip(expr.variables, variables, strict=True)))
    form = lower.entry(expr.body, at, inner)
    pass_out(inner, site, variables, strict=bool(law))
    site.space.cite(Law.LINEAR_MEAN)
    return integrals.expectation(form, variables, None if law else expr.variables, law)


def limit(expr: Limit, at: Place, site: Site) -> Form:
    if not expr.variable.is_scalar or site.moving:
        raise Unsupported(limits.NO_RULE)
    side = {"both": 0, "above": 1, "below": -1}[expr.side]
    point = None if expr.point in (INFINITY, Neg(INFINITY)) else lower.scalar(expr.point, site)
    if point is None:
        side = 1 if expr.point == INFINITY else -1
    symbol = replace(expr.variable, kind=Kind.REAL) if point is None else expr.variable
    (variable,), inner = _inside([symbol], site)
    path = limits.approach(site.space.atom(variable), point, side)
    form = lower.entry(expr.body, at, inner.bind({expr.variable: Tensor(path)}))
    inner.demands[:] = [own for own in inner.demands if not limits.holds_near_zero(own.form, own.signs, variable)]
    pass_out(inner, site, [variable], strict=True)
    site.space.cite(Law.LIMITS)
    return limits.limit(form, variable)


def optimum(expr: Optimum, at: Place, site: Site) -> Form:
    (variable,), inner = _inside([expr.variable], site)
    way = 1 if expr.sense == "min" else -1
    form = lower.scalar(expr.body, inner) * way
    domain: dict[Form, Signs] = {}
    for demand in pass_out(inner, site, [variable], strict=False):
        if demand.form.running:
            raise Unsupported("the objective may be undefined at some values of its variable")
        scale, part = factoring.primitive(demand.form)
        domain[part] = domain.get(part, Signs.ANY) & signs.times(demand.signs, signs.of_number(scale))
    parts = sorted(domain, key=lambda part: (len(part), [coefficient for _, coefficient in part.key], part.key))
    sought = optima.Sought(expr.argument, tuple(domain[part] for part in parts))
    best = optima.optimum(form, variable, sought, lower.present(at), [Tensor(part) for part in parts])
    return best if expr.argument else best * way


def root(expr: Root, at: Place, site: Site) -> Form:
    if site.masked:
        raise Unsupported("a root may not exist where its term is left out")
    variables, inner = _inside([expr.variable], site)
    body = lower.tensor(expr.body, inner)
    pass_out(inner, site, variables, strict=True)
    return optima.root(heads.Opened(expr, [body], lower.present(at), tuple(variables)))


def recurrence(expr: Recurrence, at: Place, site: Site) -> Form:
    space, (previous, counter) = site.space, expr.variables
    start, steps = lower.tensor(expr.start, site), lower.scalar(expr.steps, site)
    sizes = [symbol.upto for symbol in (counter, *sorted(expr.steps.free_symbols, key=repr)) if symbol.upto]
    ends = (*(site.context.axis(size, site).count for size in sizes), steps)
    last = next((end for end in ends if not end.running and signs.is_nonnegative(end - steps)), None)
    if last is None or not signs.is_nonnegative(steps) or not positions.is_integer(steps):
        raise Unsupported("the number of steps of a recurrence has no known range")
    time = space.index(space.range(last))
    variables, inner = _inside([previous], site)
    form, axes = lower.tensor(expr.body, inner.bind({counter: Tensor(positions.position(space, time))}).under_mask())
    pass_out(inner, site, variables, strict=True)
    arguments = [Tensor(form, (time, *axes)), start, Tensor(steps)]
    return optima.recurrence(heads.Opened(None, arguments, lower.present(at), tuple(variables)))
