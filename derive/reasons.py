"""The judge's reasons, in sentences for a student."""

from __future__ import annotations

from collections.abc import Sequence

from derive.language.expr import Relation, Statement
from derive.language.printing import text, to_unicode
from derive.language.statements import Expansion, FreeOf, Property, Proportional, UpToConstant
from derive.language.translate import Obligation
from numeric.budget import NoValue
from numeric.searching.trials import Evidence


def shortfall(part: Obligation, evidence: Evidence) -> str | None:
    """Why trials that found no counterexample are still not enough, if they are not."""
    if evidence.obstacle and evidence.doubts:
        return f"It seems to fail, but that could not be confirmed at high precision: {evidence.obstacle}."
    if not evidence.admitted:
        return impossible(part.assumptions)
    if evidence.doubts:
        return "Its two sides could not be computed accurately enough to be compared."
    if not evidence.trials:
        return "It has no value at any point tried: it is undefined there, or a numerical method did not settle."
    if evidence.missing:
        names = [to_unicode(name) for name in evidence.missing[0]]
        limit = ("some size is 1", "{} is at most 2", "{} equals {}")[len(names)].format(*names)
        advice = "" if evidence.obstacle else " If that is meant, declare it."
        return f"It could be evaluated only where {limit}, which says little about other sizes.{advice}"
    return None if evidence.is_ample else "It could be evaluated at too few points."


def not_evaluated(obstacle: NoValue) -> str:
    return f"It was not evaluated: {obstacle}."


def impossible(assumptions: Sequence[Statement]) -> str:
    listed = "; ".join(map(text, assumptions[:6])) + "; …" * (len(assumptions) > 6)
    return f"No data was found that meets the assumptions, so they may be impossible{f' ({listed})' if listed else ''}."


def failure(claim: Statement, has_values: bool) -> str:
    where = " at these values" if has_values else ""
    varying = ", ".join(to_unicode(symbol.name) for symbol in getattr(claim, "varying", ()))
    match claim:
        case Relation("=", _, _):
            return f"The two sides differ{where}."
        case Relation("!=", _, _):
            return f"The two sides are equal{where}."
        case Relation():
            return f"The inequality fails{where}."
        case Property():
            return f"It is not true{where} that {text(claim)}."
        case Proportional() if varying:
            return (
                f"The ratio of the sides changes with {varying}. Each is shown at the plain values, then at the primed."
            )
        case Proportional():
            return f"The two sides are not parallel{where}."
        case UpToConstant() | FreeOf():
            subject = "It" if isinstance(claim, FreeOf) else "The difference of the sides"
            return f"{subject} changes with {varying}: it is shown at the plain values and at the primed."
        case Expansion():
            return f"The difference of the sides is not of order {claim.order} as these values are scaled down."
    return f"The two sides differ{where} by more than rounding explains."
