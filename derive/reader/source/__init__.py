"""From a file to its prose and formulas, each with its place."""

from derive.reader.source.files import read_text

__all__ = ["read_text"]
