"""The lines of a script that have SymPy work out one goal, and assert that it comes out as claimed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import cast

from derive.bridge import CannotTranslate
from derive.bridge.writer import Writer
from derive.language.build import scalar
from derive.language.calculus import Derivative
from derive.language.definitions import AnyNode, unfold
from derive.language.expr import Expr, Pow, Relation, Statement, Symbol
from derive.language.matrices import Apply
from derive.language.node import Node
from derive.language.printing import text
from derive.language.statements import Equivalent
from derive.rederiving.facts import Fact, difference, facts_for, is_nought, oriented
from derive.rederiving.goals import Goal, degree, is_equation
from derive.rederiving.layout import assigned, comment, indented, listed

LOCALS = ("found", "claimed", "facts", "case", "ratio")
ANY_NUMBER = scalar("quantity")


def check(goal: Goal, assumptions: Sequence[Statement], writer: Writer) -> list[str]:
    """`assumptions` are those of the goal's that the symbols' declarations do not already hold."""
    with ExitStack() as stack:
        loops = [stack.enter_context(writer.loop(index)) for index in goal.free_indices]
        facts, by_cases = facts_for(goal, assumptions)
        if isinstance(goal.claim, Relation):
            lines = list(_relation(goal, goal.claim, facts, by_cases, writer))
        else:
            assert isinstance(goal.claim, Equivalent)
            lines = list(_equivalence(goal, goal.claim, facts, writer))
    for loop in reversed(loops):
        lines = [f"{loop}:", *indented(lines)]
    return lines


def _relation(goal: Goal, claim: Relation, facts: list[Fact], by_cases: bool, writer: Writer) -> Iterator[str]:
    if claim.comparison == "!=" or not (goal.is_equation or claim.left.is_scalar):
        raise CannotTranslate("no script checks ≠, or an inequality between matrices")
    yield assigned("found", writer.code(claim.left).exact().text)
    yield assigned("claimed", writer.text(claim.right))
    gap = "claimed - found" if claim.comparison in ("<", "<=") else "found - claimed"
    if not goal.is_equation and _is_exponential(claim.left, claim.right):
        gap = re.sub(r"\w+", r"sp.log(\g<0>)", gap)
    if facts:
        yield _listed(facts, writer)
    if by_cases:
        yield "for case in cases(facts):"
        yield from indented([_assertion(goal, claim.comparison, f"({gap}).xreplace(case)")])
    else:
        yield _assertion(goal, claim.comparison, gap, bool(facts))


def _listed(facts: list[Fact], writer: Writer) -> str:
    items = [fact.source(writer) for fact in facts]
    if len(facts) == 1 and items[0].startswith("*["):
        items = [items[0][2:-1]]  # the list is then its own comprehension
    return listed("facts", items, "each is zero")


def _assertion(goal: Goal, comparison: str, gap: str, with_facts: bool = False) -> str:
    functions = {part.function for part in goal.parts if isinstance(part, Apply)}
    if "binomial" in functions:
        gap = f"sp.expand_func(({gap}).rewrite(sp.gamma))"
    if comparison == "=" and _has_logs(unfold(goal.claim)):
        gap = f"split_logs({gap})"
    if comparison == "=":
        if with_facts:
            gap = f"sp.expand_power_exp({gap})" if "exp" in functions and "split_logs" not in gap else gap
            return f"assert is_zero(using(facts, {gap}))"
        return f"assert is_zero(numerators({gap}))" if goal.has_large_fractions else f"assert is_zero({gap})"
    if len({frozenset(_logs(side)) for side in goal.claim.children}) > 1:
        gap = f"below_tangent({gap})"
    test = "follows(facts, " if with_facts else "is_nonnegative("
    return f"assert {test}{gap}{', strictly=True' * (comparison in '<>')})"


def _logs(side: Node) -> list[Node]:
    return [part for part in unfold(side).walk() if isinstance(part, Apply) and part.function == "log"]


def _is_exponential(*sides: Expr) -> bool:
    """Whether the logarithms of the sides are the easier to compare."""
    tops = [unfold(side) for side in sides]
    return any(isinstance(top, Apply) and top.function == "exp" for top in tops) and not any(map(is_nought, tops))


def _has_logs(tree: Node) -> bool:
    """Or powers that hide them. Those that are differentiated do not last."""
    match tree:
        case Apply("log") | Derivative():
            return isinstance(tree, Apply)
        case Pow(_, exponent) if exponent.free_symbols:
            return True
    return any(map(_has_logs, tree.children))


def _equivalence(goal: Goal, claim: Equivalent, facts: list[Fact], writer: Writer) -> Iterator[str]:
    left, right = claim.left, claim.right
    if isinstance(left, Relation) and isinstance(right, Relation) and is_equation(left) and is_equation(right):
        for equation, answer in ((left, right), (right, left)):
            if isinstance(answer.left, Symbol) and answer.left not in answer.right.free_symbols:
                yield from _solution(goal, difference(equation.left, equation.right), answer, writer)
                return
    elif (quantity := _only_quantity(claim)) is not None:
        single = unfold(claim)
        if not isinstance(quantity, Symbol):
            single = replaced(single, quantity, ANY_NUMBER)
            yield comment(f"Here {writer.name(ANY_NUMBER)} stands for {text(quantity)}.")
        yield assigned("found", f"{writer.text(single.left)}.as_set()")
        yield assigned("claimed", f"{writer.text(single.right)}.as_set()")
        yield "assert found == claimed"
        return
    if not isinstance(left, Relation) or not isinstance(right, Relation):
        raise CannotTranslate("no script checks an equivalence of compound statements")
    yield from _multiple(oriented(left), oriented(right), [fact for fact in facts if fact.sign == "="], writer)


def _solution(goal: Goal, gap: Expr, answer: Relation, writer: Writer) -> Iterator[str]:
    """Unpacking one value asserts that there is just one solution."""
    unknown = answer.left
    assert isinstance(unknown, Symbol)
    if unknown.is_scalar and gap.is_scalar:
        yield assigned("[found]", writer.call("sp.solve", gap, unknown).text)
        yield assigned("claimed", writer.text(answer.right))
        yield _assertion(goal, "=", "found - claimed")
        return
    if gap.is_scalar or unknown.is_scalar:
        raise CannotTranslate("no script solves an equation that has another shape than its unknown")
    if degree(unfold(gap), unknown) <= 1:
        yield assigned("found", writer.call("solution", gap, unknown).text)
        yield assigned("claimed", writer.text(answer.right))
        yield "assert is_zero(found - claimed)"
        return
    both = [unfold(gap), unfold(unknown - answer.right)]
    others = sorted((each for each in answer.right.free_symbols if each.shape == unknown.shape), key=lambda s: s.name)
    other = next((each for each in others if not each.axes and all(degree(tree, each) == 1 for tree in both)), None)
    if other is None:
        raise CannotTranslate("no script solves a system that is linear in none of its symbols")
    name = writer.name(other)
    yield f"# Both equations are linear in {name}, so SymPy solves each for that."
    yield assigned("found", writer.call("solution", gap, other).text)
    yield assigned("claimed", writer.call("solution", unknown - answer.right, other).text)
    yield "assert is_zero(found - claimed)"


def _multiple(first: tuple[Expr, str], second: tuple[Expr, str], facts: list[Fact], writer: Writer) -> Iterator[str]:
    """Two relations say the same if the gap of one is a multiple of the other's, and the factor keeps the sign."""
    (found, sign), (claimed, other_sign) = first, second
    if (
        sign != other_sign
        or found.shape != claimed.shape
        or is_nought(claimed)
        or (sign != "=" and not found.is_scalar)
    ):
        raise CannotTranslate("no script checks an equivalence of unlike relations")
    yield assigned("found", writer.code(found).exact().text)
    yield assigned("claimed", writer.text(claimed))
    if facts:
        yield _listed(facts, writer)
        yield "found, claimed = using(facts, found), using(facts, claimed)"
    if sign in ("=", "!="):
        yield "ratio = sp.factor(found / claimed)" if found.is_scalar else "ratio = sp.factor(found[0] / claimed[0])"
        yield "assert sp.numer(ratio).is_nonzero and is_zero(found - ratio * claimed)"
    else:
        yield "ratio = 1 / sp.factor(sp.radsimp(sp.together(claimed / found)))"
        yield "assert sp.numer(ratio).is_positive and sp.denom(ratio).is_nonnegative"


def _only_quantity(claim: Equivalent) -> Expr | None:
    """A scalar within which all the claim's symbols occur."""
    claim = unfold(claim)
    scalars = (part for part in claim.walk() if isinstance(part, Expr) and part.is_scalar and part.free_symbols)
    return next((part for part in scalars if replaced(claim, part, ANY_NUMBER).free_symbols == {ANY_NUMBER}), None)


def replaced(tree: AnyNode, old: Expr, new: Expr) -> AnyNode:
    """With `new` for each `old` that is not under a binder of its symbols."""
    if tree == old:
        return cast(AnyNode, new)
    return tree.map(lambda child: replaced(child, old, new)) if old.free_symbols.isdisjoint(tree.binds) else tree
