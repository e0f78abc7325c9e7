"""Logistic regression."""

from derive.derivation import Chapter

chapter = Chapter("logistic", "Logistic regression", "逻辑回归", "", {})
