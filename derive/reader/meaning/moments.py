"""Expectations, variances and normal laws."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derive.language import build
from derive.language.calculus import Expectation, Normal
from derive.language.definitions import substitute
from derive.language.expr import ONE, ZERO, Expr, Kind, Symbol
from derive.language.matrices import Block, Determinant
from derive.reader.meaning import algebra, definitions, probability, symbols
from derive.reader.meaning.scope import Law, pattern_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue, Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter

UNRELATED = "the random variables independent"
Mean = Callable[[Expr], Expr]


def _is_moment(tree: Tree) -> bool:
    return tree.kind == "expectation" or (tree.kind == "function" and tree.text in ("variance", "covariance"))


def _parts(tree: Tree, *, inside: bool, within: bool = False) -> Iterator[Tree]:
    """The names that stand inside an expectation, or those that stand outside all."""
    if tree.kind == "name" and within == inside:
        yield tree
    for part in tree.parts[:1] if tree.kind == "expectation" else tree.parts:
        yield from _parts(part, inside=inside, within=within or _is_moment(tree))


def _random_letters(world: World) -> frozenset[str]:
    """Those that the note calls random; failing that, those that occur only inside expectations."""
    scope, sides = world.scope, world.setting.trees
    reached = world.setting.letters
    said = {
        stem
        for stem in reached
        if stem in scope.laws
        or any(Trait.RANDOM in symbols.traits_of(world, name) for name in (letter(stem), letter(stem, letter("i"))))
    }
    inside = scope.reached_letters(*(name for side in sides for name in _parts(side, inside=True)))
    outside = {name.text for side in sides for name in _parts(side, inside=False)}
    guessed = {stem for stem in inside - outside if Trait.CONSTANT not in symbols.traits_of(world, letter(stem))}
    guessed -= {r"\mu", r"\sigma", r"\Sigma"}
    if said and not (guessed - said and world.instead("every symbol that stays inside an expectation being random")):
        return frozenset(said)
    return frozenset(said | guessed)


def customary(world: World, name: Tree) -> Expr | None:
    """Beside an expectation, μ, σ² and Σ with no definition may be the random variable's mean and variance."""
    if not any(_is_moment(part) for side in world.setting.trees for part in side.walk()) or name.key in world.bindings:
        return None
    random = _random_letters(world) - {r"\mu", r"\sigma", r"\Sigma"}
    owners = [index.text for index in name.indices] if name.indices else sorted(random)
    owner = next((other for side in world.setting.trees for other in side.names if [other.key] == owners), None)
    if owner is None or owner.text not in random or _law_of(world, owner):
        return None
    if not world.instead("μ the mean, and σ² or Σ the variance"):
        return None
    mean, value = _mean(world, (), ()), world.value(owner)
    return mean(value) if name.text == r"\mu" else spread(mean, value, value)


def expectation(world: World, tree: Tree) -> Expr:
    if (defined := definitions.unfold(world, tree)) is not None:
        return defined
    body, below, given = tree.parts[0], tree.parts[1].parts, tree.parts[2].parts
    density = below[0].parts[1] if below and below[0].kind == "relation" else below[0] if below else None
    if density is not None and density.kind in ("call", "name") and body.has("call"):
        if density.kind == "name" and density.text in definitions.PROBABILITIES and below[0].kind == "relation":
            density = replace(density, kind="call", text="", parts=(density, below[0].parts[0]))
        if density.kind == "call" and density.parts[0].text in definitions.PROBABILITIES:
            if any(part.kind == "call" and part.parts[0].text in definitions.PROBABILITIES for part in body.walk()):
                return world.value(probability.summed_over(density, body))
    return _mean(world, below, given)(world.value(body))


def covariance(world: World, tree: Tree) -> Expr:
    if (defined := definitions.unfold(world, tree)) is not None:
        return defined
    below, arguments = tree.parts[0].parts, tree.parts[1:]
    given = arguments[1:] if tree.text == "variance" else arguments[2:]
    values = [world.value(argument) for argument in arguments[: len(arguments) - len(given)]]
    return spread(_mean(world, below, given), values[0], values[-1])


