"""What the first link of a chain does to a custom: it may give a standard sign a formula, or a law another total."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.meaning.normalising import is_weight
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation, Scope
from derive.reader.outline import signs
from derive.reader.outline.declarations import REMEMBERED
from derive.reader.outline.roles import EQUALITIES, IMPOSING, Derivation, Role
from derive.reader.prose.grammar import Lead


def with_signs(scope: Scope, chain: Derivation, origin: Origin) -> Scope:
    head, body, comparison = chain.rows[0].tree, chain.rows[1].tree, chain.comparisons[0]
    if head is None or comparison not in EQUALITIES:
        return scope
    found = signs.defined_by(head, body, is_fiat=chain.context.mood is Lead.INTRODUCES, is_marked=comparison == ":=")
    if not found:
        return scope
    chain.defines_a_sign = True
    others = (own for own in scope.signs if own[0] not in found)
    return replace(scope, signs=frozenset({*others, *((sign, Origin(span=origin.span)) for sign in found)}))


def with_density(scope: Scope, chain: Derivation, origin: Origin) -> Scope:
    head, comparison, lead = chain.rows[0].tree, chain.comparisons[0], chain.context.mood
    if head is None:
        return scope
    origin = replace(origin, is_stipulated=lead is Lead.INTRODUCES or comparison == ":=")
    known = Equation(chain.rows[0], "=" if comparison in EQUALITIES else comparison, chain.rows[1], origin)
    is_formula = known.comparison == "=" and is_weight(head)
    is_supposed = chain.roles[1] is Role.CONDITION or lead in IMPOSING
    if is_formula or (is_supposed and any(is_weight(part) for tree in known.trees for part in tree.walk())):
        return replace(scope, densities=(known, *scope.densities)[:REMEMBERED])
    return scope
