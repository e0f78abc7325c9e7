"""The tables of one attempt at a proof. Nothing outlives it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import count
from typing import Any

from derive.language.expr import Symbol
from derive.prover.budget import UNROLLED_TERMS, Budget
from derive.prover.citing import Law
from derive.prover.forms.facts import Facts
from derive.prover.forms.form import Atom, Factor, Form, Head, Index, Monomial, Op, Range, Rational, Variable, whole
from derive.prover.forms.rulebook import Rulebook

# Atoms that a product can change: δ² = δ, sign³ = sign, √x √x = x.
REACTIVE = frozenset({Op.DELTA, Op.IS_ZERO, Op.SIGN, Op.STEP, Op.BASE, Op.ABS, Op.POWER})


class Space:
    """With `explicit`, sums, inverses and determinants of small known size are written out."""

    def __init__(self, rules: Rulebook, budget: Budget, *, explicit: bool = False) -> None:
        self.rules = rules
        self.budget = budget
        self.cited: dict[Law, None] = {}
        self.explicit = explicit
        self.facts = Facts()
        self.zero: Form = Form(self, {})
        self.one: Form = Form(self, {(): 1})
        self.heads: dict[Hashable, Head] = {}
        self.named: dict[Hashable, Factor] = {}
        self.memo: dict[Hashable, Any] = {}  # results that hold whatever facts are added
        self.partitions: dict[Range, list[Form]] = {}  # the sizes of the blocks along an axis
        self._serial = count(1)
        self._ranges: dict[Form, Range] = {}
        self._indices: dict[Hashable, Index] = {}
        self._factors: dict[tuple[Atom, ...], Factor] = {}
        self.delta = self.head(Op.DELTA, symmetries=((1, 0),), positional=True)
        self.position = self.head(Op.POSITION, positional=True)
        self.pi = self.variable(Symbol(r"\pi"), ())
        self.pi.lowest = 3

    @property
    def has_small_sizes(self) -> bool:
        return any(size.number is not None and size.number <= UNROLLED_TERMS for size in self._ranges)

    def cite(self, law: Law) -> None:
        self.cited[law] = None

    def number(self, value: Rational) -> Form:
        return Form(self, {(): whole(value)} if value else {})

    def term(self, monomial: Monomial, coefficient: Rational = 1) -> Form:
        return Form(self, {monomial: coefficient})

    def range(self, size: Form) -> Range:
        if size not in self._ranges:
            self._ranges[size] = Range(next(self._serial))
            self._ranges[size].count = size
        return self._ranges[size]

    def index(self, over: Range | None) -> Index:
        """A new index."""
        index = Index(next(self._serial))
        if over is not None:
            index.range, index.variables = over, over.count.variables
        return index

    def reserved(self, role: str, place: int, over: Range | None = None) -> Index:
        """The index with a standard name: a summed one in a factor, or a slot or an axis in a head."""
        key = (role, place, over)
        if key not in self._indices:
            self._indices[key] = self.index(over)
        return self._indices[key]

    def like(self, indices: tuple[Index, ...]) -> tuple[Index, ...]:
        """The indices with standard names for those that run, so that what is found out about them can be kept."""
        return tuple(i if i.range is None else self.reserved("like", indices.index(i), i.range) for i in indices)

    def pin(self, value: Form) -> Index:
        if value not in self._indices:
            index = self._indices[value] = Index(next(self._serial))
            index.value, index.variables = value, value.variables
        return self._indices[value]

    def head(self, op: Op, **fields: Any) -> Head:
        head = Head(next(self._serial))
        vars(head).update(fields, op=op)
        return head

    def variable(self, symbol: Symbol, axes: tuple[Range, ...]) -> Variable:
        """A new variable, about which nothing is known."""
        variable = Variable(next(self._serial))
        variable.op, variable.symbol, variable.axes = Op.VARIABLE, symbol, axes
        variable.variables = frozenset({variable})
        return variable

    def factor(self, atoms: tuple[Atom, ...], bound: tuple[Index, ...] = ()) -> Factor:
        factor = self._factors.get(atoms)
        if factor is None:
            factor = self._factors[atoms] = Factor(next(self._serial))
            indices = {index for _, indices, _ in atoms for index in indices}
            factor.atoms, factor.bound, factor.free = atoms, bound, frozenset(indices.difference(bound))
            factor.op = None if bound else atoms[0][0].op
            factor.variables = frozenset().union(
                *(atom[0].variables for atom in atoms), *(i.variables for i in indices)
            )
        return factor

    def atom(self, head: Head, indices: tuple[Index, ...] = (), exponent: Rational = 1) -> Form:
        return self.rules.close(self, [(head, indices, exponent)], ())

    def multiply(self, first: Monomial, second: Monomial) -> Iterable[tuple[Monomial, Rational]]:
        if not first or not second:
            return ((first or second, 1),)
        exponents = dict(first)
        for factor, exponent in second:
            exponents[factor] = whole(exponents.get(factor, 0) + exponent)
        return self.settle(exponents)

    def settle(self, exponents: dict[Factor, Rational]) -> Iterable[tuple[Monomial, Rational]]:
        """The terms of a product of factors, after the rules by which atoms change each other."""
        monomial = tuple(sorted(item for item in exponents.items() if item[1]))
        for factor, _ in monomial:
            if factor.op in REACTIVE:
                changed = self.rules.reacted(self, monomial)
                return ((monomial, 1),) if changed is None else changed
        return ((monomial, 1),)
