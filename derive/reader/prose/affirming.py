"""Whether a sentence affirms a formula in it, and of which values of a letter.

Any unknown word may limit a fact, so the patterns list what leaves it standing, and all else is doubt. They are over
the letters of `lexicon` and `parts`.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import IntEnum


class Doubt(IntEnum):
    NONE = 0
    UNREAD = 1  # the words may say anything of it
    LIMITED = 2  # a phrase after it says where it holds
    HEDGED = 3  # the words are known to leave it open


_FILLER = "(?:[lv&]|kw?)*"
_NOUNS = "[dux]?[dANZKe?V]{0,6}"
_REASON = "(?:b[dANKM?VS]{1,4}(?=[wl]))"
_QUANTIFIED = r"(?:[sp][duxANKZ]*S(?:[,&]*S|[psWw][dANK]*S)*|su[NK]*|s[NK]|p[duNZ]*+(?!$))[lvcC]*"
_KNOWN = rf"(?:[lvk&wduANZShWcCeF]|{_QUANTIFIED}|s[duANKZ]*$)*"
_OPENED = re.compile(rf"{_FILLER}(?:{_QUANTIFIED})?[tabiR](?P<rest>[^nmoPB]*)")
_EMBEDS = re.compile(r"[?V]w|l\?|[?N]V$|SI")  # "Suppose he says that", "Suppose we test", "Suppose the loss rewards"
_STATED = re.compile(
    rf"{_FILLER}{_REASON}?{_KNOWN}"
    rf"|{_FILLER}w?{_NOUNS}(?:S?(?:&{_NOUNS})?[lv]*(?:[cCF]+|(?<![VK])h)|[lv]*I)[lvw]*(?:(?:[dux]|(?<=h)){_NOUNS})?"
    rf"|[^mon]*SW(?:dMw?)?"
)
_SUBJECT = re.compile(rf"{_FILLER}{_REASON}?[wlv]*{_NOUNS}(?<![?N]V)")
_LISTED = re.compile(r"(?:S(?:[cC][dANZ]*)?[,&]+w?[dANZ]*)+$")
_HEDGE = re.compile(r"(?:m[^,:Stab]{0,5}|o[^,:Stabc]{0,3}S?)[,:]?$")


@dataclass(frozen=True)
class Frame:
    """The parts of speech before and after one formula of a sentence, which `is_statement` if it has a relation."""

    before: str = ""
    after: str = ""
    is_statement: bool = False

    @staticmethod
    def of(before: str, after: str) -> Frame:
        """Brackets count as commas, but a gloss such as "(SVD)" before the formula is left out."""
        before = re.sub(r"\([?VANK]*\)", "", before.rpartition(".")[2])
        return Frame(re.sub("[()]", ",", before), re.sub("[()]", ",", after.partition(".")[0]))

    def within(self, before: str, after: str) -> Frame:
        """That of one chain, by the words round it inside the formula."""
        return replace(Frame.of(self.before + before, after + self.after), is_statement=True)

    def doubt(self) -> Doubt:
        clause = re.split("[;D]", self.before)[-1]
        if clause.endswith("S,o"):
            return max(Doubt.LIMITED, self._of_sequel())  # it may mean "in other words"
        leads = {_LISTED.sub("", clause), *([clause] if clause.endswith(",&") else [])}
        return max(min(map(self._of_lead, leads)), self._of_sequel())

    def _of_lead(self, lead: str) -> Doubt:
        if _HEDGE.search(re.sub(r"\?{3,}", "??", lead)):
            return Doubt.HEDGED
        *earlier, own = re.split(",|(?<=:)", lead)
        if joined := re.fullmatch("(.+)(k.*|&[lv]*[ta].*)", own):
            earlier, own = [*earlier, joined[1]], joined[2]
        is_joined = bool(re.match("[lv]*[&ktaRb]", own))
        is_plain = self._is_plain(own) and all(_is_harmless(piece, is_joined=is_joined) for piece in earlier)
        is_place = own.startswith("R") and earlier and not re.search("[SD]", self.before)  # "at a point, where"
        is_choice = re.search("(?:[KV]|.tp[dux]*S)[WR]$", own)  # "the indices with", "the set of x such that"
        return Doubt.NONE if is_plain and not (is_place or is_choice) else Doubt.UNREAD

    def _is_plain(self, own: str) -> bool:
        """Of the words since the last comma."""
        if (opened := _OPENED.fullmatch(own)) and not _EMBEDS.search(opened["rest"]):
            return True
        is_subject = _SUBJECT.fullmatch(own) and re.match(f"(?:[,&]+{_NOUNS}S)*[lv]*[cChFW]", self.after)
        return bool(is_subject or _STATED.fullmatch(own))

    def _of_sequel(self) -> Doubt:
        sequel = re.sub(
            "^(?:[,&]+S)+(?=[?VdnmsPi]|C[n?V])", "", re.split("k|(?<=D)", self.after)[0]
        )  # it is said of a list
        own, *later = re.split("[,;:]|(?=[&Rb])", sequel)
        if re.match("[^cCwSV]*[mo]|.*o[^A]?[SD]", own):
            return Doubt.HEDGED
        doubts = [self._of_predicate(own)]
        for piece in later if not own.endswith("D") else ():
            doubts.append(_of_afterthought(piece))
            if re.search("[SD]", piece) and not re.fullmatch("&?S", piece):
                break
        return max(doubts)

    def _of_predicate(self, own: str) -> Doubt:
        """Of the words from the formula to the next comma."""
        if re.fullmatch(rf"[lvANKe]*(?:{_QUANTIFIED}|p[duNZ]+)*D?", own):
            return Doubt.NONE
        if re.match("[lv]*[iPs]", own):
            return Doubt.LIMITED
        is_named = re.match("[lvu]*[cChFwW]", own) or (own[0] in "Vd" and self.before.endswith(("R", "t")))
        is_limited = re.search(r"[iPnmB]|s(?![duxANKZ]*S|u?[NK]*$)", own)
        is_judged = self.is_statement and re.match("[cC](?:[?V]|d[A?]*M)", own)  # as in "x > 0 is rare"
        return Doubt.NONE if is_named and not (is_limited or is_judged) else Doubt.UNREAD

    @property
    def is_apposed(self) -> bool:
        """Whether a noun names the formula in passing, as in "attained by a unit vector w"."""
        return bool(re.search("[dhW](?:[A?NKZ]|,A)*[?NK]$", self.before)) and not re.match("[lv]*[cCIV?]", self.after)

    @property
    def is_existential(self) -> bool:
        return bool(re.search("x(?:pd)?[dANK?V]{0,3}$", self.before))

    @property
    def is_universal(self) -> bool:
        return bool(re.search("u[dANK]*$", self.before))

    @property
    def is_narrowed(self) -> bool:
        """As in "i such that", "i with" and "i be the largest"."""
        return bool(re.match("[swWhF]|[cC]d[dAK]*(?:x|[psw].*[?VSx])", self.after))

    @property
    def is_any_member(self) -> bool:
        """Whether an index that stands alone is plainly any of its values: "for all i", "at step t", "the j-th"."""
        if re.search("(?:^|[^?VA])K$", self.before) or self.after.startswith("K"):
            return not re.search("u[dNK]*$", self.before) or not self._is_qualified
        is_introduced = re.search("(?:u[dN]*|[tR])$", self.before)
        return bool(is_introduced) and not self._is_qualified

    @property
    def _is_qualified(self) -> bool:
        return self.is_narrowed or bool(re.match("[pP?AB]", self.after))


def _is_harmless(piece: str, *, is_joined: bool) -> bool:
    """Of the words before an earlier comma. A clause `is_joined` if a word such as "and" sets it off from them."""
    if re.match("[lv]*[bta][^mo]*$", piece) or re.fullmatch(f"{_KNOWN}:?", piece):
        return True
    is_over = is_joined or re.fullmatch(f"{_NOUNS}S?[lv]*[cChF].*[^w:]", piece)
    return bool(is_over) and not re.match("[lv&]*[Ppsi]", piece) and not re.search("[moi]|[?V]w", piece)


def _of_afterthought(piece: str) -> Doubt:
    """Of the words after a later comma. A clause with a subject of its own is about something else."""
    if re.match("[lv&]*o", piece):
        return Doubt.LIMITED if re.match("oS", piece) else Doubt.HEDGED
    if re.fullmatch(rf"[lv&dANKZ]*(?:{_QUANTIFIED})*D?", piece):
        return Doubt.NONE
    if re.match("[lv&]*m", piece):
        return Doubt.HEDGED
    if re.match("[lv]*(?:[iPs]|B[iPspmn])", piece):
        return Doubt.LIMITED
    is_clause = re.match("[lv]*[&RbtaduxhWG]|.*[SD]", piece) or not re.search("^p|[nmBoPiMx]", piece)
    return Doubt.NONE if is_clause else Doubt.UNREAD
