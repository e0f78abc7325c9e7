"""The order in which the formulas of a note are read, and which of them belong together."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import cast

from derive.reader.prose.context import BREAK, Context, Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import DISPLAY, INLINE, words_in
from derive.reader.prose.parts import parts_in, parts_of
from derive.reader.source.document import Document, Formula, Heading, Hint, Prose, Span

# These are over parts of speech. In "with equality if x = 1" and "where the bound is tight for x = 1", the case is
# that of the words before it.
_OWN_CONDITION = re.compile(r"(?:^|(?<=[,&;]))[^,&;S]*[?VM][^,&;S]*?(?=[isP][dlvu]*S)|^W[dA]*[?V][^S]*?(?=pd?S)")
_NEW_MATTER = re.compile("[lvkB,.]*[tasiPGY]")
_MOST_REMARKS = 2  # sentences
_BRACKET = re.compile(rf"[\s,.]{{0,4}}[(（][^)）{DISPLAY}]{{0,200}}")


def sections(document: Document) -> Iterator[tuple[Heading | None, list[Prose | Formula], list[Hint]]]:
    heading: Heading | None = None
    blocks: list[Prose | Formula] = []
    hints: list[Hint] = []
    for block in document.blocks:
        if isinstance(block, Heading):
            yield heading, blocks, hints
            heading, blocks, hints = block, [], []
        elif isinstance(block, Hint):
            hints.append(block)
        elif isinstance(block, Formula) and (start := _start_of(block, blocks)) is not None:
            first = cast(Formula, blocks[start])
            blocks[start:] = [
                replace(first, span=Span(first.span.start, block.span.end), tokens=(*first.tokens, *block.tokens))
            ]
        else:
            blocks.append(block)
    yield heading, blocks, hints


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


def is_split(text: Text, number: int, context: Context) -> bool:
    formula = text.formulas[number]
    if not (own := _bracket_balance(formula)):
        return False
    near = text.formulas[number + 1 : number + 2] if own > 0 else text.formulas[max(0, number - 1) : number]
    words = context.sequel[:80] if own > 0 else context.lead
    in_prose = sum(map(words.count, "(（")) - sum(map(words.count, ")）"))
    return any(_bracket_balance(other) == -own for other in near) or (not formula.display and in_prose == -own)


def end_of_tail(text: Text, number: int) -> int:
    """Where the words end that go on with a formula's sentence. Those that lead into a display are that one's."""
    place = text.places[number] + 1
    last = next((token.text for token in reversed(text.formulas[number].tokens) if token.text != " "), "")
    sequel = text.text[place : place + 80]
    start = place + len(sequel) - len(sequel.lstrip(f" \n{BREAK}"))
    goes_on = last in (",", "，") or text.text[start : start + 1].islower()  # even after a blank line
    end = text.ends[bisect_left(text.ends, min(start + 1, len(text.text)) if goes_on else place)]
    return place if DISPLAY in text.text[place:end] else end


def in_tail(text: Text, number: int) -> range:
    """The formulas that go on with its sentence, or that stand in brackets or in remarks right after it."""
    start = text.places[number] + 1
    bracket = _BRACKET.match(text.text, start)
    after = text.formulas[number + 1 : number + 2] if text.text[start : start + 4].lstrip().startswith(INLINE) else []
    is_bracketed = any(token.text == "(" for formula in after for token in formula.tokens[:1])
    end = max(end_of_tail(text, number), bracket.end() if bracket else 0, is_bracketed and text.places[number + 1] + 1)
    return text.formulas_between(start, max(end, _end_of_remarks(text, number)))


def _end_of_remarks(text: Text, number: int) -> int:
    """The next sentences speak of the same things, until a display, a paragraph or a "let" brings in others."""
    end, heard = text.places[number] + 1, 0
    at = bisect_left(text.ends, end)
    for first, last in pairwise(text.ends[at : at + 2 * _MOST_REMARKS + 1]):
        if DISPLAY in text.text[end:first]:
            break
        words, has_display, _ = text.text[first:last].partition(DISPLAY)
        if _NEW_MATTER.match(parts := parts_of(words)):
            break
        end, heard = first + len(words), heard + bool(parts)
        if has_display or heard == _MOST_REMARKS or (heard and BREAK in words):
            break
    return end


def _start_of_own_condition(text: Text, start: int, end: int) -> int:
    places, parts = zip(*parts_in(text.text, start, end), (end, "."), strict=True)
    found = _OWN_CONDITION.search("".join(parts))
    return places[found.end()] if found else end


def reading_order(text: Text) -> Iterator[int]:
    """The formulas of a "where" or an "if" clause come before the equation that they qualify."""
    number = 0
    while number < len(text.formulas):
        formula, place, explained = text.formulas[number], text.places[number], range(0)
        start = place + 1 + len(re.split(rf"[^\s,，.。(（{BREAK}]", text.text[place + 1 : place + 80])[0])
        if (formula.display or any(token.text == "=" for token in formula.tokens)) and Cue.QUALIFIES.value.match(
            text.text, start
        ):
            words = words_in(text.text, start, next(end for end in text.ends if end > start))
            end = next((word.start for word in words if word.part in "Dk"), words[-1].start + 1)
            is_new_matter = words[0].text[0].isupper() and words[0].part != "t"  # "If …" and "With …", but not "Here …"
            end = min(end, _start_of_own_condition(text, start, end))
            explained = range(0) if is_new_matter else text.formulas_between(start, end)
        yield from explained
        yield number
        number += 1 + len(explained)
