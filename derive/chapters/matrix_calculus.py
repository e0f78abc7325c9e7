"""Matrix calculus."""

from derive.derivation import Chapter

chapter = Chapter("matrix-calculus", "Matrix calculus", "矩阵微积分", "", {})
