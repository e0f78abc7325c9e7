"""The words and side conditions that limit a sentence to some values of a letter: "for some i", i ≠ j, t ≥ 5."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.meaning.scope import SOME, Restriction
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.syntax import dots
from derive.reader.syntax.atoms import Roles
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}


def restrictions(chain: Chain, roles: Roles, lead: str, context: Context) -> Iterator[Restriction]:
    """`lead` is the words in front of the chain."""
    short = [side if side and len(side.lexemes) < 8 else None for side in (*chain.sides, *chain.after[-1:])]
    trees = [Phrase.of(side, roles).tree if side else None for side in short]
    sides, last = trees[: len(chain.sides)], trees[-1] if chain.after else None
    first = sides[0] if sides else None
    is_narrowed = not chain.relations and Cue.FOR_ALL.within(lead[-20:]) and Cue.NARROWS.within(context.sequel)
    is_narrowed = is_narrowed or (not chain.relations and Cue.PICKS_ONE.within(context.sequel))
    is_formula = chain.comparisons == ["="] and not (sides[1] and not sides[1].letters)
    if chain.relations and first and context.is_inline and not is_formula and Cue.FOR_A_GROUP.within(context.sequel):
        indices = (index for name in first.names for index in name.indices)  # as in "α_i > 0 for support vectors"
        yield from (Restriction(name, SOME) for index in indices for name in sorted(index.letters))
    if first and first.is_letter and (is_narrowed or Cue.SOME_VALUE.within(lead)):
        listed = (Phrase.of(side, roles).tree for side in chain.before)
        yield from (Restriction(own.text, SOME) for own in (first, *listed) if own and own.is_letter)
    elif first and first.kind == "name" and Cue.SOME_MEMBER.within(lead):
        yield from (Restriction(index.text, SOME) for index in first.indices if index.is_letter)
    elif first and first.is_letter and chain.comparisons == ["="] and last and sides[1]:
        yield from _between(first, sides[1], last)
    elif first and first.is_letter and chain.comparisons == ["="]:
        is_case = Cue.IN_A_CASE.within(lead) and (context.is_inline or chain.lead) and not chain.after
        yield from [Restriction(first.text, "=", sides[1])] * bool(
            is_case and sides[1] and sides[1].kind in ("name", "number")
        )
    else:
        is_limiting = bool(Cue.IN_A_CASE.within(lead) or Cue.FOR_ALL.within(lead[-12:]))
        yield from (replace(own, is_case=is_limiting) for own in _compared(sides, chain.comparisons))


def _compared(sides: Sequence[Tree | None], comparisons: Sequence[str]) -> Iterator[Restriction]:
    for (left, right), comparison in zip(pairwise(sides), comparisons, strict=True):
        if left and right and left.is_letter and comparison == "∈" and any(map(dots.is_dots, right.core.parts)):
            yield from _between(left, right.core.parts[0], right.core.parts[-1])
        elif left and right and left.is_letter and comparison in (*_TURNED, "∈", "other"):
            yield Restriction(left.text, comparison, right)
        if left and right and right.is_letter and comparison in _TURNED:
            yield Restriction(right.text, _TURNED[comparison], left)


def _between(counter: Tree, first: Tree, last: Tree) -> Iterator[Restriction]:
    """A range may count down, as t = T − 1, …, 1 does."""
    low, high = (last, first) if first.letters and not last.letters and not dots.is_dots(last) else (first, last)
    return (Restriction(counter.text, way, end) for way, end in ((">=", low), ("<=", high)) if not dots.is_dots(end))
