"""Code in running text is not read, but `z = 2*w + 1` and `u: complex` may tell what a letter is."""

from __future__ import annotations

import re

from derive.reader.meaning.scope import Scope
from derive.reader.outline import remarks
from derive.reader.syntax.spellings import GREEK
from derive.reader.syntax.tree import letter

_ASSIGNS = re.compile(r":?=|:|<-")
_IDENTIFIER = re.compile(r"(?<![\w.])[A-Za-z]\w*")
_REAL_ARITHMETIC = re.compile(r"(?:[\s=+*/(),<>-]|\d[\d.]*+(?:e-?\d+)?(?!\w)|\b(?:[A-Za-z]|float|int)\b(?!\())*+")


def with_snippet(scope: Scope, code: str) -> Scope:
    """An assignment speaks of the letters on its left. Any other code may speak of all its letters."""
    code = code.strip("` ")
    left, *right = _ASSIGNS.split(code, maxsplit=1)
    targets = _letters(left)
    names = targets or _letters(code)
    sources = frozenset(_letters(right[0]) if right and targets else names)
    for name in (letter(own) for own in names if sources - {own}):
        scope = remarks.tied(scope, name, sources)
    is_plain = _REAL_ARITHMETIC.fullmatch(_ASSIGNS.sub(" ", code))
    return scope if is_plain or not names else scope.with_reality(map(letter, names), is_real=False)


def _letters(code: str) -> list[str]:
    """Code spells the Greek ones out."""
    names = (own if len(own) == 1 else f"\\{own}" for own in _IDENTIFIER.findall(code))
    return [name for name in names if len(name) == 1 or name in GREEK]
