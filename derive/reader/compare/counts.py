"""A limit of a sum or a matrix's exponent is modelled as at least 1. The note may let its letter go lower."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.calculus import Reduction
from derive.language.definitions import substitute, unfold
from derive.language.expr import ZERO, Expr, Kind, Member, Statement, Symbol
from derive.language.node import Node
from derive.language.statements import Property, Quality
from derive.reader.compare.bench import Bench
from derive.reader.meaning.models import Model
from derive.reader.meaning.scope import Equation, Scope
from derive.reader.meaning.world import Use
from derive.reader.prose.lexicon import Trait

_RANGED = (
    Trait.BOUNDED,
    Trait.RANGED,
    Trait.DESCRIBED,
    Trait.NEGATIVE,
    Quality.NONNEGATIVE,
    Quality.BINARY,
    Quality.SIGN,
)


def avoided(bench: Bench, model: Model) -> Iterator[str]:
    """Words that complete "It holds only …", for each such letter at whose lower values a confirmed link fails."""
    for symbol in sorted(model.claim.free_symbols, key=lambda own: own.name):
        # Its formula was set aside, so nothing is known of its value.
        is_unread = model.world.knows("only a size", symbol.name) and model.world.scope.has_unread_formula(symbol.name)
        if is_unread and not _needs_a_member(model, symbol) and _fails_at(bench, model, symbol, ZERO):
            yield f"where {symbol.name} is at least 1"
    for use in model.world.uses.values():
        symbol = use.symbol
        if symbol.axes or symbol not in model.claim.free_symbols:
            continue
        values = _lower_values(use, model) if symbol.kind is Kind.SIZE else []
        fails = (
            values and not _needs_a_member(model, symbol) and any(_fails_at(bench, model, symbol, at) for at in values)
        )
        if fails or (
            symbol.kind is Kind.INDEX and _may_be_zero(use, model.world.scope) and _is_set_against_a_sum(model, symbol)
        ):
            yield f"where {use.name.key} is at least 1"


def _may_be_zero(index: Use, scope: Scope) -> bool:
    traits = index.declaration.traits if index.declaration else {}
    bounds = (known for known in scope.bounds if known.origin.reaches(scope.now))
    is_from_zero = any([tree.key for tree in known.trees] == ["0", index.name.key] for known in bounds)
    return is_from_zero or Trait.RANGED in traits or Quality.NONNEGATIVE in traits


def _is_set_against_a_sum(model: Model, index: Symbol) -> bool:
    """Whether it picks from a family that is also summed from its first member, and so was taken to lie in that sum."""
    members = [part for part in unfold(model.claim).walk() if isinstance(part, Member)]
    picked = {own.family for own in members if index in own.indices}
    return any(own.family in picked and not {*own.indices} & model.claim.free_symbols for own in members)


def _lower_values(use: Use, model: Model) -> list[Expr]:
    """0, and minus the letter for all negative ones. What the note states of it is checked at each."""
    said, symbol = use.declaration, use.symbol
    traits = said.traits if said else {}
    is_whole = said is not None and said.kind is Kind.SIZE and Quality.NONNEGATIVE not in traits
    if (is_whole and Trait.MAY_BE_ZERO not in traits) or Quality.POSITIVE in traits:
        return []
    is_ranged = said is not None and (said.kind is Kind.INTEGER or Quality.POSITIVE in said.denied)
    is_ranged |= not traits.keys().isdisjoint(_RANGED) or _is_given_values(use, model.world.scope)
    if any(_counts_members(symbol, part) for part in unfold(model.claim).walk()):
        return [ZERO] * is_ranged  # "the number of samples" alone does not allow for none
    may_be_negative = is_ranged and not is_whole and Quality.NONNEGATIVE not in traits
    return [ZERO] * (is_ranged or Trait.MAY_BE_ZERO in traits) + [-symbol] * may_be_negative


def _is_given_values(use: Use, scope: Scope) -> bool:
    key = use.name.key
    values = [known.body.tree for known in scope.definitions_of(use.name.text) if known.head.key == key][:1]
    if values and values[0] and values[0].key.isdigit():
        return int(values[0].key) < 1
    stated = (known for known in (*scope.bounds, *scope.conditions) if known.origin.reaches(scope.now))
    has_law = key in scope.laws and scope.laws[key].origin.reaches(scope.now)
    return bool(values) or has_law or any(_is_about(key, known) for known in stated)


def _is_about(key: str, known: Equation) -> bool:
    """Not where it is only the end of another letter's range, as in i ≤ n, or of a sum."""
    if len(known.trees) < 2 or any(tree.has("reduction") for tree in known.trees):
        return False
    lesser = known.trees[known.comparison in (">", ">=")]
    return known.letters == {key} or (lesser.key == key and known.comparison != "=")


def _counts_members(count: Symbol, part: Node) -> bool:
    return isinstance(part, Symbol) and any(count in axis.free_symbols for axis in part.axes)


def _needs_a_member(model: Model, count: Symbol) -> bool:
    """Whether the link has no meaning at 0: it is the size of a vector, or a member of its family is picked."""
    claim = unfold(model.claim)
    totals = (
        known.subject
        for known in model.assumptions
        if isinstance(known, Property) and known.quality in (Quality.SUMS_TO_ONE, Quality.ONE_HOT)
    )
    sizes = [size for part in claim.walk() if isinstance(part, Expr) for size in part.shape]
    sizes += (own.upto for own in claim.free_symbols if own.upto)
    picked = (part.family for part in _outside_sums(claim) if isinstance(part, Member))
    is_size = any(count in size.free_symbols for size in sizes)
    return is_size or any(_counts_members(count, family) for family in (*totals, *picked))


def _outside_sums(tree: Node) -> Iterator[Node]:
    yield tree
    for child in () if isinstance(tree, Reduction) else tree.children:
        yield from _outside_sums(child)


def _fails_at(bench: Bench, model: Model, count: Symbol, value: Expr) -> bool:
    """Who writes a sum says that its range is not reversed by more than the one step that empties it."""
    claim = unfold(model.claim)
    sums = (part for part in _outside_sums(claim) if isinstance(part, Reduction))
    stated: list[Statement] = [*model.assumptions, *(own.high >= own.low - 1 for own in sums)]
    moved = [substitute(known, {count: value}) for known in stated]
    if any(not known.free_symbols and bench.look(known, []) is False for known in moved):
        return False
    return bench.look(substitute(claim, {count: value}), [known for known in moved if known.free_symbols]) is False
