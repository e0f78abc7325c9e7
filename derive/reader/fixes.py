"""The fix or the hint for a finding, found on demand. Neither is offered unless it has been seen to settle the link."""

from __future__ import annotations

import re
from dataclasses import replace

from derive.judge import judge
from derive.reader.compare.bench import Bench
from derive.reader.compare.ledger import Ledger
from derive.reader.compare.trial import try_link
from derive.reader.effort import FOR_A_FIX, FOR_READINGS, Effort
from derive.reader.explain import slips
from derive.reader.explain.case import Case
from derive.reader.explain.slips import Mend
from derive.reader.outline.notes import scope_of
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.policy import Sign
from derive.reader.source import read_text
from derive.reader.source.document import Span

_PAIRS = {"<": ">", "≤": "≥", "⩽": "⩾", r"\le": r"\ge", r"\lt": r"\gt"}
_OPPOSITES = _PAIRS | {greater: less for less, greater in _PAIRS.items()}
_INEQUALITY = re.compile(r"[<>≤≥⩽⩾]|\\[lg][et](?=q|(?![a-z]))")


def sure_mend(case: Case) -> Mend | None:
    """The edit that a person would have made: the likeliest that the judge confirms, if no other is about as likely."""
    bench, known = replace(case.trial.bench, effort=Effort(FOR_A_FIX)), case.mend
    is_of_left = known is not None and known.is_of_left
    found = slips.mends(
        case.around.document,
        bench,
        case.ways,
        left=is_of_left,
        telling=is_of_left,
        only=known.edit.kind if known and known.edit.kind == "symbol" else None,
    )
    first = next((mend for mend in found if _is_fair(case, mend)), None)
    if first is None or not judge(first.model.claim, first.model.assumptions, seed=bench.seed).verdict.holds:
        return None
    bench.effort.left = min(bench.effort.left, FOR_READINGS // 3)
    rival = next((mend for mend in found if _is_fair(case, mend)), None)
    is_tied = rival and (rival.edit.kind, rival.is_copied) == (first.edit.kind, first.is_copied)
    return None if rival and is_tied and len(rival.edit.changes) == len(first.edit.changes) else first


def is_surely_reversed(case: Case) -> bool:
    """Nothing further up can bear on the bound, and it holds the other way round."""
    return Sign.REVERSED in case.signs and not case.signs.keys().isdisjoint((Sign.DECLARED, Sign.FRESH))


def _is_fair(case: Case, mend: Mend) -> bool:
    """It keeps the braces and the remainder, and neither loosens a bound nor juggles the digits of a sum."""
    side = case.trial.bench.left if mend.is_of_left else case.trial.bench.right
    source = case.around.document.text[slice(*side.span)]
    remainders = (
        [part for part in side.tree.walk() if part.kind == "call" and part.parts[0].text in ("O", "o", r"\mathcal{O}")]
        if side.tree
        else []
    )
    is_in_remainder = any(part.start <= start <= part.end for part in remainders for start, _, _ in mend.edit.changes)
    is_by_chance = (mend.edit.kind != "sign" or is_surely_reversed(case)) and (
        (Sign.ONLY_NUMBERS in case.signs and not mend.edit.telling) or mend.is_looser
    )
    depths = [text.count("{") - text.count("}") for text in (source, mend.edit.text)]
    return depths[0] == depths[1] and not (is_in_remainder or is_by_chance)


def turned_round(bench: Bench, text: str, *, is_sure: bool) -> tuple[Span, str] | None:
    """The inequality sign reversed, with the side after it, unless another row of the chain points its way."""
    directions = [sign[0] for sign in bench.chain.comparisons if sign in INEQUALITIES]
    signs = list(_INEQUALITY.finditer(text, bench.left.span.end, bench.right.span.start))
    if not signs or (len(directions) < 2 and not is_sure) or directions.count(bench.comparison[0]) > 1:
        return None
    return Span(signs[-1].start(), bench.right.span.end), _OPPOSITES[signs[-1][0]] + text[
        signs[-1].end() : bench.right.span.end
    ]


def settling_hint(bench: Bench, hint: str) -> str | None:
    scope = scope_of([read_text(f"<!-- derive: {hint} -->")], bench.scope)
    hinted = replace(bench, scope=replace(scope, now=bench.scope.now), effort=Effort(FOR_READINGS))
    return hint if try_link(hinted, Ledger(scope)).held else None
