"""p(x₁) p(x₂ | x₁) ⋯ p(xₙ | x₁, …, xₙ₋₁), whose factors have no one pattern: each has one more argument."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from derive.reader.syntax.dots import Run, is_dots
from derive.reader.syntax.times import Time, time_of
from derive.reader.syntax.tree import Tree, add_of, letter, number, over


class _Factor(NamedTuple):
    """The chance of the member at `time`, given those at the times `past` and the `others`."""

    call: Tree
    time: Time
    past: frozenset[Time]
    others: tuple[Tree, ...]

    @property
    def family(self) -> tuple[str, ...]:
        head, asked = self.call.parts[:2]
        return head.key, asked.text, *(own.key for own in self.others)


def folded(factors: Sequence[Tree]) -> Tree | None:
    """As a product over k, if the factors are just these, in either order."""
    cuts = [at for at, own in enumerate(factors) if is_dots(own)]
    read = [own for factor in factors if not is_dots(factor) and (own := _read(factor))]
    if len(cuts) != 1 or not 0 < cuts[0] < len(read) == len(factors) - 1 or len({own.family for own in read}) > 1:
        return None
    early, late = read[: cuts[0]], read[cuts[0] :]
    early, late = (late[::-1], early[::-1]) if early[0].time.base else (early, late)
    first, last = early[0].time, late[-1].time
    is_written_out = all(
        own.time == Time("", first.shift + at) and own.past == {other.time for other in early[:at]}
        for at, own in enumerate(early)
    )
    has_whole_pasts = all(
        own.time == last._replace(shift=last.shift - back) and _has_whole_past(own, first)
        for back, own in enumerate(reversed(late))
    )
    is_free = all("k" not in own.letters for own in factors) or all("j" not in own.letters for own in factors)
    return _product(late[-1], first) if last.base and is_written_out and has_whole_pasts and is_free else None


def _read(call: Tree) -> _Factor | None:
    if call.kind != "call" or call.text[:1] not in ("", "|", ";"):
        return None
    asked, *given = call.parts[1:]
    if asked.kind != "name" or len(asked.lowered) != 1 or asked.raised:
        return None
    members = [own for own in given if own.kind == "name" and own.text == asked.text and len(own.lowered) == 1]
    others = tuple(own for own in given if own not in members and not is_dots(own))
    if any(asked.text in own.letters or own.letters & asked.lowered[0].letters for own in others):
        return None
    return _Factor(call, time_of(asked.lowered[0]), frozenset(time_of(own.lowered[0]) for own in members), others)


def _has_whole_past(factor: _Factor, first: Time) -> bool:
    """Its run goes one by one from the first member to the one before its own."""
    early, late = ({own.shift for own in factor.past if own.base == base} for base in ("", factor.time.base))
    is_from_first = early == {first.shift + at for at in range(len(early))}
    is_to_last = late == {factor.time.shift - 1 - at for at in range(len(late))}
    is_run = sum(map(is_dots, factor.call.parts)) == 1 and len(early) + len(late) == len(factor.past)
    return bool(early and late) and is_from_first and is_to_last and is_run


def _product(last: _Factor, first: Time) -> Tree:
    head, asked = last.call.parts[:2]
    counter = letter("j" if "k" in last.call.letters else "k")

    def member(index: Tree) -> Tree:
        return replace(asked, parts=(over("list"), over("list", index)))

    past = (member(number(first.shift)), over("dots"), member(add_of([counter, over("neg", number(1))])))
    signs = (last.call.text[last.call.parts.index(own) - 2].replace("|", ",") for own in last.others)
    body = over("call", head, member(counter), *past, *last.others, text="|,," + "".join(signs))
    return Run(body, counter, number(first.shift), asked.lowered[0], [], []).reduction("product")
