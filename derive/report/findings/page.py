"""The user's notes as one offline page, with each link marked by its verdict and the evidence folded beneath."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from derive.checking.results import VERDICTS, CheckedNote, CheckedStep, count_verdicts
from derive.language.printing import to_unicode
from derive.reader.source import document as model
from derive.report import web
from derive.report.findings import markdown, tex, wording
from derive.report.findings.converter import Converter, NotConverted
from derive.report.findings.numbering import Numbering
from derive.report.findings.slots import SLOT
from derive.report.findings.typeset import Typesetter
from derive.writing import write_output

_HEADING = re.compile(r"<h([1-3])>(.*?)</h\1>", re.DOTALL)
# A language is told by its script: kana and hangul first, since those texts have Chinese characters too.
_SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7a3]", "zh": "[\u4e00-\u9fff]"}


def write_report(notes: Sequence[CheckedNote], path: str) -> None:
    write_output({Path(path): render_report(notes).encode()})


def render_report(notes: Sequence[CheckedNote]) -> str:
    with Converter() as converter:
        environment = web.environment()
        environment.globals.update(change=wording.change, hint_comment=wording.hint_comment, account=wording.account)
        environment.globals.update(verdicts=VERDICTS)
        environment.filters.update(mathml=partial(_mathml_or_text, converter))
        pages = [_Annotated(note, number, environment, converter) for number, note in enumerate(notes, 1)]
        page = environment.get_template("note.html").render(
            pages=pages,
            lang=Counter(each.language for each in pages).most_common(1)[0][0] if pages else "en",
            headline=wording.headline(notes),
            coverage=wording.coverage(notes),
            counts=count_verdicts(notes),
            has_many_files=sum(len(note.files) for note in notes) > 1,
        )
    # A file's name that is not UTF-8 has halves of surrogate pairs in it.
    return web.with_font({"page": re.sub("[\ud800-\udfff]", "\ufffd", page)})["page"]


def _mathml_or_text(converter: Converter, latex: str) -> str:
    """A counterexample's names are the user's own, and may be LaTeX that the converter lacks."""
    try:
        return converter.mathml(latex)
    except NotConverted:
        return to_unicode(latex)


class _Heading(NamedTuple):
    level: int
    anchor: str
    title: str


class _Annotated:
    """One note. The evidence for a display follows it; that for inline formulas waits for the paragraph's end."""

    def __init__(self, note: CheckedNote, number: int, environment: jinja2.Environment, converter: Converter) -> None:
        self.note, self.number = note, number
        self.headings: list[_Heading] = []
        parts: Any = environment.get_template("note-parts.html").module
        self._parts: Any = parts
        self._places = {id(step): index for index, step in enumerate(note.steps)}
        document = note.document
        formulas = [block for block in document.blocks if isinstance(block, model.Formula)]
        self._formulas = sorted([*formulas, *document.ignored], key=lambda formula: formula.span)
        self._steps: defaultdict[int, list[CheckedStep]] = defaultdict(list)
        for step in note.steps:
            self._steps[bisect_right(self._formulas, step.span.start, key=lambda f: f.span.start) - 1].append(step)
        self._waiting = self._steps.pop(-1, [])
        if document.markup is model.Markup.TEX:
            macros = environment.get_template("note-text.html").module
            html, numbering = tex.page_of(document, self._formulas, self._left_out(), macros)
            sections: list[tuple[int | None, str]] = [(None, html)]
        else:
            sections = list(markdown.sections(document, self._formulas, numbering := Numbering()))
        self._numbering = numbering
        self._typesetter = Typesetter(converter, numbering, parts.sign, self.anchor)
        self.sections = [
            (cell, Markup(SLOT.sub(self._filled, _HEADING.sub(self._listed, html)))) for cell, html in sections
        ]
        # Some evidence finds no place, as for a formula inside a link's title.
        self._waiting += [step for steps in self._steps.values() for step in steps]
        self.remaining = self._evidence()

    @property
    def language(self) -> str:
        prose = "".join(block.text for block in self.note.document.blocks if isinstance(block, model.Prose))
        words = len(re.findall(r"(?<![\\\w])[A-Za-z]{2,}", prose))
        counts = {name: len(re.findall(script, prose)) for name, script in _SCRIPTS.items()}
        total = sum(counts.values())
        return next(name for name, count in counts.items() if count > total / 10) if total > words else "en"

    def tallies(self) -> Iterator[tuple[str, Counter[str]]]:
        for file in self.note.files:
            yield file, Counter(wording.label(step) for step in self.note.steps if step.file == file)

    def anchor(self, step: CheckedStep) -> str:
        return f"link-{self.number}-{self._places[id(step)]}"

    def is_marked(self, step: CheckedStep) -> bool:
        """Whether its anchor is on the term itself."""
        return self.anchor(step) in self._typesetter.anchored

    def source(self, step: CheckedStep) -> str:
        return self.note.document.text[slice(*step.span)]

    def _left_out(self) -> Iterator[model.Span]:
        document = self.note.document
        for excerpt, following in pairwise([*document.excerpts, None]):
            if excerpt and excerpt.file in self.note.hidden:
                yield model.Span(excerpt.start, following.start if following else len(document.text))

    def _listed(self, heading: re.Match[str]) -> str:
        def plain(slot: re.Match[str]) -> str:
            formula = self._formula_in(slot)
            return "" if formula is None else tex.spelt(f"${''.join(t.text for t in self._formulas[formula].tokens)}$")

        anchor = f"heading-{self.number}-{len(self.headings)}"
        self.headings.append(_Heading(int(heading[1]), anchor, SLOT.sub(plain, Markup(heading[2]).striptags())))
        return f'<h{heading[1]} id="{anchor}">{heading[2]}</h{heading[1]}>'

    def _formula_in(self, slot: re.Match[str]) -> int | None:
        # A character reference in the note can spell a slot, so its number is not trusted.
        return int(slot[1]) if slot[1] and len(slot[1]) < 10 and int(slot[1]) < len(self._formulas) else None

    def _filled(self, slot: re.Match[str]) -> str:
        if (number := self._formula_in(slot)) is None:
            return self._evidence()
        formula, steps = self._formulas[number], self._steps.pop(number, [])
        self._waiting += steps
        own = [step for step in steps if step.span.start < formula.span.end]
        parts = self._typesetter.parts(formula, own, self._numbering.equations.get(number, []))
        shown: Markup = self._parts.formula(parts, self.note.document.text[slice(*formula.span)], formula.display)
        return shown + self._evidence() if formula.display else shown

    def _evidence(self) -> Markup:
        steps, self._waiting = self._waiting, []
        return Markup(self._parts.evidence(steps, self) if steps else "")
