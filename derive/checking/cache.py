"""The steps of notes that were checked before. It never changes an answer: any doubt about it means checking afresh."""

from __future__ import annotations

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from derive.checking.protocol import Task
from derive.checking.results import CheckedStep, Explanation, Fact
from derive.errors import CannotRun
from derive.reader.source.document import Span
from derive.writing import replace_files

_LIBRARIES = ("numpy", "scipy", "sympy", "mpmath", "markdown_it")
_KEPT_SECONDS = 30 * 24 * 3600  # after an entry was last used
_ENTRIES = "*.steps"


def usual_folder() -> str | None:
    """The user's own, not the project's: an entry that came with a clone could hide an error."""
    if os.environ.get("DERIVE_NO_CACHE", "") not in ("", "0"):
        return None
    base = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return os.environ.get("DERIVE_CACHE_DIR") or os.path.join(base, "derive")


class Entry:
    """One file for one task, which opens with the digest of its name and its content."""

    def __init__(self, folder: str, task: Task) -> None:
        settings = task.settings
        question = ascii(
            (_code(), replace(task.source, hidden=()), settings.given, settings.seed, settings.focus, settings.checker)
        )
        self._path = Path(folder, f"{_digest(question.encode())}.steps")

    def load(self) -> list[CheckedStep] | None:
        try:
            digest, _, content = self._path.read_bytes().partition(b"\n")
        except OSError:
            return None
        if digest != self._seal(content):
            return None
        with suppress(OSError):
            self._path.touch()
        return [_step(fields) for fields in json.loads(content)]

    def store(self, steps: list[CheckedStep]) -> None:
        content = json.dumps([asdict(step) for step in steps]).encode()
        with suppress(OSError, CannotRun):  # as on a disk that is full or read-only
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # it quotes the user's notes
            replace_files({self._path: self._seal(content) + b"\n" + content})
            _forget_old(self._path.parent)

    def _seal(self, content: bytes) -> bytes:
        return _digest(self._path.name.encode() + content).encode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@cache
def _code() -> str:
    """Stands for our own source, for Python, and for the installed copy of each library that a verdict rests on."""
    home = Path(__file__).parents[2]
    files = sorted(path for package in ("derive", "numeric") for path in (home / package).rglob("*.py"))
    ours = _digest(b"".join(bytes(path.relative_to(home)) + path.read_bytes() for path in files))
    places = [Path(spec.origin).parents[1] for name in _LIBRARIES if (spec := find_spec(name)) and spec.origin]
    versions = sorted(
        {path.name for place in set(places) for name in _LIBRARIES for path in place.glob(f"{name}*-info")}
    )
    return f"{ours} {sys.version} {versions}"


@cache
def _forget_old(folder: Path) -> None:
    for path in folder.glob(_ENTRIES):
        if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
            path.unlink()


def _step(fields: dict[str, Any]) -> CheckedStep:
    typed: dict[str, Any] = {
        "conditions": tuple(fields["conditions"]),
        "relies_on": tuple(fields["relies_on"]),
        "sides": fields["sides"] and tuple(fields["sides"]),
        "facts": tuple(Fact(**fact) for fact in fields["facts"]),
        "weighed": tuple(Explanation(**each) for each in fields["weighed"]),
        "formula": fields["formula"] and tuple(fields["formula"]),
        "span": Span(*fields["span"]),
    }
    return CheckedStep(**fields | typed)
