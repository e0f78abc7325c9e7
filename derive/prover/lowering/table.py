"""The lowering rule of each node, and a context that has all the rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from derive.language import calculus as C
from derive.language import expr as E
from derive.language import matrices as M
from derive.language import spectra as S
from derive.language.definitions import Call
from derive.language.information import Information
from derive.prover.budget import Budget
from derive.prover.deciding.standard import RULEBOOK
from derive.prover.forms.form import Form, add
from derive.prover.forms.space import Space
from derive.prover.lowering import algebra, binders, entrywise, kronecker, lower, series, spectral
from derive.prover.lowering.context import Context
from derive.prover.lowering.lower import Place
from derive.prover.lowering.site import Site

RULES: dict[type, Callable[[Any, Place, Site], Form]] = {
    E.Number: lambda expr, _, site: site.space.number(expr.value),
    E.Filled: lambda expr, _, site: site.space.number(expr.value),
    E.Constant: algebra.constant_entry,
    E.Symbol: algebra.symbol_entry,
    E.Member: algebra.member_entry,
    E.Entry: algebra.entry_of,
    E.Add: lambda expr, at, site: add(site.space, (lower.entry(term, at, site) for term in expr.terms)),
    E.Neg: lambda expr, at, site: -lower.entry(expr.operand, at, site),
    E.Mul: algebra.product,
    E.Div: entrywise.quotient,
    E.Pow: algebra.power,
    E.Transpose: lambda expr, at, site: lower.entry(expr.operand, (at[1], at[0]), site),
    E.Inverse: algebra.inverse,
    Call: lambda expr, at, site: lower.entry(expr.meaning, at, site),
    M.Apply: entrywise.function,
    M.Identity: algebra.identity,
    M.Trace: algebra.trace,
    M.Determinant: algebra.determinant,
    M.Norm: algebra.norm,
    M.Hadamard: lambda expr, at, site: lower.entry(expr.left, at, site) * lower.entry(expr.right, at, site),
    M.Kronecker: kronecker.product,
    M.Vec: kronecker.vec,
    S.Eigenvalue: spectral.eigenvalue,
    S.SingularValue: spectral.singular_value,
    S.NuclearNorm: spectral.nuclear_norm,
    M.Diag: algebra.diag,
    M.Column: lambda expr, at, site: algebra.picked(expr.operand, (None, expr.index), at, site),
    M.Block: algebra.block_entry,
    M.Stack: algebra.stack,
    M.Indicator: lambda expr, _, site: entrywise.indicator(expr.condition, site),
    M.Cases: entrywise.cases,
    C.Reduction: series.finite_or_infinite,
    C.At: algebra.evaluated_at,
    C.Arbitrary: algebra.arbitrary_call,
    Information: lambda expr, at, site: lower.entry(_in_joint_entropies(expr), at, site),
    C.Derivative: binders.slope,
    C.Integral: binders.integral,
    C.Expectation: binders.expectation,
    C.Limit: binders.limit,
    C.Optimum: binders.optimum,
    C.Root: binders.root,
    C.Recurrence: binders.recurrence,
}


def _in_joint_entropies(measure: Information) -> E.Expr:
    """Each is an unknown number. Every chain rule follows from that alone."""
    names = ((f"H({', '.join(sorted(variables))})", sign) for variables, sign in measure.entropies.items())
    return E.Add((E.ZERO, *(sign * C.Arbitrary(name, (E.ZERO,)) for name, sign in names)))


def new_context(budget: Budget, *, explicit: bool = False) -> Context:
    return Context(Space(RULEBOOK, budget, explicit=explicit), RULES)
