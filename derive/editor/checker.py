"""Checking one open file as the command line would, in a worker that stays warm."""

from __future__ import annotations

import asyncio
import os
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from derive.checking.baseline import Baseline
from derive.checking.cache import usual_folder
from derive.checking.configuration import Configuration, configuration_for
from derive.checking.files import Disk
from derive.checking.pool import Stale, Worker, check_note
from derive.checking.protocol import Settings
from derive.checking.results import CheckedNote
from derive.checking.sources import Source, find_sources, given_sources
from derive.editor.buffers import Buffer
from derive.errors import CannotRun

_WARM_UP = r"Let $A \in \mathbb{R}^{n \times n}$, $x \in \mathbb{R}^n$. Then $$\nabla_x x^T A x = A x$$"


class Checker:
    """One check at a time. One whose caller is cancelled ends at the worker's next step."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._thread = ThreadPoolExecutor(1)
        self._last: dict[str, tuple[object, CheckedNote]] = {}

    def warm_up(self) -> None:
        """Have the worker import the mathematics before the first edit."""
        self._thread.submit(check_note, Source("notes.md", _WARM_UP), Settings(), self._worker)

    def close(self) -> None:
        self._worker.dismiss()
        self._thread.shutdown(cancel_futures=True)
        self._worker.stop()

    async def check(self, buffer: Buffer, buffers: Mapping[str, Buffer], line: int | None = None) -> CheckedNote:
        """The steps in this file. With a `line`, only a first look at the formulas on it."""
        disk = Disk(unsaved={os.path.realpath(each.path): each.text for each in buffers.values() if each.is_on_disk})
        cache = usual_folder() if line is None and all(each.is_saved for each in buffers.values()) else None
        is_stale = threading.Event()
        try:
            work = self._thread.submit(self._note, replace(buffer), disk, cache, line, is_stale)
            return await asyncio.wrap_future(work)
        except CannotRun as error:
            return CheckedNote(buffer.path, failure=str(error))
        finally:
            is_stale.set()

    def _note(
        self, buffer: Buffer, disk: Disk, cache: str | None, line: int | None, is_stale: threading.Event
    ) -> CheckedNote:
        def heed(*_: object) -> None:
            if is_stale.is_set():
                raise Stale

        configuration = configuration_for([buffer.path]) if buffer.is_on_disk else Configuration()
        sources = find_sources([buffer.path], disk, configuration.exclude) if buffer.is_on_disk else None
        if sources == []:
            return CheckedNote(buffer.path)
        source = replace(sources[0], hidden=()) if sources else Source(buffer.path, buffer.text)
        files = {source.name, *(excerpt.file for excerpt in source.excerpts)}
        own = {file for file in files if os.path.realpath(file) == os.path.realpath(buffer.path)}
        settings = Settings(given_sources(configuration.given, disk), focus=(min(own), line) if line else None)
        # The open chapters of one project share a check, and an edit to one note leaves the others as they were.
        question, note = self._last.get(source.name, (None, CheckedNote(buffer.path)))
        if question != (source, settings):
            with suppress(Stale):
                note = check_note(source, replace(settings, cache=cache), self._worker, heed)
                self._last[source.name] = ((source, settings), note)
        note = replace(note, steps=tuple(step for step in note.steps if step.file in own))
        return Baseline(configuration.baseline).without_known(note) if configuration.baseline else note
