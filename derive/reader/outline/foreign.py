"""A letter is a real number by default. Notation that is not modelled may say that it is none, or that it moves."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, takewhile

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.scope import Definition, Scope
from derive.reader.outline import declarations, number_sets, remarks, spaces
from derive.reader.outline.letters import chains_of, roles_for, subjects_of
from derive.reader.outline.stating import listed_in
from derive.reader.prose.context import Text
from derive.reader.prose.cues import Cue
from derive.reader.prose.grammar import Lead
from derive.reader.prose.lexicon import INLINE, Trait
from derive.reader.prose.parts import parts_of
from derive.reader.prose.quantities import names_a_real_quantity
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import spell
from derive.reader.syntax.lexer import lex
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, over

_PARTS_OF_COMPLEX = frozenset({"Re", "Im", r"\Re", r"\Im"})
_OF_SETS = (r"\mathbb", r"\{", "[", "(", r"\infty", "∞")
_NEAR = 60  # characters, as between "a, b" and "ℝ²ˣ²" in a sentence or a row of a table


def with_notation(scope: Scope, found: Sequence[Chain], mood: Lead) -> Scope:
    """After the chains of a formula, and before any of them is judged."""
    for chains in (found, *(found[0].asides if found else ())):
        for previous, chain in zip((None, *chains), chains, strict=False):
            scope = _with_chain(_reaching_infinity(scope, chain), chain, previous, mood)
    return scope


def with_neighbours(scope: Scope, text: Text, number: int) -> Scope:
    """After formula `number`, with what the words and the formula beside it make of its letters."""
    for step in (_with_noun, _with_operator, _with_bare_set, _with_edge):
        scope = step(scope, text, number)
    return scope


def with_own_sets(scope: Scope, text: Text) -> Scope:
    """Before a section. A plain R is ℝ, and R₊ is ℝ₊, only if it never stands anywhere but after ∈ or by an arrow."""
    found = set(re.findall(r"(?<![\w\\])R\b", text.text))
    for formula in (own for own in text.formulas if any(token.text == "R" for token in own.tokens)):
        lexemes = lex(formula.tokens, scope.words)
        for at in (at for at, own in enumerate(lexemes) if own.text in number_sets.LOOKALIKES):
            end = at + 1 + len(list(takewhile(lambda own: own.kind in ("sub", "sup"), lexemes[at + 1 :])))
            before, after = lexemes[:at][-1:], lexemes[end:][:1]
            is_a_space = any(own.is_relation("∈", "→") for own in before) or any(own.is_relation("→") for own in after)
            is_a_power = any(
                own.kind == "sup" and own.inside[:1] and own.inside[0].kind != "sign" for own in lexemes[at:end]
            )
            found |= set() if is_a_space or is_a_power else {spell(lexemes[at:end])}
    return replace(scope, own_sets=scope.own_sets | found) if found else scope


def _with_noun(scope: Scope, text: Text, number: int) -> Scope:
    if text.formulas[number].display or not names_a_real_quantity(text.text, text.places[number]):
        return scope
    return scope.with_reality(_names_of(listed_in(text.formulas[number], scope)), is_real=True)


def _with_operator(scope: Scope, text: Text, number: int) -> Scope:
    """ "Let D be d/dx" says what D = d/dx does."""
    formula, between = text.formulas[number], text.text[text.places[number - 1] + 1 : text.places[number]]
    if not (number and len(between) < _NEAR and re.fullmatch("[cC]d?[A?N]*", parts_of(between))):
        return scope
    bodies = [Phrase.of(own.sides[0], roles_for(scope, [])) for own in chains_of(formula, scope)[0] if own.sides[0]]
    for body in (own for own in bodies if own.is_cut_short):
        for name in _names_of(listed_in(text.formulas[number - 1], scope)):
            scope = declarations.with_definition(scope, Definition(name, body, scope.now, {}))
    return scope


def _with_bare_set(scope: Scope, text: Text, number: int) -> Scope:
    """A set that stands alone may be where the letters just before it lie, whatever words say so."""
    formula = text.formulas[number]
    if not number or text.places[number] - text.places[number - 1] > _NEAR or formula.display:
        return scope
    sets = listed_in(formula, scope, of_equation=False) if any(own.text in _OF_SETS for own in formula.tokens) else []
    if len(sets) != 1:
        return scope
    names = _names_of(listed_in(text.formulas[number - 1], scope))
    if number_sets.holds_infinity(sets[0]) or number_sets.is_infinite(sets[0]):
        return _marked(scope, names, Trait.INFINITE)
    if sets[0].kind == "set" and number_sets.is_real(sets[0]) and sets[0].parts[:1] and not sets[0].parts[0].letters:
        return _marked(scope, names, Trait.DESCRIBED)
    is_foreign = sets[0].kind == "pow" and len(spaces.dimensions(sets[0].parts[1].core)) > 1
    is_real = sets[0].text.startswith(r"\mathbb") and number_sets.is_real(sets[0])
    return _marked(scope, names) if is_foreign else scope.with_reality(names * is_real, is_real=True)


def _with_edge(scope: Scope, text: Text, number: int) -> Scope:
    """Whatever a sentence about a density says of its parameter, but that it is one, may be where its support ends."""
    formula, place = text.formulas[number], text.places[number]
    typed = {token.text for token in formula.tokens}
    if formula.display or not typed.isdisjoint((*PROBABILITIES, "=", r"\nabla", r"\partial")):
        return scope
    ended = bisect_right(text.ends, place)
    start = text.ends[ended - 1] if ended else 0
    earlier = (text.formulas[at] for at in text.formulas_between(start, place))
    laws = (own for own in earlier if any(token.text in PROBABILITIES for token in own.tokens[:2]))
    for law in (own for each in laws for own in listed_in(each, scope)):
        head, is_interval = law.parts[0] if law.kind == "call" else law, not typed.isdisjoint("([")
        variables = {own.text for own in law.parts[1:2] if law.kind == "call"} or {"x"}
        parameters = law.letters - {head.text, *variables}
        is_introduced = Cue.PARAMETER.within(text.text[start:place].rpartition(INLINE)[2]) and not is_interval
        is_declared = any(own.relations for own in chains_of(formula, scope)[0]) and typed.isdisjoint(variables)
        if head.kind == "name" and typed & parameters and not (is_introduced or is_declared):
            scope = _marked(scope, [head], Trait.RANGED)
    return scope


def _trees(scope: Scope, chain: Chain, sides: Iterable[Side | None]) -> list[Tree]:
    return [tree for side in sides if side and (tree := Phrase.of(side, roles_for(scope, [chain])).tree)]


def _with_chain(scope: Scope, chain: Chain, previous: Chain | None, mood: Lead) -> Scope:
    trees = partial(_trees, scope, chain)
    comparison = chain.comparisons[0] if chain.relations else ""
    if not comparison and (side := chain.sides[0]) and side.lexemes[0].text == "{}":
        return _on_a_curve(scope, trees([side]))
    # An equation for a letter is not always kept as its definition: a = P(X ≤ t) is one for P.
    is_tie = comparison == "∝" or (
        comparison == "=" and mood in (Lead.INTRODUCES, Lead.NONE) and not _may_be_telling(chain)
    )
    if comparison not in ("∈", "other", "→") and not (is_tie or (comparison and _may_be_telling(chain))):
        return scope
    subjects = trees((*chain.before, chain.sides[0]))
    other = next(iter(trees(chain.sides[1:2])), over("label"))
    if comparison == "→" and previous and not previous.relations:
        return _with_signature(scope, _names_of(trees((*previous.before, *previous.sides))), other)
    if is_tie:
        names = [own for own in subjects if own.kind == "name"]
        return _tied(scope, (own for own in names if not spaces.general_entry(own, other)), other.free_letters)
    if comparison in ("∈", "other"):
        listed = [own for own in subjects if own.kind != "name"]
        is_own = any(side and side.spelling in scope.own_sets for side in chain.sides[1:2])
        is_known = not is_own and spaces.element_of(scope.now, other.core) is not None
        is_read = comparison == "other" or is_known
        names = _names_of(listed if is_read else subjects)
        is_entries = bool(listed) and other.kind == "pow" and len(spaces.dimensions(other.parts[1].core)) == 1
        scope = scope if is_read else _tied(scope, names, other.free_letters)
        is_real = number_sets.is_real(other.parts[0] if is_entries else other)
        return scope.with_reality(names, is_real=True) if is_real else _marked(scope, names)
    return _marked(scope, (name for tree in subjects if _is_telling(tree) for name in tree.names if name.is_letter))


def _reaching_infinity(scope: Scope, chain: Chain) -> Scope:
    """b ∈ [0, ∞] and 0 ≤ b ≤ ∞."""
    has_end = any(own.text == r"\infty" for side in chain.sides if side for own in side.lexemes[:2])
    if not (has_end or "∈" in chain.comparisons):
        return scope
    sides = [_trees(scope, chain, subjects_of(chain)), *(_trees(scope, chain, [own]) for own in chain.sides[1:])]
    for comparison, (left, right) in zip(chain.comparisons, pairwise(sides), strict=True):
        if comparison == "∈":
            subjects = left if any(map(number_sets.holds_infinity, right)) else []
        else:
            is_reached = comparison in ("<=", ">=") and any(map(number_sets.is_infinite, (*left, *right)))
            subjects = [own for own in (*left, *right) if is_reached and not number_sets.is_infinite(own)]
        scope = _marked(scope, _names_of(subjects), Trait.INFINITE)
    return scope


def _on_a_curve(scope: Scope, sets: list[Tree]) -> Scope:
    """The letters of each equation in {(x, y) : y = x³} move together."""
    for part in (own for tree in sets for own in tree.walk() if own.kind == "relation" and own.text == "="):
        scope = _tied(scope, (name for name in part.names if name.is_letter), part.letters)
    return scope


def _may_be_telling(chain: Chain) -> bool:
    lexemes = chain.sides[0].lexemes if chain.sides[0] else ()
    return 0 < len(lexemes) < 4 and (lexemes[0].text in _PARTS_OF_COMPLEX or lexemes[0].text == "[]")


def _is_telling(side: Tree) -> bool:
    """Nobody takes the imaginary part of a real number, or the commutator of two."""
    is_commutator = side.kind == "tuple" and len(side.parts) == 2 and all(own.is_letter for own in side.parts)
    return is_commutator or not _PARTS_OF_COMPLEX.isdisjoint(part.text for part in side.walk())


def _with_signature(scope: Scope, names: list[Tree], target: Tree) -> Scope:
    """f: X → Y, or f: t ↦ t². Written with no argument, it is a map, or moves with its variable."""
    for name in names:
        scope = remarks.tied(_marked(scope, [name]), name, frozenset(), acts=True)
    values = spaces.element_of(scope.now, target.core)
    traits = values.traits if values else {}
    for name in names if traits else ():
        scope = declarations.describe(
            scope, name, Trait.COMPLEX if Trait.COMPLEX in traits else Trait.DESCRIBED, scope.now
        )
    return scope


def _names_of(subjects: Iterable[Tree]) -> list[Tree]:
    """Those that are listed, in brackets or not."""

    def within(tree: Tree) -> Iterator[Tree]:
        if tree.kind == "name":
            yield tree
        if tree.kind == "pow" and tree.parts[0].kind == "at":  # (x_i)_{i=1}^n
            yield from within(tree.parts[0].parts[0])
        for part in spaces.gathered(tree.parts) if tree.kind in ("tuple", "set", "group") else ():
            yield from within(part)

    return [name for tree in spaces.gathered(list(subjects)) for name in within(tree)]


def _marked(scope: Scope, names: Iterable[Tree], trait: Trait = Trait.FOREIGN) -> Scope:
    for name in names:
        scope = declarations.describe(scope, name, trait, scope.now)
    return scope


def _tied(scope: Scope, names: Iterable[Tree], letters: frozenset[str]) -> Scope:
    for name in names if letters else ():
        scope = remarks.tied(scope, name, letters)
    return scope
