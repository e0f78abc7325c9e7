"""Handing notes to workers, and carrying on past a formula that stops one.

Workers are plain subprocesses: `multiprocessing` would run the caller's own script again in each of them.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from tempfile import TemporaryFile
from typing import IO

from derive import limits
from derive.checking import cache, children
from derive.checking.protocol import CANCEL, Ending, Settings, Task, send
from derive.checking.results import CheckedNote, CheckedStep, location
from derive.checking.sources import Source
from derive.errors import CannotRun
from derive.reader.source.document import Document, Span

# Told a note's name, and the share of it that is done.
Progress = Callable[[str, float], None]
_NOTHING = object()
_SECONDS_TO_EXIT = 5


class Stale(Exception):
    """Raised by a `Progress` to give up on a note. The worker lives on."""


@contextmanager
def checking(
    sources: Sequence[Source], settings: Settings, jobs: int | None = None, progress: Progress = lambda *_: None
) -> Iterator[Iterator[CheckedNote]]:
    """Start checking at once, and give the notes in the order of `sources`. No worker outlives the `with`."""
    workers = [Worker() for _ in range(max(1, min(jobs or _cores(), len(sources))))]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def check(source: Source) -> CheckedNote:
        worker = idle.get()
        try:
            return check_note(source, settings, worker, progress)
        finally:
            idle.put(worker)
            progress(source.name, 1)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield _each_step_once(threads.map(check, sources))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.dismiss()
        threads.shutdown()
        for worker in workers:
            worker.stop()


def _each_step_once(notes: Iterable[CheckedNote]) -> Iterator[CheckedNote]:
    """A chapter may be loaded twice, or by two main files."""
    seen: dict[tuple[object, ...], object] = {}
    for number, note in enumerate(notes):
        real = {file: os.path.realpath(file) for file in note.files}
        steps = []
        for step in note.steps:
            reading = (number, note.document.excerpt(step.span.start))
            key = (real[step.file], step.line, step.column, step.verdict, step.severity)
            if not note.document.excerpts or seen.setdefault(key, reading) == reading:
                steps.append(step)
        yield replace(note, steps=tuple(steps))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Attempt:
    """One run through a note. `formula` is the last that the worker took up."""

    document: Document | None = None
    steps: list[CheckedStep] = field(default_factory=list)
    formula: Span | None = None
    ending: Ending = field(default_factory=Ending)


def check_note(source: Source, settings: Settings, worker: Worker, progress: Progress = lambda *_: None) -> CheckedNote:
    """A formula that stops the worker is set aside and the note is checked again, since its scope died with it."""
    try:
        task = Task(replace(source, text=source.read()), settings)
    except CannotRun as error:
        return CheckedNote(source.name, failure=str(error))
    entry = cache.Entry(settings.cache, task) if settings.cache else None
    if entry and (known := entry.load()) is not None:
        return _note(task, _Attempt(task.as_asked(task.documents()[0]), known))
    timeouts = 0
    while True:
        attempt = worker.run(task, progress)
        broke, formula = attempt.ending.broke, attempt.formula
        if not broke or not formula or formula in task.stopped or task.horizon is not None:
            break
        stopped = {**task.stopped, formula: broke}
        timeouts += attempt.ending.timed_out
        too_many = len(stopped) >= limits.STOPS_PER_NOTE or timeouts >= limits.TIMEOUTS_PER_NOTE
        task = replace(task, stopped=stopped, horizon=formula.end if too_many else None)
    # What a backstop ended depends on the machine and the moment.
    if entry and attempt.ending == Ending() and not task.stopped:
        entry.store(attempt.steps)
    return _note(task, attempt)


def _note(task: Task, attempt: _Attempt) -> CheckedNote:
    source, broke = task.source, attempt.ending.broke
    failure = f"{source.name}: could not be checked to its end: {broke}" if broke else attempt.ending.refused
    if not attempt.document:
        return CheckedNote(source.name, failure=failure)
    document = attempt.document
    stops = tuple(
        f"{location(document.excerpt(at.start).file, *document.place(at.start))}: stopped: {why}"
        for at, why in task.stopped.items()
    )
    steps = sorted((step for step in attempt.steps if step.file not in source.hidden), key=lambda step: step.span)
    return CheckedNote(source.name, tuple(steps), failure, stops, document, source.hidden)


class Worker:
    """A process that starts when first needed, and again after it was stopped."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._complaints: IO[bytes] | None = None
        self._dismissed = False
        self._lock = threading.Lock()

    def run(self, task: Task, progress: Progress) -> _Attempt:
        attempt = _Attempt()
        is_stale = False
        for message in self._exchange(task):
            match message:
                case Document():
                    attempt.document = message
                case CheckedStep():
                    attempt.steps.append(message)
                case Span() if attempt.document and not is_stale:
                    attempt.formula = message
                    try:
                        progress(task.source.name, message.start / len(attempt.document.text))
                    except Stale:
                        is_stale = True
                        self._cancel()
                case Ending():
                    attempt.ending = message
        if attempt.ending.broke:
            self.stop()
        if is_stale:
            raise Stale
        return attempt

    def _cancel(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):  # it has died, which the next read shows
                send(CANCEL, self._process.stdin)

    def _exchange(self, task: Task) -> Iterator[object]:
        process = self._start()
        assert process.stdin and process.stdout
        message = _NOTHING
        try:
            send(task, process.stdin)
            while not isinstance(message, Ending):
                yield (message := pickle.load(process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_EXIT)  # or the status would be that of our own kill
            complaint = self._last_complaint() if message is _NOTHING else ""
            if (status := self.stop()) == children.OUT_OF_TIME and not complaint:
                yield Ending(broke=f"it ran past the limit of {task.settings.seconds:g} seconds", timed_out=True)
            else:
                yield Ending(broke=f"the process that checked it ended with status {status}{complaint}")

    def _last_complaint(self) -> str:
        """Why a process could not start, such as a library that is missing."""
        assert self._complaints
        self._complaints.seek(0)
        lines = self._complaints.read().decode(errors="replace").strip().splitlines()
        return f" ({lines[-1][:200]})" if lines else ""

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._dismissed:
                raise CannotRun("the check was interrupted")
            if not self._process:
                self._complaints = TemporaryFile()  # noqa: SIM115 (closed with the process)
                self._process = children.start("derive.checking.worker", self._complaints)
            return self._process

    def dismiss(self) -> None:
        """For any thread: end the process, and let no other start."""
        with self._lock:
            self._dismissed = True
            if self._process:
                self._process.kill()

    def stop(self) -> int | None:
        """The status that the process ended with, if there was one."""
        with self._lock:
            process, self._process = self._process, None
        if not process:
            return None
        # Closing its input fails if a task was still on the way.
        assert self._complaints
        with suppress(OSError), self._complaints, process:
            process.kill()
        return process.wait()
