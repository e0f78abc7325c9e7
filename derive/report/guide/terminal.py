"""The guide in a terminal. Everything is printed as `Text`, so that no bracket is taken for markup."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from derive.derivation import Chapter, Erratum, Form, Quoted, Step, WorkedResult, numbers
from derive.judge import Judgement, Verdict
from derive.language.printing import to_unicode
from derive.report.guide import formulas, wording
from derive.report.guide.formulas import cited, plain
from derive.report.guide.headlines import lines, provisos
from derive.report.guide.listing import Judged, Listed, definitions, entry_of, evidence
from derive.report.values import rounded, told_apart

WIDEST = 110
# Stands for a space at which a row must not end. Rich would break at a no-break space.
_TIE = "\u2800"
STYLES = {Verdict.PROVED: "green", Verdict.CHECKED: "yellow", Verdict.GIVEN: "dim", Verdict.UNDECIDED: "bold yellow"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here says that the mathematics is wrong."""
        raise BrokenPipeError


class Terminal:
    def __init__(self) -> None:
        self.console = _Console(highlight=False)
        self.width = min(self.console.width, WIDEST)

    def line(self, text: Text | str = "", indent: int = 0, hang: int = 0) -> None:
        """Wrapped between words, with the later rows indented by `hang` more."""
        rows = Text.assemble(text).wrap(self.console, max(20, self.width - indent - hang))
        for place, row in enumerate(rows):
            row.rstrip()
            row.plain = row.plain.replace(_TIE, " ")
            self.console.print(Text(" " * (indent + hang * bool(place))) + row, soft_wrap=True)

    def contents(self, chapters: Sequence[Chapter]) -> None:
        width = max((len(result.id) for chapter in chapters for result in chapter.results), default=0)
        numbered = numbers(chapters)
        for number, chapter in enumerate(chapters, 1):
            self.line(Text.assemble((f"{number}. {plain(chapter.title)}", "bold"), (f"  ({chapter.id})", "dim")))
            for result in chapter.results:
                start = Text.assemble((f"  {numbered[result.id]:<6}", "dim"), (result.id.ljust(width), "cyan"))
                self.console.print(start + "  " + plain(result.title), soft_wrap=True)
            self.line()

    def result(self, worked: WorkedResult) -> None:
        result = worked.result
        self.line(Text.assemble((plain(result.title), "bold"), "  ", _verdict(worked.verdict)))
        self.line(Text("; ".join(filter(None, [result.id, cited(result.sources)])), "dim"))
        self.line(plain(result.summary))
        self.line()
        for number, (step, depth, _) in enumerate(lines(worked), 1):
            self.step(number, step, depth)
        self.line()
        self.conclusion(worked)

    def conclusion(self, worked: WorkedResult) -> None:
        if problem := worked.result.problem:
            constraints = "; ".join(map(_formula, problem.constraints))
            self.line(f"Problem: {_formula(problem.goal)}" + f" subject to {constraints}" * bool(constraints), hang=2)
        for place, headline in enumerate(worked.headlines):
            self.line(Text.assemble("   and: " if place else "Result: ", (_formula(headline), "bold")), hang=10)
        if conditions := provisos(worked):
            self.line("Provided that: " + "; ".join(map(_formula, conditions)), hang=2)

    def step(self, number: int, step: Step, depth: int = 0) -> None:
        """`depth` counts the cases that the step lies in."""
        indent = 8 + 2 * depth
        start = Text.assemble((f"{number:>2}  ", "dim"), "  " * (depth + step.continues))
        self.line(start + Text(_formula(step), "bold"), hang=indent)
        label = Text(wording.ROLES[step.role], "dim") if step.role in wording.ROLES else _verdict(step.verdict)
        computed = ", computed" * (step.computed and not step.fails)
        uses = f" Uses {', '.join(step.uses)}." if step.uses else ""
        self.line(Text.assemble(label, computed, ": " * bool(step.reason), plain(step.reason), uses), indent)
        if step.fails or step.verdict is Verdict.CHECKED:
            self.line(step.judgement.reason, indent)
            self.counterexample(step.judgement, ("left side", "right side"), indent)

    def counterexample(self, judgement: Judgement, labels: tuple[str, str], indent: int) -> None:
        if example := judgement.counterexample:
            values = [f"{to_unicode(name)}{_TIE}={_TIE}{rounded(value, 6)}" for name, value in example.values.items()]
            sides = zip(labels, told_apart(example.left, example.right), strict=True)
            if values:
                self.line("take " + ", ".join(values), indent, hang=2)
            self.line("; ".join(f"{label}: {value}" for label, value in sides), indent, hang=2)

    def errata(self, entries: Sequence[Listed]) -> None:
        for notes, of_notes in groupby(entries, lambda listed: listed.source.notes):
            self.line(Text(f"Notes {notes}", "bold underline"))
            self.line()
            for listed in of_notes:
                self.listed(listed)
                self.line()

    def listed(self, listed: Listed) -> None:
        entry = listed.entry
        self.line(
            Text.assemble((f"{listed.place}  {plain(entry.title)}", "bold"), f" ({wording.kind(listed)})"), hang=4
        )
        if isinstance(entry, Erratum):
            self.forms(entry)
        self.line(plain(entry.matters if isinstance(entry, Erratum) else entry.text), indent=4)
        self.trial(listed.judged)
        if not listed.judged.confirmed:
            self.line(Text(f"This {'erratum' if listed.is_erratum else 'remark'} was not confirmed.", "bold red"), 4)
        self.line(Text(f"see `derive show {entry.result}`", "dim"), indent=4)

    def forms(self, erratum: Erratum) -> None:
        printed, correct = erratum.printed, erratum.correct
        if isinstance(printed, Quoted):
            self._marked("printed:", printed.text, printed.mended, "red")
            self._marked("mended:", printed.mended, printed.text, "green")
            self._marked("right:", _form_text(correct), None, "green")
            return
        if erratum.original:
            self._marked("printed:", erratum.original, None, "red")
        are_formulas = not isinstance(printed, str) and not isinstance(correct, str)
        self._marked("restated:", _form_text(printed), _form_text(correct) if are_formulas else None, "red")
        self._marked("right:", _form_text(correct), _form_text(printed) if are_formulas else None, "green")

    def trial(self, judged: Judged) -> None:
        if judgement := evidence(judged):
            claim = wording.consequence(judged)
            detail = judgement.reason if claim is None else f"the claim {_formula(claim)}"
            self.line(Text.assemble(_verdict(judgement.verdict), ": ", detail), indent=4, hang=2)
        for label, formulas_shown in (("where", definitions(judged)), ("given that", entry_of(judged).assumptions)):
            if formulas_shown:
                self.line(f"{label} " + "; ".join(map(_formula, formulas_shown)), indent=6, hang=2)
        if judgement:
            self.counterexample(judgement, wording.side_labels(judged), indent=6)

    def _marked(self, label: str, text: str, other: str | None, colour: str) -> None:
        """A form, with carets under what `other` lacks. A long one is cut into rows, each with its own carets."""
        if other is None:
            self.line(label.ljust(10) + text, indent=4, hang=10)
            return
        stretches = formulas.differences(text, other)
        carets = "".join(" ^"[differs] * cell_len(stretch) for stretch, differs in stretches)
        for row in chop_cells(text, max(20, self.width - 14)):
            marks, carets = carets[: cell_len(row)].rstrip(), carets[cell_len(row) :]
            self.console.print(Text(f"    {label:<10}{row}"), soft_wrap=True)
            if marks:
                self.console.print(Text(" " * 14 + marks, f"bold {colour}"), soft_wrap=True)
            label = ""


def _formula(formula: formulas.Printable) -> str:
    """A row may end only before a relation, a plus or a minus."""
    return re.sub(" (?![=≤≥<>⟺⟹+−] )", _TIE, formulas.text(formula))


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict.value, STYLES.get(verdict, "bold red"))


def _form_text(form: Form) -> str:
    return form.text if isinstance(form, Quoted) else plain(form) if isinstance(form, str) else formulas.text(form)
