"""Soft-margin SVM."""

from derive.derivation import Chapter

chapter = Chapter("soft-margin", "Soft-margin SVM", "软间隔支持向量机", "", {})
