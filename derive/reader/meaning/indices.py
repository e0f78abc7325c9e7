"""Indices and sizes: which letters are integers, and how far a family must reach for its indices to fit."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from derive.language.calculus import Arbitrary
from derive.language.expr import ONE, Expr, Kind, Symbol, as_expr, linear_terms, same_size
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.world import World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree

INDEX_LETTERS = frozenset([*"ijklmnrstcdpq", *"KMNTDCL", r"\ell", r"\tau", r"\imath", r"\jmath"])
_ARITHMETIC = ("name", "list", "number", "add", "neg", "group", "mul")


def is_index(world: World, tree: Tree) -> bool:
    """Whether a subscript counts something. The w of S_w and the θ of h_θ only label."""
    if tree.kind == "number":
        return tree.text.isdigit()
    if tree.kind == "name":
        if binding := world.bindings.get(tree.key):
            return isinstance(binding.value, Expr) and is_integer(binding.value)
        declared = world.scope.declaration(tree)
        is_label = bool(tree.indices) and all(is_index(world, index) for index in tree.indices)
        return tree.text.rstrip("'") in INDEX_LETTERS or is_label or bool(declared and declared.kind is Kind.INDEX)
    return tree.kind in _ARITHMETIC and all(is_index(world, part) for part in tree.parts)


def is_integer(value: Expr) -> bool:
    return value.is_scalar and all(symbol.kind is not Kind.REAL for symbol in value.free_symbols)


def _integer(world: World, tree: Tree, kind: Kind) -> Expr:
    def mark(part: Tree) -> None:
        if part.kind == "name" and part.key not in world.bindings and part.text != r"\infty":
            key = pattern_of(part) if part.indices and kind is Kind.INDEX else part.key
            if world.knows("kind", key) is not Kind.SIZE and (kind is Kind.SIZE or not world.knows("kind", key)):
                world.learn("kind", key, value=kind)
                world.uses.pop(part.key, None)
        elif part.kind in ("add", "neg", "group", "mul"):
            for inner in part.parts:
                mark(inner)

    mark(tree)
    return world.value(tree)


def size(world: World, tree: Tree) -> Expr:
    """The value of a size or a limit, whose letters are then positive integers throughout the link."""
    value = _integer(world, tree, Kind.SIZE)
    if any(isinstance(part, Arbitrary) for part in value.walk()):
        raise Unreadable("a size has a part that is not read")
    if not is_integer(value) and not world.outdated:
        for name in tree.names:
            if name.is_letter and name.key not in world.bindings:
                world.learn("only a size", name.key)
    if not is_integer(value) and not world.outdated:
        raise Unreadable(f"{tree.key} is a size here, and something else elsewhere")
    return value


def count(world: World, tree: Tree) -> Expr:
    return _integer(world, tree, Kind.COUNT)


def index(world: World, tree: Tree) -> Expr:
    return _integer(world, tree, Kind.INDEX)


def shifted(value: Expr, by: int | Fraction) -> Expr:
    """`value + by`, with its constant gathered."""
    terms = linear_terms(value)
    constant = terms.pop(ONE, 0) + by
    if not terms:
        return as_expr(constant)
    base = value if ONE not in linear_terms(value) else None
    for part, factor in terms.items() if base is None else ():
        term = part if abs(factor) == 1 else abs(factor) * part
        base = (term if factor > 0 else -term) if base is None else base + term if factor > 0 else base - term
    assert base is not None
    return base + constant if constant > 0 else base - -constant if constant else base


def _extreme(world: World, value: Expr, *, highest: bool) -> dict[Expr, Fraction]:
    """The linear terms of the greatest or least value that an index takes."""
    found: dict[Expr, Fraction] = {}
    for part, factor in linear_terms(value).items():
        upward = highest == (factor > 0)
        upto = getattr(getattr(part, "family", part), "upto", None)
        ends = world.ranges.get(part) if isinstance(part, Symbol) else None
        ends = ends or ((ONE, upto) if upto is not None else None)
        inner = _extreme(world, ends[upward], highest=upward) if ends else {part: Fraction(1)}
        for name, weight in inner.items():
            found[name] = found.get(name, Fraction(0)) + factor * weight
    return {part: factor for part, factor in found.items() if factor}


def fitted(world: World, trees: Sequence[Tree], axes: Sequence[Expr], pattern: str) -> tuple[Expr, ...]:
    """The indices' values, counted from 1, having made each axis long enough."""
    return tuple(
        fit(world, index(world, tree), axis, pattern, place)
        for place, (tree, axis) in enumerate(zip(trees, axes, strict=True))
    )


