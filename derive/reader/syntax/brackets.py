"""Pair the brackets of a formula. One without a partner stays behind as a `stray` lexeme."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.syntax.lexeme import Lexeme, Lexemes

_PARTNER = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", "⟦": "⟧"}


def nest(lexemes: Sequence[Lexeme]) -> Lexemes:
    out: list[Lexeme] = []
    opened: list[int] = []
    for lexeme in lexemes:
        if lexeme.kind == "relation" and _starts_row(out):
            _abandon(out, opened, 0)  # a bracket never stays open from one line of a chain into the next
        if lexeme.kind == "open":
            opened.append(len(out))
        if lexeme.kind == "close":
            _close(out, opened, lexeme)
        else:
            out.append(replace(lexeme, parts=tuple(map(nest, lexeme.parts))) if lexeme.parts else lexeme)
    _abandon(out, opened, 0)
    return _find_cases(out)


def _starts_row(before: Sequence[Lexeme]) -> bool:
    last = next((lexeme for lexeme in reversed(before) if not lexeme.is_sign("&", "gap")), None)
    return last is not None and last.is_sign("row")


def _abandon(out: list[Lexeme], opened: list[int], keep: int) -> None:
    for at in opened[keep:]:
        out[at] = replace(out[at], kind="stray")
    del opened[keep:]


def _close(out: list[Lexeme], opened: list[int], closer: Lexeme) -> None:
    if not (opened and _is_interval(out[opened[-1] :], closer)):
        depths = [depth for depth, at in enumerate(opened) if _PARTNER[out[at].text] == closer.text]
        if not depths:
            out.append(replace(closer, kind="stray"))
            return
        _abandon(out, opened, depths[-1] + 1)
    at = opened.pop()
    inside = _find_cases([lexeme for lexeme in out[at + 1 :] if not lexeme.is_sign("row", "&")])
    out[at:] = [Lexeme("bracket", out[at].text + closer.text, out[at].start, closer.end, (inside,))]


def _is_interval(run: Sequence[Lexeme], closer: Lexeme) -> bool:
    return run[0].text + closer.text in ("[)", "(]") and sum(lexeme.is_sign(",") for lexeme in run) == 1


def _find_cases(lexemes: Sequence[Lexeme]) -> Lexemes:
    """A lone brace before a grid makes it a list of cases; any other lone brace is decoration."""
    out: list[Lexeme] = []
    for lexeme in lexemes:
        if lexeme.kind == "grid" and out and out[-1].kind == "stray" and out[-1].text == "{":
            out[-1] = replace(lexeme, kind="cases", text="cases", start=out[-1].start)
        else:
            out.append(lexeme)
    return tuple(lexeme for lexeme in out if lexeme.kind != "stray" or lexeme.text not in "{}")
