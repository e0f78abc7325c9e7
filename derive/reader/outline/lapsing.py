"""Which later sentences may end what an earlier one said, though their words are not read."""

from __future__ import annotations

from derive.reader.meaning.scope import Utterance
from derive.reader.prose import narration
from derive.reader.prose.lexicon import DISPLAY, INLINE
from derive.reader.prose.narration import Reading, Tone


class Lapses:
    """The sentences of a note so far. Right after a fact, any words may be about it, and later only some."""

    def __init__(self) -> None:
        self._turn: Utterance | None = None
        self._sharp_turn: Utterance | None = None
        self._last: Utterance | None = None  # with a formula
        self._shown: Utterance | None = None  # with a display
        self._fresh: list[Utterance] = []  # since the last display and the last words that are not read

    def heading(self, words: str) -> None:
        self._last = self._shown = None
        self._turn = Utterance() if narration.read(words).tone else self._turn

    def hear(self, own: Utterance, words: str) -> Reading:
        """Of the next sentence. It may have given a new meaning to the symbols that are `revised`."""
        reading = narration.read(words)
        tone, has_formula = reading.tone, INLINE in words or DISPLAY in words
        is_comment = bool(tone) and self._last in self._fresh
        own.turn = own if tone is Tone.TURNS else self._turn
        self._turn = own if tone >= Tone.TELLS else self._turn
        own.sharp_turn = self._sharp_turn = own if tone is Tone.TURNS else self._sharp_turn
        for earlier in self._fresh if tone else ():
            earlier.queried = own
        if self._last and (reading.replaces or (is_comment and DISPLAY not in words and not reading.has_own_subject)):
            self._last.revised = self._last.revised or own
        if self._shown and reading.has_scene:
            self._shown.revised = self._shown.revised or own
        self._last, self._shown = own if has_formula else self._last, own if DISPLAY in words else self._shown
        self._fresh = [] if DISPLAY in words else [*(() if tone else self._fresh), *[own] * has_formula]
        if reading.replaces or (is_comment and tone is Tone.TURNS):
            return reading._replace(revised=frozenset(range(len(words))))
        return reading._replace(revised=reading.described) if is_comment else reading
