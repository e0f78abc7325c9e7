"""How sums, derivatives, integrals, optima and expectations are printed."""

from __future__ import annotations

from dataclasses import replace

from derive.language import calculus
from derive.language.expr import ONE
from derive.language.printing import patterns
from derive.language.printing.piece import Height, Level, Piece, join
from derive.language.printing.printer import Printer, rule
from derive.language.printing.spellings import REDUCTIONS, SIDES


@rule.register
def _reduction(tree: calculus.Reduction, printer: Printer) -> Piece:
    below, body = f"{tree.variable.name}={printer.flat(tree.low)}", tree.body
    while isinstance(body, calculus.Where):
        below, body = rf"{below},\, {printer.flat(body.condition)}", body.term
    sign = f"{REDUCTIONS[tree.operation]}_{{{below}}}^{{{printer.flat(tree.high)}}}"
    return printer.operator(sign, body, Height.OPERATOR)


@rule.register
def _where(tree: calculus.Where, printer: Printer) -> Piece:
    return printer.infix(Level.LOGIC, printer.print(tree.term), r"\text{ where }", printer.print(tree.condition))


@rule.register
def _derivative(tree: calculus.Derivative, printer: Printer) -> Piece:
    if patterns.is_hessian(tree):
        return printer.operator(
            rf"\nabla_{{{printer.flat(tree.by)}}}^{{2}}", patterns.inner(tree), Height.LINE, Level.FACTOR
        )
    if tree.operand.is_scalar and not tree.by.is_scalar:
        return printer.operator(rf"\nabla_{{{printer.flat(tree.by)}}}", tree.operand, Height.LINE, Level.FACTOR)
    d = r"\mathrm{d}" if patterns.is_ordinary(tree) else r"\partial"
    operand, order, variables = patterns.partials(tree)
    top = d if order == ONE else f"{d}^{{{printer.flat(order)}}}"
    bottom = r"\, ".join(f"{d} {printer.flat(variable)}" for variable in variables)
    if patterns.is_name(operand):
        return printer.fraction(f"{top} {printer.flat(operand)}", bottom)
    return printer.operator(printer.fraction(top, bottom).latex, operand, Height.FRACTION, Level.FACTOR)


@rule.register
def _at(tree: calculus.At, printer: Printer) -> Piece:
    pairs = zip(tree.variables, tree.values, strict=True)
    point = r",\, ".join(f"{variable.name}={printer.flat(value)}" for variable, value in pairs)
    body = printer.at_least(Level.FACTOR, tree.body)
    return Piece((rf"\left. {body.latex} \right|_{{{point}}}",), Level.PRODUCT, max(body.height, Height.FRACTION))


@rule.register
def _integral(tree: calculus.Integral, printer: Printer) -> Piece:
    sign = rf"\int_{{{printer.flat(tree.low)}}}^{{{printer.flat(tree.high)}}}"
    piece = printer.operator(sign, tree.body, Height.OPERATOR)
    return replace(join(Level.FACTOR, piece, rf" \, \mathrm{{d}}{tree.variable.name}"), reaching=True)


@rule.register
def _limit(tree: calculus.Limit, printer: Printer) -> Piece:
    point = printer.flat(tree.point) if tree.side == "both" else printer.raised(tree.point, SIDES[tree.side]).latex
    return printer.operator(rf"\lim_{{{tree.variable.name} \to {point}}}", tree.body, Height.FRACTION)


@rule.register
def _optimum(tree: calculus.Optimum, printer: Printer) -> Piece:
    names, body = [tree.variable.name], tree.body
    while isinstance(body, calculus.Optimum) and body.sense == tree.sense and not (tree.argument or body.argument):
        names, body = [*names, body.variable.name], body.body
    sign = r"\arg" * tree.argument + rf"\{tree.sense}_{{{', '.join(names)}}}"
    return printer.operator(sign, body, Height.FRACTION)


@rule.register
def _root(tree: calculus.Root, printer: Printer) -> Piece:
    return printer.call(rf"\operatorname{{root}}_{{{tree.variable.name}}}", tree.body)


@rule.register
def _recurrence(tree: calculus.Recurrence, printer: Printer) -> Piece:
    previous, counter = tree.variables
    rule = join(Level.LOGIC, rf"{previous.name} \mapsto ", printer.print(tree.body), r";\, ", printer.print(tree.start))
    sign = rf"\operatorname{{iterate}}_{{{counter.name}=1}}^{{{printer.flat(tree.steps)}}}"
    return join(Level.FACTOR, sign, printer.fence(rule))


@rule.register
def _normal(tree: calculus.Normal, printer: Printer) -> Piece:
    return printer.call(r"\mathcal{N}", tree.mean, tree.covariance)


@rule.register
def _expectation(tree: calculus.Expectation, printer: Printer) -> Piece:
    layers, name, operands = patterns.moment(tree)
    over = r";\, ".join(
        printer.listed(layer.variables).latex + (rf" \sim {printer.flat(layer.law)}" if layer.law else "")
        for layer in layers
    )
    return join(Level.FACTOR, f"{name}_{{{over}}}", printer.fence(printer.listed(operands), "[", "]"))


@rule.register
def _arbitrary(tree: calculus.Arbitrary, printer: Printer) -> Piece:
    return replace(printer.call(tree.name, *tree.arguments), level=Level.ATOM)
