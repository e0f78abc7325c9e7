"""Letters that a sentence makes the eigenvalues, the singular values or an eigenpair of a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.meaning import spectra
from derive.reader.meaning.origins import Origin
from derive.reader.meaning.scope import Definition, Equation, Scope
from derive.reader.outline import declarations
from derive.reader.outline.letters import chains_of, roles_for
from derive.reader.prose.lexicon import Trait
from derive.reader.source.document import Formula
from derive.reader.syntax.dots import is_dots
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, letter, mul_of, over

_ORDERS = {"": "", ">=": spectra.FALLING, "<=": spectra.RISING}  # a strict one may leave out repeats
_DIMENSIONS = frozenset("dDnNp")  # and k or r may count only some


def with_pair(scope: Scope, value: Tree, matrix: Tree, vector: Tree) -> Scope:
    image, scaled = (Phrase.fixed(mul_of([factor, vector])) for factor in (matrix, value))
    for name, trait in ((value, Trait.SCALAR), (matrix, Trait.SQUARE), (vector, Trait.VECTOR)):
        scope = declarations.describe(scope, name, trait, scope.now)
    return replace(scope, bounds=(Equation(image, "=", scaled, scope.now), *scope.bounds))


def with_spectrum(scope: Scope, matrix: Tree, listing: Formula, origin: Origin, *, are_singular: bool) -> Scope:
    """The listing is λ_1, …, λ_n, or the same in a stated order, as in λ_1 ≥ … ≥ λ_n ≥ 0."""
    found, roles = chains_of(listing, scope)[0], roles_for(scope, [])
    sides = [side for chain in found for side in (*chain.before, *chain.sides, *chain.after)]
    trees = [(side and Phrase.of(side, roles).tree) or over("label") for side in sides]
    orders = {_ORDERS.get(sign) for chain in found for sign in chain.comparisons or [""]}
    order = orders.pop() if len(orders) == 1 else None
    has_sign = order == spectra.FALLING and trees[-1].key == "0"
    listed = [tree for tree in trees[: len(trees) - has_sign] if not is_dots(tree)]
    if not (_is_a_run(listed) and _has_so_many(scope, matrix, listed[-1].lowered[0], are_singular=are_singular)):
        order = None
    if order is not None:
        head = letter(listed[0].text, letter("i"))
        body = spectra.member(matrix, letter("i"), listed[-1].lowered[0], order, is_singular=are_singular)
        scope = declarations.with_definition(scope, Definition(head, Phrase.fixed(body), origin, {matrix.text: 2}))
    if order is None or (has_sign and not are_singular):  # the note has said more than is modelled
        members = [*listed, *(letter(own.text, letter("i")) for own in listed)]
        scope = declarations.related(scope, Trait.DEPENDENT, members, matrix.names, scope.now)
        for name in (*matrix.names, *members):
            scope = declarations.describe(scope, name, Trait.DESCRIBED, scope.now)
    return scope


def _has_so_many(scope: Scope, matrix: Tree, count: Tree, *, are_singular: bool) -> bool:
    """Real ones, which for eigenvalues takes symmetry."""
    declared = scope.declaration(matrix) if matrix.is_letter else None
    if declared is None or not (are_singular or spectra.SYMMETRIC.intersection(declared.traits)):
        return False
    sides = [size.key for size in declared.sizes if size]
    return count.key in sides if sides or are_singular else count.key in _DIMENSIONS


def _is_a_run(listed: Sequence[Tree]) -> bool:
    """Of one letter, numbered from 1 up to a size."""
    if len(listed) < 2 or not all(own.kind == "name" and own.text == listed[0].text for own in listed):
        return False
    places = [own.key.removeprefix(own.text) for own in listed[:-1]]
    return places in (["_{1}"], ["_{1}", "_{2}"]) and [index.is_letter for index in listed[-1].lowered] == [True]
