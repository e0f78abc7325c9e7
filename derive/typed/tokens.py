"""A typed line as tokens, with each bracket and what it holds as one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple, cast

Kind = Literal["kept", "command", "number", "word", "space", "sign", "group"]

_TOKEN = re.compile(
    r"(?P<kept>\\(?:text\w*|math(?:rm|it|sf)|mbox|operatorname\*?|begin|end)\s*\{[^{}]*\}|_[A-Za-z]+|_\d+)"
    r"|(?P<command>\\[A-Za-z]+|\\.)"
    r"|(?P<number>(?:\d+(?:\.\d+)?|(?<![\w.)])\.\d+)(?:[eE][-+]?\d+)?)"
    r"|(?P<word>[A-Za-z]+)|(?P<space> +)|(?P<sign>\.?\*\*?|\.[\^/']|.)",
    re.ASCII | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    """A group's `text` is its opening bracket. A `kept` token is LaTeX, a subscript, or something already rewritten."""

    kind: Kind
    text: str
    inside: tuple[Token, ...] = ()

    def __str__(self) -> str:
        return self.text + spelt(self.inside) + _CLOSERS[self.text] if self.kind == "group" else self.text

    @property
    def is_round(self) -> bool:
        return (self.kind, self.text) == ("group", "(")


END = Token("sign", "")


def tokens_of(typed: str) -> list[Token]:
    """A bracket with no partner is a sign, for the reader to complain of."""
    tokens: list[Token] = []
    opened: list[int] = []
    for found in _TOKEN.finditer(typed):
        if opened and found[0] == _CLOSERS[tokens[opened[-1]].text]:
            start = opened.pop()
            tokens[start:] = [Token("group", tokens[start].text, tuple(tokens[start + 1 :]))]
        else:
            opened += [len(tokens)] * (found[0] in _CLOSERS)
            tokens.append(Token(cast(Kind, found.lastgroup), found[0]))
    return tokens


def spelt(tokens: Sequence[Token]) -> str:
    return "".join(map(str, tokens))


def at(tokens: Sequence[Token], place: int) -> Token:
    return tokens[place] if 0 <= place < len(tokens) else END


def past_space(tokens: Sequence[Token], place: int, way: int = 1) -> int:
    return place + way if at(tokens, place).kind == "space" else place
