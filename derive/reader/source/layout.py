"""What the markup round the mathematics says: where code, comments and headings are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from derive.reader.source.delimiters import looks_mathematical
from derive.reader.source.document import Heading, Markup, Span, line_starts

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_ODD_SPACE = re.compile(r"[^\S\n\t ]|[\u200b\u2060\ufeff]")
_KEY = r"""[\w"'.-]++[ \t]*+[:=]"""
_FRONT_MATTER = re.compile(
    rf"(---|\+\+\+)[ \t]*\n(?={_KEY})(?:(?!\$\$|\\\[|\\begin).*+\n)*?(?:\1|\.\.\.)[ \t]*$", re.MULTILINE
)
_QUOTE_MARKS = re.compile(r"[ \t]*(?:(?:[-*+]|\d+[.)]) +)?>")
# Text, not code, is indented under these: admonitions, tabs, footnotes, pandoc's lists, tags and directives.
_CONTAINER = re.compile(
    r"""[ \t>]*(?:(?:!!!|\?\?\?\+?) +\w|=== +["']|\[\^[^]]+\]:|\(?(?:\d+|[A-Za-z#]|[ivxIVX]+|@\w*)[.)]\s|[:~]\s|:::"""
    r"|<(?!pre|code|!--)|\{[%{]|\.\. )"
)
_TEXT_FENCE = re.compile(
    r"\s*(?:ad-|\{(?:prf:|=(?:la)?tex|=html|eval-rst|(?:note|warning|tip|important|hint|caution|attention|danger|error"
    r"|admonition|seealso|dropdown|toggle|margin|sidebar|topic|epigraph|card|grid|tab|div|container|figure|list-table"
    r"|table|only|block|exercise|solution|proof|theorem|lemma|corollary|proposition|definition|example|remark)\b))"
)
_PROGRAM_FENCE = re.compile(r"\s*(?:(?!(?:la)?tex\b|katex|amsmath)\w|\{(?:code|python|r\b|julia))", re.I)
OPTIONS = r"(?:[ \t>]*+:[\w-]+:.*+\n)*+"  # of a directive
_MATH_FENCE = re.compile(rf" *(?:math *(?=\n)|\{{\.?math\}}) *(?:\n(?: *---\n(?: *{_KEY}.*\n)+ *---\n|{OPTIONS}))?")
_RST_BLOCK = re.compile(
    rf"^( *+)\.\. +(?:(?P<math>math)|code|code-block|sourcecode)::(?: *\n{OPTIONS})?(?P<body>.*+(?:\n\1 .*+|\n *+$)*+)",
    re.MULTILINE,
)
_DEEPEST_FENCE = 5
_TEX_LEVELS = ["part", "chapter", "section", "subsection", "subsubsection", "frametitle", "paragraph", "subparagraph"]
_TEX_HEADING = re.compile(
    rf"\\(?:({'|'.join(_TEX_LEVELS)})\*?|begin\{{frame\}})(?:\[[^][]*\])?\{{((?:[^{{}}]|\{{[^{{}}]*\}})*+)\}}"
)
_TEX_ASIDE = re.compile(
    r"""(?P<comment>%[^\n]*)
    |(?P<iffalse>\\iffalse\b)
    |(?P<unseen>\\begin\{comment\}.*?(?:\\end\{comment\}|\Z)|\\end\{document\}(?![^{}\n]*\}).*)
    |(?P<code>\\begin\{(?P<name>[vV]erbatim\*?|lstlisting|minted|tikzpicture)\}.*?(?:\\end\{(?P=name)\}|\Z)
        |\\(?:verb\*?|lstinline)(?P<mark>[^\w\s{[]).*?(?:(?P=mark)|$)
        |\\(?:url|href|lstinline)\{[^{}\n]*\})
    |\\let\s*\\[A-Za-z@]+\s*=?\s*\\iffalse
    |\\.""",
    re.S | re.M | re.X,
)
_IN_A_CONDITIONAL = re.compile(r"(?P<opens>\\if(?!f\b)[a-z@]*+(?!\{))|\\(?:fi|else)\b|\\.|%.*|[{}]")
BEGIN_DOCUMENT = re.compile(r"\\begin\{document\}(?![^{}\n]*\})")  # but not in a macro's body


class Region(NamedTuple):
    """A block of code or a comment, or a fence whose `math` is a display. `doubt` says why it may not be code."""

    span: Span
    comment: bool = False
    math: Span | None = None
    doubt: str | None = None


@dataclass
class Layout:
    """`text` is the note's, letter for letter, but with plain spaces, and without front matter or TeX's asides."""

    text: str
    quote_marks: list[Span] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    body_start: int = 0


def lay_out(text: str, markup: Markup, is_first: bool = True) -> Layout:
    """Only the first part of a note may have front matter."""
    if markup is Markup.TEX:
        return _tex(_ODD_SPACE.sub(" ", text))
    plain = _ODD_SPACE.sub(" ", text)
    body_start = front.end() if is_first and (front := _FRONT_MATTER.match(plain)) else 0
    plain = re.sub(".", " ", plain[:body_start]) + plain[body_start:]
    for _ in range(_DEEPEST_FENCE):
        layout, fences = _markdown(Layout(plain, body_start=body_start), text, markup)
        if not fences:
            break
        plain = blanked(plain, fences)
    return layout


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
    position, last_fi = 0, max(text.rfind(r"\fi"), text.rfind(r"\else"))
    while match := _TEX_ASIDE.search(text, position):
        start, end = match.span()
        position = end
        if match.lastgroup == "iffalse":
            is_closed, end = _end_of_conditional(text, end) if end <= last_fi else (False, end)
            if not is_closed:
                last_fi = -1 if end - start > 1000 else last_fi  # search far in vain only once
                continue
            position = end
        if match.lastgroup:
            regions.append(Region(Span(start, end), comment=match.lastgroup != "code"))
            # A comment on a line of its own must not leave a blank line, which would end the paragraph.
            alone = match.lastgroup == "comment" and not text[text.rfind("\n", 0, start) + 1 : start].strip()
            gone.append(Span(start, min(end + alone, len(text))))
    text = blanked(text, gone)
    headings = [
        Heading(match[2].strip(), max(1, _TEX_LEVELS.index(match[1] or "frametitle") - 1), Span(*match.span()))
        for match in _TEX_HEADING.finditer(text)
    ]
    body = BEGIN_DOCUMENT.search(text)
    return Layout(text, [], regions, headings, body.end() if body else 0)


def _end_of_conditional(text: str, start: int) -> tuple[bool, int]:
    r"""Whether an `\iffalse` hides anything, as one in a macro's body does not, and how far that was followed."""
    conditionals = braces = 0
    for match in _IN_A_CONDITIONAL.finditer(text, start):
        if match[0] in (r"\fi", r"\else") and not conditionals:
            return True, match.end()
        conditionals += bool(match["opens"]) - (match[0] == r"\fi")
        braces += (match[0] == "{") - (match[0] == "}")
        if braces < 0:
            return False, match.end()
    return False, len(text)


@cache
def _block_parser(markup: Markup) -> MarkdownIt:
    from markdown_it import MarkdownIt  # late, as a process that only hands notes to workers starts sooner without it

    parser = MarkdownIt().disable(["inline", "reference", "html_block"])
    return parser.disable(["code", "lheading"]) if markup is Markup.PLAIN else parser


def _markdown(layout: Layout, source: str, markup: Markup) -> tuple[Layout, list[Span]]:
    """Also gives the marks of the fences that hold text. Without them, the note is to be laid out again."""
    fences: list[Span] = []
    text = layout.text
    starts = [*line_starts(text), len(text)]
    quote_marks = layout.quote_marks
    in_container = False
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
            opening = text.index(token.markup, span.start)
            is_closed = content.end < span.end and token.markup in text[content.end : span.end]
            if math := _MATH_FENCE.match(text, opening + len(token.markup), content.end):
                layout.regions.append(Region(span, math=Span(math.end(), content.end)))
            elif _TEXT_FENCE.match(token.info) or (not is_closed and looks_mathematical(token.content)):
                lines = [Span(opening, content.start), *[Span(content.end, span.end)] * is_closed]
                fences += [Span(*next(re.compile("[`~]+").finditer(text, *line)).span()) for line in lines]
            else:
                layout.regions.append(Region(span, doubt=None if _PROGRAM_FENCE.match(token.info) else "a code fence"))
        elif token.type == "code_block":
            # Text is also indented with wide spaces, for looks.
            if not in_container and source[span.start] == text[span.start]:
                layout.regions.append(Region(span, doubt="an indented block, which Markdown takes for code"))
        elif token.type == "heading_open":
            title = tokens[index + 1].content
            # A line of dashes or a lone `=` under mathematics is a rule or a relation.
            if token.markup.startswith("#") or not re.search(r"[$\\\n]", title):
                layout.headings.append(Heading(title, int(token.tag[1]), _without_line_end(text, span)))
        if token.type == "inline":
            in_container = any(_CONTAINER.match(text, start) for start in starts[first:last])
    layout.regions = sorted([*layout.regions, *_directives(text, layout.regions)], key=lambda region: region.span)
    return layout, fences


def _directives(text: str, code: list[Region]) -> Iterable[Region]:
    """reStructuredText's code and displays. A blank line parts two displays."""
    for block in _RST_BLOCK.finditer(blanked(text, (region.span for region in code if text[region.span.start] != " "))):
        start = block.start()
        if not block["math"]:
            yield Region(Span(*block.span()))
            continue
        for display in re.compile(r"\S.*+(?:\n *+\S.*+)*+").finditer(text, *block.span("body")):
            yield Region(Span(start, display.end()), math=Span(*display.span()))
            start = display.end()


def _without_line_end(text: str, span: Span) -> Span:
    return Span(span.start, span.end - (text[span.end - 1] == "\n"))


def _quote_marks(text: str, lines: list[int]) -> Iterable[Span]:
    """The `>` signs that open these lines."""
    for position in lines:
        while mark := _QUOTE_MARKS.match(text, position):
            position = mark.end()
            yield Span(position - 1, position)
