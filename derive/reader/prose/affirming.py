"""Whether a sentence affirms a formula in it.

Any unknown word may limit a fact, so the patterns list what leaves it standing, and all else is doubt. They are over
the letters of `lexicon` and `parts`. A *piece* is the words between two commas.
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


_REACH = 120  # words on each side, which bounds the work on a sentence that never ends
_FILLER = "(?:[lv&]|kw?)*"  # "and so we know"
_NOUNS = "[dux]?[dANZKe?V]{0,6}"  # "the kernel matrix"
_REASON = "(?:b[dANKM?VS]{1,4}(?=[wl]))"  # "from Lemma 2"
_QUANTIFIED = "(?>[sp][duxANKZ]*S(?:[,&]*S|[psWw][dANK]*S)*|su[NK]*|s[NK]|p[duNZ]*+(?!$))[lvcC]*+"  # "for all i in S"
_KNOWN = f"(?:[lvk&wduANZShWcCeF]|{_QUANTIFIED}|s[duANKZ]*$)*+"

# Before the formula.
_FRONTED = "(?:^|[.,;&k])[lv]*s[duANKZ]*"  # its comma is often left out, as in "for one-hot y the loss is"
_LISTED = re.compile("(?:S(?:[cC][dANZ]*)?[,&]+w?[dANZ]*)+$")  # the earlier members of its list
_HEDGE = re.compile("(?:m[^,:Stab]{0,5}|o[^,:Stabc]{0,3}S?|^x[?N]*c)[,:]?$")  # "we hope that", "one choice is"
_OPENED = re.compile(f"{_FILLER}(?:{_QUANTIFIED})?[tabiRY](?P<rest>[^nmoPB]*)")  # "now suppose the rate is"
_EMBEDS = re.compile(r"[?V]w|l\?|[?N]V$|SI")  # "he says that", "we test", "the loss rewards", "x > 0 implies"
_VERB = f"(?:S?K*(?:&{_NOUNS})?[lv]*(?:(?<!e)[cCF]+|(?<![VK])h)|[lv]*I)[lvw]*"  # "satisfies", "ensures that"
_STATED = re.compile(
    f"{_FILLER}{_REASON}?{_KNOWN}"  # "recall that"
    f"|{_FILLER}w?{_NOUNS}{_VERB}(?:(?:[dux]|(?<=h)){_NOUNS})?"  # "the noise has variance"
    "|[^mon]*SW(?:dMw?)?"  # "we minimise f subject to"
)
_SCENE = re.compile("^[Pps][duANK?V]+,?(?=l[lv]*[ta]|(?<=,)[ta])")  # "in regression, we assume"
_SUBJECT = re.compile(f"{_FILLER}{_REASON}?[wlv]*{_NOUNS}(?<![?N]V)")
_APPOSITION = re.compile("(?:[djhW](?:[A?NKZ]|,A)*[?NK]|Ssx[A?N]*)$")  # "the rate", "for some constant"
_CHOICE = re.compile("(?:[KVx]|pd[?N]+|.tp[dux]*S)[WR]$")  # "the indices with", "the set of x such that"

# After it.
_LIST_ENDS = re.compile("^(?:[,&]+S)+(?=[?VdnmsPi]|C[n?V])")  # what follows is said of each member
_OPEN = re.compile("[^cCwSV]*[mo]|.*o[^A]?[SD]")  # "almost always", "or y > 0"
_VERB_FOLLOWS = re.compile(f"(?:[,&]+{_NOUNS}S)*+[lv]*[cChFW]")
_HARMLESS_END = re.compile(f"[lvANKe]*(?:{_QUANTIFIED}|p[duNZ]+)*+D?")  # "holds for all i"
_HARMLESS_PIECE = re.compile(f"[lv&dANKZ]*(?:{_QUANTIFIED})*D?")
_LIMITS = re.compile("[iPnmB]|s(?![duxANKZ]*S|u?[NK]*$)")  # "near zero", "for small steps"
_JUDGES = re.compile("[cC](?:[?V]|d[A?]*M)")  # "is rare", "is a strong assumption"


@dataclass(frozen=True)
class Frame:
    """The parts of speech before and after one formula of a sentence, which `is_statement` if it has a relation."""

    before: str = ""
    after: str = ""
    is_statement: bool = False
    is_read: bool = False  # it stands in a set phrase, and the rest of its sentence has no unknown word

    @staticmethod
    def of(before: str, after: str) -> Frame:
        """Brackets count as commas, but a gloss such as "(SVD)" before the formula is left out."""
        before, after = before[-_REACH:], after[:_REACH]
        if re.search(f"{_FRONTED}$", before) and after.startswith("d"):
            after = f",{after}"
        before = re.sub(f"({_FRONTED}S)(?=d)", r"\1,", before)
        before = re.sub(r"\([?VANK]*\)", "", before.rpartition(".")[2])
        return Frame(re.sub("[()]", ",", before), re.sub("[()]", ",", after.partition(".")[0]))

    def within(self, before: str, after: str) -> Frame:
        """That of one chain, by the words round it inside the formula."""
        return replace(Frame.of(self.before + before, after + self.after), is_statement=True, is_read=self.is_read)

    @property
    def is_apposed(self) -> bool:
        """Whether a noun names the formula in passing, as in "attained by a unit vector w"."""
        verb = "[lv]*[cCIV?]" if self.is_statement else "[lv]*[cC]"
        return bool(_APPOSITION.search(self.before)) and not re.match(verb, self.after)

    @property
    def is_supposed(self) -> bool:
        return bool(re.match(f"{_FILLER}[taRY]", self.before))

    @property
    def has_setting(self) -> bool:
        """Whether its sentence opens as "For the raw data," does."""
        return bool(re.match("[lv&kB]*[Pps][duxANK]*[?V][^,SDM]*,", self.before))

    @property
    def has_unread_reason(self) -> bool:
        """As in "We symmetrised it, so"."""
        return bool(re.fullmatch("[^SD?V]*[?V][^SD]*,&?k[lvw]*", self.before))

    def doubt(self) -> Doubt:
        clause = re.split("[;D]", self.before)[-1]
        if clause.endswith("S,o"):
            return max(Doubt.LIMITED, self._of_sequel())  # it may mean "in other words"
        leads = {_LISTED.sub("", clause), *([clause] if clause.endswith(",&") else [])}
        doubt = max(min(map(self._of_lead, leads)), self._of_sequel())
        return Doubt.NONE if self.is_read and doubt is Doubt.UNREAD else doubt

    def _of_lead(self, lead: str) -> Doubt:
        if _HEDGE.search(re.sub(r"\?{3,}", "??", lead)):  # each unknown Chinese character is a word
            return Doubt.HEDGED
        *earlier, own = re.split(",|(?<=:)", _SCENE.sub("", lead))
        if joined := re.fullmatch("(.+)(k.*|&[lv]*[ta].*|(?<=S)R.*)", own):  # "so", "and let" and "where" need no comma
            earlier, own = [*earlier, joined[1]], joined[2]
        is_plain = self._is_plain(own) and all(_is_harmless(piece, own) for piece in earlier)
        is_place = own.startswith("R") and earlier and not re.search("[SD]", self.before)  # "at a point, where"
        return Doubt.NONE if is_plain and not (is_place or _CHOICE.search(own)) else Doubt.UNREAD

    def _is_plain(self, own: str) -> bool:
        if (opened := _OPENED.fullmatch(own)) and not _EMBEDS.search(opened["rest"]):
            return True
        return bool((_SUBJECT.fullmatch(own) and _VERB_FOLLOWS.match(self.after)) or _STATED.fullmatch(own))

    def _of_sequel(self) -> Doubt:
        sequel = _LIST_ENDS.sub("", re.split("k(?=.*[SD])|(?<=D)", self.after)[0])
        own, *later = re.split("[,;:]|(?=[&Rb])|^(?=S)", sequel)
        if _OPEN.match(own):
            return Doubt.HEDGED
        doubts = [self._of_predicate(own)]
        for piece in later:
            doubts.append(_of_afterthought(piece))
            if re.search("[SD]", piece) and not re.fullmatch("&?S", piece):
                break
        return max(doubts)

    def _of_predicate(self, own: str) -> Doubt:
        if _HARMLESS_END.fullmatch(own) or self.before.endswith("Y"):
            return Doubt.NONE
        if re.match("[lv]*[iPs]", own):
            return Doubt.LIMITED
        # As in "is the rate", "where λ > 0 controls" and "denote by s ≥ 0 the spread".
        is_named = re.match("[lvu]*[cChFwW]", own) or self.before[-1:] + own[0] in ("RV", "td")
        if self.is_statement and self.before.endswith("R") and re.match("[cC][^nmM]*$", own):
            return Doubt.NONE  # "where λ > 0 is the weight for …" only names it
        is_limited = _LIMITS.search(own) or (self.is_statement and _JUDGES.match(own))
        return Doubt.NONE if is_named and not is_limited else Doubt.UNREAD


def _is_harmless(piece: str, own: str) -> bool:
    """Of a piece before the formula's `own`. It is if it gives a reason, or is a whole clause that sets no scene."""
    if re.match("[lv]*[bta][^mo]*$", piece) or re.fullmatch(f"{_KNOWN}:?", piece):
        return True
    is_means = piece.startswith("G") and own.startswith("l")  # "Combining these, we find"
    is_over = re.match("[lv]*[&ktaRb]", own) or re.fullmatch(f"{_NOUNS}S?[lv]*[cChF].*[^w:]", piece)
    return bool(is_means or is_over) and not re.search("^[lv&]*[PpsB]|[moi]|[?V]w", piece)


def _of_afterthought(piece: str) -> Doubt:
    """Of a piece after the formula's own. A clause with a subject of its own is about something else."""
    if re.match("[lv&]*o", piece):
        return Doubt.LIMITED if re.match("oS", piece) else Doubt.HEDGED
    if _HARMLESS_PIECE.fullmatch(piece):
        return Doubt.NONE
    if re.match("[lv]*m|&[lv]*m.?$", piece):
        return Doubt.HEDGED
    if re.match("[lv]*(?:[iPsp]|B[iPspmn])", piece):
        return Doubt.LIMITED
    is_clause = re.match("[lv]*[&RbtaduxhW]|G[dS]|.*[SD]", piece) or not re.search("^G|[nmBoPiMx]", piece)
    return Doubt.NONE if is_clause else Doubt.UNREAD
