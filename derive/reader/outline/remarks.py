"""What the prose says of a bare letter in words that are not read. It may be an operator, or move with another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from derive.reader.meaning.ranks import is_capital
from derive.reader.meaning.scope import Remark, Scope
from derive.reader.outline.letters import chains_of
from derive.reader.prose.affirming import Frame
from derive.reader.source.document import Formula
from derive.reader.syntax.lexeme import Lexeme, walk

# These are over the parts of speech before the letter, or after it.
_OBJECT = re.compile("(?:[psPWC]|V(?=d))[dux]*[ANKZ?V]*(?:S[,&]+)*$")
_SUBJECT = re.compile("d[ANK?V]+p[dANK?V]+")  # "the number of steps"
_NAMED = re.compile("[?V][NK]?$")
_STANDS_FOR = re.compile("[Yv]Ss$")  # "we use V for"
_LIKEWISE = re.compile("&kld[ANK?]{1,2}$")  # "and so does the rate"
_OWN_CLAUSE = re.compile("(?:[,&]+S)*+(?P<words>(?:,w)?(?:(?!&[dS]|&?k)[^,;:DR])*)")
_ACTS = re.compile(
    "(?:,w)?(?:p[dANK?V]+?)?[lvm]*(?:V|[cC]?[dv]*f(?![dANK]*S)|[cC][lv]*[?G]|\\?[pP]|(?<=[lvm])\\?)"
)  # "decays", "is recomputed"
_MARKED = re.compile(r"\\d?dot\{(.*)\}")


def remarked(scope: Scope, formula: Formula, frame: Frame, later: Sequence[Formula]) -> Scope:
    """`later` are the formulas after this one."""
    sides = [side for chain in chains_of(formula, scope)[0] for side in (*chain.before, *chain.sides) if side]
    found = {name: Remark(scope.now, has_rate=True) for side in sides for name in _with_rates(list(walk(side.lexemes)))}
    clause = _OWN_CLAUSE.match(frame.after)
    assert clause
    is_bare = not formula.display and all(len(side.lexemes) == 1 for side in sides) and len(sides) == 1
    if is_bare and (
        re.search("[?VfG]|^[cC]", clause["words"])
        or (_NAMED.search(frame.before) and is_capital(sides[0].lexemes[0].text))
        or _STANDS_FOR.search(f"{frame.before}S{frame.after[:1]}")
    ):
        is_subject = bool(_SUBJECT.fullmatch(frame.before)) or not _OBJECT.search(frame.before)
        is_subject &= not re.match("[lvcC]*nf", clause["words"])
        named = later[clause[0].count("S") - clause["words"].count("S") : clause[0].count("S")] if is_subject else ()
        found[sides[0].lexemes[0].text] = Remark(
            scope.now,
            is_named=True,
            acts=bool(_LIKEWISE.search(frame.before) or (is_subject and _ACTS.match(clause["words"]))),
            letters=frozenset(token.text for own in named for token in own.tokens),
        )
    found = {name: own.joined(scope.remarks.get(name)) for name, own in found.items()}
    return replace(scope, remarks={**scope.remarks, **found}) if found else scope


def _with_rates(lexemes: Sequence[Lexeme]) -> Iterator[str]:
    """The letters that are written with a dot, or the small ones with a prime."""
    yield from (marked[1] for lexeme in lexemes if (marked := _MARKED.fullmatch(lexeme.text)))
    yield from (own.text for own, mark in pairwise(lexemes) if mark.is_sign("'") and own.text.islower())
