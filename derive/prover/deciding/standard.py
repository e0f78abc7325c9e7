"""The rulebook with which every proof is made."""

from derive.prover.deciding import sign_evidence, squares
from derive.prover.forms import contraction, heads
from derive.prover.forms.rulebook import Rulebook
from derive.prover.rules import builders, lookups, raising, reactions, slope_rules

RULEBOOK = Rulebook(
    close=contraction.close,
    reacted=reactions.reacted,
    simplified=reactions.simplified,
    power=raising.power,
    build=builders.build,
    rebuild=heads.rebuild,
    entry_at=lookups.entry_at,
    slopes=slope_rules.SLOPES,
    logarithmic_slopes=slope_rules.LOGARITHMIC,
    signs_of_form=sign_evidence.of_form,
    signs_of_factor=sign_evidence.of_factor,
    definiteness=squares.definiteness,
)
