"""Python source, laid out to be read."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

WIDTH = 88  # before the indentation of a loop or a function
INDENT = "    "
# Where a line may break, the loosest first. A comma stays on its line, and anything else starts the next.
JOINTS = ((" for ", " if "), (", ",), (" + ", " - "), (" * ", " / "))


def indented(blocks: Iterable[str]) -> list[str]:
    return [textwrap.indent(block, INDENT) for block in blocks]


def comment(words: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in words)
    return textwrap.fill(printable, WIDTH, initial_indent="# ", subsequent_indent="#   ", break_long_words=False)


def assigned(target: str, value: str) -> str:
    return fitted(f"{target} = ", value)


def fitted(start: str, value: str) -> str:
    """A statement that ends in the expression `value`."""
    if len(start + value) <= WIDTH:
        return start + value
    if len(_pieces(value)) > 1 and len(value) > WIDTH - len(INDENT):
        value = f"({value})"
    elif len(value) <= WIDTH - len(INDENT):
        return f"{start}(\n{INDENT}{value}\n)"
    return "\n".join(_opened(start + value, WIDTH))


def listed(target: str, items: Sequence[str], remark: str) -> str:
    line = f"{target} = [{', '.join(items)}]  # {remark}"
    if len(line) <= WIDTH:
        return line
    rows = [row for item in items for row in _lines(item + "," * (len(items) > 1), WIDTH - len(INDENT))]
    return "\n".join([f"{target} = [  # {remark}", *indented(rows), "]"])


def _lines(source: str, room: int) -> list[str]:
    """Source that stands within brackets, as lines that are as full as they can be."""
    pieces = _pieces(source)
    if len(source) <= room or len(pieces) == 1:
        return _opened(source, room)
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if len(f"{lines[-1]} {piece}") <= room:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return [part for line in lines for part in _lines(line, room)]


def _opened(source: str, room: int) -> list[str]:
    """With the content of its widest brackets on lines of its own, if it is too long."""
    outside = [place for place, depth in enumerate(_depths(source)) if depth == 0]
    start, end = max(pairwise(outside), key=lambda pair: pair[1] - pair[0], default=(0, 0))
    if len(source) <= room or end - start < 2:
        return [source]
    return [source[: start + 1], *indented(_lines(source[start + 1 : end], room - len(INDENT))), source[end:]]


def _pieces(source: str) -> list[str]:
    """The source, cut at its loosest joints outside brackets."""
    outside = [place for place, depth in enumerate(_depths(source)) if depth == 0]
    for joints in JOINTS:
        if cuts := [place + (", " in joints) for place in outside if source.startswith(joints, place)]:
            return [source[start:end].strip() for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    return [source]


def _depths(source: str) -> Iterator[int]:
    """How many brackets are open round each character. A bracket itself stands outside."""
    depth = 0
    for letter in source:
        depth -= letter in ")]"
        yield depth
        depth += letter in "(["
