"""What a worker is told, and what it answers.

To a `Task` it answers with `None` as it starts, then the `Document`, then any number of `Span` (the formula that it
now works on) and `CheckedStep`, then one `Ending`.
"""

from __future__ import annotations

import pickle
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import IO

from derive import limits
from derive.checking.sources import Source
from derive.reader.source.document import Span


@dataclass(frozen=True)
class Settings:
    """`blocks` asks for each document's blocks. Tests name another `checker`, one that hangs or crashes."""

    given: tuple[Source, ...] = ()
    seed: int = 0
    blocks: bool = False
    seconds: float = limits.STEP_SECONDS
    checker: str = "derive.reader.check:check_document"


@dataclass(frozen=True)
class Task:
    """`stopped` says why each of some formulas is not to be tried again. No formula from `horizon` on is tried."""

    source: Source
    settings: Settings
    stopped: Mapping[Span, str] = field(default_factory=dict)
    horizon: int | None = None


@dataclass(frozen=True)
class Ending:
    """The task is done, or the note is `refused` as a whole, or the work `broke` off at the last formula named."""

    refused: str | None = None
    broke: str | None = None
    timed_out: bool = False


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
