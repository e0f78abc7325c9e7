"""One attempt to give the trees of a link a meaning.

What a symbol is often shows only after it was first met: a later factor fixes its size, a later sum makes it a
family. So an attempt notes what it learns in a `Guess`, and is repeated until it learns nothing more.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from derive.caching import cached
from derive.language.calculus import Arbitrary
from derive.language.decisions import DecisionProcess
from derive.language.expr import Expr, ShapeError, Statement, Symbol
from derive.language.matrices import Apply
from derive.reader.effort import FOR_READINGS, Effort
from derive.reader.meaning.scope import Declaration, Definition, Equation, Scope, pattern_of
from derive.reader.meaning.sizes import Sizes
from derive.reader.prose.context import Context
from derive.reader.reading import Alternative, Reading, Standing, Unreadable
from derive.reader.syntax.tree import Tree

MOST_NODES = 5_000  # unfolded definitions can double at each level
Rule = Callable[["World", Tree], Expr]


class Clash(Exception):
    """Shapes that no choice of unknown sizes can fit; `tree` is the smallest part that shows it."""

    def __init__(self, error: ShapeError, tree: Tree | None) -> None:
        super().__init__(str(error))
        self.sizes = error.sizes
        self.tree = tree
        self.world: World | None = None
        self.in_definition = False
        self.offered: dict[Alternative, None] = {}


class Retry(Exception):
    """The guess has improved, and this attempt is out of date."""


@dataclass
class Guess:
    sizes: Sizes
    ranks: dict[str, int] = field(default_factory=dict)
    learned: dict[tuple[Hashable, ...], Any] = field(default_factory=dict)

    def copy(self) -> Guess:
        return Guess(self.sizes.copy(), self.ranks, dict(self.learned))


@dataclass(frozen=True)
class Setting:
    """What stays the same through all attempts at a link. An `abstract` one leaves every definition folded."""

    scope: Scope
    context: Context
    trees: tuple[Tree, ...]
    evidence: Mapping[str, int]
    rules: Mapping[str, Rule]
    effort: Effort = field(default_factory=lambda: Effort(FOR_READINGS))
    abstract: bool = False
    has_tails: bool = False  # its probabilities are means of indicators, which `trees` have written out

    @cached
    def parts(self) -> tuple[Tree, ...]:
        return tuple(part for tree in self.trees for part in tree.walk())

    @cached
    def memory(self) -> dict[str, Any]:
        """For what a rule works out from the trees alone."""
        return {}

    @cached
    def operands(self) -> tuple[Tree, ...]:
        """The trees, with each derivative replaced by what it differentiates."""

        def operand_only(part: Tree) -> Tree | None:
            return part.parts[0].rewrite(operand_only) if part.kind == "derivative" else None

        return tuple(tree.rewrite(operand_only) for tree in self.trees)

    @cached
    def letters(self) -> frozenset[str]:
        """Those of the trees and of the definitions that they use."""
        return self.scope.reached_letters(*self.trees)

    @cached
    def exponents(self) -> frozenset[str]:
        """The letters of plain exponents, such as the D of (2π)^{D/2}, which are numbers whatever their case."""
        powers = [part for part in self.parts if part.kind == "pow" and part.parts[0].key != "e"]
        plain = [power.parts[1] for power in powers if not power.parts[1].has("transpose", "function", "bars")]
        return frozenset(name.key for exponent in plain for name in exponent.names)

    @cached
    def bold(self) -> frozenset[str]:
        return frozenset(pattern_of(name) for tree in self.trees for name in tree.names if name.bold)


@dataclass(frozen=True)
class Binding:
    """A name's value for a while. `letters` are those of its indices, which an inner sum may take over."""

    value: Expr | Tree
    letters: frozenset[str] = frozenset()
    tree: Tree | None = field(default=None, compare=False)  # the argument that it is the value of


@dataclass
class Use:
    """A symbol of the link, and what the note says of it."""

    symbol: Symbol
    name: Tree
    pattern: str
    declaration: Declaration | None


