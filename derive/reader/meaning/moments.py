"""Expectations, variances and normal laws."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from derive.language.calculus import Arbitrary, Expectation
from derive.language.definitions import substitute
from derive.language.expr import Expr, Kind, Symbol
from derive.reader.meaning import (
    algebra,
    definitions,
    dependence,
    families,
    indices,
    laws,
    outcomes,
    paths,
    probability,
    processes,
    symbols,
)
from derive.reader.meaning.degrees import degree, meet
from derive.reader.meaning.measures import (
    keep_to_one_law,
    laws_below,
    refuse_random_counts,
    refuse_random_parameters,
    subscript_variables,
)
from derive.reader.meaning.randomness import (
    are_apart,
    are_jointly_apart,
    is_known_member,
    is_moment,
    law_of,
    random_letters,
)
from derive.reader.meaning.scope import Law, pattern_of, without_hat
from derive.reader.meaning.world import Binding, Use, World
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, letter, number, over

UNRELATED = "the random variables independent"
_MOMENTS = (Trait.MEAN, Trait.VARIANCE)
_ZERO = number(0)
Mean = Callable[[Expr], Expr]


def randomness(world: World, call: Tree) -> tuple[Expr, ...]:
    """A function that is itself random, as an estimator is, takes one more argument."""
    name = call.parts[0]
    if world.drawn:
        return tuple(place for variable, place in world.drawn if variable.text == name.text)
    if not any(map(is_moment, world.setting.parts)) or name.text not in (random := random_letters(world)):
        return ()
    is_of_random = not random.isdisjoint(world.scope.reached_letters(*call.parts[1:]))
    return () if is_of_random and name.text == without_hat(name.text) else (symbols.symbol(world, letter(name.text)),)


def customary(world: World, name: Tree) -> Expr | None:
    """Beside an expectation, μ, σ² and Σ with no definition may be the random variable's mean and variance."""
    if not any(map(is_moment, world.setting.parts)) or name.key in world.bindings:
        return None
    random = random_letters(world) - {r"\mu", r"\sigma", r"\Sigma"}
    owners = [index.text for index in name.indices] if name.indices else sorted(random)
    owner = next((other for side in world.setting.trees for other in side.names if [other.key] == owners), None)
    if owner is None or owner.text not in random or law_of(world, owner):
        return None
    moments = (own for law in world.scope.laws.values() for own in (law.mean, law.covariance, law.named) if own)
    owned = (other for kind, own, other in world.scope.relations if kind in _MOMENTS and own == name.key)
    if any(own.key == name.key for tree in moments for own in tree.names) or {*owned} - {owner.key}:
        return None  # it is another variable's
    said = world.scope.declaration(owner)
    is_contested = any(world.scope.unread_words(own, Trait.DESCRIBED) for own in (owner, name))
    is_contested |= said is not None and not {*said.traits, *said.guesses}.isdisjoint(_MOMENTS)
    if remark := dependence.remark_on(world, name):
        is_contested |= not world.scope.unread_words(name, *_MOMENTS)
        is_contested |= owner.text not in remark.letters and any(map(str.isalpha, remark.letters))
    if not world.instead(
        "μ the mean, and σ² or Σ the variance", Standing.DOUBTFUL if is_contested else Standing.ORDINARY
    ):
        return None
    mean, value = _mean(world, (), ()), world.value(owner)
    return mean(value) if name.text == r"\mu" else spread(mean, value, value)


