"""From the scanner's pieces to a document's blocks."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace

from derive import limits
from derive.errors import CannotRun
from derive.reader.source import tokens
from derive.reader.source.delimiters import BEGIN_OR_END, looks_mathematical
from derive.reader.source.document import Block, Formula, Heading, Hint, Macro, Markup, Prose, Skip, Span, Token
from derive.reader.source.layout import Layout, blanked, lay_out
from derive.reader.source.macros import Expander
from derive.reader.source.scanner import Kind, Piece, Scanner
from derive.reader.source.tokens import Unreadable, tokenize

_LETTER = re.compile("`+([A-Za-z])`+")  # prose that speaks of it speaks of the symbol
_HINT = re.compile(r"(?:<!--|%+|\{/\*)\s*derive\s*:(.*?)(?:-->|\*/\}|%%)?\Z", re.S | re.I)
_LINE_START = re.compile(r"(?:\A|\n)[ \t>]*(?:<center>|\(\*\*|\[\*\*)?\Z")
_LINE_END = re.compile(r"[ \t.,;。，；*)\]]*+(?:</center>|\(\d+\)|\{#[\w:-]+\})?[ \t]*(?:\n|\Z)")
_DELIMITERS = {"$", r"\[", r"\]", r"\(", r"\)"}
_DEPTH = {
    **dict.fromkeys(["{", "(", "[", "（", r"\{", r"\begin"], 1),
    **dict.fromkeys(["}", ")", "]", "）", r"\}", r"\end"], -1),
}


class BlockReader:
    def __init__(self, text: str, markup: Markup, macros: Mapping[str, Macro]) -> None:
        self._source = text
        self._markup = markup
        self._expander = Expander(macros)
        self._ignore_next = False
        self._dollar_formulas = self._formulas = self._tokens_read = 0
        self._in_a_line: set[Span] = set()
        self.macros = self._expander.macros
        self.blocks: list[Block] = []
        self.ignored: list[Formula] = []
        self.unseen: list[Span] = []
        self.snippets: list[Span] = []
        self.skipped: list[Skip] = []

    def read(self, parts: Sequence[Span]) -> None:
        """Nothing that opens in one part, such as a notebook's cell, reaches into the next."""
        for start, end in parts:
            self.blocks += self._blocks(lay_out(self._source[start:end], self._markup, start == 0), start)
        # Jekyll has only `$$`, so there it is inline in a line of prose. A note that knows `$` means a display by it.
        if self._markup is Markup.MARKDOWN and len(self._in_a_line) > self._dollar_formulas:
            self.blocks = [
                replace(block, display=False) if isinstance(block, Formula) and block.span in self._in_a_line else block
                for block in self.blocks
            ]

    def _blocks(self, layout: Layout, offset: int) -> list[Block]:
        text = blanked(layout.text, layout.quote_marks)
        found: list[Formula | Hint] = []
        skipped = [Span(0, layout.body_start)]
        if layout.body_start:
            self.unseen.append(_moved(skipped[0], offset))
        for piece in Scanner(layout, self._markup, self._expander).pieces():
            block: Formula | Hint | None = None
            if piece.kind is Kind.COMMENT:
                block = self._hint(_moved(piece.span, offset))
            elif piece.kind is Kind.SNIPPET and (name := _LETTER.fullmatch(layout.text, *piece.span)):
                start, end = _moved(Span(*name.span(1)), offset)
                block = Formula((Token(name[1], start, end),), _moved(piece.span, offset), False)
                self._count(block)
            elif piece.kind is Kind.SNIPPET:
                self.snippets.append(_moved(piece.span, offset))
            elif piece.kind is Kind.CODE:
                self._pass_over(_moved(piece.span, offset), piece.doubt)
            elif piece.kind is not Kind.DEFINITION and piece.span.start >= layout.body_start:
                # Outside a quotation, a `>` that starts a row is a relation.
                block = self._formula(piece, text if _is_quoted(piece.span, layout) else layout.text, offset)
            if piece.kind in (Kind.COMMENT, Kind.DEFINITION):
                self.unseen.append(_moved(piece.span, offset))
            if block:
                found.append(block)
            else:
                skipped.append(piece.span)
        skipped.sort()
        headings = [replace(heading, span=_moved(heading.span, offset)) for heading in layout.headings]
        return _with_prose(blanked(text, skipped), offset, found, headings)

    def _pass_over(self, span: Span, where: str | None) -> None:
        if where and looks_mathematical(self._source[slice(*span)]):
            if not self._ignore_next:
                self.skipped.append(Skip(span, f"This looks like mathematics, but was not read: it is in {where}."))
            self._ignore_next = False

    def _hint(self, span: Span) -> Hint | None:
        match = _HINT.match(self._source, *span)
        if not match:
            return None
        if match[1].strip().lower() == "ignore":
            self._ignore_next = True
            return None
        # A hint holds no hint, so this goes one level deep.
        layout = lay_out(re.sub("(?i)derive", " " * len("derive"), match[1]), Markup.PLAIN)
        ignore_next, self._ignore_next = self._ignore_next, False
        blocks = self._blocks(layout, match.start(1))
        self._ignore_next = ignore_next
        inline = [replace(block, display=False) if isinstance(block, Formula) else block for block in blocks]
        return Hint(tuple(block for block in inline if isinstance(block, Prose | Formula)), span)

    def _formula(self, piece: Piece, text: str, offset: int) -> Formula | None:
        span = _moved(piece.span, offset)
        alone = _stands_alone(text, piece.span)
        try:
            formula = Formula(self._tokens(piece, text, offset), span, alone or piece.kind is not Kind.INLINE)
        except Unreadable as problem:
            formula = Formula((), span, alone or piece.kind is not Kind.INLINE, str(problem))
        self._count(formula)
        if not formula.tokens and not formula.problem:
            self.unseen.append(span)
            return None
        if self._ignore_next:
            self._ignore_next = False
            self.ignored.append(formula)
            return None
        self._dollar_formulas += piece.kind is Kind.INLINE
        if piece.kind is Kind.DOUBLE_DOLLAR and not alone and not re.search(r"\n|\\\\", text[slice(*piece.content)]):
            self._in_a_line.add(span)
        return formula

    def _count(self, formula: Formula) -> None:
        self._formulas += 1
        self._tokens_read += len(formula.tokens)
        if self._formulas > limits.NOTE_FORMULAS:
            raise CannotRun(f"has more than the limit of {limits.NOTE_FORMULAS:,} formulas")
        if self._tokens_read > limits.NOTE_TOKENS:
            raise CannotRun(f"its formulas are longer in all than the limit of {limits.NOTE_TOKENS:,} tokens")

    def _tokens(self, piece: Piece, text: str, offset: int) -> tuple[Token, ...]:
        if piece.kind is Kind.UNCLOSED:
            raise Unreadable(f"this {text[slice(*piece.span)]} is never closed")
        if piece.content.end - piece.content.start > limits.FORMULA_CHARACTERS:
            raise Unreadable(f"the formula is longer than the limit of {limits.FORMULA_CHARACTERS:,} characters")
        spelling = tokens.TEX if self._markup is Markup.TEX else tokens.MARKDOWN
        written = tokenize(text, *piece.content, tokens.DOUBLED_BACKSLASHES if piece.doubled_backslashes else spelling)
        if offset:
            written = (Token(token.text, token.start + offset, token.end + offset) for token in written)
        expanded = self._expander.expand(written)
        _hold_to_limits(expanded)
        return tuple(_between_delimiters(expanded) if piece.by_macro else expanded)


