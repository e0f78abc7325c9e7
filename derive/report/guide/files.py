"""Putting finished reports in their folder, all or none."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from derive.errors import CannotRun


def require_writable(folder: Path) -> None:
    with _writing_to(folder):
        if folder.is_file():
            raise NotADirectoryError(errno.ENOTDIR, "it is a file, not a folder")
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Nothing old is replaced until everything new is on the disk and has a place to go."""
    with _writing_to(folder), TemporaryDirectory(dir=folder, prefix=".derive-") as staging:
        write_files(Path(staging), files)
        for name in files:
            if (folder / name).is_dir():
                raise IsADirectoryError(errno.EISDIR, f"{name} is a folder")
        for parent in sorted({(folder / name).parent for name in files}):
            require_writable(parent)
        for name in files:
            os.replace(Path(staging, name), folder / name)


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot write to {folder}: {error.strerror}") from None
