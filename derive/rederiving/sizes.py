"""The sizes at which a script works."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count, product

from derive.bridge import CannotTranslate, to_sympy
from derive.language.calculus import Reduction
from derive.language.definitions import unfold
from derive.language.expr import ONE, Expr, Inverse, Kind, Statement, Symbol
from derive.language.matrices import Determinant, Stack
from derive.language.statements import Property, Quality
from derive.rederiving.goals import Goal

TALL = (Quality.FULL_COLUMN_RANK, Quality.ORTHONORMAL)
LEAST_COUNT = 4  # for a size that is the length of no array: such a sum is cheap, and a short one would show little
LARGEST = 6  # that is tried in order to meet an assumption about sizes


def choose_sizes(goals: Sequence[Goal]) -> dict[Symbol, int]:
    """Small, all different and above 1, as far as the assumptions allow."""
    sizes = _preferred(goals)
    assumptions = dict.fromkeys(each for goal in goals for each in goal.assumptions)
    demands = [each for each in assumptions if each.free_symbols and each.free_symbols <= sizes.keys()]
    return _meeting(demands, sizes) if demands else sizes


def _preferred(goals: Sequence[Goal]) -> dict[Symbol, int]:
    """The smallest go where size costs most, and leave a matrix taller than it is wide."""
    parts = [part for goal in goals for tree in (goal.claim, *goal.assumptions) for part in unfold(tree).walk()]
    symbols = [part for part in parts if isinstance(part, Symbol)]
    dear = [part.subject.shape[1] for part in parts if isinstance(part, Property) and part.quality in TALL]
    dear += [part.operand.shape[0] for part in parts if isinstance(part, Inverse | Determinant)]
    members = [symbol.shape[0] for symbol in symbols if symbol.axes]
    others = [size for part in parts if isinstance(part, Expr) for size in part.shape]
    axes = [axis for symbol in symbols for axis in symbol.axes]
    lengths = _whole_numbers([*dear, *(symbol.shape[1] for symbol in symbols), *members, *others, *axes])
    sizes = dict(zip(lengths, count(3 if len(lengths) == 1 and not _whole_numbers(dear) else 2)))

    limits = [limit for part in parts if isinstance(part, Reduction) for limit in (part.low, part.high)]
    limits += [part.size for part in parts if isinstance(part, Stack)] + [symbol.upto or ONE for symbol in symbols]
    free = frozenset().union(*(goal.symbols for goal in goals))
    counts = [each for each in _whole_numbers(limits) if each in free and each not in sizes]
    return sizes | dict(zip(counts, count(max(LEAST_COUNT, len(sizes) + 2))))


def _whole_numbers(trees: Iterable[Expr]) -> list[Symbol]:
    found = (part for tree in trees for part in tree.walk() if isinstance(part, Symbol))
    return list(dict.fromkeys(each for each in found if each.kind in (Kind.SIZE, Kind.COUNT) and not each.axes))


def _meeting(demands: Sequence[Statement], preferred: dict[Symbol, int]) -> dict[Symbol, int]:
    about = [size for size in preferred if any(size in demand.free_symbols for demand in demands)]

    def flaws(sizes: dict[Symbol, int]) -> tuple[int, int]:
        return len(sizes) - len(set(sizes.values()) - {1}), sum(sizes.values())

    choices = product(range(1, LARGEST + 1), repeat=len(about))
    candidates = [preferred, *(preferred | dict(zip(about, values, strict=True)) for values in choices)]
    for sizes in sorted(candidates, key=flaws):
        if all(to_sympy(demand, sizes) == True for demand in demands):  # noqa: E712 (SymPy's truth has three values)
            return sizes
    raise CannotTranslate("no small sizes meet the assumptions")
