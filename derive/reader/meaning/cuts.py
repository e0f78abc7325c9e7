"""To differentiate by a quantity that has a value, free it from that value first, and put the value back after."""

from __future__ import annotations

from derive.language.expr import ONE, Entry, Expr, Kind, Member, Symbol
from derive.language.matrices import Column
from derive.reader.meaning import definitions, indices
from derive.reader.meaning.recurrences import is_recurrence
from derive.reader.meaning.scope import Definition, pattern_of
from derive.reader.meaning.world import Binding, World
from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, bound_letters

# What stands for the quantity meanwhile, and the symbol that takes the value afterwards.
Cut = tuple[dict[str, Binding], tuple[Symbol, Expr] | None]


def is_variable(value: Expr) -> bool:
    while isinstance(value, Entry | Column):
        value = value.operand
    symbol = value.family if isinstance(value, Member) else value
    return isinstance(symbol, Symbol) and symbol.kind is Kind.REAL


def cut(world: World, variable: Tree, operand: Tree) -> Cut:
    found = definitions.find(world.scope, variable, tuple(world.unfolding))
    value = world.value(variable)
    if is_variable(value) and (found is None or found[0].weak) and variable.key not in world.bindings:
        return {}, None
    if is_variable(value) and isinstance(value, Symbol) and value.name == variable.key:
        return {}, None
    stem = variable.parts[0].text if variable.kind != "name" else variable.text
    name = stem + "'" * (1 + len(world.bindings))
    if variable.kind == "name" and isinstance(value, Entry) and len(value.indices) == len(variable.indices) == 2:
        whole = Symbol(name, value.operand.shape)
        return {stem: Binding(whole)}, (whole, value.operand)
    if variable.kind == "name" and len(variable.indices) == 1 and indices.is_index(world, variable.indices[0]):
        if isinstance(value, Entry) and len(value.indices) == 1:
            whole = Symbol(name, value.operand.shape)
            return {stem: Binding(whole), pattern_of(variable): Binding(whole)}, (whole, value.operand)
        if found and (members := _members(world, variable, operand, found[0], value)) is not None:
            whole = Symbol(name, members.shape)
            return {pattern_of(variable): Binding(whole)}, (whole, members)
    symbol = Symbol(name, value.shape)
    bindings = {variable.key: Binding(symbol)}
    if found and found[0].head.kind == "call":
        bindings |= {found[0].head.key: Binding(symbol), stem: Binding(symbol)}
    # Where y = σ(z), a derivative by y also moves σ(z); and one by u also moves u(a, b).
    if found and found[0].body.tree and found[0].body.tree.core.kind == "call":
        bindings[found[0].body.tree.key] = Binding(symbol)
    return bindings, (symbol, value)


def _members(world: World, variable: Tree, operand: Tree, definition: Definition, value: Expr) -> Expr | None:
    """The whole family, side by side, where the operand may have other members of it than this one."""
    is_summed = _is_summed_over(world, variable, operand)
    if not (is_summed or (value.is_scalar and not _is_only_member(world, variable, operand))):
        return None
    if is_recurrence(definition) and not is_summed:
        return None
    if is_recurrence(definition):
        raise Unreadable(f"a derivative by {variable.key} through the later steps of its sequence is not read")
    if definition.name.indices[0].text not in definition.letters:
        return None
    return definitions.gather(
        world, definition, (world.unknown_size(pattern_of(variable), "cut"), ONE), as_columns=True
    )


def _is_summed_over(world: World, variable: Tree, operand: Tree) -> bool:
    """Whether the operand, or a definition in it, has a sum whose counter is spelt like the variable's index."""
    known = (own for stem in world.scope.reached_letters(operand) for own in world.scope.definitions_of(stem))
    parts = (part for tree in (operand, *(own.body.tree for own in known)) if tree for part in tree.walk())
    return any(
        not bound_letters(part).isdisjoint(variable.indices[0].letters)
        and variable.text in world.scope.reached_letters(part)
        for part in parts
    )


def _is_only_member(world: World, variable: Tree, operand: Tree) -> bool:
    """Whether the operand has no other member of the variable's family, openly or through a definition."""
    others = [name for name in operand.names if name.key != variable.key and definitions.find(world.scope, name)]
    is_open = operand.core.kind == "call" and not definitions.find(world.scope, operand.core)
    members = {name.key for name in operand.names if name.text == variable.text and name.indices}
    return is_open and members == {variable.key} and not (others or operand.has("reduction"))
