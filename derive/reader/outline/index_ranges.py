"""Which values a side condition leaves to an index. One that is not read leaves it an unknown part of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from derive.language.expr import Kind
from derive.reader.meaning.indices import INDEX_LETTERS
from derive.reader.meaning.origins import PART, SOME, Restriction
from derive.reader.meaning.scope import ChainRoles
from derive.reader.outline import number_sets
from derive.reader.prose.lexicon import Trait
from derive.reader.syntax import dots
from derive.reader.syntax.chains import Chain, Side
from derive.reader.syntax.lexeme import Lexemes, split, walk
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.times import time_of
from derive.reader.syntax.tree import Tree, letter, number, over

_BARRED = re.compile(r"\\bar\{(\d+),([A-Za-z])\}")  # a bar over 1, n
_COUNTERS = frozenset([*"ijklmnt", r"\ell"])
_ORDERS = frozenset(("<", "<=", ">", ">=", "!="))


def restrictions(chain: Chain, roles: ChainRoles, *, is_case: bool) -> Iterator[Restriction]:
    """It `is_case` after a word such as "for". Elsewhere, only a chain in nothing but indices is a condition."""
    sides = [side for side in (*chain.before, chain.sides[0]) if side and len(side.lexemes) < 3]
    letters = [own for side in sides if (own := _tree(side.lexemes, roles)).is_letter] if chain.relations else []
    values = chain.sides[1] if letters and chain.comparisons in (["∈"], ["="]) else None
    if values and chain.after:
        for own in letters:
            yield from _of_listing(own, [_tree(side.lexemes, roles) for side in (values, *chain.after)])
    elif values and (chain.comparisons == ["∈"] or _BARRED.fullmatch(values.spelling)):
        for own in letters:
            yield from (_of_set if _is_an_index(own) or _has_dots(values) else _of_domain)(own, values, roles)
    elif (picked := _picked_by(chain, is_case=is_case)) and not _is_plain(chain, roles):
        trees = [_tree(side.lexemes if side else (), roles) for side in chain.sides]
        is_read = len(trees) == 2 and not any(tree.has("label") for tree in trees)
        condition = over("relation", *trees, text=chain.comparisons[0]) if is_read else None
        yield from (Restriction(name, PART, condition) for name in picked if condition or not _subscripts(chain))


def shared(first: Chain, second: Chain, roles: ChainRoles) -> Iterator[Restriction]:
    """The comma in 2 ≤ i, j ≤ n cuts it into two chains, but each end is one of both indices."""
    if all(own.comparisons in (["<"], ["<="]) and all(own.sides) for own in (first, second)) and not second.lead:
        low, one, other, high = (_tree(side.lexemes, roles) for side in (*first.sides, *second.sides) if side)
        if _is_an_index(one) and _is_an_index(other) and not low.letters:
            yield Restriction(other.text, first.comparisons[0].replace("<", ">"), low)
            yield Restriction(one.text, second.comparisons[0], high)


def between(counter: Tree, first: Tree, last: Tree, brackets: str = "[]") -> Iterator[Restriction]:
    """A range may count down, as t = T − 1, …, 1 does."""
    is_falling = time_of(last).precedes(time_of(first)) and not dots.is_dots(last)
    signs = (">" + "=" * (brackets[0] not in "(]"), "<" + "=" * (brackets[-1] not in ")["))
    for sign, end in zip(signs, (last, first) if is_falling else (first, last), strict=True):
        if not (dots.is_dots(end) or number_sets.is_infinite(end)):
            yield Restriction(counter.text, sign, end)


def _is_an_index(tree: Tree) -> bool:
    return tree.is_letter and tree.text.rstrip("'") in INDEX_LETTERS


def _tree(lexemes: Lexemes, roles: ChainRoles) -> Tree:
    return (Phrase.of(Side(lexemes), roles).tree if lexemes else None) or over("label")


def _of_set(counter: Tree, members: Side, roles: ChainRoles) -> Iterator[Restriction]:
    whole, scope = _tree(members.lexemes, roles), roles.scope
    known = next(scope.definitions_of(whole.text), None) if whole.is_letter else None
    lexemes, brackets = (known.body.side or members if known else members).lexemes, ""
    while len(lexemes) == 1 and lexemes[0].kind == "bracket":
        lexemes, brackets = lexemes[0].inside, lexemes[0].text
    numbers = number_sets.member_of(scope.now, whole) if not brackets else None
    if brackets:
        yield from _of_bracket(counter, lexemes, brackets, roles)
    elif barred := _BARRED.fullmatch(members.spelling):
        yield from between(counter, number(barred[1]), letter(barred[2]))
    elif numbers and Trait.DESCRIBED not in numbers.traits:
        yield from (Restriction(counter.text, sign, end) for _, sign, end in number_sets.limits_of(counter, whole))
        is_positive = numbers.kind is Kind.SIZE and Trait.MAY_BE_ZERO not in numbers.traits
        yield from [Restriction(counter.text, ">=", number(1))] * is_positive
    elif whole.kind == "name" and not numbers:
        yield Restriction(counter.text, "∈", whole)
    else:
        yield Restriction(counter.text, PART)


def _has_dots(side: Side) -> bool:
    return any(own.is_sign("…") for own in walk(side.lexemes))


def _of_domain(argument: Tree, members: Side, roles: ChainRoles) -> Iterator[Restriction]:
    """A set with a name is a function's whole domain, but a union or a difference leaves gaps."""
    whole = _tree(members.lexemes, roles).core
    has_gaps = whole.has("label", "unread", "relation") or (whole.kind == "mul" and bool({*whole.text} & {*"∪∩"}))
    return iter([Restriction(argument.text, PART)] * has_gaps)


