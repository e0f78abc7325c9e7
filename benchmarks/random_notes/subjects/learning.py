"""Backward passes, settled by differences, and the bounds of convergence proofs, tried on quadratics."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.random_notes.subjects.formulas import Draft, Formula, Pen, Point, letter, number

_STEP = 1e-5
_ANGLES = np.linspace(0, 2 * np.pi, 20_000)


def _slope(function: Callable[[Any], float], at: Any) -> Any:
    moves = _STEP * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([function(at + move) - function(at - move) for move in moves]).reshape(at.shape) / (2 * _STEP)


def _times(first: Formula, second: Formula) -> Formula:
    return Formula(f"{first.factor} {second.factor}", lambda at: first.value(at) @ second.value(at))


def backprop(pen: Pen) -> Draft:
    """All the matrices are square, so that a slip in the order still has a value."""
    x, w, y, mark = letter("X"), letter("W"), letter("Y"), pen.any("^T", r"^\top")
    ones = Formula("1", lambda _: 1.0)
    layers = [  # the activation, and its slope
        ("#", lambda z: z, None),
        (r"\tanh(#)", np.tanh, lambda: pen.minus(ones, Formula(r"Y \odot Y", (y**2).value))),
    ]
    template, activation, slope = pen.any(*layers)

    def loss(output: Any) -> float:
        return float(np.sin(output + np.arange(9).reshape(3, 3)).sum() ** 2)

    def draw(generator: np.random.Generator) -> Point:
        point = {name: generator.normal(size=(3, 3)) for name in "XW"}
        return {**point, "Y": activation(point["X"] @ point["W"])}

    def by(name: str) -> Formula:
        def value(at: Point) -> Any:
            if name == "Y":
                return _slope(loss, at["Y"])
            return _slope(lambda moved: loss(activation(_times(x, w).value({**at, name: moved}))), at[name])

        return Formula(rf"\frac{{\partial L}}{{\partial {name}}}", value)

    def turned(matrix: Formula) -> Formula:
        return pen.write(matrix.through("#" + mark, np.transpose), matrix)

    upstream = by("Y")
    if slope:
        local = slope()
        upstream = Formula(rf"{upstream.tex} \odot {local.factor}", (upstream * local).value, is_sum=True)
    name, factors = pen.any(("W", [turned(pen.write(x, w)), upstream]), ("X", [upstream, turned(pen.write(w, x))]))
    output = template.replace("#", "XW")
    setting = rf"Let $X, W \in \mathbb{{R}}^{{n \times n}}$ and $Y = {output}$. The scalar $L$ depends on $Y$."
    return Draft(setting, by(name), "=", _times(*factors[:: pen.write(1, -1)]), draw)


def _quadratic(generator: np.random.Generator) -> Point:
    """Its curvatures are μ and L, so it is as bad as its class allows."""
    least = generator.uniform(0.1, 2)
    most = least * generator.uniform(1, 4)
    points = {name: generator.normal(size=2) * generator.choice([0.05, 1], 2) for name in "xy"}
    return {
        **points,
        r"\mu": least,
        "L": most,
        "curvatures": np.array([least, most]),
        r"\eta": generator.uniform(0, 1 / most),
    }


def _f(point: Formula) -> Formula:
    return Formula(f"f({point.tex})", lambda at: (at["curvatures"] * point.value(at) ** 2).sum(-1) / 2)


def _gradient(point: Formula) -> Formula:
    return Formula(rf"\nabla f({point.tex})", lambda at: at["curvatures"] * point.value(at))


def _square(vector: Formula) -> Formula:
    return vector.through(r"\|#\|^2", lambda value: (value**2).sum(-1))


def convexity(pen: Pen) -> Draft:
    x, y, least, most = map(letter, ("x", "y", r"\mu", "L"))
    words = pen.any(
        r"Let $f$ be $\mu$-strongly convex and $L$-smooth",
        r"Suppose $f$ is strongly convex with parameter $\mu$, and $f$ is smooth with constant $L$",
    )

    def inner(first: Formula, second: Formula) -> Formula:
        return Formula(rf"\langle {first.tex}, {second.tex} \rangle", lambda at: first.value(at) @ second.value(at))

    def tangent() -> Formula:
        return pen.plus(_f(x), inner(_gradient(pen.write(x, y)), y - x))

    change = _gradient(x) - _gradient(y)
    claims = [
        lambda: (_f(y), tangent() + pen.write(most, least) / number(pen.write(2, 4)) * _square(y - x)),
        lambda: (tangent() + pen.write(least, most) / number(2) * _square(y - x), _f(y)),
        lambda: (
            _f(x - number(1) / most * _gradient(x)),
            _f(x) - _square(_gradient(x)) / (number(pen.write(2, 1)) * most),
        ),
        lambda: (_square(change), pen.write(most, least) * inner(change, x - y)),
        lambda: (_f(x) - _f(y), _square(_gradient(x)) / (number(pen.write(2, 4)) * pen.write(least, most))),
    ]
    left, right = pen.any(*claims)()
    return Draft(
        rf"{words}. Let $\mu > 0$, $L > 0$ and $x, y \in \mathbb{{R}}^d$.", left, pen.at_most(), right, _quadratic
    )


def noisy_gradients(pen: Pen) -> Draft:
    x, noisy, most, step, spread = map(letter, ("x", "g", "L", r"\eta", r"\sigma"))
    mean = pen.any(r"\mathbb{E}", r"\mathbb{E}_t")

    def draw(generator: np.random.Generator) -> Point:
        point, noise = _quadratic(generator), generator.normal(size=2) * generator.choice([0.05, 1], 2)
        return {**point, "g": _gradient(x).value(point) + np.outer([1, -1], noise), r"\sigma": np.linalg.norm(noise)}

    def expected(value: Formula) -> Formula:
        return value.through(rf"{mean}\left[#\right]", np.mean)

    slope, half = _square(_gradient(x)), most * step ** pen.write(2, 3) / number(pen.write(2, 4))
    claims = [
        lambda: (expected(_square(noisy)), pen.plus(slope, pen.write(spread**2, spread**2 / number(2)))),
        lambda: (expected(_f(x - step * noisy)), _f(x) - step * slope + half * expected(_square(noisy))),
        lambda: (expected(_f(x - step * noisy)), _f(x) - step * slope + half * pen.write(slope + spread**2, slope)),
    ]
    left, right = pen.any(*claims)()
    setting = (
        rf"Let $f$ be $L$-smooth, $\eta > 0$ and $x, g \in \mathbb{{R}}^d$. Suppose ${mean}[g] = \nabla f(x)$ and "
        rf"${mean}\|g - \nabla f(x)\|^2 \le \sigma^2$."
    )
    return Draft(setting, left, pen.at_most(), right, draw)


def spheres(pen: Pen) -> Draft:
    """The optimum is found by going round the unit circle."""
    circle, sense = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)]), pen.any("max", "min")
    matrix, vector, best = letter("A"), letter("b"), {"max": np.max, "min": np.min}

    def draw(generator: np.random.Generator) -> Point:
        half = generator.normal(size=(2, 2))
        return {"A": half + half.T, "b": generator.normal(size=2)}

    def eigenvalue(end: str) -> Formula:
        return matrix.through(rf"\lambda_{{\{end}}}(#)", lambda value: best[end](np.linalg.eigvalsh(value)))

    length, scale = vector.through(r"\|#\|", np.linalg.norm), number(pen.any(1, 2, 3))
    claims = [
        lambda: (
            Formula("x^T A x", lambda at: (circle * (at["A"] @ circle)).sum(0)),
            eigenvalue(pen.write(sense, *best)),
        ),
        lambda: (
            Formula("b^T x", lambda at: at["b"] @ circle),
            length if pen.write(sense, *best) == "max" else length.through("(-#)", np.negative),
        ),
    ]
    objective, value = pen.any(*claims)()
    constraint = pen.any(r"\|x\| = 1", "x^T x = 1", r"\|x\|_2 = 1")
    left = (scale * objective).through(rf"\{sense}_{{{constraint}}} #", best[sense])
    setting = r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric and $b \in \mathbb{R}^n$."
    return Draft(setting, left, "=", pen.write(scale, number(4)) * value, draw)
