"""Sums, products, powers, bars and matrices."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from derive.language.build import equal, ones
from derive.language.calculus import At
from derive.language.expr import (
    ONE,
    ZERO,
    Add,
    Comparison,
    Entry,
    Expr,
    Filled,
    Kind,
    Mul,
    Neg,
    Number,
    Relation,
    Shape,
    ShapeError,
    Statement,
    relate,
    same_shape,
    same_size,
)
from derive.language.matrices import (
    Apply,
    Block,
    Cases,
    Column,
    Determinant,
    Hadamard,
    Indicator,
    Kronecker,
    Norm,
    Stack,
)
from derive.language.statements import All
from derive.reader.meaning import definitions, indices, spectra, sums, symbols
from derive.reader.meaning.ranks import COEFFICIENTS, is_capital
from derive.reader.meaning.scope import pattern_of
from derive.reader.meaning.unmodelled import CROSS_PRODUCT
from derive.reader.meaning.world import Binding, World
from derive.reader.prose.cues import Cue
from derive.reader.prose.notation import INNER_PRODUCT, NORM
from derive.reader.reading import Standing, Unreadable
from derive.reader.syntax import grids
from derive.reader.syntax.tree import Tree, mul_of, over

COMPARISONS: dict[str, Comparison] = {"=": "=", "!=": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
COMPARISONS |= {order: COMPARISONS[plain] for order, plain in spectra.ORDERS.items()}
_NORMS = {"1": "1", "2": "2", "F": "2", r"\infty": "infinity"}


def number(world: World, tree: Tree) -> Expr:
    return Number(Fraction(tree.text))


def group(world: World, tree: Tree) -> Expr:
    inside = tree.parts[0]
    return indicator(world, inside) if inside.kind == "relation" and tree.text in ("[]", "⟦⟧") else world.value(inside)


def indicator(world: World, relation: Tree) -> Expr:
    """That of an inequality between matrices is taken entry by entry."""
    test = condition(world, relation)
    if not isinstance(test, Relation) or test.left.is_scalar or test.comparison not in ("<", ">"):
        return Indicator(test)
    step = Apply("sign", (test.left - test.right if test.comparison == ">" else test.right - test.left,))
    return (step + Apply("abs", (step,))) / 2


def negative(world: World, tree: Tree) -> Expr:
    return Neg(world.value(tree.parts[0]))


def alike(world: World, values: Sequence[Expr]) -> list[Expr]:
    """Give a 0 the shape of the other values; any other scalar only where the reading spreads it."""
    shaped = next((value for value in values if not value.is_scalar), None)
    if shaped is None:
        return list(values)
    is_entrywise = ONE in shaped.shape or any(part.kind == "mul" and "⊙" in part.text for part in world.setting.parts)
    spread = is_entrywise and any(value.is_scalar and value not in (ZERO, Neg(ZERO)) for value in values)
    spread = spread and world.instead("a number beside a vector applying to each entry", Standing.FALLBACK)
    return [
        Filled(Fraction(0), shaped.shape)
        if value in (ZERO, Neg(ZERO))
        else value * Filled(Fraction(1), shaped.shape)
        if spread and value.is_scalar
        else value
        for value in values
    ]


def _take_as_vector(world: World, tree: Tree) -> None:
    """In the definition z = Wx + b, once W is a matrix, the undeclared small letters are vectors."""
    is_open = tree.kind == "name" and world.open_ranks.get(pattern_of(tree)) == 0 and not world.scope.declaration(tree)
    if is_open and not (is_capital(tree.text) or tree.text in COEFFICIENTS or tree.lowered):
        world.learn("rank", pattern_of(tree), value=1)


def add(world: World, tree: Tree) -> Expr:
    values = [world.value(term) for term in tree.parts]
    if world.unfolding and any(value.shape[1] == ONE != value.shape[0] for value in values):
        for term in tree.parts:
            _take_as_vector(world, term)
    terms = alike(world, values)
    matrix = next((term for term in terms if ONE not in term.shape), None)
    if matrix and any(ONE in term.shape for term in terms):
        if world.instead("a vector beside a matrix being added to each row or column", Standing.FALLBACK):
            terms = [_broadcast(term, matrix.shape) for term in terms]
    return Add(tuple(terms))


def _broadcast(term: Expr, shape: Shape) -> Expr:
    if term.is_scalar or ONE not in term.shape:
        return term
    if term.shape[1] == ONE and same_size(term.shape[0], shape[0]):
        return term * Filled(Fraction(1), (ONE, shape[1]))
    return Filled(Fraction(1), (shape[0], ONE)) * (term if term.shape[0] == ONE else term.T)


def multiply(world: World, tree: Tree) -> Expr:
    if set(tree.text) & set("∩∪"):
        raise Unreadable("a union or an intersection is read only inside a probability")
    if (regrouped := spectra.with_calls(world, tree)) is not None:
        return world.value(regrouped)
    if "⊗" in tree.text:  # it binds more loosely than a product
        at = tree.text.rindex("⊗")
        left = world.value(mul_of([*tree.parts[: at + 1]], tree.text[:at]))
        right = world.value(mul_of([*tree.parts[at + 1 :]], tree.text[at + 1 :]))
        if left.shape[1] == right.shape[1] == ONE:
            world.doubts.append("⊗ of two vectors may be an outer product, or one entry by entry")
        return Kronecker(left, right)
    factors = [world.value(factor) for factor in tree.parts]
    if world.unfolding and len(factors) > 1 and ONE not in factors[-2].shape and tree.text[-1] == " ":
        _take_as_vector(world, tree.parts[-1])
    run = [factors[0]]
    for sign, factor, source in zip(tree.text, factors[1:], tree.parts[1:], strict=True):
        if sign == "⊙":
            world.doubts += ["∘ between numbers may be a composition"] * (factor.is_scalar and run[-1].is_scalar)
            run = [entrywise(_product(run), factor)]
        elif factor.shape[1] == ONE != factor.shape[0] and (left := _product(run)).shape[1] == ONE != left.shape[0]:
            run = _two_columns(world, left, factor, sign, source)
        else:
            run.append(factor)
    return _product(run)


def entrywise(left: Expr, right: Expr) -> Expr:
    return left * right if left.is_scalar or right.is_scalar else Hadamard(left, right)


def _two_columns(world: World, left: Expr, right: Expr, sign: str, source: Tree) -> list[Expr]:
    """A dot makes the inner product. Results of functions are often multiplied entry by entry without a sign."""
    if sign == "×" and right.shape[0] == Number(Fraction(3)):
        raise Unreadable(CROSS_PRODUCT)
    may_be_entrywise = sign != " " or source.has("call", "function")
    if may_be_entrywise and world.instead("two vectors multiplied entry by entry", Standing(sign != "·")):
        return [Hadamard(left, right)]
    if sign != "·":
        return [left, right]
    world.signs.add(INNER_PRODUCT)
    return [left.T, right]


def _product(factors: Sequence[Expr]) -> Expr:
    """Multiply from the left, but first close each row … column run that could not be, as xᵀy in A xᵀy."""
    done: list[Expr] = []
    at = 0
    while at < len(factors):
        factor, end = factors[at], at + 1
        if done and factor.shape[0] == ONE != factor.shape[1] and Mul(tuple(done)).shape[1] != ONE:
            closing = next((stop for stop in range(end, len(factors)) if is_column(factors[stop])), None)
            if closing is not None:
                factor, end = Mul(tuple(factors[at : closing + 1])), closing + 1
        done.append(factor)
        at = end
    return done[0] if len(done) == 1 else Mul(tuple(done))


def is_column(value: Expr) -> bool:
    return value.shape[1] == ONE != value.shape[0]


def divide(world: World, tree: Tree) -> Expr:
    if tree.parts[1].has("differential") or (tree.parts[0].has("differential") and not world.knows("varied")):
        raise Unreadable("this quotient of differentials is not read")
    numerator, denominator = map(world.value, tree.parts)
    if numerator.is_scalar and not denominator.is_scalar and ONE in denominator.shape:
        numerator, denominator = alike(world, [numerator, denominator])
    if not denominator.is_scalar and ONE not in denominator.shape:
        if not same_shape(numerator.shape, denominator.shape) or denominator.is_square:
            raise ShapeError("cannot divide by a matrix")
    return numerator / denominator


def picks_entry(world: World, call: Tree) -> bool:
    """Whether x(i) is an entry of a declared vector."""
    said = world.scope.declaration(call.parts[0])
    is_vector = said is not None and said.rank == 1 and not call.parts[0].lowered
    return is_vector and indices.is_index(world, call.parts[1]) and not world.instead("a vector times a number")


def is_product(world: World, call: Tree) -> bool:
    """Whether λ(x) is λ times x after all."""
    if call.kind != "call" or len(call.parts) != 2 or call.key in world.bindings or spectra.is_call(world, call):
        return False
    if picks_entry(world, call):
        return False
    is_value = world.scope.role(call.parts[0]) == "value" or call.parts[0].key in world.bindings
    return is_value and call.parts[1].kind != "relation" and definitions.find(world.scope, call) is None


def factorial(world: World, tree: Tree) -> Expr:
    return Apply("factorial", (indices.count(world, tree.parts[0]),))


def bars(world: World, tree: Tree) -> Expr:
    inside, order = tree.parts[0], tree.parts[1].parts
    if tree.text == "|" and (count := sums.size_of_set(world, inside)) is not None:
        return count
    value = world.value(inside)
    is_matrix = ONE not in value.shape
    if not order and (tree.text == "‖" or not (is_matrix or value.is_scalar)):
        world.signs.add(NORM)
    if tree.text == "|" and not order:
        if is_matrix:
            words = "|…| of a matrix being the absolute value of its determinant"
            is_absolute = inside.kind != "grid" and world.instead(words, Standing.DOUBTFUL)
            return Apply("abs", (Determinant(value),)) if is_absolute else Determinant(value)
        return Apply("abs", (value,)) if value.is_scalar else Norm(value)
    if is_matrix:
        return spectra.matrix_norm(world, value, order)
    kind = _NORMS.get(order[0].key if order else "2")
    if kind is None and is_column(value) and any(map(is_capital, order[0].letters)):
        return Apply("sqrt", (value.T * world.value(order[0]) * value,))
    if kind is None and (order[0].key in ("p", "q") or order[0].key.lstrip("0").isdigit()):
        degree, entries = world.value(order[0]), Apply("abs", (value if is_column(value) else value.T,))
        return (ones(entries.shape[0]).T * entries**degree) ** (1 / degree)
    if kind is None:
        raise Unreadable(f"the norm with subscript {order[0].key} is not read here")
    return Norm(value, "1" if kind == "1" else "2" if kind == "2" else "infinity")


def entry(world: World, tree: Tree) -> Expr:
    operand, picks = world.value(tree.parts[0]), tree.parts[1:]
    is_line = len(picks) == 2 and sum(pick.key == ":" for pick in picks) == 1
    by_rows, picks = is_line and picks[1].key == ":", tuple(pick for pick in picks if not is_line or pick.key != ":")
    if not all(indices.is_index(world, pick) for pick in picks):
        raise Unreadable("a subscript on a bracket is not an index")
    axes = [size for size in operand.shape if size != ONE]
    if is_line or (len(axes) == 2 and len(picks) == 1):
        by_rows = by_rows if is_line else world.instead("one index of a matrix picking a row")
        lines = operand.T if by_rows else operand
        picked = Column(lines, *indices.fitted(world, picks, lines.shape[1:], tree.parts[0].key))
        return picked.T if by_rows else picked
    if len(axes) != len(picks):
        raise ShapeError(f"a subscript picks an entry with {len(picks)} indices where {len(axes)} are needed")
    return Entry(operand, indices.fitted(world, picks, axes, tree.parts[0].key))


def grid(world: World, tree: Tree) -> Expr:
    rows = [[world.value(cell) for cell in row.parts] for row in tree.parts]
    if len(rows) == 1 and len(rows[0]) == 1:
        return rows[0][0]
    return Block(tuple(tuple(_sized_zero(cell, row, rows, at) for at, cell in enumerate(row)) for row in rows))


def _sized_zero(cell: Expr, row: list[Expr], rows: list[list[Expr]], at: int) -> Expr:
    height = next((other.shape[0] for other in row if other != ZERO), ONE)
    width = next((other[at].shape[1] for other in rows if at < len(other) and other[at] != ZERO), ONE)
    return Filled(Fraction(0), (height, width)) if cell == ZERO and (height, width) != (ONE, ONE) else cell


def listed(world: World, tree: Tree) -> Expr:
    """(a; b) is a column. (a, b) is a row of vectors, but a column of numbers, as a point is."""
    separators = set(tree.text[2:])
    if not tree.parts or not separators <= {",", ";"} or len(separators) > 1:
        raise Unreadable("a list is not read as a value here")
    if separators == {","} and any(ONE not in world.value(item).shape for item in tree.parts):
        raise Unreadable("a list of matrices is not read as a value")
    if separators == {";"}:
        return world.value(grids.matrix([[item] for item in tree.parts]))
    row = world.value(grids.matrix([tree.parts]))
    if row.shape[0] == ONE:
        return row if world.instead("a list of numbers being a row") else row.T
    return row


def stack(world: World, tree: Tree) -> Expr:
    body, counter, first, last = tree.parts
    length = indices.shifted(indices.size(world, last), 1 - int(first.text))
    variable = symbols.bound_variable(world, counter, Kind.INDEX, length)
    world.ranges[variable] = (ONE, length)
    with world.binding({counter.key: Binding(indices.shifted(variable, int(first.text) - 1))}):
        row = world.value(body)
    return Stack(row, variable, length)


def cases(world: World, tree: Tree) -> Expr:
    values = alike(world, [world.value(branch.parts[0]) for branch in tree.parts])
    branches = [
        (value, All(tuple(condition(world, part) for part in branch.parts[1:])))
        for value, branch in zip(values, tree.parts, strict=True)
        if branch.parts[1:]
    ]
    return Cases(tuple(branches), values[-1] if not tree.parts[-1].parts[1:] else None)


def condition(world: World, tree: Tree) -> Statement:
    tree = tree.core
    if tree.kind != "relation" or tree.text not in COMPARISONS:
        raise Unreadable("the condition is not a comparison")
    left, right = tree.parts
    if left.kind == "relation":
        return All((condition(world, left), condition(world, over("relation", left.parts[1], right, text=tree.text))))
    if all(side.is_letter and side.text in "ijkl" for side in tree.parts):
        return relate(COMPARISONS[tree.text], indices.index(world, left), indices.index(world, right))
    return statement(world, tree.text, world.value(left), world.value(right))


def statement(world: World, comparison: str, left: Expr, right: Expr) -> Statement:
    """⪯ is the Loewner order of matrices, and goes entry by entry for vectors."""
    relation = compare(world, comparison, left, right)
    if comparison in spectra.ORDERS and ONE not in relation.left.shape:
        return spectra.ordered(world, comparison, relation.left, relation.right)
    is_order = comparison in spectra.ORDERS.values() and ONE not in relation.left.shape and relation.left.is_square
    if is_order and not Cue.ENTRY_BY_ENTRY.within(world.context.around) and spectra.has_symmetric_matrix(world):
        if not world.custom("matrices compared entry by entry", contested=True):
            return spectra.ordered(
                world,
                next(sign for sign, own in spectra.ORDERS.items() if own == comparison),
                relation.left,
                relation.right,
            )
    return relation


def compare(world: World, comparison: str, left: Expr, right: Expr) -> Relation:
    return relate(COMPARISONS[comparison], *alike(world, [left, right]))


def evaluated(world: World, tree: Tree) -> Expr:
    points = tree.parts[1:]
    if not all(point.kind == "relation" and point.text == "=" for point in points):
        raise Unreadable("the point of evaluation is not read")
    values = [world.value(point.parts[1]) for point in points]
    variables = [symbols.bound_variable(world, point.parts[0]) for point in points]
    with world.binding(
        {point.parts[0].key: Binding(variable) for point, variable in zip(points, variables, strict=True)}
    ):
        body = world.value(tree.parts[0])
    return At(body, tuple(variables), tuple(equal(v, value).right for v, value in zip(variables, values, strict=True)))
