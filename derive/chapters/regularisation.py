"""Ridge and LASSO."""

from derive.derivation import Chapter

chapter = Chapter("regularisation", "Ridge and LASSO", "岭回归", "", {})
