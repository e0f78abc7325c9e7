"""Handing notes to workers, and carrying on past a formula that stops one.

Workers are plain subprocesses: `multiprocessing` would run the caller's own script again in each of them.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from queue import SimpleQueue

from derive import limits
from derive.checking.protocol import Ending, Settings, Task, send
from derive.checking.results import CheckedNote, CheckedStep, location
from derive.checking.sources import Source
from derive.errors import CannotRun
from derive.reader.source.document import Document, Span

# Told a note's name, and the share of it that is done.
Progress = Callable[[str, float], None]

_SERVE = "from derive.checking.worker import serve; serve()"
_OUT_OF_TIME = 1 if sys.platform == "win32" else -signal.SIGPROF  # the status that the worker's clock ends it with


@contextmanager
def checking(
    sources: Sequence[Source], settings: Settings, jobs: int | None = None, progress: Progress = lambda *_: None
) -> Iterator[Iterator[CheckedNote]]:
    """Start checking at once, and give the notes in the order of `sources`. No worker outlives the `with`."""
    workers = [_Worker() for _ in range(max(1, min(jobs or _cores(), len(sources))))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def check(source: Source) -> CheckedNote:
        worker = idle.get()
        try:
            return _check_note(source, settings, worker, progress)
        finally:
            idle.put(worker)
            progress(source.name, 1)

    threads = ThreadPoolExecutor(len(workers))
    try:
        yield threads.map(check, sources)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.dismiss()
        threads.shutdown()
        for worker in workers:
            worker.stop()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class _Attempt:
    """One run through a note. `formula` is the last that the worker took up."""

    document: Document | None = None
    steps: list[CheckedStep] = field(default_factory=list)
    formula: Span | None = None
    ending: Ending = field(default_factory=Ending)


def _check_note(source: Source, settings: Settings, worker: _Worker, progress: Progress) -> CheckedNote:
    """A formula that stops the worker is set aside and the note is checked again, since its scope died with it."""
    try:
        task = Task(Source(source.name, source.read()), settings)
    except CannotRun as error:
        return CheckedNote(source.name, failure=str(error))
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
    failure = f"{source.name}: could not be checked to its end: {broke}" if broke else attempt.ending.refused
    if not attempt.document:
        return CheckedNote(source.name, failure=failure)
    place = attempt.document.place
    stops = tuple(f"{location(source.name, *place(at.start))}: stopped: {why}" for at, why in task.stopped.items())
    steps = tuple(sorted(attempt.steps, key=lambda step: step.span))
    return CheckedNote(source.name, steps, failure, stops, attempt.document)


class _Worker:
    """A process that starts when first needed, and again after it was stopped."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._dismissed = False
        self._lock = threading.Lock()

    def run(self, task: Task, progress: Progress) -> _Attempt:
        attempt = _Attempt()
        for message in self._exchange(task):
            match message:
                case Document():
                    attempt.document = message
                case CheckedStep():
                    attempt.steps.append(message)
                case Span() if attempt.document:
                    attempt.formula = message
                    progress(task.source.name, message.start / len(attempt.document.text))
                case Ending():
                    attempt.ending = message
        if attempt.ending.broke:
            self.stop()
        return attempt

    def _exchange(self, task: Task) -> Iterator[object]:
        process = self._start()
        assert process.stdin and process.stdout
        message = None
        try:
            send(task, process.stdin)
            while not isinstance(message, Ending):
                yield (message := pickle.load(process.stdout))
        except (EOFError, OSError, pickle.UnpicklingError):
            if (status := self.stop()) == _OUT_OF_TIME:
                yield Ending(broke=f"it ran past the limit of {task.settings.seconds:g} seconds", timed_out=True)
            else:
                yield Ending(broke=f"the process that checked it ended with status {status}")

    def _start(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._dismissed:
                raise CannotRun("the check was interrupted")
            # In a process group of its own, the worker does not see Ctrl-C: ending it is this process's job.
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={
                    **os.environ,
                    **limits.ONE_BLAS_THREAD,
                    "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
                },
                process_group=0,
            )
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
        with suppress(OSError), process:
            process.kill()
        return process.wait()
