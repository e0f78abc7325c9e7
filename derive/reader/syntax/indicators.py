"""The tests that an indicator holds, in its bracket or below it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.syntax.lexeme import Lexeme, Lexemes, split


def holds_comparison(bracket: Lexeme) -> bool:
    """As that of the indicator 1{y = k} does."""
    return bracket.kind == "bracket" and any(
        lexeme.is_relation("=", "!=", "<", "<=", ">", ">=") for lexeme in bracket.inside
    )


def condition_below(script: Lexeme) -> Lexemes:
    """The x > 0 of 1_{x > 0} and of 1_{[x > 0]}. That of I_{≤k} compares nothing."""
    inside = script.inside if script.kind == "sub" else ()
    bracket = inside[0] if len(inside) == 1 and inside[0].kind == "bracket" else replace(script, kind="bracket")
    return bracket.inside if inside and holds_comparison(bracket) and not inside[0].is_relation() else ()


def _is_and(lexeme: Lexeme) -> bool:
    return lexeme.kind == "words" and lexeme.text in ("wedge", "land", "and")


def conjuncts(inside: Lexemes) -> Sequence[Lexemes]:
    """In i, j ≤ n, the comma parts no two tests."""
    tests = split(inside, lambda own: _is_and(own) or own.is_sign(","))
    return tests if all(any(own.is_relation() for own in test) for test in tests) else [inside]


def with_commas_for_and(inside: Lexemes) -> Lexemes:
    """Only between two tests, as a ∧ b may be a minimum."""
    if not all(any(own.is_relation() for own in test) for test in split(inside, _is_and)):
        return inside
    return tuple(replace(own, kind="sign", text=",") if _is_and(own) else own for own in inside)
