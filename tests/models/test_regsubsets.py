"""Stepwise regsubsets() against separate least-squares fits, and the base of its positions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr.base import seq, which_min

CARS = slr.data("mtcars")
SEARCH = slr.regsubsets("mpg ~ .", CARS, nvmax=4)
BIC = slr.summary(SEARCH).bic


@pytest.mark.parametrize("method", ["forward", "backward"])
@pytest.mark.parametrize("seed", range(6))
def test_each_step_is_the_best_single_change(method, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 9))
    x[:, 2] = x[:, 0] + 10.0**-seed * x[:, 2]
    y = x @ rng.normal(size=9) + 10.0**-seed * rng.normal(size=30)

    def compute_rss(mask):
        return np.linalg.lstsq(np.column_stack([np.ones(30), x[:, mask]]), y)[1][0]

    mask, expected = np.full(9, method == "backward"), []
    for _ in range(9):
        expected.append(compute_rss(mask))
        mask = min(mask ^ np.eye(9, dtype=bool)[mask == (method == "backward")], key=compute_rss)
    expected = sorted([*expected, compute_rss(mask)], reverse=True)[1:]
    actual = slr.summary(slr.regsubsets(x, y, method=method, nvmax=9)).rss
    assert_allclose(actual, expected, rtol=1e-8)


@pytest.mark.parametrize("index", [BIC.argmin(), np.argmin(BIC), [BIC.argmin()], BIC.argsort()[:1]])
def test_numpy_indices_are_rejected(index):
    for call in (
        lambda: slr.coef(SEARCH, index),
        lambda: slr.vcov(SEARCH, index),
        lambda: slr.predict(SEARCH, CARS, id=index),
        lambda: slr.regsubsets("mpg ~ .", CARS, force_in=index),
    ):
        with pytest.raises(slr.SlrError, match=r"which_min\(x\).*int\(x.argmin\(\)\) \+ 1"):
            call()


@pytest.mark.parametrize("position", [3, [3], range(3, 4), seq(3, 3), which_min(BIC)])
def test_positions_count_from_one(position):
    assert list(slr.coef(SEARCH, position).index) == ["(Intercept)", "wt", "qsec", "am"]
