"""Robust covariances against their definitions, and the refusals of the verbs around them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import slr
from slr import NeweyWest, SlrError, lm, vcovCL


def random_rows(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(30, 70))
    x, z, noise = rng.normal(size=(3, n))
    groups, weights = rng.integers(0, 8, n), rng.uniform(0.5, 2, n)
    return slr.data_frame(x=x + 50, z=z, y=x + noise, g=groups, w=weights)


def columns_of(d):
    return np.column_stack([np.ones(len(d)), d["x"], d["z"]])


@pytest.mark.parametrize("seed", range(5))
def test_clustered_hc3_sums_the_changes_from_leaving_out_each_cluster(seed):
    d = random_rows(seed)
    x, y, g = columns_of(d), d["y"].to_numpy(), d["g"].to_numpy()
    whole = np.linalg.lstsq(x, y)[0]
    changes = np.array([np.linalg.lstsq(x[g != k], y[g != k])[0] - whole for k in set(g)])
    assert_allclose(vcovCL(lm("y ~ x + z", d), "~ g", "HC3"), changes.T @ changes, rtol=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_newey_west_weighs_each_pair_of_rows_by_their_distance(seed):
    d, lag = random_rows(seed), 2 * seed
    x, y, w = columns_of(d), d["y"].to_numpy(), d["w"].to_numpy()
    solver = np.linalg.pinv(x * np.sqrt(w)[:, None]) * np.sqrt(w)
    pulls = solver * (y - x @ solver @ y)
    distances = np.abs(np.subtract.outer(range(len(d)), range(len(d))))
    expected = pulls @ np.maximum(1 - distances / (lag + 1), 0) @ pulls.T
    fit = lm("y ~ x + z", d, weights="w")
    assert_allclose(NeweyWest(fit, lag, prewhite=False), expected, rtol=1e-7)


@pytest.mark.parametrize("covariance", [NeweyWest, lambda fit: vcovCL(fit, "~ g", "HC2")])
def test_rows_of_weight_zero_are_as_if_absent(covariance):
    d = random_rows(0)
    d.loc[[3, 4, 20], "w"] = 0
    with_zeros, without = (lm("y ~ x + z", rows, weights="w") for rows in (d, d[d["w"] > 0]))
    assert_allclose(covariance(with_zeros), covariance(without), rtol=1e-8)


def test_polynomial_contrasts_at_even_scores_are_the_exact_ones():
    scores = 1e6 + np.arange(60) / 4
    assert_allclose(slr.contr_poly(60, scores), slr.contr_poly(60), atol=1e-12)


def test_linear_hypothesis_passes_options_to_the_covariance_function(mtcars):
    fit = lm("mpg ~ wt", mtcars)
    table = slr.linearHypothesis(fit, "wt = 0", vcov_=slr.vcovHC, type="HC1")
    assert_allclose(table["F"].iloc[1], 66.6825235)
    with pytest.raises(TypeError, match="type"):
        slr.linearHypothesis(fit, "wt = 0", type="HC1")


REFUSED = {
    "cluster of row .* alone": lambda d: vcovCL(lm("mpg ~ wt + factor(cyl)", d), "~ cyl", "HC2"),
    "Row .* has leverage 1": lambda d: slr.hccm(lm("mpg ~ factor(carb)", d)),
    "aliased": lambda d: slr.hccm(lm("mpg ~ wt + I(2 * wt)", d), singular_ok=False),
    "cannot be prewhitened": lambda d: NeweyWest(lm("mpg ~ factor(carb)", d)),
    "too few": lambda d: NeweyWest(lm("mpg ~ wt", d.head(3))),
    "lag must": lambda d: NeweyWest(lm("mpg ~ wt", d), -1),
    "prewhite must": lambda d: NeweyWest(lm("mpg ~ wt", d), prewhite=0.5),
    "data is not": lambda d: NeweyWest(lm("mpg ~ wt", d), data=d.head(9)),
    "each of the 3 levels": lambda d: slr.contr_poly(3, [1, 2]),
    "same score": lambda d: slr.contr_poly(3, [1, 2, 2]),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_refusal_names_the_cause(mtcars, cause):
    with pytest.raises(SlrError, match=cause):
        REFUSED[cause](mtcars)
