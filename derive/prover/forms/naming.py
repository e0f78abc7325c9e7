"""Canonical names for the summed indices of a connected product.

Colours are refined until they are stable, and ties are broken in every way, up to a limit. Any naming is a renaming,
so a poor one can lose a proof but never make one.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from derive.prover.budget import NAMING_BRANCHES
from derive.prover.forms.form import Atom, Factor, Index, orient
from derive.prover.forms.space import Space

Colours = dict[Index, int]  # negative, so that no colour equals a free index


def summed_factor(space: Space, atoms: Sequence[Atom], bound: Sequence[Index]) -> Factor:
    inner = set(bound)
    seen: dict[Index, Any] = {}
    key = tuple(
        (head, exponent, *[seen.setdefault(i, (len(seen), i.range)) if i in inner else i for i in indices])
        for head, indices, exponent in atoms
    )
    if key not in space.named:
        space.named[key] = _named(space, atoms, bound)
    return space.named[key]


def _named(space: Space, atoms: Sequence[Atom], bound: Sequence[Index]) -> Factor:
    start = _ranked({index: index.range for index in bound})
    best = None
    for tried, colours in enumerate(_orderings(space, atoms, start)):
        names = {index: space.reserved("summed", colour, index.range) for index, colour in colours.items()}
        named = sorted(
            (head, orient(head, tuple([names.get(index, index) for index in indices])), exponent)
            for head, indices, exponent in atoms
        )
        if best is None or named < best[0]:
            best = named, names
        if tried == NAMING_BRANCHES:
            break
    assert best is not None
    return space.factor(tuple(best[0]), tuple(sorted(best[1].values())))


def _orderings(space: Space, atoms: Sequence[Atom], colours: Colours) -> Iterator[Colours]:
    colours = _refined(space, atoms, colours)
    ties = [(size, colour) for colour, size in Counter(colours.values()).items() if size > 1]
    if not ties:
        yield colours
        return
    _, tied = min(ties)
    for chosen, colour in colours.items():
        if colour == tied:
            yield from _orderings(space, atoms, _ranked({i: (c, i == chosen) for i, c in colours.items()}))


def _refined(space: Space, atoms: Sequence[Atom], colours: Colours) -> Colours:
    classes = len(set(colours.values()))
    while classes < len(colours):
        space.budget.spend(len(atoms))
        met: dict[Index, list[Any]] = {index: [] for index in colours}
        for head, indices, exponent in atoms:
            for index in indices:
                if index in colours:
                    view: Any = tuple([0 if other == index else colours.get(other, other) for other in indices])
                    met[index].append((head, exponent, orient(head, view)))
        colours = _ranked({index: (colours[index], *sorted(views)) for index, views in met.items()})
        before, classes = classes, len(set(colours.values()))
        if classes == before:
            break
    return colours


def _ranked(signatures: dict[Index, Any]) -> Colours:
    ranks = {signature: -rank for rank, signature in enumerate(sorted(set(signatures.values())), 1)}
    return {index: ranks[signature] for index, signature in signatures.items()}