def spread(mean: Mean, left: Expr, right: Expr) -> Expr:
    deviation = right - mean(right)
    return mean((left - mean(left)) * (deviation if right.is_scalar else deviation.T))


def mean_given(world: World, given: tuple[Tree, ...]) -> Mean:
    return _mean(world, (), given)


def _mean(world: World, below: tuple[Tree, ...], given: tuple[Tree, ...]) -> Mean:
    named = [_subscript_variables(item) for item in below]
    stated = frozenset().union(*named) if named else frozenset()
    measure = "".join(sorted({part.text for item in below for part in item.names} & definitions.PROBABILITIES))
    if any(part.kind != "name" for part in given):
        raise Unreadable("an expectation given a particular value is not read")
    fixed = {part.key for part in given}
    inline = {
        item.parts[0].key: Law((item.parts[0],), *item.parts[1].parts[1:], world.scope.now)
        for item in below
        if item.kind == "relation" and is_normal(item.parts[1])
    }

    def mean(body: Expr) -> Expr:
        letters = stated or _random_letters(world)
        random = [
            use
            for use in list(world.uses.values())
            if use.name.text in letters and use.symbol.kind is Kind.REAL and use.name.key not in fixed
        ]
        lawless = []
        for use in random:
            law = inline.get(use.name.key) or _law_of(world, use.name)
            if law and law.mean and (use.symbol in body.free_symbols):
                body = _under_normal(world, body, law, use.symbol, fixed)
            elif not (law and law.mean):
                lawless.append(use.symbol)
                world.doubts += [f"the distribution of {use.name.key} is not read"] if law else []
                if Trait.CENTRED in symbols.traits_of(world, use.name) and not use.symbol.axes:
                    world.learn("centred", use.symbol.name)
        if lawless and (fixed or any(symbol.axes for symbol in lawless)):
            world.doubts.append("the note does not give the joint distribution in symbols")
        return _under_any_law(world, body, lawless, measure + "|".join(sorted(fixed)), partial=bool(stated or fixed))

    return mean


def _subscript_variables(item: Tree) -> frozenset[str]:
    if item.kind == "relation":
        return item.parts[0].letters
    if item.kind == "call":
        return item.parts[1].letters
    return item.letters - definitions.PROBABILITIES - {r"\theta", r"\phi"}


def _law_of(world: World, name: Tree) -> Law | None:
    laws = world.scope.laws
    law = laws.get(name.key) or laws.get(pattern_of(name)) or laws.get(name.text + "_.") or laws.get(name.text + "^.")
    return (
        law
        if (law and law.moment.section in (world.scope.now.section, -1)) or (law and not world.instead(symbols.FORGET))
        else None
    )


def _under_any_law(world: World, body: Expr, random: list[Symbol], measure: str, *, partial: bool) -> Expr:
    """All variables without a law share one, so each expectation must bind the same ones."""
    if not partial:
        world.random |= {symbol.name: symbol for symbol in random}
        random = list(world.knows("random") or random)
    if body.free_symbols.isdisjoint(random):
        return body
    words = f"{world.context.heading} {world.context.around}"
    said = Cue.INDEPENDENT.within(words) and not Cue.DEPENDENT.within(Cue.INDEPENDENT.value.sub("", words))
    apart = len(random) > 1 and (said or world.instead(UNRELATED, Standing.DOUBTFUL))
    if said and len(random) > 2:
        world.conventions.append("all the random variables are independent")
    for variables in [(symbol,) for symbol in random] if apart else [tuple(random)]:
        if body.free_symbols.isdisjoint(variables):
            continue
        # Under another measure, the same letter has another law.
        own = tuple(
            replace(symbol, name=rf"{symbol.name} \sim {measure}") if measure else symbol for symbol in variables
        )
        values: dict[Symbol, Expr] = dict(zip(variables, own, strict=True))
        for symbol, bound in zip(variables, own, strict=True):
            if world.knows("centred", symbol.name):
                values[symbol] = bound - Expectation(bound, own)
        body = Expectation(substitute(body, values), own)
    return body


def is_normal(tree: Tree) -> bool:
    return tree.kind == "call" and tree.parts[0].text in (r"\mathcal{N}", "N", "Normal") and len(tree.parts) == 3


