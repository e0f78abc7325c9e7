"""The immutable tree that expressions and statements share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self, TypeVar, dataclass_transform

from derive.caching import cached

if TYPE_CHECKING:
    from derive.language.expr import Symbol

NodeType = TypeVar("NodeType", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def node(cls: NodeType) -> NodeType:
    """Declare a node's fields. Equality and hashing stay `Node`'s, which cache the hash of deep trees."""
    dataclass(frozen=True, eq=False)(cls)
    return cls


@node
class Node:
    """A tree that is kept exactly as it was written: nothing is reordered, cancelled or evaluated.

    `==` compares structure. To state that two expressions have the same value, use `equal`.
    """

    @classmethod
    def field_names(cls) -> tuple[str, ...]:
        return cls.__match_args__

    @cached
    def parts(self) -> tuple[Any, ...]:
        """The values of the fields, in order."""
        return tuple([getattr(self, name) for name in self.field_names()])

    @cached
    def children(self) -> tuple[Node, ...]:
        return tuple(_nodes_in(self.parts))

    @property
    def binds(self) -> tuple[Symbol, ...]:
        """The symbols that this node binds. Their scope is the field `body`, and no other."""
        return ()

    @cached
    def free_symbols(self) -> frozenset[Symbol]:
        """The symbols that the value depends on, sizes included."""
        if not self.binds:
            return frozenset().union(*[child.free_symbols for child in self.children])
        bound = frozenset(self.binds)
        found: set[Symbol] = set()
        for name, part in zip(self.field_names(), self.parts, strict=True):
            for child in _nodes_in(part):
                binding_place = name in BINDING_FIELDS and child in bound
                found |= child.free_symbols - bound if name == "body" or binding_place else child.free_symbols
        return frozenset(found)

    def map(self, change: Callable[[Any], Any]) -> Self:
        """The same node with `change` applied to each child. It is blind to binding; see `substitute`."""
        parts = map_nodes(self.parts, change)
        return self if parts == self.parts else type(self)(*parts)

    def walk(self) -> Iterator[Node]:
        """This node and all below it, parents first. It does not look inside definitions."""
        waiting: list[Node] = [self]
        while waiting:
            yield (part := waiting.pop())
            waiting += reversed(part.children)

    @cached
    def _hash(self) -> int:
        return hash((type(self).__name__, self.parts))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        return type(self) is type(other) and self.parts == other.parts

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        # String hashes differ between processes, so the cached hash must not travel.
        return type(self), self.parts


BINDING_FIELDS = frozenset({"variable", "variables"})


def map_nodes(part: Any, change: Callable[[Any], Any]) -> Any:
    """Apply `change` to the nodes in a field's value, through any nesting of tuples."""
    if isinstance(part, Node):
        return change(part)
    if isinstance(part, tuple):
        return tuple(map_nodes(item, change) for item in part)
    return part


def _nodes_in(part: object) -> Iterator[Node]:
    if isinstance(part, Node):
        yield part
    elif isinstance(part, tuple):
        for item in part:
            yield from _nodes_in(item)
