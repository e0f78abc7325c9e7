"""The limits that the manual states are the ones in force."""

import re
from pathlib import Path

from derive import limits


def test_the_manual_states_every_limit():
    manual = (Path(__file__).parents[1] / "docs" / "limits.md").read_text("utf-8")
    stated = {name: int(value.replace(",", "")) for name, value in re.findall(r"\| `(\w+)` \| ([\d,]+) \|", manual)}
    assert stated == {name: value for name, value in vars(limits).items() if isinstance(value, int)}
