"""A link that fails, with the signs that have been found for and against it."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field

from derive.reader import policy
from derive.reader.compare.bench import Way
from derive.reader.compare.trial import Attempt, Trial
from derive.reader.explain.echoes import Echo
from derive.reader.explain.premises import Premise
from derive.reader.explain.slips import Mend
from derive.reader.meaning.models import Model
from derive.reader.outline.roles import (
    Derivation,
)
from derive.reader.policy import Outcome, Sign
from derive.reader.source.document import Document, Span


@dataclass(frozen=True)
class Surroundings:
    """What the walk along a chain knows of the rows round a link. The functions try a link, so they are dear."""

    document: Document
    near: Sequence[Derivation]  # the chains just before and after this one
    is_left_sure: bool
    follows_slip: bool
    is_bypassed: Callable[[], bool]
    leads_on: Callable[[], bool]
    holds: Callable[[Derivation], bool]
    count_of: Callable[[str], int]
    has_failed: Callable[[Span], bool]  # of an earlier row
    doubted: Container[Span | None]


@dataclass
class Case:
    """`closest` is the failing attempt that leaves least unknown."""

    trial: Trial
    around: Surroundings
    closest: Attempt | None
    signs: dict[Sign, None] = field(default_factory=dict)
    mend: Mend | None = None
    premise: Premise | None = None
    echo: Echo | None = None

    def note(self, sign: Sign, is_so: object = True) -> None:
        if is_so:
            self.signs[sign] = None

    def waive(self, reason: Sign, *signs: Sign) -> None:
        """Drop the signs that `reason` answers, if it was noted."""
        for sign in signs if reason in self.signs else ():
            self.signs.pop(sign, None)

    @property
    def outcome(self) -> Outcome:
        return policy.decide(self.signs)

    @property
    def ways(self) -> list[tuple[Way, Model | None]]:
        """Where an edit might make the link hold: the closest attempt, and the fullest if that is about as close."""
        if self.closest is None:
            return [(Way(), None)]
        cheapest = next(known for known in self.trial.failed if known.distance <= self.closest.distance)
        whole = [
            known
            for known in self.trial.failed
            if not known.way.abstract and known.distance <= self.closest.distance + 2
        ]
        fullest = min(
            whole,
            key=lambda known: (known.distance + len(known.way.taken), -len(known.way.equations), known.way.depth),
            default=self.closest,
        )
        return [(known.way, known.model) for known in ([fullest] if cheapest is fullest else [cheapest, fullest])]
