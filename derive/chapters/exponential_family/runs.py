"""Exponential families at work on random data."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.exponential_family.models import inputs
from derive.chapters.exponential_family.results import chapter, i, response, theta
from derive.derivation import Measurement
from derive.language.build import total
from numeric.algorithms import data, logistic

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("glm-fit", "Fitting a GLM", result="glm-gradient")
def glm_fit(seed: int) -> list[Measurement]:
    r"""Gradient ascent fits a logistic regression to 80 random samples. Where it stops, the general gradient with the
    Bernoulli response should vanish, so the predictions and the targets should have the same sum against the inputs."""
    X, labels = data.logistic_labels(seed)
    fitted = logistic.logistic_ascent(X, labels, steps=300)[-1]
    predicted = total(response(theta.T * inputs[i]) * inputs[i], i)
    return [
        Measurement("The inputs, summed over the samples labelled 1", labels @ X, predicted, {inputs: X, theta: fitted})
    ]


@chapter.figure(
    "bernoulli-partition",
    result="bernoulli-response",
    panels=2,
    alt="A convex curve that bends from flat to a slope of 1, and then its slope, an S-shaped curve.",
)
def bernoulli_partition(seed: int, left: Axes, right: Axes) -> None:
    r"""The Bernoulli log-partition function, and its slope. Each dot is the share of 1s in 200 random coin tosses with
    that natural parameter: the slope of $a$ is the mean."""
    grid, tried = np.linspace(-5, 5, 101), np.arange(-4.0, 5.0)
    left.plot(grid, np.logaddexp(0, grid), color="C0")
    left.set(xlabel="η", ylabel="a(η)")
    right.plot(grid, logistic.sigmoid(grid), color="C0", label="slope of a")
    heads = np.random.default_rng(seed).binomial(200, logistic.sigmoid(tried))
    right.plot(tried, heads / 200, "o", color="C1", label="share of 1s")
    right.set(xlabel="η", ylabel="mean of y")
    right.legend()
