"""Whether an undeclared symbol is a scalar, a vector or a matrix, going by how it is typed and used."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from derive.reader.meaning.scope import pattern_of
from derive.reader.syntax.tree import Tree, factors_of

# Capitals that are counts or constants unless the note uses them as matrices.
SCALAR_CAPITALS = frozenset("CEFJKLMNTZ")
_SQUARE_FUNCTIONS = ("trace", "det", "logdet", "pseudoinverse")
# Letters that stay scalars beside a matrix, as λ does in AᵀλB.
COEFFICIENTS = frozenset(
    [r"\lambda", r"\alpha", r"\gamma", r"\eta", r"\sigma", r"\tau", r"\rho", r"\pi", r"c", r"n", r"m", r"N", r"e"]
)


def is_capital(stem: str) -> bool:
    stem = stem.partition("^")[0] or stem  # a label above it, as in W^{old}, has no say
    letters = stem.strip("{}'^*").rpartition("{")[2].lstrip("\\")
    return letters[:1].isupper() and (len(letters) == 1 or "\\" in stem)


def is_entry(name: Tree) -> bool:
    """Whether it has two indices that count, as A_{ij} has and the block Σ_{AB} has not."""
    return len(name.indices) > 1 and not any(index.text.isupper() or index.text in "xyz" for index in name.indices)


def typed_rank(name: Tree) -> int:
    """The rank of a name that is known not to be a scalar."""
    return 2 if is_capital(name.text) else 1


def evidence(trees: Iterable[Tree]) -> dict[str, int]:
    """The patterns that the trees use as vectors or matrices, with their ranks."""
    parts = [part for tree in trees for part in tree.walk()]
    t_is_count = any(part.is_letter and part.text == "T" for part in parts)
    found: dict[str, int] = {}
    for part in parts:
        if part.kind == "name" and part.bold and not (is_entry(part) and not part.raised):
            found[pattern_of(part)] = typed_rank(part)
        elif part.kind == "transpose" and part.text and not (t_is_count and part.text == "T"):
            _mark(part.parts[0], found)
        elif part.kind == "function" and part.text in (*_SQUARE_FUNCTIONS, "inner", "diag"):
            for argument in part.parts[1:]:
                _mark(argument, found)
        elif part.kind == "call" and part.parts[0].text.lower() == "softmax" and part.parts[1].core.kind == "name":
            _mark(part.parts[1], found)
        elif part.kind == "bars" and part.text == "‖":
            _mark(part.parts[0], found)
        elif part.kind == "pow" and part.parts[1].key == "-1":
            _mark(part.parts[0], found, capitals_only=True)
        elif part.kind == "mul" and "⊗" in part.text:
            _mark(part, found, capitals_only=True)
    for part in parts:
        if part.kind == "mul":
            _follow_product(part, found, t_is_count)
    _follow_arguments(parts, found)
    return found


def _follow_arguments(parts: Sequence[Tree], found: dict[str, int]) -> None:
    """A function with a gradient takes one shape, so the y of f(y) is like the x of ‖∇f(x)‖."""
    operands = (part.parts[0].core for part in parts if part.kind == "derivative" and part.parts[1].has("label"))
    calls = [part.parts for part in parts if part.kind == "call" and len(part.parts) == 2]
    for name in sorted({own.parts[0].key for own in operands if own.kind == "call"}):
        points = [pattern_of(point) for head, point in calls if head.key == name and point.kind == "name"]
        if len(known := {found[own] for own in points if own in found}) == 1:
            found.update(dict.fromkeys(points, known.pop()))


def _mark(tree: Tree, found: dict[str, int], *, capitals_only: bool = False) -> None:
    """Note that the tree as a whole is no scalar."""
    if tree.kind == "name":
        if tree.text not in ("e", r"\pi") and (is_capital(tree.text) or not capitals_only):
            found[pattern_of(tree)] = typed_rank(tree)
    elif tree.kind == "call" and not capitals_only:
        found[tree.parts[0].text + "()"] = 1
    elif tree.kind == "derivative" and tree.parts[1].has("label") and len((call := tree.parts[0].core).parts) == 2:
        if call.kind == "call" and call.parts[1].kind == "name" and not call.parts[0].indices:  # the x of ‖∇f(x)‖
            _mark(call.parts[1], found, capitals_only=capitals_only)
    elif tree.kind in ("group", "neg", "add"):
        for part in tree.parts:
            _mark(part, found, capitals_only=capitals_only)
    elif tree.kind in ("pow", "div", "reduction"):
        _mark(tree.parts[0], found, capitals_only=capitals_only or tree.kind == "pow")
    elif tree.kind == "mul":
        for factor in tree.parts:
            _mark(factor, found, capitals_only=True)
        if not any(factor.kind == "transpose" for factor in tree.parts) and not _is_coefficient(tree.parts[-1]):
            _mark(tree.parts[-1], found, capitals_only=capitals_only)
        if tree.text == "×" and all(own.is_letter and not _is_coefficient(own) for own in tree.parts):
            _mark(tree.parts[0], found, capitals_only=capitals_only)  # it may be a cross product


def _is_coefficient(tree: Tree) -> bool:
    return tree.kind == "name" and tree.text in COEFFICIENTS and not tree.bold


def _follow_product(product: Tree, found: dict[str, int], t_is_count: bool) -> None:
    """What follows a row or a matrix is a matrix or a column, and a capital before a column is a matrix."""
    factors = factors_of(product)
    is_open = False
    for factor, following in zip(factors, (*factors[1:], None), strict=True):
        is_last_chance = following is None or following.kind != "name"
        if is_open and (not _is_coefficient(factor) or is_last_chance) and factor.kind != "transpose":
            _mark(factor, found)
        if factor.kind == "transpose":
            is_open = not (t_is_count and factor.text == "T")
        elif factor.kind in ("name", "pow", "group"):
            ranks = {found.get(pattern_of(name)) for name in factor.names}
            is_open = (2 in ranks and 1 not in ranks) or (is_open and _is_coefficient(factor))
        else:
            is_open = False
        if following and factor.kind == "name" and is_capital(factor.text) and not _is_coefficient(factor):
            if following.kind not in ("bars", "pow", "function") and any(
                pattern_of(name) in found for name in following.names[:1]
            ):
                found[pattern_of(factor)] = 2
