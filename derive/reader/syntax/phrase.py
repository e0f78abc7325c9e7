"""A side of a link together with its trees, one for each reading that parses it differently."""

from __future__ import annotations

from collections.abc import Callable

from derive.caching import cached
from derive.reader.reading import Alternative, CutShort, Reading, Unreadable
from derive.reader.source.document import Span
from derive.reader.syntax.atoms import Roles
from derive.reader.syntax.chains import Side
from derive.reader.syntax.parser import parse
from derive.reader.syntax.tree import Tree


class Phrase:
    def __init__(self, read: Callable[[Reading], Tree], side: Side | None = None) -> None:
        self._read = read
        self.side = side
        self._forks: dict[Alternative, None] = {}

    @classmethod
    def of(cls, side: Side, roles: Roles) -> Phrase:
        return cls(lambda reading: parse(side.lexemes, roles, reading), side)

    @classmethod
    def fixed(cls, tree: Tree) -> Phrase:
        return cls(lambda _: tree)

    def changed(self, change: Callable[[Tree], Tree]) -> Phrase:
        return Phrase(lambda reading: change(self.read(reading)), self.side)

    @cached
    def _usual(self) -> Tree | Unreadable:
        reading = Reading(offered=self._forks)
        try:
            return self._read(reading)
        except Unreadable as error:
            return error

    @property
    def tree(self) -> Tree | None:
        """The tree under the usual reading, if there is one."""
        return self._usual if isinstance(self._usual, Tree) else None

    @property
    def is_cut_short(self) -> bool:
        return isinstance(self._usual, CutShort)

    @property
    def span(self) -> Span:
        return self.side.span if self.side else Span(0, 0)

    def read(self, reading: Reading) -> Tree:
        usual = self._usual
        reading.offered.update(self._forks)
        if not reading.taken.isdisjoint(self._forks):
            return self._read(reading)
        if isinstance(usual, Unreadable):
            raise Unreadable(str(usual))
        return usual