def fit(world: World, value: Expr, axis: Expr, pattern: str, place: int = 0) -> Expr:
    if not is_integer(value) and not world.outdated:
        raise Unreadable("an index is not known to be an integer")
    if (
        isinstance(value, Symbol)
        and world.ranges.get(value) == (ONE, axis)
        and not world.knows("start", pattern, place)
    ):
        return value  # by far the commonest case: it runs over just this axis
    least = _extreme(world, value, highest=False)
    runs = any(symbol in world.ranges for symbol in value.free_symbols)
    if (runs or not value.free_symbols) and set(least) <= {ONE} and least.get(ONE, 0) < 1:
        world.learn("from zero", pattern)
        _extend(world, ("start", pattern, place), 1 - least.get(ONE, Fraction(0)))
    start = world.knows("start", pattern, place) or 0
    greatest = _extreme(world, value, highest=True)
    excess = greatest.pop(ONE, Fraction(0)) + start
    sizes = world.guess.sizes
    if world.knows("window", pattern, place) and all(factor > 0 for factor in greatest.values()):
        if len(greatest) > 1:
            _extend(world, ("reach", pattern, place), max(excess, Fraction(0)))
            world.unite(axis, _total(greatest, world.knows("reach", pattern, place) or Fraction(0)))
        world.assume(_total(greatest, excess) <= axis)
    elif not greatest:
        if runs and excess > 0:
            _extend(world, ("length", pattern, place), excess)
            world.unite(axis, as_expr(world.knows("length", pattern, place)))
        if linear_terms(axis).keys() - {ONE} and excess > 1:
            world.assume(axis >= excess)
            world.written_lengths[axis] = max(int(excess), world.written_lengths.get(axis, 0))
    elif list(greatest.values()) == [1] and isinstance(limit := next(iter(greatest)), Symbol):
        if sizes.is_unknown(limit):
            world.unite(limit, shifted(axis, -start))
        else:
            _extend(world, ("reach", pattern, place), max(excess, Fraction(0)))
            world.unite(axis, shifted(limit, world.knows("reach", pattern, place) or 0))
            if linear_terms(axis).keys() - {ONE} != {limit}:
                world.assume(shifted(limit, excess) <= axis)
            elif start and not same_size(axis, shifted(limit, excess)) and excess > linear_terms(axis).get(ONE, 0):
                if not world.outdated:
                    raise Unreadable("an index counts from 0 and reaches past the stated size")
    elif any(getattr(part, "name", "") == "infinity" for part in greatest):
        raise Unreadable("an infinite sequence of unknowns cannot be sampled")
    elif not all(isinstance(part, Symbol) or part.free_symbols.isdisjoint(world.ranges) for part in greatest):
        raise Unreadable("the range of an index depends on another index")
    elif all(factor > 0 for factor in greatest.values()):
        if len(greatest) > 1 and not value.free_symbols <= world.ranges.keys() | greatest.keys():
            world.learn("window", pattern, place)  # in x_{t+k}, a free t cannot run over the whole axis
            sizes.forget()
        else:
            world.unite(axis, _total(greatest, excess))
    return shifted(value, start) if start else value


def _total(terms: dict[Expr, Fraction], constant: Fraction) -> Expr:
    scaled = (part if factor == 1 else factor * part for part, factor in terms.items())
    return shifted(sum(scaled, as_expr(constant)), 0)


def _extend(world: World, fact: tuple[str, str, int], amount: Fraction) -> None:
    if amount > (world.knows(*fact) or 0):
        world.learn(*fact, value=amount)
        world.guess.sizes.forget()
