"""From a file's text to a document."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import PurePath

from derive import limits
from derive.errors import CannotRun
from derive.reader.source.blocks import BlockReader
from derive.reader.source.delimiters import looks_mathematical
from derive.reader.source.document import Cell, Document, Macro, Markup, Span

NOTEBOOK = ".ipynb"
MARKUPS = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd", ".rst", NOTEBOOK], Markup.MARKDOWN),
    **dict.fromkeys([".tex", ".latex", ".ltx", ".sty"], Markup.TEX),
    ".txt": Markup.PLAIN,
}
_TEX_DOCUMENT = re.compile(r"^\\(?:documentclass|begin\{document\})", re.MULTILINE)
_NOTEBOOK_START = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat)"\s*:')

Macros = Mapping[str, Macro]


def read_text(text: str, name: str = "notes.md", macros: Macros | None = None) -> Document:
    """Read a note, starting from the `macros` of a preamble. The name's extension tells its format.

    Without a known extension, as on standard input, it is Markdown unless it opens like a notebook or a TeX document.
    """
    text = text.removeprefix("\ufeff")
    if "\0" in text:
        raise CannotRun(f"{name}: has NUL bytes: it is binary, or in an encoding that --encoding must name")
    suffix = PurePath(name).suffix.lower()
    cells: tuple[Cell, ...] = ()
    # An editor's new notebook is an empty file.
    if (suffix == NOTEBOOK and text.strip()) or (suffix not in MARKUPS and _NOTEBOOK_START.match(text)):
        text, cells = _markdown_cells(text, name)
        markup = Markup.MARKDOWN
    else:
        text = with_line_feeds(text)
        markup = MARKUPS.get(suffix) or (Markup.TEX if _TEX_DOCUMENT.search(text) else Markup.MARKDOWN)
    if len(text) > limits.TEXT_CHARACTERS:
        raise CannotRun(f"{name}: longer than the limit of {limits.TEXT_CHARACTERS:,} characters")
    if text.count("\n") > limits.TEXT_LINES:
        raise CannotRun(f"{name}: longer than the limit of {limits.TEXT_LINES:,} lines")
    reader = BlockReader(text, markup, macros or {})
    try:
        reader.read([cell.span for cell in cells] or [Span(0, len(text))])
    except CannotRun as error:
        raise CannotRun(f"{name}: {error}") from error
    passed_over = tuple(reader.ignored), tuple(reader.unseen), tuple(reader.skipped)
    blocks, snippets = tuple(reader.blocks), tuple(reader.snippets)
    return Document(name, text, blocks, markup, cells, reader.macros, *passed_over, snippets=snippets)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _markdown_cells(notebook: str, name: str) -> tuple[str, tuple[Cell, ...]]:
    try:
        sources = {
            number: with_line_feeds(source)
            for number, cell in enumerate(json.loads(notebook)["cells"], 1)
            for source in ["".join(cell.get("source", "")) if cell["cell_type"] != "code" else ""]
            # A raw cell, or one of a type yet to come, is mostly no text at all.
            if cell["cell_type"] == "markdown" or looks_mathematical(source)
        }
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{name}: is not a whole notebook: its JSON is cut off or broken ({error})") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise CannotRun(f"{name}: is not a Jupyter notebook of format 4") from error
    cells, start = [], 0
    for number, source in sources.items():
        cells.append(Cell(number, Span(start, start + len(source))))
        start += len(source) + len("\n\n")
    # JSON can spell half of a surrogate pair, as where an emoji was cut.
    return re.sub("[\ud800-\udfff]", "\ufffd", "\n\n".join(sources.values())), tuple(cells)
