"""Plain double bars are the Euclidean norm. Words that are not read, or a formula, may make them another."""

from __future__ import annotations

import re

from derive.reader.prose.context import Text
from derive.reader.prose.cues import words
from derive.reader.prose.exposition import has_unread_words
from derive.reader.prose.lexicon import INLINE
from derive.reader.source.document import Formula

ANOTHER_NORM = "another norm"

_BARS = r"(?:\\\||\\[lr]?Vert|\|\||‖)"
_MEASURE = words("norms?|metric|distances?|lengths? (?:is|are|means?)|bars", "范数|距离|度量")
_EUCLIDEAN = words(
    r"(?:(?:is|be|denotes?) (?:the )?)?(?:euclid\w+|frobenius|l?2)|"
    "spectral|operator|unit|layer|batch|same|squared|measure",
    "欧[氏式]|欧几里[得德]",
)
_ORDER = re.compile(rf"{_BARS}[a-zA-Z]{_BARS}_(?:1|\\infty)|(?:\\ell|[lL])[_^]?(?!2$)(?:\d|[pq]|\\infty)|p|\\infty")
_NAMES_BARS = re.compile(rf"{_BARS}(?:\\cdot|·|\.|[a-zA-Z]){_BARS}")
_IS_ORDER_TWO = re.compile(rf"(?:is|be|denotes?) the {INLINE}[ -]norm")
_EQUATES_BARS = re.compile(rf"{_BARS}(?P<letter>[a-zA-Z]){_BARS}(?:\^2)?:?=(?P<rest>.*(?P=letter).*)")
_SETS = words(r"let|define\w*|denot\w+|where|write|put|set", "令|记|定义")


def speaks_of_another(text: Text, start: int, end: int) -> bool:
    """Whether this sentence defines a norm that is not Euclidean, or says something of one that is not read."""
    sentence = " ".join(text.text[start:end].split())
    formulas = [_typed(text.formulas[number]) for number in text.formulas_between(start, end)]
    if _SETS.search(sentence) and any(map(_defines_another, formulas)):
        return True
    if not (_MEASURE.search(sentence) or any(map(_NAMES_BARS.fullmatch, formulas))):
        return False
    rest = _EUCLIDEAN.sub("", _IS_ORDER_TWO.sub("", sentence))
    return any(map(_ORDER.fullmatch, formulas)) or has_unread_words(rest)


def _typed(formula: Formula) -> str:
    return re.sub(r"[\s{}]|\\(?:left|right|mathbf|boldsymbol|[,;!])", "", "".join(own.text for own in formula.tokens))


def _defines_another(typed: str) -> bool:
    """The Euclidean norm is made of squares, with no weights and no absolute values."""
    found = _EQUATES_BARS.fullmatch(typed)
    if not found:
        return False
    rest = re.sub(rf"{_BARS}{found['letter']}{_BARS}_2|\^(?:T|\\top|n|d|1/2)|_[ijk](?:=1)?", "", found["rest"])
    return not re.fullmatch(rf"(?:{found['letter']}|\\(?:sqrt|sum|cdot|langle|rangle)|\^2|[(),.])*", rest)
