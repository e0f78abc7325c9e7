"""The model of a probability or a variance leaves out 0, and random trials miss the end of any range.

Most claims hold there by continuity. A strict comparison, a jump or a limit need not.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction

from derive.judge import Judgement, Verdict, judge
from derive.language.calculus import Arbitrary
from derive.language.definitions import substitute, unfold
from derive.language.expr import Expr, Filled, Inverse, Kind, Relation, Statement, Symbol, as_expr
from derive.language.jumps import is_strict, jumps, passes_to_a_limit
from derive.language.node import Node
from derive.language.printing import text
from derive.language.statements import Property, Quality
from derive.reader.compare.bench import Bench
from derive.reader.meaning.models import Model
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.world import Use
from derive.reader.prose.lexicon import Trait

_RANGES = (Quality.PROBABILITY, Quality.NONNEGATIVE, Quality.POSITIVE, Quality.POSITIVE_DEFINITE)


def needs_weights_above_zero(model: Model) -> bool:
    """Whether the link could fail where an outcome has no chance, or lies outside the set that is summed over."""
    unknowns = (own for part in _sharp_parts(model) for own in part.walk() if isinstance(own, Arbitrary | Symbol))
    return any(own.name in model.world.weights for own in unknowns)


def avoided(bench: Bench, model: Model, judgement: Judgement) -> Iterator[str]:
    """Words that complete "It holds only …", for each end at which a confirmed link fails."""
    is_sampled = judgement.verdict is not Verdict.PROVED
    sharp = [model.claim] if model.world.mentions("limit") else _sharp_parts(model)
    at_stake = {symbol for part in sharp for symbol in part.free_symbols}
    if passes_to_a_limit(model.claim):
        at_stake |= {symbol for symbol in model.claim.free_symbols if symbol.is_scalar and not symbol.axes}
    for use in model.world.uses.values():
        if (symbol := use.symbol) not in at_stake or symbol.kind is not Kind.REAL:
            continue
        others = [known for known in model.assumptions if not _is_range_of(symbol, known)]
        for end in _closed_ends(use, model, is_sampled=is_sampled):
            at_end = {symbol: end}
            if symbol.axes:  # no value stands for a whole family
                yield f"where no {use.name.key} is {text(end)}"
            elif not symbol.is_scalar and symbol.is_square and Trait.VARIANCE in _traits(use):
                if _needs_full_rank(bench, model, symbol, others):
                    yield f"where {use.name.key} is not singular"
            elif bench.look(substitute(model.claim, at_end), [substitute(own, at_end) for own in others]) is False:
                yield f"where {use.name.key} is not {text(end)}"


def _sharp_parts(model: Model) -> list[Node]:
    return [unfold(model.claim)] if is_strict(model.claim) else [*jumps(model.claim)]


def _is_range_of(symbol: Symbol, known: Statement) -> bool:
    return isinstance(known, Property) and known.quality in _RANGES and known.subject == symbol


def _needs_full_rank(bench: Bench, model: Model, covariance: Symbol, others: list[Statement]) -> bool:
    """Who writes an inverse says that there is one."""
    if Inverse(covariance) in model.claim.walk():
        return False
    weaker = [*others, Property(Quality.POSITIVE_SEMIDEFINITE, covariance)]
    found = judge(model.claim, weaker, seed=bench.seed)
    return not found.verdict.holds or any(covariance in own.free_symbols for own in {*found.conditions} - {*weaker})


def _traits(use: Use) -> Mapping[Trait | Quality, Origin]:
    return use.declaration.traits if use.declaration else {}


def _closed_ends(use: Use, model: Model, *, is_sampled: bool) -> Iterator[Expr]:
    symbol, traits = use.symbol, _traits(use)
    stated = {trait for trait, origin in traits.items() if origin.is_stated(model.world.scope.now)}
    numbers = [0] * (is_sampled and Property(Quality.NONNEGATIVE, symbol) in model.assumptions)
    is_matrix = not symbol.is_scalar and symbol.is_square  # positive entries do not keep it from being singular
    open_ends = (Trait.DEFINITE, Quality.INVERTIBLE, *[Trait.ABOVE_ZERO] * (not is_matrix))
    numbers += [0] * (Trait.MAY_BE_ZERO in traits and stated.isdisjoint(open_ends))
    if Property(Quality.PROBABILITY, symbol) in model.assumptions:
        numbers += (end for end, trait in enumerate((Trait.ABOVE_ZERO, Trait.BELOW_ONE)) if trait not in stated)
    yield from (as_expr(end) if symbol.is_scalar else Filled(Fraction(end), symbol.shape) for end in numbers)
    for known in model.assumptions if is_sampled and symbol.is_scalar else ():
        if isinstance(known, Relation) and known.comparison in ("<=", ">=") and symbol in (known.left, known.right):
            yield from (side for side in (known.left, known.right) if not side.free_symbols)
