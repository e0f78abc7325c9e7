"""Logistic regression at work."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.logistic.results import chapter, l, slope_of_l
from derive.chapters.regression import X, theta, y
from derive.derivation import Measurement
from numeric.algorithms import data, logistic, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("logistic-ascent", "Gradient ascent to the top", result="logistic-gradient")
def logistic_ascent(seed: int) -> list[Measurement]:
    """Eighty random samples with three features and overlapping classes. We first measure the slope at the start by
    nudging each parameter. Then we climb for 500 steps, after which the derived gradient should be zero.
    """
    features, labels = data.logistic_labels(seed)
    path = logistic.logistic_ascent(features, labels, 500)
    rises = [
        logistic.log_likelihood(features, labels, nudge) - logistic.log_likelihood(features, labels, -nudge)
        for nudge in 1e-4 * np.eye(3)
    ]
    start, top = ({X: features, y: labels, theta: place} for place in (path[0], path[-1]))
    return [
        Measurement("The slope at the start", np.array(rises) / 2e-4, slope_of_l, start),
        Measurement("Level ground at the end", np.zeros(3), slope_of_l, top),
        Measurement("The height reached", logistic.log_likelihood(features, labels, path[-1]), l.body, top),
    ]


@chapter.figure(
    "far-sample",
    alt="Labels 0 and 1 along an axis, with one sample far to the right. The line fitted without it is steep, and the "
    "line fitted with it is much flatter.",
    result="line-as-classifier",
)
def far_sample(seed: int, axes: Axes) -> None:
    """The sample at 20 was never in doubt, yet it drags the point where the line crosses one half past the sample at
    2, which is then given the wrong label.
    """
    inputs, labels = np.array([0.0, 1, 2, 3, 20]), np.array([0.0, 0, 1, 1, 1])
    grid = np.array([-1.0, 21])
    for count, style, name in ((4, "-", "without the far sample"), (5, "--", "with it")):
        line = regression.least_squares(data.with_constant(inputs[:count]), labels[:count])
        axes.plot(grid, data.with_constant(grid) @ line, style, label=name)
    axes.axhline(0.5, color="C7", linewidth=0.7)
    axes.plot(inputs, labels, "o", color="C2")
    axes.set(xlabel="x", ylabel="label", ylim=(-0.2, 1.3), xticks=[0, 1, 2, 3, 10, 20])
    axes.legend(loc="lower right")


@chapter.figure(
    "logistic-fit",
    alt="Two overlapping clouds of points crossed by three parallel lines. Then the labels "
    "against the score, with the sigmoid running between them.",
    result="logistic-gradient",
    panels=2,
)
def logistic_fit(seed: int, left: Axes, right: Axes) -> None:
    """A fit by gradient ascent. The solid line is the boundary, where the probability is one half; on the dotted lines
    it is 0.1 and 0.9. Seen along the score, the same fit is just the sigmoid.
    """
    points, signs = data.two_clouds(seed, gap=1.2)
    features, labels = data.with_constant(points), (signs + 1) / 2
    best = logistic.logistic_ascent(features, labels, 2000)[-1]
    scores = features @ best
    for label, marker in ((1, "o"), (0, "s")):
        chosen = labels == label
        left.plot(*points[chosen].T, marker, markersize=4, label=f"label {label}")
        right.plot(scores[chosen], labels[chosen], marker, markersize=4)
    across, up = np.meshgrid(left.get_xlim(), left.get_ylim())
    levels = [-np.log(9), 0, np.log(9)]
    plane = best[0] + best[1] * across + best[2] * up
    left.contour(across, up, plane, levels, colors="C7", linestyles=[":", "-", ":"], linewidths=1)
    left.set(xlabel="x₁", ylabel="x₂")
    left.legend()
    grid = np.linspace(scores.min(), scores.max(), 80)
    right.plot(grid, logistic.sigmoid(grid), color="C7")
    right.set(xlabel="score", ylabel="probability of label 1")
