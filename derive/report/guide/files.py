"""Putting finished reports in their folder: all or none, and over nothing but earlier reports."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile

from derive.errors import CannotRun
from derive.writing import require_replaceable, write_output, written_by_derive

# Our PDFs hold no date or version, so that the same seed gives the same bytes. That tells them from others: a figure is
# matplotlib's but names no producer, and the guide is known by its title.
_MATPLOTLIB = b"%PDF-1.4\n%\xac\xdc \xab\xba\n"
_TITLE = re.compile(rb"/Title ?\((?:\\376\\377)?Machine(?: |\\040)learning,(?: |\\040)derived\)")
# Jupyter saves the cells first, so a notebook that a student has worked in is no longer ours.
_NOTEBOOK = re.compile(rb'\{\s*"metadata": \{\s*"derive":')


def prepare(folder: Path, names: Iterable[str]) -> None:
    """Refuse now, before the slow work, what `publish` would refuse of the files known so far."""
    try:
        if folder.is_file():
            raise NotADirectoryError(errno.ENOTDIR, "it is a file, not a folder")
        require_replaceable((folder / name for name in names), _is_report)
        nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise CannotRun(f"cannot write to {folder}: {error.strerror}") from None


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    write_output({folder / name: content for name, content in files.items()}, _is_report)


def _is_report(path: Path) -> bool:
    if path.suffix == ".ipynb":
        return bool(_NOTEBOOK.match(path.read_bytes()))
    if path.suffix != ".pdf":
        return written_by_derive(path)
    content = path.read_bytes()
    if content.startswith(_MATPLOTLIB):
        return b"/Producer" not in content
    return bool(_TITLE.search(content.replace(rb"\000", b"")))
