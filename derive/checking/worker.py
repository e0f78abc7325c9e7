"""The process that checks notes, one after another. It ends with its parent, and when a step passes a backstop."""

from __future__ import annotations

import gc
import os
import pickle
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from queue import SimpleQueue

from derive import limits
from derive.checking.abridging import abridged
from derive.checking.children import set_clock
from derive.checking.protocol import CANCEL, Ending, Task, send
from derive.checking.skipped import skipped
from derive.checking.steps import skipped_step, step_of
from derive.errors import CannotRun
from derive.reader.source.document import Block, Formula, Span

_GC_THRESHOLD = 50_000  # allocations between collections; at Python's default they take a tenth of the time


class _Cancelled(BaseException):
    """Not an `Exception`, which the reader might catch."""


def serve() -> None:
    gc.set_threshold(_GC_THRESHOLD)
    # Answers get a descriptor of their own, so that a stray `print` cannot garble them.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    tasks: SimpleQueue[Task] = SimpleQueue()
    is_cancelled = threading.Event()
    threading.Thread(target=_listen, args=[tasks, is_cancelled], daemon=True).start()
    _cap_memory()

    def answer(message: object) -> None:
        if is_cancelled.is_set() and not isinstance(message, Ending):
            raise _Cancelled
        set_clock(0 if isinstance(message, Ending) else task.settings.seconds)
        send(message, answers)

    while task := tasks.get():
        answer(_attempt(task, answer))


def _listen(tasks: SimpleQueue[Task], is_cancelled: threading.Event) -> None:
    """Standard input closes when the parent ends, however that happens."""
    try:
        while True:
            if (message := pickle.load(sys.stdin.buffer)) == CANCEL:
                is_cancelled.set()
            else:
                is_cancelled.clear()
                tasks.put(message)
    finally:
        os._exit(0)


def _cap_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        cap = limits.PROCESS_MEGABYTES * 2**20
        if soft == resource.RLIM_INFINITY or soft > cap:
            resource.setrlimit(resource.RLIMIT_DATA, (cap, hard))


def _attempt(task: Task, answer: Callable[[object], None]) -> Ending:
    try:
        _check(task, answer)
    except _Cancelled:
        return Ending(refused="the check was cancelled")
    except CannotRun as error:
        return Ending(refused=str(error))
    except MemoryError:
        return Ending(broke=f"it needed more than the limit of {limits.PROCESS_MEGABYTES} MB of memory")
    except RecursionError:
        return Ending(broke="its operations are nested too deeply to follow")
    except Exception as error:  # A bug of ours. It is reported as one, and must not cost the rest of the note.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{os.path.basename(frame.filename)}:{frame.lineno}"
        return Ending(broke=f"derive has a bug ({type(error).__name__} at {where}: {str(error)[:200]})")
    return Ending()


def _check(task: Task, answer: Callable[[object], None]) -> None:
    check_document = resolve_name(task.settings.checker)
    answer(None)  # starts the clock
    document, given = task.documents()
    answer(task.as_asked(document))
    document = replace(document, blocks=tuple(_unless_stopped(block, task) for block in document.blocks))
    shown = Span(0, len(document.text))
    if task.settings.focus:
        document, shown = abridged(document, *task.settings.focus)
    else:
        for skip in skipped(document):
            answer(skipped_step(skip, document))
    for finding in check_document(document, given, seed=task.settings.seed, watch=answer):
        if shown.start <= finding.span.start <= shown.end:
            answer(step_of(finding, document, task.source.line_end))


def _unless_stopped(block: Block, task: Task) -> Block:
    if not isinstance(block, Formula):
        return block
    if block.span in task.stopped:
        return replace(block, tokens=(), problem=f"this formula was stopped: {task.stopped[block.span]}")
    if task.horizon is not None and block.span.start >= task.horizon:
        return replace(block, tokens=(), problem=f"not tried, after {len(task.stopped)} formulas had to be stopped")
    return block
