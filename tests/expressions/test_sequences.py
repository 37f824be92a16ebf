"""Ordering, differences and slices of vectors, against exact integers and R."""

import itertools

import numpy as np
import pytest

from slr import SlrError, coef, data, lm
from slr.expressions import sequences


@pytest.mark.parametrize("start", [-(2**63), 2**53, 2**63 - 50, 2**64 - 50])
def test_large_integers_keep_their_digits(start):
    values = [start + offset for offset in np.random.default_rng(1).integers(50, size=40).tolist()]
    x = np.array(values, np.uint64 if start > 2**63 else np.int64)
    for decreasing in (False, True):
        expected = sorted(range(1, 41), key=lambda i: values[i - 1], reverse=decreasing)
        assert sequences.order(x, decreasing=decreasing).tolist() == expected
    assert sequences.diff(x).tolist() == [b - a for a, b in itertools.pairwise(values)]
    assert sequences.rank(x).tolist() == [
        sum(other < value for other in values) + (values.count(value) + 1) / 2 for value in values
    ]
    assert sequences.which_min(x).tolist() == [values.index(min(values)) + 1]
    assert sequences.which_max(x).tolist() == [values.index(max(values)) + 1]
    assert sequences.sort(x).tolist() == sorted(values)
    assert sequences.unique(x).tolist() == list(dict.fromkeys(values))


def test_diff_does_not_wrap_around():
    assert sequences.diff(np.array([200, 3], np.uint8)).tolist() == [-197]
    with pytest.raises(SlrError, match="overflows"):
        sequences.diff(np.array([-(2**63), 2**62]))


def test_order_takes_decreasing_for_each_key():
    keys = np.array([1, 1, 2, np.nan]), np.arange(4)
    assert sequences.order(*keys, decreasing=[True, False]).tolist() == [3, 1, 2, 4]
    assert sequences.order(*keys, decreasing=[False, True]).tolist() == [2, 1, 3, 4]
    with pytest.raises(SlrError, match="each of the 2 sort keys"):
        sequences.order(*keys, decreasing=[True, False, True])


def test_head_and_tail_in_a_formula_take_six_rows_by_default():
    fit = lm("tail(dist) ~ head(speed)", data("cars"))
    assert coef(fit).tolist() == pytest.approx([32.75968992248, 8.13953488372])  # from R
