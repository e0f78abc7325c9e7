"""Your NumPy code against a formula, for tests and notebooks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from derive import shadowing  # noqa: F401
from derive.errors import CannotRun
from derive.testing.comparison import Comparison, Mismatch
from derive.testing.target import Target

__all__ = ["CannotRun", "Mismatch", "assert_matches"]


def assert_matches(
    code: Callable[..., Any],
    formula: str,
    *,
    wrt: str | Sequence[str] | None = None,
    let: str | Iterable[str] = (),
    names: Mapping[str, str] | None = None,
    rtol: float | None = None,
    seed: int = 0,
) -> None:
    """Raise `Mismatch`, with the smallest case found, unless `code` computes the formula or its gradient by `wrt`.

    For a list of `wrt`, the code returns a gradient for each. `let` declares or defines symbols, as for `derive diff`.
    Parameters are matched to symbols by name, and `names` gives the symbol of any other. Raises `CannotRun` if the two
    cannot be compared.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    declarations = [let] if isinstance(let, str) else list(let)
    variables = [wrt] if wrt is None or isinstance(wrt, str) else list(wrt)
    if not variables:
        raise CannotRun("wrt names no symbol")
    for place, variable in enumerate(variables):
        result = None if wrt is None or isinstance(wrt, str) else (place, len(variables))
        target = Target(formula, variable, declarations)
        if mismatch := Comparison(code, target, names or {}, result, rtol, seed).mismatch():
            raise mismatch
