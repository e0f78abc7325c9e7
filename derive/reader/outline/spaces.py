"""What a set or a listing says of the shape of its members: ℝ^{m×n}, {0, 1}, (x_1; …; x_n)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import VALUES, Declaration
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, factors_of, letter, mul_of, over

_REALS = (r"\mathbb{R}", "R", r"\mathcal{R}")
_NUMBER_SETS = {r"\mathbb{N}": Kind.SIZE, r"\mathbb{Z}": Kind.INTEGER}
_FIELDS = (r"\mathbb{C}", r"\mathbb{F}", r"\mathbb{H}", r"\mathbb{K}", "GF")
_PLUS: tuple[Trait | Quality, ...] = (Quality.POSITIVE, Trait.MAY_BE_ZERO)  # authors differ on whether ℝ₊ holds 0
_VALUE_SETS = {"0,1": Quality.BINARY, "-1,1": Quality.SIGN}


def element_of(now: Origin, space: Tree) -> Declaration | None:
    if space.kind == "name" and space.raised:  # ℝ^{(n+1)} was taken for an index
        space = over("pow", replace(space, parts=(over("list"), space.parts[1])), space.raised[0])
    if space.kind == "function" and space.text == "pseudoinverse":  # ℝ^+
        found = element_of(now, space.parts[1])
        traits = (Quality.POSITIVE,) if found and found.kind else _PLUS
        return found and replace(found, traits=dict.fromkeys(traits, now), kind=found.kind and Kind.SIZE)
    base, power = (space.parts[0].core, space.parts[1].core) if space.kind == "pow" else (space, None)
    if space.kind == "transpose":
        base, power = space.parts[0], letter("T")
    found = _number_set(now, base)
    if power is not None and _is_interval(base) and limits_of(power, base):  # the limits of a box are not modelled
        found = found and replace(found, traits={**found.traits, Trait.DESCRIBED: now})
    if found is None or power is None:
        return found
    sizes = dimensions(power)
    if base.kind == "name" and base.text in ("S", r"\mathbb{S}"):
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


def _number_set(now: Origin, base: Tree) -> Declaration | None:
    def numbers(trait: Trait | Quality | None = None, kind: Kind | None = None, *, firm: bool = True) -> Declaration:
        return Declaration(now, rank=0, firm=firm, kind=kind, traits={trait: now} if trait else {})

    marks = "".join(index.key for index in base.lowered) if base.kind == "name" else ""
    if base.kind == "name" and base.text in ("S", r"\mathbb{S}") and (marks or base.text != "S"):
        return numbers(
            {"++": Quality.POSITIVE_DEFINITE, "+": Quality.POSITIVE_SEMIDEFINITE}.get(marks, Quality.SYMMETRIC)
        )
    if base.kind == "name" and base.text in _REALS and marks == "+":
        return replace(numbers(), traits=dict.fromkeys(_PLUS, now))
    if base.kind == "name" and base.text in _REALS:
        return numbers((Quality.NONNEGATIVE if "=" in marks else Quality.POSITIVE) if marks else None)
    if has_its_own_arithmetic(base):
        return numbers(Trait.COMPLEX)
    if base.kind == "name" and base.text in _NUMBER_SETS:
        return numbers(kind=Kind.COUNT if marks == "0" else Kind.SIZE if marks else _NUMBER_SETS[base.text])
    if base.kind == "set" and any(map(dots.is_dots, base.parts)):
        if base.parts[0].key == "1" and not dots.is_dots(base.parts[-1]):
            return replace(numbers(kind=Kind.INDEX), upto=base.parts[-1])
        return {"0": numbers(kind=Kind.COUNT), "1": numbers(kind=Kind.SIZE)}.get(base.parts[0].key)
    if base.kind == "set" and (quality := _VALUE_SETS.get(",".join(sorted(part.key for part in base.parts)))):
        return numbers(quality, firm=False)
    if base.kind == "tuple" and len(base.parts) == 2 and base.parts[0].key == "0":
        is_open = [bracket in "()" for bracket in base.text[:2]]
        if base.parts[1].key != "1":
            return numbers(Quality.POSITIVE if is_open[0] else Quality.NONNEGATIVE, firm=False)
        ends = compress((Trait.ABOVE_ZERO, Trait.BELOW_ONE), is_open)
        return Declaration(now, rank=0, traits=dict.fromkeys((Quality.PROBABILITY, *ends), now))
    return numbers(firm=False) if _is_interval(base) else None


def has_its_own_arithmetic(space: Tree) -> bool:
    """As ℂ, 𝔽₂, ℤ₅, ℤ/nℤ and GF(2) have."""
    if space.kind == "div" and space.parts[0].key == r"\mathbb{Z}":
        return True
    name = space.names[0] if space.kind in ("name", "call", "mul") and space.names else None
    if name and name.text == r"\mathbb{Z}":
        return any(own.is_letter or (own.kind == "number" and own.key not in ("0", "1")) for own in name.lowered)
    return name is not None and name.text in _FIELDS


def limits_of(name: Tree, interval: Tree) -> list[tuple[Tree, str, Tree]]:
    """What x ∈ (a, b] says beyond the quality that `element_of` finds in it."""
    if not _is_interval(interval) or [end.key for end in interval.parts] == ["0", "1"]:
        return []
    (low, high), (after, before) = interval.parts, ("<" if own in "()" else "<=" for own in interval.text[:2])
    links = [(low, after, name)] * (low.key != "0") + [(name, before, high)]
    return [link for link in links if r"\infty" not in link[0].letters | link[2].letters]


def _is_interval(space: Tree) -> bool:
    is_pair = space.kind == "tuple" and len(space.parts) == 2 and space.text[0] in "([" and space.text[1] in ")]"
    return is_pair and not space.has("dots", "unread", "label")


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


def _is_entry(item: Tree, whole: Tree) -> bool:
    is_own = item.kind == "name" and item.text == whole.text and not item.bold and bool(item.lowered)
    return is_own and [index.key for index in item.indices[:-1]] == [index.key for index in whole.indices]


def gathered(subjects: Sequence[Tree]) -> Sequence[Tree]:
    """What is said of x_1, …, x_n is said of each x_i."""
    is_run = any(map(dots.is_dots, subjects)) and subjects[-1].kind == "name" and len(subjects[-1].indices) == 1
    return [_general_member(subjects[-1])] if is_run else subjects


def runs_in(trees: Sequence[Tree]) -> dict[str, tuple[str, str]]:
    """The ends of each (x_0, …, x_n) by its letter, and of each {0, …, n} by `VALUES`."""
    found = {}
    listings = (part for tree in trees for part in tree.walk() if part.kind in ("tuple", "set"))
    for listing in (own for own in listings if any(map(dots.is_dots, own.parts[1:-1]))):
        first, last = listing.parts[0], listing.parts[-1]
        if first.kind == last.kind == "name" and len(first.indices) == len(last.indices) == 1:
            found[last.text] = (first.indices[0].key, last.indices[0].key)
        elif first.kind == "number":
            found[VALUES] = (first.key, last.key)
    return found


def _general_member(name: Tree) -> Tree:
    counter = over("list", letter("i"))
    return replace(name, parts=(counter, over("list")) if name.raised else (over("list"), counter))