def _of_bracket(counter: Tree, inside: Lexemes, brackets: str, roles: ChainRoles) -> Iterator[Restriction]:
    """[n], (a, b], [a : b], {a..b} and {1, 2, …, n}."""
    runs = (tuple(run) for _, run in groupby(inside, lambda own: own.is_sign("…")))
    items = [_tree(item, roles) for run in runs for item in split(run, lambda own: own.is_sign(",", ":", ";")) if item]
    is_braced = brackets == "{}" and not any(own.is_sign(":") for own in inside)
    if is_braced or len(items) != len([own for own in items[:2] if _is_a_value(own)]) or not items:
        return _of_listing(counter, items)
    return between(counter, items[0] if items[1:] else number(1), items[-1], brackets if items[1:] else "[]")


def _of_listing(counter: Tree, items: Sequence[Tree]) -> Iterator[Restriction]:
    """Only one that goes up or down one by one is known by its ends."""
    shown = [(time_of(a), time_of(b)) for a, b in pairwise(items) if not (dots.is_dots(a) or dots.is_dots(b))]
    steps = {b.shift - a.shift if a.base == b.base else 0 for a, b in shown}
    if items and steps in ({1}, {-1}, set()) and all(map(_is_listed, items)):
        yield from between(counter, items[0], items[-1])
    else:
        yield Restriction(counter.text, SOME if items and all(map(_is_listed, items)) else PART)


def _is_listed(item: Tree) -> bool:
    return dots.is_dots(item) or _is_a_value(item)


def _is_a_value(item: Tree) -> bool:
    return not item.has("label", "relation", "dots", "unread", "tuple", "set")


def _is_plain(chain: Chain, roles: ChainRoles) -> bool:
    """As i ≠ j, t = 0 and 1 ≤ i < n − 1 are, which are restrictions just as they stand."""
    if not chain.relations:
        return not any(own.is_sign("mid", "|") for own in _lexemes(chain))
    trees = [_tree(side.lexemes if side else (), roles) for side in chain.sides]
    if chain.comparisons == ["other"]:
        return trees[0].is_letter and not trees[1].has("label")
    if chain.comparisons == ["="]:
        return trees[0].is_letter and trees[1].kind in ("name", "number")
    are_ordered = (
        sign in _ORDERS and any(map(_is_an_index, pair))
        for sign, pair in zip(chain.comparisons, pairwise(trees), strict=True)
    )
    return all(are_ordered)


def _lexemes(chain: Chain) -> Lexemes:
    return tuple(own for side in chain.sides if side for own in walk(side.lexemes))


def _subscripts(chain: Chain) -> set[str]:
    return {inner.text for own in _lexemes(chain) if own.kind == "sub" for inner in walk(own.inside)}


def _picked_by(chain: Chain, *, is_case: bool) -> list[str]:
    """The indices that it may be a condition on."""
    lexemes = _lexemes(chain)
    names = {own.text for own in lexemes if own.kind == "name"}
    is_summed = any(own.kind == "function" and after.kind == "sub" for own, after in pairwise(lexemes))
    is_bare = names <= _COUNTERS and not _subscripts(chain)
    is_membership = chain.comparisons in (["∈"], ["other"]) and not _subscripts(chain)
    return sorted(names & _COUNTERS) if (is_case and not is_summed) or is_bare or is_membership else []
