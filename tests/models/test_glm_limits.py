"""Extreme values of theta and of predictors, and the memory of model selection."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy
from numpy.testing import assert_allclose

import slr
from slr import glm


@pytest.mark.parametrize("maxit", [60, 500])
@pytest.mark.parametrize("trial_count", [2, 20, 100_000])
def test_underdispersed_counts_have_the_poisson_likelihood(trial_count, maxit):
    counts = np.random.default_rng(3).binomial(trial_count, 0.4, 200)
    with pytest.warns(slr.SlrWarning, match="theta keeps growing"):
        fit = slr.glm_nb("y ~ 1", {"y": counts}, maxit=maxit)
    expected = scipy.stats.poisson.logpmf(counts, counts.mean()).sum()
    assert float(slr.logLik(fit)) == pytest.approx(expected, rel=1e-9)


def test_likelihood_at_large_theta():
    fit = glm("breaks ~ 1", slr.negative_binomial(2e4), slr.data("warpbreaks"))
    assert float(slr.logLik(fit)) == pytest.approx(-285.825680340908, rel=1e-11)  # R's dnbinom


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_profile_interval_scales_with_the_predictor(scale):
    cars = slr.data("mtcars")
    bounds = slr.confint(glm("carb ~ x", "poisson", cars.assign(x=cars["wt"] * scale)), "x")
    assert_allclose(bounds * scale, [0.03157590256, 0.4402287067], rtol=1e-6)  # from R


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_separation_is_found_at_any_scale(scale):
    with pytest.warns(slr.SlrWarning, match="Separation"):
        fit = glm("y ~ x", "binomial", {"x": np.arange(8) * scale, "y": np.arange(8) > 3})
    lower, upper = slr.confint(fit, "x")
    assert 0 < lower < upper == np.inf


def measure_peak_bytes(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "compare_submodels",
    [
        lambda fit: slr.step(fit, trace=0, steps=2),
        lambda fit: slr.drop1(fit, test="Rao"),
        lambda fit: slr.anova(fit, test="Rao"),
        lambda fit: slr.add1(fit, "~ . + x0:."),
        slr.Anova,
    ],
)
def test_memory_is_proportional_to_one_fit(compare_submodels):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(2000, 24))).add_prefix("x")
    frame["y"] = rng.integers(2, size=2000)
    fit = glm("y ~ .", "binomial", frame)
    assert measure_peak_bytes(lambda: compare_submodels(fit)) < 12 * frame.size * 8


@pytest.mark.parametrize("family", [slr.Gamma("log"), slr.quasipoisson(), slr.gaussian("log")])
def test_a_response_below_the_floor_of_the_log_link_is_rejected(family):
    with pytest.raises(slr.SlrError, match="log link needs at least 1e-14"):
        glm("I(mpg * 1e-20) ~ wt", family=family, data=slr.data("mtcars"))
