"""`derive practice [ID]`: the student types each next line of a derivation, and the judge answers."""

from __future__ import annotations

import argparse
import io
import sys
from typing import TYPE_CHECKING

from derive.cli import OK, natural
from derive.cli.show import chosen
from derive.errors import CannotRun
from derive.report.findings.safe import printable

if TYPE_CHECKING:
    from derive.derivation import Guide
    from derive.tutor.dialogue import Dialogue

FIRST_CHOICE = "normal-equation"
LONGEST_ID = 80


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
    try:
        for id in _asked_for(guide, dialogue) if arguments.id is None else chosen(guide, arguments.id):
            dialogue.practise(guide.work(id))
            dialogue.terminal.line()
    except Quit:
        dialogue.close(finished=False)
    else:
        dialogue.close(finished=True)
    return OK


def _asked_for(guide: Guide, dialogue: Dialogue) -> list[str]:
    dialogue.terminal.contents(guide.chapters)
    while True:
        name = dialogue.ask(f"Which one? [{FIRST_CHOICE}] ") or FIRST_CHOICE
        try:
            return chosen(guide, name[:LONGEST_ID])
        except CannotRun as unknown:
            dialogue.terminal.line(printable(str(unknown)))
