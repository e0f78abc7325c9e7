"""Running code beside a formula: first on telling data, then, if they differ, on the simplest."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from derive.errors import CannotRun
from derive.language.expr import Kind
from derive.testing.parameters import symbols_of
from derive.testing.target import Array, Data, Target
from numeric.drawing.domains import Style
from numeric.searching.shrinking import awkwardness

_SIZE_PLANS, _DRAWS, _FEWEST_TRIALS = 5, 6, 6
_SMALL_PLANS, _SMALL_DRAWS = 40, 24
_SMOOTH = (0, Style.UNIT, 0, Style.ABOVE_ONE)  # data with no ties, at which two right answers could differ
_RTOL = {"float16": 1e-2, "float32": 1e-4}
_USUAL_RTOL = 1e-7
_NUDGE = 1e-4  # as a share of the tolerance


class Mismatch(AssertionError):
    """`arguments` are the code's, by name. It returned `got` where `expected` was right."""

    def __init__(self, message: str, arguments: Mapping[str, Any], got: Array, expected: Array) -> None:
        super().__init__(message)
        self.arguments, self.got, self.expected = arguments, got, expected


class _Case(NamedTuple):
    data: Data
    got: Array
    expected: Array
    differs: bool

    @property
    def fits(self) -> bool:
        """A column may have one axis or two."""
        return bool(self.got.squeeze().shape == self.expected.squeeze().shape)


class Comparison:
    """`result` is the place of the one to compare and the number of them all, if the code returns several."""

    def __init__(
        self,
        code: Callable[..., Any],
        target: Target,
        names: Mapping[str, str],
        result: tuple[int, int] | None,
        rtol: float | None,
        seed: int,
    ) -> None:
        self._code, self._target, self._result, self._rtol, self._seed = code, target, result, rtol, seed
        self._symbols = symbols_of(code, target, names)

    def mismatch(self) -> Mismatch | None:
        trials = 0
        plans = self._target.telling_sizes()
        for turn in range(_SIZE_PLANS if plans else 0):
            for data in self._target.draw(plans[turn % len(plans)], _DRAWS, _SMOOTH, self._seed * _SIZE_PLANS + turn):
                case = self._run(data)
                trials += case is not None
                if case and case.differs:
                    return self._described(next(self._simpler(case), case))
        if trials < _FEWEST_TRIALS:
            advice = "declare where it is defined with `let`"
            raise CannotRun(f"{self._target.name} had a value at too few points; {advice}. {self._target.reading}")
        return None

    def _simpler(self, found: _Case) -> Iterator[_Case]:
        """Cases that fail in the same way, the smallest first. Code may well refuse data so plain."""
        entries = sum(value.size for value in found.data.values())
        for sizes in self._target.small_sizes()[:_SMALL_PLANS]:
            drawn = self._target.draw(sizes, _SMALL_DRAWS, (Style.SIMPLE,), self._seed)
            for data in sorted(drawn, key=lambda data: sum(awkwardness(value * 1.0).sum() for value in data.values())):
                if sum(value.size for value in data.values()) <= entries:
                    with suppress(Exception):
                        case = self._run(data)
                        is_alike = case and np.isfinite(case.got).all() == np.isfinite(found.got).all()
                        if case and case.differs and is_alike and case.fits == found.fits:
                            yield case

    def _run(self, data: Data) -> _Case | None:
        """None where the formula has no value, or is too sensitive for rounding to be told from a slip."""
        expected = self._target.value(data)
        if expected is None:
            return None
        got = self._call(data)
        case = _Case(data, got, expected, True)
        if not case.fits:
            return case
        rtol = _RTOL.get(got.dtype.name, _USUAL_RTOL) if self._rtol is None else self._rtol
        gap = abs(got.reshape(expected.shape) - expected)
        # Where terms cancel, rounding is relative to them and not to what is left.
        if (gap <= rtol * (abs(expected) + 1e-3 * max(1, abs(expected).max()))).all():
            return case._replace(differs=False)
        nearby = self._target.value(self._target.nudged(data, rtol * _NUDGE))
        return None if nearby is None or abs(nearby - expected).max() * 10 > gap.max() else case

    def _arguments(self, data: Data) -> dict[str, Any]:
        """Copies, since code may write to them."""
        return {
            parameter.name: value.copy() if value.ndim else float(value) if symbol.kind is Kind.REAL else int(value)
            for parameter, symbol in self._symbols.items()
            for value in [data[symbol]]
        }

    def _call(self, data: Data) -> Array:
        named = self._arguments(data)
        placed = [named.pop(each.name) for each in self._symbols if each.kind is each.POSITIONAL_ONLY]
        try:
            with np.errstate(all="ignore"):
                result = self._code(*placed, **named)
        except Exception as error:
            shapes = ", ".join(f"{name} {np.shape(value)}" for name, value in self._arguments(data).items())
            error.add_note(f"derive called it with the shapes {shapes}. {self._target.reading}")
            raise
        if self._result:
            place, count = self._result
            if not isinstance(result, tuple | list) or len(result) != count:
                raise CannotRun(f"wrt lists {count}, so the code must return a tuple of as many gradients")
            result = result[place]
        with suppress(ValueError):
            if (got := np.asarray(result)).dtype.kind in "biufc":
                return got
        raise CannotRun(f"the code returned a {type(result).__name__}, which is not a number or an array of them")

    def _described(self, case: _Case) -> Mismatch:
        name = getattr(self._code, "__name__", "<lambda>").replace("<lambda>", "the code")
        subject = f"result {self._result[0] + 1} of {name}" if self._result else name
        fault = "differs from" if case.fits else f"has shape {case.got.shape}, not the {case.expected.shape} of"
        arguments = self._arguments(case.data)
        # Two values that are close need more digits to be told apart.
        digits = 17 if _shown(case.got, 6) == _shown(case.expected, 6) else 6
        lines = [
            f"{subject} {fault} {self._target.name}. The smallest case found:",
            *(f"  {name} = {_shown(value, 17)}" for name, value in arguments.items()),
            f"the code gives    {_shown(case.got, digits)}",
            f"the formula gives {_shown(case.expected, digits)}",
            self._target.reading,
        ]
        return Mismatch("\n".join(lines), arguments, case.got, case.expected)


def _shown(value: Any, digits: int) -> str:
    if np.ndim(value):
        return f"[{', '.join(_shown(entry, digits) for entry in value)}]"
    return min(f"{value + 0:.{digits}g}", str(value + 0), key=len)
