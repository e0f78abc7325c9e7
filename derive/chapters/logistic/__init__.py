"""Logistic regression and the cross-entropy."""

from derive.chapters.logistic import errata, runs
from derive.chapters.logistic.results import chapter

__all__ = ["chapter", "errata", "runs"]
