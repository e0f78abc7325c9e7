"""The sentences that every format shares."""

from __future__ import annotations

import operator
import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from derive.checking.results import ERRORS, HOLDING, CheckedNote, CheckedStep, count_verdicts
from derive.language.printing import to_unicode
from derive.reader.source.document import Markup
from derive.report.values import rounded, told_apart

_SIDES = ("left side", "right side")
_INPUT_DIGITS = 6


def summary(notes: Sequence[CheckedNote]) -> str:
    """Counts every verdict, so that "no errors" never hides "nothing was checked"."""
    counts = count_verdicts(notes)
    errors = sum(counts[verdict] for verdict in ERRORS)
    if errors:
        headline = f"Found {plural(errors, 'error')}"
    else:
        headline = "No errors" if any(counts[verdict] for verdict in HOLDING) else "Nothing was checked"
    failed = sum(note.failure is not None for note in notes)
    files = f" in {len(notes)} files" if len(notes) > 1 else ""
    failures = f"; {plural(failed, 'file')} could not be checked" if failed else ""
    return f"{headline}{files}: {', '.join(f'{count} {verdict}' for verdict, count in counts.items())}{failures}."


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def named_values(step: CheckedStep) -> list[tuple[str, Any]]:
    values = step.counterexample or {}
    return [(to_unicode(name), rounded(value, _INPUT_DIGITS)) for name, value in values.items()]


def sides(step: CheckedStep) -> list[tuple[str, Any]]:
    if not step.sides:
        return []
    values = told_apart(*step.sides)
    return [(name, value) for name, value in zip(_SIDES, values, strict=True) if value is not None]


def on_one_line(value: Any) -> str:
    return f"[{', '.join(map(on_one_line, value))}]" if isinstance(value, list) else str(value)


def hint_comment(step: CheckedStep, markup: Markup) -> str:
    return f"% derive: {step.hint}" if markup is Markup.TEX else f"<!-- derive: {step.hint} -->"


def explanation(step: CheckedStep) -> str:
    """The message and its evidence, for formats that have one field for them."""
    lines = [step.message]
    for label, pairs in (("With ", named_values(step)), ("", sides(step))):
        if pairs:
            lines.append(label + ", ".join(f"{name} = {on_one_line(value)}" for name, value in pairs))
    if step.conditions:
        lines.append(f"Assuming: {'; '.join(step.conditions)}")
    if step.fix is not None:
        lines.append(f"It holds with: {step.fix}" if step.fix else "It holds without this part.")
    return "\n".join(lines)


class Change(NamedTuple):
    """`before + old + after` becomes `before + new + after`."""

    before: str
    old: str
    new: str
    after: str


def change(source: str, fix: str) -> Change:
    """The part of a span that its fix changes, in whole TeX tokens."""
    old, new = (re.findall(r"\\[A-Za-z]+|.", text.replace("\r", ""), re.DOTALL) for text in (source, fix))
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    parts = old[:head], old[head : len(old) - tail], new[head : len(new) - tail], old[len(old) - tail :]
    return Change(*map("".join, parts))


def _common_start(first: list[str], second: list[str]) -> int:
    return len(list(takewhile(bool, map(operator.eq, first, second))))
