"""From our trees to SymPy's objects, by evaluating the very source that a script would show."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import sympy as sp

from derive.bridge import toolkit
from derive.bridge.writer import ASSUMPTIONS, TOOLS, CannotTranslate, Writer
from derive.language.calculus import Expectation
from derive.language.definitions import fresh, unfold
from derive.language.expr import Kind, Symbol
from derive.language.node import Node


def evaluated(tree: Node, sizes: Mapping[Symbol, int]) -> Any:
    _check(sizes)
    try:
        tree = unfold(tree)
        if any(isinstance(part, Expectation) and not part.law for part in tree.walk()):
            raise CannotTranslate("SymPy has no mean under an arbitrary law")
        writer = Writer(sizes)
        source = compile(writer.text(tree), "<to_sympy>", "eval")
    except (RecursionError, MemoryError, SyntaxError):  # the last two are how Python's parser reports depth
        raise CannotTranslate("it is nested too deeply") from None
    scope = {"sp": sp, **{name: getattr(toolkit, name) for name in TOOLS}}
    scope |= {name: sp.Function(latex, real=True) for latex, name in writer.functions.items()}
    labels = _labels(writer.symbols, tree.free_symbols)
    for symbol, name in writer.symbols.items():
        lengths = [eval(writer.text(size), scope) for size in (*symbol.axes, *symbol.dims)]
        scope[name] = sizes[symbol] if symbol in sizes else _unknown(symbol, labels[symbol], lengths)
    try:
        value = eval(source, scope)
    except IndexError:
        raise CannotTranslate("an index is out of range at these sizes") from None
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, sp.PoleError) as refusal:
        raise CannotTranslate(f"SymPy refuses it: {' '.join(str(refusal).split())}") from refusal
    return sp.Integer(value) if isinstance(value, int) else value


def _labels(symbols: Iterable[Symbol], free: frozenset[Symbol]) -> dict[Symbol, str]:
    """SymPy tells symbols apart by their names, so a bound one is primed until its name is its own."""
    labels: dict[Symbol, str] = {}
    for symbol in sorted(symbols, key=lambda each: each not in free):
        taken = set(labels.values())
        if symbol in free and symbol.name in taken:
            raise CannotTranslate(f"two different symbols are both named {symbol.name}")
        labels[symbol] = (fresh(symbol, taken) if symbol.name in taken else symbol).name
    return labels


def _check(sizes: Mapping[Symbol, int]) -> None:
    for symbol, value in sizes.items():
        if not isinstance(symbol, Symbol) or symbol.kind is Kind.REAL or not symbol.is_scalar or symbol.axes:
            raise CannotTranslate(
                f"the keys of `sizes` are sizes or indices, as size() and index() make: not {symbol!r}"
            )
        least = {Kind.SIZE: 1, Kind.INDEX: 1, Kind.COUNT: 0}.get(symbol.kind)
        if type(value) is not int or (least is not None and value < least):
            raise CannotTranslate(f"{symbol.name} must be an {symbol.kind.value}, not {value!r}")


def _unknown(symbol: Symbol, name: str, lengths: list[Any]) -> Any:
    """`lengths` are those of the family's axes that are left, then the rows and the columns."""
    facts = dict.fromkeys(ASSUMPTIONS[symbol.kind], True)
    *axes, rows, columns = lengths
    if not all(isinstance(length, int) for length in lengths):
        if axes:
            return sp.IndexedBase(sp.Symbol(name, real=True, **facts), shape=tuple(axes))
        return sp.MatrixSymbol(name, rows, columns)
    if axes:
        return [_unknown(symbol, f"{name}[{place}]", lengths[1:]) for place in range(axes[0])]
    return sp.Symbol(name, real=True, **facts) if symbol.is_scalar else toolkit.matrix(name, rows, columns, **facts)
