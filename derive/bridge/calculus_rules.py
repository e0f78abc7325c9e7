"""The source for sums, derivatives, integrals, limits and means. SymPy carries them out when the source runs."""

from __future__ import annotations

from derive.bridge.writer import CannotTranslate, Code, Writer, rule
from derive.language import calculus
from derive.language.build import indicator, zeros
from derive.language.definitions import unfold
from derive.language.expr import ONE, Constant, Entry, Expr, Kind, Member
from derive.language.matrices import Apply, Cases, Column
from derive.language.printing.code import Level
from derive.language.statements import ForEach

SIDES = {"both": "+-", "above": "+", "below": "-"}


@rule.register
def _reduction(tree: calculus.Reduction, writer: Writer) -> Code:
    if not writer.is_explicit(tree.low, tree.high):
        return _symbolic_reduction(tree, writer)
    term = tree.body
    with writer.loop(tree.variable, tree.low, tree.high) as loop:
        while isinstance(term, calculus.Where):
            if not term.condition.free_symbols <= writer.counters.union(writer.sizes):
                return writer.code(_without_where(tree))
            loop += f" if {writer.text(term.condition)}"
            term = term.term
        code = writer.code(term)
    terms = f"{code.text} {loop}"
    may_be_empty = term is not tree.body or tree.low != ONE or tree.high != tree.variable.upto
    if term.is_scalar:
        if tree.operation in ("max", "min"):
            return Code(f"sp.{tree.operation.title()}(*[{terms}])")
        if code.native or may_be_empty:
            return Code(f"sp.{'Add' if tree.operation == 'sum' else 'Mul'}(*[{terms}])")
        return Code(f"{'sum' if tree.operation == 'sum' else 'sp.prod'}({terms})")
    if tree.operation == "sum":
        return Code(f"sum(({terms}), {writer.text(zeros(*tree.shape))})")
    if tree.operation == "product" and tree.is_square:
        return Code(f"sp.prod(({terms}), {writer.call('sp.eye', tree.shape[0]).text})")
    raise CannotTranslate(f"SymPy has no {tree.operation} over vectors or matrices of this shape")


def _without_where(tree: calculus.Reduction) -> Expr:
    body = tree.body
    assert isinstance(body, calculus.Where)
    if tree.operation == "sum":
        term = indicator(body.condition) * body.term
    elif tree.operation == "product":
        term = Cases(((body.term, body.condition),), ONE)
    else:
        raise CannotTranslate(f"SymPy has no {tree.operation} over the terms that meet a symbolic condition")
    return calculus.Reduction(term, tree.variable, tree.low, tree.high, tree.operation)


def _symbolic_reduction(tree: calculus.Reduction, writer: Writer) -> Code:
    if isinstance(tree.body, calculus.Where):
        return writer.code(_without_where(tree))
    if not tree.is_scalar or tree.operation in ("max", "min"):
        writer.require_explicit(f"this {tree.operation}", tree.low, tree.high)
    low, high = writer.text(tree.low), writer.text(tree.high)
    if not _is_infinite(tree.low) and not _is_infinite(tree.high):
        # SymPy gives a reversed range a sign, where we mean it to be empty. It drops the Max where it can.
        high = writer.text(Apply("max", (tree.high, tree.low - 1)))
    with writer.binding(tree.variable) as variable:
        return Code(f"sp.{tree.operation.title()}({writer.text(tree.body)}, ({variable}, {low}, {high}))")


def _is_infinite(limit: Expr) -> bool:
    return Constant("infinity") in limit.walk()


@rule.register
def _for_each(tree: ForEach, writer: Writer) -> Code:
    if tree.variable.upto is None:
        raise CannotTranslate(f"{tree.variable.name} has no range")
    writer.require_explicit("a statement for each index", tree.variable.upto)
    with writer.loop(tree.variable) as loop:
        return Code(f"sp.And(*[{writer.text(tree.body)} {loop}])")


@rule.register
def _derivative(tree: calculus.Derivative, writer: Writer) -> Code:
    # SymPy's own matrix calculus drops terms, and its derivative of a Sum captures the index. Entries are dependable.
    symbol = tree.symbol
    places = [part.indices for part in tree.by.walk() if isinstance(part, Entry | Member)]
    places += [(part.index,) for part in tree.by.walk() if isinstance(part, Column)]
    sizes = [size for part in unfold(tree).walk() if isinstance(part, Expr) for size in part.shape]
    needed = [*symbol.axes, *sizes, *(index for place in places for index in place)]
    writer.require_explicit(f"a derivative by {symbol.name}", *dict.fromkeys(needed))
    if tree.by.is_scalar:
        return writer.call("sp.diff", tree.operand, *([tree.by] if tree.order == ONE else [tree.by, tree.order]))
    if tree.operand.is_scalar:
        return Code(f"gradient({writer.code(tree.operand).exact().text}, {writer.text(tree.by)})")
    return writer.method(tree.operand, f".jacobian({writer.text(tree.by)})")


@rule.register
def _at(tree: calculus.At, writer: Writer) -> Code:
    values = {variable: writer.text(value) for variable, value in zip(tree.variables, tree.values, strict=True)}
    with writer.binding(*tree.variables):
        return writer.method(tree.body, writer.substitution(values))


@rule.register
def _integral(tree: calculus.Integral, writer: Writer) -> Code:
    writer.require_explicit("this integral", *tree.variable.shape, *tree.shape)
    limits = f"{writer.text(tree.low)}, {writer.text(tree.high)}"
    with writer.binding(tree.variable) as variable:
        ranges = f"({variable}, {limits})" if tree.variable.is_scalar else f"*[(_, {limits}) for _ in {variable}]"
        # Up to a limit that moves, an antiderivative is wanted, and Meijer's G-functions take ten times as long.
        method = ", meijerg=False" * bool(tree.low.free_symbols | tree.high.free_symbols)
        return Code(f"sp.integrate({writer.text(tree.body)}, {ranges}{method})")


@rule.register
def _limit(tree: calculus.Limit, writer: Writer) -> Code:
    if not tree.variable.is_scalar or tree.variable.kind is not Kind.REAL or not tree.is_scalar:
        raise CannotTranslate("SymPy takes the limit only of a scalar, in one real variable")
    point = writer.text(tree.point) + f', "{SIDES[tree.side]}"' * (not _is_infinite(tree.point))
    with writer.binding(tree.variable) as variable:
        return Code(f"sp.limit({writer.text(tree.body)}, {variable}, {point})")


@rule.register
def _expectation(tree: calculus.Expectation, writer: Writer) -> Code:
    if len(tree.variables) > 1 or not tree.variables[0].is_scalar or not tree.is_scalar:
        raise CannotTranslate("SymPy takes the mean only of a scalar, over one random number")
    law = f", {writer.text(tree.law.mean)}, {writer.text(tree.law.covariance)}" if tree.law else ""
    with writer.binding(tree.variables[0]) as variable:
        body = writer.code(tree.body).exact().at_least(Level.SUM)
        return Code(f"{'normal_mean' if tree.law else 'any_mean'}({body}, {variable}{law})")


@rule.register
def _arbitrary(tree: calculus.Arbitrary, writer: Writer) -> Code:
    if not tree.is_scalar:
        raise CannotTranslate(f"SymPy has no unknown function with a matrix for its value, as {tree.name} has")
    writer.require_explicit(f"the function {tree.name}", *(size for each in tree.arguments for size in each.shape))
    arguments = ["*" * (not each.is_scalar) + writer.code(each).at_least(Level.SUM) for each in tree.arguments]
    return Code(f"{writer.function(tree.name)}({', '.join(arguments)})")
