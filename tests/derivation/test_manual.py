"""The page on writing derivations names the whole API."""

import re
from pathlib import Path

from derive import api

DOCS = Path(__file__).parents[2] / "docs"


def test_every_public_function_is_in_the_manual():
    named = set(re.findall(r"\w+", (DOCS / "api.md").read_text("utf-8")))
    assert [name for name in api.__all__ if name.islower() and name not in named] == []
