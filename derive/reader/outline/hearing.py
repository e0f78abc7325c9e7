"""A section's sentences are heard before its formulas are read, since a sentence's end may bear on its start."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from derive.reader.meaning import spectra
from derive.reader.meaning.origins import EVERYWHERE, Origin, Passage, Utterance
from derive.reader.outline import order
from derive.reader.outline.interruptions import Interruptions, quoted
from derive.reader.outline.signs import Mentions
from derive.reader.outline.stances import Stance, Thread
from derive.reader.outline.structure import Structure
from derive.reader.prose.affirming import Frame
from derive.reader.prose.clauses import READ_WHOLE, Clause, Fact, clauses
from derive.reader.prose.context import BREAK, Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.descriptions import Effect
from derive.reader.prose.grammar import Mention, Sentence
from derive.reader.prose.lexicon import UNREAD_TRAITS
from derive.reader.prose.named_laws import NamedLaw

_CONVENTIONS: tuple[Cue, ...] = (Cue.SUMMATION_CONVENTION, Cue.DENOMINATOR_LAYOUT, Cue.NUMERATOR_LAYOUT, *spectra.CUES)
_CONVENTIONS += (Cue.ENTROPY, Cue.DIFFERENTIAL_ENTROPY, Cue.STATED_BASE, Cue.KRONECKER, Cue.SHANNON)
_CONVENTIONS += (Cue.PRIME_TRANSPOSES,)
_USES_ITS_CASE = re.compile("i.*S.*[^S;,l&]")  # over the parts of speech: "if x > 0, the unit is active"


class Heard(NamedTuple):
    """Of one formula. Its sentence begins at `start`, stands in the passage `here`, and is the passage `own`."""

    start: int
    sentence: Sentence
    stance: Stance
    mentions: list[Mention]
    conventions: list[str]
    here: Passage
    own: Passage
    theorem: tuple[Passage | None, bool]
    is_assumed: bool


class Hearing:
    """`formulas` has an entry for each of the text's. A hint stands in no passage, and is never in doubt."""

    def __init__(
        self, text: Text, structure: Structure, interruptions: Interruptions, signs: Mentions, *, is_hint: bool
    ) -> None:
        self.formulas: list[Heard] = []
        self.conventions: list[str] = []  # those of the sentences with no formula
        self.contested: dict[int, set[tuple[str, Origin]]] = defaultdict(set)  # by the first formula that they bear on
        self.stated: dict[int, list[tuple[Clause, Passage]]] = defaultdict(list)  # by the formula that completes each
        self._text, self._structure, self._is_hint = text, structure, is_hint
        self._interruptions, self._signs, self._thread = interruptions, signs, Thread()
        self._unread: list[tuple[int, str]] = []  # the end of each such clause, and its words
        edges = iter(text.edges)
        for start, end, sentence in text.sentences():
            self._hear(start, end, sentence)
            for _ in range(text.text.count(BREAK, start, end)):
                structure.edge(*next(edges))

    def trailing(self, number: int) -> str | None:
        """Words after the formula, in its sentence, that are not read."""
        first = bisect_right(self._unread, self._text.places[number], key=lambda own: own[0])
        last = bisect_left(self._unread, order.end_of_tail(self._text, number), key=lambda own: own[0])
        return self._unread[first][1] if first < last else None

    def _hear(self, start: int, end: int, sentence: Sentence) -> None:
        text, structure = self._text, self._structure
        words, placed, numbers = text.text[start:end], text.placed(start, end), text.formulas_between(start, end)
        here = EVERYWHERE if self._is_hint else structure.here
        keeps = bool(_USES_ITS_CASE.search(sentence.parts))
        own = here if here is EVERYWHERE else Passage(here, keeps=keeps, is_sentence=True)
        phrases = list(clauses(text.text, start, end))
        read = [range(own.start - start, own.end - start) for own in phrases if own.fact in READ_WHOLE]
        telling = self._interruptions.hear(words, start, placed, read)
        unread = [clause for clause in telling if clause.effect is Effect.UNREAD]
        self._unread += ((start + clause.end, quoted(words, clause)) for clause in unread)
        self.contested[numbers.start] |= self._signs.contested(words, telling, placed, here)
        for clause in phrases:
            last = max((at for places in clause.places.values() for at in places), default=None)
            number = text.formula_at(clause.start) + 1 if last is None else text.formula_at(last)
            is_cited = clause.fact is Fact.CITED  # for this sentence alone
            self.stated[number].append((clause, own if is_cited else here))
        mentions = defaultdict(list)
        for mention in sentence.mentions():
            is_in_a_law = any(
                own.start <= mention.subject < own.end for own in phrases if isinstance(own.fact, NamedLaw)
            )
            is_read = mention.trait in UNREAD_TRAITS and any(mention.subject - start in own for own in read)
            if not (is_read or is_in_a_law):
                mentions[text.formula_at(mention.subject)].append(mention)
        utterance = Utterance(is_formal=structure.is_formal, is_enclosed=structure.is_enclosed)
        stances = self._thread.stances(text, start, end, utterance, telling, is_item=structure.is_item)
        is_assumed = structure.is_assumption or self._thread.is_list_of_assumptions
        conventions = [cue.name for cue in _CONVENTIONS if cue.within(words)]
        self.conventions += () if numbers else conventions
        for number, stance in zip(numbers, stances, strict=True):
            if not unread and any(text.places[number] - start in own for own in read):
                stance = stance._replace(frame=replace(stance.frame, is_read=True))
            stance = stance._replace(frame=Frame()) if self._is_hint else stance
            self.formulas.append(
                Heard(start, sentence, stance, mentions[number], conventions, here, own, structure.theorem, is_assumed)
            )
