"""What a note has said so far. It is kept as syntax, and given a meaning for each link."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from derive.caching import cached
from derive.language.expr import Kind
from derive.language.independence import Independence
from derive.language.statements import Quality
from derive.reader.meaning.origins import Origin, Place
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.source.document import Span
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

# These narrow what a symbol can be, so a link may use them only where they are stated.
SPECIAL = frozenset({
    *Quality, Trait.CONSTANT, Trait.CENTRED, Trait.IDENTITY, Trait.ONES, Trait.NEGATIVE, Trait.SQUARE, Trait.DEVIATION,
    Trait.DIFFERENTIABLE, Trait.ALIKE, Trait.SKEW, Trait.IDEMPOTENT,
})  # fmt: skip
VALUES = "{…}"  # in `Scope.runs`, the last set of whole numbers that was listed
_WHOLE = (Kind.INTEGER, Kind.COUNT, Kind.SIZE)
_OUTLASTING = frozenset({Trait.RANDOM, Trait.ROW, Trait.SIGMOID, Trait.SMALL})


def pattern_of(name: Tree, stem: str | None = None) -> str:
    """What x_i and x_j have in common."""
    if not name.indices:
        return stem or name.text
    return f"{stem or name.text}{'^' * len(name.raised)}{'_' * len(name.lowered)}."


def value_of(quantity: Tree) -> str:
    """Its key in `Scope.freed` once it is supposed to be something else. That ends only the equations for it."""
    return f"{quantity.key} ="


def without_hat(stem: str) -> str:
    if stem.endswith("^*"):
        return stem.removesuffix("^*")
    return stem[len(r"\hat{") : -1] if stem.startswith(r"\hat{") and stem.endswith("}") else stem


@dataclass(frozen=True, eq=False)
class Declaration:
    """`rank` is 0 for a scalar, 1 for a vector and 2 for a matrix. A size of None is not stated.

    A rank that is not `firm` is a guess: it comes from a word that may have been about something else, or from
    another passage. `guesses` are the traits that were said, but not plainly or not here.
    """

    origin: Origin
    bold: bool = False
    rank: int | None = None
    firm: bool = False
    sizes: tuple[Tree | None, Tree | None] = (None, None)
    kind: Kind | None = None
    upto: Tree | None = None
    count: Tree | None = None
    takes: int = 0  # of a function, the rank of its argument
    traits: Mapping[Trait | Quality, Origin] = field(default_factory=dict)
    guesses: Mapping[Trait | Quality, Origin] = field(default_factory=dict)
    denied: frozenset[Trait | Quality] = frozenset()

    @property
    def is_number(self) -> bool:
        return self.kind in _WHOLE or (self.rank == 0 and self.kind is not Kind.INDEX)

    def seen_from(self, now: Origin) -> Declaration:
        def stands(trait: Trait | Quality, origin: Origin) -> bool:
            return origin.is_stated(now) if trait in SPECIAL else trait in _OUTLASTING or origin.reaches(now)

        traits = {trait: origin for trait, origin in self.traits.items() if stands(trait, origin)}
        guesses = {trait: origin for trait, origin in self.traits.items() if trait not in traits}
        seen = replace(self, traits=traits, guesses=guesses) if guesses else self
        if self.origin.place in now.set_aside and self.kind in _WHOLE:
            seen = replace(seen, kind=Kind.REAL)
        if self.origin.reaches(now):
            return seen
        kind = self.kind if self.kind is Kind.INDEX else None
        return replace(seen, firm=False, sizes=(None, None), kind=kind, upto=None, count=None, denied=frozenset())


@dataclass(frozen=True, eq=False)
class Definition:
    """A `weak` one gives a value for the moment, such as x = 2 or a solution; the symbol stays a variable.

    A `restated` one is a later form, which may equal the one before it or replace it: later links choose.
    """

    head: Tree
    body: Phrase
    origin: Origin
    ranks: dict[str, int]
    weak: bool = False
    restated: bool = False
    is_pointwise: bool = False  # it may hold at one argument only, as f(a) = 0 and g(w) = w may
    labels: frozenset[str] = frozenset()  # letters in the head that only label, as c does where m_c uses Σ_c
    functions: frozenset[str] = frozenset()  # those that stand bare in the body, as in h = f + g

    @property
    def name(self) -> Tree:
        return self.head.parts[0] if self.head.kind == "call" else self.head

    @property
    def letters(self) -> frozenset[str]:
        return self.body.tree.free_letters if self.body.tree else frozenset()


@dataclass(frozen=True, eq=False)
class Equation:
    """A relation that later links may rest on. One that `is_solved` bears only on the equations after it."""

    left: Phrase
    comparison: str
    right: Phrase
    origin: Origin
    is_solved: bool = False
    labels: frozenset[str] = frozenset()
    is_supposed: bool = False

    @cached
    def trees(self) -> tuple[Tree, ...]:
        return tuple(side.tree for side in (self.left, self.right) if side.tree)

    @cached
    def is_implicit(self) -> bool:
        """Whether it has derivatives of bare letters to be solved for, as after implicit differentiation."""
        parts = [part for tree in self.trees for part in tree.walk()]
        keys = [part.key for part in parts if part.kind == "derivative" and part.parts[0].core.kind == "name"]
        return bool(keys) and not (self.trees[0].core.kind == "derivative" and len(set(keys)) == len(keys))

    @cached
    def letters(self) -> frozenset[str]:
        return frozenset().union(*(tree.free_letters for tree in self.trees))

    @cached
    def pinned(self) -> frozenset[str]:
        """The letters that it holds for only some values of. A supposed one holds for all indices and arguments."""
        if self.is_solved:
            return self.letters
        if not self.is_supposed:
            return frozenset()
        parts = [part for tree in self.trees for part in tree.walk()]
        free = [own for part in parts if part.kind in ("call", "derivative", "entry") for own in part.parts[1:]]
        free += (index for part in parts if part.kind == "name" for index in part.indices)
        return self.letters.difference(self.origin.general, *(own.letters for own in free))


@dataclass(frozen=True)
class Law:
    """`variables`, stacked, have the distribution `named`. Of one with no name, only moments may be known.

    `bounds` are on other means of it. `under` spells the subscript and conditions of the mean that was stated,
    and `measure` names the law in that subscript, as p does in E_p[x].
    """

    variables: tuple[Tree, ...]
    mean: Tree | None
    covariance: Tree | None
    origin: Origin
    named: Tree | None = None
    bounds: tuple[Equation, ...] = ()
    under: str = ""
    measure: str = ""


@dataclass(frozen=True)
class Tie:
    """What is independent of what under the densities with the letter `law`, or with any letter if that is empty.

    The members of a `family` form a Markov chain, or else are independent once the variables `given` are known.
    """

    law: str
    origin: Origin
    words: str
    independences: tuple[Independence, ...] = ()
    family: str | None = None
    is_chain: bool = False
    given: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Remark:
    """On a letter. Words that are not read have named it, say that it `acts`, or tie it to other `letters`.

    It `has_rate` if it has been written with a dot or a prime, and `has_density` if as in p(θ). One that
    `is_notation` comes from no words at all.
    """

    origin: Origin
    is_named: bool = False
    acts: bool = False
    has_rate: bool = False
    letters: frozenset[str] = frozenset()
    is_notation: bool = False
    has_density: bool = False

    def joined(self, earlier: Remark | None) -> Remark:
        if earlier is None or not earlier.origin.is_close(self.origin):
            return self
        is_named, acts = self.is_named or earlier.is_named, self.acts or earlier.acts
        has_rate, is_notation = self.has_rate or earlier.has_rate, self.is_notation and earlier.is_notation
        letters, has_density = self.letters | earlier.letters, self.has_density or earlier.has_density
        return Remark(self.origin, is_named, acts, has_rate, letters, is_notation, has_density)


@dataclass(frozen=True, eq=False)
class Scope:
    """It never changes: the outline makes a new one for each thing that the note says."""

    now: Origin = field(default_factory=Origin)
    declarations: Mapping[str, Declaration] = field(default_factory=dict)
    definitions: Mapping[str, tuple[Definition, ...]] = field(default_factory=dict)  # the latest first
    functions: Mapping[str, Declaration] = field(default_factory=dict)
    laws: Mapping[str, Law] = field(default_factory=dict)
    ties: tuple[Tie, ...] = ()
    bounds: tuple[Equation, ...] = ()  # inequalities that declare a range
    conditions: tuple[Equation, ...] = ()  # what the note imposes, the latest first
    densities: tuple[Equation, ...] = ()  # what was laid down of probabilities, the latest first
    unsolved: tuple[Equation, ...] = ()  # the last equations, and derivatives set to zero, which the next may solve
    properties: tuple[tuple[Quality, Tree, Origin], ...] = ()  # of whole expressions
    relations: Mapping[tuple[Trait, str, str], Origin] = field(default_factory=dict)  # what one letter is to another
    regularities: Mapping[tuple[str, Trait], tuple[Tree | None, Origin]] = field(
        default_factory=dict
    )  # with a constant
    freed: Mapping[str, Origin] = field(default_factory=dict)  # where each letter was last introduced again
    updated: Mapping[str, Span] = field(default_factory=dict)  # where it was last given a new value, as by ←
    described: Mapping[str, Origin] = field(default_factory=dict)  # where it was last described
    revised: Mapping[str, Origin] = field(default_factory=dict)  # and last given a meaning in words
    narrowed: Mapping[tuple[str, Cue], Origin] = field(default_factory=dict)  # and last stood near such a word
    remarks: Mapping[str, Remark] = field(default_factory=dict)
    # True by a noun or a set, and False where code may deny it.
    is_real: Mapping[str, tuple[bool, Origin]] = field(default_factory=dict)
    conventions: Mapping[str, Origin] = field(default_factory=dict)  # by the name of their cue
    signs: frozenset[tuple[str, Origin]] = frozenset()  # the standard ones that the note may have redefined
    leanings: Mapping[str, int] = field(default_factory=dict)  # the ranks that earlier formulas suggested
    runs: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the 1 and the n of each x_1, …, x_n
    entries: Mapping[str, tuple[Tree, Origin]] = field(default_factory=dict)  # the W of each W = (w_{ij}), by its w
    used: frozenset[str] = frozenset()  # the letters of earlier claims and displays, unless declared again since
    called: frozenset[str] = frozenset()  # those that last stood before a lone symbol in brackets, and never alone
    taken: frozenset[str] = frozenset()  # the patterns of names that have had a formula, likewise
    running: frozenset[str] = frozenset()  # the letters of sums and integrals round the part that is compared
    typed_bold: frozenset[str] = frozenset()
    words: frozenset[str] = frozenset()
    iterates: frozenset[str] = frozenset()
    closes_means: bool = False
    two_fonts: frozenset[str] = frozenset()
    size_letters: frozenset[str] = frozenset()
    own_sets: frozenset[str] = frozenset()  # such as a plain R that the note speaks of, and so may not use for ℝ

    @cached
    def _seen(self) -> dict[tuple[str, str | None], Declaration | None]:
        return {}

    @cached
    def bold_letters(self) -> frozenset[str]:
        return frozenset(pattern.rstrip("_^.") for pattern in self.typed_bold | self.two_fonts)

    def declaration(self, name: Tree, stem: str | None = None) -> Declaration | None:
        """Of this very name, else of its family."""
        if (name.key, stem) not in self._seen:
            found = self.declarations.get((stem or name.text) + name.key[len(name.text) :])
            found = found or (self.declarations.get(pattern_of(name, stem)) if name.indices else None)
            self._seen[name.key, stem] = found and found.seen_from(self.now)
        return self._seen[name.key, stem]

    def unread_words(self, name: Tree, *grades: Trait) -> Origin | None:
        """Where the prose says something of the name that the grammar cannot parse."""
        traits = declared.traits if (declared := self.declaration(name)) else {}
        return next((traits[grade] for grade in grades or (Trait.DESCRIBED, Trait.NAMED) if grade in traits), None)

    def was_narrowed(self, name: Tree, cue: Cue) -> bool:
        """Whether words that are now set aside held it fixed, or called it a number. No custom stands in for them."""
        said = self.narrowed.get((name.text, cue))
        return said is not None and said.is_followed_by_words(self.now) and said.place in self.now.set_aside

    def with_reality(self, names: Iterable[Tree], *, is_real: bool) -> Scope:
        return replace(self, is_real={**self.is_real, **dict.fromkeys(map(pattern_of, names), (is_real, self.now))})

    def equalities(self) -> Iterator[Equation]:
        """Those that are supposed here."""
        supposed = (*self.conditions, *self.bounds)
        return (known for known in supposed if known.comparison == "=" and known.origin.reaches(self.now))

    def definitions_of(self, stem: str) -> Iterator[Definition]:
        """The latest first. A value for the moment ends with its passage."""
        return (known for known in self.definitions.get(stem, ()) if not known.weak or known.origin.reaches(self.now))

    def has_own_facts(self, stem: str) -> bool:
        """Whether the note says anything of the letter or of its members."""
        is_declared = any(key.partition("_")[0] == stem for key in self.declarations)
        is_bounded = any(stem in known.letters for known in (*self.bounds, *self.conditions))
        return is_declared or is_bounded or any(self.definitions_of(stem))

    def has_unread_formula(self, stem: str) -> bool:
        return any(known.body.tree is None for known in self.definitions_of(stem))

    def without(self, letters: Collection[str], from_zero: Collection[str]) -> Scope:
        """Where the letters are variables that run, and have no values, qualities or ranges from before."""
        bare = {
            key: replace(said, traits={}) for key, said in self.declarations.items() if key.split("_")[0] in letters
        }
        bare |= {key: replace(said, kind=None, upto=None) for key, said in bare.items() if key in letters}
        bare |= dict.fromkeys(from_zero, Declaration(self.now, traits={Trait.RANGED: self.now}))
        return replace(
            self,
            declarations={**self.declarations, **bare},
            definitions={stem: known for stem, known in self.definitions.items() if stem not in letters},
            bounds=tuple(bound for bound in self.bounds if bound.letters.isdisjoint(letters)),
            running=frozenset(letters),
        )

    def undeclaring(self, letters: Collection[str]) -> Scope:
        kept = {key: said for key, said in self.declarations.items() if key.split("_")[0] not in letters}
        return replace(self, declarations=kept)

    def setting_aside(self, places: Collection[Place]) -> Scope:
        """As if those formulas had stated nothing. What they called random stays so."""
        definitions = {
            stem: tuple(known for known in found if known.origin.place not in places)
            for stem, found in self.definitions.items()
        }
        laws = {
            key: Law(law.variables, None, None, law.origin) if law.origin.place in places else law
            for key, law in self.laws.items()
        }
        now = replace(self.now, set_aside=self.now.set_aside.union(places))
        return replace(self, now=now, definitions=definitions, laws=laws)

    def role(self, name: Tree) -> Literal["function", "value"] | None:
        stem = name.text.rstrip("'")
        keys = (name.key, stem) if len(name.lowered) == 2 else (name.key,)  # P_{ij} is an entry of a defined P
        said: list[tuple[Origin, Literal["function", "value"]]] = [
            (definition.origin, "function" if definition.head.kind == "call" or definition.functions else "value")
            for definition in self.definitions_of(stem)
            if definition.head.kind == "call" or (definition.name.key in keys and stem == name.text)
        ]
        if stem in self.functions:
            said.append((self.functions[stem].origin, "function"))
        declared = self.declaration(name)
        is_law = declared is not None and Trait.LAW in declared.traits  # a positive density is no positive number
        if declared and (
            declared.rank is not None or declared.kind or (declared.traits.keys() & set(Quality) and not is_law)
        ):
            if name.indices and name.key in self.declarations and declared.origin.reaches(self.now):
                return "value"  # p_1 is a number, whatever p is
            said.append((declared.origin, "value"))
        said = [(origin, role) for origin, role in said if role == "function" or origin.reaches(self.now)]
        return max(said, key=lambda entry: (entry[0].span or (0, 0), entry[1] == "function"))[1] if said else None

    def reached_letters(self, *trees: Tree) -> frozenset[str]:
        """The free letters of the trees, and of the definitions that they use."""
        found: set[str] = set()
        waiting = [name for tree in trees for name in tree.free_letters]
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                for known in self.definitions.get(name, ()):
                    waiting += () if known.weak else known.letters
                    if not (known.weak or known.restated):
                        break
        return frozenset(found)


@dataclass(frozen=True)
class ChainRoles:
    """What the parser asks of the letters. `usage` is what the formula itself shows of them."""

    scope: Scope
    usage: Mapping[str, Literal["function", "value"]]

    def role(self, name: Tree) -> Literal["function", "value"] | None:
        return self.scope.role(name) or self.usage.get(pattern_of(name))

    def counts_upstairs(self, name: str) -> bool:
        return name in self.scope.iterates

    def closes_means(self) -> bool:
        return self.scope.closes_means
