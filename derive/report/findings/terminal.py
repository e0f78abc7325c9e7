"""Findings in the manner of a compiler: the place, the source underlined, the evidence and the repair."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from derive.checking.results import CheckedNote, CheckedStep, location
from derive.report.findings import wording
from derive.report.findings.counting import plural
from derive.report.findings.excerpt import Row, ending, excerpt
from derive.report.findings.safe import printable

_STYLES = {
    "proved": "bold green",
    "checked": "green",
    "refuted": "bold red",
    "ill-formed": "bold red",
    "warning": "bold yellow",
    "undecided": "yellow",
    "given": "dim",
}
_MARGIN = "bold blue"
_WIDTH_IN_A_FILE = 120


class Terminal:
    """Shows errors and warnings, and when `verbose` every link. Text goes through `Text`, so none is markup."""

    def __init__(self, verbose: bool = False, explain: bool = False) -> None:
        self._verbose = verbose
        self._explain = explain
        self._console = Console()
        self._width = max(60, self._console.width) if sys.stdout.isatty() else _WIDTH_IN_A_FILE

    def note(self, note: CheckedNote) -> str:
        shown = [step for step in note.steps if step.is_flagged or self._verbose]
        return "".join(self._styled([*self._lines(step, note), Text()]) for step in shown)

    def _lines(self, step: CheckedStep, note: CheckedNote) -> Iterator[Text]:
        diagnostic = _Diagnostic(step, note, self._width)
        if step.is_warning and not (self._verbose or self._explain):
            yield from diagnostic.brief()
        else:
            yield from diagnostic.lines()
        if self._explain:
            yield from diagnostic.account()

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        lines = [Text(wording.summary(notes), "bold")]
        steps = [step for note in notes for step in note.steps]
        if not self._verbose:
            if conditional := sum(step.holds and bool(step.conditions or step.relies_on) for step in steps):
                needs = f"{plural(conditional, 'confirmed step')} needed a condition or a reading"
                lines.insert(0, Text(f"{needs}. --verbose lists every link, with its grounds.", "dim"))
            elif any(step.severity == "note" for step in steps):
                lines.insert(0, Text("--verbose lists every link, and why each undecided one is so.", "dim"))
        return self._styled(lines)

    def _styled(self, lines: list[Text]) -> str:
        for line in lines:
            line.plain = _showable(line.plain)
            line.rstrip()
        if not self._console.color_system:
            return "".join(f"{line.plain}\n" for line in lines)
        with self._console.capture() as capture:
            self._console.print(*lines, sep="\n", soft_wrap=True)
        return capture.get()


def _showable(text: str) -> str:
    """What the output's encoding lacks becomes one `?` a character, so that the underline stays in place."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "replace").decode(encoding)


