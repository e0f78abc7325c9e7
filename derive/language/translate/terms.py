"""One rule for each expression of the language."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from derive.language.build import exp, infinity, pi, sqrt
from derive.language.calculus import (
    Arbitrary,
    At,
    Derivative,
    Expectation,
    Integral,
    Limit,
    Optimum,
    Recurrence,
    Reduction,
    Root,
    Where,
)
from derive.language.definitions import Call
from derive.language.expr import (
    ONE,
    SCALAR,
    Add,
    Constant,
    Div,
    Entry,
    Expr,
    Filled,
    Inverse,
    Kind,
    Member,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Transpose,
)
from derive.language.information import Information
from derive.language.matrices import (
    Apply,
    Block,
    Cases,
    Column,
    Determinant,
    Diag,
    Hadamard,
    Identity,
    Indicator,
    Kronecker,
    MatrixExp,
    Norm,
    Stack,
    Trace,
    Vec,
)
from derive.language.spectra import Eigenvalue, NuclearNorm, SingularValue
from derive.language.translate.translator import Translator
from derive.language.translate.unknowns import arbitrary_call, law_mean
from numeric import tree
from numeric.budget import NoValue
from numeric.tree import Term, number


def _direct(op: str) -> Callable[[Translator, Expr], Term]:
    return lambda t, node: Term(op, *map(t.term, node.children))


def _symbol(t: Translator, node: Symbol) -> Term:
    if node.axes:
        raise NoValue(f"the family {node.name} is used without an index")
    return t.variable(node)


def _member(t: Translator, node: Member) -> Term:
    pairs = [
        term
        for index, axis in zip(node.indices, node.family.axes, strict=True)
        for term in (t.whole(index), t.size(axis))
    ]
    row = Term("row", t.variable(node.family), *pairs, data=node)
    return row if node.is_scalar else Term("reshape", row, *map(t.size, node.shape))


def _entry(t: Translator, node: Entry) -> Term:
    operand, indices = t.term(node.operand), [t.whole(index) for index in node.indices]
    if len(indices) == 1:
        return Term("row", Term("flatten", operand), indices[0], data=node)
    return Term("row", Term("transpose", Term("row", operand, indices[0], data=node)), indices[1], data=node)


def _column(t: Translator, node: Column) -> Term:
    return Term("transpose", Term("row", Term("transpose", t.term(node.operand)), t.whole(node.index), data=node))


def _product(t: Translator, node: Mul) -> Term:
    result, shape = t.term(node.factors[0]), node.factors[0].shape
    for factor in node.factors[1:]:
        if shape == SCALAR or factor.is_scalar:
            result = Term("multiply", result, t.term(factor))
            shape = factor.shape if shape == SCALAR else shape
        else:
            result, shape = Term("matrix product", result, t.term(factor)), (shape[0], factor.shape[1])
    return result


def _power(t: Translator, node: Pow) -> Term:
    exponent = t.term(node.exponent)
    if node.base.is_square and not node.base.is_scalar:
        return Term("matrix power", t.term(node.base), t.whole(node.exponent))
    t.exponents |= exponent.free
    return Term("power", t.term(node.base), exponent)


def _norm(t: Translator, node: Norm) -> Term:
    operand = t.term(node.operand)
    if node.order == "2":
        return Term("apply", Term("entry sum", Term("multiply", operand, operand)), data="sqrt")
    return Term("entry sum" if node.order == "1" else "largest entry", Term("apply", operand, data="abs"))


def _squared_norm(t: Translator, node: Pow) -> Term:
    """Written without the root, so that it has a derivative at zero."""
    if isinstance(node.base, Norm) and node.base.order == "2" and node.exponent == Number(Fraction(2)):
        return t.term(node.base).args[0]
    return _power(t, node)


def _block(t: Translator, node: Block) -> Term:
    return Term("join", *(Term("join", *map(t.term, row), data=-1) for row in node.rows), data=-2)


def _cases(t: Translator, node: Cases) -> Term:
    rest = [t.term(node.otherwise)] if node.otherwise else []
    for value, condition in reversed(node.branches):
        rest = [Term("cases", t.term(condition), t.term(value), *rest)]
    return rest[0]


def _binder(t: Translator, op: str, body: Expr, symbols: Sequence[Symbol], *args: Term, data: Any = None) -> Term:
    for own in body.free_symbols.difference(symbols):
        if not own.free_symbols.isdisjoint(symbols) and own.kind is not Kind.INDEX:
            raise NoValue(f"a size of {own.name} changes within it")
    return Term(op, t.term(body), *args, data=data, binds=tuple(map(t.name, symbols)))


def _reduction(t: Translator, node: Reduction) -> Term:
    is_matrix_product = node.operation == "product" and node.is_square and not node.is_scalar
    operation = "matrix product" if is_matrix_product else node.operation
    limits = t.whole(node.low), t.whole(node.high)
    is_infinite = any(term.op == "constant" and term.data == "infinity" for term in tree.walk(*limits))
    return _binder(t, "series" if is_infinite else "reduce", node.body, node.binds, *limits, data=operation)


def _derivative(t: Translator, node: Derivative) -> Term:
    data = t.name(node.symbol), node.operand.is_scalar
    return Term("derivative", t.term(node.operand), t.term(node.by), t.whole(node.order), data=data)


def _dims(t: Translator, symbol: Symbol) -> tuple[Term, Term]:
    if symbol.axes:
        raise NoValue(f"the whole family {symbol.name} is the variable of an integral or an optimum")
    return t.size(symbol.dims[0]), t.size(symbol.dims[1])


def _integral(t: Translator, node: Integral) -> Term:
    return _binder(t, "integral", node.body, node.binds, t.term(node.low), t.term(node.high), *_dims(t, node.variable))


def _limit(t: Translator, node: Limit) -> Term:
    if not node.variable.is_scalar:
        raise NoValue("it takes a limit in a vector")
    return _binder(
        t, "limit", node.body, node.binds, t.term(node.point), data=(node.side, node.variable.kind is not Kind.REAL)
    )


def _optimum(t: Translator, node: Optimum) -> Term:
    objective = t.term(node.body)
    signed = objective if node.sense == "min" else Term("negate", objective)
    is_kinked = any(
        part.op in ("cases", "indicator") or part.data in ("abs", "max", "min") for part in tree.walk(objective)
    )
    op = "kinked minimiser" if is_kinked and node.variable.is_scalar else "minimiser"
    best = Term(op, signed, *_dims(t, node.variable), data=node.argument, binds=(t.name(node.variable),))
    return best if node.argument else tree.let(objective, {t.name(node.variable): best})


def _expectation(t: Translator, node: Expectation) -> Term:
    if node.law is None:
        return law_mean(t, node)
    (variable,) = node.variables
    mean, covariance = t.term(node.law.mean), Term("covariance", t.term(node.law.covariance))
    degree = tree.degree(t.term(node.body), t.name(variable))
    if degree is not None:
        return _binder(t, "normal moment", node.body, node.binds, mean, covariance, data=degree)
    centre, spread = Symbol(" mean", variable.dims), Symbol(" covariance", node.law.covariance.shape)
    gap = variable - centre
    density = exp(-(gap.T * spread.inv() * gap) / 2) / sqrt(Determinant(2 * pi * spread))
    weighted = t.term(Integral(Mul((density, node.body)), variable, -infinity, infinity))
    return tree.let(weighted, {t.name(centre): mean, t.name(spread): covariance})


def _information(t: Translator, node: Information) -> Term:
    """In a claim it has been written out already."""
    raise NoValue("an entropy has no value without a law")


RULES: dict[type, Callable[[Translator, Any], Term]] = {
    Number: lambda t, node: number(node.value),
    Constant: lambda t, node: Term("constant", data=node.name),
    Symbol: _symbol,
    Member: _member,
    Entry: _entry,
    Filled: lambda t, node: Term("fill", number(node.value), *map(t.size, node.dims)),
    Add: _direct("add"),
    Neg: _direct("negate"),
    Mul: _product,
    Div: lambda t, node: Term("divide", t.term(node.numerator), t.term(node.denominator)),
    Pow: _squared_norm,
    Transpose: _direct("transpose"),
    Inverse: _direct("inverse"),
    Apply: lambda t, node: Term("apply", *map(t.term, node.arguments), data=node.function),
    Identity: lambda t, node: Term("identity", t.size(node.size)),
    Trace: lambda t, node: Term("entry sum", Term("diagonal", t.term(node.operand))),
    Determinant: _direct("determinant"),
    MatrixExp: _direct("matrix exponential"),
    Norm: _norm,
    Eigenvalue: lambda t, node: Term("place", Term("spectrum", t.term(node.operand)), t.whole(node.index), data=False),
    SingularValue: lambda t, node: Term(
        "place", Term("singular values", t.term(node.operand)), t.whole(node.index), data=True
    ),
    Information: _information,
    NuclearNorm: lambda t, node: Term("entry sum", Term("singular values", t.term(node.operand))),
    Hadamard: _direct("multiply"),
    Kronecker: _direct("kronecker"),
    Vec: lambda t, node: Term("flatten", Term("transpose", t.term(node.operand))),
    Diag: lambda t, node: Term("diagonal matrix" if node.operand.shape[1] == ONE else "diagonal", t.term(node.operand)),
    Column: _column,
    Block: _block,
    Stack: lambda t, node: _binder(t, "stack", node.body, node.binds, t.size(node.size)),
    Indicator: _direct("indicator"),
    Cases: _cases,
    Reduction: _reduction,
    Where: _direct("where"),
    Derivative: _derivative,
    At: lambda t, node: _binder(t, "let", node.body, node.variables, *map(t.term, node.values)),
    Integral: _integral,
    Limit: _limit,
    Optimum: _optimum,
    Root: lambda t, node: _binder(t, "root", node.body, node.binds, *_dims(t, node.variable)),
    Recurrence: lambda t, node: _binder(
        t, "recurrence", node.body, node.binds, t.term(node.start), t.whole(node.steps)
    ),
    Expectation: _expectation,
    Arbitrary: arbitrary_call,
    Call: lambda t, node: t.term(node.meaning),
}
