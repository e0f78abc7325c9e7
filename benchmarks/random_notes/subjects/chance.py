"""Claims about random variables. Each is settled on explicit tables of chances, or by a distribution function."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np

from benchmarks.random_notes.subjects.formulas import Draft, Formula, Pen, Point, letter, number

Draw = Callable[[np.random.Generator], Point]


def _law(parents: Sequence[Sequence[int]]) -> Draw:
    """A joint table, with an axis for each variable, in which each depends on its parents alone."""

    def draw(generator: np.random.Generator) -> Point:
        joint = np.ones((3,) * len(parents))
        for child, own in enumerate(parents):
            table = generator.random([3 if axis in (child, *own) else 1 for axis in range(len(parents))]) ** 4 + 1e-4
            joint = joint * table / table.sum(child, keepdims=True)
        return {"joint": joint}

    return draw


def _marginal(at: Point, kept: Sequence[int]) -> Any:
    return at["joint"].sum(tuple(set(range(at["joint"].ndim)) - {*kept}), keepdims=True)


def _densities(pen: Pen, names: Sequence[str]) -> Callable[..., Formula]:
    stem, bar = pen.any("p", "P"), pen.any("|", r" \mid ")

    def density(asked: Sequence[int], given: Sequence[int] = ()) -> Formula:
        lists = [", ".join(names[at] for at in own) for own in (asked, given) if own]
        return Formula(f"{stem}({bar.join(lists)})", lambda at: _marginal(at, [*asked, *given]) / _marginal(at, given))

    return density


def _summed(name: str, axis: int, term: Formula) -> Formula:
    return term.through(rf"\sum_{{{name}}} #", lambda table: table.sum(axis, keepdims=True))


def _structure(pen: Pen, x: str, y: str, z: str) -> tuple[str, list[list[int]]]:
    """Words for a law in which x and z are independent, given y or not."""
    chain = (
        rf"Suppose ${x} \to {y} \to {z}$ is a Markov chain.",
        rf"Assume ${x} \perp {z} \mid {y}$.",
        f"Suppose that ${x}$ and ${z}$ are conditionally independent given ${y}$.",
        f"Given ${y}$, ${z}$ and ${x}$ are independent.",
        f"Suppose $p({x}, {y}, {z}) = p({y}) p({x}|{y}) p({z}|{y})$.",
        f"假设给定 ${y}$ 时 ${x}$ 与 ${z}$ 条件独立。",
    )
    apart = (
        f"Let ${x}$ and ${z}$ be independent.",
        rf"Assume ${x} \perp\!\!\!\perp {z}$.",
        f"设 ${x}$ 与 ${z}$ 相互独立。",
    )
    return pen.any((pen.any(*chain), [[], [0], [1]]), (pen.any(*apart), [[], [0, 2], []]))


def independence(pen: Pen) -> Draft:
    names = pen.any("xyz", "abc", "uvw")
    setting, parents = _structure(pen, *names)
    p, (x, z), y = _densities(pen, names), pen.any((0, 2), (2, 0)), 1
    given = pen.write(*[[y], []][:: 1 if parents[2] else -1])
    claims = [
        lambda: (p([x], [z, *given]), p([pen.write(x, z)], given)),
        lambda: (p([x, z], given), p([x], given) * p([z], pen.write(given, [x, y]))),
        lambda: (p([y], [x, z]), p([x], [y, z]) * p([y], [pen.write(z, x)]) / p([x], [z])),
        lambda: (p([z], [x]), _summed(names[y], y, p([z], [y] if given else [y, x]) * p([y], pen.write([x], [z], [])))),
    ]
    left, right = pen.any(*claims)()
    return Draft(setting, left, "=", right, _law(parents))


def sequences(pen: Pen) -> Draft:
    """They are written for any length, and settled at length 4."""
    x, bar = pen.any("x", "z", "h"), pen.any("|", r" \mid ")
    p = _densities(pen, "abcd")
    whole = pen.any(f"{x}_{{1:n}}", rf"{x}_1, \dots, {x}_n")
    pasts: dict[str, Callable[[int], Sequence[int]]] = {
        bar + pen.any(f"{x}_{{1:i-1}}", f"{x}_{{<i}}", rf"{x}_1, \ldots, {x}_{{i-1}}"): range,
        f"{bar}{x}_{{i-1}}": lambda at: [at - 1],
        "": lambda _: [],
    }
    settings = (
        f"Let ${x}_i$ be random variables.",
        f"Let ${x}_i$ be a Markov chain.",
        f"Let the ${x}_i$ be independent.",
    )
    memory = pen.any(0, 1, 2)
    past = pen.write(pen.any(*list(pasts)[: memory + 1]), *pasts)
    first = pen.write(2, 3)
    rest = reduce(mul, (p([at], pasts[past](at)) for at in range(first - 1, 4)))
    right = Formula(rf"p({x}_1) \prod_{{i={first}}}^n p({x}_i{past})", (p([0]) * rest).value)
    parents = [list([*pasts.values()][memory](at)) if at else [] for at in range(4)]
    return Draft(settings[memory], Formula(f"p({whole})", p(range(4)).value), "=", right, _law(parents))


def information(pen: Pen) -> Draft:
    names = pen.any("XYZ", "UVW", "ABC")

    def joint(at: Point, kept: Sequence[int]) -> float:
        return float(-((table := _marginal(at, kept)) * np.log(table)).sum())

    def spelt(*lists: Sequence[int]) -> list[str]:
        return [", ".join(names[at] for at in own) for own in lists]

    def entropy(own: Sequence[int], given: Sequence[int] = ()) -> Formula:
        tex = " \\mid ".join(filter(None, spelt(own, given)))
        return Formula(f"H({tex})", lambda at: joint(at, [*own, *given]) - joint(at, given))

    def shared(one: Sequence[int], other: Sequence[int], given: Sequence[int] = ()) -> Formula:
        tex = " \\mid ".join(filter(None, ("; ".join(spelt(one, other)), *spelt(given))))
        return Formula(f"I({tex})", (entropy(one, given) - entropy(one, [*other, *given])).value)

    setting, parents = _structure(pen, *names)
    x, y, z = ([at] for at in pen.random.sample(range(3), 3))
    claims = [
        lambda: (shared(x, y + z), "=", pen.plus(shared(x, y), shared(x, z, pen.write(y, [])))),
        lambda: (entropy(x + y, z), "=", pen.plus(entropy(x, z), entropy(y, pen.write(x + z, x, z)))),
        lambda: (shared(x, y), "=", pen.minus(entropy(x) + entropy(pen.write(y, z)), entropy(x + y))),
        lambda: (entropy(x, y + z), pen.at_most(), entropy(pen.write(x, z), y)),
        lambda: (shared(x, y), pen.at_most(), pen.write(shared(x, y + z), shared(x, z))),
        lambda: (
            number(pen.write(2, 3)) * entropy(x + y + z),
            r"\le",
            reduce(add, map(entropy, (x + y, y + z, x + z))),
        ),
        lambda: (shared([0], [2], [] if parents[2] else pen.write([], [1])), pen.at_most(), shared([0], [1])),
    ]
    return Draft(f"Entropies are in nats. {setting}", *pen.any(*claims)(), _law(parents))


def means(pen: Pen) -> Draft:
    p, mean = _densities(pen, "xy"), pen.any("E", r"\mathbb{E}")
    x, y = (
        Formula(name, lambda _, shape=shape: np.array([-1.0, 0.5, 2]).reshape(shape))
        for name, shape in (("x", (3, 1)), ("y", (1, 3)))
    )
    body, tex = pen.any((x, "X"), (x**2, "X^2"), (x * y, "XY"))
    whole = Formula(f"{mean}[{tex}]", lambda at: (at["joint"] * body.value(at)).sum())
    given = Formula(f"{mean}[{tex} | Y = y]", _summed("x", 0, p([0], [1]) * body).value)
    claims = [
        lambda: (whole, _summed("y", 1, pen.write(p([1]) * given, p([1]) * given**2, y * p([1]) * given))),
        lambda: (given, _summed("x", 0, body * pen.write(p([0], [1]), p([0, 1]), p([1], [0]), p([0])))),
        lambda: (
            whole,
            _summed("y", 1, _summed("x", 0, body * p([0], pen.write([1], [])) * p([1], pen.write([], [0])))),
        ),
    ]
    left, right = pen.any(*claims)()
    return Draft("Let $X$ and $Y$ be random variables.", left, "=", right, _law([[], [0]]))


def tails(pen: Pen) -> Draft:
    stem, mean, t = pen.any("P", r"\Pr", r"\mathbb{P}"), pen.any("E", r"\mathbb{E}"), letter(pen.any("t", "a"))
    x, rate = letter("X"), letter(r"\lambda")

    def expected(value: Formula) -> Formula:
        return Formula(f"{mean}[{value.tex}]", lambda at: at["chances"] @ value.value(at))

    def beyond(value: Formula) -> Formula:
        return Formula(rf"{stem}({value.tex} \ge {t.tex})", lambda at: at["chances"] @ (value.value(at) >= t.value(at)))

    def draw(generator: np.random.Generator) -> Point:
        values = 3 * generator.normal(size=2)
        level = abs(values[0]) * generator.uniform(0.5, 1)  # near a value, where the bounds are tight
        return {"X": values, "chances": generator.dirichlet([0.5, 0.5]), t.tex: level, rate.tex: generator.random()}

    size, gap = x.through("|#|", np.abs), x - expected(x)
    power, scale = pen.any(1, 2, 4), number(pen.write(1, 2))
    claims = [
        lambda: (beyond(size), expected(pen.write(size, x) ** power) / (scale * t ** pen.write(power, power + 1))),
        lambda: (beyond(gap.through("|#|", np.abs)), expected(gap**2) / (scale * t ** pen.write(2, 1, 3))),
        lambda: (
            beyond(x),
            expected((rate * x).through("e^{#}", np.exp)) / (scale * (rate * t).through("e^{#}", np.exp)),
        ),
    ]
    left, right = pen.any(*claims)()
    return Draft(rf"Let $X$ be a random variable, ${t.tex} > 0$ and $\lambda > 0$.", left, pen.at_most(), right, draw)


def densities(pen: Pen) -> Draft:
    y, c, k = letter("y"), letter("c"), number(pen.any(2, 3))
    laws: list[tuple[str, Callable[[float], float], Callable[[Formula], Formula]]] = [
        (
            r"\mathcal{N}(0, 1)",
            lambda x: (1 + math.erf(x / math.sqrt(2))) / 2,
            lambda x: x.through(
                r"\frac{1}{\sqrt{2\pi}} \exp\left(-\frac{(#)^2}{2}\right)",
                lambda x: np.exp(-x * x / 2) / math.sqrt(2 * math.pi),
            ),
        ),
        (
            r"\text{Exp}(1)",
            lambda x: 1 - math.exp(-x),
            lambda x: x.through(r"\exp\left(-(#)\right)", lambda x: np.exp(-x)),
        ),
    ]
    law, below, density = pen.any(*laws)
    logarithm, growth = y.through(r"\log #", np.log), y.through("e^{#}", np.exp)
    maps = [  # the map, its inverse, and the slope of that
        lambda: ("cX", y / c, pen.write(number(1) / c, c, number(1))),
        lambda: (f"{k.tex}X - c", (y + c) / k, pen.write(number(1) / k, k, number(1))),
        lambda: ("e^{cX}", logarithm / c, number(1) / pen.write(c * y, y, c)),
        lambda: (r"cX + 1", (y - number(1)) / c, number(1) / pen.write(c, c**2)),
        *[lambda: (r"\log X", growth, pen.write(growth, number(1), y))] * (law == laws[1][0]),
    ]
    image, inverse, slope = pen.any(*maps)()

    def by_differences(at: Point) -> float:
        low, high = (below(inverse.value({**at, "y": at["y"] + step})) for step in (-1e-5, 1e-5))
        return (high - low) / 2e-5

    return Draft(
        rf"Let $X \sim {law}$, $c > 0$ and $Y = {image}$.",
        Formula(f"{pen.any('f', 'p')}_Y(y)", by_differences),
        "=",
        slope * density(inverse),
        lambda generator: {"y": 1.1 + generator.random(), "c": 0.5 + 2 * generator.random()},
    )
