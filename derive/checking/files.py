"""From a file to its text, within the limit on its size."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from derive import limits
from derive.errors import CannotRun


def file_text(path: str, encoding: str) -> str:
    try:
        with open(path, "rb") as stream:
            return stream_text(stream, path, encoding)
    except OSError as error:
        raise CannotRun(f"{path}: {error.strerror}") from error


def stream_text(stream: BinaryIO, name: str, encoding: str) -> str:
    data = stream.read(limits.FILE_BYTES + 1)
    if len(data) > limits.FILE_BYTES:
        raise CannotRun(f"{name}: larger than the limit of {limits.FILE_BYTES:,} bytes")
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        raise CannotRun(f"{name}: does not decode as {encoding}; name its encoding with --encoding") from error


@dataclass(frozen=True)
class Disk:
    """The user's files. `unsaved` are an editor's texts, by their real paths, which stand in for what is saved."""

    encoding: str = "utf-8"
    unsaved: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except (LookupError, ValueError) as error:
            raise CannotRun(f"--encoding: {self.encoding} is not a text encoding") from error

    def text(self, path: str) -> str:
        unsaved = self.unsaved.get(os.path.realpath(path))
        return file_text(path, self.encoding) if unsaved is None else unsaved


def project_folder(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that is a repository or has settings of ours."""
    marked = (
        each for each in (folder, *folder.parents) if any(map(os.path.exists, [each / ".git", each / "derive.toml"]))
    )
    return next(marked, None)
