"""Entropy and mutual information of discrete random variables, which are known by their names alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from derive.language.expr import ZERO, Expr, Relation, Statement
from derive.language.independence import Independence, Names, of_chain
from derive.language.node import node
from derive.language.statements import All

Variables = str | Iterable[str]


@node
class Information(Expr):
    """I(first; second | given), in nats. That of some variables with themselves is their entropy."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    given: tuple[str, ...] = ()

    @property
    def variables(self) -> Names:
        return frozenset((*self.first, *self.second, *self.given))

    @property
    def entropies(self) -> dict[Names, int]:
        """The joint entropies that it is a sum of, with their signs."""
        first, second, given = map(frozenset, (self.first, self.second, self.given))
        signs = Counter((first | given, second | given))
        signs.subtract((first | second | given, given))
        return {names: sign for names, sign in signs.items() if names and sign}


def _names(variables: Variables, *, may_be_none: bool = False) -> tuple[str, ...]:
    names = (variables,) if isinstance(variables, str) else tuple(variables)
    if not (names or may_be_none) or not all(isinstance(name, str) and name for name in names):
        raise TypeError('a random variable is a name such as "X", and several are a list of names')
    return names


def mutual_information(first: Variables, second: Variables, given: Variables = ()) -> Expr:
    return Information(_names(first), _names(second), _names(given, may_be_none=True))


def entropy(variables: Variables, given: Variables = ()) -> Expr:
    names = _names(variables)
    return mutual_information(names, names, given)


def independent(first: Variables, second: Variables, given: Variables = ()) -> Statement:
    return Relation("=", mutual_information(first, second, given), ZERO)


def markov_chain(*links: Variables) -> Statement:
    return All(tuple(map(as_statement, of_chain([frozenset(_names(link)) for link in links]))))


def as_statement(independence: Independence) -> Statement:
    return independent(*map(sorted, independence))


def as_independence(statement: Statement) -> Independence | None:
    match statement:
        case Relation("=", Information(first, second, given) as measure, right) if right == ZERO:
            is_apart = len(measure.variables) == len(first) + len(second) + len(given)
            return Independence(frozenset(first), frozenset(second), frozenset(given)) if is_apart else None
    return None
