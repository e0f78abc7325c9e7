"""Newton's method, for roots and for maxima."""

from derive.chapters.newton import errata, runs
from derive.chapters.newton.results import chapter

__all__ = ["chapter", "errata", "runs"]
