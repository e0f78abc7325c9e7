"""The exponential family."""

from derive.derivation import Chapter

chapter = Chapter("exponential-family", "The exponential family", "指数族", "", {})
