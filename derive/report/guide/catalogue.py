"""Translations, from a gettext catalogue. A sentence that it lacks stays in English."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

CHINESE_CATALOGUE = Path(__file__).with_name("zh_Hans.po")
# Contexts for words that mean one thing in a figure or a formula, and another in prose.
FIGURE, FORMULA = "figure", "formula"
FORMULA_WORDS = re.compile(r"(?<=\\text\{)[^{}]*(?=\})")
FIGURE_WORDS = re.compile(r"(<text[^>]*>)([^<]+)(?=</text>)")


def N_(text: str) -> str:
    """Marks text for the catalogue. It is translated where it is shown."""
    return text


# The judge builds its reasons from parts, and they are translated part by part.
REASONS = (
    N_("Proved for all sizes (%(method)s); %(agreement)s."),
    N_("It rests on %(theorem)s; %(agreement)s."),
    N_("No proof was found; %(agreement)s."),
    N_("%(count)s random trials agree"),
    N_("%(count)s random trials at several sizes agree"),
    N_("An index is out of range in %(formula)s."),
    N_("The shapes clash: %(clash)s."),
    N_("cannot multiply a %(first)s by a %(second)s"),
    N_("cannot compare a %(first)s and a %(second)s"),
    N_("a trace needs a square matrix, not a %(shape)s"),
    N_("%(value)s with probability %(chance)s; %(others)s"),
    N_("%(value)s with probability %(chance)s"),
    N_("row (%(sizes)s)"),
    N_("column (%(sizes)s)"),
    N_("matrix (%(sizes)s)"),
)


class Message(NamedTuple):
    text: str
    context: str | None = None


@dataclass(frozen=True)
class Catalogue:
    """With no entries, it is the catalogue of English."""

    entries: Mapping[Message, str] = field(default_factory=dict)

    def gettext(self, text: str) -> str:
        return self.entries.get(Message(text), text)

    def pgettext(self, context: str, text: str) -> str:
        return self.entries.get(Message(text, context), text)

    def reason(self, text: str) -> str:
        pattern, parts = _taken_apart(text)
        if not parts:
            return self.gettext(text)
        return self.gettext(pattern) % {name: self.reason(part) for name, part in parts.items()}

    def formula(self, latex: str) -> str:
        return FORMULA_WORDS.sub(lambda words: self.pgettext(FORMULA, words[0]), latex)

    def figure(self, svg: str) -> str:
        """A figure is drawn once for all editions, with its labels as text."""
        return FIGURE_WORDS.sub(lambda found: found[1] + escape(self.pgettext(FIGURE, unescape(found[2]))), svg)


def phrases(reason: str) -> Iterator[str]:
    """The parts of a reason that no pattern takes apart."""
    _, parts = _taken_apart(reason)
    yield from (phrase for part in parts.values() for phrase in phrases(part)) if parts else [reason]


@cache
def _taken_apart(reason: str) -> tuple[str, dict[str, str]]:
    for pattern in REASONS:
        if found := re.fullmatch(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.+?)", re.escape(pattern)), reason):
            return pattern, found.groupdict()
    return reason, {}


def read_catalogue(path: Path) -> Catalogue:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        translated = [each for each in read_po(file) if each.id and each.string and not each.fuzzy]
    return Catalogue({Message(str(each.id), each.context): str(each.string) for each in translated})
