"""What a reader needs beside a result's headlines, and beside its steps, to take them in at a glance."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from derive.derivation import Role, Step, WorkedResult
from derive.language.expr import Statement


def provisos(worked: WorkedResult) -> list[Statement]:
    """The result's conditions, less those that are assumed only after the headlines have been shown."""
    last = worked.headlines[-1]
    assumed = {step.formula for step in worked.steps if step.role is Role.ASSUMPTION}
    late = assumed - set(last.assumptions) if last.role is Role.CLAIM else set()
    return [condition for condition in worked.conditions if condition not in late]


class Line(NamedTuple):
    """A step within `depth` cases, the innermost of which it `opens`."""

    step: Step
    depth: int
    opens: bool


def lines(worked: WorkedResult) -> list[Line]:
    """Suppositions that follow one another and end together make one case."""
    cases: list[range] = []
    for place, step in enumerate(worked.steps):
        if step.role is Role.SUPPOSITION:
            end = _end_of_case(worked.steps, place)
            if not (cases and cases[-1].stop == end and worked.steps[place - 1].role is Role.SUPPOSITION):
                cases.append(range(place, end))
    return [
        Line(step, sum(place in case for case in cases), any(place == case.start for case in cases))
        for place, step in enumerate(worked.steps)
    ]


def _end_of_case(steps: Sequence[Step], start: int) -> int:
    supposition = steps[start]
    later = range(start + 1, len(steps))
    earlier = len(supposition.assumptions)
    return next((place for place in later if supposition.formula not in steps[place].assumptions[earlier:]), len(steps))
