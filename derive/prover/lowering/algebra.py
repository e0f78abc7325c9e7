"""Lowering symbols, their entries, and the algebra of matrices."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from derive.language import build
from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language.definitions import Call, substitute
from derive.language.expr import ONE, Expr
from derive.prover.budget import Unsupported
from derive.prover.citing import Law
from derive.prover.forms import contraction, positions, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Tensor, Variable, add, multiply
from derive.prover.lowering import entrywise, kronecker, lower, reductions, spectral
from derive.prover.lowering.lower import NOWHERE, Place
from derive.prover.lowering.site import Need, Site
from derive.prover.rules import arbitrary, functions, lookups, matrices, steps


def constant_entry(expr: E.Constant, _: Place, site: Site) -> Form:
    if expr.name == "infinity":
        raise Unsupported("infinity is not a number")
    return site.space.atom(site.space.pi) if expr.name == "pi" else functions.exp(site.space.one)


def symbol_entry(expr: E.Symbol, at: Place, site: Site) -> Form:
    if expr.axes:
        raise Unsupported("a family is used without its index")
    value = site.context.value(expr, site)
    return (
        site.space.atom(value, lower.present(at))
        if isinstance(value, Variable)
        else contraction.entry(value, *lower.present(at))
    )


def member_entry(expr: E.Member, at: Place, site: Site) -> Form:
    value = site.context.value(expr.family, site)
    places = [_place(index, size, site) for index, size in zip(expr.indices, expr.family.axes, strict=True)]
    places += [positions.position(site.space, index) for index in lower.present(at)]
    return lookups.lookup(site.space, value, places) if isinstance(value, Variable) else lookups.entry_at(value, places)


def _place(index: Expr, size: Expr, site: Site) -> Form:
    value, over = lower.scalar(index, site), site.context.axis(size, site)
    plain = positions.index_at(value)
    if not site.masked and (plain is None or plain.range != over):
        site.demand(value - 1, Signs.NONNEGATIVE, lambda: index >= 1)
        site.demand(over.count - value, Signs.NONNEGATIVE, lambda: index <= size)
    return value


def picked(operand: Expr, picks: tuple[Expr | None, Expr | None], at: Place, site: Site) -> Form:
    """An entry of the operand, taken at `picks` along the axes that have one and at `at` along the others."""
    indices, computed = list(at), []
    for axis, (pick, size) in enumerate(zip(picks, operand.shape, strict=True)):
        if pick is not None:
            value = _place(pick, size, site)
            indices[axis] = None if size == ONE else positions.index_at(value)
            if size != ONE and indices[axis] is None:
                indices[axis] = index = site.space.index(site.context.axis(size, site))
                computed.append((index, value))
    form = lower.entry(operand, (indices[0], indices[1]), site)
    for index, value in computed:
        form = lookups.place(form, index, value)
    return form


def entry_of(expr: E.Entry, _: Place, site: Site) -> Form:
    first, last = expr.indices[0], expr.indices[-1]
    picks = (first, last) if len(expr.indices) == 2 else (first, None) if expr.operand.shape[1] == ONE else (None, last)
    return picked(expr.operand, picks, NOWHERE, site)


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


def product(expr: E.Mul, at: Place, site: Site) -> Form:
    return multiply(site.space, (_chain(chain, at, site) for chain in chains(expr)))


def _chain(chain: list[Expr], at: Place, site: Site) -> Form:
    row, column = NOWHERE if chain[0].shape[0] == ONE == chain[-1].shape[1] else at
    joints = [row, *(lower.index_over(factor.shape[1], site) for factor in chain[:-1]), column]
    forms = [lower.entry(factor, (joints[place], joints[place + 1]), site) for place, factor in enumerate(chain)]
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


def _square_kronecker_factors(expr: Expr) -> list[Expr] | None:
    factors = list(kronecker.factors(expr))
    return factors if len(factors) > 1 and all(factor.is_square for factor in factors) else None


def inverse(expr: E.Inverse, at: Place, site: Site) -> Form:
    operand = expr.operand
    if operand.is_scalar:
        return entrywise.reciprocal(operand, at, site)
    if factors := square_factors(operand):
        return lower.entry(E.Mul(tuple(map(E.Inverse, reversed(factors)))), at, site)
    if blocks := _square_kronecker_factors(operand):
        return lower.entry(reduce(M.Kronecker, [block.inv() for block in blocks]), at, site)
    site.space.cite(Law.INVERSES)
    matrix = lower.tensor(operand, site)
    site.demand(matrices.determinant(matrix), Signs.NONZERO, lambda: build.invertible(operand))
    return matrices.inverse(matrix, *lower.present(at))


def determinant(expr: M.Determinant, _: Place, site: Site) -> Form:
    operand, space = expr.operand, site.space
    if operand.is_scalar:
        return lower.scalar(operand, site)
    space.cite(Law.DETERMINANTS)
    if isinstance(operand, Call):
        return lower.scalar(M.Determinant(operand.meaning), site)
    if factors := square_factors(operand):
        scaled = (E.Pow(own, operand.shape[0]) if own.is_scalar else M.Determinant(own) for own in factors)
        return multiply(space, (lower.scalar(factor, site) for factor in scaled))
    if blocks := _square_kronecker_factors(operand):
        first, rest = blocks[0], reduce(M.Kronecker, blocks[1:])
        return lower.scalar(M.Determinant(first) ** rest.shape[0] * M.Determinant(rest) ** first.shape[0], site)
    if isinstance(operand, E.Pow) and positions.is_integer(lower.scalar(operand.exponent, site)):
        return lower.scalar(E.Pow(M.Determinant(operand.base), operand.exponent), site)
    if (by_blocks := _block_determinant(operand, site)) is not None:
        return by_blocks
    matrix = lower.tensor(operand, site)
    form = matrices.determinant(matrix)
    if site.moves(form) and not matrices.is_written_out(matrix):
        site.demand(form, Signs.NONZERO, lambda: build.invertible(operand), Need.GENERIC)
    return form


def _block_determinant(operand: Expr, site: Site) -> Form | None:
    """Of a triangular matrix of four blocks, or by the Schur complement of a corner that is known to be invertible."""
    match operand:
        case M.Block(((a, b), (c, d))) if a.is_square and d.is_square and not (a.is_scalar and d.is_scalar):
            if not lower.tensor(b, site).form or not lower.tensor(c, site).form:
                return lower.scalar(M.Determinant(a) * M.Determinant(d), site)
            for corner, rest in ((a, d - E.Mul((c, a.inv(), b))), (d, a - E.Mul((b, d.inv(), c)))):
                if signs.is_nonzero(lower.scalar(M.Determinant(corner), site)):
                    return lower.scalar(M.Determinant(corner) * M.Determinant(rest), site)
    return None


def power(expr: E.Pow, at: Place, site: Site) -> Form:
    if expr.is_scalar or not expr.is_square:
        return entrywise.power(expr, at, site)
    exponent = lower.scalar(expr.exponent, site)
    if positions.is_integer(exponent):
        if signs.is_nonnegative(exponent):
            return matrices.power(lower.tensor(expr.base, site), exponent, *lower.present(at))
        if signs.is_positive(-exponent):
            return matrices.power(lower.tensor(E.Inverse(expr.base), site), -exponent, *lower.present(at))
    if exponent.number is not None and exponent.number.denominator == 2:
        return spectral.half_power(expr, exponent.number.numerator, at, site)
    raise Unsupported("the exponent of a matrix is neither a half nor a whole number of known sign")


def identity(_: M.Identity, at: Place, site: Site) -> Form:
    return steps.delta(site.space, *lower.present(at)) if lower.present(at) else site.space.one


def trace(expr: M.Trace, _: Place, site: Site) -> Form:
    index = lower.index_over(expr.operand.shape[0], site)
    form = lower.entry(expr.operand, (index, index), site)
    return form if index is None else contraction.total(form, index)


def norm(expr: M.Norm, _: Place, site: Site) -> Form:
    if expr.order == "2":
        square = lower.squared_norm(expr.operand, site)
        if site.moves(square):
            site.demand(square, Signs.POSITIVE, lambda: build.unequal(expr.operand, 0), Need.SMOOTH)
        return functions.magnitude(square, Fraction(1, 2))
    sizes = lower.tensor(M.Apply("abs", (expr.operand,)), site)
    return contraction.total(sizes.form, *sizes.indices) if expr.order == "1" else functions.largest(sizes)


def diag(expr: M.Diag, at: Place, site: Site) -> Form:
    row, column = at
    if row is None or column is None:
        return lower.entry(expr.operand, (row, row), site)
    inner = lower.tensor(expr.operand, site)
    return steps.delta(site.space, row, column) * contraction.entry(inner, row)


def block_entry(expr: M.Block, at: Place, site: Site) -> Form:
    space = site.space
    sizes = ([row[0].shape[0] for row in expr.rows], [block.shape[1] for block in expr.rows[0]])
    counts = [[site.context.axis(size, site).count for size in along] for along in sizes]
    for index, along in zip(at, counts, strict=True):
        if index is not None and len(along) > 1:
            space.partitions.setdefault(space.range(add(space, along)), along)
    result = space.zero
    for down, row in enumerate(expr.rows):
        for across, block in enumerate(row):
            own = lower.anywhere(block, site)
            form = lower.entry(block, own, site)
            for index, inner, before in zip(at, own, (counts[0][:down], counts[1][:across]), strict=True):
                if index is not None:
                    offset = add(space, before) + (1 if inner is None else positions.position(space, inner))
                    form *= steps.is_zero(positions.position(space, index) - offset)
            result += contraction.total(form, *lower.present(own))
    return result


def stack(expr: M.Stack, at: Place, site: Site) -> Form:
    row, column = at
    value = site.space.one if row is None else positions.position(site.space, row)
    inner = site.bind({expr.variable: Tensor(value)}, reductions.for_each(expr.variable, ONE, expr.size))
    return lower.entry(expr.body, (None, column), inner)


def evaluated_at(expr: C.At, at: Place, site: Site) -> Form:
    values = dict(zip(expr.variables, expr.values, strict=True))
    if any(variable.axes for variable in values):
        raise Unsupported("a whole family is exchanged")
    lowered = {variable: lower.tensor(value, site) for variable, value in values.items()}
    return lower.entry(expr.body, at, site.bind(lowered, lambda statement: substitute(statement, values)))


def arbitrary_call(expr: C.Arbitrary, at: Place, site: Site) -> Form:
    layout = tuple((rows != ONE, columns != ONE) for rows, columns in (own.shape for own in (expr, *expr.arguments)))
    arguments = [lower.tensor(argument, site) for argument in expr.arguments]
    orders = [Tensor(site.space.zero)] * len(arguments)
    return arbitrary.call(
        site.space, arbitrary.Callee(expr.name, layout, len(lower.present(at))), arguments + orders, lower.present(at)
    )
