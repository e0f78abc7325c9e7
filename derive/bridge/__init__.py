"""The one bridge between our trees and SymPy. SymPy itself is loaded only when the bridge is crossed.

The way out is Python source, made by `writer` and its rules. A script shows that source, and `to_sympy` evaluates it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from derive.bridge import algebra_rules, calculus_rules, qualities  # noqa: F401 (they register)
from derive.bridge.writer import CannotTranslate
from derive.language.expr import Expr, Operand, Statement, Symbol, as_expr

__all__ = ["CannotTranslate", "from_sympy", "to_sympy"]


def to_sympy(tree: Operand | Statement, sizes: Mapping[Symbol, int] | None = None) -> Any:
    """SymPy's value of an expression or a relation, with derivatives, integrals and limits carried out by SymPy.

    A matrix whose `sizes` are given is written out entry by entry, and any other becomes a matrix expression.
    """
    from derive.bridge.outward import evaluated

    return evaluated(tree if isinstance(tree, Statement) else as_expr(tree), sizes or {})


def from_sympy(expression: Any, symbols: Iterable[Symbol] = ()) -> Expr | Statement:
    """Our tree for a SymPy expression, matrix or relation. Names that occur among `symbols` come back as those."""
    from derive.bridge.inward import read

    return read(expression, symbols)
