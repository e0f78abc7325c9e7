"""Finding a monomial inside another.

A match only suggests what to multiply a known fact by. The product is true whatever the match, provided that each
running index of the fact goes to an index within its range, and that is checked here.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from derive.prover.budget import EMBEDDINGS
from derive.prover.forms import contraction, positions
from derive.prover.forms.form import Atom, Form, Head, Index, Monomial, Rational, size_of, whole
from derive.prover.forms.space import Space


class Flat(NamedTuple):
    atoms: list[Atom]
    summed: list[Index]
    heads: frozenset[Head]


class Match(NamedTuple):
    """The term is the sum over `summed` of `context` times the pattern under `names`."""

    names: dict[Index, Index]
    context: list[Atom]
    summed: list[Index]

    def times(self, form: Form) -> Form:
        return contraction.attach(self.context, contraction.rename(form, self.names), self.summed)


def flat(space: Space, monomial: Monomial, role: str = "term") -> Flat:
    """Patterns and terms are opened apart, so that they never share a summed index."""
    key = (role, monomial)
    if key not in space.memo:
        atoms, summed = contraction.open_up(space, monomial)
        space.memo[key] = Flat(atoms, summed, frozenset(head for head, _, _ in atoms))
    found: Flat = space.memo[key]
    return found


def matches(space: Space, pattern: Monomial, running: Collection[Index], monomial: Monomial) -> Iterator[Match]:
    """The ways to find `pattern` in `monomial` that give a value to all of `running`."""
    wanted, term = flat(space, pattern, "pattern"), flat(space, monomial)
    if not wanted.heads <= term.heads or len(wanted.summed) > len(term.summed):
        return
    search = _Search(space, _in_connected_order(wanted.atoms), frozenset(wanted.summed), running, term)
    for names, left in islice(search.extend(0, {}, [exponent for _, _, exponent in term.atoms]), EMBEDDINGS):
        inner = {names[index] for index in wanted.summed}
        context = [(head, indices, e) for (head, indices, _), e in zip(term.atoms, left, strict=True) if e]
        outer = {index: names[index] for index in running if index in names}
        touched = {index for _, indices, _ in context for index in indices}.union(outer.values())
        if len(outer) == len(running) and len(inner) == len(wanted.summed) and inner.isdisjoint(touched):
            yield Match(outer, context, [index for index in term.summed if index not in inner])


def _in_connected_order(atoms: Sequence[Atom]) -> list[Atom]:
    ordered: list[Atom] = []
    waiting = list(atoms)
    seen: set[Index] = set()
    while waiting:
        atom = max(waiting, key=lambda atom: len(seen.intersection(atom[1])))
        waiting.remove(atom)
        ordered.append(atom)
        seen.update(atom[1])
    return ordered


class _Search(NamedTuple):
    space: Space
    atoms: list[Atom]
    inner: frozenset[Index]
    running: Collection[Index]
    term: Flat

    def extend(
        self, done: int, names: dict[Index, Index], left: list[Rational]
    ) -> Iterator[tuple[dict[Index, Index], list[Rational]]]:
        if done == len(self.atoms):
            yield names, left
            return
        head, indices, exponent = self.atoms[done]
        for place, (other, targets, _) in enumerate(self.term.atoms):
            if other != head or left[place] * exponent <= 0 or size_of(left[place]) < size_of(exponent):
                continue
            self.space.budget.spend()
            rest = [*left[:place], whole(left[place] - exponent), *left[place + 1 :]]
            for order in dict.fromkeys([targets, *(tuple(targets[p] for p in way) for way in head.symmetries)]):
                more = self._assigned(names, indices, order)
                if more is not None:
                    yield from self.extend(done + 1, more, rest)

    def _assigned(
        self, names: dict[Index, Index], indices: Sequence[Index], targets: Sequence[Index]
    ) -> dict[Index, Index] | None:
        names = dict(names)
        for index, target in zip(indices, targets, strict=True):
            if index in names:
                fits = names[index] == target
            elif index in self.inner:
                fits = target.range == index.range and target in self.term.summed
            elif index in self.running:
                fits = positions.within(self.space, target, index.range)
            else:
                fits = index == target
            if not fits:
                return None
            names[index] = target
        return names
