"""Running a guide's entries, each only when it is asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from derive.derivation.builder import Derivation, DerivationError
from derive.derivation.conclusions import goals_of
from derive.derivation.entries import Chapter, Claim, Demo, Erratum, Form, Measurement, Quoted, Remark, Result
from derive.derivation.steps import Step, Update, weakest
from derive.judge import Judgement, Verdict, evaluate, ill_formed, judge
from derive.language.build import equal
from derive.language.definitions import Definition
from derive.language.expr import Expr, ShapeError, Statement
from derive.rederiving import Rederivation, rederive


@dataclass(frozen=True)
class WorkedResult:
    """`headlines` go on the formula sheet. `sympy` is None until `rederived` is called."""

    result: Result
    steps: tuple[Step, ...]
    headlines: tuple[Step, ...]
    conditions: tuple[Statement, ...]
    uses: tuple[str, ...]
    own_verdict: Verdict
    used_verdicts: tuple[Verdict, ...] = ()
    sympy: Rederivation | None = None

    @property
    def verdict(self) -> Verdict:
        """That of the weakest claim and the weakest result used."""
        return weakest([self.own_verdict, *self.used_verdicts])

    def resting_on(self, used: Iterable[WorkedResult]) -> WorkedResult:
        return replace(self, used_verdicts=tuple(each.verdict for each in used))

    def rederived(self) -> WorkedResult:
        """With the outcome of a SymPy script, which is written from the steps' formulas and never sees a verdict."""
        named = [headline.formula for headline in self.headlines if isinstance(headline.formula, Definition)]
        return replace(self, sympy=rederive(self.result.title, goals_of(self.steps, self.headlines), named))


@dataclass(frozen=True)
class JudgedErratum:
    """`judgement` is on `claim`, which is None where it is ill-formed. Both are None where there is nothing to run."""

    erratum: Erratum
    claim: Statement | None
    judgement: Judgement | None
    correction: Judgement | None

    @property
    def confirmed(self) -> bool:
        if self.correction and not self.correction.verdict.holds:
            return False
        if self.erratum.kind == "math":
            return self.judgement is not None and self.judgement.counterexample is not None
        return self.judgement is None or self.judgement.verdict.is_error


@dataclass(frozen=True)
class JudgedRemark:
    remark: Remark
    claim: Statement | None
    judgement: Judgement | None

    @property
    def confirmed(self) -> bool:
        return self.judgement is None or self.judgement.verdict.is_error


@dataclass(frozen=True)
class Agreement:
    """The two values as numbers or lists. `gap` is their largest difference, relative where they exceed 1."""

    label: str
    formula: Expr
    found: Any
    derived: Any
    gap: float
    tolerance: float

    @property
    def holds(self) -> bool:
        return self.gap <= self.tolerance


@dataclass(frozen=True)
class RunDemo:
    demo: Demo
    agreements: tuple[Agreement, ...]

    @property
    def confirmed(self) -> bool:
        return bool(self.agreements) and all(agreement.holds for agreement in self.agreements)


class Guide:
    """Chapters under one seed. A result is worked once, along with the results that it uses.

    `find_error` reads quoted source text as it would a user's note. The caller supplies it, as the reader is not below
    this layer.
    """

    def __init__(
        self, chapters: Sequence[Chapter], seed: int = 0, find_error: Callable[[str], Judgement | None] | None = None
    ) -> None:
        self.chapters = tuple(chapters)
        self.seed = seed
        self.find_error = find_error
        self.results = {result.id: result for chapter in chapters for result in chapter.results}
        self._worked: dict[str, WorkedResult] = {}

    def work(self, id: str) -> WorkedResult:
        if id not in self._worked:
            alone = self.work_alone(self.results[id])
            self._worked[id] = alone.resting_on(map(self.work, alone.uses))
        return self._worked[id]

    def work_alone(self, result: Result) -> WorkedResult:
        """Its verdict is that of its own claims only, until `resting_on` brings in the results that it uses."""
        derivation = Derivation(seed=self.seed, keep_going=True)
        with suppress(DerivationError):  # the step at which the engine gave up is recorded, and fails the result
            result.write(derivation)
        uses = tuple(dict.fromkeys(used for step in derivation.steps for used in step.uses))
        earlier = list(self.results)[: list(self.results).index(result.id)]
        if unknown := [used for used in uses if used not in earlier]:
            raise ValueError(f"{result.id} uses {unknown[0]}, which is not an earlier result")
        steps = tuple(derivation.steps)
        return WorkedResult(result, steps, derivation.headlines, derivation.conditions, uses, derivation.verdict)

    def judge_erratum(self, erratum: Erratum) -> JudgedErratum:
        if erratum.claim is None and isinstance(erratum.printed, Quoted) and self.find_error:
            return JudgedErratum(erratum, None, self.find_error(erratum.printed.text), None)
        claim, judgement = self._try(_printed_claim(erratum) if erratum.claim is None else erratum.claim, erratum)
        correction = None
        if erratum.claim is None and isinstance(erratum.correct, Statement):
            correction = judge(erratum.correct, erratum.assumptions, seed=self.seed)
        return JudgedErratum(erratum, claim, judgement, correction)

    def judge_remark(self, remark: Remark) -> JudgedRemark:
        return JudgedRemark(remark, *self._try(remark.claim, remark))

    def run_demo(self, demo: Demo) -> RunDemo:
        return RunDemo(demo, tuple(map(_agreement, demo.run(self.seed))))

    def _try(self, claim: Claim | None, entry: Erratum | Remark) -> tuple[Statement | None, Judgement | None]:
        if claim is None:
            return None, None
        try:
            statement = claim if isinstance(claim, Statement) else claim()
        except ShapeError as clash:
            return None, ill_formed(f"The shapes clash: {clash}.")
        return statement, judge(statement, entry.assumptions, seed=self.seed, instance=entry.instance)


def _printed_claim(erratum: Erratum) -> Statement | None:
    if isinstance(erratum.printed, Statement):
        return erratum.printed
    printed, correct = _value(erratum.printed), _value(erratum.correct)
    return None if printed is None or correct is None else equal(printed, correct)


def _value(form: Form) -> Expr | None:
    if isinstance(form, Update):
        return form.value
    if isinstance(form, Definition):
        return form.body
    return form if isinstance(form, Expr) else None


def _agreement(measurement: Measurement) -> Agreement:
    import numpy as np

    found = np.squeeze(np.asarray(measurement.found, dtype=float))
    derived = np.squeeze(np.asarray(evaluate(measurement.formula, measurement.values), dtype=float))
    gap = np.max(abs(found - derived) / np.maximum(1, abs(derived))) if found.shape == derived.shape else np.inf
    return Agreement(
        measurement.label, measurement.formula, found.tolist(), derived.tolist(), float(gap), measurement.tolerance
    )
