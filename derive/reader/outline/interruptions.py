"""A fact can be taken back in any words, so it lasts only until a clause that is not read."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from derive.reader.meaning.origins import Stretch
from derive.reader.meaning.scope import Scope
from derive.reader.outline import naming
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose.descriptions import Clause, Effect
from derive.reader.prose.exposition import FORMULAS, SHOWN, STATEMENT, SYMBOL
from derive.reader.prose.lexicon import DISPLAY, INLINE
from derive.reader.prose.narration import clauses_in
from derive.reader.source.document import Formula
from derive.reader.syntax.lexeme import Lexeme, walk
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase

_LONGEST_QUOTE = 50
_SYMBOLS = re.compile(r"x[_']*(?:\([^()]*\))?(?:,(?:x[_']*(?:\([^()]*\))?|[.…]))*")


class _Waiting(NamedTuple):
    place: int
    words: str
    excused_by: Formula | None  # if it defines a new name


class Interruptions:
    """They cut a note into stretches. A section is heard before its formulas are read, so each waits for its place."""

    def __init__(self) -> None:
        self.stretch = Stretch()
        self._waiting: deque[_Waiting] = deque()

    def heading(self, words: str) -> list[Clause]:
        clauses = list(clauses_in(words))
        self.stretch = self.stretch.after(quoted(words, clauses[0])) if clauses else self.stretch
        return clauses

    def hear(self, words: str, start: int, formulas: Mapping[int, Formula], read: Sequence[range]) -> list[Clause]:
        """Of the sentence at `start`. Each formula is keyed by its place in it, and some places are `read` already."""
        marked = list(words)
        for place, formula in formulas.items():
            marked[place] = _stand_in(formula) if words[place] in (INLINE, DISPLAY) else words[place]
        clauses = [
            own
            for own in clauses_in("".join(marked))
            if own.effect is not Effect.UNREAD or not any(own.start in span and own.end in span for span in read)
        ]
        found = [
            _Waiting(start + at, quoted(words, own), None)
            for own in clauses
            if own.effect is Effect.UNREAD
            for at in (own.start, own.end)
        ]
        found += (
            _Waiting(start + own.formulas[0], quoted(words, own), formulas[at])
            for own in clauses
            if own.effect is Effect.NAMES
            for at in own.formulas
        )
        self._waiting += sorted(found, key=lambda own: own.place)
        return clauses

    def pass_to(self, place: int, scope: Scope) -> Stretch:
        while self._waiting and self._waiting[0].place <= place:
            _, words, formula = self._waiting.popleft()
            if not (formula and _defines_new_names(formula, scope)):
                self.stretch = self.stretch.after(words)
        return self.stretch


def quoted(sentence: str, clause: Clause) -> str:
    """Enough of it for its author to find it by."""
    words = " ".join(re.sub(f"[{FORMULAS}]", "…", sentence[clause.start : clause.end + 1]).split())
    return words if len(words) <= _LONGEST_QUOTE else f"{words[:_LONGEST_QUOTE].rsplit(maxsplit=1)[0]} …"


def _stand_in(formula: Formula) -> str:
    lexemes = lex(formula.tokens, frozenset())
    if formula.display:
        return DISPLAY if any(own.is_relation() for own in walk(lexemes)) else SHOWN
    if any(own.is_relation() for own in lexemes):
        return STATEMENT
    shape = "".join(_shape(own) for own in lexemes)
    return SYMBOL if _SYMBOLS.fullmatch(shape) else INLINE


def _shape(lexeme: Lexeme) -> str:
    is_power = lexeme.kind == "sup" and all(own.kind == "number" for own in lexeme.inside)
    is_label = lexeme.kind in ("sub", "sup") and not is_power
    return "_" if is_label else "x" if lexeme.kind == "name" else lexeme.text if lexeme.text in "(),'.…" else "?"


def _defines_new_names(formula: Formula, scope: Scope) -> bool:
    chains, scope = chains_of(formula, scope)
    roles = roles_for(scope, chains)
    for chain in chains:
        head = Phrase.of(chain.sides[0], roles).tree if chain.sides[0] else None
        if len(chain.comparisons) > 1 or not (head and naming.is_name(head)) or naming.has_value(scope, head):
            return False
    return True
