"""Which side of a failing link to blame, and the repair to offer for it."""

from __future__ import annotations

from derive import judge as verdicts
from derive.reader.finding import Finding
from derive.reader.links import brackets, naming
from derive.reader.links.diagnosis import Diagnosis, Role
from derive.reader.links.evidence import is_operator
from derive.reader.links.repairs import Repair
from derive.reader.links.rows import Rows
from derive.reader.syntax.phrase import Phrase

MOST_REPAIRS = 20  # in one chain


def blame(rows: Rows, at: int, found: Diagnosis) -> Finding:
    left, right, workshop = rows.good, rows.phrases[at], rows.workshop
    rows.errors += 1
    if found.role is Role.NAMING or rows.errors > MOST_REPAIRS:
        return Finding(right.span, found.judgement)
    if found.is_reversed and (turned := workshop.turned_round(left, right)):
        note = "The inequality points the wrong way."
        return Finding(turned[0], verdicts.annotated(found.judgement, note), fix=turned[1])
    if found.repair and found.repair.is_of_left:
        return _left_mended(rows, at, found, found.repair)
    is_carried = rows.leads_on(right, at)
    for side in _suspects(rows, at, is_carried):
        if side is left:
            repair = workshop.repair(*rows.link(left, at), found.taken, left=True)
            if repair and repair.edit.kind != "term":
                return _left_mended(rows, at, found, repair)
        elif repair := found.repair or workshop.repair(*rows.link(left, at), found.taken):
            if not is_carried:
                return _mended(right, found, repair)
            note = f"It would hold as {repair.edit.text}; the next row carries the slip on."
            return Finding(right.span, verdicts.annotated(found.judgement, note))
    return Finding(right.span, found.judgement)


def _suspects(rows: Rows, at: int, is_carried: bool) -> list[Phrase]:
    """The left side is suspect only if nothing has confirmed it, and it is not what the chain sets out to find."""
    left, right = rows.good, rows.phrases[at]
    is_inline = "\n" not in rows.workshop.document.text[left.span.end : right.span.start]
    if rows.verified or is_operator(left.tree) or naming.is_name(left.tree):
        return [right]
    if not is_inline:
        return [right, left] if left is rows.phrases[0] else [right]
    is_decimal = right.tree is not None and right.tree.kind == "number" and "." in right.tree.text
    return [left, right] if is_carried or is_decimal else [right, left]


def _left_mended(rows: Rows, at: int, found: Diagnosis, repair: Repair) -> Finding:
    rows.prefer(rows.phrases[at])
    rows.verified = True
    return _mended(rows.good, found, repair)


def _mended(side: Phrase, found: Diagnosis, repair: Repair) -> Finding:
    return Finding(side.span, verdicts.annotated(found.judgement, repair.edit.description), fix=repair.edit.text)


def bracket_finding(rows: Rows, at: int) -> Finding | None:
    phrase = rows.phrases[at]
    problem = brackets.bracket_problem(phrase.side) if phrase.side and (at or not rows.resumed) else None
    if problem is None:
        return None
    other = rows.good if at else rows.phrases[1]
    if at and at + 1 < len(rows.phrases) and rows.is_new_name(other):
        other = rows.phrases[at + 1]
    link, setting = rows.link(other, max(at, 1), phrase)
    repair = rows.workshop.repair(link, setting, frozenset()) if link.comparison == "=" else None
    if repair and not at:
        rows.phrases[0] = rows.good = rows.last = repair.phrase
    return Finding(phrase.span, verdicts.ill_formed(problem), fix=repair.edit.text if repair else None)
