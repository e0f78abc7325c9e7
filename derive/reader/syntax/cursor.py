"""A place in a run of lexemes, and what can be told by looking ahead."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.reading import CutShort, Unreadable
from derive.reader.syntax.lexeme import Lexeme, Lexemes

REDUCTIONS = ("sum", "product", "union", "intersection")
_END = Lexeme("end", "", 0, 0)
_ATOMS = frozenset(
    ["name", "number", "function", "fraction", "binomial", "root", "group", "bracket", "grid", "cases", "fence"]
)


class Cursor:
    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        kept = _with_slashed_derivatives([lexeme for lexeme in lexemes if not lexeme.is_sign("gap")])
        self.lexemes = _with_lowered_differentials(kept)
        self.at = 0
        self.bars: list[str] = []
        self.integrals = 0

    def peek(self, ahead: int = 0) -> Lexeme:
        return self.lexemes[self.at + ahead] if self.at + ahead < len(self.lexemes) else _END

    @property
    def last(self) -> Lexeme:
        return self.lexemes[self.at - 1]

    def take(self) -> Lexeme:
        if self.peek() is _END:
            raise self.unexpected()
        self.at += 1
        return self.last

    def sees(self, *signs: str) -> bool:
        return self.peek().is_sign(*signs)

    def unexpected(self) -> Unreadable:
        lexeme = self.peek()
        if lexeme is _END:
            return CutShort("the formula ends too early")
        if lexeme.kind == "unknown":
            advice = "; if it is a macro, pass its definition with --given" if lexeme.text[1:].isalpha() else ""
            return Unreadable(f"`{lexeme.text}` is not known{advice}")
        if lexeme.kind == "words":
            return Unreadable("words stand for a part of the formula")
        return Unreadable(f"{'|' if lexeme.text == 'mid' else lexeme.text} is not expected here")

    def starts_factor(self) -> bool:
        lexeme = self.peek()
        if lexeme.is_sign("|", "‖"):
            return self._opens_bars()
        if self.sees_differential():
            return False
        return lexeme.kind in _ATOMS or lexeme.is_sign(*REDUCTIONS, "integral", "∂", "∇", "…")

    def _opens_bars(self) -> bool:
        bar = self.peek()
        if self.sees_evaluation() or bar.style == "r":
            return False
        after_operator = self.at == 0 or self.last.kind == "function" or self.last.is_sign("+", "-", "·", "/")
        return bar.style == "l" or after_operator or bar.text not in self.bars[-1:]

    def sees_evaluation(self) -> bool:
        """The bar of f|_{x=2}, or of F|_a^b."""
        below = self.peek(1)
        has_point = below.kind == "sub" and any(lexeme.is_relation("=") for lexeme in below.inside)
        has_limits = {below.kind, self.peek(2).kind} == {"sub", "sup"} and "|" not in self.bars
        return self.sees("|", "mid") and (has_point or has_limits)

    def sees_differential(self, *, anywhere: bool = False) -> bool:
        """The dx that closes an integral."""
        return (anywhere or self.integrals > 0) and _is_differential((self.peek(), self.peek(1)))

    def sees_derivative(self) -> bool:
        return is_derivative(self.peek())


def is_derivative(lexeme: Lexeme) -> bool:
    return lexeme.is_sign("∇", "∂") or is_quotient_of_differentials(lexeme)


def is_differential_sign(lexeme: Lexeme) -> bool:
    return lexeme.is_sign("∂") or (lexeme.kind == "name" and lexeme.text == "d")


def differentials(fraction: Lexeme) -> tuple[Lexemes, Lexemes]:
    top, bottom = (part[0].inside if len(part) == 1 and part[0].kind == "group" else part for part in fraction.parts)
    return top, bottom


def is_quotient_of_differentials(lexeme: Lexeme) -> bool:
    if lexeme.kind != "fraction":
        return False
    top, bottom = differentials(lexeme)
    if not top or len(bottom) < 2 or not (is_differential_sign(top[0]) and is_differential_sign(bottom[0])):
        return False
    if top[0].text == "d" and (bottom[1].kind in ("sub", "sup") or (len(top) > 1 and top[1].kind == "sub")):
        return False  # d is a symbol here, as in d_1 / d_2
    if top[0].is_sign("∂") and bottom[0].is_sign("∂"):
        return True
    return bottom[1].kind in ("name", "group", "bracket", "sub", "sup") and not any(x.is_sign("+", "-") for x in bottom)


def _ends_operand(lexeme: Lexeme) -> bool:
    return lexeme.kind == "sign" and lexeme.text != "'"


def _with_lowered_differentials(lexemes: list[Lexeme]) -> list[Lexeme]:
    """After an integral sign, turn the fraction (f dx)/g into (f/g) dx."""
    if not any(lexeme.is_sign("integral") for lexeme in lexemes):
        return lexemes
    found: list[Lexeme] = []
    waiting = 0  # integrals that have no differential yet
    for at, lexeme in enumerate(lexemes):
        top = [own for own in lexeme.parts[0] if not own.is_sign("gap")] if lexeme.kind == "fraction" else []
        # In ∫ (kd)/2 dx and ∫ (dy/dx) dx, the differential is still to come.
        is_own = waiting and _is_differential(top[-2:]) and not _is_differential(lexemes[at + 1 : at + 3])
        if is_own and not is_derivative(lexeme):
            one = replace(top[-2], kind="number", text="1")
            found += [replace(lexeme, parts=(tuple(top[:-2]) or (one,), lexeme.parts[1])), *top[-2:]]
        else:
            found.append(lexeme)
        waiting = max(0, waiting + lexeme.is_sign("integral") - _is_differential(found[-2:]))
    return found


def _is_differential(pair: Sequence[Lexeme]) -> bool:
    return [own.kind for own in pair] == ["name", "name"] and pair[0].text == "d"


def _with_slashed_derivatives(lexemes: list[Lexeme]) -> list[Lexeme]:
    """Turn ∂f/∂x and {dy}/{dx} into the fractions that they stand for."""
    for at, slash in enumerate(lexemes):
        if not slash.is_sign("/") or not 0 < at < len(lexemes) - 1:
            continue
        start, end = at - 1, at + 2
        if lexemes[start].kind != "group":
            while start > 0 and not is_differential_sign(lexemes[start]) and not _ends_operand(lexemes[start]):
                start -= 1
        if lexemes[at + 1].kind != "group":
            end += 1
            while end < len(lexemes) and lexemes[end].kind in ("sub", "sup"):
                end += 1
        run = lexemes[start:end]
        parts = (tuple(lexemes[start:at]), tuple(lexemes[at + 1 : end]))
        fraction = Lexeme("fraction", "fraction", run[0].start, run[-1].end, parts)
        if is_quotient_of_differentials(fraction):
            return [*lexemes[:start], fraction, *_with_slashed_derivatives(lexemes[end:])]
    return lexemes
