"""Read a note from top to bottom: declarations go into the scope, and each chain gets its roles."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import cast

from derive.reader.meaning import decompositions, ranks, spectra
from derive.reader.meaning.scope import (
    EVERYWHERE,
    ChainRoles,
    Equation,
    Origin,
    Passage,
    Scope,
    Utterance,
    pattern_of,
)
from derive.reader.outline import declarations, freeing, order, quantifiers, remarks, results, spaces, ties
from derive.reader.outline.casting import Casting
from derive.reader.outline.declaring import Declaring
from derive.reader.outline.interruptions import Interruptions
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.outline.roles import IMPOSING, Derivation, Role
from derive.reader.outline.signs import Mentions
from derive.reader.outline.stances import Stance, Thread, frame_of, origin_of
from derive.reader.outline.structure import Structure
from derive.reader.prose.affirming import Doubt, Frame
from derive.reader.prose.clauses import Clause, Fact, clauses
from derive.reader.prose.context import BREAK, Context, Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.descriptions import Effect
from derive.reader.prose.grammar import Lead, Mention, Sentence
from derive.reader.prose.lexicon import INLINE, Trait, words_in
from derive.reader.source.document import Document, Formula, Hint, Span
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, mul_of, over

Watch = Callable[[Span], None]
_LINKS = ("=", "≡", ":=", "←", "≈", "∝", "~", "<", "<=", ">", ">=", "!=", *spectra.ORDERS)
_CONVENTIONS: tuple[Cue, ...] = (Cue.SUMMATION_CONVENTION, Cue.DENOMINATOR_LAYOUT, Cue.NUMERATOR_LAYOUT, *spectra.CUES)
_CONVENTIONS += (Cue.ENTROPY, Cue.DIFFERENTIAL_ENTROPY, Cue.STATED_BASE)
_REGULAR = {Fact.SMOOTH: Trait.SMOOTH, Fact.LIPSCHITZ: Trait.LIPSCHITZ, Fact.CONVEX: Trait.CONVEX}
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
        self._mentions = Mentions()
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
        edges, sentences, places = iter(text.edges), {}, {}
        assumed, unread_ends = set[int](), list[int]()
        contested: dict[int, set[tuple[str, Origin]]] = defaultdict(set)  # by the first formula that they bear on
        stated: dict[int, list[tuple[Clause, Passage]]] = defaultdict(list)  # by the formula that completes each
        interruptions = Interruptions() if is_hint else self._interruptions
        thread, stances = Thread(), list[Stance]()
        for start, end, sentence in text.sentences():
            said = {cue.name: self.scope.now for cue in _CONVENTIONS if cue.within(text.text[start:end])}
            here = EVERYWHERE if is_hint else self._structure.here
            inside = text.formulas_between(start, end)
            words, placed = text.text[start:end], text.placed(start, end)
            utterance = Utterance(is_formal=self._structure.is_formal, is_enclosed=self._structure.is_enclosed)
            unread = interruptions.hear(words, start, placed)
            unread_ends += (start + clause.end for clause in unread if clause.effect is Effect.UNREAD)
            contested[inside.start] |= self._mentions.contested(words, unread, placed, here)
            own = (
                here
                if here is EVERYWHERE
                else Passage(here, keeps=bool(re.search("i.*S.*[^S;,l&]", sentence.parts)), is_sentence=True)
            )
            for clause in clauses(text.text, start, end):
                last = max((at for own in clause.places.values() for at in own), default=None)
                is_cited = clause.fact is Fact.CITED  # for this sentence alone
                number = text.formula_at(clause.start) + 1 if last is None else text.formula_at(last)
                stated[number].append((clause, own if is_cited else here))
            mentions = defaultdict(list)
            for mention in sentence.mentions():
                mentions[text.formula_at(mention.subject)].append(mention)
            for number in text.formulas_between(start, end):
                sentences[number] = (start, sentence, mentions[number], said)
                places[number] = (here, own, self._structure.theorem)
            taken = thread.stances(text, start, end, utterance, unread, is_item=self._structure.is_item)
            if self._structure.is_assumption or thread.is_list_of_assumptions:
                assumed.update(text.formulas_between(start, end))
            stances += (stance._replace(frame=Frame()) if is_hint else stance for stance in taken)
            if said and not text.formulas_between(start, end):
                self.scope = replace(self.scope, conventions={**self.scope.conventions, **said})
            for _ in range(text.text.count(BREAK, start, end)):
                self._structure.edge(*next(edges))
        stretches: list[int] = []
        for number in order.reading_order(text):
            stretches += (interruptions.pass_to(at, self.scope) for at in text.places[len(stretches) : number + 1])
            formula, (start, sentence, described, said) = text.formulas[number], sentences[number]
            while hints and hints[0].span.start < formula.span.start:
                self._hint(hints.pop(0))
            self._watch(formula.span)
            self._contest(contested.pop(number, set()))
            context = replace(text.context(number, start, sentence), frame=stances[number].frame)
            if number in assumed and context.mood is Lead.NONE:
                context = replace(context, mood=Lead.SUPPOSES)
            self._since = self._turn if Cue.WIDENS.within(context.lead) else self._since
            span = None if self._is_lasting else formula.span
            now = Origin(places[number][0], span, self._turn, since=self._since, sentence=stances[number].sentence)
            now = replace(now, doubt=context.frame.doubt(), stretch=stretches[number])
            if now.doubt and context.frame.is_apposed and self._is_new(formula, self.scope):
                now = replace(now, doubt=Doubt.UNREAD, is_stipulated=True)
            self.scope = replace(self.scope, now=now, conventions={**self.scope.conventions, **said})
            self.scope = freeing.freed(self.scope, formula, context, stances[number])
            self.scope = remarks.remarked(self.scope, context.frame, text.formulas, number)
            for clause, passage in stated[number]:
                if not clause.places:
                    self.scope = ties.with_tie(self.scope, ties.chain([], replace(now, passage=passage)))
            first = len(self.entries)
            self._formula(formula, context, *places[number][1:], order.is_split(text, number, context))
            if bisect_right(unread_ends, text.places[number]) < bisect_left(
                unread_ends, order.end_of_tail(text, number)
            ):
                _interrupt(self.entries[first:])
            self._eigenpair(text, number, start)
            for clause in (clause for clause, _ in stated[number] if clause.places):
                mood = text.context(text.formula_at(min(map(min, clause.places.values()))), start, sentence).mood
                self._state(text, clause, self._supposed(mood, places[number][1]))
            for mention in described:
                self._describe(text, sentence, mention, self._supposed(context.mood, places[number][1]), context.mood)
        self._contest(set().union(*contested.values()))
        interruptions.pass_to(len(text.text), self.scope)
        for hint in hints:
            self._hint(hint)

    def _contest(self, signs: set[tuple[str, Origin]]) -> None:
        if signs:
            self.scope = replace(self.scope, signs=self.scope.signs | signs)

    def _eigenpair(self, text: Text, number: int, start: int) -> None:
        """The formula may be the last of the three in "v is an eigenvector of A with eigenvalue λ"."""
        if roles := decompositions.eigenpair(text.text[start : text.places[number] + 1]):
            names = [self._subjects(formula) for formula in text.formulas[number - 2 : number + 1]]
            if all(len(own) == 1 for own in names):
                value, matrix, vector = (names[roles.index(role)][0] for role in ("value", "matrix", "vector"))
                image, scaled = (Phrase.fixed(mul_of([factor, vector])) for factor in (matrix, value))
                scope, now = self.scope, self.scope.now
                for name, trait in ((value, Trait.SCALAR), (matrix, Trait.SQUARE), (vector, Trait.VECTOR)):
                    scope = declarations.describe(scope, name, trait, now)
                self.scope = replace(scope, bounds=(Equation(image, "=", scaled, now), *scope.bounds))

    def _state(self, text: Text, clause: Clause, origin: Origin) -> None:
        first, second, given, constant = (
            [tree for at in clause.places.get(part, ()) for tree in self._items(text.formulas[text.formula_at(at)])]
            for part in ("first", "second", "given", "constant")
        )
        if clause.fact in _REGULAR and first and constant:
            self.scope = declarations.describe(self.scope, first[0], _REGULAR[clause.fact], origin, size=constant[0])
        elif clause.fact is Fact.MUTUAL:
            self.scope = ties.with_tie(self.scope, ties.mutual(first, given, origin))
        elif clause.fact is Fact.APART:
            self.scope = ties.with_tie(self.scope, ties.apart(first, second, given, origin))
        elif clause.fact is Fact.CHAIN and first:
            self.scope = ties.with_tie(self.scope, ties.chain(first, origin))

    def _items(self, formula: Formula) -> list[Tree]:
        """Those of a list, or of a row of arrows. One that is not read stays as a label, and spoils what is said."""
        found, roles = chains_of(formula, self.scope)[0], roles_for(self.scope, [])
        sides = [
            side
            for chain in found[:1]
            for side in (*chain.before, *chain.sides[: None if set(chain.comparisons) == {"→"} else 1])
        ]
        return [(side and Phrase.of(side, roles).tree) or over("label") for side in sides] or [over("label")]

    def _hint(self, hint: Hint) -> None:
        count, open_chain = len(self.entries), self._open_chain
        self._read(Text(hint.blocks), [], is_hint=True)
        self.entries[count:] = [
            replace(entry, rows=[]) for entry in self.entries[count:] if isinstance(entry, Derivation)
        ]
        self._open_chain = open_chain

    def _supposed(self, lead: Lead, sentence: Passage) -> Origin:
        """What is supposed ends with its sentence, if that goes on to use it."""
        is_local = lead in (Lead.CASE, Lead.SUPPOSES, Lead.DOUBTS)
        now = self.scope.now
        return replace(now, passage=sentence if is_local else now.passage, is_guess=lead in (Lead.DOUBTS, Lead.DENIES))

    def _formula(
        self,
        formula: Formula,
        context: Context,
        sentence: Passage,
        theorem: tuple[Passage | None, bool],
        is_split: bool,
    ) -> None:
        found, self.scope = chains_of(formula, self.scope)
        roles = roles_for(self.scope, found)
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
        has_claim, now, is_new = False, self.scope.now, partial(self._is_new, formula, self.scope)
        # Side conditions and "where" clauses come after what they are about, and must be known before it.
        for previous, chain in sorted(zip([None, *found], found, strict=False), key=lambda pair: _turn(*pair)):
            roles = roles_for(self.scope, [chain]) if len(found) > 1 else roles
            frame = frame_of(chain, found, context)
            self.scope = replace(self.scope, now=origin_of(chain, frame, context, now, is_new))
            self._picks.restrict(now, chain, roles, frame, context if previous is None else replace(context, lead=""))
            if not chain.relations:
                self._lone_side(chain, roles)
                continue
            own, phrases = (
                _context_of(chain, context),
                [Phrase.of(side, roles) if side else None for side in chain.sides],
            )
            self._note_shapes([phrase.tree for phrase in phrases if phrase and phrase.tree])
            is_said = (
                (own.mood in IMPOSING or not own.is_embedded) and not own.disowning() and "?" not in own.sequel[:3]
            )
            origin = self._supposed(own.mood, sentence)
            declaring = Declaring(self.scope, origin, own.mood, roles, chain, phrases, previous, is_said)
            if declared := declaring.declared():
                self.scope = declared
                parsed.declared.extend(phrase.span for phrase in phrases[1:] if phrase and chain.comparisons != ["→"])
                continue
            for derivation in self._derivations(declaring, formula, own):
                derivation.theorem, derivation.is_proof = theorem
                derivation.about, derivation.cites, derivation.is_split = self._about, cites, is_split
                derivation.is_general = bool(Cue.FOR_ALL.within(f"{context.lead} {source} {context.sequel[:20]}"))
                has_supposed = any(origin.passage is sentence for origin in _origins(self.scope))
                supposed = replace(declaring.origin, passage=sentence) if has_supposed else declaring.origin
                stated = results.stated_before(derivation, self.entries, self.scope)
                self.scope = results.withdrawn(self.scope, stated) if stated else self.scope
                self.scope = Casting(derivation, self.scope, supposed, labels).cast()
                if stated:
                    results.make_claim(stated, self.scope)
                derivation.scopes = {
                    at: replace(scope, now=replace(scope.now, passage=sentence))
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
            subjects = spaces.gathered(listed := self._listed(formula))
            self._about |= {name.key for name in subjects if name.kind == "name"}
            if subjects is not listed:
                ends = {**self.scope.run_ends, listed[-1].text: listed[-1].indices[0].key}
                self.scope = replace(self.scope, run_ends=ends)

    def _note_shapes(self, trees: list[Tree]) -> None:
        bold = {pattern_of(name) for tree in trees for name in tree.names if name.bold}
        self.scope = replace(
            self.scope,
            leanings={**self.scope.leanings, **ranks.evidence(trees)},
            typed_bold=self.scope.typed_bold | bold,
        )

    def _lone_side(self, chain: Chain, roles: ChainRoles) -> None:
        if side := chain.sides[0]:
            phrase = Phrase.of(side, roles)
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

    def _subjects(self, formula: Formula, *, of_equation: bool = True) -> list[Tree]:
        """What a formula in running text is about: the names before its first relation."""
        return list(spaces.gathered(self._listed(formula, of_equation=of_equation)))

    def _listed(self, formula: Formula, *, of_equation: bool = True) -> list[Tree]:
        found = chains_of(formula, self.scope)[0][:1]
        if not found or not (of_equation or set(found[0].comparisons) <= {"∈", "~", ">", ">=", "!="}):
            return []
        is_range = found[0].comparisons[:2] in (["<", "<"], ["<=", "<="])
        sides = [side for side in (found[0].sides[1:2] if is_range else (*found[0].before, found[0].sides[0])) if side]
        if [lexeme.kind for side in sides for lexeme in side.lexemes] == ["function"]:
            return [letter(sides[0].lexemes[0].text)]
        roles = roles_for(self.scope, [])
        return [tree for side in sides if (tree := Phrase.of(side, roles).tree)]

    def _is_new(self, formula: Formula, scope: Scope) -> bool:
        return all(name.kind == "name" and not scope.declaration(name) for name in self._subjects(formula))

    def _has_relation(self, text: Text, place: int) -> bool:
        found, _ = chains_of(text.formulas[text.formula_at(place)], self.scope)
        return any(chain.relations for chain in found)

    def _describe(self, text: Text, sentence: Sentence, mention: Mention, origin: Origin, lead: Lead) -> None:
        def named(*places: int, of_equation: bool = True) -> list[Tree]:
            return [
                tree
                for at in places
                for tree in self._subjects(text.formulas[text.formula_at(at)], of_equation=of_equation)
            ]

        is_unread = mention.trait in (Trait.NAMED, Trait.DESCRIBED)
        origin = self.scope.now if is_unread else replace(origin, is_guess=not mention.is_stated or lead is Lead.DOUBTS)
        # In "β > 0, X ∈ ℝⁿˣⁿ is orthogonal", what comes before the comma is a clause of its own.
        if mention.is_past_commas and not is_unread and self._has_relation(text, mention.subject):
            origin = replace(origin, is_guess=True)
        subjects, others = named(mention.subject, of_equation=not is_unread), named(*mention.others)
        if mention.trait is Trait.DESCRIBED:
            others = named(*(word.start for word in sentence.words[:60] if word.part == "S"), of_equation=False)
        if mention.trait in (Trait.DEPENDENT, Trait.INDEPENDENT, Trait.DESCRIBED) and not mention.negated:
            self.scope = declarations.related(self.scope, cast(Trait, mention.trait), subjects, others, origin)
        size = next(iter(named(mention.size)), None) if mention.size is not None else None
        for subject in subjects:
            anew = lead is Lead.INTRODUCES and mention.trait in (Trait.MATRIX, Trait.VECTOR, Trait.SCALAR, Trait.SQUARE)
            self.scope = declarations.describe(
                self.scope, subject, mention.trait, origin, negated=mention.negated, size=size, anew=anew
            )
            if mention.trait in (Trait.MEAN, Trait.VARIANCE) and others and mention.is_stated:
                self.scope = declarations.name_moment(self.scope, subject, cast(Trait, mention.trait), others[0])


def _interrupt(entries: Sequence[Parsed | Derivation]) -> None:
    """Words that trail a formula may say what it is about, and so count as if they led into it."""
    for entry in entries:
        if isinstance(entry, Derivation):
            entry.scopes = {
                at: replace(own, now=replace(own.now, stretch=own.now.stretch + 1)) for at, own in entry.scopes.items()
            }


def _origins(scope: Scope) -> Iterator[Origin]:
    yield from (known.origin for known in (*scope.conditions[:3], *scope.bounds[:3]))
    yield from (origin for declared in scope.declarations.values() for origin in declared.traits.values())


def _turn(previous: Chain | None, chain: Chain) -> tuple[int, bool]:
    is_range = bool(chain.after) or set(chain.comparisons) <= {"∈", "!="}
    is_aside = previous is not None and bool(chain.relations) and (is_range or bool(Cue.QUALIFIES.within(chain.lead)))
    return chain.row, not is_aside


def _context_of(chain: Chain, context: Context) -> Context:
    """Words inside the formula are nearer than those before it."""
    if chain.lead:
        sentence = Sentence(words_in(f"{chain.lead} {INLINE}"))
        mood = sentence.lead(len(sentence.words) - 1)
        return replace(context, lead=f"{context.lead} {chain.lead}", since=f"{context.since} {chain.lead}", mood=mood)
    return replace(context, mood=Lead.CONCLUDES) if chain.implied else context
