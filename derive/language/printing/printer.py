"""One rule for each kind of node. Brackets are the fewest that leave one reading:

- a sum, product, limit or optimum reaches over the factors that follow it, and stops at + or −;
- a derivative operator, and a function such as log or tr, takes one factor;
- a function written with brackets takes what is in them and no more.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import singledispatchmethod
from itertools import pairwise

from derive.language import calculus, matrices, statements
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
    Relation,
    Statement,
    Symbol,
    Transpose,
)
from derive.language.node import Node
from derive.language.printing import patterns
from derive.language.printing.piece import Break, Height, Level, Piece, join, name_piece
from derive.language.printing.spellings import (
    BARE_FUNCTIONS,
    BRACKET_SIZES,
    COMPARISONS,
    CONSTANTS,
    FUNCTION_NAMES,
    MEMBERSHIPS,
    REDUCTIONS,
    SIDES,
    UNAMBIGUOUS,
)


class Printer:
    """`breakable` gives brackets a fixed size in place of \\left and \\right, so that a line can break inside them."""

    def __init__(self, tree: Node, *, breakable: bool = False) -> None:
        self.names = {part.name for part in tree.walk() if isinstance(part, Symbol)}
        self.breakable = breakable

    @singledispatchmethod
    def print(self, tree: Node) -> Piece:
        raise TypeError(f"{type(tree).__name__} has no printed form")

    def spell(self, usual: str) -> str:
        """The usual name of a constant or function, unless a symbol in this formula has taken it."""
        return UNAMBIGUOUS.get(usual, usual) if usual in self.names else usual

    def fence(self, inside: Piece, left: str = "(", right: str = ")") -> Piece:
        height = max(inside.height, Height.NESTED)
        if inside.height <= Height.NESTED:
            opening, closing = left + " " * left[-1].isalpha(), " " * right[-1].isalpha() + right
        elif self.breakable and inside.height in BRACKET_SIZES:
            size = BRACKET_SIZES[inside.height]
            opening, closing = f"{size}l{left} ", f" {size}r{right}"
        else:
            return Piece((rf"\left{left} {inside.latex} \right{right}",), Level.ATOM, height)
        return join(Level.ATOM, opening, inside.deeper(2), closing, height=height)

    def at_least(self, level: Level, tree: Node) -> Piece:
        piece = self.print(tree)
        return piece if piece.level >= level else self.fence(piece)

    def listed(self, trees: Iterable[Node], separator: str = ", ") -> Piece:
        items = [item for tree in trees for item in (separator, self.print(tree))]
        return join(Level.LOGIC, *items[1:])

    def subscript(self, indices: Sequence[Expr]) -> str:
        printed = [self.print(index).latex for index in indices]
        return ("" if all(len(index) == 1 for index in printed) else ",").join(printed)

    def raised(self, base: Expr, script: str) -> Piece:
        piece = self.at_least(Level.LOWERED, base)
        return join(Level.RAISED, piece, f"^{{{script}}}")

    def sample(self, symbol: Symbol, indices: Sequence[Expr]) -> Piece:
        return self.raised(symbol, f"({self.listed(indices, ',').latex})")

    def lowered(self, base: Expr, script: str) -> Piece:
        piece = self.print(base)
        is_sample = isinstance(base, Member | Call) and re.fullmatch(r"[^_]*\^\{\([^_]*\)\}", piece.latex)
        if is_sample:
            return join(Level.RAISED, piece, f"_{{{script}}}")
        return join(Level.LOWERED, piece if piece.level == Level.ATOM else self.fence(piece), f"_{{{script}}}")

    def call(self, name: str, *arguments: Expr) -> Piece:
        return join(Level.FACTOR, name, self.fence(self.listed(arguments)))

    def prefix(self, name: str, argument: Expr) -> Piece:
        """A function that needs no brackets round a short argument: log x, tr A."""
        if isinstance(argument, matrices.Identity):  # nothing else would tell its size
            return join(Level.FACTOR, name, f"(I_{{{self.print(argument.size).latex}}})")
        piece = self.print(argument)
        if patterns.is_name(argument) or (isinstance(argument, Div) and piece.level == Level.FACTOR):
            return replace(join(Level.FACTOR, name, " ", piece), reaching=True)
        return join(Level.FACTOR, name, self.fence(piece))

    def operator(self, sign: str, body: Node, height: Height, level: Level = Level.PRODUCT) -> Piece:
        piece = self.at_least(level, body).deeper()
        return replace(join(Level.FACTOR, sign, " ", piece, height=height), reaching=True)

    def fraction(self, numerator: str, denominator: str) -> Piece:
        tall = any(sign in numerator + denominator for sign in (r"\frac", r"\sum", r"\prod", r"\begin"))
        return Piece((rf"\frac{{{numerator}}}{{{denominator}}}",), Level.FACTOR, Height(Height.FRACTION + tall))

    def flat(self, tree: Node) -> str:
        """For a place where no line can break."""
        breakable, self.breakable = self.breakable, False
        printed = self.print(tree).latex
        self.breakable = breakable
        return printed

    def environment(self, name: str, rows: Iterable[Iterable[str]]) -> Piece:
        lines = [" & ".join(row) for row in rows]
        body = r" \\ ".join("{}" + line if line.startswith("[") else line for line in lines)
        return Piece((rf"\begin{{{name}}} {body} \end{{{name}}}",), Level.ATOM, Height.MATRIX)

    def infix(self, level: Level, left: Piece, sign: str, right: Piece) -> Piece:
        return join(level, left.deeper(), " ", Break(0), f"{sign} ", right.deeper())

    @print.register
    def _number(self, tree: Number) -> Piece:
        value = abs(tree.value)
        is_decimal = value.denominator >= 10 and 10**20 % value.denominator == 0
        if value.denominator == 1 or is_decimal:
            piece = Piece((f"{Decimal(value.numerator) / value.denominator:f}" if is_decimal else str(value),))
        else:
            piece = self.fraction(str(value.numerator), str(value.denominator))
        return piece if tree.value >= 0 else join(Level.SUM, "-", piece)

    @print.register
    def _constant(self, tree: Constant) -> Piece:
        return Piece((self.spell(CONSTANTS[tree.name]),))

    @print.register
    def _symbol(self, tree: Symbol) -> Piece:
        return name_piece(tree.name)

    @print.register
    def _member(self, tree: Member) -> Piece:
        if tree.family.raised:
            return self.sample(tree.family, tree.indices)
        name = name_piece(tree.family.name)
        base = name if "_" not in name.latex else self.fence(name)
        return join(min(base.level, Level.LOWERED), base, f"_{{{self.subscript(tree.indices)}}}")

    @print.register
    def _entry(self, tree: Entry) -> Piece:
        if isinstance(tree.operand, Symbol) and tree.operand.raised:
            return self.sample(tree.operand, tree.indices)
        return self.lowered(tree.operand, self.subscript(tree.indices))

    @print.register
    def _column(self, tree: matrices.Column) -> Piece:
        return self.lowered(tree.operand, f":,{self.flat(tree.index)}")

    @print.register
    def _filled(self, tree: Filled) -> Piece:
        if tree.value == 0 or tree.is_scalar:
            return self.print(Number(tree.value))
        if tree.value != 1:
            return self.print(Mul((Number(tree.value), Filled(Fraction(1), tree.dims))))
        if tree.dims[1] == ONE:
            return Piece((r"\mathbf{1}",))
        if tree.dims[0] == ONE:
            return Piece((r"\mathbf{1}^{\top}",), Level.RAISED)
        return Piece((rf"\mathbf{{1}}_{{{self.flat(tree.dims[0])} \times {self.flat(tree.dims[1])}}}",), Level.LOWERED)

    @print.register
    def _add(self, tree: Add) -> Piece:
        first, *others = tree.terms
        items: list[Piece | Break | str] = [
            (self.print(first) if isinstance(first, Neg) else self.at_least(Level.HADAMARD, first)).deeper()
        ]
        for term in others:
            sign, operand = ("- ", term.operand) if isinstance(term, Neg) else ("+ ", term)
            items += [" ", Break(0), sign, self.at_least(Level.HADAMARD, operand).deeper()]
        return join(Level.SUM, *items)

    @print.register
    def _neg(self, tree: Neg) -> Piece:
        return join(Level.SUM, "-", self.at_least(Level.HADAMARD, tree.operand))

    @print.register
    def _mul(self, tree: Mul) -> Piece:
        last = len(tree.factors) - 1
        pieces = [self.factor(factor, place == 0, place == last) for place, factor in enumerate(tree.factors)]
        items: list[Piece | Break | str] = [pieces[0].deeper()]
        for before, piece in pairwise(pieces):
            mixed_number = before.latex[-1].isdigit() and piece.latex.startswith(r"\frac")
            dot = r"\cdot " if piece.latex[0].isdigit() or mixed_number else ""
            items += [" ", Break(0), dot, piece.deeper()]
        return join(Level.PRODUCT, *items)

    def factor(self, tree: Expr, first: bool, last: bool) -> Piece:
        piece = self.print(tree)
        if isinstance(tree, Div) and piece.level == Level.PRODUCT:
            stays_in_front = first and (last or not piece.reaching)
            return piece if stays_in_front else self.fraction(self.flat(tree.numerator), self.flat(tree.denominator))
        if piece.reaching and not last and (function := patterns.bare_function(tree)):
            return self.call(*function)
        return self.fence(piece) if piece.level < Level.FACTOR or (piece.reaching and not last) else piece

    @print.register
    def _div(self, tree: Div) -> Piece:
        if not patterns.reads_better_with_leading_fraction(tree):
            return self.fraction(self.flat(tree.numerator), self.flat(tree.denominator))
        rest = self.at_least(Level.PRODUCT, tree.numerator)
        if rest.latex[0].isdigit():
            return self.fraction(self.flat(tree.numerator), self.flat(tree.denominator))
        return join(Level.PRODUCT, self.fraction("1", self.flat(tree.denominator)), " ", rest)

    @print.register
    def _pow(self, tree: Pow) -> Piece:
        match tree.exponent:
            case Div(Number() | Symbol() as top, Number() as bottom):
                return self.raised(tree.base, f"{self.flat(top)}/{self.flat(bottom)}")
            case Neg(Div(Number() | Symbol() as top, Number() as bottom)) | Div(
                Neg(Number() | Symbol() as top), Number() as bottom
            ):
                return self.raised(tree.base, f"-{self.flat(top)}/{self.flat(bottom)}")
        return self.raised(tree.base, self.flat(tree.exponent))

    @print.register
    def _transpose(self, tree: Transpose) -> Piece:
        return self.raised(tree.operand, r"\top")

    @print.register
    def _inverse(self, tree: Inverse) -> Piece:
        return self.raised(tree.operand, "-1")

    @print.register
    def _apply(self, tree: matrices.Apply) -> Piece:
        first = tree.arguments[0]
        match tree.function:
            case "sqrt":
                return Piece((rf"\sqrt{{{self.flat(first)}}}",), Level.FACTOR, self.print(first).height)
            case "abs":
                return self.fence(self.print(first), r"\lvert", r"\rvert")
            case "factorial":
                return join(Level.FACTOR, self.at_least(Level.RAISED, first), "!")
            case "binomial":
                top, bottom = map(self.flat, tree.arguments)
                return Piece((rf"\binom{{{top}}}{{{bottom}}}",), Level.ATOM, Height.FRACTION)
        name = self.spell(FUNCTION_NAMES.get(tree.function, rf"\operatorname{{{tree.function}}}"))
        return self.prefix(name, first) if tree.function in BARE_FUNCTIONS else self.call(name, *tree.arguments)

    @print.register
    def _identity(self, tree: matrices.Identity) -> Piece:
        return Piece((self.spell("I"),))

    @print.register
    def _trace(self, tree: matrices.Trace) -> Piece:
        return self.prefix(r"\operatorname{tr}", tree.operand)

    @print.register
    def _determinant(self, tree: matrices.Determinant) -> Piece:
        return self.prefix(r"\det", tree.operand)

    @print.register
    def _norm(self, tree: matrices.Norm) -> Piece:
        bars = self.fence(self.print(tree.operand), r"\lVert", r"\rVert")
        if tree.order == "2" and ONE in tree.operand.shape:
            return bars
        return join(Level.LOWERED, bars, {"1": "_{1}", "2": "_{F}", "infinity": r"_{\infty}"}[tree.order])

    @print.register
    def _hadamard(self, tree: matrices.Hadamard) -> Piece:
        left, right = self.factor(tree.left, False, False), self.factor(tree.right, False, True)
        return self.infix(Level.HADAMARD, left, r"\odot", right)

    @print.register
    def _diag(self, tree: matrices.Diag) -> Piece:
        return self.call(r"\operatorname{diag}", tree.operand)

    @print.register
    def _block(self, tree: matrices.Block) -> Piece:
        return self.environment("bmatrix", [map(self.flat, row) for row in tree.rows])

    @print.register
    def _stack(self, tree: matrices.Stack) -> Piece:
        first, last = (self.flat(patterns.row_of(tree, number)) for number in (ONE, tree.size))
        return self.environment("bmatrix", [[first], [r"\vdots"], [last]])

    @print.register
    def _indicator(self, tree: matrices.Indicator) -> Piece:
        if indices := patterns.kronecker_indices(tree):
            return Piece((rf"\delta_{{{self.subscript(indices)}}}",), Level.LOWERED)
        return join(Level.FACTOR, r"\mathbf{1}", self.fence(self.print(tree.condition), r"\{", r"\}"))

    @print.register
    def _cases(self, tree: matrices.Cases) -> Piece:
        rows = [[self.flat(value), r"\text{if } " + self.flat(condition)] for value, condition in tree.branches]
        if tree.otherwise:
            rows.append([self.flat(tree.otherwise), r"\text{otherwise}"])
        return replace(self.environment("cases", rows), level=Level.FACTOR, reaching=True)

    @print.register
    def _reduction(self, tree: calculus.Reduction) -> Piece:
        below, body = f"{tree.variable.name}={self.flat(tree.low)}", tree.body
        while isinstance(body, calculus.Where):
            below, body = rf"{below},\, {self.flat(body.condition)}", body.term
        sign = f"{REDUCTIONS[tree.operation]}_{{{below}}}^{{{self.flat(tree.high)}}}"
        return self.operator(sign, body, Height.OPERATOR)

    @print.register
    def _where(self, tree: calculus.Where) -> Piece:
        return self.infix(Level.LOGIC, self.print(tree.term), r"\text{ where }", self.print(tree.condition))

    @print.register
    def _derivative(self, tree: calculus.Derivative) -> Piece:
        if patterns.is_hessian(tree):
            return self.operator(
                rf"\nabla_{{{self.flat(tree.by)}}}^{{2}}", patterns.inner(tree), Height.LINE, Level.FACTOR
            )
        if tree.operand.is_scalar and not tree.by.is_scalar:
            return self.operator(rf"\nabla_{{{self.flat(tree.by)}}}", tree.operand, Height.LINE, Level.FACTOR)
        d = r"\mathrm{d}" if patterns.is_ordinary(tree) else r"\partial"
        operand, order, variables = patterns.partials(tree)
        top = d if order == ONE else f"{d}^{{{self.flat(order)}}}"
        bottom = r"\, ".join(f"{d} {self.flat(variable)}" for variable in variables)
        if patterns.is_name(operand):
            return self.fraction(f"{top} {self.flat(operand)}", bottom)
        return self.operator(self.fraction(top, bottom).latex, operand, Height.FRACTION, Level.FACTOR)

    @print.register
    def _at(self, tree: calculus.At) -> Piece:
        pairs = zip(tree.variables, tree.values, strict=True)
        point = r",\, ".join(f"{variable.name}={self.flat(value)}" for variable, value in pairs)
        body = self.at_least(Level.FACTOR, tree.body)
        return Piece((rf"\left. {body.latex} \right|_{{{point}}}",), Level.PRODUCT, max(body.height, Height.FRACTION))

    @print.register
    def _integral(self, tree: calculus.Integral) -> Piece:
        sign = rf"\int_{{{self.flat(tree.low)}}}^{{{self.flat(tree.high)}}}"
        piece = self.operator(sign, tree.body, Height.OPERATOR)
        return replace(join(Level.FACTOR, piece, rf" \, \mathrm{{d}}{tree.variable.name}"), reaching=True)

    @print.register
    def _limit(self, tree: calculus.Limit) -> Piece:
        point = self.flat(tree.point) if tree.side == "both" else self.raised(tree.point, SIDES[tree.side]).latex
        return self.operator(rf"\lim_{{{tree.variable.name} \to {point}}}", tree.body, Height.FRACTION)

    @print.register
    def _optimum(self, tree: calculus.Optimum) -> Piece:
        sign = r"\arg" * tree.argument + rf"\{tree.sense}_{{{tree.variable.name}}}"
        return self.operator(sign, tree.body, Height.FRACTION)

    @print.register
    def _root(self, tree: calculus.Root) -> Piece:
        return self.call(rf"\operatorname{{root}}_{{{tree.variable.name}}}", tree.body)

    @print.register
    def _recurrence(self, tree: calculus.Recurrence) -> Piece:
        previous, counter = tree.variables
        rule = join(Level.LOGIC, rf"{previous.name} \mapsto ", self.print(tree.body), r";\, ", self.print(tree.start))
        sign = rf"\operatorname{{iterate}}_{{{counter.name}=1}}^{{{self.flat(tree.steps)}}}"
        return join(Level.FACTOR, sign, self.fence(rule))

    @print.register
    def _normal(self, tree: calculus.Normal) -> Piece:
        return self.call(r"\mathcal{N}", tree.mean, tree.covariance)

    @print.register
    def _expectation(self, tree: calculus.Expectation) -> Piece:
        layers, name, operands = patterns.moment(tree)
        over = r";\, ".join(
            self.listed(layer.variables).latex + (rf" \sim {self.flat(layer.law)}" if layer.law else "")
            for layer in layers
        )
        return join(Level.FACTOR, f"{name}_{{{over}}}", self.fence(self.listed(operands), "[", "]"))

    @print.register
    def _arbitrary(self, tree: calculus.Arbitrary) -> Piece:
        return replace(self.call(tree.name, *tree.arguments), level=Level.ATOM)

    @print.register
    def _named(self, tree: Call) -> Piece:
        template = tree.definition.template

        def argument(slot: re.Match[str]) -> str:
            value = tree.arguments[int(slot[1]) - 1]
            before, after = template[: slot.start()].rstrip(), template[slot.end() :].lstrip()
            if re.search(r"([({\[,;|=]|\\mid)$", before) and re.match(r"[)}\],;|=]|\\mid", after):
                return self.flat(value)
            piece = self.at_least(Level.LOWERED, value)
            return f"{{{piece.latex}}}" if before.endswith(("_", "^")) else f" {piece.latex} "

        name = re.sub(r"#([1-9])", argument, template).strip()
        if name.endswith(")") and r"\frac" in name and (call := re.fullmatch(r"([^()]*)\((#\d(, ?#\d)*)\)", template)):
            head = re.sub(r"#([1-9])", argument, call[1])
            arguments = [tree.arguments[int(number) - 1] for number in re.findall(r"\d", call[2])]
            return replace(self.call(head, *arguments), level=Level.ATOM)
        return name_piece(name)

    @print.register
    def _relation(self, tree: Relation) -> Piece:
        return self.infix(Level.RELATION, self.print(tree.left), COMPARISONS[tree.comparison], self.print(tree.right))

    @print.register
    def _property(self, tree: statements.Property) -> Piece:
        words = MEMBERSHIPS.get(tree.quality, rf"\text{{ {tree.quality.value}}}")
        return join(Level.RELATION, self.print(tree.subject).deeper(), " ", Break(0), words)

    @print.register
    def _for_each(self, tree: statements.ForEach) -> Piece:
        body = self.print(tree.body) if isinstance(tree.body, statements.ForEach) else self.clause(tree.body)
        return join(Level.LOGIC, body.deeper(), " ", Break(0), rf"\text{{ for each }} {tree.variable.name}")

    def clause(self, tree: Statement) -> Piece:
        return self.at_least(Level.RELATION, tree)

    @print.register
    def _all(self, tree: statements.All) -> Piece:
        separator = (" ", Break(0), r"\text{ and } ")
        items = [item for part in tree.statements for item in (*separator, self.clause(part).deeper())]
        return join(Level.LOGIC, *items[len(separator) :] or [r"\text{true}"])

    @print.register
    def _implies(self, tree: statements.Implies) -> Piece:
        return self.infix(Level.LOGIC, self.clause(tree.premise), r"\implies", self.clause(tree.conclusion))

    @print.register
    def _equivalent(self, tree: statements.Equivalent) -> Piece:
        return self.infix(Level.LOGIC, self.clause(tree.left), r"\iff", self.clause(tree.right))

    @print.register
    def _proportional(self, tree: statements.Proportional) -> Piece:
        return self.infix(Level.RELATION, self.print(tree.left), r"\propto", self.print(tree.right))

    @print.register
    def _near(self, tree: statements.Near) -> Piece:
        return self.infix(Level.RELATION, self.print(tree.left), r"\approx", self.print(tree.right))

    def with_remainder(self, tree: statements.Comparable, remainder: str) -> Piece:
        right = join(Level.SUM, self.print(tree.right), " ", Break(0), f"+ {remainder}")
        return self.infix(Level.RELATION, self.print(tree.left), "=", right)

    @print.register
    def _up_to_constant(self, tree: statements.UpToConstant) -> Piece:
        return self.with_remainder(tree, r"\text{const}")

    @print.register
    def _expansion(self, tree: statements.Expansion) -> Piece:
        return self.with_remainder(tree, f"O({self.flat(patterns.remainder(tree))})")

    @print.register
    def _free_of(self, tree: statements.FreeOf) -> Piece:
        words = rf"\text{{ does not depend on }} {self.listed(tree.varying).latex}"
        return join(Level.RELATION, self.print(tree.subject).deeper(), " ", Break(0), words)
