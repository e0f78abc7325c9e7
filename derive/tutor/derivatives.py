"""A derivative that the prover computed and the judge then proved."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

from derive.errors import CannotRun
from derive.judge import Judgement, Verdict, judge
from derive.language.build import equal, positive, sqrt
from derive.language.calculus import At, Derivative, Optimum
from derive.language.definitions import fresh, rewritten, substitute, unfold
from derive.language.expr import (
    ONE,
    ZERO,
    Entry,
    Expr,
    Kind,
    Member,
    Number,
    Pow,
    ShapeError,
    Statement,
    Symbol,
    describe,
)
from derive.language.node import Node
from derive.language.printing import latex, text, to_unicode
from derive.prover import CannotCompute, simplify
from derive.reader.expressions import Function
from derive.tutor.shapes import in_order
from derive.tutor.tidying import answers


@dataclass(frozen=True)
class ProvedDerivative:
    """`value` is the derivative of `body`, which is the function's own body, or its transpose where that is a row.

    A derivative with more than two indices is given as a differential, in terms of the variable's `change`.
    """

    function: Function
    body: Expr
    order: int
    value: Expr
    judgement: Judgement
    change: Symbol | None = None

    @property
    def kind(self) -> str:
        if self.change:
            return "differential"
        if self.function.variable.is_scalar:
            return "derivative" if self.order == 1 else "second derivative"
        return "Hessian" if self.order == 2 else "gradient" if self.body.is_scalar else "Jacobian"

    @property
    def symbols(self) -> list[Symbol]:
        """Those of the function and the answer, sizes included: the variable, and then the others by name."""
        found = self.body.free_symbols | self.function.variable.free_symbols | self.value.free_symbols
        variable = Derivative(ZERO, self.function.variable).symbol
        first = [variable, *filter(None, [self.change])]
        return [*first, *in_order(found - {*first})]


def proved_derivative(function: Function, order: int = 1, seed: int = 0) -> ProvedDerivative:
    """Raises `CannotRun` where there is no such derivative, or no proof of it."""
    function = _with_arrays(_by_a_square(function))
    by, assumptions = function.variable, function.assumptions
    _require_variable(function)
    is_row = function.body.shape[0] == ONE != function.body.shape[1] and by.shape[1] == ONE != by.shape[0]
    body = function.body.T if is_row else function.body
    if order == 2 and not (body.is_scalar or by.is_scalar):
        raise CannotRun(f"a Hessian is of a scalar, not of a {describe(body)}")
    operand = body if order == 1 else Derivative(body, by)
    change = None if _has_two_indices(operand, by) else _change_of(by)
    wanted = _differential(operand, by, change) if change else Derivative(operand, by)
    try:
        start = body if order == 1 else unfold(next(answers(body, by, assumptions)))
        for answer in (
            [simplify(_differential(start, by, change), assumptions)] if change else answers(start, by, assumptions)
        ):
            judgement = judge(equal(wanted, answer), assumptions, seed=seed)
            if judgement.verdict is Verdict.PROVED:
                conditions = (_unmoved(each, by, change) for each in judgement.conditions)
                judgement = replace(judgement, conditions=tuple(dict.fromkeys(conditions)))
                return ProvedDerivative(function, body, order, answer, judgement, change)
    except CannotCompute as failure:
        raise CannotRun(f"no derivative was found: {failure}") from None
    raise CannotRun(f"an answer was computed but not proved, so it is not shown. {judgement.reason}")


def _by_a_square(function: Function) -> Function:
    """For a derivative by the variance σ², make that a symbol, of which σ is the root."""
    match function.variable:
        case Pow(Symbol() as root, Number(value=2)) if root.is_scalar and root in function.body.free_symbols:
            square = Symbol(latex(function.variable))
        case _:
            return function

    def by_square(part: Node) -> Node:
        match part:
            case Pow(base, Number(value)) if base == root and value % 2 == 0:
                return square if value == 2 else square ** (value / 2)
        return sqrt(square) if part == root else part.map(by_square)

    body = by_square(function.body)
    assert isinstance(body, Expr)
    kept = [fact for fact in function.assumptions if root not in fact.free_symbols]
    rooted = any(part == sqrt(square) for part in body.walk())
    conventions = (*function.conventions, *[f"{text(root)} is the positive root"] * rooted)
    return replace(function, body=body, variable=square, assumptions=(*kept, positive(square)), conventions=conventions)


def _with_arrays(function: Function) -> Function:
    """Where the variable is gathered from its entries, as x is in Σ Aᵢⱼxᵢxⱼ, so are the other indexed numbers."""
    by, symbols = function.variable, function.body.free_symbols
    arrays = {
        symbol: replace(
            symbol,
            name=symbol.name.strip("{}") if symbol.name[0] == "{" else symbol.name,
            dims=(symbol.axes[0], (*symbol.axes, ONE)[1]),
            axes=(),
        )
        for symbol in symbols
        if symbol.is_scalar and symbol.kind is Kind.REAL and 0 < len(symbol.axes) < 3
        if sum(other.name.strip("{}") == symbol.name.strip("{}") for other in symbols) == 1
    }
    name = by.name.strip("{}") if isinstance(by, Symbol) and by not in symbols else None
    whole = next((array for array in arrays.values() if array.name.strip("{}") == name), None)
    picked = [part.operand for part in function.body.walk() if isinstance(part, Entry)]
    if not whole and (by.is_scalar or not any(by in operand.free_symbols for operand in picked)):
        return function

    def gathered(part: Node) -> Node:
        if isinstance(part, Member) and part.family in arrays:
            return Entry(arrays[part.family], tuple(index.map(gathered) for index in part.indices))
        return arrays[part] if isinstance(part, Symbol) and part in arrays else part.map(gathered)

    body, *facts = (gathered(part) for part in (function.body, *function.assumptions))
    return replace(
        function, body=cast(Expr, body), variable=whole or by, assumptions=tuple(cast(list[Statement], facts))
    )


def _require_variable(function: Function) -> None:
    by = function.variable
    if isinstance(function.body, Optimum) and text(function.body.variable) == text(by):
        raise CannotRun(f"the {function.body.sense} over {text(by)} does not depend on it; give the objective alone")
    try:
        symbol = Derivative(ZERO, by).symbol
    except ShapeError:
        raise CannotRun(f"--wrt needs a symbol of the formula, or an entry of one, not {text(by)}") from None
    if symbol.kind is not Kind.REAL:
        raise CannotRun(f"{text(symbol)} is a whole number here, so there is no derivative by it")
    if symbol not in function.body.free_symbols:
        names = sorted({to_unicode(each.name) for each in function.body.free_symbols if each.kind is Kind.REAL})
        others = f"its symbols are {', '.join(names)}" if names else "it has no symbols"
        raise CannotRun(f"the formula does not contain {text(by)}; {others}")


def _has_two_indices(operand: Expr, by: Expr) -> bool:
    return by.is_scalar or operand.is_scalar or operand.shape[1] == by.shape[1] == ONE


def _change_of(by: Expr) -> Symbol:
    if not isinstance(by, Symbol):
        raise CannotRun(f"this derivative is no matrix; ask for it by a whole symbol or one entry, not by {text(by)}")
    return replace(by, name=rf"(\mathrm{{d}}{by.name})")


def _differential(operand: Expr, by: Expr, change: Symbol) -> Expr:
    assert isinstance(by, Symbol)
    step = fresh(Symbol("t"), {symbol.name for symbol in operand.free_symbols})
    return At(Derivative(substitute(operand, {by: by + step * change}), step), (step,), (ZERO,))


def _unmoved(condition: Statement, by: Expr, change: Symbol | None) -> Statement:
    """X in place of X + 0 · dX."""
    return rewritten(condition, lambda part: by if change and part == by + ZERO * change else part)
