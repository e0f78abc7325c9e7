"""Notation that looks like real algebra and is not. Read as such, a false link could be proved."""

from __future__ import annotations

from collections.abc import Sequence

from derive.reader.meaning import laws, symbols
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.imaginary import is_complex
from derive.reader.meaning.randomness import is_moment
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import Trait
from derive.reader.reading import Unreadable
from derive.reader.syntax.spellings import spelt
from derive.reader.syntax.tree import Tree

CROSS_PRODUCT = "a cross product is not modelled"
_SMOOTH = spelt("exp log ln lg sin cos tanh sinh cosh arctan trace det variance covariance")
_PIECEWISE = frozenset({("bars", "|"), ("reduction", "max"), ("reduction", "min")})


def refuse(world: World) -> None:
    parts = world.setting.parts
    if is_complex(world):
        raise Unreadable("a number that may not be real is not modelled")
    if any(Trait.TENSOR in symbols.traits_of(world, use.name) for use in world.uses.values() if not use.name.indices):
        raise Unreadable("a tensor of three or more indices is read only entry by entry")
    if any(part.kind == "div" for part in parts) and Cue.WHOLE_DIVISION.within(world.context.lead):
        raise Unreadable("a division that rounds is not modelled")
    if any(_has_varying_law(world, part) for part in parts if part.kind == "derivative"):
        raise Unreadable("a mean under a law that varies is read only beside its density")
    if any(_moves_a_threshold(world, part) for part in parts if part.kind == "derivative"):
        raise Unreadable("the derivative of a probability by its threshold is not modelled")
    products = [part for part in parts if part.kind == "mul"]
    if any(_is_cross_product(world, product) for product in products):
        raise Unreadable(CROSS_PRODUCT)
    if any("*" in product.text for product in products) and Cue.CONVOLUTION.within(world.context.around):
        raise Unreadable("a convolution is read only when written out, as a sum or an integral")
    if any(_is_composition(world, product) for product in products):
        raise Unreadable("a composition of functions is read only when written out, as f(g(x))")


def _is_cross_product(world: World, product: Tree) -> bool:
    pairs = [product.parts[at : at + 2] for at, sign in enumerate(product.text) if sign == "×"]
    said = ([own.kind == "name" and world.scope.declaration(own) for own in pair] for pair in pairs)
    are_columns = any(all(own and own.rank == 1 and Trait.ROW not in own.traits for own in pair) for pair in said)
    return are_columns or bool(pairs and Cue.CROSS_PRODUCT.within(world.context.around))


def _moves_a_threshold(world: World, derivative: Tree) -> bool:
    """P(X ≤ t) moves with t, but not where X has only the few values of a trial."""
    known = (own for name in world.scope.reached_letters(derivative) for own in world.scope.definitions_of(name))
    formulas = list(filter(None, (own.body.tree for own in known)))
    trees = (derivative, *formulas)
    means = [part for tree in trees for part in tree.walk() if is_moment(part) or is_probability(part)]
    orders = [pair.parts[-1].key for pair in derivative.parts[1:]]
    is_first = orders == ["1"] and not any(tree.has("derivative") for tree in (derivative.parts[0], *formulas))
    parts = [own for tree in (*means, *(formulas if means else ())) for own in tree.walk()]
    tests = [own for own in parts if _is_threshold(own)]
    # A kink becomes a jump once it is differentiated or divided by.
    tests += (own for part in parts for own in (_divisors(part) if is_first else [part]) if _may_have_a_kink(own))
    return any(not run_by(derivative).isdisjoint(world.scope.reached_letters(own)) for own in tests)


def _divisors(part: Tree) -> Sequence[Tree]:
    is_inverse = part.kind == "pow" and part.parts[1].core.key.startswith(("-", "div(-"))
    return part.parts[1].walk() if part.kind == "div" else part.walk() if is_inverse else ()


def _may_have_a_kink(part: Tree) -> bool:
    """All may but the operations that are known to be smooth, and functions with no formula, which are taken to be."""
    if part.kind == "pow":
        return not part.parts[1].key.lstrip("-").isdigit() and part.parts[0].key != "e"
    if part.kind == "function":
        return part.text not in _SMOOTH
    is_spelt_out = part.kind == "call" and part.parts[0].is_word and not is_probability(part)
    return is_spelt_out or part.kind in ("cases", "optimum") or (part.kind, part.text) in _PIECEWISE


def _is_threshold(part: Tree) -> bool:
    return (part.kind, part.text) == ("function", "sign") or (
        part.kind == "relation" and part.text in ("<", "<=", ">", ">=")
    )


def _has_varying_law(world: World, derivative: Tree) -> bool:
    """A law with no formula, such as q_φ, changes in an unknown way with its parameters."""
    moving, means = run_by(derivative), (part for part in derivative.walk() if is_moment(part))
    unsaid = (mean for mean in means if not moving & mean.parts[mean.kind == "expectation"].letters)
    found = ((name, world.scope.laws.get(name)) for name in world.scope.reached_letters(*unsaid))
    return any(
        law and law.named and not laws.is_modelled(law.named) and (law.named.letters - {name}) & moving
        for name, law in found
    )


def _is_composition(world: World, product: Tree) -> bool:
    """∘ is also the product entry by entry, which needs vectors."""

    def is_function(factor: Tree) -> bool:
        use = world.uses.get(factor.key)
        is_named_so = factor.key in ("f", "g", "h") or factor.key in world.scope.functions
        return is_named_so and use is not None and use.symbol.is_scalar

    neighbours = zip(product.text, product.parts, product.parts[1:], strict=False)
    return any(sign == "⊙" and is_function(left) and is_function(right) for sign, left, right in neighbours)
