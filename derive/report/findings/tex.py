"""A LaTeX document as HTML, with a slot for each formula. pylatexenc parses it, and spells its accents and symbols."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from markupsafe import Markup, escape
from pylatexenc import latexwalker  # type: ignore[import-untyped,unused-ignore]
from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped,unused-ignore]

from derive import limits
from derive.reader.source import document as model
from derive.reader.source.layout import lay_out
from derive.report.findings import tex_syntax as syntax
from derive.report.findings.numbering import SECTIONS, Numbering, Target
from derive.report.findings.rows import display_of
from derive.report.findings.slots import SAFE_LINK, SLOT, Slotted, slot
from derive.report.findings.tex_syntax import Node, arguments, is_command, source, split

logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)  # it tells of each fault in the text that it passes over

_VERBATIM = re.compile("\ue003(\\d+)\ue004")
_REFERENCE = re.compile("\ue005(\\w+) ([^\ue006]*)\ue006")
_IN_PREAMBLE = re.compile(rf"\\(?:{'|'.join(syntax.TITLES)}|newtheorem|numberwithin)\*?(?=\s*[{{\[])")
_USUAL_THEOREMS = ("theorem", "lemma", "proposition", "corollary", "definition", "assumption", "remark", "example")
_LISTS = {"itemize": "ul", "description": "ul", "enumerate": "ol", "thebibliography": "ul"}
_KEYWORD = re.compile("(?:end)?(?:for|if|while)|forall|else|elsif|repeat|until|return|require|ensure", re.IGNORECASE)
_DEEPEST_MACRO = 12


class Block(Markup):
    """HTML that no paragraph holds. An empty one only ends a paragraph."""


Flow = Iterator[Markup]


def spelt(latex: str) -> str:
    """A few words of LaTeX as plain text."""
    try:
        return str(LatexNodes2Text(strict_latex_spaces=True).latex_to_text(latex))
    except Exception:  # pylatexenc fails in many ways on a command that lacks its arguments
        return latex


def page_of(
    document: model.Document, formulas: Sequence[model.Formula], left_out: Iterable[model.Span], html: Any
) -> tuple[str, Numbering]:
    """Slots are numbered as `formulas` are. `html` has the macros of note-text.html."""
    page = _Page(document, formulas, html)
    return page.rendered(left_out), page.numbering


class _Page:
    def __init__(self, document: model.Document, formulas: Sequence[model.Formula], html: Any) -> None:
        self._document, self._formulas, self._html = document, formulas, html
        self._layout = lay_out(document.text, model.Markup.TEX)
        self.numbering = Numbering(has_chapters=r"\chapter{" in self._layout.text[self._layout.body_start :])
        self._parser = syntax.Parser(document.macros)
        self._theorems = {name: (name.capitalize(), name) for name in _USUAL_THEOREMS}
        self._verbatim: list[str] = []
        self._citations = {
            key: n for n, key in enumerate(re.findall(r"\\bibitem(?:\[.*?\])?\{(.*?)\}", self._layout.text), 1)
        }
        self._float = ""
        self._depth = self._expanded = 0

    def rendered(self, left_out: Iterable[model.Span]) -> str:
        text, layout = self._document.text, self._layout
        changes = {
            region.span: self._set_aside(text[slice(*region.span)]) for region in layout.regions if not region.comment
        }
        # A comment takes its line end with it, and so leaves no blank line.
        changes |= {span: "%" * (text[span.start] == "%" and span.start > 0) for span in self._document.unseen}
        changes |= {formula.span: slot(number) for number, formula in enumerate(self._formulas)}
        changes |= {
            model.Span(max(start, layout.body_start), end): "" for start, end in left_out if end > layout.body_start
        }
        body = re.sub(
            r"\\.|(\$)",
            lambda found: r"\$" if found[1] else found[0],
            Slotted(text, changes).text(model.Span(0, len(text))),
        )
        preamble = SLOT.sub("", layout.text[: layout.body_start])
        for span in self._document.unseen[1:]:  # a definition may speak of a title
            preamble = (
                preamble[: span.start].ljust(span.end) + preamble[span.end :] if span.end <= len(preamble) else preamble
            )
        try:
            front = [self._parser.nodes(preamble, found.start(), 1)[0] for found in _IN_PREAMBLE.finditer(preamble)]
            page = self._blocks(self._flow([*front, *self._parser.nodes(body)]))
        except Exception:  # as for text nested too deeply. The findings still deserve their page.
            page = self._html.verbatim(_VERBATIM.sub("", body))
        return _REFERENCE.sub(self._resolved, page)

    def _set_aside(self, code: str) -> str:
        self._verbatim.append(code)
        mark = f"\ue003{len(self._verbatim) - 1}\ue004"
        return rf"\href{{{mark}}}" if code.startswith(r"\href") else mark

    def _resolved(self, reference: re.Match[str]) -> str:
        command, shown = reference[1], []
        for label in Markup(reference[2]).unescape().split(","):
            kind, number = self.numbering.labels.get(label.strip()) or Target("", label.strip())
            is_named = command in ("cref", "Cref", "autoref")
            number = f"({number})" if command == "eqref" or (is_named and kind == "Equation") else number
            shown.append(f"{kind}\xa0{number}" if is_named and kind else number)
        return escape(", ".join(shown))

    def _blocks(self, flow: Iterable[Markup]) -> Markup:
        blocks: list[Markup] = []
        line: list[Markup] = []
        for piece in (*flow, Block()):
            if not isinstance(piece, Block):
                line.append(piece)
                continue
            if (text := Markup().join(line)).strip():
                blocks.append(self._html.paragraph(text.strip()))
            blocks.append(piece)
            line = []
        return Markup().join(blocks)

    def _line(self, nodes: Iterable[Node] | None) -> Markup:
        return Markup().join(self._flow(nodes)).strip()

    def _flow(self, nodes: Iterable[Node] | None) -> Flow:
        style = None
        for node in nodes or ():
            if is_command(node, *syntax.STYLES) and not arguments(node):
                style = syntax.STYLES[node.macroname]
            elif node:
                yield from self._styled(style, self._node(node))

    def _styled(self, tag: str | None, flow: Flow) -> Flow:
        return (self._html.element(tag, piece) if tag and not isinstance(piece, Block) else piece for piece in flow)

    def _node(self, node: Node) -> Flow:
        match node:
            case latexwalker.LatexCharsNode():
                yield from self._characters(node.chars)
            case latexwalker.LatexGroupNode():
                yield from self._flow(node.nodelist)
            case latexwalker.LatexMacroNode():
                yield from self._command(node.macroname, arguments(node), node)
            case latexwalker.LatexEnvironmentNode():
                around = self.numbering.current
                yield Block(self._environment(node.environmentname, arguments(node), node.nodelist or []))
                self.numbering.current = around
            case latexwalker.LatexCommentNode():
                yield from [Block()] * (node.comment_post_space.count("\n") > 1)
            case _:
                yield escape(spelt(node.latex_verbatim()))

    def _characters(self, text: str) -> Flow:
        for number in SLOT.findall(text):
            if self._formulas[int(number)].display and int(number) not in self.numbering.equations:
                self.numbering.number_rows(int(number), display_of(self._formulas[int(number)]))
        for index, paragraph in enumerate(re.split(r"\n[ \t]*\n", text)):
            yield from [Block()] * bool(index)
            for place, part in enumerate(_VERBATIM.split(paragraph)):
                yield self._code(self._verbatim[int(part)]) if place % 2 else escape(part)

    def _code(self, code: str) -> Markup:
        if code.startswith(r"\begin{tikzpicture}"):
            return Markup(self._html.aside("picture"))
        if code.startswith(r"\begin"):
            return Block(self._html.verbatim(SLOT.sub("", code.partition("\n")[2].rpartition(r"\end")[0].rstrip())))
        inside = SLOT.sub("", re.sub(r"\A\\[a-z]+\*?.", "", code)[:-1])
        return Markup(
            self._html.link(inside, inside) if SAFE_LINK.match(inside) else self._html.element("code", inside)
        )

    def _command(self, name: str, given: list[list[Node] | None], node: Node) -> Flow:
        last = given[-1] if given else None
        if name in self._parser.macros:
            yield from self._expansion(node)
        elif name in syntax.STYLES:
            yield from self._styled(syntax.STYLES[name], self._flow(last))
        elif name in syntax.WRAPPERS or name == "multicolumn":
            yield from self._flow(last)
        elif name in syntax.HEADINGS and given:
            number = (
                self.numbering.step(name, name.replace("sub", "").capitalize())
                if name in SECTIONS and not given[0]
                else ""
            )
            yield Block(self._html.heading(syntax.HEADINGS[name], number, self._line(last)))
        elif name in syntax.TITLES:
            yield Block(self._html.front(name, self._line(last)))
        elif name in syntax.REFERENCES:
            yield Markup("\ue005{} {}\ue006").format(name, source(last))
        elif name in syntax.CITATIONS:
            keys = [str(self._citations.get(key.strip(), key.strip())) for key in source(last).split(",")]
            yield self._html.aside(Markup(", ").join([*keys, *(self._line(each) for each in given[1:-1] if each)]))
        elif name not in syntax.SILENT and not self._declares(name, given):
            yield from self._other(name, given, node)

    def _other(self, name: str, given: list[list[Node] | None], node: Node) -> Flow:
        last = given[-1] if given else None
        match name:
            case "paragraph" | "subparagraph":
                yield from (Block(), self._html.element("strong", self._line(last)), Markup(" "))
            case "caption":
                kind = self._float.capitalize()
                label = f"{kind} {self.numbering.step(self._float, kind)}:" if kind else ""
                yield Block(self._html.caption(label, self._line(last)))
            case "footnote":
                yield self._html.footnote(self._line(last))
            case "includegraphics":
                yield self._html.aside(f"picture: {source(last)}")
            case "href" if given and (held := _VERBATIM.fullmatch(source(given[0]))):
                address = self._verbatim[int(held[1])][len(r"\href{") : -1]
                yield self._html.link(
                    address if SAFE_LINK.match(address) and not SLOT.search(address) else None, self._line(last)
                )
            case "texorpdfstring":
                yield from self._flow(given[0] if given else None)
            case "\\" | "newline" | "and":
                yield self._html.line_break()
            case "par" | "State" | "STATE" | "item":
                yield Block()
            case _ if self._float == "algorithm" and _KEYWORD.fullmatch(name):
                yield from (Block(), self._html.element("strong", name.lower().replace("end", "end ")), Markup(" "))
            case _ if SLOT.search(node.latex_verbatim()):
                yield from (piece for each in given for piece in self._flow(each))
            case _:
                yield escape(spelt(node.latex_verbatim()))

    def _declares(self, name: str, given: list[list[Node] | None]) -> bool:
        words = [source(each).strip() for each in given]
        match name, words:
            case "label", [_, label]:
                self.numbering.labels[label] = self.numbering.current
            case "newtheorem", [star, environment, shared, title, within]:
                self._theorems[environment] = (spelt(title), "" if star else shared or environment)
                self.numbering.within |= {environment: within} if within else {}
            case "numberwithin", [counter, within]:
                self.numbering.within[counter] = within
            case "setcounter", [counter, count]:
                self.numbering.set(counter, int(count[:9]) if count.isdecimal() else 0)
            case "appendix", _:
                self.numbering.begin_appendix()
            case _:
                return False
        return True

    def _expansion(self, node: Node) -> Flow:
        text = self._parser.expansion(node)
        self._expanded += len(text) + 100
        if self._depth < _DEEPEST_MACRO and self._expanded < limits.NOTE_MACRO_TOKENS:
            self._depth += 1
            yield from self._flow(self._parser.nodes(text))
            self._depth -= 1
        else:
            yield from (piece for each in arguments(node) for piece in self._flow(each))

    def _environment(self, name: str, given: list[list[Node] | None], nodes: list[Node]) -> Markup:
        bare = name.removesuffix("*")
        option = given[0] if given else None
        if bare in _LISTS:
            return self._list(bare, nodes)
        if bare.startswith(("tabular", "longtable")):
            return self._table(nodes)
        if bare in self._theorems:
            title, counter = self._theorems[bare]
            label = f"{title} {self.numbering.step(counter, title)}" if counter and name == bare else title
            return Markup(self._html.statement(label, self._line(option), self._blocks(self._flow(nodes)), False))
        if bare in ("proof", "abstract"):
            label = self._line(option) or bare.capitalize()
            return Markup(self._html.statement(label, "", self._blocks(self._flow(nodes)), bare == "proof"))
        if bare == "frame" and nodes and isinstance(nodes[0], latexwalker.LatexGroupNode):
            return Markup(self._html.heading(3, "", self._line(nodes[:1])) + self._blocks(self._flow(nodes[1:])))
        around = self._float
        self._float = bare.removeprefix("wrap") if bare in ("figure", "wrapfigure", "table", "algorithm") else around
        if bare == "subequations":
            self.numbering.subequations(True)
        inside = self._blocks(self._flow(nodes))
        if bare == "subequations":
            self.numbering.subequations(False)
        self._float = around
        return Markup(self._html.element("blockquote", inside)) if bare in ("quote", "quotation") else inside

    def _list(self, name: str, nodes: list[Node]) -> Markup:
        (_, before), *stretches = split(nodes, "item", "bibitem")
        lead, items = self._blocks(self._flow(before)), []
        for number, (item, content) in enumerate(stretches, 1):
            if name == "enumerate":
                self.numbering.current = Target("Item", str(number))
            label = f"[{number}]" if name == "thebibliography" else self._line(next(iter(arguments(item)), None))
            items.append((label, self._blocks(self._flow(content))))
        heading = self._html.heading(2, "", "References") if name == "thebibliography" else Markup()
        return Markup(heading + lead + self._html.listing(_LISTS[name], items))

    def _table(self, nodes: list[Node]) -> Markup:
        rows = []
        for _, row in split(nodes, "\\", "tabularnewline"):
            cells = []
            for _, cell in split(row, "&"):
                widths = [
                    source(arguments(node)[0]) for node in cell if is_command(node, "multicolumn") and arguments(node)
                ]
                cells.append((int(widths[0][:2]) if widths and widths[0].isdecimal() else 1, self._line(cell)))
            if any(content for _, content in cells):
                rows.append(cells)
        return Markup(self._html.table(rows))
