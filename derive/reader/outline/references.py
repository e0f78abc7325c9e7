"""Words that are not read may give a defined name a new meaning, wherever they can be about it."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from derive.reader.meaning.scope import Definition, Scope, Utterance
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose import narration
from derive.reader.prose.asides import Aside, asides_in, terms_of
from derive.reader.prose.context import BREAK, Text
from derive.reader.prose.lexicon import DISPLAY
from derive.reader.prose.narration import Reading, Tone
from derive.reader.source.document import Formula
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree


class _Heard(NamedTuple):
    """An aside at its place in the section. It takes effect from the sentence `since`."""

    place: int
    aside: Aside
    formulas: Sequence[Formula]
    reading: Reading
    sentence: Utterance | None
    since: Utterance


class References:
    """An aside can mean a name by its symbol, by a word of its definition, or by any words while it is the topic."""

    def __init__(self) -> None:
        self._waiting: deque[_Heard] = deque()
        self._last: Utterance | None = None  # with a formula
        self._is_after_display = False
        self._topic: set[str] = set()  # what the last display is about, and the equations in running text since

    def heading(self, words: str, scope: Scope, turn: int) -> None:
        own, reading = Utterance(), narration.read(words)
        for aside in asides_in(words):
            self._end(_Heard(0, aside._replace(leads_in=False), (), reading, own, own), scope, turn)

    def hear(self, text: Text, start: int, end: int, own: Utterance, reading: Reading) -> None:
        """A section's sentences are all heard before its formulas are read, so each aside waits for its place."""
        words, afterwards = text.text[start:end], Utterance()
        goes_on = self._is_after_display and words.lstrip()[:1].islower()
        whole = self._last if goes_on else own  # a blank line after a display cuts its sentence in two
        if ending := words.rstrip(f"{BREAK} \n"):
            self._is_after_display = ending.endswith(DISPLAY)
        if text.formulas_between(start, end):
            self._last, own.terms = own, terms_of(words)
        for aside in asides_in(words):
            formulas = [text.formulas[at] for at in text.formulas_between(start + aside.start, start + aside.end)]
            later = (text.formulas[at] for at in text.formulas_between(start + aside.start, end))
            since = own if any(map(_is_relation, later)) else afterwards
            self._waiting.append(_Heard(start + aside.start, aside, formulas, reading, whole, since))

    def pass_to(self, place: int, scope: Scope, turn: int) -> None:
        while self._waiting and self._waiting[0].place <= place:
            self._end(self._waiting.popleft(), scope, turn)

    def see(self, formula: Formula, scope: Scope) -> None:
        if _is_relation(formula):
            subjects = {name for tree in _subjects(formula, scope) for name in _about(tree)}
            self._topic = subjects if formula.display else self._topic | subjects

    def _end(self, heard: _Heard, scope: Scope, turn: int) -> None:
        for known in self._meant(heard, scope):
            defining, is_last = known.origin.sentence, known.origin.turn >= turn - 1
            if defining and not (is_last and heard.aside.is_gloss) and not self._explains(heard, known, turn):
                defining.revised = defining.revised or heard.since

    def _explains(self, heard: _Heard, known: Definition, turn: int) -> bool:
        """Whether it belongs to the definition, as a "where" clause does."""
        is_trailing = heard.since is not heard.sentence
        return known.origin.sentence is heard.sentence and known.origin.turn >= turn - is_trailing

    def _meant(self, heard: _Heard, scope: Scope) -> Iterator[Definition]:
        aside, reading = heard.aside, heard.reading
        if aside.leads_in and reading.tone is not Tone.TURNS:
            return
        symbols = [own for own in heard.formulas if not _is_relation(own)]
        names = {name for own in symbols[: 1 if aside.describes else None] for name in _names(own, scope)}
        terms = frozenset[str]()
        # A plain clause round an equation of its own is about that one.
        if not aside.describes and (reading.tone is Tone.TURNS or len(symbols) == len(heard.formulas)):
            names |= self._topic if aside.may_point or reading.tone is Tone.TURNS else set()
            terms = aside.terms
        means_any = (reading.replaces or aside.is_about_names) and not heard.formulas
        for stem, found in scope.definitions.items():
            for known in found:
                if means_any or stem in names or (known.origin.sentence and terms & known.origin.sentence.terms):
                    yield known


def _is_relation(formula: Formula) -> bool:
    return formula.display or any(chain.relations for chain in chains_of(formula, Scope())[0])


def _subjects(formula: Formula, scope: Scope) -> list[Tree]:
    """The first side of each chain that has a letter."""
    roles, found = roles_for(scope, []), list[Tree]()
    for chain in chains_of(formula, scope)[0]:
        trees = (tree for side in (*chain.before, *chain.sides) if side and (tree := Phrase.of(side, roles).tree))
        found += islice((tree for tree in trees if tree.letters), 1)
    return found


def _names(formula: Formula, scope: Scope) -> list[str]:
    heads = (tree.parts[0] if tree.kind == "call" else tree for tree in _subjects(formula, scope))
    return [head.text for head in heads if head.kind == "name"]


def _about(tree: Tree) -> set[str]:
    """Its names, but not the variable of a derivative or the arguments of a call."""
    if tree.kind == "name":
        return {tree.text.rstrip("'")}
    return set().union(*map(_about, tree.parts[: 1 if tree.kind in ("derivative", "call") else None]))