def expectation(world: World, tree: Tree) -> Expr:
    body, below, given = tree.parts[0], tree.parts[1].parts, tree.parts[2].parts
    if processes.is_mean(world, tree):
        return processes.mean(world, tree)
    if density := probability.density_of(world, tree):
        if law := probability.named_law(world, density):
            below = (over("relation", density.parts[1], law, text="~"),)
        elif world.knows("probabilities"):
            return world.value(probability.summed_over(density, body))
    _refuse_a_drawn_counter(world, below)
    if not (below or given) and (stated := _stated_mean(world, body.core)):
        return world.value(stated)
    if world.knows("weighted means") or world.drawn:
        return weighted_mean(world, tree)
    # The z of E_{z ∼ N(μ, σ²)} is drawn there, whatever formula it has elsewhere.
    drawn = [item.parts[0] for item in below if item.text == "~" and item.parts[0].kind == "name"]
    afresh = {name.key: Binding(symbols.symbol(world, name)) for name in drawn if definitions.find(world.scope, name)}
    world.sealed += 1
    try:
        with world.binding(afresh):
            mean, value = _mean(world, below, given), world.value(body)
            factors = None if below or given else families.mean_of_product(world, value, mean)
            return mean(value) if factors is None else factors
    finally:
        world.sealed -= 1


def _refuse_a_drawn_counter(world: World, below: Sequence[Tree]) -> None:
    counters = (world.bindings.get(item.parts[0].key) for item in below if item.text == "~")
    if any(own and isinstance(own.value, Symbol) and own.value in world.ranges for own in counters):
        raise Unreadable("a mean draws the letter that counts the terms of a sum round it")


def _stated_mean(world: World, member: Tree) -> Tree | None:
    """Of a member of a family whose law is known by that alone."""
    law = law_of(world, member) if member.kind == "name" and member.indices and not world.drawn else None
    if law is None or law.mean is None or law.named or law.covariance or law.under or law.measure:
        return None
    refuse_random_counts(world, None, ())
    is_general = world.scope.laws.get(pattern_of(member)) is law and not definitions.find(world.scope, member)
    return law.mean if is_general and law.mean.letters.isdisjoint(law.variables[0].letters) else None


def weighted_mean(world: World, tree: Tree) -> Expr:
    """Under any law with finitely many outcomes, which is another one for each spelling of the law."""
    body, below, given = tree.parts
    if (density := probability.density_of(world, tree)) and world.knows("probabilities"):
        return world.value(probability.summed_over(density, body))
    _refuse_a_drawn_counter(world, below.parts)
    world.learn("weighted means")
    named = frozenset[str]().union(*map(subscript_variables, below.parts)) & world.scope.reached_letters(body)
    bound = {key for key, binding in world.bindings.items() if isinstance(binding.value, Expr)}
    random = named - bound or random_letters(world) - bound - {part.text for part in given.parts if part.is_letter}
    return outcomes.mean(world, over("list", below, given), sorted(random), lambda: world.value(body))


def _without_subscript(part: Tree) -> Tree | None:
    if not is_moment(part):
        return None
    kept = part.parts[:1] if part.kind == "expectation" else part.parts[1:]
    return over("list", *(inner.rewrite(_without_subscript) for inner in kept))


def covariance(world: World, tree: Tree) -> Expr:
    below, arguments = tree.parts[0].parts, tree.parts[1:]
    if world.setting.abstract or world.drawn or world.knows("weighted means") or world.knows("probabilities"):
        raise Unreadable("a variance is not read beside these means")
    _refuse_a_drawn_counter(world, below)
    given = arguments[1:] if tree.text == "variance" else arguments[2:]
    values = [world.value(argument) for argument in arguments[: len(arguments) - len(given)]]
    if len(values) > 1:
        world.learn("has covariance")
    mean = _mean(world, below, given)
    if len(arguments) == 1 and not below:
        if (terms := families.variance_of_sum(world, values[0], lambda term: spread(mean, term, term))) is not None:
            return terms
    return spread(mean, values[0], values[-1])


def spread(mean: Mean, left: Expr, right: Expr) -> Expr:
    deviation = right - mean(right)
    return mean((left - mean(left)) * (deviation if right.is_scalar else deviation.T))


def mean_given(world: World, given: tuple[Tree, ...]) -> Mean:
    return _mean(world, (), given)


def spelling_of(below: tuple[Tree, ...], given: tuple[Tree, ...]) -> str:
    return ",".join(part.key for part in (*below, *given))


