"""The two pages on writing derivations."""

import re
import runpy
from pathlib import Path

import pytest

from derive import api

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["api.md", "adding-a-result.md"])
def test_each_example_runs_on_its_own(page, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert examples
    for example in examples:
        (tmp_path / "example.py").write_text(example, "utf-8")
        runpy.run_path(str(tmp_path / "example.py"))


def test_every_public_function_is_in_the_manual():
    named = set(re.findall(r"\w+", (DOCS / "api.md").read_text("utf-8")))
    assert [name for name in api.__all__ if name.islower() and name not in named] == []
