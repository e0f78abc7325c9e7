"""How numbers, names, arithmetic and matrices are printed."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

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
    Member,
    Mul,
    Neg,
    Number,
    Pow,
    Symbol,
    Transpose,
)
from derive.language.printing import patterns
from derive.language.printing.piece import Break, Height, Level, Piece, join, name_piece
from derive.language.printing.printer import Printer, rule
from derive.language.printing.spellings import BARE_FUNCTIONS, CONSTANTS, FUNCTION_NAMES


@rule.register
def _number(tree: Number, printer: Printer) -> Piece:
    value = abs(tree.value)
    is_decimal = value.denominator >= 10 and 10**20 % value.denominator == 0
    if value.denominator == 1 or is_decimal:
        piece = Piece((f"{Decimal(value.numerator) / value.denominator:f}" if is_decimal else str(value),))
    else:
        piece = printer.fraction(str(value.numerator), str(value.denominator))
    return piece if tree.value >= 0 else join(Level.SUM, "-", piece)


@rule.register
def _constant(tree: Constant, printer: Printer) -> Piece:
    return Piece((printer.spell(CONSTANTS[tree.name]),))


@rule.register
def _symbol(tree: Symbol, printer: Printer) -> Piece:
    return name_piece(tree.name)


@rule.register
def _member(tree: Member, printer: Printer) -> Piece:
    if tree.family.raised:
        return printer.sample(tree.family, tree.indices)
    name = name_piece(tree.family.name)
    base = name if "_" not in name.latex else printer.fence(name)
    return join(min(base.level, Level.LOWERED), base, f"_{{{printer.subscript(tree.indices)}}}")


@rule.register
def _entry(tree: Entry, printer: Printer) -> Piece:
    if isinstance(tree.operand, Symbol) and tree.operand.raised:
        return printer.sample(tree.operand, tree.indices)
    return printer.lowered(tree.operand, printer.subscript(tree.indices))


@rule.register
def _column(tree: matrices.Column, printer: Printer) -> Piece:
    return printer.lowered(tree.operand, f":,{printer.flat(tree.index)}")


@rule.register
def _filled(tree: Filled, printer: Printer) -> Piece:
    if tree.value == 0 or tree.is_scalar:
        return printer.print(Number(tree.value))
    if tree.value != 1:
        return printer.print(Mul((Number(tree.value), Filled(Fraction(1), tree.dims))))
    if tree.dims[1] == ONE:
        return Piece((r"\mathbf{1}",))
    if tree.dims[0] == ONE:
        return Piece((r"\mathbf{1}^{\top}",), Level.RAISED)
    return Piece(
        (rf"\mathbf{{1}}_{{{printer.flat(tree.dims[0])} \times {printer.flat(tree.dims[1])}}}",), Level.LOWERED
    )


@rule.register
def _add(tree: Add, printer: Printer) -> Piece:
    first, *others = tree.terms
    items: list[Piece | Break | str] = [
        (printer.print(first) if isinstance(first, Neg) else printer.at_least(Level.HADAMARD, first)).deeper()
    ]
    for term in others:
        sign, operand = ("- ", term.operand) if isinstance(term, Neg) else ("+ ", term)
        items += [" ", Break(0), sign, printer.at_least(Level.HADAMARD, operand).deeper()]
    return join(Level.SUM, *items)


@rule.register
def _neg(tree: Neg, printer: Printer) -> Piece:
    return join(Level.SUM, "-", printer.at_least(Level.HADAMARD, tree.operand))


@rule.register
def _mul(tree: Mul, printer: Printer) -> Piece:
    last = len(tree.factors) - 1
    pieces = [_factor(printer, factor, place == 0, place == last) for place, factor in enumerate(tree.factors)]
    items: list[Piece | Break | str] = [pieces[0].deeper()]
    for before, piece in pairwise(pieces):
        mixed_number = before.latex[-1].isdigit() and re.match(r"\\frac\{\d", piece.latex)
        two_fractions = all(each.latex.startswith(r"\frac") and not each.reaching for each in (before, piece))
        runs_together = piece.latex[0].isdigit() or mixed_number or two_fractions or before.latex in ("0", "1")
        dot = r"\cdot " if runs_together else r"\, " * before.latex.endswith("!")
        items += [" ", Break(0), dot, piece.deeper()]
    return join(Level.PRODUCT, *items)


def _factor(printer: Printer, tree: Expr, first: bool, last: bool) -> Piece:
    piece = printer.print(tree)
    if isinstance(tree, Div) and piece.level == Level.PRODUCT:
        stays_in_front = first and (last or not piece.reaching)
        return (
            piece if stays_in_front else printer.fraction(printer.flat(tree.numerator), printer.flat(tree.denominator))
        )
    if piece.reaching and not last and (function := patterns.bare_function(tree)):
        return printer.call(*function)
    return printer.fence(piece) if piece.level < Level.FACTOR or (piece.reaching and not last) else piece


@rule.register
def _div(tree: Div, printer: Printer) -> Piece:
    if not patterns.reads_better_with_leading_fraction(tree):
        return printer.fraction(printer.flat(tree.numerator), printer.flat(tree.denominator))
    rest = printer.at_least(Level.PRODUCT, tree.numerator)
    if rest.latex[0].isdigit():
        return printer.fraction(printer.flat(tree.numerator), printer.flat(tree.denominator))
    return join(Level.PRODUCT, printer.fraction("1", printer.flat(tree.denominator)), " ", rest)


@rule.register
def _pow(tree: Pow, printer: Printer) -> Piece:
    match tree.exponent:
        case Neg(Div(top, Number() as bottom)) | Div(Neg(top), Number() as bottom) if bottom.value.denominator == 1:
            return printer.raised(tree.base, "-" + _slashed(printer, top, bottom))
        case Div(top, Number() as bottom) if bottom.value.denominator == 1:
            return printer.raised(tree.base, _slashed(printer, top, bottom))
    return printer.raised(tree.base, printer.flat(tree.exponent))


def _slashed(printer: Printer, top: Expr, bottom: Number) -> str:
    """A stacked fraction is too small to read in an exponent."""
    piece = printer.at_least(Level.PRODUCT, top)
    return f"{(printer.fence(piece) if piece.reaching else piece).latex}/{printer.at_least(Level.ATOM, bottom).latex}"


@rule.register
def _transpose(tree: Transpose, printer: Printer) -> Piece:
    if isinstance(tree.operand, matrices.Column) and isinstance(tree.operand.operand, Transpose):
        return printer.lowered(tree.operand.operand.operand, f"{printer.flat(tree.operand.index)},:")
    return printer.raised(tree.operand, r"\top")


@rule.register
def _inverse(tree: Inverse, printer: Printer) -> Piece:
    return printer.raised(tree.operand, "-1")


@rule.register
def _apply(tree: matrices.Apply, printer: Printer) -> Piece:
    first = tree.arguments[0]
    match tree.function:
        case "sqrt":
            return Piece((rf"\sqrt{{{printer.flat(first)}}}",), Level.FACTOR, printer.print(first).height)
        case "abs":
            return printer.fence(printer.print(first), r"\lvert", r"\rvert")
        case "factorial":
            return join(Level.FACTOR, printer.at_least(Level.RAISED, first), "!")
        case "binomial":
            top, bottom = map(printer.flat, tree.arguments)
            return Piece((rf"\binom{{{top}}}{{{bottom}}}",), Level.ATOM, Height.FRACTION)
    name = printer.spell(FUNCTION_NAMES.get(tree.function, rf"\operatorname{{{tree.function}}}"))
    return printer.prefix(name, first) if tree.function in BARE_FUNCTIONS else printer.call(name, *tree.arguments)


@rule.register
def _identity(tree: matrices.Identity, printer: Printer) -> Piece:
    return Piece((printer.spell("I"),))


@rule.register
def _trace(tree: matrices.Trace, printer: Printer) -> Piece:
    return printer.prefix(r"\operatorname{tr}", tree.operand)


@rule.register
def _determinant(tree: matrices.Determinant, printer: Printer) -> Piece:
    return printer.prefix(r"\det", tree.operand)


@rule.register
def _norm(tree: matrices.Norm, printer: Printer) -> Piece:
    bars = printer.fence(printer.print(tree.operand), r"\lVert", r"\rVert")
    if tree.order == "2" and ONE in tree.operand.shape:
        return bars
    return join(Level.LOWERED, bars, {"1": "_{1}", "2": "_{F}", "infinity": r"_{\infty}"}[tree.order])


@rule.register
def _hadamard(tree: matrices.Hadamard, printer: Printer) -> Piece:
    left, right = _factor(printer, tree.left, False, False), _factor(printer, tree.right, False, True)
    if isinstance(tree.left, matrices.Hadamard) and not printer.print(tree.left).reaching:
        left = printer.print(tree.left)
    return printer.infix(Level.HADAMARD, left, r"\odot", right)


@rule.register
def _kronecker(tree: matrices.Kronecker, printer: Printer) -> Piece:
    left, right = _factor(printer, tree.left, False, False), _factor(printer, tree.right, False, True)
    return printer.infix(Level.HADAMARD, left, r"\otimes", right)


@rule.register
def _matrix_exp(tree: matrices.MatrixExp, printer: Printer) -> Piece:
    return printer.call(r"\operatorname{expm}", tree.operand)


@rule.register
def _vec(tree: matrices.Vec, printer: Printer) -> Piece:
    return printer.call(r"\operatorname{vec}", tree.operand)


@rule.register
def _diag(tree: matrices.Diag, printer: Printer) -> Piece:
    return printer.call(r"\operatorname{diag}", tree.operand)


@rule.register
def _block(tree: matrices.Block, printer: Printer) -> Piece:
    return printer.environment("bmatrix", [map(printer.flat, row) for row in tree.rows])


@rule.register
def _stack(tree: matrices.Stack, printer: Printer) -> Piece:
    first, last = (printer.flat(patterns.row_of(tree, number)) for number in (ONE, tree.size))
    return printer.environment("bmatrix", [[first], [r"\vdots"], [last]])


@rule.register
def _indicator(tree: matrices.Indicator, printer: Printer) -> Piece:
    if indices := patterns.kronecker_indices(tree):
        return Piece((rf"\delta_{{{printer.subscript(indices)}}}",), Level.LOWERED)
    return join(Level.FACTOR, r"\mathbf{1}", printer.fence(printer.print(tree.condition), r"\{", r"\}"))


@rule.register
def _cases(tree: matrices.Cases, printer: Printer) -> Piece:
    rows = [[printer.flat(value), r"\text{if } " + printer.flat(condition)] for value, condition in tree.branches]
    if tree.otherwise:
        rows.append([printer.flat(tree.otherwise), r"\text{otherwise}"])
    return replace(printer.environment("cases", rows), level=Level.FACTOR, reaching=True)


@rule.register
def _named(tree: Call, printer: Printer) -> Piece:
    template = tree.definition.template

    def argument(slot: re.Match[str]) -> str:
        value = tree.arguments[int(slot[1]) - 1]
        before, after = template[: slot.start()].rstrip(), template[slot.end() :].lstrip()
        if re.search(r"([({\[,;|=]|\\mid)$", before) and re.match(r"[)}\],;|=]|\\mid", after):
            return printer.flat(value)
        piece = printer.at_least(Level.LOWERED, value)
        return f"{{{piece.latex}}}" if before.endswith(("_", "^")) else f" {piece.latex} "

    name = re.sub(r"#([1-9])", argument, template).strip()
    if name.endswith(")") and r"\frac" in name and (call := re.fullmatch(r"([^()]*)\((#\d(, ?#\d)*)\)", template)):
        head = re.sub(r"#([1-9])", argument, call[1])
        arguments = [tree.arguments[int(number) - 1] for number in re.findall(r"\d", call[2])]
        return replace(printer.call(head, *arguments), level=Level.ATOM)
    return name_piece(name)
