"""Where a variable's values lie, and how to draw them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

import numpy as np
from numpy.random import Generator

from numeric.values.arrays import Array, transposed

SIMPLE_NUMBERS = np.array([0.0, 1, -1, 2, 0, 1, -1, -2])
WHOLE_SPAN = 6  # how far whole numbers are drawn past their lower bound


class Structure(Enum):
    """Later ones imply more, and win where a variable has several."""

    NONE = auto()
    SUMS_TO_ONE = auto()
    FAMILY_SUMS_TO_ONE = auto()
    SYMMETRIC = auto()
    SEMIDEFINITE = auto()
    DEFINITE = auto()
    DIAGONAL = auto()
    DESCENDING = auto()
    ORTHONORMAL = auto()
    ONE_HOT = auto()


@dataclass(frozen=True)
class Domain:
    """A guide to drawing values, and no guarantee: every point is tested against the assumptions themselves."""

    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False
    whole: bool = False
    choices: tuple[float, ...] = ()
    structure: Structure = Structure.NONE

    @property
    def is_discrete(self) -> bool:
        return self.whole or bool(self.choices) or self.structure is Structure.ONE_HOT

    def __and__(self, other: Domain) -> Domain:
        low, open_low = max((self.low, self.open_low), (other.low, other.open_low))
        high, closed_high = min((self.high, not self.open_high), (other.high, not other.open_high))
        structure = max(self.structure, other.structure, key=lambda structure: structure.value)
        choices = self.choices or other.choices
        return Domain(low, high, open_low, not closed_high, self.whole or other.whole, choices, structure)

    def whole_numbers(self, landmarks: Sequence[float] = ()) -> Array:
        """The few smallest members, and those round each landmark."""
        low = np.floor(self.low) + 1 if self.open_low else np.ceil(self.low)
        high = np.ceil(self.high) - 1 if self.open_high else np.floor(self.high)
        start = max(low, min(-3, high - WHOLE_SPAN))
        numbers = {start + step for step in range(WHOLE_SPAN + 1 + int(min(3, max(0, -start))))}
        numbers |= {math.floor(landmark) + step for landmark in landmarks for step in (-1, 0, 1, 2)}
        return np.array(sorted(number for number in numbers if low <= number <= high), dtype=float)


class Style(IntEnum):
    """A trial draws each variable in one style. Several keep logarithms and roots defined with no declaration."""

    NORMAL = 0
    UNIT = 1  # between 0 and 1; a square matrix is also positive definite
    ABOVE_ONE = 2
    NEGATIVE = 3
    SMALL = 4
    WIDE = 5
    SIMPLE = 6  # 0, ±1 and ±2, which is where ties and boundaries are
    TINY = 7
    LARGE = 8
    LANDMARK = 9  # at or near a number that the claim mentions
    EXTREME = 10  # from 10⁻⁶⁰ to 10⁶⁰; this and the next serve the hunt for a violation alone
    FAR = 11  # from 10⁻⁶ to 10⁶


# Each style is offset + slope · z + bend · |z| for a standard normal z, unless `_numbers` says otherwise.
SHAPES = {
    Style.NORMAL: (0, 1, 0),
    Style.ABOVE_ONE: (1.1, 0, 1.2),
    Style.NEGATIVE: (-0.1, 0, -1),
    Style.SMALL: (0, 0.2, 0),
    Style.WIDE: (0, 3, 0),
    Style.TINY: (0, 1e-3, 0),
    Style.LARGE: (0, 30, 0),
    Style.LANDMARK: (1, 0.3, 0),
}
OFFSETS, SLOPES, BENDS = np.array([SHAPES.get(style, (0, 0, 0)) for style in Style]).T
# How far each style keeps from a lone bound.
CLEARANCES = 0.2 * np.isin(list(Style), (Style.NORMAL, Style.SMALL, Style.WIDE))


def draw(
    domain: Domain, shape: tuple[int, int, int], styles: Array, rng: Generator, landmarks: Sequence[float] = ()
) -> Array:
    """One value for each style: `shape` is the number of members, then the rows and columns of each."""
    full = (len(styles), *shape)
    styles = styles[:, None, None, None]
    if domain.choices:
        values = rng.choice(domain.choices, full)
    elif domain.whole:
        values = _whole_numbers(domain, full, styles, rng, landmarks)
    else:
        values = _within(domain, _numbers(full, styles, rng, landmarks), styles, rng)
    return STRUCTURES[domain.structure](values, styles, domain, rng)


def _whole_numbers(
    domain: Domain, shape: tuple[int, ...], styles: Array, rng: Generator, landmarks: Sequence[float]
) -> Array:
    numbers = domain.whole_numbers(landmarks)
    if not len(numbers):
        return np.full(shape, np.nan)
    numbers = numbers[np.argsort(abs(numbers), kind="stable")]
    reach = np.where(styles == Style.NORMAL, len(numbers), min(len(numbers), 3))
    return numbers[(rng.random(shape) * reach).astype(int)]


def _numbers(shape: tuple[int, ...], styles: Array, rng: Generator, landmarks: Sequence[float]) -> Array:
    normal, uniform = rng.standard_normal(shape), rng.random(shape)
    values = OFFSETS[styles] + SLOPES[styles] * normal + BENDS[styles] * abs(normal)
    is_unit, is_simple = (styles.ravel() == style.value for style in (Style.UNIT, Style.SIMPLE))
    values[is_unit] = 0.05 + 0.9 * uniform[is_unit]
    values[is_simple] = SIMPLE_NUMBERS[(uniform[is_simple] * len(SIMPLE_NUMBERS)).astype(int)]
    if styles.max(initial=0) >= Style.EXTREME.value:
        spread = rng.uniform(-1, 1, styles.shape)
        powers = np.where(styles == Style.FAR, 6 * spread, 60 * spread**3)
        values = np.where(styles >= Style.EXTREME, normal * 10**powers, values)
    if len(landmarks):
        near = rng.choice(landmarks, shape) * rng.choice([1, 1, -1], shape) * np.where(uniform < 0.25, 1, values)
        values = np.where(styles == Style.LANDMARK, near, values)
    return values


def _within(domain: Domain, values: Array, styles: Array, rng: Generator) -> Array:
    has_low, has_high = math.isfinite(domain.low), math.isfinite(domain.high)
    if has_low and has_high:
        stops = [0.5, 0.5, 0.25, 0.75] + [0.0] * (not domain.open_low) + [1.0] * (not domain.open_high)
        fraction = np.where(
            styles == Style.SIMPLE, rng.choice(stops, values.shape), rng.uniform(0.05, 0.95, values.shape)
        )
        fraction = np.where((styles == Style.TINY) | (styles == Style.FAR), values % 1, fraction)
        return domain.low + (domain.high - domain.low) * fraction
    if not (has_low or has_high):
        return values
    distance = abs(values) + CLEARANCES[styles]
    if domain.open_low if has_low else domain.open_high:
        distance = np.where(distance == 0, 1, distance)
    return domain.low + distance if has_low else domain.high - distance


def _unstructured(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    size = values.shape[-1]
    if size == 1 or size != values.shape[-2] or domain != Domain():
        return values
    return np.where(styles == Style.UNIT, (values @ transposed(values) + np.eye(size)) / (size + 1), values)


def _normalised(*axes: int) -> Callable[[Array, Array, Domain, Generator], Array]:
    def normalise(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
        total = values.sum(axis=axes, keepdims=True)
        shifted = values + (1 - total) * total.size / values.size
        return np.where((values >= 0).all(axis=axes, keepdims=True) & (total > 0), values / total, shifted)

    return normalise


def _symmetric(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    values = _unstructured(values, styles, Domain(), rng)
    return np.triu(values) + transposed(np.triu(values, 1))


def _semidefinite(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    size = values.shape[-1]
    rank = rng.integers(1, 2 * size, (*values.shape[:-2], 1, 1))
    factor = values * (np.arange(size) < rank)
    return factor @ transposed(factor)


def _definite(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    size = values.shape[-1]
    gram = values @ transposed(values)
    return np.where(styles == Style.SIMPLE, gram + np.eye(size), gram / size + np.eye(size) * rng.uniform(0.2, 0.6))


def _descending(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    return np.sort(values[..., :1], axis=-2)[..., ::-1, :] * np.eye(values.shape[-1])


def _orthonormal(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    rows, columns = values.shape[-2:]
    if rows < columns:
        return values
    signs = rng.choice([1.0, 1.0, -1.0], (*values.shape[:-2], 1, columns))
    order = np.argsort(rng.random((*values.shape[:-2], rows, 1)), axis=-2)
    rotation, triangle = np.linalg.qr(rng.standard_normal(values.shape))
    rotation = rotation * np.sign(np.diagonal(triangle, axis1=-2, axis2=-1))[..., None, :]
    return np.where(styles == Style.SIMPLE, (order == np.arange(columns)) * signs, rotation)


def _one_hot(values: Array, styles: Array, domain: Domain, rng: Generator) -> Array:
    lots = rng.random(values.shape)
    return (lots == lots.max(axis=(-2, -1), keepdims=True)).astype(float)


STRUCTURES: dict[Structure, Callable[[Array, Array, Domain, Generator], Array]] = {
    Structure.NONE: _unstructured,
    Structure.SUMS_TO_ONE: _normalised(-2, -1),
    Structure.FAMILY_SUMS_TO_ONE: _normalised(-3, -2, -1),
    Structure.SYMMETRIC: _symmetric,
    Structure.SEMIDEFINITE: _semidefinite,
    Structure.DEFINITE: _definite,
    Structure.DIAGONAL: lambda values, *_: values * np.eye(values.shape[-1]),
    Structure.DESCENDING: _descending,
    Structure.ORTHONORMAL: _orthonormal,
    Structure.ONE_HOT: _one_hot,
}
