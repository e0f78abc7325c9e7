"""What is said of a statement's letters beside it or after it: (x > 0), (u = x²), or "holds for complex z"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from derive.language.expr import Kind
from derive.language.statements import Quality
from derive.reader.meaning.origins import Origin, Passage
from derive.reader.meaning.scope import Declaration, Definition, Remark, Scope
from derive.reader.outline import declarations, remarks
from derive.reader.outline.declaring import Declaring
from derive.reader.outline.letters import roles_for
from derive.reader.outline.roles import INEQUALITIES
from derive.reader.outline.signs import ARITHMETIC
from derive.reader.prose.affirming import Doubt
from derive.reader.prose.grammar import Lead, Sentence
from derive.reader.prose.lexicon import INLINE, UNREAD_TRAITS, Trait, words_in
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.lexeme import walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree

_CONDITIONING = re.compile("[tasi][tasid&,]*")  # parts of speech: "for all", "if"
_REACHING_ZERO = frozenset({Quality.NONNEGATIVE, Trait.NEGATIVE, Trait.BOUNDED, Trait.RANGED})
_FROM_ZERO = (Kind.COUNT, Kind.INTEGER)


def with_asides(scope: Scope, found: Sequence[Chain], sentence: Passage) -> Scope:
    """Beside several statements, a range may be meant for any one of them, and so is only a guess."""
    is_shared = sum(bool(chain.relations) for chain in found) > 1
    origin = replace(scope.now, passage=sentence, is_guess=is_shared)
    asides = found[0].asides if found else []
    for aside in asides:
        words = Sentence(words_in(" ".join(f"{chain.lead} {chain.tail}" for chain in aside)))
        is_plain = _is_a_condition(scope, aside, words.parts)
        for chain in (own for own in aside if own.relations):
            scope = _with_relation(scope, chain, origin if is_plain else replace(origin, is_guess=True))
    for chains in (found, *asides):
        scope = _with_words(scope, chains, origin)
    return scope


def _is_a_condition(scope: Scope, aside: Sequence[Chain], words: str) -> bool:
    """And no reason, which may be the very slip. With no "if" or "for", that needs letters with no range so far."""
    if any(chain.implied for chain in aside):
        return False
    if words:
        return bool(_CONDITIONING.fullmatch(words))
    letters = {own.text for chain in aside for side in chain.sides if side for own in walk(side.lexemes)}
    known = {key.partition("_")[0] for key, said in scope.declarations.items() if said.origin.reaches(scope.now)}
    known.update(scope.definitions, *(bound.letters for bound in scope.bounds if bound.origin.reaches(scope.now)))
    return letters.isdisjoint(known)


def widened(scope: Scope, later: Scope) -> Scope:
    """With what the rest of its sentence adds to what a letter may be. What narrows one may be a conclusion."""
    said = {key: own for key, own in later.declarations.items() if own is not scope.declarations.get(key)}
    wider = {key: _widened(scope.declarations.get(key), own, scope.now) for key, own in said.items()}
    moving = {key: origin for key, origin in later.relations.items() if key[0] is Trait.DEPENDENT}
    declared = {**scope.declarations, **{key: own for key, own in wider.items() if own}}
    is_other_field = {sign for sign, _ in later.signs - scope.signs}.issuperset(ARITHMETIC)  # "holds on ℂ"
    signs = later.signs if is_other_field else scope.signs
    relations = {**moving, **scope.relations}
    wide = replace(scope, declarations=declared, relations=relations, remarks=_later_remarks(scope, later), signs=signs)
    for law in (own for key, own in later.laws.items() if key not in scope.laws):
        wide = declarations.describe(wide, law.variables[0], Trait.RANDOM, scope.now)
    return wide


def _later_remarks(scope: Scope, later: Scope) -> dict[str, Remark]:
    """Another sentence about a letter that is known already does not name it anew."""

    def is_known(key: str, remark: Remark) -> bool:
        is_met = key in scope.used or key in scope.declarations or key in scope.remarks
        return is_met and scope.now.precedes(remark.origin)

    named = {key for key, own in scope.remarks.items() if own.is_named and own.origin.is_close(scope.now)}
    return {
        key: replace(own, is_named=key in named) if is_known(key, own) else own for key, own in later.remarks.items()
    }


def _widened(old: Declaration | None, new: Declaration, now: Origin) -> Declaration | None:
    old = old if old and old.origin.reaches(now) else Declaration(now, new.bold)
    added = new.traits.keys() - old.traits.keys()
    traits = [*added & {Trait.COMPLEX, Trait.FOREIGN, Trait.INFINITE, Trait.TENSOR, Trait.RANDOM}]
    traits += [Trait.RANGED] * bool(added & _REACHING_ZERO or (new.kind in _FROM_ZERO and new.kind is not old.kind))
    if old.rank is None and new.rank:
        old = replace(old, rank=new.rank, firm=new.firm, sizes=new.sizes)
    elif not traits:
        return None
    return replace(old, traits={**old.traits, **dict.fromkeys(traits, now)})


def _with_relation(scope: Scope, chain: Chain, origin: Origin) -> Scope:
    """An equation may be only a reason that is recalled. It defines nothing, but ties a name to its other letters."""
    roles = roles_for(scope, [chain])
    phrases = [Phrase.of(side, roles) if side else None for side in chain.sides]
    declaring = Declaring(scope, origin, Lead.CASE, roles, chain, phrases, None, is_said=False)
    if declared := declaring.membership(phrases[1]) if chain.comparisons == ["∈"] else declaring.declared():
        return declared
    name, value = (phrase and phrase.tree for phrase in phrases[:2])
    if name and value and name.kind == "name" and chain.comparisons[0] in ("=", ":=", "≡"):
        if value.letters:
            return remarks.tied(scope, name, value.letters)
        unsure = replace(origin, doubt=Doubt.LIMITED)  # the value may spoil a link, but confirms none
        return declarations.with_definition(scope, Definition(name, Phrase.fixed(value), unsure, {}, weak=True))
    # With a letter on both sides, a bound is a lemma that is cited, and may be false.
    if name and value and chain.comparisons[0] in (*INEQUALITIES, "!=") and name.letters.isdisjoint(value.letters):
        return declaring.with_bounds(scope, [(name, chain.comparisons[0], value)])
    return scope


def _with_words(scope: Scope, chains: Sequence[Chain], origin: Origin) -> Scope:
    """The words inside a formula are a sentence, whose symbols are the names that stand alone between them."""
    text, subjects = "", defaultdict[int, list[Tree]](list)  # the words may hold the character that marks a symbol
    for chain in chains if any(own.lead or own.tail for own in chains) else ():
        if chain.relations:
            text += ";"
            continue
        sides = [side for side in (*chain.before, *chain.sides) if side and len(side.lexemes) < 3]
        trees = (Phrase.of(side, roles_for(scope, [])).tree for side in sides)
        text += f" {chain.lead} "
        subjects[len(text)] = [tree for tree in trees if tree and tree.kind == "name"]
        text += f"{INLINE} {chain.tail}"
    sentence = Sentence(words_in(text))
    is_plain = sentence.is_read and "k" not in sentence.parts and not any(chain.implied for chain in chains)
    for mention in sentence.mentions():
        said = origin if is_plain and mention.is_stated else replace(origin, is_guess=True)
        if mention.trait is Trait.DEPENDENT:
            others = [name for at in mention.others for name in subjects[at]]
            scope = declarations.related(scope, Trait.DEPENDENT, subjects[mention.subject], others, said)
        for name in subjects[mention.subject] if mention.trait not in UNREAD_TRAITS else ():
            scope = declarations.describe(scope, name, mention.trait, said, negated=mention.negated)
    return scope
