"""One typed line, rewritten from its innermost bracket outwards."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from derive.reader.expressions import CannotRead, within_limits
from derive.typed.calls import with_calls
from derive.typed.powers import IsLabel, with_denominators, with_exponents
from derive.typed.tokens import Token, at, past_space, spelt, tokens_of

_TIMES = ("*", "@", ".*")
_SCIENTIFIC = re.compile(r"(.*)[eE]\+?(.*)")
_TRANSPOSE = Token("kept", r"^{\top}")


def explicit(
    typed: str, is_label: IsLabel, declared: Collection[str] = (), primed: Collection[str] | None = None
) -> str:
    """`declared` words keep the meaning that they were given, and so do the names in `primed`, such as x'.

    Without `primed`, every prime is left to the caller. Raises `CannotRead`.
    """
    return spelt(_Rewriter(is_label, declared, primed).rewritten(tokens_of(within_limits(typed))))


@dataclass(frozen=True)
class _Rewriter:
    is_label: IsLabel
    declared: Collection[str]
    primed: Collection[str] | None

    def rewritten(self, tokens: Sequence[Token]) -> list[Token]:
        tokens = [
            token if _is_script(tokens, place) else token._replace(inside=tuple(self.rewritten(token.inside)))
            for place, token in enumerate(tokens)
        ]
        tokens = _with_entrywise_signs(with_calls(_with_numbers(tokens), self.declared))
        if self.primed is not None:
            tokens = [_prime(tokens, at, self.primed) if own.text == "'" else own for at, own in enumerate(tokens)]
        return with_denominators(with_exponents(tokens, self.is_label))


def _is_script(tokens: Sequence[Token], place: int) -> bool:
    """A subscript in brackets is a label, not a formula."""
    return tokens[place].kind != "group" or at(tokens, place - 1).text == "_"


def _with_numbers(tokens: Sequence[Token]) -> list[Token]:
    out = list(tokens)
    for place, token in enumerate(tokens):
        if token.kind != "number":
            continue
        digits = "0" * token.text.startswith(".") + token.text
        before = at(tokens, place - 1)
        if before.kind == "space" and at(tokens, place - 2).kind == "number" and at(tokens, place + 1).text == "/":
            if at(tokens, place - 3).text not in ("^", "**", "/", "-") and at(tokens, place - 3).kind != "command":
                raise CannotRead(f"{tokens[place - 2]} {token}/… may be a sum or a product; write + or *")
        found = _SCIENTIFIC.fullmatch(digits)
        power = f"{found[1]} * 10^{{{found[2]}}}".removeprefix("1 * ") if found else ""
        out[place] = Token("group", "(", (Token("kept", power),)) if found else Token("number", digits)
    return out


def _with_entrywise_signs(tokens: Sequence[Token]) -> list[Token]:
    """The reader divides entry by entry, and raises a vector so. Only for a square matrix do the powers differ."""
    plain = {"./": Token("sign", "/"), ".^": Token("sign", "^"), ".'": _TRANSPOSE}
    return [plain.get(token.text, token) for token in tokens]


def _prime(tokens: Sequence[Token], place: int, primed: Collection[str]) -> Token:
    """A transpose in x'Ax, x*x' and A'. In ‖x − x'‖ it makes another name, and in f'(x) a derivative."""
    name, following = at(tokens, place - 1), at(tokens, past_space(tokens, place + 1))
    before = at(tokens, past_space(tokens, place - 2, -1))
    is_derivative = following.text == "'" or name.text == "'" or (following.is_round and _is_function(name))
    if is_derivative or f"{name}'".lstrip("\\") in primed:
        return tokens[place]
    is_followed = following.text in _TIMES or following.kind in ("word", "group") or following.text[:1].isalpha()
    is_followed = is_followed or (following.kind in ("command", "kept") and following.text[1:2].isalpha())
    is_followed = is_followed and following.text not in (r"\rVert", r"\right", r"\rvert", r"\rangle")
    is_matrix = name.kind in ("group", "kept") or name.text.lstrip("\\")[:1].isupper() or name.text[-1:].isupper()
    if is_followed or is_matrix or before.text in _TIMES:
        return _TRANSPOSE
    if before.kind == "word" or (name.kind == "word" and len(name.text) == 2):
        raise CannotRead(f"the prime on {name} may be a transpose or part of a name; write ^T, or another letter")
    return tokens[place]


def _is_function(name: Token) -> bool:
    return name.text.lstrip("\\") in ("f", "g", "h", "sigma", "phi", "psi", "ell", "σ", "φ")
