"""A symbol that is introduced again, as by "now let x be arbitrary", may no longer have what was said of it."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import product

from derive.reader.meaning.scope import Scope, value_of
from derive.reader.outline import naming
from derive.reader.outline.letters import chains_of, roles_for, subjects_of
from derive.reader.outline.stances import Stance
from derive.reader.prose.affirming import Frame
from derive.reader.prose.context import Context
from derive.reader.prose.cues import Cue
from derive.reader.source.document import Formula
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, terms_of

# These are over the parts of speech before the formula, or after it.
_LIST = "(?:S[,&]+)*"
_ANY = re.compile(f"(?:(?P<every>s)|[ta])[lv]*d?u[duANKZ?V]{{0,4}}{_LIST}$")  # "for any matrix", "take an arbitrary"
_OTHER = re.compile(f"[st][dx]?[?n][?ANZ]{{0,3}}(?<=[ANn])(?:{_LIST})$|^[lv,]*s[?n]$")  # "pick new vectors", "for odd"
_EVERY_THING = re.compile("[lv,]*su[dA]*N,[lhk]*")  # "for every matrix,"
_ACTED_ON = re.compile(r"[lv,]*\?S[bW]")  # "scale u by"
_LET = re.compile(f"t{_LIST}$")
_SUPPOSED = re.compile("[tai][lvw]*$")
_IS_ANY = re.compile("(?:[,&]+S)*[lvm]*[cC][lv]*d?u")  # "is arbitrary", "can be any"
_IS_DESCRIBED = re.compile("(?:[,&]+S)*Cd?[AZ,]*[N?]")  # "be a square matrix", "be triangular"
_NARROWED = re.compile("[,&S]*[sWwhF]")


def freed(scope: Scope, formula: Formula, context: Context, stance: Stance) -> Scope:
    """The author may still mean the old range, so the old facts stay: they excuse a step, but do not confirm it."""
    frame, sentence, found = context.frame, scope.now.sentence, chains_of(formula, scope)[0]
    if sentence is None or not found:
        return scope
    names = [name for chain in found if Cue.FOR_ALL.within(chain.lead) for name in _letters(chain, scope)]
    sentence.general.update(names)
    if updated := {name: formula.span for chain in found for name in _updated(chain, scope)}:
        scope = replace(scope, updated={**scope.updated, **updated})
    if _EVERY_THING.fullmatch(frame.before):
        names += (name for tree in _subjects(found[0], scope) for name in tree.letters)
    if not formula.display:
        if _introduces(found[0], frame) or Cue.REGARDLESS.within(context.lead):
            names += (letters := _letters(found[0], scope))
            if (quantified := _ANY.search(frame.before)) and quantified["every"] and not _NARROWED.match(frame.after):
                sentence.general.update(letters)
        if found[0].relations and _SUPPOSED.search(frame.before):
            names += map(value_of, _subjects(found[0], scope))
    if stance.narrowing and not (formula.display or found[0].relations):
        narrowed = dict.fromkeys(product(_stems(found[0], scope), stance.narrowing), scope.now)
        scope = replace(scope, narrowed={**scope.narrowed, **narrowed})
    scope = _spoken_of(scope, found[0], stance)
    return replace(scope, freed={**scope.freed, **dict.fromkeys(names, scope.now)}) if names else scope


def _spoken_of(scope: Scope, chain: Chain, stance: Stance) -> Scope:
    """Words that are not read may contradict what was supposed of a letter, or put another formula in its place."""
    if chain.relations or not (stance.is_described or stance.is_revised):
        return scope
    named = dict.fromkeys(_stems(chain, scope), scope.now)
    described = {**scope.described, **named} if stance.is_described else scope.described
    return replace(
        scope, described=described, revised={**scope.revised, **named} if stance.is_revised else scope.revised
    )


def _updated(chain: Chain, scope: Scope) -> list[str]:
    """The letters that it gives new values, as x ← 2x, x ↦ x + 1, x += 1 and x = x − g do."""
    if not (chain.relations and chain.sides[0] and chain.sides[1]):
        return []
    left, right = ([own.text for own in walk(side.lexemes) if own.kind == "name"] for side in chain.sides[:2] if side)
    arrow, lexemes = chain.comparisons[0], chain.sides[0].lexemes
    if arrow == "←" or (arrow == "=" and lexemes[-1].is_sign("+", "-", "*", "/")):
        return left
    if len(lexemes) > 1 or arrow not in ("=", ":=", "→", "↦") or not {*left} & {*right}:
        return []
    body = Phrase.of(chain.sides[1], roles_for(scope, [])).tree
    is_step = body is not None and any(term.core.key == lexemes[0].text for term in terms_of(body))
    return left if arrow != "=" or is_step else []


def _introduces(chain: Chain, frame: Frame) -> bool:
    if _ANY.search(frame.before) or _OTHER.search(frame.before) or _IS_ANY.match(frame.after):
        return True
    if not chain.relations and _ACTED_ON.match(f"{frame.before}S{frame.after}") and "S" not in frame.before:
        return True
    if chain.comparisons == ["="]:  # "let A = UΛUᵀ be …" only takes the old one apart
        return bool(_LET.search(frame.before)) and not frame.after.startswith("C")
    return bool(_LET.search(frame.before) and (chain.comparisons == ["∈"] or _IS_DESCRIBED.match(frame.after)))


def _subjects(chain: Chain, scope: Scope) -> list[Tree]:
    roles = roles_for(scope, [])
    return [tree for side in subjects_of(chain) if (tree := Phrase.of(side, roles).tree)]


def _stems(chain: Chain, scope: Scope) -> list[str]:
    return [naming.stem(tree).text for tree in _subjects(chain, scope) if naming.is_name(tree)]


def _letters(chain: Chain, scope: Scope) -> list[str]:
    return [tree.text for tree in _subjects(chain, scope) if tree.is_letter]
