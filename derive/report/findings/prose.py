"""A note's text as HTML, with a slot for each formula. Nothing in it runs, or is fetched."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from derive.reader.source.document import Document, Formula, Heading, Markup, Span

# Characters for private use, which are first taken out of the note. A slot with no number ends a paragraph.
SLOT = re.compile("\ue000(\\d*)\ue001")
_PARAGRAPH_END = "\ue000\ue001"
_RESERVED = re.compile("[\ue000-\ue002]")
_SAFE_LINK = re.compile("https?://|mailto:", re.IGNORECASE)

_SILENT_COMMANDS = (
    "label|[vh]space|includegraphics|setlength|(?:set|addto)counter|usetheme|input|include|color|textcolor"
)
_FROM_TEX = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"\\(?:begin|end) ?\{[^{}]*\}(?:\[[^][]*\])?", "\n\n"),
        (rf"\\(?:{_SILENT_COMMANDS})\*?(?:\[[^][]*\])?\{{[^{{}}]*\}}", ""),
        (r"\\item\b(?:\[([^][]*)\])?\s*", r"\n\n- \1 "),
        (r"\\(?:title|author|date|institute)\b(?:\[[^][]*\])?", "\n\n"),
        (r"\\(?:eqref|ref|cite[a-z]*)\{([^{}]*)\}", r"[\1]"),
        (r"\\\\|\\[ ,;]|~", " "),
        (r"\\l?dots\b", "…"),
        (r"\\([%&#_${}])|\\[A-Za-z]+\*?|[{}]", r"\1"),
        ("``", "“"),
        ("''", "”"),
        (r"^[ \t]+", ""),
    ]
]


def sections(document: Document, formulas: Sequence[Formula]) -> Iterator[tuple[int | None, str]]:
    """Each cell's number and HTML, or the whole note's. Slots are numbered as `formulas` are."""
    text = _RESERVED.sub("\ufffd", document.text)
    changes = {formula.span: f"\ue000{number}\ue001" for number, formula in enumerate(formulas)}
    changes |= dict.fromkeys(document.unseen, "")
    if document.markup is Markup.TEX:
        changes |= _tex_headings(document)
    spans = sorted(changes, key=lambda span: (span.start, -span.end))
    parts: list[tuple[int | None, Span]] = [*document.cells] or [(None, Span(0, len(text)))]
    for cell, (done, end) in parts:
        pieces = []
        for span in spans[bisect_left(spans, done, key=_start) : bisect_left(spans, end, key=_start)]:
            if span.start >= done:
                pieces += [text[done : span.start], changes[span], "\n" * (text[span.end - 1] == "\n")]
                done = span.end
        yield cell, _rendered("".join([*pieces, text[done:end]]), document.markup)


def _start(span: Span) -> int:
    return span.start


def _tex_headings(document: Document) -> dict[Span, str]:
    """As Markdown. A title that goes on in a formula keeps its source, which ends with the brace that closes it."""
    changes = {}
    for block in document.blocks:
        if isinstance(block, Heading):
            title = _RESERVED.sub("", document.text[slice(*block.span)]).replace("\n", " ")
            title = re.sub(r"\A\\(?:begin\{frame\}|[a-z]+\*?)(?:\[[^][]*\])?", "", title)
            changes[block.span] = f"\n\n{'#' * min(block.level, 6)} {title}" + "\n\n" * title.endswith("}")
    return changes


def _rendered(text: str, markup: Markup) -> str:
    if markup is Markup.TEX:
        for pattern, replacement in _FROM_TEX:
            text = pattern.sub(replacement, text)
    parser = _parser(markup)
    tokens = parser.parse(text)
    for token in tokens:
        _tame(token)
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html


@cache
def _parser(markup: Markup) -> MarkdownIt:
    if markup is Markup.MARKDOWN:
        return MarkdownIt("js-default", {"html": False})
    if markup is Markup.TEX:
        return MarkdownIt("zero").enable(["heading", "list"])
    return MarkdownIt("zero", {"breaks": True}).enable(["heading", "fence", "newline"])


def _tame(token: Token) -> None:
    """Leave no attribute that the note could fill, apart from the address of a link to the web."""
    token.info = ""
    if token.type == "fence" and not token.content.strip():
        token.type, token.content = "text", ""
    if token.tag == "p":
        token.tag = "div"  # a <p> cannot hold the evidence
        token.attrs = {"class": "paragraph"} if token.nesting > 0 else {}
    for child in token.children or []:
        if child.type == "image":
            child.type, child.content = "text", f"[picture: {child.content or child.attrs['src']}]"
        elif child.type == "link_open":
            address = str(child.attrs["href"])
            child.attrs = {"href": address, "rel": "noreferrer"} if _SAFE_LINK.match(address) else {}
    if token.children:
        token.children.append(Token("text", "", 0, content=_PARAGRAPH_END))
