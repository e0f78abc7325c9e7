"""What a note has said so far. It is kept as syntax, and given a meaning afresh for each link."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.prose.cues import Trait
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

# What was said within this many characters, under the same heading, is taken to be in the author's mind.
ATTENTION = 2500
_REMEMBERED = 12


class Moment(NamedTuple):
    """Where something was said. Section −1 is a hint or a --given file, which never goes stale."""

    section: int
    offset: int

    def is_fresh(self, now: Moment, within: int = ATTENTION) -> bool:
        return self.section < 0 or (self.section == now.section and abs(now.offset - self.offset) <= within)

    def is_remote(self, now: Moment) -> bool:
        """So far back that a letter has as likely as not changed its meaning."""
        reach = 4 * ATTENTION if self.section == now.section else ATTENTION
        return self.section >= 0 and now.offset - self.offset > reach


def pattern_of(name: Tree, stem: str | None = None) -> str:
    """What x_i and x_j have in common."""
    return (stem or name.text) + "^" * len(name.raised) + "_" * len(name.lowered) + ("" if not name.indices else ".")


def without_hat(stem: str) -> str:
    if stem.endswith("^*"):
        return stem.removesuffix("^*")
    return stem[len(r"\hat{") : -1] if stem.startswith(r"\hat{") and stem.endswith("}") else stem


@dataclass
class Declaration:
    """`rank` is 0 for a scalar, 1 for a vector and 2 for a matrix. A size of None is not stated.

    A rank that comes from a word alone, such as "vector", is not `firm`: the word may have been about something else.
    """

    moment: Moment
    bold: bool = False
    rank: int | None = None
    firm: bool = False
    sizes: tuple[Tree | None, Tree | None] = (None, None)
    kind: Kind | None = None
    upto: Tree | None = None
    count: Tree | None = None
    traits: set[Trait | Quality] = field(default_factory=set)
    denied: set[Trait | Quality] = field(default_factory=set)


@dataclass(eq=False)
class Definition:
    """A `weak` one gives a value for the moment, such as x = 2 or a solution; the symbol stays a variable."""

    head: Tree
    body: Phrase
    moment: Moment
    ranks: dict[str, int]
    weak: bool = False
    restated: bool = False  # it was shown to equal the one before it
    labels: frozenset[str] = frozenset()  # letters in the head that only label, as c does where m_c uses Σ_c

    @property
    def name(self) -> Tree:
        return self.head.parts[0] if self.head.kind == "call" else self.head

    @property
    def letters(self) -> frozenset[str]:
        return self.body.tree.free_letters if self.body.tree else frozenset()


@dataclass(eq=False)
class Condition:
    """A relation that the note imposes. A `premise` is being solved, and bears only on the equations after it.

    A `case` holds only for the moment, as in "if i = j". A `wrong` one is kept so that what follows from it is not
    blamed again.
    """

    left: Phrase
    comparison: str
    right: Phrase
    moment: Moment
    premise: bool = False
    case: bool = False
    wrong: bool = False

    @cached_property
    def is_implicit(self) -> bool:
        """Whether it has derivatives of bare letters to be solved for, as after implicit differentiation."""
        parts = [part for side in (self.left, self.right) if side.tree for part in side.tree.walk()]
        keys = [part.key for part in parts if part.kind == "derivative" and part.parts[0].core.kind == "name"]
        is_alone = (
            self.left.tree is not None and self.left.tree.core.kind == "derivative" and len(set(keys)) == len(keys)
        )
        return self.premise and bool(keys) and not is_alone

    @property
    def letters(self) -> frozenset[str]:
        return frozenset().union(*(side.tree.free_letters for side in (self.left, self.right) if side.tree))


@dataclass(frozen=True)
class Law:
    """`variables`, stacked, have the distribution `named`. Of one with no name, only moments may be known."""

    variables: tuple[Tree, ...]
    mean: Tree | None
    covariance: Tree | None
    moment: Moment
    named: Tree | None = None


class Scope:
    def __init__(self) -> None:
        self.now = Moment(0, 0)
        self.declarations: dict[str, Declaration] = {}
        self.definitions: dict[str, deque[Definition]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
        self.bounds: deque[Condition] = deque(maxlen=2 * _REMEMBERED)  # inequalities that declare a range
        self.conditions: deque[Condition] = deque(maxlen=_REMEMBERED)
        self.properties: deque[tuple[Quality, Tree, Moment]] = deque(maxlen=_REMEMBERED)  # of whole expressions
        self.derivatives: deque[Condition] = deque(maxlen=2)  # the last results, as they would be if set to zero
        self.laws: dict[str, Law] = {}
        self.functions: dict[str, Declaration] = {}
        self.leanings: dict[str, int] = {}  # the ranks that earlier formulas suggested
        self.hinted: dict[str, set[Trait | Quality]] = defaultdict(set)  # said of a symbol later in the section
        self.typed_bold: set[str] = set()
        self.words: set[str] = set()
        self.iterates: set[str] = set()
        self.two_fonts: set[str] = set()
        self.size_letters: set[str] = set()
        self.sums_implied = False
        self.has_matrices = False  # the note speaks of them, so an undeclared capital may be one
        self.dependences: dict[tuple[str, str], Moment] = {}  # when the first name was said to depend on the second

    def declaration(self, name: Tree, stem: str | None = None) -> Declaration | None:
        """Of this very name, else of its family."""
        exact = self.declarations.get((stem or name.text) + name.key[len(name.text) :])
        return exact or self.declarations.get(pattern_of(name, stem))

    def definitions_of(self, stem: str) -> Iterator[Definition]:
        """The latest first."""
        return reversed(self.definitions.get(stem, ()))

    def define(self, definition: Definition) -> None:
        name = definition.name
        self.definitions[name.text if name.kind == "name" else name.key].append(definition)

    def note_dependence(self, name: Tree, variables: Iterable[Tree]) -> None:
        self.dependences |= {(name.key, variable.key): self.now for variable in variables}

    def role(self, name: Tree) -> Literal["function", "value"] | None:
        stem = name.text.rstrip("'")
        said: list[tuple[Moment, Literal["function", "value"]]] = [
            (definition.moment, "function" if definition.head.kind == "call" else "value")
            for definition in self.definitions_of(stem)
            if definition.head.kind == "call" or (definition.name.key == name.key and stem == name.text)
        ]
        if stem in self.functions:
            said.append((self.functions[stem].moment, "function"))
        declared = self.declaration(name)
        if declared and (declared.rank is not None or declared.kind or declared.traits & set(Quality)):
            if name.indices and name.key in self.declarations and declared.moment.is_fresh(self.now):
                return "value"  # p_1 is a number, whatever p is
            said.append((declared.moment, "value"))
        said = [(moment, role) for moment, role in said if role == "function" or moment.is_fresh(self.now)]
        return max(said, key=lambda entry: (entry[0].offset, entry[1] == "function"))[1] if said else None

    def reached_letters(self, *trees: Tree) -> frozenset[str]:
        """The free letters of the trees, and of the definitions that they use."""
        found: set[str] = set()
        waiting = [name for tree in trees for name in tree.free_letters]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                latest = next((definition for definition in self.definitions_of(name) if not definition.weak), None)
                waiting += latest.letters if latest else ()
        return frozenset(found)


class ChainRoles:
    """The scope's answers as they were when a chain was met, so that a definition is always parsed the same way."""

    def __init__(self, scope: Scope, values: frozenset[str]) -> None:
        self._scope = scope
        self._values = values
        self._roles: dict[str, Literal["function", "value"] | None] = {}
        self._upstairs: dict[str, bool] = {}

    def role(self, name: Tree) -> Literal["function", "value"] | None:
        if name.key not in self._roles:
            is_value = name.is_letter and name.text in self._values
            self._roles[name.key] = self._scope.role(name) or ("value" if is_value else None)
        return self._roles[name.key]

    def counts_upstairs(self, name: str) -> bool:
        return self._upstairs.setdefault(name, name in self._scope.iterates)
