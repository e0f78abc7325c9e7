"""The names that calculators and NumPy give to functions, and names with digits in them."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import pairwise

from derive.reader.expressions import CannotRead
from derive.reader.syntax.spellings import BINOMIALS, FRACTIONS, FUNCTIONS, LETTERS, WORDS
from derive.typed.tokens import Token, at, past_space, spelt

# The reader takes these for functions with no formula, and `questions` then gives them one.
TOTAL, MEAN = "total", "mean"

GREEK = frozenset({name[1:] for name in LETTERS if name[1:].isalpha()} | {"eps"})
_OPERATORS = {"sum", "prod", "int", "nabla", "grad", "partial", "norm", "inv", "transpose", "in", "iff", "and", "if"}
KNOWN = frozenset({*FUNCTIONS, *WORDS, *GREEK, *_OPERATORS})
_PRODUCT = re.compile(f"[A-Za-z]{{0,2}}(?:(?:{'|'.join(word for word in KNOWN if len(word) > 2)})[A-Za-z]?)+")

# By name and number of arguments.
_FORMULAS = {
    ("log2", 1): r"(\log(#1)/\log(2))",
    ("log10", 1): r"(\log(#1)/\log(10))",
    ("log1p", 1): r"\log(1 + (#1))",
    ("exp2", 1): "(2^{#1})",
    ("expm1", 1): r"(\exp(#1) - 1)",
    ("logsumexp", 1): rf"\log(\operatorname{{{TOTAL}}}(\exp(#1)))",
    ("square", 1): "((#1)^2)",
    ("pow", 2): "((#1)^{#2})",
    ("power", 2): "((#1)^{#2})",
    ("asin", 1): r"\arcsin(#1)",
    ("acos", 1): r"\arccos(#1)",
    ("atan", 1): r"\arctan(#1)",
    ("maximum", 2): r"\max(#1, #2)",
    ("minimum", 2): r"\min(#1, #2)",
    ("sum", 1): rf"\operatorname{{{TOTAL}}}(#1)",
    ("mean", 1): rf"\operatorname{{{MEAN}}}(#1)",
    ("inner", 2): "((#1)^T (#2))",
    ("outer", 2): "((#1) (#2)^T)",
    ("matmul", 2): "((#1) * (#2))",
    ("norm1", 1): r"\lVert #1 \rVert_{1,1} ",  # both are over all the entries, of a matrix too
    ("norm2", 1): r"\lVert #1 \rVert_F ",
    ("kron", 2): r"((#1) \otimes (#2))",
    ("eye", 1): "I_{#1}",
    ("matrix", 1): r"((#1) \mathbf{1} \mathbf{1}^{\top})",
    ("vector", 1): r"((#1) \mathbf{1})",
}
_NORMS = {"1": "1", "2": "2", "inf": r"\infty", "np.inf": r"\infty", "fro": "F", "nuc": "*"}
_QUOTES = re.compile(r"ord *=|['\" ]|\^\{\\top\}")  # a quote has been taken for a transpose by now
_AMBIGUOUS = {
    ("dot", 2): "dot(a, b) is a' * b for two vectors and a * b for a matrix; write one of those",
    ("log", 2): "programs differ on which argument of log(a, b) is the base; write log(a)/log(b)",
}


def with_calls(tokens: Sequence[Token], declared: Collection[str]) -> list[Token]:
    """`declared` are the words that the user has given a meaning."""
    out: list[Token] = []
    place = 0
    while place < len(tokens):
        end = place + 1
        before = at(tokens, past_space(tokens, place - 1, -1)).text
        is_name = tokens[place].kind == "word" and before not in ("^", "**", "_", *FRACTIONS, *BINOMIALS)
        while is_name and (at(tokens, end).kind == "word" or at(tokens, end).text.isdecimal()):
            end += 1
        if tokens[place].kind == "word" and at(tokens, end).is_round:
            if formula := _call(spelt(tokens[place:end]), tokens[end], declared):
                out.append(Token("kept", formula))
                place = end + 1
                continue
        is_identity = is_name and spelt(tokens[place:end]) == "eye" and "eye" not in declared
        out += [Token("word", "I")] if is_identity else _numbered(tokens[place:end])
        place = end
    return out


def _call(name: str, bracket: Token, declared: Collection[str]) -> str | None:
    arguments = [""]
    for token in bracket.inside:
        arguments = [*arguments, ""] if token.text == "," else [*arguments[:-1], arguments[-1] + str(token)]
    key = name, len(arguments)
    if name in declared:
        return None
    if key in _AMBIGUOUS:
        raise CannotRead(_AMBIGUOUS[key])
    if key == ("norm", 2) and (order := _NORMS.get(_QUOTES.sub("", arguments[1]))):
        return rf"\lVert {arguments[0]} \rVert_{order} "
    if key == ("vector", 1) and arguments == ["1"]:
        return r"\mathbf{1} "
    if key == ("matrix", 1) and arguments == ["1"]:
        return r"(\mathbf{1} \mathbf{1}^{\top})"
    if key in _FORMULAS:
        return re.sub(r"#(\d)", lambda slot: arguments[int(slot[1]) - 1], _FORMULAS[key])
    if name == "norm" and len(arguments) > 1:
        raise CannotRead(f"the order of a norm is one of {', '.join(_NORMS)}")
    if any(name == known for known, _ in _FORMULAS):
        raise CannotRead(f"{name} of {len(arguments)} argument(s) is not read")
    is_product = name in KNOWN or len(name) < 3 or _PRODUCT.fullmatch(name) or (name.isalpha() and not name.islower())
    if not is_product:
        raise CannotRead(f"there is no function {name}; write a product of letters with * or spaces")
    return None


def _numbered(name: Sequence[Token]) -> list[Token]:
    """x1 is x₁, and log2 x is a logarithm to the base 2."""
    out = list(name)
    for place, (word, digits) in enumerate(pairwise(name), 1):
        if word.text == "log" and digits.kind == "number" and place + 1 < len(name):
            raise CannotRead(f"{spelt(name)} may have the base {digits} or the factor; write log{digits}(…) or log(…)")
        if digits.kind == "number" and (word.text in (*GREEK, "log") or word.text not in KNOWN):
            out[place] = Token("kept", f"_{{{digits}}}")
    return out
