"""One rule for each statement and each quality, and the sampling domain that an assumption suggests."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from derive.language.calculus import Arbitrary
from derive.language.definitions import Call
from derive.language.expr import ONE, Div, Entry, Expr, Filled, Member, Neg, Number, Relation, Statement, Symbol
from derive.language.statements import (
    All,
    Equivalent,
    Expansion,
    ForEach,
    FreeOf,
    Implies,
    Near,
    Property,
    Proportional,
    Quality,
    Regular,
    Regularity,
    UpToConstant,
)
from derive.language.translate.translator import Translator
from numeric import tree
from numeric.budget import NoValue
from numeric.drawing.domains import Domain, Structure
from numeric.tree import ZERO, Term, compare, minus, number


def _sums_to_one(value: Term) -> Term:
    return compare(Term("entry sum", value), "=", tree.ONE)


def _binary(value: Term) -> Term:
    return compare(Term("multiply", value, value), "=", value)


def _symmetric(value: Term) -> Term:
    return compare(value, "=", Term("transpose", value))


def _definite(value: Term, comparison: str) -> Term:
    return Term("all", _symmetric(value), compare(Term("eigenvalues", value), comparison, ZERO))


def _is_diagonal(value: Term) -> Term:
    return compare(value, "=", Term("diagonal matrix", Term("diagonal", value)))


def _descending(value: Term, _: Term) -> Term:
    return Term("all", _is_diagonal(value), compare(Term("drops", Term("diagonal", value)), ">=", ZERO))


def _orthonormal(value: Term, columns: Term) -> Term:
    return compare(Term("matrix product", Term("transpose", value), value), "=", Term("identity", columns))


# What each quality says of a value with so many columns, and where to draw a symbol that has it.
QUALITIES: dict[Quality, tuple[Callable[[Term, Term], Term], Domain | None]] = {
    Quality.POSITIVE: (lambda x, _: compare(x, ">", ZERO), Domain(0, open_low=True)),
    Quality.NONNEGATIVE: (lambda x, _: compare(x, ">=", ZERO), Domain(0)),
    Quality.PROBABILITY: (
        lambda x, _: Term("all", compare(x, ">", ZERO), compare(x, "<", tree.ONE)),
        Domain(0, 1, open_low=True, open_high=True),
    ),
    Quality.BINARY: (lambda x, _: _binary(x), Domain(choices=(0.0, 1.0))),
    Quality.SIGN: (lambda x, _: compare(Term("multiply", x, x), "=", tree.ONE), Domain(choices=(1.0, -1.0))),
    Quality.SUMS_TO_ONE: (lambda x, _: _sums_to_one(x), Domain(structure=Structure.SUMS_TO_ONE)),
    Quality.ONE_HOT: (lambda x, _: Term("all", _binary(x), _sums_to_one(x)), Domain(structure=Structure.ONE_HOT)),
    Quality.SYMMETRIC: (lambda x, _: _symmetric(x), Domain(structure=Structure.SYMMETRIC)),
    Quality.DIAGONAL: (lambda x, _: _is_diagonal(x), Domain(structure=Structure.DIAGONAL)),
    Quality.DESCENDING: (_descending, Domain(structure=Structure.DESCENDING)),
    Quality.INVERTIBLE: (lambda x, _: Term("full rank", x), None),
    Quality.POSITIVE_DEFINITE: (
        lambda x, _: Term("all", _definite(x, ">"), Term("full rank", x)),
        Domain(structure=Structure.DEFINITE),
    ),
    Quality.POSITIVE_SEMIDEFINITE: (lambda x, _: _definite(x, ">="), Domain(structure=Structure.SEMIDEFINITE)),
    Quality.FULL_COLUMN_RANK: (lambda x, _: Term("full rank", x), None),
    Quality.ORTHONORMAL: (_orthonormal, Domain(structure=Structure.ORTHONORMAL)),
}
ENTRYWISE = frozenset(list(Quality)[:5])
# A family of scalars has these across its members.
ACROSS_MEMBERS = {
    Quality.SUMS_TO_ONE: Domain(structure=Structure.FAMILY_SUMS_TO_ONE),
    Quality.ONE_HOT: Domain(choices=(0.0, 0.0, 1.0)),
}


def _property(t: Translator, node: Property) -> Term:
    subject, says = node.subject, QUALITIES[node.quality][0]
    columns = t.size(subject.shape[1])
    if not (isinstance(subject, Symbol) and subject.axes):
        return says(t.term(subject), columns)
    family = t.variable(subject)
    if node.quality in ENTRYWISE or (subject.is_scalar and node.quality in ACROSS_MEMBERS):
        return says(family, columns)
    member = Term("reshape", Term("row", family, tree.variable(" member")), t.size(subject.shape[0]), columns)
    return Term("for each", says(member, columns), Term("multiply", *map(t.size, subject.axes)), binds=(" member",))


def _for_each(t: Translator, node: ForEach) -> Term:
    if node.variable.upto is None:
        raise NoValue(f"it is said for each {node.variable.name}, which has no range")
    return Term("for each", t.term(node.body), t.size(node.variable.upto), binds=(t.name(node.variable),))


def _equivalent(t: Translator, node: Equivalent) -> Term:
    left, right = t.term(node.left), t.term(node.right)
    return Term("all", Term("implies", left, right), Term("implies", right, left))


def twin(symbol: Symbol) -> Symbol:
    """A second value of a symbol, at which to look whether something changes with it."""
    return replace(symbol, name=symbol.name + "'\N{ZERO WIDTH SPACE}")


def elsewhere(t: Translator, term: Term, varying: tuple[Symbol, ...]) -> Term:
    sizes = {size for name in term.free for size in t.symbols[name].free_symbols - {t.symbols[name]}}
    if any(symbol in sizes or t.name(symbol) in size.free for symbol in varying for size in (*t.sizes, ZERO)):
        raise NoValue("it lets a size vary")
    return tree.let(term, {t.name(symbol): t.variable(twin(symbol)) for symbol in varying})


def _unchanged(t: Translator, term: Term, varying: tuple[Symbol, ...]) -> Term:
    return compare(term, "=", elsewhere(t, term, varying))


def _proportional(t: Translator, node: Proportional) -> Term:
    sides = [t.term(node.left), t.term(node.right)]
    if node.varying:
        sides = [Term("join", side, elsewhere(t, side, node.varying), data=-2) for side in sides]
    return Term("parallel", *sides)


def _expansion(t: Translator, node: Expansion) -> Term:
    scaled = {t.name(small): Term("multiply", tree.variable(" scale"), t.variable(small)) for small in node.small}
    return Term(
        "vanishes", tree.let(minus(t.term(node.left), t.term(node.right)), scaled), data=node.order, binds=(" scale",)
    )


def _near(t: Translator, node: Near) -> Term:
    return compare(
        Term("apply", minus(t.term(node.left), t.term(node.right)), data="abs"), "<=", number(node.tolerance)
    )


def _regular(t: Translator, node: Regular) -> Term:
    """The function is made to have the quality, which leaves only its constants to be in order."""
    facts = t.regular.get(node.function.name, [])
    if node not in facts:
        raise NoValue("what is said of a function at all points can only be assumed outright")
    bounds = [fact.constant for fact in facts if fact.regularity is Regularity.SMOOTH]
    orders = [node.constant <= most for most in bounds if node.regularity is Regularity.CONVEX]
    return t.term(All((node.constant >= 0, *orders)))


RULES: dict[type, Callable[[Translator, Any], Term]] = {
    Relation: lambda t, node: compare(t.term(node.left), node.comparison, t.term(node.right)),
    Property: _property,
    ForEach: _for_each,
    All: lambda t, node: Term("all", *map(t.term, node.statements)),
    Implies: lambda t, node: Term("implies", t.term(node.premise), t.term(node.conclusion)),
    Equivalent: _equivalent,
    Proportional: _proportional,
    UpToConstant: lambda t, node: _unchanged(t, minus(t.term(node.left), t.term(node.right)), node.varying),
    Expansion: _expansion,
    Near: _near,
    Regular: _regular,
    FreeOf: lambda t, node: _unchanged(t, t.term(node.subject), node.varying),
}

MIRRORED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def suggested_domain(
    assumption: Statement, indices: tuple[Symbol, ...] = ()
) -> tuple[Symbol | Arbitrary, Domain] | None:
    """The symbol or function that the assumption is about as a whole, and a domain in which it holds."""
    if isinstance(assumption, ForEach):
        return suggested_domain(assumption.body, (*indices, assumption.variable))
    if isinstance(assumption, Property):
        subject, domain = assumption.subject, QUALITIES[assumption.quality][1]
        if isinstance(subject, Symbol) and subject.axes and subject.is_scalar and assumption.quality in ACROSS_MEMBERS:
            return subject, ACROSS_MEMBERS[assumption.quality]
        whole = _whole_of(subject, indices, assumption.quality in ENTRYWISE)
        return (whole, domain) if whole and domain else None
    if isinstance(assumption, Relation) and assumption.comparison in MIRRORED:
        left, comparison, right = assumption.left, str(assumption.comparison), assumption.right
        if _literal(left) is not None:
            left, comparison, right = right, MIRRORED[comparison], left
        whole, bound = _whole_of(left, indices, True), _literal(right)
        if whole and bound is not None and abs(bound) < 1e300 and (comparison != "=" or isinstance(whole, Symbol)):
            return whole, BOUNDS[comparison](float(bound))
    return None


BOUNDS: dict[str, Callable[[float], Domain]] = {
    "=": lambda bound: Domain(bound, bound),
    "<": lambda bound: Domain(high=bound, open_high=True),
    "<=": lambda bound: Domain(high=bound),
    ">": lambda bound: Domain(bound, open_low=True),
    ">=": Domain,
}


def _whole_of(subject: Expr, indices: tuple[Symbol, ...], entrywise: bool) -> Symbol | Arbitrary | None:
    """The symbol, if the subject is all of it once the indices have run over their ranges."""
    if isinstance(subject, Call):
        return _whole_of(subject.meaning, indices, entrywise)
    if isinstance(subject, Symbol | Arbitrary):
        return subject
    if isinstance(subject, Member) and _covers(subject.indices, subject.family.axes, indices):
        return subject.family
    if isinstance(subject, Entry) and entrywise:
        shape = subject.operand.shape
        axes = shape if len(subject.indices) == 2 else shape[:1] if shape[1] == ONE else shape[1:]
        if _covers(subject.indices, axes, indices):
            return _whole_of(subject.operand, tuple(i for i in indices if i not in subject.indices), entrywise)
    return None


def _covers(used: tuple[Expr, ...], axes: tuple[Expr, ...], indices: tuple[Symbol, ...]) -> bool:
    return len(set(used)) == len(used) and all(
        isinstance(index, Symbol) and index in indices and index.upto == axis
        for index, axis in zip(used, axes, strict=True)
    )


def _literal(expr: Expr) -> Fraction | None:
    if isinstance(expr, Number | Filled):
        return expr.value
    if isinstance(expr, Neg) and (value := _literal(expr.operand)) is not None:
        return -value
    if (
        isinstance(expr, Div)
        and (top := _literal(expr.numerator)) is not None
        and (bottom := _literal(expr.denominator))
    ):
        return top / bottom
    return None
