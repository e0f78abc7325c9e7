"""Two habits of backprop: sg(x), which no derivative sees through, and x̄ for the derivative of the loss by x."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.meaning.scope import Scope
from derive.reader.syntax.tree import Tree, over

STOPS = frozenset({"sg", "stopgrad", "stop_grad", "stopgradient", "detach", "nograd"})
_BAR = r"\bar{"


def _unbarred(name: Tree) -> Tree | None:
    is_barred = name.kind == "name" and name.text.startswith(_BAR) and name.text.endswith("}")
    return replace(name, text=name.text[len(_BAR) : -1]) if is_barred else None


def adjoint(scope: Scope, name: Tree) -> Tree | None:
    """∂L/∂x for x̄, once the note has written any barred letter as a derivative by that letter."""
    if (plain := _unbarred(name)) is None:
        return None
    for stem in (stem for stem in scope.definitions if stem.startswith(_BAR)):
        for known in scope.definitions_of(stem):
            body, own = known.body.tree, _unbarred(known.head)
            if body and own and body.kind == "derivative" and len(body.parts) == 2 and known.origin.reaches(scope.now):
                variable, order = body.parts[1].parts
                if (variable.key, order.key) == (own.key, "1") and body.parts[0].core.kind == "name":
                    return replace(body, parts=(body.parts[0], over("list", plain, order)))
    return None
