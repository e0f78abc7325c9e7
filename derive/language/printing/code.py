"""An expression as a Python function over NumPy arrays.

A column or a row is an array of one axis, a family's own axes come first, and indices count from 0. Only identifiers
made here and numbers reach the code, so no name can put anything else into it.
"""

from __future__ import annotations

import keyword
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import singledispatch
from typing import NamedTuple

from derive.language import calculus, matrices, spectra
from derive.language.definitions import unfold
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
    linear_terms,
)
from derive.language.node import Node
from derive.language.statements import All

# A function with no row here is NumPy's of the same name.
_FUNCTIONS = {
    "max": "np.maximum",
    "min": "np.minimum",
    "sigmoid": "sigmoid",
    "binomial": "special.binom",
    **{name: f"special.{name}" for name in ("erf", "gamma", "digamma", "factorial")},
}
# Written so that they do not overflow.
_HELPERS = {
    "sigmoid": "def sigmoid(z):\n    return np.exp(-np.logaddexp(0, -z))",
    "softmax": "def softmax(z):\n    return np.exp(z - np.logaddexp.reduce(z, axis=-1, keepdims=True))",
}
_RESERVED = frozenset({"np", "linalg", "special", *_HELPERS, "sum", "range", "max", "min", "float", *keyword.kwlist})


class NoCode(Exception):
    """The expression has a part that NumPy cannot compute."""


class Level(IntEnum):
    CHOICE = 0
    SUM = 1
    PRODUCT = 2
    SIGNED = 3
    POWER = 4
    ATOM = 5


class Code(NamedTuple):
    text: str
    level: Level = Level.ATOM


def numpy_module(name: str, expr: Expr, symbols: Sequence[Symbol], remarks: Sequence[str] = ()) -> str:
    """Source that defines the function `name`. It takes the `symbols`, less the sizes that their arrays show."""
    writer = _Writer({name})
    sizes: dict[Expr, str] = {}
    for symbol in symbols:
        axes = [size for size in (*symbol.axes, *symbol.dims) if size != ONE]
        for axis, size in enumerate(axes):
            for part, offset in _solved(size):
                sizes.setdefault(part, f"{writer.name(symbol)}.shape[{axis}]{offset}")
    parameters = [writer.name(symbol) for symbol in symbols if symbol not in sizes]
    result = writer.code(unfold(expr)).text
    body = [f"{writer.name(size)} = {sizes[size]}" for size in symbols if size in sizes and size in writer.used]
    function = "\n    ".join([f"def {name}({', '.join(parameters)}):", *body, f"return {result}"])
    # Python would take a comment in the first two lines for the file's encoding, if it looked like one.
    from_scipy = [module for module in ("linalg", "special") if re.search(rf"(?<![.\w]){module}\.", result)]
    imports = "import numpy as np" + f"\nfrom scipy import {', '.join(from_scipy)}" * bool(from_scipy)
    counts = any(symbol.kind is Kind.INDEX for symbol in symbols)
    members = [f"{writer.name(symbol)}[i]" for symbol in symbols if symbol.axes]
    listed = f" Samples go along the first axis: {', '.join(members)}." * bool(members)
    remarks = [*remarks, f"Vectors are 1-D arrays{', and indices count from 0' * counts}.{listed}"]
    comments = "\n".join(f"# {''.join(filter(str.isprintable, remark))}".rstrip() for remark in remarks)
    helpers = [source for helper, source in _HELPERS.items() if f"{helper}(" in result]
    return "\n\n\n".join([imports, *helpers, f"{comments}\n{function}"])


def _solved(size: Expr) -> list[tuple[Expr, str]]:
    """For an axis of length n + c: n, and what to add to the length to get it."""
    terms = linear_terms(size)
    constant = terms.pop(ONE, 0)
    offset = f" {'-' if constant > 0 else '+'} {abs(constant)}" if constant else ""
    return [(part, offset) for part in terms] if list(terms.values()) == [1] else []


