"""Instances of an earlier equation in a link: the same but for its indices, or the arguments of its function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.compare.changes import bound_by
from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.scope import Equation
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, mul_of, over

Values = dict[str, Tree]


def _variables(equation: Equation) -> frozenset[str]:
    head, body = equation.trees
    found = {part.text for name in head.names for index in name.indices for part in index.names if part.text.islower()}
    found &= INDEX_LETTERS & head.free_letters
    call = head.core.parts[0].core if head.core.kind == "derivative" and head.core.parts[1].has("label") else head.core
    if (
        call.kind == "call"
        and call.parts[0].text not in PROBABILITIES
        and "|" not in call.text
        and equation.comparison == "="
    ):
        found |= {part.text for part in call.parts[1:] if part.is_letter and part.text in body.letters}
    return frozenset(found)


def _match(pattern: Tree, tree: Tree, variables: frozenset[str], values: Values) -> bool:
    pattern, tree = pattern.core, tree.core
    if pattern.is_letter and pattern.text in variables:
        return values.setdefault(pattern.text, tree).key == tree.key
    if variables.isdisjoint(pattern.letters):
        return pattern.key == tree.key
    is_alike = (
        pattern.kind == tree.kind
        and len(pattern.parts) == len(tree.parts)
        and pattern.text.strip() == tree.text.strip()
    )
    return is_alike and all(
        _match(own, other, variables, values) for own, other in zip(pattern.parts, tree.parts, strict=True)
    )


def instances(pattern: Tree, variables: frozenset[str], tree: Tree) -> Iterator[Values]:
    """The values of the variables for which the tree, or a run of its factors, is the pattern."""
    count = len(pattern.core.parts)
    starts = range(len(tree.parts) - count + 1) if pattern.core.kind == tree.kind == "mul" else ()
    for own in [mul_of(tree.parts[at : at + count], tree.text[at : at + count - 1]) for at in starts] or [tree]:
        values: Values = {}
        if _match(pattern, own, variables, values):
            yield values


def _put(tree: Tree, values: Values) -> Tree | None:
    """None where a sum in the tree would capture a letter of the values."""
    new = {letter for name, value in values.items() if value.key != name for letter in value.letters}
    if any(not new.isdisjoint(bound_by(part)) for part in tree.walk()):
        return None
    heads = {part.parts[0].text for part in tree.walk() if part.kind == "call"}
    return (
        tree.rewrite(lambda part: values.get(part.text) if part.is_letter else None)
        if heads.isdisjoint(values)
        else None
    )


def _instance(equation: Equation, tree: Tree) -> Tree | None:
    """The right side of the equation, where the tree is an instance of its left side."""
    head, body = equation.trees
    values: Values = {}
    is_instance = head.core.kind == tree.kind and _match(head, tree, _variables(equation), values)
    return _put(body, values) if is_instance else None


def _in_product(equation: Equation, product: Tree) -> Tree | None:
    head = equation.trees[0].core
    count = len(head.parts)
    if not (head.kind == product.kind == "mul" and count < len(product.parts) and not product.text.strip(" ·×")):
        return None
    for at in range(len(product.parts) - count + 1):
        if found := _instance(equation, mul_of(product.parts[at : at + count], product.text[at : at + count - 1])):
            factors = [*product.parts[:at], over("group", found), *product.parts[at + count :]]
            return mul_of(factors, product.text[:at] + product.text[at + count - 1 :])
    return None


def rewritten(
    sides: tuple[Tree, Tree], equations: Sequence[Equation]
) -> tuple[tuple[Tree, Tree], tuple[Equation, ...]]:
    """The sides, with each part that only one of them has rewritten by an equation; and those equations.

    What one side gains by that stays as it is in the other, or they would part again.
    """
    one, other = _rewritten(sides, equations), _rewritten((sides[1], sides[0]), equations)
    return ((other[0][1], other[0][0]), other[1]) if len(other[1]) < len(one[1]) else one


def _rewritten(
    sides: tuple[Tree, Tree], equations: Sequence[Equation]
) -> tuple[tuple[Tree, Tree], tuple[Equation, ...]]:
    shared = {part.key for part in sides[0].walk()} & {part.key for part in sides[1].walk()}
    letters = sides[0].letters | sides[1].letters
    fitting = [
        known
        for known in equations
        if known.comparison == "=" and known.trees[0].letters - _variables(known) <= letters
    ]
    used: dict[Equation, None] = {}

    def visit(tree: Tree, bound: frozenset[str], running: frozenset[str]) -> Tree:
        for equation in fitting if tree.key not in shared and tree.kind != "group" else ():
            # What holds at a solution does not hold for every value that a sum or a derivative tries.
            is_general = (bound if equation.is_solved else running).isdisjoint(equation.pinned - _variables(equation))
            if is_general and (found := _instance(equation, tree) or _in_product(equation, tree)):
                used[equation] = None
                return over("group", found)
        if tree.kind == "name" or tree.key in shared or (tree.kind == "call" and tree.parts[0].text in PROBABILITIES):
            return tree
        inner = bound | (tree.letters if tree.kind == "derivative" else bound_by(tree))
        return replace(
            tree,
            parts=tuple(
                part
                if (at and tree.kind != "function" and bound_by(tree)) or (not at and tree.kind == "call")
                else visit(part, inner, running | bound_by(tree))
                for at, part in enumerate(tree.parts)
            ),
        )

    if not fitting:
        return sides, ()
    first = visit(sides[0], frozenset(), frozenset())
    shared |= {part.key for part in first.walk()}
    return (first, visit(sides[1], frozenset(), frozenset())), tuple(used)


def bounds_on(sides: tuple[Tree, Tree], equations: Sequence[Equation]) -> Iterator[Equation]:
    """The instances of earlier inequalities that bound a part of the sides."""
    parts = {part.key: part for side in sides for part in side.walk()}
    for equation in equations:
        head = equation.trees[0]
        for part in parts.values() if equation.comparison != "=" and head.letters else ():
            if found := _instance(equation, part):
                yield replace(equation, left=Phrase.fixed(part), right=Phrase.fixed(found))
