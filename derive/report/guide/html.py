"""The guide as web pages."""

from __future__ import annotations

from markupsafe import Markup

from derive.report import web
from derive.report.guide import formulas, wording
from derive.report.guide.book import Book
from derive.report.guide.palette import inline_svg

PAGES = ("index.html", "formulas.html", "errata.html")


def html_files(book: Book) -> dict[str, bytes]:
    environment = web.environment()
    environment.filters.update(wording.FILTERS, grouped=formulas.grouped, opening=formulas.opening, inline_svg=_svg)
    environment.tests.update(wording.TESTS)
    environment.globals.update(wording.GLOBALS, book=book)
    pages = {name: environment.get_template(name).render(page=name) for name in PAGES}
    for number, worked in enumerate(book.chapters, 1):
        name = f"{worked.chapter.id}.html"
        pages[name] = environment.get_template("chapter.html").render(page=name, worked=worked, number=number)
    return {name: page.encode() for name, page in web.with_font(pages).items()}


def _svg(file: bytes, prefix: str) -> Markup:
    return Markup(inline_svg(file, prefix))
