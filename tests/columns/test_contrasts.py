"""Contrast matrices, and the forms in which they are given."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import coef, lm


def test_contrasts_may_be_patsys_or_a_matrix(d):
    import patsy

    means = d.groupby("g")["y"].mean()
    expected = [means.mean(), *(means - means.mean())[:2]]
    for coding in (
        "contr.sum",
        slr.contr_sum,
        slr.contr_sum(3),
        patsy.Sum,
        [[1, 0], [0, 1], [-1, -1]],
    ):
        assert_allclose(coef(lm("y ~ g", d, contrasts={"g": coding})), expected)


@pytest.mark.parametrize("count", [5, 40, 95])
def test_polynomial_contrasts_are_exact(count):
    matrix = slr.contr_poly(count).to_numpy()
    assert_allclose(matrix.T @ matrix, np.eye(count - 1), atol=1e-14)
    # The last column is the highest difference: binomial coefficients of alternating sign.
    row = [Fraction(1)]
    for k in range(1, count):
        row.append(-row[-1] * (count - k) / k)
    last = np.array(row[::-1], dtype=float)
    assert_allclose(matrix[:, -1], last / np.linalg.norm(last), rtol=1e-14)
