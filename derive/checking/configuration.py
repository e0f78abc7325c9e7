"""A project's settings: `derive.toml`, or `[tool.derive]` in `pyproject.toml`."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from derive.checking.files import file_text
from derive.checking.walking import Patterns
from derive.errors import CannotRun

_KINDS = {"given": list, "exclude": list, "baseline": str, "strict": bool}
_IN_WORDS = {list: "a list of strings", str: "a string", bool: "true or false"}


@dataclass(frozen=True)
class Configuration:
    given: tuple[str, ...] = ()
    exclude: tuple[Patterns, ...] = ()
    baseline: str | None = None
    strict: bool = False


def configuration_for(paths: Iterable[str]) -> Configuration:
    """The nearest settings at or above all the paths, within their repository."""
    try:
        start = Path(os.path.commonpath([os.path.abspath(path) for path in paths]))
    except ValueError:  # on several drives
        start = Path.cwd()
    for folder in (start, *start.parents):
        if os.path.isfile(own := folder / "derive.toml"):
            return _checked(_toml(own), own)
        # Another tool's file is not ours to complain of, unless it speaks of us.
        if os.path.isfile(shared := folder / "pyproject.toml") and b"derive" in shared.read_bytes():
            tools = _toml(shared).get("tool")
            if isinstance(tools, dict) and "derive" in tools:
                return _checked(tools["derive"], shared)
        if os.path.exists(folder / ".git"):
            break
    return Configuration()


def _toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file_text(str(path), "utf-8-sig"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise CannotRun(f"{path}: is not valid TOML: {error}") from error
    except CannotRun as error:
        raise CannotRun(f"{path}: cannot be read as UTF-8 text") from error


def _checked(table: object, path: Path) -> Configuration:
    if not isinstance(table, dict):
        raise CannotRun(f"{path}: tool.derive must be a table")
    settings = dict(table)
    for name, value in table.items():
        if name not in _KINDS:
            raise CannotRun(f"{path}: {name} is not a setting; they are {', '.join(_KINDS)}")
        if _KINDS[name] is list and isinstance(value, str):
            value = settings[name] = [value]
        words = value if isinstance(value, list) else [value] * isinstance(value, str)
        if not isinstance(value, _KINDS[name]) or not all(isinstance(word, str) and "\0" not in word for word in words):
            raise CannotRun(f"{path}: {name} must be {_IN_WORDS[_KINDS[name]]}")
        if name != "exclude" and not all(word.strip() for word in words):
            raise CannotRun(f"{path}: {name} has an empty string in place of a file's name")
    return Configuration(
        given=tuple(str(path.parent / name) for name in settings.get("given", ())),
        exclude=(Patterns(settings.get("exclude", ()), path.parent),),
        baseline=str(path.parent / settings["baseline"]) if "baseline" in settings else None,
        strict=settings.get("strict", False),
    )