class _Writer:
    def __init__(self, taken: set[str]) -> None:
        self._taken = taken | _RESERVED
        self._names: dict[Symbol, str] = {}
        self.used: set[Symbol] = set()

    def name(self, symbol: Symbol) -> str:
        if symbol not in self._names:
            spelt = re.sub(r"\\(hat|bar|tilde|dot)\{([^{}]*)\}", r"\2_\1", symbol.name)
            spelt = re.sub(r"\\(?:math[a-z]+|text)", "", spelt).replace("'", "_prime").replace("*", "star")
            name = "_".join(re.findall(r"[A-Za-z0-9]+", spelt))
            name = name if name[:1].isalpha() else f"x{name}"
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self._names[symbol] = name
        return self._names[symbol]

    def code(self, tree: Node) -> Code:
        return _rule(tree, self)

    def at_least(self, level: Level, tree: Node) -> str:
        return _bracketed(self.code(tree), level)

    def call(self, function: str, *arguments: Node) -> Code:
        return Code(f"{function}({', '.join(self.code(argument).text for argument in arguments)})")

    def part(self, part: Expr, whole: Expr) -> str:
        """NumPy takes an array of one axis for a row, so a column within a matrix needs its second axis."""
        is_column = _is_matrix(whole) and part.shape[1] == ONE != part.shape[0]
        return f"{self.at_least(Level.ATOM, part)}[:, None]" if is_column else self.code(part).text

    def from_zero(self, index: Expr) -> str:
        """An index symbol already counts from 0; anything else is shifted."""
        if _is_index(index):
            return self.stored(index).text
        return str(index.value - 1) if isinstance(index, Number) else f"{self.at_least(Level.SUM, index)} - 1"

    def stored(self, tree: Expr) -> Code:
        if isinstance(tree, Member):
            return Code(f"{self.stored(tree.family).text}[{', '.join(map(self.from_zero, tree.indices))}]")
        assert isinstance(tree, Symbol)
        self.used.add(tree)
        return Code(self.name(tree))

    def each(self, variable: Symbol, low: Expr, high: Expr) -> str:
        if any(isinstance(part, Constant) for part in (*low.walk(), *high.walk())):
            raise NoCode("an infinite sum cannot be written in NumPy")
        first = self.from_zero(low) if _is_index(variable) else self.code(low).text
        stop = self.code(high).text + " + 1" * (not _is_index(variable))
        return f"for {self.name(variable)} in range({stop if first == '0' else f'{first}, {stop}'})"

    def shape(self, tree: Expr) -> str:
        sizes = [self.code(size).text for size in tree.shape if size != ONE]
        return sizes[0] if len(sizes) == 1 else f"({', '.join(sizes)})"


def _is_index(tree: Expr) -> bool:
    symbol = tree.family if isinstance(tree, Member) else tree
    return isinstance(symbol, Symbol) and symbol.kind is Kind.INDEX


def _is_matrix(tree: Expr) -> bool:
    return ONE not in tree.shape


def _bracketed(code: Code, level: Level) -> str:
    return code.text if code.level >= level else f"({code.text})"


@singledispatch
def _rule(tree: Node, writer: _Writer) -> Code:
    if isinstance(tree, calculus.Arbitrary | calculus.Derivative | calculus.At):
        raise NoCode("NumPy code needs a formula for each function; give it with --let")
    raise NoCode(f"this {type(tree).__name__.lower()} cannot be written in NumPy")


@_rule.register
def _number(tree: Number, writer: _Writer) -> Code:
    top, bottom = tree.value.as_integer_ratio()
    if bottom != 1:
        return Code(f"{top} / {bottom}", Level.PRODUCT)
    return Code(str(top), Level.ATOM if top >= 0 else Level.SIGNED)


@_rule.register
def _constant(tree: Constant, writer: _Writer) -> Code:
    return Code({"pi": "np.pi", "e": "np.e", "infinity": "np.inf"}[tree.name])


@_rule.register
def _symbol(tree: Symbol | Member, writer: _Writer) -> Code:
    return Code(f"{writer.stored(tree).text} + 1", Level.SUM) if _is_index(tree) else writer.stored(tree)


@_rule.register
def _entry(tree: Entry, writer: _Writer) -> Code:
    sizes = tree.operand.shape if len(tree.indices) == 2 else [size for size in tree.operand.shape if size != ONE]
    picks = [writer.from_zero(index) for index, size in zip(tree.indices, sizes, strict=False) if size != ONE]
    return Code(writer.at_least(Level.ATOM, tree.operand) + f"[{', '.join(picks)}]" * bool(picks))


@_rule.register
def _column(tree: matrices.Column, writer: _Writer) -> Code:
    if tree.operand.shape[1] == ONE:
        return writer.code(tree.operand)
    index = writer.from_zero(tree.index)
    if isinstance(tree.operand, Transpose):
        return Code(f"{writer.at_least(Level.ATOM, tree.operand.operand)}[{index}]")
    return Code(f"{writer.at_least(Level.ATOM, tree.operand)}[{':, ' * _is_matrix(tree.operand)}{index}]")


