"""A name moves with the variables in its subscript: under d/dt, an integral or a limit, x_t is any function of t."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derive.language.expr import Expr
from derive.reader.meaning.indices import is_index, is_integer
from derive.reader.meaning.world import World
from derive.reader.reading import Standing
from derive.reader.syntax.tree import Tree, letter

TIMES_AND_PARAMETERS = frozenset([*"ijkmnt", r"\tau", r"\theta", r"\phi", r"\lambda", r"\epsilon"])
# Weights and moments are named after what they belong to, as W_h and μ_x are.
_LABELLED = frozenset([*"ABCKNSUWbdkmnw", r"\alpha", r"\beta", r"\eta", r"\lambda", r"\mu", r"\sigma", r"\Sigma"])
_LETTER = re.compile(r"\\[a-zA-Z]+|(?<![a-zA-Z])[a-zA-Z](?![a-zA-Z])")


def variables(world: World, name: Tree) -> tuple[Expr, ...]:
    """The bound variables in its subscript, unless they just count, as in the member of a family."""
    if not world.bindings:
        return ()
    under_accent = _LETTER.findall(name.text) if "_" in name.text else []
    is_member = not under_accent and all(is_index(world, index) for index in name.indices)
    found = []
    for key in sorted(_letters_of(name.indices).union(under_accent) & world.bindings.keys()):
        value = world.bindings[key].value
        if isinstance(value, Expr) and (
            not is_member if is_integer(value) else key in under_accent or moves_with(world, name, key)
        ):
            found.append(value)
    return tuple(found)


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
    if name.text.startswith((r"\dot{", r"\ddot{")) and key == "t":
        return True
    if key == name.text or key not in _letters_of(name.indices):
        return False
    if name.text in _LABELLED and key not in TIMES_AND_PARAMETERS and not world.mentions("limit"):
        return False
    return not world.instead(f"{name.key} held fixed", Standing.DOUBTFUL)


def _letters_of(indices: Sequence[Tree]) -> frozenset[str]:
    """Also those of an index that is no formula, such as t|t−1."""
    labels = (_LETTER.findall(part.text) for index in indices for part in index.walk() if part.kind == "label")
    return frozenset[str]().union(*(index.letters for index in indices), *labels)
