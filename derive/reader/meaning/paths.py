"""A name moves with the variables in its subscript: under d/dt, an integral or a limit, x_t is any function of t."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from derive.language.expr import Expr
from derive.reader.meaning import dependence
from derive.reader.meaning.indices import is_index, is_integer
from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.world import World
from derive.reader.reading import Standing
from derive.reader.syntax.tree import Tree, letter

_LETTER = re.compile(r"\\[a-zA-Z]+|(?<![a-zA-Z])[a-zA-Z](?![a-zA-Z])")


def variables(world: World, name: Tree) -> tuple[Expr, ...]:
    """The bound variables in its subscript, unless they just count, as in the member of a family."""
    if not world.bindings:
        return ()
    under_accent = _LETTER.findall(name.text) if "_" in name.text else []
    is_member = not under_accent and all(is_index(world, index) for index in name.indices)
    found = _hidden(world, name)
    for key in sorted(_letters_of(name.indices).union(under_accent) & world.bindings.keys()):
        value = world.bindings[key].value
        if isinstance(value, Expr) and (
            not is_member if is_integer(value) else key in under_accent or moves_with(world, name, key)
        ):
            found.append(value)
    return tuple(found)


def _hidden(world: World, name: Tree) -> list[Expr]:
    """The variables of open sums, integrals, limits and optima that it moves with, though no subscript shows that."""
    memory = world.setting.memory
    if "runners" not in memory:
        operators = (part for part in world.setting.parts if part.kind != "derivative")
        memory["runners"] = {key: part.kind for part in operators for key in dependence.run_by(part)}
    binders = memory["runners"]
    values = {key: world.bindings[key].value for key in sorted(binders.keys() & world.bindings.keys())}
    return [
        value
        for key, value in values.items()
        if isinstance(value, Expr) and dependence.moves(world, name, key, is_total=binders[key] == "integral")
    ]


def settings(world: World, indices: Sequence[Tree]) -> list[Expr]:
    """What runs or is differentiated by in these indices of a function, as i does in f_{i+1}(x)."""
    pairs = (pair for part in world.setting.parts if part.kind == "derivative" for pair in part.parts[1:])
    moving = world.bindings.keys() | {pair.parts[0].key for pair in pairs}
    return [world.value(letter(key)) for key in sorted(_letters_of(indices) & moving)]


def label(name: Tree, arguments: Sequence[Tree]) -> str:
    """What tells a function from others, once these of its indices have become arguments."""
    rest = (f"_{{{index.key}}}" for index in name.indices if index not in arguments)
    return "".join((name.text, *rest)) if arguments else name.key


def moves_with(world: World, name: Tree, key: str) -> bool:
    if name.text.startswith((r"\dot{", r"\ddot{")):
        return not name.text.endswith(f"{{{key}}}")  # a Lagrangian takes q and q̇ apart
    if key == name.text or key not in _letters_of(name.indices):
        return False
    if _weighs(world, name, key) and world.custom(f"{name.key} not depending on {key}", name):
        return False
    return not world.instead(f"{name.key} held fixed", Standing.DOUBTFUL)


def _weighs(world: World, name: Tree, key: str) -> bool:
    """A matrix is named after what it multiplies, as in ∂(W_h h)/∂h."""
    parts = world.setting.parts
    neighbours = (pair for part in parts if part.kind == "mul" for pair in pairwise(part.parts))
    is_partial = any(part.kind == "derivative" and part.text != "d" for part in parts)
    return is_partial and is_capital(name.text) and any((a.key, b.key) == (name.key, key) for a, b in neighbours)


def _letters_of(indices: Sequence[Tree]) -> frozenset[str]:
    """Also those of an index that is no formula, such as t|t−1."""
    labels = (_LETTER.findall(part.text) for index in indices for part in index.walk() if part.kind == "label")
    return frozenset[str]().union(*(index.letters for index in indices), *labels)
