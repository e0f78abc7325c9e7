"""The logic of claims: taking a statement apart, and choosing among direct proof, cases and induction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice

from derive.language import build
from derive.language.calculus import Derivative
from derive.language.definitions import fresh, substitute
from derive.language.expr import ZERO, Expr, Kind, Member, Number, Relation, Statement, Symbol
from derive.language.matrices import Apply, Cases, Diag, Identity, Indicator
from derive.language.node import Node
from derive.language.statements import All, Equivalent, ForEach, Implies, Property
from derive.prover import trees
from derive.prover.budget import (
    CASE_SPLITS,
    EXPLICIT_SIZE,
    GLANCE_WORK,
    TACTIC_WORK,
    Budget,
    Contradiction,
    OutOfWork,
    Unsupported,
)
from derive.prover.citing import Law
from derive.prover.forms.facts import LOCAL
from derive.prover.lowering import assuming
from derive.prover.outcome import Proof, Unproved
from derive.prover.tactics import binomial, classical, curvature, decay, induction, logarithms, places, termwise
from derive.prover.tactics.attempt import Attempt, Found, Task
from derive.prover.tactics.closing import Closing
from derive.prover.tactics.termwise import Part

NO_PROOF = "the two sides do not reduce to the same form"
TOO_LARGE = "the step is too large to expand"
BY_CASES = "taking each case in turn"


def prove(claim: Statement, assumptions: Sequence[Statement] = ()) -> Proof | Unproved:
    """Prove a claim for all sizes, wherever its expressions are defined."""
    try:
        task = Task(claim, tuple(assuming.relevant(claim, assumptions)))
        found = _without_implied_conditions(task, _statement(task, Budget()))
        _require_possible(task, found.conditions)
    except Unsupported as error:
        return Unproved(str(error))
    except (OutOfWork, RecursionError):
        return Unproved(TOO_LARGE)
    used = [assumptions[place] for place in sorted(found.used) if place != LOCAL]
    return Proof(tuple(dict.fromkeys([*used, *found.conditions])), found.method, found.laws)


def _without_implied_conditions(task: Task, found: Found) -> Found:
    """A proof that leaves a name unopened cannot see that the assumptions make it positive."""
    used, kept = set(found.used), []
    for condition in found.conditions:
        shown = None
        with suppress(Unsupported, OutOfWork):
            if task.assumptions:
                shown = Attempt(Task(condition, task.assumptions), Budget(GLANCE_WORK)).run()
        if shown and not shown.conditions:
            used |= shown.used
        else:
            kept.append(condition)
    return found._replace(used=frozenset(used), conditions=tuple(kept))


def _require_possible(task: Task, conditions: Sequence[Statement]) -> None:
    """A condition that is harmless for one term, as i + 1 ≤ m is, may be impossible for all of them together."""
    if any(isinstance(condition, ForEach) for condition in conditions):
        given = tuple((part, frozenset({LOCAL})) for condition in conditions for part in assuming.split(condition))
        with suppress(OutOfWork):  # the judge still wants data that meets them
            Attempt(Task(task.claim, (*task.assumptions, *given)), Budget(GLANCE_WORK)).start()


def _statement(task: Task, budget: Budget) -> Found:
    match task.claim:
        case All(statements):
            return _together(_statement(replace(task, claim=part), budget) for part in statements)
        case Equivalent(left, right):
            ways = (Implies(left, right), Implies(right, left))
            return _together(_statement(replace(task, claim=way), budget) for way in ways)
        case Implies(premise, conclusion):
            return _statement(replace(task, claim=conclusion, premises=(*task.premises, premise)), budget)
        case ForEach(body, variable):
            return _for_each(task, body, variable, budget)
    return _simple(task, budget)


def _together(proofs: Iterable[Found], method: str | None = None) -> Found:
    found = list(proofs)
    conditions = tuple(dict.fromkeys(condition for own in found for condition in own.conditions))
    laws = tuple(dict.fromkeys(law for own in found for law in own.laws))
    last = found[-1].method if found else "there being nothing to show"
    return Found(frozenset().union(*(own.used for own in found)), conditions, method or last, laws)


def _for_each(task: Task, body: Statement, variable: Symbol, budget: Budget) -> Found:
    others = frozenset().union(*(own.free_symbols for own in task.given))
    if variable in others:
        renamed = fresh(variable, {symbol.name for symbol in others | body.free_symbols})
        body, variable = substitute(body, {variable: renamed}), renamed
    found = _statement(replace(task, claim=body), budget)
    conditions = (ForEach(own, variable) if variable in own.free_symbols else own for own in found.conditions)
    return found._replace(conditions=tuple(conditions))


def _simple(task: Task, budget: Budget) -> Found:
    """Cheap attempts that leave the assumptions out or the names unopened, and then the full one."""
    if task.assumptions and not task.premises:
        with budget.at_most(GLANCE_WORK):
            if found := Attempt(Task(task.claim, ()), budget).run(quick=True):
                return found
    with budget.at_most(GLANCE_WORK):
        closing = Closing(task.free_symbols)
        claim, *premises = map(closing.closed, (task.claim, *task.premises))
        if closing.symbols and isinstance(claim, Relation | Property):
            closed = Task(
                claim, tuple((closing.closed(own), sources) for own, sources in task.assumptions), (*premises,)
            )
            if not any(_cannot_cancel(symbol, closed) for symbol in closing.symbols.values()):
                return _in_parts([Part(closed, closing.reopened)], budget, CASE_SPLITS)
    return _thorough(task, budget, CASE_SPLITS)


def _cannot_cancel(symbol: Symbol, task: Task) -> bool:
    """Whether nothing is known of the symbol, and it stands in one place of an equation."""
    match task.claim:
        case Relation("=", left, right) if symbol in left.free_symbols ^ right.free_symbols:
            places = sum(part.children.count(symbol) for part in trees.parts(task.claim))
            return places == 1 and not any(symbol in own.free_symbols for own in task.given)
    return False


def _thorough(task: Task, budget: Budget, splits: int, *, is_case: bool = False) -> Found:
    reason = NO_PROOF
    attempt = Attempt(task, budget)
    for explicit in (False, True):
        if explicit and not attempt.space.has_small_sizes:
            break
        attempt = Attempt(task, budget, explicit=True) if explicit else attempt
        try:
            if found := attempt.run():
                return _without_generic(task, attempt, found, budget, 0 if is_case else splits)
        except Contradiction:
            if not is_case:
                raise
            return Found(frozenset(attempt.space.facts.used | attempt.context.contradicting), (), "")
        except Unsupported as error:
            reason = str(error)
    settled = attempt.context.own
    if isinstance(task.claim, Relation | Property) and reason == NO_PROOF:
        with budget.at_most(2 * TACTIC_WORK):
            if found := classical.with_lemmas(task, settled, budget):
                return found
    for plan, method in _plans(task) if splits and not is_case else ():
        with budget.at_most(TACTIC_WORK):
            return _by_plan(plan, method, settled, budget, splits)
    if splits == CASE_SPLITS:
        with budget.at_most(TACTIC_WORK):
            if found := induction.by_induction(task, budget):
                return found
    for cases in islice(_ways_to_split(task), 1 if splits else 0):
        with budget.at_most(TACTIC_WORK):
            return _by_cases(task, cases, settled, budget, splits - 1)
    raise Unsupported(reason)


def _without_generic(task: Task, attempt: Attempt, found: Found, budget: Budget, splits: int) -> Found:
    """Powers that only our rules need to be of a nonzero base may cancel as they are written."""
    for plan, method in binomial.plans(task) if attempt.context.generic and splits else ():
        with budget.at_most(TACTIC_WORK):
            return _by_plan(plan, method, attempt.context.own, budget, splits)
    return found


def _by_plan(plan: list[Part], method: str, settled: Sequence[Statement], budget: Budget, splits: int) -> Found:
    """A plan may have cancelled a part of the claim, whose `settled` conditions must outlive it."""
    found = _in_parts(plan, budget, splits - 1, method)
    kept = () if method == termwise.TERM_BY_TERM else settled
    return found._replace(conditions=tuple(dict.fromkeys((*kept, *found.conditions))))


def _plans(task: Task) -> Iterator[tuple[list[Part], str]]:
    """Ways to replace a claim by smaller ones that together imply it, each with its name."""
    yield from binomial.plans(task)
    yield from ((plan, places.BY_PLACES) for plan in places.plans(task))
    yield from ((plan, termwise.TERM_BY_TERM) for plan in termwise.plans(task))
    yield from ((plan, curvature.BY_CURVATURE) for plan in curvature.plans(task))
    yield from ((plan, logarithms.BY_EXPONENTIALS) for plan in logarithms.plans(task))
    yield from ((plan, decay.BY_DECAY) for plan in decay.plans(task))


def _in_parts(parts: Sequence[Part], budget: Budget, splits: int, method: str | None = None) -> Found:
    proofs = ((_thorough(task, budget, splits), close) for task, close in parts)
    return _together(
        (found._replace(conditions=tuple(map(close, found.conditions))) for found, close in proofs), method
    )


def _by_cases(
    task: Task, cases: Sequence[Statement], settled: Sequence[Statement], budget: Budget, splits: int
) -> Found:
    """A case that contradicts the assumptions, or the claim's `settled` conditions, has nothing to show."""
    proofs = [Found(frozenset(), tuple(settled), "", (Law.CASES,))]
    for case in cases:
        given = tuple((statement, frozenset({LOCAL})) for statement in (*settled, case))
        found = _thorough(replace(task, assumptions=(*given, *task.assumptions)), budget, splits, is_case=True)
        proofs.append(found._replace(conditions=tuple(Implies(case, own) for own in found.conditions)))
    if not any(found.method for found in proofs):
        raise Contradiction("its conditions cannot all hold")
    return _together(proofs, BY_CASES)


