"""From an expression to the form of one of its entries, by the rules that the context was given.

Each rule gets the entry's row and column, which are `None` along an axis of size 1. No hypothesis is used here.
"""

from __future__ import annotations

from typing import TypeAlias

from derive.language import matrices as M
from derive.language.expr import ONE, Expr
from derive.prover.budget import Unsupported
from derive.prover.forms import contraction
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Index, Tensor
from derive.prover.lowering.site import Need, Site

Place: TypeAlias = tuple[Index | None, Index | None]
NOWHERE: Place = (None, None)


def entry(expr: Expr, at: Place, site: Site) -> Form:
    site.space.budget.spend()
    rules = site.context.rules
    if type(expr) not in rules:
        raise Unsupported(f"the prover has no rule for a {type(expr).__name__.lower()} here")
    return rules[type(expr)](expr, at, site)


def scalar(expr: Expr, site: Site) -> Form:
    return entry(expr, NOWHERE, site)


def index_over(size: Expr, site: Site) -> Index | None:
    return None if size == ONE else site.space.index(site.context.axis(size, site))


def anywhere(expr: Expr, site: Site) -> Place:
    return index_over(expr.shape[0], site), index_over(expr.shape[1], site)


def present(at: Place) -> tuple[Index, ...]:
    return tuple(index for index in at if index is not None)


def tensor(expr: Expr, site: Site) -> Tensor:
    at = anywhere(expr, site)
    return Tensor(entry(expr, at, site), present(at))


def spread(expr: Expr, at: Place, site: Site) -> Form:
    """An entry of an operand that may be a scalar, which then stands in every place."""
    return entry(expr, NOWHERE if expr.is_scalar else at, site)


def squared_norm(operand: Expr, site: Site) -> Form:
    form, indices = tensor(operand, site)
    result = contraction.total(form * form, *indices)
    if len(result) > 1:
        site.require(result, Signs.NONNEGATIVE, M.Norm(operand), Need.LEMMA)
    return result
