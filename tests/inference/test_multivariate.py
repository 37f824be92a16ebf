"""Several responses, where R has no answer to record or a different one."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import slr
from slr import Anova, Manova, SlrError, anova, lm, manova, summary

BOTH = "cbind(mpg, hp) ~ "


def test_anova_takes_weights_as_scaled_rows(mtcars):
    small, large = (lm(BOTH + right, mtcars, weights="carb - 1") for right in ("1", "wt + qsec"))
    # From R, on the rows times the roots of their weights.
    assert_allclose(
        anova(small, large).loc[2, ["Gen.var.", "Pillai"]], [163.489024958, 1.387323189]
    )


def test_type_two_tests_what_is_left_of_aliased_terms(mtcars):
    tests = Anova(lm(BOTH + "wt + I(2 * wt) + qsec", mtcars))
    assert list(tests.df) == [0, 0, 1]
    assert tests.table().iloc[:2, 1:].isna().all(axis=None)
    assert_allclose(tests.SSP["qsec"]["mpg"], [82.8583059387, -2093.2415076254])


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
@pytest.mark.parametrize("test", ["Pillai", "Wilks", "Hotelling-Lawley", "Roy"])
def test_mixing_and_shifting_the_responses_changes_no_test(test, scale):
    rng, n = np.random.default_rng(1), 9000  # enough for cross-products
    d = pd.DataFrame(rng.normal(size=(n, 4)), columns=list("abcx"))
    d["g"] = rng.choice(list("pqrstuvw"), n)
    mixed = d.assign(a=(d.a + 1e4) * scale, b=d.a + d.b / 100, c=d.c - 5 * d.b)
    first, second = (manova("cbind(a, b, c) ~ g * x", frame) for frame in (d, mixed))
    assert_allclose(summary(second, test).stats, summary(first, test).stats, rtol=1e-7)


def test_nearly_equal_responses_that_fit_well_keep_their_digits():
    d = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 4)), columns=list("abxz"))
    close = d.assign(a=d.a + 70 * d.x, b=d.a + 70 * d.x + d.b / 1000)
    first, second = (summary(manova("cbind(a, b) ~ x + z", frame)).stats for frame in (d, close))
    assert_allclose(second.loc["z"], first.loc["z"], rtol=1e-8)


def test_pandas_frames_pickles_and_update(mtcars):
    d = mtcars.reset_index(drop=True).sample(frac=1, random_state=0)
    d["cyl"] = "c" + d.cyl.astype(str)
    fit = manova(BOTH + "cyl + wt", d)
    expected = summary(manova(BOTH + "factor(cyl)", mtcars)).stats
    assert_allclose(summary(slr.update(fit, ". ~ . - wt")).stats, expected)
    assert list(fit.residuals.index) == list(d.index)
    for result in (fit, summary(fit), Anova(fit), summary(Anova(fit)), slr.summary_aov(fit)):
        assert str(pickle.loads(pickle.dumps(result))) == str(result)
    for result in (summary(fit), Anova(fit), slr.summary_aov(fit)):
        assert "cyl" in str(slr.kable(result))
    assert list(slr.tidy(Manova(fit, test_statistic="Roy")))[:3] == ["term", "df", "roy"]


def test_responses_of_one_name_keep_their_own_tables(mtcars):
    assert len(slr.names(slr.summary_aov(lm("cbind(a = mpg, a = hp) ~ wt", mtcars)))) == 2


def test_fits_that_are_not_nested_warn(mtcars):
    with pytest.warns(slr.SlrWarning, match="not nested"):
        anova(lm(BOTH + "wt", mtcars), lm(BOTH + "qsec + am", mtcars))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: manova("mpg ~ wt", d), "several responses"),
        (lambda d: manova(lm("mpg ~ wt", d)), "several responses"),
        (lambda d: manova(lm(BOTH + "wt", d), d), "data= has no effect"),
        (lambda d: Manova(lm("mpg ~ wt", d)), "does not take a fit"),
        (lambda d: summary(manova("cbind(mpg, hp, s = mpg + hp) ~ wt", d)), r"rank.*3 \('s'\)"),
        (lambda d: anova(lm("cbind(wt, hp) ~ I(wt / 3)", d)), r"rank.*1 \('wt'\)"),
        (lambda d: Anova(lm("cbind(mpg, 0 * hp) ~ wt", d)), "rank less than 2"),
        (lambda d: summary(manova(BOTH + "wt", d.iloc[2:5])), "the fit has 1"),
        (lambda d: summary(manova(BOTH + "wt", d), tol=-1), "tol must"),
        (lambda d: anova(lm(BOTH + "wt", d), test="Spherical"), "test must be one of"),
        (lambda d: anova(lm(BOTH + "wt", d), scale=2), "scale= has no effect"),
        (lambda d: anova(lm(BOTH + "1", d), lm("mpg ~ wt", d)), "cannot compare"),
        (lambda d: anova(lm(BOTH + "1", d), lm("cbind(mpg, am) ~ wt", d)), "different responses"),
        (lambda d: anova(lm(BOTH + "1", d), lm(BOTH + "wt", d.iloc[1:])), "same rows"),
        (lambda d: Anova(lm(BOTH + "wt + I(2 * wt)", d), type=3), "aliased"),
        (lambda d: Anova(lm(BOTH + "wt", d), white_adjust=True), "one response"),
        (lambda d: Anova(lm(BOTH + "wt", d), idata=d, idesign="~ t"), "repeated measures"),
        (lambda d: Manova(lm(BOTH + "wt", d), idata=d), "idata="),
    ],
)
def test_refusals(mtcars, call, message):
    with pytest.raises(SlrError, match=message):
        call(mtcars)
