"""Each stage of the normal form keeps the value that the independent evaluator gives the tree."""

from itertools import product

import numpy as np
import pytest

from derive.judge import evaluate
from derive.language.calculus import Arbitrary, Root
from derive.language.expr import ONE
from derive.language.information import Information
from derive.language.printing import text
from derive.prover.budget import Budget, OutOfWork, Unsupported
from derive.prover.deciding import equality, inequality
from derive.prover.deciding.rewriting import rewritten_deeply
from derive.prover.forms import heads, signs
from derive.prover.forms.facts import Signs
from derive.prover.forms.form import Op
from derive.prover.lowering import assuming, lower, table
from derive.prover.lowering.site import Need, Site
from derive.prover.lowering.table import new_context
from tests.marking import some_or_all
from tests.prover.random_claims import AIMS, ASSUMPTIONS, HEADS, Maker, m, n, sample, value_of

ROUNDING = 1e-6
BRUTE_FORCE_TERMS = 1_000
SEEDS = range(16)


def stages(expr, explicit):
    context = new_context(Budget(30_000), explicit=explicit)
    assuming.assume(context, assuming.relevant(expr, ASSUMPTIONS), frozenset())
    site = Site(context, of_claim=True)
    form, indices = lower.tensor(expr, site)
    needs = [demand for demand in site.demands if demand.need is not Need.LEMMA]
    context.absorb(site.demands)
    deep = rewritten_deeply(form)
    known = signs.sign_of(form)
    for allowed in (Signs.NONNEGATIVE, Signs.POSITIVE, Signs.NONPOSITIVE):
        known &= allowed if inequality.has_sign(form, allowed, 1_000) else Signs.ANY
    return [form, heads.refreshed(form), deep, equality.by_labels(deep)], indices, needs, known


def meets(demand, values):
    indices = demand.form.running
    for places in product(*(range(1, round(value_of(index.count, values, {})) + 1) for index in indices)):
        value = value_of(demand.form, values, dict(zip(indices, places, strict=True)))
        if signs.of_number(0 if abs(value) < ROUNDING else value) not in demand.signs:
            return False
    return True


def random_expression(aim, seed):
    maker = Maker(f"{aim} {seed}", AIMS[aim])
    return maker.make(maker.pick((ONE, ONE), (ONE, ONE), (n, ONE), (m, n), (n, n)), maker.pick(2, 2, 3))


def comparisons(aim, seed):
    """How many values were compared for one random expression."""
    expr = random_expression(aim, seed)
    try:
        forms, indices, needs, known = stages(expr, explicit=seed % 2 == 1)
    except (Unsupported, OutOfWork):
        return 0
    if any(head.op not in (Op.VARIABLE, *HEADS) for form in forms for head in form.heads()):
        return 0  # no rule closed an integral or the like, so there is nothing to hold to its value
    if sum(3 ** len(factor.bound) for monomial, _ in forms[0] for factor, _ in monomial) > BRUTE_FORCE_TERMS:
        return 0
    compared = 0
    for values in map(sample, range(seed, seed + 4)):
        expected = evaluate(expr, {symbol: own for symbol, own in values.items() if symbol in expr.free_symbols})
        try:
            if not np.all(np.abs(expected) < 1e4) or not all(meets(demand, values) for demand in needs):
                continue
            everywhere = {
                places: [
                    value_of(form, values, {i: at + 1 for i, at in zip(indices, places, strict=True)}) for form in forms
                ]
                for places in np.ndindex(expected.shape)
            }
        except OverflowError:
            continue
        for places, found in everywhere.items():
            assert found == pytest.approx([expected[places]] * len(forms), rel=1e-4, abs=1e-4), text(expr)
            assert abs(found[0]) < ROUNDING or signs.of_number(found[0]) in known, text(expr)
            assert found[0] != 0 or Signs.ZERO in known, text(expr)
            compared += 1
    return compared


@pytest.mark.parametrize(
    "aim", some_or_all(AIMS, sorted(set(AIMS) - {"blocks", "kronecker", "optima", "spectra"})[::3])
)
def test_forms_keep_their_values(aim):
    assert sum(comparisons(aim, seed) for seed in SEEDS) >= 20


def test_every_rule_is_aimed_at():
    """Those left have no closed form. The catalogue's mutants try two, and `test_information.py` the third."""
    made = {type(part) for aim in AIMS for seed in SEEDS for part in random_expression(aim, seed).walk()}
    assert table.RULES.keys() - made == {Arbitrary, Root, Information}
