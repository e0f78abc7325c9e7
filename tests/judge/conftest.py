import pytest

import derive.judge
from derive.prover import Unproved


@pytest.fixture
def no_prover(monkeypatch):
    """The numbers alone must tell each claim from its false twin."""
    monkeypatch.setattr(derive.judge, "prove", lambda claim, assumptions: Unproved("switched off"))
    monkeypatch.setattr(derive.judge, "by_antiderivatives", lambda *_: None)
    monkeypatch.setattr(derive.judge, "by_telescoping", lambda *_: None)
