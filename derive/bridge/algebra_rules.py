"""The source for symbols, arithmetic, matrices and relations."""

from __future__ import annotations

from derive.bridge.writer import CannotTranslate, Code, Writer, rule
from derive.language import matrices
from derive.language.definitions import Call
from derive.language.expr import (
    ONE,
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
    Relation,
    Symbol,
    Transpose,
)
from derive.language.printing.code import Level
from derive.language.statements import All, Equivalent, Implies

# SymPy's names, where they are not ours.
FUNCTIONS = {"abs": "Abs", "max": "Max", "min": "Min", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
CONSTANTS = {"pi": "pi", "e": "E", "infinity": "oo"}
RELATIONS = {"=": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}


@rule.register
def _number(tree: Number, writer: Writer) -> Code:
    top, bottom = tree.value.as_integer_ratio()
    if bottom != 1:
        return Code(f"sp.Rational({top}, {bottom})")
    return Code(str(top), Level.ATOM if top >= 0 else Level.SIGNED, native=True)


@rule.register
def _constant(tree: Constant, writer: Writer) -> Code:
    return Code(f"sp.{CONSTANTS[tree.name]}")


@rule.register
def _symbol(tree: Symbol, writer: Writer) -> Code:
    if tree.axes:
        raise CannotTranslate(f"the family {tree.name} has no value without an index")
    if tree.kind is Kind.INDEX and tree in writer.counters:
        return Code(f"{writer.name(tree)} + 1", Level.SUM, native=True)
    return Code(writer.name(tree), native=tree in writer.counters or tree in writer.sizes)


@rule.register
def _member(tree: Member, writer: Writer) -> Code:
    family = tree.family
    if family.is_scalar and not writer.is_explicit(*family.axes):
        return Code(f"{writer.name(family)}[{', '.join(map(writer.text, tree.indices))}]")
    writer.require_explicit(f"the family {family.name}", *family.axes, *family.dims)
    if not writer.is_explicit(*tree.indices):
        raise CannotTranslate(f"a member of {family.name} needs an explicit index: give it in `sizes`")
    return Code(writer.name(family) + "".join(f"[{writer.from_zero(index)}]" for index in tree.indices))


@rule.register
def _call(tree: Call, writer: Writer) -> Code:
    if not writer.can_call(tree):
        return writer.code(tree.meaning)
    arguments = [
        writer.from_zero(argument) if parameter.kind is Kind.INDEX else writer.code(argument).exact().text
        for parameter, argument in zip(tree.definition.parameters, tree.arguments, strict=True)
    ]
    return Code(writer.define(tree.definition) + f"({', '.join(arguments)})" * bool(arguments))


@rule.register
def _entry(tree: Entry, writer: Writer) -> Code:
    if tree.operand.is_scalar:
        return writer.code(tree.operand)
    places = [writer.from_zero(index) for index in tree.indices]
    if len(places) == 1 and not writer.is_explicit(*tree.operand.shape, *tree.indices):
        places.insert(tree.operand.shape[1] == ONE, "0")
    return writer.method(tree.operand, f"[{', '.join(places)}]")


@rule.register
def _column(tree: matrices.Column, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(Entry(tree.operand, (ONE, tree.index)))
    if isinstance(tree.operand, Transpose) and writer.is_explicit(*tree.operand.shape, tree.index):
        return writer.method(tree.operand.operand, f".row({writer.from_zero(tree.index)}).T")
    if writer.is_explicit(tree.index):
        return writer.method(tree.operand, f"[:, {writer.from_zero(tree.index)}]")
    whole = writer.code(tree.operand).at_least(Level.ATOM)
    place, rows = writer.from_zero(tree.index), writer.text(tree.shape[0])
    if writer.is_explicit(*tree.operand.shape):
        return Code(f"sp.Matrix({rows}, 1, lambda _, __: {whole}[_, {place}])")
    return Code(f"{whole}[:, {place} : {place} + 1]")


@rule.register
def _filled(tree: Filled, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(Number(tree.value))
    zeros, ones = ("sp.zeros", "sp.ones") if writer.is_explicit(*tree.dims) else ("sp.ZeroMatrix", "sp.OneMatrix")
    if tree.value in (0, 1):
        return writer.call(ones if tree.value else zeros, *tree.dims)
    return Code(f"{writer.text(Number(tree.value))} * {writer.call(ones, *tree.dims).text}", Level.PRODUCT)


@rule.register
def _add(tree: Add, writer: Writer) -> Code:
    total = writer.code(tree.terms[0])
    for term in tree.terms[1:]:
        sign = "+"
        while isinstance(term, Neg):
            sign, term = "-" if sign == "+" else "+", term.operand
        code = writer.code(term)
        text = f"{total.at_least(Level.SUM)} {sign} {code.at_least(Level.PRODUCT)}".removesuffix(" + 1 - 1")
        total = Code(text, Level.SUM, total.native and code.native)
    return total


@rule.register
def _neg(tree: Neg, writer: Writer) -> Code:
    code = writer.code(tree.operand)
    level = Level.PRODUCT if code.level is Level.PRODUCT else Level.SIGNED
    return Code(f"-{code.at_least(Level.PRODUCT)}", level, code.native)


@rule.register
def _mul(tree: Mul, writer: Writer) -> Code:
    """A row times a column is a 1×1 matrix to SymPy, and a scalar to us."""
    *before, last = tree.factors
    if not before:
        return writer.code(last)
    done = Mul(tuple(before))
    if last.is_scalar or not tree.is_scalar:
        left, right = writer.code(done), writer.code(last)
        text = f"{left.at_least(Level.PRODUCT)} * {right.at_least(Level.POWER)}"
        return Code(text, Level.PRODUCT, left.native and right.native)
    start = max(place for place in range(len(before)) if Mul(tree.factors[:place]).is_scalar)
    if start:
        return writer.code(Mul((*before[:start], Mul(tree.factors[start:]))))
    if len(before) == 1 and isinstance(before[0], Transpose) and writer.is_explicit(*last.shape):
        return writer.method(before[0].operand, f".dot({writer.text(last)})")
    return Code(f"({writer.code(done).at_least(Level.PRODUCT)} * {writer.code(last).at_least(Level.POWER)})[0, 0]")


@rule.register
def _div(tree: Div, writer: Writer) -> Code:
    if not tree.denominator.is_scalar:
        reciprocals = writer.method(tree.denominator, ".applyfunc(lambda _: 1 / _)")
        return _entry_by_entry(writer.code(tree.numerator), reciprocals, tree, writer)
    above, below = writer.code(tree.numerator), writer.code(tree.denominator)
    if above.native and below.native:
        return Code(f"sp.Rational({above.text}, {below.text})")
    return Code(f"{above.at_least(Level.PRODUCT)} / {below.at_least(Level.POWER)}", Level.PRODUCT)


@rule.register
def _pow(tree: Pow, writer: Writer) -> Code:
    if isinstance(tree.base, matrices.Norm) and tree.base.order == "2" and tree.exponent == Number(ONE.value * 2):
        return _squared_norm(tree.base.operand, writer)
    base, exponent = writer.code(tree.base), writer.code(tree.exponent)
    if not tree.base.is_square:
        return writer.method(tree.base, f".applyfunc(lambda _: _**{exponent.at_least(Level.ATOM)})")
    if exponent.native and not exponent.text.isdigit():
        base = base.exact()  # or a negative power would be a float
    text = f"{base.at_least(Level.ATOM)}**{exponent.at_least(Level.ATOM)}"
    return Code(text, Level.POWER, base.native and exponent.native)


@rule.register
def _transpose(tree: Transpose, writer: Writer) -> Code:
    return writer.code(tree.operand) if tree.is_scalar else writer.method(tree.operand, ".T")


@rule.register
def _inverse(tree: Inverse, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(ONE / tree.operand)
    return writer.call("inverse" if writer.is_explicit(*tree.shape) else "sp.Inverse", tree.operand)


@rule.register
def _apply(tree: matrices.Apply, writer: Writer) -> Code:
    function = "sigmoid" if tree.function == "sigmoid" else f"sp.{FUNCTIONS.get(tree.function, tree.function)}"
    if tree.is_scalar:
        return writer.call(function, *tree.arguments)
    if len(tree.arguments) == 1:
        return writer.method(tree.arguments[0], f".applyfunc({function})")
    writer.require_explicit(f"{tree.function} entry by entry", *tree.shape)
    lists = ", ".join(
        writer.text(each * Filled(ONE.value, tree.shape) if each.is_scalar else each) for each in tree.arguments
    )
    return Code(f"sp.Matrix({', '.join(map(writer.text, tree.shape))}, [*map({function}, {lists})])")


@rule.register
def _identity(tree: matrices.Identity, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(ONE)
    return writer.call("sp.eye" if writer.is_explicit(tree.size) else "sp.Identity", tree.size)


@rule.register
def _of_a_square(tree: matrices.Trace | matrices.Determinant, writer: Writer) -> Code:
    if tree.operand.is_scalar:
        return writer.code(tree.operand)
    return writer.call("sp.trace" if isinstance(tree, matrices.Trace) else "sp.det", tree.operand)


@rule.register
def _matrix_exponential(tree: matrices.MatrixExp, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.call("sp.exp", tree.operand)
    writer.require_explicit("a matrix exponential", *tree.shape)
    return writer.method(tree.operand, ".exp()")


def _squared_norm(operand: Expr, writer: Writer) -> Code:
    if operand.is_scalar:
        return writer.code(operand**2)
    if writer.is_explicit(*operand.shape):
        return writer.call("squared_norm", operand)
    return writer.code(operand.T * operand if operand.shape[1] == ONE else matrices.Trace(operand.T * operand))


@rule.register
def _norm(tree: matrices.Norm, writer: Writer) -> Code:
    if tree.operand.is_scalar:
        return writer.call("sp.Abs", tree.operand)
    if tree.order == "2":
        return Code(f"sp.sqrt({_squared_norm(tree.operand, writer).text})")
    writer.require_explicit("this norm", *tree.operand.shape)
    magnitudes = f"map(abs, {writer.text(tree.operand)})"
    return Code(f"sum({magnitudes})" if tree.order == "1" else f"sp.Max(*{magnitudes})")


@rule.register
def _hadamard(tree: matrices.Hadamard, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(tree.left * tree.right)
    return _entry_by_entry(writer.code(tree.left), writer.code(tree.right), tree, writer)


def _entry_by_entry(left: Code, right: Code, whole: Expr, writer: Writer) -> Code:
    if writer.is_explicit(*whole.shape):
        return Code(f"{left.at_least(Level.ATOM)}.multiply_elementwise({right.text})")
    return Code(f"sp.HadamardProduct({left.text}, {right.text})")


@rule.register
def _kronecker(tree: matrices.Kronecker, writer: Writer) -> Code:
    if tree.left.is_scalar or tree.right.is_scalar:
        return writer.code(Mul((tree.left, tree.right)))
    return writer.call("sp.kronecker_product", tree.left, tree.right)


@rule.register
def _vec(tree: matrices.Vec, writer: Writer) -> Code:
    if tree.operand.shape[1] == ONE:
        return writer.code(tree.operand)
    writer.require_explicit("vec", *tree.operand.shape)
    return writer.method(tree.operand, ".vec()")


@rule.register
def _diag(tree: matrices.Diag, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(tree.operand)
    if writer.is_explicit(*tree.shape):
        if tree.is_square:
            return Code(f"sp.diag(*{writer.code(tree.operand).at_least(Level.ATOM)})")
        return writer.method(tree.operand, ".diagonal().T")
    return writer.call("sp.DiagMatrix" if tree.is_square else "sp.DiagonalOf", tree.operand)


@rule.register
def _block(tree: matrices.Block, writer: Writer) -> Code:
    if tree.is_scalar:
        return writer.code(tree.rows[0][0])
    plain = all(cell.is_scalar for row in tree.rows for cell in row)

    def block(cell: Expr) -> str:
        return f"sp.Matrix([{writer.text(cell)}])" if cell.is_scalar and not plain else writer.text(cell)

    rows = [", ".join(map(block, row)) for row in tree.rows]
    if not writer.is_explicit(*tree.shape):
        return Code(f"sp.BlockMatrix([[{'], ['.join(rows)}]])")
    if tree.shape[1] == ONE:
        return Code(f"sp.Matrix([{', '.join(rows)}])")
    return Code(f"sp.Matrix([[{'], ['.join(rows)}]])")


@rule.register
def _stack(tree: matrices.Stack, writer: Writer) -> Code:
    writer.require_explicit("a stack of rows", tree.size, *tree.shape)
    with writer.loop(tree.variable, ONE, tree.size) as loop:
        return Code(f"sp.Matrix([{writer.text(tree.body)} {loop}])" + "[0]" * tree.is_scalar)


@rule.register
def _indicator(tree: matrices.Indicator, writer: Writer) -> Code:
    return writer.call("indicator", tree.condition)


@rule.register
def _cases(tree: matrices.Cases, writer: Writer) -> Code:
    if not tree.is_scalar:
        raise CannotTranslate("SymPy chooses only between scalars")
    branches = [f"({writer.text(value)}, {writer.text(test)})" for value, test in tree.branches]
    last = [f"({writer.text(tree.otherwise)}, True)"] if tree.otherwise else []
    return Code(f"sp.Piecewise({', '.join([*branches, *last])})")


@rule.register
def _relation(tree: Relation, writer: Writer) -> Code:
    relation = f"sp.{RELATIONS[tree.comparison]}"
    if tree.left.is_scalar or (tree.comparison in ("=", "!=") and not writer.is_explicit(*tree.left.shape)):
        return writer.call(relation, tree.left, tree.right)
    writer.require_explicit("a comparison entry by entry", *tree.left.shape)
    entries = f"map({relation}, {writer.text(tree.left)}, {writer.text(tree.right)})"
    return Code(f"sp.{'Or' if tree.comparison == '!=' else 'And'}(*{entries})")


@rule.register
def _connective(tree: All | Implies | Equivalent, writer: Writer) -> Code:
    return writer.call("sp.And" if isinstance(tree, All) else f"sp.{type(tree).__name__}", *tree.children)
