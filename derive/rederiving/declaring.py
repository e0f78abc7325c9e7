"""A script's symbols, with the assumptions that can be built into them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from derive.bridge import CannotTranslate
from derive.bridge.writer import ASSUMPTIONS, Writer
from derive.language.build import infinity
from derive.language.calculus import Derivative, Limit
from derive.language.definitions import Call
from derive.language.expr import ONE, ZERO, Filled, Kind, Relation, Statement, Symbol
from derive.language.node import Node
from derive.language.statements import Equivalent, Property, Quality
from derive.rederiving.goals import Goal

SIGNS = {Quality.POSITIVE: "positive", Quality.NONNEGATIVE: "nonnegative"}


def as_property(assumption: Statement) -> Property | None:
    """The assumption as a property of one symbol, if it is one."""
    match assumption:
        case Property(_, Symbol()):
            return assumption
        case Relation(">" | ">=" as sign, Symbol() as symbol, zero) if zero in (ZERO, Filled(ZERO.value, symbol.shape)):
            return Property(Quality.POSITIVE if sign == ">" else Quality.NONNEGATIVE, symbol)
    return None


def built_in(goals: Sequence[Goal]) -> dict[Symbol, Quality]:
    """For each symbol at most one quality: one that a declaration can give, and that every goal about it assumes."""
    bound = {symbol for goal in goals for part in goal.parts for symbol in _moved_by(part)}
    trees = [tree for goal in goals for tree in (goal.claim, *goal.assumptions)]
    bound |= {symbol for tree in trees for symbol in _substituted(tree)}
    varied = {symbol for goal in goals for symbol in _varied(goal)}
    found: dict[Symbol, Quality] = {}
    facts = (as_property(each) for goal in goals for each in goal.assumptions)
    for fact in (fact for fact in facts if fact is not None):
        symbol = fact.subject
        assert isinstance(symbol, Symbol)
        is_free = symbol not in varied and not symbol.axes and symbol.kind is Kind.REAL
        can_declare = {
            **dict.fromkeys(SIGNS, True),
            Quality.PROBABILITY: is_free and symbol.is_scalar,
            Quality.SYMMETRIC: is_free and not symbol.is_scalar,
            Quality.POSITIVE_DEFINITE: is_free and not symbol.is_scalar,
        }
        always = all(fact in map(as_property, goal.assumptions) for goal in goals if symbol in goal.symbols)
        if always and can_declare.get(fact.quality) and symbol not in bound:
            found.setdefault(symbol, fact.quality)
    return found


def root_of(definite: Symbol) -> Symbol:
    """The triangular L for which the matrix is L Lᵀ."""
    return Symbol(f"root {definite.name}", definite.dims)


def _moved_by(part: Node) -> tuple[Symbol, ...]:
    """A bound variable leaves the range that is assumed of the free one, except on its way up to infinity."""
    return () if isinstance(part, Limit) and part.point == infinity else part.binds


def _substituted(tree: Node) -> Iterator[Symbol]:
    """Parameters that a definition reaches only through another name, and that therefore stand for any argument."""
    for call in tree.walk():
        if isinstance(call, Call):
            hidden = (part.hidden_symbols for part in call.definition.body.walk() if isinstance(part, Call))
            yield from frozenset().union(*hidden).intersection(call.definition.parameters)
            yield from _substituted(call.definition.body)


def _varied(goal: Goal) -> Iterator[Symbol]:
    """These must stay plain symbols: SymPy differentiates by them, takes their limit, or may solve for them."""
    for part in goal.parts:
        yield from (part.symbol,) if isinstance(part, Derivative) else part.binds
    if isinstance(goal.claim, Equivalent):
        for side in (goal.claim.left, goal.claim.right):
            if isinstance(side, Relation) and isinstance(side.left, Symbol):
                yield side.left
                if not side.left.is_scalar and side.left.is_square:  # see `checks._solution`
                    yield from (each for each in side.right.free_symbols if each.shape == side.left.shape)


def declarations(writer: Writer, qualities: Mapping[Symbol, Quality]) -> Iterator[str]:
    """A line for each size, symbol and unknown function that the writer has met."""
    if sizes := {writer.name(size): value for size, value in writer.sizes.items() if size in writer.symbols}:
        yield f"{', '.join(sizes)} = {', '.join(map(str, sizes.values()))}"
    roots = {root_of(symbol): symbol for symbol, quality in qualities.items() if quality is Quality.POSITIVE_DEFINITE}
    for symbol in dict.fromkeys([roots.get(symbol, symbol) for symbol in writer.symbols]):
        if symbol in roots.values():
            root = writer.name(root_of(symbol))
            yield f'{root} = triangular("{root}", {writer.text(symbol.dims[0])})'
            yield f"{writer.name(symbol)} = {root} * {root}.T"
        elif symbol not in writer.sizes:
            yield f"{writer.name(symbol)} = {_unknown(symbol, qualities.get(symbol), writer)}"
    for name in writer.functions.values():
        yield f'{name} = sp.Function("{name}", real=True)'


def _unknown(symbol: Symbol, quality: Quality | None, writer: Writer) -> str:
    name, rows = writer.name(symbol), writer.text(symbol.dims[0])
    writer.require_explicit(symbol.name, *symbol.axes, *symbol.dims)
    if len(symbol.axes) > 1:
        raise CannotTranslate("no script declares a family with several indices")
    match quality:
        case Quality.PROBABILITY:
            return f'probability("{name}")'
        case Quality.SYMMETRIC:
            return f'symmetric("{name}", {rows})'
    facts = [
        f"{fact}=True" for fact in dict.fromkeys([*ASSUMPTIONS[symbol.kind], *([SIGNS[quality]] if quality else [])])
    ]
    if symbol.is_scalar and not symbol.axes:
        return f'sp.Symbol("{name}", {", ".join(facts) or "real=True"})'
    shape = symbol.axes if symbol.is_scalar else symbol.dims[: 1 + (symbol.dims[1] != ONE)]
    arguments = ", ".join([*map(writer.text, shape), *facts])
    if symbol.is_scalar or not symbol.axes:
        return f'matrix("{name}", {arguments})'
    return f'[matrix(f"{name}[{{_}}]", {arguments}) for _ in range({writer.text(symbol.axes[0])})]'
