"""Which notes to check. A LaTeX project is one note, however many of its files are named."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from derive.checking.files import Disk, stream_text
from derive.checking.projects import TEX_SUFFIXES, Project, is_main, possible_mains
from derive.checking.sites import Sites
from derive.checking.walking import NOTE_SUFFIXES, Patterns, is_left_out, notes_in
from derive.errors import CannotRun
from derive.reader.source.document import Document, Excerpt, Macro, Markup, Skip
from derive.reader.source.files import MARKUPS, read_text

STANDARD_INPUT = "-"


@dataclass(frozen=True)
class Source:
    """A note to check: its `text`, or the file `name` if that is None, or the `failure` to find it.

    `preambles` are TeX that gives macros and nothing else. The steps in `hidden` files are not reported.
    """

    name: str
    text: str | None = None
    encoding: str = "utf-8"
    failure: str | None = None
    preambles: tuple[str, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    skipped: tuple[Skip, ...] = ()
    hidden: tuple[str, ...] = ()
    with_crlf: tuple[str, ...] = ()

    def read(self) -> str:
        if self.failure:
            raise CannotRun(self.failure)
        return Disk(self.encoding).text(self.name) if self.text is None else self.text

    def document(self, macros: Mapping[str, Macro] | None = None) -> Document:
        """`macros` are those of the given files, which win over a site's."""
        known: Mapping[str, Macro] = {}
        for preamble in self.preambles:
            known = read_text(preamble, f"the macros for {self.name}.tex", known).macros
        document = read_text(self.read(), self.name, {**known, **(macros or {})})
        return replace(document, excerpts=self.excerpts, skipped=(*self.skipped, *document.skipped))

    def line_end(self, file: str) -> str:
        is_crlf = file in self.with_crlf if self.excerpts else "\r\n" in (self.text or "")
        return "\r\n" if is_crlf and not file.lower().endswith(".ipynb") else "\n"


def find_sources(paths: Iterable[str], disk: Disk, excluded: Sequence[Patterns] = ()) -> list[Source]:
    """In the order given, and each folder's notes by name. A file that is named twice is checked once."""
    named: dict[str, Source] = {}
    for path in dict.fromkeys(paths):
        for source in _named_by(path, disk, excluded):
            named.setdefault(os.path.realpath(source.name), source)
    return _Gathering(named, disk, excluded).sources()


def given_sources(paths: Iterable[str], disk: Disk) -> tuple[Source, ...]:
    """Every note depends on these, so one that cannot be read stops the run."""
    sources = tuple(_spliced(Source(path, _one(path, disk).read()), disk) for path in paths)
    for source in sources:
        source.document()
    return sources


def _named_by(path: str, disk: Disk, excluded: Sequence[Patterns]) -> list[Source]:
    if path == STANDARD_INPUT or not os.path.isdir(path):
        return [] if path != STANDARD_INPUT and is_left_out(path, excluded) else [_one(path, disk)]
    found = [
        _one(each, disk)
        if isinstance(each, str)
        else Source(each.filename, failure=f"{each.filename}: {each.strerror}")
        for each in notes_in(path, excluded)
    ]
    if found or any(notes_in(path, ())):
        return found
    return [Source(path, failure=f"{path}: holds no notes ({', '.join(NOTE_SUFFIXES)}) that git does not ignore")]


def _one(path: str, disk: Disk) -> Source:
    """A notebook is read only when its turn comes, since its pictures are large."""
    try:
        if path == STANDARD_INPUT:
            return Source(path, stream_text(sys.stdin.buffer, path, disk.encoding) if sys.stdin else "")
        waits = path.lower().endswith(".ipynb") and os.path.isfile(path) and not disk.unsaved
        return Source(path, None if waits else disk.text(path), disk.encoding)
    except CannotRun as error:
        return Source(path, failure=str(error))


def _is_tex(source: Source) -> bool:
    markup = MARKUPS.get(PurePath(source.name).suffix.lower())
    return not source.failure and (markup is Markup.TEX or (markup is None and is_main(source.text or "")))


def _spliced(source: Source, disk: Disk) -> Source:
    if not _is_tex(source):
        return source
    try:
        project = Project(source.name, source.read(), disk)
    except CannotRun as error:
        return Source(source.name, failure=str(error))
    return Source(
        source.name,
        project.text,
        excerpts=tuple(project.excerpts),
        skipped=tuple(project.skipped),
        with_crlf=tuple(name for name, text in project.texts.items() if "\r\n" in text),
    )


def _real_files(source: Source) -> set[str]:
    return {os.path.realpath(file) for file in {source.name, *(excerpt.file for excerpt in source.excerpts)}}


class _Gathering:
    """Puts each TeX file that was `named` into its project. `named` are by their real paths."""

    def __init__(self, named: Mapping[str, Source], disk: Disk, excluded: Sequence[Patterns]) -> None:
        self._named, self._disk, self._excluded = named, disk, excluded
        self._sites = Sites(disk)
        self._mains: dict[str, Source | None] = {}
        self._alone = {real: _spliced(source, disk) for real, source in named.items() if _is_tex(source)}
        self._files = {real: _real_files(source) for real, source in self._alone.items()}

    def sources(self) -> list[Source]:
        # The more a file loads the sooner it is taken, so that a chapter is checked only within what loads it.
        tops: set[str] = set()
        covered: set[str] = set()
        for real in sorted(self._alone, key=lambda real: (not self._is_main(real), -len(self._files[real]))):
            if real not in covered:
                tops.add(real)
                covered |= self._files[real]
        found: dict[str, Source] = {}
        for real, source in self._named.items():
            if real in tops:
                whole = self._in_its_project(real)
                found.setdefault(os.path.realpath(whole.name), self._shown(whole, covered))
            elif real not in self._alone:
                found[real] = source if source.failure else self._on_its_site(source)
        return list(found.values())

    def _is_main(self, real: str) -> bool:
        return is_main(self._named[real].read())

    def _on_its_site(self, source: Source) -> Source:
        return replace(source, preambles=self._sites.preambles(source.name, source.text or ""))

    def _in_its_project(self, real: str) -> Source:
        """The project that loads a chapter, or else the chapter alone, with the macros of the nearest one."""
        source = self._alone[real]
        if source.failure or self._is_main(real):
            return source
        nearest = None
        for main in self._mains_near(self._named[real]):
            if real in _real_files(main):
                return main
            nearest = nearest or main
        # A main file that only lies in some folder above is no relation.
        if nearest and os.path.realpath(nearest.name) in self._named:
            return replace(source, preambles=(nearest.read().partition(r"\begin{document}")[0],))
        return source

    def _mains_near(self, chapter: Source) -> Iterator[Source]:
        for path in possible_mains(chapter.name, chapter.read()):
            real = os.path.realpath(path)
            if real not in self._mains:
                source = self._named.get(real) or (_one(path, self._disk) if os.path.isfile(path) else None)
                is_one = source and source.name.lower().endswith(TEX_SUFFIXES) and is_main(source.text or "")
                self._mains[real] = _spliced(source, self._disk) if source and is_one else None
            if (main := self._mains[real]) and not main.failure:
                yield main

    def _shown(self, source: Source, wanted: set[str]) -> Source:
        files = sorted({excerpt.file for excerpt in source.excerpts})
        is_whole = os.path.realpath(source.name) in self._named
        hidden = [
            file
            for file in files
            if is_left_out(file, self._excluded) or not (is_whole or os.path.realpath(file) in wanted)
        ]
        return replace(source, hidden=tuple(hidden))
