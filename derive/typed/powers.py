"""How far an exponent or a denominator reaches, where no bracket says."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from derive.reader.expressions import CannotRead
from derive.typed.calls import GREEK, KNOWN
from derive.typed.tokens import Token, at, past_space, spelt, tokens_of

# Whether `base^(inside)` names one of several things, as x^(i) does. It raises `CannotRead` where that is unclear.
IsLabel = Callable[[str, str], bool]

RAISING = ("^", "**")


def with_exponents(tokens: Sequence[Token], is_label: IsLabel) -> list[Token]:
    """Each exponent in braces."""
    out: list[Token] = []
    tokens = list(tokens)
    place = 0
    while place < len(tokens):
        token, start = tokens[place], past_space(tokens, place + 1)
        base = at(out, past_space(out, len(out) - 1, -1))
        found = _exponent(tokens, start) if token.text in RAISING and base.text else None
        if found is None or (token.text == "^" and _is_label(base, tokens[start], is_label)):
            out.append(Token("sign", "^") if token.text == "**" and base.text else token)
            place += 1
            continue
        exponent, end = found
        _require_clear(base, exponent, tokens[end : end + 2], spelt([base, *tokens[place : end + 2]]))
        out.append(Token("kept", f"^{{{exponent}}}"))
        place = end
    return out


def _is_label(base: Token, first: Token, is_label: IsLabel) -> bool:
    inside = spelt(first.inside).strip()
    is_name = base.kind in ("word", "command", "kept") and base.text != "e"
    return first.is_round and is_name and len(inside) == 1 and is_label(base.text, inside)


def _exponent(tokens: list[Token], start: int) -> tuple[str, int] | None:
    """The exponent, and where it ends. Of a run of letters only the first is raised, so the run is split."""
    is_signed = at(tokens, start).text in ("-", "+", "−")
    place = start + is_signed
    first, end = at(tokens, place), place + 1
    is_transpose = first.text in ("T", r"\top") or (first.kind == "word" and first.text[0] == "T")
    if first.kind == "word" and first.text not in KNOWN and len(first.text) > 1:
        tokens[place:end] = [Token("word", first.text[0]), Token("word", first.text[1:])]
    if is_transpose and not is_signed:
        return None
    if first.kind == "word" and first.text in KNOWN - GREEK and at(tokens, end).is_round:
        end += 1
    elif not (first.is_round or first.kind in ("word", "number") or first.text[1:] in GREEK):
        if not (is_signed and first.text.isalpha()) and not (first.kind == "kept" and first.text[0] != "_"):
            return None
    if first.kind != "number" and not is_transpose and is_signed and at(tokens, end).text.startswith("_"):
        end += 1 + (tokens[end].text == "_")
    exponent = spelt(first.inside) if first.is_round and not is_signed else spelt(tokens[start:end])
    if at(tokens, end).text in RAISING and not is_transpose and (upper := _exponent(tokens, end + 1)):
        if first.kind == "number" and tokens[end].text == "^":
            raise CannotRead(f"programs differ on the order of the powers in a^{exponent}^{upper[0]}; add brackets")
        return f"{spelt(tokens[start:end])}^{{{upper[0]}}}", upper[1]
    return exponent, end


def _require_clear(base: Token, exponent: str, after: Sequence[Token], typed: str) -> None:
    """A program reads e^2x as e²·x and x^1/2 as x/2, and nobody who types them means that."""
    following, is_exponential = at(after, 0), base.text == "e" or base.kind == "number"
    is_divided = following.text == "/" and at(after, 1).kind == "number"
    is_glued = following.kind in ("word", "number") or following.text[1:] in GREEK
    is_single = len(tokens_of(exponent)) == 1
    is_bracketed = f"({exponent})" in typed
    reaches = (is_divided and exponent.lstrip("-") == "1") or (
        is_exponential and (is_glued or (is_divided and not is_single))
    )
    if reaches and not is_bracketed:
        more = spelt(after[: 1 + is_divided])
        plain = exponent.replace("{", "").replace("}", "")
        raise CannotRead(
            f"it is unclear where an exponent ends; write {base}^({plain}{more}) or ({base}^{plain}){more}"
        )


def with_denominators(tokens: Sequence[Token]) -> list[Token]:
    """a/b x is (a/b)·x, as in a program. 1/2m is as often 1/(2m) as m/2."""
    out = list(tokens)
    for place, token in enumerate(tokens):
        start = past_space(tokens, place + 1)
        below, end = at(tokens, start), start + 1
        is_letter = below.text.lstrip("\\") in GREEK or (below.kind == "word" and len(below.text) == 1)
        if token.text != "/" or below.text == "d" or not (is_letter or below.kind == "number"):
            continue
        while at(tokens, end).kind == "kept" and tokens[end].text[0] in "^_":
            end += 1
        after = at(tokens, end)
        if below.kind == "number" and end == start + 1 and (after.kind == "word" or after.text[1:] in GREEK):
            raise CannotRead(f"it is unclear where a denominator ends; write …/({below}{after}) or …/{below} * {after}")
        following = at(tokens, end + 1)
        is_factor = following.kind in ("word", "number") or following.is_round or following.text[1:] in GREEK
        if after.kind == "space" and is_factor and following.text not in ("and", "if", "for", "is", "in", "iff"):
            out[end] = Token("sign", " * ")
    return out
