"""The support vector machine for classes that a plane separates."""

from derive.chapters.hard_margin import errata, runs
from derive.chapters.hard_margin.results import chapter

__all__ = ["chapter", "errata", "runs"]
