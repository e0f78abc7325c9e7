"""Findings for programs: JSON, GitHub's workflow commands, and SARIF 2.1.0."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

from derive.checking.results import CheckedNote, CheckedStep, count_verdicts
from derive.report.findings import wording
from derive.report.findings.safe import printable
from derive.version import VERSION

_RULES = {
    "refuted": "A step is false: a counterexample meets every assumption.",
    "ill-formed": "A formula has no meaning: shapes clash, a bracket is unmatched, or an index is misplaced.",
    "undecided": "A step was neither confirmed nor refuted.",
}


def _reported(note: CheckedNote, verbose: bool) -> list[CheckedStep]:
    return [step for step in note.steps if step.is_error or (verbose and step.verdict == "undecided")]


def _message(step: CheckedStep) -> str:
    """A line of a cell is not a line of the notebook's file, so it is given in words."""
    return (f"Cell {step.cell}, line {step.line}: " if step.cell else "") + wording.explanation(step)


class Json:
    """Lists every link, verbose or not."""

    def __init__(self, verbose: bool) -> None:
        pass

    def note(self, note: CheckedNote) -> str:
        return ""

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        names = [field.name for field in fields(CheckedStep) if field.repr]
        report = {
            "schema": 1,
            "steps": [{name: getattr(step, name) for name in names} for note in notes for step in note.steps],
            "failures": [{"file": note.file, "message": note.failure} for note in notes if note.failure],
            "counts": count_verdicts(notes),
        }
        return json.dumps(report, indent=2, default=asdict) + "\n"


class GitHub:
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def note(self, note: CheckedNote) -> str:
        lines = [self._annotation(step) for step in _reported(note, self._verbose)]
        if note.failure:
            lines.append(_command("error", {"title": "derive could not run", "file": note.file}, note.failure))
        return "".join(lines)

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        return wording.summary(notes) + "\n"

    def _annotation(self, step: CheckedStep) -> str:
        properties: dict[str, object] = {"title": f"derive ({step.verdict})", "file": step.file}
        if not step.cell:
            properties |= {"line": step.line, "endLine": step.end_line}
            if step.line == step.end_line:  # GitHub takes columns only then
                properties |= {"col": step.column, "endColumn": step.end_column}
        return _command("error" if step.is_error else "notice", properties, _message(step))


def _command(level: str, properties: dict[str, object], message: str) -> str:
    def escaped(text: str) -> str:
        return "%0A".join(printable(line).replace("%", "%25") for line in text.split("\n"))

    pairs = (
        f"{key}={escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}" for key, value in properties.items()
    )
    return f"::{level} {','.join(pairs)}::{escaped(message)}\n"


class Sarif:
    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def note(self, note: CheckedNote) -> str:
        return ""

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        rules = [{"id": verdict, "shortDescription": {"text": text}} for verdict, text in _RULES.items()]
        failures = [{"level": "error", "message": _sarif_text(note.failure)} for note in notes if note.failure]
        run = {
            "tool": {"driver": {"name": "derive", "version": VERSION, "rules": rules}},
            "columnKind": "unicodeCodePoints",
            "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures}],
            "results": [_result(step) for note in notes for step in _reported(note, self._verbose)],
            "properties": {"counts": count_verdicts(notes)},
        }
        schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
        return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(step: CheckedStep) -> dict[str, Any]:
    path = Path(step.file)
    artifact = {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")}
    region = {
        "startLine": step.line,
        "startColumn": step.column,
        "endLine": step.end_line,
        "endColumn": step.end_column,
    }
    result: dict[str, Any] = {
        "ruleId": step.verdict,
        "level": "error" if step.is_error else "note",
        "message": _sarif_text(_message(step)),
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
