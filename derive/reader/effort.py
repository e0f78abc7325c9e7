"""A budget for the work on one link. It counts work, so the same note gets the same verdicts on any machine."""

from __future__ import annotations

from dataclasses import dataclass

# In parts of a formula given a meaning or evaluated once.
FOR_READINGS = 4_000
FOR_EVIDENCE = 4_500
FOR_A_LIKELY_SLIP = 14_000
FOR_A_FIX = 20_000


@dataclass
class Effort:
    left: int

    @property
    def is_spent(self) -> bool:
        return self.left <= 0
