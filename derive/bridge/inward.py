"""From SymPy's objects to our trees, which check the shapes that SymPy lets pass."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from operator import add
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from derive.bridge import toolkit
from derive.bridge.algebra_rules import CONSTANTS, FUNCTIONS, RELATIONS
from derive.bridge.calculus_rules import SIDES
from derive.bridge.writer import CannotTranslate
from derive.language import build, calculus, matrices
from derive.language.expr import (
    ONE,
    Constant,
    Div,
    Entry,
    Expr,
    Kind,
    Mul,
    Neg,
    Statement,
    Symbol,
    as_expr,
    relate,
    require_square,
)
from derive.language.statements import All, Equivalent, Implies

OUR_FUNCTIONS = {
    getattr(sp, FUNCTIONS.get(name, name)): name for name in matrices.FUNCTIONS if name not in ("sigmoid", "sqrt")
}
OUR_CONSTANTS = {getattr(sp, theirs): ours for ours, theirs in CONSTANTS.items()}
OUR_RELATIONS = {getattr(sp, theirs): ours for ours, theirs in RELATIONS.items()}


def _matrix_power(base: Expr, exponent: Expr) -> Expr:
    require_square("a matrix power", base)  # or ours would act entry by entry
    return base**exponent


# Nodes whose arguments need only be read and passed on.
BUILDERS: dict[type, Callable[..., Any]] = {
    sp.Transpose: lambda operand: operand.T,
    sp.Inverse: lambda operand, *_: operand.inv(),
    sp.MatPow: _matrix_power,
    sp.Trace: build.trace,
    sp.Determinant: build.det,
    sp.Identity: build.identity,
    sp.ZeroMatrix: build.zeros,
    sp.OneMatrix: build.ones,
    sp.DiagMatrix: build.diag,
    sp.DiagonalOf: build.diag,
    sp.MatMul: lambda *factors: Mul(factors),
    sp.HadamardProduct: lambda *factors: reduce(matrices.Hadamard, factors),
    sp.KroneckerProduct: lambda *factors: reduce(matrices.Kronecker, factors),
    sp.And: lambda *statements: All(statements),
    sp.Implies: Implies,
}
PLACE = re.compile(r"\[(\d+(?:,\d+)?)\]")


def read(expression: Any, symbols: Iterable[Symbol]) -> Expr | Statement:
    if isinstance(expression, int | float | Fraction) and not isinstance(expression, bool):
        expression = sp.sympify(expression, strict=True)
    if not isinstance(expression, sp.Basic | sp.MatrixBase):
        raise TypeError(f"expected a SymPy expression, not {type(expression).__name__}")
    try:
        tree: Expr | Statement = _Reader(expression, symbols).read(expression)
    except RecursionError:
        raise CannotTranslate("it is nested too deeply") from None
    return tree


def _divides(factor: Any) -> bool:
    return bool(factor.is_Pow and factor.is_commutative and factor.exp.is_Number and factor.exp < 0)


class _Reader:
    def __init__(self, whole: Any, symbols: Iterable[Symbol]) -> None:
        self.known = {symbol.name: symbol for symbol in symbols}
        self.known |= {size.name: size for symbol in list(self.known.values()) for size in symbol.free_symbols}
        self.met: dict[Any, Symbol] = {}
        self.names = {
            *self.known,
            *(each.name for each in whole.atoms(sp.Symbol, sp.MatrixSymbol) if not each.is_Dummy),
        }
        reductions = whole.atoms(sp.Sum, sp.Product)
        self.counters = {variable for each in reductions for variable in each.variables}
        lengths = [length for each in whole.atoms(sp.MatrixExpr, sp.IndexedBase) for length in each.shape or ()]
        lengths += [high for each in reductions for _, _, high in each.limits]
        plain = {symbol for length in lengths for symbol in sp.S(length).free_symbols if not symbol.is_integer}
        self.sizes = plain - self.counters

    def read(self, e: Any) -> Any:
        if type(e) in BUILDERS:
            return BUILDERS[type(e)](*map(self.read, e.args))
        if type(e) in OUR_FUNCTIONS:
            name, arguments = OUR_FUNCTIONS[type(e)], tuple(map(self.read, e.args))
            if name in ("max", "min"):
                return reduce(lambda first, second: matrices.Apply(name, (first, second)), arguments)
            return matrices.Apply(name, arguments)
        if type(e) in OUR_RELATIONS:
            return relate(OUR_RELATIONS[type(e)], self.read(e.lhs), self.read(e.rhs))  # type: ignore[arg-type]
        if isinstance(e, sp.MatrixBase | sp.BlockMatrix) and 0 not in e.shape:
            rows = (e.blocks if isinstance(e, sp.BlockMatrix) else e).tolist()
            return build.block([[self.read(cell) for cell in row] for row in rows])
        for part in (self._atom, self._arithmetic, self._matrix_part, self._calculus):
            if (tree := part(e)) is not None:
                return tree
        raise CannotTranslate(f"derive has no counterpart of SymPy's {type(e).__name__}")

    def _atom(self, e: Any) -> Expr | None:
        match e:
            case sp.Rational() | sp.Float():
                return as_expr(Fraction(str(e)))
            case sp.Symbol():
                return self._entry_named(e.name) or self._symbol(e)
            case sp.MatrixSymbol():
                return self._symbol(e, dims=tuple(map(self.read, e.shape)))
            case sp.Indexed() if e.base.shape or e.base.name in self.known:
                family = self._symbol(e.base.label, axes=tuple(map(self.read, e.base.shape or ())))
                return family[tuple(map(self.read, e.indices))]
            case sp.Indexed():
                raise CannotTranslate(f"{e.base} needs a length: give it a shape, or its family in `symbols`")
            case sp.S.NegativeInfinity:
                return -build.infinity
            case sp.Atom() if e in OUR_CONSTANTS:
                return Constant(OUR_CONSTANTS[e])  # type: ignore[arg-type]
        return None

    def _symbol(self, e: Any, **shape: Any) -> Symbol:
        if e not in self.met:
            name, taken = e.name, {symbol.name for symbol in self.met.values()}
            while isinstance(e, sp.Dummy) and name in taken | self.names:
                name += "'"
            if name in taken:
                raise CannotTranslate(f"two different symbols are both named {name}")
            self.met[e] = self.known.get(name) or Symbol(name, kind=self._kind(e), **shape)
            if self.met[e].dims != shape.get("dims", (ONE, ONE)) or bool(self.met[e].axes) != ("axes" in shape):
                raise CannotTranslate(f"{name} has one shape in SymPy and another in `symbols`")
        return self.met[e]

    def _kind(self, e: Any) -> Kind:
        if e in self.sizes or (e.is_integer and e.is_positive and e not in self.counters):
            return Kind.SIZE
        if e.is_integer or e in self.counters:
            return Kind.COUNT if e.is_nonnegative else Kind.INTEGER
        return Kind.REAL

    def _entry_named(self, label: str) -> Expr | None:
        """`to_sympy` names the entries of a written-out X as X[0,1], and those of a family's member as x[2][0]."""
        symbol = self.known.get(PLACE.sub("", label))
        places = [[int(number) + 1 for number in place.split(",")] for place in PLACE.findall(label)]
        if symbol is None or not places or len(places) != len(symbol.axes) + (not symbol.is_scalar):
            return None
        member = symbol[tuple(place[0] for place in places[: len(symbol.axes)])] if symbol.axes else symbol
        return member if symbol.is_scalar else member[tuple(places[-1])]

    def _arithmetic(self, e: Any) -> Expr | Statement | None:
        match e:
            case sp.Add():
                return reduce(add, map(self.read, e.args if e.is_Matrix else e.as_ordered_terms()))  # type: ignore[no-any-return]
            case sp.Mul() if (split := e.as_coeff_Mul())[0].is_negative:
                return Neg(self.read(-split[0] * split[1]))
            case sp.Mul() | sp.Pow() if below := [each for each in sp.Mul.make_args(e) if _divides(each)]:
                above = [each for each in sp.Mul.make_args(e) if each not in below]
                return Div(self.read(sp.Mul(*above)), self.read(sp.Mul(*(each.base**-each.exp for each in below))))
            case sp.Mul() if e.is_commutative:
                return Mul(tuple(map(self.read, e.as_ordered_factors())))
            case sp.Pow():
                return build.sqrt(self.read(e.base)) if e.exp == sp.S.Half else self.read(e.base) ** self.read(e.exp)
            case sp.Piecewise():
                branches = tuple((self.read(value), self.read(test)) for value, test in e.args if test != sp.true)
                return matrices.Cases(branches, self.read(e.args[-1].expr) if e.args[-1].cond == sp.true else None)
            case sp.Equivalent() if len(e.args) == 2:
                return Equivalent(*map(self.read, e.args))
        return None

    def _matrix_part(self, e: Any) -> Expr | None:
        match e:
            case MatrixElement():
                whole, row, column = self.read(e.parent), self.read(e.i + 1), self.read(e.j + 1)
                return whole if whole.is_scalar else Entry(whole, (row,) if whole.shape[1] == ONE else (row, column))
            case sp.MatrixSlice() if e.shape == (e.parent.rows, 1) and e.rowslice[2] == 1:
                return matrices.Column(self.read(e.parent), self.read(e.colslice[0] + 1))
            case ElementwiseApplyFunction():
                x = sp.Dummy()
                names = {sp.sqrt(x): "sqrt", toolkit.sigmoid(x): "sigmoid"}
                names |= {f(x): name for f, name in OUR_FUNCTIONS.items() if matrices.FUNCTIONS[name] == 1}
                if name := names.get(e.function(x)):
                    return matrices.Apply(name, (self.read(e.expr),))
        return None

    def _calculus(self, e: Any) -> Expr | None:
        tree: Expr
        match e:
            case sp.polygamma() if e.args[0] == 0:
                return matrices.Apply("digamma", (self.read(e.args[1]),))
            case AppliedUndef():
                return calculus.Arbitrary(e.name, tuple(map(self.read, e.args)))
            case sp.Sum() | sp.Product():
                tree = self.read(e.function)
                for variable, low, high in e.limits:
                    tree = self._reduction(tree, variable, low, high, isinstance(e, sp.Sum))
                return tree
            case sp.Integral():
                if any(len(limits) != 3 for limits in e.limits):
                    raise CannotTranslate("an integral needs both of its limits")
                tree = self.read(e.function)
                for limits in e.limits:
                    tree = calculus.Integral(tree, *map(self.read, limits))
                return tree
            case sp.Derivative():
                tree = self.read(e.expr)
                for variable, order in e.variable_count:
                    tree = calculus.Derivative(tree, self.read(variable), self.read(order))
                return tree
            case sp.Limit():
                body, variable, point, direction = e.args
                side = "both" if point.is_infinite else next(k for k, sign in SIDES.items() if sign == str(direction))
                return calculus.Limit(self.read(body), self.read(variable), self.read(point), side)  # type: ignore[arg-type]
            case sp.Subs():
                variables, values = (tuple(map(self.read, part)) for part in (e.variables, e.point))
                return calculus.At(self.read(e.expr), variables, values)
        return None

    def _reduction(self, term: Expr, variable: Any, low: Any, high: Any, is_sum: bool) -> Expr:
        """For us a reversed range is empty. SymPy's sum from 3 to 1 is minus term 2, so that part is spelt out."""

        def over(first: Any, last: Any) -> Expr:
            operation = "sum" if is_sum else "product"
            return calculus.Reduction(term, self.read(variable), self.read(first), self.read(last), operation)  # type: ignore[arg-type]

        if isinstance(high, sp.Max) and low - 1 in high.args:
            return over(low, sp.Max(*(each for each in high.args if each != low - 1)))
        as_sizes = {size: sp.Dummy(positive=True, integer=True) for size in self.sizes}
        if (high - low + 1).xreplace(as_sizes).is_extended_nonnegative or high is sp.oo or low is -sp.oo:
            return over(low, high)
        return over(low, high) - over(high + 1, low - 1) if is_sum else over(low, high) / over(high + 1, low - 1)
