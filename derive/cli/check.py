"""`derive check`: find the wrong lines in a user's notes."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from derive.checking.files import Disk
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.results import CheckedNote, count_judged
from derive.checking.sources import find_sources, given_sources
from derive.cli import COULD_NOT_RUN, OK, WRONG, complain, natural
from derive.errors import CannotRun
from derive.report.findings.progress import ProgressBar
from derive.writing import require_replaceable

# Named, not imported, so that the workers are under way while a format's libraries load.
FORMATS = {
    "text": "derive.report.findings.terminal:Terminal",
    "json": "derive.report.findings.machine:Json",
    "github": "derive.report.findings.machine:GitHub",
    "sarif": "derive.report.findings.machine:Sarif",
}
_SHIELD = "\0"  # which no argument can hold


class Format(Protocol):
    def note(self, note: CheckedNote) -> str:
        """What to print as soon as this note is checked."""

    def closing(self, notes: Sequence[CheckedNote]) -> str:
        """What to print last."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    paths = "a .md, .tex, .ipynb or text file, a folder, or - for standard input"
    add("paths", nargs="+", type=lambda word: word.removeprefix(_SHIELD), metavar="PATH", help=paths)
    add("--format", choices=FORMATS, default="text", help="how to print the findings (default: text)")
    add("-v", "--verbose", action="store_true", help="list every link, with what would settle an undecided one")
    add("--explain", action="store_true", help="show how each finding was read, and what was weighed")
    add("--strict", action="store_true", help="give status 1 for a warning too, and if nothing was judged")
    add("--given", action="append", default=[], metavar="FILE", help="read macros and declarations from FILE first")
    add("--report", metavar="OUT.html", help="also write the notes as one page, with each link marked by its verdict")
    add("--encoding", default="utf-8", metavar="NAME", help="the files' encoding, such as gb18030 (default: utf-8)")
    add("-j", "--jobs", type=natural, metavar="N", help="how many files to check at once (default: one a core)")
    add("--seed", type=natural, default=0, metavar="N", help="the seed of the random trials (default: 0)")


def shielded(words: Sequence[str]) -> list[str]:
    """All after `--` are paths. argparse forgets that when options and paths may be mixed."""
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *(_SHIELD + word for word in words[end + 1 :])]


def run(arguments: argparse.Namespace) -> int:
    if arguments.report is None:
        return _check(arguments)
    _require_place_for(arguments.report, [*arguments.given, *arguments.paths])
    try:
        return _check(arguments)
    except (CannotRun, KeyboardInterrupt, OSError):
        if os.path.exists(arguments.report):
            complain(f"{arguments.report} was not brought up to date: it is from an earlier run")
        raise


def _check(arguments: argparse.Namespace) -> int:
    disk = Disk(arguments.encoding)
    given = given_sources(arguments.given, disk)
    sources = find_sources(arguments.paths, disk)
    settings = Settings(given, arguments.seed, blocks=arguments.report is not None)
    bar = ProgressBar(len(sources))
    with checking(sources, settings, arguments.jobs, bar.update) as checked, bar.shown():
        new_format: Callable[[bool, bool], Format] = resolve_name(FORMATS[arguments.format])
        output = new_format(arguments.verbose, arguments.explain)
        notes = [_printed(note, output, bar) for note in checked]
    sys.stdout.write(output.closing(notes))
    sys.stdout.flush()
    if arguments.report is not None:
        from derive.report.findings.page import write_report

        write_report(notes, arguments.report)
    return _status(notes, arguments.strict)


def _status(notes: Sequence[CheckedNote], strict: bool) -> int:
    if any(note.failure for note in notes):
        return COULD_NOT_RUN
    if strict and (any(note.warnings for note in notes) or not count_judged(notes)):
        return WRONG
    return WRONG if any(note.errors for note in notes) else OK


def _printed(note: CheckedNote, output: Format, bar: ProgressBar) -> CheckedNote:
    text = output.note(note)
    complaints = [*note.stops, note.failure] if note.failure else note.stops
    if text or complaints:
        with bar.hidden():
            print(text, end="", flush=True)
            for complaint in complaints:
                complain(complaint)
    return note


def _require_place_for(report: str, inputs: Iterable[str]) -> None:
    # `--report *.md` would otherwise write over the first note.
    if not report.lower().endswith((".html", ".htm")):
        raise CannotRun(f"--report {report}: the name must end in .html")
    if os.path.exists(report) and any(os.path.exists(path) and os.path.samefile(path, report) for path in inputs):
        raise CannotRun(f"--report {report}: is one of the files to check")
    require_replaceable([Path(report)])
