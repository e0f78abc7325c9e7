"""What the code should compute, and data on which that has a value."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from derive.errors import CannotRun
from derive.language.build import equal
from derive.language.calculus import Derivative
from derive.language.expr import ONE, ZERO, Expr, Kind, ShapeError, Symbol, describe
from derive.language.printing import text, to_unicode
from derive.language.translate import Obligation, evaluate
from derive.reader.expressions import CannotRead
from derive.typed import read_question
from numeric.budget import TRIAL_WORK, Budget, NoValue
from numeric.drawing.problem import Points
from numeric.drawing.sampling import Sampler, generator
from numeric.drawing.sizes import Sizes, allowed_sizes, size_plans
from numeric.evaluating.evaluation import arithmetic

Array = NDArray[Any]
Data = dict[Symbol, Array]


class Target:
    """A formula, or its derivative, which is taken numerically and not by the prover."""

    def __init__(self, formula: str, variable: str | None, declarations: Sequence[str]) -> None:
        try:
            self._function = read_question(formula, variable or "0", declarations)
            self.expr: Expr = self._function.body
            if variable:
                if Derivative(ZERO, self._function.variable).symbol not in self.expr.free_symbols:
                    raise CannotRun(f"the formula does not contain {variable}; it was read as {text(self.expr)}")
                self.expr = Derivative(self.expr, self._function.variable)
            obligation = Obligation(equal(self.expr, self.expr), self._function.assumptions)
            self._problem = obligation.problem
        except (CannotRead, ShapeError, NoValue) as error:
            raise CannotRun(str(error)) from None
        self.name = f"the gradient by {text(self._function.variable)}" if variable else "the formula"
        self._symbols = {name: obligation.translator.symbols[name] for name in self._problem.variables}
        if obligation.translator.functions or obligation.translator.outcomes:
            raise CannotRun(f"the formula has a random variable or a function that is not defined. {self.reading}")
        if free := [symbol.name for symbol in self.symbols if symbol.kind is Kind.INDEX]:
            raise CannotRun(f"the index {to_unicode(free[0])} is left over; write the whole vector or matrix")

    @property
    def symbols(self) -> list[Symbol]:
        return list(self._symbols.values())

    @property
    def inputs(self) -> list[Symbol]:
        """The symbols that code must be told, since no array's shape gives them."""
        axes = {size for symbol in self.symbols for axis in (*symbol.axes, *symbol.dims) for size in axis.free_symbols}
        sizes = {self._symbols[name] for name in self._problem.sizes}
        used = [symbol for symbol in self.symbols if symbol in self.expr.free_symbols]
        return [symbol for symbol in used if symbol not in axes and symbol not in sizes]

    @property
    def reading(self) -> str:
        shapes = [f"{to_unicode(each.name)}: {describe(each)}" for each in sorted(self.inputs, key=lambda s: s.name)]
        notes = [*shapes, *map(text, self._function.assumptions), *self._function.conventions]
        return f"Read as {text(self._function.body)}" + f", with {'; '.join(notes)}" * bool(notes)

    def telling_sizes(self) -> list[Sizes]:
        """Unequal ones first."""
        with arithmetic():
            return size_plans(self._problem, Budget(TRIAL_WORK))

    def small_sizes(self) -> list[Sizes]:
        with arithmetic():
            rows = allowed_sizes(self._problem, Budget(TRIAL_WORK))
        return [dict(zip(self._problem.sizes, map(int, row), strict=True)) for row in sorted(rows, key=sum)]

    def draw(self, sizes: Sizes, count: int, styles: Sequence[int], seed: int) -> Iterator[Data]:
        """Data that meets the assumptions, in the shapes that NumPy code expects: a vector has one axis."""
        try:
            with arithmetic():
                points = Sampler(self._problem, generator(seed), Budget(TRIAL_WORK)).draw(sizes, count, styles=styles)
        except NoValue:
            return
        for index in range(points.count):
            data = {self._symbols[name]: np.array(size) for name, size in sizes.items()}
            yield data | {self._symbols[name]: self._shaped(name, points, index) for name in points.values}

    def _shaped(self, name: str, points: Points, index: int) -> Array:
        symbol = self._symbols[name]
        sizes = {self._symbols[size]: length for size, length in points.sizes.items()}
        shape = [int(evaluate(size, sizes)) for size in (*symbol.axes, *symbol.dims) if size != ONE]
        return np.array(points.values[name][index] + 0.0, float).reshape(shape)  # adding 0 makes -0 plain

    def value(self, data: Data) -> Array | None:
        """None where it is undefined."""
        try:
            value = evaluate(self.expr, data)
        except ValueError:
            return None
        return value if np.isfinite(value).all() else None

    def nudged(self, data: Data, by: float) -> Data:
        movable = {self._symbols[variable.name] for variable in self._problem.movable}
        noise = generator(0)
        return {
            symbol: value + by * (1 + abs(value)) * noise.uniform(-1, 1, value.shape) if symbol in movable else value
            for symbol, value in data.items()
        }
