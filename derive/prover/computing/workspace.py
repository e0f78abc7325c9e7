"""Computing with the normal form. Each result is read back, and proved equal to its form before it is returned."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction

from derive.caching import cached
from derive.language.calculus import Derivative
from derive.language.expr import ONE, ZERO, Expr, Filled, Shape, ShapeError, Statement
from derive.language.matrices import Apply, Block, Cases, Indicator
from derive.language.node import Node
from derive.language.statements import Property, Quality
from derive.prover import trees
from derive.prover.budget import COMPUTING_WORK, TIDIED_VARIANTS, TIDYING_WORK, Budget, OutOfWork, Unsupported
from derive.prover.deciding import equality, rewriting
from derive.prover.forms import contraction, heads
from derive.prover.forms.form import Atom, Form, Index, Op, Tensor
from derive.prover.lowering import assuming, lower
from derive.prover.lowering.site import Site
from derive.prover.lowering.table import new_context
from derive.prover.outcome import CannotCompute, Proof
from derive.prover.readback.pieces import piece
from derive.prover.readback.scribe import Scribe
from derive.prover.rules import functions, lookups, raising, steps
from derive.prover.tactics.claims import prove
from derive.prover.tactics.closing import AnyNode, Closing


@contextmanager
def clear_errors() -> Iterator[None]:
    try:
        yield
    except (Unsupported, ShapeError) as error:
        raise CannotCompute(str(error)) from error
    except (OutOfWork, RecursionError) as error:
        raise CannotCompute("it is too large to expand") from error


class Workspace:
    """The assumptions about a source tree, none of them used as a substitution: a result keeps the author's symbols."""

    def __init__(self, source: Node, assumptions: Sequence[Statement], *, names: bool) -> None:
        self.source, self.names = source, names
        self.parts = list(trees.parts(source))
        literal = any(
            isinstance(part, Block) and all(own.is_scalar for row in part.rows for own in row) for part in self.parts
        )
        self.context = new_context(Budget(COMPUTING_WORK), explicit=literal)
        self.space = self.context.space
        relevant = assuming.relevant(source, assumptions)
        assuming.assume(self.context, relevant, frozenset().union(*(own.free_symbols for own, _ in relevant)))

    def tensor(self, expr: Expr) -> Tensor:
        site = Site(self.context, of_claim=True)
        form, indices = lower.tensor(expr, site)
        self.context.absorb(site.demands)
        return Tensor(heads.refreshed(form), indices)

    @cached
    def scribe(self) -> Scribe:
        return Scribe(self.context, self.source, names=self.names)

    def written(self, tensor: Tensor, shape: Shape) -> Expr:
        form, axes = tensor
        if any(len(equality.blocks_along(self.space, axis)) > 1 for axis in axes):
            return self._blocks(tensor, shape)
        variants = sorted(dict.fromkeys(self._variants(form)), key=len)
        if not variants[0]:
            return Filled(Fraction(0), shape) if axes else ZERO
        found = []
        for tidy, variant in (*((True, own) for own in variants[:TIDIED_VARIANTS]), (False, variants[0])):
            self.scribe.tidy = tidy
            with self.space.budget.at_most(TIDYING_WORK):
                own = self.scribe.read(variant, axes).upright(self.scribe.vocabulary.exprs)
                found.append(self.scribe.tidied((own.T if shape[0] == ONE else own).expr))
        for expr in sorted(found, key=lambda own: piece(own).rank):
            with suppress(Unsupported):
                if equality.vanishes(contraction.entry(self.tensor(expr), *axes) - form):
                    return expr
        raise Unsupported("the result cannot be written in the notation")

    def _blocks(self, tensor: Tensor, shape: Shape) -> Expr:
        axes = iter(tensor.indices)
        rows, columns = ([None] if size == ONE else equality.blocks_along(self.space, next(axes)) for size in shape)

        def block(*stretches: tuple[Form, tuple[Index, ...]] | None) -> Expr:
            form = lookups.entry_at(tensor, [own[0] for own in stretches if own])
            height, width = (self.scribe.size(own[1][0].range) if own and own[1] else ONE for own in stretches)
            return self.written(Tensor(form, tuple(i for own in stretches if own for i in own[1])), (height, width))

        return Block(tuple(tuple(block(row, column) for column in columns) for row in rows))

    def _variants(self, form: Form) -> Iterator[Form]:
        plain = heads.deeply(form, lambda inner: rewriting.rewritten(inner, assumed=False))
        labelled = [equality.by_labels(form)] if self.space.facts.two_valued else []
        functions_used = {part.function for part in self.parts if isinstance(part, Apply)}
        piecewise = functions_used & {"max", "min"} or any(isinstance(part, Indicator | Cases) for part in self.parts)
        for variant in dict.fromkeys([form, plain, rewriting.rewritten_deeply(form), *labelled]):
            stepped = [rewriting.rewritten(steps.with_steps(variant, way)) for way in (1, -1)] if piecewise else []
            for own in stepped or [variant]:
                yield own
                if any(head.op is Op.EXP for head in own.heads()):
                    for name in ("sigmoid", *functions_used & {"tanh"}):
                        yield from (_folded(own, name, way) for way in (1, -1))


