"""loess() and lowess() at their limits and with pandas. R's output is in the transcripts."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError, SlrWarning, fitted, loess, predict


@pytest.mark.parametrize("surface", ["interpolate", "direct"])
@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_a_plane_is_reproduced_under_any_weights(width, surface):
    rng = np.random.default_rng(width)
    d = pd.DataFrame(rng.random((80, width)) * np.arange(1, width + 1), columns=[*"abce"][:width])
    new, slopes = d.head(5) / 2 + d.mean() / 2, rng.normal(size=width)
    fit = loess("y ~ .", d.assign(y=d @ slopes), rng.random(80) + 0.1, degree=1, surface=surface)
    assert_allclose(fitted(fit), d @ slopes, atol=1e-9)
    assert_allclose(predict(fit, new), new @ slopes, atol=1e-9)


def test_results_pair_with_shuffled_rows(mtcars):
    shuffled = mtcars.sample(frac=1, random_state=1)
    fit, other = loess("mpg ~ wt", mtcars), loess("mpg ~ wt", shuffled)
    assert_allclose(mtcars.assign(f=fitted(other))["f"], fitted(fit))
    assert_allclose(mtcars.assign(f=predict(fit, shuffled["wt"]))["f"], fitted(fit))


def test_bare_times_are_read_in_the_unit_of_the_fit():
    days = pd.Series(pd.date_range("2020-01-01", periods=30))
    fit = loess("y ~ day", {"day": days, "y": np.arange(30.0)})
    assert_allclose(predict(fit, days[:2] + pd.Timedelta(hours=12)), [0.5, 1.5])


def test_it_pickles_and_shares_nothing(mtcars):
    fit = loess("mpg ~ wt + hp", mtcars, family="symmetric")
    copy = pickle.loads(pickle.dumps(fit))
    fit.robust[:], fit.weights[:] = 0, 0
    assert str(predict(copy, mtcars, se=True)) == str(predict(fit, mtcars, se=True))
    assert str(pickle.loads(pickle.dumps(fit.summary()))) == str(fit.summary())


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("mpg ~ wt", {"span": 0.001}, "leaves 0 rows"),
        ("mpg ~ wt", {"span": 0}, "positive"),
        ("mpg ~ wt", {"span": 2}, "at most 1"),
        ("mpg ~ wt", {"subset": "1"}, "too few rows"),
        ("mpg ~ wt", {"degree": 3}, "0, 1 or 2"),
        ("mpg ~ wt", {"span": 0.5, "enp_target": 4}, "only one"),
        ("mpg ~ wt", {"cell": 0.1, "control": {"surface": "direct"}}, "only one"),
        ("mpg ~ I(0 * wt)", {}, "one point"),
        ("mpg ~ wt + I(0 * wt)", {}, "constant"),
        ("mpg ~ factor(cyl)", {}, "numeric"),
        ("mpg ~ 1", {}, "1 to 4"),
        ("mpg ~ .", {}, "1 to 4"),
        ("mpg ~ wt + offset(hp)", {}, "offset"),
    ],
)
def test_refusals(mtcars, formula, options, message):
    with pytest.raises(SlrError, match=message):
        loess(formula, mtcars, **options)


@pytest.mark.parametrize("verb", ["coef", "vcov", "confint", "AIC", "hatvalues", "plot", "anova"])
def test_other_verbs_refuse_it(mtcars, verb):
    with pytest.raises(SlrError, match=r"fit by loess\(\)"):
        getattr(slr, verb)(loess("mpg ~ wt", mtcars))


def test_few_distinct_points_warn(mtcars):
    with pytest.warns(SlrWarning, match="too few distinct"):
        fit = loess("mpg ~ cyl", mtcars, span=1)
    assert_allclose(fitted(fit), mtcars.groupby("cyl")["mpg"].transform("mean"))


def test_many_rows_are_fitted_but_quadratic_work_is_refused():
    x = np.random.default_rng(1).random(60_000)
    fit = loess("y ~ x", {"x": x, "y": x**2})
    assert predict(fit, 0.5).item() == pytest.approx(0.25)
    assert 4 < fit.enp < 5
    with pytest.raises(SlrError, match="10,000 rows"):
        slr.update(fit, surface="direct")
    with pytest.raises(SlrError, match="2,000 rows"):
        slr.update(fit, statistics="exact")


def test_lowess_refuses_missing_values():
    with pytest.raises(SlrError, match="na_omit"):
        slr.lowess([1, 2, 3], [1, None, 3])
