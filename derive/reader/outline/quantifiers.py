"""The words and side conditions that limit a sentence to some values of a letter: "for some i", i ≠ j, t ≥ 5."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import ANY_ARGUMENT, SOME, WHERE, Origin, Restriction
from derive.reader.meaning.scope import ChainRoles
from derive.reader.outline import index_ranges, spaces
from derive.reader.outline.letters import subjects_of
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.affirming import Frame
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import INLINE
from derive.reader.syntax import dots
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, links_of, over

_TURNED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
# These are over the parts of speech before a letter, or after it.
_EXISTS = re.compile("x(?:pd)?[dANK?V]{0,3}$")
_SOME_MEMBERS = re.compile("(?<!s)x[^,;:SD]*$")  # "the largest one satisfies"
_ALL = re.compile("u[dANK]*$")
_NARROWS = re.compile("[swWhF]|[cC]d[dAK]*(?:x|[psw].*[?VSx])")  # "such that", "with", "be the largest"


class Picks:
    """The indices that earlier sentences chose, as "let j be the largest" does. They last until the next claim."""

    def __init__(self) -> None:
        self._chosen: dict[str, int] = {}  # with the turn of each

    def restrict(
        self, now: Origin, chain: Chain, previous: Chain | None, roles: ChainRoles, frame: Frame, context: Context
    ) -> None:
        """Add what one chain says to the restrictions of its sentence."""
        context = replace(context, lead="") if previous else context
        found = list(_restrictions(chain, roles, frame, context))
        found += _of_run(chain, roles)
        found += index_ranges.shared(previous, chain, roles) if previous else ()
        is_case = _is_limiting(chain, replace(context, lead=context.lead.rpartition(INLINE)[2]))
        for own in (chain, *(own for aside in chain.asides for own in aside)):
            found += index_ranges.restrictions(own, roles, is_case=is_case)
        side = chain.sides[0]
        subject = side.lexemes[0].text if side and len(side.lexemes) == 1 else ""
        if Restriction(subject, SOME) in found and _NARROWS.match(frame.after) and not _ALL.search(frame.before):
            self._chosen[subject] = now.turn
        elif self._chosen.pop(subject, None) is not None and Restriction(subject, SOME) in now.restrictions:
            now.restrictions.remove(Restriction(subject, SOME))
        chosen = [Restriction(name, SOME) for name, turn in self._chosen.items() if turn == now.turn]
        now.restrictions.extend(own for own in dict.fromkeys([*found, *chosen]) if own not in now.restrictions)


def _of_run(chain: Chain, roles: ChainRoles) -> Iterator[Restriction]:
    """What is said of x_1, …, x_n is said of each x_i from 1 to n."""
    sides = subjects_of(chain) if chain.before or chain.after else ()
    listed = [tree for side in sides if len(side.lexemes) < 4 and (tree := Phrase.of(side, roles).tree)]
    if (members := spaces.gathered(listed)) is not listed and members[0] not in listed:
        first = next(own for own in listed if own.text == listed[-1].text and own.indices)
        counter, ends = members[0].indices[0], (first.indices[0], listed[-1].indices[0])
        yield from (
            index_ranges.between(counter, *ends)
            if first is not listed[-1]
            else [Restriction(counter.text, "<=", ends[1])]
        )


def _is_picked(name: str, chain: Chain, frame: Frame) -> bool:
    """Whether the sentence is about only some values of the letter. For an index, that is unless it says otherwise."""
    is_narrowed = bool(_NARROWS.match(frame.after))
    if _EXISTS.search(frame.before) or (is_narrowed and _ALL.search(frame.before) and not chain.relations):
        return True
    is_range = "=" not in chain.comparisons or bool(chain.after)
    is_picked = is_narrowed and is_range if chain.relations else not _is_any_member(frame)
    return name.rstrip("'") in INDEX_LETTERS and is_picked


def _is_any_member(frame: Frame) -> bool:
    """Whether an index that stands alone is plainly any of its values: "for all i", "at step t", "the j-th"."""
    is_qualified = _NARROWS.match(frame.after) or re.match("[pP?AB]", frame.after)
    if re.search("(?:^|[^?VA])K$", frame.before) or frame.after.startswith("K"):
        return not (is_qualified and re.search("u[dNK]*$", frame.before))
    return bool(re.search("(?:u[dN]*|[tR])$", frame.before)) and not is_qualified


def _restrictions(chain: Chain, roles: ChainRoles, frame: Frame, context: Context) -> Iterator[Restriction]:
    sides = [Phrase.of(side, roles).tree if side and len(side.lexemes) < 8 else None for side in chain.sides]
    first = sides[0] if sides else None
    if first and first.kind == "tuple" and len(first.parts) == 2 and chain.comparisons in ([], ["→"]):
        is_interval = "[" in first.text or "]" in first.text or first.letters <= {r"\infty", r"\pi"}
        yield from [Restriction(ANY_ARGUMENT, "∈", first)] * is_interval
    elif first and first.kind == "group" and first.core.kind == "relation":  # a side condition in brackets
        orders = (own for own in links_of(first.core) if own.text in INEQUALITIES)
        yield from (Restriction(name, WHERE, own) for own in orders for name in sorted(own.free_letters))
    elif first and first.is_letter and _is_picked(first.text, chain, frame):
        listed = (Phrase.of(side, roles).tree for side in chain.before)
        is_presumed = not (_EXISTS.search(frame.before) or _NARROWS.match(frame.after))
        letters = (own.text for own in (first, *listed) if own and own.is_letter)
        yield from (Restriction(name, SOME, is_presumed=is_presumed) for name in letters)
    elif first and first.kind == "name" and _SOME_MEMBERS.search(frame.before):
        yield from (Restriction(index.text, SOME) for index in first.indices if index.is_letter)
    elif first and first.is_letter and chain.comparisons == ["="]:
        is_case = _is_limiting(chain, context) and (context.is_inline or chain.lead) and not chain.after
        yield from [Restriction(first.text, "=", sides[1])] * bool(
            is_case and sides[1] and sides[1].kind in ("name", "number") and "," not in sides[1].text
        )
    else:
        is_limiting = _is_limiting(chain, context)
        listed = (Phrase.of(side, roles).tree for side in chain.before if len(side.lexemes) < 3)
        compared = (own for name in (first, *listed) for own in _compared([name, *sides[1:]], chain.comparisons))
        found = (own for own in compared if is_limiting or own.comparison != WHERE)
        yield from (replace(own, is_case=is_limiting) for own in found)


def _is_limiting(chain: Chain, context: Context) -> bool:
    lead = f"{context.lead} {chain.lead}"
    return bool(Cue.IN_A_CASE.within(lead) or Cue.FOR_ALL.within(lead[-12:]))


def _compared(sides: Sequence[Tree | None], comparisons: Sequence[str]) -> Iterator[Restriction]:
    for (left, right), comparison in zip(pairwise(sides), comparisons, strict=True):
        is_listed = right is not None and any(map(dots.is_dots, right.core.parts))
        if not is_listed and left and right and left.is_letter and comparison in (*_TURNED, "∈", "other"):
            yield Restriction(left.text, comparison, right)
        if left and right and right.is_letter and comparison in _TURNED:
            yield Restriction(right.text, _TURNED[comparison], left)
        is_of_a_size = (
            left and right and not (left.is_letter or right.is_letter or left.has("call") or right.has("call"))
        )
        if left and right and is_of_a_size and comparison in _TURNED.keys() - {"!="}:
            whole = over("relation", left, right, text=comparison)
            yield from (Restriction(name, WHERE, whole) for name in sorted(whole.free_letters))
