"""Python source, laid out to be read."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence

WIDTH = 88  # before the indentation of loops
INDENT = "    "


def indented(blocks: Iterable[str]) -> list[str]:
    return [textwrap.indent(block, INDENT) for block in blocks]


def comment(words: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in words)
    return textwrap.fill(printable, WIDTH, initial_indent="# ", subsequent_indent="#   ", break_long_words=False)


def assigned(target: str, value: str) -> str:
    return fitted(f"{target} = ", value)


def fitted(start: str, value: str) -> str:
    if len(start + value) <= WIDTH:
        return start + value
    return "\n".join([f"{start}(", *indented(_lines(value)), ")"])


def listed(target: str, items: Sequence[str]) -> str:
    line = f"{target} = [{', '.join(items)}]  # each is zero"
    if len(line) <= WIDTH:
        return line
    rows = [row for item in items for row in _lines(f"{item},")]
    return "\n".join([f"{target} = [  # each is zero", *indented(rows), "]"])


def _lines(value: str) -> Iterator[str]:
    """Each line breaks where the fewest brackets are open, and by choice before a sum's next term or a loop."""
    room = WIDTH - len(INDENT)
    while len(value) > room:
        depth, breaks = 0, []
        for place, letter in enumerate(value[:room]):
            depth += (letter in "([") - (letter in ")]")
            ahead = value[place:]
            if place > len(INDENT) and ahead.startswith((" + ", " - ", " for ", " * ", " / ")):
                breaks.append((depth, ahead[1] in "*/", -place))
            elif letter == " " and value[place - 1] == ",":
                breaks.append((depth, False, -place))
        if not breaks:
            break
        place = -min(breaks)[2]
        yield value[:place]
        value = value[place + 1 :]
    yield value