def parameters(world: World, value: Expr, mean: Tree, covariance: Tree) -> Normal:
    centre = algebra.alike(world, [value, world.value(mean)])[1]
    width = world.value(covariance)
    return Normal(build.equal(value, centre).right, width)


def _under_normal(world: World, body: Expr, law: Law, symbol: Symbol, fixed: set[str]) -> Expr:
    assert law.mean and law.covariance
    if len(law.variables) == 1 and law.variables[0].indices and symbol.name != law.variables[0].key:
        return _under_each_normal(world, body, law, symbol)
    blocks = [world.value(variable) for variable in law.variables]
    variables = [block for block in blocks if isinstance(block, Symbol)]
    if len(variables) != len(blocks):
        raise Unreadable("a normal law is stated for something that has a definition")
    joint = Block(tuple((variable,) for variable in variables)) if len(variables) > 1 else variables[0]
    normal = parameters(world, joint, law.mean, law.covariance)
    world.assume(build.positive(normal.covariance) if joint.is_scalar else build.positive_definite(normal.covariance))
    if len(variables) == 1:
        return Expectation(body, (variables[0],), normal)
    picks = [_selector(variables, variable) for variable in variables]
    seen = [at for at, name in enumerate(law.variables) if name.key in fixed]
    if not seen:
        whole = Symbol(",".join(variable.name for variable in variables), joint.shape)
        return Expectation(
            substitute(body, {v: pick * whole for v, pick in zip(variables, picks, strict=True)}), (whole,), normal
        )
    if len(variables) != 2:
        raise Unreadable("conditioning is read only for a normal law of two blocks")
    known, other = seen[0], 1 - seen[0]
    means = [_block(normal.mean, picks, at, None) for at in (known, other)]
    own, cross = _block(normal.covariance, picks, known, known), _block(normal.covariance, picks, other, known)
    centre = means[1] + cross * own.inv() * (variables[known] - means[0])
    width = _block(normal.covariance, picks, other, other) - cross * own.inv() * cross.T
    return Expectation(body, (variables[other],), Normal(centre, width))


def _selector(variables: list[Symbol], chosen: Symbol) -> Expr:
    rows = chosen.shape[0]
    return Block((tuple(build.identity(rows) if v == chosen else build.zeros(rows, v.shape[0]) for v in variables),))


def _block(whole: Expr, picks: list[Expr], row: int, column: int | None) -> Expr:
    if isinstance(whole, Block) and len(whole.rows) == len(picks):
        return whole.rows[row][column or 0]
    return picks[row] * whole if column is None else picks[row] * whole * picks[column].T


def _under_each_normal(world: World, body: Expr, law: Law, symbol: Symbol) -> Expr:
    """Independent scalars with one law are the entries of one normal vector."""
    assert law.mean and law.covariance
    member = law.variables[0]
    counters = frozenset().union(*(index.letters for index in member.indices))
    if not counters.isdisjoint(law.mean.free_letters | law.covariance.free_letters) or (
        symbol.axes and not symbol.is_scalar
    ):
        raise Unreadable(f"a law that differs between the members {member.key} is not read")
    centre, width = world.value(law.mean), world.value(law.covariance)
    world.assume(build.positive(width))
    if symbol.is_scalar and not symbol.axes:
        return Expectation(body, (symbol,), Normal(centre, width))
    if symbol.axes:
        world.learn("rank", member.text, value=1)
        world.value(letter(member.text))
        return body
    length = symbol.shape[0]
    return Expectation(body, (symbol,), Normal(centre * build.ones(length), width * build.identity(length)))


def normal_density(world: World, point: Tree, mean: Tree, covariance: Tree) -> Expr:
    value = world.value(point)
    normal = parameters(world, value, mean, covariance)
    gap = value if normal.mean == ZERO else value - normal.mean
    if value.is_scalar:
        return build.exp(-(gap**2) / (2 * normal.covariance)) / build.sqrt(2 * build.pi * normal.covariance)
    if isinstance(normal.covariance, Symbol):
        world.assume(build.positive_definite(normal.covariance))
    scale = build.sqrt((2 * build.pi) ** value.shape[0] * Determinant(normal.covariance))
    return build.exp(-(ONE / 2) * gap.T * normal.covariance.inv() * gap) / scale
