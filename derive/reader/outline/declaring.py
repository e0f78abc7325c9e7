"""The chains that claim nothing and only declare: x ∈ ℝⁿ, f: ℝ → ℝ, x ∼ N(μ, Σ), i = 1, …, n and 0 < p < 1."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from derive.language.expr import Kind
from derive.reader.meaning import definitions, laws, spectra
from derive.reader.meaning.algebra import COMPARISONS
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import ChainRoles, Declaration, Equation, Scope
from derive.reader.outline import declarations, naming, number_sets, spaces, ties
from derive.reader.prose.grammar import Lead
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import split
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, over

_BOUNDS = frozenset(("<", "<=", ">", ">=", "!=", *spectra.ORDERS))
_PLAIN = ("name", "list", "number", "add", "neg", "div", "group")


@dataclass
class Declaring:
    """`phrases` are the sides of `chain`, and `previous` is the chain before it in the same formula.

    `origin` is where what the chain supposes will hold.
    """

    scope: Scope
    origin: Origin
    lead: Lead
    roles: ChainRoles
    chain: Chain
    phrases: list[Phrase | None]
    previous: Chain | None
    is_said: bool  # the words round it do not ask, deny or qualify it

    def _trees(self, sides: list[Side]) -> list[Tree]:
        return [tree for side in sides if (tree := Phrase.of(side, self.roles).tree)]

    def membership(self, space: Phrase | None) -> Scope:
        first = self.phrases[0]
        if not (first and first.tree):
            return self.scope
        members = (space and space.tree) or over("label")
        if space and space.side and space.side.spelling in self.scope.own_sets:
            members = over("label")
        anew = (
            self.lead in (Lead.INTRODUCES, Lead.SUPPOSES) and self.chain.comparisons[0] == "∈" and not self.chain.lead
        )
        subjects = [*self._trees(self.chain.before), first.tree]
        scope = declarations.declare(self.scope, subjects, members, self.origin, anew=anew)
        for name in (own for own in spaces.gathered(subjects) if own.kind == "name"):
            if links := number_sets.limits_of(name, members.core):
                scope = declarations.describe(self.with_bounds(scope, links), name, Trait.BOUNDED, self.origin)
        return scope

    def declared(self) -> Scope | None:
        """The scope after the chain, if it only declares."""
        comparisons, scope = self.chain.comparisons, self.scope
        trees = [phrase.tree for phrase in self.phrases if phrase and phrase.tree]
        if comparisons == ["→"]:
            lone = self.previous.sides[-1] if self.previous and not self.previous.relations else None
            name = self._trees([lone] if lone else [])
            return (
                declarations.declare_function(scope, name[0], trees[-1], trees[0])
                if name and trees and name[0].kind == "name"
                else None
            )
        if comparisons == ["~"]:
            return self._law()
        if comparisons == ["⊥"]:
            return self._independence()
        if len(trees) < len(self.phrases):
            return None
        if comparisons == ["other"] and trees[0].is_letter:  # as in A ⊆ B and x ∉ [0, 1]
            for event in (tree for tree in trees if tree.is_letter):
                scope = declarations.describe(scope, event, Trait.RELATED, scope.now)
            return declarations.describe(scope, trees[0], Trait.SUBSET, scope.now)
        if comparisons == ["="] and self.chain.after:
            return self._run([*self._trees(self.chain.before), trees[0]], [trees[1], *self._trees(self.chain.after)])
        return self._bound(trees) if _BOUNDS.issuperset(comparisons) and self.lead is not Lead.CONCLUDES else None

    def _run(self, counters: list[Tree], values: list[Tree]) -> Scope:
        """i = 1, …, n makes an index. Any other listing is only marked, by whether it may go below 1."""
        scope, last = self.scope, values[-1]
        is_from_one_up = number_sets.counts_up(values) and values[0].key != "0"
        for counter in (own for own in counters if own.is_letter):
            if not is_from_one_up:
                scope = declarations.describe(scope, counter, Trait.RANGED, scope.now)
            elif values[0].key != "1":
                scope = declarations.describe(scope, counter, Trait.LISTED, scope.now)
            elif self._trees(self.chain.after[-1:]) and not dots.is_dots(last):
                scope = declarations.enter(scope, counter, Declaration(scope.now, rank=0, kind=Kind.INDEX, upto=last))
        return scope

    def _independence(self) -> Scope | None:
        """x ⊥ y, and x ⊥ y, u | z, w."""
        left, right = self.chain.sides
        if not (left and right):
            return None
        lists: list[list[Side]] = [[*self.chain.before, left], []]
        for item in (right, *self.chain.after):
            own, *given = split(item.lexemes, lambda lexeme: lexeme.is_sign("|", "mid"))
            lists[-1].append(Side(own))
            lists += [[Side(lexemes)] for lexemes in given]
        if len(lists) > 3 or not all(side.lexemes and self._trees([side]) for sides in lists for side in sides):
            return None
        first, second, known = (self._trees(sides) for sides in (*lists, [])[:3])
        scope = self.scope if known else declarations.related(self.scope, Trait.INDEPENDENT, first, second, self.origin)
        return ties.with_tie(scope, ties.apart(first, second, known, self.origin)) if self.is_said else scope

    def _law(self) -> Scope | None:
        """A distribution for what already has one is a claim."""
        (left, right), scope = self.phrases, self.scope
        if not (left and left.side and right and right.tree):
            return scope
        halves = split(left.side.lexemes, lambda lexeme: lexeme.is_sign("|", "mid"))
        known = self._trees([Side(half) for half in halves if half])
        if len(known) < len(halves):
            return scope
        subject, stated = known[0], {key for key, law in scope.laws.items() if law.origin.reaches(scope.now)}
        is_block = subject.key in stated and len(scope.laws[subject.key].variables) > 1
        is_derived = subject.kind not in ("name", "grid") or definitions.find(scope, subject) is not None
        is_random = not scope.reached_letters(subject).isdisjoint(stated)
        if laws.is_normal(right.tree) and is_random and (is_block or (is_derived and len(known) == 1)):
            self.phrases[0] = left if len(known) == 1 else Phrase(lambda _: over("list", *known), left.side)
            return None
        if subject.kind == "name":
            density = over("call", letter("p"), *known, text="|" * (len(known) - 1))
            drawn = Equation(Phrase.fixed(density), "~", right, self.origin)
            scope = replace(scope, densities=(drawn, *scope.densities)[: declarations.REMEMBERED])
        if len(known) > 1:  # a mean under a conditional law is not modelled
            scope = declarations.describe(scope, subject, Trait.RANDOM, scope.now)
            return declarations.describe(scope, subject, Trait.RANGED, scope.now)
        return declarations.declare_law(scope, [*self._trees(self.chain.before), subject], right.tree)

    def _bound(self, trees: list[Tree]) -> Scope | None:
        """σ > 0, 0 < p < 1, 1 ≤ d ≤ m − 2: limits on plain symbols."""
        scope, comparisons = self.scope, self.chain.comparisons
        names = [name for tree in trees for name in tree.names]
        is_variance = len(trees) == 2 and trees[0].key.startswith(r"pow(\sigma") and trees[1].key == "0"
        if not names or not (is_variance or all(part.kind in _PLAIN for tree in trees for part in tree.walk())):
            return None
        has_repeats = len({name.key for name in names}) < len([name for name in names if name.text not in "ijk"])
        if (
            has_repeats
            or (all(name.text in "ijkl" for name in names) and len(names) == 2)
            or any(naming.has_value(scope, name) for name in names)
        ):
            return None
        subjects, limits = (
            (trees[1:2], trees[::2]) if len(trees) == 3 else ([*self._trees(self.chain.before), trees[0]], trees[1:])
        )
        if signed := declarations.declare_sign(
            scope, spaces.gathered(subjects), [*comparisons, *(limit.key for limit in limits)], self.origin
        ):
            return signed
        listed = [own for own in subjects[:-1] if own.kind == "name" and own.text not in trees[0].letters]  # a, b ≥ 2
        listed = listed if len(names) == 1 and trees[0].kind == "name" and not self.chain.lead else []
        links = [
            *zip(trees, comparisons, trees[1:], strict=False),
            *((own, comparisons[0], trees[1]) for own in listed),
        ]
        scope = self.with_bounds(scope, links)
        for name in (*listed, *names) if len(names) == 1 else ():
            scope = declarations.describe(scope, name, Trait.BOUNDED, self.origin)
        return scope

    def with_bounds(self, scope: Scope, links: Iterable[tuple[Tree, str, Tree]]) -> Scope:
        new = [
            Equation(Phrase.fixed(a), sign, Phrase.fixed(b), self.origin) for a, sign, b in links if sign in COMPARISONS
        ]
        kept = [
            old
            for old in scope.bounds
            if all(old.letters != bound.letters for bound in new) or old.origin.span == self.origin.span
        ]
        return replace(scope, bounds=(*new, *kept)[: 2 * declarations.REMEMBERED])