def _ways_to_split(task: Task) -> Iterator[list[Statement]]:
    taken = [statement for statement, _ in task.assumptions]
    for cases in _all_splits(task.claim):
        if not any(case in taken for case in cases):
            yield cases


def _all_splits(claim: Statement) -> Iterator[list[Statement]]:
    indices = [s for s in trees.in_order(claim.free_symbols) if s.kind is Kind.INDEX and s.is_scalar and not s.axes]
    for index in indices:
        if isinstance(index.upto, Number) and index.upto.value <= EXPLICIT_SIZE:
            yield [build.equal(index, value + 1) for value in range(int(index.upto.value))]
    everything = list(trees.parts(claim, bound=False))
    for part in reversed(everything):
        for left, right, ordered in _comparisons(part):
            if left.is_scalar and right.is_scalar:
                yield [
                    build.equal(left, right),
                    *([left < right, left > right] if ordered else [build.unequal(left, right)]),
                ]
    labels = [part for part in everything if isinstance(part, Member) and part.family.kind is Kind.INDEX]
    if any(isinstance(part, Derivative | Identity | Diag) for part in trees.parts(claim)):
        for first, second in combinations([*indices, *labels], 2):
            if first.is_scalar and second.is_scalar and _upto(first) == _upto(second):
                yield [build.equal(first, second), build.unequal(first, second)]


def _upto(index: Expr) -> Expr | None:
    return index.family.upto if isinstance(index, Member) else index.upto if isinstance(index, Symbol) else None


def _comparisons(part: Node) -> Iterator[tuple[Expr, Expr, bool]]:
    match part:
        case Indicator(condition):
            conditions = [condition]
        case Cases(branches):
            conditions = [condition for _, condition in branches]
        case Apply("abs" | "sign", (argument,)):
            conditions = [argument > ZERO] if argument.is_scalar else []
        case Apply("max" | "min", (left, right)) if left.shape == right.shape:
            conditions = [left > right]
        case _:
            return
    for relation in (own for condition in conditions for own in assuming.split(condition)):
        if isinstance(relation, Relation):
            yield relation.left, relation.right, relation.comparison not in ("=", "!=")
