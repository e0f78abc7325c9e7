"""Induction on the number of terms of the sums and products in a claim."""

from __future__ import annotations

from contextlib import suppress
from itertools import islice

from derive.language.calculus import Recurrence, Reduction
from derive.language.expr import Kind, Relation, Symbol
from derive.prover import trees
from derive.prover.budget import Budget, Unsupported
from derive.prover.citing import Law
from derive.prover.deciding import inequality, learning
from derive.prover.forms import heads, signs
from derive.prover.forms.facts import Fact, Signs
from derive.prover.forms.form import Form, Tensor
from derive.prover.lowering import meaning
from derive.prover.lowering.context import is_evident
from derive.prover.lowering.site import Need, Site
from derive.prover.rules import raising
from derive.prover.tactics import attempt
from derive.prover.tactics.attempt import Attempt, Found, Task

INDUCTION = "induction on the number of terms"


def by_induction(task: Task, budget: Budget) -> Found | None:
    claim = task.claim
    if not isinstance(claim, Relation) or claim.comparison == "!=":
        return None
    for counter in islice(_counters(claim), 2):
        with suppress(Unsupported):
            if found := _on(counter, claim, task, budget):
                return found
    return None


def _counters(claim: Relation) -> list[Symbol]:
    """The whole numbers on which a sum ends. A claim that has vectors of that length is not about a prefix."""
    found: dict[Symbol, None] = {}
    for part in trees.parts(claim):
        end = part.high if isinstance(part, Reduction) else part.steps if isinstance(part, Recurrence) else None
        for symbol in trees.parts(end) if end else ():
            if isinstance(symbol, Symbol) and symbol.kind in (Kind.SIZE, Kind.COUNT, Kind.INDEX) and symbol.is_scalar:
                found[symbol] = None
    lengths = {size for symbol in claim.free_symbols for size in symbol.dims}
    return [symbol for symbol in found if symbol in claim.free_symbols and not symbol.axes and symbol not in lengths]


def _on(counter: Symbol, claim: Relation, task: Task, budget: Budget) -> Found | None:
    """Show the claim with t in place of the counter, for t from its least value up to the counter.

    The assumptions, and the claim's conditions, still speak of the counter itself. Whatever more a step needs must be
    evident.
    """
    own = Attempt(task, budget)
    context, space = own.context, own.space
    own.start()
    site = Site(context, of_claim=True)
    meaning.sides(claim.left, claim.right, site)
    own.absorb(site)
    own.require_generic_to_be_harmless()
    last = context.tensor(counter, site).form
    first = int(counter.kind is not Kind.COUNT)
    allowed = meaning.COMPARISONS[claim.comparison]

    def sides_at(value: Form) -> tuple[Form, Form]:
        context.stand_ins = {counter: Tensor(value)}
        inner = Site(context)
        left, right, _ = meaning.sides(claim.left, claim.right, inner)
        if not all(demand.need is Need.LEMMA or is_evident(demand) for demand in inner.demands):
            raise Unsupported("the claim may be undefined for fewer terms")
        return heads.refreshed(left), heads.refreshed(right)

    def holds(left: Form, right: Form) -> str | None:
        return attempt.equal(left, right) if allowed == Signs.ZERO else inequality.holds(Fact(left - right, allowed))

    if not holds(*sides_at(space.number(first))):
        return None
    variable = space.variable(counter, ())
    variable.integer, variable.lowest, variable.highest = True, first, last - 1
    t = space.atom(variable)
    learning.note(Fact(last - 1 - t, Signs.NONNEGATIVE))
    space.cite(Law.INDUCTION)
    before = sides_at(t)
    context.peeled = variable
    after = sides_at(t + 1)
    learning.note(Fact(before[0] - before[1], allowed))
    by_ratios = allowed == Signs.ZERO and all(len(side) == 1 and signs.is_nonzero(side) for side in before)
    ratios = (new * raising.reciprocal(old) for new, old in zip(after, before, strict=True))
    return own.found(INDUCTION) if (by_ratios and holds(*ratios)) or holds(*after) else None
