from functools import cache

import pytest

from derive.prover import prove

_prove_once = cache(prove)


@pytest.fixture(autouse=True)
def shared_proofs(monkeypatch):
    """The prover never sees the seed, so one proof of a step serves every test and every seed."""
    monkeypatch.setattr("derive.judge.prove", _prove_once)
