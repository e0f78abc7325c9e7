"""Least squares, by gradient descent and in closed form."""

from derive.chapters.least_squares import errata, runs
from derive.chapters.least_squares.results import chapter

__all__ = ["chapter", "errata", "runs"]
