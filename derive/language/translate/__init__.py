"""From the language's trees to the numeric witness's own terms, variables and sampling domains."""

from derive.language.translate.assumptions import groups
from derive.language.translate.data import evaluate
from derive.language.translate.problems import Obligation, obligations
from derive.language.translate.readback import plain_matrix, scientific, values_at
from derive.language.translate.stand_ins import StandIn, stand_in

__all__ = [
    "Obligation",
    "StandIn",
    "evaluate",
    "groups",
    "obligations",
    "plain_matrix",
    "scientific",
    "stand_in",
    "values_at",
]
