"""Real members of the classes of convex, smooth and Lipschitz functions, with coefficients that are sampled.

They are built from quadratics, on which most bounds are tight, and from √(1 + t²), whose slope and curvature are at
most 1 and which is nearly straight far out.
"""

from __future__ import annotations

from collections.abc import Sequence

from derive.language.build import absolute, norm, sqrt
from derive.language.definitions import Definition
from derive.language.expr import ONE, ZERO, Expr, Mul, Symbol
from derive.language.statements import Regular, Regularity
from numeric.budget import NoValue


def member(facts: Sequence[Regular]) -> Definition:
    """A function that meets all the facts, which are about one name, if their constants are in order."""
    call = facts[0].function
    constants = {fact.regularity: fact.constant for fact in facts}
    (argument,) = call.arguments
    if len(constants) < len(facts) or argument.shape[1] != ONE:
        raise NoValue(f"no example is known of a function like {call.name}")
    z = Symbol("z", argument.shape)
    b, u, v = (Symbol(f"{letter}_{{{call.name}}}", z.shape) for letter in "buv")
    c, d, p, q, r = (Symbol(f"{letter}_{{{call.name}}}") for letter in "cdpqr")
    bend = sqrt(1 + (_dot(v, z) + d) ** 2)
    least, most = constants.get(Regularity.CONVEX), constants.get(Regularity.SMOOTH)
    if (steepest := constants.get(Regularity.LIPSCHITZ)) is not None:
        if most is not None or least not in (None, ZERO):
            raise NoValue(f"no example is known of a function like {call.name}")
        weight = r if least is None else absolute(r)
        body = c + steepest * (_dot(b, z) + weight * bend) / (norm(b) + absolute(r) * norm(v))
        return Definition(f"{call.name}(#1)", (z,), body)
    bowl = p**2 * _dot(u, z) ** 2 / 2 + q**2 * norm(z) ** 2 / 2 + r**2 * bend
    if most is not None:
        least = -most if least is None else least
        bowl = (most - least) * bowl / (p**2 * norm(u) ** 2 + q**2 + r**2 * norm(v) ** 2)
    body = c + _dot(b, z) + bowl
    return Definition(f"{call.name}(#1)", (z,), body if least in (None, ZERO) else body + least * norm(z) ** 2 / 2)


def _dot(first: Expr, second: Expr) -> Expr:
    return Mul((first if first.is_scalar else first.T, second))
