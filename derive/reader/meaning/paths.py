"""A subscript that moves continuously: under d/dt, an integral or a limit, x_t is any function of t."""

from __future__ import annotations

from derive.language.expr import Expr
from derive.reader.meaning.indices import is_integer
from derive.reader.meaning.world import World
from derive.reader.syntax.tree import Tree

_TIMES_AND_PARAMETERS = frozenset([*"ijkmnst", r"\tau", r"\theta", r"\phi", r"\lambda", r"\epsilon"])
_DATA = frozenset("xyzXYZ")


def variables(world: World, name: Tree) -> tuple[Expr, ...]:
    """The bound real variables among its indices, of which the name is a function."""
    values = (world.bindings[key].value for key in sorted(world.bindings) if moves_with(world, name, key))
    return tuple(value for value in values if isinstance(value, Expr) and not is_integer(value))


def moves_with(world: World, name: Tree, key: str) -> bool:
    return key != name.text and any(key in index.letters for index in name.indices) and not _is_label(world, key)


def _is_label(world: World, key: str) -> bool:
    """As the h of W_h is under ∂/∂h, and the x of μ_x in an integral over x."""
    is_integrated = any(part.kind == "integral" and part.parts[1].key == key for part in world.setting.parts)
    return not (key in _TIMES_AND_PARAMETERS or world.mentions("limit") or (is_integrated and key not in _DATA))
