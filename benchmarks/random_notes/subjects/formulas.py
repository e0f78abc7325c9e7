"""A formula as its LaTeX and its value in NumPy, and a pen that may slip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

import numpy as np

Point = dict[str, Any]
Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Formula:
    tex: str
    value: Callable[[Point], Any]
    is_sum: bool = False

    @property
    def factor(self) -> str:
        return rf"\left({self.tex}\right)" if self.is_sum else self.tex

    def __add__(self, other: Formula) -> Formula:
        return Formula(f"{self.tex} + {other.tex}", lambda at: self.value(at) + other.value(at), is_sum=True)

    def __sub__(self, other: Formula) -> Formula:
        return Formula(f"{self.tex} - {other.factor}", lambda at: self.value(at) - other.value(at), is_sum=True)

    def __mul__(self, other: Formula) -> Formula:
        tex = rf"{self.factor} \, {other.factor}".removeprefix(r"1 \, ")
        return Formula(tex, lambda at: self.value(at) * other.value(at))

    def __truediv__(self, other: Formula) -> Formula:
        return Formula(rf"\frac{{{self.tex}}}{{{other.tex}}}", lambda at: self.value(at) / other.value(at))

    def __pow__(self, power: int) -> Formula:
        return self if power == 1 else Formula(f"{self.factor}^{power}", lambda at: self.value(at) ** power)

    def through(self, template: str, function: Callable[[Any], Any]) -> Formula:
        return Formula(template.replace("#", self.tex), lambda at: function(self.value(at)))


def letter(tex: str) -> Formula:
    return Formula(tex, lambda at: at[tex])


def number(value: int) -> Formula:
    return Formula(str(value), lambda _: value)


@dataclass(frozen=True)
class Draft:
    """`draw` gives a point that meets all that `setting` says."""

    setting: str
    left: Formula
    comparison: str
    right: Formula
    draw: Callable[[np.random.Generator], Point]


class Pen:
    def __init__(self, random: Random, *, slips: bool) -> None:
        self.random, self._slips, self.has_slipped = random, slips, False

    def any(self, *choices: Choice) -> Choice:
        return self.random.choice(choices)

    def write(self, right: Choice, *wrong: Choice) -> Choice:
        """A pen that slips does so once at most."""
        if self._slips and not self.has_slipped and self.random.random() < 0.3:
            self.has_slipped = True
            return self.any(*wrong)
        return right

    def plus(self, first: Formula, second: Formula) -> Formula:
        return self.write(first + second, first - second)

    def minus(self, first: Formula, second: Formula) -> Formula:
        return self.write(first - second, first + second)

    def at_most(self) -> str:
        return self.write(r"\le", r"\ge")
