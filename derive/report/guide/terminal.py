"""The guide in a terminal. Everything is printed as `Text`, so that no bracket is taken for markup."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from rich.console import Console
from rich.text import Text

from derive.derivation import Chapter, Form, JudgedErratum, Quoted, Step, WorkedResult
from derive.judge import Judgement, Verdict
from derive.language.printing import to_unicode
from derive.report.guide import formulas, wording
from derive.report.guide.formulas import cited, plain
from derive.report.guide.headlines import provisos
from derive.report.values import rounded, told_apart

WIDEST = 110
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
            self.console.print(Text(" " * (indent + hang * bool(place))) + row, soft_wrap=True)

    def contents(self, chapters: Sequence[Chapter]) -> None:
        width = max((len(result.id) for chapter in chapters for result in chapter.results), default=0)
        for number, chapter in enumerate(chapters, 1):
            self.line(Text.assemble((f"{number}. {plain(chapter.title)}", "bold"), (f"  ({chapter.id})", "dim")))
            for result in chapter.results:
                row = Text.assemble("  ", (result.id.ljust(width), "cyan"), "  ", plain(result.title))
                self.console.print(row, soft_wrap=True)
            self.line()

    def result(self, worked: WorkedResult) -> None:
        result = worked.result
        self.line(Text.assemble((plain(result.title), "bold"), "  ", _verdict(worked.verdict)))
        self.line(Text("; ".join(filter(None, [result.id, cited(result.sources)])), "dim"))
        self.line(plain(result.summary))
        self.line()
        for number, step in enumerate(worked.steps, 1):
            self.step(number, step)
        self.line()
        self.line(Text.assemble("Result: ", (formulas.text(worked.headline), "bold")), hang=2)
        if conditions := provisos(worked):
            self.line("Provided that: " + "; ".join(map(formulas.text, conditions)), hang=2)

    def step(self, number: int, step: Step) -> None:
        self.line(
            Text.assemble((f"{number:>2}  ", "dim"), "  " * step.continues, (formulas.text(step), "bold")), hang=8
        )
        label = Text(wording.ROLES[step.role], "dim") if step.role in wording.ROLES else _verdict(step.verdict)
        uses = f" Uses {', '.join(step.uses)}." if step.uses else ""
        self.line(Text.assemble(label, ": " * bool(step.reason), plain(step.reason), uses), indent=8)
        if step.fails or step.verdict is Verdict.CHECKED:
            self.line(step.judgement.reason, indent=8)
            self.counterexample(step.judgement, ("left side", "right side"), indent=8)

    def counterexample(self, judgement: Judgement, labels: tuple[str, str], indent: int) -> None:
        if example := judgement.counterexample:
            values = [f"{to_unicode(name)} = {rounded(value, 6)}" for name, value in example.values.items()]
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
        self.line(Text.assemble("printed:  ", _form(erratum.printed, erratum.correct, "red")), indent=4, hang=10)
        self.line(Text.assemble("right:    ", _form(erratum.correct, erratum.printed, "green")), indent=4, hang=10)
        self.line(plain(erratum.matters), indent=4)
        if judgement := judged.judgement:
            detail = (
                formulas.text(judged.claim)
                if erratum.claim is not None and judged.claim is not None
                else judgement.reason
            )
            self.line(Text.assemble(_verdict(judgement.verdict), ": ", detail), indent=4, hang=2)
            self.counterexample(judgement, wording.side_labels(judged), indent=6)
        if not judged.confirmed:
            self.line(Text("This erratum was not confirmed.", "bold red"), indent=4)
        self.line(Text(f"see `derive show {erratum.result}`", "dim"), indent=4)


def _verdict(verdict: Verdict) -> Text:
    return Text(verdict.value, STYLES.get(verdict, "bold red"))


def _form(form: Form, other: Form, colour: str) -> Text:
    shown = _form_text(form)
    text = Text(shown)
    if not isinstance(form, str | Quoted) and not isinstance(other, str | Quoted):
        for tag, start, end, _, _ in SequenceMatcher(None, shown, _form_text(other), autojunk=False).get_opcodes():
            if tag != "equal":
                text.stylize(f"bold underline {colour}", start, end)
    return text


def _form_text(form: Form) -> str:
    return form.text if isinstance(form, Quoted) else plain(form) if isinstance(form, str) else formulas.text(form)