class World:
    def __init__(self, setting: Setting, reading: Reading, guess: Guess) -> None:
        self.setting = setting
        self.scope = setting.scope
        self.context = setting.context
        self.reading = reading
        self.guess = guess
        self.outdated = False
        self.bindings: dict[str, Binding] = {}
        self.ranges: dict[Symbol, tuple[Expr, Expr]] = {}
        self.unfolding: list[Definition] = []
        self.uses: dict[str, Use] = {}
        self.unfolded: list[Definition] = []
        self.cited: list[Equation] = []  # what the note laid down of the probabilities that it reads
        self.open_ranks: dict[str, int] = {}  # of the patterns whose rank is only a guess
        self.assumptions: list[Statement] = []
        self.doubts: list[str] = []  # why a failure of this link would not show an error
        self.weights: set[str] = set()  # the unknowns behind chances and sets, which the model keeps above 0
        self.customs: dict[str, bool] = {}  # those relied on, and whether something contests each
        self.signs: set[str] = set()  # those that only its meaning shows, as that of a norm of vectors does
        self.unread: list[str] = []  # why a part of the link has only a stand-in
        self.stand_ins: dict[str, Tree] = {}  # what each stands for, by its name
        self.drawn: tuple[tuple[Tree, Expr], ...] = ()  # each variable that now runs over outcomes, and its place
        self.episodes: list[DecisionProcess] = []  # one for each mean given a state that is now open
        self.depending: set[str] = set()  # the names whose variables are being read
        self.measuring: set[str] = set()  # the names whose stated sizes are being read
        self.places = 0  # how many have been drawn
        self.sealed = 0  # operators now open that act on whatever a symbol stands for, as a derivative does
        self.random: dict[str, Symbol] = {}
        self.arities: dict[str, int] = {}
        self.written_lengths: dict[Expr, int] = {}  # the greatest number used as an index along each axis
        self._nodes = 0
        self.effort = setting.effort
        self._values: dict[Hashable, Expr] | None = None

    def fork(self, effort: Effort) -> World:
        """For a link much like this one. It remembers values but not what they assume, so it serves only to sift."""
        twin = copy(self)
        vars(twin).update({name: copy(own) for name, own in vars(self).items() if isinstance(own, dict | list | set)})
        twin.guess, twin.effort, twin._nodes, twin._values = self.guess.copy(), effort, 0, twin._values or {}
        return twin

    def value(self, tree: Tree) -> Expr:
        self._nodes += 1
        self.effort.left -= 1
        if self._nodes > MOST_NODES:
            raise Unreadable("with its definitions written out, the formula is too large")
        if self.bindings and (binding := self.bindings.get(tree.key)):
            if isinstance(binding.value, Expr):
                return binding.value
            with self.binding({}, hiding=tree.key):
                return self.value(binding.value)
        if self._values is None:
            return self._by_rule(tree)
        key = (tree.kind, tree.key, self.drawn, *self.episodes, *self.unfolding, *self.bindings.items())
        if key not in self._values:
            self._values[key] = self._by_rule(tree)
        return self._values[key]

    def _by_rule(self, tree: Tree) -> Expr:
        try:
            return self.setting.rules[tree.kind](self, tree)
        except ShapeError as error:
            raise self.blame(error, tree) from error

    def blame(self, error: ShapeError, tree: Tree | None) -> Retry | Clash:
        """Learn from a shape error, or else blame it on the tree."""
        united = [self.guess.sizes.unite(*pair) for pair in error.sizes]
        if any(united) or self.outdated:
            return Retry()
        clash = Clash(error, None if self.unfolding else tree)
        clash.in_definition = bool(self.unfolding)
        return clash

    @contextmanager
    def binding(self, values: Mapping[str, Binding], hiding: str = "") -> Iterator[None]:
        outer = self.bindings
        self.bindings = {
            key: binding for key, binding in outer.items() if key != hiding and binding.letters.isdisjoint(values)
        } | dict(values)
        try:
            yield
        finally:
            self.bindings = outer

    def knows(self, *fact: Hashable) -> Any:
        return self.guess.learned.get(fact)

    def learn(self, *fact: Hashable, value: Any = True) -> None:
        if self.guess.learned.get(fact) != value:
            self.guess.learned[fact] = value
            self.outdated = True

    def unite(self, first: Expr, second: Expr) -> None:
        self.outdated |= self.guess.sizes.unite(first, second)

    def unknown_size(self, *key: Hashable) -> Expr:
        return self.guess.sizes.unknown(key)

    def instead(self, words: str, standing: Standing = Standing.ORDINARY) -> bool:
        return self.reading.instead(words, standing)

    def custom(self, words: str, *about: Tree, contested: bool = False) -> bool:
        """Whether to read by this custom, as is usual. Words about a symbol that are not parsed contest it."""
        if self.instead(words, Standing.WAIVER):
            return False
        is_contested = contested or any(map(self.scope.unread_words, about))
        self.customs[words] = self.customs.get(words, False) or is_contested
        return True

    def assume(self, statement: Statement) -> None:
        if statement not in self.assumptions:
            self.assumptions.append(statement)

    def weight(self, value: Expr) -> Expr:
        """Note that this chance, or this share in a set, is a power of e in the model and may be 0 in fact."""
        for power in (part for part in value.walk() if isinstance(part, Apply) and part.function == "exp"):
            self.weights |= {own.name for own in power.arguments if isinstance(own, Symbol)}
            self.weights |= {own.name for own in power.walk() if isinstance(own, Arbitrary)}
        return value

    def rely_on(self, definition: Definition) -> None:
        if definition not in self.unfolded:
            self.unfolded.append(definition)

    def unfolded_bodies(self) -> list[Tree]:
        """The formulas of the definitions that have been put in."""
        return [known.body.tree for known in self.unfolded if known.body.tree]

    def mentions(self, *kinds: str) -> bool:
        return any(tree.has(*kinds) for tree in self.setting.trees)
