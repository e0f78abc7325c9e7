"""The sides of one chain, and how far a walk along them has come."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from derive.reader.links import naming, premises
from derive.reader.links.closure import FLIPPED
from derive.reader.links.repairs import Workshop
from derive.reader.links.trial import Trial, try_link
from derive.reader.meaning import models
from derive.reader.meaning.claims import Link
from derive.reader.meaning.scope import Definition, Scope
from derive.reader.meaning.world import Setting
from derive.reader.prose.context import Context
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

EQUALITIES = ("=", "≡")


@dataclass
class Rows:
    """Link `at` leads to `phrases[at]`. `good` is the last row that was not blamed, and `last` the last row."""

    scope: Scope
    context: Context
    workshop: Workshop
    phrases: list[Phrase]
    comparisons: list[str]
    about: frozenset[str]
    tick: Callable[[], None]
    head: Tree | None = None
    resumed: bool = False  # it goes on from an earlier display

    def __post_init__(self) -> None:
        self.head = self.head or self.phrases[0].tree
        self.good = self.last = self.phrases[0]
        self.verified = self.resumed  # whether something has confirmed `good`
        self.defined: list[Definition] = []
        self.errors = 0

    def is_first(self, at: int) -> bool:
        """The second link of a range, such as 0 < P(B) < 1, stands on its own as the first does."""
        is_range = at == 2 and self.comparisons[0] in FLIPPED and self.comparisons[1] in FLIPPED
        return (at == 1 or (is_range and (self.context.imposes() or not self.verified))) and not self.resumed

    def link(self, left: Phrase, at: int, right: Phrase | None = None) -> tuple[Link, Setting]:
        typed, right = self.comparisons[at - 1], right or self.phrases[at]
        in_force = premises.in_force(self.scope, left, right, is_first=self.is_first(at), is_equality=typed == "=")
        link = Link(left, "=" if typed in ("≡", ":=") else typed, right, self.context, self.head, self.about, in_force)
        near = tuple(phrase.tree for phrase in self.phrases[max(0, at - 3) : at + 2] if phrase.tree)
        return link, models.setting_of(self.scope, self.context, left, right, neighbours=near)

    def trial(self, left: Phrase, at: int, *, confirm: bool = True) -> Trial:
        return try_link(*self.link(left, at), self.workshop.seed, confirm=confirm)

    def leads_on(self, row: Phrase, at: int) -> bool:
        """Whether the row after `at` seems to follow from this one."""
        return at + 1 < len(self.phrases) and self.trial(row, at + 1, confirm=False).held is not None

    def has_value(self, phrase: Phrase) -> bool:
        return naming.has_value(self.scope, self.context, phrase)

    def is_new_name(self, phrase: Phrase) -> bool:
        return naming.is_name(phrase.tree) and not self.has_value(phrase)

    def define(self, head: Tree, body: Phrase, *, weak: bool = False) -> None:
        if definition := naming.define(self.scope, head, body, weak=weak):
            self.defined.append(definition)

    def prefer(self, phrase: Phrase) -> None:
        """Where a link could not be checked, the later side is the more explicit one to define a name by."""
        if not (self.defined and phrase.tree and phrase.tree.letters) or self.is_new_name(phrase):
            return
        for definition in self.defined:
            if definition.body in self.phrases and not naming.mentions_itself(definition.head, phrase.tree):
                definition.body = phrase
