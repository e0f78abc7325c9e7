"""Conditions in force: constraints, the case under discussion, and the equation that is being solved."""

from __future__ import annotations

from collections.abc import Collection

from derive.reader.links.evidence import is_operator
from derive.reader.meaning.algebra import COMPARISONS
from derive.reader.meaning.claims import Link
from derive.reader.meaning.scope import ATTENTION, Condition, Scope, without_hat
from derive.reader.reading import Reading
from derive.reader.syntax.phrase import Phrase
from derive.reader.syntax.tree import number

CONSTRAINTS = "the constraints above"
_CASE_REACH = 900  # characters
_SOLVING_REACH = 900
_MOST_PREMISES = 3
_INTEGERS = frozenset("ijklmnN")


def impose(scope: Scope, left: Phrase, comparison: str, right: Phrase, *, premise: bool) -> Condition | None:
    if comparison not in COMPARISONS or not (left.tree and right.tree):
        return None
    condition = Condition(left, comparison, right, scope.now, premise and comparison == "=")
    scope.conditions.append(condition)
    return condition


def is_solvable(right: Phrase, is_stationary: bool) -> bool:
    """An equation to be solved, as opposed to a constraint such as uᵀu = 1, which also bears on identities."""
    is_constraint = right.tree is not None and not right.tree.letters - {"I", r"\mathbf{0}"}
    return is_stationary or not is_constraint


def note_derivative(scope: Scope, result: Phrase) -> None:
    scope.derivatives.append(Condition(result, "=", Phrase.fixed(number(0)), scope.now, premise=True))


def set_to_zero(scope: Scope) -> None:
    """The prose sets the last derivatives to zero, without writing it."""
    for derivative in scope.derivatives:
        if derivative.moment.is_fresh(scope.now, 2 * _SOLVING_REACH) or derivative is scope.derivatives[-1]:
            derivative.moment = scope.now
            scope.conditions.append(derivative)
    scope.derivatives.clear()


def _letters(scope: Scope, *phrases: Phrase) -> frozenset[str]:
    reached = scope.reached_letters(*(phrase.tree for phrase in phrases if phrase.tree))
    return frozenset(map(without_hat, reached))


def _current(scope: Scope) -> list[Condition]:
    """The latest first."""
    return [
        condition
        for condition in reversed(scope.conditions)
        if condition.moment.is_fresh(scope.now, _CASE_REACH)
        or (not condition.case and condition.moment.is_fresh(scope.now, 2 * ATTENTION))
    ]


def in_force(
    scope: Scope, left: Phrase, right: Phrase, *, is_first: bool, is_equality: bool
) -> tuple[tuple[str, tuple[Condition, ...]], ...]:
    """The sets of conditions that a link may rest on, each with the words that name it."""
    if not scope.conditions:
        return ()
    letters = _letters(scope, left, right)
    related = [
        condition
        for condition in _current(scope)
        if (own := _letters(scope, condition.left, condition.right))
        & letters - (frozenset() if condition.case else _INTEGERS)
        if own - {"I", r"\mathbf{0}"} - _INTEGERS <= letters or condition.premise or len(own & letters - _INTEGERS) > 1
    ]
    cases = [condition for condition in related if condition.case and condition.moment == related[0].moment]
    constraints = [condition for condition in related if not condition.premise and not condition.case]
    constraints = [constraint for constraint in constraints if constraint.comparison == "=" or not is_equality][:4]
    # A gradient that is being worked out is not yet zero: any multiple of it would pass.
    is_equation = is_first and not (is_operator(left.tree) and right.tree is not None and right.tree.letters)
    premises = [condition for condition in related if condition.premise][:_MOST_PREMISES]
    premises = [premise for premise in premises if is_equation or (is_first and premise.is_implicit)]
    groups = [
        ("the case under discussion", cases[-1:] if len(cases) < 2 else cases[:1]),
        (CONSTRAINTS, constraints),
    ]
    groups += [("the last constraint above", constraints[:1])] if len(constraints) > 1 else []
    groups += [
        (("the equation before it", "an earlier equation", "a still earlier equation")[at], [premise])
        for at, premise in enumerate(premises)
    ]
    sound = [premise for premise in premises if not premise.wrong]
    groups += [("the earlier equations together", sound)] if len(sound) > 1 else []
    return tuple((words, tuple(group)) for words, group in groups if group)


def was_used(reading: Reading, link: Link) -> bool:
    taken = {part.words for part in reading.taken}
    return any(words in taken and group[0].premise for words, group in link.conditions)


def solves_for(scope: Scope, names: Collection[str]) -> bool:
    premises = [condition for condition in _current(scope) if condition.premise][:_MOST_PREMISES]
    return any(not _letters(scope, premise.left, premise.right).isdisjoint(names) for premise in premises)


def is_solving(scope: Scope, left: Phrase, right: Phrase) -> bool:
    """Whether the equation comes straight after a premise, and brings in no new symbol."""
    last = next(iter(_current(scope)), None)
    if last is None or not last.premise or not last.moment.is_fresh(scope.now, _SOLVING_REACH):
        return False
    own = frozenset(
        map(without_hat, frozenset().union(*(side.tree.free_letters for side in (left, right) if side.tree)))
    )
    return own - _INTEGERS - {"I"} <= _letters(scope, last.left, last.right)
