"""Running a test on a few cases every time, and on all of them in CI."""

import pytest


def some_or_all(everything, quick):
    return [pytest.param(each, marks=() if each in quick else pytest.mark.exhaustive) for each in everything]
