"""A decimal stands for the numbers that it is a fair short form of."""

import pytest

from tests.reader.judging import last


def holds(formula):
    return last(f"$${formula}$$").verdict.holds


@pytest.mark.parametrize(
    ("exact", "fair", "unfair"),
    [("2/3", "0.67", "0.68"), ("2/3", "0.66", "0.65"), ("2/3", "0.7", "0.6"), ("0.019", "0.02", "0.01")],
)
def test_a_decimal_is_rounded_or_cut_after_two_digits_at_least(exact, fair, unfair):
    assert holds(f"{exact} = {fair}")
    assert not holds(f"{exact} = {unfair}")
