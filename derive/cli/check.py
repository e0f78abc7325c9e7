"""`derive check`: find the wrong lines in a user's notes."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from derive.checking.baseline import Baseline, write_baseline
from derive.checking.cache import usual_folder
from derive.checking.configuration import Configuration, configuration_for
from derive.checking.files import Disk
from derive.checking.fixing import mended_files
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.results import CheckedNote, count_judged
from derive.checking.sources import find_sources, given_sources
from derive.checking.walking import Patterns
from derive.cli import COULD_NOT_RUN, OK, WRONG, complain, natural
from derive.errors import CannotRun
from derive.report.findings.counting import plural
from derive.report.findings.progress import ProgressBar
from derive.report.findings.safe import printable
from derive.writing import replace_files, require_replaceable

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
    add(
        "--strict",
        action=argparse.BooleanOptionalAction,
        help="give status 1 for a warning too, and if nothing was judged",
    )
    add("--given", action="append", default=[], metavar="FILE", help="read macros and declarations from FILE first")
    add("--exclude", action="append", default=[], metavar="GLOB", help="leave out files, as a .gitignore line would")
    add("--baseline", metavar="FILE", help="leave out the findings that FILE records")
    acting = parser.add_mutually_exclusive_group().add_argument
    acting("--write-baseline", metavar="FILE", help="record the present errors and warnings in FILE")
    acting("--fix", action="store_true", help="apply the fixes of errors, then check again")
    acting("--diff", action="store_true", help="only print those fixes, as a patch")
    add("--no-cache", action="store_true", help="check every note afresh")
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
    configuration = configuration_for(arguments.paths)
    if (arguments.fix or arguments.diff) and not all(os.path.isfile(p) or os.path.isdir(p) for p in arguments.paths):
        raise CannotRun("--fix and --diff need files or folders that exist, not standard input")
    if arguments.diff and arguments.format != "text":
        raise CannotRun(f"--diff prints a patch, so it cannot go with --format {arguments.format}")
    if arguments.write_baseline is not None:
        require_replaceable([Path(arguments.write_baseline)])
    if arguments.fix:
        _fix(_notes(arguments, configuration, None), arguments.encoding)
    notes = _notes(arguments, configuration, None if arguments.diff else FORMATS[arguments.format])
    if arguments.diff:
        _print_patch(notes, arguments.encoding)
    if arguments.report is not None:
        from derive.report.findings.page import write_report

        write_report(notes, arguments.report)
    if arguments.write_baseline is not None:
        recorded = write_baseline(arguments.write_baseline, notes)
        _tell(f"Recorded {plural(recorded, 'finding')} in {arguments.write_baseline}.")
        return COULD_NOT_RUN if any(note.failure for note in notes) else OK
    return _status(notes, configuration.strict if arguments.strict is None else arguments.strict)


def _notes(arguments: argparse.Namespace, configuration: Configuration, format: str | None) -> list[CheckedNote]:
    """Checks them, and prints each as it comes if there is a `format`."""
    disk = Disk(arguments.encoding)
    path = arguments.baseline or configuration.baseline
    baseline = Baseline(path) if path and arguments.write_baseline is None else None
    given = given_sources([*configuration.given, *arguments.given], disk)
    sources = find_sources(arguments.paths, disk, [*configuration.exclude, Patterns(_tidied(arguments.exclude), ".")])
    settings = Settings(
        given, arguments.seed, arguments.report is not None, None if arguments.no_cache else usual_folder()
    )
    bar = ProgressBar(len(sources))
    with checking(sources, settings, arguments.jobs, bar.update) as checked, bar.shown():
        new = map(baseline.without_known, checked) if baseline else checked
        if not format:
            return list(new)
        output: Format = resolve_name(format)(arguments.verbose, arguments.explain)
        notes = [_printed(note, output, bar) for note in new]
    print(output.closing(notes), end="", flush=True)
    return notes


def _tidied(globs: Iterable[str]) -> list[str]:
    """A shell completes a name as `./drafts` or as a whole path, and neither is a line of a .gitignore."""
    here = os.path.join(os.getcwd(), "")
    return [re.sub(rf"\A(?:\./|{re.escape(here)})", "/", glob) for glob in globs]


def _fix(notes: Sequence[CheckedNote], encoding: str) -> None:
    mended = mended_files(notes, encoding)
    replace_files({Path(each.file): each.content for each in mended})
    for each in mended:
        _tell(f"Fixed {plural(each.fixes, 'error')} in {each.file}.")


def _print_patch(notes: Sequence[CheckedNote], encoding: str) -> None:
    from derive.report.findings.patch import unified_diff

    mended = mended_files(notes, encoding)
    patch = "".join(unified_diff(each, sys.stdout.isatty()) for each in mended)
    if sys.stdout.isatty():
        print(patch, end="", flush=True)
    else:  # as bytes, so that line ends and encoding are the file's own
        sys.stdout.buffer.write(patch.encode(encoding.removesuffix("-sig"), "replace"))
    for complaint in (line for note in notes for line in (*note.stops, note.failure) if line):
        complain(complaint)
    errors = sum(len(note.errors) for note in notes)
    _tell(f"--fix would mend {sum(each.fixes for each in mended)} of {plural(errors, 'error')}.")


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _status(notes: Sequence[CheckedNote], strict: bool) -> int:
    if any(note.failure for note in notes):
        return COULD_NOT_RUN
    is_judged = count_judged(notes) or any(note.known for note in notes)
    if strict and (any(note.warnings for note in notes) or not is_judged):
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
