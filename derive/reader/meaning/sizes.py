"""Sizes that the note does not state are unknowns, and each product or sum that needs two to agree unites them."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from typing import Any, cast

from derive.language.definitions import substitute
from derive.language.expr import ONE, Add, Expr, Kind, Mul, Symbol, same_size

_LETTERS = "ndmkpqrs"


class Sizes:
    def __init__(self, taken: Collection[str]) -> None:
        self._letters = [name for name in _LETTERS if name not in taken]
        self._unknowns: dict[Hashable, Symbol] = {}
        self._order: dict[Symbol, int] = {}
        self._values: dict[Any, Expr] = {}

    def unknown(self, key: Hashable) -> Expr:
        """The size that is called `key`, as far as it is known."""
        if key not in self._unknowns:
            number = len(self._unknowns)
            name = self._letters[number] if number < len(self._letters) else f"n_{{{number + 1}}}'"
            self._unknowns[key] = Symbol(name, kind=Kind.SIZE)
            self._order[self._unknowns[key]] = number
        return self.resolve(self._unknowns[key])

    def resolve(self, size: Expr) -> Expr:
        while size in self._values:
            size = self._values[size]
        while not isinstance(size, Symbol) and self._values and (resolved := substitute(size, self._values)) != size:
            size = resolved
        return size

    def copy(self) -> Sizes:
        twin = Sizes(())
        twin._letters, twin._unknowns = self._letters, dict(self._unknowns)
        twin._order, twin._values = dict(self._order), dict(self._values)
        return twin

    def is_unknown(self, size: Expr) -> bool:
        return size in self._order and size not in self._values

    def unite(self, first: Expr, second: Expr) -> bool:
        """Make two sizes agree if one is unknown; say whether that changed anything."""
        first, second = self.resolve(first), self.resolve(second)
        if same_size(first, second) or ONE in (first, second):
            return False
        unknowns = [size for size in (first, second) if isinstance(size, Symbol) and self.is_unknown(size)]
        if not unknowns:
            are_blocks = (
                isinstance(first, Add | Mul)
                and type(first) is type(second)
                and len(first.children) == len(second.children)
            )
            pairs = zip(first.children, second.children, strict=True) if are_blocks else ()
            changes = [self.unite(cast(Expr, a), cast(Expr, b)) for a, b in pairs]
            return any(changes)
        younger = max(unknowns, key=self._order.__getitem__)
        other = second if younger == first else first
        if younger in other.free_symbols or any(
            symbol.kind is not Kind.SIZE or symbol.axes for symbol in other.free_symbols
        ):
            return False
        self._values[younger] = other
        return True

    def forget(self) -> None:
        self._values.clear()
