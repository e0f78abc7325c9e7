"""What the prose says of a bare letter in words that are not read. It may be an operator, or move with another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Remark, Scope
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose.affirming import Frame
from derive.reader.source.document import Formula
from derive.reader.syntax.lexeme import Lexeme, walk
from derive.reader.syntax.phrase import Phrase

# These are over the parts of speech before the letter, or after it.
_OBJECT = re.compile("(?:[psPWC]|V(?=d))[dux]*[ANKZ?V]*(?:S[,&]+)*$")
_SUBJECT = re.compile("d[ANK?V]+p[dANK?V]+")  # "the number of steps"
_NAMED = re.compile("[?V][NK]?$")
_STANDS_FOR = re.compile("[Yv]Ss$")  # "we use V for"
_LIKEWISE = re.compile("&kld[ANK?]{1,2}$")  # "and so does the rate"
_SAID_LAST = re.compile("KS[?VKNe]*[cC]$")  # "the gain of layer l is"
_OWN_CLAUSE = re.compile("(?:[,&]+S)*+(?P<words>(?:,w|,(?=d[AN?]+p))?(?:(?!&[dS]|&?k)[^,;:DR])*)")
_ACTS = re.compile(
    "(?:,w)?(?:p[dANK?V]+?)?[lvm]*(?:V|[cC]?[dv]*f(?![dANK]*S)|[cC][lv]*[?G]|\\?[pP]|(?<=[lvm])\\?)"
)  # "decays", "is recomputed"
_MARKED = re.compile(r"\\d?dot\{(.*)\}")


def remarked(scope: Scope, frame: Frame, formulas: Sequence[Formula], number: int) -> Scope:
    """After formula `number` of a section."""
    chains = chains_of(formulas[number], scope)[0]
    sides = [side for chain in chains for side in (*chain.before, *chain.sides) if side]
    found = {name: Remark(scope.now, has_rate=True) for side in sides for name in _with_rates(list(walk(side.lexemes)))}
    is_short = not formulas[number].display and len(sides) == 1 and len(sides[0].lexemes) < 3
    name = Phrase.of(sides[0], roles_for(scope, [])).tree if is_short else None
    stem = name.text if name and name.kind == "name" and not name.indices else None
    stem = sides[0].lexemes[0].text if is_short and len(sides[0].lexemes) == 1 else stem
    if stem and (remark := _remark(scope, stem, frame, formulas, number)):
        found[stem] = remark
    found = {key: own.joined(scope.remarks.get(key)) for key, own in found.items()}
    return replace(scope, remarks={**scope.remarks, **found}) if found else scope


def _remark(scope: Scope, stem: str, frame: Frame, formulas: Sequence[Formula], number: int) -> Remark | None:
    clause = _OWN_CLAUSE.match(frame.after)
    assert clause
    words, is_said_last = clause["words"], bool(_SAID_LAST.search(frame.before))
    is_named = re.search("[?VfG]|^[cC]", words) or _STANDS_FOR.search(f"{frame.before}S{frame.after[:1]}")
    if not (is_named or is_said_last or (is_capital(stem) and _NAMED.search(frame.before))):
        return None
    is_subject = bool(_SUBJECT.fullmatch(frame.before)) or not _OBJECT.search(frame.before)
    is_subject |= words.startswith(",")  # "which varies", "the mean of"
    is_subject &= not re.match("[lvcC]*nf", words)
    end = number + 1 + clause[0].count("S")
    tied = [*formulas[end - words.count("S") : end]] * is_subject + [formulas[number - 1]] * is_said_last
    acts = bool(_LIKEWISE.search(frame.before) or (is_subject and _ACTS.match(words)))
    return Remark(scope.now, True, acts, letters=frozenset(token.text for own in tied for token in own.tokens))


def _with_rates(lexemes: Sequence[Lexeme]) -> Iterator[str]:
    """The letters that are written with a dot, or the small ones with a prime."""
    yield from (marked[1] for lexeme in lexemes if (marked := _MARKED.fullmatch(lexeme.text)))
    yield from (own.text for own, mark in pairwise(lexemes) if mark.is_sign("'") and own.text.islower())
