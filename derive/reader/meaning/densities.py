"""The density of a random variable with a stated normal law, and of a function of one, by a change of variables."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from derive.language import build
from derive.language.calculus import Arbitrary, Derivative
from derive.language.definitions import substitute
from derive.language.expr import Add, Div, Expr, Mul, Neg, Number, Pow, Statement, Symbol
from derive.language.matrices import Apply, Determinant
from derive.language.statements import Quality
from derive.reader.meaning import definitions, laws, symbols
from derive.reader.meaning.randomness import is_drawn
from derive.reader.meaning.scope import Definition, Scope
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, letter, over

_LETTERS = ("p", "f", "q")
_INVERSES: dict[str, Callable[[Expr], Expr]] = {
    "exp": build.log,
    "log": build.exp,
    "sigmoid": lambda y: build.log(y / (1 - y)),
    "tanh": lambda y: build.log((1 + y) / (1 - y)) / 2,
}


class Transform(NamedTuple):
    """The note defines `result` by a formula in the random variable `source`."""

    result: Tree
    definition: Definition
    source: Tree


def _owner(call: Tree) -> Tree | None:
    """The Y of p_Y(y), and the y of p(y)."""
    if call.kind != "call" or len(call.parts) != 2 or call.parts[0].text not in _LETTERS or call.parts[0].raised:
        return None
    name, argument = call.parts
    owners = name.lowered or (argument,) * (name.text != "f")
    return owners[0] if len(owners) == 1 and owners[0].is_letter else None


def _is_random(scope: Scope, name: Tree) -> bool:
    said, law = scope.declaration(name), scope.laws.get(name.key)
    heads = (known.head for stem in _LETTERS for known in scope.definitions_of(stem))
    has_density = any((owner := _owner(head)) and owner.key == name.key for head in heads)
    return has_density or bool(law and law.origin.reaches(scope.now)) or bool(said and Trait.RANDOM in said.traits)


def transform_of(scope: Scope, call: Tree, others: tuple[Tree, ...] = ()) -> Transform | None:
    """`others` are the parts of the link, whose densities also show which letter is random."""
    if (owner := _owner(call)) is None or (found := definitions.find(scope, owner)) is None:
        return None
    known, body = found[0], found[0].body.tree
    if body is None or known.weak or known.head.kind != "name" or not known.origin.is_close(scope.now, 4):
        return None
    shown = {other.key for part in others if (other := _owner(part))}
    sources = {
        name.key: name for name in body.names if name.is_letter and (name.key in shown or _is_random(scope, name))
    }
    return Transform(owner, known, *sources.values()) if len(sources) == 1 else None


def of_stated_law(world: World, call: Tree) -> Expr | None:
    """p(t | w), after t | w ∼ N(Φw, Σ). Beside another letter for laws, it is not known which one that was."""
    scope = world.scope
    stated = (own for own in scope.densities if own.comparison == "~" and own.trees[0].key == call.key)
    if (known := next(stated, None)) is None or not known.origin.is_stated(scope.now):
        return None
    law, others = known.trees[1], definitions.PROBABILITIES - {"p"}
    parameters = scope.reached_letters(*law.parts[1:]) - call.letters
    if not laws.is_normal(law) or any(is_drawn(world, name) for name in parameters):
        return None
    has_rivals = not others.isdisjoint({*scope.used, *scope.declarations, *scope.definitions, *world.setting.letters})
    has_rivals |= any(own.text == "p" and own.indices for own in world.setting.parts if own.kind == "name")
    if has_rivals or scope.unread_words(call.parts[0]) or not world.instead("p the density of the stated law"):
        return None
    world.cited.append(known)
    return world.value(replace(law, parts=(law.parts[0], call.parts[1], *law.parts[1:]), text="|" + law.text))


def is_source(world: World, call: Tree) -> bool:
    owner = _owner(call)
    return owner is not None and owner.key == world.knows("source of a density")


def source_density(world: World, call: Tree) -> Expr:
    owner = _owner(call)
    assert owner
    return _density(world, owner, world.value(call.parts[1]))[0]


def _density(world: World, source: Tree, point: Expr) -> tuple[Expr, list[Statement]]:
    """With what the point must meet to lie where the formula holds."""
    slot, law = letter(source.text.lower() + "''"), world.scope.laws.get(source.key)
    heads = [known.head for stem in _LETTERS for known in world.scope.definitions_of(stem)]
    heads = [head for head in heads if (owner := _owner(head)) and owner.key == source.key]
    with world.binding({slot.key: Binding(point)}):
        if law and law.named and laws.is_normal(law.named):
            return laws.normal_density(world, slot, *law.named.parts[1:]), []
        if law and law.named and laws.family_of(law.named):
            return laws.continuous_density(world, law.named, point)
    if heads and heads[0].parts[1].is_letter and (found := definitions.find(world.scope, heads[0])):
        world.doubts += [f"the note does not say where the density of {source.key} holds"] * any(
            isinstance(part, Pow) for part in point.walk()
        )
        return definitions.body_of(world, found[0], {heads[0].parts[1].key: Binding(point)}), []
    return world.weight(build.exp(Arbitrary(rf"\log p_{{{source.key}}}", (point,)))), []


def transformed(world: World, call: Tree, transform: Transform) -> Expr:
    result, definition, source = transform
    if not call.parts[1].letters.isdisjoint(world.bindings):
        raise Unreadable(f"the range of {result.key} is not worked out")
    world.learn("source of a density", value=source.key)
    is_said = call.parts[0].text == "f" or source.key in world.scope.laws or world.mentions("derivative")
    is_said = (is_said or bool(Cue.DENSITY.within(world.context.around))) and not Cue.DISCRETE.within(
        world.context.around
    )
    if not world.custom(f"{source.key} continuous", contested=not is_said):
        raise Unreadable("a change of variables is read for a continuous law only")
    variable = Symbol(source.text.lower() + "'", symbols.shape_of(world, source, source.key))
    with world.binding({source.key: Binding(variable)}):
        image = definitions.body_of(world, definition, {})
    if call.parts[1].key == result.key and _is_invertible(world, definition):
        here = world.value(source)
        return _density(world, source, here)[0] / substitute(_stretch(image, variable), {variable: here})
    point, slot = world.value(call.parts[1]), Symbol(result.text.lower() + "''", image.shape)
    terms = []
    for preimage in (found := _preimages(world, image, variable, slot)):
        density, limits = _density(world, source, substitute(preimage, {slot: point}))
        if len(found) > 1 and limits:
            raise Unreadable("a map that folds a bounded variable is not read")
        for limit in limits:
            world.assume(limit)
        terms.append(density * substitute(_stretch(preimage, slot), {slot: point}))
    if not terms:
        raise Unreadable(f"the density of {result.key} cannot be found from its formula")
    return Add(tuple(terms))


def _is_invertible(world: World, definition: Definition) -> bool:
    body = definition.body.tree.core if definition.body.tree else None
    if body is None or body.kind != "call" or len(body.parts) != 2 or body.parts[1].kind != "name":
        return False
    return Quality.INVERTIBLE in symbols.traits_of(world, body.parts[0])


def _stretch(image: Expr, variable: Symbol) -> Expr:
    slope = Derivative(image, variable)
    return build.absolute(slope if slope.is_scalar else Determinant(slope))


def _preimages(world: World, image: Expr, variable: Symbol, value: Expr) -> list[Expr]:
    """Every point at which the image has this value, by undoing one operation at a time. None if one cannot be."""
    holders = [part for part in image.children if isinstance(part, Expr) and variable in part.free_symbols]
    if image == variable or len(holders) != 1:
        return [value] * (image == variable)
    (inner,) = holders
    return [found for step in _undone(world, image, inner, value) for found in _preimages(world, inner, variable, step)]


def _undone(world: World, image: Expr, inner: Expr, value: Expr) -> list[Expr]:
    match image:
        case Neg():
            return [Neg(value)]
        case Add(terms):
            return [Add((value, *(Neg(term) for term in terms if term != inner)))]
        case Mul(factors) if factors[-1] == inner or all(factor.is_scalar for factor in factors):
            scale = Mul(tuple(factor for factor in factors if factor != inner))
            return [value / scale] if scale.is_scalar else [Mul((scale.inv(), value))]
        case Div(numerator, denominator) if denominator.is_scalar:
            return [value * denominator] if inner == numerator else [numerator / value] * numerator.is_scalar
        case Apply(name, (_,)) if name in _INVERSES:
            return [_INVERSES[name](value)]
        case Pow(base, Number(power)) if base == inner and base.is_scalar and power == 2:
            return [build.sqrt(value), Neg(build.sqrt(value))]
    return []


def inverse_function(world: World, call: Tree) -> Expr:
    """g⁻¹(y), where the note has a formula for g that can be undone in one way."""
    name, slot = call.parts[0], letter("u" + "'" * (1 + len(world.bindings)))
    forward = over("call", replace(name, text=name.text.removesuffix("^{-1}")), slot)
    problem = Unreadable(f"the inverse of the function {forward.parts[0].text} is not read")
    if len(call.parts) != 2 or name.text[0].isupper() or definitions.find(world.scope, forward) is None:
        raise problem
    point = world.value(call.parts[1])
    variable = Symbol(slot.key, point.shape)
    with world.binding({slot.key: Binding(variable)}):
        found = _preimages(world, world.value(forward), variable, point)
    if len(found) != 1:
        raise problem
    return found[0]
