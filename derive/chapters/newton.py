"""Newton's method."""

from derive.derivation import Chapter

chapter = Chapter("newton", "Newton's method", "牛顿法", "", {})
