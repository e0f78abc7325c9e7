"""How entropies are printed."""

from __future__ import annotations

from derive.language.information import Information
from derive.language.printing.piece import Level, Piece, join
from derive.language.printing.printer import Printer, rule


@rule.register
def _information(tree: Information, printer: Printer) -> Piece:
    first, second, given = (", ".join(names) for names in (tree.first, tree.second, tree.given))
    given = given and rf" \mid {given}"
    return join(Level.ATOM, f"H({first}{given})" if first == second else f"I({first}; {second}{given})")
