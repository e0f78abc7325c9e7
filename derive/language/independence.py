"""What follows from stated independences, and the Bayesian network that has no others. Variables are names."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple

MOST_VARIABLES = 7
Names = frozenset[str]
_Triple = tuple[str, str, Names]  # one variable, another, and what is given


class Independence(NamedTuple):
    first: Names
    second: Names
    given: Names = frozenset()

    @property
    def variables(self) -> Names:
        return self.first | self.second | self.given


class Network(NamedTuple):
    """Every law with the stated independences factorises so. If it `is_exact`, every law that does has them all.

    Parents come before their children.
    """

    parents: Mapping[str, Names]
    is_exact: bool

    def ancestry(self, variables: Iterable[str]) -> list[str]:
        """The variables and all that they descend from. Any other one sums to 1, and can be left out."""
        found = set(variables)
        for child in reversed(list(self.parents)):
            found |= self.parents[child] if child in found else set()
        return [name for name in self.parents if name in found]


def of_factors(parents: Mapping[str, Names]) -> Iterator[Independence]:
    """Given its parents, each variable is independent of the others before it."""
    earlier: set[str] = set()
    for child, own in parents.items():
        if others := frozenset(earlier - own):
            yield Independence(frozenset({child}), others, own)
        earlier |= {child, *own}


def of_chain(links: Sequence[Names]) -> Iterator[Independence]:
    for at in range(2, len(links)):
        yield Independence(links[at], frozenset().union(*links[: at - 1]), links[at - 1])


def of_mutual(groups: Sequence[Names], given: Names) -> Iterator[Independence]:
    for at in range(1, len(groups)):
        yield Independence(groups[at], frozenset().union(*groups[:at]), given)


def _subsets(names: Names) -> Iterator[Names]:
    return (frozenset(chosen) for size in range(len(names) + 1) for chosen in combinations(sorted(names), size))


def _closure(stated: Iterable[Independence]) -> frozenset[_Triple]:
    """By the semigraphoid axioms, which for single variables come to one rule of exchange."""
    waiting = [
        (a, b, given | more)
        for first, second, given in stated
        for a, b in product(first, second)
        for more in _subsets((first | second) - {a, b})
    ]
    names = {name for a, b, _ in waiting for name in (a, b)}
    known: set[_Triple] = set()
    while waiting:
        a, b, given = triple = waiting.pop()
        if triple in known:
            continue
        known.add(triple)
        waiting.append((b, a, given))
        for c in names - {a, b}:
            rest = given - {c}
            if (a, c, rest if c in given else rest | {b}) in known:
                waiting += [(a, c, rest), (a, b, rest | {c}), (a, b, rest), (a, c, rest | {b})]
    return frozenset(known)


@lru_cache(maxsize=256)
def network(variables: Names, stated: frozenset[Independence]) -> Network:
    """Of all orders of the variables, one that needs the fewest arrows."""
    known = _closure(stated)
    best: dict[Names, dict[str, Names]] = {frozenset(): {}}
    for earlier in _subsets(variables):
        for child in sorted(variables - earlier, reverse=True):
            own = earlier
            for other in sorted(earlier):
                own -= {other} if (child, other, own - {other}) in known else set()
            parents, later = {**best[earlier], child: own}, earlier | {child}
            if later not in best or sum(map(len, parents.values())) < sum(map(len, best[later].values())):
                best[later] = parents
    return Network(best[variables], _closure(of_factors(best[variables])) == known)
