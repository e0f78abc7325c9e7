"""Dots stand for the terms between two that differ only in a counter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from derive.reader.reading import Unreadable
from derive.reader.syntax.tree import Tree, add_of, factors_of, letter, mul_of, number, over, terms_of

_COUNTERS = ("k", "j", "i", "l", "r", "s")


@dataclass(frozen=True)
class Run:
    """`body` for `counter` from `first` to `last`; `before` and `after` are the items that it does not cover."""

    body: Tree
    counter: Tree
    first: Tree
    last: Tree
    before: list[Tree]
    after: list[Tree]

    def reduction(self, operation: str) -> Tree:
        below, above = over("list", over("relation", self.counter, self.first, text="=")), over("list", self.last)
        return over("group", over("reduction", self.body, below, above, text=operation))

    def stack(self) -> Tree:
        return over("stack", self.body, self.counter, self.first, self.last)


def is_dots(tree: Tree) -> bool:
    return tree.kind == "dots" or (tree.kind == "neg" and tree.parts[0].kind == "dots")


def fold_terms(terms: list[Tree]) -> list[Tree]:
    while any(map(is_dots, terms)):
        run = _either_way(terms)
        terms = [*run.before, run.reduction("sum"), *run.after]
    return terms


def fold_factors(factors: list[Tree]) -> list[Tree]:
    while any(map(is_dots, factors)):
        are_numbers = all(is_dots(factor) or (factor.kind == "call" and "|" in factor.text) for factor in factors[:2])
        run = (_either_way if are_numbers else find_run)(factors, (1, 2, 3))
        factors = [*run.before, run.reduction("product"), *run.after]
    return factors


def _either_way(items: Sequence[Tree], widths: Sequence[int] = (1,)) -> Run:
    """Where the order does not matter, the counter may also fall."""
    try:
        return find_run(items, widths)
    except Unreadable:
        return find_run(items[::-1], widths)


def endless(terms: Sequence[Tree]) -> Tree:
    """r_1 + γ r_2 + ⋯, in which a subscript or an exponent grows by one from each term to the next."""
    last = terms[-1]
    counter = letter(next((name for name in _COUNTERS if name not in last.letters), "k'"))
    factors = [
        over("pow", own, number(1)) if own.is_letter and own.text not in terms[-2].letters else own
        for own in factors_of(last)
    ]
    counts = [part.parts[1] for part in factors if part.kind == "pow"] + [
        index for name in last.names for index in name.indices
    ]
    moving = [own for own in counts if any(term.key.isdigit() for term in terms_of(own))][:4]

    def at(chosen: Sequence[Tree], steps: Tree | int) -> Tree:
        def moved(part: Tree) -> Tree | None:
            if part not in chosen:
                return None
            letters = [term for term in terms_of(part) if not term.key.removeprefix("-").isdigit()]
            total = _split_constant(part)[1] + (steps if isinstance(steps, int) else 1 - len(terms))
            rest = [*letters, *([] if isinstance(steps, int) else [steps])]
            return add_of([*rest, *([number(total) if total > 0 else over("neg", number(-total))] if total else [])])

        found = [factor.rewrite(moved) for factor in factors]
        kept = [own for own in found if own.kind != "pow" or own.parts[1].key != "0"]
        return mul_of([own.parts[0] if own.kind == "pow" and own.parts[1].key == "1" else own for own in kept])

    for chosen in (own for size in range(len(moving), 0, -1) for own in combinations(moving, size)):
        is_indexed = any(index in chosen for name in last.names for index in name.indices)
        if is_indexed and all(at(chosen, -back).key == term.key for back, term in enumerate(reversed(terms))):
            return Run(at(chosen, counter), counter, number(0), letter(r"\infty"), [], []).reduction("sum")
    raise Unreadable("the dots at the end do not say which terms are left out")


def find_run(items: Sequence[Tree], widths: Sequence[int] = (1,)) -> Run:
    """Read the first dots among `items`, whose repeated part is one of `widths` items long."""
    at = next(at for at, item in enumerate(items) if is_dots(item))
    used = frozenset().union(*(item.letters for item in items))
    counter = letter(next((name for name in _COUNTERS if name not in used), "k'"))
    for width in widths:
        before, after = list(items[:at]), list(items[at + 1 :])
        if len(after) > width + 1 and is_dots(after[width]) and _shows_general_item(after[:width], after[width + 1 :]):
            after = after[width + 1 :]  # x_1, …, x_i, …, x_n
        if len(before) < width or len(after) < width:
            continue
        ends: list[tuple[int, Tree]] = []
        late = mul_of(after[:width])
        body = _generalise(mul_of(before[-width:]), late, counter, ends)
        if body is None or not ends:
            continue
        first, last = ends[0]
        before, after = before[:-width], after[width:]
        while len(before) >= width and _is_instance(mul_of(before[-width:]), body, counter, first - 1):
            before, first = before[:-width], first - 1
        earlier = _generalise(mul_of(before[-width:]), late, counter, []) if len(before) >= width else None
        is_skipping = earlier is not None and earlier.key == body.key and first > 1
        if is_skipping or (last.has("mul") and len(before) == at - width):  # 1 + 3 + ⋯ + (2n − 1)
            break
        return Run(body, counter, number(first), last, before, after)
    raise Unreadable("the pattern that the dots stand for is not clear")


def _shows_general_item(middle: Sequence[Tree], rest: Sequence[Tree]) -> bool:
    return middle[0].kind == rest[0].kind and middle[0].text == rest[0].text


def _generalise(early: Tree, late: Tree, counter: Tree, ends: list[tuple[int, Tree]]) -> Tree | None:
    """The tree of which both are instances; `ends` gets the counter's value in each."""
    if early.key == late.key:
        return late
    # A first power is not written. But 1 + 2 + ⋯ + 2ⁿ may have every whole number.
    if late.kind == "pow" and early.key == late.parts[0].key and early.letters:
        early = over("pow", early, over("group", number(1)))
    if early.kind == "number" and early.text.isdigit():
        if not ends:
            ends.append((int(early.text), late))
        shift = int(early.text) - ends[0][0]
        if _split_constant(late) != (_split_constant(ends[0][1])[0], _split_constant(ends[0][1])[1] + shift):
            return None
        return _shifted(counter, shift)
    if (early.kind, len(early.parts)) != (late.kind, len(late.parts)) or not early.parts:
        return None
    if early.text != late.text and early.kind != "mul":
        return None
    parts = [_generalise(a, b, counter, ends) for a, b in zip(early.parts, late.parts, strict=True)]
    known = tuple(part for part in parts if part is not None)
    return Tree(late.kind, late.text, known, late.start, late.end, late.bold) if len(known) == len(parts) else None


def _split_constant(tree: Tree) -> tuple[frozenset[str], int]:
    constants = [int(term.key) for term in terms_of(tree) if term.key.removeprefix("-").isdigit()]
    return frozenset(term.key for term in terms_of(tree) if not term.key.removeprefix("-").isdigit()), sum(constants)


def _shifted(counter: Tree, shift: int) -> Tree:
    return add_of([counter, number(shift) if shift > 0 else over("neg", number(-shift))]) if shift else counter


def _is_instance(item: Tree, body: Tree, counter: Tree, value: int) -> bool:
    def fill(part: Tree) -> Tree | None:
        if part.kind == "pow" and part.parts[1].key == counter.key and value in (0, 1):
            return part.parts[0].rewrite(fill) if value else number(1)
        if part.kind in ("name", "add") and _split_constant(part)[0] == {counter.key}:
            return number(value + _split_constant(part)[1])
        return None

    filled = body.rewrite(fill)
    is_identity = filled.key == "1" and item.key == "I"
    return value >= 0 and (is_identity or filled.key.replace(",", "") == item.key.replace(",", ""))
