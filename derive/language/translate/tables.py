"""Entropies as sums over a real table of chances, for variables that are 0 or 1 and have the assumed independences."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from derive.language import build
from derive.language.definitions import rewritten, unfold
from derive.language.expr import ZERO, Add, Expr, Mul, Statement
from derive.language.independence import MOST_VARIABLES, Names, network
from derive.language.information import Information, as_independence
from derive.language.matrices import Hadamard, Kronecker
from derive.language.node import Node
from derive.language.translate.assumptions import pieces
from numeric.budget import NoValue

_SECOND = build.block([[0], [1]])


def has_information(*statements: Statement) -> bool:
    return any(isinstance(part, Information) for statement in statements for part in unfold(statement).walk())


def tabulated(claim: Statement, assumptions: Sequence[Statement]) -> tuple[Statement, list[Statement]]:
    parts = [piece for assumption in assumptions for piece in pieces(assumption)]
    measures = [part for tree in (claim, *parts) for part in unfold(tree).walk() if isinstance(part, Information)]
    variables = frozenset().union(*(measure.variables for measure in measures))
    if len(variables) > MOST_VARIABLES:
        raise NoValue(f"it has more than {MOST_VARIABLES} random variables")
    parents, is_exact = network(variables, frozenset(filter(None, map(as_independence, parts))))
    if not is_exact:  # variables with no tie at all have every independence
        parents = dict.fromkeys(parents, frozenset())

    def spread(names: Names) -> Expr:
        """From a value for each outcome of these variables to one for each outcome of all."""
        return reduce(Kronecker, (build.identity(2) if name in names else build.ones(2) for name in parents))

    tables, factors = [], []
    for name, own in parents.items():
        given = rf" \mid {', '.join(other for other in parents if other in own)}" if own else ""
        tables.append(build.vector(f"P({name} = 1{given})", 2 ** len(own)))
        is_one, chance = Mul((spread(frozenset({name})), _SECOND)), Mul((spread(own), tables[-1]))
        whole = build.ones(chance.shape[0])
        factors.append(Hadamard(is_one, chance) + Hadamard(whole - is_one, whole - chance))
    joint = reduce(Hadamard, factors)

    def written_out(part: Node) -> Node:
        if not isinstance(part, Information):
            return part
        marginals = ((Mul((spread(names).T, joint)), sign) for names, sign in part.entropies.items())
        return Add((ZERO, *(-sign * Mul((chances.T, build.log(chances))) for chances, sign in marginals)))

    others = [rewritten(unfold(part), written_out) for part in parts if not as_independence(part)]
    return rewritten(unfold(claim), written_out), [*others, *map(build.probability, tables)]
