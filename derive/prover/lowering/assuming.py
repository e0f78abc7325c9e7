"""Taking on assumptions. One that the prover cannot use is left out, which can only lose a proof."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from derive.language.calculus import Arbitrary, Expectation
from derive.language.expr import ONE, Expr, Kind, Member, Mul, Relation, Statement, Symbol
from derive.language.matrices import Identity
from derive.language.node import Node
from derive.language.statements import All, ForEach, Property, Quality, Regular
from derive.prover import trees
from derive.prover.budget import Contradiction, Unsupported
from derive.prover.deciding import learning
from derive.prover.forms import contraction, heads
from derive.prover.forms.facts import FIRST_LEMMA, LOCAL, Fact, Metric, Signs, Sources
from derive.prover.forms.form import Tensor
from derive.prover.lowering import meaning
from derive.prover.lowering.context import Context
from derive.prover.lowering.meaning import Saying, Subject
from derive.prover.lowering.site import Site
from derive.prover.rules import functions, matrices, raising

Numbered = tuple[Statement, Sources]


def relevant(claim: Node, assumptions: Sequence[Statement]) -> list[Numbered]:
    """The assumptions that share a symbol with the claim or with each other. Sharing only a size does not count."""
    parts = [(part, frozenset({place})) for place, whole in enumerate(assumptions) for part in split(whole)]
    waiting = {place: _links(statement) for place, (statement, _) in enumerate(parts)}
    names = {part.name for part in trees.parts(claim) if isinstance(part, Arbitrary)}
    for place, (statement, _) in enumerate(parts):
        if isinstance(statement, Regular) and statement.function.name in names:
            waiting[place] = frozenset()
    means = [part for part in trees.parts(claim) if isinstance(part, Expectation) and not part.law]
    symbols = {*claim.free_symbols, *(variable for mean in means for variable in mean.variables)}
    while found := [place for place, links in waiting.items() if not links or not links.isdisjoint(symbols)]:
        for place in found:
            symbols |= parts[place][0].free_symbols
            del waiting[place]
    return [item for place, item in enumerate(parts) if place not in waiting]


def _links(statement: Statement) -> frozenset[Symbol]:
    symbols = statement.free_symbols
    for unimportant in ((Kind.SIZE, Kind.INDEX), (Kind.SIZE,)):
        if found := frozenset(symbol for symbol in symbols if symbol.kind not in unimportant or symbol.axes):
            return found | _sizes_as_values(statement)
    return symbols


def _sizes_as_values(statement: Statement) -> frozenset[Symbol]:
    sides = (statement.left, statement.right) if isinstance(statement, Relation) else ()
    return frozenset(side for side in sides if isinstance(side, Symbol))


def split(statement: Statement) -> Iterator[Statement]:
    match statement:
        case All(statements):
            for part in statements:
                yield from split(part)
        case ForEach(body, variable):
            for part in split(body):
                whole = _of_family(part, variable)
                yield ForEach(part, variable) if whole is None else whole
        case _:
            yield statement


def _of_family(statement: Statement, index: Symbol) -> Statement | None:
    """A property of each member is a property of the family, unless it would then be read across the members."""
    match statement:
        case Property(quality, Member(family, (own,))) if own == index and family.axes == (index.upto,):
            across = quality in (Quality.SUMS_TO_ONE, Quality.ONE_HOT) and family.is_scalar
            return None if across else Property(quality, family)
    return None


def assume(
    context: Context, assumptions: Sequence[Numbered], keep: frozenset[Symbol], premises: Sequence[Numbered] = ()
) -> None:
    """An equation that gives a symbol's value is used by substitution, unless the symbol is one to `keep`.

    A premise is part of the claim, so the conditions that it needs are listed.
    """
    rest = [item for item in (*premises, *assumptions) if not _define(context, *item, keep)]
    for statement, sources in rest:
        if isinstance(statement, Property) and isinstance(statement.subject, Symbol):
            context.declared.setdefault(statement.subject, {})[statement.quality] = sources
    for statement, sources in sorted(rest, key=lambda item: _stage(item[0])):
        with context.space.facts.apart() as used:
            used |= sources
            try:
                take(statement, Site(context, of_claim=not sources, masked=LOCAL in sources))
            except Contradiction:
                context.contradicting |= used
                raise
            except Unsupported:
                continue
    for symbol, (_, sources) in context.defined.items():
        if not sources:
            context.value(symbol, context.site)  # a premise that is defined nowhere must not be passed over


def _stage(statement: Statement) -> int:
    """Signs first, as they decide how the rest is lowered."""
    while isinstance(statement, ForEach):
        statement = statement.body
    if isinstance(statement, Regular):
        return 1
    if isinstance(statement, Property):
        return 0 if isinstance(statement.subject, Symbol) else 2
    return 3 if not isinstance(statement, Relation) or statement.comparison == "=" else 1


def _define(context: Context, statement: Statement, sources: Sources, keep: frozenset[Symbol]) -> bool:
    if not isinstance(statement, Relation) or statement.comparison != "=":
        return False
    for symbol, value in ((statement.left, statement.right), (statement.right, statement.left)):
        if isinstance(symbol, Symbol) and symbol not in context.defined and symbol not in keep and not symbol.axes:
            whole = symbol.kind is Kind.REAL or all(own.kind is not Kind.REAL for own in value.free_symbols)
            if whole and symbol not in _reach(context, value):
                context.defined[symbol] = (value, sources)
                return True
    return False


def _reach(context: Context, expr: Expr) -> set[Symbol]:
    found: set[Symbol] = set()
    waiting = set(expr.free_symbols)
    while waiting:
        found |= waiting
        waiting = {
            own for symbol in waiting if symbol in context.defined for own in context.defined[symbol][0].free_symbols
        }
        waiting -= found
    return found


def take(statement: Statement, site: Site) -> None:
    """Learn a statement. Its own conditions are the claim's if the site is, and else follow from its truth."""
    context = site.context
    if isinstance(statement, Regular):  # the rest of what it says comes as lemmas
        statement = statement.constant >= 0
    is_lemma = any(place <= FIRST_LEMMA for place in context.space.facts.used)
    found = list(meaning.sayings(statement, site))
    inner = site
    while isinstance(statement, ForEach):
        inner = meaning.each(statement.variable, inner)
        statement = statement.body
    if isinstance(statement, Property) and statement.quality in CONSEQUENCES:
        found += CONSEQUENCES[statement.quality](Subject(statement.subject, inner))
    found += _other_side(statement, inner)
    if site.of_claim:
        context.absorb(site.demands)
    else:
        context.take_as_given(site.demands)
    sources = frozenset(context.space.facts.used)
    for saying in found:
        if isinstance(saying, Metric):
            form, indices = saying.matrix
            learning.learn_metric(Metric(Tensor(heads.refreshed(form), indices), saying.strict, sources))
        elif is_lemma:  # it is a bound to add up, and its consequences would only cost work
            learning.note(Fact(heads.refreshed(saying.form), saying.signs, sources | context.space.facts.used))
        else:
            learning.learn(heads.refreshed(saying.form), saying.signs, sources | context.space.facts.used)


