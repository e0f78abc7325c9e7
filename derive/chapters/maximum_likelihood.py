"""Maximum likelihood."""

from derive.derivation import Chapter

chapter = Chapter("maximum-likelihood", "Maximum likelihood", "最大似然估计", "", {})