@_rule.register
def _filled(tree: Filled, writer: _Writer) -> Code:
    if tree.is_scalar:
        return writer.code(Number(tree.value))
    if tree.value in (0, 1):
        return Code(f"np.{'ones' if tree.value else 'zeros'}({writer.shape(tree)})")
    return Code(f"np.full({writer.shape(tree)}, {writer.code(Number(tree.value)).text})")


@_rule.register
def _add(tree: Add, writer: _Writer) -> Code:
    text = writer.at_least(Level.SUM, tree.terms[0])
    for term in tree.terms[1:]:
        sign, operand = ("-", term.operand) if isinstance(term, Neg) else ("+", term)
        text += f" {sign} {writer.at_least(Level.PRODUCT, operand)}"
    return Code(text, Level.SUM)


@_rule.register
def _neg(tree: Neg, writer: _Writer) -> Code:
    code = writer.code(tree.operand)
    return Code(f"-{_bracketed(code, Level.PRODUCT)}", Level.PRODUCT if code.level is Level.PRODUCT else Level.SIGNED)


@_rule.register
def _mul(tree: Mul, writer: _Writer) -> Code:
    code = writer.code(tree.factors[0])
    for place, factor in enumerate(tree.factors[1:], 1):
        done = Mul(tree.factors[:place])
        if done.is_scalar or factor.is_scalar or done.shape[1] != ONE:
            sign = "*" if done.is_scalar or factor.is_scalar else "@"
            code = Code(
                f"{_bracketed(code, Level.PRODUCT)} {sign} {writer.at_least(Level.POWER, factor)}", Level.PRODUCT
            )
        else:
            code = Code(f"np.outer({code.text}, {writer.code(factor).text})")
    return code


@_rule.register
def _div(tree: Div, writer: _Writer) -> Code:
    match tree:
        case Div(matrices.Apply("exp", (z,)) as top, Mul((Transpose(Filled(value=1)), same))) if same == top:
            return writer.call("softmax", z)
        case Div(matrices.Apply("exp", (z,)) as top, Mul((same, Filled(value=1) as ones, Transpose(other)))):
            if same == top and ones == other and ones.shape[1] == ONE:
                return writer.call("softmax", z)
    above, below = writer.at_least(Level.PRODUCT, tree.numerator), writer.at_least(Level.POWER, tree.denominator)
    return Code(f"{above} / {below}", Level.PRODUCT)


@_rule.register
def _hadamard(tree: matrices.Hadamard, writer: _Writer) -> Code:
    # Python would group `a @ b * c` rightly without brackets, but few readers would be sure of it.
    left, right = (writer.at_least(Level.POWER, side) for side in (tree.left, tree.right))
    return Code(f"{left} * {right}", Level.PRODUCT)


@_rule.register
def _pow(tree: Pow, writer: _Writer) -> Code:
    if tree.base.is_square and not tree.base.is_scalar:
        is_whole = not any(isinstance(part, Div) or getattr(part, "value", 0) % 1 for part in tree.exponent.walk())
        return writer.call(
            "np.linalg.matrix_power" if is_whole else "linalg.fractional_matrix_power", tree.base, tree.exponent
        )
    if isinstance(tree.exponent, Number) and tree.exponent.value >= 0:
        return Code(
            f"{writer.at_least(Level.ATOM, tree.base)} ** {writer.at_least(Level.ATOM, tree.exponent)}", Level.POWER
        )
    return writer.call("np.float_power", tree.base, tree.exponent)  # ** refuses integers to a negative power


@_rule.register
def _transpose(tree: Transpose, writer: _Writer) -> Code:
    return Code(f"{writer.at_least(Level.ATOM, tree.operand)}.T") if _is_matrix(tree) else writer.code(tree.operand)


@_rule.register
def _inverse(tree: Inverse, writer: _Writer) -> Code:
    return writer.code(ONE / tree.operand) if tree.is_scalar else writer.call("np.linalg.inv", tree.operand)


@_rule.register
def _apply(tree: matrices.Apply, writer: _Writer) -> Code:
    return writer.call(_FUNCTIONS.get(tree.function, f"np.{tree.function}"), *tree.arguments)


@_rule.register
def _identity(tree: matrices.Identity, writer: _Writer) -> Code:
    return Code("1") if tree.is_scalar else writer.call("np.eye", tree.size)


