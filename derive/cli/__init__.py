"""The command line.

A command is a row of `COMMANDS` and a module of the same name with two functions: `add_arguments(parser)`, and
`run(arguments)`, which returns the exit status or raises `CannotRun`. Only the chosen command's module is imported, and
it imports the mathematics inside `run`, so that `--help` stays quick. A third function, `shielded(words)`, may change
the words before they are parsed.
"""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from derive.errors import CannotRun
from derive.limits import ONE_BLAS_THREAD
from derive.report.findings.safe import printable
from derive.version import VERSION

COMMANDS = {
    "all": "derive every result, and write the study guide",
    "list": "list the guide's results",
    "show": "derive one result, or one chapter, in the terminal",
    "errata": "show the wrong lines of the guide's notes, each with its evidence",
    "check": "find the wrong lines in your own notes",
    "lsp": "serve the findings of `check` to an editor, by the Language Server Protocol",
    "diff": "differentiate a formula, and prove the answer",
    "practice": "work through a derivation of the guide, typing each next line",
}

OK, WRONG, COULD_NOT_RUN = 0, 1, 2
# What a shell reports for a program that SIGINT or SIGPIPE ended.
INTERRUPTED, PIPE_CLOSED = 130, 141


def main(words: Sequence[str] | None = None) -> int:
    os.environ.update(ONE_BLAS_THREAD)
    sys.stderr = sys.stderr or io.StringIO()
    if sys.stdout is None:
        complain("standard output is closed; to drop the results, send them to " + os.devnull)
        return COULD_NOT_RUN
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(sys.argv[1:] if words is None else words)
        finally:
            sys.stdout.flush()
    except CannotRun as error:
        complain(str(error))
        return COULD_NOT_RUN
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return PIPE_CLOSED
    except OSError as error:  # such as a full disk under standard output
        _drop_output()
        complain(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
        return COULD_NOT_RUN


def complain(message: str) -> None:
    print(f"derive: {printable(message)}", file=sys.stderr)


def natural(text: str) -> int:
    """An option's type: 0, 1, 2, ..."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    return int(text)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise CannotRun(f"{message} (see `{self.prog} --help`)")


def _run(words: Sequence[str]) -> int:
    parser = _Parser(
        prog="derive",
        description="Checks the derivations in machine-learning notes, and proves a study guide of them.",
        epilog="Exit status: 0 nothing is wrong; 1 something is wrong in the mathematics; 2 could not run.",
    )
    parser.add_argument("--version", action="version", version=f"derive {VERSION}")
    listing = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        listing.add_parser(name, help=summary)
    if not words:
        parser.print_help(sys.stderr)
        return COULD_NOT_RUN
    if words[0] not in COMMANDS:
        parser.parse_args(words[:1])  # prints the help or the version, or names the mistake
    command = import_module(f"derive.cli.{words[0]}")
    summary = COMMANDS[words[0]]
    parser = _Parser(prog=f"derive {words[0]}", description=f"{summary[0].upper()}{summary[1:]}.")
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(getattr(command, "shielded", tuple)(words[1:])))
    return status


def _drop_output() -> None:
    """Python flushes standard output as it exits, which would fail once more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
