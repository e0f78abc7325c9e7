"""The rows of a display: which are numbered, what they are called, and where text interrupts them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.reader.source.document import Formula

OPENERS = {"{", r"\left", r"\begin"}
CLOSERS = {"}", r"\right", r"\end"}
_ONE_NUMBER = {"equation", "multline", "dmath"}
_NUMBERED = {"align", "alignat", "flalign", "gather", "eqnarray", "IEEEeqnarray", *_ONE_NUMBER}
_WRAPPER = re.compile(r"\\begin ?\{(\w+)(\*?)\}")


class Row(NamedTuple):
    """Ranges are of the formula's tokens. `cells` are its own `&` signs, and `text` is an `\\intertext` before it."""

    tokens: range
    cells: list[int]
    text: range | None
    labels: list[str]
    tag: str | None
    is_numbered: bool


class Display(NamedTuple):
    """`environment` is the one that wraps all the rows, if any does."""

    environment: str
    rows: list[Row]


def display_of(formula: Formula) -> Display:
    words = [token.text for token in formula.tokens]
    wrapper = _WRAPPER.match("".join(words[:20]))
    if not wrapper or _end_of_group(words, 0) < len(words) - len(wrapper[1] + wrapper[2]) - 3:
        return Display("", list(_rows(words, range(len(words)), False, is_one=False)))
    name, is_numbered = wrapper[1], wrapper[1] in _NUMBERED and not wrapper[2]
    inside = range(words.index("}") + 1, _end_of_group(words, 0))
    if name.startswith(("alignat", "IEEE")) and "{" in words[inside.start : inside.start + 2]:
        inside = range(_end_of_group(words, words.index("{", inside.start)) + 1, inside.stop)
    if name not in _NUMBERED:
        return Display("", list(_rows(words, range(len(words)), False, is_one=True)))
    return Display(name, list(_rows(words, inside, is_numbered, name in _ONE_NUMBER)))


def _rows(words: Sequence[str], inside: range, is_numbered: bool, is_one: bool) -> Iterator[Row]:
    start, depth, text = inside.start, 0, None
    cells: list[int] = []
    for index in inside:
        if index < start:
            continue
        if depth == 0 and words[index] in (r"\intertext", r"\shortintertext") and "{" in words[index : index + 3]:
            if "".join(words[start:index]).strip():
                yield _row(words, range(start, index), cells, text, is_numbered)
            opening = words.index("{", index)
            text, cells = range(opening + 1, _end_of_group(words, opening)), []
            start = text.stop + 1
            continue
        depth += (words[index] in OPENERS) - (words[index] in CLOSERS)
        if depth == 0 and words[index] == "&":
            cells.append(index)
        elif depth == 0 and words[index] == "\\\\" and not is_one:
            yield _row(words, range(start, index), cells, text, is_numbered)
            spacing = re.match(r"\*?(?:\[[-\d. ]+[a-z]{2}\])?", "".join(words[index + 1 : index + 12]))
            start, cells, text = index + 1 + (spacing.end() if spacing else 0), [], None
    if text or "".join(words[start : inside.stop]).strip():
        yield _row(words, range(start, inside.stop), cells, text, is_numbered)


def _row(words: Sequence[str], tokens: range, cells: list[int], text: range | None, is_numbered: bool) -> Row:
    own = words[tokens.start : tokens.stop]
    source = "".join(own)
    tags = re.findall(r"\\tag\*? ?\{((?:[^{}]|\{[^{}]*\})*)\}", source)
    is_numbered = is_numbered and not tags and not {r"\nonumber", r"\notag"} & set(own)
    return Row(
        tokens,
        cells,
        text,
        re.findall(r"\\label ?\{([^{}]*)\}", source),
        tags[0] if len(tags) == 1 else None,
        is_numbered,
    )


def _end_of_group(words: Sequence[str], start: int) -> int:
    depth = 0
    for index in range(start, len(words)):
        depth += (words[index] in OPENERS) - (words[index] in CLOSERS)
        if depth == 0:
            return index
    return len(words)
