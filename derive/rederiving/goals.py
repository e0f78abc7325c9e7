"""What a script is to show, reduced to the few kinds of statement that it has a check for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from derive.bridge import CannotTranslate
from derive.caching import cached
from derive.language.build import equal, gradient
from derive.language.calculus import Derivative, Reduction
from derive.language.definitions import fresh, substitute, unfold
from derive.language.expr import (
    Add,
    Div,
    Entry,
    Expr,
    Inverse,
    Kind,
    Member,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Statement,
    Symbol,
    Transpose,
    as_expr,
)
from derive.language.matrices import Apply, Cases, Column, Diag, Hadamard, Indicator, Norm, Trace
from derive.language.node import Node
from derive.language.statements import All, Equivalent, ForEach, FreeOf, Implies, UpToConstant

TWO = as_expr(2)


@dataclass(frozen=True)
class Goal:
    claim: Statement
    assumptions: tuple[Statement, ...] = ()

    @cached
    def parts(self) -> list[Node]:
        """Every node of the claim, with its names unfolded."""
        return list(unfold(self.claim).walk())

    @cached
    def symbols(self) -> frozenset[Symbol]:
        return self.claim.free_symbols.union(*(each.free_symbols for each in self.assumptions))

    @property
    def free_indices(self) -> list[Symbol]:
        return sorted((each for each in self.symbols if each.kind is Kind.INDEX), key=lambda each: each.name)

    @property
    def is_equation(self) -> bool:
        return is_equation(self.claim)

    @property
    def is_inequality(self) -> bool:
        return any(isinstance(part, Relation) and part.comparison != "=" for part in self.parts)

    @property
    def has_large_fractions(self) -> bool:
        """Whether it divides by a matrix or by something made of one, and multiplies such quotients together."""
        divisors = [part.children[-1] for part in self.parts if isinstance(part, Div | Inverse)]
        if all(part.is_scalar for divisor in divisors for part in divisor.walk() if isinstance(part, Expr)):
            return False
        return any(isinstance(part, Pow | Div) and part.free_symbols for part in self.parts)

    @cached
    def is_rational(self) -> bool:
        """Whether only the four operations of arithmetic occur."""
        squares = {id(part.base) for part in self.parts if isinstance(part, Pow) and part.exponent == TWO}
        return not any(
            isinstance(part, Apply | Indicator | Cases)
            or (isinstance(part, Pow) and not isinstance(part.exponent, Number))
            or (isinstance(part, Norm) and (id(part) not in squares or part.order != "2"))
            for part in self.parts
        )


def is_equation(statement: Statement) -> bool:
    return isinstance(statement, Relation) and statement.comparison == "="


def elementary(goal: Goal) -> Iterator[Goal]:
    """Relations and equivalences that together say the same."""
    assumed = goal.assumptions
    match goal.claim:
        case Relation() | Equivalent():
            yield goal
        case All(statements):
            for statement in statements:
                yield from elementary(Goal(statement, assumed))
        case Implies(premise, conclusion):
            yield from elementary(Goal(conclusion, (*assumed, premise)))
        case ForEach(body, variable):
            free = fresh(variable, {each.name for each in goal.symbols}) if variable in goal.symbols else variable
            yield from elementary(Goal(substitute(body, {variable: free}), assumed))
        case FreeOf(subject, varying) if not any(symbol.axes for symbol in varying):
            for symbol in varying:
                if not subject.is_scalar and not symbol.is_scalar:
                    raise CannotTranslate("no script shows that one matrix is free of another")
                yield Goal(equal(gradient(subject, symbol), 0), assumed)
        case UpToConstant(left, right, varying):
            yield from elementary(Goal(FreeOf(left - right, varying), assumed))
        case _:
            raise CannotTranslate(f"no script checks a statement of the kind {type(goal.claim).__name__}")


def degree(tree: Expr, symbol: Symbol) -> float:
    """A bound on the degree of an unfolded tree as a polynomial in the symbol's entries; infinite if it is none."""
    if symbol not in tree.free_symbols:
        return 0
    match tree:
        case Symbol() | Member():
            return 1
        case Add(terms):
            return max(degree(term, symbol) for term in terms)
        case Mul(factors):
            return sum(degree(factor, symbol) for factor in factors)
        case Hadamard(left, right):
            return degree(left, symbol) + degree(right, symbol)
        case Neg(inner) | Transpose(inner) | Trace(inner) | Diag(inner) | Entry(inner) | Column(inner):
            return degree(inner, symbol)
        case Reduction(inner, operation="sum"):
            return degree(inner, symbol)
        case Div(inner, denominator) if symbol not in denominator.free_symbols:
            return degree(inner, symbol)
        case Pow(Norm(inner, "2"), Number(power)) if power == 2:
            return 2 * degree(inner, symbol)
        case Pow(inner, Number(power)) if power.denominator == 1 and power > 0:
            return int(power) * degree(inner, symbol)
        case Derivative(inner):
            return max(degree(inner, symbol) - (tree.symbol == symbol), 0)
    return inf
