r"""A LaTeX project as one text: each file that is loaded stands in place of its `\input`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from derive import limits
from derive.checking.files import Disk, project_folder
from derive.errors import CannotRun
from derive.reader.source.document import Excerpt, Markup, Skip, Span
from derive.reader.source.files import with_line_feeds
from derive.reader.source.layout import BEGIN_DOCUMENT, lay_out

TEX_SUFFIXES = (".tex", ".latex", ".ltx")
# The suffix that each command gives a name. A package or class that is not in the project is taken to be installed.
_LOADERS = {
    **dict.fromkeys(["input", "include", "subfile", "subfileinclude", "InputIfFileExists"], ".tex"),
    **dict.fromkeys(["import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom"], ".tex"),
    **dict.fromkeys(["usepackage", "RequirePackage"], ".sty"),
    **dict.fromkeys(["documentclass", "LoadClass"], ".cls"),
}
_SOURCES = (*TEX_SUFFIXES, ".sty", ".cls")
_NO_MATHEMATICS = (".bbl", ".pgf", ".tikz", ".pdf_tex", ".pdf_t", ".pstex_t", ".eps_tex", ".toc", ".ind")
_COMMAND = re.compile(
    r"\\(?:(?:(?:re)?new|provide)command\*?\s*\{?|[gex]?def\s*)\\(?P<defined>[A-Za-z@]+)\}?(?:\s*\[[^][]*\]|#\d)*\s*(?=\{)"
    r"|\\(?P<name>[A-Za-z@]+)|\\."
)
_OPTIONS = re.compile(r"\*?\s*(?:\[[^][]*\]\s*)?")
_ARGUMENT = re.compile(r"\s*\{((?:[^{}]|\{\})*)\}")
_BARE_NAME = re.compile(r"[ \t]+([\w./-]+)")
_END = re.compile(r"\\end\{document\}(?![^{}\n]*\})|^[ \t]*\\endinput\b", re.MULTILINE)
_CLASS = re.compile(r"^[^%\n]*?\\documentclass\s*(?:\[[^][]*\]\s*)?\{([^{}]*)\}", re.MULTILINE)
_NAMED_MAIN = re.compile(r"^%\s*!\s*tex\s+root\s*=\s*(.+?)\s*$|\\documentclass\[([^][]+)\]\{subfiles\}", re.I | re.M)
_LEVELS_TO_MAIN = 3  # how many folders above a chapter its main file is looked for


def is_main(text: str) -> bool:
    found = _CLASS.search(text)
    return bool(found) and not (found and found[1] == "subfiles")


def possible_mains(chapter: str, text: str) -> Iterator[str]:
    """The file that the chapter names as its main one, then the TeX files beside it and above it."""
    folder = os.path.dirname(chapter)
    if named := _NAMED_MAIN.search(text):
        path = os.path.normpath(os.path.join(folder, named[1] or named[2]))
        yield path if path.lower().endswith(TEX_SUFFIXES) else path + ".tex"
    top = project_folder(Path(os.path.abspath(folder)))
    for level in range(_LEVELS_TO_MAIN + 1):
        above = Path(os.path.normpath(os.path.join(folder, *[os.pardir] * level)))
        yield from map(str, sorted(above.glob("*.tex"), key=lambda path: (path.stem != "main", path)))
        if Path(os.path.abspath(above)) == top:
            break


class _Load(NamedTuple):
    """`folder` is that of `\\import`, to which the loaded file's own loads are relative."""

    command: str
    folder: str
    name: str


