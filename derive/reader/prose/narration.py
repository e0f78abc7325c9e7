"""How far a sentence goes beyond narrating the calculation, and so may change what is supposed."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from derive.language.statements import Quality
from derive.reader.prose.context import BREAK
from derive.reader.prose.cues import words
from derive.reader.prose.exposition import FORMULA, SETTING, UNREAD, has_unread_words, marked, without_phrases
from derive.reader.prose.lexicon import DISPLAY, INLINE, SIZE, Trait, Word, words_in


class Tone(IntEnum):
    NARRATES = 0
    STATES = 1  # in words that are not read, it says how something is
    TELLS = 2  # in such words, it says what something does, or is not
    TURNS = 3  # it denies what may be a fact, contrasts, acts, or sets a time or a scene


_SYMBOLS = rf"{INLINE}(?:(?:,|,? and|、|\s*[和与])\s*{INLINE})*"
_REST = f"[^,;:.，；：。{INLINE}{DISPLAY}]*"
_PLAIN_WORD = r"(?:(?!(?:and|of|to|on|in|for|it|this|that|them|we)\b)[a-z-]+ )"
_CLAUSE = r"(?:^|(?<=[,;:，；：]))\s*(?:(?:now|next|and|then|here|where|also|so|we) )*"
_VERB = r"(?:is|are|(?:can )?be|denotes?|has|have|stands? for)\b"
# What is said of a symbol by name bears on that symbol alone.
_ABOUT_SYMBOLS = re.compile(
    rf"(?P<reason>\b(?:as|since|because) )?(?:\bthe (?:\w+ ){{1,2}})?{_SYMBOLS} {_VERB}"
    rf"(?:(?! and\b)[^,;:.{INLINE}{DISPLAY}])*"
    rf"|{_CLAUSE}write (?:{INLINE} for {_REST}|{_PLAIN_WORD}{{1,4}}as(?= {INLINE}))"
    rf"|{_CLAUSE}(?:for |whatever the \w+ of )?{_PLAIN_WORD}{{0,4}}{_SYMBOLS}"
    rf"(?: by \w+| (?:by|with) (?:\w+ )?{INLINE})?"
    rf"(?=\s*(?:[,.:{DISPLAY}]|$))"
    rf"|{_SYMBOLS}\s*(?:[为是]|表示|对称|正定){_REST}|对任意[^，。]{{0,4}}{_SYMBOLS}",
    re.IGNORECASE,
)
_OWN_SUBJECT = re.compile(
    rf"\s*(?:(?:when|if|let|here|where|for|and|[当若令设]|其中)\s*)?(?:the (?:\w+ ){{1,2}})?{INLINE}", re.IGNORECASE
)
_SIGNS = frozenset({Quality.POSITIVE, Quality.NONNEGATIVE, Trait.NEGATIVE})

_REPLACES = words(
    r"""instead|rather|actually|henceforth|hereafter|today|from (?:here|now|then|this \w+) on\w*|any ?more|no longer|
    should|else|opposite|meant|now\W*$|(?:is|are|be) now|now (?:is|are|denotes?|stands?|means?)|
    (?:this|that) definition""",
    "改[为成用]|换成|错|应该|此后|重新|刚才",
)
_SHIFT = words(
    r"""but|however|though|although|yet|whereas|now|later|below|afterwards?|until|so far|was|were|would|another|
    previous|without|negative|signed|correlated|dependent|general|arbitrary|allow\w*|case|setting|assum\w+|
    hypothes\w+|requirements?|restrictions?|conditions?""",
    "但|却|[后时](?=\\s*[，\ue001])|对于|现在|以后|之后|原来|一般|允许|情[况形]|假设|条件",
)
_DENIAL = words(r"not|no|never|n?either|nor|none|\w+n['’]t", "不|没|非|无")
_PRONOUN = words(r"its?|they|them|this|that|these|we|\w+(?:ity|ness|ence|try)", "它|这|该|此|其|性")
_LAST_CLAUSE = re.compile(rf"[^,;，；]*(?:{FORMULA}\W*|[:：]\s*)$")
_STATE = re.compile(r"\b(?:is|are)\b(?! (?:\w+ly )?\w+(?:ed|ing|en)\b)", re.IGNORECASE)
# These are over a marked sentence.
_ACTION = re.compile(
    rf"\b(?:we|i|us) (?:(?:then|also|next|first|just|simply|will|can|shall) )*{UNREAD}"
    rf"|{_CLAUSE}{UNREAD}(?:ing|ed| (?:the|an?|its?|their|them|this|that))\b"
)
_ACTS_ON_PRONOUN = re.compile(rf"{UNREAD}\w* (?:it|them|that|this)\b|let (?:it|them) {UNREAD}")
# A case in symbols is read elsewhere, and "on" and "in" open plain clauses in other languages.
_IN_WORDS = rf"(?! {INLINE}|(?: {UNREAD}){{3,}}\s*{DISPLAY})"
_SCENE = re.compile(rf"{_CLAUSE}(?:(?:for|in|on|at|with|by|as|{SETTING})\b{_IN_WORDS}[^,;:]*{UNREAD}|{UNREAD}\w*,)")
_WITH = re.compile(rf"\s*(?:with|for|{SETTING})\b[^,;:{INLINE}]*{UNREAD}[^,;:{INLINE}]*,")


class Reading(NamedTuple):
    """The numbers are those of the sentence's formulas. Words that are not read describe some of them.

    It `replaces` if it has words that can give a name a new meaning.
    """

    tone: Tone
    described: frozenset[int] = frozenset()
    replaces: bool = False
    has_scene: bool = False
    has_own_subject: bool = False  # it opens with a symbol, or with a case in symbols
    revised: frozenset[int] = frozenset()


def without_descriptions(sentence: str) -> str:
    return _ABOUT_SYMBOLS.sub(f" {INLINE} ", " ".join(sentence.split()))


def has_unread_rest(sentence: str) -> bool:
    """Whether it has words that are not read, besides those that describe a symbol by name."""
    return has_unread_words(without_descriptions(sentence))


def read(sentence: str) -> Reading:
    sentence = " ".join(sentence.replace(BREAK, " ").split())
    if not has_unread_words(sentence):
        return Reading(Tone.NARRATES)
    described = frozenset(
        len(re.findall(f"[{INLINE}{DISPLAY}{SIZE}]", sentence[: clause.start() + at]))
        for clause in _ABOUT_SYMBOLS.finditer(sentence)
        if _may_contradict(clause)
        for at, character in enumerate(clause[0])
        if character == INLINE
    )
    rest = without_descriptions(sentence)
    replaces, has_scene = bool(_REPLACES.search(sentence)), bool(_WITH.match(marked(rest)))
    return Reading(_tone(rest), described, replaces, has_scene, bool(_OWN_SUBJECT.match(rest)))


def _may_contradict(clause: re.Match[str]) -> bool:
    is_unread = "?" in (word.part for word in words_in(clause[0])) and UNREAD in marked(clause[0])
    has_sign = any(_SIGNS.intersection(word.traits) and word.part == "A" for word in words_in(clause[0]))
    is_any = bool(re.search(r"\bfor real\b", clause[0], re.IGNORECASE))
    return has_sign or is_any or (is_unread and not clause["reason"])


def _is_quality(word: Word) -> bool:
    return word.part == "A" and bool(word.traits)


def _tone(sentence: str) -> Tone:
    marks = marked(sentence)
    if UNREAD not in marks:
        return Tone.NARRATES
    # The clause that leads into a formula only comments on it.
    opening, unlisted = _LAST_CLAUSE.sub("", sentence), without_phrases(sentence)
    is_denial, leads_in = _DENIAL.search(opening), DISPLAY in sentence or sentence.rstrip().endswith((":", "："))
    is_pointed = opening != sentence or _PRONOUN.search(sentence) or any(map(_is_quality, words_in(sentence)))
    has_marker = _REPLACES.search(unlisted) or _SHIFT.search(unlisted) or (is_denial and is_pointed)
    if has_marker or _ACTION.search(marks) or _SCENE.search(marks) or _ACTS_ON_PRONOUN.search(marked(opening)):
        return Tone.TURNS
    if is_denial:
        return Tone.TELLS
    if leads_in:
        return Tone.NARRATES
    return Tone.STATES if _STATE.search(sentence) or INLINE in sentence else Tone.TELLS
