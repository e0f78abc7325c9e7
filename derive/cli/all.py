"""`derive all`: derive every result afresh, and write the study guide."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
from pathlib import Path

from derive.cli import OK, WRONG, natural
from derive.errors import CannotRun
from derive.report.guide.files import prepare, publish

# Each format and the file that a reader opens, the likeliest first.
FORMATS = {"html": "index.html", "pdf": "guide.pdf", "latex": "guide.tex", "json": "results.json"}
MOST_JOBS = 4  # with more, the run would only wait for the figures and the longest chapter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default=Path("reports"), metavar="DIR", help="where to write (default: reports)")
    add(
        "--format",
        type=_formats,
        default="html,latex,json",
        metavar="LIST",
        help="any of html, latex, json and pdf, with commas between; pdf needs pdflatex (default: html,latex,json)",
    )
    add("--seed", type=natural, default=0, metavar="N", help="of the random data (default: 0)")
    add("-j", "--jobs", type=natural, metavar="N", help="how many chapters to derive at once (default: one a core)")


def run(arguments: argparse.Namespace) -> int:
    if "pdf" in arguments.format and not shutil.which("pdflatex"):
        raise CannotRun("--format pdf needs pdflatex on the PATH; install TeX Live, or use --format latex")
    prepare(arguments.out, [FORMATS[format] for format in sorted(arguments.format)])

    from derive.report.guide.editions import CHINESE_FOLDER
    from derive.report.guide.loading import load_guide
    from derive.report.guide.writing import foreseen, make_book, render, summary

    guide = load_guide(arguments.seed)
    prepare(arguments.out, foreseen(guide, arguments.format))
    jobs = min(arguments.jobs or os.cpu_count() or 1, MOST_JOBS)
    book = make_book(guide, arguments.format, jobs, _tell)
    publish(arguments.out, render(book, arguments.format, _tell))
    first, *others = (arguments.out / name for format, name in FORMATS.items() if format in arguments.format)
    if "html" in arguments.format:
        others.insert(0, arguments.out / CHINESE_FOLDER / FORMATS["html"])
    print(*summary(book), sep="\n")
    if others:
        print("Also wrote", ", ".join(map(str, others)))
    print("Open", first.absolute())
    return WRONG if book.failures else OK


def _tell(progress: str) -> None:
    print(progress, file=sys.stderr, flush=True)


def _formats(text: str) -> set[str]:
    names = [name.strip().lower() for name in text.split(",")]
    if unknown := [name for name in names if name not in FORMATS]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(FORMATS)}")
    return set(names)
