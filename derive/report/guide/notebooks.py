"""The SymPy scripts as files: one for each result, and a Jupyter notebook of them for each chapter."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from derive.report.guide.book import Book, WorkedChapter
from derive.report.guide.formulas import latex
from derive.writing import MARK

# The mark comes first, by which a later run knows the file for its own. Jupyter saves the cells first, so a notebook
# that a student has worked in is never replaced.
NOTEBOOK = {
    "metadata": {
        "derive": f"{MARK} all`",
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "language_info": {"name": "python"},
    },
    "nbformat": 4,
    "nbformat_minor": 5,
}
HOW_TO_USE = (
    "Each cell has SymPy re-derive one result from its definitions, at small sizes and with a symbol in every entry. "
    "A cell stands alone and needs only `pip install sympy`. Run it, then type `found` in a new cell to see what SymPy "
    "worked out last. Change a size, or put a slip into a `claimed` line, and run it again."
)


def script_path(result_id: str) -> str:
    return f"sympy/{result_id}.py"


def notebook_path(chapter_id: str) -> str:
    return f"sympy/{chapter_id}.ipynb"


def sympy_files(book: Book) -> dict[str, bytes]:
    scripts = {id: worked.sympy.script for id, worked in book.results.items() if worked.sympy}
    files = {script_path(id): script for id, script in scripts.items() if script}
    for worked in book.chapters:
        cells = [{"id": f"cell-{place}", "metadata": {}, **cell} for place, cell in enumerate(_cells(worked, book), 1)]
        notebook = json.dumps({**NOTEBOOK, "cells": cells}, indent=1, ensure_ascii=False)
        files[notebook_path(worked.chapter.id)] = notebook + "\n"
    return {path: text.encode() for path, text in files.items()}


def _cells(worked: WorkedChapter, book: Book) -> Iterator[dict[str, Any]]:
    yield _prose(f"# {_markdown(worked.chapter.title)} · {_markdown(worked.chapter.chinese)}", HOW_TO_USE)
    for each in worked.results:
        result, outcome = each.result, each.sympy
        heading = f"## {book.numbers[result.id]} {_markdown(result.title)} · {_markdown(result.chinese)}"
        formulas = (f"$${latex(headline.formula)}$$" for headline in each.headlines)
        reason = [f"*{outcome.reason}*"] if outcome and outcome.reason else []
        yield _prose(heading, _markdown(result.summary), *formulas, *reason)
        if outcome and outcome.script:
            source = outcome.script.rstrip().splitlines(keepends=True)
            yield {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}


def _prose(*paragraphs: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "source": "\n\n".join(filter(None, paragraphs)).splitlines(keepends=True)}


def _markdown(prose: str) -> str:
    """Prose stays text, apart from its $inline math$."""
    return re.sub(r"(\$[^$]+\$)|[\\`*_\[\]<>&#~|$]", lambda found: found[1] or f"\\{found[0]}", prose)
