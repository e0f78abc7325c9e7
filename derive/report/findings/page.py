"""The user's notes as one offline page, with each link marked by its verdict and the evidence folded beneath."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from derive.checking.results import VERDICTS, CheckedNote, CheckedStep, count_verdicts
from derive.language.printing import to_unicode
from derive.reader.source.document import Formula
from derive.report import web
from derive.report.findings import prose, wording
from derive.report.findings.converter import Converter, NotConverted
from derive.report.findings.typeset import typeset
from derive.writing import write_output


def write_report(notes: Sequence[CheckedNote], path: str) -> None:
    write_output({Path(path): render_report(notes).encode()})


def render_report(notes: Sequence[CheckedNote]) -> str:
    with Converter() as converter:
        return _rendered(notes, converter)


def _rendered(notes: Sequence[CheckedNote], converter: Converter) -> str:
    environment = web.environment()
    environment.globals.update(
        change=wording.change, hint_comment=wording.hint_comment, verdicts=VERDICTS, account=wording.account
    )
    environment.filters.update(mathml=partial(_mathml_or_text, converter))
    parts = environment.get_template("note-parts.html").module
    page = environment.get_template("note.html").render(
        notes=[_Annotated(note, number, parts, converter) for number, note in enumerate(notes, 1)],
        headline=wording.headline(notes),
        coverage=wording.coverage(notes),
        counts=count_verdicts(notes),
    )
    # A file's name that is not UTF-8 has halves of surrogate pairs in it.
    return web.with_font({"page": re.sub("[\ud800-\udfff]", "\ufffd", page)})["page"]


def _mathml_or_text(converter: Converter, latex: str) -> str:
    """A counterexample's names are the user's own, and may be LaTeX that the converter lacks."""
    try:
        return converter.mathml(latex)
    except NotConverted:
        return to_unicode(latex)


class _Annotated:
    """One note. The evidence for a display follows it; that for inline formulas waits for the paragraph's end."""

    def __init__(self, note: CheckedNote, number: int, parts: Any, converter: Converter) -> None:
        self.note = note
        self._number = number
        self._parts = parts
        self._converter = converter
        formulas = [block for block in note.document.blocks if isinstance(block, Formula)]
        self._formulas = sorted([*formulas, *note.document.ignored], key=lambda formula: formula.span)
        self._steps: defaultdict[int, list[CheckedStep]] = defaultdict(list)
        for step in note.steps:
            self._steps[bisect_right(self._formulas, step.span.start, key=lambda f: f.span.start) - 1].append(step)
        self._waiting: list[CheckedStep] = []

    def anchor(self, step: CheckedStep) -> str:
        return f"link-{self._number}-{step.span.start}-{step.span.end}"

    def source(self, step: CheckedStep) -> str:
        return self.note.document.text[slice(*step.span)]

    def sections(self) -> Iterator[tuple[int | None, Markup]]:
        for cell, html in prose.sections(self.note.document, self._formulas):
            yield cell, Markup(prose.SLOT.sub(self._filled, html))

    def remaining(self) -> Markup:
        """The evidence that found no place, as for a formula inside a link's title."""
        self._waiting += [step for steps in self._steps.values() for step in steps]
        return self._evidence()

    def _filled(self, slot: re.Match[str]) -> str:
        # A character reference in the note can spell a slot, so its number is not trusted.
        if not slot[1] or len(slot[1]) > 9 or int(slot[1]) >= len(self._formulas):
            return self._evidence()
        formula, steps = self._formulas[int(slot[1])], self._steps.pop(int(slot[1]), [])
        self._waiting += steps
        math = typeset(formula, steps, self._parts.sign, self._converter)
        shown: Markup = self._parts.formula(math, self.note.document.text[slice(*formula.span)], formula.display)
        return shown + self._evidence() if formula.display else shown

    def _evidence(self) -> Markup:
        steps, self._waiting = self._waiting, []
        return self._parts.evidence(steps, self) if steps else Markup()
