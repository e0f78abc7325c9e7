"""Which symbol each describing word is about: "let A and B be symmetric", "对称矩阵 A"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derive.language.statements import Quality
from derive.reader.prose import cues
from derive.reader.prose.context import Text
from derive.reader.prose.cues import DISPLAY, INLINE, SIZE, Cue, Trait

_LONGEST_DESCRIPTION = 70


@dataclass(frozen=True)
class Mention:
    """The numbers are those of formulas in a `Text`: the one described, its size, and what it is a mean, variance or
    function of."""

    subject: int
    trait: Trait | Quality
    negated: bool = False
    size: int | None = None
    owner: int | None = None


def mentions(text: Text) -> list[Mention]:
    found: list[Mention] = []
    taken: set[int] = set()
    for pattern, traits in cues.TRAITS:
        for word in pattern.finditer(text.text):
            if word.start() not in taken and word.end() - 1 not in taken:
                taken.update(range(*word.span()))
                found.extend(_mentions_of(text, word, traits))
    particular = [text.formula_at(word.start()) for word in cues.PARTICULAR.finditer(text.text)]
    return [*found, *(Mention(subject, Trait.PARTICULAR) for subject in particular), *_dependences(text)]


def _dependences(text: Text) -> Iterator[Mention]:
    """As in "u and v are functions of t", where t is the owner."""
    for word in cues.DEPENDS.finditer(text.text):
        start, _ = text.sentence_round(word.start())
        variable = text.formula_at(word.start() + word[0].index(INLINE))
        if not Cue.NEGATES.within(text.text[max(start, word.start() - 12) : word.start()]):
            for place in _described_before(text, start, word.start()):
                yield Mention(text.formula_at(place), Trait.DEPENDENT, owner=variable)


def _mentions_of(text: Text, word: re.Match[str], traits: tuple[Trait | Quality, ...]) -> Iterator[Mention]:
    start, end = text.sentence_round(word.start())
    described = _described_before(text, start, word.start())
    following = _described_after(text, word.end(), end, through_copula=not described)
    is_possessive = text.text[word.end() : word.end() + 1] == "的" and isinstance(traits[0], Trait)
    if following is None and is_possessive and traits[0] is not Trait.ONES:
        return
    subjects = described if following is None else _listed_from(text, following, word)
    if not subjects and traits[0] is Trait.CENTRED:  # "x and y are random variables with mean zero"
        having = cues.HAVING.search(text.text, max(start, word.start() - 12), word.start())
        subjects = _described_before(text, start, having.start()) if having else []
    negated = bool(re.search(rf"(?:{Cue.NEGATES.value.pattern})(?:[\s-]|necessarily|assumed|be|an?|to|一定|必|是)*$",
                             text.text[max(start, word.start() - 30) : word.start()], re.IGNORECASE))  # fmt: skip
    for place in subjects:
        low, high = sorted((place, word.start()))
        size = text.text.find(SIZE, low, high if following is None else place)
        size = size if size >= 0 else _size_nearby(text.text, word)
        owner = _owner(text, start, word.start()) if following is not None else None
        for trait in traits:
            measure = text.formula_at(size) if size >= 0 else None
            yield Mention(text.formula_at(place), trait, negated, measure, owner)


def _size_nearby(text: str, word: re.Match[str]) -> int:
    """As in "an n×n matrix A" and "a matrix of size n×n"."""
    start = max(0, word.start() - 24)
    before = re.search(rf"{SIZE}(?:\s|-dimensional|real|的|[维阶])*$", text[start : word.start()])
    after = re.match(rf"(?:\s|of|size|shape|order|dimensions?)*{SIZE}", text[word.end() : word.end() + 24])
    return start + before.start() if before else word.end() + after.end() - 1 if after else -1


def _described_after(text: Text, start: int, end: int, *, through_copula: bool) -> int | None:
    filler = cues.BEFORE_SYMBOL.match(text.text, start, end)
    place = filler.end() if filler else start
    if text.text[place : place + 1] in ("为", "是") and (through_copula or text.text[place] == "为"):
        place += 1
    return place if text.text[place : place + 1] == INLINE and place < end else None


def _listed_from(text: Text, place: int, word: re.Match[str]) -> list[int]:
    """A plural describes a whole list, as in "integers n and k"."""
    places = [place]
    is_plural = bool(cues.PLURAL.search(text.text[word.start() : place]))
    while is_plural and (joint := cues.JOINS.match(text.text, places[-1] + 1)):
        if text.text[joint.end() : joint.end() + 1] != INLINE:
            break
        places.append(joint.end())
        if joint[0].strip() != ",":
            return places
    return places[:1]


def _described_before(text: Text, start: int, end: int) -> list[int]:
    place = text.text.rfind(INLINE, start, end)
    between = text.text[max(start, place + 1) : end]
    if place < 0 or len(between) > _LONGEST_DESCRIPTION or DISPLAY in between:
        return []
    description = cues.CONTINUES_DESCRIPTION.sub("", between)
    if cues.ENDS_DESCRIPTION.search(re.sub(r"(?<=[a-z]),(?= *$)", "", description)):
        return []
    places = [place]
    if cues.SINGULAR.search(description):
        return places
    while (earlier := text.text.rfind(INLINE, start, places[-1])) >= 0:
        joint = text.text[earlier + 1 : places[-1]]
        # The last two of a list are joined by a word; a bare comma before the last starts a new clause.
        if not cues.JOINS.fullmatch(joint) or (len(places) == 1 and joint.strip() == ","):
            break
        places.append(earlier)
    return places


def _owner(text: Text, start: int, end: int) -> int | None:
    """In "x has mean μ and covariance Σ", the symbol that both are about: the first of the clause."""
    clause = re.search(rf"{INLINE}[^{INLINE};；]{{0,60}}?(?:\b(?:has|have|with)\b|的|具有)", text.text[start:end])
    return text.formula_at(start + clause.start()) if clause else None
