"""The multinomial."""

from derive.derivation import Chapter

chapter = Chapter("multinomial", "The multinomial", "多项分布", "", {})
