"""The guide as web pages, in each edition."""

from __future__ import annotations

from functools import partial

import jinja2
from markupsafe import Markup

from derive.report import web
from derive.report.guide import formulas, wording
from derive.report.guide.book import Book
from derive.report.guide.editions import PAGES, Edition, editions
from derive.report.guide.notebooks import notebook_path, script_path
from derive.report.guide.palette import inline_svg
from derive.report.guide.search import Index


def html_files(book: Book) -> dict[str, bytes]:
    english, chinese = editions()
    pages = _pages(book, english, chinese) | _pages(book, chinese, english)
    return {name: page.encode() for name, page in web.with_font(pages).items()}


def _pages(book: Book, edition: Edition, other: Edition) -> dict[str, str]:
    environment = _environment(edition)
    index = Index([edition.catalogue, other.catalogue])
    environment.globals.update(book=book, edition=edition, other=other, lang=edition.lang, index=index)
    pages = {name: environment.get_template(name).render(page=name) for name in PAGES}
    for number, worked in enumerate(book.chapters, 1):
        name = f"{worked.chapter.id}.html"
        pages[name] = environment.get_template("chapter.html").render(page=name, worked=worked, number=number)
    return {edition.folder + name: page for name, page in pages.items()}


def _environment(edition: Edition) -> jinja2.Environment:
    catalogue = edition.catalogue
    environment = web.environment(catalogue.gettext)
    environment.filters.update(
        wording.FILTERS,
        grouped=formulas.grouped,
        opening=formulas.opening,
        translated=catalogue.gettext,
        reason=catalogue.reason,
        cited=partial(formulas.cited, gettext=catalogue.gettext),
        mathml=lambda source, large=False: web.mathml(catalogue.formula(source), large=large),
        inline_svg=lambda file, prefix: Markup(catalogue.figure(inline_svg(file, prefix))),
    )
    environment.filters.update(script_path=script_path, notebook_path=notebook_path)
    environment.tests.update(wording.TESTS)
    environment.globals.update(wording.GLOBALS)
    return environment
