"""The scope after what a sentence states in words, of the symbols in its formulas."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from derive.language.statements import Quality
from derive.reader.meaning import decompositions
from derive.reader.meaning.origins import Origin, Passage
from derive.reader.meaning.scope import Scope
from derive.reader.outline import declarations, eigenvalues, lists, minima, named_laws, spaces, ties
from derive.reader.outline.hearing import Hearing
from derive.reader.outline.letters import chains_of, roles_for, subjects_of
from derive.reader.prose.clauses import Clause, Fact, ends_plainly
from derive.reader.prose.context import Text
from derive.reader.prose.grammar import Lead, Mention, Sentence
from derive.reader.prose.lexicon import UNREAD_TRAITS, Trait
from derive.reader.prose.named_laws import NamedLaw
from derive.reader.source.document import Formula
from derive.reader.syntax.chains import Chain
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, number, over

_VALUES = {"0": 0, "zero": 0, "1": 1, "one": 1, "unit": 1}
_RELATING = (Trait.DEPENDENT, Trait.INDEPENDENT, Trait.DESCRIBED, Trait.MEAN, Trait.VARIANCE)
_REGULAR = {Fact.SMOOTH: Trait.SMOOTH, Fact.LIPSCHITZ: Trait.LIPSCHITZ, Fact.CONVEX: Trait.CONVEX}


def with_citations(scope: Scope, stated: Sequence[tuple[Clause, Passage]]) -> Scope:
    """The clauses that name no symbol, as "by the Markov property" does, bear on the formula after them."""
    for clause, passage in stated:
        if not clause.places:
            scope = ties.with_tie(scope, ties.chain([], replace(scope.now, passage=passage)))
    return scope


def with_words(scope: Scope, text: Text, number: int, hearing: Hearing, mood: Lead) -> Scope:
    """Those that formula `number` completes."""
    heard = hearing.formulas[number]
    scope = _with_eigenpair(scope, text, number, heard.start)
    if mood is not Lead.CONCLUDES and ends_plainly(text.text, text.places[number] + 1):
        scope = minima.with_argmin(scope, text.formulas[number], supposed(scope.now, mood, heard.own))
    for mention in heard.mentions:
        for chain, own in lists.shares(scope, text, mention):
            scope = _with_mention(scope, text, heard.sentence, own, chain, supposed(scope.now, mood, heard.own), mood)
    for clause in (clause for clause, _ in hearing.stated[number] if clause.places):
        first = text.formula_at(min(at for places in clause.places.values() for at in places))
        lead = text.context(first, heard.start, heard.sentence).mood
        scope = _with_clause(scope, text, clause, supposed(scope.now, lead, heard.own))
    return scope


def supposed(now: Origin, lead: Lead, sentence: Passage) -> Origin:
    """What is supposed ends with its sentence, if that goes on to use it."""
    is_local = lead in (Lead.CASE, Lead.SUPPOSES, Lead.DOUBTS)
    return replace(now, passage=sentence if is_local else now.passage, is_guess=lead in (Lead.DOUBTS, Lead.DENIES))


def listed_in(formula: Formula, scope: Scope, *, of_equation: bool = True) -> list[Tree]:
    """What a formula in running text is about."""
    found = chains_of(formula, scope)[0][:1]
    return _listed_by(found[0], scope, of_equation=of_equation) if found else []


def _listed_by(chain: Chain, scope: Scope, *, of_equation: bool) -> list[Tree]:
    if not (of_equation or set(chain.comparisons) <= {"∈", "~", ">", ">=", "!="}):
        return []
    sides = subjects_of(chain)
    if [lexeme.kind for side in sides for lexeme in side.lexemes] == ["function"]:
        return [letter(sides[0].lexemes[0].text)]
    roles = roles_for(scope, [])
    return [tree for side in sides if (tree := Phrase.of(side, roles).tree)]


def is_new(formula: Formula, scope: Scope) -> bool:
    return all(name.kind == "name" and not scope.declaration(name) for name in _names(formula, scope))


def _names(formula: Formula, scope: Scope, *, of_equation: bool = True) -> list[Tree]:
    return list(spaces.gathered(listed_in(formula, scope, of_equation=of_equation)))


def _with_eigenpair(scope: Scope, text: Text, number: int, start: int) -> Scope:
    """The formula may be the last of the three in "v is an eigenvector of A with eigenvalue λ"."""
    roles = decompositions.eigenpair(text.text[start : text.places[number] + 1])
    names = [_names(formula, scope) for formula in text.formulas[number - 2 : number + 1]] if roles else []
    if not roles or any(len(own) != 1 for own in names):
        return scope
    return eigenvalues.with_pair(scope, *(names[roles.index(role)][0] for role in ("value", "matrix", "vector")))


def _with_clause(scope: Scope, text: Text, clause: Clause, origin: Origin) -> Scope:
    first, second, given, constant = (
        [tree for at in clause.places.get(part, ()) for tree in _items(text.formulas[text.formula_at(at)], scope)]
        for part in ("first", "second", "given", "constant")
    )
    if isinstance(clause.fact, NamedLaw):
        typed = (clause.words.get("second"), clause.words.get("constant"))
        values = [
            _sole(own) if own else number(_VALUES[said])
            for own, said in zip((second, constant), typed, strict=True)
            if said
        ]
        return named_laws.with_law(scope, clause.fact, first, values, origin, are_apart="apart" in clause.words)
    if clause.fact in _REGULAR and first and constant:
        return declarations.describe(scope, first[0], _REGULAR[clause.fact], origin, size=constant[0])
    if clause.fact in (Fact.EIGENVALUES, Fact.SINGULAR_VALUES):
        listing, are_singular = (
            text.formulas[text.formula_at(clause.places["second"][0])],
            clause.fact is Fact.SINGULAR_VALUES,
        )
        return eigenvalues.with_spectrum(scope, _sole(first), listing, origin, are_singular=are_singular)
    if clause.fact is Fact.ORTHONORMAL:
        return declarations.describe(scope, _sole(first), Quality.ORTHONORMAL, origin)
    if clause.fact is Fact.MINIMISER:
        return minima.with_minimiser(scope, _sole(first), _sole(second), origin)
    if clause.fact is Fact.MUTUAL:
        return ties.with_tie(scope, ties.mutual(first, given, origin))
    if clause.fact is Fact.APART:
        return ties.with_tie(scope, ties.apart(first, second, given, origin))
    return ties.with_tie(scope, ties.chain(first, origin)) if clause.fact is Fact.CHAIN and first else scope


def _sole(items: Sequence[Tree]) -> Tree:
    return items[0] if len(items) == 1 else over("list", *items)


def _items(formula: Formula, scope: Scope) -> list[Tree]:
    """Those of a list, or of a row of arrows. One that is not read stays as a label, and spoils what is said."""
    found, roles = chains_of(formula, scope)[0], roles_for(scope, [])
    sides = [
        side
        for chain in found[:1]
        for side in (*chain.before, *chain.sides[: None if set(chain.comparisons) == {"→"} else 1])
    ]
    return [(side and Phrase.of(side, roles).tree) or over("label") for side in sides] or [over("label")]


def _with_mention(
    scope: Scope, text: Text, sentence: Sentence, mention: Mention, chain: Chain, origin: Origin, lead: Lead
) -> Scope:
    def named(*places: int, of_equation: bool = True) -> list[Tree]:
        formulas = (text.formulas[text.formula_at(at)] for at in places)
        return [tree for formula in formulas for tree in _names(formula, scope, of_equation=of_equation)]

    is_unread = mention.trait in UNREAD_TRAITS
    origin = scope.now if is_unread else replace(origin, is_guess=not mention.is_stated or lead is Lead.DOUBTS)
    # In "β > 0, X ∈ ℝⁿˣⁿ is orthogonal", what comes before the comma is a clause of its own.
    # And in "y = ±1 is binary", the formula says which two values.
    if (mention.is_past_commas and not is_unread) or mention.trait is Quality.BINARY:
        found, _ = chains_of(text.formulas[text.formula_at(mention.subject)], scope)
        origin = replace(origin, is_guess=True) if any(chain.relations for chain in found) else origin
    subjects = list(spaces.gathered(_listed_by(chain, scope, of_equation=not is_unread)))
    others = named(*mention.others)
    if mention.trait is Trait.DESCRIBED:
        others = named(*(word.start for word in sentence.words[:60] if word.part == "S"), of_equation=False)
    if mention.trait in _RELATING and not mention.negated:
        scope = declarations.related(scope, mention.trait, subjects, others, origin)
    size = next(iter(named(mention.size)), None) if mention.size is not None else None
    anew = lead is Lead.INTRODUCES and mention.trait in (Trait.MATRIX, Trait.VECTOR, Trait.SCALAR, Trait.SQUARE)
    for subject in subjects:
        scope = declarations.describe(
            scope, subject, mention.trait, origin, negated=mention.negated, size=size, anew=anew
        )
        if mention.trait in (Trait.MEAN, Trait.VARIANCE) and others and mention.is_stated:
            scope = declarations.name_moment(scope, subject, cast(Trait, mention.trait), others[0])
    return scope
