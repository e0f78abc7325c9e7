"""The lines of a note round a span, cut to fit a terminal."""

from __future__ import annotations

from typing import NamedTuple

from rich.cells import cell_len

from derive.report.findings.safe import printable

_CUT = "..."
_MOST_LINES = 6


class Row(NamedTuple):
    """One line in three parts. A row without a number stands for lines that are left out."""

    number: int | None
    before: str
    marked: str
    after: str


def excerpt(text: str, start: int, end: int, line: int, width: int) -> list[Row]:
    """`line` is the number of the line that holds `start`."""
    first = text.rfind("\n", max(0, start - 4 * width), start) + 1 or max(0, start - 4 * width)
    before = text[first:start]
    after = text[end : end + 4 * width].partition("\n")[0]
    lines = text[start:end].split("\n")
    rows = []
    for index, whole in enumerate(lines):
        indent = whole[: len(whole) - len(whole.lstrip())] if index else ""
        parts = (indent if index else before, whole[len(indent) :], after if index == len(lines) - 1 else "")
        rows.append(_fitted(Row(line + index, *(printable(part.replace("\t", "    ")) for part in parts)), width))
    if len(rows) > _MOST_LINES:
        rows[_MOST_LINES // 2 : -(_MOST_LINES // 2 - 1)] = [Row(None, "", "", "")]
    return rows


def _fitted(row: Row, width: int) -> Row:
    """The marked part has first call on the width. What is left goes to its two sides, the nearest text first."""
    marked = row.marked
    room = width - min(cell_len(row.before), 12) - min(cell_len(row.after), len(_CUT))
    if cell_len(marked) > room:
        half = (room - len(_CUT)) // 2
        marked = _head(marked, half) + _CUT + _head(marked[::-1], half)[::-1]
    room = width - cell_len(marked)
    before = ending(row.before, room - min(cell_len(row.after), max(len(_CUT), room // 3)))
    return Row(row.number, before, marked, _shortened(row.after, room - cell_len(before)))


def ending(text: str, width: int) -> str:
    return _shortened(text[::-1], width)[::-1]


def _shortened(text: str, width: int) -> str:
    return text if cell_len(text) <= width else _head(text, width - len(_CUT)) + _CUT


def _head(text: str, width: int) -> str:
    for index, character in enumerate(text):
        width -= cell_len(character)
        if width < 0:
            return text[:index]
    return text
