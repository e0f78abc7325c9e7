"""What a worker is told, and what it answers.

To a `Task` it answers with `None` as it starts, then the `Document`, then any number of `Span` (the formula that it
now works on) and `CheckedStep`, then one `Ending`. `CANCEL` brings that on early.
"""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import IO

from derive import limits
from derive.checking.sources import Source
from derive.reader.source.document import Document, Span

CANCEL = "cancel"


@dataclass(frozen=True)
class Settings:
    """`blocks` asks for each document's blocks. `cache` is a folder. Tests name a `checker` that hangs or crashes.

    With a `focus`, a file and a line, only the formulas there are reported, and most of the note is not read.
    """

    given: tuple[Source, ...] = ()
    seed: int = 0
    blocks: bool = False
    cache: str | None = None
    focus: tuple[str, int] | None = None
    seconds: float = limits.STEP_SECONDS
    checker: str = "derive.reader.check:check_document"


@dataclass(frozen=True)
class Task:
    """`stopped` says why each of some formulas is not to be tried again. No formula from `horizon` on is tried."""

    source: Source
    settings: Settings
    stopped: Mapping[Span, str] = field(default_factory=dict)
    horizon: int | None = None

    def documents(self) -> tuple[Document, list[Document]]:
        """The note, and those that are given."""
        given: list[Document] = []
        for source in self.settings.given:
            given.append(source.document(given[-1].macros if given else None))
        return self.source.document(given[-1].macros if given else None), given

    def as_asked(self, document: Document) -> Document:
        return document if self.settings.blocks else replace(document, blocks=(), macros={}, ignored=(), unseen=())


@dataclass(frozen=True)
class Ending:
    """The task is done, or the note is `refused` as a whole, or the work `broke` off at the last formula named."""

    refused: str | None = None
    broke: str | None = None
    timed_out: bool = False


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
