"""Trees in textbook notation: LaTeX for pages, Unicode for terminals and JSON."""

from __future__ import annotations

from derive.language.definitions import Definition
from derive.language.expr import Relation
from derive.language.node import Node
from derive.language.printing import (  # noqa: F401 (they register)
    algebra_rules,
    calculus_rules,
    information_rules,
    regularity_rules,
    spectral_rules,
    statement_rules,
)
from derive.language.printing.piece import Run
from derive.language.printing.printer import Printer
from derive.language.printing.spellings import COMPARISONS
from derive.language.printing.unicode import to_unicode

__all__ = ["COMPARISONS", "Run", "latex", "runs", "text", "to_unicode"]


def latex(tree: Node | Definition) -> str:
    """LaTeX that needs amsmath and amssymb only. A definition prints as "name = body"."""
    tree = _as_node(tree)
    return Printer(tree).print(tree).latex


def text(tree: Node | Definition) -> str:
    """One line of Unicode, such as "XᵀXθ = Xᵀy" or "X has full column rank"."""
    return to_unicode(latex(tree))


def runs(tree: Node | Definition) -> list[Run]:
    """The formula cut wherever a line may break. Each run is LaTeX that stands alone."""
    tree = _as_node(tree)
    return Printer(tree, breakable=True).print(tree).runs()


def _as_node(tree: Node | Definition) -> Node:
    return Relation("=", tree(*tree.parameters), tree.body) if isinstance(tree, Definition) else tree
