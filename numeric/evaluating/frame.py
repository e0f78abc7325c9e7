"""The state of one evaluation: what each name stands for, and along which batch axes.

Trials, the terms of a sum, the directions of a derivative and the nodes of a quadrature are all batch axes. Each
binder puts a new axis in front, and broadcasting does the rest, so no rule loops over them in Python.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from numeric.budget import (
    AXES_PER_PRICE,
    MAX_BATCH_AXES,
    MAX_DERIVATIVE_ORDER,
    MAX_PRECISE_ENTRIES,
    WORK_PER_CALL,
    WORK_PER_PRECISE_ENTRY,
    Budget,
    NoValue,
    OverBudget,
)
from numeric.tree import Term
from numeric.values import arrays
from numeric.values.arrays import Array
from numeric.values.dual import Dual, Value, components, dims, linear, primal

SURELY_FITS = MAX_PRECISE_ENTRIES >> MAX_DERIVATIVE_ORDER - 2  # entries, under the tightest limit

Rule: TypeAlias = Callable[["Frame", Term], Value]


@dataclass
class Run:
    """What all the frames of one evaluation share."""

    rules: Mapping[str, Rule]
    budget: Budget
    precise: bool
    tolerance: Array  # two numbers this close, relative to their size or to 1, are equal
    strays: list[tuple[Array, Term]] = field(default_factory=list)  # where an index was out of range
    spread: tuple[int, int] = (0, 0)  # precise runs: the least and greatest binary exponents that were noted


@dataclass(slots=True)
class Frame:
    run: Run
    names: Mapping[str, Value]
    depth: int = 0  # how many batch axes there are
    cells: int = 1  # the product of their lengths
    level: int = 0  # how many derivatives are being taken
    live: Array | None = None  # where the value will be used, if not everywhere
    known: dict[Term, Value] = field(default_factory=dict)
    outer: Frame | None = None  # it has the value of every term that mentions none of `rebound`
    rebound: Collection[str] = ()

    def value(self, term: Term) -> Value:
        result = self.known.get(term)
        if result is None:
            if self.outer is not None and term.free.isdisjoint(self.rebound):
                return self.outer.value(term)
            result = self.known[term] = self.run.rules[term.op](self, term)
            self.charge(result)
        return result

    def values(self, terms: Sequence[Term]) -> list[Value]:
        """The values, once it is known that there is room to combine them."""
        results = [self.value(term) for term in terms]
        if len(results) > 1 and self.cells * (entries := math.prod(map(max, *map(dims, results)))) > SURELY_FITS:
            self.reserve(entries, *results)
        return results

    def plain(self, term: Term) -> Array:
        """The value in float64 and without slopes, for an index or a limit."""
        return arrays.floats(primal(self.value(term)))

    def size(self, term: Term) -> int:
        if term.op == "number" and term.data == 1:
            return 1
        value = self.plain(term)
        first = value.flat[0]
        if value.size > 1 and (value != first).any():
            raise NoValue("a size in it changes with an index")
        if not (first >= 1 and first % 1 == 0):
            raise NoValue("a size in it is not a positive whole number")
        if first > 100:
            self.reserve(int(first))
        return int(first)

    def bind(self, names: Mapping[str, Value], *, axis: int = 0, level: int = 0) -> Frame:
        """An inner frame, with a new batch axis of length `axis` and `level` more derivatives."""
        if self.level + level > MAX_DERIVATIVE_ORDER:
            raise OverBudget(f"it takes a derivative of order above {MAX_DERIVATIVE_ORDER}")
        if axis and self.depth >= MAX_BATCH_AXES:
            raise OverBudget(f"it nests more than {MAX_BATCH_AXES - 1} sums, integrals and the like")
        depth, cells = (self.depth + 1, self.cells * axis) if axis else (self.depth, self.cells)
        return Frame(self.run, {**self.names, **names}, depth, cells, self.level + level, self.live)

    def within(self, names: Mapping[str, Value], *, axis: int = 0, level: int = 0) -> Frame:
        """As `bind`, for a binder that works at this frame's precision: what it leaves alone is evaluated once."""
        inner = self.bind(names, axis=axis, level=level)
        inner.outer, inner.rebound = self, names.keys()
        return inner

    def only(self, mask: Array) -> Frame:
        """The same frame, for a value that is thrown away outside the mask."""
        self.reserve(1, mask, mask if self.live is None else self.live)
        live = mask if self.live is None else mask & self.live
        return Frame(self.run, self.names, self.depth, self.cells, self.level, live)

    def rough(self) -> Frame:
        """The same frame in float64 and without slopes, for a search whose result is then polished."""
        names = {name: arrays.floats(primal(value)) for name, value in self.names.items()}
        run = Run(
            self.run.rules, self.run.budget, False, max(1e-14, arrays.floats(np.asarray(self.run.tolerance)).item())
        )
        return Frame(run, names, self.depth, self.cells)

    def exact(self) -> Frame:
        """The same frame at the working precision of mpmath, for a rule that cannot do with less."""
        run = Run(self.run.rules, self.run.budget, True, np.array([[arrays.rounding_noise()]]), self.run.strays)
        frame = Frame(run, {}, self.depth, self.cells, self.level, self.live)
        frame.names = {name: linear(frame.cast, value) for name, value in self.names.items()}
        return frame

    @contextmanager
    def comparing(self, tolerance: Any) -> Iterator[None]:
        before, self.run.tolerance = self.run.tolerance, np.array([[tolerance]])
        try:
            yield
        finally:
            self.run.tolerance = before

    @contextmanager
    def approximating(self, tolerance: Any) -> Iterator[None]:
        """A numerical method looks at extreme values on purpose: they are compared sharply, and not `noted`."""
        before = self.run.spread
        with self.comparing(tolerance):
            yield
        self.run.spread = before

    def along(self, items: Array) -> Array:
        """Numbers or matrices, laid along the next batch axis."""
        matrices = items[:, None, None] if items.ndim == 1 else items
        return matrices.reshape(len(items), *(1,) * self.depth, *matrices.shape[1:])

    def spread_out(self, value: Value, length: int) -> Value:
        """A value from an inner frame, with that frame's axis in front and at its full length."""

        def widen(array: Array) -> Array:
            array = arrays.lift(array, self.depth + 3)
            if len(array) == length:
                return array
            self.reserve(length * array.size)
            self.run.budget.spend(length * array.size * self.price)  # whoever asked will go through all of it
            return np.broadcast_to(array, (length, *array.shape[1:]))

        return linear(widen, value)

    def cast(self, array: Array) -> Array:
        if not self.run.precise:
            return array
        self.run.budget.spend(array.size * WORK_PER_PRECISE_ENTRY)
        return arrays.precise(array)

    def constant(self, value: Fraction | int) -> Array:
        if self.run.precise:
            return self.noted(np.array([[arrays.exact(Fraction(value))]], dtype=object))
        try:
            return np.array([[value.numerator / value.denominator]])
        except OverflowError:
            return np.array([[math.nan]])

    def noted(self, value: Value) -> Value:
        """Record a huge or tiny result, beside which a wrong term could hide at this precision."""
        if self.run.precise:
            context = arrays.mp()
            places = [context.mag(entry) for entry in primal(value).flat if entry and context.isfinite(entry)]
            self.run.spread = min([self.run.spread[0], *places]), max([self.run.spread[1], *places])
        return value

    def reserve(self, entries: int, *operands: Value) -> None:
        """Refuse, before it is allocated, a result with this many entries for each cell of the operands' batch."""
        limit = (MAX_PRECISE_ENTRIES if self.run.precise else self.run.budget.entries) >> max(0, self.level - 2)
        if self.cells * entries > limit:
            shapes = [array.shape[:-2] for operand in operands for array in components(operand)]
            if math.prod(np.broadcast_shapes(*shapes)) * entries > limit:
                raise OverBudget("it needs larger arrays than the work budget allows")

    @property
    def price(self) -> int:
        """The work of one entry. Multiplying long numbers takes time in the square of their length."""
        return WORK_PER_PRECISE_ENTRY * (1 + (arrays.mp().dps // 400) ** 2) if self.run.precise else 1

    def charge(self, value: Value) -> None:
        price = self.price if self.run.precise else 1 + self.depth // AXES_PER_PRICE
        if type(value) is Dual:
            # Each level of duals doubles the components, and triples the operations that make a product's.
            parts = components(value)
            work = WORK_PER_CALL // 2 * len(parts) + sum([array.size for array in parts]) * price
            self.run.budget.spend(WORK_PER_CALL + work * 3**self.level // 2**self.level)
        else:
            self.run.budget.spend(WORK_PER_CALL + value.size * price)
