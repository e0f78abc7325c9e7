"""LDA."""

from derive.derivation import Chapter

chapter = Chapter("lda", "LDA", "线性判别分析", "", {})
