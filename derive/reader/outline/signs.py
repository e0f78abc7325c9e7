"""A standard sign has its usual meaning. A formula, or words that are not read, may give it another."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from derive.reader.meaning import information, variables
from derive.reader.meaning.origins import Origin, Passage
from derive.reader.prose.descriptions import Clause
from derive.reader.prose.notation import (
    ANGLES,
    BRACES,
    BRACKETS,
    DIFFERENTIAL,
    INNER_PRODUCT,
    NORM,
    SUBSCRIPTED_NORM,
    Shown,
    is_borrowed,
    signs_remarked_on,
    signs_spoken_of,
    unknown_words,
)
from derive.reader.source.document import Formula
from derive.reader.syntax.dots import is_dots
from derive.reader.syntax.lexeme import Lexeme, spell, split, walk
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.parser import MEANS
from derive.reader.syntax.spellings import FUNCTIONS
from derive.reader.syntax.tree import Tree, factors_of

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
    "binomial": "binomial",
    "^{-1}": "inverse",
    r"\mathbb{E}": "mean",
    **dict.fromkeys(("^{T}", "^{⊤}", "⊤"), "transpose"),
    **dict.fromkeys("∇∂", "derivative"),
    **{sign: sign for sign in ("sum", "product", "integral")},
}
# These are names, with a formula by custom.
_CALLED = {"softmax": "softmax", "relu": "relu", r"\sigma": "σ", r"\gamma": "Γ"}
_NEVER_UNFOLDED = ("Γ", "divergence", "entropy")  # a formula for one of these is a claim, and no definition
_ONES, _ZEROS, RANGE = "vector of ones", "zero vector", "set [n]"
_FILLED = {r"\mathbf{1}": _ONES, r"\mathbb{1}": _ONES, r"\mathbf{0}": _ZEROS}
_FAMILIES = {"inner": INNER_PRODUCT, "ln": "log", **dict.fromkeys(("sin", "cos", "tan"), ANGLES)}
_ENTAILED = {INNER_PRODUCT: (NORM,), "·": (INNER_PRODUCT, NORM)}
CONSTANTS = {"e": "e", r"\pi": "π", "I": "I"}
_LONE = {**CONSTANTS, r"\Gamma": "Γ", r"\sigma": "σ"}
ARITHMETIC = ("addition", "subtraction", "product", "division", "power", "absolute value")
_PRODUCTS = "*×⊙⊗·"
_INFIX = {"+": "addition", "-": "subtraction", "/": "division", **{sign: sign for sign in _PRODUCTS}}
_BORROWED_BY = {"E(x)": "mean", "E[x]": "mean", "dx": DIFFERENTIAL, "[x]": BRACKETS, "{x}": BRACES}
_COUNTS = tuple(f"[{count}]" for count in "dkmnKLMNT")
_USUAL = {("log", "ln"), ("log", "log_{e}"), (NORM, "‖·‖_{2}")}
_IN_DEGREES = re.compile(r"div\(mul\([\d.]+,\\pi\),180\)")  # the key of 30°, which names its own unit
_ORDER = re.compile(r"‖.‖_\{(?:1|\\infty)\}|(?:\\ell|[lL])[_^]\{(?:[013-9pq]|\\infty)\}|p|\\infty")


def sign_of(part: Tree) -> str | None:
    match part.kind:
        case "bars":
            return SUBSCRIPTED_NORM if part.parts[1].parts else NORM if part.text == "‖" else "absolute value"
        case "function" if _IN_DEGREES.fullmatch(part.parts[-1].core.key):
            return None
        case "function" | "reduction":
            return _FAMILIES.get(part.text, part.text)
        case "call":
            return "prime" if part.parts[0].text.endswith("'") else _called(part)
        case "mul":
            return next((sign for sign in part.text if sign in _PRODUCTS), "product")
        case "name":
            return _named(part)
        case "group":
            return {"[]": BRACKETS, "{}": BRACES}.get(part.text)
        case "pow" if part.parts[1].key == "-1":
            return "inverse"
    return _BY_KIND.get(part.kind)


def _named(name: Tree) -> str | None:
    if is_barred(name):
        return name.text
    return _FILLED.get(name.text) or CONSTANTS.get(name.text)


def is_barred(name: Tree) -> bool:
    return name.text.startswith(r"\bar{") and not name.indices


def _called(call: Tree) -> str | None:
    if variables.is_divergence(call.parts[0]):
        return "divergence"
    return "entropy" if information.looks_like_measure(call) else _CALLED.get(call.parts[0].text.lower())


def defined_by(head: Tree, body: Tree | None, *, is_fiat: bool, is_marked: bool) -> set[str]:
    """The signs that an equation gives a formula for, as tr(A) = … does. It may well be the usual one.

    It `is_fiat` after a word such as "let", and `is_marked` as a definition by :=.
    """
    is_entry = head.kind == "entry"
    head = head.parts[0].core if is_entry or (head.kind == "pow" and head.parts[1].key == "2") else head
    sign, letters = sign_of(head), body.letters if body else frozenset()
    operands = [part.core for part in head.parts if part.kind != "list"][: 1 if sign == "inverse" else None]
    if sign in (None, SUBSCRIPTED_NORM) and not is_marked:
        return set()
    if sign is None or not all(part.kind == "name" for part in operands):
        return set()
    if head.kind == "mul" and not all(part.is_letter for part in operands):
        return set()
    if sign in (_ONES, _ZEROS):  # 0 = ∇f is an equation
        is_given = is_marked or (is_fiat and sign == _ONES) or (body is not None and body.has("tuple", "grid"))
        return {sign} if is_given and body and not _is_filled_with(body, "1" if sign == _ONES else "0") else set()
    if sign == BRACKETS and body and body.kind == "set":
        is_usual = [own.key for own in (*body.parts[:1], *body.parts[-1:])] == ["1", operands[0].key]
        return set() if is_usual and [own.key for own in body.parts[1:-2]] in ([], ["2"], ["2", "3"]) else {RANGE}
    if sign == "mean" and body and (is_fiat or is_marked) and operands[0].text.lower() in letters:
        return set() if _is_weighted_sum(body.core, operands[0].text.lower()) and not is_marked else {sign}
    if head.kind == "name":
        return {sign} if is_fiat or is_marked or not letters or is_barred(head) else set()
    if head.kind == "call":  # a formula for the whole call is an ordinary definition
        is_recast = is_marked or (is_fiat and operands[0].text.rstrip("'") in letters)
        is_fixed = sign in _NEVER_UNFOLDED and (is_fiat or is_marked)
        return {sign} if (is_recast if sign == "prime" else is_entry or is_fixed) else set()
    # Otherwise, log p = … and Aᵀ = −A more likely say what p and A are.
    is_named = head.kind in ("function", "bars", "group") or (is_fiat and sign in ("·", "mean"))
    is_general = is_fiat if body is None else {part.text for part in operands} <= letters and body.kind != "name"
    return {sign, *_ENTAILED.get(sign, ())} if is_marked or (is_named and is_general) else set()


def _is_filled_with(listing: Tree, digit: str) -> bool:
    if listing.kind in ("transpose", "group", "tuple", "grid", "list"):
        return all(_is_filled_with(part, digit) for part in listing.parts)
    if listing.kind == "stack":
        return _is_filled_with(listing.parts[0], digit)
    return listing.key == digit or is_dots(listing)


def _is_weighted_sum(body: Tree, value: str) -> bool:
    """As Σ x p(x), ∫ x p(x) dx and ¹⁄ₙ Σ xᵢ are."""
    *weights, total = factors_of(body)
    factors = [*weights, *factors_of(total.parts[0].core)] if total.kind in ("reduction", "integral") else []
    return len(factors) == 2 and sum(own.kind == "name" and own.text == value for own in factors) == 1


class Mentions:
    """The words round the first norm or inner product of a note may explain it, though they do not name it."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def contested(
        self, sentence: str, clauses: Sequence[Clause], formulas: Mapping[int, Formula], here: Passage
    ) -> set[tuple[str, Origin]]:
        """Each formula is keyed by its place in the sentence. Notation lasts, and a remark holds only `here`."""
        shown, first, has_order, has_order_two = list[Shown](), set[str](), False, False
        renamed = set[str]()
        lexed = {place: lex(formula.tokens, frozenset()) for place, formula in formulas.items()}
        bare = {spell(lexemes) for lexemes in lexed.values()}
        for place, lexemes in lexed.items():
            measures = _measures(lexemes)
            if not (formulas[place].display or any(lexeme.is_relation() for lexeme in lexemes)):
                has_order |= bool(_ORDER.fullmatch(spell(lexemes)))
                has_order_two |= bool(re.fullmatch(r"‖.‖_\{2\}", spell(lexemes)))
                first |= measures - self._seen if lexemes and lexemes[-1].text in "‖⟩" else set()
                letters = sum(own.kind in ("name", "root") and not _is_sign(own) and own.text != "d" for own in lexemes)
                is_bare = not letters and all(own.kind not in ("sub", "number") for own in lexemes)
                if (sign := _only_sign(lexemes)) and letters <= 1 + (sign == INNER_PRODUCT):
                    has_operand = letters and any(own.kind == "name" and own.text in bare for own in lexemes)
                    is_general = (is_bare or bool(has_operand)) and sign not in ("I", "e")
                    shown.append(Shown(sign, place, is_bare or sign in (NORM, INNER_PRODUCT), is_general))
            self._seen |= measures
            renamed |= _renamed(lexemes)
            if not formulas[place].display and (borrowed := _BORROWED_BY.get(_outline_of(lexemes))):
                renamed |= {borrowed} if is_borrowed(sentence, place, borrowed) else set()
        shown = [own for own in shown if not (own.sign == NORM and has_order_two)]
        first -= {NORM} if has_order_two else set()
        remarked = {sign for clause in clauses for sign in signs_remarked_on(sentence, clause, shown)}
        # A name such as Var or exp is no word of prose, so the talk is of the notation.
        spelt = (FUNCTIONS[word] for clause in clauses for word in unknown_words(sentence, clause) if word in FUNCTIONS)
        found = {(sign, Origin(here)) for sign in remarked.union(_FAMILIES.get(name, name) for name in spelt)}
        shown = [own for own in shown if own.sign not in ("σ", "Γ") or not own.is_alone]  # as often mere letters
        lasting = renamed.union(signs_spoken_of(sentence, shown, first, has_order=has_order))
        return found | {(sign, Origin()) for sign in lasting}


