"""Gaussian discriminant analysis at work."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from derive.chapters.gda.results import (
    Sigma,
    best_covariance,
    best_mean1,
    best_mean2,
    best_prior,
    chapter,
    logistic_posterior,
    mu1,
    mu2,
    phi,
    x,
    xs,
    ys,
)
from derive.chapters.plotting import draw_classes, draw_line, key
from derive.derivation import Measurement
from numeric.algorithms import data, gaussian

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@chapter.demo("gda-fit", "Fitting GDA", result="gda-posterior")
def gda_fit(seed: int) -> list[Measurement]:
    """The algorithm splits 70 random samples by class and averages each part. The formulas use the labels as switches,
    and should agree. Last, we classify one sample by Bayes' rule and by the logistic form."""
    X, signs = data.two_clouds(seed, gap=1.0)
    labels = (signs + 1) / 2
    fit = gaussian.gda(X, labels)
    samples, means = {xs: X, ys: labels}, {mu1: fit.mean1, mu2: fit.mean2}
    model = {**means, phi: fit.prior, Sigma: fit.covariance, x: X[0]}
    return [
        Measurement("The prior", fit.prior, best_prior, {ys: labels}),
        Measurement("The mean of class 1", fit.mean1, best_mean1, samples),
        Measurement("The mean of class 2", fit.mean2, best_mean2, samples),
        Measurement("The covariance", fit.covariance, best_covariance, {**samples, **means}),
        Measurement("The probability of class 1", fit.posterior(X[:1]), logistic_posterior, model),
    ]


@chapter.figure(
    "gda-ellipses",
    result="gda-posterior",
    alt="Two slanted clouds, each inside ellipses of the same shape, with a straight line between them.",
)
def gda_ellipses(seed: int, axes: Axes) -> None:
    """The two fitted Gaussians, drawn at one and two standard deviations. They have the same shape, so the points at
    which both classes are equally likely form a straight line."""
    X, signs = data.two_clouds(seed, gap=2.6, spreads=(1.1, 0.55))
    fit = gaussian.gda(X, (signs + 1) / 2)
    draw_classes(axes, X, signs, ("class 1", "class 2"))
    angles = np.linspace(0, 2 * np.pi, 60)
    ellipse = np.linalg.cholesky(fit.covariance) @ [np.cos(angles), np.sin(angles)]
    for mean, colour in ((fit.mean1, "C0"), (fit.mean2, "C1")):
        for radius in (1, 2):
            axes.plot(*(mean[:, None] + radius * ellipse), color=colour, linewidth=0.8)
    axes.plot([], [], color="C7", linewidth=0.8, label="contours of the Gaussians")
    w = np.asarray(np.linalg.solve(fit.covariance, fit.mean1 - fit.mean2), dtype=float)
    draw_line(
        axes, w, np.log(fit.prior / (1 - fit.prior)) - w @ (fit.mean1 + fit.mean2) / 2, color="C2", label="boundary"
    )
    key(axes)
