"""The errors and warnings that a project already has, known by what they say and not by their lines."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from derive.checking.files import file_text
from derive.checking.results import CheckedNote, CheckedStep
from derive.errors import CannotRun
from derive.writing import write_output

SCHEMA = 1


class Entry(NamedTuple):
    """`file` is relative to the baseline's folder. `source` is only there for whoever reads the file."""

    file: str
    severity: str
    fingerprint: str
    source: str


class Baseline:
    """Each entry excuses one finding, so a second copy of an old slip is still reported."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._unused = Counter(entry[:3] for entry in _entries(path))

    def without_known(self, note: CheckedNote) -> CheckedNote:
        steps = tuple(step for step in note.steps if not (step.is_flagged and self._excuses(step)))
        return replace(note, steps=steps, known=len(note.steps) - len(steps))

    def _excuses(self, step: CheckedStep) -> bool:
        """A warning that has become an error is news. The reverse is not."""
        for severity in (str(step.severity), "error"):
            if self._unused[key := (_relative(step.file, self._path), severity, step.fingerprint)]:
                self._unused[key] -= 1
                return True
        return False


def write_baseline(path: str, notes: Sequence[CheckedNote]) -> int:
    """Gives the number of entries. Those of files that exist but were not checked to their end this time are kept."""
    whole = [note for note in notes if not note.failure]
    checked = {_relative(file, path) for note in whole for file in note.files}
    old = _entries(path) if os.path.isfile(path) and os.path.getsize(path) else []
    entries = [each for each in old if each.file not in checked and os.path.exists(_folder(path) / each.file)]
    for note in whole:
        for step in note.steps:
            if step.is_flagged:
                source = " ".join(note.document.text[slice(*step.span)].split())[:100]
                entries.append(Entry(_relative(step.file, path), str(step.severity), step.fingerprint, source))
    # One entry a line, in a fixed order, so that changes merge and review well.
    lines = ",".join(f"\n  {json.dumps(entry._asdict(), ensure_ascii=False)}" for entry in sorted(entries))
    write_output({Path(path): f'{{"schema": {SCHEMA}, "baseline": [{lines}\n]}}\n'.encode(errors="backslashreplace")})
    return len(entries)


def _entries(path: str) -> list[Entry]:
    if not os.path.exists(path):
        raise CannotRun(f"{path}: there is no such baseline; make it with --write-baseline")
    try:
        stored = json.loads(file_text(path, "utf-8-sig"))
        if stored["schema"] > SCHEMA:
            raise CannotRun(f"{path}: this baseline is of format {stored['schema']}, which needs a newer derive")
        return [Entry(*(str(entry[name]) for name in Entry._fields)) for entry in stored["baseline"]]
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        place = f"{path}:{error.lineno}" if isinstance(error, json.JSONDecodeError) else path
        raise CannotRun(f"{place}: is not a baseline, or is damaged, as by a merge conflict") from error


def _folder(baseline: str) -> Path:
    return Path(baseline).absolute().parent.resolve()


def _relative(file: str, baseline: str) -> str:
    return Path(os.path.relpath(os.path.realpath(file), _folder(baseline))).as_posix()
