"""The guide as a LaTeX document, and as the PDF that pdflatex makes of it."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from markupsafe import Markup

from derive.errors import CannotRun
from derive.report.guide import wording
from derive.report.guide.book import Book
from derive.report.guide.tex_text import bookmark, escaped, verbatim
from derive.report.templates import TEMPLATES
from derive.writing import replace_files

DOCUMENT = "guide.tex"
PDF = "guide.pdf"
PASSES = 2  # the second fills in the contents and the links


def latex_files(book: Book) -> dict[str, bytes]:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "latex"),
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        autoescape=True,
        finalize=_as_latex,
    )
    environment.filters.update(wording.FILTERS, verbatim=lambda text: Markup(verbatim(text)), bookmark=bookmark)
    environment.tests.update(wording.TESTS)
    environment.globals.update(wording.GLOBALS, book=book, picture_path=picture_path)
    pictures = {
        picture_path(id, number): panel
        for id, files in book.pictures.items()
        for number, panel in enumerate(files["pdf"], 1)
    }
    return {DOCUMENT: environment.get_template(DOCUMENT).render().encode(), **pictures}


def picture_path(id: str, panel: int) -> str:
    return f"figures/{id}-{panel}.pdf"


def _as_latex(value: object) -> Markup:
    """Whatever a template prints is escaped for LaTeX, unless it is marked `safe` or comes from a macro."""
    return value if isinstance(value, Markup) else Markup(escaped(str(value)))


def pdf_files(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        replace_files({folder / name: content for name, content in sources.items()})
        for _ in range(PASSES):
            command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", DOCUMENT]
            run = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if run.returncode:
                errors = re.findall(r"^! (.*)", run.stdout.decode(errors="replace"), re.MULTILINE)
                raise CannotRun(f"pdflatex failed: {errors[0] if errors else f'status {run.returncode}'}")
        return {PDF: (folder / PDF).read_bytes()}
