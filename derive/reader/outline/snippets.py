"""Code in running text is not read, but `z = 2*w + 1` and `u: complex` may tell what a letter is."""

from __future__ import annotations

import re

from derive.reader.meaning.scope import Scope
from derive.reader.outline import remarks
from derive.reader.syntax.spellings import GREEK
from derive.reader.syntax.tree import letter

_ASSIGNMENT = re.compile(r"(?P<names>\w+(?: ?, ?\w+)*) *(?::|=(?!=)|<-)(?P<value>.*)", re.DOTALL)
_IDENTIFIER = re.compile(r"(?<!\w)[A-Za-z]\w*")
_REAL_ARITHMETIC = re.compile(r"(?:[\s=+*/()-]|\d[\d.]*+(?:e-?\d+)?(?!\w)|\b(?:[A-Za-z]|float|int)\b(?!\())*+")


def with_snippet(scope: Scope, code: str) -> Scope:
    if not (found := _ASSIGNMENT.fullmatch(code.strip("` "))):
        return scope
    sources = frozenset(_letters(found["value"]))
    for name in map(letter, _letters(found["names"])):
        scope = remarks.tied(scope, name, sources)
        if not _REAL_ARITHMETIC.fullmatch(found["value"]):
            scope = scope.with_reality([name], is_real=False)
    return scope


def _letters(code: str) -> list[str]:
    """Code spells the Greek ones out."""
    names = (own if len(own) == 1 else f"\\{own}" for own in _IDENTIFIER.findall(code))
    return [name for name in names if len(name) == 1 or name in GREEK]
