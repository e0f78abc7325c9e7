"""A standard sign has its usual meaning. A formula, or words that are not read, may give it another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from derive.reader.prose.notation import INNER_PRODUCT, NORM, Shown, signs_spoken_of
from derive.reader.source.document import Formula
from derive.reader.syntax.lexeme import Lexeme, spell
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.parser import MEANS
from derive.reader.syntax.tree import Tree

_BY_KIND = {
    "add": "addition",
    "neg": "subtraction",
    "div": "division",
    "pow": "power",
    "expectation": "mean",
    **{kind: kind for kind in ("transpose", "derivative", "integral", "factorial")},
}
_BY_SPELLING = {
    "‖": NORM,
    "⟨": INNER_PRODUCT,
    "·": INNER_PRODUCT,
    "|": "absolute value",
    "'": "prime",
    "!": "factorial",
    "root": "sqrt",
    "softmax": "softmax",
    "^{-1}": "inverse",
    r"\mathbb{E}": "mean",
    **dict.fromkeys(("^{T}", "^{⊤}", "⊤"), "transpose"),
    **dict.fromkeys("∇∂", "derivative"),
    **{sign: sign for sign in ("sum", "product", "integral")},
}
_CALLED = {"softmax": "softmax", r"\sigma": "σ"}  # these are names, with a formula by custom
_PRODUCTS = "*×⊙⊗"
_INFIX = {"+": "addition", "-": "subtraction", "/": "division", **{sign: sign for sign in _PRODUCTS}}
_ORDER = re.compile(r"‖.‖_\{(?:1|\\infty)\}|(?:\\ell|[lL])[_^]\{(?:[013-9pq]|\\infty)\}|p|\\infty")


def sign_of(part: Tree) -> str | None:
    if part.kind == "bars":
        return None if part.parts[1].parts else NORM if part.text == "‖" else "absolute value"
    if part.kind in ("function", "reduction"):
        return INNER_PRODUCT if part.text == "inner" else part.text
    if part.kind == "call":
        return "prime" if part.parts[0].text.endswith("'") else _CALLED.get(part.parts[0].text.lower())
    if part.kind == "mul":
        return next((sign for sign in part.text if sign in _PRODUCTS), "product")
    is_inverse = part.kind == "pow" and part.parts[1].key == "-1"
    return "inverse" if is_inverse else _BY_KIND.get(part.kind)


def defined_by(head: Tree, body: Tree | None, *, is_fiat: bool) -> set[str]:
    """The signs that an equation gives a formula for, as tr(A) = … does. It may well be the usual one."""
    is_entry = head.kind == "entry"
    head = head.parts[0].core if is_entry or (head.kind == "pow" and head.parts[1].key == "2") else head
    if head.kind == "call":  # a formula for the whole call is an ordinary definition
        return {called} if is_entry and (called := _CALLED.get(head.parts[0].text.lower())) else set()
    is_dot = head.kind == "mul" and head.text == "·"
    sign = INNER_PRODUCT if is_dot else sign_of(head)
    operands = [part.core for part in head.parts if part.kind != "list"]
    is_named = head.kind in ("function", "bars") or (is_fiat and (is_dot or head.kind in ("expectation", "transpose")))
    if not (sign and is_named and all(part.kind == "name" for part in operands)):
        return set()
    # Unless it is laid down, log p = … more likely says what p is.
    is_general = (
        body is not None and (is_fiat or body.kind != "name") and {part.text for part in operands} <= body.letters
    )
    return {sign, *[NORM] * (sign == INNER_PRODUCT)} if is_general or (is_fiat and body is None) else set()


class Mentions:
    """The words round the first norm or inner product of a note may explain it, though they do not name it."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def contested(self, sentence: str, formulas: Mapping[int, Formula]) -> set[str]:
        """Each formula is keyed by its place in the sentence."""
        shown, first, has_order = list[Shown](), set[str](), False
        for place, formula in formulas.items():
            lexemes = lex(formula.tokens, frozenset())
            measures = _measures(lexemes)
            if not (formula.display or any(lexeme.is_relation() for lexeme in lexemes)):
                has_order |= bool(_ORDER.fullmatch(spell(lexemes)))
                first |= measures - self._seen if lexemes and lexemes[-1].text in "‖⟩" else set()
                letters = sum(own.kind in ("name", "root") and own.text not in MEANS for own in lexemes)
                is_bare = not letters and all(own.kind != "sub" for own in lexemes)
                if (sign := _only_sign(lexemes)) and letters <= 1 + (sign == INNER_PRODUCT):
                    shown.append(Shown(sign, place, is_alone=is_bare or sign in (NORM, INNER_PRODUCT)))
            self._seen |= measures
        return signs_spoken_of(sentence, shown, first, has_order=has_order)


def _measures(lexemes: Sequence[Lexeme]) -> set[str]:
    spelt = spell(lexemes)
    found = {NORM} if "‖" in spelt and "‖_" not in spelt and spelt.count("‖") > 1 else set()
    return found | ({INNER_PRODUCT} if re.search("⟨.*,", spelt) else set())


def _only_sign(lexemes: Sequence[Lexeme]) -> str | None:
    """That of a formula with nothing else but letters and brackets."""
    if len(lexemes) == 1 and lexemes[0].is_sign(*_INFIX):
        return _INFIX[lexemes[0].text]
    is_bracketed = any(own.text in "‖|⟨(" for own in lexemes)
    found = {
        own.text if own.kind == "function" else _BY_SPELLING.get(spell([own]) if own.kind == "sup" else own.text)
        for own in lexemes
        if own.text in _BY_SPELLING or own.kind not in ("name", "open", "close", "sub")
        if not (own.is_sign(",") or (own.is_sign("·") and is_bracketed))
    }
    return found.pop() if len(found) == 1 and "‖_" not in spell(lexemes) else None
