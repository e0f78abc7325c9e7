"""Imported first by the APIs that work in the user's own process, where their `numeric.py` would be run for ours."""

from importlib.util import find_spec
from pathlib import Path

_found = find_spec("numeric")
if _found and _found.origin and Path(_found.origin).resolve().parent != Path(__file__).resolve().parents[1] / "numeric":
    raise ImportError(f"{_found.origin} hides the package `numeric`, which derive needs: give it another name")
