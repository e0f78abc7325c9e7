"""`derive show ID`: one derivation, judged step by step."""

from __future__ import annotations

import argparse
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import TYPE_CHECKING

from derive.cli import OK, WRONG, natural
from derive.errors import CannotRun

if TYPE_CHECKING:
    from derive.derivation import Chapter, Guide, Result


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a result or a chapter, by its name or number in `derive list`")
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from derive.report.guide.loading import load_guide
    from derive.report.guide.terminal import Terminal

    guide = load_guide(arguments.seed)
    ids = chosen(guide, arguments.id)
    terminal = Terminal()
    for place, id in enumerate(ids):
        if place:
            terminal.line()
        terminal.result(guide.work(id))
    return OK if all(guide.work(id).verdict.holds for id in ids) else WRONG


def chosen(guide: Guide, name: str) -> list[str]:
    """The results that a user means by the id or number of a result or a chapter."""
    from derive.derivation import numbers

    by_id = {chapter.id: [result.id for result in chapter.results] for chapter in guide.chapters}
    by_number = {str(number): ids for number, ids in enumerate(by_id.values(), 1)}
    by_id |= {id: [id] for id in guide.results}
    by_number |= {number: [id] for id, number in numbers(guide.chapters).items()}
    if found := by_id.get(name) or by_number.get(name):
        return found
    entries: list[Chapter | Result] = [*guide.chapters, *guide.results.values()]
    raise _unknown_id(name, {entry.id: [entry.title, entry.chinese, *entry.aliases] for entry in entries})


def _unknown_id(id: str, known: Mapping[str, Sequence[str]]) -> CannotRun:
    """An id that contains what was typed is nearest, then one whose other names do, then one that looks like it."""
    typed = id.strip().lower()
    containing = [each for each in known if typed and typed in each] or [
        each for each, names in known.items() if typed and any(typed in name.lower() for name in names)
    ]
    nearest = containing[:3] or get_close_matches(typed, list(known), n=1, cutoff=0.4)
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else "`derive list` names them all"
    return CannotRun(f"no result is called {id!r}; {hint}")
