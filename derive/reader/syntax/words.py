"""Which runs of letters are one name, such as `exp` or `loss`, and which are a product."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from derive.reader.source.document import Token
from derive.reader.syntax.lexeme import Lexeme
from derive.reader.syntax.spellings import CONNECTIVES, FUNCTIONS, WORDS

LONGEST_WORD = 16
_PRONOUNCEABLE = re.compile(r"[A-Za-z](?=[a-z]*[aeiou])[a-z]{3,}|[A-Z][aeiou][a-z]{2,}")


def is_letter(token: Token) -> bool:
    return len(token.text) == 1 and token.text.isascii() and token.text.isalpha()


def word(text: str, start: int, end: int, style: str = "") -> Lexeme:
    if text in FUNCTIONS:
        return Lexeme("function", FUNCTIONS[text], start, end)
    return Lexeme("name", "P" if text in ("Pr", "Prob") else text, start, end, style=style)


def read_letters(run: Sequence[Token], own_words: Collection[str]) -> Iterator[Lexeme]:
    """Cut letters and spaces into names. Text scraped from a page spells a word with spaces, as `d i s t`."""
    at = 0
    while at < len(run):
        if run[at].text == " ":
            at += 1
            continue
        end = next((stop for stop in range(at, len(run)) if run[stop].text == " "), len(run))
        whole = "".join(token.text for token in run[at:end])
        starts_word = at == 0 or run[at - 1].text == " "
        if (
            starts_word
            and whole.lower() in CONNECTIVES
            and whole[1:].islower()
            and (whole != "st" or run[end - 1].end < run[-1].start)
        ):
            yield Lexeme("words", whole, run[at].start, run[end - 1].end)
            at = end
            continue
        length = _known_length(run[at : at + 2 * LONGEST_WORD], own_words)
        if starts_word and length < len(whole) and _is_coined(whole, length):
            length = len(whole)
        text = "".join(token.text for token in run[at : at + length]).replace(" ", "")
        yield word(text, run[at].start, run[at + length - 1].end)
        at += length


def _known_length(run: Sequence[Token], own_words: Collection[str]) -> int:
    typed = "".join(token.text for token in run)
    for length in range(len(typed), 1, -1):
        text = typed[:length]
        letters = text.replace(" ", "")
        spaced = len(letters) > 2 and text == " ".join(letters)
        if (text == letters or spaced) and (letters in FUNCTIONS or letters in WORDS or letters in own_words):
            return length
    return 1


def _is_coined(text: str, known_prefix: int) -> bool:
    """A name that the author made up, such as `score`; but not `abcd`, nor `logab`."""
    in_order = list(text) == sorted(text)
    return bool(_PRONOUNCEABLE.fullmatch(text)) and not in_order and (known_prefix == 1 or len(text) > known_prefix + 2)
