"""Notes whose last step does not follow, each close to one that a rule or a custom of the reader does confirm."""

from pathlib import Path

import pytest

from derive.reader.check import check_document
from derive.reader.source import read_text
from tests.marking import some_or_all

NOTES = (Path(__file__).parent / "false_steps.txt").read_text("utf-8").split("\n----\n")


@pytest.mark.parametrize("number", some_or_all(range(len(NOTES)), range(0, len(NOTES), 25)))
def test_its_last_step_is_not_confirmed(number):
    *_, last = check_document(read_text(NOTES[number]))
    assert not last.judgement.verdict.holds, NOTES[number]
