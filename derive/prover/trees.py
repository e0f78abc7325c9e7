"""Looking through a tree, and through the names in it, without visiting a shared part twice."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.definitions import Call
from derive.language.expr import Symbol
from derive.language.node import Node
from derive.prover.budget import TREE_PARTS, OutOfWork


def parts(tree: Node, *, bound: bool = True) -> Iterator[Node]:
    """Parents first, from left to right. Without `bound`, the parts that mention a bound variable are left out."""
    seen: set[tuple[Node, frozenset[Symbol]]] = set()
    waiting: list[tuple[Node, frozenset[Symbol]]] = [(tree, frozenset())]
    while waiting:
        part, hidden = item = waiting.pop()
        if item in seen:
            continue
        seen.add(item)
        if len(seen) > TREE_PARTS:
            raise OutOfWork
        if not hidden or hidden.isdisjoint(part.free_symbols):
            yield part
        hidden = hidden if bound else hidden.union(part.binds)
        children = (part.meaning,) if isinstance(part, Call) else part.children
        waiting.extend((child, hidden) for child in reversed(children))


def in_order(symbols: frozenset[Symbol]) -> list[Symbol]:
    return sorted(symbols, key=lambda symbol: (symbol.name, repr(symbol)))
