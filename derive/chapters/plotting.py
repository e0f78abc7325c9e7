"""What the figures of the classifiers have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from numeric.algorithms import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def frame(axes: Axes, X: Array) -> None:
    """Fix the view round the points, with equal scales so that a right angle looks like one."""
    low, high = X.min(axis=0) - 0.5, X.max(axis=0) + 0.5
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal", xticks=[], yticks=[])


def key(axes: Axes) -> None:
    """Below the plot, where it covers no point. Each panel has its own, as panels stack on a phone."""
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, frameon=False, columnspacing=1.2)


def draw_classes(axes: Axes, X: Array, y: Array, names: tuple[str, str] = ("y = +1", "y = −1")) -> None:
    """Discs for the label 1, and squares for the other."""
    axes.plot(*X[y == 1].T, "o", color="C0", markersize=4, label=names[0])
    axes.plot(*X[y != 1].T, "s", color="C1", markersize=4, label=names[1])
    frame(axes, X)


def draw_line(axes: Axes, w: Array, b: float, **style: Any) -> None:
    """The line wᵀx + b = 0, right across the view."""
    nearest = -b * w / (w @ w)
    axes.axline(tuple(nearest), tuple(nearest + np.array([-w[1], w[0]])), **style)


def draw_band(axes: Axes, w: Array, b: float, colour: str = "C2") -> None:
    """An SVM's border, and its two margins dashed."""
    draw_line(axes, w, b, color=colour, label="boundary")
    for side, label in ((-1, "edges of the band"), (1, None)):
        draw_line(axes, w, b + side, color=colour, linestyle="--", linewidth=1, label=label)


def ring(axes: Axes, points: Array) -> None:
    axes.plot(*points.T, "o", color="C2", markersize=9, fillstyle="none", markeredgewidth=0.8, label="support vectors")
