"""Read a note from top to bottom, and say something of every link in it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from derive.language.statements import Quality
from derive.reader.finding import Finding
from derive.reader.links import premises
from derive.reader.meaning import declarations
from derive.reader.meaning.scope import Moment, Scope, pattern_of
from derive.reader.prose.context import Text
from derive.reader.prose.cues import DISPLAY, INLINE, Cue, Trait
from derive.reader.prose.mentions import Mention, mentions
from derive.reader.roles import chains_of, roles_for
from derive.reader.source.document import Document, Formula, Heading, Hint, Prose, Span
from derive.reader.statements import FormulaReader
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

Watch = Callable[[Span], None]
_FOR_GOOD = -1  # the section of hints and --given files
_ENDS_CLAUSE = re.compile(rf"{DISPLAY}|{Cue.THEN.value.pattern}", re.IGNORECASE)
_NAMED_VARIABLE = re.compile(rf"(?:{Cue.NAMES_VARIABLE.value.pattern})\s*{INLINE}", re.IGNORECASE)


def check_document(
    document: Document, given: Sequence[Document] = (), *, seed: int = 0, watch: Watch = lambda span: None
) -> Iterator[Finding]:
    """`watch` is told of each formula as work on it starts or moves on."""
    return NoteReader(document, scope_of(given, seed), seed, watch).findings()


def scope_of(given: Sequence[Document], seed: int = 0) -> Scope:
    """What the documents declare and define."""
    scope = Scope()
    for document in given:
        for _ in NoteReader(document, scope, seed, lambda span: None, lasting=True).findings():
            continue
    return scope


class NoteReader:
    def __init__(self, document: Document, scope: Scope, seed: int, watch: Watch, *, lasting: bool = False) -> None:
        self.document = document
        self.scope = scope
        self.watch = watch
        self.lasting = lasting
        self.formulas = FormulaReader(document, scope, seed)

    def findings(self) -> Iterator[Finding]:
        for number, (heading, blocks, hints) in enumerate(self._sections()):
            self.formulas.open_chain = None
            yield from self._passage(Text(blocks, heading), _FOR_GOOD if self.lasting else number, hints)

    def _sections(self) -> Iterator[tuple[Heading | None, list[Prose | Formula], list[Hint]]]:
        heading: Heading | None = None
        blocks: list[Prose | Formula] = []
        hints: list[Hint] = []
        for block in self.document.blocks:
            if isinstance(block, Heading):
                yield heading, blocks, hints
                heading, blocks, hints = block, [], []
            elif isinstance(block, Hint):
                hints.append(block)
            elif isinstance(block, Formula) and (start := _start_of(block, blocks)) is not None:
                first = cast(Formula, blocks[start])
                span = Span(first.span.start, block.span.end)
                blocks[start:] = [replace(first, span=span, tokens=(*first.tokens, *block.tokens))]
            else:
                blocks.append(block)
        yield heading, blocks, hints

    def _passage(self, text: Text, section: int, hints: list[Hint]) -> Iterator[Finding]:
        described: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions(text):
            described[mention.subject].append(mention)
        if section != _FOR_GOOD or self.lasting:
            self._look_ahead(text, described)
        self.scope.sums_implied |= bool(Cue.SUMMATION_CONVENTION.within(text.text))
        self.scope.has_matrices |= bool(Cue.MATRIX.within(f"{text.heading} {text.text}"))
        zeroed = {text.formula_at(found.end() - 1) + 1 for found in Cue.SETS_TO_ZERO.value.finditer(text.text)}
        for number in _reading_order(text):
            formula = text.formulas[number]
            while hints and hints[0].span.start < formula.span.start:
                self._hint(hints.pop(0))
            self.watch(formula.span)
            self.scope.now = Moment(section, formula.span.start)
            if number in zeroed:
                premises.set_to_zero(self.scope)
            tick = partial(self.watch, formula.span)
            found = self.formulas.read(formula, text.context(number), self._about(text, number), tick)
            is_split = self._is_split(text, number)
            yield from (finding for finding in found if not (is_split and finding.judgement.verdict.is_error))
            for mention in described[number]:
                self._describe(text, mention)
        for hint in hints:
            self._hint(hint)

    def _hint(self, hint: Hint) -> None:
        for _ in self._passage(Text(hint.blocks, None), _FOR_GOOD, []):
            continue

    def _subjects(self, formula: Formula) -> list[Tree]:
        """What a formula in running text is about: the names before its first relation."""
        found = chains_of(formula, self.scope)[:1]
        roles = roles_for(self.scope, [])
        sides = [side for chain in found for side in (*chain.before, chain.sides[0]) if side]
        if found and found[0].comparisons[:2] in (["<", "<"], ["<=", "<="]) and found[0].sides[1]:
            sides = [found[0].sides[1]]
        return [tree for side in sides if (tree := Phrase.of(side, roles).tree)]

    def _describe(self, text: Text, mention: Mention) -> None:
        if mention.trait is Trait.DEPENDENT and mention.owner is not None:
            for subject in self._subjects(text.formulas[mention.subject]):
                self.scope.note_dependence(subject, self._subjects(text.formulas[mention.owner]))
            return
        sizes = self._subjects(text.formulas[mention.size]) if mention.size is not None else []
        for subject in declarations.gathered(self._subjects(text.formulas[mention.subject])):
            declarations.describe(
                self.scope, subject, mention.trait, negated=mention.negated, size=next(iter(sizes), None)
            )
            if mention.owner is not None and mention.trait in (Trait.MEAN, Trait.VARIANCE):
                assert isinstance(mention.trait, Trait)
                for owner in declarations.gathered(self._subjects(text.formulas[mention.owner]))[:1]:
                    declarations.name_moment(self.scope, subject, mention.trait, owner)

    def _look_ahead(self, text: Text, described: dict[int, list[Mention]]) -> None:
        """A remark further on, such as "S being a covariance matrix", holds for the whole section."""
        self.scope.hinted.clear()
        for number, found in described.items():
            start, end = text.sentence_round(text.places[number])
            before, sentence = text.text[start : text.places[number]].rpartition(DISPLAY)[1:]
            rest = text.text[text.places[number] : end]
            is_afterthought = (
                before or text.text[max(0, start - 3) : start].strip(" .") == DISPLAY
            ) and DISPLAY not in rest
            looks_forward = Cue.INTRODUCES.within(sentence) or (Cue.ASSUMES.within(sentence) and not is_afterthought)
            if looks_forward or any(mention.negated for mention in found):
                continue
            for mention in found:
                if isinstance(mention.trait, Quality):
                    for subject in self._subjects(text.formulas[number]):
                        name = declarations.named_by(subject, mention.trait)
                        if name.kind == "name":
                            self.scope.hinted[
                                pattern_of(name) if name.lowered and name.lowered[0].key in "ijk" else name.key
                            ].add(mention.trait)

    def _about(self, text: Text, number: int) -> frozenset[str]:
        """The letters that the prose before a formula calls its variables, as in "as a function of θ"."""
        place = text.places[number]
        start = max(text.text.rfind(DISPLAY, max(0, place - 300), place) + 1, place - 300)
        named = [text.formula_at(found.end() - 1) for found in _NAMED_VARIABLE.finditer(text.text, start, place)]
        return frozenset(
            name.text for at in named[-1:] for tree in self._subjects(text.formulas[at]) for name in tree.names[:1]
        )

    def _is_split(self, text: Text, number: int) -> bool:
        """Whether a bracket of this formula is closed in the next one or the prose, or opened before it."""
        formula = text.formulas[number]
        own = _bracket_balance(formula)
        if not own:
            return False
        near = text.formulas[number + 1 : number + 2] if own > 0 else text.formulas[max(0, number - 1) : number]
        context = text.context(number)
        words = context.sequel[:80] if own > 0 else context.lead
        in_prose = sum(map(words.count, "(（")) - sum(map(words.count, ")）"))
        return any(_bracket_balance(other) == -own for other in near) or (not formula.display and in_prose == -own)


def _start_of(formula: Formula, blocks: Sequence[Prose | Formula]) -> int | None:
    """Where a display only adds terms to the one just before it, the place of that one among the blocks."""
    typed = [token.text for token in formula.tokens if token.text not in (" ", "&", r"\quad", r"\qquad")]
    if not formula.display or not (typed[:1] == ["+"] or (typed[:1] == ["-"] and "=" not in typed)):
        return None
    for at in reversed(range(max(0, len(blocks) - 2), len(blocks))):
        block = blocks[at]
        if isinstance(block, Formula) or block.text.strip():
            return at if isinstance(block, Formula) and block.display and not block.problem else None
    return None


def _bracket_balance(formula: Formula) -> int:
    return sum((token.text in "(（") - (token.text in ")）") for token in formula.tokens)


def _reading_order(text: Text) -> Iterator[int]:
    """The formulas of a "where" clause come before the display that they explain."""
    number = 0
    while number < len(text.formulas):
        place, explained = text.places[number], range(0)
        after = text.text[place + 1 : place + 40].lstrip(" \n,，.。")
        if text.formulas[number].display and any(cue.value.match(after) for cue in (Cue.EXPLAINS, Cue.JUSTIFIES)):
            end = text.sentence_round(place + 1 + text.text[place + 1 : place + 40].index(after[:1]))[1]
            clause = _ENDS_CLAUSE.split(text.text[place + 1 : end])[0]
            explained = text.formulas_between(place + 1, place + 1 + len(clause))
        yield from explained
        yield number
        number += 1 + len(explained)
