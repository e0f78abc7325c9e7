"""`derive show ID`: one derivation, judged step by step."""

from __future__ import annotations

import argparse
from collections.abc import Collection
from difflib import get_close_matches

from derive.cli import OK, WRONG, natural
from derive.errors import CannotRun


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a result or a chapter, as `derive list` names it")
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")


def run(arguments: argparse.Namespace) -> int:
    from derive.report.guide.loading import load_guide
    from derive.report.guide.terminal import Terminal

    guide = load_guide(arguments.seed)
    choices = {chapter.id: [result.id for result in chapter.results] for chapter in guide.chapters}
    choices |= {id: [id] for id in guide.results}
    if arguments.id not in choices:
        raise unknown_id(arguments.id, choices)
    terminal = Terminal()
    for place, id in enumerate(choices[arguments.id]):
        if place:
            terminal.line()
        terminal.result(guide.work(id))
    return OK if all(guide.work(id).verdict.holds for id in choices[arguments.id]) else WRONG


def unknown_id(id: str, known: Collection[str]) -> CannotRun:
    """Ids that contain what was typed are nearer than those that only look like it."""
    typed = id.strip().lower()
    containing = [each for each in known if typed and typed in each]
    nearest = containing[:3] or get_close_matches(typed, list(known), n=1, cutoff=0.4)
    hint = f"did you mean {' or '.join(nearest)}?" if nearest else "`derive list` names them all"
    return CannotRun(f"no result is called {id!r}; {hint}")
