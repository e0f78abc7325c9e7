"""Which chains of a formula are conditions on another, and which statement each belongs to."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from derive.reader.meaning.origins import Passage
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.prose.cues import Cue
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import walk


class Turn(NamedTuple):
    """`case` is a passage of its own, for one of several statements that has its own condition."""

    chain: Chain
    previous: Chain | None
    case: Passage | None


def with_silent_ifs(found: Sequence[Chain]) -> list[Chain]:
    """A range that only a comma or a space joins to a statement is its condition: √(x²) = x, x ≥ 0."""
    statement: Chain | None = None
    marked = []
    for chain in found:
        is_joined = (
            statement is not None and statement.row == chain.row and not _letters(chain).isdisjoint(_letters(statement))
        )
        if is_joined and _is_range(chain) and not (chain.lead or chain.implied or chain.after):
            chain = replace(chain, lead="if")
        elif chain.relations:
            statement = None if _is_range(chain) or _starts_with_a_name(chain) else chain
        marked.append(chain)
    return marked


def in_turn(found: Sequence[Chain], sentence: Passage | None) -> list[Turn]:
    """Side conditions and "where" clauses come after what they are about, and must be known before it.

    Cases are parts of `sentence`. Without one there are none.
    """
    turns = [Turn(chain, previous, None) for previous, chain in zip((None, *found), found, strict=False)]
    groups: list[list[Turn]] = []
    for turn in turns:
        if not groups or (turn.chain.relations and not _is_condition(turn)):
            groups.append([])
        groups[-1].append(turn)
    ends = [*(_start(group[0].chain) for group in groups[1:]), inf]
    are_cases = [_is_a_case(group, end, found[0].asides) for group, end in zip(groups, ends, strict=False)]
    if sentence is None or not any(are_cases[:-1]):  # a condition at the very end may be on them all
        return sorted(turns, key=lambda turn: (turn.chain.row, not _is_condition(turn)))
    cases = [Passage(sentence, keeps=True, is_sentence=True) if is_case else None for is_case in are_cases]
    return [
        turn._replace(case=case)
        for group, case in zip(groups, cases, strict=True)
        for turn in sorted(group, key=lambda turn: not _is_condition(turn))
    ]


def _is_a_case(group: Sequence[Turn], end: float, asides: Sequence[Sequence[Chain]]) -> bool:
    """Whether a statement, which is no definition, is given a condition before the next one begins."""
    statement = group[0].chain
    bracketed = (own for aside in asides for own in aside if _start(statement) < _start(own) < end)
    limits = (*(turn.chain for turn in group[1:]), *bracketed)
    return not _starts_with_a_name(statement) and any(own.relations and own.comparisons[0] != "=" for own in limits)


def _start(chain: Chain) -> int:
    return min((side.span.start for side in _sides(chain)), default=0)


def _is_condition(turn: Turn) -> bool:
    chain = turn.chain
    is_listed = bool(chain.after) or set(chain.comparisons) <= {"∈", "!="}
    return turn.previous is not None and bool(chain.relations) and (is_listed or bool(Cue.QUALIFIES.within(chain.lead)))


def _is_range(chain: Chain) -> bool:
    """As x > 0, |γ| < 1 and −1 ≤ t ≤ T are."""
    sides = _sides(chain)
    are_plain = all(
        sum(own.kind == "name" for own in side.lexemes) < 2
        and all(own.kind in ("name", "number", "sub") or own.is_sign("-", "|") for own in side.lexemes)
        for side in sides
    )
    return len(sides) == len(chain.sides) > 1 and are_plain and all(own in INEQUALITIES for own in chain.comparisons)


def _starts_with_a_name(chain: Chain) -> bool:
    """As x_i, x^{(i)} and f(x) are. The chain may then define it, for later steps too."""
    name, *marks = chain.sides[0].lexemes if chain.sides[0] else (None,)
    kinds = (own.inside[0].kind if own.kind == "sup" and own.inside else own.kind for own in marks)
    return name is not None and name.kind == "name" and all(kind in ("sub", "bracket") for kind in kinds)


def _sides(chain: Chain) -> list[Side]:
    return [side for side in chain.sides if side]


def _letters(chain: Chain) -> set[str]:
    return {own.text for side in _sides(chain) for own in walk(side.lexemes) if own.kind == "name"}
