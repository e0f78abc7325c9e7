"""What changed from one row to the next. Where the parts that changed are equal, so are the rows, read or not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from derive.reader.meaning.definitions import PROBABILITIES
from derive.reader.meaning.randomness import is_moment
from derive.reader.meaning.scope import ChainRoles
from derive.reader.syntax.chains import Side
from derive.reader.syntax.lexeme import Lexeme, Lexemes, spell
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import Tree, add_of, mul_of, running_in, terms_of

FLIPPED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_BINDERS = ("reduction", "expectation", "integral", "optimum", "limit", "derivative")
_CONTEXTS = ("neg", "div", "pow", "transpose", "function", "bars", "call", "entry", *_BINDERS)


@dataclass(frozen=True)
class Change:
    """`bound` are the letters that run where it stands, and `from_zero` those of them that start below 1."""

    left: Tree
    comparison: str
    right: Tree
    bound: frozenset[str] = frozenset()
    from_zero: frozenset[str] = frozenset()


def _without(terms: Sequence[Tree], others: Sequence[Tree]) -> list[Tree]:
    spare, kept = Counter(term.key for term in others), []
    for term in terms:
        spare[term.key] -= 1
        kept += [term] if spare[term.key] < 0 else []
    return kept


def cancelled(change: Change) -> Change:
    """Without the terms that both sides have."""
    left, right = terms_of(change.left), terms_of(change.right)
    own, other = _without(left, right), _without(right, left)
    return change if len(own) == len(left) else replace(change, left=add_of(own), right=add_of(other))


def narrowed(change: Change) -> Change:
    """The smallest equation, or inequality, from which this one follows by doing the same to both sides."""
    while True:
        change = cancelled(change)
        inner = _inside_product(change) or _inside(change)
        if inner is None or "relation" in (inner.left.core.kind, inner.right.core.kind):
            return change
        change = inner


def _inside_product(change: Change) -> Change | None:
    left, right = change.left.core, change.right.core
    # A d before something may be a differential, and a sign between factors may bind more loosely than they do.
    if not all(
        side.kind == "mul" and not side.text.strip() and "d" not in [part.key for part in side.parts]
        for side in (left, right)
    ):
        return None
    own, other = list(left.parts), list(right.parts)
    for end in (0, -1):
        while (
            min(len(own), len(other)) > 1
            and own[end].key == other[end].key
            and (change.comparison == "=" or _is_positive(own[end]))
        ):
            del own[end], other[end]
    return replace(change, left=mul_of(own), right=mul_of(other)) if len(own) < len(left.parts) else None


def _is_positive(tree: Tree) -> bool:
    return (
        all(map(_is_positive, tree.core.parts))
        if tree.core.kind == "div"
        else tree.core.kind == "number" and float(tree.core.text) > 0
    )


def _inside(change: Change) -> Change | None:
    left, right = change.left.core, change.right.core
    if left.kind not in _CONTEXTS or (left.kind, left.text, len(left.parts)) != (
        right.kind,
        right.text,
        len(right.parts),
    ):
        return None
    places = [at for at, (own, other) in enumerate(zip(left.parts, right.parts, strict=True)) if own.key != other.key]
    if (
        len(places) != 1
        or left.parts[places[0]].kind == "list"
        or (left.kind in (*_BINDERS, "entry") and places != [0])
    ):
        return None
    # The letters of its arguments say which function a p is.
    if left.kind == "call" and (
        places == [0] or left.parts[0].text in (*PROBABILITIES, "O", "o", r"\mathcal{O}") or "|" in left.text
    ):
        return None
    is_rising = left.kind == "expectation" or left.text in ("sum", "max", "min", "log", "ln", "exp", "sqrt")
    is_rising &= left.kind != "call" and not (left.kind == "function" and left.parts[0].parts)
    if change.comparison != "=" and not (left.kind == "neg" or (is_rising and change.comparison in ("<=", ">="))):
        return None
    comparison = FLIPPED[change.comparison] if left.kind == "neg" else change.comparison
    bound, from_zero = change.bound | bound_by(left), change.from_zero.union(_starting_low(left))
    return Change(left.parts[places[0]], comparison, right.parts[places[0]], bound, from_zero)


def _starting_low(tree: Tree) -> frozenset[str]:
    below = tree.parts[1].walk() if tree.kind == "reduction" else ()
    return bound_by(tree) if any(own.key == "0" or own.kind == "neg" for own in below) else frozenset()


def bound_by(tree: Tree) -> frozenset[str]:
    if tree.kind in ("derivative", "integral"):
        return frozenset(
            name.text for part in tree.parts[1 : 2 if tree.kind == "integral" else None] for name in part.names[:1]
        )
    if tree.kind == "limit":
        return frozenset(name.text for part in tree.parts[1:] for name in part.names[:1])
    if tree.kind in ("at", "between"):
        values = [own.parts[0] for own in tree.parts[1:] if own.kind == "relation"]
        return frozenset[str]().union(*(own.letters for own in values or tree.parts[:1]))
    if is_moment(tree) and tree.kind == "function":
        return frozenset(name.text for name in running_in(tree.parts[0]))
    if tree.kind not in _BINDERS:
        return frozenset()
    running = frozenset(name.text for name in running_in(tree.parts[1]))
    return running or (tree.parts[1].letters if tree.kind == "optimum" else running)  # as under ‖w‖ ≤ 1


def constrained_in(sides: Sequence[Tree]) -> frozenset[str]:
    """The variables of optima that are whole sides, where the note gives them a range right there."""
    optima = [side.core for side in sides if side.core.kind == "optimum"]
    limits = ((whole, own) for whole in optima for own in whole.parts[1].parts if own.kind == "relation")
    ranged = (whole for whole, own in limits if not (own.text == "∈" and own.parts[1].is_letter))
    return frozenset[str]().union(*map(bound_by, ranged))


def readable_parts(left: Phrase, right: Phrase, roles: ChainRoles) -> tuple[Phrase, Phrase] | None:
    """Where a side cannot be parsed: the run of whole terms, or the inside of a bracket, in which the two differ."""
    if not (left.side and right.side):
        return None
    own, other = left.side.lexemes, right.side.lexemes
    while True:
        same = [
            [spell([a]) == spell([b]) for a, b in zip(own[::step], other[::step], strict=False)] for step in (1, -1)
        ]
        start, end = ([*flags, False].index(False) for flags in same)
        if len(own) == len(other) == start + end + 1 and _are_like_brackets(own[start], other[start], own[:start]):
            own, other = own[start].inside, other[start].inside
            continue
        while start and not all(start < len(run) and run[start].is_sign("+", "-") for run in (own, other)):
            start -= 1
        end = min(end, len(own) - start - 1, len(other) - start - 1)
        while end > 0 and not own[-end].is_sign("+", "-"):
            end -= 1
        runs = [run[start : len(run) - max(0, end)] for run in (own, other)]
        found = [Phrase.of(Side(run), roles) for run in runs if run]
        return (found[0], found[1]) if len(found) == 2 and all(phrase.tree for phrase in found) else None


def _are_like_brackets(own: Lexeme, other: Lexeme, before: Lexemes) -> bool:
    is_argument = any(lexeme.text in (*PROBABILITIES, "O") or lexeme.kind == "unknown" for lexeme in before[-2:])
    return own.kind == other.kind == "bracket" and own.text == other.text and not is_argument