def _mean(world: World, below: tuple[Tree, ...], given: tuple[Tree, ...]) -> Mean:
    # A mean given the past, as E_t is, runs over just the variables whose moments the note has stated under it.
    spelling, subscript = spelling_of(below, given), below
    owners = [law.variables[0] for law in world.scope.laws.values() if spelling and law.under == spelling]
    below, given = (tuple(letter(name.text) for name in owners), ()) if owners else (below, given)
    stated = frozenset[str]().union(*map(subscript_variables, below))
    sides = [side.rewrite(_without_subscript) for side in world.setting.trees]
    if stated.isdisjoint(world.scope.reached_letters(*sides)) and not world.unfolding:
        # The X of E_X[x] names the variable whose value is x, and the D of E_D[f] what f was drawn with.
        stated = frozenset(map(str.lower, stated)) & world.scope.reached_letters(*sides)
    measures = [item for item in laws_below(below, stated) if not (laws.is_normal(item) or laws.family_of(item))]
    measure = ",".join(item.key for item in measures)
    moving = {
        part.parts[-1].parts[0].text for part in world.setting.parts if part.kind == "derivative"
    } | world.bindings.keys()
    counters = {index.text for side in sides for name in side.names for index in name.indices}
    if any(item.letters & moving for item in measures) or stated & counters - {r"\theta", r"\phi"}:
        raise Unreadable("a mean under a law that varies is read only beside its density")
    if paths.settings(world, [index for part in given if part.kind == "name" for index in part.indices]):
        raise Unreadable("a mean under a condition that varies is not read")
    if any(part.kind != "name" for part in given):
        raise Unreadable("an expectation given a particular value is not read")
    fixed = {part.key for part in given}
    inline = {
        item.parts[0].key: _inline_law(world, *item.parts)
        for item in below
        if item.kind == "relation" and (laws.is_normal(item.parts[1]) or laws.family_of(item.parts[1]))
    }

    def mean(body: Expr) -> Expr:
        letters = _with_followers(world, stated) or random_letters(world)
        _note_counts(world, letters)
        refuse_random_counts(world, letters if stated else None, fixed)
        random = [
            use
            for use in list(world.uses.values())
            if use.name.text in letters and use.symbol.kind is Kind.REAL and use.name.key not in fixed
            if use.symbol.axes or not (is_known_member(world, use.name) or _is_only_constant(world, use.name))
        ]
        if body.free_symbols and not random:
            if world.unfolding:
                raise Unreadable("the note does not say what the mean in a definition is taken over")
            world.learn("lost variable")
        lawless = []
        for use in random:
            law = inline.get(use.name.key) or law_of(world, use.name)
            if use.name.key not in inline and use.symbol in body.free_symbols:
                keep_to_one_law(world, use, law, subscript)
                refuse_random_parameters(world, law, world.setting.letters if stated else fixed)
            known = _under_law(world, body, law, use, fixed, is_alone=len(random) == 1) if law else None
            if known is None:
                lawless.append(use.symbol)
                _note_centre(world, use, law)
            elif law and use.symbol in body.free_symbols and not _ignores(world, use, law, given):
                raise Unreadable("the note does not give the joint distribution in symbols")
            elif law and use.symbol in body.free_symbols and _has_partner(world, use, law, random, body):
                if not world.custom(UNRELATED, contested=True):
                    raise Unreadable("the note does not give the joint distribution in symbols")
            body = body if known is None else known
        if lawless and fixed and not stated and (condition := _sole_condition(world, given)):
            world.learn("conditioned on", value=condition)
        if lawless and not stated and (condition := world.knows("conditioned on")) and fixed <= {condition.name}:
            return _given_one(world, body, lawless, condition, is_fixed=bool(fixed))
        if lawless and (fixed or any(symbol.axes for symbol in lawless)):
            world.doubts.append("the note does not give the joint distribution in symbols")
        # Independent variables are tied by a condition that may depend on them, such as their sum.
        names = [use.name for use in random if use.symbol in lawless]
        are_tied = not all(are_apart(world, name, other) for name in names for other in given)
        spelt = measure + "|".join(sorted(fixed))
        return _under_any_law(world, body, lawless, spelt, partial=bool(stated or fixed), are_tied=are_tied)

    return mean