def _outline_of(lexemes: Sequence[Lexeme]) -> str:
    """The formula with x for the one letter that it is applied to."""
    return (
        re.sub(r"(?<=[d(\[{])(?:[a-zA-Z]|\\[a-z]+)(?=[)\]}]?$)", "x", spell(lexemes))
        if spell(lexemes) not in _COUNTS
        else ""
    )


def _renamed(lexemes: Sequence[Lexeme]) -> set[str]:
    """The sign of an equation such as log = log₂, which has no argument to be judged at."""
    head, *bodies = split(tuple(lexemes), lambda own: own.is_relation("=", ":=", "≡"))
    is_bare = len(bodies) == 1 and not any(own.kind in ("name", "number", "sub", "open") for own in walk(head))
    sign = _only_sign(head) if is_bare else None
    return {sign} if sign and (sign, spell(bodies[0])) not in _USUAL else set()


def _is_sign(name: Lexeme) -> bool:
    return name.text in MEANS or name.text in CONSTANTS or (name.text.isalpha() and name.text.lower() in _CALLED)


def _measures(lexemes: Sequence[Lexeme]) -> set[str]:
    spelt = spell(lexemes)
    found = {NORM} if "‖" in spelt and "‖_" not in spelt and spelt.count("‖") > 1 else set()
    return found | ({INNER_PRODUCT} if re.search("⟨.*,", spelt) else set())


