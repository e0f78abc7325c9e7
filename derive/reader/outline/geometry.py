"""Plain bars, angle brackets and dots are Euclidean. Words that are not read, or a formula, may make them another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from derive.reader.meaning.scope import Scope
from derive.reader.meaning.world import Measure
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose.cues import words
from derive.reader.prose.exposition import has_unread_words
from derive.reader.prose.lexicon import INLINE
from derive.reader.source.document import Formula
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

_NOUNS = {
    Measure.NORM: words(
        r"norm(?:s|ed)?|metrics?|distances?|lengths?|magnitudes?|bars|geometry|(?:we|i|to) measure|measur(?:ed|ing)",
        "范数|距离|度量|长度|模长|竖线",
    ),
    Measure.INNER_PRODUCT: words(
        r"(?:inner|dot|scalar) products?|(?:angle|angular|pointy) brackets?|the dot|pairings?|bilinear|geometry",
        "内积|点积|点乘|尖括号",
    ),
}
_EUCLIDEAN = words(
    r"(?:(?:is|be|denotes?) (?:the )?)?(?:euclid\w+|frobenius|l?2|usual|standard|ordinary)|"
    rf"(?:is|be|denotes?) the {INLINE}(?= norm)|spectral|operator|unit|layer|batch|same|squared|measure|"
    "(?:dot|scalar)(?= product)",
    "欧[氏式]|欧几里[得德]|内积|点积",
)
_SETS = words(r"let|define\w*|denot\w+|where|write|put|set", "令|记|定义")
_BARS = r"(?:\\\||\\[lr]?Vert|\|\||‖)"
# A formula such as ‖·‖ has no tree, so these are over what is typed.
_SIGNS = {
    Measure.NORM: re.compile(rf"{_BARS}(?:(?!{_BARS}).)+{_BARS}(?!_)"),
    Measure.INNER_PRODUCT: re.compile(r"\\langle.*,|⟨.*,|^\\?[a-zA-Z]+(?:\\cdot|·)\\?[a-zA-Z]+$"),
}
_ALONE = re.compile(rf"(?:{_BARS}|\\langle|⟨)(?:\\cdot|[·.,a-zA-Z]){{1,3}}(?:{_BARS}|\\rangle|⟩)")
_ORDER = re.compile(rf"{_BARS}[a-zA-Z]{_BARS}_(?:1|\\infty)|(?:\\ell|[lL])[_^]?(?!2$)(?:\d|[pq]|\\infty)|p|\\infty")


def _measure_of(part: Tree) -> Measure | None:
    if part.kind == "bars" and part.text == "‖" and not part.parts[1].parts:
        return Measure.NORM
    is_dot = part.kind == "mul" and part.text == "·"
    return Measure.INNER_PRODUCT if is_dot or (part.kind == "function" and part.text == "inner") else None


class Geometry:
    """The words that come with the first use of a sign may explain it. Later ones must name it."""

    def __init__(self) -> None:
        self._shown: set[Measure] = set()

    def contested(self, sentence: str, formulas: Sequence[Formula] = ()) -> set[Measure]:
        sentence, typed = " ".join(sentence.split()), [_typed(formula) for formula in formulas]
        found = {measure for measure, nouns in _NOUNS.items() if nouns.search(sentence)}
        is_unread = has_unread_words(_EUCLIDEAN.sub("", sentence)) or any(map(_ORDER.fullmatch, typed))
        defined = set[Measure]()
        for formula, spelling in zip(formulas, typed, strict=True):
            signs = {measure for measure, sign in _SIGNS.items() if sign.search(spelling)}
            first = signs - self._shown
            if not formula.display:
                found |= signs if _ALONE.fullmatch(spelling) else first
            if "=" in spelling and (first or _SETS.search(sentence)):
                defined.update(_defined_otherwise(formula))
            self._shown |= signs
        found = defined | (found if is_unread else set())
        return {*Measure} if Measure.INNER_PRODUCT in defined else found


def _typed(formula: Formula) -> str:
    return re.sub(r"[\s{}]|\\(?:left|right|mathbf|boldsymbol|[,;!])", "", "".join(own.text for own in formula.tokens))


def _defined_otherwise(formula: Formula) -> Iterator[Measure]:
    found, scope = chains_of(formula, Scope())
    roles = roles_for(scope, found)
    for chain in found:
        if chain.comparisons[:1] in (["="], [":="], ["≡"]) and all(sides := chain.sides[:2]):
            head, body = (Phrase.of(side, roles).tree for side in sides if side)
            head = head.parts[0] if head and head.kind == "pow" else head
            if head and (measure := _measure_of(head)):
                operands = [part for part in head.parts if part.kind != "list"]
                letters = {part.text for part in operands}
                is_general = all(part.is_letter for part in operands) and (body is None or letters <= body.letters)
                if is_general and not (body and _is_euclidean(body, letters)):
                    yield measure


def _is_euclidean(body: Tree, letters: set[str]) -> bool:
    """It is made of the letters' products, with no weights, signs or absolute values."""
    if body.kind == "name":
        return body.text in letters
    if body.kind == "bars":
        return body.text == "‖" and body.parts[1].key in ("list()", "list(2)", "list(F)")
    if body.kind == "pow":
        return body.parts[1].key in ("2", "div(1,2)") and _is_euclidean(body.parts[0], letters)
    if body.kind == "reduction":
        return body.text == "sum" and _is_euclidean(body.parts[0], letters)
    is_plain = body.kind in ("add", "mul", "group", "transpose", "list", "dots")
    is_plain |= body.kind == "function" and body.text in ("sqrt", "inner", "trace")
    return is_plain and all(_is_euclidean(part, letters) for part in body.parts)
