"""A claim about matrices as large as 784×784, restated for any sizes that come in the same order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from derive.language.definitions import Call
from derive.language.expr import Kind, Number, ShapeError, Statement, Symbol
from derive.language.node import Node, map_nodes

LARGE = 30  # up to here, a size is tried as it is
SMALL = 4  # beside a large size, only these are


class StandIn:
    """Every use of a number is exchanged, so the claim as it was written is one case of this one."""

    def __init__(self, claim: Statement, assumptions: Sequence[Statement], rising: Sequence[Number]) -> None:
        self.sizes = {size: Symbol(f"n_{{{size.value}}}", kind=Kind.SIZE) for size in rising if size.value > SMALL}
        self._done: dict[Node, Any] = {}
        order = [self.general(low < high) for low, high in pairwise(rising)]
        self.claim: Statement = self.general(claim)
        self.assumptions: tuple[Statement, ...] = (*map(self.general, assumptions), *order)

    def general(self, node: Node) -> Any:
        if node not in self._done:
            parts = map_nodes(node.parts, self.general)
            if isinstance(node, Call):
                parameters, body = map_nodes((node.definition.parameters, node.definition.body), self.general)
                parts = (replace(node.definition, parameters=parameters, body=body), *parts[1:])
            self._done[node] = self.sizes.get(node, node) if isinstance(node, Number) else type(node)(*parts)
        return self._done[node]


def stand_in(claim: Statement, assumptions: Sequence[Statement]) -> StandIn | None:
    """None where no size is large, or where the shapes fit only because of what the numbers are."""
    written = {size for symbol in claim.free_symbols for size in (*symbol.dims, *symbol.axes)}
    numbers = sorted((size for size in written if isinstance(size, Number)), key=lambda size: size.value)
    if not numbers or numbers[-1].value <= LARGE:
        return None
    try:
        return StandIn(claim, assumptions, numbers)
    except ShapeError:
        return None
