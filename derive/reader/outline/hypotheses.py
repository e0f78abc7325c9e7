"""Supposed inequalities that say what a function or a random vector is like."""

from __future__ import annotations

from dataclasses import replace

from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Equation, Scope
from derive.reader.outline import declarations
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax.tree import Tree, factors_of, mul_of, terms_of


def _gap(tree: Tree) -> tuple[Tree, Tree] | None:
    """The a and b of ‖a − b‖, in the Euclidean norm."""
    if tree.kind != "bars" or [order.key for order in tree.parts[1].parts] not in ([], ["2"]):
        return None
    terms = terms_of(tree.parts[0])
    return (terms[0], terms[1].parts[0]) if len(terms) == 2 and terms[1].kind == "neg" else None


def regularity(scope: Scope, left: Tree, right: Tree, origin: Origin) -> Scope | None:
    """‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖, said of all x and y, makes f smooth. Without the ∇ it makes f Lipschitz."""
    *constant, distance = factors_of(right.core)
    values, points = _gap(left.core), _gap(distance)
    if not (values and points and constant) or not all(point.is_letter for point in points):
        return None
    are_slopes = all(value.kind == "derivative" and value.parts[1].key == "list(,1)" for value in values)
    calls = [value.parts[0].core if are_slopes else value for value in values]
    if (
        any(call.kind != "call" or len(call.parts) != 2 for call in calls)
        or calls[0].parts[0].key != calls[1].parts[0].key
    ):
        return None
    keys = {point.key for point in points}
    if {call.parts[1].key for call in calls} != keys or len(keys) < 2 or keys & mul_of(constant).letters:
        return None
    if any(scope.definitions_of(calls[0].parts[0].text)) or any(
        stem == calls[0].parts[0].text for stem, _ in scope.regularities
    ):
        return None  # then it is a claim
    trait = Trait.SMOOTH if are_slopes else Trait.LIPSCHITZ
    return declarations.describe(scope, calls[0].parts[0], trait, origin, size=mul_of(constant))


def moment_bound(scope: Scope, bound: Equation, *, is_imposed: bool) -> Scope | None:
    """A bound on a mean of one variable whose own mean is known, such as that on a stochastic gradient's variance."""
    mean, limit = bound.trees
    owners = [name for name in mean.names if (law := scope.laws.get(name.key)) and law.mean and not law.named]
    if mean.core.kind != "expectation" or len({name.key for name in owners}) != 1 or limit.has("expectation"):
        return None
    law = scope.laws[owners[0].key]
    is_with_mean = law.origin.turn == scope.now.turn and not limit.letters <= {*mean.letters, *scope.used}
    if not (is_imposed or is_with_mean) or bound.origin.is_guess:
        return None
    return declarations.with_law(scope, owners[0], replace(law, bounds=(*law.bounds, bound)))
