"""Claims about sums and products of any length. Each is settled at one length."""

from __future__ import annotations

import numpy as np

from benchmarks.random_notes.subjects.formulas import Draft, Formula, Pen, Point

_MEMBERS = np.stack(np.meshgrid(*[np.array([-1.0, 0.5, 2])] * 3, indexing="ij"))  # their values at each outcome


def families(pen: Pen) -> Draft:
    x, mean, spread = pen.any("X", "Z"), pen.any("E", r"\mathbb{E}"), pen.any("Var", r"\operatorname{Var}")
    term, values = pen.any((f"{x}_i", _MEMBERS), (f"{x}_i^2", _MEMBERS**2), (f"e^{{{x}_i}}", np.exp(_MEMBERS)))
    words = pen.write(pen.any("independent", "mutually independent"), "random variables")
    scale, power = pen.any(2, 3), pen.write(2, 1)

    def draw(generator: np.random.Generator) -> Point:
        apart = np.einsum("a,b,c->abc", *generator.dirichlet([1, 1, 1], 3))
        return {"joint": apart if "independent" in words else generator.dirichlet([1] * 27).reshape(3, 3, 3)}

    def expected(at: Point, value: np.ndarray) -> float:
        return float((at["joint"] * value).sum())

    def variance(at: Point, value: np.ndarray) -> float:
        return expected(at, value**2) - expected(at, value) ** 2

    left, right = pen.any(
        (
            Formula(rf"{mean}\left[\prod_{{i=1}}^n {term}\right]", lambda at: expected(at, values.prod(0))),
            Formula(rf"\prod_{{i=1}}^n {mean}[{term}]", lambda at: np.prod([expected(at, own) for own in values])),
        ),
        (
            Formula(rf"{spread}({scale} \sum_{{i=1}}^n {term})", lambda at: variance(at, scale * values.sum(0))),
            Formula(
                rf"{scale**power} \sum_{{i=1}}^n {spread}({term})",
                lambda at: scale**power * sum(variance(at, own) for own in values),
            ),
        ),
    )
    return Draft(rf"Let ${x}_1, \dots, {x}_n$ be {words}.", left, "=", right, draw)


def classes(pen: Pen) -> Draft:
    label, power = pen.any(0, 1, 2, 7), pen.any(2, 3)
    under = pen.any("i : y_i = #", r"i \mid y_i = #", r"\{i : y_i = #\}").replace("#", str(label))
    other, raised = pen.write(label, label + 1), pen.write(power, power + 2)
    return Draft(
        "The labels $y_i$ are given.",
        Formula(rf"\sum_{{{under}}} x_i^{power}", lambda at: ((at["y"] == label) * at["x"] ** power).sum()),
        "=",
        Formula(
            rf"\sum_{{i=1}}^n \mathbb{{1}}\{{y_i = {other}\}} x_i^{raised}",
            lambda at: ((at["y"] == other) * at["x"] ** raised).sum(),
        ),
        lambda generator: {"x": generator.normal(size=20), "y": generator.integers(0, 9, 20)},
    )


def windows(pen: Pen) -> Draft:
    """Settled at t = 2 and k = 3."""
    a, rate = pen.any("a", "v"), pen.any(r"\gamma", "c")
    end, last = pen.write(("t+k", 5), ("t+k-1", 4), ("t+k+1", 6))
    power, times = pen.write(("k", 3), ("k-1", 2))
    return Draft(
        f"Let ${rate} > 0$.",
        Formula(
            rf"\sum_{{l=0}}^{{k-1}} {rate}^l ({rate} {a}_{{t+l+1}} - {a}_{{t+l}})",
            lambda at: at["c"] ** np.arange(3) @ (at["c"] * at["a"][3:6] - at["a"][2:5]),
        ),
        "=",
        Formula(f"{rate}^{{{power}}} {a}_{{{end}}} - {a}_t", lambda at: at["c"] ** times * at["a"][last] - at["a"][2]),
        lambda generator: {"a": generator.normal(size=7), "c": generator.uniform(0.2, 2)},
    )
