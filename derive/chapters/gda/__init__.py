"""Gaussian discriminant analysis: fit a Gaussian to each class, and classify by Bayes' rule."""

from derive.chapters.gda import errata, runs
from derive.chapters.gda.results import chapter

__all__ = ["chapter", "errata", "runs"]
