"""A symbol that is introduced again, as by "now let x be arbitrary", may no longer have what was said of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from derive.reader.meaning.scope import Scope
from derive.reader.outline.letters import chains_of
from derive.reader.prose.affirming import Frame
from derive.reader.source.document import Formula
from derive.reader.syntax.tree import Tree

# These are over the parts of speech before the symbol, or after it.
_LIST = "(?:S[,&]+)*"
_ANY = re.compile(f"(?:(?P<every>s)|[ta])[lv]*d?u[duANKZ?V]{{0,4}}{_LIST}$")  # "for any matrix", "take an arbitrary"
_LET = re.compile(f"t{_LIST}$")
_IS_ANY = re.compile("(?:[,&]+S)*[lvm]*[cC][lv]*d?u")  # "is arbitrary", "can be any"
_IS_A_THING = re.compile("(?:[,&]+S)*Cd?[AZ?,]*N")  # "be a square matrix"
_NARROWED = re.compile("[,&S]*[sWwhF]")


def freed(scope: Scope, formula: Formula, frame: Frame, subjects: Callable[[], Sequence[Tree]]) -> Scope:
    """The author may still mean the old range, so the old facts stay: they excuse a step, but do not confirm it."""
    quantified, sentence = _ANY.search(frame.before), scope.now.sentence
    is_let = _LET.search(frame.before) and (_IS_A_THING.match(frame.after) or _is_membership(formula, scope))
    if formula.display or sentence is None or not (quantified or is_let or _IS_ANY.match(frame.after)):
        return scope
    letters = [name.text for name in subjects() if name.is_letter]
    if quantified and quantified["every"] and not _NARROWED.match(frame.after):
        sentence.general.update(letters)
    return replace(scope, freed={**scope.freed, **dict.fromkeys(letters, sentence)})


def _is_membership(formula: Formula, scope: Scope) -> bool:
    return any(chain.comparisons == ["∈"] for chain in chains_of(formula, scope)[0][:1])
