"""`derive practice [ID]`: the student types each next line of a derivation, and the judge answers."""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Collection
from typing import TYPE_CHECKING

from derive.cli import OK, natural
from derive.cli.show import unknown_id
from derive.report.findings.safe import printable

if TYPE_CHECKING:
    from derive.tutor.dialogue import Dialogue

FIRST_CHOICE = "normal-equation"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", nargs="?", metavar="ID", help="a result or a chapter; without one, you choose from a list"
    )
    parser.add_argument("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")
    parser.epilog = "At the prompt, type the next line, or hint, answer or quit."


def run(arguments: argparse.Namespace) -> int:
    from derive.report.guide.loading import load_guide
    from derive.tutor.dialogue import Dialogue, Quit

    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    guide, dialogue = load_guide(arguments.seed), Dialogue(arguments.seed)
    choices = {chapter.id: [result.id for result in chapter.results] for chapter in guide.chapters}
    choices |= {id: [id] for id in guide.results}
    if arguments.id is not None and arguments.id not in choices:
        raise unknown_id(arguments.id, choices)
    try:
        if arguments.id is None:
            dialogue.terminal.contents(guide.chapters)
        for id in choices[arguments.id or _chosen(dialogue, choices)]:
            dialogue.practise(guide.work(id))
            dialogue.terminal.line()
    except Quit:
        dialogue.close(finished=False)
    else:
        dialogue.close(finished=True)
    return OK


def _chosen(dialogue: Dialogue, choices: Collection[str]) -> str:
    from derive.tutor.dialogue import COMMANDS, Quit

    while (id := dialogue.ask(f"Which one? [{FIRST_CHOICE}] ") or FIRST_CHOICE) not in choices:
        if COMMANDS.get(id.lower()) == "quit":
            raise Quit
        dialogue.terminal.line(printable(str(unknown_id(id[:80], choices))))
    dialogue.terminal.line()
    return id
