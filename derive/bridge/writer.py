"""Trees as Python source that calls SymPy, imported as `sp`, and the functions of `toolkit`.

A scalar is a SymPy expression and anything else a SymPy matrix. Only numbers and the identifiers of `Names` reach the
source, so no text of a user's can put anything else into it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import singledispatch
from typing import NamedTuple

from derive.bridge.names import Names
from derive.language.calculus import Derivative, Reduction
from derive.language.definitions import Call, Definition, unfold
from derive.language.expr import ONE, Expr, Kind, Number, Symbol
from derive.language.matrices import Stack
from derive.language.node import Node
from derive.language.printing.code import Level

TOOLS = ("matrix", "place", "sigmoid", "squared_norm", "inverse", "gradient", "indicator", "normal_mean", "any_mean")
# What SymPy is told of a symbol of each kind, besides that it is real.
ASSUMPTIONS = {
    Kind.REAL: (),
    Kind.INTEGER: ("integer",),
    Kind.COUNT: ("integer", "nonnegative"),
    Kind.SIZE: ("integer", "positive"),
    Kind.INDEX: ("integer", "positive"),
}


class CannotTranslate(ValueError):
    """The other side of the bridge has no dependable way to say this. The message names the part."""


class Code(NamedTuple):
    """`native` marks what may be a Python integer, which `/` would turn into a float."""

    text: str
    level: Level = Level.ATOM
    native: bool = False

    def at_least(self, level: Level) -> str:
        return self.text if self.level >= level else f"({self.text})"

    def exact(self) -> Code:
        return Code(f"sp.S({self.text})") if self.native else self


@singledispatch
def rule(tree: Node, writer: Writer) -> Code:
    raise CannotTranslate(f"SymPy has no counterpart of this {type(tree).__name__}")


class Writer:
    """Keeps the `symbols` and `functions` that the source leaves undefined, and the `definitions` that it calls.

    A size among `sizes` is a Python integer, and so is the counter of a loop. An index counts from 0 in a loop.
    """

    def __init__(self, sizes: Mapping[Symbol, int], reserved: Iterable[str] = ()) -> None:
        self.sizes = sizes
        self.names = Names([*TOOLS, *reserved])
        self.symbols: dict[Symbol, str] = {}
        self.functions: dict[str, str] = {}
        self.definitions: dict[Definition, str] = {}
        self.counters: frozenset[Symbol] = frozenset()
        self._parameters: frozenset[Symbol] = frozenset()

    def code(self, tree: Node) -> Code:
        return rule(tree, self)

    def text(self, tree: Node) -> str:
        return self.code(tree).text

    def call(self, function: str, *arguments: Node) -> Code:
        return Code(f"{function}({', '.join(map(self.text, arguments))})")

    def method(self, owner: Node, suffix: str) -> Code:
        return Code(self.code(owner).exact().at_least(Level.ATOM) + suffix)

    def name(self, symbol: Symbol) -> str:
        name = self.names.of(symbol, symbol.name)
        if symbol not in self.counters | self._parameters and symbol not in self.symbols:
            for size in (*symbol.axes, *symbol.dims):
                self.code(size)
            self.symbols[symbol] = name
        return name

    def function(self, latex: str) -> str:
        """The name of an unknown function."""
        return self.functions.setdefault(latex, self.names.of(latex, latex))

    def is_explicit(self, *numbers: Expr) -> bool:
        """Whether these sizes, limits or indices are Python integers."""
        return all(self.code(number).native for number in numbers)

    def require_explicit(self, what: str, *sizes: Expr) -> None:
        if not self.is_explicit(*sizes):
            raise CannotTranslate(f"{what} needs explicit sizes: give them in `sizes`")

    def from_zero(self, index: Expr) -> str:
        if isinstance(index, Symbol) and index.kind is Kind.INDEX and index in self.counters:
            return self.name(index)
        if isinstance(index, Number):
            if index.value < 1:
                raise CannotTranslate(f"the index {index.value} is out of range: indices count from 1")
            return str(index.value - 1)
        code = self.code(index)
        return f"place({code.text})" if code.native else f"{code.at_least(Level.SUM)} - 1"

    @contextmanager
    def loop(self, variable: Symbol, low: Expr = ONE, high: Expr | None = None) -> Iterator[str]:
        """The header of a loop, by default over the index's whole range. Write the body inside the `with`."""
        last = high or variable.upto
        if last is None:
            raise CannotTranslate(f"{variable.name} has no range")
        if variable.kind is Kind.INDEX:
            first, stop = self.from_zero(low), self.text(last)
        else:
            first, stop = self.text(low), str(last.value + 1) if isinstance(last, Number) else f"{self.text(last)} + 1"
        outside = self.counters
        self.counters |= {variable}
        try:
            yield f"for {self.name(variable)} in range({stop if first == '0' else f'{first}, {stop}'})"
        finally:
            self.counters = outside

    @contextmanager
    def binding(self, *variables: Symbol) -> Iterator[str]:
        """Inside the `with` the variables are SymPy's symbols, as an integral needs. Gives the first one's name."""
        if clash := [each for each in variables if each in self.sizes or each in self.counters | self._parameters]:
            raise CannotTranslate(f"{clash[0].name} is bound where it already has a value: rename one of the two")
        yield self.name(variables[0])

    def define(self, definition: Definition) -> str:
        """The name of a function, or without parameters of a value, whose source is added to `definitions`."""
        template, parameters = definition.template, definition.parameters
        head = re.sub(r"\(.*\)", "", template)
        with_indices = re.sub(r"#(\d)", lambda mark: parameters[int(mark[1]) - 1].name, head)
        in_full = re.sub(r"#(\d)", lambda mark: parameters[int(mark[1]) - 1].name, template)
        name = self.names.of(definition, re.sub(r"#\d", "", head), with_indices, in_full)
        if definition not in self.definitions:
            outside = self.counters, self._parameters
            self.definitions[definition] = self._source(name, definition)
            self.counters, self._parameters = outside
        return name

    def _source(self, name: str, definition: Definition) -> str:
        parameters = definition.parameters
        late = [parameter for parameter in parameters if parameter in _needed_as_symbols(definition.body)]
        self.counters = frozenset(parameter for parameter in parameters if parameter.kind is Kind.INDEX)
        self._parameters = frozenset(parameters) - set(late)
        body = self.code(definition.body).exact()
        if not parameters:
            return f"{name} = {body.text}"
        names = {each: self.names.of((each, "value"), f"{each.name} 0") for each in late}
        head = ", ".join(names.get(parameter) or self.name(parameter) for parameter in parameters)
        value = body.at_least(Level.ATOM) + self.substitution(names) if late else body.text
        return f"def {name}({head}):\n    return {value}"

    def substitution(self, values: Mapping[Symbol, str]) -> str:
        """The call of `subs` that gives the symbols these values, all at once."""
        (first, value), *others = values.items()
        if first.is_scalar and not others:
            return f".subs({self.name(first)}, {value})"
        pairs = [
            f"({self.name(symbol)}, {value})"
            if symbol.is_scalar or not self.is_explicit(*symbol.shape)
            else f"*zip({self.name(symbol)}, {value})"
            for symbol, value in values.items()
        ]
        return f".subs([{', '.join(pairs)}], simultaneous=True)"

    def can_call(self, call: Call) -> bool:
        """A Python function sees no counter or parameter of its caller's, and its integrals could capture a symbol."""
        incoming = frozenset().union(*(argument.free_symbols for argument in call.arguments))
        is_local = any(symbol.kind is Kind.INDEX or symbol in self.counters for symbol in call.hidden_symbols)
        return not is_local and _bound_for_sympy(call.definition.body).isdisjoint(incoming)


def _needed_as_symbols(body: Expr) -> set[Symbol]:
    """What the body differentiates by, binds, or reaches through another name. An argument replaces it afterwards."""
    hidden = [part.hidden_symbols for part in body.walk() if isinstance(part, Call)]
    varied = {part.symbol for part in unfold(body).walk() if isinstance(part, Derivative)}
    return {symbol for symbol in _bound_for_sympy(body).union(varied, *hidden) if symbol.kind is not Kind.INDEX}


def _bound_for_sympy(body: Expr) -> set[Symbol]:
    """The variables of integrals, limits and the like. Those of sums are Python's, and cannot capture anything."""
    parts = (part for part in unfold(body).walk() if not isinstance(part, Reduction | Stack))
    return {symbol for part in parts for symbol in part.binds}
