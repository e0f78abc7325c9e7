"""From a file, or its text, to a document."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from pathlib import PurePath
from typing import BinaryIO

from derive import limits
from derive.errors import CannotRun
from derive.reader.source.blocks import BlockReader
from derive.reader.source.document import Cell, Document, Macro, Markup, Span

NOTEBOOK = ".ipynb"
MARKUPS = {
    **dict.fromkeys([".md", ".markdown", ".mdx", ".qmd", ".rmd", NOTEBOOK], Markup.MARKDOWN),
    **dict.fromkeys([".tex", ".latex", ".ltx", ".sty"], Markup.TEX),
    ".txt": Markup.PLAIN,
}
_TEX_DOCUMENT = re.compile(r"^\\(?:documentclass|begin\{document\})", re.MULTILINE)
_NOTEBOOK_START = re.compile(r'\s*\{\s*"(?:cells|metadata|nbformat)"\s*:')
_IS_READ = {"markdown": True, "code": False, "raw": False}  # a cell of any other type is refused, not passed over

Macros = Mapping[str, Macro]


def read_file(path: str, encoding: str = "utf-8", macros: Macros | None = None) -> Document:
    return read_text(file_text(path, encoding), path, macros)


def file_text(path: str, encoding: str) -> str:
    try:
        with open(path, "rb") as stream:
            return stream_text(stream, path, encoding)
    except OSError as error:
        raise CannotRun(f"{path}: {error.strerror}") from error


def stream_text(stream: BinaryIO, name: str, encoding: str) -> str:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise CannotRun(f"{name}: larger than the limit of {limits.FILE_BYTES:,} bytes")
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise CannotRun(f"{name}: does not decode as {encoding}; name its encoding with --encoding") from error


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
        text = _with_line_feeds(text)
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
    return Document(
        name, text, tuple(reader.blocks), markup, cells, reader.macros, tuple(reader.ignored), tuple(reader.unseen)
    )


def _with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _markdown_cells(notebook: str, name: str) -> tuple[str, tuple[Cell, ...]]:
    try:
        sources = {
            number: _with_line_feeds("".join(cell["source"]))
            for number, cell in enumerate(json.loads(notebook)["cells"], 1)
            if _IS_READ[cell["cell_type"]]
        }
    except (ValueError, RecursionError) as error:
        raise CannotRun(f"{name}: is not a whole notebook: its JSON is cut off or broken ({error})") from error
    except (KeyError, TypeError) as error:
        raise CannotRun(f"{name}: is not a Jupyter notebook of format 4, with Markdown, code and raw cells") from error
    cells, start = [], 0
    for number, source in sources.items():
        cells.append(Cell(number, Span(start, start + len(source))))
        start += len(source) + len("\n\n")
    return "\n\n".join(sources.values()), tuple(cells)
