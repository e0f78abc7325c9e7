"""The sentences that every format shares."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from derive.checking.fixing import common_start
from derive.checking.results import ERRORS, HOLDING, CheckedNote, CheckedStep, Fact, count_judged, count_verdicts
from derive.language.printing import to_unicode
from derive.reader.source.document import Markup
from derive.report.findings.counting import plural
from derive.report.values import rounded, told_apart

_SIDES = ("left side", "right side")
_INPUT_DIGITS = 6


def summary(notes: Sequence[CheckedNote]) -> str:
    return f"{headline(notes)} {coverage(notes)}".strip()


def headline(notes: Sequence[CheckedNote]) -> str:
    """What could not be read comes first, and "no errors" is said only of something that was judged."""
    failed = sum(note.failure is not None for note in notes)
    files = len({file for note in notes for file in note.files})
    errors, warnings = sum(len(note.errors) for note in notes), sum(len(note.warnings) for note in notes)
    if errors:
        found = f"Found {plural(errors, 'error')}" + f" and {plural(warnings, 'warning')}" * bool(warnings)
    else:
        found = "No errors" if count_judged(notes) else "Nothing was checked"
        found = "No new errors" if any(note.known for note in notes) else found
        found += f", but {plural(warnings, 'warning')}" * bool(warnings)
    if not failed:
        return f"{found} in {files} files." if files > 1 else f"{found}."
    failure = f"Could not check {failed} of {files} files." if files > 1 else "Could not check the file."
    return f"{failure} {found} in what was read." if any(note.steps for note in notes) else failure


def coverage(notes: Sequence[CheckedNote]) -> str:
    """How much was really judged."""
    counts = count_verdicts(notes)
    known = sum(note.known for note in notes)
    left_out = f" The baseline left out {plural(known, 'finding')}." * bool(known)
    if not any(counts.values()):
        return left_out.strip()
    judged, rest = (
        ", ".join(f"{counts[verdict]} {verdict}" for verdict in verdicts if counts[verdict])
        for verdicts in (HOLDING + ERRORS, ("undecided", "given"))
    )
    share = f"Judged {count_judged(notes)} of {plural(sum(counts.values()), 'step')}"
    return share + f" ({judged})" * bool(judged) + f"; {rest}" * bool(rest) + "." + left_out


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
    return comment(step.hint or "", markup)


def comment(content: str, markup: Markup) -> str:
    return f"% derive: {content}" if markup is Markup.TEX else f"<!-- derive: {content} -->"


def label(step: CheckedStep) -> str:
    return "warning" if step.is_warning else step.verdict


def account(step: CheckedStep) -> list[tuple[str, list[str]]]:
    """How a step was read, the facts used and the explanations weighed, each under its label."""
    weighed = sorted(step.weighed, key=lambda each: -abs(each.weight))
    parts = {
        "read as": [step.read_as] if step.read_as else [],
        "facts used": [f"{fact.text} ({_standing(fact, step)})" for fact in step.facts],
        "for a slip": [f"{each.text} ({each.weight:+})" for each in weighed if each.weight > 0],
        "against a slip": [f"{each.text} ({each.weight:+})" for each in weighed if each.weight < 0],
        "also weighed": [each.text for each in weighed if each.weight == 0],
    }
    return [(name, lines) for name, lines in parts.items() if lines]


def _standing(fact: Fact, step: CheckedStep) -> str:
    place = [fact.file != step.file and fact.file, fact.cell and f"cell {fact.cell}", fact.line and f"line {fact.line}"]
    return ", ".join(part for part in [fact.standing, *place] if part)


def explanation(step: CheckedStep, markup: Markup, explain: bool = False) -> str:
    """The message and its evidence, for formats that have one field for them."""
    lines = [step.message]
    for lead, pairs in (("With ", named_values(step)), ("", sides(step))):
        if pairs:
            lines.append(lead + ", ".join(f"{name} = {on_one_line(value)}" for name, value in pairs))
    if step.conditions:
        lines.append(f"Assuming: {'; '.join(step.conditions)}")
    if step.relies_on:
        lines.append(f"Relying on: {'; '.join(step.relies_on)}")
    if step.fix is not None:
        lines.append(f"It holds with: {step.fix}" if step.fix else "It holds without this part.")
    if step.hint:
        lines.append(f"To settle it, add above the formula: {hint_comment(step, markup)}")
    if explain:
        lines += [f"{name.capitalize()}: {'; '.join(parts)}" for name, parts in account(step)]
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
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    parts = old[:head], old[head : len(old) - tail], new[head : len(new) - tail], old[len(old) - tail :]
    return Change(*map("".join, parts))
