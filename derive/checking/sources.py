"""Which files to check."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from derive.errors import CannotRun
from derive.reader.source.files import MARKUPS, file_text, read_text, stream_text

STANDARD_INPUT = "-"
_NOTE_SUFFIXES = tuple(suffix for suffix in MARKUPS if suffix != ".sty")
_OTHER_PEOPLES_FOLDERS = {"node_modules", "site-packages", "__pycache__"}


@dataclass(frozen=True)
class Source:
    """A note to check: its `text`, or the file `name` if that is None, or the `failure` to find it."""

    name: str
    text: str | None = None
    encoding: str = "utf-8"
    failure: str | None = None

    def read(self) -> str:
        if self.failure:
            raise CannotRun(self.failure)
        return file_text(self.name, self.encoding) if self.text is None else self.text


def find_sources(paths: Iterable[str], encoding: str) -> list[Source]:
    """In the order given, and each folder's notes by name. A file that is named twice is checked once."""
    _require_known(encoding)
    sources: dict[str, Source] = {}
    for path in dict.fromkeys(paths):
        is_folder = path != STANDARD_INPUT and os.path.isdir(path)
        for source in _in_folder(path, encoding) if is_folder else [_one(path, encoding)]:
            sources.setdefault(os.path.abspath(source.name), source)
    return list(sources.values())


def given_sources(paths: Iterable[str], encoding: str) -> tuple[Source, ...]:
    """Every note depends on these, so one that cannot be read stops the run."""
    _require_known(encoding)
    sources = tuple(Source(path, _one(path, encoding).read()) for path in paths)
    for source in sources:
        read_text(source.read(), source.name)
    return sources


def _require_known(encoding: str) -> None:
    try:
        "".encode(encoding)
    except (LookupError, ValueError) as error:
        raise CannotRun(f"--encoding: {encoding} is not a text encoding") from error


def _one(path: str, encoding: str) -> Source:
    """A pipe is read now, since it can be read only once and may never end."""
    try:
        if path == STANDARD_INPUT:
            return Source(path, stream_text(sys.stdin.buffer, path, encoding) if sys.stdin else "")
        return Source(path, None if os.path.isfile(path) else file_text(path, encoding), encoding)
    except CannotRun as error:
        return Source(path, failure=str(error))


def _in_folder(top: str, encoding: str) -> list[Source]:
    found = list(_walk(top, encoding))
    return found or [Source(top, failure=f"{top}: holds no notes ({', '.join(_NOTE_SUFFIXES)})")]


def _walk(top: str, encoding: str) -> Iterator[Source]:
    unreadable: list[OSError] = []
    for folder, folders, files in os.walk(top, onerror=unreadable.append):
        folders[:] = sorted(name for name in folders if _may_hold_notes(folder, name))
        for name in sorted(files):
            path = os.path.join(folder, name)
            is_device = os.path.exists(path) and not os.path.isfile(path)
            if name.lower().endswith(_NOTE_SUFFIXES) and not name.startswith(".") and not is_device:
                yield Source(path, encoding=encoding)
    for error in unreadable:
        yield Source(error.filename, failure=f"{error.filename}: {error.strerror}")


def _may_hold_notes(parent: str, name: str) -> bool:
    is_environment = os.path.exists(os.path.join(parent, name, "pyvenv.cfg"))
    return not (name.startswith(".") or name in _OTHER_PEOPLES_FOLDERS or is_environment)
