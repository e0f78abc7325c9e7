"""The hard-margin SVM at work on random data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.hard_margin.results import best_offset, best_weights, chapter, dual, k, lam, x, y
from derive.chapters.plotting import draw_band, draw_classes, draw_line, key, ring
from derive.derivation import Measurement
from derive.language.build import (
    norm,
)
from numeric.algorithms import data, perceptron, svm

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("hard-margin-run", "Solving the dual", result="svm-offset")
def hard_margin_run(seed: int) -> list[Measurement]:
    """SciPy solves the dual for 20 random separable samples. The gap should close, the offset should follow from one
    support vector, and the nearest sample should be as far from the plane as the length of the weights says."""
    X, labels = data.separable(seed)
    X += [1, -0.5]
    machine = svm.hard_margin(X, labels)
    samples = {x: X, y: labels, lam: machine.multipliers}
    nearest = np.abs(X @ machine.w + machine.b).min() / np.linalg.norm(machine.w)
    support = int(machine.multipliers.argmax()) + 1
    return [
        Measurement("Half the squared length of the weights", machine.w @ machine.w / 2, dual(lam), samples, 1e-4),
        Measurement("The offset", machine.b, best_offset, {**samples, k: support}, 1e-4),
        Measurement("The distance to the nearest sample", nearest, 1 / norm(best_weights()), samples, 1e-4),
    ]


@chapter.figure(
    "widest-band",
    result="svm-margin",
    panels=2,
    alt="The same two classes twice: first with several lines between them, then with one "
    "line in the middle of an empty band that touches a few ringed points.",
)
def widest_band(seed: int, left: Axes, right: Axes) -> None:
    """The perceptron stops at a different line from each starting point, some very near a sample. The SVM takes the
    middle of the widest empty band. The ringed support vectors alone determine it."""
    X, labels = data.separable(seed, samples=24, margin=0.5)
    for run, start in enumerate(3 * np.random.default_rng(seed).normal(size=(5, 3))):
        found = perceptron.perceptron(data.with_constant(X), labels, start)[-1]
        draw_line(left, found[1:], found[0], color="C7", linewidth=1, label=None if run else "boundaries of five runs")
    machine = svm.hard_margin(X, labels)
    draw_band(right, machine.w, machine.b)
    ring(right, X[machine.supports])
    for axes, title in ((left, "perceptron"), (right, "SVM")):
        draw_classes(axes, X, labels)
        axes.set_title(title)
        key(axes)
