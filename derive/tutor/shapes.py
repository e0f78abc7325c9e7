"""The shapes of a formula's symbols, on one line."""

from __future__ import annotations

from collections.abc import Iterable

from derive.language.expr import Expr, Kind, Symbol
from derive.language.printing import text


def in_order(symbols: Iterable[Symbol]) -> list[Symbol]:
    return sorted(
        symbols, key=lambda symbol: (symbol.name.lstrip("\\").lower(), symbol.name, len(symbol.axes), shape(symbol))
    )


def shapes(symbols: Iterable[Symbol]) -> str:
    alike: dict[str, list[str]] = {}
    for symbol in in_order(symbols):
        if symbol.kind is not Kind.SIZE:
            member = symbol[tuple(map(Symbol, "ijkl"[: len(symbol.axes)]))] if symbol.axes else symbol
            alike.setdefault(shape(symbol), []).append(text(member))
    return "; ".join(f"{', '.join(names)} {size}" for size, names in alike.items())


def shape(expr: Expr) -> str:
    if isinstance(expr, Symbol) and expr.upto is not None:
        return f"from 1 to {text(expr.upto)}"
    return (
        "scalar"
        if expr.is_scalar
        else "×".join(text(size).join("()" if size.children else ("", "")) for size in expr.shape)
    )