@_rule.register
def _of_a_square(tree: matrices.Trace | matrices.Determinant | matrices.Diag, writer: _Writer) -> Code:
    function = {matrices.Trace: "np.trace", matrices.Determinant: "np.linalg.det", matrices.Diag: "np.diag"}[type(tree)]
    return writer.code(tree.operand) if tree.operand.is_scalar else writer.call(function, tree.operand)


@_rule.register
def _matrix_exponential(tree: matrices.MatrixExp, writer: _Writer) -> Code:
    return writer.call("np.exp" if tree.is_scalar else "linalg.expm", tree.operand)


@_rule.register
def _kronecker(tree: matrices.Kronecker, writer: _Writer) -> Code:
    return Code(f"np.kron({writer.part(tree.left, tree)}, {writer.part(tree.right, tree)})")


@_rule.register
def _vec(tree: matrices.Vec, writer: _Writer) -> Code:
    return writer.call("np.ravel", tree.operand.T) if _is_matrix(tree.operand) else writer.code(tree.operand)


@_rule.register
def _norm(tree: matrices.Norm, writer: _Writer) -> Code:
    if tree.order == "2":
        return writer.call("np.linalg.norm", tree.operand)
    return Code(f"{writer.call('np.abs', tree.operand).text}.{'sum' if tree.order == '1' else 'max'}()")


@_rule.register
def _nuclear_norm(tree: spectra.NuclearNorm, writer: _Writer) -> Code:
    return Code(f"np.linalg.norm(np.atleast_2d({writer.code(tree.operand).text}), 'nuc')")


@_rule.register
def _of_a_spectrum(tree: spectra.Eigenvalue | spectra.SingularValue, writer: _Writer) -> Code:
    matrix, place = f"np.atleast_2d({writer.code(tree.operand).text})", writer.from_zero(tree.index)
    if isinstance(tree, spectra.Eigenvalue):
        return Code(f"np.sort(np.linalg.eigvals({matrix}).real)[::-1][{place}]")
    return Code(f"np.linalg.svd({matrix}, compute_uv=False)[{place} :][:1].sum()")


@_rule.register
def _block(tree: matrices.Block, writer: _Writer) -> Code:
    rows = [", ".join(writer.part(cell, tree) for cell in row) for row in tree.rows]
    if _is_matrix(tree):
        return Code(f"np.block([[{'], ['.join(rows)}]])")
    return Code(rows[0].join("()") if tree.is_scalar else f"np.hstack([{', '.join(rows)}])")


@_rule.register
def _stack(tree: matrices.Stack, writer: _Writer) -> Code:
    return Code(f"np.array([{writer.code(tree.body).text} {writer.each(tree.variable, ONE, tree.size)}])")


@_rule.register
def _reduction(tree: calculus.Reduction, writer: _Writer) -> Code:
    body, loop = tree.body, writer.each(tree.variable, tree.low, tree.high)
    while isinstance(body, calculus.Where):
        loop += f" if {writer.code(body.condition).text}"
        body = body.term
    terms = f"{writer.at_least(Level.SUM, body)} {loop}"
    if tree.operation == "sum":
        return Code(f"sum({terms})")
    if not body.is_scalar:
        raise NoCode(f"a {tree.operation} over vectors or matrices cannot be written in NumPy")
    return Code(f"np.prod([{terms}])" if tree.operation == "product" else f"{tree.operation}({terms})")


@_rule.register
def _indicator(tree: matrices.Indicator, writer: _Writer) -> Code:
    return writer.call("float", tree.condition)


@_rule.register
def _cases(tree: matrices.Cases, writer: _Writer) -> Code:
    branches = [f"{writer.at_least(Level.SUM, value)} if {writer.code(test).text}" for value, test in tree.branches]
    return Code(
        " else ".join([*branches, writer.code(tree.otherwise).text if tree.otherwise else "np.nan"]), Level.CHOICE
    )


@_rule.register
def _relation(tree: Relation, writer: _Writer) -> Code:
    sides = (tree.left, tree.right)
    left, right = (
        writer.from_zero(side) if all(map(_is_index, sides)) else writer.at_least(Level.SUM, side) for side in sides
    )
    test = f"{left} {'==' if tree.comparison == '=' else tree.comparison} {right}"
    return Code(test if tree.left.is_scalar else f"np.{'any' if tree.comparison == '!=' else 'all'}({test})")


@_rule.register
def _all(tree: All, writer: _Writer) -> Code:
    return Code(" and ".join(writer.code(part).text for part in tree.statements) or "True")
