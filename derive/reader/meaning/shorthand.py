"""Notation that leaves an operation unwritten: implied sums, differentials, and integrals with no limits."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from derive.language import build
from derive.language.calculus import At, Derivative
from derive.language.definitions import substitute
from derive.language.expr import ZERO, Expr, Kind, Symbol
from derive.language.statements import Quality
from derive.reader.meaning import definitions, laws, symbols
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.prose.notation import DIFFERENTIAL
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax.tree import Tree, add_of, factors_of, letter, mul_of, number, over, terms_of

Sides = tuple[Tree, Tree]
_COUNTERS = frozenset("ijkl")
# Where one letter of a group varies, the others are taken to vary too.
_SIBLINGS = ("XYZ", "xyz", "UV", "uv", "AB", "fg")


def written_out(world: World, sides: Sides) -> Sides:
    return _with_implied_sums(world, _with_differentials(world, _without_antiderivatives(sides)))


def _repeated(term: Tree) -> set[str]:
    """The free indices that stand twice in a product."""
    products = [part for part in term.walk() if part.kind == "mul"] or [term]
    counts = [
        Counter(index.text for factor in factors_of(product) for index in _indices_in(factor)) for product in products
    ]
    return {name for count in counts for name, times in count.items() if times > 1} & term.free_letters


def _indices_in(factor: Tree) -> list[Tree]:
    """Those of a sum in brackets are those of its first term."""
    first = terms_of(factor)[0]
    picks = [part.indices if part.kind == "name" else part.parts[1:] for part in first.walk() if _has_indices(part)]
    return [index for group in picks for index in group if index.is_letter and index.text in _COUNTERS]


def _has_indices(part: Tree) -> bool:
    return part.kind in ("name", "entry")


def _with_implied_sums(world: World, sides: Sides) -> Sides:
    if not any(side.has("mul") and not side.free_letters.isdisjoint(_COUNTERS) for side in sides):
        return sides
    terms = [term for side in sides for term in terms_of(side)]
    everywhere = frozenset.intersection(*(term.free_letters for term in terms))
    is_implied = Cue.SUMMATION_CONVENTION.name in world.scope.conventions
    kept = frozenset() if is_implied else everywhere
    lone = [term.free_letters - _repeated(term) for term in terms]
    summed = set().union(*map(_repeated, terms)) - kept - frozenset().union(*lone)
    if not summed:
        return sides
    if is_implied:
        is_summed = not world.instead("repeated indices not summed")
    else:  # the summation sign may just have been forgotten
        is_summed = world.instead("repeated indices summed", Standing.DOUBTFUL)
    if not is_summed:
        return sides

    def with_sums(term: Tree) -> Tree:
        running = [letter(name) for name in sorted(_repeated(term) & summed)]
        return over("reduction", term, over("list", *running), over("list"), text="sum") if running else term

    left, right = (add_of([with_sums(term) for term in terms_of(side)]) for side in sides)
    return left, right


def _is_d(tree: Tree) -> bool:
    return tree.is_letter and tree.text == "d"


def _marked(part: Tree) -> Tree | None:
    if part.kind == "call" and len(part.parts) == 2 and _is_d(part.parts[0]):
        return over("differential", part.parts[1].rewrite(_marked))
    if part.kind != "mul" or not any(map(_is_d, part.parts[:-1])):
        return None
    factors: list[Tree] = []
    signs = ""
    for sign, factor in zip(" " + part.text, part.parts, strict=True):
        if factors and _is_d(factors[-1]):
            factors[-1] = over("differential", factor.rewrite(_marked))
        else:
            factors.append(factor.rewrite(_marked))
            signs += sign
    return mul_of(factors, signs[1:])


def _with_differentials(world: World, sides: Sides) -> Sides:
    """A d that stands on both sides, and always before something, makes a differential."""
    if all("d" in side.letters for side in sides) and world.scope.role(letter("d")) is None:
        left, right = (side.rewrite(_marked) for side in sides)
        if "d" not in left.letters | right.letters:
            is_number = not world.setting.evidence and world.instead("d being a number", Standing.DOUBTFUL)
            sides = sides if is_number else (left, right)
    if not any(side.has("differential") for side in sides):
        return sides
    bare = [
        {part.parts[0].names[0].text for part in side.walk() if part.kind == "differential" and _is_bare(part.parts[0])}
        for side in sides
    ]
    varied = {name for name in bare[0] | bare[1] if not any(world.scope.definitions_of(name))}
    siblings = {name for group in _SIBLINGS if varied & set(group) for name in group} & world.setting.letters - varied
    if siblings and not world.instead(f"{' and '.join(sorted(siblings))} constant", Standing.DOUBTFUL):
        varied |= siblings
    if bare[0] - bare[1] and any(not _is_bare(term.parts[0]) for term in terms_of(sides[0]) if term.parts):
        world.doubts.append("the note does not say which symbols are constant")
    world.learn("varied", value=frozenset(varied))
    return sides


def _is_bare(operand: Tree) -> bool:
    core = operand.core
    return (core.parts[0].core if core.kind == "transpose" else core).kind == "name"


def differential(world: World, tree: Tree) -> Expr:
    """The change to first order, when each symbol X that varies moves by a free dX."""
    is_brownian = any(name.key in ("B_{t}", "W_{t}") for name in tree.names)
    if is_brownian or Cue.BROWNIAN.within(f"{world.context.heading} {world.context.around}"):
        raise Unreadable("Itô's rule for the differential of a random process is not modelled")
    world.signs.add(DIFFERENTIAL)
    value, varied = world.value(tree.parts[0]), world.knows("varied")
    step = Symbol(r"\text{step}")
    moves: dict[Symbol, Expr] = {}
    for use in list(world.uses.values()):
        traits = symbols.traits_of(world, use.name)
        if use.symbol not in value.free_symbols or use.symbol.kind is not Kind.REAL or Trait.CONSTANT in traits:
            continue
        if use.symbol.axes:
            world.doubts.append(f"{use.name.key} is taken to be constant")
        elif use.name.text in varied if varied else True:
            change = replace(use.symbol, name=rf"\mathrm{{d}}{use.symbol.name}")
            if use.symbol == value:
                return change
            if not traits.isdisjoint((Quality.SYMMETRIC, Quality.POSITIVE_DEFINITE)) and not change.is_scalar:
                world.assume(build.symmetric(change))
            moves[use.symbol] = use.symbol + step * change
        else:
            world.customs[f"{use.name.key} constant"] = False
    return At(Derivative(substitute(value, moves), step), (step,), (ZERO,))


def _is_indefinite(tree: Tree) -> bool:
    return tree.kind == "integral" and not tree.parts[2].parts and not tree.parts[3].parts


def _without_antiderivatives(sides: Sides) -> Sides:
    """Where the variable of an integral with no limits also stands outside it, both sides are differentiated."""
    integrals = [part for side in sides if side.has("integral") for part in side.walk() if part.kind == "integral"]
    if not integrals or not all(map(_is_indefinite, integrals)) or len({part.parts[1].key for part in integrals}) > 1:
        return sides
    variable = integrals[0].parts[1]
    outside = [side.rewrite(lambda part: number(1) if part.kind == "integral" else None) for side in sides]
    densities = {*definitions.PROBABILITIES, *laws.NORMALS}
    is_probability = any(side.has("expectation") or side.letters & densities for side in sides)
    if is_probability or not any(name.key == variable.key for side in outside for name in side.names):
        return sides

    def slope(term: Tree) -> Tree:
        if term.kind == "neg":
            return over("neg", slope(term.parts[0]))
        *others, last = factors_of(term)
        if _is_indefinite(last) and not any(variable.text in other.letters for other in others):
            return mul_of([*others, over("group", last.parts[0])])
        is_constant = variable.text not in term.letters
        return number(0) if is_constant else over("derivative", term, over("list", variable, number(1)), text="∂")

    left, right = (add_of([slope(term) for term in terms_of(side)]) for side in sides)
    return left, right