def _only_sign(lexemes: Sequence[Lexeme]) -> str | None:
    """That of a formula with nothing else but letters and brackets."""
    if len(lexemes) == 1 and lexemes[0].is_sign(*_INFIX):
        return _INFIX[lexemes[0].text]
    if lexemes and lexemes[0].text.lower() in _CALLED and lexemes[0].text.isalpha():
        lexemes = [replace(lexemes[0], kind="function", text=lexemes[0].text.lower()), *lexemes[1:]]
    if len(lexemes) == 1 and lexemes[0].text in _LONE:
        return _LONE[lexemes[0].text]
    if lexemes and lexemes[0].kind == "function" and [own.kind for own in lexemes[1:]] == ["sup"]:
        lexemes = lexemes[:1]
    if re.fullmatch(r"d/d.+|fraction\{d\}\{d.+\}", spell(lexemes)):
        return "derivative"
    is_bracketed = any(own.text in "‖|⟨([" for own in lexemes)
    found = {
        _FAMILIES.get(own.text, own.text)
        if own.kind == "function"
        else _BY_SPELLING.get(spell([own]) if own.kind == "sup" else own.text)
        for own in lexemes
        if own.text in _BY_SPELLING or own.kind not in ("name", "open", "close", "sub")
        if not (own.is_sign(",") or (own.is_sign("·") and is_bracketed))
    }
    return found.pop() if len(found) == 1 and "‖_" not in spell(lexemes) else None
