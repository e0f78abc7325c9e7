"""What the markup round the mathematics says: where code, comments and headings are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from derive.reader.source.document import Heading, Markup, Span, line_starts

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_ODD_SPACE = re.compile(r"[^\S\n\t ]|[\u200b\u2060\ufeff]")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(?=[\w\"'-]+[ \t]*[:=]).*?\n(?:\1|\.\.\.)[ \t]*$", re.S | re.M)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?>")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?) +\w|=== +["']""")
_MATH_FENCES = {"math", "{math}"}
_TEX_LEVELS = ["part", "chapter", "section", "subsection", "subsubsection", "frametitle", "paragraph", "subparagraph"]
_TEX_HEADING = re.compile(
    rf"\\(?:({'|'.join(_TEX_LEVELS)})\*?|begin\{{frame\}})(?:\[[^][]*\])?\{{((?:[^{{}}]|\{{[^{{}}]*\}})*+)\}}"
)
_TEX_ASIDE = re.compile(
    r"""(?P<comment>%[^\n]*)
    |(?P<unseen>\\iffalse\b.*?(?:\\(?:fi|else)\b|\Z)|\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\end\{document\}.*)
    |(?P<code>\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|tikzpicture)\}.*?(?:\\end\{(?P=name)\}|\Z)
        |\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{[]).*?(?:(?P=mark)|$)
        |\\(?:url|href|lstinline)\{[^{}\n]*\})
    |\\let\s*\\[A-Za-z@]+\s*=?\s*\\iffalse
    |\\.""",
    re.S | re.M | re.X,
)


class Region(NamedTuple):
    """A block of code or a comment, or a fence whose `math` is a display."""

    span: Span
    comment: bool = False
    math: Span | None = None


@dataclass
class Layout:
    """`text` is the note's, letter for letter, but with plain spaces, and without front matter or TeX's asides."""

    text: str
    quote_marks: list[Span] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    body_start: int = 0


def lay_out(text: str, markup: Markup) -> Layout:
    return _tex(_ODD_SPACE.sub(" ", text)) if markup is Markup.TEX else _markdown(text, markup)


def blanked(text: str, spans: Iterable[Span]) -> str:
    """`spans`, which are in order, become spaces."""
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            pieces += [text[done:start], " " * (end - max(start, done))]
            done = end
    return "".join([*pieces, text[done:]])


def _tex(text: str) -> Layout:
    regions, gone = [], []
    for match in _TEX_ASIDE.finditer(text):
        if match.lastgroup:
            start, end = match.span()
            regions.append(Region(Span(start, end), comment=match.lastgroup != "code"))
            # A comment on a line of its own must not leave a blank line, which would end the paragraph.
            alone = match.lastgroup == "comment" and not text[text.rfind("\n", 0, start) + 1 : start].strip()
            gone.append(Span(start, min(end + alone, len(text))))
    text = blanked(text, gone)
    headings = [
        Heading(match[2].strip(), max(1, _TEX_LEVELS.index(match[1] or "frametitle") - 1), Span(*match.span()))
        for match in _TEX_HEADING.finditer(text)
    ]
    body = re.search(r"\\begin\{document\}", text)
    return Layout(text, [], regions, headings, body.end() if body else 0)


@cache
def _block_parser(markup: Markup) -> MarkdownIt:
    from markdown_it import MarkdownIt  # late, as a process that only hands notes to workers starts sooner without it

    parser = MarkdownIt().disable(["inline", "reference", "html_block"])
    return parser.disable(["code", "lheading"]) if markup is Markup.PLAIN else parser


def _markdown(source: str, markup: Markup) -> Layout:
    layout = Layout(_ODD_SPACE.sub(" ", source))
    if front := _FRONT_MATTER.match(layout.text):
        layout.body_start = front.end()
        layout.text = re.sub(".", " ", front[0]) + layout.text[front.end() :]
    text = layout.text
    starts = [*line_starts(text), len(text)]
    quote_marks = layout.quote_marks
    previous = 0
    tokens = _block_parser(markup).parse(text)
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        first, last = token.map
        span = Span(starts[first], starts[last])
        if token.type == "blockquote_open" and not (quote_marks and span.start < quote_marks[-1].end):
            quote_marks += _quote_marks(text, starts[first:last])
        elif token.type == "fence":
            content = Span(starts[first + 1], starts[first + 1 + token.content.count("\n")])
            layout.regions.append(Region(span, math=content if token.info.strip() in _MATH_FENCES else None))
        elif token.type == "code_block":
            # Text is also indented under an admonition, and with wide spaces for looks.
            if not _ADMONITION.match(text, previous) and source[span.start] == text[span.start]:
                layout.regions.append(Region(span))
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            # A line of dashes or a lone `=` under mathematics is a rule or a relation.
            if token.markup.startswith("#") or not re.search(r"[$\\\n]", title):
                layout.headings.append(Heading(title, int(token.tag[1]), _without_line_end(text, span)))
        previous = span.start
    return layout


def _without_line_end(text: str, span: Span) -> Span:
    return Span(span.start, span.end - (text[span.end - 1] == "\n"))


def _quote_marks(text: str, lines: list[int]) -> Iterable[Span]:
    """The `>` signs that open these lines."""
    for position in lines:
        while mark := _QUOTE_MARKS.match(text, position):
            position = mark.end()
            yield Span(position - 1, position)