def _is_only_constant(world: World, member: Tree) -> bool:
    """As X₀ may be called, beside a random X₁."""
    traits = symbols.traits_of(world, member)
    return bool(member.indices) and Trait.CONSTANT in traits and Trait.RANDOM not in traits


def _with_followers(world: World, stated: frozenset[str]) -> frozenset[str]:
    """The variables below a mean, and the letters that move with them."""
    names = [use.name for use in world.uses.values() if use.name.text not in stated]
    return stated | {name.text for name in names if any(dependence.moves(world, name, own) for own in sorted(stated))}


def _note_counts(world: World, random: frozenset[str]) -> None:
    """A number of heads is no size. Only a real symbol can be averaged over, so it becomes one."""
    for key, use in world.uses.items():
        is_whole = use.symbol.kind in (Kind.SIZE, Kind.INTEGER) and not world.knows("kind", key)
        if is_whole and use.name.text in random:
            world.learn("random count", key)


def _inline_law(world: World, variable: Tree, named: Tree) -> Law:
    mean, covariance = named.parts[1:] if laws.is_normal(named) else (None, None)
    return Law((variable,), mean, covariance, world.scope.now, named)


def _under_law(world: World, body: Expr, law: Law, use: Use, fixed: set[str], *, is_alone: bool) -> Expr | None:
    """None if the law says too little for this body."""
    is_absent = use.symbol not in body.free_symbols
    if law.mean is None and Trait.CENTRED in symbols.traits_of(world, use.name):
        law = replace(law, mean=_ZERO)
    member = law.variables[0]
    if law.mean is None and law.covariance and (not member.indices or Trait.ALIKE in symbols.traits_of(world, member)):
        law = replace(law, mean=letter(rf"\text{{mean of }}{use.name.text}"))  # members that are alike share it
    if law.named and laws.family_of(law.named):
        return body if is_absent else laws.under_family(world, body, law.named, use.symbol)
    if law.mean and law.covariance:
        # The mean of a quadratic depends on two moments alone, so a normal law with the same two can stand in.
        others = [
            other for other in world.uses.values() if other.name.text in random_letters(world) and other is not use
        ]
        is_apart = (is_alone or all(are_apart(world, use.name, other.name) for other in others)) and (
            not use.name.indices or are_apart(world, use.name, use.name)
        )
        if law.named or (is_apart and degree(body, (use.symbol,)) in (0, 1, 2)):
            return body if is_absent else laws.under_normal(world, body, law, use.symbol, fixed)
    if law.named or law.covariance:
        world.doubts.append(f"the distribution of {use.name.key} is not known well enough")
    return None


def _note_centre(world: World, use: Use, law: Law | None) -> None:
    if use.symbol.axes:
        return
    if law and law.mean:
        counters = {own.key for own in law.variables[0].indices} - {own.key for own in use.name.indices}
        if not counters.isdisjoint(law.mean.letters):
            raise Unreadable(f"a mean that differs between the members {law.variables[0].key} is not read")
        world.learn("centre", use.symbol.name, value=law.mean)
    elif Trait.CENTRED in symbols.traits_of(world, use.name):
        world.learn("centre", use.symbol.name, value=_ZERO)
    elif use.name.text == r"\epsilon" or (use.declaration and Trait.CENTRED in use.declaration.guesses):
        if world.instead(f"{use.name.key} having mean zero", Standing.DOUBTFUL):
            world.learn("centre", use.symbol.name, value=_ZERO)


def _ignores(world: World, use: Use, law: Law, given: Sequence[Tree]) -> bool:
    """Whether the law still holds once these are given. In a model such as y = Xβ + ε, it does by custom."""
    own = frozenset[str]().union(
        *(tree.letters for tree in (*law.variables, law.named, law.mean, law.covariance) if tree)
    )
    others = [name for name in given if name.text not in own and not are_apart(world, use.name, name)]
    models = [
        known.letters
        for known in world.unfolded
        if use.name.text in known.letters and not (known.body.tree and any(map(is_moment, known.body.tree.walk())))
    ]
    return all(
        world.custom(
            f"{use.name.key} independent of {name.key}", contested=not any(name.text in each for each in models)
        )
        for name in others
    )


