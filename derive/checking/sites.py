"""The macros that a site gives all its pages: Jupyter Book, MyST, Sphinx, Quarto, MkDocs, Jekyll, Hugo and Obsidian.

Settings are only searched for definitions. None is run.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from derive.checking.files import Disk, project_folder
from derive.errors import CannotRun

_SETTINGS = ("_config.yml", "_quarto.yml", "_quarto.yaml", "_metadata.yml", "myst.yml", "mkdocs.yml", "_output.yml")
_SCRIPTS = ("conf.py", "_includes/**/*.html", "_layouts/*.html", "layouts/partials/**/*.html", "preamble.sty")
_LEVELS = 4  # how far above a page its site's settings are looked for, outside any repository
_TABLES = {"macros", "math"}
_INCLUDES = re.compile(
    r"include-(?:in-header|before-body)|header-includes|preamble|extra_javascript|in_header|before_body"
)
_INCLUDED_SUFFIXES = (".tex", ".sty", ".html", ".js", ".md", ".qmd")
_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*\r?\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\r?$", re.DOTALL | re.MULTILINE)
_SHORTCODE = re.compile(r"\{\{< *include +([^\s>]+) *>\}\}|^(?:```+|:::+)\{include\} +(\S+)", re.MULTILINE)
_STRING = r"""r?(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
_TABLE = re.compile(r"""\bmacros["']?\s*[:=]\s*\{""", re.IGNORECASE)
_ENTRY = re.compile(
    rf"(?:[\s,]|(?://|#).*+|/\*(?s:.*?)\*/)*+(?P<name>\w+|{_STRING})\s*:\s*"
    rf"(?:(?P<body>{_STRING})|[\[(]\s*(?P<first>{_STRING})\s*(?:,\s*\d\s*)?(?:,\s*(?P<default>{_STRING})\s*)?,?\s*[\])])"
)


class Sites:
    """Each folder's settings are read once."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._folders: dict[Path, list[str]] = {}

    def preambles(self, page: str, text: str) -> tuple[str, ...]:
        """TeX texts that define the macros of a Markdown page, the most particular last."""
        folder = Path(os.path.abspath(page)).parent
        top = project_folder(folder)
        folders = [folder, *folder.parents]
        folders = folders[: folders.index(top) + 1] if top else folders[:_LEVELS]
        found = [preamble for each in reversed(folders) for preamble in self._of_folder(each)]
        boundary = next((each for each in reversed(folders) if _is_site(each)), top or folder)
        if front := _FRONT_MATTER.match(text):
            found += self._in_settings(_parsed(front[1]), folder, boundary)
        for include in _SHORTCODE.finditer(text):
            name = include[1] or include[2]
            found += self._in_file(boundary / name[1:] if name.startswith("/") else folder / name, boundary)
        return tuple(found)

    def _of_folder(self, folder: Path) -> list[str]:
        if folder not in self._folders:
            boundary = project_folder(folder) or folder
            scripts = [path for pattern in _SCRIPTS for path in sorted(folder.glob(pattern))]
            found = [preamble for path in scripts for preamble in self._in_file(path, boundary)]
            for name in _SETTINGS:
                found += self._in_settings(_parsed(self._text(folder / name, boundary)), folder, boundary)
            self._folders[folder] = found
        return self._folders[folder]

    def _in_settings(self, settings: object, folder: Path, boundary: Path) -> Iterator[str]:
        waiting, seen = [(settings, False)], set()
        while waiting:
            value, is_included = waiting.pop()
            if isinstance(value, str) and is_included:
                is_file = value.endswith(_INCLUDED_SUFFIXES) and "\n" not in value
                places = (folder / value, folder / "docs" / value) if is_file else ()
                yield from (preamble for path in places for preamble in self._in_file(path, boundary))
                yield from _definitions(value)
            elif isinstance(value, dict | list) and id(value) not in seen:  # YAML's aliases can make a cycle
                seen.add(id(value))
                pairs = list(value.items() if isinstance(value, dict) else enumerate(value))
                for key, inner in pairs:
                    if str(key).lower() in _TABLES and isinstance(inner, dict):
                        yield "\n".join(_of_entry(str(name), entry) for name, entry in inner.items())
                waiting += [(inner, is_included or bool(_INCLUDES.fullmatch(str(key)))) for key, inner in pairs[::-1]]

    def _in_file(self, path: Path, boundary: Path) -> Iterator[str]:
        return _definitions(self._text(path, boundary))

    def _text(self, path: Path, boundary: Path) -> str:
        """Nothing, if it cannot be read: its macros then show as unknown where they are used."""
        if not os.path.isfile(path) or not path.resolve().is_relative_to(boundary.resolve()):
            return ""
        try:
            return self._disk.text(str(path)).replace("\0", "")
        except CannotRun:
            return ""


def _is_site(folder: Path) -> bool:
    return any(os.path.exists(folder / name) for name in (*_SETTINGS, "conf.py", ".git", "derive.toml"))


def _parsed(text: str) -> object:
    if not re.search(rf"(?i)(?:{'|'.join(_TABLES)}|{_INCLUDES.pattern})[\"']?\s*:", text):
        return None
    import yaml  # late, as few notes need it

    try:
        return yaml.load(text, yaml.BaseLoader)  # every value is a string, and no tag is obeyed
    except (yaml.YAMLError, RecursionError):
        return None


def _definitions(text: str) -> Iterator[str]:
    """Those in TeX's own words, and those in MathJax's or KaTeX's table, in JavaScript or Python."""
    if re.search(r"(?<!\\)\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b", text):
        yield text
    for table in _TABLE.finditer(text):
        position, entries = table.end(), []
        while entry := _ENTRY.match(text, position):
            position = entry.end()
            default = [_unquoted(entry["default"])] if entry["default"] else []
            entries.append(
                _of_entry(_unquoted(entry["name"]), [_unquoted(entry["body"] or entry["first"]), 0, *default])
            )
        yield "\n".join(entries)


def _unquoted(literal: str) -> str:
    if literal[-1] not in "\"'":
        return literal
    return literal[2:-1] if literal[0] == "r" else re.sub(r"""\\([\\"'])""", r"\1", literal[1:-1])


def _of_entry(name: str, entry: Any) -> str:
    """An entry is a body, a list of the body, a count and a default, or MyST's table with a `macro`."""
    parts = entry if isinstance(entry, list) else [entry.get("macro") if isinstance(entry, dict) else entry]
    if not parts or not isinstance(parts[0], str) or not re.fullmatch(r"\\?[A-Za-z]+", name):
        return ""
    stated = int(parts[1]) if parts[1:] and parts[1] in tuple("0123456789") else 0
    count = max([stated, *map(int, re.findall(r"#(\d)", parts[0]))])
    default = f"[{parts[2]}]" if parts[2:] and isinstance(parts[2], str) else ""
    return "\\newcommand{\\" + name.removeprefix("\\") + f"}}[{count}]{default}{{{parts[0]}}}"
