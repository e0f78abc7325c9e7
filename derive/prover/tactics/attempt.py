"""One attempt at a claim, in a space of its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derive.language.expr import Relation, Statement, Symbol
from derive.language.matrices import Apply, Cases, Indicator
from derive.language.node import Node
from derive.language.statements import Comparable, Expansion, FreeOf, Proportional, UpToConstant
from derive.prover import trees
from derive.prover.budget import EXPONENTIATED_TERMS, Budget, Contradiction, Unsupported
from derive.prover.citing import Law
from derive.prover.deciding import equality, inequality, squares
from derive.prover.forms import heads, signs
from derive.prover.forms.facts import Fact, Metric, Signs, Sources
from derive.prover.forms.form import Form, Op
from derive.prover.lowering import assuming, meaning
from derive.prover.lowering.assuming import Numbered
from derive.prover.lowering.site import Need, Site
from derive.prover.lowering.table import new_context
from derive.prover.rules import functions, steps
from derive.prover.tactics import comparing

LOGARITHMS = "comparing the logarithms of both sides"
SQUARES = "comparing the squares of both sides"


class Found(NamedTuple):
    used: Sources
    conditions: tuple[Statement, ...]
    method: str
    laws: tuple[Law, ...] = ()


@dataclass(frozen=True)
class Task:
    """Show the claim from the assumptions and the premises. A premise's own conditions are the claim's."""

    claim: Statement
    assumptions: tuple[Numbered, ...]
    premises: tuple[Statement, ...] = ()

    @property
    def free_symbols(self) -> frozenset[Symbol]:
        return self.claim.free_symbols.union(*(own.free_symbols for own in self.given))

    @property
    def given(self) -> list[Statement]:
        return [*self.premises, *(own for own, _ in self.assumptions)]


class Attempt:
    def __init__(self, task: Task, budget: Budget, *, explicit: bool = False) -> None:
        self.task = task
        self.context = new_context(budget, explicit=explicit)
        self.space = self.context.space

    def start(self, keep: frozenset[Symbol] = frozenset()) -> None:
        """Take on the assumptions and the premises."""
        claim, assumptions = self.task.claim, list(self.task.assumptions)
        varying = frozenset(claim.varying if isinstance(claim, Proportional | UpToConstant | FreeOf) else ())
        if isinstance(claim, Expansion):
            varying = frozenset(claim.small)
        premises = [(part, frozenset[int]()) for premise in self.task.premises for part in assuming.split(premise)]
        if varying:
            assumptions = [item for item in assumptions if not comparing.ties(item[0], varying)]
            premises = [item for item in premises if not comparing.ties(item[0], varying)]
        assuming.assume(self.context, assumptions, keep | varying, premises)

    def run(self, *, quick: bool = False) -> Found | None:
        """With `quick`, accept only a claim whose normal form is zero and that needs no condition."""
        self.start()
        try:
            return self._claim(quick)
        except Contradiction as error:  # only the assumptions can rule out a case
            raise Unsupported(str(error)) from error

    def _claim(self, quick: bool) -> Found | None:
        site = Site(self.context, of_claim=True)
        claim = self.task.claim
        if isinstance(claim, Relation) and claim.comparison == "=":
            left, right, _ = meaning.sides(claim.left, claim.right, site)
            if quick and left != right:
                return None
            self.absorb(site, needed=left != right)
            method = equal(left, right)
        elif quick:
            return None
        elif isinstance(claim, Proportional | UpToConstant | FreeOf | Expansion):
            method = comparing.compare(claim, site)
        else:
            sayings = list(meaning.sayings(claim, site))
            self.absorb(site)
            method = all_hold(sayings)
        if not method or (quick and self.context.conditions):
            return None
        self.require_generic_to_be_harmless()
        return self.found(method)

    def absorb(self, site: Site, *, needed: bool = True) -> None:
        if needed or any(demand.need is not Need.LEMMA for demand in site.demands):
            self.context.absorb(site.demands)

    def found(self, method: str) -> Found:
        return Found(frozenset(self.space.facts.used), tuple(self.context.conditions), method, tuple(self.space.cited))

    def require_generic_to_be_harmless(self) -> None:
        """A condition that only our rules need may not be what makes the claim true.

        It cannot be, for an equation between continuous functions that no other equation restricts.
        """
        generic = frozenset().union(*(form.variables for form in self.context.generic))
        if not generic:
            return
        claim = self.task.claim
        is_equation = isinstance(claim, Comparable) or (isinstance(claim, Relation) and claim.comparison == "=")
        restricted = any(not generic.isdisjoint(fact.form.variables) for fact in self.space.facts.equations)
        if not is_equation or restricted or any(map(_jumps, trees.parts(claim))):
            raise Unsupported("the rules need a base or a determinant not to be zero, which the claim does not")


def _jumps(part: Node) -> bool:
    return isinstance(part, Indicator | Cases) or (isinstance(part, Apply) and part.function == "sign")


def equal(left: Form, right: Form) -> str | None:
    method = equality.vanishes(left - right)
    if method:
        return method
    left, right = heads.refreshed(left), heads.refreshed(right)
    ops = {head.op for side in (left, right) for head, _, _ in side.atoms()}
    if ops.isdisjoint((Op.EXP, Op.ABS, Op.LOG)):
        return None
    common = steps.sign_with_steps(left) | steps.sign_with_steps(right)
    if Op.EXP in ops and common in signs.STRICT and equality.vanishes(functions.log(left) - functions.log(right)):
        return LOGARITHMS
    if Op.ABS in ops and Signs.NONZERO not in common and equality.vanishes(left * left - right * right):
        return SQUARES
    difference = left - right
    if any(factor.op is Op.LOG for factor in difference.factors) and len(difference) <= EXPONENTIATED_TERMS:
        return equality.vanishes(functions.exp(difference) - 1)
    return None


def all_hold(sayings: Sequence[Fact | Metric]) -> str | None:
    method: str | None = equality.EXPANDING
    for saying in sayings:
        if isinstance(saying, Metric):
            saying = Fact(squares.probed(saying.matrix), Signs.POSITIVE if saying.strict else Signs.NONNEGATIVE)
        method = inequality.holds(saying)
        if not method:
            break
    return method
