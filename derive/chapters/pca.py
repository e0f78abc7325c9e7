"""PCA."""

from derive.derivation import Chapter

chapter = Chapter("pca", "PCA", "主成分分析", "", {})
