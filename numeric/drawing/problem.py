"""What the witness is asked: variables, assumptions about them, and a claim."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from numeric.budget import Budget
from numeric.drawing.domains import Domain
from numeric.evaluating.evaluation import ACCURACY, FLOAT_TOLERANCE, NEEDS_PRECISION, at_each_point, frame_at, truths
from numeric.evaluating.frame import Frame
from numeric.tree import ONE, ZERO, Term, compare, let, walk
from numeric.values import arrays
from numeric.values.arrays import Array

MAX_GUARDS = 20
PIECEWISE_FUNCTIONS = frozenset({"abs", "sign", "max", "min"})
BRANCHED_FUNCTIONS = frozenset({"sqrt", "arcsin", "arccos", "arctan"})


@dataclass(frozen=True)
class Variable:
    """A family is stored as a matrix with one flattened member in each row."""

    name: str
    rows: Term = ONE
    columns: Term = ONE
    axes: tuple[Term, ...] = ()
    domain: Domain = field(default_factory=Domain)
    upto: Term | None = None  # for an index
    is_size: bool = False  # shapes depend on it, so all the points of a batch share its value
    in_exponent: bool = False

    @property
    def is_scalar(self) -> bool:
        return not self.axes and all(size.op == "number" and size.data == 1 for size in (self.rows, self.columns))

    def shape(self, frame: Frame) -> tuple[int, int, int]:
        """The number of members, then the rows and columns of each."""
        return math.prod(map(frame.size, self.axes)), frame.size(self.rows), frame.size(self.columns)


@dataclass(frozen=True)
class Points:
    """A batch of points that share their sizes. The first axis of each value runs over the batch."""

    sizes: Mapping[str, int]
    values: Mapping[str, Array]
    count: int

    def __getitem__(self, chosen: Array) -> Points:
        places = np.arange(self.count)[chosen]
        return Points(self.sizes, {name: value[places] for name, value in self.values.items()}, len(places))

    def __add__(self, other: Points) -> Points:
        values = {name: np.concatenate([value, other.values[name]]) for name, value in self.values.items()}
        return Points(self.sizes, values, self.count + other.count)

    def with_values(self, values: Mapping[str, Array]) -> Points:
        return Points(self.sizes, {**self.values, **values}, self.count)

    def map(self, change: Callable[[Array], Array]) -> Points:
        return self.with_values({name: change(value) for name, value in self.values.items()})

    def where(self, mask: Array, other: Points) -> Points:
        """These points where the mask is set, and the other's elsewhere."""
        chosen = mask[:, None, None]
        return self.with_values({name: np.where(chosen, own, other.values[name]) for name, own in self.values.items()})

    def frame(self, budget: Budget, tolerance: Array = FLOAT_TOLERANCE, precise: bool = False) -> Frame:
        sizes = {name: np.array([[float(size)]]) for name, size in self.sizes.items()}
        if precise:
            sizes = {name: arrays.precise(size) for name, size in sizes.items()}
        return frame_at({**sizes, **self.values}, self.count, budget, tolerance, precise)


