"""What symbols mean while a tree is lowered, and the conditions that its operations need."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from derive.language.expr import Expr, Statement, Symbol
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Tensor, Variable
from derive.prover.forms.space import Space

if TYPE_CHECKING:
    from derive.prover.lowering.context import Context


class Need(Enum):
    OWN = auto()  # without it the expression is not defined
    SMOOTH = auto()  # it keeps a derivative away from a kink
    GENERIC = auto()  # our rule needs it, though the expression does not
    EVIDENT = auto()  # it is needed at more places than the expression is defined at, so it cannot be taken as given
    LEMMA = auto()  # it is always true, and hard to see once multiplied out


class Demand(NamedTuple):
    """`statement` makes the condition in the author's own terms; most are never shown."""

    form: Form
    signs: Signs
    need: Need
    statement: Callable[[], Statement]


def _as_it_is(statement: Statement) -> Statement:
    return statement


@dataclass(frozen=True)
class Site:
    """`masked` marks a term that is also lowered where it does not count, as under a sum over j ≠ i.

    `moving` are the variables being differentiated by. `close` turns a statement made here into one made outside.
    With `of_claim`, the demands are the claim's and mention no bound real variable.
    """

    context: Context
    demands: list[Demand] = field(default_factory=list)
    values: Mapping[Symbol, Variable | Tensor] = field(default_factory=dict)
    of_claim: bool = False
    masked: bool = False
    moving: frozenset[Variable] = frozenset()
    close: Callable[[Statement], Statement] = _as_it_is

    @property
    def space(self) -> Space:
        return self.context.space

    def bind(
        self, values: Mapping[Symbol, Variable | Tensor], close: Callable[[Statement], Statement] = _as_it_is
    ) -> Site:
        return replace(self, values={**self.values, **values}, close=lambda inner: self.close(close(inner)))

    def under_mask(self, masked: bool = True) -> Site:
        return replace(self, masked=True) if masked else self

    def demand(self, form: Form, signs: Signs, statement: Callable[[], Statement], need: Need = Need.OWN) -> None:
        if self.masked and need in (Need.OWN, Need.GENERIC):
            need = Need.EVIDENT
        self.demands.append(Demand(form, signs, need, lambda: self.close(statement())))

    def require(self, form: Form, signs: Signs, expr: Expr, need: Need = Need.OWN) -> None:
        """Every entry of `expr`, one of which is the form, must have one of the signs."""
        self.demand(form, signs, lambda: self.context.entrywise(expr, signs), need)

    def take_on_so_far(self) -> None:
        if self.of_claim:
            self.context.absorb(self.demands, [Need.OWN])

    def moves(self, form: Form) -> bool:
        return not self.moving.isdisjoint(form.variables)

    def require_smooth(self, form: Form, expr: Expr) -> None:
        if self.moves(form):
            self.require(form, Signs.NONZERO, expr, Need.SMOOTH)
