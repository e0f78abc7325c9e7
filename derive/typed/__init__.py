"""Formulas as they are typed for a calculator, with the grouping and the meaning that a program would give them.

The reader knows LaTeX, in which `e^-x^2`, `1e-3` and `log2(x)` mean something else or nothing. What is rewritten here
is explicit to it. Where conventions differ, nothing is guessed: the error names both readings.
"""

from derive.typed.questions import read_question
from derive.typed.rewriting import explicit

__all__ = ["explicit", "read_question"]