def _other_side(statement: Statement, site: Site) -> list[Saying]:
    """AB = I gives BA = I, for square matrices."""
    match statement:
        case Relation("=", Mul((first, second)), Identity() as one) if first.is_square and second.is_square:
            return list(meaning.sayings(Relation("=", Mul((second, first)), one), site))
    return []


def _binary(x: Subject) -> list[Saying]:
    return [Fact(x.form, Signs.NONNEGATIVE), Fact(1 - x.form, Signs.NONNEGATIVE)]


def _sign(x: Subject) -> list[Saying]:
    return [
        Fact(x.form, Signs.NONZERO),
        Fact(raising.reciprocal(x.form) - x.form, Signs.ZERO),
        Fact(x.form - functions.absolute_by_parts(x.form) * x.form, Signs.ZERO),
        *(Fact(1 + x.form * way, Signs.NONNEGATIVE) for way in (1, -1)),
    ]


def _one_hot(x: Subject) -> list[Saying]:
    (index,) = x.indices or x.members
    other = x.space.index(index.range)
    both = x.form * contraction.rename(x.form, {index: other})
    return [*_binary(x), Fact(both - x.form * x.identity((index, other)), Signs.ZERO)]


def _invertible(x: Subject) -> list[Saying]:
    if not x.indices:
        return []
    if set(x.form.running) <= set(x.indices):
        x.space.facts.invertible.append((x.matrix, frozenset(x.space.facts.used)))
    if len(x.form) > 1:
        return []
    flipped = matrices.transposed(x.matrix)
    return [Metric(matrices.times(*pair), strict=True) for pair in ((flipped, x.matrix), (x.matrix, flipped))]


def _positive_definite(x: Subject) -> list[Saying]:
    if not x.indices:
        return []
    if set(x.form.running) <= set(x.indices):
        x.space.facts.invertible.append((x.matrix, frozenset(x.space.facts.used)))
    return [Fact(contraction.entry(x.matrix, x.indices[0], x.indices[0]), Signs.POSITIVE)]


def _semidefinite(x: Subject) -> list[Saying]:
    return [Fact(contraction.entry(x.matrix, *x.indices[:1] * 2), Signs.NONNEGATIVE)]


def _nonnegative(x: Subject) -> list[Saying]:
    """Of a diagonal matrix, whose entries are δᵢⱼ dᵢ, this is what says that dᵢ ≥ 0."""
    return _semidefinite(x) if len(x.indices) == 2 and x.indices[0].range == x.indices[1].range else []


def _descending(x: Subject) -> list[Saying]:
    if not x.indices:
        return []
    places = (x.space.pin(x.space.one), x.indices[0], x.space.pin(x.indices[0].count))
    first, each, last = (contraction.entry(x.matrix, place, place) for place in places)
    return [Fact(first - each, Signs.NONNEGATIVE), Fact(each - last, Signs.NONNEGATIVE)]


def _orthonormal(x: Subject) -> list[Saying]:
    if ONE in x.expr.shape:
        return []
    if x.indices[0].range != x.indices[1].range:
        return [Fact(x.indices[0].count - x.indices[1].count, Signs.NONNEGATIVE)]
    form, ends = matrices.times(x.matrix, matrices.transposed(x.matrix))
    volume = matrices.determinant(x.matrix)
    return [
        Fact(form - x.identity(ends), Signs.ZERO),
        Fact(volume, Signs.NONZERO),
        Fact(volume * volume - 1, Signs.ZERO),
    ]


CONSEQUENCES: dict[Quality, Callable[[Subject], list[Saying]]] = {
    Quality.NONNEGATIVE: _nonnegative,
    Quality.BINARY: _binary,
    Quality.SIGN: _sign,
    Quality.ONE_HOT: _one_hot,
    Quality.INVERTIBLE: _invertible,
    Quality.POSITIVE_DEFINITE: _positive_definite,
    Quality.POSITIVE_SEMIDEFINITE: _semidefinite,
    Quality.DESCENDING: _descending,
    Quality.ORTHONORMAL: _orthonormal,
}
