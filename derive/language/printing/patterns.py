"""Shapes of tree for which textbooks have a notation of their own."""

from __future__ import annotations

from derive.language.calculus import Arbitrary, Derivative, Expectation, Reduction
from derive.language.definitions import Call, substitute
from derive.language.expr import (
    ONE,
    Add,
    Div,
    Entry,
    Expr,
    Kind,
    Member,
    Mul,
    Neg,
    Number,
    Pow,
    Relation,
    Symbol,
    Transpose,
    as_expr,
)
from derive.language.matrices import Apply, Determinant, Indicator, Norm, Stack, Trace
from derive.language.printing.spellings import BARE_FUNCTIONS, FUNCTION_NAMES
from derive.language.statements import Expansion


def is_name(tree: Expr) -> bool:
    """Whether it is short enough to follow log, or ∂, with no brackets."""
    if isinstance(tree, Entry):
        return isinstance(tree.operand, Symbol | Member | Call)
    return isinstance(tree, Symbol | Member | Call | Arbitrary) or (isinstance(tree, Number) and tree.value >= 0)


def bare_function(tree: Expr) -> tuple[str, Expr] | None:
    """The name and argument of a function that may be written without brackets."""
    match tree:
        case Apply(function, (argument,)) if function in BARE_FUNCTIONS:
            return FUNCTION_NAMES[function], argument
        case Trace(operand):
            return r"\operatorname{tr}", operand
        case Determinant(operand):
            return r"\det", operand
    return None


def reads_better_with_leading_fraction(tree: Div) -> bool:
    """½‖r‖² and (1/m)Σ…, but (a + b)/2, x²/2 and w/‖w‖."""
    match tree.numerator, tree.denominator:
        case (Reduction(operation="sum"), Number() | Symbol() | Mul((Number(), Symbol()))):
            return tree.denominator.is_scalar
        case (Pow(Symbol()), Number()):
            return False
        case (Mul() | Pow() | Norm() | Trace() | Apply("log"), Number()):
            return True
    return False


def kronecker_indices(tree: Indicator) -> tuple[Expr, Expr] | None:
    match tree.condition:
        case Relation("=", Symbol(kind=Kind.INDEX) as left, Symbol(kind=Kind.INDEX) as right):
            return left, right
    return None


def sizes(tree: Expr) -> list[Expr]:
    """How far a family, vector or matrix extends in each direction."""
    return [size for size in (*(tree.axes if isinstance(tree, Symbol) else ()), *tree.shape) if size != ONE]


def row_of(tree: Stack, number: Expr) -> Expr:
    return substitute(tree.body, {tree.variable: number})


def is_hessian(tree: Derivative) -> bool:
    first = tree.operand
    return isinstance(first, Derivative) and first.by == tree.by and first.operand.is_scalar and not tree.by.is_scalar


def inner(hessian: Derivative) -> Expr:
    assert isinstance(hessian.operand, Derivative)
    return hessian.operand.operand


def is_ordinary(tree: Derivative) -> bool:
    """Whether the operand is a function of this one scalar, which d/dx says and ∂/∂x does not."""
    if isinstance(tree.operand, Call) and tree.operand.arguments == (tree.by,):
        return tree.by.is_scalar
    reals = {symbol for symbol in tree.operand.free_symbols if symbol.kind is Kind.REAL}
    return tree.by.is_scalar and reals == {tree.by}


def partials(tree: Derivative) -> tuple[Expr, Expr, list[Expr]]:
    """The function, the order, and what stands after each ∂ below the line, outermost first."""
    first = tree.operand
    if tree.order != ONE:
        return first, tree.order, [Pow(tree.by, tree.order)]
    if isinstance(first, Derivative) and first.order == ONE and first.by.is_scalar and tree.by.is_scalar:
        return first.operand, as_expr(2), [tree.by**2] if first.by == tree.by else [tree.by, first.by]
    return first, ONE, [tree.by]


def moment(tree: Expectation) -> tuple[list[Expectation], str, tuple[Expr, ...]]:
    """The directly nested expectations, and the one operator (E, Var or Cov) and operands that they amount to."""
    layers = [tree]
    while isinstance(layers[-1].body, Expectation):
        layers.append(layers[-1].body)

    def centred(deviation: Expr) -> Expr | None:
        match deviation:
            case Add((*terms, Neg(mean))):
                value = terms[0] if len(terms) == 1 else Add(tuple(terms))
                expected = value
                for layer in reversed(layers):
                    expected = Expectation(expected, layer.variables, layer.law)
                return value if mean == expected else None
        return None

    match body := layers[-1].body:
        case Pow(base, Number(value=2)) if base.is_scalar and (value := centred(base)):
            return layers, r"\operatorname{Var}", (value,)
        case Mul((left, right)) if (left.is_scalar and right.is_scalar) or isinstance(right, Transpose):
            first, second = centred(left), centred(right.operand if isinstance(right, Transpose) else right)
            if first and second and first.shape[1] == ONE:
                return layers, r"\operatorname{Cov}", (first,) if first == second else (first, second)
    return layers, r"\mathbb{E}", (body,)


def remainder(tree: Expansion) -> Expr:
    """What stands inside O(·)."""
    sizes = [symbol if symbol.is_scalar else Norm(symbol) for symbol in tree.small]
    powers = [size if tree.order == 1 else size**tree.order for size in sizes]
    return powers[0] if len(powers) == 1 else Add(tuple(powers))
