"""Round brackets that do not pair up, and indices that no sum binds."""

from __future__ import annotations

from collections.abc import Sequence

from derive.reader.syntax.chains import Side
from derive.reader.syntax.lexeme import Lexeme, split, walk
from derive.reader.syntax.tree import Tree, bound_letters

_SHORT = 3  # lexemes; (i = 1) and p(y = k) are no equations in brackets


def strays(side: Side) -> list[Lexeme]:
    found = [lexeme for lexeme in walk(side.lexemes) if lexeme.kind == "stray" and lexeme.text in "()"]
    is_label = len(side.lexemes) > 2 and found[:1] == [side.lexemes[1]] and found[0].text == ")"  # a) x = y
    return found[is_label:]


def bracket_problem(side: Side) -> str | None:
    if found := strays(side):
        return "This ( is never closed." if found[0].text == "(" else "This ) closes nothing."
    for bracket in side.lexemes:
        if bracket.kind == "bracket" and bracket.text == "()" and _holds_equation(bracket, side):
            return "A bracket opens on one side of an = and closes on the other."
    return None


def _holds_equation(bracket: Lexeme, side: Side) -> bool:
    halves = split(bracket.inside, lambda lexeme: lexeme.is_relation("="))
    if len(halves) != 2 or any(lexeme.kind == "words" or lexeme.is_sign(",", "…") for lexeme in halves[1]):
        return False
    before = side.lexemes[: side.lexemes.index(bracket)]
    named = {lexeme.text for lexeme in halves[0] if lexeme.kind == "name"}
    used = {lexeme.text for lexeme in walk(halves[1]) if lexeme.kind == "name"}
    is_call = bool(before) and before[-1].kind in ("name", "sub")
    is_alone = len(side.lexemes) == 1
    return not is_alone and len(halves[1]) > _SHORT and len(named & used) >= (2 if is_call else 1) and named <= used


def unbound_index(trees: Sequence[Tree], formula_trees: Sequence[Tree]) -> tuple[Tree, str] | None:
    """An index that stands once, inside a sum over another, where the same formula elsewhere sums over it."""
    summed = frozenset().union(*(bound_letters(part) for tree in formula_trees for part in tree.walk()))
    for tree in trees:
        for total in (part for part in tree.walk() if part.kind == "reduction"):
            own = bound_letters(total)
            for name in total.parts[0].names:
                loose = {index.text for index in name.indices if index.is_letter} & (summed - own) & tree.free_letters
                index = loose.pop() if loose and len(name.indices) == 1 else None
                if index and _stands_once(index, formula_trees) and _is_twin(name, own, formula_trees):
                    return tree, f"The index {index} is not bound: this sum runs over {', '.join(sorted(own))}."
    return None


def _stands_once(index: str, trees: Sequence[Tree]) -> bool:
    loose = [tree for tree in trees if index in tree.free_letters]
    return len(loose) == 1 and sum(name.text == index for name in loose[0].names) == 1


def _is_twin(name: Tree, own: frozenset[str], trees: Sequence[Tree]) -> bool:
    return any(
        other.text == name.text and len(other.indices) == 1 and other.indices[0].text in own
        for tree in trees
        for other in tree.names
    )