@dataclass(frozen=True)
class Problem:
    """`drawn_true` are the assumptions that the domains take care of.

    A counterexample shows the two things that the claim compares, or `sides` if those are given.
    """

    variables: Mapping[str, Variable]
    assumptions: tuple[Term, ...]
    claim: Term
    sides: tuple[Term, ...] = ()
    drawn_true: frozenset[Term] = frozenset()

    def assuming(self, *assumptions: Term) -> Problem:
        return replace(self, assumptions=(*assumptions, *self.assumptions))

    @cached_property
    def where_defined(self) -> Problem:
        """The problem with its logarithms and roots assumed to exist, for when few random points meet that."""
        guards = _guards(self.claim, {})
        return self.assuming(*guards) if guards else self

    @cached_property
    def loosened(self) -> Problem:
        """The problem in which a tie no longer counts against a strict inequality, or against a ≠."""
        return replace(self, claim=_loosened(self.claim))

    @cached_property
    def terms(self) -> list[Term]:
        return list(walk(self.claim, *self.assumptions))

    @cached_property
    def premise(self) -> Term:
        return Term("all", *self.assumptions)

    @cached_property
    def sizes(self) -> tuple[str, ...]:
        return tuple(name for name, variable in self.variables.items() if variable.is_size)

    @cached_property
    def unknowns(self) -> tuple[Variable, ...]:
        return tuple(variable for variable in self.variables.values() if not variable.is_size)

    @cached_property
    def movable(self) -> tuple[Variable, ...]:
        """The variables that can be adjusted by a small step."""
        return tuple(v for v in self.unknowns if not v.domain.is_discrete and v.name not in self.definitions)

    @property
    def has_continuum(self) -> bool:
        """Whether there are more points to try than a few whole numbers."""
        return bool(self.movable)

    @cached_property
    def accuracy(self) -> float:
        """The relative error of its least exact operation, such as a quadrature; 0 if all are exact."""
        return max(ACCURACY.get(term.op, 0.0) for term in self.terms)

    @property
    def tolerance(self) -> float:
        return max(FLOAT_TOLERANCE, self.accuracy)

    @cached_property
    def needs_precision(self) -> bool:
        return any(term.op in NEEDS_PRECISION for term in self.terms)

    @property
    def integrates_vectors(self) -> bool:
        return any(term.op == "integral" and any(size.data != 1 for size in term.args[3:]) for term in self.terms)

    @property
    def may_diverge(self) -> bool:
        return any(term.op in ("integral", "series") and term.free for term in walk(self.claim))

    @property
    def may_lack_a_solution(self) -> bool:
        return any(term.op in ("root", "minimiser", "kinked minimiser") and term.free for term in walk(self.claim))

    @cached_property
    def is_slow(self) -> bool:
        """Whether each point costs a quadrature, a limit or a search."""
        return self.needs_precision or any(term.op in (*ACCURACY, "root", "minimiser") for term in self.terms)

    @cached_property
    def is_piecewise(self) -> bool:
        """Whether the claim can hold in one region and fail in another, as no analytic identity can."""
        return any(
            (term.op == "compare" and not (term is self.claim and term.data == "="))
            or (term.op in ("apply", "reduce") and term.data in PIECEWISE_FUNCTIONS)
            or term.op in ("largest entry", "full rank")
            for term in walk(self.claim)
        )

    @cached_property
    def has_branches(self) -> bool:
        """Whether it has cases, or a root or an inverse function, which has them in disguise."""
        return self.is_piecewise or any(
            (term.op == "apply" and term.data in BRANCHED_FUNCTIONS)
            or (term.op in ("power", "matrix power") and not _is_whole_number(term.args[1]))
            for term in walk(self.claim)
        )

    @cached_property
    def landmarks(self) -> tuple[float, ...]:
        """The numbers that something is compared with or indexed by: behaviour may change near them."""
        marked = [
            arg
            for term in self.terms
            if term.op in ("compare", "row") or (term.op in ("apply", "reduce") and term.data in PIECEWISE_FUNCTIONS)
            for arg in term.args[term.op == "row" :]
            if term is not self.claim or term.data != "="
        ]
        numbers = {term.data for term in walk(*marked) if term.op == "number"}
        return tuple(sorted(float(number) for number in numbers if 1e-300 < number < 1e300 and number != 1))

    @cached_property
    def definitions(self) -> dict[str, Term]:
        """Variables that an assumption gives outright, each after those that it uses."""
        given: dict[str, Term] = {}
        uses: dict[str, frozenset[str]] = {}
        for assumption in self.assumptions:
            if assumption.op != "compare" or assumption.data != "=" or assumption in self.drawn_true:
                continue
            for target, value in (assumption.args, assumption.args[::-1]):
                used = value.free.union(*(uses.get(name, ()) for name in value.free))
                if (
                    target.op == "variable"
                    and target.data not in (*given, *used)
                    and self._can_take(target.data, value)
                ):
                    given[target.data] = value
                    uses = {name: own | used if target.data in own else own for name, own in uses.items()}
                    uses[target.data] = used
                    break
        return {name: given[name] for name in sorted(given, key=lambda name: len(uses[name] & given.keys()))}

    def _can_take(self, name: str, value: Term) -> bool:
        variable = self.variables[name]
        is_discrete = all(self.variables[used].domain.is_discrete for used in value.free)
        return not variable.is_size and (is_discrete or not variable.domain.is_discrete)

    def with_definitions(self, term: Term) -> Term:
        for name, value in reversed(self.definitions.items()):
            term = let(term, {name: value})
        return term

    def assumptions_within(self, names: Sequence[str]) -> list[Term]:
        """Those that only mention these whole numbers, and can be tested on many values of them at once."""
        shaped = {"identity", "fill", "stack", "for each", "row", "reshape"}
        return [
            assumption
            for assumption in self.assumptions
            if assumption.free.issubset(names) and all(term.op not in shaped for term in walk(assumption))
        ]

    def truths(self, frame: Frame) -> Array:
        """Whether the claim holds at each point, leaving out what an approximation cannot tell."""
        holds = truths(frame, self.claim).copy()
        if self.accuracy and self.claim.op == "compare" and self.claim.data == "=":
            # Agreement says little where both sides are tiny, or so large that their gap is not.
            left, right = (at_each_point(frame, side) for side in self.claim.args)
            gap, *sizes = (abs(value).max(axis=(1, 2)) for value in (left - right, left, right))
            size = np.minimum(*sizes)
            is_cancelled = size <= (arrays.rounding_noise() if frame.run.precise else 0)
            holds[(holds == 1) & ((gap > 1e-4) | (~is_cancelled & (gap > size * 1e-5)))] = np.nan
        elif self.accuracy:
            holds[(holds == 0) & (truths(frame, self.loosened.claim) == 1)] = np.nan  # a tie, or a narrow win
        return holds

    def admits(self, points: Points, budget: Budget) -> Array:
        """Which of the points meet every assumption, in float64."""
        return truths(points.frame(budget, self.tolerance), self.premise) == 1


