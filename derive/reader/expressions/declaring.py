"""A typed declaration as a sentence of a note, which the reader knows: `A symmetric` is "Let $A$ be symmetric"."""

from __future__ import annotations

import re

from derive.reader.expressions import lines
from derive.reader.meaning.scope import Scope
from derive.reader.outline.notes import scope_of
from derive.reader.source import read_text
from derive.reader.source.document import Document

_SIZE = r"(?:[A-Za-z]|\d+|\([^()]*\))"
_SHAPE = f"{_SIZE}×{_SIZE}"
_FIRST_WORD = re.compile(
    r"(?<![\\\w{])(?:is|are|has|have|not|symmetric|positive|non-?negative|invertible|non-?singular|diagonal|square|unit"
    r"|ortho(?:gon|norm)al|sums?|scalars?|vectors?|matri(?:x|ces)|full|one-hot|binary|row|column|constant|real"
    rf"|an?(?= (?:{_SHAPE} )?[a-z]{{3}})|{_SHAPE}(?= [a-z]{{3}}))\b(?![_^(])|[\u4e00-\u9fff]",
    re.IGNORECASE,
)
_NEXT_SUBJECT = re.compile(r"(?:[,;]| and) (?=[^a\s](?:_\S+)? |\\)")
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\\text\{([^{}]*)\}\s*$", r" \1"),
        (r"(?i)\bs?pd\b", "symmetric positive definite"),
        (r"(?i)\bs?psd\b", "positive semidefinite"),
        (rf"^([^=]*[\^({{\s:]{_SIZE}) ?(?:[x×*]|by|\\times\b) ?(?={_SIZE}(?:[)}}]|$| [a-z]{{3}}))", r"\1×"),
        (rf"(?:\s*:\s*| is | |(?: in|∈) ?R\^?)({_SHAPE})$", r" in R^{\1}"),
    ]
]


def declaration(typed: str) -> Document:
    """Raises `CannotRead` where the reader learns nothing from it."""
    text = lines.within_limits(typed).replace("\0", " ")
    document = read_text(f"Let {text if '$' in text else _sentence(text)}.", "declaration.tex")
    if _is_empty(scope_of([document])):
        raise lines.CannotRead("write it like `X in R^(m x n)`, `A symmetric`, `s > 0` or `h(x) = …`")
    return document


def _sentence(text: str) -> str:
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    word = _FIRST_WORD.search(text, 1) if "=" not in text else None
    mathematics, words = (text[: word.start()].rstrip(" :,"), text[word.start() :]) if word else (text, "")
    words, *more = _NEXT_SUBJECT.split(words, maxsplit=1)
    is_list = words and not re.search(r"[({\[∈]|\bin\b", mathematics)
    subjects = re.split(r",| and ", mathematics) if is_list else [mathematics]
    for subject in subjects:
        lines.lexemes_of(lines.formula_of(subject)[0])  # names what is wrong with it, which the reader would pass over
    words = re.sub(_SHAPE, r"$\g<0>$", re.sub(r"^(?:is|are) ", "", words))
    own = " and ".join(f"${lines.latex_of(subject)}$" for subject in subjects) + f" be {words}" * bool(words)
    return ". Let ".join([own, *map(_sentence, more)])


def _is_empty(scope: Scope) -> bool:
    said = (scope.declarations, scope.functions, scope.bounds, scope.properties, scope.conditions)
    return not any(said) and not any(scope.definitions.values())
