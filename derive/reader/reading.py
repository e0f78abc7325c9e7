"""Notation can be read in several ways. A reading takes the usual one at every fork but the few it names."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum


class Unreadable(Exception):
    """Notation or meaning that the reader does not know; the message is the cause, for the user."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.offered: dict[Alternative, None] = {}  # the forks that were passed on the way


class CutShort(Unreadable):
    """The formula ends where an operand is due, as that of an operator does."""


class Standing(IntEnum):
    """What it is worth that a link holds under an alternative."""

    ORDINARY = 0  # people mean this: the link is confirmed
    FALLBACK = 1  # the same, but tried only when the usual reading makes no sense
    DOUBTFUL = 2  # a slip can look like this: the link gets a warning
    WAIVER = 3  # the general case, without a custom: tried to learn whether the link needs that custom


@dataclass(frozen=True)
class Alternative:
    """`words` complete "reading ..." or "with ...", and are also the alternative's identity."""

    words: str
    standing: Standing = Standing.ORDINARY


@dataclass
class Reading:
    taken: frozenset[Alternative] = frozenset()
    offered: dict[Alternative, None] = field(default_factory=dict)

    def instead(self, words: str, standing: Standing = Standing.ORDINARY) -> bool:
        """Note a fork, and say whether this reading leaves the usual way there."""
        alternative = Alternative(words, standing)
        self.offered[alternative] = None
        return alternative in self.taken

    @property
    def doubtful(self) -> bool:
        return any(alternative.standing is Standing.DOUBTFUL for alternative in self.taken)

    def describe(self) -> str:
        return " and ".join(sorted(alternative.words for alternative in self.taken))
