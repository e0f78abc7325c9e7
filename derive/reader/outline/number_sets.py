"""What a set of numbers says of its members: ℝ_{>0}, ℕ₀, (a, b], {0, 1} and {1, …, n}.

A set that is not read whole says no more than its widest reading does, and is marked as described.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Declaration
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.tree import Tree, number, over

_REALS, _NATURALS, _INTEGERS = r"\mathbb{R}", r"\mathbb{N}", r"\mathbb{Z}"
LOOKALIKES = {"R": _REALS, r"\mathcal{R}": _REALS}
_FIELDS = (r"\mathbb{C}", r"\mathbb{F}", r"\mathbb{H}", r"\mathbb{K}", "GF")
_VALUE_SETS = {"0,1": Quality.BINARY, "-1,1": Quality.SIGN}
_SPELT_OUT = {"++": ">0", "0": ">=0", "0+": ">=0", "+0": ">=0", "--": "<0", "-": "<=0"}
_LIMIT = re.compile(r"(?P<sign>[<>]=?)(?P<minus>-?)(?P<digits>\d+)")
_SPAN = re.compile(r"span\(1,(?:(?P<upto>\d+)|\((?P<below>\d+)-1\))\)")  # as x_{≤k} and x_{<k} are parsed
_REAL_LETTER = re.compile("[a-hj-z]")
# By the set and its mark. Authors differ on whether ℝ₊, ℤ₊ and ℕ hold 0.
_MARKED: dict[tuple[str, str], tuple[Kind | None, tuple[Trait | Quality, ...]]] = {
    (_REALS, ""): (None, ()),
    (_REALS, "+"): (None, (Quality.POSITIVE, Trait.MAY_BE_ZERO)),
    (_REALS, ">0"): (None, (Quality.POSITIVE,)),
    (_REALS, ">=0"): (None, (Quality.NONNEGATIVE,)),
    (_INTEGERS, ""): (Kind.INTEGER, ()),
    (_INTEGERS, "+"): (Kind.SIZE, (Trait.MAY_BE_ZERO,)),
    (_NATURALS, ""): (Kind.SIZE, (Trait.MAY_BE_ZERO,)),
    (_NATURALS, "+"): (Kind.SIZE, ()),
    (_NATURALS, "*"): (Kind.SIZE, ()),
    **{(whole, mark): (Kind.SIZE, ()) for whole in (_INTEGERS, _NATURALS) for mark in (">0", ">=1")},
    **{(whole, ">=0"): (Kind.COUNT, ()) for whole in (_INTEGERS, _NATURALS)},
}
_WIDEST = {_REALS: None, _INTEGERS: Kind.INTEGER, _NATURALS: Kind.COUNT}


def member_of(now: Origin, space: Tree) -> Declaration | None:
    """None if it is no set of numbers that is known."""

    def numbers(kind: Kind | None, *traits: Trait | Quality, firm: bool = True) -> Declaration:
        return Declaration(now, rank=0, firm=firm, kind=kind, traits=dict.fromkeys(traits, now))

    if has_its_own_arithmetic(space):
        return numbers(None, Trait.COMPLEX)
    if marked := _marked(space):
        kind, traits = _MARKED.get(marked) or (_WIDEST[marked[0]], () if _limit(space) else (Trait.DESCRIBED,))
        return numbers(kind, *traits)
    if space.kind == "set" and any(map(dots.is_dots, space.parts)):
        first, last = space.parts[0], space.parts[-1]
        if not counts_up(space.parts) or first.key not in ("0", "1"):
            return None
        if first.key == "1" and not dots.is_dots(last):
            return replace(numbers(Kind.INDEX), upto=last)
        return numbers(Kind.COUNT if first.key == "0" else Kind.SIZE)
    if space.kind == "set" and (quality := _VALUE_SETS.get(",".join(sorted(part.key for part in space.parts)))):
        return numbers(None, quality, firm=False)
    if space.kind == "tuple" and len(space.parts) == 2 and space.parts[0].key == "0":
        is_open = [bracket in "()" for bracket in space.text[:2]]
        if space.parts[1].key != "1":
            return numbers(None, Quality.POSITIVE if is_open[0] else Quality.NONNEGATIVE, firm=False)
        return numbers(None, Quality.PROBABILITY, *compress((Trait.ABOVE_ZERO, Trait.BELOW_ONE), is_open))
    return numbers(None, firm=False) if is_interval(space) else None


def limits_of(name: Tree, space: Tree) -> list[tuple[Tree, str, Tree]]:
    """What x ∈ (a, b] or x ∈ ℝ_{≥1} says beyond what `member_of` finds in it."""
    if limit := _limit(space):
        return [(name, *limit)]
    if not is_interval(space) or [end.key for end in space.parts] == ["0", "1"]:
        return []
    (low, high), (after, before) = space.parts, ("<" if own in "()" else "<=" for own in space.text[:2])
    links = [(low, after, name)] * (low.key != "0") + [(name, before, high)]
    return [link for link in links if r"\infty" not in link[0].letters | link[2].letters]


def is_real(space: Tree) -> bool:
    """Whether a set, read or not, is plainly built from real numbers alone, as ℕ ∪ {0} and {a, b} are."""
    if is_interval(space) or (space.kind == "set" and space.parts and counts_up(space.parts) and space.has("dots")):
        return True
    is_power = any(part.kind == "pow" and part.parts[0].text in _WIDEST for part in space.walk())
    ends = {id(name) for part in space.walk() if is_interval(part) for name in part.names}
    names = (name.text for name in space.names if id(name) not in ends)
    are_real = all(name in (*_WIDEST, r"\mathbb{Q}") or _REAL_LETTER.fullmatch(name) for name in names)
    return are_real and not (is_power or space.has("label", "unread", "call") or has_its_own_arithmetic(space))


def is_infinite(value: Tree) -> bool:
    return value.key.lstrip("-+") == r"\infty"


def holds_infinity(space: Tree) -> bool:
    """As [0, ∞], ℝ ∪ {∞} and ℝ̄ do."""

    def members(part: Tree) -> Sequence[Tree]:
        is_closed = (bracket in "[]" for bracket in part.text[:2])
        is_gathering = part.kind == "set" or (part.kind == "mul" and "∪" in part.text)
        return list(compress(part.parts, is_closed)) if is_interval(part) else part.parts * is_gathering

    is_extended = any(name.text.startswith((rf"\bar{{{_REALS}", rf"\bar{{{_NATURALS}")) for name in space.names)
    return is_extended or any(is_infinite(own) for part in space.walk() for own in members(part))


def counts_up(items: Sequence[Tree]) -> bool:
    """Whether a listing with dots goes up one by one from a whole number, as far as it shows."""
    is_whole = not any(
        part.kind == "div" or (part.kind == "number" and not part.text.isdigit())
        for item in items
        if not item.letters
        for part in item.walk()
    )
    shown = [
        (a.key, b.key) for a, b in pairwise(items) if not (a.letters or b.letters or any(map(dots.is_dots, (a, b))))
    ]
    are_steps = all(a.isdigit() and b == str(int(a) + 1) for a, b in shown)
    is_rising = items[-1].kind != "neg" and items[-1].key != "0"
    return items[0].key.isdigit() and is_whole and are_steps and is_rising


def has_its_own_arithmetic(space: Tree) -> bool:
    """As ℂ, 𝔽₂, ℤ₅, ℤ/nℤ and GF(2) have."""
    if space.kind == "div" and space.parts[0].key == _INTEGERS:
        return True
    name = space.names[0] if space.kind in ("name", "call", "mul") and space.names else None
    if name and name.text == _INTEGERS:
        return any(own.is_letter or (own.kind == "number" and own.key not in ("0", "1")) for own in name.lowered)
    return name is not None and name.text in _FIELDS


def _marked(space: Tree) -> tuple[str, str] | None:
    """Which of ℝ, ℤ and ℕ it is, with what stands below and above it."""
    is_plus = space.kind == "function" and space.text == "pseudoinverse"  # ℝ^+
    name = space.parts[1] if is_plus else space
    if name.kind != "name":
        return None
    stem, _, above = name.text.partition("^")
    below = "".join(index.key for index in name.lowered)
    if stem in LOOKALIKES and any(index.kind in ("name", "number") for index in name.lowered) and not is_plus:
        return None  # R_k is one of several regions
    if span := _SPAN.fullmatch(below):
        below = f"<={span['upto']}" if span["upto"] else f"<{span['below']}"
    mark = below + ("-" if above == r"{\text{-}}" else above) + "+" * is_plus
    stem = LOOKALIKES.get(stem, stem)
    is_unknown = stem == _REALS and mark == "0"  # for some it leaves 0 out
    return (stem, mark if is_unknown else _SPELT_OUT.get(mark, mark)) if stem in _WIDEST else None


def _limit(space: Tree) -> tuple[str, Tree] | None:
    """That of a mark which no kind or quality stands for."""
    marked = _marked(space)
    if not marked or marked in _MARKED or not (found := _LIMIT.fullmatch(marked[1])):
        return None
    end = number(found["digits"])
    return found["sign"], over("neg", end) if found["minus"] else end


def is_interval(space: Tree) -> bool:
    is_pair = space.kind == "tuple" and len(space.parts) == 2 and space.text[0] in "([" and space.text[1] in ")]"
    return is_pair and not space.has("dots", "unread", "label")
