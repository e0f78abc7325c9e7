"""Writing files without losing anything: whole or not at all, and over nothing that somebody else made."""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from derive.errors import CannotRun

MARK = "Written by `derive"  # in a comment near the top of a file, followed by the command
_HEAD_BYTES = 4096
_OURS = re.compile(
    rb"^[ \t]*(?:%|#|//|/\*|<!--) ?" + MARK.encode()
    # Every page has the notice of its font, and JSON, which has no comments, is known by its first fields.
    + rb'|<link rel="icon" href="data:,">\s*<!-- A subset of STIX Two Math\.'
    + rb'|\A\{\s*"schema": \d+,\s*(?:"seed": \d+,\s*"results"|"baseline"):',
    re.MULTILINE,
)  # fmt: skip


def written_by_derive(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(_OURS.search(file.read(_HEAD_BYTES)))


def require_replaceable(paths: Iterable[Path], is_ours: Callable[[Path], bool] = written_by_derive) -> None:
    """Each path must be free, or hold an empty file or one that `is_ours`. Nothing is touched."""
    for path in paths:
        with _writing(path):
            if path.is_dir():
                raise IsADirectoryError(errno.EISDIR, "it is a folder")
            if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or is_ours(path))):
                raise CannotRun(f"{path}: derive did not write this file, so will not replace it; move it away first")


def write_output(files: Mapping[Path, bytes], is_ours: Callable[[Path], bool] = written_by_derive) -> None:
    require_replaceable(files, is_ours)
    replace_files(files)


def replace_files(files: Mapping[Path, bytes]) -> None:
    """Nothing old is replaced until everything new is on the disk. A file keeps its mode, and a symlink its target."""
    with ExitStack() as cleanup:
        drafts = []
        for number, (path, content) in enumerate(files.items()):
            with _writing(path):
                target = Path(os.path.realpath(path))
                target.parent.mkdir(parents=True, exist_ok=True)
                draft = target.with_name(f".derive-{os.urandom(4).hex()}-{number}")
                with draft.open("xb") as file:
                    cleanup.callback(draft.unlink, missing_ok=True)
                    if os.path.lexists(target):
                        _take_permissions(target, draft)
                    file.write(content)
                drafts.append((path, draft, target))
        for path, draft, target in drafts:
            with _writing(path):
                draft.replace(target)


def _take_permissions(old: Path, new: Path) -> None:
    # Renaming would replace a read-only file without a word.
    if not os.access(old, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in a container, on files that belong to its user
        os.chown(new, old.stat().st_uid, old.stat().st_gid)
    shutil.copymode(old, new)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror}") from None
