"""Findings for programs: JSON, GitHub's workflow commands, and SARIF 2.1.0."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from derive.checking.results import CheckedNote, CheckedStep, count_verdicts, location
from derive.report.findings import wording
from derive.report.findings.safe import printable
from derive.version import VERSION


class _Rule(NamedTuple):
    summary: str
    description: str
    help: str


_IGNORING = "To pass over a formula, put a comment before it that says `derive: ignore`."
_RULES = {
    "refuted": _Rule(
        "A step is false: a counterexample meets every assumption.",
        "The two sides were evaluated at values that meet all that the note states, and they disagree.",
        f"Mend the step, or state the assumption that it needs in the text or in a `derive:` comment. {_IGNORING}",
    ),
    "ill-formed": _Rule(
        "A formula has no meaning: shapes clash, a bracket is unmatched, or an index is misplaced.",
        "The formula cannot be evaluated with the shapes and indices that the note gives its symbols.",
        f"Mend the formula, or declare the symbol again if its meaning has changed. {_IGNORING}",
    ),
    "warning": _Rule(
        "A step does not follow from what the note states.",
        "The step fails as written for a reason that is unclear, needs something that is not said, or was skipped.",
        f"Check the step, and state what it needs. `derive check --explain` shows how it was read. {_IGNORING}",
    ),
    "undecided": _Rule(
        "A step was neither confirmed nor refuted.",
        "The step uses notation or mathematics that derive does not model, so it says nothing about it.",
        "Nothing need be done. Where a `derive:` comment would settle the step, the message gives it.",
    ),
}


class _Format:
    def __init__(self, verbose: bool = False, explain: bool = False) -> None:
        self._verbose = verbose
        self._explain = explain

    def note(self, note: CheckedNote) -> str:
        return ""

    def _reported(self, note: CheckedNote) -> list[CheckedStep]:
        return [step for step in note.steps if step.is_flagged or (self._verbose and step.verdict == "undecided")]

    def _explanation(self, step: CheckedStep, note: CheckedNote) -> str:
        return wording.explanation(step, note.document.markup, self._explain)


class Json(_Format):
    """Lists every link with its account, whatever the options."""

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        names = [field.name for field in fields(CheckedStep) if field.repr]
        report = {
            "schema": 1,
            "steps": [{name: getattr(step, name) for name in names} for note in notes for step in note.steps],
            "failures": [{"file": note.file, "message": note.failure} for note in notes if note.failure],
            "counts": count_verdicts(notes),
            "known": sum(note.known for note in notes),
        }
        return json.dumps(report, indent=2, default=asdict) + "\n"


class GitHub(_Format):
    def note(self, note: CheckedNote) -> str:
        lines = [self._annotation(step, note) for step in self._reported(note)]
        if note.failure:
            lines.append(_command("error", {"title": "derive could not run", "file": note.file}, note.failure))
        return "".join(lines)

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        return wording.summary(notes) + "\n"

    def _annotation(self, step: CheckedStep, note: CheckedNote) -> str:
        properties: dict[str, object] = {"title": f"derive ({wording.label(step)})", "file": step.file}
        if not step.cell:
            properties |= {"line": step.line, "endLine": step.end_line}
            if step.line == step.end_line:  # GitHub takes columns only then
                properties |= {"col": step.column, "endColumn": step.end_column}
        # GitHub shows ten annotations of a kind. The rest are only in the log, which has nothing but the message.
        message = f"{location(step.file, step.cell, step.line, step.column)}: {self._explanation(step, note)}"
        return _command(str(step.severity).replace("note", "notice"), properties, message)


def _command(level: str, properties: dict[str, object], message: str) -> str:
    def escaped(text: str) -> str:
        return "%0A".join(printable(line).replace("%", "%25") for line in text.split("\n"))

    pairs = (
        f"{key}={escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{level} {','.join(pairs)}::{escaped(message)}\n"


class Sarif(_Format):
    def closing(self, notes: Sequence[CheckedNote]) -> str:
        rules = [
            {
                "id": name,
                "shortDescription": {"text": rule.summary},
                "fullDescription": {"text": rule.description},
                "help": {"text": rule.help},
            }
            for name, rule in _RULES.items()
        ]
        failures = [{"level": "error", "message": _sarif_text(note.failure)} for note in notes if note.failure]
        run = {
            "tool": {"driver": {"name": "derive", "version": VERSION, "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
            "results": [result for note in notes for result in self._results(note)],
            "properties": {"counts": count_verdicts(notes)},
        }
        schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
        return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"

    def _results(self, note: CheckedNote) -> Iterator[dict[str, Any]]:
        seen: Counter[tuple[str, str]] = Counter()
        for step in self._reported(note):
            seen[step.file, step.fingerprint] += 1
            yield _result(step, self._explanation(step, note), seen[step.file, step.fingerprint])


def _result(step: CheckedStep, explanation: str, occurrence: int) -> dict[str, Any]:
    path = Path(step.file)
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")}
    region = {
        "startLine": step.line,
        "startColumn": step.column,
        "endLine": step.end_line,
        "endColumn": step.end_column,
    }
    result: dict[str, Any] = {
        "ruleId": wording.label(step),
        "level": step.severity,
        # A line of a cell is not a line of the notebook's file, so it is given in words.
        "message": _sarif_text(f"Cell {step.cell}, line {step.line}: " * bool(step.cell) + explanation),
        "partialFingerprints": {"primaryLocationLineHash": f"{step.fingerprint}:{occurrence}"},
        "locations": [
            {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": 1} if step.cell else region}}
        ],
    }
    if step.fix is not None and not step.cell:
        replacement = {"deletedRegion": region, "insertedContent": {"text": step.fix}}
        result["fixes"] = [{"artifactChanges": [{"artifactLocation": artifact, "replacements": [replacement]}]}]
    return result


def _sarif_text(text: str) -> dict[str, str]:
    """In SARIF, braces mark placeholders and `[text](target)` is a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}
