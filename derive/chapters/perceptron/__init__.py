"""The perceptron, which learns from its mistakes, and the pocket that keeps its best attempt."""

from derive.chapters.perceptron import errata, runs
from derive.chapters.perceptron.results import chapter

__all__ = ["chapter", "errata", "runs"]
