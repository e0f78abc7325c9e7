"""How far each sentence stands behind its formulas, and how it bears on the sentences before it."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive.reader.meaning.origins import Origin, Utterance
from derive.reader.prose.affirming import Doubt, Frame
from derive.reader.prose.context import BREAK, Context, Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.descriptions import Clause, Effect
from derive.reader.prose.law_tails import leaves_the_law
from derive.reader.prose.lexicon import INLINE
from derive.reader.prose.parts import parts_of
from derive.reader.syntax.chains import Chain

_RECALLED = 2  # sentences with formulas, which a contrast may point back to
_NEIGHBOURS = 4  # chains on each side
_MODELS = (["~"], ["⊥"], ["∈"])  # they set things up, as a definition does


class Stance(NamedTuple):
    """That of one formula. Its sentence may describe its symbols, give them a new meaning, or narrow what they are."""

    frame: Frame
    sentence: Utterance
    is_described: bool
    is_revised: bool
    narrowing: list[Cue]


class Thread:
    """The sentences of one section so far."""

    def __init__(self) -> None:
        self.is_list_of_assumptions = False
        self._recalled: deque[tuple[Utterance, Frame]] = deque(maxlen=_RECALLED)  # each with its first frame
        self._ending = ""  # of the last sentence, from the first comma after a formula
        self._before_list = ""  # the last sentence outside a list

    def stances(
        self, text: Text, start: int, end: int, own: Utterance, clauses: Sequence[Clause], *, is_item: bool
    ) -> list[Stance]:
        """For each formula of the next sentence."""
        words = text.text[start:end]
        if not is_item:
            self._before_list = words.strip(f"{BREAK} \n") or self._before_list
        lead_in = parts_of(self._before_list) if is_item and self._before_list.endswith((":", "：")) else ""
        self.is_list_of_assumptions = lead_in.lstrip("lv").startswith("a")
        frames = list(text.frames(start, end, lead_in))
        if self._recalled:
            self._look_back(own, words, has_setting=bool(frames) and frames[0].has_setting)
        self._ending = re.sub("^[^,;，；]*", "", words.partition(INLINE)[2])
        self._recalled.extend((own, frame) for frame in frames[:1])
        effects = {(at, clause.effect) for clause in clauses for at in clause.formulas}
        narrowing = [cue for cue in (Cue.STEADY, Cue.NUMERIC) if cue.within(words)]
        return [
            Stance(frame, own, (at, Effect.DESCRIBES) in effects, (at, Effect.RECASTS) in effects, narrowing)
            for at, frame in zip(text.placed(start, end), frames, strict=True)
        ]

    def _look_back(self, own: Utterance, words: str, *, has_setting: bool) -> None:
        """What was said of one thing need not hold in the next setting, but what was supposed does."""
        last, _ = self._recalled[-1]
        is_retraction = Cue.RETRACTS.within(words)
        is_contrast = is_retraction or any(
            cue.within(f"{self._ending} {words}") for cue in (Cue.CONTRASTS, Cue.DISOWNS)
        )
        for earlier, frame in self._recalled:
            if is_contrast or (has_setting and not frame.is_supposed):
                earlier.left = earlier.left or own
        last.retracted = last.retracted or (own if is_retraction else None)
        own.resumes = last if Cue.RESUMES.within(words) else None


def frame_of(chain: Chain, found: Sequence[Chain], context: Context) -> Frame:
    """That of one chain of a formula, with the words and the chains that share its row."""
    frame, is_inline = context.frame, context.is_inline
    at = next(at for at, own in enumerate(found) if own is chain)
    earlier = [own for own in found[max(0, at - _NEIGHBOURS) : at] if own.row == chain.row]
    later = [own for own in found[at + 1 : at + 1 + _NEIGHBOURS] if own.row == chain.row or own.lead == "or"]
    leads = [parts_of(own.lead) or ("I" if own.implied and is_inline else ",") for own in (*earlier, chain, *later)]
    before, after = "S".join(leads[: len(earlier) + 1]), "".join(f"{lead}S" for lead in leads[len(earlier) + 1 :])
    return frame.within(before.lstrip(","), after + parts_of((chain, *later)[-1].tail))


def _ends_in_a_letter(chain: Chain) -> bool:
    """As N(μ, σ) and N(μ, σ²) do."""
    brackets = [own for own in (chain.sides[1].lexemes if chain.sides[1] else ()) if own.kind == "bracket"]
    inside = brackets[-1].inside if brackets else ()
    kinds = [own.text if own.is_sign(",") else own.kind for own in inside]
    return [kind for kind in kinds if kind not in ("sub", "sup")][-2:] == [",", "name"]


def origin_of(chain: Chain, frame: Frame, context: Context, now: Origin, is_new: Callable[[], bool]) -> Origin:
    """`now` is that of the whole formula, whose subjects may be new."""
    is_disowned = chain.relations and context.disowning()
    doubt = frame.doubt() or (Doubt.UNREAD if is_disowned else Doubt.NONE)
    if chain.comparisons == ["~"] and not leaves_the_law(frame, context, ends_in_a_letter=_ends_in_a_letter(chain)):
        return replace(now, doubt=max(doubt, Doubt.LIMITED))
    if doubt and chain.comparisons == ["~"]:  # a law says something of its letter, however new that is
        return replace(now, doubt=doubt)
    if doubt and frame.is_apposed and is_new():
        return replace(now, doubt=Doubt.UNREAD, is_stipulated=True)
    is_model = chain.comparisons in _MODELS and not frame.has_setting
    return replace(now, doubt=doubt, is_stipulated=is_model and (not context.is_inline or (bool(doubt) and is_new())))
