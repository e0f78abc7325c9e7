"""By custom, a letter with no formula is a number that stays fixed while another runs. The prose may contest that."""

from __future__ import annotations

from derive.language.statements import Quality
from derive.reader.meaning.ranks import COEFFICIENTS, is_capital
from derive.reader.meaning.scope import Remark, pattern_of
from derive.reader.meaning.world import World
from derive.reader.prose.cues import Cue
from derive.reader.prose.lexicon import UNREAD_TRAITS, Trait
from derive.reader.reading import Alternative, Standing
from derive.reader.syntax.tree import Tree, bound_letters

_UNREAD = UNREAD_TRAITS | {Trait.LAW}
_OF_CHANCE = frozenset({Quality.PROBABILITY, Trait.MEAN, Trait.VARIANCE})  # the names of operators as well
_TIMES = ("t", "x")  # by which a dot or a prime differentiates


def remark_on(world: World, name: Tree) -> Remark | None:
    return _recent_remark(world, name.text.rstrip("'"))


def _recent_remark(world: World, key: str) -> Remark | None:
    """The last one, while the author must still have it in mind. Further on, a letter is often another thing."""
    remark = world.scope.remarks.get(key)
    return remark if remark and remark.origin.is_close(world.scope.now) else None


def run_by(operator: Tree) -> frozenset[str]:
    """The letters that a sum, an integral, a limit, an optimum, a mean or a derivative lets run."""
    if operator.kind == "derivative":
        return frozenset(pair.parts[0].text for pair in operator.parts[1:] if pair.parts[0].kind == "name")
    if operator.kind not in ("integral", "limit", "optimum", "expectation") or len(operator.parts) < 2:
        return bound_letters(operator)
    below = operator.parts[1]
    items = below.parts if below.kind == "list" else (below,)
    return frozenset(
        own.text for item in items if (own := item.parts[0] if item.kind == "relation" else item).is_letter
    )


def fixed(name: Tree, variable: str) -> str:
    return f"{name.key} not depending on {variable}"


def moves(world: World, name: Tree, variable: str, *, is_total: bool = False) -> bool:
    """Whether this reading lets it move. `is_total` tells that all that can move with the variable does."""
    if name.key in world.bindings or not _is_suspect(world, name, variable, is_total=is_total):
        return False
    is_said = (Trait.DEPENDENT, name.key, variable) in world.scope.relations
    return is_said or not world.custom(fixed(name, variable), contested=True)


def is_unasked(world: World, name: Tree, variable: str) -> bool:
    """Whether it may move, and the link was read with no way of letting it."""
    waiver = Alternative(fixed(name, variable), Standing.WAIVER)
    is_asked = waiver in world.reading.offered or world.knows("depends", name.key)
    return not is_asked and _is_suspect(world, name, variable, is_total=False)


def _is_suspect(world: World, name: Tree, variable: str, *, is_total: bool) -> bool:
    scope = world.scope
    remark = _recent_remark(world, pattern_of(name)) if name.indices else remark_on(world, name)
    is_tied = remark is not None and (variable in remark.letters or remark.acts)
    whole = remark_on(world, name) if name.indices else None
    is_tied |= whole is not None and variable in whole.letters
    if name.indices and (not is_tied or variable in name.letters):
        return False
    has_rate = remark is not None and is_total and remark.has_rate and variable in _TIMES
    equations = (own for own in scope.conditions if own.comparison == "=" and own.origin.is_close(scope.now, 0))
    is_tied |= is_total and any({name.text, variable} <= own.letters for own in equations)
    if not (is_tied or has_rate or scope.was_narrowed(name, Cue.STEADY)) or world.knows("kind", name.key):
        return False
    if name.key == variable or any(name.key in run_by(part) for part in world.setting.parts):
        return False
    declared = scope.declaration(name)
    # r = (r_1, …, r_n) gives no formula for r_i.
    formulas = (own for own in scope.definitions_of(name.text) if own.head.indices or name.text not in own.letters)
    return not (any(formulas) or (declared and Trait.CONSTANT in declared.traits))


def may_be_operator(world: World, name: Tree) -> bool:
    """Whether the note speaks of it in words that are not read, and never as a number, a vector or a matrix."""
    declared, remark, role = world.scope.declaration(name), remark_on(world, name), world.scope.role(name)
    traits = declared.traits.keys() if declared else set()
    is_unread = world.scope.has_unread_formula(name.text)
    if role == "function" or Trait.SIGMOID in traits or (is_unread and name.text in world.scope.functions):
        return True
    calls = (part for part in world.setting.parts if part.kind == "call" and part.parts[0].key == name.key)
    is_called = any(len(call.parts) == 2 and call.parts[1].kind == "name" for call in calls)
    is_defined = any(known.name.key == name.key for known in world.unfolded if known.head.kind == "name")
    if is_called and is_defined and not traits - _UNREAD and not (declared and declared.rank is not None):
        return True  # nobody brackets one letter in a product
    is_shaped = Quality.POSITIVE_DEFINITE in traits or (declared is not None and declared.firm)
    if is_capital(name.text) and not is_shaped and not _OF_CHANCE.isdisjoint(traits):
        return True
    is_value = role == "value" or bool(traits - _UNREAD) or (name.text in COEFFICIENTS and not is_capital(name.text))
    return not (is_value or name.indices) and remark is not None and remark.is_named
