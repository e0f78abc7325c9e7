"""Leaving names unopened: a new symbol stands for each. What holds for any value holds for that one."""

from __future__ import annotations

from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from derive.language.calculus import Derivative, Reduction
from derive.language.definitions import Call, substitute
from derive.language.expr import Add, ShapeError, Symbol
from derive.language.node import Node
from derive.prover import trees
from derive.prover.budget import Unsupported

AnyNode = TypeVar("AnyNode", bound=Node)


class Closing:
    """A name stays open where it depends on a bound variable, or on one of `moving`."""

    def __init__(self, taken: frozenset[Symbol], moving: frozenset[Symbol] = frozenset()) -> None:
        names = {symbol.name for symbol in taken}
        self._names = (name for number in count() if (name := f"q_{{{number}}}") not in names)
        self._moving = moving
        self._done: dict[tuple[Node, frozenset[Symbol]], Any] = {}
        self.symbols: dict[Call, Symbol] = {}

    def closed(self, tree: AnyNode) -> AnyNode:
        try:
            return self._closed(tree, self._moving)  # type: ignore[no-any-return]
        except ShapeError as error:
            raise Unsupported("a name is used as a size") from error

    def reopened(self, tree: AnyNode) -> AnyNode:
        return substitute(tree, {symbol: call for call, symbol in self.symbols.items()})

    def _closed(self, tree: Node, hidden: frozenset[Symbol]) -> Any:
        if (tree, hidden) not in self._done:
            self._done[tree, hidden] = self._anew(tree, hidden)
        return self._done[tree, hidden]

    def _anew(self, tree: Node, hidden: frozenset[Symbol]) -> Node:
        if isinstance(tree, Derivative):
            return replace(tree, operand=self._closed(tree.operand, hidden | {tree.symbol}))
        if not isinstance(tree, Call):
            return tree.map(lambda child: self._closed(child, hidden.union(tree.binds)))
        if not hidden.isdisjoint(tree.free_symbols):
            inside: Node = self._closed(tree.meaning, hidden)
            return tree if inside == tree.meaning else inside
        if not any(isinstance(part, Reduction | Add) for part in trees.parts(tree)):
            return tree
        if tree not in self.symbols:
            self.symbols[tree] = Symbol(next(self._names), tree.shape)
        return self.symbols[tree]
