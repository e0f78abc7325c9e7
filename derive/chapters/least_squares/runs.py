"""Gradient descent at work."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.least_squares.results import chapter, slope_of_cost
from derive.chapters.regression import X, theta, theta_hat, y
from derive.derivation import Measurement
from numeric.algorithms import Array, data, descent, regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _valley(seed: int) -> tuple[Array, Array, float]:
    """Two correlated features, which make the cost a slanted valley, and the largest eigenvalue of XᵀX."""
    features, targets = data.noisy_plane(seed, features=2)
    features = features @ np.array([[1.0, 0.45], [0.0, 1.0]])
    return features, targets, float(np.linalg.norm(features, 2)) ** 2


@chapter.demo("descent-meets-formula", "Descent arrives at the normal equation", result="descent-convergence")
def descent_meets_formula(seed: int) -> list[Measurement]:
    """Thirty random samples with two features. The iterations never see the formula, and it never sees them."""
    features, targets, steepest = _valley(seed)
    given = {X: features, y: targets}
    batch = descent.batch_descent(features, targets, np.zeros(2), 1 / steepest, 500)
    stochastic = descent.stochastic_descent(features, targets, np.zeros(2), 0.2, 200, seed)
    return [
        Measurement("Batch descent, after 500 steps", batch[-1], theta_hat.body, given),
        Measurement("Stochastic descent, after 200 passes", stochastic[-1], theta_hat.body, given, tolerance=0.01),
    ]


@chapter.demo("finite-differences", "The gradient, measured", result="cost-after-a-step")
def finite_differences(seed: int) -> list[Measurement]:
    """Nudge each parameter a little way up and down, and see how the cost responds."""
    features, targets, _ = _valley(seed)
    start, nudge = np.ones(2), 1e-3
    rises = [_cost(features, targets, start + e) - _cost(features, targets, start - e) for e in nudge * np.eye(2)]
    given = {X: features, y: targets, theta: start}
    return [Measurement("Central differences", np.array(rises) / (2 * nudge), slope_of_cost, given)]


def _cost(features: Array, targets: Array, thetas: Array) -> Array:
    return np.asarray(np.sum((thetas @ features.T - targets) ** 2, axis=-1) / 2)


@chapter.figure(
    "descent-paths",
    alt="Two plots of the same elliptical contours. A smooth path and a jagged path both end at the centre.",
    result="batch-gradient",
    panels=2,
)
def descent_paths(seed: int, left: Axes, right: Axes) -> None:
    """Contours of the cost. Batch descent leaves each contour at a right angle. Stochastic descent staggers, as each
    sample pulls its own way, but needs far fewer passes through the data. The star is the normal equation's answer.
    """
    features, targets, steepest = _valley(seed)
    best = regression.least_squares(features, targets)
    start = best + np.array([-2.5, -0.5])
    grid = best + np.stack(np.meshgrid(np.linspace(-3, 2, 40), np.linspace(-2, 2, 40)), axis=-1)
    height = np.sqrt(_cost(features, targets, grid) - _cost(features, targets, best))
    paths = {
        "Batch: 25 passes": descent.batch_descent(features, targets, start, 0.7 / steepest, 25),
        "Stochastic: 3 passes": descent.stochastic_descent(features, targets, start, 0.15, 3, seed),
    }
    for axes, colour, (title, path) in zip((left, right), ("C0", "C1"), paths.items(), strict=True):
        axes.contour(grid[..., 0], grid[..., 1], height, 8, colors="C7", linewidths=0.5)
        axes.plot(*path.T, ".-", color=colour, linewidth=1, markersize=4)
        axes.plot(*best, "*", color="C2", markersize=11)
        axes.set(title=title, xlabel="θ₁", ylabel="θ₂", aspect="equal")


@chapter.figure(
    "step-sizes",
    alt="Distance from the answer against the step number, on a log scale. Three lines fall and one rises.",
    result="descent-convergence",
)
def step_sizes(seed: int, axes: Axes) -> None:
    r"""The distance soon changes by a steady factor in each step: a straight line on this scale. Just past
    $\alpha = 2 / \lambda$ the factor exceeds 1, and descent runs away.
    """
    features, targets, steepest = _valley(seed)
    best = regression.least_squares(features, targets)
    for multiple, style in ((0.2, ":"), (1.0, "-"), (1.9, "-."), (2.1, "--")):
        path = descent.batch_descent(features, targets, best + np.array([1.0, 0.0]), multiple / steepest, 30)
        axes.semilogy(np.linalg.norm(path - best, axis=1), style, label=f"α = {multiple} / λ")
    axes.set(xlabel="step", ylabel="distance from the answer")
    axes.legend(loc="lower left")
