"""The notes in `examples` are confirmed from end to end, and a slip in any of their steps is caught."""

import re
from functools import cache
from pathlib import Path

import pytest

from derive.reader.check import check_document
from derive.reader.outline.roles import Role
from derive.reader.source import read_text
from tests.marking import some_or_all

PATHS = sorted((Path(__file__).parents[2] / "examples").glob("*.md"))
# The steps that such a slip leaves true: a bound only gets looser, twice 0 is 0, and -b is a baseline too.
STILL_TRUE = {"gradient-descent": {0}, "pca": {3}, "policy-gradient": {3, 4, 6}}
LAID_DOWN = ("A declaration.", Role.DEFINITION.value, Role.CONDITION.value)
_SIGN = re.compile(r" [+-] ")


@cache
def steps(text):
    """All but what is only laid down. A claim that was tried and then taken as given is a step."""
    return [found for found in check_document(read_text(text)) if found.judgement.reason not in LAID_DOWN]


def with_slip(side):
    """Another sign if it has one, or else another factor."""
    if sign := _SIGN.search(side):
        return side[: sign.start()] + {" + ": " - ", " - ": " + "}[sign[0]] + side[sign.end() :]
    return "1" if side == "0" else f"2 {side}"


@pytest.mark.parametrize("path", some_or_all(PATHS, PATHS[::3]), ids=lambda path: path.stem)
def test_every_step_is_confirmed(path):
    found = steps(path.read_text("utf-8"))
    assert len(found) > 3
    assert [finding.judgement.reason for finding in found if not finding.judgement.verdict.holds] == []


@pytest.mark.exhaustive
@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_slip_in_any_step_is_an_error(path):
    text = path.read_text("utf-8")
    for number, (start, end) in enumerate(step.span for step in steps(text)):
        rest = text[end:].partition("\n\n")[0]  # what follows its paragraph only costs time
        wrong = [found for found in steps(text[:start] + with_slip(text[start:end]) + rest) if found.span.end > start]
        is_still_true = number in STILL_TRUE.get(path.stem, ())
        assert wrong[0].judgement.verdict.holds if is_still_true else wrong[0].severity == "error", number
