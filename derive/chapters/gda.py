"""GDA."""

from derive.derivation import Chapter

chapter = Chapter("gda", "GDA", "高斯判别分析", "", {})
