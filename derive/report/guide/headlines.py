"""What a reader needs beside a result's headlines, and beside its steps, to take them in at a glance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive.derivation import Chapter, Formula, Role, Step, Update, WorkedResult
from derive.language.definitions import Call, Definition
from derive.language.expr import Statement
from derive.report.guide.formulas import symbol_name

MOST_NAMES = 4  # more would repeat the derivation


def provisos(worked: WorkedResult) -> list[Statement]:
    """The result's conditions, less those that are assumed only after the headlines have been shown."""
    last = worked.headlines[-1]
    assumed = {step.formula for step in worked.steps if step.role is Role.ASSUMPTION}
    late = assumed - set(last.assumptions) if last.role is Role.CLAIM else set()
    return [condition for condition in worked.conditions if condition not in late]


def glossary(worked: WorkedResult, chapter: Chapter) -> list[Definition]:
    """The names in the headlines that this derivation defines and the chapter's symbol table does not explain."""
    explained = set(map(symbol_name, chapter.symbols))
    defined = [step.formula for step in worked.steps if isinstance(step.formula, Definition)]
    shown = [headline.formula for headline in worked.headlines]
    local = [definition for definition in defined if symbol_name(definition) not in explained]
    found = [definition for definition in needed(local, shown) if definition not in shown]
    return found if len(found) <= MOST_NAMES else []


def needed(definitions: Sequence[Definition], formulas: Sequence[Formula]) -> list[Definition]:
    """Those definitions that the formulas name, directly or through a later one of them."""
    names = {name for formula in formulas for name in _names_in(formula)}
    for definition in reversed(definitions):
        if definition in names:
            names |= set(_names_in(definition))
    return [definition for definition in definitions if definition in names]


def _names_in(formula: Formula) -> Iterator[Definition]:
    tree = (
        formula.body if isinstance(formula, Definition) else formula.value if isinstance(formula, Update) else formula
    )
    return (part.definition for part in tree.walk() if isinstance(part, Call))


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
