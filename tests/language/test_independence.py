"""The network of some stated independences, against random tables that factorise by it."""

import random

import numpy as np
import pytest

from derive.language.independence import Independence, network, of_chain

NAMES = "abcd"


def apart(first, second, given=""):
    return Independence(*map(frozenset, (first, second, given)))


def law_of(parents, draw):
    factors = [draw.dirichlet([1, 1], (2,) * len(own)) for own in parents.values()]
    axes = ["".join(sorted(own)) + child for child, own in parents.items()]
    return np.einsum(f"{','.join(axes)}->{NAMES}", *factors)


def holds(law, independence):
    def of(names):
        return law.sum(axis=tuple(at for at, name in enumerate(NAMES) if name not in names), keepdims=True)

    first, second, given = independence
    return np.allclose(of(first | second | given) * of(given), of(first | given) * of(second | given), atol=1e-12)


@pytest.mark.parametrize(
    ("stated", "follows", "twin"),
    [
        (list(of_chain([frozenset(name) for name in NAMES])), apart("a", "d", "b"), apart("a", "c", "d")),
        ([apart("a", "b")], apart("b", "a"), apart("a", "b", "c")),
        ([apart("a", "bc")], apart("a", "b", "c"), apart("b", "c", "a")),
        ([apart("a", "b", "c"), apart("a", "c")], apart("a", "bc"), apart("a", "d")),
    ],
)
def test_it_has_what_follows_and_no_more(stated, follows, twin):
    found = network(frozenset(NAMES), frozenset(stated))
    law = law_of(found.parents, np.random.default_rng(0))
    assert found.is_exact and holds(law, follows) and not holds(law, twin)


def test_pairs_that_are_independent_do_not_make_all_three_so():
    found = network(frozenset(NAMES), frozenset({apart("a", "b"), apart("b", "c"), apart("a", "c")}))
    assert not found.is_exact
    assert not holds(law_of(found.parents, np.random.default_rng(0)), apart("a", "bc"))


def test_every_law_with_the_independences_factorises_by_their_network():
    dice, draw = random.Random(0), np.random.default_rng(0)
    for _ in range(40):
        order = dice.sample(NAMES, 4)
        true = {name: frozenset(own for own in order[:at] if dice.random() < 0.4) for at, name in enumerate(order)}
        law, picks = law_of(true, draw), (dice.sample(NAMES, dice.randint(2, 4)) for _ in range(6))
        stated = frozenset(own for a, b, *given in picks if holds(law, own := apart(a, b, given)))
        found, earlier = network(frozenset(NAMES), stated), set()
        for child, parents in found.parents.items():
            assert holds(law, apart(child, earlier - parents, parents))
            earlier.add(child)
        assert not found.is_exact or all(holds(law_of(found.parents, draw), own) for own in stated)