class _Diagnostic:
    def __init__(self, step: CheckedStep, note: CheckedNote, width: int) -> None:
        self._step = step
        self._document = note.document
        self._gutter = len(str(step.end_line)) + 1
        self._width = width - self._gutter - len(" | ")

    def _title(self) -> Text:
        step, label = self._step, wording.label(self._step)
        place = location(step.file, step.cell, step.line, step.column)
        return Text.assemble((place, "bold"), ": ", (label, _STYLES[label]), ": ", step.message)

    def brief(self) -> Iterator[Text]:
        """The message, and the one most useful line: the repair, the hint, or else the source."""
        step, text = self._step, self._document.text
        yield self._title()
        if step.fix is not None:
            change = wording.change(text[slice(*step.span)], step.fix)
            before, new, after = (part.replace("\n", " ") for part in (change.before, change.new, change.after))
            (row,) = excerpt(before + new + after, len(before), len(before + new), 1, self._width - 15)
            parts = ("it holds with: ", "bold"), row.before, (row.marked, "bold green"), row.after
            yield Text.assemble(self._margin("", "="), *parts) if step.fix else next(self._remark("fix", ["delete it"]))
        elif step.hint:
            yield from self._hint()
        else:
            yield self._source(excerpt(text, *step.span, step.line, self._width)[0], "|", _STYLES["warning"])

    def account(self) -> Iterator[Text]:
        for label, parts in wording.account(self._step):
            width = self._width - len(label) - 2
            lines = [line for part in parts for line in textwrap.wrap(part, width, subsequent_indent="  ")]
            yield from self._remark(label, lines)

    def lines(self) -> Iterator[Text]:
        step, style = self._step, _STYLES[wording.label(self._step)]
        yield self._title()
        rows = excerpt(self._document.text, *step.span, step.line, self._width)
        for row in rows:
            yield self._source(row, "|", style if step.is_error else "")
            if row.marked or len(rows) == 1:
                yield self._underline(row, "^", style)
        yield from self._evidence()
        if step.fix is not None:
            yield from self._remark("fix", ["it holds with this change"])
            yield from self._diff(step.fix)

    def _evidence(self) -> Iterator[Text]:
        step = self._step
        yield from self._remark("assuming", textwrap.wrap("; ".join(step.conditions), self._width - 12))
        yield from self._remark("relying on", textwrap.wrap("; ".join(step.relies_on), self._width - 14))
        yield from self._remark("for example", _equations(wording.named_values(step), self._width - 14))
        yield from self._remark("which gives", _equations(wording.sides(step), self._width - 14))
        yield from self._hint()

    def _hint(self) -> Iterator[Text]:
        if self._step.hint:
            yield from self._remark(
                "to settle it, add above the formula", [wording.hint_comment(self._step, self._document.markup)]
            )

    def _diff(self, fix: str) -> Iterator[Text]:
        """Only the lines that change, cut so that the change shows at the same place in both, and underlined."""
        text, (start, end) = self._document.text, self._step.span
        change = wording.change(text[start:end], fix)
        before = (text[max(0, start - self._width) : start] + change.before).rpartition("\n")[2]
        after = (change.after + text[end : end + self._width]).partition("\n")[0]
        if cell_len(before + max(change.old, change.new, key=len) + after) > self._width:
            before = ending(before, max(self._width // 3, 2 * self._width // 3 - max(len(change.old), len(change.new))))
        line = self._step.line + change.before.count("\n")
        for sign, part, style in (("-", change.old, "bold red"), ("+", change.new, "bold green")):
            for row in excerpt(before + part + after, len(before), len(before + part), line, self._width):
                yield self._source(row, sign, style)
                if row.marked and (sign == "+" or not change.new):
                    yield self._underline(row, "~", style)

    def _margin(self, number: object, sign: str) -> Text:
        return Text.assemble((f"{number:>{self._gutter}} {sign} ", _MARGIN))

    def _source(self, row: Row, sign: str, style: str) -> Text:
        margin = self._margin(row.number, sign) if row.number else self._margin("", ":")
        return Text.assemble(margin, row.before, (row.marked, style), row.after)

    def _underline(self, row: Row, mark: str, style: str) -> Text:
        indent, length = cell_len(_showable(row.before)), max(1, cell_len(_showable(row.marked)))
        return Text.assemble(self._margin("", "|"), " " * indent, (mark * length, style))

    def _remark(self, label: str, lines: list[str]) -> Iterator[Text]:
        for index, line in enumerate(lines):
            if index == 0:
                yield Text.assemble(self._margin("", "="), (f"{label}: ", "bold"), line)
            else:
                yield Text(" " * (self._gutter + len(f" = {label}: ")) + line)


def _equations(pairs: list[tuple[str, Any]], width: int) -> list[str]:
    """Each `name = value`, side by side while they fit, with a matrix laid out in rows."""
    bands: list[list[list[str]]] = []
    for name, value in pairs:
        rows = _rows(value)
        block = [f"{name} = {rows[0]}", *(" " * cell_len(f"{name} = ") + row for row in rows[1:])]
        if not bands or sum(cell_len(other[0]) + 3 for other in bands[-1]) + cell_len(block[0]) > width:
            bands.append([])
        bands[-1].append(block)
    return [
        "   ".join(block[row] if row < len(block) else " " * cell_len(block[0]) for block in band)
        for band in bands
        for row in range(max(map(len, band)))
    ]


def _rows(value: Any) -> list[str]:
    if not (isinstance(value, list) and value and all(isinstance(row, list) for row in value)):
        return [wording.on_one_line(value)]
    cells = [[wording.on_one_line(entry) for entry in row] for row in value]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [f"[{'  '.join(map(str.rjust, row, widths))}]" for row in cells]
