"""Expectations, variances and normal laws."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from derive.language.calculus import Arbitrary, Expectation
from derive.language.definitions import substitute
from derive.language.expr import Expr, Kind, Symbol
from derive.reader.meaning import algebra, definitions, laws, probability, symbols
from derive.reader.meaning.degrees import degree
from derive.reader.meaning.scope import Law, pattern_of
from derive.reader.meaning.world import Use, World
from derive.reader.prose.cues import Cue, Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, mul_of, number, over

UNRELATED = "the random variables independent"
_ZERO = number(0)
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
    if density is not None and density.kind in ("call", "name"):
        if density.kind == "name" and density.text in definitions.PROBABILITIES and below[0].kind == "relation":
            density = replace(density, kind="call", text="", parts=(density, below[0].parts[0]))
        if density.kind == "call" and density.parts[0].text in definitions.PROBABILITIES:
            found = definitions.find(world.scope, density)
            formula = found[0].body.tree if found else None
            if formula and formula.parts and formula.parts[0].text in laws.NORMALS and len(density.parts) == 2:
                weighted = mul_of([density, over("group", body)])
                return world.value(
                    over("integral", weighted, density.parts[1], over("list", density.parts[1]), over("list"))
                )
            sides = [side.rewrite(_without_subscript) for side in (body, *world.setting.trees)]
            calls = [part.parts[0].text for side in sides for part in side.walk() if part.kind == "call"]
            if not definitions.PROBABILITIES.isdisjoint(calls):
                return world.value(probability.summed_over(density, body))
    return _mean(world, below, given)(world.value(body))


def _without_subscript(part: Tree) -> Tree | None:
    if not _is_moment(part):
        return None
    kept = part.parts[:1] if part.kind == "expectation" else part.parts[1:]
    return over("list", *(inner.rewrite(_without_subscript) for inner in kept))


def covariance(world: World, tree: Tree) -> Expr:
    if (defined := definitions.unfold(world, tree)) is not None:
        return defined
    below, arguments = tree.parts[0].parts, tree.parts[1:]
    given = arguments[1:] if tree.text == "variance" else arguments[2:]
    values = [world.value(argument) for argument in arguments[: len(arguments) - len(given)]]
    if len(values) > 1:
        world.learn("has covariance")
    return spread(_mean(world, below, given), values[0], values[-1])


def spread(mean: Mean, left: Expr, right: Expr) -> Expr:
    deviation = right - mean(right)
    return mean((left - mean(left)) * (deviation if right.is_scalar else deviation.T))


def mean_given(world: World, given: tuple[Tree, ...]) -> Mean:
    return _mean(world, (), given)


def _mean(world: World, below: tuple[Tree, ...], given: tuple[Tree, ...]) -> Mean:
    stated = frozenset[str]().union(*map(_subscript_variables, below))
    sides = [side.rewrite(_without_subscript) for side in world.setting.trees]
    if stated.isdisjoint(world.scope.reached_letters(*sides)) and not world.unfolding:
        # The X of E_X[x] names the variable whose value is x, and the D of E_D[f] what f was drawn with.
        stated = frozenset(map(str.lower, stated)) & world.setting.letters
    measure = "".join(sorted({part.text for item in below for part in item.names} & definitions.PROBABILITIES))
    if any(part.kind != "name" for part in given):
        raise Unreadable("an expectation given a particular value is not read")
    fixed = {part.key for part in given}
    inline = {
        item.parts[0].key: _inline_law(world, *item.parts)
        for item in below
        if item.kind == "relation" and (laws.is_normal(item.parts[1]) or laws.family_of(item.parts[1]))
    }

    def mean(body: Expr) -> Expr:
        letters = stated or _random_letters(world)
        random = [
            use
            for use in list(world.uses.values())
            if use.name.text in letters and use.symbol.kind is Kind.REAL and use.name.key not in fixed
        ]
        if body.free_symbols and not random:
            world.learn("lost variable")
        lawless = []
        for use in random:
            law = inline.get(use.name.key) or _law_of(world, use.name)
            known = _under_law(world, body, law, use, fixed, is_alone=len(random) == 1) if law else None
            if known is None:
                lawless.append(use.symbol)
                _note_centre(world, use, law)
            elif len(random) > 1 and law and len(law.variables) == 1 and not _are_independent(world):
                world.conventions.append("the random variables are independent")
            body = body if known is None else known
        if lawless and fixed and not stated and (condition := _sole_condition(world, given)):
            world.learn("conditioned on", value=condition)
        if lawless and not stated and (condition := world.knows("conditioned on")) and fixed <= {condition.name}:
            return _given_one(world, body, lawless, condition, is_fixed=bool(fixed))
        if lawless and (fixed or any(symbol.axes for symbol in lawless)):
            world.doubts.append("the note does not give the joint distribution in symbols")
        return _under_any_law(world, body, lawless, measure + "|".join(sorted(fixed)), partial=bool(stated or fixed))

    return mean


def _inline_law(world: World, variable: Tree, named: Tree) -> Law:
    mean, covariance = named.parts[1:] if laws.is_normal(named) else (None, None)
    return Law((variable,), mean, covariance, world.scope.now, named)


def _under_law(world: World, body: Expr, law: Law, use: Use, fixed: set[str], *, is_alone: bool) -> Expr | None:
    """None if the law says too little for this body."""
    is_absent = use.symbol not in body.free_symbols
    if law.mean is None and Trait.CENTRED in symbols.traits_of(world, use.name):
        law = replace(law, mean=_ZERO)
    if law.named and laws.family_of(law.named):
        return body if is_absent else laws.under_family(world, body, law.named, use.symbol)
    if law.mean and law.covariance:
        # The mean of a quadratic depends on two moments alone, so a normal law with the same two can stand in.
        is_apart = _are_independent(world) or (is_alone and not use.name.indices)
        if law.named or (is_apart and degree(body, (use.symbol,)) in (0, 1, 2)):
            return body if is_absent else laws.under_normal(world, body, law, use.symbol, fixed)
    if law.named or law.covariance:
        world.doubts.append(f"the distribution of {use.name.key} is not known well enough")
    return None


def _note_centre(world: World, use: Use, law: Law | None) -> None:
    if use.symbol.axes:
        return
    if law and law.mean:
        world.learn("centre", use.symbol.name, value=law.mean)
    elif Trait.CENTRED in symbols.traits_of(world, use.name):
        world.learn("centre", use.symbol.name, value=_ZERO)
    elif use.name.text == r"\epsilon" or Cue.ZERO_MEAN.within(world.context.around):
        if world.instead(f"{use.name.key} having mean zero", Standing.DOUBTFUL):
            world.learn("centre", use.symbol.name, value=_ZERO)


def _are_independent(world: World) -> bool:
    words = f"{world.context.heading} {world.context.around}"
    return bool(Cue.INDEPENDENT.within(words)) and not Cue.DEPENDENT.within(words)


def _sole_condition(world: World, given: tuple[Tree, ...]) -> Symbol | None:
    value = world.value(given[0])
    is_plain = len(given) == 1 and given[0].is_letter and not _are_independent(world)
    return value if is_plain and isinstance(value, Symbol) and not _law_of(world, given[0]) else None


def _given_one(world: World, body: Expr, random: list[Symbol], condition: Symbol, *, is_fixed: bool) -> Expr:
    """Under any joint law, the other variables are some function of the condition and of independent noise."""
    noise = Symbol(r"\text{noise}")
    others = [symbol for symbol in random if symbol != condition and symbol in body.free_symbols]
    if any(symbol.axes or world.knows("centre", symbol.name) for symbol in random):
        raise Unreadable("the note does not give the joint distribution in symbols")
    if others:
        values: dict[Symbol, Expr] = {y: Arbitrary(y.name, (condition, noise), y.shape) for y in others}
        body = Expectation(substitute(body, values), (noise,))
    return body if is_fixed or condition not in body.free_symbols else Expectation(body, (condition,))


def _subscript_variables(item: Tree) -> frozenset[str]:
    if item.kind == "relation":
        return item.parts[0].letters
    if item.kind == "call":
        return item.parts[1].letters
    return item.letters - definitions.PROBABILITIES - {r"\theta", r"\phi"}


def _law_of(world: World, name: Tree) -> Law | None:
    keys = (name.key, pattern_of(name), name.text + "_.", name.text + "^.")
    law = next((world.scope.laws[key] for key in keys if key in world.scope.laws), None)
    is_stale = law is not None and law.moment.section not in (world.scope.now.section, -1)
    return None if is_stale and world.instead(symbols.FORGET) else law


def _under_any_law(world: World, body: Expr, random: list[Symbol], measure: str, *, partial: bool) -> Expr:
    """All variables without a law share one, so each expectation must bind the same ones."""
    if not partial:
        world.random |= {symbol.name: symbol for symbol in random}
        random = list(world.knows("random") or random)
    if body.free_symbols.isdisjoint(random):
        return body
    said = _are_independent(world)
    may_be_apart = not world.knows("has covariance") and not Cue.DEPENDENT.within(world.context.around)
    apart = len(random) > 1 and (said or (may_be_apart and world.instead(UNRELATED, Standing.DOUBTFUL)))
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
            if centre := world.knows("centre", symbol.name):
                deviation, offset = algebra.alike(world, [bound - Expectation(bound, own), world.value(centre)])
                values[symbol] = deviation if centre.key == "0" else offset + deviation
        body = Expectation(substitute(body, values), own)
    return body
