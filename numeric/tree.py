"""The witness's own tree. `numeric.evaluating.evaluation` has one rule for each operation."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any


class Term:
    """An operation on other terms. The names that it `binds` are bound in its first argument alone.

    A statement is a term too: its value is 1, 0, or NaN where it is undefined. Terms compare by identity, so a
    shared subterm is evaluated once.
    """

    __slots__ = ("args", "binds", "data", "free", "op")

    def __init__(self, op: str, *args: Term, data: Any = None, binds: tuple[str, ...] = ()) -> None:
        self.op = op
        self.args = args
        self.data = data
        self.binds = binds
        free = frozenset([data] if op == "variable" else ())
        for position, arg in enumerate(args):
            free |= arg.free.difference(binds) if position == 0 else arg.free
        self.free: frozenset[str] = free


def walk(*roots: Term) -> Iterator[Term]:
    """Each distinct term once."""
    seen = set()
    pending = list(roots)
    while pending:
        term = pending.pop()
        if term not in seen:
            seen.add(term)
            pending.extend(term.args)
            yield term


def number(value: int | Fraction) -> Term:
    return Term("number", data=Fraction(value))


def variable(name: str) -> Term:
    return Term("variable", data=name)


def compare(left: Term, comparison: str, right: Term) -> Term:
    """Entry by entry; a scalar side is compared with every entry of the other."""
    return Term("compare", left, right, data=comparison)


def minus(left: Term, right: Term) -> Term:
    return Term("add", left, Term("negate", right))


def let(body: Term, values: dict[str, Term]) -> Term:
    return Term("let", body, *values.values(), binds=tuple(values))


LINEAR = frozenset({"add", "negate", "transpose", "diagonal", "diagonal matrix", "entry sum", "flatten", "join"})
LINEAR_IN_FIRST = frozenset({"reshape", "row", "divide", "stack", "where", "normal moment"})


def degree(term: Term, name: str) -> int | None:
    """An upper bound on the degree of a polynomial in the variable; None where it is not plainly one."""
    if name not in term.free or term.op == "variable":
        return int(name in term.free)
    found = [0 if place == 0 and name in term.binds else degree(arg, name) for place, arg in enumerate(term.args)]
    degrees = [each for each in found if each is not None]
    if len(degrees) < len(found):
        return None
    if term.op in LINEAR:
        return max(degrees)
    if term.op in ("multiply", "matrix product", "kronecker"):
        return sum(degrees)
    if (term.op in LINEAR_IN_FIRST or (term.op, term.data) == ("reduce", "sum")) and not any(degrees[1:]):
        return degrees[0]
    if term.op in ("power", "matrix power") and term.args[1].op == "number":
        exponent = term.args[1].data
        return degrees[0] * int(exponent) if exponent.denominator == 1 and exponent >= 0 else None
    if term.op == "normal moment" and not degrees[2]:  # its mean is the polynomial
        return int(degrees[0] + degrees[1] * term.data)
    return None


ZERO = number(0)
ONE = number(1)
