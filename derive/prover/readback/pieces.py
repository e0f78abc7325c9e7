"""Products and sums as they are written: one coefficient, one fraction bar, and negative terms last."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby

from derive.caching import cached
from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language.definitions import Call
from derive.language.expr import ONE, ZERO, Expr
from derive.language.node import Node
from derive.language.printing import latex
from derive.prover.forms.form import Rational

COSTS: dict[type, float] = {
    E.Mul: 0,
    E.Add: 0.5,
    E.Neg: 0.2,
    E.Transpose: 0.3,
    E.Filled: 0.8,
    M.Hadamard: 0.5,
    M.Diag: 2,
    E.Member: 0,
    M.Apply: 2,
    M.Trace: 2,
    M.Stack: 12,
    C.Reduction: 3,
}
SCALAR_ORDER: dict[type, int] = {E.Number: 0, E.Constant: 1, E.Symbol: 2, E.Member: 3, E.Entry: 3, E.Add: 5}


def cost(tree: Node) -> float:
    """Roughly the ink that it takes."""
    if isinstance(tree, Call):
        return 1 + len(tree.arguments) / 2
    return COSTS.get(type(tree), 1) + sum(map(cost, tree.children))


@dataclass(frozen=True)
class Piece:
    """`coefficient` times the scalars `top`, over the scalars `bottom`, times the matrix product `chain`."""

    coefficient: Rational = 1
    top: tuple[Expr, ...] = ()
    bottom: tuple[Expr, ...] = ()
    chain: tuple[Expr, ...] = ()

    def __mul__(self, other: Piece) -> Piece:
        chain = (*self.chain, *other.chain)
        chain = tuple(part for part in chain if not isinstance(part, M.Identity)) or chain[:1]
        top = (*self.top, *other.top)
        if chain and chain[0].shape[0] == ONE == chain[-1].shape[1]:
            top, chain = (*top, E.Mul(chain)), ()
        return Piece(self.coefficient * other.coefficient, top, (*self.bottom, *other.bottom), chain)

    def scaled(self, number: Rational) -> Piece:
        return replace(self, coefficient=self.coefficient * number)

    @property
    def T(self) -> Piece:
        return replace(self, chain=tuple(map(transposed, reversed(self.chain))))

    @property
    def matrix(self) -> Expr:
        return _product(_with_powers(self.chain))

    def with_matrix(self, matrix: Expr) -> Piece:
        return replace(self, chain=()) * piece(matrix)

    @cached
    def rank(self) -> tuple[float, str]:
        return round(cost(self.expr), 3), latex(self.expr)

    @cached
    def expr(self) -> Expr:
        size = abs(Fraction(self.coefficient))
        top, bottom = (sorted(side, key=_scalar_order) for side in (self.top, self.bottom))
        top = [E.as_expr(size.numerator), *top] if size.numerator != 1 else top
        bottom = [E.as_expr(size.denominator), *bottom] if size.denominator != 1 else bottom
        body = _fraction(top, bottom, _with_powers(self.chain))
        return E.Neg(body) if self.coefficient < 0 else body

    def upright(self, fixed: Collection[Expr]) -> Piece:
        """Turn −(a − b) into (b − a), unless the difference is the author's own."""
        if self.coefficient < 0:
            for name in ("chain", "top", "bottom"):
                parts = getattr(self, name)
                for place, part in enumerate(parts):
                    if isinstance(part, E.Add) and part not in fixed and any(isinstance(t, E.Neg) for t in part.terms):
                        turned = (*parts[:place], _negated(part), *parts[place + 1 :])
                        return replace(self, coefficient=-self.coefficient, **{name: turned})
        return self


def piece(expr: Expr) -> Piece:
    if isinstance(expr, E.Neg):
        return piece(expr.operand).scaled(-1)
    if expr.is_scalar:
        return Piece(top=(expr,))
    plain = isinstance(expr, E.Mul) and not any(ONE in factor.shape for factor in expr.factors[:-1])
    return Piece(
        chain=expr.factors if isinstance(expr, E.Mul) and plain and not expr.factors[-1].is_scalar else (expr,)
    )


def transposed(expr: Expr) -> Expr:
    if isinstance(expr, E.Transpose):
        return expr.operand
    if isinstance(expr, M.Identity) or (isinstance(expr, M.Diag) and expr.is_square):
        return expr
    return E.Transpose(expr)


def _product(factors: Sequence[Expr]) -> Expr:
    return ONE if not factors else factors[0] if len(factors) == 1 else E.Mul(tuple(factors))


def _with_powers(chain: tuple[Expr, ...]) -> tuple[Expr, ...]:
    runs = ((matrix, len(list(run))) for matrix, run in groupby(chain))
    return tuple(matrix if length == 1 else matrix**length for matrix, length in runs)


def _fraction(top: list[Expr], bottom: list[Expr], chain: tuple[Expr, ...]) -> Expr:
    """A sum sign reaches over all that follows it, so the sums go last, beside the fraction."""
    sums = [factor for factor in top if isinstance(factor, C.Reduction)]
    if not bottom:
        return _product([*top, *chain])
    if any(isinstance(factor, C.Reduction) for factor in bottom):
        return E.Div(_product([*top, *chain]), _product(bottom))
    return _product([E.Div(_product(top[: len(top) - len(sums)]), _product(bottom)), *sums, *chain])


def _scalar_order(expr: Expr) -> tuple[int, str]:
    base = expr.base if isinstance(expr, E.Pow) else expr
    if isinstance(expr, M.Apply) and not expr.free_symbols:
        base = ONE
    return (len(SCALAR_ORDER) + 1 if isinstance(expr, C.Reduction) else SCALAR_ORDER.get(type(base), 4)), latex(expr)


def _negated(total: E.Add) -> Expr:
    ahead = [term.operand for term in total.terms if isinstance(term, E.Neg)]
    return E.Add((*ahead, *(E.Neg(term) for term in total.terms if not isinstance(term, E.Neg))))


def summed(pieces: Sequence[Piece]) -> Piece:
    terms = sorted((term for own in pieces for term in _terms(own)), key=_term_order)
    if len(terms) == 2 and _is_constant(terms[1]) and not isinstance(terms[1], E.Neg) and _is_function(terms[0]):
        terms.reverse()
    return piece(E.Add(tuple(terms))) if terms else Piece(top=(ZERO,))


def _terms(own: Piece) -> Sequence[Expr]:
    expr = own.expr
    if isinstance(expr, E.Neg) and isinstance(expr.operand, E.Add):
        expr = _negated(expr.operand)
    return expr.terms if isinstance(expr, E.Add) else (expr,)


def _is_constant(term: Expr) -> bool:
    return isinstance(term, E.Filled | M.Identity) or not term.free_symbols


def _is_function(term: Expr) -> bool:
    return isinstance(term, M.Apply) or (isinstance(term, E.Pow) and isinstance(term.base, E.Constant))


def _degree(tree: Node) -> float:
    match tree:
        case E.Symbol() | E.Member() | E.Entry():
            return 1
        case E.Pow(base, E.Number(value)):
            return _degree(base) * float(value)
        case E.Add(terms):
            return max(map(_degree, terms))
        case E.Div(numerator, _):
            return _degree(numerator)
    return sum(map(_degree, tree.children)) if not isinstance(tree, M.Identity | E.Filled) else 0


def _term_order(term: Expr) -> tuple[bool, float, str]:
    return isinstance(term, E.Neg), -_degree(term), latex(term).replace("^", "~").lstrip("-0123456789 ")
