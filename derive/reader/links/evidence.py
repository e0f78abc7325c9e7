"""Whether a link that fails is closed: whether the note has said all there is to know about its two sides."""

from __future__ import annotations

from dataclasses import dataclass

from derive.language.calculus import Arbitrary, Expectation
from derive.language.expr import Expr, Kind, Symbol
from derive.reader.meaning.models import Model
from derive.reader.meaning.world import Use, World
from derive.reader.prose.cues import Trait
from derive.reader.syntax.tree import Tree, factors_of, terms_of

_NEAR = 800  # characters within which a declaration still counts after a heading
_OPERATORS = ("derivative", "integral", "limit", "expectation", "at", "optimum")


@dataclass(frozen=True)
class Unknowns:
    """The symbols, arbitrary functions and arbitrary laws on each side, by name."""

    left: frozenset[str]
    right: frozenset[str]
    declared: frozenset[str]
    opaque: frozenset[str]

    @property
    def lopsided(self) -> frozenset[str]:
        return self.left ^ self.right

    @property
    def is_nested(self) -> bool:
        return self.left <= self.right or self.right <= self.left

    @property
    def all_declared(self) -> bool:
        return self.left | self.right <= self.declared

    @property
    def names_left(self) -> bool:
        """The left side is something with no value, which the right side does not mention."""
        return bool(self.opaque & self.left) and not self.opaque & self.left & self.right


def _opaque(value: Expr) -> set[str]:
    functions = {part.name for part in value.walk() if isinstance(part, Arbitrary)}
    laws = [part for part in value.walk() if isinstance(part, Expectation) and not part.law]
    return functions | {f"the law of {variable.name}" for part in laws for variable in part.variables}


def _is_unknown(symbol: Symbol, model: Model) -> bool:
    """A count is an unknown too, unless it is only a size or an index."""
    if symbol.kind is Kind.INDEX and not symbol.axes:
        return bool(model.world.knows("outcome", symbol.name))
    return symbol.kind is not Kind.SIZE or (
        all(symbol not in side.free_symbols for side in _real(model)) and not _is_limit(symbol, model)
    )


def _real(model: Model) -> list[Symbol]:
    return [symbol for symbol in model.claim.free_symbols if symbol.kind is not Kind.SIZE]


def _is_limit(symbol: Symbol, model: Model) -> bool:
    return any(symbol in end.free_symbols for ends in model.world.ranges.values() for end in ends)


def unknowns(model: Model) -> Unknowns:
    world = model.world
    opaque = [_opaque(side) for side in (model.left, model.right)]
    left, right = (
        frozenset(names | {symbol.name for symbol in side.free_symbols if _is_unknown(symbol, model)})
        for names, side in zip(opaque, (model.left, model.right), strict=True)
    )
    lopsided = left ^ right
    made_up = {symbol.name for symbol in model.claim.free_symbols} - {use.symbol.name for use in world.uses.values()}
    declared = made_up | {
        use.symbol.name for use in world.uses.values() if _is_free(use, world, use.symbol.name in lopsided)
    }
    scope = world.scope
    for name in opaque[0] & opaque[1]:
        said = scope.declarations.get(name)
        is_general = name in scope.functions or said is not None or name.startswith("the law")
        declared |= {name} if is_general and not (said and Trait.SPECIAL in said.traits) else set()
    return Unknowns(left, right, frozenset(declared), frozenset(opaque[0] | opaque[1]))


def _is_free(use: Use, world: World, is_lopsided: bool) -> bool:
    """Whether the note declares the symbol as one that can be anything of its kind."""
    declared = use.declaration
    now = world.scope.now
    if declared is None or not (declared.moment.is_fresh(now) or 0 < now.offset - declared.moment.offset < _NEAR):
        return False
    return not (is_lopsided and not declared.traits.isdisjoint((Trait.PARTICULAR, Trait.SPECIAL)))


def dropped_terms(left: Tree, right: Tree) -> list[Tree] | None:
    """The terms that the right side leaves out of the left, if that is their whole difference."""
    left, right = left.core, right.core
    if left.key == right.key:
        return []
    kept = {term.key for term in terms_of(right)}
    if left.kind == "add" and kept < {term.key for term in left.parts}:
        return [term for term in left.parts if term.key not in kept]
    if not left.parts or (left.kind, len(left.parts)) != (right.kind, len(right.parts)) or left.kind == "name":
        return None
    found = [dropped_terms(*pair) for pair in zip(left.parts, right.parts, strict=True)]
    return None if None in found else [term for terms in found if terms for term in terms] or None


def is_operator(tree: Tree | None) -> bool:
    """Whether a side asks for something to be worked out, as a derivative or an integral does."""
    if tree is None:
        return False
    core = tree.core.parts[0].core if tree.core.kind == "neg" else tree.core
    last = factors_of(core)[-1]
    return (
        last.kind in _OPERATORS
        or (last.kind == "function" and last.text in ("variance", "covariance"))
        or (last.kind == "call" and last.parts[0].text.endswith("'"))
    )
