"""Working the chapters in other processes, which end when this one does."""

from __future__ import annotations

import atexit
import gc
import io
import multiprocessing
import os
import pickle
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from derive.derivation import Chapter, Guide
from derive.errors import CannotRun
from derive.report.guide.book import WorkedChapter, work_chapter
from derive.report.guide.interrupts import interrupts_ignored
from derive.report.guide.loading import load_guide

# Proofs make many small objects and few cycles. At its default of 700, the collector takes an eighth of the time.
GC_THRESHOLD = 200_000


@contextmanager
def working(guide: Guide, jobs: int, *, for_study: bool) -> Iterator[Iterator[WorkedChapter]]:
    """The chapters as they finish. With more than one job they start at once, and the caller can do other work."""
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # or Python would walk every proof and figure once more on its way out
    if jobs == 1:
        yield (_worked(guide, chapter, for_study) for chapter in guide.chapters)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _prepare_worker) as pool:
        try:
            with interrupts_ignored():
                # The late chapters are the dear ones; starting with them lets the workers finish together.
                places = reversed(range(len(guide.chapters)))
                futures = [pool.submit(_work, place, guide.seed, for_study) for place in places]
            yield (_Unpickler(future.result(), guide.chapters).load() for future in as_completed(futures))
        except BrokenProcessPool:
            raise CannotRun("a worker was stopped from outside, perhaps for lack of memory; try --jobs 1") from None
        finally:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()


def _worked(guide: Guide, chapter: Chapter, for_study: bool) -> WorkedChapter:
    worked = work_chapter(guide, chapter, for_study=for_study)
    return replace(worked, results=tuple(result.rederived() for result in worked.results))


def _prepare_worker() -> None:
    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    gc.set_threshold(GC_THRESHOLD)
    threading.Thread(target=end_with_parent, daemon=True).start()


_guide = cache(load_guide)


def _work(place: int, seed: int, for_study: bool) -> bytes:
    guide = _guide(seed)
    file = io.BytesIO()
    _Pickler(file, guide.chapters).dump(_worked(guide, guide.chapters[place], for_study))
    return file.getvalue()


def _entries(loaded: Sequence[Chapter]) -> list[object]:
    """These hold functions, which cannot be pickled. Both processes have them, so each travels as its place here."""
    return [entry for each in loaded for entry in (each, *each.results, *each.errata, *each.remarks, *each.demos)]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, loaded: Sequence[Chapter]) -> None:
        super().__init__(file)
        self.places = {id(entry): place for place, entry in enumerate(_entries(loaded))}

    def persistent_id(self, obj: Any) -> int | None:
        return self.places.get(id(obj))


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, loaded: Sequence[Chapter]) -> None:
        super().__init__(io.BytesIO(data))
        self.entries = _entries(loaded)

    def persistent_load(self, pid: Any) -> object:
        return self.entries[pid]
