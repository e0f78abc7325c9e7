"""Checking whole notes, in worker processes that can be stopped. This process loads neither SymPy nor NumPy."""

from __future__ import annotations

import os
from collections.abc import Iterable

from derive.checking.files import Disk
from derive.checking.pool import checking
from derive.checking.protocol import Settings
from derive.checking.results import CheckedNote, CheckedStep
from derive.checking.sources import Source, find_sources, given_sources
from derive.errors import CannotRun

__all__ = ["CheckedNote", "CheckedStep", "check_files", "check_text"]

Path = str | os.PathLike[str]


def check_files(
    *paths: Path, given: Iterable[Path] = (), encoding: str = "utf-8", seed: int = 0, jobs: int | None = None
) -> list[CheckedNote]:
    """Check files and folders, as `derive check` does. A file that cannot be checked has a `failure`."""
    settings = Settings(given_sources(_names(given), Disk(encoding)), seed)
    with checking(find_sources(_names(paths), Disk(encoding)), settings, jobs) as notes:
        return list(notes)


def check_text(text: str, name: str = "notes.md", *, given: Iterable[Path] = (), seed: int = 0) -> CheckedNote:
    """Check one note. The extension of `name` tells its format. Raises `CannotRun` if it cannot be checked."""
    settings = Settings(given_sources(_names(given), Disk()), seed)
    with checking([Source(name, text)], settings) as notes:
        note = next(notes)
    if note.failure:
        raise CannotRun(note.failure)
    return note


def _names(paths: Iterable[Path]) -> list[str]:
    return [os.fspath(path) for path in paths]
