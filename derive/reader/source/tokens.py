"""TeX's tokens, and the undoing of what was escaped for Markdown's sake."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from derive.reader.source.document import Token

_TOKEN = r"(?P<space>\s+)|\\[A-Za-z]+|\\.|."
# `x\_i` is an escaped subscript, but `batch\_size` is one name. `50%` is a percentage, not the start of a comment.
_IN_MARKDOWN = (
    r"(?P<comment>(?<!\d)%[^\n]*)|(?P<entity>&(?:lt|gt|amp);)|\\(?P<bare>\*|(?<![A-Za-z]{2}\\)_|_(?![A-Za-z]{2}))|"
)
_DOUBLED = r"\\(?P<halved>\\[A-Za-z]{2,}|\\[{}|,;!])|(?P<row>\\\\\\\\)|"
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}

TEX = re.compile(_TOKEN, re.DOTALL)
MARKDOWN = re.compile(_IN_MARKDOWN + _TOKEN, re.DOTALL)
DOUBLED_BACKSLASHES = re.compile(_DOUBLED + _IN_MARKDOWN + _TOKEN, re.DOTALL)


def tokenize(text: str, start: int, end: int, spelling: re.Pattern[str]) -> Iterator[Token]:
    for match in spelling.finditer(text, start, end):
        match match.lastgroup:
            case None:
                word = "\\ " if match[0][1:].isspace() else match[0]
            case "space" | "comment":
                word = " "
            case "entity":
                word = _ENTITIES[match[0]]
            case "row":
                word = "\\\\"
            case group:
                word = match[group]
        yield Token(word, *match.span())


class Unreadable(Exception):
    """The message says why a formula cannot be read."""


class Stream:
    """Tokens to be read as TeX reads them, with room to put some back. `reach` is the end of the furthest one taken."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self._tokens = iter(tokens)
        self._waiting: list[Token] = []
        self.reach = 0

    def pop(self) -> Token | None:
        token = self._waiting.pop() if self._waiting else next(self._tokens, None)
        if token:
            self.reach = max(self.reach, token.end)
        return token

    def push(self, tokens: list[Token]) -> None:
        self._waiting.extend(reversed(tokens))

    def take(self) -> Token:
        """The next token that is not a space."""
        while token := self.pop():
            if token.text != " ":
                return token
        raise Unreadable("a macro's argument is missing or never closed")

    def accept(self, text: str) -> bool:
        """Take the next token, past a space, if it is `text`."""
        reach, seen = self.reach, []
        while token := self.pop():
            if token.text == text:
                return True
            seen.append(token)
            if token.text != " " or len(seen) > 2:
                break
        self.push(seen)
        self.reach = reach
        return False

    def argument(self) -> list[Token]:
        token = self.take()
        return self.until("}") if token.text == "{" else [token]

    def optional_argument(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def until(self, closer: str) -> list[Token]:
        """The tokens before the next `closer` that is outside braces."""
        tokens: list[Token] = []
        depth = 0
        while token := self.pop():
            if token.text == closer and depth == 0:
                return tokens
            depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
        raise Unreadable("a macro's argument is missing or never closed")
