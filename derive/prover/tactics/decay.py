"""A multiple of rᵗ goes to 0 where −1 < r < 1. The rules for limits write a power with exp, and so need r > 0."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from derive.language.calculus import Limit
from derive.language.expr import ZERO, Constant, Mul, Pow, Relation
from derive.prover.tactics.attempt import Task
from derive.prover.tactics.termwise import Part

BY_DECAY = "the powers of a number between −1 and 1"


def plans(task: Task) -> Iterator[list[Part]]:
    match task.claim:
        case Relation("=", Limit(body, time, Constant("infinity")), right) if right == ZERO:
            factors = body.factors if isinstance(body, Mul) else (body,)
            match [own for own in factors if time in own.free_symbols]:
                case [Pow(base, exponent)] if exponent == time and base.is_scalar and time not in base.free_symbols:
                    yield [Part(replace(task, claim=bound)) for bound in (base < 1, base > -1)]
