"""The notes in a folder, without what git or the user leaves out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pathspec import GitIgnoreSpec

from derive.errors import CannotRun
from derive.reader.source.files import MARKUPS

NOTE_SUFFIXES = tuple(suffix for suffix in MARKUPS if suffix != ".sty")
_OTHER_PEOPLES_FOLDERS = {"node_modules", "site-packages", "__pycache__"}


class Patterns:
    """Lines as in a .gitignore file that lies in `folder`."""

    def __init__(self, lines: Iterable[str], folder: str | Path) -> None:
        self._folder = Path(os.path.abspath(folder))
        try:
            self._spec = GitIgnoreSpec.from_lines(lines)
        except ValueError as error:
            raise CannotRun(f"cannot exclude files by this pattern: {error}") from error

    def verdict(self, path: str | Path, is_folder: bool = False) -> bool | None:
        """True to leave the path out, False to take it back in, and None if no line names it."""
        path = Path(os.path.abspath(path))
        if path == self._folder:
            return None
        inside = path.relative_to(self._folder if path.is_relative_to(self._folder) else path.anchor)
        return self._spec.check_file(inside.as_posix() + "/" * is_folder).include


def is_left_out(path: str | Path, patterns: Sequence[Patterns], is_folder: bool = False) -> bool:
    """The last patterns that name the path decide."""
    verdicts = (each.verdict(path, is_folder) for each in reversed(patterns))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def notes_in(top: str, excluded: Sequence[Patterns]) -> Iterator[str | OSError]:
    """By name, and a folder's files before its folders. A link to a folder is followed, once."""
    ignored = _ignored_above(Path(os.path.abspath(top)))
    # The user asked for this very folder, even if git ignores it.
    yield from _walk(top, [] if is_left_out(top, ignored, True) else ignored, excluded, set())


def _walk(
    folder: str, ignored: list[Patterns], excluded: Sequence[Patterns], seen: set[Path]
) -> Iterator[str | OSError]:
    real = Path(os.path.realpath(folder))
    if real in seen or (os.path.islink(folder) and any(other.is_relative_to(real) for other in seen)):
        return
    seen.add(real)
    ignored = [*ignored, *_gitignore(Path(folder))]
    try:
        paths = [os.path.join(folder, name) for name in os.listdir(folder) if not name.startswith(".")]
    except OSError as error:
        yield error
        return
    for is_folder, _, path in sorted((os.path.isdir(path), os.path.islink(path), path) for path in paths):
        if is_left_out(path, ignored, is_folder) or is_left_out(path, excluded, is_folder):
            continue
        if is_folder and _may_hold_notes(path):
            yield from _walk(path, ignored, excluded, seen)
        elif path.lower().endswith(NOTE_SUFFIXES) and (os.path.isfile(path) or not os.path.exists(path)):
            yield path


def _may_hold_notes(folder: str) -> bool:
    is_environment = os.path.exists(os.path.join(folder, "pyvenv.cfg"))
    return not (os.path.basename(folder) in _OTHER_PEOPLES_FOLDERS or is_environment)


def _ignored_above(folder: Path) -> list[Patterns]:
    root = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), folder)
    return [rule for parent in reversed(folder.parents) if parent.is_relative_to(root) for rule in _gitignore(parent)]


def _gitignore(folder: Path) -> list[Patterns]:
    try:
        lines = (folder / ".gitignore").read_text("utf-8-sig", "surrogateescape").splitlines()
    except OSError:
        return []
    return [Patterns(filter(_is_pattern, lines), folder)]


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True
