"""What the prover answers."""

from __future__ import annotations

from dataclasses import dataclass

from derive.language.expr import Expr, Statement
from derive.prover.citing import Law


@dataclass(frozen=True)
class Proof:
    """The claim holds for all sizes where `conditions` do: the assumptions used, then the side conditions.

    `method` is a short phrase for a student. `laws` are the named rules that the successful attempt applied.
    """

    conditions: tuple[Statement, ...]
    method: str
    laws: tuple[Law, ...] = ()


@dataclass(frozen=True)
class Unproved:
    """No proof was found. It never means that the claim is false."""

    reason: str


class CannotCompute(ValueError):
    """A derivative, a simpler form or a solution could not be computed; the message says why."""


@dataclass(frozen=True)
class ExponentialFamily:
    """A density as `base` · exp(`natural`ᵀ `statistic` − `log_partition`), in the density's own parameters.

    `natural` and `statistic` are scalars for one parameter, and columns written out for several.
    """

    natural: Expr
    statistic: Expr
    log_partition: Expr
    base: Expr
