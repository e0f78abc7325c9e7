"""Reading a form as a scalar, a column or a matrix: every way that applies is tried, and the shortest kept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial

from derive.language import build
from derive.language.calculus import Reduction
from derive.language.definitions import Call, substitute
from derive.language.expr import ONE, ZERO, Expr, Filled, Kind, Symbol, Transpose
from derive.language.matrices import Stack, Trace
from derive.language.node import Node
from derive.prover import trees
from derive.prover.budget import TIDIED_TERMS, OutOfWork, Unsupported
from derive.prover.deciding import equality
from derive.prover.forms import contraction, factoring, matching, signs
from derive.prover.forms.form import Factor, Form, Index, Monomial, Op, Range, add
from derive.prover.lowering.context import Context
from derive.prover.readback import products
from derive.prover.readback.pieces import Piece, piece, summed
from derive.prover.readback.vocabulary import Vocabulary
from derive.prover.rules import functions

Axes = tuple[Index, ...]
Way = Callable[[], Piece]
INDEX_NAMES = "ijklpqrstabcd"


class Scribe:
    def __init__(self, context: Context, source: Node, *, names: bool) -> None:
        self.context, self.space = context, context.space
        self.vocabulary = Vocabulary(context, source, names=names)
        self.taken = {symbol.name for symbol in source.free_symbols}
        self.own_indices = [p for p in trees.parts(source) if isinstance(p, Symbol) and p.kind is Kind.INDEX and p.upto]
        self.names: dict[Index, Symbol] = {}
        self.tidy = True  # whether common factors are looked for
        self.symmetric: set[Expr] = set()
        self._read: dict[tuple[Form, Axes], Piece | None] = {}

    def expr(self, form: Form, axes: Axes = ()) -> Expr:
        return self.read(form, axes).upright(self.vocabulary.exprs).expr

    def tidied(self, expr: Expr, around: frozenset[str] = frozenset()) -> Expr:
        """Without the transposes of symmetric matrices, and with no index named like one in `around`."""
        if isinstance(expr, Transpose) and expr.operand in self.symmetric:
            return expr.operand
        if isinstance(expr, Reduction | Stack):
            if expr.variable.name in around:
                in_use = around | self.taken | {own.name for own in expr.free_symbols}
                new = replace(expr.variable, name=next(name for name in INDEX_NAMES if name not in in_use))
                expr = replace(expr, body=substitute(expr.body, {expr.variable: new}), variable=new)
            around |= {expr.variable.name}
        return expr if isinstance(expr, Call) else expr.map(partial(self.tidied, around=around))

    def read(self, form: Form, axes: Axes = ()) -> Piece:
        """A column for one axis and a matrix for two. Every other running index of the form has a name."""
        standard = tuple(self.space.reserved("read", place, axis.range) for place, axis in enumerate(axes))
        key = (contraction.rename(form, dict(zip(axes, standard, strict=True))), standard)
        if key not in self._read:
            self._read[key] = None  # a way that leads back here is no way
            try:
                self._read[key] = self._best(*key)
            except OutOfWork:
                del self._read[key]
                raise
        found = self._read[key]
        if found is None:
            raise Unsupported("the result cannot be written in the notation")
        return found

    def _best(self, form: Form, axes: Axes) -> Piece | None:
        self.space.budget.spend(len(form))
        if not form:
            return piece(self.filled(0, axes) if axes else ZERO)
        found = list(self.vocabulary.find(form, axes, self.name))
        for way in self._ways_for_term(form, axes) if len(form) == 1 else self._ways_for_sum(form, axes):
            with suppress(Unsupported):
                found.append(way())
        if axes and not found:
            with suppress(Unsupported):
                found.append(self._stacked(form, axes))
        return min(found, key=lambda own: own.rank, default=None)

    def size(self, over: Range | None) -> Expr:
        assert over is not None
        return self.context.sizes.get(over) or self.expr(over.count)

    def filled(self, value: int, axes: Axes) -> Expr:
        rows, columns = (*(self.size(axis.range) for axis in axes), ONE)[:2]
        return Filled(Fraction(value), (rows, columns))

    def name(self, index: Index) -> Expr:
        if index.value is not None:
            return self.expr(index.value)
        if index not in self.names:
            raise Unsupported("an index has to be written out")
        return self.names[index]

    def named(self, form: Form, index: Index) -> tuple[Form, Symbol]:
        """The form with a name for the index, that no other index in it has."""
        size = self.size(index.range)
        in_use = self.taken | {self.names[own].name for own in form.free if own in self.names and own != index}
        symbols = [*(own for own in self.own_indices if own.upto == size), *(build.index(n, size) for n in INDEX_NAMES)]
        symbol = next((own for own in symbols if own.name not in in_use), None)
        if symbol is None:
            raise Unsupported("it has too many indices")
        new = self.space.reserved(f"named {symbol.name}", 0, index.range)
        self.names[new] = symbol
        return contraction.rename(form, {index: new}), symbol

    def _stacked(self, form: Form, axes: Axes) -> Piece:
        form, symbol = self.named(form, axes[0])
        row = self.read(form, axes[1:]).T.upright(self.vocabulary.exprs)
        return piece(Stack(row.expr, symbol, self.size(axes[0].range)))

    def _sum_over(self, body: Form, index: Index, axes: Axes) -> Piece:
        body, symbol = self.named(body, index)
        outside, inside = products.apart(self.read(body, axes).upright(self.vocabulary.exprs), symbol)
        return outside * piece(Reduction(inside.expr, symbol, ONE, self.size(index.range)))

    def _ways_for_term(self, form: Form, axes: Axes) -> Iterator[Way]:
        lone = form.lone
        if lone is None or not lone.bound or not lone.free.issuperset(axes):
            yield partial(products.product, self, *factoring.factorise(form), axes)
            return
        term = matching.flat(self.space, ((lone, 1),))
        for index in term.summed:
            body = contraction.close(self.space, term.atoms, [other for other in term.summed if other != index])
            yield partial(self._through, body, index, axes)
            if not axes:
                yield from (partial(self._trace, term, index, place) for place in range(len(term.atoms)))
        if not self._is_matrix_notation(lone):
            for index in term.summed:
                body = contraction.close(self.space, term.atoms, [other for other in term.summed if other != index])
                yield partial(self._sum_over, body, index, axes)

    def _is_matrix_notation(self, factor: Factor) -> bool:
        """Whether it is plainly a product of matrices and vectors, so that no sum sign needs to be tried."""
        uses = Counter(index for _, indices, _ in factor.atoms for index in indices)
        plain = all(products.is_plain(atom, factor.bound) for atom in factor.atoms)
        return plain and all(uses[index] == 2 for index in factor.bound)

    def _through(self, body: Form, index: Index, axes: Axes) -> Piece:
        """The sum over the index as a matrix product."""
        if len(body) != 1:
            raise Unsupported("the index does not part the term")
        ((monomial, coefficient),) = body
        space = self.space
        if not axes:
            vectors = (factor for factor, exponent in monomial if exponent >= 1 and index in factor.free)
            halves = ((space.term(((factor, 1),)), factoring.divided(body, {factor: 1})) for factor in vectors)
            return self.shortest(partial(self._dot, *pair, index) for pair in halves if index in pair[1].free)
        left = space.term(tuple(item for item in monomial if axes[0] in item[0].free))
        right = space.term(tuple(item for item in monomial if axes[0] not in item[0].free), coefficient)
        if not left.free.isdisjoint(axes[1:]):
            raise Unsupported("the index does not part the term")
        return self.read(left, (axes[0], index)) * self.read(right, (index, *axes[1:]))

    def shortest(self, ways: Iterable[Way], known: Iterable[Piece] = ()) -> Piece:
        found = list(known)
        for way in ways:
            with suppress(Unsupported):
                found.append(way())
        if not found:
            raise Unsupported("no way applies")
        return min(found, key=lambda own: own.rank)

    def _dot(self, first: Form, second: Form, index: Index) -> Piece:
        return self.read(first, (index,)).T * self.read(second, (index,))

    def _trace(self, term: matching.Flat, index: Index, place: int) -> Piece:
        head, indices, exponent = term.atoms[place]
        uses = sum(own.count(index) for _, own, _ in term.atoms)
        if index not in indices[head.slots :] or exponent != 1 or uses != 2 or len(term.summed) > len(term.atoms):
            raise Unsupported("no trace")
        other, slot = self.space.index(index.range), indices.index(index, head.slots)
        atoms = [
            *term.atoms[:place],
            (head, (*indices[:slot], other, *indices[slot + 1 :]), 1),
            *term.atoms[place + 1 :],
        ]
        form = contraction.close(self.space, atoms, [own for own in term.summed if own != index])
        if len(form.factors) > 1:
            raise Unsupported("no trace")
        inner = self.read(form, (other, index))
        return inner.with_matrix(Trace(inner.matrix))

    def _ways_for_sum(self, form: Form, axes: Axes) -> Iterator[Way]:
        scale, part = factoring.primitive(form)
        yield partial(self._grouped, form, axes, lambda monomial: monomial)
        if len(form) > TIDIED_TERMS or not self.tidy:
            return
        if scale != 1:
            yield lambda: self.read(part, axes).scaled(scale)
        coefficient, parts = factoring.factorise(form)
        if list(parts.items()) != [(part, 1)]:
            yield partial(products.product, self, coefficient, parts, axes)
        yield from self._peelings(form, axes)
        for grouping in GROUPINGS:
            yield partial(self._grouped, form, axes, partial(grouping, axes))
        yield from self._under_one_sum(form, axes)
        only_logs = all(len(m) == 1 and m[0][0].op is Op.LOG and m[0][1] == 1 and c in (1, -1) for m, c in form)
        if only_logs and signs.is_positive(inner := functions.exp(form)):
            yield lambda: piece(build.log(self.expr(inner, axes)))

    def _grouped(self, form: Form, axes: Axes, key: Callable[[Monomial], Hashable]) -> Piece:
        groups: dict[Hashable, list[Form]] = {}
        for monomial, coefficient in form:
            groups.setdefault(key(monomial), []).append(self.space.term(monomial, coefficient))
        if len(groups) == 1:
            raise Unsupported("nothing is grouped")
        return summed([self.read(add(self.space, group), axes) for group in groups.values()])

    def _under_one_sum(self, form: Form, axes: Axes) -> Iterator[Way]:
        written = {
            index.range for factor in form.factors if not self._is_matrix_notation(factor) for index in factor.bound
        }
        for over in sorted(filter(None, written)):
            index = self.space.index(over)
            yield partial(self._sum_over, equality.summand(form, index), index, axes)

    def _peelings(self, form: Form, axes: Axes) -> Iterator[Way]:
        """Take out a matrix or a vector at one end of several terms."""
        shared: dict[tuple[Form, Axes], dict[Monomial, Form]] = {}
        for monomial, coefficient in form:
            for end, ends, rest in self._ends(monomial, axes):
                shared.setdefault((end, ends), {}).setdefault(monomial, rest * coefficient)
        most = max(map(len, shared.values()), default=0)
        for (end, ends), rests in shared.items():
            if len(rests) == most > 1:
                others = Form(self.space, {m: c for m, c in form if m not in rests})
                yield partial(self._peeled, end, ends, add(self.space, rests.values()), others, axes)

    def _ends(self, monomial: Monomial, axes: Axes) -> Iterator[tuple[Form, Axes, Form]]:
        term = matching.flat(self.space, monomial)
        for place, atom in enumerate(term.atoms):
            others = term.atoms[:place] + term.atoms[place + 1 :]
            cuts = [index for index in atom[1] if index in term.summed]
            outer = tuple(index for index in atom[1] if index in axes)
            if (
                len(cuts) != 1
                or len(outer) > 1
                or not products.is_plain(atom, term.summed)
                or (not outer and len(axes) == 2)
            ):
                continue
            if any(index in own for index in outer for _, own, _ in others):
                continue
            cut = self.space.reserved("cut", 0, cuts[0].range)
            rest = contraction.close_renamed(
                self.space, others, {cuts[0]: cut}, [i for i in term.summed if i != cuts[0]]
            )
            yield contraction.close_renamed(self.space, [atom], {cuts[0]: cut}, ()), (*outer, cut), rest

    def _peeled(self, end: Form, ends: Axes, rest: Form, others: Form, axes: Axes) -> Piece:
        cut = ends[-1]
        if len(ends) == 1:
            own = self.read(rest, (*axes, cut)) * self.read(end, ends) if axes else self._dot(end, rest, cut)
        elif ends[0] == axes[0]:
            own = self.read(end, ends) * self.read(rest, (cut, *axes[1:]))
        else:
            own = self.read(rest, (axes[0], cut)) * self.read(end, ends[::-1])
        return summed([own, self.read(others, axes)]) if others else own


def _denominators(_: Axes, monomial: Monomial) -> Hashable:
    return tuple(item for item in monomial if item[1] < 0)


def _without_scalars(axes: Axes, monomial: Monomial) -> Hashable:
    return tuple(
        item for item in monomial if not item[0].free.isdisjoint(axes) or (not axes and item[0].op is not Op.VARIABLE)
    )


def _is_outer_product(axes: Axes, monomial: Monomial) -> Hashable:
    return len(axes) == 2 and not any(factor.free.issuperset(axes) for factor, _ in monomial)


def _has_sum(_: Axes, monomial: Monomial) -> Hashable:
    return any(
        factor.bound and not all(products.is_plain(atom, factor.bound) for atom in factor.atoms)
        for factor, _ in monomial
    )


GROUPINGS: Sequence[Callable[[Axes, Monomial], Hashable]] = (
    _denominators,
    _without_scalars,
    _is_outer_product,
    _has_sum,
)
