"""One pass over a note, which finds what is not prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from derive.reader.source import tokens
from derive.reader.source.delimiters import BEGIN_OR_END, ENVIRONMENT, Closers
from derive.reader.source.document import Markup, Span
from derive.reader.source.layout import OPTIONS, Layout, Region
from derive.reader.source.macros import DEFINERS, Expander, read_arguments
from derive.reader.source.tokens import Stream, Unreadable, tokenize


class Kind(Enum):
    CODE = auto()
    SNIPPET = auto()  # code in running text
    COMMENT = auto()
    DEFINITION = auto()
    INLINE = auto()
    DISPLAY = auto()
    DOUBLE_DOLLAR = auto()  # inline or display, by where it stands
    UNCLOSED = auto()


class Piece(NamedTuple):
    """`content` is a formula's span without its delimiters."""

    kind: Kind
    span: Span
    content: Span = Span(0, 0)
    doubled_backslashes: bool = False
    by_macro: bool = False
    doubt: str | None = None


class Pair(NamedTuple):
    """Two delimiters, as regular expressions."""

    opener: str
    closer: str
    kind: Kind


_TEX_PAIRS = [
    Pair(r"\$\$", r"\$\$", Kind.DISPLAY),
    Pair(r"\\\[", r"\\\]", Kind.DISPLAY),
    Pair(r"\\\(", r"\\\)", Kind.INLINE),
]
_MARKDOWN_PAIRS = [
    Pair(r"\$\$", r"\$\$", Kind.DOUBLE_DOLLAR),
    Pair(r"\$`", r"`\$", Kind.INLINE),
    Pair(r"\\\\\[", r"\\\\\]", Kind.DISPLAY),
    Pair(r"\\\\\(", r"\\\\\)", Kind.INLINE),
    Pair(r"\{% ?math ?%\}", r"\{% ?endmath ?%\}", Kind.DOUBLE_DOLLAR),
    Pair(r"\{% ?m ?%\}", r"\{% ?em ?%\}", Kind.INLINE),
    Pair(r"(?:\{math\}|:math:)`", "`", Kind.INLINE),
    Pair(rf":{{3,9}} ?\{{math\}} *\n{OPTIONS}", ":::+", Kind.DISPLAY),
    *_TEX_PAIRS[1:],
    Pair(r"\{/\*", r"\*/\}", Kind.COMMENT),
    Pair(r"(?<!%)%%(?=[^%\n]++%%|\n)", "%%", Kind.COMMENT),
    Pair(r"<!--", r"-->", Kind.COMMENT),
    Pair(r"\{% ?comment ?%\}", r"\{% ?endcomment ?%\}", Kind.COMMENT),
    Pair(r"\{% ?highlight\b", r"\{% ?endhighlight ?%\}", Kind.CODE),
    *(Pair(rf"<{tag}\b", f"</{tag}>", Kind.CODE) for tag in ("pre", "code", "script", "style")),
]
_MARKDOWN_ONLY = (
    r"(?P<ticks>`+)|(?P<address>(?<=\]\()[^\s()$]*+(?=\))|https?://[!#-'*-;=?-Z_a-z~]++)|(?P<hint>^%+ *derive:.*)|"
)
_EVERYWHERE = (
    rf"(?P<dollar>\$)|(?P<begin>\\begin{ENVIRONMENT})"
    r"|(?P<command>(?:\\(?:global|long) ?){0,2}(?P<name>\\begin\{[A-Za-z*]+\}|\\[A-Za-z]+))|\\."
)
_COMMAND = re.compile(r"\\(?:begin|end) ?\{[A-Za-z*]+\}|\\[A-Za-z]+|\\.|\$\$?")
_CLOSERS = {r"\[": r"\]", r"\(": r"\)", "$$": "$$", "$": "$"}
_LONGEST_WRAPPER = 400  # the tokens of a macro that may stand for delimiters
# Markdown escapes brackets too: `\(1\)` numbers a list, and `\[Ng 2000\]` cites.
_ESCAPED_BRACKETS = re.compile(r"\\\(\d+\\\)|\\\[(?:[^\W_]|[ ,.;:'&–-])*+\\\]")


def _openers(pairs: list[Pair], extra: str) -> re.Pattern[str]:
    return re.compile("".join(f"(?P<_{n}>{pair.opener})|" for n, pair in enumerate(pairs)) + extra + _EVERYWHERE, re.M)


_TEX_OPENERS = _openers(_TEX_PAIRS, "")
_MARKDOWN_OPENERS = _openers(_MARKDOWN_PAIRS, _MARKDOWN_ONLY)


