"""The exponential family, and the generalised linear models that are built on it."""

from derive.chapters.exponential_family import errata, models, runs
from derive.chapters.exponential_family.results import chapter

__all__ = ["chapter", "errata", "models", "runs"]