def _is_whole_number(term: Term) -> bool:
    return _is_whole_number(term.args[0]) if term.op == "negate" else term.op == "number" and term.data.denominator == 1


def _guards(term: Term, known: dict[Term, list[Term]]) -> list[Term]:
    """Inequalities without which the term is undefined."""
    if term in known:
        return known[term]
    guards = []
    for place, arg in enumerate(term.args[: 1 if term.op in ("cases", "implies") else None]):
        for guard in _guards(arg, known) if term.op != "where" else ():
            if place or guard.free.isdisjoint(term.binds):
                guards.append(guard)
            elif term.op == "let":
                guards.append(Term("let", guard, *term.args[1:], binds=term.binds))
            elif term.op in ("reduce", "stack") and term.args[-1].op in ("variable", "number"):
                guards.append(Term("for each", guard, term.args[-1], binds=term.binds))
    if term.op == "apply" and term.data in ("log", "sqrt"):
        guards.append(compare(term.args[0], ">" if term.data == "log" else ">=", ZERO))
    if term.op == "apply" and term.data in ("arcsin", "arccos"):
        guards.append(compare(Term("multiply", term.args[0], term.args[0]), "<=", ONE))
    known[term] = list(dict.fromkeys(guards))[:MAX_GUARDS]
    return known[term]


def _loosened(statement: Term) -> Term:
    if statement.op == "all":
        return Term("all", *map(_loosened, statement.args))
    if statement.op == "compare" and statement.data in ("<", ">"):
        return compare(statement.args[0], statement.data + "=", statement.args[1])
    return Term("all") if (statement.op, statement.data) == ("compare", "!=") else statement
