"""The guide in a terminal. Everything is printed as `Text`, so that no bracket is taken for markup."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from derive.derivation import Chapter, Form, JudgedErratum, Quoted, Step, WorkedResult, numbers
from derive.judge import Judgement, Verdict
from derive.language.printing import to_unicode
from derive.report.guide import formulas, wording
from derive.report.guide.formulas import cited, plain
from derive.report.guide.headlines import lines, provisos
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

    def errata(self, errata: list[JudgedErratum]) -> None:
        for heading, entries in wording.sections(errata):
            self.line(Text(heading, "bold underline"))
            self.line()
            for number, judged in entries:
                self.erratum(number, judged)
                self.line()

    def erratum(self, number: int, judged: JudgedErratum) -> None:
        erratum = judged.erratum
        self.line(
            Text.assemble((f"{number:>2}. {plain(erratum.title)}", "bold"), f" ({cited(erratum.sources)})"), hang=4
        )
        printed, correct = erratum.printed, erratum.correct
        if isinstance(printed, Quoted):
            self._marked("printed:", printed.text, printed.mended, "red")
            self._marked("mended:", printed.mended, printed.text, "green")
            self._marked("right:", _form_text(correct), None, "green")
        else:
            are_formulas = not isinstance(printed, str) and not isinstance(correct, str)
            self._marked("printed:", _form_text(printed), _form_text(correct) if are_formulas else None, "red")
            self._marked("right:", _form_text(correct), _form_text(printed) if are_formulas else None, "green")
        self.line(plain(erratum.matters), indent=4)
        if judgement := judged.judgement:
            claim = wording.consequence(judged)
            detail = judgement.reason if claim is None else f"the claim {_formula(claim)}"
            self.line(Text.assemble(_verdict(judgement.verdict), ": ", detail), indent=4, hang=2)
            if erratum.assumptions:
                self.line("given that " + "; ".join(map(_formula, erratum.assumptions)), indent=6, hang=2)
            self.counterexample(judgement, wording.side_labels(judged), indent=6)
        if not judged.confirmed:
            self.line(Text("This erratum was not confirmed.", "bold red"), indent=4)
        self.line(Text(f"see `derive show {erratum.result}`", "dim"), indent=4)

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
