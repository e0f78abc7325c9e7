"""One line of a derivation, and what can be said of several."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

from derive.judge import Judgement, Verdict
from derive.language.definitions import Definition
from derive.language.expr import Comparison, Expr, Operand, Relation, Statement, Symbol, as_expr, common_shape

WEAKEST_FIRST = (Verdict.ILL_FORMED, Verdict.REFUTED, Verdict.UNDECIDED, Verdict.CHECKED, Verdict.PROVED)


@dataclass(frozen=True)
class Update:
    """The rule `target := value` of an iteration."""

    target: Expr
    value: Expr

    def __post_init__(self) -> None:
        common_shape("exchange", self.target, self.value)


Formula: TypeAlias = Statement | Definition | Update


class Role(StrEnum):
    CLAIM = "claim"
    DEFINITION = "definition"
    ASSUMPTION = "assumption"  # in force to the end of the derivation
    SUPPOSITION = "supposition"  # in force for a few steps, whose `assumptions` show it
    UPDATE = "update"


@dataclass(frozen=True)
class Step:
    """`formula` is the very object that was judged; only a claim has a verdict other than `given`.

    `judge(formula, assumptions, theorem=theorem)` judges a claim again. A step that `continues` a chain is a relation
    whose left side is the right side of the step before, so a report need not repeat it. `computed` says that the
    engine found the answer, and the author did not type it.
    """

    formula: Formula
    reason: str
    judgement: Judgement
    role: Role = Role.CLAIM
    assumptions: tuple[Statement, ...] = ()
    continues: bool = False
    computed: bool = False
    uses: tuple[str, ...] = ()
    theorem: str | None = None

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def fails(self) -> bool:
        return self.role is Role.CLAIM and not self.verdict.holds


def named(template: str, body: Operand, *parameters: Symbol) -> Definition:
    """A name for `body`: after `J = named("J(#1)", ..., theta)`, `J(v)` prints as J(v) and means the body at v."""
    return Definition(template, parameters, as_expr(body))


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """`given` lowers nothing, and with nothing else there is nothing that holds."""
    judged = [verdict for verdict in verdicts if verdict is not Verdict.GIVEN]
    return min(judged, key=WEAKEST_FIRST.index, default=Verdict.UNDECIDED)


def joined(first: Comparison, second: Comparison) -> Comparison | None:
    """What `a first b` and `b second c` say of a and c, if anything."""
    both = {first, second} - {"="}
    if "=" in (first, second):
        return both.pop() if both else "="
    if both <= {"<", "<="}:
        return "<" if "<" in both else "<="
    if both <= {">", ">="}:
        return ">" if ">" in both else ">="
    return None


def whole_chain(steps: Sequence[Step]) -> Step:
    """The last step; where it ends a chain, the chain's two ends, as strong as its weakest link."""
    last = steps[-1]
    if not last.continues:
        return last
    before = whole_chain(steps[:-1])
    head, tail = before.formula, last.formula
    assert isinstance(head, Relation) and isinstance(tail, Relation)
    comparison = joined(head.comparison, tail.comparison)
    assert comparison is not None
    judgement = min(last.judgement, before.judgement, key=lambda link: WEAKEST_FIRST.index(link.verdict))
    conditions = tuple(dict.fromkeys(before.judgement.conditions + last.judgement.conditions))
    return replace(
        last,
        formula=Relation(comparison, head.left, tail.right),
        judgement=replace(judgement, conditions=conditions),
        assumptions=tuple(dict.fromkeys(before.assumptions + last.assumptions)),
        continues=False,
    )
