"""Least squares."""

from derive.derivation import Chapter

chapter = Chapter("least-squares", "Least squares", "最小二乘法", "", {})
