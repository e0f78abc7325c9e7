"""A derivation, written and judged one step at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias, TypeVar

from derive import prover
from derive.derivation.steps import Formula, Role, Step, Update, joined, weakest, whole_chain
from derive.judge import Verdict, given, judge, undecided
from derive.language import printing
from derive.language.build import equal, exp, gradient
from derive.language.definitions import Definition
from derive.language.expr import ONE, Comparison, Expr, Operand, Relation, Statement, Symbol, as_expr, relate
from derive.language.statements import Equivalent, Implies
from derive.prover import CannotCompute, ExponentialFamily

Uses: TypeAlias = str | Sequence[str]
Answer = TypeVar("Answer")


class DerivationError(AssertionError):
    """A step that does not hold. The message gives the step, the reason and the counterexample."""

    def __init__(self, step: Step) -> None:
        super().__init__(_failure_message(step))
        self.step = step


class Derivation:
    """Each method adds a step, and a claim is judged at once, under the assumptions made so far.

    A claim that is neither proved nor checked raises `DerivationError`. With `keep_going` it is only recorded, unless
    the engine found no answer for the next steps to use.
    """

    def __init__(self, *, seed: int = 0, keep_going: bool = False) -> None:
        self.seed = seed
        self.keep_going = keep_going
        self.steps: list[Step] = []
        self.assumptions: tuple[Statement, ...] = ()
        self._headlines: tuple[Step, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """That of the weakest claim."""
        return weakest(step.verdict for step in self.steps)

    @property
    def headlines(self) -> tuple[Step, ...]:
        """What `conclude` marked, or else the last line."""
        return self._headlines or (whole_chain(self.steps),)

    @property
    def conditions(self) -> tuple[Statement, ...]:
        """What was assumed, and what the proofs needed besides, apart from cases that are not a headline's."""
        behind = [assumption for headline in self.headlines for assumption in headline.assumptions]
        passing = {step.formula for step in self.steps if step.role is Role.SUPPOSITION} - set(behind)
        lasting = [step for step in self.steps if passing.isdisjoint(step.assumptions)]
        needed = [condition for step in lasting for condition in step.judgement.conditions]
        return tuple(dict.fromkeys([*self.assumptions, *behind, *needed]))

    def conclude(self) -> None:
        """Mark the last line, or the chain that it ends, as one of the things that the derivation set out to show."""
        self._headlines += (whole_chain(self.steps),)

    def define(self, definition: Definition, why: str = "") -> Definition:
        self._give(definition, why, Role.DEFINITION)
        return definition

    def assume(self, statement: Statement, why: str = "") -> None:
        self._give(statement, why, Role.ASSUMPTION)
        self.assumptions += (statement,)

    @contextmanager
    def supposing(self, statement: Statement, why: str = "") -> Iterator[None]:
        """Assume a statement inside a `with` block only, as for one of several cases."""
        self._give(statement, why, Role.SUPPOSITION)
        place = len(self.assumptions)
        self.assumptions += (statement,)
        try:
            yield
        finally:
            self.assumptions = self.assumptions[:place] + self.assumptions[place + 1 :]

    def update(self, target: Expr, value: Expr, why: str = "") -> None:
        """State the rule `target := value`."""
        self._give(Update(target, value), why, Role.UPDATE)

    def claim(self, statement: Statement, why: str = "", *, uses: Uses = (), theorem: str | None = None) -> None:
        """`uses` names earlier results for the reader; they are not assumed. A `theorem` makes the step `checked`."""
        __tracebackhide__ = True
        self._judge(statement, why, uses, theorem)

    def equal(
        self, left: Operand, right: Operand, why: str = "", *, uses: Uses = (), theorem: str | None = None
    ) -> None:
        """Start a chain."""
        __tracebackhide__ = True
        self._judge(equal(left, right), why, uses, theorem)

    def then(self, right: Operand, why: str = "", *, uses: Uses = (), theorem: str | None = None) -> None:
        """Continue the chain with `= right`."""
        __tracebackhide__ = True
        self._judge(self._link("=", right), why, uses, theorem, continues=True)

    def at_most(self, right: Operand, why: str = "", *, uses: Uses = (), theorem: str | None = None) -> None:
        """Continue the chain with `≤ right`."""
        __tracebackhide__ = True
        self._judge(self._link("<=", right), why, uses, theorem, continues=True)

    def at_least(self, right: Operand, why: str = "", *, uses: Uses = (), theorem: str | None = None) -> None:
        """Continue the chain with `≥ right`."""
        __tracebackhide__ = True
        self._judge(self._link(">=", right), why, uses, theorem, continues=True)

    def differentiate(self, function: Expr, by: Expr, why: str = "", *, uses: Uses = ()) -> Expr:
        """Have the engine compute a derivative. Its answer is judged like any claim, and starts a chain."""
        __tracebackhide__ = True
        derivative = gradient(function, by)
        found = self._compute(derivative, why, lambda: prover.differentiate(function, by, self.assumptions))
        self._judge(equal(derivative, found), why, uses, computed=True)
        return found

    def solve(self, equation: Relation, unknown: Symbol, why: str = "", *, uses: Uses = (), only: bool = True) -> Expr:
        """Have the engine solve an equation. The step claims that this is a solution and, with `only`, the only one."""
        __tracebackhide__ = True
        found = self._compute(unknown, why, lambda: prover.solve(equation, unknown, self.assumptions))
        solved = equal(unknown, found)
        self._judge(Equivalent(equation, solved) if only else Implies(solved, equation), why, uses, computed=True)
        return found

    def simplify(self, expr: Expr, why: str = "", *, uses: Uses = ()) -> Expr:
        """Have the engine multiply out and cancel. Where `expr` ends a chain, the chain goes on."""
        __tracebackhide__ = True
        found = self._compute(expr, why, lambda: prover.simplify(expr, self.assumptions))
        self._judge(equal(expr, found), why, uses, continues=self._ends_with(expr), computed=True)
        return found

    def exponential_family(self, density: Expr, y: Symbol, why: str = "", *, uses: Uses = ()) -> ExponentialFamily:
        """Have the engine read η, T, a and b off a density. The step claims that it is b exp(ηᵀT − a)."""
        __tracebackhide__ = True
        parts = self._compute(density, why, lambda: prover.exponential_family(density, y, self.assumptions))
        natural = parts.natural if parts.natural.is_scalar else parts.natural.T
        form = exp(natural * parts.statistic - parts.log_partition)
        form = form if parts.base == ONE else parts.base * form
        self._judge(equal(density, form), why, uses, continues=self._ends_with(density), computed=True)
        return parts

    def compare(self, found: Expr, textbook: Operand, why: str = "", *, uses: Uses = ()) -> None:
        """Claim that the engine's answer is the expected one. Where both are written alike, no step is needed."""
        __tracebackhide__ = True
        self._judge(equal(found, textbook), why, uses, continues=self._ends_with(found))
        if self.steps[-1].verdict is Verdict.PROVED and printing.latex(found) == printing.latex(as_expr(textbook)):
            self.steps.pop()

    def _give(self, formula: Formula, why: str, role: Role) -> None:
        if isinstance(formula, bool):
            raise TypeError("an assumption is a statement such as equal(a, b); `a == b` compares spellings")
        self.steps.append(Step(formula, why, given(f"This {role} has nothing to check."), role, self.assumptions))

    def _ends_with(self, expr: Expr) -> bool:
        last = self.steps[-1].formula if self.steps and self.steps[-1].role is Role.CLAIM else None
        return isinstance(last, Relation) and last.right == expr

    def _link(self, comparison: Comparison, right: Operand) -> Relation:
        chain = whole_chain(self.steps) if self.steps else None
        if chain is None or chain.role is not Role.CLAIM or not isinstance(chain.formula, Relation):
            raise ValueError("there is no chain to continue: start one with equal(left, right)")
        if joined(chain.formula.comparison, comparison) is None:
            raise ValueError(f"a chain of {chain.formula.comparison} cannot go on with {comparison}")
        return relate(comparison, chain.formula.right, right)

    def _judge(self, claim: Statement, why: str, uses: Uses, theorem: str | None = None, **marks: Any) -> None:
        __tracebackhide__ = True
        if not isinstance(claim, Statement):
            raise TypeError("a claim is a statement such as equal(a, b) or a <= b; `a == b` compares spellings")
        judgement = judge(claim, self.assumptions, seed=self.seed, theorem=theorem)
        used = (uses,) if isinstance(uses, str) else tuple(uses)
        step = replace(Step(claim, why, judgement, assumptions=self.assumptions, uses=used, theorem=theorem), **marks)
        self.steps.append(step)
        if step.fails and not self.keep_going:
            raise DerivationError(step)

    def _compute(self, sought: Expr, why: str, compute: Callable[[], Answer]) -> Answer:
        __tracebackhide__ = True
        try:
            return compute()
        except CannotCompute as failure:
            question = equal(sought, Symbol("?", sought.shape))
            judgement = undecided(f"The engine found no answer: {failure}.")
            self.steps.append(Step(question, why, judgement, assumptions=self.assumptions, computed=True))
            raise DerivationError(self.steps[-1]) from None


def _failure_message(step: Step) -> str:
    assert isinstance(step.formula, Statement)
    lines = [f"{step.verdict}: {printing.text(step.formula)}", step.judgement.reason]
    if example := step.judgement.counterexample:
        values = ", ".join(f"{name} = {value}" for name, value in example.values.items())
        lines += [f"counterexample: {values}", f"left side:  {example.left}", f"right side: {example.right}"]
    return "\n  ".join(lines)
