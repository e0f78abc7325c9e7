"""What a reader needs beside a result's headline, and beside its steps, to take them in at a glance."""

from __future__ import annotations

from collections.abc import Iterator

from derive.derivation import Chapter, Formula, Role, Step, Update, WorkedResult
from derive.language.definitions import Call, Definition
from derive.language.expr import Statement
from derive.report.guide.formulas import symbol_name

MOST_NAMES = 4  # more would repeat the derivation


def provisos(worked: WorkedResult) -> list[Statement]:
    """The result's conditions, less those that are assumed only after the headline has been shown."""
    assumed = {step.formula for step in worked.steps if step.role is Role.ASSUMPTION}
    late = assumed - set(worked.headline.assumptions) if worked.headline.role is Role.CLAIM else set()
    return [condition for condition in worked.conditions if condition not in late]


def glossary(worked: WorkedResult, chapter: Chapter) -> list[Definition]:
    """The names in the headline that this derivation defines and the chapter's symbol table does not explain."""
    explained = set(map(symbol_name, chapter.symbols))
    defined = [step.formula for step in worked.steps if isinstance(step.formula, Definition)]
    local = [definition for definition in defined if symbol_name(definition) not in explained]
    needed = set(_names_in(worked.headline.formula))
    for definition in reversed(local):
        if definition in needed:
            needed |= set(_names_in(definition))
    found = [definition for definition in local if definition in needed]
    return found if len(found) <= MOST_NAMES else []


def _names_in(formula: Formula) -> Iterator[Definition]:
    tree = (
        formula.body if isinstance(formula, Definition) else formula.value if isinstance(formula, Update) else formula
    )
    return (part.definition for part in tree.walk() if isinstance(part, Call))


def cases(step: Step, worked: WorkedResult) -> int:
    """How many suppositions are in force at a step, its own included."""
    supposed = {each.formula for each in worked.steps if each.role is Role.SUPPOSITION}
    assumed = {each.formula for each in worked.steps if each.role is Role.ASSUMPTION}
    return sum(each in supposed - assumed for each in step.assumptions) + (step.role is Role.SUPPOSITION)
