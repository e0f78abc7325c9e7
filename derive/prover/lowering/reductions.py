"""Lowering sums, products and extremes over a range of whole numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce

from derive.language.calculus import Reduction, Where
from derive.language.definitions import fresh, substitute
from derive.language.expr import ONE, Expr, Kind, Statement, Symbol, as_expr, same_size
from derive.language.statements import ForEach
from derive.prover.budget import UNROLLED_TERMS, Unsupported
from derive.prover.forms import contraction, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Index, Op, Tensor
from derive.prover.lowering import entrywise, lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Need, Site
from derive.prover.rules import functions, lookups, steps

COMBINE: dict[str, Callable[[Form, Form], Form]] = {
    "sum": Form.__add__,
    "product": Form.__mul__,
    "max": lambda first, second: functions.maximum(first, second),
    "min": lambda first, second: functions.minimum(first, second),
}


def for_each(variable: Symbol, low: Expr, high: Expr) -> Callable[[Statement], Statement]:
    """How a condition on one term reads outside the sum."""

    def close(statement: Statement) -> Statement:
        if variable not in statement.free_symbols:
            return statement
        if low == ONE and variable.upto is not None and same_size(variable.upto, high):
            return ForEach(statement, variable)
        index = replace(variable, kind=Kind.INDEX, upto=high if low == ONE else high - low + 1)
        if index in statement.free_symbols:
            index = fresh(index, {symbol.name for symbol in statement.free_symbols})
        return ForEach(substitute(statement, {variable: index if low == ONE else index + low - 1}), index)

    return close


def reduction(expr: Reduction, at: Place, site: Site) -> Form:
    extreme = expr.operation in ("max", "min")
    if expr.operation == "product" and not expr.is_scalar:
        raise Unsupported("the prover has no rule for a product of matrices over an index")
    if extreme and (site.moving or isinstance(expr.body, Where)):
        raise Unsupported("the prover has no rule for this maximum")
    low = lower.scalar(expr.low, site)
    high = lower.scalar(expr.high, site)
    count = high - low + 1
    if extreme and (count.running or not signs.is_positive(count)):
        raise Unsupported("a maximum may be over no terms")
    size = count.number
    if size is not None and size <= UNROLLED_TERMS and (size <= 1 or site.space.explicit or low != site.space.one):
        terms = [_one_term(expr, low + step, expr.low + step, at, site) for step in range(int(size // 1))]
        return reduce(COMBINE[expr.operation], terms) if terms else _empty(expr, site)
    if count.running:
        return _triangular(expr, low, high, at, site)
    if site.context.peeled in high.variables and signs.is_positive(count - int(extreme)):
        last = _one_term(expr, high, expr.high, at, site)
        return COMBINE[expr.operation](_over(expr, low, count - 1, at, site), last) if count - 1 else last
    return _over(expr, low, count, at, site)


def _empty(expr: Reduction, site: Site) -> Form:
    return site.space.number(int(expr.operation == "product"))


def _one_term(expr: Reduction, value: Form, written: Expr, at: Place, site: Site) -> Form:
    shown = written if value.number is None else as_expr(value.number)
    inner = site.bind({expr.variable: Tensor(value)}, lambda statement: substitute(statement, {expr.variable: shown}))
    mask, term = masked_term(expr, site.space.one, at, inner)
    return term * mask + (1 - mask) * _empty(expr, site)


def masked_term(expr: Reduction, mask: Form, at: Place, site: Site) -> tuple[Form, Form]:
    body, space = expr.body, site.space
    while isinstance(body, Where):
        mask *= entrywise.indicator(body.condition, site.under_mask(mask != space.one))
        body = body.term
    return mask, lower.entry(body, at, site.under_mask(mask != space.one)) if mask else space.zero


def _over(expr: Reduction, low: Form, count: Form, at: Place, site: Site) -> Form:
    space = site.space
    if not signs.is_nonnegative(count):
        count = functions.maximum(count, space.zero)
    if not count:
        return _empty(expr, site)
    index = space.index(space.range(count))
    value = Tensor(low - 1 + positions.position(space, index))
    inner = site.bind({expr.variable: value}, for_each(expr.variable, expr.low, expr.high))
    return _reduced(expr, space.one, index, at, inner.under_mask(not signs.is_positive(count)))


def _triangular(expr: Reduction, low: Form, high: Form, at: Place, site: Site) -> Form:
    """A range that depends on another index is a mask over one that does not."""
    space = site.space
    first = next((start for start in (1, 0) if signs.is_nonnegative(low - start)), None)
    last = next((end for end in _ends(expr, high, site) if not end.running and signs.is_nonnegative(end - high)), None)
    if first is None or last is None or not positions.is_integer(low) or not signs.is_nonnegative(last - first + 1):
        raise Unsupported("the prover finds no fixed range that holds this one")
    index = space.index(space.range(last - first + 1))
    value = positions.position(space, index) + (first - 1)
    mask = steps.holds(">=", value - low) * steps.holds(">=", high - value)
    inner = site.bind({expr.variable: Tensor(value)}, for_each(expr.variable, expr.low, expr.high))
    return _reduced(expr, mask, index, at, inner.under_mask())


def _ends(expr: Reduction, high: Form, site: Site) -> Iterator[Form]:
    upto = expr.variable.upto
    if upto is not None and upto.free_symbols.isdisjoint(site.values):
        yield lower.scalar(upto, site)
    yield from (index.count for index in high.running)
    for index in high.running:
        high = lookups.place(high, index, index.count)
    yield high


def _reduced(expr: Reduction, mask: Form, index: Index, at: Place, site: Site) -> Form:
    mask, term = masked_term(expr, mask, at, site)
    if expr.operation == "sum":
        return contraction.total(mask * term, index)
    if expr.operation != "product":
        way = 1 if expr.operation == "max" else -1
        return functions.largest(Tensor(term * way, (index,))) * way
    if mask != site.space.one:
        if signs.is_positive(term):
            return functions.exp(contraction.total(mask * functions.log(term), index))
        term = 1 - mask + mask * term
    result = functions.product(term, index)
    if site.moves(term) and any(head.op in (Op.PRODUCT, Op.POWER) for head in result.heads()):
        if isinstance(expr.body, Where):
            raise Unsupported("it differentiates a product with factors left out")
        site.require(term, Signs.NONZERO, expr.body, Need.GENERIC)
    return result
