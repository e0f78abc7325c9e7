"""Indices that differ by a whole number, as t and t − 1 do."""

from __future__ import annotations

from typing import NamedTuple

from derive.reader.syntax.tree import Tree, terms_of


class Time(NamedTuple):
    """An index such as t − 1: its letters, which a plain number lacks, and its number."""

    base: str
    shift: int

    def precedes(self, other: Time) -> bool | None:
        """A number is taken to come before a letter. None where they cannot be compared."""
        if self.base == other.base:
            return self.shift < other.shift
        return None if self.base and other.base else not self.base


def time_of(index: Tree) -> Time:
    numbers = [term for term in terms_of(index) if term.key.removeprefix("-").isdigit()]
    others = sorted(term.key for term in terms_of(index) if term not in numbers)
    return Time("+".join(others), sum(int(term.key) for term in numbers))
