"""The author's own sub-expressions, found again by their forms."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language.definitions import Call, substitute
from derive.language.expr import ONE, Expr, Symbol
from derive.language.node import Node
from derive.prover import trees
from derive.prover.budget import EVIDENCE_WORK, VOCABULARY
from derive.prover.forms import factoring, heads, positions
from derive.prover.forms.form import Form, Index, Op, Rational, Tensor, ratio
from derive.prover.lowering import lower
from derive.prover.lowering.context import Context
from derive.prover.lowering.site import Site
from derive.prover.readback.pieces import Piece, piece

WORTH_KEEPING = (
    E.Add,
    E.Mul,
    E.Pow,
    Call,
    M.Norm,
    M.Apply,
    M.Block,
    C.Arbitrary,
    C.Binder,
    C.Expectation,
    C.Recurrence,
)
EVALUATED = {C.Integral: Op.INTEGRAL, C.Optimum: Op.OPTIMUM, C.Expectation: Op.EXPECTATION, C.Limit: None}


class Word(NamedTuple):
    """`indices` are those of the form's shape: each is an index symbol of `expr`, or is pinned."""

    expr: Expr
    scale: Rational
    indices: tuple[Symbol | Index, ...]


class Vocabulary:
    def __init__(self, context: Context, source: Node, *, names: bool) -> None:
        """With `names`, a result may use the source's definitions."""
        self.words: dict[Hashable, list[Word]] = {}
        self.exprs: set[Expr] = set()
        for expr, over in islice(dict.fromkeys(islice(_parts(source, ()), 20 * VOCABULARY)), VOCABULARY):
            named = isinstance(expr, Call) and (names or isinstance(expr.meaning, M.Column))
            plain = not any(isinstance(part, C.Derivative | C.At) for part in trees.parts(expr))
            if plain and (named or not isinstance(expr, Call)):
                with context.space.budget.at_most(EVIDENCE_WORK):
                    self._add(context, expr, over)

    def _add(self, context: Context, expr: Expr, over: tuple[C.Reduction, ...]) -> None:
        site, space = Site(context), context.space
        symbols: dict[Index, Symbol] = {}
        for reduction in over:
            index = space.index(context.axis(reduction.high, site))
            symbols[index] = reduction.variable
            site = site.bind({reduction.variable: Tensor(positions.position(space, index))})
        form, axes = lower.tensor(expr, site)
        form = heads.refreshed(form)
        ops = {head.op for head in form.heads()}
        if form.number is None and all(
            EVALUATED[type(own)] in ops for own in trees.parts(expr) if type(own) in EVALUATED
        ):
            scale, part = factoring.primitive(form)
            shape = heads.template_of(space, [Tensor(part, axes)])
            upright = expr.T if expr.shape[0] == ONE != expr.shape[1] else expr
            indices = tuple(symbols.get(index, index) for index in shape.indices)
            if expr.free_symbols.intersection(symbols.values()) <= set(indices):
                self.words.setdefault(shape.key, []).append(Word(upright, scale, indices))
                self.exprs.add(expr)

    def find(self, form: Form, axes: tuple[Index, ...], name: Callable[[Index], Expr]) -> Iterator[Piece]:
        scale, part = factoring.primitive(form)
        for order in dict.fromkeys([axes, axes[::-1]]):
            shape = heads.template_of(form.space, [Tensor(part, order)])
            for word in self.words.get(shape.key, ()):
                pairs = list(zip(word.indices, shape.indices, strict=True))
                if all(isinstance(own, Symbol) or own == index for own, index in pairs):
                    expr = substitute(word.expr, {own: name(index) for own, index in pairs if isinstance(own, Symbol)})
                    self.exprs.add(expr)
                    found = piece(expr).scaled(ratio(scale, word.scale))
                    yield found if order == axes else found.T


def _parts(tree: Node, over: tuple[C.Reduction, ...]) -> Iterator[tuple[Expr, tuple[C.Reduction, ...]]]:
    if isinstance(tree, WORTH_KEEPING):
        yield tree, tuple(own for own in over if own.variable in tree.free_symbols)
    if isinstance(tree, M.Norm) and tree.order == "2":
        yield tree**2, tuple(own for own in over if own.variable in tree.free_symbols)
    if isinstance(tree, C.Reduction) and tree.low == ONE:
        yield from _parts(tree.body, (*over, tree))
    elif not tree.binds:
        for child in (tree.meaning,) if isinstance(tree, Call) else tree.children:
            yield from _parts(child, over)
