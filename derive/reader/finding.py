"""What the reader says about one link of a note."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from derive.judge import Judgement, Verdict
from derive.reader.source.document import Span


class Citation(NamedTuple):
    """A fact that was used. `standing` is "stated", "customary" or "guessed"; only a stated one has a `source`."""

    text: str
    standing: str
    source: Span | None = None


class Weighed(NamedTuple):
    """One explanation of a failure. A positive weight speaks for a slip, a negative one for innocence."""

    text: str
    weight: int


@dataclass(frozen=True)
class Account:
    """How a link was read, and why its failure was or was not called a slip."""

    read_as: str = ""
    facts: tuple[Citation, ...] = ()
    weighed: tuple[Weighed, ...] = ()


@dataclass(frozen=True)
class Finding:
    """`span` is the link's right-hand side, or for an error the part to blame.

    `hint` is a hint comment's content that would settle an undecided link. `fix` is source text to replace the span,
    and is offered only where no other edit is about as likely. `relies_on` are the readings and customs that a
    confirmation needed.
    """

    span: Span
    judgement: Judgement
    hint: str | None = None
    fix: str | None = None
    is_warning: bool = False
    relies_on: tuple[str, ...] = ()
    account: Account = Account()

    @property
    def severity(self) -> str | None:
        if self.judgement.verdict is Verdict.UNDECIDED:
            return "warning" if self.is_warning else "note"
        return "error" if self.judgement.verdict.is_error else None