def _between_delimiters(call: list[Token]) -> list[Token]:
    """The mathematics that a macro makes, without what is round it, such as a box or a change of size."""
    texts = [token.text for token in call]
    marks = [n for n, text in enumerate(texts) if text in _DELIMITERS or BEGIN_OR_END.match("".join(texts[n : n + 18]))]
    if [texts[n] for n in marks[:2]] == ["$", "$"] and marks[1] == marks[0] + 1:
        marks = marks[1:-1]
    if len(marks) < 2:
        return call
    end = marks[-1] if texts[marks[-1]] in _DELIMITERS else texts.index("}", marks[-1]) + 1
    return call[marks[0] + (texts[marks[0]] in _DELIMITERS) : end]


def _hold_to_limits(formula: list[Token]) -> None:
    depth = digits = 0
    for token in formula:
        depth = max(0, depth + _DEPTH.get(token.text, 0))
        digits = digits + 1 if token.text.isdigit() else digits if token.text in (" ", ".") else 0
        if depth > limits.NESTING_DEPTH:
            raise Unreadable(f"the formula is nested deeper than the limit of {limits.NESTING_DEPTH} levels")
        if digits > limits.NUMBER_DIGITS:
            raise Unreadable(f"a number is longer than the limit of {limits.NUMBER_DIGITS} digits")


def _moved(span: Span, offset: int) -> Span:
    return Span(span.start + offset, span.end + offset)


def _stands_alone(text: str, span: Span) -> bool:
    starts = _LINE_START.search(text, max(0, span.start - 80), span.start)
    return bool(starts and (text[span.end - 1] == "\n" or _LINE_END.match(text, span.end)))


def _is_quoted(span: Span, layout: Layout) -> bool:
    """Whether the formula has a quotation mark in it, and another on the line where it opens."""
    marks = layout.quote_marks
    index = bisect_left(marks, (span.start + 1, 0))
    if index == 0 or index == len(marks) or marks[index].start >= span.end:
        return False
    return layout.text.find("\n", marks[index - 1].start, span.start) < 0


def _with_prose(text: str, offset: int, found: list[Formula | Hint], headings: list[Heading]) -> list[Block]:
    """Put the headings among the formulas and hints, and the prose between them all. `text` starts at `offset`."""
    blocks: list[Block] = []
    done = offset

    def add(block: Block | None, start: int) -> None:
        if start > done:
            blocks.append(Prose(text[done - offset : start - offset], Span(done, start)))
        if block:
            blocks.append(block)

    waiting = headings[::-1]
    for block in [*found, None]:
        start = block.span.start if block else offset + len(text)
        while waiting and waiting[-1].span.start < start:
            heading = waiting.pop()
            span = Span(heading.span.start, min(heading.span.end, start))
            # What looks like a heading inside a formula, a comment or code is not one.
            if span.start >= done and text[span.start - offset : span.end - offset].strip():
                add(replace(heading, span=span), span.start)
                done = span.end
        add(block, start)
        done = max(done, block.span.end) if block else done
    return blocks
