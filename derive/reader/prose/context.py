"""The words before and after each formula."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from derive.reader.prose.cues import DISPLAY, INLINE, SIZE, SIZE_SUFFIX, Cue
from derive.reader.source.document import Formula, Heading, Prose

_MARKUP = re.compile(
    r"\]\([^)\n]{0,300}\)|https?://\S+|</?\w+[^<>\n]{0,200}>|\\(?:label|ref|eqref|cite|begin|end)\{[^}\n]{0,80}\}"
    r"|\\[a-zA-Z]+|:\w+:|[*_`\[\]{}~\ue000-\ue002]"
)
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\beq)[.!?](?=\s|$)|[。！？]|\n\s*\n|\n\s*(?:[-+]|\d+\.)\s", re.IGNORECASE)
_NUMERAL = re.compile(r"[-+±]?[01]")
_SIZE = re.compile(r"[\w()+']{1,7}×[\w()+']{1,7}")
_REACH = 400  # characters of prose that can bear on a formula


@dataclass(frozen=True)
class Context:
    """`lead` is the sentence before a formula, `since` all prose since the last display, `sequel` what follows."""

    lead: str = ""
    since: str = ""
    sequel: str = ""
    heading: str = ""

    @property
    def around(self) -> str:
        return f"{self.since} {self.lead} {self.sequel}"

    def objection(self) -> str | None:
        """Words that disown the formula, or say that it is only approximate."""
        afterwards = _SENTENCE_END.split(self.sequel.lstrip(" \n.,。，"))[0]
        points_back = Cue.POINTS_BACK.within(afterwards[:24]) and not Cue.LEADS_ON.within(afterwards[-12:])
        return (
            Cue.DISOWNS.within(f"{self.heading} {self.lead}")
            or (points_back and Cue.DISOWNS.within(afterwards))
            or Cue.APPROXIMATES.within(self.lead)
        )

    def restriction(self) -> str | None:
        """A clause that limits the formula to a case, in words alone."""
        for found in Cue.RESTRICTS.value.finditer(self.lead):
            clause = re.split(r"[,，:：;；]", self.lead[found.start() :])[0]
            if INLINE not in clause and len(clause.strip()) > len(found[0]):
                return clause.strip()
        return None

    def imposes(self) -> bool:
        """Whether the last words before the formula make it a condition."""
        return self._ends_with(Cue.IMPOSES)

    def opens_case(self) -> bool:
        """Whether they make it a condition for the moment only, as "if" does."""
        return self._ends_with(Cue.IS_A_CASE)

    def _ends_with(self, cue: Cue) -> bool:
        ending = re.sub(
            rf"(?:\bthat|\bwe have|{INLINE}\s*(?:,?\s*and|且|和)|\bis|[\s:：,，为有])*$", "", self.lead[-80:]
        )
        return any(found.end() == len(ending) for found in cue.value.finditer(ending))


class Text:
    """A stretch of a note as one string, in which each formula is a single character."""

    def __init__(self, blocks: Sequence[Prose | Formula], heading: Heading | None) -> None:
        self.heading = heading.text if heading else ""
        self.formulas: list[Formula] = []
        self.places: list[int] = []
        pieces: list[str] = []
        length = 0
        for block, following in zip(blocks, (*blocks[1:], None), strict=False):
            piece = _MARKUP.sub(" ", block.text) if isinstance(block, Prose) else _stand_in(block, following)
            if isinstance(block, Formula):
                self.formulas.append(block)
                self.places.append(length)
            pieces.append(piece)
            length += len(piece)
        # Blank lines round a display do not end its sentence.
        self.text = re.sub(
            rf"(?<!\s)\s++(?={DISPLAY})|(?<={DISPLAY})\s+", lambda gap: " " * len(gap[0]), "".join(pieces)
        )
        self.ends = [0, *(found.end() for found in _SENTENCE_END.finditer(self.text)), len(self.text)]

    def formula_at(self, place: int) -> int:
        return bisect_right(self.places, place) - 1

    def formulas_between(self, start: int, end: int) -> range:
        return range(bisect_left(self.places, start), bisect_left(self.places, end))

    def sentence_round(self, place: int) -> tuple[int, int]:
        at = min(bisect_right(self.ends, place), len(self.ends) - 1)
        return max(self.ends[at - 1], place - _REACH), min(self.ends[at], place + _REACH)

    def context(self, number: int) -> Context:
        place = self.places[number]
        before = self.text[max(0, place - _REACH) : place]
        since = before.rstrip(f" \n.{DISPLAY}").rpartition(DISPLAY)[2]
        sentences = [sentence for sentence in _SENTENCE_END.split(since) if sentence.strip()]
        is_cut_off = not self.formulas[number].display and not _SENTENCE_END.split(before)[-1].strip()
        lead = sentences[-1] if sentences and not is_cut_off else ""
        lead += "." if _SENTENCE_END.search(before.rstrip(f" \n{DISPLAY}")[-3:]) and lead else ""
        sequel = self.text[place + 1 : place + _REACH].lstrip(f" \n.{DISPLAY}" if self.formulas[number].display else "")
        return Context(lead, since, sequel.partition(DISPLAY)[0], self.heading)


def _stand_in(formula: Formula, following: Prose | Formula | None) -> str:
    typed = "".join(token.text for token in formula.tokens[:40]).replace(" ", "")
    typed = typed.replace(r"\times", "×").replace(r"\pm", "±")
    if formula.display:
        return DISPLAY
    if _NUMERAL.fullmatch(typed):
        return typed
    measures = isinstance(following, Prose) and SIZE_SUFFIX.match(following.text)
    return SIZE if _SIZE.fullmatch(typed) or measures else INLINE
