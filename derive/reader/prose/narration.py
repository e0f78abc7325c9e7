"""Which clauses of a sentence only narrate a calculation. Any other may change what was said.

Harmless words can add up to a change, as in "we use the difference", so a clause must parse whole. The patterns are
over the kinds of `exposition`, with these for formulas: S a symbol, F another expression, E a relation, D a displayed
relation and Q a displayed expression.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from derive.reader.prose.cues import words
from derive.reader.prose.descriptions import FREE, NO_VERB, Clause, Effect, take_descriptions
from derive.reader.prose.exposition import CHINESE, FORMULAS, SYMBOL, kinds_of, telling_tokens
from derive.reader.prose.lexicon import INLINE, SENTENCES_KEPT

_NAMING = re.compile(rf"w?(?:td?{NO_VERB}{FREE}{{1,4}}(?:oS)?[zbc]?|d?{NO_VERB}{FREE}{{1,4}}(?:oS)?c)[ED]")
_ENDS_IN_A_COLON = re.compile(rf"[:：][^\w:：{FORMULAS}]*$")
_JOINT = re.compile(
    r",|(?<![^,])z(?=[SE])|(?<=[DQ])|(?<=[SEYNCc])(?=t[SEF])|(?<=E)(?=j)|(?<![^,vktjwHuG])y(?![kcj])|[2b](?=[veusOM])|"
    r"(?<=E)m(?=rw)|&(?=[wvekusOMtc])|(?<=[SFE])(?=r[kc])"
)
# Each makes a phrase into one symbol. T may spell a formula, and q is such a formula of a thing.
_REDUCTIONS = [
    (re.compile(phrase), result)
    for phrase, result in (
        ("^[fi][dr]?[aA]*N?C(?=$|w)", ""),
        ("U(?=[SEFY])|(?<=[ve~o])U", ""),
        ("y", "r"),
        ("^r(?=w)|(?<=[suve])U(?=[aA]*[LB])", ""),
        ("l", "L"),
        ("(?<=[LB])a(?![aANRCTLBGSFE])", ""),
        ("(?<=[veNLB])u(?=[ELG])", "b"),
        ("[dr]?A*N?G+[LB]?", "G"),
        ("[dr]?[aA]*[NRC]?[LB]*([LB])", r"\1"),
        ("[dr]?[aA]*N?R+C?", "R"),
        ("[dr]?[aA]*[NR]?TC?", "T"),
        ("[dr]?(?:[aA]*N?C{1,2}|A*N)", "N"),
        ("d[aA]*([SFE])", r"\1"),
        ("([LBGRX])[SE](?![ckj])", r"\1"),
        ("([NRLBGSFE])(?:&[NRLBGSFE])+(?![ckjH])", r"\1"),
        ("To[SFLBTr]", "T"),
        ("To[NRX]", "q"),
        ("([NRLBG])(?:o[NRLBGSFErX])+", r"\1"),
        ("([RLG])oT", r"\1"),
        ("~[NSFrX]|[fi@][SEFYRL]|(?<=[EY])pF|(?<=[RLv])fN|[fW]X|(?<=[NR])@N|[bmWpih@][LBGrEY]|^h[NT]", ""),
    )
]
_THING = "[NRLBSFErX]"
_ACTION = (
    rf"w?H?(?:[ve]+f?(?:{_THING}|T)?|uW?|M[NSr]?|um?[LBrE]+|uG+(?:2{_THING})?|"
    rf"s[LBGrEY]?(?:[2i]{_THING})?|sS(?:[2i][LB])?|"
    r"O(?:o?B(?:b[SF])?|[SF][2m]B|b[SF])?|t[SXrEY]?|H)"
)
_RESULT = "(?:[kjv][NRLB]?|[z2b]|c[ve][z2b]?|c[us]|[cH][NRL]?(?=[ED]|$))"
_SHOWN = "[EYDQ]*"
# These hold where a formula follows in the sentence, and shows what was done.
_LEADING_ON = re.compile(
    rf"[NRLBSFr]?{_SHOWN}|{_ACTION}{_RESULT}?{_SHOWN}|(?:w|[RLBGrEF]|w?[ve]r?)?(?:k|v|[RLB]c)F|[RLB]c[FQ]|"
    rf"[RLBrEF]?{_RESULT}{_SHOWN}|[Gw]k[RL]?{_SHOWN}|Gj[RL]?{_SHOWN}|[NSXYTq](?:[kc]|H[NRT]?|c[ve][zb]?)?[ED]|[NSX](?:c|HL?|k[NR]?)|[NSXT][je]|"
    r"ezN|w?t[NRLT][zbc]?[ED]|w?tS[zbc][ED]|[Wf@]|W[NT][ED]|[RLr]m[RLBGrE]|[LBr]jz[EDQF]"
)
# These hold anywhere.
_ON_ITS_OWN = re.compile(
    rf"[wWfr]?|[NRLBGSFEY]|[EY]W|W[XY]|W[KT][FS]|w?v+f?{_THING}?|w?e[BLr]?|w?MS|"
    r"[wLr]?u[GE]|[Lr]j|LcG|KoN|j|w?t[SEYX]c?|w?tSHY|[RLr]m[LBG]|w?[kvH]?[ED]"
)
_CONCLUDING = re.compile(r"(?:^|,)(?:[bmu]?d?[aA]*(?:G+|\?B)(?:&d?G+)*(?:,|,?w?[Hkv]y?)|w?[vk]d[aA?]{0,2}[BG]),?$")
_LAYS_DOWN = words(
    r"defin\w+|assum\w+|hypothes\w+|equations?|rules?(?<!chain.rule)(?<!product.rule)|law|property", "定义|假设"
)
# Chinese orders its clauses otherwise, so only the company that a word keeps is checked.
_UNSAFE_COMPANY = re.compile(
    r"[?TMKZ]|^(?=.*[NCR]|(?!.*B).*[SFr]).*O|u(?!.*[LlBGE])|s(?!.*[EDk]|$)|^(?=.*F).*s|c(?![EDQ]|$)|t(?![EYDS]|$)|"
    r"[NS]cQ|k[NC]|[NC].*j|j.*[NC]|G[^GkED]"
)
_UNSAFE_ALONE = re.compile("[Oscjk]|u(?!G)|[NC].*e|e.*[NC]")


def clauses_in(sentence: str) -> Iterator[Clause]:
    """Those that may change something."""
    tokens = telling_tokens(sentence)
    yield from take_descriptions(sentence, tokens)
    kinds, is_plain = kinds_of(tokens), _is_plain_chinese if CHINESE.search(sentence) else _is_plain
    joints = [(0, 0), *(joint.span() for joint in _JOINT.finditer(kinds)), (len(kinds), len(kinds))]
    last_shown = len(kinds) if _ENDS_IN_A_COLON.search(sentence) else max(map(kinds.rfind, "EYDQ"))
    for (_, start), (end, _) in pairwise(joints):
        clause = kinds[start:end].strip("&")
        if not is_plain(clause, leads_on=start <= last_shown):
            said = [own for own in tokens[start:end] if own.kind not in "EDQ"]
            named = tuple(own.start for own in tokens[start:end] if own.kind in "ED" and _NAMING.fullmatch(clause))
            yield Clause(Effect.NAMES if named else Effect.UNREAD, said[0].start, said[-1].end - 1, named)


def _is_plain(clause: str, *, leads_on: bool) -> bool:
    before = None
    while clause != before:
        before = clause
        for phrase, result in _REDUCTIONS:
            clause = phrase.sub(result, clause)
    return all(_ON_ITS_OWN.fullmatch(own) or (leads_on and _LEADING_ON.fullmatch(own)) for own in clause.split("&"))


def _is_plain_chinese(clause: str, *, leads_on: bool) -> bool:
    return not _UNSAFE_COMPANY.search(clause) and (leads_on or not _UNSAFE_ALONE.search(clause))


def draws_a_conclusion(lead: str) -> bool:
    """As "by Jensen's inequality," and "we get the bound" do. What holds by definition or by assumption is given."""
    return bool(_CONCLUDING.search(kinds_of(telling_tokens(lead)))) and not _LAYS_DOWN.search(lead)


def only_narrates(sentence: str) -> bool:
    return not any(clauses_in(sentence.replace(INLINE, SYMBOL)))


@lru_cache(SENTENCES_KEPT)
def has_unread_rest(sentence: str) -> bool:
    """Whether it has words that are not read, besides those that describe a symbol by name."""
    return any(clause.effect is Effect.UNREAD for clause in clauses_in(sentence.replace(INLINE, SYMBOL)))
