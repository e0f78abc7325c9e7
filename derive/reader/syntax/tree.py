"""The tree of one side of a link, still in the author's terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from derive.caching import cached


@dataclass(frozen=True, eq=False)
class Tree:
    """The kinds, with what `text` and `parts` hold:

    number      digits                    name        letter; the list of raised and the list of lowered indices
    label       an index that is no formula                                       list    items
    add, mul    terms; factors (`text` has the sign before each later factor)     neg, group, factorial
    transpose   the mark as typed, or nothing where dots in a row implied it
    div, pow    two operands              bars        | or ‖; inside, and the list of its subscripts
    function    its name; the list of subscripts, then arguments
    call        the separators; a name, then arguments                            entry   operand, indices
    reduction   sum, product, max, min, union or intersection; body, the list below the sign, the list above it
    derivative  ∂, d or ∇; operand, then a list (variable, order) for each variable  at      operand, a relation
    integral    body, variable, the list below, the list above                    limit   body, a relation
    between     body, the lower and the upper limit, as in [F]_a^b                differential  operand
    optimum     min, max, argmin or argmax; body, the list below
    expectation body, the list below, the list of conditions
    grid        a list for each row       tuple, set  the brackets and separators; items
    stack       body, index, first, last  cases       a list (value, conditions...) for each case
    relation    the comparison; two sides dots                                    span    the ends of the 1:t of x_{1:t}
    unread      its spelling; a label with the cause, then its letters
    joint       the name of a density; the events of which it is the joint density. The parser makes none.
    """

    kind: str
    text: str
    parts: tuple[Tree, ...]
    start: int
    end: int
    bold: bool = False

    @cached
    def raised(self) -> tuple[Tree, ...]:
        return self.parts[0].parts

    @cached
    def lowered(self) -> tuple[Tree, ...]:
        return self.parts[1].parts

    @cached
    def indices(self) -> tuple[Tree, ...]:
        return self.raised + self.lowered

    @property
    def is_letter(self) -> bool:
        """A name with no index."""
        return self.kind == "name" and not self.indices

    @property
    def is_word(self) -> bool:
        """Of a name that is spelt out, as rank is."""
        return len(self.text) > 1 and self.text.isalpha()

    @property
    def core(self) -> Tree:
        """The tree without brackets round it."""
        return self.parts[0].core if self.kind == "group" else self

    @cached
    def key(self) -> str:
        """Equal for trees that differ only in place, font or needless brackets. For a name it is LaTeX."""
        if self.kind == "group":
            return self.parts[0].key
        if self.kind == "name":
            raised, lowered = (",".join(index.key for index in part.parts) for part in self.parts)
            return self.text + (f"^{{({raised})}}" if raised else "") + (f"_{{{lowered}}}" if lowered else "")
        if self.kind in ("number", "label"):
            return self.text
        if self.kind == "add":
            return "(" + "+".join(part.key for part in self.parts).replace("+-", "-") + ")"
        if self.kind == "neg":
            return "-" + self.parts[0].key
        is_plain = self.kind in ("transpose", "derivative") or (self.kind == "mul" and not self.text.strip(" ·×*"))
        detail = "" if is_plain else self.text
        return f"{self.kind}{detail}({','.join(part.key for part in self.parts)})"

    def walk(self) -> tuple[Tree, ...]:
        """This tree and all within it, parents first."""
        return self._within

    @cached
    def _within(self) -> tuple[Tree, ...]:
        return (self, *(inner for part in self.parts for inner in part.walk()))

    @cached
    def _kinds(self) -> frozenset[str]:
        return frozenset(part.kind for part in self.walk())

    @cached
    def free_letters(self) -> frozenset[str]:
        """The letters that no sum within the tree binds."""
        own = frozenset({self.text} if self.kind == "name" else ())
        return own.union(*(part.free_letters for part in self.parts)) - bound_letters(self)

    @cached
    def names(self) -> tuple[Tree, ...]:
        return tuple(part for part in self.walk() if part.kind == "name")

    @cached
    def letters(self) -> frozenset[str]:
        return frozenset(name.text for name in self.names)

    def has(self, *kinds: str) -> bool:
        return not self._kinds.isdisjoint(kinds)

    def rewrite(self, change: Callable[[Tree], Tree | None]) -> Tree:
        """Replace the outermost parts for which `change` gives a tree."""
        if changed := change(self):
            return changed
        parts = tuple(part.rewrite(change) for part in self.parts)
        return self if parts == self.parts else Tree(self.kind, self.text, parts, self.start, self.end, self.bold)


def over(kind: str, *parts: Tree, text: str = "") -> Tree:
    """A tree that spans its parts. Made-up parts have no span."""
    placed = [part for part in parts if part.end]
    return Tree(kind, text, parts, min((p.start for p in placed), default=0), max((p.end for p in placed), default=0))


def letter(text: str, *lowered: Tree, bold: bool = False) -> Tree:
    return Tree("name", text, (over("list"), over("list", *lowered)), 0, 0, bold)


def number(value: int | str) -> Tree:
    return Tree("number", str(value), (), 0, 0)


def terms_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.core.parts if tree.core.kind == "add" else (tree.core,)


def factors_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.parts if tree.kind == "mul" else (tree,)


def relation(left: Tree, comparison: str, right: Tree) -> Tree:
    return over("relation", left, right, text=comparison)


def links_of(chain: Tree) -> Iterator[Tree]:
    """Those of 1 ≤ i < j."""
    if chain.kind == "relation":
        left, right = chain.parts
        yield from links_of(left)
        yield relation(left.parts[1] if left.kind == "relation" else left, chain.text, right)


def add_of(terms: Sequence[Tree]) -> Tree:
    return terms[0] if len(terms) == 1 else over("add", *terms) if terms else number(0)


def mul_of(factors: Sequence[Tree], signs: str = "") -> Tree:
    if len(factors) < 2:
        return factors[0] if factors else number(1)
    return over("mul", *factors, text=signs or " " * (len(factors) - 1))


def bound_letters(tree: Tree) -> frozenset[str]:
    if tree.kind == "stack":
        return frozenset({tree.parts[1].text})
    if tree.kind != "reduction":
        return frozenset()
    return frozenset(name.text for name in running_in(tree.parts[1]))


def running_in(below: Tree) -> tuple[Tree, ...]:
    """What runs under a summation sign. In `n : y_n = k`, the second item is a condition on the first."""
    found: tuple[Tree, ...] = ()
    for item in below.parts:
        earlier = {name.text for name in found}
        found += tuple(
            name
            for name in running_names(item)
            if earlier.isdisjoint(name.letters) and not (found and item.has("call"))
        )
    return found


def running_names(item: Tree) -> tuple[Tree, ...]:
    """What runs in one item under a summation sign: i in `i`, `i = 1`, `i ∈ S`, `j ≠ i` and `1 ≤ i ≤ n`."""
    if item.kind == "relation":
        left, right = item.parts
        if left.kind == "relation":
            return running_names(left.parts[1]) + running_names(left)
        return running_names(left) or (running_names(right) if left.kind == "number" else ())
    if item.kind in ("mul", "tuple"):
        return tuple(name for part in item.parts for name in running_names(part))
    return (item,) if item.kind == "name" else ()
