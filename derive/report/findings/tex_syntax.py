"""LaTeX's text as pylatexenc's nodes: what each command takes, and what is set aside before parsing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pylatexenc import latexwalker  # type: ignore[import-untyped,unused-ignore]
from pylatexenc.macrospec import EnvironmentSpec, MacroSpec  # type: ignore[import-untyped,unused-ignore]

from derive.reader.source.document import Macro

Node = Any

STYLES = {
    **dict.fromkeys(["emph", "textit", "textsl", "em", "it", "itshape", "sl"], "em"),
    **dict.fromkeys(["textbf", "bf", "bfseries", "alert"], "strong"),
    **dict.fromkeys(["texttt", "tt", "ttfamily"], "code"),
    "underline": "u",
    "textsuperscript": "sup",
    "textsubscript": "sub",
}
HEADINGS = {"part": 1, "chapter": 1, "section": 2, "subsection": 3, "frametitle": 3, "subsubsection": 4}
CITATIONS = ("cite", "citep", "citet", "citealp", "citeauthor", "citeyear", "parencite", "textcite", "autocite")
REFERENCES = ("ref", "eqref", "cref", "Cref", "autoref", "vref", "pageref", "nameref")
TITLES = ("title", "subtitle", "author", "institute", "date")
# These show nothing. Each has its arguments: `{` for one that is needed, `[` for an optional one, and `*`.
SILENT = {
    **dict.fromkeys(["vspace", "hspace", "color", "pagestyle", "thispagestyle", "index", "thanks", "nocite"], "*[{"),
    **dict.fromkeys(["usetheme", "usepackage", "documentclass", "theoremstyle", "cline", "phantom"], "[{"),
    **dict.fromkeys(["bibliography", "bibliographystyle", "input", "include", "cmidrule", "graphicspath"], "{"),
    **dict.fromkeys(["setlength", "addtolength", "addtocounter", "markboth", "rule", "fontsize"], "[{{"),
    **dict.fromkeys(["maketitle", "titlepage", "centering", "hline", "toprule", "midrule", "bottomrule"], ""),
    "addcontentsline": "{{{",
}
# These show their last argument.
WRAPPERS = {
    **dict.fromkeys(["textcolor", "colorbox", "scalebox", "parbox", "hyperlink"], "[{{"),
    **dict.fromkeys(["resizebox", "multirow"], "*{{{"),
    **dict.fromkeys(["mbox", "fbox", "textsc", "textsf", "textrm", "textnormal", "text", "hyperref"], "[{"),
}
_ARGUMENTS = {
    **{name: "{" * (name.startswith(("text", "emph", "under", "alert"))) for name in STYLES},
    **dict.fromkeys([*HEADINGS, *TITLES, "paragraph", "subparagraph", "caption", "footnote", "includegraphics"], "*[{"),
    **dict.fromkeys(CITATIONS, "*[[{"),
    **dict.fromkeys([*REFERENCES, "label"], "*{"),
    **dict.fromkeys(["href", "setcounter", "numberwithin", "texorpdfstring"], "{{"),
    **SILENT,
    **WRAPPERS,
    "newtheorem": "*{[{[",
    "bibitem": "[{",
    "item": "[",
    "multicolumn": "{{{",
    "appendix": "",
    "and": "",
}
_ENVIRONMENTS = {
    **dict.fromkeys(["tabular", "longtable", "minipage", "thebibliography", "column", "multicols", "subfigure"], "[{"),
    **dict.fromkeys(["tabularx", "tabular*", "wrapfigure"], "[{{"),
}


class Parser:
    """The note's own macros take their arguments, unless they redefine a command that the page lays out itself."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self.macros = {name[1:]: macro for name, macro in macros.items() if name[1:] not in _ARGUMENTS}
        own = {
            name: ("[" if macro.default is not None else "").ljust(macro.arguments, "{")
            for name, macro in self.macros.items()
            if name.isalpha()
        }
        self._context = latexwalker.get_default_latex_context_db()
        self._context.add_context_category(
            "page",
            macros=[MacroSpec(name, kinds) for name, kinds in (_ARGUMENTS | own).items()],
            environments=[EnvironmentSpec(name, kinds) for name, kinds in _ENVIRONMENTS.items()],
            prepend=True,
        )
        self._context.set_unknown_environment_spec(EnvironmentSpec("", "["))

    def nodes(self, text: str, start: int = 0, most: int | None = None) -> list[Node]:
        walker = latexwalker.LatexWalker(text, self._context, tolerant_parsing=True)
        return [node for node in walker.get_latex_nodes(start, read_max_nodes=most)[0] if node]

    def expansion(self, node: Node) -> str:
        macro, given = self.macros[node.macroname], arguments(node)
        values = ["".join(macro.default or ()) if each is None else source(each) for each in given]
        values += [""] * macro.arguments
        parts = [f"{{{values[part - 1]}}}" if isinstance(part, int) else part for part in macro.body]
        text = re.sub(r"\\ensuremath ?(\{.*\})", r"$\1$", "".join(parts))
        return text.replace(r"\xspace", "{}" + node.macro_post_space)


def arguments(node: Node) -> list[list[Node] | None]:
    """None for one that is left out."""
    found = getattr(node.nodeargd, "argnlist", None) or []
    return [each and (each.nodelist if isinstance(each, latexwalker.LatexGroupNode) else [each]) for each in found]


def source(nodes: Iterable[Node] | None) -> str:
    return "".join(node.latex_verbatim() for node in nodes or () if node)


def is_command(node: Node, *names: str) -> bool:
    return getattr(node, "macroname", None) in names or getattr(node, "specials_chars", None) in names


def split(nodes: Iterable[Node], *names: str) -> list[tuple[Node | None, list[Node]]]:
    """The stretches between these commands, each with the command that opens it."""
    stretches: list[tuple[Node | None, list[Node]]] = [(None, [])]
    for node in nodes:
        if is_command(node, *names):
            stretches.append((node, []))
        else:
            stretches[-1][1].append(node)
    return stretches
