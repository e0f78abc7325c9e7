"""The perceptron and the pocket at work on random data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.perceptron.results import agreement, chapter, errors, inputs, labels, rate, w, x, y
from derive.chapters.plotting import draw_classes, draw_line, key
from derive.derivation import Measurement
from derive.language.build import (
    norm,
)
from numeric.algorithms import data
from numeric.algorithms import perceptron as algorithm

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("perceptron-run", "Running the perceptron", result="perceptron-convergence")
def perceptron_run(seed: int) -> list[Measurement]:
    """The perceptron runs on 20 random samples that a plane separates, and should stop with no mistake left. We also
    follow its last update."""
    X, signs = data.separable(seed, features=3, margin=0.1)
    path = algorithm.perceptron(X, signs)
    last = np.argmin(np.linalg.norm(signs[:, None] * X - (path[-1] - path[-2]), axis=1))
    return [
        Measurement(
            "The mistakes at the end",
            algorithm.mistakes(X, signs, path[-1]),
            errors(w),
            {inputs: X, labels: signs, w: path[-1]},
        ),
        Measurement(
            "Label times score, for the last sample to be updated",
            signs[last] * path[-1] @ X[last],
            agreement + rate * norm(x) ** 2,
            {w: path[-2], x: X[last], y: signs[last], rate: 1},
        ),
    ]


@chapter.demo("pocket-run", "Running the pocket algorithm", result="pocket")
def pocket_run(seed: int) -> list[Measurement]:
    """On two overlapping clouds, the weights in the pocket should make as few mistakes as the best that the perceptron
    passed through."""
    X, signs = data.two_clouds(seed, gap=1.2)
    fewest = min(algorithm.mistakes(X, signs, weights) for weights in algorithm.perceptron(X, signs, passes=5))
    values = {inputs: X, labels: signs, w: algorithm.pocket(X, signs, passes=5)[-1]}
    return [Measurement("The fewest mistakes on the way", fewest, errors(w), values)]


@chapter.figure(
    "pocket-errors",
    result="pocket",
    panels=2,
    alt="Two overlapping clouds with a line between them. Then a jagged count of mistakes above a "
    "staircase that only falls.",
)
def pocket_errors(seed: int, left: Axes, right: Axes) -> None:
    """Two classes that overlap, with the line that ends up in the pocket. The perceptron's count of mistakes jumps
    about for ever. The pocket's only falls."""
    X, signs = data.two_clouds(seed, gap=1.2)
    shuffled = np.random.default_rng(seed).permutation(len(signs))
    X, signs = X[shuffled], signs[shuffled]
    design = data.with_constant(X)
    path, held = algorithm.perceptron(design, signs, passes=4), algorithm.pocket(design, signs, passes=4)
    draw_classes(left, X, signs)
    draw_line(left, held[-1][1:], held[-1][0], color="C2", label="boundary")
    key(left)
    right.plot([algorithm.mistakes(design, signs, each) for each in path], color="C7", linewidth=1, label="perceptron")
    right.plot(
        [algorithm.mistakes(design, signs, each) for each in held], color="C2", drawstyle="steps-post", label="pocket"
    )
    right.set(xlabel="updates", ylabel="mistakes", ylim=(0, None))
    right.legend()
