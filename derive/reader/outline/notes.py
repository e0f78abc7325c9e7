"""Read a note from top to bottom: declarations go into the scope, and each chain gets its roles."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import cast

from derive.reader.meaning import ranks, spectra
from derive.reader.meaning.origins import EVERYWHERE, Origin, Passage, Stretch
from derive.reader.meaning.scope import ChainRoles, Scope, pattern_of
from derive.reader.outline import (
    conditions,
    foreign,
    freeing,
    number_sets,
    order,
    quantifiers,
    remarks,
    results,
    spaces,
    stating,
)
from derive.reader.outline.asides import widened, with_asides
from derive.reader.outline.casting import Casting
from derive.reader.outline.declaring import Declaring
from derive.reader.outline.hearing import Heard, Hearing
from derive.reader.outline.interruptions import Interruptions
from derive.reader.outline.letters import chains_of, roles_for, subjects_of
from derive.reader.outline.roles import IMPOSING, Derivation, Role
from derive.reader.outline.signs import ARITHMETIC, Mentions
from derive.reader.outline.snippets import with_snippet
from derive.reader.outline.stances import frame_of, origin_of
from derive.reader.outline.structure import Structure
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.context import Context, Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead, Sentence
from derive.reader.prose.lexicon import INLINE, words_in
from derive.reader.source.document import Document, Formula, Hint, Span
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, over

Watch = Callable[[Span], None]
_LINKS = ("=", "≡", ":=", "←", "≈", "∝", "~", "<", "<=", ">", ">=", "!=", *spectra.ORDERS)
_TRAILING = 120  # characters after a formula, in which code may still speak of its letters
_LABEL = re.compile(r"\\(?:label|tag)\*?\{([^{}]*)\}")
_CITATION = re.compile(r"\\(?:eq|c|C|auto)?ref\{([^{}]*)\}|[(（]([\d.]+)[)）]")


@dataclass(frozen=True)
class Parsed:
    """A formula, with what its brackets and indices are checked on, and the sides of it that only declare."""

    formula: Formula
    chains: list[Chain]
    trees: list[Tree]
    declared: list[Span]
    is_split: bool = False


def scope_of(given: Sequence[Document], scope: Scope | None = None) -> Scope:
    """What the documents declare and define, for good."""
    for document in given:
        outline = Outline(document, scope or Scope(), is_lasting=True)
        deque(outline.sections(), maxlen=0)
        scope = outline.scope
    return scope or Scope()


class Outline:
    """`entries` are a section's formulas, each followed by its chains, in the order in which they are judged."""

    def __init__(
        self, document: Document, scope: Scope, watch: Watch = lambda _: None, *, is_lasting: bool = False
    ) -> None:
        self.scope, self.entries = scope, cast(list[Parsed | Derivation], [])
        self._document, self._watch, self._is_lasting = document, watch, is_lasting
        self._structure = Structure(is_lasting=is_lasting)
        self._picks, self._interruptions = quantifiers.Picks(), Interruptions()
        self._mentions, self._snippets = Mentions(), deque(document.snippets)
        self._open_chain: tuple[Tree | None, Phrase] | None = None  # for a display that starts with = to go on from
        self._turn, self._since, self._last_display, self._about = scope.now.turn, 0, 0, frozenset[str]()

    def sections(self) -> Iterator[list[Parsed | Derivation]]:
        """The entries of each in turn, so that a long note is never held whole."""
        for heading, blocks, hints in order.sections(self._document):
            self.entries, self._open_chain, self._since = [], None, 0
            if heading:
                self._structure.heading(heading.level)
                unread = self._interruptions.heading(heading.text)
                self._contest(self._mentions.contested(heading.text, unread, {}, self._structure.here))
            self._read(Text(blocks, heading.text if heading else ""), hints)
            for entry in self.entries:
                if isinstance(entry, Derivation):
                    entry.afterwards = self.scope
            yield self.entries

    def _read(self, text: Text, hints: list[Hint], *, is_hint: bool = False) -> None:
        interruptions = Interruptions() if is_hint else self._interruptions
        hearing = Hearing(text, self._structure, interruptions, self._mentions, is_hint=is_hint)
        self.scope = foreign.with_own_sets(self.scope, text)
        self._adopt(hearing.conventions, opening := self.scope.now)
        stretches: list[Stretch] = []
        awaiting: dict[int, slice] = {}  # the entries of each formula with a tail, by the last of that to be read
        turns = {number: turn for turn, number in enumerate(order.reading_order(text))}
        for number in turns:
            stretches += (interruptions.pass_to(at, self.scope) for at in text.places[len(stretches) : number + 1])
            formula, heard = text.formulas[number], hearing.formulas[number]
            while hints and hints[0].span.start < formula.span.start:
                self._hint(hints.pop(0))
            self._watch(formula.span)
            self._contest(hearing.contested.pop(number, set()))
            self._adopt(heard.conventions, opening)
            context = self._arrive(text, number, heard, stretches[number])
            self._read_snippets(formula.span.end + _TRAILING)
            self.scope = stating.with_citations(self.scope, hearing.stated[number])
            first = len(self.entries)
            self._formula(formula, context, heard.own, heard.theorem, order.is_split(text, number, context))
            if words := hearing.trailing(number):
                _revise(self.entries[first:], partial(_interrupted, words=words))
            self.scope = stating.with_words(self.scope, text, number, hearing, context.mood)
            if entries := awaiting.pop(number, None):
                _revise(self.entries[entries], partial(widened, later=self.scope))
            if tail := order.in_tail(text, number):
                last = max(tail, key=turns.__getitem__)
                awaiting[last] = slice(awaiting[last].start if last in awaiting else first, len(self.entries))
        self._contest(set().union(*hearing.contested.values()))
        interruptions.pass_to(len(text.text), self.scope)
        for hint in hints:
            self._hint(hint)

    def _arrive(self, text: Text, number: int, heard: Heard, stretch: Stretch) -> Context:
        """Move the scope to this formula, and end there what its words end."""
        formula, stance = text.formulas[number], heard.stance
        context = replace(text.context(number, heard.start, heard.sentence), frame=stance.frame)
        if heard.is_assumed and context.mood is Lead.NONE:
            context = replace(context, mood=Lead.SUPPOSES)
        self._since = self._turn if Cue.WIDENS.within(context.lead) else self._since
        span = None if self._is_lasting else formula.span
        now = Origin(heard.here, span, self._turn, since=self._since, sentence=stance.sentence)
        now = replace(now, doubt=context.frame.doubt(), stretch=stretch)
        if now.doubt and context.frame.is_apposed and stating.is_new(formula, self.scope):
            now = replace(now, doubt=Doubt.UNREAD, is_stipulated=True)
        self.scope = freeing.freed(replace(self.scope, now=now), formula, context, stance)
        self.scope = remarks.remarked(self.scope, context, text.formulas, number)
        self.scope = foreign.with_neighbours(self.scope, text, number)
        return context

    def _read_snippets(self, end: int) -> None:
        while self._snippets and self._snippets[0].start < end:
            self.scope = with_snippet(self.scope, self._document.text[slice(*self._snippets.popleft())])

    def _adopt(self, conventions: Sequence[str], origin: Origin) -> None:
        if conventions:
            self.scope = replace(
                self.scope, conventions={**self.scope.conventions, **dict.fromkeys(conventions, origin)}
            )

    def _contest(self, signs: set[tuple[str, Origin]]) -> None:
        if signs:
            self.scope = replace(self.scope, signs=self.scope.signs | signs)

    def _hint(self, hint: Hint) -> None:
        count, open_chain = len(self.entries), self._open_chain
        self._read(Text(hint.blocks), [], is_hint=True)
        self.entries[count:] = [
            replace(entry, rows=[]) for entry in self.entries[count:] if isinstance(entry, Derivation)
        ]
        self._open_chain = open_chain

    def _formula(
        self,
        formula: Formula,
        context: Context,
        sentence: Passage,
        theorem: tuple[Passage | None, bool],
        is_split: bool,
    ) -> None:
        found, self.scope = chains_of(formula, self.scope)
        is_system = context.mood in IMPOSING  # all of it is supposed together
        found = found if is_system else conditions.with_silent_ifs(found)
        roles = roles_for(self.scope, found)
        called = {name for name, role in roles.usage.items() if role == "function"}
        self.scope = replace(self.scope, called=self.scope.called.difference(roles.usage) | called)
        trees = [
            tree
            for chain in found
            for side in chain.sides
            if len(found) > 1 and side and (tree := Phrase.of(side, roles).tree)
        ]
        self.entries.append(parsed := Parsed(formula, found, trees, [], is_split))
        source = self._document.text[slice(*formula.span)]
        labels = frozenset(_LABEL.findall(source))
        cites = (
            frozenset(map("".join, _CITATION.findall(self._document.text[self._last_display : formula.span.end])))
            - labels
        )
        has_claim, now, is_new = False, self.scope.now, partial(stating.is_new, formula, self.scope)
        self.scope = foreign.with_notation(with_asides(self.scope, found, sentence), found, context.mood)
        for chain, previous, case in conditions.in_turn(found, None if is_system else sentence):
            here, own_passage = replace(now, passage=case or now.passage), case or sentence
            roles = roles_for(self.scope, [chain]) if len(found) > 1 else roles
            frame = frame_of(chain, found, context)
            self.scope = replace(self.scope, now=origin_of(chain, frame, context, here, is_new))
            self._picks.restrict(now, chain, previous, roles, frame, context)
            if not chain.relations:
                self._lone_side(chain, roles)
                continue
            own, phrases = (
                _context_of(chain, context),
                [Phrase.of(side, roles) if side else None for side in chain.sides],
            )
            self._note_shapes([phrase.tree for phrase in phrases if phrase and phrase.tree])
            subjects = (Phrase.of(side, roles).tree for side in subjects_of(chain) if chain.before)
            self._note_runs([over("tuple", *filter(None, subjects))])
            is_said = (
                (own.mood in IMPOSING or not own.is_embedded) and not own.disowning() and "?" not in own.sequel[:3]
            )
            origin = stating.supposed(self.scope.now, own.mood, own_passage)
            declaring = Declaring(self.scope, origin, own.mood, roles, chain, phrases, previous, is_said)
            if declared := declaring.declared():
                self.scope = declared
                parsed.declared.extend(phrase.span for phrase in phrases[1:] if phrase and chain.comparisons != ["→"])
                continue
            for derivation in self._derivations(declaring, formula, own):
                derivation.theorem, derivation.is_proof = theorem
                derivation.about, derivation.cites, derivation.is_split = self._about, cites, is_split
                derivation.is_general = bool(Cue.FOR_ALL.within(f"{context.lead} {source} {context.sequel[:20]}"))
                has_supposed = any(origin.passage is own_passage for origin in _origins(self.scope))
                supposed = replace(declaring.origin, passage=own_passage) if has_supposed else declaring.origin
                stated = results.stated_before(derivation, self.entries, self.scope)
                self.scope = results.withdrawn(self.scope, stated) if stated else self.scope
                self.scope = Casting(derivation, self.scope, supposed, labels).cast()
                if stated:
                    results.make_claim(stated, self.scope)
                derivation.scopes = {
                    at: replace(scope, now=replace(scope.now, passage=own_passage))
                    for at, scope in derivation.scopes.items()
                }
                self.entries.append(derivation)
                has_claim |= Role.CLAIM in derivation.roles.values()
        self.scope = replace(self.scope, now=now)
        if has_claim:
            letters = {
                lexeme.text
                for chain in found
                for side in chain.sides
                if side
                for lexeme in walk(side.lexemes)
                if lexeme.kind == "name"
            }
            self.scope = replace(self.scope, used=self.scope.used | letters)
            self._turn += 1
            for holder in sentence.lineage - {EVERYWHERE}:
                holder.keeps = holder.parent is not EVERYWHERE
        if formula.display:
            self._last_display, self._about = formula.span.end, frozenset()
        elif not any(chain.relations for chain in found):
            listed = stating.listed_in(formula, self.scope)
            self._about |= {name.key for name in spaces.gathered(listed) if name.kind == "name"}
            self._note_runs([over("tuple", *listed)])

    def _note_runs(self, trees: list[Tree]) -> None:
        if found := spaces.runs_in(trees):
            self.scope = replace(self.scope, runs={**self.scope.runs, **found})

    def _note_shapes(self, trees: list[Tree]) -> None:
        self._note_runs(trees)
        bold = {pattern_of(name) for tree in trees for name in tree.names if name.bold}
        self.scope = replace(
            self.scope,
            leanings={**self.scope.leanings, **ranks.evidence(trees)},
            typed_bold=self.scope.typed_bold | bold,
        )

    def _lone_side(self, chain: Chain, roles: ChainRoles) -> None:
        if side := chain.sides[0]:
            phrase = Phrase.of(side, roles)
            is_table = phrase.tree is not None and phrase.tree.kind == "grid"
            sets = (phrase.tree.names if is_table else [phrase.tree]) if phrase.tree and len(side.lexemes) < 5 else ()
            if any(map(number_sets.has_its_own_arithmetic, sets)):
                self._contest({(sign, Origin(self.scope.now.passage)) for sign in ARITHMETIC})
            if len(side.lexemes) > 3:
                self._open_chain = (None, phrase)
            elif phrase.tree:
                self._note_shapes([phrase.tree])

    def _derivations(self, declaring: Declaring, formula: Formula, context: Context) -> Iterator[Derivation]:
        """Words in place of a side, or a relation that is not judged, cut a chain in two."""
        phrases, comparisons = declaring.phrases, declaring.chain.comparisons
        while "∈" in comparisons:
            at = comparisons.index("∈")
            self.scope = declaring.scope = declaring.membership(phrases[at + 1])
            del phrases[at + 1], comparisons[at]
        head, resumed = None, False
        if (
            phrases[0] is None
            and self._open_chain
            and not declaring.chain.lead
            and comparisons
            and (formula.display or comparisons[0] == "=")
        ):
            (head, phrases[0]), resumed = self._open_chain, True
        cuts = [at for at, phrase in enumerate(phrases) if not phrase or (at and comparisons[at - 1] not in _LINKS)]
        for start, end in pairwise([0, *cuts, len(phrases)]):
            start += not phrases[start]
            if len(rows := [phrase for phrase in phrases[start:end] if phrase]) > 1:
                head, resumed = (head or rows[0].tree, resumed) if not start else (None, True)
                self._open_chain = (head, rows[-1])
                yield Derivation(
                    formula.span, rows, comparisons[start : end - 1], context, declaring.roles, head, resumed
                )


def _revise(entries: Sequence[Parsed | Derivation], change: Callable[[Scope], Scope]) -> None:
    for entry in entries:
        if isinstance(entry, Derivation):
            entry.scopes = {at: change(own) for at, own in entry.scopes.items()}


def _interrupted(scope: Scope, words: str) -> Scope:
    """Words that trail a formula may say what it is about, and so count as if they led into it."""
    return replace(scope, now=replace(scope.now, stretch=scope.now.stretch.after(words)))


def _origins(scope: Scope) -> Iterator[Origin]:
    yield from (known.origin for known in (*scope.conditions[:3], *scope.bounds[:3]))
    yield from (origin for declared in scope.declarations.values() for origin in declared.traits.values())


def _context_of(chain: Chain, context: Context) -> Context:
    """Words inside the formula are nearer than those before it."""
    if chain.lead:
        sentence = Sentence(words_in(f"{chain.lead} {INLINE}"))
        mood = sentence.lead(len(sentence.words) - 1)
        return replace(context, lead=f"{context.lead} {chain.lead}", since=f"{context.since} {chain.lead}", mood=mood)
    return replace(context, mood=Lead.CONCLUDES) if chain.implied else context
