"""What a set or a listing says of the shape of its members: ℝ^{m×n}, 𝕊ⁿ₊, (x_1; …; x_n)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from derive.language.statements import Quality
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import VALUES, Declaration
from derive.reader.outline import number_sets
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, factors_of, letter, mul_of, over

_CONES = {"++": Quality.POSITIVE_DEFINITE, "+": Quality.POSITIVE_SEMIDEFINITE}


def element_of(now: Origin, space: Tree) -> Declaration | None:
    if space.kind == "name" and space.raised:  # ℝ^{(n+1)} was taken for an index
        space = over("pow", replace(space, parts=(over("list"), space.parts[1])), space.raised[0])
    base, power = (space.parts[0].core, space.parts[1].core) if space.kind == "pow" else (space, None)
    if space.kind == "transpose":
        base, power = space.parts[0], letter("T")
    matrices = _symmetric(now, base, power)
    found = matrices or number_sets.member_of(now, base)
    if power is not None and number_sets.limits_of(power, base):  # the limits of a box are not modelled
        found = found and replace(found, traits={**found.traits, Trait.DESCRIBED: now})
    if found is None or power is None:
        return found
    sizes = dimensions(power)
    if matrices:
        sizes = sizes[:1] * 2
    if len(sizes) > 2:
        return Declaration(now, traits={Trait.TENSOR: now})
    if sizes[0].key == "1" and len(sizes) == 2:
        sizes, found = sizes[1:], replace(found, traits={**found.traits, Trait.ROW: now})
    sizes = [size for size in sizes if size.key != "1"]
    rows, columns = (*sizes, None, None)[:2]
    return replace(found, rank=len(sizes), sizes=(rows, columns))


def dimensions(power: Tree) -> list[Tree]:
    sizes: list[list[Tree]] = [[]]
    for sign, factor in zip(" " + power.text if power.kind == "mul" else " ", factors_of(power), strict=True):
        if sign in "×*":
            sizes.append([])
        sizes[-1].append(factor)
    return [mul_of(size).core for size in sizes]


def _symmetric(now: Origin, base: Tree, order: Tree | None) -> Declaration | None:
    """𝕊ⁿ and its cones. 𝕊ⁿ⁻¹ and 𝕊² are spheres, and S_k is any set."""
    if base.kind != "name" or base.text not in ("S", r"\mathbb{S}"):
        return None
    marks = "".join(index.key for index in base.lowered)
    is_order = order is not None and all(size.kind == "name" for size in dimensions(order))
    is_matrices = marks in _CONES or (not marks and base.text != "S" and is_order)
    return (
        Declaration(now, rank=2, firm=True, traits={_CONES.get(marks, Quality.SYMMETRIC): now}) if is_matrices else None
    )


def listed_length(name: Tree, listing: Tree) -> Tree | None:
    """x = (x_1; …; x_n) only says that x is a column of length n."""
    is_turned = listing.kind == "transpose"
    inner = listing.parts[0] if is_turned else listing
    if name.kind != "name" or inner.kind not in ("tuple", "grid") or not inner.parts:
        return None
    if inner.kind == "tuple":
        items = inner.parts
        is_column = set(inner.text[2:]) == {"," if is_turned else ";"} and any(map(dots.is_dots, items))
        first, last = (items[0], items[-1]) if is_column else (name, name)
        ends = (first.indices[-1], last.indices[-1]) if _is_entry(first, name) and _is_entry(last, name) else None
    else:
        run = inner.parts[0].parts[0]
        is_column = not is_turned and len(inner.parts) == len(inner.parts[0].parts) == 1 and run.kind == "stack"
        ends = (run.parts[2], run.parts[3]) if is_column and _is_entry(run.parts[0], name) else None
    return ends[1] if ends and ends[0].key == "1" and ends[1].is_letter else None


def general_entry(name: Tree, listing: Tree) -> Tree | None:
    """W = (w_{ij}) only says what the entries of W are called. W = (w_{ji}) says more."""
    is_raised = listing.kind == "pow" and listing.parts[0].kind in ("entry", "at")
    listing = listing.parts[0] if is_raised else listing
    listing = listing.parts[0] if listing.kind in ("entry", "at") else listing  # without its ranges
    entry = listing.core
    counters = [own.text for own in entry.lowered if own.is_letter] if entry.kind == "name" else []
    is_in_order = len(counters) == 2 and counters[0] < counters[1] and len(entry.indices) == 2
    is_named_alike = name.is_letter and entry.text == name.text.lower()
    return entry if listing.kind == "group" and is_in_order and is_named_alike else None


def _is_entry(item: Tree, whole: Tree) -> bool:
    is_own = item.kind == "name" and item.text == whole.text and not item.bold and bool(item.lowered)
    return is_own and [index.key for index in item.indices[:-1]] == [index.key for index in whole.indices]


def gathered(subjects: Sequence[Tree]) -> Sequence[Tree]:
    """What is said of x_1, …, x_n is said of each x_i."""
    is_run = any(map(dots.is_dots, subjects)) and subjects[-1].kind == "name" and len(subjects[-1].indices) == 1
    shown = [time_of(own.indices[0]) for own in subjects if is_run and own.text == subjects[-1].text and own.indices]
    skips = any(one.base == two.base and abs(one.shift - two.shift) > 1 for one, two in pairwise(shown[:-1]))
    if skips:  # its last member would stand for the whole family
        return [own for own in subjects[:-1] if own.kind == "name"]
    return [_general_member(subjects[-1])] if is_run else subjects


def runs_in(trees: Sequence[Tree]) -> dict[str, tuple[str, str]]:
    """The ends of each (x_0, …, x_n) or (x_i)_{i=0}^n by its letter, and of each {0, …, n} by `VALUES`."""
    found = {}
    listings = (part for tree in trees for part in tree.walk() if part.kind in ("tuple", "set"))
    for listing in (own for own in listings if any(map(dots.is_dots, own.parts[1:-1]))):
        first, last = listing.parts[0], listing.parts[-1]
        if first.kind == last.kind == "name" and len(first.indices) == len(last.indices) == 1:
            found[last.text] = (first.indices[0].key, last.indices[0].key)
        elif first.kind == "number":
            found[VALUES] = (first.key, last.key)
    for whole in (part for tree in trees for part in tree.walk() if part.kind == "pow" and part.parts[0].kind == "at"):
        members, *below = whole.parts[0].parts  # as (x_i)_{i=0}^n is parsed
        for counter, start in (own.parts for own in below if own.kind == "relation"):
            counted = (name for name in members.names if [own.key for own in name.indices] == [counter.key])
            found |= {name.text: (start.key, whole.parts[1].key) for name in counted}
    return found


def _general_member(name: Tree) -> Tree:
    counter = over("list", letter("i"))
    return replace(name, parts=(counter, over("list")) if name.raised else (over("list"), counter))
