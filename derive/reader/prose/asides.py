"""The clauses of a sentence that have words that are not read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from derive.reader.prose.context import Context
from derive.reader.prose.cues import words
from derive.reader.prose.exposition import has_unread_words, may_name_a_thing, with_phrases_blanked
from derive.reader.prose.lexicon import DISPLAY, INLINE, words_in
from derive.reader.prose.narration import has_unread_rest

_JOINT = re.compile(
    rf"[,;:()，；：（）。]|\.(?!\S)|(?<={DISPLAY})"
    r"|\b(?=(?:and|so|but|which|giving|to (?:get|obtain|give|find|arrive))\b)",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(rf"(?<![.。])\s*{DISPLAY}|(?<=[:：])\W*$")
# These may take back a supposition, but leave every formula as it is.
_OF_NO_FORMULA = words(
    rf"(?:depends? (?:up)?on|(?:is|are|as) (?:a )?functions? of)(?=\s+{INLINE})|however|additionally|only"
)
_GLOSS = re.compile(
    rf"{INLINE}\s+(?:is|are|denotes?|stands? for)\s+(?:the|an?|our)(?:\s+[\w-]+){{1,3}}\W*$"
    rf"|{INLINE}\s*(?:[为是]|表示)\w{{1,8}}\W*$"
)
# Not "is halved", "is larger" or "is a ReLU", which may each give a formula.
_STATES_A_QUALITY = re.compile(
    r"\W*(?:(?:and|so) )?(?:the )?(?:(?!(?:its?|they|their|this|these|that|ours?)\b)[a-z]+ ){1,3}(?:is|are) "
    r"(?:(?:an?|the) (?P<kind>[a-z]+)|(?:[a-z]+ly )?[a-z-]+(?<!ed)(?<!er))\W*"
)
_NAMES = words("letters?|symbols?|names?", "字母|[符记]号")
_TERM = re.compile(r"[a-z]{3,}|(?=([\u4e00-\u9fff]{2}))")
_STEM = 5  # letters


class Aside(NamedTuple):
    """It runs from `start` to `end`. One that `describes` is about its first symbol alone, and a gloss only names it.

    Any other `may_point` to what the note has just spoken of, unless it only states a quality of something else.
    """

    start: int
    end: int
    leads_in: bool
    describes: bool
    is_gloss: bool
    may_point: bool
    is_about_names: bool
    terms: frozenset[str]


def asides_in(sentence: str) -> Iterator[Aside]:
    rest = _OF_NO_FORMULA.sub(lambda found: " " * len(found[0]), with_phrases_blanked(sentence))
    if not has_unread_words(rest):
        return
    for start, end in pairwise(sorted({0, len(rest), *(joint.end() for joint in _JOINT.finditer(rest))})):
        if has_unread_words(rest[start:end]):
            clause = sentence[start:end]
            leads_in, describes = DISPLAY in clause or _LEADS_ON.match(rest, end), not has_unread_rest(clause)
            is_gloss = bool(describes and _GLOSS.search(clause))
            may_point = not (describes or _states_a_quality(clause))
            yield Aside(
                start,
                end,
                bool(leads_in),
                describes,
                is_gloss,
                may_point,
                bool(_NAMES.search(clause)),
                terms_of(clause),
            )


def describes_in_words(context: Context) -> bool:
    """Whether a clause after that of the last symbol, such as "Rewards are nonnegative here", may be about any."""
    _, symbol, rest = context.since.rpartition(INLINE)
    rest = (rest + "." * context.lead.rstrip().endswith(".")) * bool(symbol)
    clauses = (rest[own.start : own.end] for own in asides_in(f"{rest} {DISPLAY}") if own.start and not own.leads_in)
    return any(len(words_in(clause)) > 2 for clause in clauses)


def _states_a_quality(clause: str) -> bool:
    found = _STATES_A_QUALITY.fullmatch(" ".join(clause.lower().split()))
    return found is not None and INLINE not in clause and not has_unread_words(found["kind"] or "")


def terms_of(clause: str) -> frozenset[str]:
    """The stems of the words that may name a thing. Chinese has no spaces, so any two characters may."""
    found = (own[1] or own[0] for own in _TERM.finditer(clause.lower()))
    return frozenset(word.rstrip("es")[:_STEM] for word in found if may_name_a_thing(word))
