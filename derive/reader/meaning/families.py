"""Families with independent members: the mean of a product over them, and the variance of a sum."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import product

from derive.language.calculus import Reduction, Where
from derive.language.expr import ONE, Constant, Div, Expr, Kind, Member, Mul, Neg, Symbol
from derive.language.matrices import Apply
from derive.language.node import Node
from derive.reader.meaning import symbols
from derive.reader.meaning.randomness import are_apart, law_of, random_letters
from derive.reader.meaning.scope import without_hat
from derive.reader.meaning.world import World
from derive.reader.prose.lexicon import Trait


def mean_of_product(world: World, value: Expr, mean: Callable[[Expr], Expr]) -> Expr | None:
    """The exponential of a sum is a product too."""
    if not value.is_scalar or not (families := _independent(world, value)):
        return None
    if isinstance(value, Apply) and value.function == "exp" and (total := _as_sum(value.arguments[0], families)):
        value = replace(total, body=Apply("exp", (total.body,)), operation="product")
    if not (isinstance(value, Reduction) and value.operation == "product" and _is_memberwise(value, families)):
        return None
    return replace(value, body=mean(value.body)) if _others_are_fixed(world, value, families) else None


def variance_of_sum(world: World, value: Expr, variance: Callable[[Expr], Expr]) -> Expr | None:
    families = _independent(world, value)
    total = _as_sum(value, families) if families else None
    if total is None or not _is_memberwise(total, families) or not _others_are_fixed(world, value, families):
        return None
    return replace(total, body=variance(total.body))


def _independent(world: World, value: Expr) -> list[Symbol]:
    """Its random families, if the note says that all their members are independent."""
    if not any(isinstance(part, Reduction) for part in value.walk()):
        return []
    random = random_letters(world)
    uses = [use for use in world.uses.values() if use.name.text in random and use.symbol in value.free_symbols]
    uses = [use for use in uses if use.symbol.axes and use.symbol.kind is Kind.REAL]
    is_stated = all(are_apart(world, one.name, other.name) for one, other in product(uses, repeat=2))
    return [use.symbol for use in uses if is_stated]


def _others_are_fixed(world: World, value: Expr, families: Collection[Symbol]) -> bool:
    """A random factor that all the terms share would tie them together."""
    random, others = random_letters(world), value.free_symbols.difference(families)
    names = [
        use.name
        for use in world.uses.values()
        if use.name.text in random and use.symbol in others and use.symbol.kind is Kind.REAL
    ]
    are_estimates = any(name.text != without_hat(name.text) for name in names)
    if are_estimates or any(law_of(world, name) or Trait.RANDOM in symbols.traits_of(world, name) for name in names):
        return False
    return all(world.custom(f"{name.key} not random", name) for name in names)


def _as_sum(value: Expr, families: Collection[Symbol]) -> Reduction | None:
    """With its sign and its constant factors moved inside."""
    if isinstance(value, Reduction):
        return value if value.operation == "sum" and not isinstance(value.body, Where) else None
    moving = [part for part in value.children if not part.free_symbols.isdisjoint(families)]
    is_linear = isinstance(value, Mul | Neg) or (isinstance(value, Div) and moving == [value.numerator])
    if not is_linear or len(moving) != 1 or not isinstance(moving[0], Expr):
        return None
    total = _as_sum(moving[0], families)
    if total is None or total.variable in value.free_symbols:
        return None
    return replace(total, body=value.map(lambda part: total.body if part == moving[0] else part))


def _is_memberwise(whole: Reduction, families: Collection[Symbol]) -> bool:
    """Whether each of its finitely many terms has its own member of each family, and no other."""

    def is_own(part: Node) -> bool:
        if isinstance(part, Member) and part.family in families:
            return part.indices == (whole.variable,)
        return part not in families and whole.variable not in part.binds and all(map(is_own, part.children))

    is_finite = whole.low == ONE and whole.high != Constant("infinity")
    return is_finite and not isinstance(whole.body, Where) and is_own(whole.body)
