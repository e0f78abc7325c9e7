"""Hard-margin SVM."""

from derive.derivation import Chapter

chapter = Chapter("hard-margin", "Hard-margin SVM", "硬间隔支持向量机", "", {})
