"""From an expression to the form of one of its entries. No hypothesis is used here.

Each rule gets the entry's row and column, which are `None` along an axis of size 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from derive.language import build
from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language.definitions import Call, substitute
from derive.language.expr import ONE, Expr
from derive.prover import (
    builders,
    contraction,
    functions,
    lowering_binders,
    lowering_scalars,
    lowering_sums,
    matrices,
    positions,
    signs,
    steps,
)
from derive.prover.budget import Unsupported
from derive.prover.facts import Signs
from derive.prover.form import Form, Index, Tensor, Variable, add, multiply
from derive.prover.scope import Need, Scope

Place: TypeAlias = tuple[Index | None, Index | None]
NOWHERE: Place = (None, None)


def entry(expr: Expr, at: Place, scope: Scope) -> Form:
    scope.space.budget.spend()
    if type(expr) not in RULES:
        raise Unsupported(f"the prover has no rule for a {type(expr).__name__.lower()} here")
    return RULES[type(expr)](expr, at, scope)


def scalar(expr: Expr, scope: Scope) -> Form:
    return entry(expr, NOWHERE, scope)


def index_over(size: Expr, scope: Scope) -> Index | None:
    return None if size == ONE else scope.space.index(scope.context.axis(size, scope))


def anywhere(expr: Expr, scope: Scope) -> Place:
    return index_over(expr.shape[0], scope), index_over(expr.shape[1], scope)


def present(at: Place) -> tuple[Index, ...]:
    return tuple(index for index in at if index is not None)


def tensor(expr: Expr, scope: Scope) -> Tensor:
    at = anywhere(expr, scope)
    return Tensor(entry(expr, at, scope), present(at))


def spread(expr: Expr, at: Place, scope: Scope) -> Form:
    """An entry of an operand that may be a scalar, which then stands in every place."""
    return entry(expr, NOWHERE if expr.is_scalar else at, scope)


def _constant(expr: E.Constant, _: Place, scope: Scope) -> Form:
    if expr.name == "infinity":
        raise Unsupported("infinity is not a number")
    return scope.space.atom(scope.space.pi) if expr.name == "pi" else functions.exp(scope.space.one)


def _symbol(expr: E.Symbol, at: Place, scope: Scope) -> Form:
    if expr.axes:
        raise Unsupported("a family is used without its index")
    value = scope.context.value(expr, scope)
    return (
        scope.space.atom(value, present(at)) if isinstance(value, Variable) else contraction.entry(value, *present(at))
    )


def _member(expr: E.Member, at: Place, scope: Scope) -> Form:
    value = scope.context.value(expr.family, scope)
    places = [_place(index, size, scope) for index, size in zip(expr.indices, expr.family.axes, strict=True)]
    places += [positions.position(scope.space, index) for index in present(at)]
    return (
        positions.lookup(scope.space, value, places)
        if isinstance(value, Variable)
        else positions.entry_at(value, places)
    )


def _place(index: Expr, size: Expr, scope: Scope) -> Form:
    value, over = scalar(index, scope), scope.context.axis(size, scope)
    plain = positions.index_at(value)
    if not scope.masked and (plain is None or plain.range != over):
        scope.demand(value - 1, Signs.NONNEGATIVE, lambda: index >= 1)
        scope.demand(over.count - value, Signs.NONNEGATIVE, lambda: index <= size)
    return value


def _picked(operand: Expr, picks: tuple[Expr | None, Expr | None], at: Place, scope: Scope) -> Form:
    """An entry of the operand, taken at `picks` along the axes that have one and at `at` along the others."""
    indices, computed = list(at), []
    for axis, (pick, size) in enumerate(zip(picks, operand.shape, strict=True)):
        if pick is not None:
            value = _place(pick, size, scope)
            indices[axis] = None if size == ONE else positions.index_at(value)
            if size != ONE and indices[axis] is None:
                indices[axis] = index = scope.space.index(scope.context.axis(size, scope))
                computed.append((index, value))
    form = entry(operand, (indices[0], indices[1]), scope)
    for index, value in computed:
        form = positions.place(form, index, value)
    return form


def _entry(expr: E.Entry, _: Place, scope: Scope) -> Form:
    first, last = expr.indices[0], expr.indices[-1]
    picks = (first, last) if len(expr.indices) == 2 else (first, None) if expr.operand.shape[1] == ONE else (None, last)
    return _picked(expr.operand, picks, NOWHERE, scope)


def chains(expr: E.Mul) -> Iterator[list[Expr]]:
    """The factors in groups: each scalar, and each run of matrices. Only the last group can fail to be a scalar."""
    chain: list[Expr] = []
    for factor in expr.factors:
        if factor.is_scalar:
            yield [factor]
            continue
        chain.append(factor)
        if chain[0].shape[0] == ONE and factor.shape[1] == ONE:
            yield chain
            chain = []
    if chain:
        yield chain


def _mul(expr: E.Mul, at: Place, scope: Scope) -> Form:
    return multiply(scope.space, (_chain(chain, at, scope) for chain in chains(expr)))


def _chain(chain: list[Expr], at: Place, scope: Scope) -> Form:
    row, column = NOWHERE if chain[0].shape[0] == ONE == chain[-1].shape[1] else at
    joints = [row, *(index_over(factor.shape[1], scope) for factor in chain[:-1]), column]
    forms = [entry(factor, (joints[place], joints[place + 1]), scope) for place, factor in enumerate(chain)]
    result = forms[0]
    for form, joint in zip(forms[1:], joints[1:], strict=False):
        result = result * form if joint is None else contraction.total(result * form, joint)
    return result


def square_factors(expr: Expr) -> tuple[Expr, ...] | None:
    """The factors of a product of square matrices and scalars."""
    while isinstance(expr, Call):
        expr = expr.meaning
    if isinstance(expr, E.Mul) and not expr.is_scalar and all(factor.is_square for factor in expr.factors):
        return expr.factors
    return None


def _inverse(expr: E.Inverse, at: Place, scope: Scope) -> Form:
    operand = expr.operand
    if operand.is_scalar:
        return lowering_scalars.reciprocal(operand, at, scope)
    if factors := square_factors(operand):
        return entry(E.Mul(tuple(map(E.Inverse, reversed(factors)))), at, scope)
    matrix = tensor(operand, scope)
    scope.demand(matrices.determinant(matrix), Signs.NONZERO, lambda: build.invertible(operand))
    return matrices.inverse(matrix, *present(at))


def _determinant(expr: M.Determinant, _: Place, scope: Scope) -> Form:
    operand, space = expr.operand, scope.space
    if operand.is_scalar:
        return scalar(operand, scope)
    if isinstance(operand, Call):
        return scalar(M.Determinant(operand.meaning), scope)
    if factors := square_factors(operand):
        scaled = (E.Pow(own, operand.shape[0]) if own.is_scalar else M.Determinant(own) for own in factors)
        return multiply(space, (scalar(factor, scope) for factor in scaled))
    if isinstance(operand, E.Pow) and positions.is_integer(scalar(operand.exponent, scope)):
        return scalar(E.Pow(M.Determinant(operand.base), operand.exponent), scope)
    if (by_blocks := _block_determinant(operand, scope)) is not None:
        return by_blocks
    matrix = tensor(operand, scope)
    form = matrices.determinant(matrix)
    if scope.moves(form) and not matrices.is_written_out(matrix):
        scope.demand(form, Signs.NONZERO, lambda: build.invertible(operand), Need.GENERIC)
    return form


def _block_determinant(operand: Expr, scope: Scope) -> Form | None:
    """Of a triangular matrix of four blocks, or by the Schur complement of a corner that is known to be invertible."""
    match operand:
        case M.Block(((a, b), (c, d))) if a.is_square and d.is_square and not (a.is_scalar and d.is_scalar):
            if not tensor(b, scope).form or not tensor(c, scope).form:
                return scalar(M.Determinant(a) * M.Determinant(d), scope)
            for corner, rest in ((a, d - E.Mul((c, a.inv(), b))), (d, a - E.Mul((b, d.inv(), c)))):
                if signs.is_nonzero(scalar(M.Determinant(corner), scope)):
                    return scalar(M.Determinant(corner) * M.Determinant(rest), scope)
    return None


def _pow(expr: E.Pow, at: Place, scope: Scope) -> Form:
    if expr.is_scalar or not expr.is_square:
        return lowering_scalars.power(expr, at, scope)
    exponent = scalar(expr.exponent, scope)
    if positions.is_integer(exponent):
        if signs.is_nonnegative(exponent):
            return matrices.power(tensor(expr.base, scope), exponent, *present(at))
        if signs.is_positive(-exponent):
            return matrices.power(tensor(E.Inverse(expr.base), scope), -exponent, *present(at))
    raise Unsupported("the exponent of a matrix is not a whole number of known sign")


def _identity(_: M.Identity, at: Place, scope: Scope) -> Form:
    return steps.delta(scope.space, *present(at)) if present(at) else scope.space.one


def _trace(expr: M.Trace, _: Place, scope: Scope) -> Form:
    index = index_over(expr.operand.shape[0], scope)
    form = entry(expr.operand, (index, index), scope)
    return form if index is None else contraction.total(form, index)


def squared_norm(operand: Expr, scope: Scope) -> Form:
    form, indices = tensor(operand, scope)
    result = contraction.total(form * form, *indices)
    if len(result) > 1:
        scope.require(result, Signs.NONNEGATIVE, M.Norm(operand), Need.LEMMA)
    return result


def _norm(expr: M.Norm, _: Place, scope: Scope) -> Form:
    if expr.order == "2":
        square = squared_norm(expr.operand, scope)
        if scope.moves(square):
            scope.demand(square, Signs.POSITIVE, lambda: build.unequal(expr.operand, 0), Need.SMOOTH)
        return functions.magnitude(square, Fraction(1, 2))
    sizes = tensor(M.Apply("abs", (expr.operand,)), scope)
    return contraction.total(sizes.form, *sizes.indices) if expr.order == "1" else functions.largest(sizes)


def _diag(expr: M.Diag, at: Place, scope: Scope) -> Form:
    row, column = at
    if row is None or column is None:
        return entry(expr.operand, (row, row), scope)
    inner = tensor(expr.operand, scope)
    return steps.delta(scope.space, row, column) * contraction.entry(inner, row)


def _block(expr: M.Block, at: Place, scope: Scope) -> Form:
    space = scope.space
    sizes = ([row[0].shape[0] for row in expr.rows], [block.shape[1] for block in expr.rows[0]])
    counts = [[scope.context.axis(size, scope).count for size in along] for along in sizes]
    for index, along in zip(at, counts, strict=True):
        if index is not None and len(along) > 1:
            space.partitions.setdefault(space.range(add(space, along)), along)
    result = space.zero
    for down, row in enumerate(expr.rows):
        for across, block in enumerate(row):
            own = anywhere(block, scope)
            form = entry(block, own, scope)
            for index, inner, before in zip(at, own, (counts[0][:down], counts[1][:across]), strict=True):
                if index is not None:
                    offset = add(space, before) + (1 if inner is None else positions.position(space, inner))
                    form *= steps.is_zero(positions.position(space, index) - offset)
            result += contraction.total(form, *present(own))
    return result


def _stack(expr: M.Stack, at: Place, scope: Scope) -> Form:
    row, column = at
    value = scope.space.one if row is None else positions.position(scope.space, row)
    inner = scope.bind({expr.variable: Tensor(value)}, lowering_sums.for_each(expr.variable, ONE, expr.size))
    return entry(expr.body, (None, column), inner)


def _at(expr: C.At, at: Place, scope: Scope) -> Form:
    values = dict(zip(expr.variables, expr.values, strict=True))
    if any(variable.axes for variable in values):
        raise Unsupported("a whole family is exchanged")
    lowered = {variable: tensor(value, scope) for variable, value in values.items()}
    return entry(expr.body, at, scope.bind(lowered, lambda statement: substitute(statement, values)))


def _arbitrary(expr: C.Arbitrary, at: Place, scope: Scope) -> Form:
    layout = tuple((rows != ONE, columns != ONE) for rows, columns in (own.shape for own in (expr, *expr.arguments)))
    arguments = [tensor(argument, scope) for argument in expr.arguments]
    orders = [Tensor(scope.space.zero)] * len(arguments)
    return builders.call(
        scope.space, builders.Callee(expr.name, layout, len(present(at))), arguments + orders, present(at)
    )


RULES: dict[type, Callable[[Any, Place, Scope], Form]] = {
    E.Number: lambda expr, _, scope: scope.space.number(expr.value),
    E.Filled: lambda expr, _, scope: scope.space.number(expr.value),
    E.Constant: _constant,
    E.Symbol: _symbol,
    E.Member: _member,
    E.Entry: _entry,
    E.Add: lambda expr, at, scope: add(scope.space, (entry(term, at, scope) for term in expr.terms)),
    E.Neg: lambda expr, at, scope: -entry(expr.operand, at, scope),
    E.Mul: _mul,
    E.Div: lambda expr, at, scope: lowering_scalars.quotient(expr, at, scope),
    E.Pow: _pow,
    E.Transpose: lambda expr, at, scope: entry(expr.operand, (at[1], at[0]), scope),
    E.Inverse: _inverse,
    Call: lambda expr, at, scope: entry(expr.meaning, at, scope),
    M.Apply: lambda expr, at, scope: lowering_scalars.function(expr, at, scope),
    M.Identity: _identity,
    M.Trace: _trace,
    M.Determinant: _determinant,
    M.Norm: _norm,
    M.Hadamard: lambda expr, at, scope: entry(expr.left, at, scope) * entry(expr.right, at, scope),
    M.Diag: _diag,
    M.Column: lambda expr, at, scope: _picked(expr.operand, (None, expr.index), at, scope),
    M.Block: _block,
    M.Stack: _stack,
    M.Indicator: lambda expr, _, scope: lowering_scalars.indicator(expr.condition, scope),
    M.Cases: lambda expr, at, scope: lowering_scalars.cases(expr, at, scope),
    C.Reduction: lambda expr, at, scope: lowering_sums.reduction(expr, at, scope),
    C.At: _at,
    C.Arbitrary: _arbitrary,
    C.Derivative: lambda expr, at, scope: lowering_binders.slope(expr, at, scope),
    C.Integral: lambda expr, at, scope: lowering_binders.integral(expr, at, scope),
    C.Expectation: lambda expr, at, scope: lowering_binders.expectation(expr, at, scope),
    C.Limit: lambda expr, at, scope: lowering_binders.limit(expr, at, scope),
    C.Optimum: lambda expr, at, scope: lowering_binders.optimum(expr, at, scope),
    C.Root: lambda expr, at, scope: lowering_binders.root(expr, at, scope),
    C.Recurrence: lambda expr, at, scope: lowering_binders.recurrence(expr, at, scope),
}
