"""Lowering Kronecker products and vec."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.language.definitions import Call
from derive.language.expr import Expr
from derive.language.matrices import Kronecker, Vec
from derive.prover.citing import Law
from derive.prover.forms import contraction
from derive.prover.forms.form import Form, Index, multiply
from derive.prover.lowering import lower
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Site
from derive.prover.rules import pairs


def factors(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Call | Kronecker):
        for part in (expr.meaning,) if isinstance(expr, Call) else (expr.left, expr.right):
            yield from factors(part)
    else:
        yield expr


def product(expr: Kronecker, at: Place, site: Site) -> Form:
    site.space.cite(Law.KRONECKER)
    parts = list(factors(expr))
    places = [lower.anywhere(part, site) for part in parts]
    form = multiply(site.space, (lower.entry(part, own, site) for part, own in zip(parts, places, strict=True)))
    for axis, whole in enumerate(at):
        form = _merged(form, [own[axis] for own in places], whole)
    return form


def vec(expr: Vec, at: Place, site: Site) -> Form:
    site.space.cite(Law.KRONECKER)
    row, column = lower.anywhere(expr.operand, site)
    return _merged(lower.entry(expr.operand, (row, column), site), [column, row], at[0])


def _merged(form: Form, parts: Sequence[Index | None], whole: Index | None) -> Form:
    """The form along one axis in place of several, of which the last runs fastest."""
    if whole is None:
        return form
    slow, *rest = (index for index in parts if index is not None)
    for fast in rest:
        both = form.space.index(form.space.range(slow.count * fast.count))
        form, slow = contraction.total(form * pairs.pair(slow.count, fast.count, both, slow, fast), slow, fast), both
    return contraction.rename(form, {slow: whole})