def _has_partner(world: World, use: Use, law: Law, random: list[Use], body: Expr) -> bool:
    """Whether a variable with a law of its own meets another, of which it is not said to be independent."""
    own = {variable.key for variable in law.variables} | {use.name.key}
    others = [other.name for other in random if other.name.key not in own and meet(body, use.symbol, other.symbol)]
    is_counted = any(indices.is_index(world, index) for index in use.name.indices)  # the star of f_* is no index
    is_family = is_counted and bool(use.symbol.axes or not use.symbol.is_scalar)
    return not all(are_apart(world, use.name, other) for other in [*others, *([use.name] if is_family else [])])


def _groups(world: World, random: list[Symbol]) -> list[tuple[Symbol, ...]]:
    """The variables, parted only where all of one group are stated to be independent of all the others."""
    names = {use.symbol: use.name for use in world.uses.values()}
    groups: list[tuple[Symbol, ...]] = []
    for symbol in random:
        tied = [
            group
            for group in groups
            if not all(
                {symbol, other} <= names.keys() and are_apart(world, names[symbol], names[other]) for other in group
            )
        ]
        groups = [
            *(group for group in groups if group not in tied),
            (*(other for group in tied for other in group), symbol),
        ]
    pairs = (pair for group in groups for pair in combinations((names[own] for own in group if own in names), 2))
    if any(one.text != other.text and are_apart(world, one, other) for one, other in pairs):
        world.doubts.append("two independent variables that both depend on a third are not modelled")
    members = [[names[symbol] for symbol in group] for group in groups] if len(groups) > 1 else []
    return groups if are_jointly_apart(world, members) else [tuple(random)]


def _sole_condition(world: World, given: tuple[Tree, ...]) -> Symbol | None:
    value = world.value(given[0])
    is_plain = len(given) == 1 and given[0].is_letter
    return value if is_plain and isinstance(value, Symbol) and not law_of(world, given[0]) else None


def _given_one(world: World, body: Expr, random: list[Symbol], condition: Symbol, *, is_fixed: bool) -> Expr:
    """Under any joint law, the other variables are some function of the condition and of independent noise."""
    noise = Symbol(r"\text{noise}")
    others = [symbol for symbol in random if symbol != condition and symbol in body.free_symbols]
    if any(symbol.axes or world.knows("centre", symbol.name) for symbol in random):
        raise Unreadable("the note does not give the joint distribution in symbols")
    names = [use.name for use in world.uses.values() if use.symbol in random and use.symbol != condition]
    apart = any(are_apart(world, name, letter(condition.name)) for name in names)
    if apart and len({*random} - {condition}) > 1:
        raise Unreadable("a mean given one variable is not read beside several that may be independent of it")
    if others:
        causes = (noise,) if apart else (condition, noise)
        values: dict[Symbol, Expr] = {y: Arbitrary(y.name, causes, y.shape) for y in others}
        body = Expectation(substitute(body, values), (noise,))
    return body if is_fixed or condition not in body.free_symbols else Expectation(body, (condition,))


def _under_any_law(
    world: World, body: Expr, random: list[Symbol], measure: str, *, partial: bool, are_tied: bool
) -> Expr:
    """All variables without a law share one, so each expectation must bind the same ones."""
    if not partial:
        world.random |= {symbol.name: symbol for symbol in random}
        random = list(world.knows("random") or random)
    if body.free_symbols.isdisjoint(random):
        return body
    groups = [tuple(random)] if are_tied else _groups(world, random)
    if len(groups) < len(random) and not world.knows("has covariance") and world.instead(UNRELATED, Standing.DOUBTFUL):
        groups = [(symbol,) for symbol in random]
    for variables in groups:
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
