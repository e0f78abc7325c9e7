"""Solving an equation for one unknown. A solution is substituted back and proved; it need not be the only one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from derive.language.expr import Expr, Relation, Statement, Symbol
from derive.prover.budget import NESTED_FUNCTIONS, Unsupported
from derive.prover.computing.workspace import Workspace, clear_errors, with_names_closed
from derive.prover.deciding import equality, learning
from derive.prover.deciding.rewriting import rewritten_deeply
from derive.prover.forms import contraction, factoring, heads, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Form, Op, Tensor, Variable, multiply, ratio
from derive.prover.outcome import CannotCompute
from derive.prover.rules import derivative, functions, integrals, matrices, raising
from derive.prover.tactics.closing import Closing


def solve(equation: Relation, unknown: Symbol, assumptions: Sequence[Statement] = ()) -> Expr:
    if equation.comparison != "=" or unknown.axes:
        raise CannotCompute("only an equation can be solved, and only for a single scalar, vector or matrix")
    with clear_errors():
        closing = Closing(equation.free_symbols.union(*(own.free_symbols for own in assumptions)), frozenset({unknown}))
        closed = with_names_closed(closing, equation, assumptions)
        if closing.symbols:
            with suppress(Unsupported):
                return closing.reopened(_solved(*closed, unknown))
        return _solved(equation, assumptions, unknown)


def _solved(equation: Relation, assumptions: Sequence[Statement], unknown: Symbol) -> Expr:
    work = Workspace(equation, assumptions, names=True)
    goal = work.tensor(equation.left - equation.right)
    variable = work.context.value(unknown, work.context.site)
    assert isinstance(variable, Variable)
    if variable not in goal.form.variables:
        raise Unsupported("the equation does not depend on the unknown")
    for value in _solutions(goal, variable, NESTED_FUNCTIONS):
        with suppress(Unsupported):
            if equality.vanishes(heads.substitute(goal.form, variable, value)):
                return work.written(value, unknown.shape)
    raise Unsupported("no rule isolates the unknown; the equation may have no solution in closed form")


def _solutions(goal: Tensor, variable: Variable, depth: int) -> Iterator[Tensor]:
    for form in dict.fromkeys(_variants(goal.form, variable)):
        moving = Form(form.space, {m: c for m, c in form if any(variable in f.variables for f, _ in m)})
        with suppress(Unsupported):
            if moving and depth:
                yield from _by_division(moving, Tensor(moving - form, goal.indices), variable, depth)
                yield from _by_inverses(moving, Tensor(moving - form, goal.indices), variable)


def _variants(form: Form, variable: Variable) -> Iterator[Form]:
    reduced = rewritten_deeply(form)
    yield form
    for variant in (reduced, *equality.cleared(reduced)):
        parts = factoring.factorise(variant).parts
        kept = [
            part for part, e in parts.items() if e > 0 and variable in part.variables and not signs.is_nonzero(part)
        ]
        yield multiply(form.space, (raising.part_power(part, 1) for part in kept))
    for coefficient in dict.fromkeys(c for m, c in reduced if len(m) == 1 and m[0][0].op is Op.LOG):
        yield factoring.numerator(functions.exp(reduced / coefficient) - 1)


def _by_division(moving: Form, fixed: Tensor, variable: Variable, depth: int) -> Iterator[Tensor]:
    """The unknown is in a single power of a single atom."""
    space = moving.space
    coefficient, parts = factoring.factorise(moving)
    own = {part: exponent for part, exponent in parts.items() if variable in part.variables}
    scale = multiply(space, (raising.part_power(p, e) for p, e in parts.items() if p not in own)) * coefficient
    value = fixed.form * raising.reciprocal(scale)
    lones = [part.lone for part in own]
    if all(lone is not None and lone.op is Op.EXP for lone in lones):
        exponent = sum((functions.log(part) * times for part, times in own.items()), space.zero)
        yield from _solutions(Tensor(exponent - functions.log(value), fixed.indices), variable, depth - 1)
    (lone, *others), power = lones, next(iter(own.values()))
    if others or lone is None or lone.op is None:
        return
    if lone.op is Op.ABS:
        value = functions.magnitude(value, ratio(1, power))
        yield from _solutions(Tensor(heads.argument(space, lone.atoms[0]) - value, fixed.indices), variable, depth - 1)
        return
    if power != 1:
        if not signs.is_nonnegative(space.term(((lone, 1),))):
            return
        learning.learn(value, Signs.NONNEGATIVE)
        value = functions.magnitude(value, ratio(1, power))
    if lone.head == variable and sorted(lone.indices) == sorted(fixed.indices):
        yield Tensor(value, lone.indices)
    elif lone.op is Op.LOG:
        inner = heads.argument(space, lone.atoms[0])
        size = -inner if signs.is_positive(-inner) else inner
        yield from _solutions(Tensor(size - functions.exp(value), fixed.indices), variable, depth - 1)


def _by_inverses(moving: Form, fixed: Tensor, variable: Variable) -> Iterator[Tensor]:
    """The equation is A x = b, or A X B = C."""
    space = moving.space
    if variable.symmetries or not variable.axes or [i.range for i in fixed.indices] != list(variable.axes):
        return
    slope, indices = derivative.gradient(moving, variable)
    if not integrals.is_polynomial(moving, variable) or variable in slope.variables:
        return
    pairs = list(zip(fixed.indices, indices, strict=True))
    coefficient, parts = factoring.factorise(slope)
    last = [raising.part_power(p, e) for p, e in parts.items() if len(pairs) == 2 and p.free.isdisjoint(pairs[0])]
    first = [raising.part_power(p, e) for p, e in parts.items() if len(pairs) == 1 or not p.free.isdisjoint(pairs[0])]
    sides = [multiply(space, first) * coefficient, multiply(space, last)]
    if len(pairs) == 2 and not sides[0].free.isdisjoint(pairs[1]):
        return
    value = fixed.form
    for side, (row, column) in zip(sides, pairs, strict=False):
        value = contraction.total(matrices.inverse(Tensor(side, (row, column)), column, row) * value, row)
    yield Tensor(value, indices)
