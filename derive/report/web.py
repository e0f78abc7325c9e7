"""HTML pages that need nothing else: style, font and formulas are all inside each file."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

import jinja2
from markupsafe import Markup, escape
from math_core import LatexToMathML

from derive.language.printing import to_unicode
from derive.report.font import web_font
from derive.report.templates import TEMPLATES
from derive.report.values import rounded, told_apart, value_latex

FONT_PLACE = "<!-- font -->"
# Chromium draws a large bracket small if it carries a script, unless it has a row of its own.
_SCRIPTED_BRACKET = re.compile(r"(<msu[bp]>|<msubsup>)(<mo [^>]*minsize[^>]*>[^<]*</mo>)")
# The font's prime is small and high already, and Chromium would shrink and raise it once more.
_PRIMED_LETTER = re.compile(r"<msup>(<mi[^>]*>[^<]*</mi>)<mo>([′″‴])</mo></msup>")
_converter = LatexToMathML(fancy_error=False)


def environment(gettext: Callable[[str], str] = str) -> jinja2.Environment:
    """Templates from templates/html. Whatever they are given is escaped, and `_("…")` is `gettext`."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    made.filters.update(mathml=mathml, unicode=to_unicode, value_latex=value_latex, rounded=rounded, reason=str)
    made.globals.update(told_apart=told_apart, _=lambda text, **values: _filled(gettext(text), values))
    return made


def _filled(sentence: str, values: Mapping[str, object]) -> Markup:
    return escape(sentence) % values if values else escape(sentence)


@lru_cache(maxsize=8192)
def mathml(source: str, *, large: bool = False) -> Markup:
    """Inline MathML; `large` sets sums and fractions as in a display. Raises `math_core.LatexError`."""
    converted = _converter.convert_with_local_state(source, displaystyle=large)
    converted = _SCRIPTED_BRACKET.sub(r"\1<mrow>\2</mrow>", converted)
    converted = _PRIMED_LETTER.sub(r"<mrow>\1<mtext>\2</mtext></mrow>", converted)
    return Markup(converted.replace('<math display="block">', '<math displaystyle="true">', 1))


def with_font(pages: Mapping[str, str]) -> dict[str, str]:
    """Finish pages that extend base.html, by embedding one font that has the characters of them all."""
    face = environment().get_template("font.html").render(font=web_font("".join(pages.values())))
    return {name: page.replace(FONT_PLACE, face, 1) for name, page in pages.items()}
