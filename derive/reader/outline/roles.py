"""What a link of a chain can be for, and a chain with the roles of its links."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum

from derive.reader.meaning import variables
from derive.reader.meaning.origins import Passage
from derive.reader.meaning.scope import ChainRoles, Equation, Scope
from derive.reader.prose.context import Context
from derive.reader.prose.grammar import Lead
from derive.reader.source.document import Span
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, factors_of

EQUALITIES = ("=", "≡", ":=")
INEQUALITIES = ("<", "<=", ">", ">=")
NO_UNKNOWNS = frozenset({"I", "e", r"\pi", r"\infty", r"\mathbf{0}", r"\mathbf{1}"})
_OPERATORS = ("derivative", "integral", "limit", "expectation", "at", "optimum")
_BRANCHING = frozenset({"|", "abs", "sign", "max", "min", "sqrt", "relu", "ReLU"})
IMPOSING = (Lead.SUPPOSES, Lead.CASE, Lead.DOUBTS)


class Role(Enum):
    """The value is what is said of a link that has nothing to check."""

    DEFINITION = "A definition."
    UPDATE = "An update."
    CONDITION = "A condition on the symbols."
    VALUE = "This gives a value to the quantity on the left."  # these two are judged where the note gives the means
    CONSTRAINT = "An equation or a bound that the symbols are to meet."
    CLAIM = "A claim."

    @property
    def is_tried(self) -> bool:
        return self in (Role.VALUE, Role.CONSTRAINT, Role.CLAIM)


@dataclass(eq=False)
class Derivation:
    """A chain in its place. Link `at` leads to `rows[at]`, has `roles[at]`, and is read under `scopes[at]`.

    `equations` are what it leaves for later links, and `slope` is its result set to zero, if that is a derivative.
    `theorem` is the one that it states or, if `is_proof`, helps to prove. `afterwards` is its section's last scope.
    """

    formula: Span
    rows: list[Phrase]
    comparisons: list[str]
    context: Context
    letters: ChainRoles
    head: Tree | None
    resumed: bool  # it goes on from an earlier display
    about: frozenset[str] = frozenset()
    cites: frozenset[str] = frozenset()
    theorem: Passage | None = None
    is_proof: bool = False
    is_split: bool = False  # one of its brackets is closed in the next formula or the prose
    is_general: bool = False  # it is said of all values
    defines_a_sign: bool = False  # its first link gives a formula for a standard one
    roles: dict[int, Role] = field(default_factory=dict)
    scopes: dict[int, Scope] = field(default_factory=dict)
    equations: list[Equation] = field(default_factory=list)
    slope: Equation | None = None
    afterwards: Scope = field(default_factory=Scope)

    def is_first(self, at: int) -> bool:
        """The second link of a range, such as 0 < P(B) < 1, stands on its own as the first does."""
        is_range = at == 2 == len(self.comparisons) and set(self.comparisons) <= set(INEQUALITIES)
        return (at == 1 or (is_range and self.roles[1] is not Role.CLAIM)) and not self.resumed


def is_operator(tree: Tree | None) -> bool:
    """Whether a side asks for something to be worked out, as a derivative or an integral does."""
    if tree is None:
        return False
    last = factors_of(tree.core.parts[0].core if tree.core.kind == "neg" else tree.core)[-1]
    is_spread = last.kind == "function" and last.text in ("variance", "covariance")
    return last.kind in _OPERATORS or is_spread or (last.kind == "call" and last.parts[0].text.endswith("'"))


def branching(*trees: Tree) -> list[Tree]:
    """The parts whose formula turns on a sign or an order, so that an inequality can settle an equation in them."""
    return [
        part
        for tree in trees
        for part in tree.walk()
        if part.kind in ("relation", "cases") or (part.parts[0] if part.kind == "call" else part).text in _BRANCHING
    ]


def is_constant(tree: Tree) -> bool:
    return tree.letters <= NO_UNKNOWNS


def has_probability(tree: Tree) -> bool:
    return any(map(variables.is_probability, tree.walk()))
