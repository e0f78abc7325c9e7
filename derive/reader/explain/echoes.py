"""Parts of a row that echo a row nearby, but for one sign, factor or power. Nothing need be read to see that."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from derive.reader.compare.changes import Change
from derive.reader.syntax.tree import Tree, terms_of

_UNITS = ("add", "mul", "div", "call", "function", "bars", "pow", "reduction", "expectation")
_LEAST_NAMES = {"add": 1, "term": 2}  # in a sum, in a term of the row itself, and else 3


@dataclass(frozen=True)
class Echo:
    """`odd` stands in no other row, and `usual` in `count` of them."""

    odd: Tree
    usual: Tree
    count: int
    is_in_row_before: bool


@lru_cache(maxsize=4096)
def _skeleton(tree: Tree) -> str:
    """The tree without its signs, numerical factors and powers."""
    tree = tree.core
    if tree.kind == "neg" or (tree.kind == "pow" and not tree.parts[1].letters):
        return _skeleton(tree.parts[0])
    if tree.kind in ("name", "unread") or not tree.letters:
        return tree.key if tree.letters else ""
    parts = [skeleton or "#" for part in tree.parts if (skeleton := _skeleton(part)) or tree.kind in ("add", "div")]
    return (
        parts[0]
        if len(parts) == 1 and tree.kind == "mul"
        else f"{tree.kind}{tree.text * (tree.kind != 'mul')}({','.join(parts)})"
    )


def _marks(tree: Tree) -> Counter[str]:
    return Counter("-" if part.kind == "neg" else part.text for part in tree.walk() if part.kind in ("neg", "number"))


def _units(row: Tree, changed: Tree | None = None) -> Iterator[tuple[str, Tree]]:
    """A sign counts in a term of the row or of the part that `changed`. Elsewhere it may have been multiplied out."""
    indices = {id(inner) for name in row.names for inner in name.walk()}
    for part in row.walk():
        if part.kind in _UNITS and id(part) not in indices and len(_symbols(part)) >= _LEAST_NAMES.get(part.kind, 3):
            yield _skeleton(part), part
    terms = dict.fromkeys((*(terms_of(row) if row.core.kind == "add" else ()), *(terms_of(changed) if changed else ())))
    yield from ((f"term {_skeleton(term)}", term) for term in terms if len(_symbols(term)) >= _LEAST_NAMES["term"])


def _symbols(tree: Tree) -> list[Tree]:
    return [tree] if tree.kind == "name" else [name for part in tree.parts for name in _symbols(part)]


def echo_in(row: Tree, before: Tree | None, others: Sequence[Tree], change: Change | None = None) -> Echo | None:
    """The part whose twin is commonest in the other rows, and of those the smallest."""
    twins: dict[str, list[tuple[Tree, Tree]]] = defaultdict(list)
    for other in (*filter(None, [before]), *others):
        for skeleton, part in _units(other, change.left if change and other is before else None):
            twins[skeleton].append((part, other))
    units = list(_units(row, change.right if change else None))
    own, found = Counter((skeleton, part.key) for skeleton, part in units), []
    for skeleton, part in units:
        if any(twin.key == part.key for twin, _ in twins[skeleton]):
            continue
        for usual in {twin.key: twin for twin, _ in twins[skeleton]}.values():
            gained, lost = _marks(part) - _marks(usual), _marks(usual) - _marks(part)
            rows = [other for twin, other in twins[skeleton] if twin.key == usual.key]
            is_lost = rows.count(before) > own[skeleton, usual.key] if before in rows else not own[skeleton, usual.key]
            if (gained + lost).total() == 1 + (not gained and lost.keys() in ({"1", "2"}, {"-", "1"})) and is_lost:
                found.append(Echo(part, usual, len(set(rows)), before in rows))
    return max(found, key=lambda echo: (min(echo.count, 2), echo.is_in_row_before, -len(echo.odd.walk())), default=None)


def flipped(change: Change) -> tuple[Tree, Tree] | None:
    """A term that gives way to one with the other sign, where the two sides have their terms in step."""
    left, right = terms_of(change.left), terms_of(change.right)
    pairs = zip(left, right, strict=True) if len(left) == len(right) else ()
    return next(
        ((old, new) for old, new in pairs if _is_negative(old) != _is_negative(new) and old.letters and new.letters),
        None,
    )


def _is_negative(term: Tree) -> bool:
    term = term.core
    inner = (
        term.parts
        if term.kind in ("neg", "mul", "div")
        else term.parts[:1]
        if term.kind in ("reduction", "expectation", "integral")
        else ()
    )
    return (sum(map(_is_negative, inner)) + (term.kind == "neg")) % 2 == 1
