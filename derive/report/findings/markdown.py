"""Markdown or plain text as HTML, with a slot for each formula. Nothing in it runs, or is fetched."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from derive.reader.source.document import Document, Formula, Markup, Span
from derive.reader.source.layout import OPTIONS, lay_out
from derive.report.findings.numbering import Numbering
from derive.report.findings.rows import display_of
from derive.report.findings.slots import PARAGRAPH_END, SAFE_LINK, SLOT, Slotted, slot

_TITLE = re.compile(r"""^title *[:=] *["']?(.+?)["']? *$""", re.MULTILINE)
_FENCE_MARK = re.compile(r"(?:```+|~~~+)(?:(?:\{|ad-)(?:prf:)?([^{}\s]*)\}?(.*)\n" + OPTIONS + ")?")
_COLON_FENCE = re.compile(r"^:::+ *(?:\{?(?:[.#]callout-|prf:|\.)?([\w-]*)[^{}\n]*\}?(.*))?\n" + OPTIONS, re.MULTILINE)
_CALLOUT = re.compile(r"^([ >]*>) ?\[!(\w+)\][-+]?", re.MULTILINE)
_FOOTNOTE = re.compile(r"\[\^([\w-]+)\](:?)")
_REFERENCE = re.compile(r"\\(eq)?ref\{([^{}]*)\}")


def sections(document: Document, formulas: Sequence[Formula], numbering: Numbering) -> Iterator[tuple[int | None, str]]:
    """Each cell's number and HTML, or the whole note's. Slots are numbered as `formulas` are."""
    for number, formula in enumerate(formulas):
        if formula.display:
            numbering.number_rows(number, display_of(formula), only_labelled=True)
    parts: list[tuple[int | None, Span]] = [*document.cells] or [(None, Span(0, len(document.text)))]
    changes = {formula.span: slot(number) for number, formula in enumerate(formulas)} | dict.fromkeys(
        document.unseen, ""
    )
    for _, part in parts:
        changes |= _marks(document, part)
    slotted = Slotted(document.text, changes)
    for cell, part in parts:
        text = slotted.text(part)
        if document.markup is Markup.MARKDOWN:
            text = _without_dialects(text, numbering)
        parser = _parser(document.markup)
        tokens = parser.parse(text)
        for token in tokens:
            _tame(token)
        yield cell, parser.renderer.render(tokens, parser.options, {})


def _marks(document: Document, part: Span) -> dict[Span, str]:
    """Front matter becomes its title, and a fence that holds text becomes its name."""
    text = document.text[slice(*part)]
    layout = lay_out(text, document.markup, part.start == 0)
    changes = {}
    if title := _TITLE.search(text, 0, layout.body_start):
        changes[Span(0, layout.body_start)] = f"# {SLOT.sub('', title[1])}\n"
    for mark in _FENCE_MARK.finditer(text, layout.body_start):
        if layout.text[mark.start()] == " ":
            end = mark.end(1) + (text[mark.end(1)] == "}") if mark[1] else mark.end()
            changes[Span(part.start + mark.start(), part.start + end)] = _named(mark[1] or "")
            if mark[1] and mark.end(2) + 1 < mark.end():
                changes[Span(part.start + mark.end(2) + 1, part.start + mark.end())] = ""
    return changes


def _named(kind: str) -> str:
    return f"**{kind.capitalize()}.**" if kind.isalpha() else ""


def _without_dialects(text: str, numbering: Numbering) -> str:
    def reference(found: re.Match[str]) -> str:
        number = numbering.labels[found[2]].number if found[2] in numbering.labels else found[2]
        return f"({number})" if found[1] else number

    text = _COLON_FENCE.sub(lambda fence: f"\n{_named(fence[1] or '')} {fence[2] or ''}\n", text)
    text = _CALLOUT.sub(lambda callout: f"{callout[1]} {_named(callout[2])}", text)
    return _REFERENCE.sub(reference, _FOOTNOTE.sub(r"\\[\1\\]", text))


@cache
def _parser(markup: Markup) -> MarkdownIt:
    if markup is Markup.MARKDOWN:
        return MarkdownIt("js-default", {"html": False})
    return MarkdownIt("zero", {"breaks": True}).enable(["heading", "fence", "newline"])


def _tame(token: Token) -> None:
    """Leave no attribute that the note could fill, apart from the address of a link to the web."""
    token.info = ""
    # An indented block with a formula in it was read as text.
    if (token.type == "fence" and not token.content.strip()) or (
        token.type == "code_block" and SLOT.search(token.content)
    ):
        token.type, token.content = "text", token.content.strip()
    if token.tag == "p":
        token.tag = "div"  # a <p> cannot hold the evidence
        token.attrs = {"class": "paragraph"} if token.nesting > 0 else {}
    for child in token.children or []:
        if child.type == "image":
            child.type, child.content = "text", f"[picture: {child.content or child.attrs['src']}]"
        elif child.type == "link_open":
            address = str(child.attrs["href"])
            child.attrs = {"href": address, "rel": "noreferrer"} if SAFE_LINK.match(address) else {}
    if token.children:
        token.children.append(Token("text", "", 0, content=PARAGRAPH_END))
