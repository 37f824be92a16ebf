"""Means are correctly rounded on every platform."""

import statistics

import numpy as np
import pytest

from slr.engine.columns import Columns
from slr.engine.means import compute_column_means


@pytest.mark.parametrize("row_count", [7, 40, 50_000])
def test_means_equal_those_of_exact_arithmetic(row_count):
    values = np.random.default_rng(row_count).normal(size=(4, row_count)).round(2)
    values *= [[1], [1e-200], [1e200], [7]]
    means = compute_column_means(Columns([], row_count, 0).followed_by(list(values)))
    assert means.tolist() == [statistics.mean(column) for column in values.tolist()]
