import itertools

import numpy as np

from numeric.drawing.sizes import combinations_of


def test_any_number_of_ranges_is_combined_in_order():
    ranges = [np.arange(1, 3), *[np.array([1])] * 40, np.arange(3)]
    assert combinations_of(ranges, np.random.default_rng(0)).tolist() == [*map(list, itertools.product(*ranges))]
