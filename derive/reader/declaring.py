"""The chains that claim nothing and only declare: x ∈ ℝⁿ, f: ℝ → ℝ, x ∼ N(μ, Σ), i = 1, …, n and 0 < p < 1."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from derive.reader.links import naming
from derive.reader.meaning import declarations, definitions, laws
from derive.reader.meaning.algebra import COMPARISONS
from derive.reader.meaning.scope import ChainRoles, Condition, Scope
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import split
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, over

_BOUNDS = frozenset(("<", "<=", ">", ">=", "!=", "≻", "⪰"))
_PLAIN = ("name", "list", "number", "add", "neg", "div", "group")


@dataclass
class Declaring:
    """`phrases` are the sides of `chain`, and `previous` is the chain before it in the same formula."""

    scope: Scope
    context: Context
    roles: ChainRoles
    chain: Chain
    phrases: list[Phrase | None]
    previous: Chain | None

    @cached_property
    def _others(self) -> list[Tree]:
        """The a of a, b > 0."""
        return [tree for side in self.chain.before if (tree := Phrase.of(side, self.roles).tree)]

    def membership(self, space: Phrase | None) -> None:
        first, lead = self.phrases[0], self.context.lead
        if first and first.tree and space and space.tree:
            anew = bool(Cue.DEFINES.within(lead[:40]) or Cue.IS_A_CASE.within(lead[:40])) and not Cue.EXPLAINS.within(
                lead
            )
            declarations.declare(self.scope, [*self._others, first.tree], space.tree, anew=anew)

    def declares(self) -> bool:
        """Enter the chain into the scope if it only declares, and say whether it does."""
        comparisons = self.chain.comparisons
        if comparisons == ["→"]:
            return self._function()
        if comparisons == ["~"]:
            return self._law()
        phrases = [phrase for phrase in self.phrases if phrase]
        trees = [phrase.tree for phrase in phrases if phrase.tree]
        if len(trees) < len(self.phrases):
            return False
        if comparisons == ["="] and self.chain.after:
            if last := Phrase.of(self.chain.after[-1], self.roles).tree:
                for counter in (*self._others, trees[0]):
                    declarations.declare_range(self.scope, counter, trees[1], last)
            return True
        return _BOUNDS.issuperset(comparisons) and self._bound(phrases, trees)

    def _function(self) -> bool:
        name = self.previous.sides[-1] if self.previous and not self.previous.relations else None
        tree = Phrase.of(name, self.roles).tree if name else None
        codomain = self.phrases[1]
        if tree and tree.kind == "name" and codomain and codomain.tree:
            declarations.declare_function(self.scope, tree, codomain.tree)
            return True
        return False

    def _law(self) -> bool:
        """A distribution for what already has one is a claim."""
        left, right = self.phrases
        if not (left and left.side and right and right.tree):
            return bool(right)
        halves = split(left.side.lexemes, lambda lexeme: lexeme.is_sign("|", "mid"))
        known = [tree for half in halves if half and (tree := Phrase.of(Side(half), self.roles).tree)]
        if len(known) < len(halves):
            return True
        subject, stated = known[0], self.scope.laws
        is_block = subject.key in stated and len(stated[subject.key].variables) > 1
        is_derived = subject.kind not in ("name", "grid") or definitions.find(self.scope, subject) is not None
        is_random = not self.scope.reached_letters(subject).isdisjoint(stated)
        if laws.is_normal(right.tree) and is_random and (is_block or (is_derived and len(known) == 1)):
            self.phrases[0] = left if len(known) == 1 else Phrase(lambda _: over("list", *known), left.side)
            return False
        if len(known) == 1:
            declarations.declare_law(self.scope, [*self._others, subject], right.tree)
        return True

    def _bound(self, phrases: list[Phrase], trees: list[Tree]) -> bool:
        """σ > 0, 0 < p < 1, 1 ≤ d ≤ m − 2: limits on plain symbols."""
        comparisons, names = self.chain.comparisons, [name for tree in trees for name in tree.names]
        is_variance = len(trees) == 2 and trees[0].key.startswith(r"pow(\sigma") and trees[1].key == "0"
        if not names or not (is_variance or all(part.kind in _PLAIN for tree in trees for part in tree.walk())):
            return False
        has_repeats = len({name.key for name in names}) < len([name for name in names if name.text not in "ijk"])
        if has_repeats or any(naming.has_value(self.scope, self.context, Phrase.fixed(name)) for name in names):
            return False
        is_case = self.context.opens_case() and all(name.text in "ijkl" for name in names)
        is_case |= comparisons == ["!="] and all(tree.is_letter and tree.text in "ijkl" for tree in trees)
        subjects, limits = (trees[1:2], trees[::2]) if len(trees) == 3 else ([*self._others, trees[0]], trees[1:])
        if not is_case and declarations.declare_sign(self.scope, subjects, comparisons, limits):
            return True
        for left, comparison, right in zip(phrases, comparisons, phrases[1:], strict=False):
            condition = Condition(left, comparison, right, self.scope.now, case=is_case)
            if is_case:
                self.scope.conditions.append(condition)
            elif comparison in COMPARISONS:
                self._replace_bound(condition)
        for name in names if not is_case and len(names) == 1 else ():
            declarations.entry_for(self.scope, name)  # p > 1 introduces p, as p > 0 does
        return True

    def _replace_bound(self, new: Condition) -> None:
        kept = [old for old in self.scope.bounds if old.letters != new.letters or old.moment == new.moment]
        self.scope.bounds.clear()
        self.scope.bounds.extend([*kept, new])
