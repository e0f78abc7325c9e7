"""The state of one translation: a name for each symbol, and what its uses say about it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from derive.language.calculus import Arbitrary
from derive.language.definitions import Definition
from derive.language.expr import Expr, Symbol
from derive.language.node import Node
from derive.language.statements import Regular
from derive.language.translate.tails import Tail
from numeric import tree
from numeric.budget import MAX_TERMS, OverBudget
from numeric.drawing.domains import Domain
from numeric.tree import Term


@dataclass
class Translator:
    rules: Mapping[type, Callable[[Any, Any], Term]]
    symbols: dict[str, Symbol] = field(default_factory=dict)
    sizes: dict[Term, None] = field(default_factory=dict)  # the terms that are lengths of axes, in order
    wholes: set[str] = field(default_factory=set)  # symbols used where only a whole number makes sense
    exponents: frozenset[str] = frozenset()
    outcomes: dict[Symbol, Symbol] = field(default_factory=dict)  # each random variable's table of values
    functions: dict[str, tuple[Arbitrary, Symbol, Symbol]] = field(default_factory=dict)  # a call, and its coefficients
    ranges: dict[str, Domain] = field(default_factory=dict)  # where an arbitrary function's values are assumed to lie
    tails: Mapping[str, Tail] = field(default_factory=dict)  # how an arbitrary function behaves far out
    regular: dict[str, list[Regular]] = field(default_factory=dict)  # what is assumed of each function everywhere
    members: dict[str, Definition] = field(default_factory=dict)  # the formula that then stands for it
    _names: dict[Symbol, str] = field(default_factory=dict)
    _terms: dict[Node, Term] = field(default_factory=dict)

    def term(self, node: Node) -> Term:
        term = self._terms.get(node)
        if term is None:
            if len(self._terms) > MAX_TERMS:
                raise OverBudget("it is longer than the work budget allows")
            term = self._terms[node] = self.rules[type(node)](self, node)
        return term

    def name(self, symbol: Symbol) -> str:
        """Two symbols with one LaTeX name, such as x and the family x_i, get different names."""
        name = self._names.get(symbol)
        if name is None:
            name = symbol.name
            while name in self.symbols:
                name += " "
            self._names[symbol], self.symbols[name] = name, symbol
        return name

    def variable(self, symbol: Symbol) -> Term:
        return tree.variable(self.name(symbol))

    def size(self, size: Expr) -> Term:
        term = self.term(size)
        self.sizes[term] = None
        return term

    def whole(self, number: Expr) -> Term:
        """An index, a limit of a sum or a count of steps. An undeclared symbol there is taken to be an integer."""
        term = self.term(number)
        if all(part.op in ("variable", "number", "add", "negate", "multiply") for part in tree.walk(term)):
            self.wholes |= term.free
        return term
