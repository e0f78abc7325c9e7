"""The words of a formula, after its spelling and its look are set aside."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

Lexemes = tuple["Lexeme", ...]


@dataclass(frozen=True)
class Lexeme:
    """`kind` is one of:

    name, number, function, words, unknown    `text` is the canonical spelling
    relation, implies, sign, open, close      `text` is a value of the tables in `spellings`
    sub, sup, group, bracket, fraction, ...   `parts` hold what is inside

    `style` is "bold" or "upright" for a name, and "l", "r" or "m" for a bar that says which side it is.
    """

    kind: str
    text: str
    start: int
    end: int
    parts: tuple[Lexemes, ...] = ()
    style: str = ""

    def is_sign(self, *texts: str) -> bool:
        return self.kind == "sign" and self.text in texts

    def is_relation(self, *texts: str) -> bool:
        return self.kind == "relation" and (not texts or self.text in texts)

    @property
    def inside(self) -> Lexemes:
        return self.parts[0]


def walk(lexemes: Sequence[Lexeme]) -> Iterator[Lexeme]:
    for lexeme in lexemes:
        yield lexeme
        for part in lexeme.parts:
            yield from walk(part)


def split(lexemes: Sequence[Lexeme], at: Callable[[Lexeme], bool]) -> list[Lexemes]:
    pieces: list[list[Lexeme]] = [[]]
    for lexeme in lexemes:
        if at(lexeme):
            pieces.append([])
        else:
            pieces[-1].append(lexeme)
    return [tuple(piece) for piece in pieces]


def spell(lexemes: Sequence[Lexeme]) -> str:
    """Text that is the same for two runs exactly when they say the same, fonts apart."""
    return "".join(map(_spell, lexemes))


def _spell(lexeme: Lexeme) -> str:
    inner = "}{".join(map(spell, lexeme.parts))
    if lexeme.kind == "bracket":
        return lexeme.text[0] + inner + lexeme.text[1]
    return f"{lexeme.text}{{{inner}}}" if lexeme.parts else lexeme.text
