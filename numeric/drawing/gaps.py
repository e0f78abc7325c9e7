"""Statements as residuals: what a search must drive to zero, or above it, to make them true."""

from __future__ import annotations

from numeric.tree import ONE, ZERO, Term, compare, minus

EQUATION, STRICT, LOOSE = ("=",), ("<", ">"), ("<=", ">=")


def gaps(statement: Term, comparisons: tuple[str, ...]) -> Term | None:
    """A column that is zero where the statement's equations hold, or positive where its inequalities do."""
    if statement.op == "compare" and statement.data in comparisons:
        left, right = statement.args[:: -1 if statement.data.startswith("<") else 1]
        return Term("flatten", _base(left) if _is_zero(right) and comparisons == EQUATION else minus(left, right))
    if statement.op == "all":
        parts = [part for arg in statement.args if (part := gaps(arg, comparisons))]
        return Term("join", *parts, data=-2) if parts else None
    if statement.op == "for each" and (body := gaps(statement.args[0], comparisons)):
        return Term("flatten", Term("stack", Term("transpose", body), statement.args[1], binds=statement.binds))
    if statement.op == "implies" and (body := gaps(statement.args[1], comparisons)):
        met = Term("add", Term("multiply", body, ZERO), ZERO if comparisons == EQUATION else ONE)
        return Term("cases", statement.args[0], body, met)
    if statement.op == "let" and (body := gaps(statement.args[0], comparisons)):
        return Term("let", body, *statement.args[1:], binds=statement.binds)
    return None


def _is_zero(term: Term) -> bool:
    return _is_zero(term.args[0]) if term.op == "fill" else term.op == "number" and not term.data


def _is_invertible(term: Term) -> bool:
    if term.op in ("negate", "transpose", "multiply", "matrix product", "divide"):
        return all(map(_is_invertible, term.args))
    return term.op == "inverse" or (term.op == "number" and bool(term.data))


def _base(term: Term) -> Term:
    """What must vanish for the term to. Newton's method crawls to a double root, and follows 1/x off to infinity."""
    if term.op in ("negate", "divide"):
        return _base(term.args[0])
    if term.op in ("multiply", "matrix product") and len(rest := [a for a in term.args if not _is_invertible(a)]) == 1:
        return _base(rest[0])
    if term.op == "apply" and term.data in ("sqrt", "abs"):
        return _base(term.args[0])
    if term.op == "power" and term.args[1].op == "number" and term.args[1].data > 0:
        return _base(term.args[0])
    if term.op == "entry sum" and term.args[0].op == "multiply" and len(set(term.args[0].args)) == 1:
        return _base(term.args[0].args[0])
    return term


def cancelled(equation: Term, assumptions: tuple[Term, ...]) -> Term:
    """λg = 0 as g = 0, where λ > 0 is assumed too. Otherwise the steps head for λ = 0 and stall at its bound."""
    if (
        (equation.op, equation.data) != ("compare", "=")
        or equation.args[0].op != "multiply"
        or not _is_zero(equation.args[1])
    ):
        return equation
    unequal = [set(a.args) for a in assumptions if a.op == "compare" and a.data in ("!=", *STRICT)]

    def is_nonzero(factor: Term) -> bool:
        if factor.op == "add" and len(factor.args) == 2 and factor.args[1].op == "negate":
            return {factor.args[0], factor.args[1].args[0]} in unequal
        return any(factor in sides and any(map(_is_zero, sides)) for sides in unequal)

    rest = [factor for factor in equation.args[0].args if not is_nonzero(factor)]
    return compare(rest[0], "=", ZERO) if len(rest) == 1 else equation
