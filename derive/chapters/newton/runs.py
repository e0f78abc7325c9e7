"""Newton's method at work."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.logistic.results import curvature_of_l, slope_of_l
from derive.chapters.newton.results import chapter
from derive.chapters.regression import X, theta, y
from derive.derivation import Measurement, named
from numeric.algorithms import Array, data, descent, logistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("newton-logistic", "Newton's method on logistic regression", result="newton-step")
def newton_logistic(seed: int) -> list[Measurement]:
    """Eighty random samples with three features. Here $g$ and $H$ are the gradient and Hessian derived in the last
    chapter. A few Newton steps reach the point that gradient ascent approaches in many.
    """
    features, labels = data.logistic_labels(seed)
    path = logistic.logistic_newton(features, labels, 8)
    climbed = logistic.logistic_ascent(features, labels, 500)[-1]
    update = theta - named("H", curvature_of_l)().inv() * named("g", slope_of_l)()
    given = {X: features, y: labels}
    return [
        Measurement("The second Newton step", path[2], update, {**given, theta: path[1]}),
        Measurement("Level ground after 8 steps", np.zeros(3), slope_of_l, {**given, theta: path[-1]}),
        Measurement("500 gradient steps, beside a ninth Newton step", climbed, update, {**given, theta: path[-1]}),
    ]


@chapter.figure(
    "newton-tangents",
    alt="A rising curve with three tangents. Each meets the axis nearer to the curve's root than the one before.",
    result="newton-tangent",
)
def newton_tangents(seed: int, axes: Axes) -> None:
    r"""Three steps towards the root of $\theta^2 - 2$, starting from 4. Each tangent hands over to the next where it
    meets the axis.
    """
    guesses = descent.newton(lambda at: at**2 - 2, lambda at: np.diag(2 * at), np.array([4.0]), 3)[:, 0]
    grid = np.linspace(0.8, 4.2, 60)
    axes.axhline(0, color="C7", linewidth=0.7)
    axes.plot(grid, grid**2 - 2)
    for now, then in pairwise(guesses):
        axes.plot([now, now], [0, now**2 - 2], ":", color="C7")
        axes.plot([now, then], [now**2 - 2, 0], "o--", color="C1", markersize=4, linewidth=1)
    axes.set(xlabel="θ", ylabel="f(θ)")


@chapter.figure(
    "newton-errors",
    alt="Distance from the maximum against the step number, on a log scale. Newton's curve plunges, gradient ascent "
    "falls slowly, and the curve with the printed sign rises.",
    result="newton-quadratic",
)
def newton_errors(seed: int, axes: Axes) -> None:
    """Logistic regression from the same start. Gradient ascent gains a fixed number of digits in each step, and
    Newton's method doubles its digits. With the sign printed in the notes, it runs away.
    """
    features, labels = data.logistic_labels(seed)
    path = logistic.logistic_newton(features, labels, 12)

    def printed_step(now: Array) -> Array:
        slope = logistic.logistic_gradient(features, labels, now)
        return now + np.linalg.solve(logistic.logistic_hessian(features, now), slope)

    # Later printed steps saturate the sigmoid, and the Hessian can no longer be inverted.
    runs = (
        ("Newton", "o-", path[:8]),
        ("gradient ascent", "s--", logistic.logistic_ascent(features, labels, 7)),
        ("the printed sign", "C3^:", descent.iterate(printed_step, path[0], 3)),
    )
    for name, style, run in runs:
        distances = np.linalg.norm(run - path[-1], axis=1)
        axes.semilogy(distances[distances > 1e-12], style, markersize=4, label=name)
    axes.set(xlabel="step", ylabel="distance from the maximum")
    axes.legend(loc="lower left")
