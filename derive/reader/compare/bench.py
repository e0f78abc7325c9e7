"""One link, and the ways in which it can be put to the judge."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from derive.caching import cached
from derive.judge import probe
from derive.language.calculus import Derivative, Expectation, Integral, Limit, Optimum, Root
from derive.language.expr import Constant, Relation, Statement
from derive.reader.compare import changes, matching
from derive.reader.compare.changes import FLIPPED, Change
from derive.reader.effort import FOR_READINGS, Effort
from derive.reader.meaning import claims, models, ranks, rules
from derive.reader.meaning.claims import Link
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation, Scope
from derive.reader.meaning.world import Clash, Setting
from derive.reader.outline.roles import NO_UNKNOWNS, Derivation
from derive.reader.reading import Alternative, Reading, Unreadable
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

_SET_UP = 40  # the effort of a probe, before its first part is evaluated
_ITERATED = 12
_WEIGHTS = {Derivative: 2, Expectation: 3, Integral: 36, **dict.fromkeys((Limit, Optimum, Root), _ITERATED)}


class Depth(IntEnum):
    CHANGE = 0  # only the part that changed
    TERMS = 1  # without the terms that both sides have
    WHOLE = 2


@dataclass(frozen=True)
class Way:
    """An `abstract` way has stand-ins for definitions and operators. `matched` equations are put in, where they fit."""

    depth: Depth = Depth.WHOLE
    abstract: bool = False
    matched: tuple[Equation, ...] = ()
    assumed: tuple[Equation, ...] = ()
    taken: frozenset[Alternative] = frozenset()

    @property
    def equations(self) -> tuple[Equation, ...]:
        return self.matched + self.assumed


@dataclass(frozen=True)
class Bench:
    """Link `at` of the chain, or the same with a side exchanged for another row or an edited one."""

    chain: Derivation
    at: int
    left: Phrase
    right: Phrase
    scope: Scope
    seed: int
    effort: Effort = field(default_factory=lambda: Effort(FOR_READINGS))
    shapes: Mapping[str, int] = field(default_factory=dict)  # ranks to go by, over what the rows suggest
    exceeded: tuple[Origin, ...] = ()  # where something was said of some members only, which the scope leaves out

    @property
    def comparison(self) -> str:
        typed = self.chain.comparisons[self.at - 1]
        return "=" if typed in ("≡", ":=") else typed

    @cached
    def trees(self) -> tuple[Tree, Tree] | None:
        return (self.left.tree, self.right.tree) if self.left.tree and self.right.tree else None

    @cached
    def change(self) -> Change | None:
        """None where the link is no plain comparison, as when it absorbs a constant."""
        if self.trees:
            is_plain = self.comparison in FLIPPED and not claims.is_loose(self.trees)
            return changes.narrowed(Change(self.trees[0], self.comparison, self.trees[1])) if is_plain else None
        parts = changes.readable_parts(self.left, self.right, self.chain.letters) if self.comparison == "=" else None
        if not (parts and parts[0].tree and parts[1].tree):
            return None
        return changes.narrowed(Change(parts[0].tree, "=", parts[1].tree))

    @cached
    def is_fresh(self) -> bool:
        """Whether no earlier claim has used its letters since they were last declared."""
        letters = self.scope.reached_letters(*self.trees or ()) - NO_UNKNOWNS
        return letters.isdisjoint(self.scope.used)

    @cached
    def evidence(self) -> Mapping[str, int]:
        near = [row.tree for row in (*self.chain.rows[max(0, self.at - 3) : self.at + 2], self.left, self.right)]
        near += [self.change.left, self.change.right] if self.change and not self.trees else []
        return {**ranks.evidence(filter(None, near)), **self.shapes}

    def posed(self, way: Way) -> tuple[Link, tuple[Tree, Tree] | None, Scope] | Unreadable:
        """The link as this way puts it, with its sides and what is known where they stand."""
        link = Link(self.left, self.comparison, self.right, self.chain.head, self.chain.about, way.assumed)
        change, scope = self.change if way.depth < Depth.WHOLE else None, self.scope
        if change and way.depth is Depth.TERMS and self.trees:
            change = changes.cancelled(Change(self.trees[0], self.comparison, self.trees[1]))
        trees = (change.left, change.right) if change else self.trees
        running = change.bound if change else changes.constrained_in(trees or ())
        if any(running & known.pinned for known in (*way.matched * bool(change), *way.assumed * (not change))):
            return Unreadable("an equation for a variable does not hold for every value that it runs through")
        if trees and way.matched:
            trees = matching.rewritten(trees, way.matched)[0]
        if trees and (change or way.matched):
            link = replace(link, left=Phrase.fixed(trees[0]), right=Phrase.fixed(trees[1]), literal=change is not None)
        if change:
            link = replace(link, comparison=change.comparison)
        return link, trees, scope.without(running, change.from_zero if change else ()) if running else scope

    def model(self, way: Way, like: Model | None = None) -> Model | Clash | Unreadable:
        if isinstance(posed := self.posed(way), Unreadable):
            return posed
        link, trees, scope = posed
        evidence = {**ranks.evidence(trees), **self.evidence} if trees and way.matched else self.evidence
        table = rules.ABSTRACT if way.abstract else rules.LENIENT
        setting = Setting(scope, self.chain.context, trees or (), evidence, table, self.effort, way.abstract)
        rankings = models.MOST_RANKINGS if self.is_fresh else 2 if way.taken or way.equations else 5
        try:
            return models.model(link, setting, Reading(way.taken), rankings, like)
        except (Clash, Unreadable) as problem:
            return problem

    def look(self, claim: Statement, assumptions: Sequence[Statement]) -> bool | None:
        """The judge's quick probe, charged to this link."""
        parts = [part for statement in (claim, *assumptions) for part in statement.walk()]
        is_solved = any(
            isinstance(part, Relation) and part.comparison == "=" for known in assumptions for part in known.walk()
        )
        is_solved |= Constant("infinity") in parts
        weight = max(_ITERATED * is_solved, *(_WEIGHTS.get(type(part), 1) for part in parts))
        self.effort.left -= _SET_UP + len(parts) * weight // 2
        return probe(claim, assumptions, seed=self.seed)
