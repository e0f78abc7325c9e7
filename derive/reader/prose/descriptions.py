"""Words that only say what a symbol is, as "x is a logit" and "the logit x" do. They bear on that symbol alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from derive.language.statements import Quality
from derive.reader.prose.cues import words
from derive.reader.prose.exposition import CHINESE, STATEMENT, SYMBOL, UNREAD, Token, kinds_of, telling_tokens
from derive.reader.prose.lexicon import INLINE, Trait, words_in


class Effect(Enum):
    DESCRIBES = auto()  # its symbols may no longer have what was supposed of them
    RECASTS = auto()  # they may no longer have the formulas that they were given
    NAMES = auto()  # it is harmless if its formula defines a new name
    UNREAD = auto()


class Clause(NamedTuple):
    """One that may change something. `formulas` are the places of those that it is about."""

    effect: Effect
    start: int
    end: int
    formulas: tuple[int, ...] = ()


# The patterns are over the kinds of `exposition`.
FREE = "[?aAKNTRCLBG]"
NO_VERB = r"(?![aAK]*[NRC]+\?)"  # an unknown word after a noun may be one
_SUBJECTS = "(?P<subjects>[SEF](?:[,&]+[SEF])*)"
_ENDS = f"(?=,|$|t[SEF]|&(?:[tw]|d?{FREE}*[SE][cHd]|(?:d{FREE}*)?[SE](?:,|$)|[EFD]))"
_PREDICATION = re.compile(
    rf"(?:^|(?<=[,&yW])|(?<=[SEFc])(?=t))(?P<verb>w?tb?|z)?y?[dr]?{NO_VERB}(?P<before>{FREE}{{0,3}}?){_SUBJECTS}"
    rf"(?:U?(?P<copula>[cH]|(?<=t.)[fzt])|(?=[dKZW]))(?P<words>(?!t)[^,D]+?){_ENDS}"
)
_APPOSITION = re.compile(
    rf"(?P<verb>)(?P<copula>)(?:[dU]|(?<=[tfW&])(?=[KNC]|\?E)|^(?=K)){NO_VERB}(?P<before>)(?P<words>{FREE}{{1,3}}){_SUBJECTS}"
)
_ROLE = re.compile("[dr]?[aAK]*[NRCK][CK]?S?(?:(?:[ofi@W]|A[W2]|y?Z)(?:d?[KCN]?S|[EF]))*")
_LABEL = re.compile(f"d?{FREE}{{1,4}}(?:[ofi@]S)?")
_CHINESE_LABEL = re.compile("[?NCRTSK]{1,8}")  # each unknown character is a token
_RECALLS = re.compile(r"(?:\b(?:where|here|with|(?:note|recall|notice) that)|其中|这里)\W*$", re.IGNORECASE)
_GIVES_A_REASON = re.compile(r"(?:\b(?:since|because)|因为|由于)\W*$", re.IGNORECASE)
_NOW = words("now", "现在")
_RANGES = frozenset({Quality.POSITIVE, Quality.NONNEGATIVE, Trait.NEGATIVE})


def take_descriptions(sentence: str, tokens: list[Token]) -> Iterator[Clause]:
    """Each is replaced by one token: a comma for a whole clause, X for "the logit x" and Y for "the logit x = wu"."""
    for pattern in (_PREDICATION, _APPOSITION):
        at = 0
        while found := pattern.search(kinds_of(tokens), at):
            at = found.start() + 1
            if (effects := _effects(sentence, tokens, found)) is not None:
                kind = "," if pattern is _PREDICATION else "Y" if "E" in found["subjects"] else "X"
                whole = Token(kind, tokens[found.start()].start, tokens[found.end() - 1].end)
                subjects = tuple(own.start for own in tokens[slice(*found.span("subjects"))] if own.kind in "SE")
                yield from (Clause(effect, whole.start, whole.end - 1, subjects) for effect in effects)
                tokens[slice(*found.span())] = [whole]


def _effects(sentence: str, tokens: Sequence[Token], found: re.Match[str]) -> list[Effect] | None:
    """None if the words say more than what their symbols are."""
    said, kinds, start = tokens[slice(*found.span("words"))], found["words"], tokens[found.start()].start
    if kinds in ("F", "S") and "E" not in found["subjects"]:
        return [Effect.DESCRIBES, Effect.RECASTS]
    text = re.sub(f"[{SYMBOL}{STATEMENT}]", INLINE, sentence[said[0].start : said[-1].end])
    lexical = words_in(text)
    is_read = not re.search("(?<![W&H])T", f"{found['copula']}{kinds}") and all(
        word.part in "ANdpSZ&hlfew" for word in lexical
    )
    is_read |= bool(re.fullmatch("ZS|K[K&]*", kinds))
    if not is_read and (
        "F" in found["subjects"] or (found["copula"] is None and found["subjects"][-1] + kinds[0] != "Sd")
    ):
        return None
    is_role = is_read or bool(_ROLE.fullmatch(kinds))
    if not (is_role or (_CHINESE_LABEL if CHINESE.search(text) else _LABEL).fullmatch(kinds)):
        return None
    is_role &= not re.search("[?T]", found["before"])
    if "E" in found["subjects"]:
        return [] if is_role else [Effect.NAMES]
    if _NOW.search(sentence, 0, said[-1].end):
        return [Effect.DESCRIBES, Effect.RECASTS]
    if (found["verb"] == "z" or _GIVES_A_REASON.search(sentence, 0, start)) and UNREAD not in kinds:
        return []
    is_apposed = is_role and found.re is _APPOSITION
    is_gloss = is_apposed or (is_role and _RECALLS.search(sentence, 0, start))
    has_range = text.endswith("real") or any(own.part == "A" and _RANGES & {*own.traits} for own in lexical)
    return [Effect.DESCRIBES] * (has_range or not (is_read or is_apposed)) + [Effect.RECASTS] * (not is_gloss)


def without_descriptions(sentence: str) -> str:
    tokens = telling_tokens(sentence.replace(INLINE, SYMBOL))
    for found in reversed(list(_PREDICATION.finditer(kinds_of(tokens)))):
        sentence = f"{sentence[: tokens[found.start()].start]}{INLINE}{sentence[tokens[found.end() - 1].end :]}"
    return sentence