def _folded(form: Form, name: str, way: int) -> Form:
    """The form with each 1/(1 + exp z) written by the sigmoid, or the tanh, of `way` · z."""
    space = form.space

    def replacement(atom: Atom) -> Form | None:
        head, _, exponent = atom
        if not head.arguments:
            return None
        inner = heads.opened(space, atom)
        if head.op is not Op.BASE or len(inner.form) != 2 or any(f.op is not Op.EXP for f in inner.form.factors):
            return None
        if any(coefficient != 1 for _, coefficient in inner.form):
            return None
        light, heavy = (space.term(own) for own in sorted(inner.form.terms, key=lambda m: (rewriting.weight(m), m)))
        z = (functions.log(heavy) - functions.log(light)) * way
        share = heads.opaque(space, Op.FUNCTION, [Tensor(z if name == "sigmoid" else z / 2)], tag=name)
        share = share if name == "sigmoid" else (1 + share) / 2
        return raising.power((1 - share if way == 1 else share) * raising.reciprocal(light), -int(exponent))

    return heads.replace_atoms(form, replacement, lambda factor: any(atom[0].op is Op.BASE for atom in factor.atoms))


def with_names_closed(
    closing: Closing, source: AnyNode, assumptions: Sequence[Statement]
) -> tuple[AnyNode, list[Statement]]:
    """The source and the assumptions, and what a computation needs to know of the names that are left unopened."""
    closed = closing.closed(source)
    qualities = [
        Property(quality, symbol)
        for call, symbol in closing.symbols.items()
        for quality in ([Quality.POSITIVE] if call.is_scalar else [Quality.SYMMETRIC] if call.is_square else [])
        if isinstance(prove(Property(quality, call), assumptions), Proof)
    ]
    return closed, [*map(closing.closed, assumptions), *qualities]


def differentiate(expr: Expr, by: Expr, assumptions: Sequence[Statement] = ()) -> Expr:
    """The gradient, Jacobian or plain derivative, with the shape that `Derivative` gives it."""
    with clear_errors():
        slope = Derivative(expr, by)
        closing = Closing(
            slope.free_symbols.union(*(own.free_symbols for own in assumptions)), frozenset({slope.symbol})
        )
        return closing.reopened(_computed(*with_names_closed(closing, slope, assumptions), names=True))


def simplify(expr: Expr, assumptions: Sequence[Statement] = ()) -> Expr:
    """An equal expression with its derivatives taken, its names spelt out and its common factors collected."""
    with clear_errors():
        return _computed(expr, assumptions, names=False)


def _computed(expr: Expr, assumptions: Sequence[Statement], *, names: bool) -> Expr:
    work = Workspace(expr, assumptions, names=names)
    return work.written(work.tensor(expr), expr.shape)