class Project:
    """`text` is the spliced text. `texts` are those of its files as they were read, by name."""

    def __init__(self, main: str, text: str, disk: Disk) -> None:
        self.excerpts: list[Excerpt] = []
        self.skipped: list[Skip] = []
        self.texts = {main: text}
        self._main, self._disk = main, disk
        folder = Path(os.path.realpath(os.path.dirname(main)))
        self._boundary = project_folder(folder) or folder
        self._pieces: list[str] = []
        self._length = self._loads = 0
        self._open: list[str] = []
        self._macros: dict[str, str] = {}
        self._splice(main, text, os.path.dirname(main))
        self.text = "".join(self._pieces)

    def _splice(self, file: str, text: str, folder: str) -> None:
        text = with_line_feeds(text.removeprefix("\ufeff"))
        visible = lay_out(text, Markup.TEX).text
        done, end = 0, len(text)
        if self._open:  # of a file that is a document in itself, only the body counts
            done = body.end() if _CLASS.search(visible) and (body := BEGIN_DOCUMENT.search(visible)) else 0
            # The layout has blanked `\end{document}` and all that follows.
            end = min(len(visible.rstrip()), stop.start() if (stop := _END.search(visible, done)) else end)
            end = end if _END.search(text, end) else len(text.removesuffix("\n"))
        self._open.append(os.path.realpath(file))
        for span, loads in self._loads_in(visible, done, end):
            found, problems = self._found(loads, folder, os.path.dirname(file))
            if found or problems:
                self._add(file, text, done, span.end if problems else span.start)
                where = Span(self._length - (span.end - span.start), self._length)
                self.skipped += [problem._replace(span=where) for problem in problems]
                done = span.end
            for path, loaded, its_folder in found:
                self._splice(path, loaded, its_folder)
            if found and (rest := re.compile(r"[ \t]*\n").match(text, done, end)):
                done = rest.end()
        self._add(file, text, done, end)
        self._open.pop()

    def _add(self, file: str, text: str, start: int, end: int) -> None:
        if start >= end:
            return
        if self._pieces and not self._pieces[-1].endswith("\n"):
            self._pieces.append("\n")
            self._length += 1
        line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
        self.excerpts.append(Excerpt(self._length, file, line, column))
        self._pieces.append(text[start:end])
        self._length += end - start
        if self._length > limits.TEXT_CHARACTERS:
            limit = f"the limit of {limits.TEXT_CHARACTERS:,} characters"
            raise CannotRun(f"{self._main}: longer, with the files that it loads, than {limit}")

    def _loads_in(self, text: str, position: int, end: int, depth: int = 2) -> Iterator[tuple[Span, list[_Load]]]:
        """Each command that loads files. One in a macro's body does so where the macro is used."""
        while found := _COMMAND.search(text, position, end):
            position, name = found.end(), found["name"]
            if found["defined"] and (closing := _end_of_group(text, position)):
                self._macros[found["defined"]], position = text[position + 1 : closing - 1], closing
            elif name in _LOADERS:
                count = 2 if name.endswith(("import", "from")) else 1
                words, position = _arguments(text, position, count, name == "input")
                if len(words) == count:
                    *folder, names = (self._spelt(word) for word in words)
                    listed = names.split(",") if _LOADERS[name] == ".sty" else [names]
                    yield Span(found.start(), position), [_Load(name, "".join(folder), n.strip(' \n"')) for n in listed]
            elif depth and re.search(
                r"\\(?:input|include|subfile|(?:sub)?import)\b", body := self._macros.get(name, "")
            ):
                words, after = _arguments(text, position, max(map(int, re.findall(r"#(\d)", body)), default=0))
                for number, word in enumerate(words, 1):
                    body = body.replace(f"#{number}", word)
                loads = [load for _, each in self._loads_in(body, 0, len(body), depth - 1) for load in each]
                position = after
                yield Span(found.start(), position), loads

    def _spelt(self, name: str) -> str:
        return re.sub(r"\\([A-Za-z]+)(?:\{\}| *)", lambda macro: self._macros.get(macro[1], macro[0]), name)

    def _found(self, loads: list[_Load], folder: str, beside: str) -> tuple[list[tuple[str, str, str]], list[Skip]]:
        """Each file's name, its text and the folder of its own loads; and why others were left out."""
        found, problems = [], []
        for load in loads:
            suffix, top = _LOADERS[load.command], os.path.dirname(self._main)
            names = [load.name + suffix, load.name][: 1 + (suffix == ".tex")]
            paths = (os.path.join(base, load.folder, name) for base in (folder, top, beside) for name in names)
            path = next((os.path.normpath(path) for path in paths if os.path.isfile(path)), None)
            if path is None:
                if suffix == ".tex" and load.command != "InputIfFileExists":
                    why = "a macro makes its name" if re.search(r"[\\#]", load.name) else "there is no such file"
                    problems.append(_left_out(os.path.join(load.folder, load.name), why))
            elif suffix == ".tex" or path not in self.texts:
                try:
                    self.texts[path] = self._read(path)
                except CannotRun as error:
                    problems.append(_left_out(path, str(error).removeprefix(f"{path}: ")))
                    continue
                is_own_folder = load.folder or load.command.startswith("subfile")
                found.append((path, self.texts[path], os.path.dirname(path) if is_own_folder else folder))
        return found, problems

    def _read(self, path: str) -> str:
        real = Path(os.path.realpath(path))
        self._loads += 1
        if not real.name.lower().endswith(_SOURCES):
            raise CannotRun("it is not a TeX source")
        if not real.is_relative_to(self._boundary):
            raise CannotRun("it is outside the project's folder (a derive.toml marks the top of a project)")
        if str(real) in self._open:
            raise CannotRun("it is being read already, so the files load each other in a cycle")
        if self._loads > limits.PROJECT_LOADS or len(self._open) >= limits.NESTING_DEPTH:
            raise CannotRun(
                f"files are loaded past the limit of {limits.PROJECT_LOADS:,}, or {limits.NESTING_DEPTH} deep"
            )
        if "\0" in (text := self._disk.text(path)):
            raise CannotRun("it has NUL bytes: it is binary, or in an encoding that --encoding must name")
        return text


def _left_out(name: str, why: str) -> Skip:
    return Skip(Span(0, 0), f"{name} was left out: {why}.", is_warning=not name.endswith(_NO_MATHEMATICS))


def _arguments(text: str, position: int, count: int, may_be_bare: bool = False) -> tuple[list[str], int]:
    if may_be_bare and (bare := _BARE_NAME.match(text, position)):
        return [bare[1]], bare.end()
    words: list[str] = []
    options = _OPTIONS.match(text, position)
    start = options.end() if options else position
    while len(words) < count and (argument := _ARGUMENT.match(text, start)):
        words.append(argument[1])
        position = start = argument.end()
    return words, position


def _end_of_group(text: str, start: int) -> int | None:
    depth = 0
    for brace in re.compile(r"\\.|[{}]").finditer(text, start, start + 2000):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if not depth:
            return brace.end()
    return None
