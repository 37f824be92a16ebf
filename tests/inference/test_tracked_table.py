"""Copies of results keep their meaning, and modified ones do not. Expected values are from R."""

import copy
import pickle

import pytest
from numpy.testing import assert_allclose

import slr
from slr import SlrError

COPIERS = [copy.copy, copy.deepcopy, lambda x: x.copy(), lambda x: pickle.loads(pickle.dumps(x))]


@pytest.fixture
def means():
    return slr.emmeans(slr.aov("breaks ~ wool + tension", slr.data("warpbreaks")), "tension")


@pytest.mark.parametrize("make_copy", COPIERS)
def test_copy_of_means(means, make_copy):
    duplicate = make_copy(means)
    assert str(duplicate) == str(means)
    assert_allclose(slr.pairs(duplicate)["estimate"], [10, 14.722222, 4.722222], rtol=1e-6)
    assert str(slr.confint(make_copy(slr.pairs(means)))) == str(slr.confint(slr.pairs(means)))
    duplicate.iloc[0, 1] = 0
    for function in (slr.pairs, slr.confint, slr.tidy, slr.vcov, slr.predict, slr.cld):
        with pytest.raises(SlrError, match="modified"):
            function(duplicate)
    assert "Confidence level" not in str(duplicate)
    assert_allclose(slr.predict(means)[0], 36.388889)


def test_added_column_is_no_modification(means):
    means["note"] = "a"
    assert_allclose(slr.pairs(means)["estimate"].iloc[0], 10)


@pytest.mark.parametrize("make_copy", COPIERS)
def test_copy_of_clustered_covariance(mtcars, make_copy):
    fit = slr.lm("mpg ~ wt", mtcars)
    duplicate = make_copy(slr.vcovCL(fit, "~ cyl"))
    assert_allclose(slr.tidy(fit, vcov=duplicate)["p.value"].iloc[1], 0.0308039996)
    duplicate.iloc[1, 1] *= 2
    assert "clustered" not in str(slr.summary(fit, vcov=duplicate))


def test_intervals_need_the_columns_of_coeftest(mtcars):
    with pytest.raises(SlrError, match="unmodified"):
        slr.confint(slr.coeftest(slr.lm("mpg ~ wt", mtcars)).iloc[:, 2:])