class Scanner:
    """Macros are defined as they are met, so each piece must be used before the next is asked for."""

    def __init__(self, layout: Layout, markup: Markup, expander: Expander) -> None:
        self._text = layout.text
        self._regions = layout.regions
        self._is_tex = markup is Markup.TEX
        self._pairs = _TEX_PAIRS if self._is_tex else _MARKDOWN_PAIRS
        self._expander = expander
        self._closers = Closers(self._text)
        self._no_commands_before = 0
        self._wrappers: dict[tuple[str, int], list[str]] = {}

    def pieces(self) -> Iterator[Piece]:
        """In order. In TeX, a formula's comments come just before it."""
        regions = self._regions[::-1]
        position = 0
        openers = _TEX_OPENERS if self._is_tex else _MARKDOWN_OPENERS
        opener = openers.search(self._text)
        while opener or regions:
            if regions and (not opener or regions[-1].span.start <= opener.start()):
                piece: Piece | None = _of_region(regions.pop())
            else:
                assert opener
                piece = self._opened_by(opener)
                position = opener.end()
            if piece:
                while regions and regions[-1].span.start < piece.span.end:
                    if (inside := regions.pop()).comment:
                        yield _of_region(inside)
                yield piece
                position = max(position, piece.span.end)
            if opener and opener.start() < position:
                opener = openers.search(self._text, position)

    def _opened_by(self, opener: re.Match[str]) -> Piece | None:
        start, end = opener.span()
        match opener.lastgroup:
            case None:
                return None
            case "address":
                return Piece(Kind.CODE, Span(start, end)) if end > start else None
            case "hint":
                return Piece(Kind.COMMENT, Span(start, end))
            case "ticks":
                ticks = self._closers.next(f"(?<!`)`{{{end - start}}}(?!`)", end) if end - start < 10 else None
                closed = ticks and ticks.end() <= self._closers.paragraph_end(end)
                return Piece(Kind.SNIPPET, Span(start, ticks.end())) if ticks and closed else None
            case "dollar":
                dollar = self._closers.inline(end)
                return dollar and Piece(Kind.INLINE, Span(start, dollar.end), Span(end, dollar.start))
            case "begin":
                return _display(start, self._closers.environment(start), end)
            case "command":
                return self._command(opener)
            case group:
                return self._pair(self._pairs[int(group[1:])], opener)

    def _pair(self, pair: Pair, opener: re.Match[str]) -> Piece | None:
        start, end = opener.span()
        if pair.kind in (Kind.CODE, Kind.COMMENT):
            found = self._closers.next(pair.closer, end)
            return found and Piece(pair.kind, Span(start, found.end()))
        if not self._is_tex and _ESCAPED_BRACKETS.match(self._text, start):
            return None
        closer = self._closers.pair(pair.opener, pair.closer, end)
        if closer and (pair.kind is not Kind.INLINE or closer.start <= self._closers.paragraph_end(end)):
            return Piece(pair.kind, Span(start, closer.end), Span(end, closer.start), opener[0].startswith("\\\\"))
        return None if pair.kind is Kind.INLINE or opener[0] == r"\\[" else Piece(Kind.UNCLOSED, Span(start, end))

    def _command(self, opener: re.Match[str]) -> Piece | None:
        """A definition in the text, or a macro that opens a formula."""
        name, start = opener["name"], opener.start()
        macro = self._expander.macros.get(name)
        marks = self._delimiters(name) if macro else []
        if start < self._no_commands_before or not (name in DEFINERS or marks):
            return None
        stream = Stream(tokenize(self._text, opener.start("name"), len(self._text), tokens.TEX))
        call = self._expander.whole_name(stream.take(), stream)
        try:
            if name in DEFINERS:
                self._expander.define(name, stream)
                self._wrappers.clear()
                return Piece(Kind.DEFINITION, Span(start, stream.reach))
            assert macro
            read_arguments(macro, call, stream)
        except Unreadable:
            self._no_commands_before = stream.reach
            return None
        closer = _CLOSERS.get(marks[0]) or marks[0].replace(r"\begin", r"\end")
        kind = Kind.INLINE if closer in ("$", r"\)") else Kind.DISPLAY
        # Text with some mathematics in it, such as a method's name or a theorem's wording, is not one formula.
        closers = marks[1:].count(closer)
        is_text = marks[0] == "#" or closers > 1 or (closers and marks[-1] == "#")
        if is_text or marks[0].startswith((r"\end", r"\]", r"\)")) or (kind is Kind.INLINE and "#" not in marks):
            return None
        end = stream.reach if closers else self._end_of_display(marks[0], closer, stream.reach)
        return _display(start, end, opener.end(), kind)._replace(by_macro=True)

    def _delimiters(self, name: str, depth: int = 2) -> list[str]:
        """Those that a command stands for, with "#" for each of its arguments among them."""
        if name in _CLOSERS or name in _CLOSERS.values() or BEGIN_OR_END.fullmatch(name):
            return [name.replace(" ", "")]
        macro = self._expander.macros.get(name)
        if not macro or not depth or len(macro.body) > _LONGEST_WRAPPER:
            return []
        if (name, depth) not in self._wrappers:
            words = _COMMAND.findall("".join(r"\#" if isinstance(part, int) else part for part in macro.body))
            marks = [mark for word in words for mark in (["#"] if word == r"\#" else self._delimiters(word, depth - 1))]
            self._wrappers[name, depth] = marks if set(marks) != {"#"} else []
        return self._wrappers[name, depth]

    def _end_of_display(self, opener: str, closer: str, start: int) -> int | None:
        for command in _COMMAND.finditer(self._text, start):
            marks = self._delimiters(command[0])
            if marks[-1:] == [closer] and opener not in marks[:-1]:
                return command.end()
            if opener in marks:
                break
        return None


def _display(start: int, end: int | None, opener_end: int, kind: Kind = Kind.DISPLAY) -> Piece:
    if end is None:
        return Piece(Kind.UNCLOSED, Span(start, opener_end))
    return Piece(kind, Span(start, end), Span(start, end))


def _of_region(region: Region) -> Piece:
    if region.math:
        return Piece(Kind.DISPLAY, region.span, region.math)
    return Piece(Kind.COMMENT if region.comment else Kind.CODE, region.span, doubt=region.doubt)
