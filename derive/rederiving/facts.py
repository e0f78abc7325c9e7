"""The assumptions that a check uses, each as an expression that is zero. One that is left out only makes it harder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from derive.bridge.qualities import relations
from derive.bridge.writer import Writer
from derive.language.calculus import Reduction
from derive.language.definitions import Call, substitute, unfold
from derive.language.expr import ZERO, Add, Entry, Expr, Filled, Kind, Member, Neg, Number, Relation, Statement, Symbol
from derive.language.matrices import Apply, Cases, Indicator
from derive.language.node import Node
from derive.language.printing.code import Level
from derive.language.statements import All, ForEach, Property, Quality
from derive.rederiving.goals import Goal, degree

SLACK = {"=": "{}", ">": "{} - some_positive()", ">=": "{} - some_nonnegative()", "any": "any_sign({})"}


class Fact(NamedTuple):
    """`gap` compares with 0 as `sign` says, a key of SLACK, for all values of the `indices`."""

    gap: Expr
    sign: str
    indices: tuple[Symbol, ...] = ()

    @property
    def is_about_one_matrix(self) -> bool:
        unknowns = _unknowns(self.gap)
        return len(unknowns) == 1 and not _is_linear_in_one(self.gap, unknowns)

    def source(self, writer: Writer) -> str:
        """One or more items of a list."""
        with ExitStack() as stack:
            loops = [stack.enter_context(writer.loop(index)) for index in self.indices]
            gap = writer.code(self.gap).exact()
        if not self.gap.is_scalar and self.sign == "=" and not loops:
            # Plain division would miss what follows from nonlinear equations, as QQᵀ = I does from QᵀQ = I.
            return f"*consequences({gap.text})" if self.is_about_one_matrix else f"*{gap.at_least(Level.ATOM)}"
        if not self.gap.is_scalar:
            loops.append(f"for _ in {gap.text}")
        item = SLACK[self.sign].format(gap.text if self.gap.is_scalar else "_")
        return f"*[{' '.join([item, *loops])}]" if loops else item


def difference(left: Expr, right: Expr) -> Expr:
    return left if is_nought(right) else -right if is_nought(left) else left - right


def is_nought(tree: Expr) -> bool:
    return tree == ZERO or (isinstance(tree, Filled) and tree.value == 0)


def oriented(relation: Relation) -> tuple[Expr, str]:
    """The larger side less the smaller, and how that compares with 0."""
    if relation.comparison in ("<", "<="):
        return difference(relation.right, relation.left), relation.comparison.replace("<", ">")
    return difference(relation.left, relation.right), relation.comparison


def assumed(statement: Statement, indices: tuple[Symbol, ...] = ()) -> Iterator[Fact]:
    match statement:
        case Property():
            yield from assumed(relations(statement), indices)
        case All(statements):
            for each in statements:
                yield from assumed(each, indices)
        case ForEach(body, variable):
            yield from assumed(body, (*indices, variable))
        case Relation(comparison) if comparison != "!=":
            yield Fact(*oriented(statement), indices)


def kinks(tree: Node, indices: tuple[Symbol, ...] = ()) -> Iterator[Fact]:
    """The quantities at whose zeros an absolute value, a maximum or a case changes its formula, inner ones first."""
    inside = indices
    if isinstance(tree, Reduction) and tree.variable.kind is Kind.INDEX:
        inside = (*indices, tree.variable)
    for child in [tree.meaning] if isinstance(tree, Call) else tree.children:
        yield from kinks(child, inside)
    match tree:
        case Apply("abs" | "sign", (argument,)):
            turning = [argument]
        case Apply("max" | "min", (first, second)) if first.shape == second.shape:
            turning = [second if is_nought(first) else difference(first, second)]
        case Indicator(Relation(_, left, right)):
            turning = [difference(left, right)]
        case Cases(branches):
            turning = [difference(test.left, test.right) for _, test in branches if isinstance(test, Relation)]
        case _:
            turning = []
    for each in turning:
        yield Fact(each, "any", tuple(index for index in indices if index in each.free_symbols))


def facts_for(goal: Goal, assumptions: Sequence[Statement]) -> tuple[list[Fact], bool]:
    """The facts that bear on the goal, and whether to go through their cases or else to divide by them."""
    bearing = _connected(goal.claim, assumptions)
    labels = [fact for each in bearing if _is_label(each) for fact in _instances(each, goal)]
    facts = [fact for each in bearing if not _is_label(each) for fact in _instances(each, goal)]
    equations = [fact for fact in facts if fact.sign == "="]
    bounds = [fact for fact in facts if fact.sign != "="]
    early = [kink for fact in facts for kink in kinks(fact.gap, fact.indices)]
    late = list(kinks(goal.claim)) if bounds or not goal.is_equation else []
    # Solving for a symbol would lose what its declaration says.
    declared = frozenset().union(*(_unknowns(each) for each in goal.assumptions if each not in assumptions))
    solvable = [fact for fact in equations if _is_linear_in_one(fact.gap, _unknowns(fact.gap) - declared)]
    if early or late:
        return list(dict.fromkeys([*labels, *early, *bounds, *equations, *late])), True
    if (equations and solvable == equations) if goal.is_equation else (bounds and all(map(_is_plain, bounds))):
        return [*labels, *bounds, *solvable], True
    if goal.is_equation and not equations and all(_is_needless(each, goal) for each in bearing if _is_label(each)):
        return [], False
    # Division tries the facts in order: first those that bring in no new symbol, and the latest of them first.
    equations.reverse()
    equations.sort(key=lambda fact: not _unknowns(fact.gap) <= _unknowns(goal.claim))
    # An identity that holds on an open set holds everywhere, so it has no use for an inequality.
    return [*([] if goal.is_equation else bounds), *equations, *labels], False


def _connected(claim: Statement, assumptions: Sequence[Statement]) -> list[Statement]:
    """Those that share a symbol with the claim, or with another that does."""
    about = _unknowns(claim)
    for _ in assumptions:
        about = about.union(*(_unknowns(each) for each in assumptions if about & _unknowns(each)))
    return [each for each in assumptions if about & _unknowns(each)]


def _instances(assumption: Statement, goal: Goal) -> Iterator[Fact]:
    """A goal that is about sample k alone needs what holds for each sample only for k."""
    for fact in assumed(assumption):
        own = [index for index in goal.free_indices if [index.upto] == [each.upto for each in fact.indices]]
        if own and not any(isinstance(part, Reduction) for part in goal.parts):
            yield from (Fact(substitute(fact.gap, {fact.indices[0]: index}), fact.sign) for index in own)
        else:
            yield fact


def _is_label(assumption: Statement) -> bool:
    return isinstance(assumption, Property) and assumption.quality in (Quality.BINARY, Quality.SIGN, Quality.ONE_HOT)


def _is_needless(labels: Statement, goal: Goal) -> bool:
    """An equation that is linear in a label, and holds at both of its values, holds at any."""
    assert isinstance(labels, Property) and isinstance(goal.claim, Relation)
    gap, subject = unfold(goal.claim.left - goal.claim.right), labels.subject
    return labels.quality is not Quality.ONE_HOT and isinstance(subject, Symbol) and degree(gap, subject) <= 1


def _unknowns(tree: Node) -> frozenset[Symbol]:
    return frozenset(symbol for symbol in tree.free_symbols if symbol.kind not in (Kind.SIZE, Kind.INDEX))


def _is_linear_in_one(gap: Expr, symbols: frozenset[Symbol]) -> bool:
    return any(degree(unfold(gap), symbol) == 1 for symbol in symbols)


def _is_plain(bound: Fact) -> bool:
    """Whether it is like "sₖ ≤ M for each k". Dividing by those would use the first of them for every M."""
    plain = Add | Neg | Entry | Member | Symbol | Number
    return bool(bound.indices) and all(isinstance(part, plain) for part in bound.gap.walk())
