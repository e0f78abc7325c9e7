"""Putting fixes into files. Every byte outside a fix stays as it was."""

from __future__ import annotations

import codecs
import json
import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from derive.checking.results import CheckedNote, CheckedStep
from derive.errors import CannotRun
from derive.reader.source.files import with_line_feeds

_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{},:]')
_JSON_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)


class Edit(NamedTuple):
    start: int
    end: int
    new: str


class Mended(NamedTuple):
    """One file's text before and after its fixes, and the bytes to write."""

    file: str
    old: str
    new: str
    content: bytes
    fixes: int


def mended_files(notes: Sequence[CheckedNote], encoding: str) -> list[Mended]:
    """Only the fixes of errors are sure."""
    fixes: defaultdict[str, list[tuple[CheckedStep, str]]] = defaultdict(list)
    for note in notes:
        for step in note.errors:
            if step.fix is not None:
                fixes[step.file].append((step, note.document.text[slice(*step.span)]))
    return [_mended(file, steps, encoding) for file, steps in fixes.items()]


def _mended(file: str, steps: list[tuple[CheckedStep, str]], encoding: str) -> Mended:
    data = Path(file).read_bytes()
    encoding = _exact(encoding, data)
    changed = CannotRun(f"{file}: changed while it was being checked, so nothing was fixed")
    try:
        old = data.decode(encoding)
        fixes = sorted(_edits(old, step, source) for step, source in steps)
    except (ValueError, LookupError):
        raise changed from None
    if old.encode(encoding) != data:
        raise CannotRun(f"{file}: cannot be written back as the same {encoding}, so nothing was fixed")
    pieces, done, count = [], 0, 0
    for edits in fixes:
        if edits[0].start >= done:  # of two that overlap, the second waits for the next run
            count += 1
            for edit in edits:
                pieces += [old[done : edit.start], edit.new]
                done = edit.end
    new = "".join([*pieces, old[done:]])
    try:
        return Mended(file, old, new, new.encode(encoding), count)
    except UnicodeError:
        raise CannotRun(f"{file}: a fix cannot be written in {encoding}, so nothing was fixed") from None


def _exact(encoding: str, data: bytes) -> str:
    """The codec that leaves a byte order mark in the text, and adds none."""
    name = codecs.lookup(encoding).name
    if name in ("utf-16", "utf-32"):
        return name + ("-be" if data.startswith("\ufeff".encode(f"{name}-be")) else "-le")
    return name.removesuffix("-sig")


def _edits(text: str, step: CheckedStep, source: str) -> list[Edit]:
    if not step.cell:
        return [edit_for(text, step, source)]
    # Where each character of the cell is spelt in the notebook's JSON.
    spelt = [found for span in _cell_strings(text, step.cell) for found in _JSON_CHARACTER.finditer(text, *span)]
    edit = edit_for("".join(json.loads(f'"{found[0]}"') for found in spelt), step, source)
    new = json.dumps(edit.new, ensure_ascii=text.isascii())[1:-1]
    start = spelt[edit.start].start() if edit.end > edit.start or not edit.start else spelt[edit.start - 1].end()
    return [Edit(start, start, new), *(Edit(*found.span(), "") for found in spelt[edit.start : edit.end])]


def edit_for(text: str, step: CheckedStep, source: str) -> Edit:
    """The least change that makes a step's fix. Raises `ValueError` or `IndexError` if `source` is not at its place."""
    starts = [int(text.startswith("\ufeff")), *(found.end() for found in re.finditer(r"\r\n?|\n", text))]
    start, end = starts[step.line - 1] + step.column - 1, starts[step.end_line - 1] + step.end_column - 1
    old = text[start:end]
    if with_line_feeds(old) != source:
        raise ValueError("the text has changed")
    line_end = re.search(r"\r\n?|\n", text[start:])
    new = with_line_feeds(step.fix or "").replace("\n", line_end[0] if line_end else "\n")
    head = common_start(old, new)
    tail = common_start(old[head:][::-1], new[head:][::-1])
    return Edit(start + head, end - tail, new[head : len(new) - tail])


def common_start(first: Sequence[str], second: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(operator.eq, first, second))))


def _cell_strings(notebook: str, cell: int) -> Iterator[tuple[int, int]]:
    """The insides of the strings that make a cell's source."""
    path: list[str | int | None] = []  # None stands for a key that is yet to come
    for found in _JSON_TOKEN.finditer(notebook):
        match found[0]:
            case "{" | "[":
                path.append(None if found[0] == "{" else 0)
            case "}" | "]":
                path.pop()
            case ",":
                path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
            case ":":
                pass
            case string if path[-1] is None:
                path[-1] = json.loads(string)
            case _ if path[:3] == ["cells", cell - 1, "source"]:
                yield found.start() + 1, found.end() - 1
