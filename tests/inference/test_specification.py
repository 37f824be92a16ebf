"""bgtest(), resettest() and the short reports, where R has no answer or a wrong one."""

import math
import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import slr
from slr import SlrError, bgtest, compareCoefs, lm, resettest, sumary


def statistic(test):
    return test.statistic.iloc[0]


# The numbers are R's, for scaled rows or from anova() with the powers written out.
def test_weights_count_and_rows_of_weight_zero_do_not(mtcars):
    fit = lm("mpg ~ wt", mtcars, weights="carb - 1")
    assert statistic(bgtest(fit, 2, "~ qsec")) == approx(3.78014770525)
    assert statistic(bgtest(fit, 2, type="F", fill=math.nan)) == approx(0.430939645475)
    assert statistic(resettest(slr.update(fit, ". ~ . + hp"))) == approx(5.6460552374)


def test_an_offset_stays(mtcars):
    assert statistic(resettest("mpg ~ wt + offset(qsec)", data=mtcars)) == approx(6.15328012241)


def test_dependent_columns_take_no_degrees_of_freedom(mtcars):
    test = resettest("mpg ~ wt + am", type="regressor", data=mtcars)
    assert (statistic(test), *test.parameter) == approx((6.36440371213, 2, 27))
    aliased = lm("mpg ~ wt + I(2 * wt)", mtcars)
    assert list(bgtest(aliased, 2, type="F").parameter) == [2, 28]
    assert list(resettest(aliased).parameter) == [2, 28]


def exact_rss(columns, y):
    rest = [np.array([Fraction(value) for value in column]) for column in (*columns, y)]
    while len(rest) > 1:
        first, *others = rest
        rest = [other - first * (first @ other) / (first @ first) for other in others]
    return rest[0] @ rest[0]


@pytest.mark.parametrize("shift", [0, 3, 10**4, 10**9])
@pytest.mark.parametrize(
    ("type", "power"), [("fitted", [2, 3, 4]), ("regressor", [2, 3]), ("regressor", [3, 4, 6])]
)
def test_nearly_collinear_powers(shift, type, power):
    rng = np.random.default_rng(shift)
    x = [int(value) + shift for value in rng.integers(-9, 10, 20)]
    y = [value + int(noise) for value, noise in zip(x, rng.integers(-5, 6, 20))]
    columns = [[value**k for value in x] for k in (0, 1, *power)]
    expected = (exact_rss(columns[:2], y) / exact_rss(columns, y) - 1) * (18 / len(power) - 1)
    test = resettest("y ~ x", power, type, {"x": x, "y": y})
    assert statistic(test) == approx(float(expected), rel=1e-6)


def test_the_added_columns_are_not_stored():
    n, rng = 100_000, np.random.default_rng(0)
    fit = lm("y ~ .", pd.DataFrame(rng.normal(size=(n, 11)), columns=list("yabcdefghij")))
    tracemalloc.start()
    bgtest(fit, 20)
    resettest(fit, type="regressor")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 8 * n


def test_order_by_pairs_with_a_shuffled_frame(mtcars):
    d = mtcars.assign(time=range(32))
    fit = lm("mpg ~ wt", d.sample(frac=1, random_state=0))
    expected = statistic(bgtest("mpg ~ wt", 2, data=d))
    assert statistic(bgtest(fit, 2, d.time.reindex(index=fit.data.index))) == approx(expected)
    with pytest.raises(slr.SlrError, match="another order"):
        bgtest(fit, 2, d.time)


def test_results_pickle_and_make_tables(mtcars):
    fit, several = lm("mpg ~ wt", mtcars), lm("cbind(mpg, hp) ~ wt", mtcars)
    for result in (bgtest(fit), resettest(fit), sumary(fit), compareCoefs(fit, several)):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
        assert str(slr.kable(result))
    assert sumary(fit).r_squared == slr.summary(fit).r_squared
    assert slr.coef(bgtest(fit)).index[-1] == slr.vcov(bgtest(fit)).index[-1] == "lag(resid)_1"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f, d: bgtest(f, 0), "from 1 to 29"),
        (lambda f, d: bgtest(f, 1.5), "whole number"),
        (lambda f, d: bgtest(f, [1, 2]), "order must be an integer"),
        (lambda f, d: bgtest(f, 15, fill=None), "from 1 to 14"),
        (lambda f, d: bgtest(f, fill="none"), "fill must be a number"),
        (lambda f, d: bgtest(f, data=d.iloc[1:]), "not what the fit was made from"),
        (lambda f, d: bgtest(slr.glm("am ~ wt", slr.binomial, d)), "does not take"),
        (lambda f, d: resettest(f, 2.5), "whole numbers"),
        (lambda f, d: resettest(f, [2, 10**6]), "whole numbers"),
        (lambda f, d: resettest(f, 1), "nothing to test"),
        (lambda f, d: resettest("mpg ~ factor(cyl)", data=d), "nothing to test"),
        (lambda f, d: resettest("mpg ~ 1", data=d), "nothing to test"),
        (lambda f, d: resettest("mpg ~ 1", type="princomp", data=d), "nothing to test"),
        (lambda f, d: resettest("mpg ~ wt", data=d.head(4)), "no residual degrees"),
        (lambda f, d: sumary(slr.aov("mpg ~ wt", d)), "does not take"),
        (lambda f, d: compareCoefs(), "one fit or more"),
        (lambda f, d: compareCoefs(f, d), "needs a fit"),
        (lambda f, d: compareCoefs(f, digits=0), "digits"),
        (lambda f, d: compareCoefs(f, f, vcov=slr.vcov(f)), "for each fit"),
        (lambda f, d: compareCoefs(f, se=False, vcov=slr.hccm), "no effect"),
    ],
)
def test_refusals(mtcars, call, message):
    with pytest.raises(SlrError, match=message):
        call(lm("mpg ~ wt", mtcars), mtcars)
