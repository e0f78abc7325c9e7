"""Notation that looks like real algebra and is not. Read as such, a false link could be proved."""

from __future__ import annotations

from derive.language.statements import Quality
from derive.reader.meaning import laws, symbols
from derive.reader.meaning.dependence import run_by
from derive.reader.meaning.randomness import is_moment
from derive.reader.meaning.variables import is_probability
from derive.reader.meaning.world import Use, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import UNREAD_TRAITS, Trait, words_in
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, factors_of, letter

CROSS_PRODUCT = "a cross product is not modelled"
_REAL_SPECTRA = frozenset({Quality.SYMMETRIC, Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE})


def refuse(world: World) -> None:
    parts = world.setting.parts
    if _is_complex(world, parts):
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
    trees = (derivative, *filter(None, (own.body.tree for own in known)))
    means = (part for tree in trees for part in tree.walk() if is_moment(part) or is_probability(part))
    is_first = [pair.parts[-1].key for pair in derivative.parts[1:]] == ["1"] and not derivative.parts[0].has(
        "derivative"
    )
    tests = (own for mean in means for own in mean.walk() if _is_threshold(own) or (_is_kink(own) and not is_first))
    return any(not run_by(derivative).isdisjoint(world.scope.reached_letters(own)) for own in tests)


def _is_kink(part: Tree) -> bool:
    """Its derivative has a threshold."""
    name = part.parts[0].text if part.kind == "call" else part.text
    return (part.kind, part.text) == ("bars", "|") or name.lower() in ("max", "min", "relu", "abs")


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


def _is_complex(world: World, parts: tuple[Tree, ...]) -> bool:
    uses = world.uses.values()
    names = (*(use.name for use in uses), *(known.name for known in world.unfolded if known.head.is_letter))
    names += tuple(part.parts[0] for part in parts if part.kind == "call" and part.parts[0].kind == "name")
    if any(Trait.COMPLEX in symbols.traits_of(world, name) for name in names):
        return True
    is_open = any(not use.declaration or use.declaration.origin.may_be_over(world.scope.now) for use in uses)
    if is_open and Cue.COMPLEX.within(f"{world.context.since} {world.context.lead}"):
        return True
    if any(_may_leave_the_reals(world, use) for use in uses):
        return True
    bodies = (
        known.body.tree
        for stem in sorted(world.setting.letters)
        for known in world.scope.definitions_of(stem)
        if known.head.is_letter
    )
    if _needs_reals(world) and any(
        _has_imaginary_term(world, tree) for tree in (*world.setting.trees, *bodies) if tree
    ):
        return True
    if "i" not in world.uses or world.uses["i"].declaration is not None:
        return False
    is_index = any(index.key == "i" for part in parts if part.kind == "name" for index in part.indices)
    unfolded = (part for body in world.unfolded_bodies() for part in body.walk())
    return not is_index and any(map(_is_phase, (*parts, *unfolded)))


def _may_leave_the_reals(world: World, use: Use) -> bool:
    """A root or an eigenvalue of real data may be complex."""
    said, words = use.declaration, f"{world.context.since} {world.context.lead}"
    if not (said and world.scope.unread_words(use.name)) or said.traits.keys() - UNREAD_TRAITS or said.rank is not None:
        return False
    is_symmetric = any(not _REAL_SPECTRA.isdisjoint(word.traits) for word in words_in(words))
    return _needs_reals(world) and bool(Cue.ROOTS.within(words)) and not is_symmetric


def _needs_reals(world: World) -> bool:
    """Only an order, a modulus or a root tells a complex number from a real one."""
    has_root = any((part.kind, part.text) == ("function", "sqrt") for part in world.setting.parts)
    return bool(world.knows("inequality")) or world.mentions("bars") or has_root


def _has_imaginary_term(world: World, tree: Tree) -> bool:
    """As a + ib and 2 + 3i have, where nothing makes i a counter."""
    indices = {
        own
        for part in (*world.setting.parts, *tree.names)
        if part.kind == "name"
        for index in part.indices
        for own in index.letters
    }
    if "i" in indices or "i" not in tree.free_letters or world.scope.declaration(letter("i")):
        return False
    terms = (
        term.parts[0] if term.kind == "neg" else term
        for part in tree.walk()
        if part.kind == "add"
        for term in part.parts[1:]
    )
    return any(factor.key == "i" for term in terms for factor in factors_of(term))


def _is_phase(tree: Tree) -> bool:
    """e^{ix} and exp(−2πik/N), but not e^{−λi} or e^{−i/τ}, where i counts steps."""
    is_power = (tree.kind == "pow" and tree.parts[0].key == "e") or (tree.kind == "function" and tree.text == "exp")
    exponent = tree.parts[-1].core if is_power else None
    while exponent and exponent.kind in ("neg", "div"):
        exponent = exponent.parts[0].core
    factors = [factor.key for factor in factors_of(exponent) if factor.kind != "number"] if exponent else []
    return len(factors) > 1 and (factors[0] == "i" or factors[:2] == [r"\pi", "i"])


def _is_composition(world: World, product: Tree) -> bool:
    """∘ is also the product entry by entry, which needs vectors."""

    def is_function(factor: Tree) -> bool:
        use = world.uses.get(factor.key)
        is_named_so = factor.key in ("f", "g", "h") or factor.key in world.scope.functions
        return is_named_so and use is not None and use.symbol.is_scalar

    neighbours = zip(product.text, product.parts, product.parts[1:], strict=False)
    return any(sign == "⊙" and is_function(left) and is_function(right) for sign, left, right in neighbours)
