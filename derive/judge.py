"""The only place that makes a verdict."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from derive.language.expr import Statement, Symbol


class Verdict(StrEnum):
    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    UNDECIDED = "undecided"
    GIVEN = "given"

    @property
    def holds(self) -> bool:
        return self in (Verdict.PROVED, Verdict.CHECKED)

    @property
    def is_error(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)


@dataclass(frozen=True)
class Counterexample:
    """Plain data that JSON can hold: a number, a list for a vector, a list of rows for a matrix.

    `values` is keyed by each symbol's LaTeX name, sizes first. An arbitrary function or law is a line of text.
    """

    values: Mapping[str, Any]
    left: Any
    right: Any


@dataclass(frozen=True)
class Judgement:
    """`reason` is a sentence for a student. `conditions` are the assumptions used and the proof's side conditions."""

    verdict: Verdict
    reason: str
    conditions: tuple[Statement, ...] = ()
    counterexample: Counterexample | None = None
    trials: int = 0


def judge(
    claim: Statement,
    assumptions: Sequence[Statement] = (),
    *,
    seed: int = 0,
    instance: Mapping[Symbol, Any] | None = None,
    theorem: str | None = None,
) -> Judgement:
    """Judge a claim for all sizes.

    `instance` is a suspected counterexample, tried first. A claim that leans on a named `theorem` is at best checked.
    """
    raise NotImplementedError


def probe(claim: Statement, assumptions: Sequence[Statement] = (), *, seed: int = 0) -> bool | None:
    """A quick look at a few random points, for searches: True, False, or None where nothing could be evaluated.

    It is no verdict. Whatever a search finds goes to `judge`.
    """
    raise NotImplementedError


def given(reason: str) -> Judgement:
    return Judgement(Verdict.GIVEN, reason)


def undecided(reason: str) -> Judgement:
    return Judgement(Verdict.UNDECIDED, reason)


def ill_formed(reason: str) -> Judgement:
    return Judgement(Verdict.ILL_FORMED, reason)
