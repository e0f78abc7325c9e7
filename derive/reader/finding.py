"""What the reader says about one link of a note."""

from __future__ import annotations

from dataclasses import dataclass

from derive.judge import Judgement
from derive.reader.source.document import Span


@dataclass(frozen=True)
class Finding:
    """`span` is the link's right-hand side, or for an error the part to blame.

    `hint` is a hint comment's content that would settle an undecided link. `fix` is source text to replace the span.
    """

    span: Span
    judgement: Judgement
    hint: str | None = None
    fix: str | None = None
