"""How far each sentence stands behind its formulas, and how it bears on the sentences before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from derive.reader.meaning.scope import Origin, Quantifiers
from derive.reader.prose.affirming import Frame
from derive.reader.prose.context import Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.parts import parts_of
from derive.reader.syntax.chains import Chain

_RECALLED = 2  # sentences with formulas, which "this assumption" may point back to
_NEIGHBOURS = 4  # chains on each side


@dataclass(frozen=True)
class Stance:
    """That of one formula. The fields after its frame are those of `Origin`."""

    frame: Frame
    sentence: Quantifiers
    withdrawn: frozenset[Quantifiers | None]
    resumed: Quantifiers | None

    def taken(self, origin: Origin) -> Origin:
        doubt = self.frame.doubt()
        return replace(origin, doubt=doubt, sentence=self.sentence, withdrawn=self.withdrawn, resumed=self.resumed)


class Thread:
    """The sentences of one section so far."""

    def __init__(self) -> None:
        self._sentences: list[Quantifiers] = []
        self._withdrawn: frozenset[Quantifiers | None] = frozenset()

    def stances(self, text: Text, start: int, end: int) -> Iterator[Stance]:
        """For each formula of the next sentence."""
        words, own = text.text[start:end], Quantifiers()
        if self._sentences and (Cue.WITHDRAWS.within(words) or Cue.DISOWNS.within(words)):
            self._withdrawn |= set(self._sentences[-_RECALLED:])
        resumed = self._sentences[-1] if self._sentences and Cue.RESUMES.within(words) else None
        self._sentences += [own] if text.formulas_between(start, end) else []
        return (Stance(frame, own, self._withdrawn, resumed) for frame in text.frames(start, end))


def frame_of(chain: Chain, found: Sequence[Chain], frame: Frame) -> Frame:
    """That of one chain of a formula, with the words and the chains that share its row."""
    at = next(at for at, own in enumerate(found) if own is chain)
    earlier = [own for own in found[max(0, at - _NEIGHBOURS) : at] if own.row == chain.row]
    later = [own for own in found[at + 1 : at + 1 + _NEIGHBOURS] if own.row == chain.row or own.lead == "or"]
    leads = [parts_of(own.lead) or "," for own in (*earlier, chain, *later)]
    before, after = "S".join(leads[: len(earlier) + 1]), "".join(f"{lead}S" for lead in leads[len(earlier) + 1 :])
    return frame.within(before.lstrip(","), after + parts_of((chain, *later)[-1].tail))
