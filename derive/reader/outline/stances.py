"""How far each sentence stands behind its formulas, and how it bears on the sentences before it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from derive.reader.meaning.scope import Bearing, Origin, Quantifiers
from derive.reader.prose.affirming import Frame
from derive.reader.prose.context import BREAK, Text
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
    bearing: Bearing

    def taken(self, origin: Origin) -> Origin:
        return replace(origin, doubt=self.frame.doubt(), sentence=self.sentence, bearing=self.bearing)


class Thread:
    """The sentences of one section so far."""

    def __init__(self) -> None:
        self._sentences: list[Quantifiers] = []
        self._supposing: set[Quantifiers] = set()
        self._bearing = Bearing()
        self._before_list = ""  # the last sentence outside a list

    def stances(self, text: Text, start: int, end: int, *, is_item: bool) -> list[Stance]:
        """For each formula of the next sentence."""
        words, own = text.text[start:end], Quantifiers()
        if not is_item:
            self._before_list = words.strip(f"{BREAK} \n") or self._before_list
        lead_in = parts_of(self._before_list) if is_item and self._before_list.endswith((":", "：")) else ""
        frames = list(text.frames(start, end, lead_in))
        self._bearing = self._after(words, has_setting=bool(frames) and frames[0].has_setting)
        self._sentences += [own] if frames else []
        self._supposing |= {own} if frames and frames[0].is_supposed else set()
        return [Stance(frame, own, self._bearing) for frame in frames]

    def _after(self, words: str, *, has_setting: bool) -> Bearing:
        recalled, retracted, left = self._sentences[-_RECALLED:], self._bearing.retracted, self._bearing.left
        if not recalled:
            return self._bearing
        is_retraction = Cue.RETRACTS.within(words)
        if is_retraction or Cue.CONTRASTS.within(words) or Cue.DISOWNS.within(words):
            left = left.union(recalled)
        elif has_setting:  # what was said of one thing need not hold of the next
            left = left.union(earlier for earlier in recalled if earlier not in self._supposing)
        resumed = recalled[-1] if Cue.RESUMES.within(words) else None
        return Bearing(retracted | {recalled[-1]} if is_retraction else retracted, left, resumed)


def frame_of(chain: Chain, found: Sequence[Chain], frame: Frame) -> Frame:
    """That of one chain of a formula, with the words and the chains that share its row."""
    at = next(at for at, own in enumerate(found) if own is chain)
    earlier = [own for own in found[max(0, at - _NEIGHBOURS) : at] if own.row == chain.row]
    later = [own for own in found[at + 1 : at + 1 + _NEIGHBOURS] if own.row == chain.row or own.lead == "or"]
    leads = [parts_of(own.lead) or "," for own in (*earlier, chain, *later)]
    before, after = "S".join(leads[: len(earlier) + 1]), "".join(f"{lead}S" for lead in leads[len(earlier) + 1 :])
    return frame.within(before.lstrip(","), after + parts_of((chain, *later)[-1].tail))
