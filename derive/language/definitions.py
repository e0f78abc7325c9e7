"""Named quantities, and substitution that never captures a variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from derive.caching import cached
from derive.language.calculus import At, Derivative, Expectation
from derive.language.expr import Expr, Operand, Shape, ShapeError, Symbol, as_expr, common_shape
from derive.language.node import BINDING_FIELDS, Node, map_nodes, node

AnyNode = TypeVar("AnyNode", bound=Node)


@dataclass(frozen=True)
class Definition:
    r"""A name for `body`. `template` is LaTeX with #1, #2, ... for the arguments, such as `h_{#1}(#2)`."""

    template: str
    parameters: tuple[Symbol, ...]
    body: Expr

    def __call__(self, *arguments: Operand) -> Call:
        return Call(self, tuple(map(as_expr, arguments)))


@node
class Call(Expr):
    """Prints as the definition's name and means its body."""

    definition: Definition
    arguments: tuple[Expr, ...]

    @cached
    def meaning(self) -> Expr:
        return substitute(self.definition.body, dict(zip(self.definition.parameters, self.arguments, strict=True)))

    @cached
    def hidden_symbols(self) -> frozenset[Symbol]:
        """What the value depends on without showing it, as J(θ) does on X and y."""
        return self.definition.body.free_symbols - frozenset(self.definition.parameters)

    @cached
    def free_symbols(self) -> frozenset[Symbol]:
        return self.hidden_symbols.union(*(argument.free_symbols for argument in self.arguments))

    def _shape(self) -> Shape:
        parameters = self.definition.parameters
        if len(parameters) != len(self.arguments):
            raise ShapeError(f"{self.definition.template} takes {len(parameters)} argument(s)")
        for parameter, argument in zip(parameters, self.arguments, strict=True):
            common_shape("exchange", parameter, argument)
        return self.definition.body.shape


def unfold(tree: AnyNode) -> AnyNode:
    """Replace every name by what it means."""
    if isinstance(tree, Call):
        return cast(AnyNode, unfold(tree.meaning))
    return tree.map(unfold)


def rewritten(tree: AnyNode, change: Callable[[Node], Node]) -> AnyNode:
    """From the leaves up. It is blind to binding."""
    return cast(AnyNode, change(tree.map(lambda child: rewritten(child, change))))


def substitute(tree: AnyNode, values: Mapping[Symbol, Expr]) -> AnyNode:
    """Replace free symbols, all at once. The sizes inside other symbols' shapes are not replaced."""
    live = {symbol: value for symbol, value in values.items() if symbol in tree.free_symbols and symbol != value}
    return cast(AnyNode, _substitute(tree, live)) if live else tree


def _substitute(tree: Node, values: dict[Symbol, Expr]) -> Node:
    if isinstance(tree, Symbol):
        return values.get(tree, tree)
    if isinstance(tree, Call) and not tree.hidden_symbols.isdisjoint(values):
        return substitute(tree.meaning, values)  # the name would no longer mean what its definition says
    incoming = frozenset().union(*(value.free_symbols for value in values.values()))
    if isinstance(tree, Derivative) and (tree.symbol in values or tree.symbol in incoming):
        return At(tree, tuple(values), tuple(values.values()))  # differentiate first, then evaluate
    if not tree.binds:
        return tree.map(lambda child: substitute(child, values))
    if isinstance(tree, Expectation) and not tree.law and not incoming.isdisjoint(tree.binds):
        return At(tree, tuple(values), tuple(values.values()))  # renaming the variables would change the law
    captures = not incoming.isdisjoint(tree.binds)
    taken = {symbol.name for symbol in (*incoming, *tree.free_symbols, *_symbols_within(tree))} if captures else set()
    renamed = {bound: fresh(bound, taken) if bound in incoming else bound for bound in tree.binds}
    inside = {symbol: value for symbol, value in values.items() if symbol not in renamed}

    def rebuilt(name: str, part: Any) -> Any:
        if name == "body":
            return substitute(_rename(part, renamed), inside)
        if name in BINDING_FIELDS:
            return map_nodes(part, renamed.__getitem__)
        return map_nodes(part, lambda child: substitute(child, values))

    return type(tree)(*map(rebuilt, tree.field_names(), tree.parts))


def _symbols_within(tree: Node) -> list[Symbol]:
    return [part for part in unfold(tree).walk() if isinstance(part, Symbol)]


def _rename(tree: Node, names: Mapping[Symbol, Symbol]) -> Node:
    """Rename free symbols to ones that occur nowhere, which needs no `At` round a derivative."""
    names = {old: new for old, new in names.items() if old != new and old in tree.free_symbols}
    if not names:
        return tree
    if not names.keys().isdisjoint(tree.binds):
        return substitute(tree, names)
    if isinstance(tree, Symbol):
        return names.get(tree, tree)
    if isinstance(tree, Call) and not tree.hidden_symbols.isdisjoint(names):
        return _rename(unfold(tree), names)
    return tree.map(lambda child: _rename(child, names))


def fresh(symbol: Symbol, taken: set[str]) -> Symbol:
    """A primed copy of `symbol` whose name is not in `taken`, and is added to it."""
    name = symbol.name + "'"
    while name in taken:
        name += "'"
    taken.add(name)
    return replace(symbol, name=name)
