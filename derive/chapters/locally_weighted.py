"""Locally weighted regression."""

from derive.derivation import Chapter

chapter = Chapter("locally-weighted", "Locally weighted regression", "局部加权回归", "", {})
