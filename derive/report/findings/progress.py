"""A progress bar on standard error, when that is a terminal."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    """`update` may be called from any thread, and before the bar is first shown."""

    def __init__(self, files: int) -> None:
        self._files = files
        self._shares: dict[str, float] = {}
        self._bar: Progress | None = None

    def update(self, name: str, share: float) -> None:
        self._shares[name] = share
        if self._bar:
            shares = list(self._shares.values())
            self._bar.update(self._bar.task_ids[0], completed=sum(shares), finished=shares.count(1))

    @contextmanager
    def shown(self) -> Iterator[None]:
        if sys.stderr.isatty():
            self._bar = self._new_bar()
            self._bar.start()
        try:
            yield
        finally:
            if self._bar:
                self._bar.stop()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """For printing."""
        if self._bar:
            self._bar.stop()
        yield
        if self._bar:
            self._bar.start()

    def _new_bar(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn

        columns = ("checking", BarColumn(), TaskProgressColumn(), f"{{task.fields[finished]}}/{self._files} files")
        bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
        bar.add_task("", total=self._files, finished=0)
        return bar
