"""A proved derivative as text, as LaTeX and as NumPy code. Each gives the same facts beside the answer."""

from __future__ import annotations

import re

from derive.language import printing
from derive.language.calculus import Arbitrary, Derivative
from derive.language.definitions import Call, Definition
from derive.language.expr import ONE, Expr, Relation, Statement, Symbol, Transpose
from derive.language.printing import text, to_unicode
from derive.language.printing.code import numpy_module
from derive.language.statements import Property, Quality
from derive.report.findings.safe import printable
from derive.tutor.derivatives import ProvedDerivative
from derive.tutor.shapes import shape, shapes


def as_text(derivative: ProvedDerivative) -> str:
    return "\n".join([printable(to_unicode(_equation(derivative))), "", *_facts(derivative)])


def as_latex(derivative: ProvedDerivative) -> str:
    return "\n".join([_equation(derivative), *(f"% {fact}" for fact in _facts(derivative))])


def as_numpy(derivative: ProvedDerivative) -> str:
    name = derivative.kind.lower().replace(" ", "_")
    remarks = [printable(to_unicode(_equation(derivative))), "", *_facts(derivative)]
    return numpy_module(name, derivative.value, derivative.symbols, remarks)


def _name(derivative: ProvedDerivative) -> Expr:
    body = derivative.function.body
    taken = {part.name for part in body.walk() if isinstance(part, Symbol | Arbitrary)}
    name = derivative.function.name or next((free for free in "fFgGh" if free not in taken), r"\tilde{f}")
    return Definition(name, (), body)()


def _equation(derivative: ProvedDerivative) -> str:
    by, left = derivative.function.variable, _name(derivative)
    left = left if derivative.body is derivative.function.body else left.T
    for _ in range(derivative.order - bool(derivative.change)):
        left = Derivative(left, by)
    if derivative.change:
        changed = printing.latex(left) if derivative.order == 1 else f"({printing.latex(left)})"
        return rf"\mathrm{{d}}{changed} = {printing.latex(derivative.value)}"
    return printing.latex(Relation("=", left, derivative.value))


def _facts(derivative: ProvedDerivative) -> list[str]:
    function, judgement = derivative.function, derivative.judgement
    names = [part.definition for part in derivative.value.walk() if isinstance(part, Call)]
    rows = [
        ("of", f"{text(_name(derivative))} = {text(function.body)}"),
        ("shapes", shapes(derivative.symbols)),
        ("layout", _layout(derivative)),
        ("provided", "; ".join(map(text, _strongest(judgement.conditions)))),
        *(("where", text(definition)) for definition in dict.fromkeys(names)),
        *(("reading", re.sub(r"\S*\\\S+", lambda latex: to_unicode(latex[0]), note)) for note in function.conventions),
        ("tip", _tip(derivative)),
        ("verdict", judgement.reason),
    ]
    return [printable(f"{label + ':':<10}{fact}") for label, fact in rows if fact]


def _strongest(conditions: tuple[Statement, ...]) -> list[Statement]:
    """Without "is symmetric" beside "is symmetric positive definite", or x ≥ 0 beside x > 0."""
    implied: set[Statement] = set()
    for fact in conditions:
        if isinstance(fact, Property) and fact.quality in (Quality.POSITIVE_DEFINITE, Quality.POSITIVE_SEMIDEFINITE):
            implied.add(Property(Quality.SYMMETRIC, fact.subject))
        elif isinstance(fact, Relation) and fact.comparison == ">":
            implied |= {Relation(">=", fact.left, fact.right), Relation("!=", fact.left, fact.right)}
    return [fact for fact in conditions if fact not in implied]


def _layout(derivative: ProvedDerivative) -> str:
    by, size = derivative.function.variable, shape(derivative.value)
    name, variable = text(_name(derivative)), text(by)
    layouts = {
        "gradient": f"the gradient has the shape of {variable}, {size}",
        "Jacobian": f"the Jacobian is {size}, with a row for each entry of {name} and a column for each of {variable}",
        "differential": f"the derivative is no matrix, so this is the change, {size}, that a small d{variable} makes",
        "Hessian": f"the Hessian is {size}",
    }
    layout = layouts.get(derivative.kind, f"the {derivative.kind} has the shape of {name}, {size}" * (size != "scalar"))
    is_restricted = any(isinstance(fact, Property) and fact.subject == by for fact in derivative.function.assumptions)
    return layout + "; each of its entries varies on its own" * (is_restricted and ONE not in by.shape)


def _tip(derivative: ProvedDerivative) -> str:
    """Textbooks often take a matrix to be symmetric, and a student then expects their shorter answer."""

    def transposed(expr: Expr) -> set[Symbol]:
        operands = [part.operand for part in expr.walk() if isinstance(part, Transpose)]
        operands = [getattr(operand, "operand", operand) for operand in operands]
        return {each for each in operands if isinstance(each, Symbol) and each.is_square and not each.is_scalar}

    new = sorted(text(symbol) for symbol in transposed(derivative.value) - transposed(derivative.body))
    return f"if {new[0]} is symmetric, add --let '{new[0]} symmetric'" if len(new) == 1 else ""
